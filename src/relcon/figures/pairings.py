"""Two lines of values with the formulas to try on them, and a quick test of those against a column's first cells.

A column that nothing explains meets many thousands of formulas, so the test builds nothing for one that fails.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from relcon.figures import chance, formulas
from relcon.figures.formulas import Derivation, Formula, Operand
from relcon.figures.lines import Line, Targets

_PROBES = 3
ITSELF = Formula(lambda a, _: a, lambda a, _: (a.base, a.factor), has_unit=True)


class Form(NamedTuple):
    """One way to use a formula. Made by `form_of`."""

    formula: Formula
    is_turned: bool  # whether its operands change places
    scale: Fraction
    multiple: float  # the same
    may_mix: bool  # whether its operands may be different kinds of quantity

    def applied(self, a: Operand, b: Operand) -> Derivation:
        return Derivation(self.formula, *((b, a) if self.is_turned else (a, b)), self.scale)


def form_of(formula: Formula, is_turned: bool = False, scale: Fraction = formulas.UNSCALED) -> Form:
    return Form(formula, is_turned, scale, float(scale), formula in (formulas.PER, formulas.PRODUCT, ITSELF))


def both_ways(formula: Formula, scale: Fraction = formulas.UNSCALED) -> tuple[Form, Form]:
    return form_of(formula, False, scale), form_of(formula, True, scale)


class Pairing(NamedTuple):
    a: Line
    b: Line
    forms: Sequence[Form]


class Rule(NamedTuple):
    a: Line
    b: Line
    form: Form

    def at(self, row: int) -> Derivation | None:
        """What a row's cell would be."""
        if row not in self.a or row not in self.b:
            return None
        a, b = self.a[row], self.b[row]
        return self.form.applied(a, b) if self.form.may_mix or _are_alike(a, b) else None


def _are_alike(a: Operand, b: Operand) -> bool:
    return a.kind == b.kind or {a.kind, b.kind} == {"", "multiple"}


class Probes:
    """The first cells of a line."""

    def __init__(self, targets: Targets) -> None:
        self._cells = [
            (at, one, chance.span(one.figure), *chance.neighbourhood(one.figure))
            for at, one in islice(targets.items(), _PROBES)
        ]
        self._crowd: set[tuple[int, str]] = set()

    @property
    def chances(self) -> float:
        """The results of like size so far, for one cell. Each was a chance to fit."""
        return len(self._crowd) / len(self._cells)

    def promising(self, pairing: Pairing) -> Iterator[Rule]:
        """The rules that give one of the cells, or would from rounded operands."""
        line, other, forms = pairing
        cells = [(line[cell[0]], other[cell[0]], *cell) for cell in self._cells if cell[0] in line and cell[0] in other]
        alike = [cell for cell in cells if _are_alike(cell[0], cell[1])]
        for form in forms if cells else ():
            formula, is_turned, _, multiple, may_mix = form
            is_promising = False
            for a, b, at, mention, span, least, most in cells if may_mix else alike:
                x, y = (b.value, a.value) if is_turned else (a.value, b.value)
                value = formula.value(x, y, multiple, mention.unit)
                if least <= abs(value) <= most:
                    self._crowd.add((at, f"{value:.4g}"))
                    if span[0] <= value <= span[1] or (not is_promising and form.applied(a, b).reaches(mention, *span)):
                        is_promising = True
            if is_promising:
                yield Rule(line, other, form)
