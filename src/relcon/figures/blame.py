"""Tie a figure by its wording alone: a bound, or a figure that is wrong by more than a slip of the pen."""

from __future__ import annotations

from collections.abc import Sequence

from relcon.figures import chance, words
from relcon.figures.arithmetic import PERCENTILES
from relcon.figures.context import near, pair_of, says
from relcon.figures.find import Mention
from relcon.figures.names import spelt
from relcon.figures.rivals import rivalry
from relcon.figures.scales import MULTIPLE, PERCENT
from relcon.figures.search import FULLY, OUTNAMED_BY_KIN, PARTLY, TIED, Candidate
from relcon.figures.signs import Setting, is_ratio

_SETTINGS = (".yaml", ".yml", ".toml")
_ROOM_OF_A_HEDGE = 0.2  # within this share of a value, "about" leaves a figure untraced and not wrong
_ROOM_OF_A_BOUND = 0.2  # a bound that is further from a value is hardly about it, if its wording leaves any doubt
_NEAR_STALE = 1.5  # a result that was measured again stays within this factor
_LIKE_SIZE, _LIKE_SIZE_IF_ROUND = 12, 3  # a value further off than this factor is another quantity
_MOST_RIVALS = 10
_IN_SENTENCE = 0.4  # the least weight of a word of the same sentence, which alone can say that rows are filtered
_BESIDE, _SHOWN = 0.6, 0.35  # what a name gains in the record of another figure of its sentence, and if it is shown


def may_be_blamed(setting: Setting, found: Candidate) -> bool:
    """Whether a figure that means this leaf must be equal to it."""
    search, ledger, mention = setting.search, setting.ledger, setting.mention
    if search.figure.relation == "about" and abs(search.shown - found.value) <= _ROOM_OF_A_HEDGE * abs(found.value):
        return False  # it may hold more or less than the value that it seems to name, as a total may
    field = search.index.fields[found.leaf]
    if mention.unit == PERCENT != field.unit and found.factor == 1 and search.index.groups[found.leaf].path:
        first = ledger.fields_shown.get(field)
        is_count = (first.unit != PERCENT and not first.table) if first else found.value.is_integer()
        if is_count:
            return False
    if field.is_key or (mention.table, found.leaf) in ledger.in_tables:
        return False
    if _may_be_of_all_rows(setting, found) or _counts_something_else(setting, found):
        return False
    if mention.table and not _is_in_a_tied_column(setting, found.leaf):
        return False
    return (found.leaf in ledger.shown or _is_firm(setting, found.leaf)) and _is_a_result(setting, found.leaf)


def _counts_something_else(setting: Setting, found: Candidate) -> bool:
    """Neither "3.3 racks" nor "5 jobs" is a wrong count of runs."""
    index, number = setting.search.index, setting.mention.figure.number
    if found.leaf in setting.ledger.shown or chance.telling(index.values[found.leaf]) or not number.word:
        return False
    return not setting.mention.unit.kind and index.words(found.leaf).isdisjoint(index.vocabulary.weights(number.word))


def _may_be_of_all_rows(setting: Setting, found: Candidate) -> bool:
    """A sentence that names no row may give a mean of them all, which lies among their values and so is near some."""
    search, index = setting.search, setting.search.index
    group = index.groups[found.leaf]
    if search.mention.table or not group.names or search.unsaid_row(found.leaf) < 1 or "max" in search.weights:
        return False
    if any(index.groups[one] is group for one in (*setting.stated, *setting.nearby)):
        return False
    values = [index.values[leaf] * float(found.factor) for leaf in index.next_of_kin(found.leaf)]
    return len(values) > 1 and min(values) < search.shown < max(values) and search.quantity(found.leaf) >= FULLY


def _is_in_a_tied_column(setting: Setting, leaf: int) -> bool:
    """A column of which nothing is traced shows something that the data does not hold. A remark is a sentence."""
    mention, index = setting.mention, setting.search.index
    if not mention.is_value_cell:
        return mention.table is not None and mention.at[0] >= mention.table.header_rows and mention.at[1] > 1
    if pair_of(mention)[1].joint == "range":
        return False
    is_alike = (index.are_kin(one, leaf) or index.groups[one] is index.groups[leaf] for one in setting.nearby)
    return any(is_alike) or (setting.search.quantity(leaf) >= FULLY and not setting.search.unsaid_row(leaf))


