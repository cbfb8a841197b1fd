"""What speaks for and against a leaf as the source of a figure, whatever its digits are.

The candidates of a figure have few records and fields between them, so the signs of each are worked out once.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from math import log

from relcon.figures import chance, words
from relcon.figures.context import near, pair_of, says
from relcon.figures.derive import compares
from relcon.figures.find import Mention
from relcon.figures.index import PORTION, Field, Group, Index
from relcon.figures.ledger import Ledger
from relcon.figures.names import Weights, spelt, words_of
from relcon.figures.scales import MULTIPLE, PERCENT, PLAIN
from relcon.figures.search import TIED, Candidate, Search
from relcon.figures.spreads import spread_words
from relcon.figures.surroundings import MOST_BESIDE, Surroundings
from relcon.figures.weighing import Signs

_MOST_FELLOWS = 60
_IN_CLAUSE, _IN_LABEL = 0.7, 0.85  # the least weight of a word in each
_RATIOS = words.RATIOS | words.SLOWER
_AIMS, _CITED = words.AIMS | words.STANDARDS, words.CITED | words.REPORTING
_EARLIER_VALUE = r"(?:\b(?:up|down)|%|\d) from ?[$€£]?$"
_CERTAIN_HIT = 2  # rows of a column that give a figure by chance, if all are of its size


def nearest_words(mention: Mention) -> set[str]:
    figure = mention.figure
    return set(words_of(f"{figure.before[-50:]} {figure.after[:30]} {mention.row_label} {mention.heading}"))


def is_ratio(index: Index, leaf: int) -> bool:
    return not spelt(_RATIOS).isdisjoint(index.words(leaf))


class Setting(Surroundings):
    """The signs of each explanation of one figure."""

    def __init__(self, search: Search, ledger: Ledger, neighbours: Sequence[Mention]) -> None:
        super().__init__(search, ledger, neighbours)
        index, mention = search.index, search.mention
        self._section = mention.passage.headings
        self._records_nearby = {index.groups[leaf] for leaf in self.nearby}
        self._marks_nearby = {index.fields[leaf].mark for leaf in self.nearby}
        self._marks_stated = {index.fields[leaf].mark for leaf in self.stated}
        self._files_stated = {group.path for group in self._records_stated}
        self._label_words = {word for word, weight in search.weights.items() if weight >= _IN_LABEL}
        in_clause = [(word, weight) for word, weight in search.weights.items() if weight >= _IN_CLAUSE]
        self._rows_said = [(word, weight) for word, weight in in_clause if word in index.groups_called]
        self._fields_said = [(word, weight) for word, weight in in_clause if word in index.fields_called]
        self._counted = {word for word in words_of(mention.figure.number.word) if word in index.fields_called}
        self._is_spread_asked = mention.joint == "±" or not spelt(words.SPREAD).isdisjoint(search.weights)
        self._is_bare = mention.unit == PLAIN and search.figure.number.step >= 1
        self._odds, self._compares = chance.odds(search.figure), compares(mention)
        self._echoes: dict[str, float] = {}
        self._fellows: dict[tuple[Field | Group, float], list[tuple[float, list[int]]]] = {}
        self._of_places: dict[Group | Field, Signs] = {}
        self._of_sources: dict[Group | tuple[Field, float], Signs] = {}

    @cached_property
    def said(self) -> set[str]:
        mention = self.mention
        return set(words_of(f"{mention.figure.before} {mention.figure.after} {mention.row_label} {mention.heading}"))

    @cached_property
    def _nearest(self) -> set[str]:
        return nearest_words(self.mention)

    @cached_property
    def _best_score(self) -> float:
        fields = self.search.index.fields
        like = (one for one in self.search.named if self.search.is_like_in_size(one) and not fields[one.leaf].is_key)
        return next((one.score for one in like if not self.is_taken(one.leaf)), 0.0)

    @cached_property
    def title(self) -> Weights:
        return self.search.index.vocabulary.weights(" ".join(self._section[:1]))

    @cached_property
    def _like(self) -> list[float]:
        """For each well-named value of the figure's size, its best score, negated to be in ascending order."""
        low, high = chance.neighbourhood(self.search.figure)
        best = {one.value: -one.score for one in reversed(self.search.named) if low <= abs(one.value) <= high}
        return sorted(best.values())

    def other_rows_said(self, own: set[str]) -> float:
        """How much its clause says of rows that a source has nothing of."""
        return min(sum([weight for word, weight in self._rows_said if word not in own]), 3)

    def other_fields_said(self, own: set[str]) -> float:
        return min(sum([weight for word, weight in self._fields_said if word not in own]), 3)

    def _echo(self, label: str) -> float:
        """How much of a table's label the sentence repeats."""
        if label not in self._echoes:
            named = words_of(label.partition(" (")[0])
            self._echoes[label] = len(self.said.intersection(named)) / len(named) if named else 0
        return self._echoes[label]

    def of_repeat(self, first: Mention) -> Signs:
        """For saying again what another figure says."""
        return {
            "same words nearby": min(len(self._nearest & nearest_words(first)), 3) / 3,
            "same unit shown": first.unit == self.mention.unit != PLAIN,
            "same step shown": first.figure.number.step == self.mention.figure.number.step,
            "shown in a sentence": not first.table,
            "label of its cell": (self._echo(first.row_label) + self._echo(first.heading)) / 2,
        }

    def of_place(self, leaf: int) -> Signs:
        """How well the words name a leaf, and whether the document draws on its surroundings."""
        search, ledger, known = self.search, self.ledger, self._of_places
        field, group, said = search.index.fields[leaf], search.index.groups[leaf], search.quantity(leaf)
        if group not in known:
            known[group] = self._of_record(leaf)
        if field not in known:
            known[field] = self._of_field(field)
        return {
            **known[group],
            **known[field],
            "shown": leaf in ledger.shown,
            "shown in section": (self._section, leaf) in ledger.drawn_on,
            "names": max(min(search.score(leaf), 3), -2),
            "quantity said": said,
            "quantity unsaid": said == 0 and field not in ledger.fields_shown,
            "single sample": search.is_sample(leaf),
            "summary of some rows": field.aggregate != "" and group.is_set and _has_names(group),
            "earlier edition": ledger.objections.editions.is_superseded(leaf),
        }

    def _of_record(self, leaf: int) -> Signs:
        """The signs of a place that all leaves of this one's record have."""
        search, ledger, group = self.search, self.ledger, self.search.index.groups[leaf]
        has_names, row = _has_names(group), ledger.records_shown.get(group)
        unsaid = search.unsaid_row(leaf) if has_names else 0
        names = [name for one in group.lineage() for name in one.names]
        unheard = [name in ledger.spoken_of for name in names if name.heard(search.weights)[1] == 1]
        quoted = ledger.quoted.get((search.figure.path, group.path))
        return {
            "names unsaid": min(unheard.count(False), 3),
            "names understood": min(unheard.count(True), 3),
            "record in section": (self._section, group) in ledger.drawn_on,
            "file in section": (self._section, group.path) in ledger.drawn_on,
            "record in paragraph": group in self._records_nearby,
            "row said": has_names - unsaid,
            "row unsaid": unsaid and unsaid * log(min(max(group.siblings, 2), 200)),
            "record shown": row is not None,
            "file quoted": min(quoted, 2) / 2 if quoted else 0,
            "file never quoted": quoted is None,
            "named in the title": not self.title.keys().isdisjoint([word for name in names for word in name.words]),
            "label of its row": self._echo(row.row_label) if row else 0,
        }

    def _of_field(self, field: Field) -> Signs:
        search, column = self.search, self.ledger.fields_shown.get(field)
        asked = words.AGGREGATE_WORDS.get(field.aggregate, field.aggregate) in search.weights
        return {
            "field in section": (self._section, field) in self.ledger.drawn_on,
            "field in paragraph": field.mark in self._marks_nearby,
            "values in field": log(len(search.index.leaves_in[field])),
            "summary": field.aggregate not in ("", "count", PORTION),
            "summary not asked for": field.aggregate not in ("", "count", "mean", PORTION) and not asked,
            "field shown": column is not None,
            "heading of its column": self._echo(column.heading) if column else 0,
        }

    def of_leaf(self, found: Candidate) -> Signs:
        """For a leaf's own value being the source."""
        search, index, unit, leaf = self.search, self.search.index, self.mention.unit, found.leaf
        field, group, stored, own = index.fields[leaf], index.groups[leaf], index.values[leaf], index.words(leaf)
        factor, size, known = float(found.factor), abs(stored), self._of_sources
        is_count = self._is_bare and stored.is_integer()
        if group not in known:
            known[group] = self._of_record_as_source(group)
        if (field, factor) not in known:
            known[field, factor] = self._of_field_as_source(field, factor)
        signs = self.of_place(leaf)
        signs |= known[group]
        signs |= known[field, factor]
        signs |= {
            "outnamed": min(max(self._best_score - found.score, 0), 3),
            "as well named": log(1 + bisect_right(self._like, TIED - found.score)),
            "name in its label": not self._label_words.isdisjoint(own),
            "other rows said": self.other_rows_said(own),
            "other fields said": self.other_fields_said(own),
            "multiple of no ratio": unit == MULTIPLE and not is_ratio(index, leaf),
            "comparison of no ratio": self._compares and unit != MULTIPLE and not is_ratio(index, leaf),
            "another statistic": search.asks_for_another_statistic(leaf),
            "spread not asked for": not self._is_spread_asked and bool(spread_words(index, leaf)),
            # In `37 patients` the word after the figure names a field, and the leaf may be of another.
            "counts something else": unit.kind == field.unit.kind == "" and not self._counted <= own,
        }
        signs |= {
            "count of things": is_count and factor == 1,
            "count of a fraction": self._is_bare and not is_count and search.figure.number.step == 1,
            "sum of counts": is_count and field.aggregate == "sum",
            "one of many keys": field.is_key and group.siblings > MOST_BESIDE / 2,
            "fellow in its column": self._fellow(leaf, factor, field, index.leaves_in[field]),
            "fellow in its record": self._fellow(leaf, factor, group, group.leaves),
            "bound to occur": self._is_bound_to_occur(leaf),
            "stored values like it": 0 if field.aggregate else log(1 + index.stored_between(size / 1.2, size * 1.2)),
            "setting": chance.telling(stored) == 0,
            "taken": self.is_taken(leaf),
        }
        if showing := self.ledger.shown.get(leaf):
            closest = max(map(self.of_repeat, showing[:2]), key=lambda one: sum(one.values()))
            signs |= closest
        return signs

    def _of_record_as_source(self, group: Group) -> Signs:
        is_beside, others = group in self._records_stated, self._other_labels
        return {
            "record in sentence": is_beside,
            "size of that record": log(len(group.leaves)) if is_beside else 0,
            "record's neighbour in sentence": any(_are_close(one, group) for one in self._records_stated),
            "file in sentence": group.path in self._files_stated,
            "row of another label": bool(others) and any(not others.isdisjoint(one.words) for one in group.names),
        }

    def _of_field_as_source(self, field: Field, factor: float) -> Signs:
        mention, unit, column = self.mention, self.mention.unit, self.ledger.fields_shown.get(field)
        is_range, kind = pair_of(mention)[1].joint == "range", field.unit.kind
        return {
            "same kind of unit": unit.kind == kind != "",
            "unit dropped": not unit.kind and kind != "",
            "unit added": unit.kind not in ("", "percent", "multiple") and not kind,
            "unit of nothing": unit.kind not in ("", "percent") and column is None and not kind and factor == 1,
            "scale guessed": abs(factor) != 1 and unit != PERCENT and not (unit.kind and kind),
            "percent of no share": unit == PERCENT != field.unit and abs(factor) == 1,
            "count of rows": field.aggregate == "count",
            "end of a range": is_range and field.aggregate == ("max" if mention.joint else "min"),
            "shown in another unit": column is not None and column.unit.kind != unit.kind and unit.kind != "",
            "another unit than shown": column is not None and _is_in_another_unit(column, mention),
            "shown on another scale": column is not None and _is_rescaled(self.ledger, column, mention, factor),
            "names its row": field.is_key,
            "field in sentence": field.mark in self._marks_stated,
            "field of another label": not self._other_labels.isdisjoint(field.name.words),
        }

    def _fellow(self, leaf: int, factor: float, place: Field | Group, leaves: Sequence[int]) -> float:
        """How unlikely it is that an open figure beside this one is among the other leaves of a place, if it is."""
        if not self._open or len(leaves) > _MOST_FELLOWS:
            return 0
        if (place, factor) not in self._fellows:
            stored = self.search.index.values
            self._fellows[place, factor] = [
                (max(-log(odds * len(leaves)), 0), giving)
                for (low, high), odds in self._open
                if (giving := [one for one in leaves if low <= stored[one] * factor <= high])
            ]
        return min(sum([rarity for rarity, giving in self._fellows[place, factor] if giving != [leaf]]), 7) / 5

    @cached_property
    def _open(self) -> list[tuple[tuple[float, float], float]]:
        mention = self.mention
        beside = (one for one in self.beside if one not in self.ledger.links)
        alike = (one.figure for one in beside if one.figure.text != mention.figure.text)
        return [(chance.span(figure), chance.odds(figure)) for figure in alike]

    def _is_bound_to_occur(self, leaf: int) -> bool:
        """Whether it is one of so many rows that one gives the figure, and nothing picks it."""
        search = self.search
        is_crowded = self._odds * len(search.index.leaves_in[search.index.fields[leaf]]) > _CERTAIN_HIT
        return (
            is_crowded and leaf not in self.ledger.shown and not self.is_beside(leaf) and search.unsaid_row(leaf) == 1
        )

    def of_elsewhere(self, with_comparisons: bool) -> Signs:
        """For a source that is not among the candidates, or none at all."""
        mention, figure, ledger = self.mention, self.search.figure, self.ledger
        tied = sum(map(ledger.is_right, self._paragraph))
        low, high = chance.neighbourhood(figure)
        return {
            "elsewhere: compares": self._compares,
            "elsewhere: only leaves": not with_comparisons,
            "elsewhere: only leaves, and compares": not with_comparisons and self._compares,
            "elsewhere: document traced": (ledger.tied_in_prose[figure.path] + 1) / (ledger.in_prose[figure.path] + 3),
            "elsewhere: paragraph traced": (tied + 0.5) / (len(self._paragraph) + 1),
            "elsewhere: said again": ledger.texts[figure.path, figure.text] > 1 and chance.digits(figure) > 1,
            "elsewhere: set-up": says(" ".join(mention.passage.headings[1:]), words.SET_UP),
            "elsewhere: names nothing": 1 - min(max(self._best_score, 0), 2) / 2,
            "elsewhere: unit": mention.unit.kind not in ("", "percent", "multiple"),
            "elsewhere: multiple": mention.unit == MULTIPLE,
            "elsewhere: earlier value": re.search(_EARLIER_VALUE, figure.before[-25:]) is not None,
            "elsewhere: interval": says(pair_of(mention)[0].figure.before[-25:], words.INTERVALS),
            "elsewhere: aim": near(mention, _AIMS, 22),
            "elsewhere: cited": near(mention, _CITED, 90),
            "elsewhere: unrealised": near(mention, words.UNREALISED, 70),
            "elsewhere: money": figure.number.unit in words.CURRENCIES,
            "elsewhere: range": pair_of(mention)[1].joint == "range",
            "elsewhere: percent": mention.unit == PERCENT,
            "elsewhere: whole number": figure.number.step >= 1,
            "elsewhere: hedged": figure.relation != "=",
            "elsewhere: doubtful words": near(mention, words.DOUBT, 30),
            "elsewhere: not measured": says(figure.before[-60:], words.ELSEWHERE),
            "elsewhere: cell": mention.is_value_cell,
            "elsewhere: label": mention.table is not None and not mention.is_value_cell,
            "elsewhere: crowd": log(1 + self.search.index.between(low, high, 1)[1]),
            "elsewhere: sentence traced": bool(self.stated),
        }


def _has_names(group: Group) -> bool:
    return any(name.words for name in group.names)


def _is_in_another_unit(first: Mention, mention: Mention) -> bool:
    """Whether only one of two figures in sentences is an amount of money, or a percentage."""
    if first.table or mention.table:
        return False
    one, other = first.figure.number, mention.figure.number
    return one.percent != other.percent or (one.unit in words.CURRENCIES) != (other.unit in words.CURRENCIES)


def _is_rescaled(ledger: Ledger, first: Mention, mention: Mention, factor: float) -> bool:
    """Whether another figure shows the same field in the same unit, by another factor."""
    link = ledger.links.get(first) if first.unit == mention.unit else None
    return link is not None and abs(float(link.factor)) != abs(factor)


def _are_close(one: Group, other: Group) -> bool:
    return one is not other and (one.parent is other or other.parent is one or one.parent is other.parent is not None)
