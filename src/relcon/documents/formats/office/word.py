"""Word documents. They have no fixed pages, so a location's line is the number of the paragraph."""

from __future__ import annotations

import re

from relcon.documents import marks
from relcon.documents.document import LAYOUT
from relcon.documents.doubts import SignedDocument, doubted
from relcon.documents.formats.office.drawing import WHITE, paragraphs_text
from relcon.documents.formats.office.equations import linear
from relcon.documents.formats.office.fields import Field
from relcon.documents.formats.office.package import (
    Element,
    OfficeDocument,
    Relationship,
    attribute,
    is_true,
    name_of,
    targets,
)
from relcon.documents.formats.office.symbol import displayed
from relcon.documents.formats.office.word_styles import VARIED, Format, Styles, applied, shading_of, value_at
from relcon.model.errors import InputError
from relcon.model.location import Location

# Tracked deletions, the second copy of a text box, and formatting.
_SKIPPED = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "tblPr", "trPr", "tcPr", "sectPr", "sdtPr", "rt"})
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_DEEPEST_INSERTION = 3
_PLACED = ("{*}anchor", "{*}pict", "{*}txbxContent", "{*}framePr", "{*}tblpPr")


def _may_overlap(element: Element) -> bool:
    """What floats can cover text, and a box or a row of fixed height can cut it off."""
    return name_of(element) != "trHeight" or attribute(element, "hRule") == "exact"


