"""Figures worked out from sources that the words nearby name: ratios, changes, shares, rates and sums."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache, partial
from math import exp, log

from relcon.figures import chance, formulas, words
from relcon.figures.addresses import ALL
from relcon.figures.context import near, pair_of, says
from relcon.figures.derive import (
    compares,
    deriver,
    formulas_allowed,
    is_of_another_part,
    is_of_another_row,
    names_a_stored_value,
)
from relcon.figures.direction import belies, compared_with
from relcon.figures.formulas import Derivation, stored_operand
from relcon.figures.index import Field, Index
from relcon.figures.names import spelt
from relcon.figures.records import Call
from relcon.figures.scales import MULTIPLE, PERCENT, PLAIN
from relcon.figures.search import FULLY, OUTNAMED_BY_KIN, TIED
from relcon.figures.signs import Setting
from relcon.figures.spreads import is_spread
from relcon.figures.weighing import Explanation, Judge, Kind, Signs, evidence_for

_OPERANDS = 14  # the best-named leaves that are paired, among those shown and among the rest
_PARTNERS = 8  # for each of them
_RECENT = 150  # how many of the leaves shown so far are looked at
_WEIGHED = 4  # the best-named pairs of each kind of explanation
_SHOWN, _STATED = 0.5, 0.5  # what an operand gains from being shown, and from being so in the same sentence
_NEARBY = 0.2  # or in the same paragraph, and again in the same section
_BASELINE = 0.6  # what a pair gains if one of the two is what the figure is compared with
_UNLIKE = 0.6  # what a pair loses for differing in two ways
_MOST_ADDED, _MOST_ROWS = 12, 100
_EXPONENT = r"\b(?:a?(?:OR|HR|RR|IRR)|(?i:odds|(?:hazard|risk|rate) ratio))\b\D*$"


def _differs_twice(index: Index, a: int, b: int) -> bool:
    """Like is compared with like: two methods at one size, or two sizes of one method."""
    return index.differences(a, b) > 1


def _sum_of_column(index: Index, leaf: int) -> list[int]:
    field, parent = index.fields[leaf], index.groups[leaf].parent
    rows = index.children[parent]
    whole = next((one for one in reversed(rows[-600:]) if one.step == ALL), None) if parent else None
    sums = (one for one in (whole.leaves if whole else ()) if index.fields[one].aggregate == "sum")
    return [one for one in sums if index.fields[one].steps == field.steps]


def _named_pairs(setting: Setting) -> list[tuple[float, Derivation]]:
    """Derivations over two like values, each with how well the words name them, best first."""
    search, ledger, index, mention = setting.search, setting.ledger, setting.search.index, setting.mention
    baseline = compared_with(mention, index)

    @cache
    def merit(leaf: int) -> float:
        is_baseline = bool(baseline) and not baseline.isdisjoint(index.words(leaf))
        known = _SHOWN * (leaf in ledger.shown) + _STATED * (leaf in setting.stated)
        known += _NEARBY * ((leaf in setting.nearby) + ((mention.passage.headings, leaf) in ledger.drawn_on))
        return search.score(leaf) + known + _BASELINE / 2 * is_baseline

    @cache
    def is_usable(leaf: int) -> bool:
        """Nobody compares single samples or row numbers, or spreads and summaries that no word asks for."""
        field = index.fields[leaf]
        if field.is_key or (is_spread(index, leaf) and search.quantity(leaf) < 1):
            return False
        if leaf in ledger.shown:
            return True
        is_sample = field.is_member or index.groups[leaf].step.isdecimal()
        return not is_sample and (not field.aggregate or merit(leaf) > 0.5)

    def usable(leaves: Iterable[int], most: int) -> list[int]:
        return sorted(filter(is_usable, dict.fromkeys(leaves)), key=merit, reverse=True)[:most]

    best = [*usable([*setting.nearby, *ledger.recent(_RECENT)], _OPERANDS), *usable(search.leaves, _OPERANDS)]
    pairs: dict[tuple[int, int], None] = {}
    for leaf in dict.fromkeys(best):
        field, group = index.fields[leaf], index.groups[leaf]
        kin = [other for other in (*best, *index.leaves_in[field][:50]) if index.are_kin(leaf, other)]
        beside = [other for other in group.leaves[:50] if index.are_alike(leaf, other)]
        whole = _sum_of_column(index, leaf) if mention.unit == PERCENT and not compares(mention) else ()
        for other in (*usable(kin, _PARTNERS), *usable(beside, _PARTNERS), *whole):
            if index.values[other] != index.values[leaf]:
                pairs[min(leaf, other), max(leaf, other)] = None
    for x, y in setting.compared[-2:]:  # the same comparison for another row
        for leaf in dict.fromkeys(best):
            for other in (index.corner(leaf, x, y), index.corner(leaf, y, x)) if index.are_kin(leaf, x) else ():
                if other is not None and index.values[other] != index.values[leaf]:
                    pairs[min(leaf, other), max(leaf, other)] = None
    for stated in setting.stated:
        for other in best:
            if other != stated and index.fields[other].unit.kind == index.fields[stated].unit.kind != "":
                pairs[min(stated, other), max(stated, other)] = None
    operands = {leaf: stored_operand(leaf, ledger) for leaf in {leaf for pair in pairs for leaf in pair}}
    found, derivations = [], deriver(mention)
    for a, b in pairs:
        options = [*derivations(operands[a], operands[b]), *derivations(operands[b], operands[a])]
        if not options:
            continue
        score = (merit(a) + merit(b)) / 2 + sum(search.apart(a, b)) / 4 - _UNLIKE * _differs_twice(index, a, b)
        score += _BASELINE * (not baseline.isdisjoint(index.words(a) ^ index.words(b)))
        found += [(score, one) for one in options]
    return sorted(found, key=lambda scored: -scored[0])


def _signs_of_pair(setting: Setting, one: Derivation, a: int, b: int) -> Signs:
    search, index, mention = setting.search, setting.search.index, setting.mention
    first, second = setting.of_place(a), setting.of_place(b)
    declines, is_share = near(mention, words.DECLINE, 30), one.formula is formulas.SHARE
    is_part = says(f"{mention.figure.before[-20:]} {mention.figure.after[:12]}", words.PARTS)
    in_points = mention.unit == PERCENT and not mention.figure.number.percent
    shown, baseline, apart = setting.ledger.shown, compared_with(mention, index), index.words(a) ^ index.words(b)
    earlier = setting.compared
    return {f"pair: {name}": (first[name] + second[name]) / 2 for name in first} | {
        "pair": 1,
        "pair: both shown": first["shown"] * second["shown"],
        "pair: in sentence": ((a in setting.stated) + (b in setting.stated)) / 2,
        "pair: told apart": max(search.apart(a, b)),
        "pair: both told apart": min(search.apart(a, b)),
        "pair: same field": float(index.are_kin(a, b)),
        "pair: same record": float(index.groups[a] is index.groups[b]),
        "pair: differs twice": float(_differs_twice(index, a, b)),
        "pair: has the baseline": float(bool(baseline & apart)),
        "pair: share": float(is_share),
        "pair: share not asked for": float(is_share and (compares(mention) or not is_part)),
        "pair: other way": float(one.formula is (formulas.RISE if declines else formulas.FALL))
        * float(search.shown > 0),
        "pair: points for percent": float(
            mention.unit == PERCENT and in_points != (one.formula is formulas.DIFFERENCE)
        ),
        "pair: one table": float(
            any(x.table and x.table is y.table for x in shown.get(a, ()) for y in shown.get(b, ()))
        ),
        "pair: like the last": float(any(index.corner(a, x, y) == b or index.corner(a, y, x) == b for x, y in earlier)),
        "pair: shares an operand": float(any(a in pair or b in pair for pair in earlier)),
        "pair: lacks the baseline": float(bool(baseline) and baseline.isdisjoint(apart)),
        "pair: has the title's": float(not setting.title.keys().isdisjoint(apart)),
        "pair: other rows said": setting.other_rows_said(index.words(a) | index.words(b)),
        "pair: other fields said": setting.other_fields_said(index.words(a) | index.words(b)),
        "pair: words apart": min(len(apart), 8) / 4,
        "pair: difference": float(one.formula is formulas.DIFFERENCE),
        "pair: of speeds": float(near(mention, words.SPEED, 20) and one.a.kind not in ("", "bytes", "percent")),
        "pair: multiple": float(mention.unit == MULTIPLE),
        "pair: in a cell": float(mention.is_value_cell),
    }


def _tie(setting: Setting, one: Derivation, kind: Kind, certain: bool) -> None:
    leaves, shown = [leaf for leaf in one.leaves if leaf is not None], setting.ledger.shown
    is_known = all(leaf in shown or setting.search.quantity(leaf) >= FULLY for leaf in leaves)
    is_count = any(setting.search.index.fields[leaf].aggregate == "count" and leaf not in shown for leaf in leaves)
    is_firm = setting.mention.figure.relation == "=" and not setting.mention.table and is_known and not is_count
    if certain and (kind == "states" or is_firm):
        one.tie(setting.mention, setting.ledger, *evidence_for(kind, "derived from named sources"))


def _extremes(setting: Setting, found: list[tuple[float, Derivation, float]]) -> list[tuple[float, Derivation]]:
    """In "2 to 7 times faster than B", the least or the greatest of one comparison over all rows."""
    mention, ledger, index = setting.mention, setting.ledger, setting.search.index
    if pair_of(mention)[1].joint == "range":
        choose = max if mention.joint else min
    elif mention.figure.before.endswith(("up to", "as much as")):
        choose = max
    else:
        return []
    extremes: list[tuple[float, Derivation]] = []
    seen: set[tuple[formulas.Formula, int, int]] = set()
    for score, one, value in found:
        a, b = one.leaves
        if a is None or b is None or value < (mention.unit == MULTIPLE) or (one.formula, a, b) in seen:
            continue
        alike = [x for x in index.leaves_in[index.fields[a]][:_MOST_ROWS] if _has_the_same_part(index, x, a, b)]
        pairs = [(x, y) for x in alike if (y := index.corner(x, a, b)) is not None]
        seen.update((one.formula, *pair) for pair in pairs)
        rows = [one._replace(a=stored_operand(x, ledger), b=stored_operand(y, ledger)) for x, y in pairs]
        extremes += [(score, choose(rows, key=lambda row: row.value(mention)))] if len(rows) > 1 else []
        if len(extremes) == _PARTNERS or len(seen) > _MOST_ROWS * _PARTNERS:
            break
    return extremes


def _has_the_same_part(index: Index, leaf: int, a: int, b: int) -> bool:
    return index.are_kin(leaf, a) and index.words(leaf) >= index.words(a) - index.words(b)


def _from_pairs(setting: Setting, judge: Judge) -> Iterator[Explanation]:
    mention, index = setting.mention, setting.search.index
    if not formulas_allowed(mention, mention.unit.kind if mention.unit not in (PERCENT, MULTIPLE) else ""):
        return
    if not (compares(mention) or setting.stated or setting.nearby or near(mention, words.PARTS | words.ADDING, 20)):
        return
    low, high = chance.neighbourhood(mention.figure)
    found = [(score, one, one.value(mention)) for score, one in _named_pairs(setting)]
    like = [(score, value) for score, _, value in found if low <= abs(value) <= high]
    extremes = _extremes(setting, found)
    known = {(one.formula, one.leaves) for _, one, _ in found}
    found += [(score, one, one.value(mention)) for score, one in extremes if (one.formula, one.leaves) not in known]
    found.sort(key=lambda scored: -scored[0])
    ends = {(one.formula, one.leaves) for _, one in extremes}
    left = {"states": _WEIGHED, "slip": _WEIGHED, "stale": 0}
    for score, one, value in found:
        a, b = one.a.leaf, one.b.leaf
        if not (kind := judge.kind(value)) or not left[kind] or a is None or b is None:
            continue
        if belies(mention, (a, b), index) or is_of_another_row(mention, one, index):
            continue
        is_unsaid = max(setting.search.quantity(a), setting.search.quantity(b)) < FULLY
        if is_of_another_part(mention, one, setting.ledger) or (is_unsaid and names_a_stored_value(setting.search)):
            continue
        left[kind] -= 1
        signs = judge.signed(kind, value, _signs_of_pair(setting, one, a, b))
        signs["pair: end of its range" if (one.formula, one.leaves) in ends else "pair: no end"] = float(bool(ends))
        signs["pair: results like it"] = log(len({f"{value:.3g}" for _, value in like}) or 1)
        signs["pair: outnamed"] = min(found[0][0] - score, 3)
        signs["pair: as well named"] = log(len({f"{value:.4g}" for other, value in like if other >= score - TIED}) or 1)
        yield Explanation(kind, value, signs, partial(_tie, setting, one, kind))


def _from_times(setting: Setting, judge: Judge) -> Iterator[Explanation]:
    """Operations a second, from the time of one."""
    search, ledger = setting.search, setting.ledger
    leaves = dict.fromkeys((*setting.stated, *search.leaves, *ledger.recent(_RECENT)))
    times = [leaf for leaf in leaves if _may_be_a_time(search.index.fields[leaf])]
    times.sort(key=lambda leaf: -search.score(leaf) - _SHOWN * ((leaf in ledger.shown) + (leaf in setting.stated)))
    for leaf in times[:_PARTNERS]:
        one = Derivation(formulas.PER, formulas.UNITY, stored_operand(leaf, ledger))
        if kind := judge.kind(value := one.value(search.mention)):
            signs = judge.signed(kind, value, setting.of_place(leaf) | {"inverse": 1})
            signs["record in sentence"] = float(leaf in setting.stated)
            yield Explanation(kind, value, signs, partial(_tie, setting, one, kind))


def _from_logarithms(setting: Setting, judge: Judge) -> Iterator[Explanation]:
    """An odds ratio or a hazard ratio, from its coefficient."""
    search, ledger, index = setting.search, setting.ledger, setting.search.index
    leaves = [leaf for leaf in search.leaves if not spelt(words.COEFFICIENTS).isdisjoint(index.fields[leaf].name.words)]
    leaves = sorted((one for one in leaves if not index.fields[one].aggregate), key=search.score, reverse=True)

    def tie(leaf: int, kind: Kind, certain: bool) -> None:
        ledger.tie(
            search.mention,
            Call("exp", (index.expression(leaf),)),
            Fraction(1),
            evidence_for(kind, "derived from named sources"),
            certain,
        )
        ledger.operands[search.mention] = leaf, None

    for leaf in leaves[:_PARTNERS]:
        is_best = search.score(leaf) > search.score(leaves[0]) - OUTNAMED_BY_KIN
        if is_best and (kind := judge.kind(value := exp(min(index.values[leaf], 100)))):
            signs = judge.signed(kind, value, setting.of_place(leaf) | {"quantity said": 1, "quantity unsaid": 0})
            yield Explanation(kind, value, signs, partial(tie, leaf, kind))


def _may_be_a_time(field: Field) -> bool:
    """With no unit, its name must say so or leave it open. The inverse of an F1 score is no rate."""
    if field.unit.kind:
        return field.unit.kind == "time"
    named = set(field.name.words)
    return field.is_nameless or named <= spelt(words.STATISTICS) or not named.isdisjoint(spelt(words.DURATIONS))


def _from_sums(setting: Setting, judge: Judge) -> Iterator[Explanation]:
    """`A, B and C account for 47%`, or `the top three`: one field, added over those rows, or as a share of all rows."""
    search, index, mention = setting.search, setting.search.index, setting.mention
    counted = re.findall(rf"(?i)\b(?:{'|'.join(words.COUNTED)}|(?<=top[ -])\d+)\b", mention.figure.before)
    columns: dict[tuple[Field, object], list[int]] = {}
    for leaf in search.leaves:
        if not index.fields[leaf].aggregate and not index.fields[leaf].is_key and index.groups[leaf].names:
            named = columns.setdefault((index.fields[leaf], index.groups[leaf].parent), [])
            named += [leaf] if search.unsaid_row(leaf) == 0 else []
    for leaf in setting.ledger.recent(_RECENT) if counted else ():
        columns.setdefault((index.fields[leaf], index.groups[leaf].parent), [])
    for (field, parent), named in list(columns.items())[: 2 * _OPERANDS]:
        if search.field(field) <= 0 or (field not in setting.ledger.fields_shown and len(named) < 2):
            continue
        column = [leaf for leaf in index.leaves_in[field][:500] if index.groups[leaf].parent is parent]
        choices = [named]
        if counted:
            count = int(counted[-1]) if counted[-1].isdecimal() else words.COUNTED.index(counted[-1].lower()) + 2
            choices.append(sorted(column, key=lambda leaf: -abs(index.values[leaf]))[:count])
        for leaves in (one for one in choices if 1 < len(one) <= _MOST_ADDED):
            total, added = sum(index.values[leaf] for leaf in leaves), Call("sum", tuple(map(index.expression, leaves)))
            options = [(added, one.factor, total * float(one.factor)) for one in search.candidates(leaves[:1])]
            for whole in _sum_of_column(index, leaves[0]) if mention.unit == PERCENT else ():
                share = Call("/", (added, index.expression(whole)))
                options.append((share, Fraction(100), 100 * total / (index.values[whole] or 1e-300)))
            for base, factor, value in options:
                if judge.kind(value) == "states":
                    signs = judge.signed("states", value, setting.of_place(leaves[0]) | {"sum": 1})
                    signs["pair: as well named"] = log(len(columns))
                    tie = partial(setting.ledger.tie, mention, base, factor, ("derived from named sources",))
                    yield Explanation("states", value, signs, tie)


def comparisons_for(setting: Setting, judge: Judge) -> Iterator[Explanation]:
    mention = setting.mention
    if mention.unit.kind == "rate":
        yield from _from_times(setting, judge)
    if not mention.table and near(mention, words.ADDING, 40):
        yield from _from_sums(setting, judge)
    if mention.unit in (PLAIN, MULTIPLE) and not mention.table and re.search(_EXPONENT, mention.figure.before[-40:]):
        yield from _from_logarithms(setting, judge)
    yield from _from_pairs(setting, judge)
