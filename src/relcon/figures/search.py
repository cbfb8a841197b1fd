"""The candidates for one figure: the leaves that give its value, and the leaves that its words name."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain, islice
from math import inf
from operator import attrgetter
from typing import NamedTuple

from relcon.documents.units import is_currency
from relcon.figures import chance, words
from relcon.figures.arithmetic import PERCENTILES
from relcon.figures.context import near, pair_of, says
from relcon.figures.find import Mention
from relcon.figures.index import PORTION, Field, Group, Index
from relcon.figures.names import Name, Weights, spelt
from relcon.figures.scales import MULTIPLE, PERCENT, PLAIN, Unit, factors

# Bounds on the work for one figure, whatever the size of the data.
_MOST_BY_VALUE, _MOST_CALLED, _MOST_LEAVES = 40, 200, 40
_BEST_GROUPS, _BEST_FIELDS, _BEST_LEAVES = 8, 10, 48

# What a name scores, next to 1 for a word of the figure's own label.
_UNSAID_GROUP, _UNSAID_FIELD = 0.25, 0.4  # lost for a name that the text does not say
_ASIDE = 0.6  # for a file's name or a second label
_SAME_UNIT = 0.3
_UNASKED = {"": 0.0, "mean": 0.3, "count": 0.3, PORTION: 0.3}  # lost by an aggregate that no word asks for
_UNASKED_OTHERWISE, _UNASKED_SAMPLE = 0.8, 0.4
_ASKED = 0.15  # an aggregate that is asked for still yields to a stored value of that name
_CAPTION, _SENTENCE = 0.3, 0.4  # the least weight of a word in each
_LIKE_SIZE = 12  # a value further off than this factor is another quantity
_LARGEST_SHARE = 10  # such as growth of 950%
FULLY, PARTLY = 0.7, 0.3  # how much of a quantity's name is said: see `Hearing.quantity`
OUTNAMED_BY_KIN = 0.33  # by how much a rival of the same row or column must score higher
TIED = 0.1  # scores this close are equal


Scales = tuple[tuple[Fraction, float], ...]  # each factor, and the same as a float


class Candidate(NamedTuple):
    score: float
    leaf: int
    factor: Fraction
    value: float  # on the figure's scale
    fits: bool


@lru_cache(maxsize=4096)
def _scales(shown: Unit, stored: Unit, in_table: bool) -> Scales:
    return tuple((factor, float(factor)) for factor in factors(shown, stored, in_table))


def _implied_unit(mention: Mention) -> Unit | None:
    """A sentence may give a unit once: "9.04 ms, sd 0.47", or "51.3 against 37.9 ms"."""
    if mention.unit != PLAIN or mention.table or mention.figure.number.step >= 1:
        return None
    other = mention.previous
    while other and other.unit == PLAIN:
        other = other.previous
    other = other or mention.next
    return other.unit if other and other.unit not in (PLAIN, MULTIPLE) else None


class Hearing:
    """How well some words name each leaf."""

    def __init__(self, index: Index, weights: Weights) -> None:
        self.index = index
        self.weights = weights
        self._groups: dict[Group | None, float] = {None: 0.0}
        self._fields: dict[Field, float] = {}
        self._quantities: dict[int, float] = {}
        self._said_of: dict[int, list[tuple[float, tuple[str, ...]]]] = {}

    def group(self, group: Group | None) -> float:
        if (score := self._groups.get(group)) is None:
            assert group is not None
            score = self._groups.get(group.parent) or self.group(group.parent)
            names, unnamed = group.names, 0
            if group.repeat and group.repeat[0] not in self.weights:
                score, names = score - _UNASKED_SAMPLE, [name for name in names if name is not group.repeat[1]]
            for name in names:
                strength, unsaid = name.heard(self.weights)
                score += strength - _UNSAID_GROUP * unsaid
                unnamed += unsaid == 1
            # "By task" does not speak for the rows of one task that goes unnamed.
            for name in () if group.is_set and unnamed else group.asides:
                score += _ASIDE * name.heard(self.weights)[0]
            self._groups[group] = score
        return score

    def field(self, field: Field) -> float:
        if (score := self._fields.get(field)) is None:
            strength, unsaid = field.name.heard(self.weights)
            aside = max([name.heard(self.weights)[0] for name in field.asides]) if field.asides else 0
            score = strength + _ASIDE * aside - _UNSAID_FIELD * unsaid
            if field.is_member and self._is_stray(field):
                score -= _UNASKED_SAMPLE
            if field.aggregate:
                asked = self.weights.get(words.AGGREGATE_WORDS.get(field.aggregate, field.aggregate), 0)
                asked = 0 if field.aggregate in field.name.words else asked
                unasked = 0 if field.is_tabled else _UNASKED.get(field.aggregate, _UNASKED_OTHERWISE)
                score += asked / 2 - _ASKED * (not field.is_tabled) if asked else -unasked
            self._fields[field] = score
        return score

    def score(self, leaf: int) -> float:
        return self.group(self.index.groups[leaf]) + self.field(self.index.fields[leaf])

    def _is_stray(self, field: Field) -> bool:
        return field.is_member and self.weights.keys().isdisjoint(field.label)

    def is_sample(self, leaf: int) -> bool:
        """Whether a leaf is one of a list of numbers, or of one run among several that no word asks for."""
        group: Group | None = self.index.groups[leaf]
        while group and not (group.repeat and group.repeat[0] not in self.weights):
            group = group.parent
        return group is not None or self._is_stray(self.index.fields[leaf])

    def quantity(self, leaf: int) -> float:
        """From 0 to 1, how fully and how nearly the words say what the leaf measures.

        That is its field's name, or its row's where the field is called `value`, `mean` or the like.
        """
        if (said := self._quantities.get(leaf)) is None:
            said = self._quantities[leaf] = self._quantity(self.index.fields[leaf], self.index.groups[leaf])
        return said

    def _quantity(self, field: Field, group: Group) -> float:
        if field.aggregate == "count":
            around = (*field.asides, field.name, *group.names, *(group.parent.names if group.parent else ()))
            files = group.parent.asides if group.parent and group.is_set else ()
            said = (
                self.weights.get(word, 0) for name in (*around, *files) for word in name.words if not word[0].isdigit()
            )
            return max(said, default=0)
        if field.is_nameless or len(group.leaves) == 1:
            return max(map(self._fullness, (field.name, *group.names)))
        if group.parent and group.names and words.CENTRE.issuperset(group.names[0].words):
            return max(map(self._fullness, (field.name, *group.parent.names)))
        return self._fullness(field.name)

    def _fullness(self, name: Name) -> float:
        strength, unsaid = name.heard(self.weights)
        return strength and min(strength, 1) * (1 - unsaid)

    def apart(self, one: int, other: int) -> tuple[float, float]:
        """For each of two leaves, how near the nearest word stands that tells it from the other."""
        return self._nearest(one, other), self._nearest(other, one)

    def singles_out(self, leaf: int, rival: int) -> bool:
        """Whether the figure's own label has a word that a leaf has and its rival lacks."""
        return self._nearest(leaf, rival) == 1

    def _said(self, leaf: int) -> list[tuple[float, tuple[str, ...]]]:
        """The words of a leaf that are said, singly or by their initials, nearest first."""
        if (said := self._said_of.get(leaf)) is None:
            weights, index = self.weights, self.index
            names = (index.fields[leaf].name, *index.groups[leaf].names)
            said = self._said_of[leaf] = [(weights[word], (word,)) for word in index.words(leaf) & weights.keys()]
            said += [(weights[name.initials], name.words) for name in names if name.initials in weights]
            said.sort(reverse=True)
        return said

    def _nearest(self, leaf: int, other: int) -> float:
        theirs = self.index.words(other)
        for weight, said in self._said(leaf):
            if not theirs.issuperset(said):
                return weight
        return 0

    @cached_property
    def _statistics(self) -> set[str]:
        return {word for word in spelt(words.STATISTICS) if self.weights.get(word) == 1}

    def asks_for_another_statistic(self, leaf: int) -> bool:
        """Whether a label says "median", and the leaf is a mean, a maximum or a single sample."""
        if not self._statistics or not self._statistics.isdisjoint(own := self.index.words(leaf)):
            return False
        return self.is_sample(leaf) or not spelt(words.STATISTICS).isdisjoint(own)

    def unsaid_row(self, leaf: int) -> float:
        """The share of its own row's name that the words leave out. 1 for a row with no name."""
        unsaid = [name.heard(self.weights)[1] for name in self.index.groups[leaf].names if name.words]
        return sum(unsaid) / len(unsaid) if unsaid else 1.0

    @cached_property
    def leaves(self) -> list[int]:
        """The leaves of the best-named fields and groups."""
        index = self.index
        said = sorted(self.weights, key=self.weights.__getitem__, reverse=True)
        called = chain.from_iterable(index.fields_called.get(word, ()) for word in said)
        fields = sorted(dict.fromkeys(islice(called, _MOST_CALLED)), key=self.field, reverse=True)[:_BEST_FIELDS]
        found: dict[int | None, None] = {}
        for field in fields:
            found |= dict.fromkeys(index.leaves_in[field][: _MOST_LEAVES // (4 if field.aggregate else 1)])
        marks = [field.mark for field in fields]
        for group in self.best_groups:
            found |= dict.fromkeys(group.leaves[:_MOST_LEAVES])
            found |= dict.fromkeys(map(index.leaves_by_field(group).get, marks))
        return [leaf for leaf in found if leaf is not None]

    @cached_property
    def best_groups(self) -> list[Group]:
        lists = sorted((self.index.groups_called.get(word, []) for word in self.weights), key=len)
        called = dict.fromkeys(islice(chain.from_iterable(lists), _MOST_CALLED))
        best = sorted(called, key=self.group, reverse=True)[:_BEST_GROUPS]
        for _ in range(2):
            below = (child for group in best for child in self.index.children.get(group, ())[:_BEST_GROUPS])
            best = list(dict.fromkeys([*best, *sorted(below, key=self.group, reverse=True)[:_BEST_GROUPS]]))
        return best


class Search(Hearing):
    def __init__(self, index: Index, mention: Mention, weights: Weights) -> None:
        super().__init__(index, weights)
        self.mention = mention
        self.figure = mention.figure
        self._low, self._high = chance.span(self.figure)
        self.shown = float(self.figure.number.value)
        size, reach = abs(self.shown), 5 * float(self.figure.number.step)
        self._least_like, self._most_like = size / _LIKE_SIZE - reach, size * _LIKE_SIZE + reach
        self._candidates: dict[int, Candidate | None] = {}
        # A bare 0 or 3 counts something: it is not what 0.04 or 2.9 is rounded to.
        is_bare = mention.unit == PLAIN and self.figure.relation != "about" and self.figure.number.step == 1
        self._must_be_exact = is_bare and abs(self.shown) < 10
        self._is_bracketed = self.figure.number.is_bracketed
        self._is_telling = chance.digits(self.figure) > 1
        self._scales: dict[Field, Scales] = {}
        # `77.2 mIoU` may be a share of 0.772, and a cell may leave its unit to the caption.
        self._may_lack_unit = mention.is_value_cell or (self.figure.number.step < 1 and chance.digits(self.figure) > 2)
        self._implied = _implied_unit(mention)

    def _scales_for(self, stored: Unit) -> Scales:
        own = _scales(self.mention.unit, stored, self._may_lack_unit)
        return tuple(dict.fromkeys(own + _scales(self._implied, stored, False))) if self._implied else own

    @cached_property
    def may_drop_sign(self) -> bool:
        return self.figure.text[:1].isdigit() and near(self.mention, words.DECLINE)

    def _factors(self, field: Field) -> Scales:
        if (found := self._scales.get(field)) is None:
            allowed = self._scales_for(field.unit)
            if field.unit.kind and not self.mention.unit.kind and is_currency(self.figure.number.unit or ""):
                allowed = ()  # $1,100 per kW is no number of kW
            elif field.aggregate == "count" or (field.is_key and not field.unit.kind):
                allowed = () if self.mention.unit.kind and not field.is_key else allowed[:1]
            elif (field.aggregate in PERCENTILES and field.aggregate not in self.weights) or (
                field.aggregate == PORTION and self.mention.unit.kind not in ("percent", "")
            ):
                allowed = ()
            found = self._scales[field] = allowed
        return found

    def candidate(self, leaf: int, factor: Fraction | None = None) -> Candidate | None:
        """A leaf on the scale that brings it nearest to the figure, if it can be the same kind of quantity."""
        index, unit, shown = self.index, self.mention.unit, self.shown
        field, stored = index.fields[leaf], index.values[leaf]
        scales = self._factors(field) if factor is None else ((factor, float(factor)),)
        if not scales:
            return None
        if len(scales) > 1 and unit is PLAIN:
            scales = scales[:1] if field.unit.is_plain and not (self._is_telling and abs(stored) <= 1) else scales
        elif factor is None and unit is PERCENT and field.unit is not PERCENT:
            # 0.338% does not state the share 0.338, and 45 is no share.
            scales = scales[:1] if abs(stored) <= 1 else scales[1:] if abs(stored) > _LARGEST_SHARE else scales
        best, least = None, inf
        for option, multiple in scales:
            value = stored * multiple
            if (value < 0 < shown and self.may_drop_sign) or (value > 0 and self._is_bracketed):
                option, value = -option, -value
            if self._low <= value <= self._high and (factor or not self._must_be_exact or value == shown):
                best = option, value, True
                break
            ratio = abs(value / shown) if value and shown else 1e9
            if (distance := ratio if ratio >= 1 else 1 / (ratio or 1e-300)) < least:
                best, least = (option, value, False), distance
        if best is None:
            return None
        score = self.group(index.groups[leaf]) + self.field(field)
        return Candidate(score + _SAME_UNIT if unit.kind == field.unit.kind != "" else score, leaf, *best)

    def candidates(self, leaves: Iterable[int]) -> list[Candidate]:
        """Best first."""
        wanted, known = set(leaves), self._candidates
        for leaf in wanted.difference(known):
            known[leaf] = self.candidate(leaf)
        return sorted(filter(None, map(known.get, sorted(wanted))), key=attrgetter("score"), reverse=True)

    def is_like_in_size(self, candidate: Candidate) -> bool:
        return self._least_like <= abs(candidate.value) <= self._most_like

    @cached_property
    def _multiples(self) -> list[float]:
        scales = (one for unit in self.index.units for one in self._scales_for(unit))
        return list(dict.fromkeys(multiple for _, multiple in scales))

    @cached_property
    def named(self) -> list[Candidate]:
        groups, fields = self.index.groups, self.index.fields
        usable = {one: self.field(one) for one in set(map(fields.__getitem__, self.leaves)) if self._factors(one)}
        scores = {
            leaf: self.group(groups[leaf]) + usable[fields[leaf]] for leaf in self.leaves if fields[leaf] in usable
        }
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        # Summaries are many, and must not crowd out what the data itself holds.
        stored = [leaf for leaf in ranked if not self.index.fields[leaf].aggregate]
        return self.candidates([*ranked[: _BEST_LEAVES // 2], *stored[:_BEST_LEAVES]])

    @cached_property
    def hits(self) -> list[Candidate]:
        """The leaves that give the figure, best named first."""
        low, high = sorted((abs(self._low), abs(self._high)))
        low = 0 if self._low < 0 < self._high else low
        leaves: list[int] = []
        for multiple in self._multiples:
            sample, count = self.index.between(low / multiple, high / multiple, _MOST_BY_VALUE)
            leaves += sample
            if count > len(sample):
                leaves += [one.leaf for one in self.named if one.fits]
        hits = [one for one in self.candidates(leaves) if one.fits]
        if self.mention.joint == "±":
            hits = [one for one in hits if not self.is_sample(one.leaf)]
        return [one for one in hits if not self.is_alias(one, hits)]

    def _asks_for(self, field: Field) -> bool:
        """A caption may say what a table's samples were reduced to. Only nearer words can pick one of many rows."""
        is_of_samples = field.aggregate == "median" or field.steps.endswith("*")
        return self.weights.get(field.aggregate, 0) >= (_CAPTION if is_of_samples else _SENTENCE)

    def is_alias(self, hit: Candidate, hits: list[Candidate]) -> bool:
        """A maximum that no word asks for is some row's value again, without the name that may speak against it."""
        index, field = self.index, self.index.fields[hit.leaf]
        if field.aggregate not in ("min", "max", "median") or self._asks_for(field) or field.is_tabled:
            return False
        if field.aggregate != "median":
            first, last = pair_of(self.mention)
            return last.joint != "range" or says(first.figure.before[-12:], words.INTERVALS)
        same = (one.leaf for one in hits if one.value == hit.value and not self.is_sample(one.leaf))
        rows = (index.groups[leaf] for leaf in same if not index.fields[leaf].aggregate)
        return any("=" in row.step and not says(row.step, words.REPEAT_COLUMNS) for row in rows)
