"""Whether a word leaves a mark on its page: it can be covered, or in the colour of what lies behind it.

Drawing a page is slow. So the other objects on it only raise a suspicion, and then drawing it with and without the
word decides.
"""

from __future__ import annotations

import ctypes
from bisect import bisect_left
from collections.abc import Callable, Mapping
from math import ceil
from typing import Any, NamedTuple

from pypdfium2 import PdfBitmap, PdfMatrix, PdfPosConv, raw

Colour = tuple[int, int, int, int]
Box = tuple[float, float, float, float]  # left, bottom, right, top

_PIXELS, _CHANNELS = 1200, 3
_SAME = 16  # of 255, in each channel
_MOST_COMPARED = 200  # objects; with more, the page is drawn
_THICKEST_RULE = 4  # points, with the margin that PDFium gives a stroke
_DEEPEST_GROUP = 4
_WHITE = (255, 255, 255, 255)


class _Painted(NamedTuple):
    order: int
    box: Box
    colour: Colour | None  # None for a picture or a group


def colour_from(getter: Callable[..., int], *arguments: Any) -> Colour:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    is_known = getter(*arguments, red, green, blue, alpha)
    return (red.value, green.value, blue.value, alpha.value) if is_known else (0, 0, 0, 255)


def _are_alike(one: Colour, other: Colour) -> bool:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]), abs(one[2] - other[2])) < _SAME


def _strike_outs(page: Any) -> list[tuple[float, float, float]]:
    """The lines of annotations that a viewer draws by itself."""
    rules, quad = [], raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STRIKEOUT:
            for line in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, line, quad)
                across = (quad.x1, quad.x2, quad.x3, quad.x4)
                rules.append(((quad.y1 + quad.y2 + quad.y3 + quad.y4) / 4, min(across), max(across)))
        raw.FPDFPage_CloseAnnot(annotation)
    return rules


class Paint:
    def __init__(self, page: Any) -> None:
        self._page = page
        self._orders: dict[int, int] = {}
        self._painted: list[_Painted] = []
        self._near: dict[tuple[int, Colour], list[Box] | None] = {}
        self._rules: list[tuple[float, float, float]] = []  # height on the page, left, right
        self.has_pictures = False
        left, bottom, right, top = (ctypes.c_float() for _ in range(4))
        fills, strokes = ctypes.c_int(), ctypes.c_int()
        for order in range(raw.FPDFPage_CountObjects(page)):
            item = raw.FPDFPage_GetObject(page, order)
            kind = raw.FPDFPageObj_GetType(item)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self._orders[ctypes.addressof(item.contents)] = order
                continue
            self._survey(item, kind, ())
            is_path = kind == raw.FPDF_PAGEOBJ_PATH
            if is_path and raw.FPDFPath_GetDrawMode(item, fills, strokes) and not fills.value:
                continue
            if raw.FPDFPageObj_GetBounds(item, left, bottom, right, top) and top.value - bottom.value > 2:
                colour = colour_from(raw.FPDFPageObj_GetFillColor, item) if is_path else None
                self._painted.append(_Painted(order, (left.value, bottom.value, right.value, top.value), colour))
        self._rules += _strike_outs(page)
        self._rules.sort()

    def _survey(self, item: Any, kind: int, groups: tuple[Any, ...]) -> None:
        """Note pictures and thin level lines. `groups` are the matrices of those around the item, innermost first."""
        if kind == raw.FPDF_PAGEOBJ_PATH:
            edges = [ctypes.c_float() for _ in range(4)]
            raw.FPDFPageObj_GetBounds(item, *edges)
            left, bottom, right, top = (edge.value for edge in edges)
            for matrix in groups:
                left, bottom, right, top = matrix.on_rect(left, bottom, right, top)
            if top - bottom <= _THICKEST_RULE < right - left:
                self._rules.append(((top + bottom) / 2, left, right))
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            count, placed = raw.FPDFFormObj_CountObjects(item), raw.FS_MATRIX()
            if count > _MOST_COMPARED or len(groups) == _DEEPEST_GROUP:
                self.has_pictures = True  # a drawing
                return
            raw.FPDFPageObj_GetMatrix(item, placed)
            for inner in (raw.FPDFFormObj_GetObject(item, index) for index in range(count)):
                self._survey(inner, raw.FPDFPageObj_GetType(inner), (PdfMatrix.from_raw(placed), *groups))
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            self.has_pictures = True

    def strikes(self, box: Box) -> bool:
        """Whether a line runs through the middle of a word, as no underline or border of a cell does."""
        left, bottom, right, top = box
        if not self._rules or right <= left:
            return False
        first, last = (bisect_left(self._rules, (bottom + share * (top - bottom),)) for share in (0.33, 0.62))
        margin = (right - left) / 3
        near = self._rules[first : min(last, first + _MOST_COMPARED)]
        return any(start <= left + margin and end >= right - margin for _, start, end in near)

    def may_hide(self, text_object: int, ink: Colour, box: Box) -> bool:
        if (text_object, ink) not in self._near:
            self._near[text_object, ink] = self._hiding_places(text_object, ink)
        if not (boxes := self._near[text_object, ink]):
            return boxes is None
        x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
        return any(bottom < y < top and left < x < right for left, bottom, right, top in boxes)

    def _hiding_places(self, text_object: int, ink: Colour) -> list[Box] | None:
        """None if that can be anywhere."""
        if ink[3] < 4 * _SAME or _are_alike(ink, _WHITE) or len(self._painted) > _MOST_COMPARED:
            return None
        order = self._orders.get(text_object, -1)  # text inside a group has none
        return [one.box for one in self._painted if one.order > order or (one.colour and _are_alike(one.colour, ink))]

    def leaving_no_mark(self, words: Mapping[int, tuple[int, Box]]) -> set[int]:
        """Of words with their text object and their box, those without which the page looks the same."""
        scale = _PIXELS / max(*self._page.get_size(), 1)
        width, height = (ceil(side * scale) for side in self._page.get_size())
        to_bitmap = PdfPosConv(self._page, (0, 0, width, height, 0)).to_bitmap
        areas = {}
        for index, (_, box) in words.items():
            across, down = zip(to_bitmap(box[0], box[1]), to_bitmap(box[2], box[3]), strict=True)
            areas[index] = [
                range(max(min(ends), 0), min(max(ends) + 1, side)) for ends, side in ((across, width), (down, height))
            ]
        # Only the rows that hold these words are drawn.
        top = min(rows.start for _, rows in areas.values())
        drawn_rows = max(*(rows.stop - top for _, rows in areas.values()), 1)

        def draw() -> memoryview:
            bitmap = PdfBitmap.new_native(width, drawn_rows, raw.FPDFBitmap_BGR)
            ctypes.memset(bitmap.buffer, 255, len(bitmap.buffer))
            raw.FPDF_RenderPageBitmap(bitmap, self._page, 0, -top, width, height, 0, 0)
            return memoryview(bitmap.buffer).cast("B")

        whole = draw()
        for text_object in {text_object for text_object, _ in words.values()}:
            raw.FPDFPageObj_SetIsActive(ctypes.cast(text_object, raw.FPDF_PAGEOBJECT), False)
        without = draw()

        def leaves_mark(columns: range, rows: range) -> bool:
            for row in rows if columns else ():
                start, end = (((row - top) * width + column) * _CHANNELS for column in (columns.start, columns.stop))
                one, other = whole[start:end], without[start:end]
                if one != other and any(abs(a - b) >= _SAME for a, b in zip(one, other, strict=True)):
                    return True
            return False

        return {index for index, area in areas.items() if not leaves_mark(*area)}
