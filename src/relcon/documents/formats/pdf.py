"""PDF, through PDFium. A page has only placed words, so lines, cells and headings are rebuilt from their geometry."""

from __future__ import annotations

import ctypes
import re
import unicodedata
from collections.abc import Hashable, Iterator
from functools import cached_property
from threading import Lock
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from relcon.documents import marks
from relcon.documents.document import FONTS, Link
from relcon.documents.doubts import PagedDocument, doubted
from relcon.documents.formats.pdf_digits import Digits, PageDigits
from relcon.documents.formats.pdf_layout import Word, lay_out
from relcon.documents.formats.pdf_paint import Colour, Paint, colour_from
from relcon.model.errors import InputError, LimitError
from relcon.model.limits import LIMITS
from relcon.model.location import Location

_PDFIUM = Lock()  # the library is not thread-safe
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_OUTLINED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)
_WITHOUT_TEXT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_HIGHLIGHT)
_SMALLEST_TYPE = 1.5  # points
_LONGEST_NAME = 2048  # bytes


class _Page(NamedTuple):
    words: list[Word]
    unseen: list[str]
    has_pictures: bool
    odd_glyphs: set[Hashable]  # of its words, those that did not look like what they stand for


class PdfDocument(PagedDocument):
    def __init__(self, data: bytes, path: str) -> None:
        super().__init__(path)
        self.hidden, self.links, self._data = [], [], data
        try:
            with _PDFIUM, pypdfium2.PdfDocument(data) as pdf:
                pages = self._read(pdf)
        except pypdfium2.PdfiumError as error:
            locked = error.err_code == raw.FPDF_ERR_PASSWORD
            cause = "is protected by a password" if locked else "is damaged, or is not a PDF"
            raise InputError(f"the file {cause}", Location(path)) from None
        for number, text in lay_out(pages):
            self.move_to(Location(path, page=number))
            self.write(text)
        if not any(pages):
            self.unreadable = "has no visible text: it is a scan or a picture, and a recognised text layer is not seen"

    @cached_property
    def anchors(self) -> frozenset[str]:
        with _PDFIUM, pypdfium2.PdfDocument(self._data) as pdf:
            return frozenset([*(f"page={index + 1}" for index in range(len(pdf))), *_destinations(pdf)])

    def anchor_in(self, fragment: str) -> str:
        """A page or a named destination, among the parameters of RFC 8118."""
        for key, equals, value in (parameter.partition("=") for parameter in re.split("[&#]", fragment)):
            name = value if equals else key
            if key.lower() == "page" or (not equals and name.isdecimal() and name not in self.anchors):
                return f"page={name.lstrip('0') or 0}"
            if key.lower() == "nameddest" or not equals:
                return name
        return ""

    def _read(self, pdf: Any) -> list[list[Word]]:
        if len(pdf) > LIMITS.pdf_pages:
            raise LimitError(f"has more than {LIMITS.pdf_pages:,} pages, which is the limit", Location(self.path))
        self.hidden += [(text, Location(self.path)) for text in pdf.get_metadata_dict(skip_empty=True).values()]
        pages, unread = [], set()
        digits, odd_glyphs = Digits(), set()
        for index in range(len(pdf)):
            page, location = pdf[index], Location(self.path, page=index + 1)
            annotations = list(_annotations(page))
            self.hidden += [(one.text, location) for one in annotations if one.text]
            for target in _link_targets(pdf, page):
                self.links.append(Link.to(target, location))
                self.hidden.append((target, location))
            if any(one.is_drawn for one in annotations):
                # Filled-in fields and text boxes become part of the page.
                raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
                page.close()
                page = pdf[index]
            words, unseen, has_pictures, odd = _PageReader(page).read(digits)
            odd_glyphs |= odd
            pages.append(words)
            self.hidden += [(" ".join(unseen), location)] * bool(unseen)
            if any(one.is_left_to_viewer for one in annotations):
                unread.add("form fields and text boxes with no stored appearance")
            if any(re.search(r"\d", one.text) for one in annotations if not (one.is_drawn or one.is_left_to_viewer)):
                unread.add("comments")
            if has_pictures:
                unread.add("pictures")
            page.close()
        self.unread = sorted(unread) + [FONTS] * bool(odd_glyphs - digits.right)
        return pages


