"""PowerPoint presentations. Notes, comments, hidden slides and shapes off the slide are not shown."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from relcon.documents import marks
from relcon.documents.document import LAYOUT
from relcon.documents.doubts import doubted
from relcon.documents.formats.office.drawing import WHITE, colour_of, paragraphs_text
from relcon.documents.formats.office.package import Element, OfficeDocument, attribute, is_true, name_of, targets
from relcon.documents.formats.office.reading_order import Box, Frame, in_reading_order
from relcon.documents.formats.office.shades import Palette
from relcon.model.location import Location

_CHARACTER = 150_000  # about the width of one, in the file's units
_MOST_COVERS = 1000
_TITLES = ("title", "ctrTitle")
_FILLS = ("solidFill", "gradFill", "blipFill", "pattFill", "grpFill", "noFill")


class _Shape(NamedTuple):
    element: Element
    frame: Frame | None
    placeholder: Element

    @property
    def fill(self) -> Element:
        """What it paints, if anything. A picture paints itself, and a style can fill a shape that says nothing."""
        own = next((part for part in self.element.iterfind("{*}spPr/*") if name_of(part) in _FILLS), None)
        if own is not None:
            return None if name_of(own) == "noFill" else own
        return self.element if name_of(self.element) == "pic" else self.element.find("{*}style/{*}fillRef")

    @property
    def is_opaque(self) -> bool:
        outline = self.element.find("{*}spPr/{*}prstGeom")
        is_full = outline is not None and outline.get("prst") in ("rect", "roundRect")
        fill = self.fill
        is_see_through = (
            fill is None or fill.get("idx") == "0" or any(name_of(one).startswith("alpha") for one in fill.iter())
        )
        return is_full and not is_see_through


class _Sheet(NamedTuple):
    """A slide, a layout or a master."""

    part: str
    root: Element
    shapes: list[_Shape]


class Presentation(OfficeDocument):
    def read(self) -> None:
        part, root = self.package.main_part("presentation")
        related = self.package.relationships(part)
        size = root.find("{*}sldSz")
        self._slide = None if size is None else Frame(0, 0, int(size.get("cx", 0)), int(size.get("cy", 0)))
        self._templates: dict[str, list[_Sheet]] = {}
        self._palettes: dict[str, Palette] = {}
        self._written: set[str] = set()
        for number, entry in enumerate(root.iterfind("{*}sldIdLst/{*}sldId"), 1):
            name, location = related[attribute(entry, "id") or ""].target, Location(self.path, slide=number)
            slide_related = self.enter(name, location)
            slide = self.package.parse(name)
            if is_true(slide.get("show", "1")):
                self.move_to(location)
                self.note_unread(slide_related)
                templates = [
                    sheet for layout in targets(slide_related, "slideLayout") for sheet in self._template(layout)
                ]
                self._write_slide(_Sheet(name, slide, list(_shapes(slide, templates))), templates)
                if LAYOUT not in self.unread and self._may_blend(slide, templates):
                    self.add_unread(LAYOUT)
                for diagram in targets(slide_related, "diagramData"):
                    self.write(paragraphs_text(self.package.parse(diagram)))

    def _may_blend(self, slide: Element, templates: list[_Sheet]) -> bool:
        master = templates[-1].part if templates else ""
        if master not in self._palettes:
            themes = targets(self.package.relationships(master), "theme") if master else []
            self._palettes[master] = Palette(map(self.package.parse, themes))
        return self._palettes[master].slide_may_blend([slide, *(sheet.root for sheet in templates)])

    def _template(self, layout: str) -> list[_Sheet]:
        """A layout, then its master."""
        if layout not in self._templates:
            sheets: list[_Sheet] = []
            for part in (*targets(self.package.relationships(layout), "slideMaster")[:1], layout):
                root = self.package.parse(part)
                sheets.insert(0, _Sheet(part, root, list(_shapes(root, sheets))))
            self._templates[layout] = sheets
        return self._templates[layout]

    def _write_slide(self, slide: _Sheet, templates: list[_Sheet]) -> None:
        shown = [slide]
        for sheet in templates:
            if is_true(shown[0].root.get("showMasterSp", "1")):
                shown.insert(0, sheet._replace(shapes=[shape for shape in sheet.shapes if shape.placeholder is None]))
            else:
                break
        shapes = [shape for sheet in shown for shape in sheet.shapes]
        painted = [(index, shape) for index, shape in enumerate(shapes) if shape.fill is not None][-_MOST_COVERS:]
        background = _background([slide, *templates])
        titles, boxes, rest, index = [], [], [], 0
        for sheet in shown:
            for shape in sheet.shapes:
                # What a template writes on every slide is read on the first.
                is_new = sheet is slide or sheet.part not in self._written
                if is_new and (text := self._text(shape, index, painted, background)).strip():
                    if shape.placeholder is not None and shape.placeholder.get("type") in _TITLES:
                        titles.append(text)
                    elif shape.frame is None or sheet is not slide:
                        rest.append(text)
                    else:
                        boxes.append(Box(shape.frame, text))
                index += 1
            self._written.add(sheet.part)
        # Every slide starts a section, so that an untitled one is not taken for part of the one before.
        self.write(marks.heading(1, " ".join(titles).strip()) + in_reading_order(boxes) + "".join(rest))

    def _text(self, shape: _Shape, index: int, painted: Sequence[tuple[int, _Shape]], background: set[str]) -> str:
        frame = shape.frame
        if next(shape.element.iter("{*}t"), None) is None:
            return ""
        if (table := shape.element.find(".//{*}tbl")) is not None:
            rows = (marks.ROW + "".join(map(_cell_text, row.iterfind("{*}tc"))) for row in table.iterfind("{*}tr"))
            text = marks.TABLE + "".join(rows) + marks.TABLE_END
        elif frame is None:
            text = paragraphs_text(shape.element)
        else:
            under = [one for at, one in painted if at <= index and one.frame and _gap(one.frame, frame) < 0]
            is_on_one = not under or (under[-1].frame or frame).holds(frame)
            behind = background if not under else {colour_of(under[-1].fill) or ""}
            # A placeholder can have a fill from its layout.
            text = paragraphs_text(shape.element, behind if is_on_one and shape.placeholder is None else ())
        if frame is None:
            return text
        if self._slide and (gap := _gap(frame, self._slide)) > 0:
            return doubted(text) if gap < len(text) * _CHARACTER else ""  # text can run over the edge of its box
        is_covered = any(at > index and one.frame and one.frame.holds(frame) and one.is_opaque for at, one in painted)
        return doubted(text) if is_covered else text


def _gap(one: Frame, other: Frame) -> float:
    return -min(one.overlap(other, 0), one.overlap(other, 1))


def _background(sheets: Sequence[_Sheet]) -> set[str]:
    """The names of the slide's colour, if it has one."""
    found = next((fill for sheet in sheets for fill in sheet.root.iterfind("{*}cSld/{*}bg/*")), None)
    if found is not None and name_of(found) == "bgPr":
        name = colour_of(next(iter(found), None))
    else:
        name = (
            "BG1"
            if found is None or (len(found) and found[0].get("val") == "bg1" and found.get("idx") == "1001")
            else None
        )
    is_light = all(
        mapping.get("bg1", "lt1") == "lt1"
        for sheet in sheets
        for mapping in sheet.root.iter("{*}clrMap", "{*}overrideClrMapping")
    )
    return {name or ""} | ({"BG1", WHITE} if is_light and name in ("BG1", WHITE) else set())


