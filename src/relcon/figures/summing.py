"""The rows of the data that sum up other rows, which no sum, mean or count may take in again.

A value of the policy can ask its author about a doubtful row (see `documents.ledger.totals`). An address cannot, so
here the numbers must bear the name out: a benchmark called `sum` and a feature called `total_charges` are data.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal, localcontext
from itertools import pairwise
from typing import Any, NamedTuple

from relcon.documents.ledger.amounts import Amounts, Summary
from relcon.documents.ledger.names import Name, classified
from relcon.documents.ledger.sums import NOISE, is_beyond_all, is_mean, is_sum, without
from relcon.figures.trees import quantity
from relcon.model.values import EXACT

_NAMING_COLUMNS, _NUMBER_COLUMNS = 3, 8
_STALE = Decimal("0.25")  # a row called Total that is this close to the sum is a total, though a wrong one


class Divided(NamedTuple):
    """A column, cut at the rows whose names hint at a total."""

    marked: list[Decimal | None]
    between: list[Summary]  # one more than those
    last: Decimal | None

    @classmethod
    def of(cls, amounts: Amounts, marks: Sequence[int]) -> Divided:
        between = [amounts.summary(range(start + 1, end)) for start, end in pairwise([-1, *marks, len(amounts)])]
        return cls([amounts[row] for row in marks], between, amounts[len(amounts) - 1])

    @classmethod
    def joined(cls, parts: Sequence[Divided]) -> Divided:
        between = [Summary()]
        for part in parts:
            between[-1:] = [Summary.joined((between[-1], part.between[0])), *part.between[1:]]
        return cls([number for part in parts for number in part.marked], between, parts[-1].last)


def roles(first: Mapping[Any, Any], last: Mapping[Any, Any]) -> tuple[list[Any], list[Any]]:
    """The columns that name a row and those that hold numbers, going by a table's first and last row."""
    naming = [
        key for at, (key, cell) in enumerate(first.items()) if not at or (type(cell) is str and not quantity(cell))
    ]
    numeric = [key for key, cell in first.items() if quantity(cell) or quantity(last.get(key))]
    return naming[:_NAMING_COLUMNS], numeric[:_NUMBER_COLUMNS]


def hinting(columns: Iterable[list[str]]) -> dict[int, Name]:
    """The rows whose names hint at a total, in order."""
    return dict(sorted(pair for texts in columns for pair in classified(texts)))


def summing_members(members: list[Any] | dict[str, Any]) -> frozenset[int]:
    """The positions of the totals in a list of records, or in a mapping whose keys name its members."""
    if len(members) < 3:
        return frozenset()
    if isinstance(members, dict):
        members = [{None: key, **(one if type(one) is dict else {0: one})} for key, one in members.items()]
    if not all(type(member) is dict for member in members):
        return frozenset()
    naming, numeric = roles(members[0], members[-1])
    names = hinting([cell if type(cell := row.get(key)) is str else "" for row in members] for key in naming)

    def number(row: Any, key: Any) -> Decimal | None:
        return found.value if (found := quantity(row.get(key))) else None

    if not names:  # which is so for most tables, and then three cells rule out most columns
        numeric = [key for key in numeric if _may_be_sum(*(number(members[at], key) for at in (-1, -2, 0)))]
    columns = [Divided.of(Amounts([number(row, key) for row in members]), list(names)) for key in numeric]
    return summing_rows(names, columns, len(members))


def _may_be_sum(last: Decimal | None, one: Decimal | None, other: Decimal | None) -> bool:
    return last is not None and _is_telling(last) and abs(last) * (1 + NOISE) >= Summary.of((one, other)).size


def summing_rows(names: Mapping[int, Name], columns: Sequence[Divided], length: int) -> frozenset[int]:
    with localcontext(EXACT):
        ordinary = [Summary.joined(column.between) for column in columns]
        # A name may hint at a total by chance, and its row then counts towards the real one.
        hinted = [at for at, name in enumerate(names.values()) if name is not Name.NAMES]
        wholes = [
            Summary.joined((plain, Summary.of(column.marked[at] for at in hinted)))
            for column, plain in zip(columns, ordinary, strict=True)
        ]
        found = set()
        for at, (row, name) in enumerate(names.items()):
            numbers = [column.marked[at] for column in columns]
            rest = wholes if name is Name.NAMES else list(map(without, wholes, numbers))
            beside = ([column.between[at + side] for column in columns] for side in (0, 1))
            if any(_sums_up(name, numbers, blocks) for blocks in (*beside, ordinary, rest)):
                found.add(row)
        if not found and any(
            _ends_with_its_sum(column.last, whole) for column, whole in zip(columns, wholes, strict=True)
        ):
            found.add(length - 1)
    return frozenset(found)


def _ends_with_its_sum(last: Decimal | None, whole: Summary) -> bool:
    """With no name to go by, 10, 20, 30, 60 is an ordinary column."""
    is_one_sided = whole.size == abs(whole.sum)
    return bool(
        last and _is_telling(last) and whole.numbers > 3 and is_one_sided and is_sum(last, without(whole, last))
    )


def _sums_up(name: Name, numbers: Sequence[Decimal | None], blocks: Sequence[Summary]) -> bool:
    cells = [(one, block) for one, block in zip(numbers, blocks, strict=True) if one and not _counts_rows(one, block)]

    def where(test: Callable[[Decimal, Summary], bool], fewest: int = 2) -> list[Decimal]:
        return [number for number, block in cells if block.numbers >= fewest and test(number, block)]

    if name is Name.NAMES:
        return bool(where(_is_roughly_sum)) or len(where(is_sum, fewest=1)) == len(cells) > 0
    agreeing = where(is_sum) or (where(is_mean) if name is Name.SUGGESTS else [])
    return any(map(_is_telling, agreeing)) or len(agreeing) * 2 > len(cells)


def _counts_rows(number: Decimal, block: Summary) -> bool:
    """The 3 after 0, 1 and 2 is the next row's number."""
    return block.least in (0, 1) and number == block.greatest + 1 == block.least + block.numbers


def _is_roughly_sum(number: Decimal, block: Summary) -> bool:
    return is_sum(number, block, _STALE if is_beyond_all(number, block) else NOISE)


def _is_telling(number: Decimal) -> bool:
    return len("".join(map(str, number.as_tuple().digits)).strip("0")) > 2
