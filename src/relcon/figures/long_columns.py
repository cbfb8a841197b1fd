"""The addresses `#/*` and `#/*/COLUMN` in a CSV file that is read in parts, summed up without holding its rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from relcon.documents.ledger.amounts import Summary
from relcon.documents.ledger.long_csv import LongCsv
from relcon.documents.ledger.names import Name, may_have_telling_names
from relcon.documents.ledger.series import Offsets, Series
from relcon.documents.lookup.cells import grids
from relcon.figures.addresses import ALL, unescaped
from relcon.figures.summing import Divided, hinting, roles, summing_rows
from relcon.figures.trees import unique
from relcon.model.errors import InputError
from relcon.model.location import Location, locate


class Members(NamedTuple):
    found: int
    summary: Summary  # of those that are numbers
    first: Location | None


def is_of_whole_table(steps: Sequence[str]) -> bool:
    return steps[:1] == [ALL] and len(steps) <= 2


class LongColumns:
    def __init__(self, whole: LongCsv, counts_totals: bool) -> None:
        self._whole = whole
        # The rows of each part that sum up others. They are looked for while the first column is summed.
        self._totals: dict[int, list[int]] | None = {} if counts_totals else None

    def members_at(self, steps: Sequence[str]) -> Members | None:
        """None for a column with words or units, whose cells must be taken one by one."""
        if not (tables := grids(self._whole.beginning)):
            return None
        header, is_of_rows = unique(tables[0].header), len(steps) == 1
        if not is_of_rows and unescaped(steps[1]) not in header:
            return None
        series = Series(tables[0].column(0 if is_of_rows else header.index(unescaped(steps[1]))), self._whole)
        try:
            parts = self._of_parts(series, partial(self._of_part, series, is_of_rows))
        except InputError:
            return None  # a number that a value refuses as ambiguous may be one that an address reads
        found = [part for part in parts if part]
        if len(found) < len(parts) or not (members := sum(part.found for part in found)):
            return None
        first = found[0].first or locate(series.first.grid.header_place)
        return Members(members, Summary.joined(part.summary for part in found), first)

    def _of_parts(self, series: Series, of_part: Callable[[int], Members | None]) -> list[Members | None]:
        if self._totals is not None:
            return series.map(of_part)
        survey = partial(_survey, series, *roles(_edge(series, 0), _edge(series, -1)))
        surveys, parts = map(list, zip(*series.map(lambda part: (survey(part), of_part(part))), strict=True))
        self._totals = _totals_in(surveys)
        for part, members in zip(self._totals, series.map(of_part, list(self._totals)), strict=True):
            parts[part] = members
        return parts

    def _of_part(self, series: Series, is_of_rows: bool, part: int) -> Members | None:
        column = series.part(part)
        rows: Sequence[int] = range(len(column))
        if self._totals and part in self._totals:
            rows = sorted(set(rows).difference(self._totals[part]))
        if not is_of_rows and (column.units or column.gaps != column.missing):
            return None
        summary = Summary() if is_of_rows else column.amounts.summary(rows)
        first = next((row for row in rows if is_of_rows or row not in column.gaps), None) if part == 0 else None
        place = None if first is None else locate(column.place(first))
        return Members(len(rows) if is_of_rows else summary.numbers, summary, place)


class _Survey(NamedTuple):
    length: int
    names: dict[int, Name]
    columns: list[Divided]


def _edge(series: Series, at: int) -> dict[int, str]:
    """The first row of the file (0) or the last (-1)."""
    filled = (grid.rows for part in series.parts[:: at or 1] if (grid := series.part(part).grid).rows)
    return dict(enumerate(map(str.strip, next((rows[at] for rows in filled), ()))))


def _survey(series: Series, naming: list[int], numeric: list[int], part: int) -> _Survey:
    grid, length = series.part(part).grid, len(series.part(part))
    names = hinting(map(grid.texts, naming)) if may_have_telling_names(grid) else {}
    return _Survey(length, names, [Divided.of(grid.column(at).amounts, list(names)) for at in numeric if length])


def _totals_in(surveys: Sequence[_Survey]) -> dict[int, list[int]]:
    offsets = Offsets([one.length for one in surveys])
    starts = zip(offsets.starts, surveys, strict=True)
    names = {start + row: name for start, one in starts for row, name in one.names.items()}
    columns = map(Divided.joined, zip(*(one.columns for one in surveys if one.length), strict=True))
    totals: dict[int, list[int]] = {}
    for part, row in map(offsets.split, summing_rows(names, list(columns), offsets.end)):
        totals.setdefault(part, []).append(row)
    return totals
