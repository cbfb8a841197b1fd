"""Rows with ordinary names that equal the sum of the rows next to them, as a subtotal does and data can.

Every row is tried against the `REACH` rows above and below it. A sum of more rows than that towers over the rest, so
only the greatest and the least number are tried against all.
"""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal, localcontext
from itertools import chain, groupby
from math import gcd
from typing import NamedTuple

from relcon.documents.ledger.amounts import Amounts, Run, Summary
from relcon.documents.ledger.series import Offsets, Series
from relcon.model.values import EXACT

REACH = 5000
_LARGEST = 8  # how many are followed up in each direction
_TOWERING = 20  # times the mean size of a number
_MANY_ROWS = 5
_LONG_COLUMN = 1000
# Subtotals usually stand below their rows, so one that stands above them needs more digits to stand out.
_ODDS_BELOW, _ODDS_ABOVE = 10, 100

Totals = Mapping[int, Sequence[int]]  # the rows of each part that are known to be totals, and are passed over


class Suspect(NamedTuple):
    part: int
    row: int
    may_be_chance: bool


class Search(NamedTuple):
    """Of one part. A negative row lies before it."""

    summary: Summary
    runs: list[Run]


def _amounts(series: Series, totals: Totals, part: int) -> Amounts:
    amounts = series.part(part).amounts
    return amounts.without(totals[part]) if part in totals else amounts


class Searcher:
    """Searches a part together with the rows just before it, which are at hand if parts come in order."""

    def __init__(self, series: Series, totals: Totals) -> None:
        self._series = series
        self._totals = totals
        self._next, self._earlier = 0, Amounts([])

    def search(self, part: int) -> Search:
        earlier = self._earlier if part == self._next else self._before(part)
        own = _amounts(self._series, self._totals, part)
        both = own.after(earlier) if len(earlier) else own
        self._next, self._earlier = part + 1, both.last(REACH)
        runs = [run.shifted(-len(earlier)) for step in (1, -1) for run in both.runs(step, REACH, _LARGEST)]
        return Search(own.summary(range(len(own))), runs)

    def _before(self, part: int) -> Amounts:
        earlier = Amounts([])
        while part and len(earlier) < REACH:
            part -= 1
            more = _amounts(self._series, self._totals, part).last(REACH)
            earlier = earlier.after(more) if len(earlier) else more
        return earlier.last(REACH)


def suspects(series: Series, offsets: Offsets, totals: Totals, searches: Sequence[Search]) -> list[Suspect]:
    """Those that chance hardly explains come first, and then the largest."""
    with localcontext(EXACT):
        return _Sifter(series, offsets, totals, searches).suspects()


def _digits(run: Run) -> int:
    return abs(int(run.number.scaleb(-int(run.number.normalize().as_tuple().exponent))))