class _PageReader:
    def __init__(self, page: Any) -> None:
        self._page = page
        self._text_page = page.get_textpage()
        self._handle = self._text_page.raw
        self._bounds = page.get_bbox()

    def _characters(self) -> str:
        """One character for each of PDFium's indexes, which its faster text export does not promise."""
        count = self._text_page.count_chars()
        text: str = self._text_page.get_text_range(errors="replace") if count else ""
        if len(text) != count:
            text = "".join(chr(min(raw.FPDFText_GetUnicode(self._handle, index), 0x10FFFF)) for index in range(count))
        return text

    def read(self, known: Digits) -> _Page:
        words: list[Word] = []
        unseen, text, handle = [], self._characters(), self._handle
        first, last, matrix = raw.FS_RECTF(), raw.FS_RECTF(), raw.FS_MATRIX()
        styles: dict[int, tuple[float, Colour | None]] = {}
        paint, suspects = Paint(self._page), {}
        digits, odd = PageDigits(known, self._page, handle, text), {}
        previous_end = 0
        for start, end, text_object in self._runs(text):
            raw.FPDFText_GetLooseCharBox(handle, start, first)
            raw.FPDFText_GetLooseCharBox(handle, end - 1, last)
            box = min(first.left, last.left), min(first.bottom, last.bottom), last.right, max(first.top, last.top)
            if text_object not in styles:
                raw.FPDFText_GetMatrix(handle, start, matrix)
                size = raw.FPDFText_GetFontSize(handle, start) * abs(complex(matrix.c, matrix.d))
                styles[text_object] = (size, self._ink(start))
            size, ink = styles[text_object]
            spelt = _spelling(text[start:end])
            if ink is None or size < _SMALLEST_TYPE or not self._is_on_page(box):
                unseen.append(spelt)
                continue
            if paint.may_hide(text_object, ink, box):
                suspects[len(words)] = text_object, box
            if faults := digits.faults(start, end, text_object, size, ink):
                odd[len(words)] = faults
            if paint.strikes(box) or "wrong" in faults.values():  # a line may also be part of a chart
                spelt = doubted(spelt)
            between = text[previous_end:start]
            typed = " " in between and not raw.FPDFText_IsGenerated(handle, previous_end + between.index(" "))
            words.append(Word(spelt, box[0], box[2], box[1], box[3], size, bool(between), typed))
            previous_end = end
        hidden = paint.leaving_no_mark(suspects) if suspects else set()
        unseen += (words[index].text for index in sorted(hidden))
        shown = [word for index, word in enumerate(words) if index not in hidden]
        return _Page(shown, unseen, paint.has_pictures, {one for index in odd.keys() - hidden for one in odd[index]})

    def _runs(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Words, split where a line ends in a hyphen or where another drawing operation takes over."""

        def owner(index: int) -> int:
            found = raw.FPDFText_GetTextObject(self._handle, index)
            return ctypes.addressof(found.contents) if found else 0

        for match in re.finditer(r"[^\s\x02\ufffe]+[\x02\ufffe]?", text):
            start, end = match.span()
            current = owner(start)
            if end - start > 1 and owner(end - 1) != current:
                for index in range(start + 1, end):
                    if (following := owner(index)) != current:
                        yield start, index, current
                        start, current = index, following
            yield start, end, current

    def _ink(self, index: int) -> Colour | None:
        """None for a character that is not painted."""
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(self._handle, index))
        getter = raw.FPDFText_GetStrokeColor if mode in _OUTLINED else raw.FPDFText_GetFillColor
        return None if mode in _UNPAINTED else colour_from(getter, self._handle, index)

    def _is_on_page(self, box: tuple[float, ...]) -> bool:
        left, bottom, right, top = self._bounds
        return bool(max(box[0], box[2]) > left and box[0] < right and box[3] > bottom and box[1] < top)


def _spelling(word: str) -> str:
    if word.isascii() and word.isprintable():
        return word
    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    # Fonts map ligatures and some Chinese characters to look-alike code points.
    word = re.sub("[\ufb00-\ufb06\u2f00-\u2fdf]", lambda match: unicodedata.normalize("NFKC", match[0]), word)
    return marks.clean(re.sub("[\x02\ufffe]", "-", word))


class _Annotation(NamedTuple):
    text: str  # a comment, or the value of a form field
    is_drawn: bool  # it puts its own text on the page
    is_left_to_viewer: bool  # it is meant to, and the file does not say how


def _annotations(page: Any) -> Iterator[_Annotation]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        texts = []
        for key in (b"Contents", b"V"):
            size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
            buffer = ctypes.create_string_buffer(size)
            raw.FPDFAnnot_GetStringValue(annotation, key, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
            texts.append(buffer.raw[:-2].decode("utf-16-le", "replace"))
        kind, has_look = raw.FPDFAnnot_GetSubtype(annotation), raw.FPDFAnnot_HasKey(annotation, b"AP")
        is_shown = kind not in _WITHOUT_TEXT and not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        is_written = kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT) and any(texts)
        yield _Annotation("\n".join(texts).strip(), is_shown and has_look, is_shown and is_written and not has_look)
        raw.FPDFPage_CloseAnnot(annotation)


def _destinations(pdf: Any) -> Iterator[str]:
    name = ctypes.create_string_buffer(_LONGEST_NAME)
    for index in range(raw.FPDF_CountNamedDests(pdf)):
        size = ctypes.c_long(len(name))
        if raw.FPDF_GetNamedDest(pdf, index, name, ctypes.byref(size)) and size.value > 0:
            yield name.raw[: size.value - 2].decode("utf-16-le", "replace")


def _link_targets(pdf: Any, page: Any) -> Iterator[str]:
    position, link = ctypes.c_int(0), raw.FPDF_LINK()
    while raw.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        action = raw.FPDFLink_GetAction(link)
        kind = raw.FPDFAction_GetType(action) if action else None
        if kind == raw.PDFACTION_URI:
            getter, arguments = raw.FPDFAction_GetURIPath, [pdf, action]
        elif kind in (raw.PDFACTION_LAUNCH, raw.PDFACTION_REMOTEGOTO):
            getter, arguments = raw.FPDFAction_GetFilePath, [action]
        else:
            continue
        buffer = ctypes.create_string_buffer(getter(*arguments, None, 0) or 1)
        getter(*arguments, buffer, len(buffer))
        yield buffer.value.decode(errors="replace")
