"""What the rows of one part of a column give to a value."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from itertools import filterfalse
from typing import NamedTuple

from relcon.documents.ledger.amounts import ZERO, Summary
from relcon.documents.lookup.grid import Column
from relcon.facts.release import Value
from relcon.model.errors import InputError, did_you_mean
from relcon.model.location import locate


class Count(NamedTuple):
    """Plain data, since it may come from another process."""

    named: int  # the rows that `row` keeps, or all
    summary: Summary  # of the rows that give a number
    sum: Decimal  # each times its weight
    weight: Decimal
    words: int
    empties: int
    units: frozenset[str]

    @property
    def cells(self) -> int:
        return self.summary.numbers + self.words + self.empties


def named_rows(value: Value, column: Column) -> Sequence[int]:
    return column.grid.rows_named(value.row) if value.row else range(len(column))


class Terms:
    """Sorts the rows into those that give a number, those with a word in its place, and those that are empty."""

    def __init__(self, value: Value, column: Column, left_out: Collection[int] = ()) -> None:
        self.column = column
        self._is_count = value.count is not None
        self._named = named_rows(value, column)
        self.weights = None if self._is_count else _weights(value, column)
        self._columns = [one for one in (column, self.weights) if one is not None and not self._is_count]
        rows = _without(self._named, left_out)
        self.units = {} if self._is_count else column.units_among(rows)
        gaps = {row for one in self._columns for row in _among(rows, one.gaps)}
        words = {row for one in self._columns for row in (gaps & one.gaps) - one.missing}
        self.words = sorted(words)
        self.empties = [] if value.empty in ("zero", "skip") else sorted(gaps - words)
        self.numbered = _without(rows, words if value.empty == "zero" else gaps)

    def number(self, row: int) -> Decimal | int:
        return int(row not in self.column.missing) if self._is_count else self.column.amounts[row] or 0

    def weight(self, row: int) -> Decimal | int | None:
        return None if self.weights is None else self.weights.fractions[row] or 0

    def gap_in(self, row: int) -> Column | None:
        """The column that has no number in this row. A word matters more than an empty cell."""
        lacking = (one for one in self._columns if row in one.gaps)
        return min(lacking, key=lambda one: row in one.missing, default=None)

    def count(self) -> Count:
        rows, amounts = self.numbered, self.column.amounts
        if self._is_count:
            filled, one = len(rows) - len(_among(rows, self.column.missing)), Decimal(1)
            summary = Summary(filled, Decimal(filled), Decimal(filled), one, one)
        else:
            summary = amounts.summary(rows)
        summary = Summary.joined((summary, Summary(numbers=len(rows) - summary.numbers)))  # the rest count as zero
        total, weight = summary.sum, Decimal(len(rows)) if rows else ZERO
        if self.weights is not None:
            total, weight = amounts.weighted_sum(self.weights.fractions, rows), self.weights.fractions.summary(rows).sum
        return Count(
            len(self._named), summary, total, weight, len(self.words), len(self.empties), frozenset(self.units)
        )


def _among(rows: Sequence[int], others: frozenset[int]) -> Collection[int]:
    if not others or (isinstance(rows, range) and rows.stop > max(others)):
        return others
    return others.intersection(rows)


def _without(rows: Sequence[int], others: Collection[int]) -> Sequence[int]:
    return list(filterfalse(set(others).__contains__, rows)) if others else rows


def _weights(value: Value, column: Column) -> Column | None:
    if value.weight is None:
        return None
    index = column.grid.column_index(value.weight)
    if index is None:
        hint = did_you_mean(value.weight, column.grid.header)
        raise InputError(f"no column is named `{value.weight}`{hint}", locate(column.grid.header_place))
    return column.grid.column(index)