class _Sifter:
    def __init__(self, series: Series, offsets: Offsets, totals: Totals, searches: Sequence[Search]) -> None:
        self._series = series
        self._offsets = offsets
        self._totals = totals
        self._searches = searches
        self._whole = Summary.joined(one.summary for one in searches)

    def _amounts(self, part: int) -> Amounts:
        return _amounts(self._series, self._totals, part)

    def suspects(self) -> list[Suspect]:
        found = zip(self._searches, self._offsets.starts, strict=True)
        runs = {run.shifted(start) for one, start in found for run in one.runs}.union(self._long_runs())
        below = sorted((run for run in runs if run.end < run.row), key=lambda run: (-abs(run.number), run.row))
        above = sorted((run for run in runs if run.end > run.row), key=lambda run: (-abs(run.number), -run.row))
        judged = ((run, self._is_unlikely(run)) for run in below[:_LARGEST] + above[:_LARGEST])
        tried = [(not is_odd, -abs(run.number), run.row) for run, is_odd in judged if is_odd or not self._is_due(run)]
        rows: dict[int, bool] = {}
        for may_be_chance, _, row in sorted(tried):
            rows.setdefault(row, may_be_chance)
        return [Suspect(*self._offsets.split(row), may_be_chance) for row, may_be_chance in rows.items()]

    def _is_due(self, run: Run) -> bool:
        """Whether a column this long is bound to have such rows, so that naming one would tell nothing."""
        return self._whole.numbers > _LONG_COLUMN and self._chances(run) >= _digits(run) and not self._tops_many(run)

    def _chances(self, run: Run) -> int:
        """Where signs differ, sums go back and forth, and each row that they take in is another chance."""
        whole = self._whole
        return whole.numbers * (abs(run.row - run.end) if whole.least < 0 < whole.greatest else 1)

    def _tops_many(self, run: Run) -> bool:
        """Whether it is the column's largest, and the sum of many rows."""
        whole = self._whole
        return abs(run.row - run.end) >= _MANY_ROWS and abs(run.number) == max(whole.greatest, -whole.least)

    def _is_unlikely(self, run: Run) -> bool:
        """Each row is a chance of such a sum, and each digit lessens it."""
        span, is_below = abs(run.row - run.end), run.end < run.row
        digits, chances = _digits(run), self._chances(run)
        is_at_edge = run.end in (0, self._offsets.end - 1)
        if self._tops_many(run):
            chances = min(chances, 1 if is_at_edge else span)  # a column has just one largest row
        has_the_digits = digits >= (_ODDS_BELOW if is_below else _ODDS_ABOVE) * chances
        if span > REACH:
            return has_the_digits or is_at_edge
        # It also has just one first group, so that needs few digits.
        may_open = is_below and run.row < self._offsets.end - 1 and run.end == self._first_row()
        if not has_the_digits and not may_open:
            return False
        group = self._numbers(range(run.end, run.row) if is_below else range(run.row + 1, run.end + 1))
        is_varied = len(set(group)) > 1
        return (has_the_digits and (is_varied or span >= _MANY_ROWS)) or (
            is_varied and _is_uneven([*group, run.number])
        )

    def _first_row(self) -> int:
        return next((row for row, number in enumerate(self._series.first.amounts) if number), 0)

    def _numbers(self, rows: range) -> list[Decimal]:
        cells = (
            map(self._amounts(part).__getitem__, [row for _, row in places])
            for part, places in groupby(map(self._offsets.split, rows), key=lambda place: place[0])
        )
        return list(filter(None, chain.from_iterable(cells)))

    def _long_runs(self) -> Iterator[Run]:
        whole, summaries = self._whole, [one.summary for one in self._searches]
        for number in {whole.greatest, whole.least} if self._offsets.end > REACH else ():
            if number and abs(number) * whole.numbers >= _TOWERING * whole.size:
                part = next(part for part, one in enumerate(summaries) if number in (one.greatest, one.least))
                row = self._amounts(part).row_of(number)
                for step in (-1, 1):
                    end = self._end_of_run(number, part, row, step)
                    if end is not None and abs(end - (at := self._offsets.starts[part] + row)) > REACH:
                        yield Run(at, number, end)

    def _end_of_run(self, number: Decimal, part: int, row: int, step: int) -> int | None:
        """Walks away from a row until the numbers add up to it. A part in which they cannot is taken in one stride."""
        amounts = self._amounts(part)
        rows = range(row) if step < 0 else range(row + 1, len(amounts))
        others = self._series.parts[:part][::-1] if step < 0 else self._series.parts[part + 1 :]
        stretches = [(part, amounts.summary(rows)), *((other, self._searches[other].summary) for other in others)]
        if Summary.joined(summary for _, summary in stretches).sum == number:
            return 0 if step < 0 else self._offsets.end - 1
        if self._whole.is_balanced:
            return None
        rest = number
        for index, summary in stretches:
            if summary.sum - summary.size <= rest * 2 <= summary.sum + summary.size:
                amounts, running = self._amounts(index), rest
                for other in (rows if index == part else range(len(amounts)))[::step]:
                    if not (running := running - (amounts[other] or 0)):
                        return self._offsets.starts[index] + other
                    if abs(running) > 2 * abs(number):
                        return None
            rest -= summary.sum
        return None


def _is_uneven(group: Sequence[Decimal]) -> bool:
    """Not small counts such as 2, 3, 5, nor steps such as 10, 20, 30."""
    places = max(0, *(-int(number.as_tuple().exponent) for number in group))
    whole = [abs(int(number.scaleb(places))) for number in group]
    return whole[-1] > max(10, 3 * gcd(*whole))
