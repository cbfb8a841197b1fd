"""Whether a number sums up a block of others. How much of that a row's name must add is up to the caller."""

from __future__ import annotations

from decimal import Decimal, localcontext

from relcon.documents.ledger.amounts import Summary
from relcon.model.values import EXACT

NOISE = Decimal("1e-12")  # of a sum that was taken in floats


def is_sum(number: Decimal, block: Summary, margin: Decimal = NOISE) -> bool:
    """`margin` is a share of the sum."""
    with localcontext(EXACT):
        return abs(number - block.sum) <= abs(block.sum) * margin


def is_mean(number: Decimal, block: Summary) -> bool:
    """Among equal numbers, each is the mean by chance."""
    with localcontext(EXACT):
        margin = max(Decimal(5).scaleb(int(number.as_tuple().exponent) - 1), abs(number) * NOISE)
        return block.least < block.greatest and abs(number * block.numbers - block.sum) <= margin * block.numbers


def is_beyond_all(number: Decimal, block: Summary) -> bool:
    """As any total of numbers with one sign is, even a wrong one."""
    return number >= block.greatest > 0 or number <= block.least <= block.greatest < 0


def without(whole: Summary, number: Decimal | None) -> Summary:
    """The count and the sum of the other numbers."""
    if number is None:
        return whole
    return whole._replace(numbers=whole.numbers - 1, sum=EXACT.subtract(whole.sum, number))