def _is_firm(setting: Setting, leaf: int) -> bool:
    """A figure may well differ from one sample, or from a summary that was worked out in another way.

    A median of rows may leave out the failed ones without saying so, unless the document shows what it takes in.
    """
    index, ledger = setting.search.index, setting.ledger
    field, group = index.fields[leaf], index.groups[leaf]
    if setting.search.is_sample(leaf) or field.aggregate in PERCENTILES:
        return False
    if not field.aggregate or not group.is_set or group in ledger.records_shown or field in ledger.fields_shown:
        return True
    if group.names and setting.search.unsaid_row(leaf) > 0:
        return False
    narrower = (one for one in index.children[group.parent] if one.is_set and len(one.names) > len(group.names))
    return next(narrower, None) is None


def _is_a_result(setting: Setting, leaf: int) -> bool:
    """A README may well show other settings than some configuration file has. Measurements have more digits."""
    index, ledger = setting.search.index, setting.ledger
    path = index.groups[leaf].path
    if chance.telling(index.values[leaf]) == 1 or not path:
        return True
    is_round = chance.stored_digits(index.values[leaf]) < 2  # any document says 1 or 60 somewhere
    is_stated_elsewhere = leaf in ledger.shown and not is_round and not path.endswith(_SETTINGS)
    is_in_a_quoted_record = setting.is_beside(leaf) and chance.telling(index.values[leaf]) > 0
    return is_stated_elsewhere or is_in_a_quoted_record or ledger.quoted[setting.mention.figure.path, path] >= 1


def _best_named(setting: Setting, pool: Sequence[Candidate]) -> list[Candidate]:
    """The leaves that the words and the neighbours point to most, with those that come close."""
    search, shown = setting.search, setting.ledger.shown
    ranked = sorted(
        (
            one._replace(score=one.score + _BESIDE * setting.is_beside(one.leaf) + _SHOWN * (one.leaf in shown))
            for one in pool
            if not setting.is_taken(one.leaf) and (one.leaf in shown or not search.is_sample(one.leaf))
        ),
        key=lambda one: -one.score,
    )
    return [one for one in ranked if one.score >= ranked[0].score - OUTNAMED_BY_KIN]


def _is_plainly_labelled(setting: Setting, best: Sequence[Candidate]) -> bool:
    """Whether the figure's clause names one value, all of it, and says nothing else."""
    search, mention, found = setting.search, setting.mention, best[0]
    first, last = pair_of(mention)
    if mention.table or mention.joint or (last is not first and last.joint != "±"):
        return False
    if any(abs(one.value - found.value) > abs(found.value) / 1000 for one in best):
        return False
    group = search.index.groups[found.leaf]
    is_in_record = setting.is_beside(found.leaf)
    if search.quantity(found.leaf) < (PARTLY if is_in_record and mention.figure.before.endswith(("=", ":")) else FULLY):
        return False
    over_it = " ".join((mention.passage.lead, *mention.passage.headings))
    if says(over_it, words.DOUBT) or says(mention.figure.before[-30:] + mention.figure.after[:30], words.COMPARING):
        return False
    distinguishing = (name for outer in group.lineage() if outer.siblings > 1 for name in outer.names)
    heard = [name.heard(search.weights) for name in distinguishing]
    if any(
        unsaid > 0 or strength < _IN_SENTENCE * group.is_set
        for strength, unsaid in heard
        if group.is_set or not is_in_record
    ):
        return False
    account = setting.ledger.wording.account(mention, search.index.expression(found.leaf), found.leaf)
    is_close = 1 / _NEAR_STALE < found.value / (search.shown or 1) < _NEAR_STALE
    is_known = is_close and (is_in_record or found.leaf in setting.ledger.shown)
    return not account.qualifiers and (not account.loose or (is_known and words.DOUBT.isdisjoint(account.loose)))


def _is_in_its_unit(setting: Setting, found: Candidate) -> bool:
    """£69 an order is no number of orders, and 3.6 GHz no time."""
    mention, field = setting.mention, setting.search.index.fields[found.leaf]
    first = setting.ledger.fields_shown.get(field)
    if first and not first.table:
        return (first.unit.kind, _currency(first)) == (mention.unit.kind, _currency(mention))
    return not (mention.unit.kind or _currency(mention)) or field.unit.kind != "" or not field.is_nameless


