"""Finds the rows of a column that sum up other rows: totals, subtotals and averages.

The less a row's name says, the more its number must say:

    Total (USD), Subtotal A     the name is enough
    North Total, Total costs    it is the sum of the rows beside it, or no smaller than any of them
    Overall, Mean, no name      it is their sum, or their mean
    any other name              it ends the column with the sum of all else, or the column falls into such groups

A lone row with any other name that equals the sum of those beside it may do so by chance: see `suspects`.
"""

from array import array
from collections.abc import Iterator, Sequence
from decimal import Decimal, localcontext
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from relcon.documents.ledger.amounts import ZERO, Amounts, Summary
from relcon.documents.ledger.names import Name, naming_columns, telling_names
from relcon.documents.ledger.series import Offsets, Series
from relcon.documents.ledger.sums import is_beyond_all, is_mean, is_sum, without
from relcon.documents.ledger.suspects import REACH
from relcon.model.values import EXACT

_FEW_MARKS = 100


class Survey(NamedTuple):
    """What the other parts of a column need to know of one. A mark is a row whose name is not ordinary."""

    length: int
    marks: int
    head: Summary  # the rows above the first mark
    tail: Summary  # and those below the last
    ordinary: Summary
    everything: Summary  # but for the rows that are totals by their names alone
    hinted: Summary  # the rows whose names hint at a total
    hints: int


def survey(series: Series, part: int) -> Survey:
    names, amounts = _names(series, part), series.part(part).amounts
    rows = range(len(amounts))
    if not names:
        whole = amounts.summary(rows)
        return Survey(len(rows), 0, whole, whole, whole, whole, Summary(), 0)
    hinted = [row for row, name in names.items() if Name.BLANK < name < Name.NAMES]
    return Survey(
        length=len(rows),
        marks=len(names),
        head=amounts.summary(rows[: min(names)]),
        tail=amounts.summary(rows[max(names) + 1 :]),
        ordinary=amounts.without(names).summary(rows),
        everything=amounts.without(row for row, name in names.items() if name is Name.NAMES).summary(rows),
        hinted=amounts.summary(hinted),
        hints=len(hinted),
    )


def _names(series: Series, part: int) -> dict[int, Name]:
    return telling_names(series.part(part), naming_columns(series.first))


def total_rows(series: Series, offsets: Offsets, surveys: Sequence[Survey]) -> dict[int, Sequence[int]]:
    """Those of each part that has any, in order.

    A row may be a total and still be wrong, so where its name is clear its number is not asked.
    """
    if offsets.end < 2:
        return {}
    marked = [part for part, one in enumerate(surveys) if one.marks]
    found = series.map(_Marks(series, surveys).totals_in, marked) if marked else []
    if named := {part: rows for part, rows in zip(marked, found, strict=True) if rows}:
        return named
    unnamed: dict[int, array[int]] = {}
    with localcontext(EXACT):
        for part, row in map(
            offsets.split, _unnamed(series, offsets, Summary.joined(one.everything for one in surveys))
        ):
            unnamed.setdefault(part, array("i")).append(row)
    return dict(unnamed)


