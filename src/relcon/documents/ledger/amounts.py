"""The numbers of a column, and the few things that are ever computed from them. Nothing here rounds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal, localcontext
from itertools import islice
from typing import NamedTuple

from relcon.model.values import EXACT

ZERO = Decimal(0)


class Summary(NamedTuple):
    """With no numbers, all are zero."""

    numbers: int = 0
    sum: Decimal = ZERO
    size: Decimal = ZERO  # the sum without signs
    least: Decimal = ZERO
    greatest: Decimal = ZERO

    @property
    def is_balanced(self) -> bool:
        """Whether debits and credits largely cancel out. Some long run of them then adds up to almost anything."""
        return EXACT.multiply(self.sum.copy_abs(), 2) < self.size

    @classmethod
    def of(cls, cells: Iterable[Decimal | None]) -> Summary:
        numbers = [number for number in cells if number is not None]
        if not numbers:
            return cls()
        with localcontext(EXACT):
            total, least = sum(numbers, ZERO), min(numbers)
            return cls(len(numbers), total, sum(map(abs, numbers), ZERO) if least < 0 else total, least, max(numbers))

    @classmethod
    def joined(cls, summaries: Iterable[Summary]) -> Summary:
        filled = [summary for summary in summaries if summary.numbers]
        if not filled:
            return cls()
        numbers, sums, sizes, least, greatest = zip(*filled, strict=True)
        with localcontext(EXACT):
            return cls(sum(numbers), sum(sums, ZERO), sum(sizes, ZERO), min(least), max(greatest))


class Run(NamedTuple):
    """A row whose number is the sum of the rows next to it, as far as `end`."""

    row: int
    number: Decimal
    end: int

    def shifted(self, rows: int) -> Run:
        return Run(self.row + rows, self.number, self.end + rows)


class Amounts:
    """None is a cell that has no number. `PackedAmounts` gives the same answers for many rows at a time."""

    def __init__(self, numbers: Sequence[Decimal | None]) -> None:
        self._numbers = numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[Decimal | None]:
        return iter(self._numbers)

    def __getitem__(self, row: int) -> Decimal | None:
        return self._numbers[row]

    def __reversed__(self) -> Iterator[Decimal | None]:
        return reversed(self._numbers)

    def gaps(self) -> list[int]:
        return [row for row, number in enumerate(self) if number is None]

    def row_of(self, number: Decimal) -> int:
        return self._numbers.index(number)

    def summary(self, rows: Sequence[int]) -> Summary:
        return Summary.of(map(self.__getitem__, rows))

    def weighted_sum(self, weights: Amounts, rows: Sequence[int]) -> Decimal:
        """A gap on either side adds nothing."""
        with localcontext(EXACT):
            return sum(((self[row] or ZERO) * (weights[row] or ZERO) for row in rows), ZERO)

    def without(self, rows: Iterable[int]) -> Amounts:
        numbers = list(self)
        for row in rows:
            numbers[row] = None
        return Amounts(numbers)

    def last(self, count: int) -> Amounts:
        return Amounts(self._numbers[-count:])

    def after(self, earlier: Amounts) -> Amounts:
        return Amounts([*earlier, *self])

    def runs(self, step: int, reach: int, most: int) -> list[Run]:
        """The largest numbers that sum two or more of those within `reach` rows above (`step` 1) or below (-1)."""
        rows = [(row, number) for row, number in enumerate(self) if number][::step]
        found, total, starts = [], ZERO, dict[Decimal, int]()
        with localcontext(EXACT):
            for index, (row, number) in enumerate(rows):
                start = starts.get(total - number, index)
                if start < index - 1 and abs(row - rows[start][0]) <= reach:
                    found.append(Run(row, number, rows[start][0]))
                starts[total] = index
                total += number
            return list(islice(sorted(found, key=lambda run: -abs(run.number)), most))
