"""A column as a sequence of parts, of which only a few are in memory at a time."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from relcon.documents.lookup.grid import Column
from relcon.parallel import on_cores

if TYPE_CHECKING:
    from relcon.documents.ledger.long_csv import LongCsv

T = TypeVar("T")

_PARTS_WORTH_PROCESSES = 16


Names = tuple[str, ...]


class Matches(NamedTuple):
    rows: int
    firsts: list[tuple[int, int]]  # up to two, each as its part and its row in there


class Series:
    def __init__(self, column: Column, whole: "LongCsv | None" = None, holds_words: bool = False) -> None:
        """`column` is all of it, or the one that was found in the beginning of `whole`."""
        self._column = column
        self._whole = whole
        self._holds_words = holds_words
        self.parts = range(len(whole) if whole else 1)
        self.first = self.part(0)

    def part(self, index: int) -> Column:
        grid, column = self._column.grid, self._column.index
        if self._whole:
            grid = self._whole.grid(index, grid.header_row)
        return grid.column(column, as_words=self._holds_words)

    def map(self, function: Callable[[int], T], parts: Sequence[int] | None = None) -> list[T]:
        """For each part, or for these. It may run in another process, so its result must be plain data."""
        parts = self.parts if parts is None else parts
        return list((map if len(parts) < _PARTS_WORTH_PROCESSES else on_cores)(function, parts))

    def matches(self, wanted: Sequence[Names]) -> dict[Names, Matches]:
        """For those that any row has, the rows that have a cell for each of the names."""

        def in_part(part: int) -> dict[Names, Matches]:
            found = zip(wanted, map(self.part(part).grid.rows_named, wanted), strict=True)
            return {names: Matches(len(rows), [(part, row) for row in rows[:2]]) for names, rows in found if rows}

        matches: dict[Names, Matches] = {}
        for names, more in (item for found in self.map(in_part) for item in found.items()):
            rows, firsts = matches.get(names, Matches(0, []))
            matches[names] = Matches(rows + more.rows, (firsts + more.firsts)[:2])
        return matches


class Offsets:
    """Counts rows through all the parts."""

    def __init__(self, lengths: Sequence[int]) -> None:
        *self.starts, self.end = accumulate(lengths, initial=0)

    def split(self, row: int) -> tuple[int, int]:
        """The part that has a row, and its number in there."""
        part = bisect_right(self.starts, row) - 1
        return part, row - self.starts[part]
