"""CSV and TSV, as programs and spreadsheets in any locale save them."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property
from importlib.util import find_spec, module_from_spec
from io import StringIO
from itertools import islice
from typing import TYPE_CHECKING, Any

from relcon.documents import marks
from relcon.documents.document import Document, Table
from relcon.documents.numbers import DecimalMark, decimal_mark
from relcon.files.text import SourceText, decode, too_many_cells
from relcon.model.errors import InputError
from relcon.model.limits import LIMITS
from relcon.model.location import Location

if TYPE_CHECKING:
    from _csv import Reader

    from relcon.files.structured import Keys

DELIMITER_SAMPLE = 65536  # characters
FENCE = "```"
_NO_DELIMITER = marks.CELL  # cleaned text never holds it


def _own_csv_module() -> Any:
    """A second instance of the module behind `csv`. Each has its own limit on a field, so the host's stays as it is."""
    spec = find_spec("_csv")
    assert spec is not None and spec.loader is not None
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(LIMITS.parsed_file_bytes)
    return module


_CSV = _own_csv_module()


def records(text: str, delimiter: str, strict: bool = True) -> Reader:
    reader: Reader = _CSV.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    return reader


def delimiter_of(text: str) -> str:
    """The delimiter that gives the most rows one width. `csv.Sniffer` is misled by titles and decimal commas."""
    if "sep=" in text[:5] and (declared := re.match(r'"?sep=([^\n"])"?\n', text)):
        return declared[1]
    sample = text[:DELIMITER_SAMPLE]
    heading, _, below = sample.partition("\n")
    is_one_name = heading and not heading[0].isdecimal() and not any(mark in heading for mark in ",;\t")
    if is_one_name and re.fullmatch(r"(?:\s*+-?[\d.]++(?:,\d++)?(?=\s|\Z))++\s*", below):
        return _NO_DELIMITER  # one column of numbers, whose commas are decimal

    def agreeing_rows(delimiter: str) -> int:
        if delimiter not in sample:
            return 0
        widths = Counter(len(row) for row in islice(records(sample, delimiter, strict=False), 200) if len(row) > 1)
        return max(widths.values(), default=0)

    best = max("\t;,|", key=agreeing_rows)
    return best if best in sample else ","


class _Cells:
    """Finds a cell in the source from its row and column."""

    def __init__(self, source: SourceText, delimiter: str, lines_before: int = 0) -> None:
        self.source = source
        self.delimiter = delimiter
        self.lines_before = lines_before

    @cached_property
    def _field(self) -> re.Pattern[str]:
        delimiter = re.escape(self.delimiter)
        return re.compile(rf' *("(?:[^"]|"")*+"|[^{delimiter}\n]*)({delimiter})?')

    @cached_property
    def _first_lines(self) -> list[int] | None:
        if '"' not in self.source.text:
            return None
        reader = records(self.source.text, self.delimiter)
        return [1, *(reader.line_num + 1 for _ in reader)]

    def locate(self, keys: Keys) -> Location:
        row, column = int(keys[0]), int(keys[1])
        position = self.source.line_start(self._first_lines[row] if self._first_lines else row + 1) or 0
        fields = self._field.finditer(self.source.text, position)
        field = next(field for index, field in enumerate(fields) if index == column or not field[2])
        at = self.source.location(*field.span(1))
        return at._replace(line=(at.line or 1) + self.lines_before) if self.lines_before else at


def mark_beside(delimiter: str, mark: DecimalMark) -> DecimalMark:
    """Spreadsheets write semicolons where the comma is the decimal mark, so 1.234 may well be 1234."""
    return "mixed" if mark == "unknown" and delimiter == ";" else mark


def without_fence(text: str) -> str:
    """Of a table that was pasted from a chat. The fence that opens it reads as a title."""
    return text.rstrip().removesuffix(FENCE)


class DelimitedDocument(Document):
    source: SourceText
    has_strict_rows = True

    def __init__(self, data: bytes, path: str) -> None:
        super().__init__(path)
        text = marks.clean(decode(data, path))
        self.source = SourceText(without_fence(text) if text.startswith(FENCE) else text, path)

    @cached_property
    def cells(self) -> _Cells:
        return _Cells(self.source, delimiter_of(self.source.text))

    @cached_property
    def rows(self) -> list[tuple[str, ...]]:
        text, delimiter = self.source.text, self.cells.delimiter
        if len(text) > LIMITS.table_cells and text.count(delimiter) + text.count("\n") > LIMITS.table_cells:
            raise too_many_cells(Location(self.path))
        reader = records(text, delimiter)
        try:
            # The garbage collector stops tracking tuples of text, which halves the time for a million rows.
            return list(map(tuple, reader))
        except _CSV.Error as error:
            message = f"not valid CSV ({error}): a quoted cell must end with a quote, and double any quote inside it"
            raise InputError(message, Location(self.path, self.cells.lines_before + reader.line_num)) from None

    @cached_property
    def tables(self) -> list[Table]:
        cells = self.cells
        return [Table(self.rows, lambda row, column: (cells, row, column), lambda: 0)]

    @cached_property
    def text(self) -> str:
        return marks.ROW.join(map(marks.CELL.join, self.rows))

    @cached_property
    def _text_rows(self) -> SourceText:
        return SourceText(self.text.replace("\n", " ").replace(marks.ROW, "\n"), self.path)

    @cached_property
    def decimal_mark(self) -> DecimalMark:
        return mark_beside(self.cells.delimiter, decimal_mark(self.text))

    def location(self, start: int, end: int) -> Location:
        at = self._text_rows.location(start, end)
        column = self.text.count(marks.CELL, start - (at.column or 1) + 1, start)
        return self.cells.locate(((at.line or 1) - 1, column))


class DelimitedPart(DelimitedDocument):
    """Some whole rows of a long file, whose positions are those in the file."""

    def __init__(self, text: str, path: str, delimiter: str, lines_before: int) -> None:
        Document.__init__(self, path)
        self.source = SourceText(text, path)
        self.cells = _Cells(self.source, delimiter, lines_before)