class _Marks:
    """Tests each mark against the rows above it, those below it, and all the ordinary ones."""

    def __init__(self, series: Series, surveys: Sequence[Survey]) -> None:
        self._series = series
        self._ordinary = Summary.joined(one.ordinary for one in surveys)
        self._everything = Summary.joined(one.everything for one in surveys)
        # For each part, the rows between it and the nearest mark in another.
        self._above = _since_a_mark([(one.tail, one.marks) for one in surveys])
        self._below = _since_a_mark([(one.head, one.marks) for one in reversed(surveys)])[-2::-1]
        # In a long table, the rows of `All` may lie among the others, one for each year.
        hinted, hints = Summary.joined(one.hinted for one in surveys), sum(one.hints for one in surveys)
        self._hints_are_totals = self._ordinary.numbers > hints > 1 and hinted.sum == self._ordinary.sum != 0

    def totals_in(self, part: int) -> Sequence[int]:
        names, amounts = _names(self._series, part), self._series.part(part).amounts
        if len(names) > _FEW_MARKS:
            amounts = Amounts(list(amounts))  # quicker for a few rows at a time
        marks = sorted(names)
        blocks = [amounts.summary(range(start + 1, end)) for start, end in pairwise([-1, *marks, len(amounts)])]
        blocks[0] = Summary.joined((self._above[part], blocks[0]))
        blocks[-1] = Summary.joined((blocks[-1], self._below[part]))
        with localcontext(EXACT):
            beside = zip(marks, pairwise(blocks), strict=True)
            return array("i", (row for row, near in beside if self._is_total(names[row], amounts[row], near)))

    def _is_total(self, name: Name, number: Decimal | None, beside: tuple[Summary, Summary]) -> bool:
        if name is Name.NAMES or (self._hints_are_totals and name is not Name.BLANK):
            return True
        if not number:
            return False
        is_sum_of_the_rest = self._everything.numbers > 2 and is_sum(number, without(self._everything, number))
        return is_sum_of_the_rest or any(_sums_up(number, name, block) for block in (*beside, self._ordinary))


def _since_a_mark(edges: list[tuple[Summary, int]]) -> list[Summary]:
    def extended(so_far: Summary, edge: tuple[Summary, int]) -> Summary:
        rows, marks = edge
        return rows if marks else Summary.joined((so_far, rows))

    return list(accumulate(edges, extended, initial=Summary()))


def _sums_up(number: Decimal, name: Name, block: Summary) -> bool:
    if name is Name.MENTIONS:
        return is_sum(number, block) or (block.numbers > 1 and is_beyond_all(number, block))
    return block.numbers > 1 and (is_sum(number, block) or (name is Name.SUGGESTS and is_mean(number, block)))


def _unnamed(series: Series, offsets: Offsets, whole: Summary) -> Sequence[int]:
    """A last row needs three others, since 10, 20, 30 is an ordinary ledger."""
    if not whole.size:
        return []

    def cells(is_downwards: bool) -> Iterator[tuple[int, Decimal]]:
        for part in series.parts if is_downwards else reversed(series.parts):
            amounts = series.part(part).amounts
            rows = range(offsets.starts[part], offsets.starts[part] + len(amounts))
            ordered = (
                zip(rows, amounts, strict=True) if is_downwards else zip(rows[::-1], reversed(amounts), strict=True)
            )
            yield from ((row, number) for row, number in ordered if number)

    last = list(islice(cells(False), 4))
    if len(last) == 4 and last[0][0] == offsets.end - 1 and is_sum(last[0][1], without(whole, last[0][1])):
        return [offsets.end - 1]
    bound = max(whole.greatest, -whole.least)
    longest = REACH if whole.is_balanced else offsets.end
    return _group_ends(cells(True), bound, longest) or _group_ends(cells(False), bound, longest)[::-1]


def _group_ends(cells: Iterator[tuple[int, Decimal]], bound: Decimal, longest: int) -> Sequence[int]:
    """The last row of each group, if the whole column falls into groups that each end with their sum."""
    ends, sum_of_ends, is_varied = array("q"), ZERO, False
    size, first, running, differs = 0, ZERO, ZERO, False  # of the group so far
    for row, number in cells:
        if size > 1 and number == running:
            ends.append(row)
            sum_of_ends += number
            # Small counts and even marks, such as 1, 2, 3 or 5, 5, 10, fall into groups by chance.
            is_varied |= differs and abs(number) > 10
            size, running, differs = 0, ZERO, False
        else:
            first = first if size else number
            size, running, differs = size + 1, running + number, differs or number != first
            if abs(running) > bound * 2 or size > longest:
                return []
    is_grand_total = size == 1 and running == sum_of_ends
    if len(ends) < 2 or not is_varied or (size and not is_grand_total):
        return []
    return ends + array("q", [row]) if size else ends