def _shapes(root: Element, templates: Sequence[_Sheet]) -> Iterator[_Shape]:
    for tree in root.iterfind("{*}cSld/{*}spTree"):
        for shape in _members(tree, lambda frame: frame):
            yield (
                shape
                if shape.frame or shape.placeholder is None
                else shape._replace(frame=_inherited(shape, templates))
            )


def _inherited(shape: _Shape, templates: Sequence[_Sheet]) -> Frame | None:
    """A layout's placeholders are told apart by number, and a master's by kind."""
    for sheet in templates:
        key, default = ("idx", "0") if name_of(sheet.root) == "sldLayout" else ("type", "body")
        for other in sheet.shapes:
            if other.placeholder is not None and other.placeholder.get(key, default) == shape.placeholder.get(
                key, default
            ):
                return other.frame
    return None


def _members(group: Element, to_slide: Callable[[Frame], Frame]) -> Iterator[_Shape]:
    """The shapes that are not hidden, the lowest first, each in the coordinates of the slide."""
    for element in group:
        name, properties = name_of(element), element.find("*/{*}cNvPr")
        if name == "Fallback" or (properties is not None and is_true(properties.get("hidden"))):
            continue
        placement = next((found for path in ("{*}xfrm", "*/{*}xfrm") for found in element.iterfind(path)), None)
        frame = _frame(placement, "off", "ext")
        if name in ("AlternateContent", "Choice", "grpSp"):
            inner = _frame(placement, "chOff", "chExt")
            yield from _members(element, _fitted(inner, to_slide(frame)) if frame and inner else to_slide)
        elif properties is not None:
            yield _Shape(element, frame and to_slide(frame), element.find("*/{*}nvPr/{*}ph"))


def _frame(placement: Element, offset: str, extent: str) -> Frame | None:
    corner, size = (None if placement is None else placement.find("{*}" + name) for name in (offset, extent))
    if corner is None or size is None:
        return None
    left, top = float(corner.get("x", 0)), float(corner.get("y", 0))
    return Frame(left, top, left + float(size.get("cx", 0)), top + float(size.get("cy", 0)))


def _fitted(inner: Frame, outer: Frame) -> Callable[[Frame], Frame]:
    def moved(value: float, axis: int) -> float:
        (start, end), (outer_start, outer_end) = inner.span(axis), outer.span(axis)
        return outer_start + (value - start) * ((outer_end - outer_start) / (end - start) if end > start else 1)

    return lambda frame: Frame(*(moved(value, side % 2) for side, value in enumerate(frame)))


def _cell_text(cell: Element) -> str:
    if is_true(cell.get("vMerge")):
        return marks.CELL + marks.MERGED_UP
    behind = {colour_of(cell.find("{*}tcPr/{*}solidFill")) or ""}
    return marks.CELL + (marks.MERGED_LEFT if is_true(cell.get("hMerge")) else paragraphs_text(cell, behind))
