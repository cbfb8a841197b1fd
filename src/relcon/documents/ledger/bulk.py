"""A regular part of a long CSV file, with no object made for each cell. It answers as any other grid does."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np

from relcon.documents.document import Reading
from relcon.documents.formats.delimited import DelimitedPart, records
from relcon.documents.ledger.amounts import Amounts
from relcon.documents.ledger.fields import Fields, split
from relcon.documents.ledger.packed import Flags, PackedAmounts, parts_of
from relcon.documents.ledger.part_grid import PartGrid
from relcon.documents.ledger.shapes import UNSORTED, depends_on_digits, is_one_number, shapes_of
from relcon.documents.lookup.grid import Column, Grid, exact_number, holds_data, unit_of
from relcon.documents.marks import fold
from relcon.model.location import Place

if TYPE_CHECKING:
    from relcon.documents.ledger.long_csv import LongCsv

# The bytes with which white space can start.
_OPENS_SPACE = np.isin(np.arange(256), [*range(33), 0xC2, 0xE1, 0xE2, 0xE3])


def bulk_grid(whole: LongCsv, part: DelimitedPart, header_row: int) -> Grid | None:
    """None for a part that is not regular, which `csv` must then read."""
    header, text = whole.beginning.rows[header_row], part.source.text.encode()
    text += b"" if text.endswith(b"\n") else b"\n"
    fields = split(text, ord(whole.delimiter), len(header))
    if fields is None:
        return None
    if part.cells.lines_before == 0:
        fields = fields.only(fields.rows > header_row)
    rows = _Rows(text, fields, whole.delimiter)
    if others := [row for row in _may_hold_no_data(fields, header) if not holds_data(rows[row], header)]:
        rows = _Rows(text, fields.only(np.delete(np.arange(len(rows)), others)), whole.delimiter)
    return BulkGrid(whole, part, header_row, rows)


def _may_be_empty(fields: Fields, column: int) -> Flags:
    starts, ends = fields.inside(column)
    return np.asarray((starts == ends) | _OPENS_SPACE.take(fields.data.take(starts)))


def _may_hold_no_data(fields: Fields, header: Sequence[str]) -> list[int]:
    """The rows that may be blank, and those whose cells each end as the header's do."""
    blank = again = fields
    for column in reversed(range(len(header))):
        blank = blank.only(np.flatnonzero(_may_be_empty(blank, column)))
        if header[column]:
            endings = fields.data.take(again.inside(column)[1] - 1)
            again = again.only(np.flatnonzero(endings == header[column].encode()[-1]))
    return sorted(np.searchsorted(fields.rows, np.concatenate((blank.rows, again.rows))).tolist())


class _Rows(Sequence[Sequence[str]]):
    """Each is parsed when it is asked for."""

    def __init__(self, text: bytes, fields: Fields, delimiter: str) -> None:
        self.text = text
        self.fields = fields
        self._delimiter = delimiter

    def __len__(self) -> int:
        return len(self.fields.rows)

    @overload
    def __getitem__(self, row: int) -> Sequence[str]: ...

    @overload
    def __getitem__(self, row: slice) -> Sequence[Sequence[str]]: ...

    def __getitem__(self, row: int | slice) -> Sequence[str] | Sequence[Sequence[str]]:
        if isinstance(row, slice):
            return [self[index] for index in range(len(self))[row]]
        line = self.text[self.fields.starts[row, 0] : self.fields.ends[row, -1]]
        return tuple(next(records(line.decode(), self._delimiter)))


class BulkGrid(PartGrid):
    rows: _Rows

    def __init__(self, whole: LongCsv, part: DelimitedPart, header_row: int, rows: _Rows) -> None:
        super().__init__(whole, part, header_row)
        self._part = part
        self._width = len(self.header)
        self.rows = rows

    def place(self, row: int, column: int) -> Place:
        return self._part.cells, int(self.rows.fields.rows[row]), column

    def _new_column(self, index: int) -> Column:
        return _BulkColumn(self, index)

    def texts(self, column: int) -> list[str]:
        text, data = self._part.source.text, self.rows.text
        spans = zip(*(offsets.tolist() for offsets in self.rows.fields.inside(column)), strict=True)
        if text.isascii():
            cells = [text[start:end].strip() for start, end in spans]
        else:
            cells = [data[start:end].decode().strip() for start, end in spans]
        return [cell.replace('""', '"') for cell in cells] if self.rows.fields.has_quotes else cells

    def _may_mention(self, column: int, word: str) -> bool:
        return ('"' in word or word in self._folded_text) and super()._may_mention(column, word)

    @cached_property
    def _folded_text(self) -> str:
        return fold(self._part.source.text)

    def may_match(self, pattern: Any) -> bool:
        return pattern.search(self.rows.text) is not None

    def empty_rows(self, column: int) -> set[int]:
        return super().empty_rows(column) if _may_be_empty(self.rows.fields, column).any() else set()


