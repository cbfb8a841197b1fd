"""Tie a figure to the value that explains it best: a leaf, an earlier figure, or a comparison of two leaves."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice
from typing import Literal

from relcon.figures import chance, derive, words
from relcon.figures.blame import blame_by_wording, match_bound, may_be_blamed
from relcon.figures.comparisons import comparisons_for
from relcon.figures.context import near
from relcon.figures.direction import belies, belies_ratio, way_of_change
from relcon.figures.find import Mention
from relcon.figures.ledger import Ledger
from relcon.figures.names import word_of
from relcon.figures.records import Evidence
from relcon.figures.rivals import SAID, rivalry
from relcon.figures.scales import MULTIPLE, PERCENT, Unit
from relcon.figures.search import FULLY, PARTLY, TIED, Candidate, Search
from relcon.figures.signs import Setting, is_ratio
from relcon.figures.spreads import is_spread
from relcon.figures.weighing import (
    SURE_AT_FIRST,
    SURE_OF_A_SLIP,
    SURE_TO_BLAME,
    SURE_TO_TRACE,
    UNSUPPORTED,
    WORTH_A_HINT,
    Explanation,
    Judge,
    Kind,
    Signs,
    Verdict,
    evidence_for,
    may_reach,
    weighed,
)

Turn = Literal["leaves", "all", "last"]  # what is weighed: at first only a leaf that plainly gives the figure is taken

_FAR_BEHIND = 2.5  # a leaf that scores so much lower than another of its kind needs more than its names
_NEIGHBOURS, _RECENT = 8, 100
_MOST: dict[Kind, int] = {"states": 6, "slip": 5, "stale": 2}  # the best-named leaves of each kind that are weighed


def _is_one_for_several(search: Search, leaf: int) -> bool:
    """ "A and B together" do not have the value of A alone."""
    before, index = search.figure.before, search.index
    joined = " and " in before and re.search(r"(\w+) and (\w+) (?:together|combined|jointly)\b\D*$", before)
    both = [index.groups_called.get(word_of(one), ()) for one in joined.groups()] if joined else []
    return sorted(index.groups[leaf] in called for called in both if called) == [False, True]


def _may_be_source(search: Search, leaf: int) -> bool:
    field, is_short = search.index.fields[leaf], chance.digits(search.figure) < 4
    if search.mention.joint == "±" and is_short and not is_spread(search.index, leaf):
        return False
    if search.mention.is_value_cell and is_short and search.is_sample(leaf):
        return False  # a cell near a mean is near one of its samples too
    if field.aggregate in ("stdev", "pstdev") and "std" not in search.weights and not search.mention.table:
        return False
    names = [name.words for name in search.index.groups[leaf].names] if field.aggregate else []
    if (("no",) in names or ("fals",) in names) and not near(search.mention, words.NEGATIONS):
        return False  # the rows that say no to a word are not what that word stands for
    is_short_multiple = search.mention.unit == MULTIPLE and chance.digits(search.figure) < 3
    if is_short_multiple and not is_ratio(search.index, leaf) and (field.unit.kind or search.quantity(leaf) < FULLY):
        return False
    if _is_one_for_several(search, leaf):
        return False
    if field.is_key and field.name.words[-1:] == ("id",):
        return False  # rows are numbered through, so some row has any small number
    return search.mention.unit not in (MULTIPLE, PERCENT) or not belies_ratio(search, leaf)


def _evidence(kind: Kind, signs: Signs) -> tuple[Evidence, ...]:
    reason: Evidence = "too precise for chance"
    if signs["record in sentence"]:
        reason = "same record"
    elif signs["shown"]:
        reason = "repeats a figure"
    elif signs["quantity said"] >= PARTLY or signs["row said"]:
        reason = "names agree"
    return evidence_for(kind, reason)


def _is_qualified(setting: Setting, leaf: int, signs: Signs) -> bool:
    """Two digits and the name `purity` do not make a figure the `recycled` purity, if nothing else speaks for it."""
    if chance.digits(setting.mention.figure) > 2 or signs["shown"] or signs["record in sentence"] or signs["row said"]:
        return False
    return not setting.mention.table and setting.ledger.wording.modifies(setting.mention, leaf)


def _tie_leaf(setting: Setting, found: Candidate, kind: Kind, signs: Signs, certain: bool) -> None:
    mention, ledger = setting.mention, setting.ledger
    if kind == "states":
        if certain and ledger.gives(mention, found) and not _is_qualified(setting, found.leaf, signs):
            ledger.tie_leaf(mention, found, *_evidence(kind, signs))
        elif not certain:
            ledger.tie_leaf(mention, found, "value matches", certain=False)
    else:
        certain = certain and may_be_blamed(setting, found)
        ledger.tie_leaf(mention, found, *_evidence(kind, signs), certain=certain)


def _from_leaves(setting: Setting, judge: Judge, pool: Sequence[Candidate], kind: Kind) -> list[Explanation]:
    search, shown, is_stated = setting.search, setting.ledger.shown, kind == "states"

    def is_wanted(one: Candidate) -> bool:
        return judge.kind(one.value) == kind and _may_be_source(search, one.leaf)

    alike = (one for one in pool if one.fits == is_stated)
    first = list(islice(filter(is_wanted, alike), _MOST[kind]))
    also_shown = islice(filter(is_wanted, (one for one in alike if one.leaf in shown)), _MOST[kind] // 2)
    found = []
    for one in (*first, *also_shown):
        if one.score < first[0].score - _FAR_BEHIND and one.leaf not in shown and not setting.is_beside(one.leaf):
            continue
        rival = rivalry(setting, one) if is_stated else None
        if rival and (rival.is_decisive or _is_anothers(setting, one)):
            continue
        signs = judge.signed(kind, one.value, setting.of_leaf(one))
        if rival:
            signs["states: better named kin" if rival.is_kin else "states: better named rival"] = rival.lead
        found.append(Explanation(kind, one.value, signs, partial(_tie_leaf, setting, one, kind, signs)))
    return found


def _against(setting: Setting, judge: Judge, pool: Sequence[Candidate]) -> list[Explanation]:
    return [*_from_leaves(setting, judge, pool, "slip"), *_from_leaves(setting, judge, pool, "stale")]


def _is_anothers(setting: Setting, found: Candidate) -> bool:
    """Of 99.93% and 99.9% in one sentence, only the first is the value 99.93."""
    mention = setting.mention
    return mention.figure.relation == "=" and any(
        other.unit == mention.unit
        and other.figure.number.step < mention.figure.number.step
        and other.figure.number.value != mention.figure.number.value
        and chance.span(other.figure)[0] <= found.value <= chance.span(other.figure)[1]
        for other in (mention.previous, mention.next)
        if other
    )


@lru_cache(maxsize=1024)
def _conversion(first: Unit, second: Unit, drops_sign: bool) -> tuple[Fraction, float]:
    """The factor from one figure to another that repeats it, and the same as a float."""
    factor = first.sizes[0] / second.sizes[0] if first.kind == second.kind else Fraction(1)
    factor *= -1 if drops_sign else 1
    return factor, float(factor)


def _may_repeat(mention: Mention, first: Mention, ledger: Ledger) -> bool:
    """Not if it is said of another row, or goes the other way."""
    operands = ledger.operands.get(first)
    if way_of_change(mention) * way_of_change(first) < 0 or belies(mention, operands, ledger.index):
        return False
    leaves = [leaf for leaf in operands or () if leaf is not None]
    return not leaves or not ledger.objections.names_a_counterpart(mention, leaves)


def _from_repeats(setting: Setting, judge: Judge) -> Iterator[Explanation]:
    """A figure that says again what was worked out for another, as in an abstract, takes its source."""
    mention, ledger = setting.mention, setting.ledger
    for first in ledger.worked_out[-_RECENT:]:
        link = ledger.links.get(first)
        is_alike = first.unit.kind in (mention.unit.kind, "") and (first.joint == "±") == (mention.joint == "±")
        if not link or not is_alike or first is mention or (mention.table and first.table is mention.table):
            continue
        factor, multiple = _conversion(first.unit, mention.unit, link.value < 0 and setting.search.may_drop_sign)
        value = link.value * multiple
        if (kind := judge.kind(value)) and _may_repeat(mention, first, ledger):
            signs = judge.signed(kind, value, setting.of_repeat(first) | {"repeat": 1.0})
            signs["repeat: taken"] = float(first.sentence == mention.sentence)
            evidence = evidence_for(kind, "repeats a figure")
            yield Explanation(
                kind, value, signs, partial(ledger.tie, mention, link.base, link.factor * factor, evidence)
            )


def _pool(setting: Setting, judge: Judge, with_shown: bool) -> list[Candidate]:
    search, ledger = setting.search, setting.ledger
    leaves = [one.leaf for one in (*search.hits, *search.named)] + setting.leaves() + ledger.shown_nearly(search.figure)
    for leaf in ledger.recent(_RECENT) if with_shown else ():
        link = ledger.links.get(ledger.shown[leaf][0])
        leaves += [leaf] if link and judge.kind(link.value) in ("states", "slip") else []
    found = setting.on_its_scale(search.candidates(leaves))
    return [one for one in found if one.leaf in ledger.shown or not search.is_alias(one, search.hits)]


def _repeats_a_result(setting: Setting, pool: Sequence[Candidate]) -> bool:
    """Whether its paragraph rightly shows the same digits, or a sentence does and no name here speaks against it."""
    search = setting.search
    return chance.digits(search.figure) > 2 and any(
        first.passage == search.mention.passage or not rivalry(setting, one).is_decisive
        for one in pool
        for first in (setting.ledger.shown.get(one.leaf, ()) if one.fits else ())
        if not first.table
    )


def _named_exactly(search: Search, ledger: Ledger) -> Candidate | None:
    """A figure needs no weighing if its sentence says all of a leaf's names, and no other word of the data.

    A short one must also name no other leaf as well.
    """
    if not search.hits or search.mention.unit == MULTIPLE:
        return None
    hit, index = search.hits[0], search.index
    is_row_said = not index.groups[hit.leaf].parent or not search.unsaid_row(hit.leaf)
    is_said = is_row_said and search.quantity(hit.leaf) >= FULLY
    others = (word for word, weight in search.weights.items() if weight >= SAID and word not in index.words(hit.leaf))
    if not is_said or any(others) or not _may_be_source(search, hit.leaf):
        return None
    if chance.digits(search.figure) > 3:
        return hit
    is_alone = all(one.fits or one.score < hit.score - TIED for one in search.named)
    is_labelled = search.quantity(hit.leaf) == 1 and not search.mention.table and None not in search.figure.interval
    return hit if is_alone and is_labelled and not ledger.wording.modifies(search.mention, hit.leaf) else None


def _verdicts(setting: Setting, judge: Judge, pool: Sequence[Candidate], turn: Turn) -> tuple[Verdict, Verdict]:
    """What can only lower a share is not looked at if that share is too low already."""
    explanations, elsewhere = _from_leaves(setting, judge, pool, "states"), setting.of_elsewhere(turn != "leaves")
    if turn == "leaves":
        if not may_reach(SURE_AT_FIRST, explanations, elsewhere):
            return UNSUPPORTED, UNSUPPORTED
        return weighed(explanations + _against(setting, judge, pool), elsewhere, judge.step)
    explanations += _from_leaves(setting, judge, pool, "slip")
    if None not in setting.search.figure.interval:
        explanations += [*_from_repeats(setting, judge), *comparisons_for(setting, judge)]
    if not may_reach(WORTH_A_HINT, explanations, elsewhere):
        return UNSUPPORTED, UNSUPPORTED
    return weighed(explanations + _from_leaves(setting, judge, pool, "stale"), elsewhere, judge.step)


def match(search: Search, ledger: Ledger, neighbours: Sequence[Mention], turn: Turn) -> bool:
    """Says whether the figure waits for the last turn, which knows the sources of more figures."""
    mention, is_bound = search.mention, None in search.figure.interval
    if (hit := _named_exactly(search, ledger)) and ledger.gives(mention, hit):
        ledger.tie_leaf(mention, hit, "names agree")
        return False
    setting, judge = Setting(search, ledger, neighbours), Judge(search.figure)
    pool = _pool(setting, judge, turn != "leaves")
    stated, slip = _verdicts(setting, judge, pool, turn)
    if stated.share >= (SURE_AT_FIRST if turn == "leaves" else SURE_TO_TRACE):
        stated.tie(lambda: mention in ledger.ties)
    if turn == "leaves" or mention in ledger.ties:
        return False
    if turn == "all" and max(stated.share, slip.share) >= WORTH_A_HINT:
        return True
    if derive.against_own_figures(mention, neighbours, ledger):
        return False
    if is_bound:
        match_bound(setting, pool)
    elif stated.share < WORTH_A_HINT and not _repeats_a_result(setting, pool):
        # Any count below ten is one digit from any other.
        if slip.share >= SURE_TO_BLAME and (chance.digits(search.figure) > 1 or judge.step < 1):
            ledger.sure_slips.update([mention] if slip.share >= SURE_OF_A_SLIP else [])
            slip.tie(lambda: mention in ledger.links)
        if mention not in ledger.links:
            blame_by_wording(setting, pool)
    hint = stated if stated.share >= slip.share else slip
    if mention not in ledger.ties and hint.share >= WORTH_A_HINT:
        hint.alike[0].tie(False)
    return False


def stands_alone(search: Search, hit: Candidate, ledger: Ledger) -> bool:
    """Whether a matching value is the source of a cell, with no help from its table."""
    setting, judge = Setting(search, ledger, ()), Judge(search.figure)
    explanations, elsewhere = _from_leaves(setting, judge, [hit], "states"), setting.of_elsewhere(False)
    if not may_reach(SURE_TO_TRACE, explanations, elsewhere):
        return False
    stated, _ = weighed(explanations + _against(setting, judge, search.named), elsewhere, judge.step)
    return stated.share >= SURE_TO_TRACE


def around(mentions: Sequence[Mention], position: int) -> Sequence[Mention]:
    return mentions[max(position - _NEIGHBOURS, 0) : position + _NEIGHBOURS + 1]
