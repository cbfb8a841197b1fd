"""The value of an expression over sources, and the values that a figure may be blamed for only mildly."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Context, Decimal, localcontext
from functools import cache, partial
from math import ceil, prod
from typing import Any, TypeVar

from relcon.documents.ledger.amounts import Summary
from relcon.figures.records import Call, Expression, Figure, Interval, Ref
from relcon.model.errors import InputError

# The values at an address. None stands for a row or a text, which can only be counted.
Lookup = Callable[[str], Sequence[Decimal | None]]

_Number = TypeVar("_Number", Decimal, float)

# Sums and products of measured values stay exact, and quotients have far more digits than any figure.
_PRECISE = Context(prec=60)


class Summed(Sequence[Decimal | None]):
    """Values too many to hold, of which the summary is known. They are listed only for a function such as `median`."""

    def __init__(self, members: int, summary: Summary, listed: Callable[[], Sequence[Decimal | None]]) -> None:
        self._members = members
        self._summary = summary
        self._listed = cache(listed)

    def __len__(self) -> int:
        return self._members

    def __getitem__(self, index: Any) -> Any:
        return self._listed()[index]

    def under(self, function: str) -> Decimal | None:
        known, summary = {"count": Decimal(self._members)}, self._summary
        if summary.numbers == self._members:
            known.update(sum=summary.sum, mean=summary.sum / self._members, min=summary.least, max=summary.greatest)
        return known.get(function)


def _mean(values: Sequence[Decimal]) -> Decimal:
    return sum(values, Decimal(0)) / len(values)


def percentile_of_sorted(percent: _Number | int, ordered: Sequence[_Number]) -> _Number:
    """Interpolated between the two nearest values, as NumPy and spreadsheets do."""
    whole, rest = divmod((len(ordered) - 1) * percent, 100)
    at = int(whole)
    return ordered[at] + (ordered[at + 1] - ordered[at]) * rest / 100 if rest else ordered[at]


_Method = Callable[[Decimal, Sequence[Decimal]], Decimal]
PERCENTILE_METHODS: dict[str, _Method] = {
    "percentile": percentile_of_sorted,
    "nearest_rank": lambda percent, ordered: ordered[max(ceil(len(ordered) * percent / 100) - 1, 0)],
    "percentile_lower": lambda percent, ordered: ordered[int((len(ordered) - 1) * percent / 100)],
    "percentile_higher": lambda percent, ordered: ordered[ceil((len(ordered) - 1) * percent / 100)],
}


def _by_method(method: _Method, values: Sequence[Decimal]) -> Decimal:
    if len(values) < 2 or not 0 <= values[0] <= 100:
        raise InputError("a percentile takes a number from 0 to 100, and then the values")
    return method(values[0], sorted(values[1:]))


def _percentile(percent: int, values: Sequence[Decimal]) -> Decimal:
    return percentile_of_sorted(percent, sorted(values))


def _deviation(values: Sequence[Decimal], freedom: int) -> Decimal:
    mean = _mean(values)
    return (sum(((value - mean) ** 2 for value in values), Decimal(0)) / freedom).sqrt()


PERCENTILES = {"p90": 90, "p95": 95, "p99": 99}
AGGREGATES: dict[str, Callable[[Sequence[Decimal]], Decimal]] = {
    "sum": lambda values: sum(values, Decimal(0)),
    "mean": _mean,
    "geomean": lambda values: prod(values, start=Decimal(1)) ** (Decimal(1) / len(values)),
    "median": partial(_percentile, 50),
    **{name: partial(_percentile, percent) for name, percent in PERCENTILES.items()},
    **{name: partial(_by_method, method) for name, method in PERCENTILE_METHODS.items()},
    "rank_by_most": lambda values: Decimal(1 + sum(other > values[0] for other in values)),
    "rank_by_least": lambda values: Decimal(1 + sum(other < values[0] for other in values)),
    "min": min,
    "max": max,
    "stdev": lambda values: _deviation(values, len(values) - 1),
    "pstdev": lambda values: _deviation(values, len(values)),
    "count": lambda values: Decimal(len(values)),
}
OPERATORS: dict[str, Callable[..., Decimal]] = {
    "+": Decimal.__add__,
    "-": Decimal.__sub__,
    "*": Decimal.__mul__,
    "/": Decimal.__truediv__,
    "abs": Decimal.copy_abs,
    "sqrt": Decimal.sqrt,
    "exp": Decimal.exp,
}


def evaluate(expression: Expression, lookup: Lookup) -> Decimal:
    """Raises InputError if an address gives no number, or the arithmetic has no result."""
    try:
        with localcontext(_PRECISE):
            return _value(expression, lookup)
    except ArithmeticError:
        raise InputError("this has no value: it divides by zero, or takes the root of a negative number") from None


def _value(expression: Expression, lookup: Lookup) -> Decimal:
    if isinstance(expression, Decimal):
        return expression
    if isinstance(expression, Ref):
        found = lookup(expression.address)
        if len(found) != 1 or found[0] is None:
            raise InputError(f"`{expression.address}` is not one number; narrow it, or use a function such as `mean`")
        return found[0]
    if expression.function in OPERATORS:
        return OPERATORS[expression.function](*(_value(operand, lookup) for operand in expression.operands))
    only = expression.operands[0] if len(expression.operands) == 1 else None
    values = lookup(only.address) if isinstance(only, Ref) else None
    if isinstance(values, Summed) and (result := values.under(expression.function)) is not None:
        return result
    members: list[Decimal | None] = []
    for operand in expression.operands:
        members += lookup(operand.address) if isinstance(operand, Ref) else [_value(operand, lookup)]
    if expression.function == "count":
        return Decimal(len(members))
    numbers = [member for member in members if member is not None]
    if not numbers or len(numbers) < len(members):
        raise InputError(f"`{expression.function}` needs numbers, and nothing but numbers")
    return AGGREGATES[expression.function](numbers)


def addresses(expression: Expression) -> list[str]:
    """Each address in an expression, from left to right."""
    if isinstance(expression, Call):
        return [address for operand in expression.operands for address in addresses(operand)]
    return [expression.address] if isinstance(expression, Ref) else []


def slack(figure: Figure) -> Interval:
    """The values that give the figure when cut off, rounded twice (0.8449, 0.845, 0.85) or rounded to its zeros."""
    low, high = figure.interval
    if low is None or high is None:
        return figure.interval
    value, step = figure.number.value, figure.number.step
    toward_zero, away = step * Decimal("0.55"), step * Decimal("0.999999")
    digits = str(int(abs(value) / step))
    if value and step >= 1 and digits.endswith("0") and len(digits.rstrip("0")) > 1:
        toward_zero = away = step * 10 ** (len(digits) - len(digits.rstrip("0"))) / 2
    below, above = (away, toward_zero) if value < 0 else (toward_zero, away)
    return Interval(min(low, value - below), max(high, value + above))