class _Meaning(NamedTuple):
    """Of a cell, as a row of a table of whole numbers."""

    digits: int = 0
    exponent: int = 0
    is_number: bool = False
    is_percent: bool = False
    is_missing: bool = False


class _Parsed(NamedTuple):
    amounts: PackedAmounts
    is_percent: Flags
    is_missing: Flags
    units: dict[str, int]


class _Unpackable(Exception):
    """A number has too many digits for an array, so its part is read as any other table is."""


class _BulkColumn(Column):
    grid: BulkGrid

    @cached_property
    def _packed(self) -> _Parsed | None:
        try:
            return self._pack()
        except _Unpackable:
            return None

    def _pack(self) -> _Parsed:
        fields = self.grid.rows.fields
        kinds, digits, firsts = shapes_of(fields.data, *fields.inside(self.index))
        meanings = [_Meaning()] * (len(firsts) + 1)
        unit_rows: list[tuple[int, str]] = []
        for kind, row in firsts.items():
            reading = self.reading(row)
            if shared := _shared_meaning(reading, int(digits[row])):
                meanings[kind] = shared
                unit_rows.append((row, unit_of(reading)))
            else:
                kinds[kinds == kind] = UNSORTED
        positions = kinds.astype(np.intp)
        if not kinds.all():
            known: dict[str, int] = {}
            for row in np.flatnonzero(kinds == UNSORTED).tolist():
                if (text := self._texts[row]) not in known:
                    known[text] = len(meanings)
                    meanings.append(_meaning(reading := self.reading(row)))
                    unit_rows.append((row, unit_of(reading)))
                positions[row], digits[row] = known[text], 1
        used = meanings[1:] or meanings

        def spread(field: int, kind: type[np.generic]) -> Any:
            if len({meaning[field] for meaning in used}) == 1:
                return np.full(len(positions), used[0][field], kind)
            return np.array([meaning[field] for meaning in meanings], kind).take(positions)

        digits *= spread(0, np.int64)
        amounts = PackedAmounts(digits, spread(1, np.int16), spread(2, np.bool_))
        units = {unit: row for row, unit in sorted(unit_rows, reverse=True) if unit}
        return _Parsed(amounts, spread(3, np.bool_), spread(4, np.bool_), units)

    @cached_property
    def amounts(self) -> Amounts:
        return self._packed.amounts if self._packed else super().amounts

    @property
    def units(self) -> dict[str, int]:
        return self._packed.units if self._packed else super().units

    @cached_property
    def fractions(self) -> Amounts:
        if not self._packed:
            return super().fractions
        amounts = self._packed.amounts
        return PackedAmounts(
            amounts.digits, amounts.exponents - self._packed.is_percent * np.int16(2), amounts.is_filled
        )

    @cached_property
    def missing(self) -> frozenset[int]:
        return frozenset(np.flatnonzero(self._packed.is_missing).tolist()) if self._packed else super().missing


def _meaning(reading: Reading) -> _Meaning:
    if (number := exact_number(reading)) is None:
        return _Meaning(is_missing=reading.missing)
    if (parts := parts_of(number)) is None:
        raise _Unpackable
    return _Meaning(*parts, is_number=True, is_percent=bool(reading.number and reading.number.percent))


def _shared_meaning(reading: Reading, digits: int) -> _Meaning | None:
    """What holds for each cell of this one's shape. Its `digits` are the sign to multiply a cell's own digits by."""
    if depends_on_digits(reading.text):
        return None
    meaning = _meaning(reading)
    if reading.number is None:
        return meaning
    if not is_one_number(reading.text) or abs(meaning.digits) != digits:
        return None
    return meaning._replace(digits=-1 if reading.number.value.is_signed() else 1)