def _currency(mention: Mention) -> str | None:
    return words.CURRENCIES.get(mention.figure.number.unit or "")


def _is_rescaled(setting: Setting, found: Candidate) -> bool:
    """Whether a figure has a value's digits in another magnitude, as s for ms, although both state their unit."""
    mention, index = setting.mention, setting.search.index
    is_stated = mention.unit.kind == index.fields[found.leaf].unit.kind != ""
    is_stated = is_stated or index.fields[found.leaf].name.words[-1:] == (_currency(mention),)
    low, high = chance.span(mention.figure)
    has_its_digits = any(low <= found.value * 1000.0**power <= high for power in (-2, -1, 1, 2))
    return is_stated and has_its_digits and chance.digits(mention.figure) > 2


def _may_be_meant(setting: Setting, hit: Candidate) -> bool:
    """A stored value that gives the figure may be its source, under a name that was not understood."""
    search = setting.search
    is_stored = not search.index.fields[hit.leaf].aggregate and not search.is_sample(hit.leaf)
    return is_stored and hit.leaf not in setting.ledger.shown and not rivalry(setting, hit).is_decisive


def blame_by_wording(setting: Setting, pool: Sequence[Candidate]) -> None:
    search, ledger = setting.search, setting.ledger
    best = [] if search.mention.table or search.mention.joint else _best_named(setting, pool)
    if not best or best[0].fits or not _is_plainly_labelled(setting, best):
        return
    if chance.digits(search.figure) > 2 and any(_may_be_meant(setting, one) for one in search.hits):
        return
    found, unit, field = best[0], search.mention.unit, search.index.fields[best[0].leaf]
    if unit == MULTIPLE and not is_ratio(search.index, found.leaf):
        return
    is_share = unit == PERCENT and not spelt(words.SHARES).isdisjoint(field.name.words)
    is_telling = search.figure.number.step < 1 or chance.digits(search.figure) > 1
    reach = _LIKE_SIZE if is_telling else _LIKE_SIZE_IF_ROUND
    is_near = 1 / reach < abs(found.value / (search.shown or 1)) < reach and _is_in_its_unit(setting, found)
    if (is_share or is_near or _is_rescaled(setting, found)) and may_be_blamed(setting, found):
        ledger.tie_leaf(search.mention, found, "names agree")
        # If `purity` is given as one value and `recycled purity` as another, the data's `purity` is the first.
        for other in ledger.shown.get(found.leaf, ())[:_MOST_RIVALS]:
            if not other.table and ledger.is_right(other) and ledger.wording.modifies(other, found.leaf):
                ledger.doubt(other)


def match_bound(setting: Setting, pool: Sequence[Candidate]) -> None:
    """A bound is tied to the value that it names. If it names several, it must hold for each."""
    search, figure, best = setting.search, setting.mention.figure, _best_named(setting, pool)
    if not best or search.quantity(best[0].leaf) < FULLY or search.index.fields[best[0].leaf].is_key:
        return
    limit, is_upper = float(figure.number.value), figure.interval.low is None
    equals = [one for one in best if one.score >= best[0].score - TIED]
    closest = (max if is_upper else min)(equals, key=lambda one: one.value)
    holds = closest.value <= limit if is_upper else closest.value >= limit
    is_close = abs(closest.value - limit) <= abs(limit) * _ROOM_OF_A_BOUND
    is_precise = chance.digits(figure) > 2 or (chance.digits(figure) > 1 and figure.number.step < 1)
    if holds and is_precise and abs(closest.value - limit) > figure.number.step:
        return  # "above 98.5%" is worded from a value that is just above it, so this one is not meant
    is_symbol = not figure.before[-1:].isalpha()
    is_beside = is_symbol and setting.is_beside(closest.leaf)
    is_likely = holds and (is_beside or is_close) and not near(search.mention, words.DOUBT - {"above", "below"})
    may_be_tied = holds or (is_symbol and _is_a_result(setting, closest.leaf))
    if is_likely or (may_be_tied and _is_plainly_labelled(setting, best)):
        setting.ledger.tie_leaf(search.mention, closest, "names agree")
