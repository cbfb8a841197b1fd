"""Excel workbooks, cell by cell as displayed. Hidden sheets, rows and columns are left out."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from relcon.documents import marks
from relcon.documents.document import LAYOUT, Heading, Stored, Table
from relcon.documents.doubts import Sight
from relcon.documents.formats.office.cell_formats import UNKNOWN_CODE, display, display_text
from relcon.documents.formats.office.cell_styles import CellStyle, cell_styles
from relcon.documents.formats.office.drawing import paragraphs_text
from relcon.documents.formats.office.package import Element, OfficeDocument, attribute, is_true, name_of, targets
from relcon.documents.formats.office.shades import Palette, may_blend
from relcon.documents.formats.office.sheet import LAST_COLUMN, Sheet, column_index
from relcon.documents.formats.office.symbol import displayed
from relcon.documents.numbers import DecimalMark
from relcon.files.text import too_many_cells, too_many_merged
from relcon.model.limits import LIMITS
from relcon.model.location import Location


class _Run(NamedTuple):
    text: str
    font: str | None  # None if the run takes the cell's font
    is_raised: bool = False


def _runs(item: Element) -> tuple[_Run, ...]:
    """A text with its changes of font. Phonetic guides are left out."""
    runs = []
    for child in item:
        name = name_of(child)
        if name == "t":
            runs.append(_Run(_unescaped(child.text), None))
        elif name == "r":
            settings = {name_of(setting): setting.get("val") for setting in child.iterfind("{*}rPr/*")}
            is_raised = settings.get("vertAlign") == "superscript"
            runs.append(_Run(_unescaped(child.findtext("{*}t")), settings.get("rFont"), is_raised))
    return tuple(runs)


def _unescaped(text: str | None) -> str:
    if text and "_x" in text:
        text = re.sub(r"_x(00[0-9A-Fa-f]{2})_", lambda match: chr(int(match[1], 16)), text)
    return marks.clean(text or "")


class _Layout(NamedTuple):
    text: str
    sheet_starts: list[int]
    row_starts: list[list[int]]


class Workbook(OfficeDocument):
    def read(self) -> None:
        part, root = self.package.main_part("workbook")
        related = self.package.relationships(part)
        settings = {
            key: value for name in ("workbookPr", "calcPr") for e in root.iter("{*}" + name) for key, value in e.items()
        }
        self._counts_from_1904 = is_true(settings.get("date1904"))
        self._awaits_calculation = is_true(settings.get("fullCalcOnLoad"))
        self._strings = [
            _runs(item) for name in targets(related, "sharedStrings") for item in self.package.stream(name, "si")
        ]
        style_sheets = [self.package.parse(name) for name in targets(related, "styles")]
        self._palette = Palette(map(self.package.parse, targets(related, "theme")))
        self._styles = [style for sheet in style_sheets for style in cell_styles(sheet, self._palette)]
        if any(may_blend([style.ink], [style.ground]) and not style.blends for style in self._styles):
            self.add_unread(LAYOUT)
        self._has_blending = any(style.blends for style in self._styles)
        self._conditional = [changes for sheet in style_sheets for changes in sheet.iterfind("{*}dxfs/*")]
        self._shown: dict[tuple[str | None, str | None, str], tuple[str, Stored | None]] = {}
        self._sheets: list[Sheet] = []
        self._cell_count = self._merged_count = 0
        for entry in root.iterfind("{*}sheets/{*}sheet"):
            sheet, link = Sheet(self.path, marks.clean(entry.get("name", ""))), related[attribute(entry, "id") or ""]
            sheet_related = self.enter(link.target, Location(self.path, sheet=sheet.name))
            if entry.get("state", "visible") != "visible":
                continue
            self.note_unread(sheet_related)
            for name in targets(sheet_related, "drawing"):
                self.note_unread(self.enter(name, Location(self.path, sheet=sheet.name)))
                drawn = Sight(paragraphs_text(self.package.parse(name)))
                sheet.drawn += drawn.certain
                self.add_unread(*["faint text in shapes"] * bool(drawn.doubtful))
            for name in targets(sheet_related, "table"):
                styles = self.package.parse(name).iterfind("{*}tableStyleInfo[@name]")
                has_strong_fill = not all(re.match("TableStyle(?:Light|Medium)", one.get("name")) for one in styles)
                self.add_unread(*[LAYOUT] * has_strong_fill)
            if link.kind == "worksheet":
                self._read_sheet(
                    sheet, link.target, is_painted=bool(targets(sheet_related, "table", "pivotTable", "image"))
                )
                self._sheets.append(sheet)

    def _read_sheet(self, sheet: Sheet, part: str, is_painted: bool) -> None:
        """`is_painted` says that something other than a cell's own fill can lie behind its text."""
        hidden_columns = bytearray(LAST_COLUMN)
        number = 0
        for element in self.package.stream(part, "col", "row", "mergeCell", "conditionalFormatting", "headerFooter"):
            name = name_of(element)
            if name == "row":
                number = int(element.get("r") or number + 1)
                self._read_row(sheet, element, number, hidden_columns)
            elif name == "mergeCell":
                self._merge(sheet, element.get("ref", ""))
            elif name == "conditionalFormatting":
                is_painted = True
                self._apply_conditions(sheet, element)
            elif name == "headerFooter":
                if re.search(r"\d", re.sub(r'&(?:"[^"]*"|\d+|K\w{6})', "", "".join(element.itertext()))):
                    self.add_unread("page headers and footers")
            elif is_true(element.get("hidden")) or float(element.get("width", 1)) == 0:
                first, last = max(int(element.get("min", 1)), 1), min(int(element.get("max", 1)), LAST_COLUMN)
                hidden_columns[first - 1 : last] = b"\1" * (last - first + 1)
        if not is_painted:
            sheet.rewrite(dict.fromkeys(sheet.blending, ""))
        elif sheet.blending:
            self.add_unread(LAYOUT)

    def _may_recolour(self, rule: Element) -> bool:
        """Whether a condition can give text the colour behind it, or leave only a bar or an icon of it."""
        if rule.find("*[@showValue='0']") is not None:
            return True
        change = self._conditional[int(rule.get("dxfId"))] if "dxfId" in rule.attrib else rule
        inks = {self._palette.of_cell(one, 0.0) for one in change.iterfind(".//{*}font/{*}color")}
        fills = (*change.iterfind(".//{*}patternFill/*"), *rule.iterfind("{*}colorScale/{*}color"))
        grounds = {self._palette.of_cell(one, 1.0) for one in fills}
        styles = self._styles or [CellStyle()]
        return bool(inks or grounds) and may_blend(
            inks or {style.ink for style in styles}, grounds or {style.ground for style in styles}
        )

    def _apply_conditions(self, sheet: Sheet, conditions: Element) -> None:
        """Conditions are not evaluated. A cell that one of them would display differently has no certain text."""
        changes = [self._conditional[int(rule.get("dxfId"))] for rule in conditions.iterfind("*[@dxfId]")]
        if LAYOUT not in self.unread and any(map(self._may_recolour, conditions.iterfind("{*}cfRule"))):
            self.add_unread(LAYOUT)
        codes = {code.get("formatCode", UNKNOWN_CODE) for one in changes for code in one.iter("{*}numFmt")}
        if any(True for rule in conditions.iter("{*}numFmt")):  # a newer rule holds its changes itself
            self.add_unread("conditional number formats")
        uncertain = {}
        for row, column in (
            cell for area in conditions.get("sqref", "").split() if codes for cell in sheet.cells_in(area)
        ):
            self._count(len(codes))
            if (stored := sheet.stored.get((row, column))) and stored.number:
                value = str(stored.number.value.scaleb(-2 * stored.number.percent))
                if {display(value, code, self._counts_from_1904)[0] for code in codes} != {sheet.rows[row][column]}:
                    uncertain[row, column] = marks.UNDISPLAYED
                    self.add_unread("conditional number formats")
        sheet.rewrite(uncertain)

    def _read_row(self, sheet: Sheet, row: Element, number: int, hidden_columns: bytearray) -> None:
        is_hidden = is_true(row.get("hidden")) or row.get("ht") == "0"
        texts: list[str] = []
        column = -1
        for cell in row:
            reference = cell.get("r")
            column = column_index(reference.rstrip("0123456789")) if reference else column + 1
            if not len(cell) or hidden_columns[column]:
                continue
            text, stored = self._cell(cell)
            if text or stored:
                texts += [""] * (column + 1 - len(texts))
                texts[column] = text
                if stored and not is_hidden:
                    sheet.stored[len(sheet.rows), column] = stored
                if self._has_blending and not is_hidden and self._style(cell).blends and not self._has_own_fonts(cell):
                    sheet.blending.append((len(sheet.rows), column))
        self._count(len(texts))
        if texts and is_hidden:
            sheet.hidden_rows.append(Location(self.path, sheet=sheet.name, cell=f"A{number}"))
        elif texts:
            if sheet.numbers and number <= sheet.numbers[-1]:
                raise ValueError("rows out of order")
            sheet.rows.append(tuple(texts))
            sheet.numbers.append(number)

    def _has_own_fonts(self, cell: Element) -> bool:
        runs = self._strings[int(cell.findtext("{*}v"))] if cell.get("t") == "s" else ()
        return len(runs) > 1 or any(run.font for run in runs) or cell.find("{*}is/{*}r") is not None

    def _count(self, cells: int) -> None:
        self._cell_count += cells
        if self._cell_count > LIMITS.table_cells:
            raise too_many_cells(Location(self.path))

    def _cell(self, cell: Element) -> tuple[str, Stored | None]:
        kind, value, has_formula = cell.get("t"), None, False
        for child in cell:
            tag = child.tag[-2:]
            if tag == "}v":
                value = child.text
            elif tag == "}f":
                has_formula = True
            elif tag == "is":
                return _text_cell(_runs(child), self._style(cell))
        # Libraries that cannot calculate store nothing, or store 0 and ask the spreadsheet to calculate on opening.
        if has_formula and ((value is None and kind != "str") or (value == "0" and self._awaits_calculation)):
            return marks.UNCALCULATED, None
        if value is None:
            return "", None
        key = (kind, cell.get("s"), value)
        if key not in self._shown:
            self._shown[key] = self._value_cell(kind, value, self._style(cell))
        return self._shown[key]

    def _style(self, cell: Element) -> CellStyle:
        return self._styles[int(cell.get("s", 0))] if self._styles else CellStyle()

    def _value_cell(self, kind: str | None, value: str, style: CellStyle) -> tuple[str, Stored | None]:
        if kind == "s":
            return _text_cell(self._strings[int(value)], style)
        if kind == "b":
            return "TRUE" if is_true(value) else "FALSE", None
        if kind not in (None, "n"):
            return _text_cell((_Run(_unescaped(value), None),), style)
        text, number = display(value.strip(), style.code, self._counts_from_1904)
        if text == marks.UNDISPLAYED:
            self.add_unread("cells in a number format that is not understood")
        return marks.clean(text), Stored(number, None) if number else None

    def _merge(self, sheet: Sheet, reference: str) -> None:
        """A covered cell shows nothing of its own. A name merged down several rows names each of them."""
        corners = re.fullmatch(r"([A-Z]+)(\d+):([A-Z]+)(\d+)", reference)
        if corners is None:
            return
        left, right, top = column_index(corners[1]), column_index(corners[3]), int(corners[2])
        name = ""
        for index in range(bisect_right(sheet.numbers, top - 1), bisect_right(sheet.numbers, int(corners[4]))):
            texts = list(sheet.rows[index])
            self._merged_count += max(min(right + 1, len(texts)) - left, 1)
            if self._merged_count > LIMITS.merged_cells:
                raise too_many_merged(Location(self.path))
            self._count(len(texts))
            for column in range(left, min(right + 1, len(texts))):
                if (sheet.numbers[index], column) == (top, left):
                    name = "" if (index, left) in sheet.stored else texts[left]
                else:
                    texts[column] = name if column == left else ""
                    sheet.stored.pop((index, column), None)
            sheet.rows[index] = tuple(texts)

    @cached_property
    def _layout(self) -> _Layout:
        """Empty cells are skipped, because a label and its value are often a spacer column apart."""
        layout, pieces, length = _Layout("", [], []), [], 0
        for sheet in self._sheets:
            layout.sheet_starts.append(length)
            starts: list[int] = []
            for piece in [marks.TABLE] + [
                marks.ROW + marks.CELL + marks.CELL.join(filter(None, row)) for row in sheet.rows
            ]:
                starts.append(length)
                pieces.append(piece)
                length += len(piece)
            layout.row_starts.append([*starts[1:], length])
            pieces.append(marks.TABLE_END + sheet.drawn)
            length += len(pieces[-1])
        return layout._replace(text="".join(pieces))

    @cached_property
    def text(self) -> str:
        return self._layout.text

    @cached_property
    def headings(self) -> list[Heading]:
        return [
            Heading(sheet.name, 1, start) for sheet, start in zip(self._sheets, self._layout.sheet_starts, strict=True)
        ]

    @cached_property
    def tables(self) -> list[Table]:
        def table(index: int, sheet: Sheet) -> Table:
            return Table(
                sheet.rows,
                lambda row, column: (sheet, row, column),
                lambda: self._layout.sheet_starts[index],
                sheet.stored,
                sheet.hidden_rows,
            )

        return [table(index, sheet) for index, sheet in enumerate(self._sheets)]

    def decimal_mark_at(self, offset: int) -> DecimalMark:
        sheet, row, column = self._cell_at(offset)
        stored = sheet.stored.get((row, column))
        return "point" if stored and stored.number else self.decimal_mark

    def _cell_at(self, offset: int) -> tuple[Sheet, int, int]:
        """The column is -1 for the text of a shape."""
        index = bisect_right(self._layout.sheet_starts, offset) - 1
        sheet, starts = self._sheets[index], self._layout.row_starts[index]
        row = bisect_right(starts, offset) - 1
        if not 0 <= row < len(sheet.rows):
            return sheet, row, -1
        filled = [column for column, text in enumerate(sheet.rows[row]) if text] or [0]
        return sheet, row, filled[max(self.text.count(marks.CELL, starts[row], offset) - 1, 0)]

    def location(self, start: int, end: int) -> Location:
        sheet, row, column = self._cell_at(start)
        return sheet.location(row, column) if column >= 0 else Location(self.path, sheet=sheet.name)


def _text_cell(runs: tuple[_Run, ...], style: CellStyle) -> tuple[str, Stored | None]:
    stored = "".join(marks.SUPERSCRIPT * run.is_raised + run.text for run in runs)
    text = "".join(marks.SUPERSCRIPT * run.is_raised + displayed(run.text, run.font or style.font) for run in runs)
    shown = display_text(text, style.code)
    return shown, None if not shown or text.replace("−", "-") == stored.replace("−", "-") else Stored(None, stored)
