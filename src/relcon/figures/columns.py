"""Columns and rows of a table that are worked out from the rest: speed-ups, changes, shares and rates."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, combinations, pairwise, permutations
from math import comb, isclose, prod
from typing import NamedTuple

from relcon.figures import chance, formulas, words
from relcon.figures.asked import asked_for
from relcon.figures.context import near, pair_of, says
from relcon.figures.derive import is_of_another_row
from relcon.figures.find import Mention
from relcon.figures.formulas import Derivation
from relcon.figures.lattice import Lattice, Spot
from relcon.figures.ledger import Ledger
from relcon.figures.lines import (
    Line,
    Targets,
    extremes,
    hidden_lines,
    label_lines,
    named_lines,
    pooled_lines,
    references,
    shown_lines,
    totals_of,
    wholes,
)
from relcon.figures.pairings import ITSELF, Form, Pairing, Probes, Rule, both_ways, form_of
from relcon.figures.records import Evidence
from relcon.figures.scales import MULTIPLE, PERCENT, PLAIN
from relcon.figures.totals import aggregate, is_total

_RISK, _RISK_OF_BLAME, _RISK_UNANNOUNCED = 0.04, 0.01, 0.002  # that a formula fits a column by chance
_MOST_COUNTS, _MOST_FAILURES = 4, 16
_NEAR = 0.005
_LONGEST = 50  # cells of a column that count towards that risk
_HUNDRED, _KIBI = Fraction(100), Fraction(1, 1024)
_SCALES = (
    formulas.UNSCALED,
    *(Fraction(1000) ** power for power in (1, 2, 3, -1, -2, -3)),
    *(Fraction(1024) ** power for power in (-2, -3)),
)
_ANNOUNCING = words.COMPARING | words.SPEED | words.RANKS | words.RATIOS | {"δ", "delta", "diff"}

_RATIOS, _GAPS = both_ways(formulas.RATIO), both_ways(formulas.DIFFERENCE)
_PERCENTS = (*both_ways(formulas.RISE), *both_ways(formulas.FALL), *both_ways(formulas.SHARE))
_POINTS = both_ways(formulas.DIFFERENCE, _HUNDRED)
_SHARE, _RATIO = form_of(formulas.SHARE), form_of(formulas.RATIO)
_AS_IT_IS = [form_of(ITSELF, False, scale) for scale in (*_SCALES, _HUNDRED, _KIBI)]
_INVERSES = [form_of(formulas.PER, False, scale) for scale in _SCALES]
_AMOUNTS = (
    form_of(formulas.SUM),
    form_of(formulas.PRODUCT),
    *(form for scale in _SCALES for form in both_ways(formulas.PER, scale)),
)


class _Fit(NamedTuple):
    rule: Rule
    fitting: list[Mention]
    misses: int  # the cells that it speaks of, and that even rounded operands do not explain
    risk: float
    is_whole: bool  # whether it explains every cell
    is_lone: bool  # whether just one cell speaks for it


def derive_lines(cells: dict[Spot, Mention], lattice: Lattice, ledger: Ledger) -> None:
    """Find a formula for each column that has no source, and then for each such row."""
    misnamed = (lattice.searches[spot].mention for spot in lattice.misnamed)
    misplaced = {one for one in misnamed if one in ledger.links and chance.digits(one.figure) > 2}
    for axis in (0, 1):
        lines: dict[tuple[int, int], Targets] = defaultdict(dict)
        for spot, mention in cells.items():
            lines[spot[1 - axis], spot[2]][spot[axis]] = mention
        failures = 0
        for (position, part), line in lines.items():
            targets = _of_one_sort(line, ledger)
            first = next(iter(targets.values()))
            if first.joint == "±" or not _is_open(targets, ledger):
                continue
            label = first.row_label if axis else first.heading
            # In a long table that something else leaves open, the search would fail again on every line.
            if sum(one in misplaced for one in targets.values()) * 2 > len(targets) or (
                failures >= _MOST_FAILURES and not says(label, _ANNOUNCING) and not is_total(first)
            ):
                continue
            own = shown_lines([lines[position, 0]], targets, ledger) if part and (position, 0) in lines else []
            if own and _tie_baseline(targets, own[0], ledger):
                continue
            shown = shown_lines([other for other in lines.values() if other is not line], targets, ledger)
            beside = shown + hidden_lines(shown, ledger) + label_lines(targets, axis)
            rules = chain(
                _asked(targets, asked_for(label, beside, ledger), ledger),
                _asked(targets, asked_for("CI", own, ledger) if own and _may_be_limit(first) else [], ledger),
                _rules(targets, own + hidden_lines(own, ledger), ledger),  # as in `5.6 s (+33%)`
                _rules(targets, shown, ledger),
                _rules(targets, beside if len(beside) > len(shown) else [], ledger),
                _against_extremes(targets, [] if part else shown),
                _of_counts(targets, beside),
            )
            _derive(targets, rules, ledger)
            if len(targets) > 2 and not all(map(ledger.is_right, targets.values())):
                labels, heading = (lattice.by_row, lattice.by_column)[axis], (lattice.by_column, lattice.by_row)[axis]
                named = named_lines({at: labels[at] for at in targets}, heading[position], ledger)
                asked = _asked(targets, asked_for(label, named, ledger), ledger)
                _derive(
                    targets,
                    chain(asked, _rules(targets, named + shown, ledger), _against_extremes(targets, named)),
                    ledger,
                )
                if _is_open(targets, ledger):
                    pooled = pooled_lines({at: labels[at] for at in targets}, heading[position], ledger)
                    _derive(targets, chain(_asked(targets, pooled, ledger), _against_a_row(targets, pooled)), ledger)
            failures += _is_open(targets, ledger)


def _tie_baseline(targets: Targets, own: Line, ledger: Ledger) -> bool:
    """A column of cells such as `6.85 µs (1.00×)` is what the others are compared with."""
    ones = [one for one in targets.values() if one.unit == MULTIPLE and one.figure.number.value == 1]
    if len(ones) < 2 or len(ones) < len(targets):
        return False
    for at in filter(own.__contains__, targets):
        Derivation(formulas.RATIO, own[at], own[at]).tie(targets[at], ledger, "aligned table", "own arithmetic")
    return True


def _may_be_limit(mention: Mention) -> bool:
    return pair_of(mention)[1].joint == "range" or re.search(r"\d[^\[(]*[\[(]", mention.figure.before) is not None


def _of_one_sort(line: Targets, ledger: Ledger) -> Targets:
    """A line without the traced cells that are in another unit than the rest, such as a mean among percentages."""
    units = {one.unit.kind for one in line.values() if not ledger.is_right(one)}
    return {at: one for at, one in line.items() if one.unit.kind in units} or line


def _is_open(targets: Targets, ledger: Ledger) -> bool:
    return sum(map(ledger.is_right, targets.values())) * 2 <= len(targets)


def _forms(mention: Mention) -> Sequence[Form]:
    if mention.unit == MULTIPLE:
        return _RATIOS
    if mention.unit == PERCENT:
        return _PERCENTS + _GAPS
    return _RATIOS + _GAPS + _PERCENTS if mention.unit == PLAIN else _GAPS


def _asked(targets: Targets, lines: list[Line], ledger: Ledger) -> Iterator[Pairing]:
    """Each line as it is, or as a share."""
    for line in lines:
        yield Pairing(line, dict.fromkeys(line, formulas.UNITY), _AS_IT_IS)
    for line in lines if next(iter(targets.values())).unit in (PERCENT, PLAIN) else ():
        for whole in (dict.fromkeys(line, next(reversed(line.values()))), *wholes(line, ledger)):
            yield Pairing(line, whole, [_SHARE])


def _against_extremes(targets: Targets, lines: list[Line]) -> Iterator[Pairing]:
    forms = _forms(next(iter(targets.values())))
    return (Pairing(line, other, forms) for line, other in extremes(lines))


def _against_a_row(targets: Targets, lines: list[Line]) -> Iterator[Pairing]:
    forms = _forms(next(iter(targets.values())))
    return (Pairing(line, other, forms) for line in lines for other in references(line, targets))


def _of_counts(targets: Targets, lines: list[Line]) -> Iterator[Pairing]:
    """One count as a share of itself and another, as a pass rate is of those that passed and those that failed."""
    unit = next(iter(targets.values())).unit
    counts = [line for line in lines if all(one.value.is_integer() and not one.kind for one in line.values())]
    for line, other in permutations(counts[:_MOST_COUNTS], 2) if unit in (PERCENT, PLAIN) else ():
        both = {at: aggregate("sum", [line[at], other[at]]) for at in line if at in other}
        yield Pairing(line, both, [_SHARE, _RATIO] if unit == PLAIN else [_SHARE])


def _rules(targets: Targets, lines: list[Line], ledger: Ledger) -> Iterator[Pairing]:
    """Simplest first."""
    mention = next(iter(targets.values()))
    forms = _forms(mention)
    without_gaps = [form for form in forms if form.formula is not formulas.DIFFERENCE]
    of_a_whole = [form for form in (_SHARE, _RATIO) if form in forms]

    def usable(line: Line) -> Sequence[Form]:
        kind = next(iter(line.values())).kind
        # A heading such as `Δ` leaves its unit to the column beside it.
        is_of_its_kind = kind in ("", mention.unit.kind) or (mention.unit == PLAIN and kind == "percent")
        return forms if is_of_its_kind else without_gaps

    for line, other in combinations(lines, 2):
        yield Pairing(line, other, usable(line))
    for line in lines:
        for other in references(line, targets) if (allowed := usable(line)) else ():
            yield Pairing(line, other, allowed)
        for whole in (*totals_of(line, targets), *wholes(line, ledger)) if of_a_whole else ():
            yield Pairing(line, whole, of_a_whole)
    if mention.unit not in (MULTIPLE, PERCENT):
        for position, line in enumerate(lines):
            yield Pairing(dict.fromkeys(line, formulas.UNITY), line, _INVERSES)
            yield from (Pairing(line, other, _AMOUNTS) for other in lines[position + 1 :])
    else:
        yield from (Pairing(line, other, _POINTS) for line, other in pairwise(lines))


def _oriented(found: Derivation, mention: Mention, is_mixed: bool) -> Derivation:
    """`1.3× slower` in a column of `2.0× faster`, or `4% less` among `7% more`, is the same comparison turned.

    So is a gain in a column whose rows are different quantities, since of some less is better.
    """
    is_ratio = found.formula is formulas.RATIO
    is_gain = is_mixed and (mention.figure.number.value > 1 if is_ratio else mention.figure.text[0].isdigit())
    is_gain |= is_ratio and mention.figure.number.value > 1 and mention.figure.before[:1].isalpha()  # `elm (2.3×)`
    is_size = not is_ratio and mention.figure.text[0].isdigit() and _is_absolute(mention.heading)
    if found.fits(mention) or not (is_gain or is_size or says(mention.figure.after, words.COMPARING)):
        return found
    turned = found._replace(a=found.b, b=found.a) if is_ratio else found._replace(scale=-found.scale)
    shown = float(mention.figure.number.value)
    return min(found, turned, key=lambda one: abs(one.value(mention) - shown))


def _is_absolute(label: str) -> bool:
    return "|" in label or says(label, words.DISTANCES)


def _derivations(rule: Rule, targets: Targets, ledger: Ledger) -> dict[Mention, Derivation]:
    found = {one: derived for at, one in targets.items() if (derived := rule.at(at))}
    leaves = (one.a.leaf for one in found.values())
    is_mixed = len({ledger.index.fields[leaf].name for leaf in leaves if leaf is not None}) > 1
    return {one: _oriented(derived, one, is_mixed) for one, derived in found.items()}


def _risk(fitting: list[Mention], telling: Targets, is_whole: bool) -> float:
    """That one formula gives these cells by chance."""
    odds = [min(chance.odds(one.figure), 1) for one in fitting]
    if is_whole:
        return prod(odds)
    # The cells of a column lie close together, so what gives one of them is near the others, and any few will do.
    sizes = [float(one.figure.number.value) * one.unit.size for one in telling.values()]
    steps = [float(one.figure.number.step) * one.unit.size for one in fitting]
    crowded = [max(own, step / (max(sizes) - min(sizes) + step)) for own, step in zip(odds, steps, strict=True)]
    return odds[0] * prod(crowded[1:_LONGEST]) * comb(min(len(telling), _LONGEST), min(len(fitting), _LONGEST))


def _best_fit(telling: Targets, plain: Targets, pairings: Iterable[Pairing], ledger: Ledger) -> _Fit | None:
    """The formula that explains at least half of the cells and owes least to chance.

    `plain` has the cells such as 1.00× that tell nothing if it gives them, but much if it does not.
    """
    probes = Probes(telling)
    best: _Fit | None = None
    for rule in chain.from_iterable(map(probes.promising, pairings)) if telling else ():
        derived = _derivations(rule, telling, ledger).items()
        fitting = [one for one, found in derived if found.fits(one)]
        closing = sum(found.closes(one) for one, found in derived)
        # A cell that the data holds proves nothing of a formula.
        news = [one for one in fitting if ledger.leaf(one) is None or not ledger.is_right(one)]
        if news and closing + len(fitting) >= len(telling):
            slips = (
                one for one, found in derived if one not in fitting and chance.is_slip(one.figure, found.value(one))
            )
            is_whole = closing == len(telling) and all(
                one.closes(cell) for cell, one in _derivations(rule, plain, ledger).items()
            )
            risk = probes.chances * _risk(news, telling, is_whole)
            risk *= prod(chance.slip_odds(one.figure) for one in slips)
            if best is None or risk < best.risk or (is_whole and len(fitting) > len(best.fitting)):
                best = _Fit(rule, fitting, len(derived) - closing, risk, is_whole, is_lone=len(news) == 1)
            if is_whole and len(fitting) == len(telling):
                break
    return best


def _is_announced(mention: Mention) -> bool:
    """Whether a cell's unit or its labels say that it is worked out."""
    is_quotient = mention.unit.kind in ("multiple", "percent", "rate") or mention.unit.kind.endswith("/s")
    return is_quotient or "×" in mention.heading or near(mention, _ANNOUNCING)


