"""The arithmetic that reports do on two values, and its ties."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import inf
from typing import NamedTuple

from relcon.figures import chance, words
from relcon.figures.clauses import last_word, own_phrase
from relcon.figures.find import Mention
from relcon.figures.ledger import Ledger
from relcon.figures.names import spelt, words_of
from relcon.figures.records import Call, Evidence, Expression, Interval
from relcon.figures.scales import MULTIPLE, PERCENT, Unit, scaled

_ONE = Decimal(1)
UNSCALED = Fraction(1)


class Operand(NamedTuple):
    """A value in its kind's base unit, so that 2 ms and 3 s can be divided."""

    base: Expression
    factor: Fraction  # from `base` to the base unit
    value: float
    kind: str
    shown: tuple[float, ...]  # what a writer may have taken for it: from its source to the figure that shows it
    leaf: int | None = None


def _size(unit: Unit) -> Fraction:
    return unit.sizes[0]


def shown_operand(mention: Mention, ledger: Ledger) -> Operand:
    """A figure's source, or the figure itself if it has none."""
    link, size = ledger.links.get(mention), _size(mention.unit)
    limits = tuple(limit * float(size) for limit in chance.span(mention.figure))
    if link is None:
        value = mention.figure.number.value
        return Operand(value, size, float(value) * float(size), mention.unit.kind, limits)
    limits = link.value * float(size), float(mention.figure.number.value) * float(size)
    return Operand(link.base, link.factor * size, limits[0], mention.unit.kind, limits, link.leaf)


def stored_operand(leaf: int, ledger: Ledger) -> Operand:
    unit = ledger.index.fields[leaf].unit
    value = ledger.index.size(leaf)
    # The data may hold a rounded copy of what the writer worked with.
    decimals = len(repr(ledger.index.values[leaf]).partition(".")[2])
    is_rounded = 1 < decimals < 7 and chance.stored_digits(ledger.index.values[leaf]) > 2
    half = unit.size / 2 / 10**decimals
    limits = (value - half, value + half) if is_rounded else (value,)
    return Operand(ledger.index.expression(leaf), _size(unit), value, unit.kind, limits, leaf)


class Formula(NamedTuple):
    compute: Callable[[float, float], float]
    write: Callable[[Operand, Operand], tuple[Expression, Fraction]]
    has_unit: bool = False  # whether its result is in the operands' unit

    def value(self, a: float, b: float, scale: float, unit: Unit) -> float:
        """In a figure's unit. Infinite if there is none."""
        if not b and self not in (SUM, DIFFERENCE, PRODUCT):
            return inf
        return self.compute(a, b) * scale / unit.size if self.has_unit else self.compute(a, b) * scale


def _quotient(a: Operand, b: Operand) -> tuple[Expression, Fraction]:
    return Call("/", (a.base, b.base)), a.factor / b.factor


def _joined(sign: str) -> Callable[[Operand, Operand], tuple[Expression, Fraction]]:
    return lambda a, b: (Call(sign, (a.base, scaled(b.base, b.factor / a.factor))), a.factor)


RATIO = Formula(lambda a, b: a / b, _quotient)
SHARE = Formula(lambda a, b: 100 * a / b, lambda a, b: (scaled(*_quotient(a, b)), Fraction(100)))
RISE = Formula(
    lambda a, b: 100 * (a / b - 1), lambda a, b: (Call("-", (scaled(*_quotient(a, b)), _ONE)), Fraction(100))
)
FALL = Formula(
    lambda a, b: 100 * (1 - a / b), lambda a, b: (Call("-", (_ONE, scaled(*_quotient(a, b)))), Fraction(100))
)
DIFFERENCE = Formula(lambda a, b: a - b, _joined("-"), True)
SUM = Formula(lambda a, b: a + b, _joined("+"), True)
PER = Formula(lambda a, b: a / b, _quotient, True)  # such as bytes by seconds
PRODUCT = Formula(lambda a, b: a * b, lambda a, b: (Call("*", (a.base, b.base)), a.factor * b.factor), True)
UNITY = Operand(_ONE, Fraction(1), 1.0, "", (1.0,))


class Derivation(NamedTuple):
    formula: Formula
    a: Operand
    b: Operand
    scale: Fraction = UNSCALED

    @property
    def leaves(self) -> tuple[int | None, int | None]:
        return self.a.leaf, self.b.leaf

    def _multiple(self, mention: Mention) -> Fraction:
        return self.scale / _size(mention.unit) if self.formula.has_unit else self.scale

    @property
    def _scale(self) -> float:
        return 1.0 if self.scale is UNSCALED else float(self.scale)

    def value(self, mention: Mention) -> float:
        """Infinite if there is none."""
        return self.formula.value(self.a.value, self.b.value, self._scale, mention.unit)

    def fits(self, mention: Mention) -> bool:
        low, high = chance.span(mention.figure)
        return low <= self.value(mention) <= high

    def reaches(self, mention: Mention, low: float, high: float) -> bool:
        """Whether what a reader could work out from the operands as shown may lie in a range."""
        value, scale = self.formula.value, self._scale
        values = [value(a, b, scale, mention.unit) for a in self.a.shown for b in self.b.shown]
        return min(values) <= high and low <= max(values)

    def closes(self, mention: Mention) -> bool:
        """Whether the figure is right, or off only because its operands were rounded first."""
        return self.fits(mention) or self.reaches(mention, *chance.span(mention.figure))

    def _is_belied(self, mention: Mention, ledger: Ledger) -> bool:
        """A fall is not stated by "rose 8%", nor a sum or a difference by the name of one of its terms."""
        names = [set(ledger.index.fields[leaf].name.words) for leaf in self.leaves if leaf is not None]
        if self.formula in (SUM, DIFFERENCE) and len(names) == 2:
            label = mention.heading.partition("(")[0] or own_phrase(mention.figure.before)
            said = set(words_of(label)) - {"total"} - spelt(words.AUXILIARIES)
            if said and (said <= names[0]) != (said <= names[1]):
                return True
        opposite = words.RISING if self.formula is FALL else words.FALLING if self.formula is RISE else ()
        return mention.figure.number.value > 0 and last_word(mention.figure.before) in opposite

    def tie(self, mention: Mention, ledger: Ledger, *evidence: Evidence) -> None:
        base, factor = self.formula.write(self.a, self.b)
        ledger.operands[mention] = self.leaves
        is_belied = self.fits(mention) and self._is_belied(mention, ledger)
        ledger.tie(mention, base, factor * self._multiple(mention), evidence, certain=not is_belied)
        if self.closes(mention):
            allow_rounding(mention, ledger)


def allow_rounding(mention: Mention, ledger: Ledger) -> None:
    """Widen a tie's slack to its expected value, once rounded operands are known to explain the gap."""
    if (tie := ledger.ties.get(mention)) and tie.slack.low is not None and tie.slack.high is not None:
        slack = Interval(min(tie.slack.low, tie.expected), max(tie.slack.high, tie.expected))
        ledger.ties[mention] = tie._replace(slack=slack)


def comparisons(unit: Unit, kind: str) -> Sequence[Formula]:
    """How a figure with some unit can compare two values of one kind."""
    if unit == MULTIPLE:
        return (RATIO,)
    if unit == PERCENT:
        return (DIFFERENCE, RISE, FALL) if kind == "percent" else (RISE, FALL)
    return (DIFFERENCE,) if unit.kind == kind or not kind else ()
