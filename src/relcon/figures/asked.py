"""Lines that a heading asks for by name: running totals, ranks, intervals, odds ratios and the like."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations, product, starmap
from math import exp, sqrt

from relcon.figures import formulas, words
from relcon.figures.context import says
from relcon.figures.formulas import Formula, Operand
from relcon.figures.ledger import Ledger
from relcon.figures.lines import MOST_REFERENCES, Line, constant
from relcon.figures.names import spelt
from relcon.figures.records import Call, Expression
from relcon.figures.scales import scaled
from relcon.figures.spreads import Z_95, t_95
from relcon.figures.totals import aggregate

_Z_95 = constant(Z_95)
_LARGEST_EXPONENT, _MOST_PAIRED = 50, 6
_CELLS_OF_A_CROSSING = 4  # a table of two by two


def asked_for(label: str, lines: Sequence[Line], ledger: Ledger) -> list[Line]:
    """What a column or a row with this label may show, given the lines of values beside it."""
    found: list[Line] = []
    short = [line for line in lines if len(line) <= MOST_REFERENCES]
    if says(label, words.CUMULATIVE):
        found += map(_running, short)
    if says(label, words.RANKS) or label == "#":
        found += (_ranks(line, function) for line in short for function in ("rank_by_most", "rank_by_least"))
    if says(label, words.STANDARD_ERRORS):
        found += _errors(lines, ledger)
    if says(label, words.ROOTS):
        found += map(_roots, lines)
    if re.search(r"(?i)\bf[-_ ]?(?:1|score|measure)|harmonic", label):
        found += starmap(_harmonic, combinations(short[:_MOST_PAIRED], 2))
    if says(label, words.COMPLEMENTS):
        shares = (line for line in lines if all(0 <= one.value <= 1 for one in line.values()))
        found += (_combined(formulas.DIFFERENCE, dict.fromkeys(line, formulas.UNITY), line) for line in shares)
    for line in lines:
        found += _other_summaries(label, line, ledger)
    runs = [line for line in lines if _is_called(line, words.REPEAT_COLUMNS, ledger)]  # a column for each run
    for function in ("mean", "median", "min", "max") if len(runs) > 1 else ():
        found.append(
            {at: aggregate(function, [run[at] for run in runs]) for at in runs[0] if all(at in run for run in runs)}
        )
    limits = list(_limits(lines, ledger)) if says(label, words.INTERVALS) else []
    if says(label, words.EXPONENTIATED) or re.search(r"\b[aI]?[OHR]R\b", label):
        found += _odds_ratios(lines)
        found += map(_exponentiated, (*lines, *limits))
    elif any(_is_exponentiated(line) for line in lines):  # the interval has a column of its own
        found += map(_exponentiated, limits)
    return [line for line in (*found, *limits) if line]


def _combined(formula: Formula, a: Line, b: Line) -> Line:
    def operand(first: Operand, second: Operand) -> Operand:
        limits = [formula.compute(x, y) for x, y in product(first.shown, second.shown)]
        value = formula.compute(first.value, second.value)
        return Operand(*formula.write(first, second), value, first.kind, (min(limits), max(limits)))

    is_divisor = formula is formulas.RATIO
    return {at: operand(a[at], b[at]) for at in a if at in b and not (is_divisor and 0 in (b[at].value, *b[at].shown))}


def _harmonic(a: Line, b: Line) -> Line:
    mean = {at: aggregate("mean", [a[at], b[at]]) for at in a if at in b}
    return _combined(formulas.RATIO, _combined(formulas.PRODUCT, a, b), mean)


def _other_summaries(label: str, line: Line, ledger: Ledger) -> Iterator[Line]:
    """Of the samples whose means a line holds."""
    means = {
        at: (one.base.operands, one)
        for at, one in line.items()
        if isinstance(one.base, Call) and one.base.function == "mean"
    }
    summaries: list[Callable[[tuple[Expression, ...]], Call]] = []
    if says(label, words.GEOMETRIC):
        summaries.append(partial(Call, "geomean"))
    if says(label, words.QUARTILE_RANGES):
        summaries.append(lambda of: Call("-", tuple(Call("percentile", (Decimal(at), *of)) for at in (75, 25))))
    for summary in summaries if len(means) <= MOST_REFERENCES else ():
        values = ((at, mean, summary(samples)) for at, (samples, mean) in means.items())
        yield {
            at: Operand(base, mean.factor, value, mean.kind, (value,))
            for at, mean, base in values
            if (value := ledger.value(scaled(base, mean.factor))) is not None
        }


def _running(line: Line) -> Line:
    operands = list(line.values())
    return {at: aggregate("sum", operands[: count + 1])._replace(leaf=line[at].leaf) for count, at in enumerate(line)}


def _ranks(line: Line, function: str) -> Line:
    terms = tuple(scaled(one.base, one.factor) for one in line.values())
    sign, found = 1 if function == "rank_by_most" else -1, {}
    for (at, own), term in zip(line.items(), terms, strict=True):
        rank = 1.0 + sum(sign * other.value > sign * own.value for other in line.values())
        found[at] = Operand(Call(function, (term, *terms)), Fraction(1), rank, "", (rank,))
    return found


def _exponentiated(line: Line) -> Line:
    return {
        at: Operand(Call("exp", (scaled(one.base, one.factor),)), Fraction(1), exp(one.value), "", (exp(one.value),))
        for at, one in line.items()
        if one.value < _LARGEST_EXPONENT
    }


def _is_exponentiated(line: Line) -> bool:
    return isinstance(base := next(iter(line.values())).base, Call) and base.function == "exp"


def _is_called(line: Line, listed: frozenset[str], ledger: Ledger) -> bool:
    leaf = next(iter(line.values())).leaf
    return leaf is not None and not spelt(listed).isdisjoint(ledger.index.fields[leaf].name.words)


def _errors(lines: Sequence[Line], ledger: Ledger) -> Iterator[Line]:
    """Standard errors: those of the data, of a mean of samples, and of a deviation with its count."""
    for line in lines:
        if _is_called(line, words.STANDARD_ERRORS, ledger):
            yield line
        elif _is_called(line, frozenset({"std"}), ledger):
            counts = (other for other in lines if _is_called(other, frozenset({"count", "runs"}), ledger))
            yield from (_combined(formulas.RATIO, line, _roots(other)) for other in counts)
        elif of_means := {at: error for at, one in line.items() if (error := _error_of_mean(one, ledger))}:
            yield of_means


def _roots(line: Line) -> Line:
    return {
        at: Operand(Call("sqrt", (one.base,)), Fraction(1), sqrt(one.value), "", (sqrt(one.value),))
        for at, one in line.items()
        if one.value > 0 and one.factor == 1
    }


def _error_of_mean(mean: Operand, ledger: Ledger) -> Operand | None:
    if not isinstance(mean.base, Call) or mean.base.function != "mean":
        return None
    samples = mean.base.operands
    base = Call("/", (Call("stdev", samples), Call("sqrt", (Call("count", samples),))))
    value = ledger.value(scaled(base, mean.factor))
    return None if value is None else Operand(base, mean.factor, value, mean.kind, (value,))


def _student(error: Expression, ledger: Ledger) -> Decimal | None:
    deviation = error.operands[0] if isinstance(error, Call) else None
    is_of_samples = isinstance(deviation, Call) and deviation.function == "stdev"
    return t_95(deviation.operands, ledger) if is_of_samples and isinstance(deviation, Call) else None


def _limits(lines: Sequence[Line], ledger: Ledger) -> Iterator[Line]:
    """Both ends of each 95% interval under the normal distribution, or Student's for a mean of few samples."""
    for error in _errors(lines, ledger):
        by_count = {at: constant(t) for at, one in error.items() if (t := _student(one.base, ledger))}
        multiples = filter(None, (dict.fromkeys(error, _Z_95), by_count))
        margins = (_combined(formulas.PRODUCT, error, one) for one in multiples)
        for margin, centre, formula in product(margins, lines, (formulas.DIFFERENCE, formulas.SUM)):
            if centre is not error:
                yield _combined(formula, centre, margin)


def _odds_ratios(lines: Sequence[Line]) -> Iterator[Line]:
    counts = [line for line in lines if all(one.value.is_integer() for one in line.values())][:_CELLS_OF_A_CROSSING]
    for a, b, c, d in permutations(counts, _CELLS_OF_A_CROSSING):
        yield _combined(formulas.RATIO, _combined(formulas.RATIO, a, b), _combined(formulas.RATIO, c, d))