class WordDocument(OfficeDocument):
    def __init__(self, data: bytes, path: str, outer: WordDocument | None = None) -> None:
        self._outer = outer
        self._depth: int = outer._depth + 1 if outer else 0
        super().__init__(data, path)

    def read(self) -> None:
        if self._outer:
            self.package.share_budget(self._outer.package)
        part, root = self.package.main_part("document")
        related = self._related = self.enter(part, Location(self.path))
        self._styles = Styles([self.package.parse(name) for name in targets(related, "styles")])
        self._paragraph_starts: list[int] = []
        self._fields: list[Field] = []
        self._boxes: list[Element] = []  # read after the paragraph that they are anchored in
        self._was_raised = self._after_digit = False
        others = self._shown_margins(root, related, targets(related, "settings"))
        roots = {part: root} | {
            name: self.package.parse(name) for name in others + targets(related, "footnotes", "endnotes")
        }
        self._has_backdrops = any(
            next(one.iter("{*}background", "{*}anchor", "{*}pict"), None) is not None for one in roots.values()
        )
        for name, content in roots.items():
            self._related = related if name == part else self.enter(name, Location(self.path))
            self.note_unread(self._related)
            self.add_unread(*[LAYOUT] * any(map(_may_overlap, content.iter(*_PLACED, "{*}trHeight"))))
            self._walk(content, self._styles.default)
            self._fields.clear()
            for diagram in targets(self._related, "diagramData"):
                self.write(paragraphs_text(self.package.parse(diagram)))
        for name in targets(related, "numbering"):
            # A list's label can hold any text besides its count.
            labels = (attribute(label, "val") or "" for label in self.package.parse(name).iter("{*}lvlText"))
            texts = {marks.clean(re.sub(r"%\d(?:\.\d+)*", "", label)) for label in labels}
            self.write(doubted("".join(text + marks.BLOCK for text in sorted(texts) if re.search(r"\d", text))))

    def _shown_margins(self, root: Element, related: dict[str, Relationship], settings: list[str]) -> list[str]:
        """Headers and footers. One for the first page or for even pages is kept in the file when it is switched off."""
        switch = next((self.package.parse(name).find("{*}evenAndOddHeaders") for name in settings), None)
        names: dict[str, None] = {}
        for reference in root.iter("{*}headerReference", "{*}footerReference"):
            kind = attribute(reference, "type")
            flag = {"even": switch, "first": reference.getparent().find("{*}titlePg")}.get(kind or "", reference)
            if flag is not None and is_true(attribute(flag, "val") or "1"):
                names[related[attribute(reference, "id") or ""].target] = None
        return list(names)

    @property
    def _location(self) -> Location:
        return Location(self.path, len(self._paragraph_starts) or None)

    def _walk(self, parent: Element, inherited: Format) -> None:
        for element in parent:
            name = name_of(element)
            if name == "r":
                self.write(self._run(element, inherited))
            elif name == "p":
                self._paragraph(element, inherited)
            elif name == "tbl":
                self._write_table(element, inherited)
            elif name == "tr":
                if element.find("{*}trPr/{*}del") is None:
                    self.write(marks.ROW + marks.CELL * min(int(value_at(element, "{*}trPr/{*}gridBefore") or 0), 63))
                    self._walk(element, inherited)
            elif name == "tc":
                self._cell(element, inherited)
            elif name in ("oMath", "oMathPara"):
                self.write(linear(element, lambda run: self._run(run, inherited)))
            elif name == "fldSimple":
                field = Field(attribute(element, "instr") or "")
                field.result_start = self.length
                self._walk(element, inherited)
                self.write(self._ended(field))
            elif name == "altChunk":
                self._insert(self._related[attribute(element, "id") or ""].target)
            elif name == "subDoc":
                self.add_unread("subdocuments")
            elif name not in _SKIPPED:
                self._walk(element, inherited)

    def _write_table(self, table: Element, inherited: Format) -> None:
        is_styled = self._styles.shades_cells(value_at(table, "{*}tblPr/{*}tblStyle"))
        shading = VARIED if is_styled else shading_of(table.find("{*}tblPr/{*}shd")) or inherited.shading
        self.write(marks.TABLE)
        self._walk(table, inherited._replace(shading=shading))
        self.write(marks.TABLE_END)

    def _cell(self, cell: Element, inherited: Format) -> None:
        merge = cell.find("{*}tcPr/{*}vMerge")
        self.write(marks.CELL)
        if merge is not None and attribute(merge, "val") != "restart":
            self.write(marks.MERGED_UP)
        else:
            self._walk(cell, inherited._replace(shading=shading_of(cell.find("{*}tcPr/{*}shd")) or inherited.shading))
        self.write((marks.CELL + marks.MERGED_LEFT) * (min(int(value_at(cell, "{*}tcPr/{*}gridSpan") or 1), 63) - 1))

    def _paragraph(self, paragraph: Element, inherited: Format) -> None:
        properties = paragraph.find("{*}pPr")
        style_id = value_at(properties, "{*}pStyle") or self._styles.default_paragraph
        style = applied(self._styles.styled(inherited, style_id), properties)
        self._paragraph_starts.append(self.length)
        self.move_to(self._location)
        self._was_raised = self._after_digit = False
        self.write(marks.HEADING * style.level)
        self._walk(paragraph, style)
        self.write(marks.HEADING_END if style.level else marks.BLOCK)
        boxes, self._boxes = self._boxes, []
        for box in boxes:
            self._walk(box, self._styles.default._replace(shading=VARIED))
            for art in box.iter("{*}textpath"):
                self.write(marks.clean(art.get("string", "")) + marks.BLOCK)

    def _run(self, run: Element, inherited: Format) -> str:
        style, is_toggled = inherited, False
        for properties in run.iterfind("{*}rPr"):
            if style_id := value_at(properties, "{*}rStyle"):
                # What both the paragraph's style and the run's switch on, Word switches off again.
                own = self._styles.styled(Format(), style_id)
                is_toggled = (own.is_hidden and style.is_hidden) or (own.is_struck and style.is_struck)
                style = self._styles.styled(style, style_id)
            style = applied(style, properties)
        is_withdrawn = style.is_hidden or style.is_struck
        is_seen = is_toggled or not is_withdrawn
        text = "".join(self._content(element, style, is_seen) for element in run)
        behind = style.highlight or style.shading
        blends = style.colour == (behind or WHITE)
        if not is_seen or (blends and (behind or not self._has_backdrops)):
            return ""
        return doubted(text) if is_withdrawn or blends or style.is_tiny else text

    def _content(self, element: Element, style: Format, is_seen: bool) -> str:
        name = name_of(element)
        if name == "fldChar":
            return self._field_mark(element)
        if self._fields and any(field.result_start is None for field in self._fields[-20:]):
            self._fields[-1].instruction += (element.text or "") if name in ("instrText", "t") else ""
        elif name == "t" and element.text and is_seen:
            text = displayed(marks.clean(element.text), style.font)
            joint = marks.SUPERSCRIPT * (style.is_raised and not self._was_raised)
            joint += "\t" * (style.is_lowered and self._after_digit and text[:1].isdigit())
            self._was_raised, self._after_digit = style.is_raised, text[-1:].isdigit() and not style.is_lowered
            return joint + text
        elif name == "sym":
            character = chr(int(attribute(element, "char") or "20", 16))
            return marks.clean(displayed(character, attribute(element, "font")))
        elif name in _CHARACTERS:
            return _CHARACTERS[name]
        elif name == "ruby":
            return "".join(self._run(run, style) for run in element.iterfind("{*}rubyBase/{*}r"))
        elif name not in _SKIPPED and len(element) and is_seen:
            self._boxes.append(element)
        return ""

    def _field_mark(self, mark: Element) -> str:
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            self._fields.append(Field(form=mark.find("{*}ffData")))
        elif self._fields and kind == "separate":
            self._fields[-1].result_start = self.length
        elif self._fields:
            return self._ended(self._fields.pop())
        return ""

    def _ended(self, field: Field) -> str:
        if field.target:
            self.add_link(field.target, self._location)
        if field.result_start not in (None, self.length) or any(one.result_start is None for one in self._fields[-20:]):
            return ""
        text = field.text_without_result()
        if text is None:
            self.add_unread("fields with no stored result")
        return text or ""

    def _insert(self, part: str) -> None:
        """Its text is given the number of one paragraph."""
        from relcon.documents.formats.office.inserted import inserted_page

        data = self.package.read(part)
        self._paragraph_starts.append(self.length)
        self.move_to(self._location)
        is_word = data.startswith(b"PK") and self._depth < _DEEPEST_INSERTION
        self._inserted.append((data.decode(errors="replace") * (not is_word), self._location))
        try:
            inner: SignedDocument = (
                WordDocument(data, self.path, self) if is_word else inserted_page(data, part, self.path)
            )
            self.write(inner.signed_text() + marks.BLOCK)
        except InputError as error:
            self.unreadable = error.message
            return
        self._inserted += ((text, self._location) for text, _ in inner.hidden)
        self.links += (
            link._replace(place=self._location) for link in inner.links if not link.target.startswith("cid:")
        )
        self.add_unread(*inner.unread)

    def line(self, number: int) -> str | None:
        bounds = [*self._paragraph_starts[number - 1 : number + 1], self.length]
        return marks.squeeze(self.sight.whole[bounds[0] : bounds[1]]) if len(bounds) > 1 else None