def _derive(targets: Targets, rules: Iterable[Pairing], ledger: Ledger) -> None:
    """Tie every cell that the best formula speaks of, so that no other formula can be found for one alone."""
    telling = {at: one for at, one in targets.items() if one.figure.number.value not in (0, 1, 100)}
    plain = {at: one for at, one in targets.items() if at not in telling and not is_total(one)}
    right = [one for one in telling.values() if ledger.is_right(one)]
    if all(map(ledger.is_right, targets.values())) or not (fit := _best_fit(telling, plain, rules, ledger)):
        return
    fitting = fit.fitting
    is_held = any(one in ledger.links and not ledger.is_right(one) for one in fitting)  # to another source
    if len(fitting) + fit.is_whole <= len(right) or (is_held and fit.misses):
        return
    is_announced = _is_announced(fitting[0])
    if fit.risk > (_RISK if is_announced and not is_held else _RISK_UNANNOUNCED):
        return
    is_vague = fit.is_lone or all(chance.digits(one.figure) < 2 for one in fitting)
    if is_vague and (not is_announced or not set(fitting).issuperset(right)):
        return
    # A formula that misses many cells may be only a part of the real one.
    derivations = _derivations(fit.rule, targets, ledger)
    missed = [one for one, found in derivations.items() if not found.closes(one) and not ledger.is_right(one)]
    is_swap = len(missed) == 2 and derivations[missed[0]].fits(missed[1])
    is_sure = fit.risk < _RISK_OF_BLAME and not fit.is_lone and (is_swap or len(missed) <= max(1, len(targets) / 4))
    evidence: list[Evidence] = ["own arithmetic"] if fit.is_lone else ["aligned table", "own arithmetic"]
    kinds = {one.unit.kind for one in fitting}
    for mention, found in derivations.items():
        if not found.fits(mention) and (mention.unit.kind not in kinds or mention in right):
            continue  # profit is revenue less cost, but its growth is not theirs subtracted
        if fit.is_lone and (found.formula is ITSELF or is_of_another_row(mention, found, ledger.index)):
            continue
        is_clear = found.closes(mention) or chance.is_slip(mention.figure, found.value(mention))
        if is_clear or not is_total(mention):
            found.tie(mention, ledger, *evidence)
            is_unit = mention in plain.values() and not found.fits(mention)  # this row may be the baseline
            # What comes very close may follow from a like formula.
            is_near = isclose(found.value(mention), float(mention.figure.number.value), rel_tol=_NEAR) and not is_swap
            is_unit = is_unit or (found.a.base == found.b.base and not found.fits(mention))
            if ((not is_clear and (is_near or not is_sure)) or (is_unit and not is_swap)) and mention in ledger.links:
                ledger.doubt(mention)
