"""What speaks for and against a leaf as the source of a figure, whatever its digits are."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import log

from relcon.figures import chance, words
from relcon.figures.clauses import closing_phrase, own_phrase
from relcon.figures.context import near, pair_of, says
from relcon.figures.derive import compares
from relcon.figures.find import Mention
from relcon.figures.index import PORTION, Group, Index
from relcon.figures.ledger import Ledger
from relcon.figures.names import Weights, spelt, words_of
from relcon.figures.scales import MULTIPLE, PERCENT, PLAIN
from relcon.figures.search import TIED, Candidate, Search
from relcon.figures.spreads import spread_words
from relcon.figures.weighing import Signs

_MOST_BESIDE = 80  # leaves of a neighbour's record
_MOST_FELLOWS = 60
_SAME_VALUE = 1e-4
_IN_CLAUSE = 0.7  # the least weight of a word there
_EARLIER_VALUE = r"(?:\b(?:up|down)|%|\d) from ?[$€£]?$"
_CERTAIN_HIT = 2  # rows of a column that give a figure by chance, if all are of its size


def nearest_words(mention: Mention) -> set[str]:
    figure = mention.figure
    return set(words_of(f"{figure.before[-50:]} {figure.after[:30]} {mention.row_label} {mention.heading}"))


def _label(mention: Mention) -> str:
    return f"{own_phrase(mention.figure.before)} {closing_phrase(mention.figure.after)}"


def is_ratio(index: Index, leaf: int) -> bool:
    return not spelt(words.RATIOS | words.SLOWER).isdisjoint(index.words(leaf))


class Setting:
    """A figure among its neighbours, with the sources that those have so far."""

    def __init__(self, search: Search, ledger: Ledger, neighbours: Sequence[Mention]) -> None:
        self.search, self.ledger, self.mention = search, ledger, search.mention
        mention, index = search.mention, search.index
        self.stated: list[int] = []  # by its sentence, or its row
        self.nearby: list[int] = []  # by its paragraph, or its column
        self._scales: dict[str, Fraction] = {}  # by which its sentence shows each field in its unit
        self._taken: list[float] = []
        self.compared: list[tuple[int, int]] = []  # by the other comparisons in its paragraph
        for other in neighbours:
            if other is mention or other.table is not mention.table or other not in ledger.links:
                continue
            is_in_paragraph = other.at[1] == mention.at[1] if mention.table else other.passage == mention.passage
            if (leaf := ledger.leaf(other)) is None:
                a, b = ledger.operands.get(other, (None, None))
                self.compared += [(a, b)] if a is not None and b is not None and is_in_paragraph else []
            elif other.at[0] == mention.at[0] if mention.table else other.sentence == mention.sentence:
                self.stated.append(leaf)
                self._scales |= (
                    {index.fields[leaf].steps: ledger.links[other].factor} if other.unit == mention.unit else {}
                )
                self._taken += [index.values[leaf]] if not _restates(mention, other) else []
            elif is_in_paragraph:
                self.nearby.append(leaf)
        self.nearby += chain.from_iterable(self.compared)
        self.beside = [one for one in neighbours if one is not mention and one.sentence == mention.sentence]
        self._paragraph = [one for one in neighbours if one is not mention and one.passage == mention.passage]
        self._echoes: dict[str, float] = {}

    def leaves(self) -> list[int]:
        """Those beside the neighbours' sources: in the same record, or the same field of the next."""
        index, sources = self.search.index, [*self.nearby[-2:], *self.stated]
        groups = dict.fromkeys(index.groups[one] for one in sources)
        beside = [leaf for group in groups for leaf in group.leaves[:_MOST_BESIDE]]
        return beside + [kin for one in sources[-2:] for kin in index.next_of_kin(one)]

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
    def _like(self) -> list[tuple[float, float]]:
        """The score and the value of each well-named leaf of the figure's size."""
        low, high = chance.neighbourhood(self.search.figure)
        return [(one.score, one.value) for one in self.search.named if low <= abs(one.value) <= high]

    def is_on_another_scale(self, found: Candidate) -> bool:
        """A kilobyte is 1000 or 1024 bytes, but not both in one sentence."""
        scale = self._scales.get(self.search.index.fields[found.leaf].steps)
        return scale is not None and abs(scale) != abs(found.factor)

    def is_beside(self, leaf: int) -> bool:
        """Whether another figure of the sentence comes from its record."""
        groups = self.search.index.groups
        return any(groups[one] is groups[leaf] for one in self.stated)

    def is_taken(self, leaf: int) -> bool:
        """What another figure of the sentence states is not what this one means."""
        value = self.search.index.values[leaf]
        return any(abs(value - other) <= abs(other) * _SAME_VALUE for other in self._taken)

    @cached_property
    def _other_labels(self) -> set[str]:
        """The data's words in the phrases of the sentence's other figures of this kind, and not in this one's."""
        mention, weights = self.mention, self.search.index.vocabulary.weights
        alike = (one for one in self.beside if one.unit.kind == mention.unit.kind and one not in pair_of(mention))
        said = {word for one in alike for word in weights(_label(one))}
        return said - weights(_label(mention)).keys() if said else said

    def is_in_another_label(self, leaf: int, rival: int) -> bool:
        index = self.search.index
        return not self._other_labels.isdisjoint(index.words(leaf) - index.words(rival))

    @cached_property
    def _near_words(self) -> dict[str, float]:
        return {word: weight for word, weight in self.search.weights.items() if weight >= _IN_CLAUSE}

    def unexplained(self, own: set[str], called: Container[str]) -> float:
        """How much its clause says of rows, or of fields, that a source has nothing of."""
        return min(sum(weight for word, weight in self._near_words.items() if word in called and word not in own), 3)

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
            "same unit shown": float(first.unit == self.mention.unit != PLAIN),
            "same step shown": float(first.figure.number.step == self.mention.figure.number.step),
            "shown in a sentence": float(not first.table),
            "label of its cell": (self._echo(first.row_label) + self._echo(first.heading)) / 2,
        }

    def of_place(self, leaf: int) -> Signs:
        """How well the words name a leaf, and whether the document draws on its surroundings."""
        search, ledger, index = self.search, self.ledger, self.search.index
        field, group = index.fields[leaf], index.groups[leaf]
        has_names = any(name.words for name in group.names)
        unsaid = search.unsaid_row(leaf) if has_names else 0
        asked = words.AGGREGATE_WORDS.get(field.aggregate, field.aggregate) in search.weights
        said = search.quantity(leaf)
        row, column = ledger.records_shown.get(group), ledger.fields_shown.get(field)
        section, names = self.mention.passage.headings, [name for one in group.lineage() for name in one.names]
        unheard = [name for name in names if name.heard(search.weights)[1] == 1]
        return {
            "names unsaid": min(sum(name not in ledger.spoken_of for name in unheard), 3),
            "names understood": min(sum(name in ledger.spoken_of for name in unheard), 3),
            "shown in section": float((section, leaf) in ledger.drawn_on),
            "record in section": float((section, group) in ledger.drawn_on),
            "field in section": float((section, field) in ledger.drawn_on),
            "file in section": float((section, group.path) in ledger.drawn_on),
            "record in paragraph": float(any(index.groups[one] is group for one in self.nearby)),
            "field in paragraph": float(any(index.fields[one].mark == field.mark for one in self.nearby)),
            "quantity unsaid": float(said == 0 and column is None),
            "names": max(min(search.score(leaf), 3), -2),
            "quantity said": said,
            "row said": float(has_names) - unsaid,
            "row unsaid": unsaid * log(min(max(group.siblings, 2), 200)),
            "values in field": log(len(index.leaves_in[field])),
            "single sample": float(search.is_sample(leaf)),
            "summary": float(field.aggregate not in ("", "count", PORTION)),
            "summary not asked for": float(field.aggregate not in ("", "count", "mean", PORTION) and not asked),
            "summary of some rows": float(field.aggregate != "" and has_names and group.is_set),
            "shown": float(leaf in ledger.shown),
            "record shown": float(row is not None),
            "field shown": float(column is not None),
            "file quoted": min(ledger.quoted.get((search.figure.path, group.path), 0), 2) / 2,
            "file never quoted": float((search.figure.path, group.path) not in ledger.quoted),
            "earlier edition": float(ledger.wording.editions.is_superseded(leaf)),
            "named in the title": float(
                not self.title.keys().isdisjoint(word for name in names for word in name.words)
            ),
            "label of its row": self._echo(row.row_label) if row else 0,
            "heading of its column": self._echo(column.heading) if column else 0,
        }

    @cached_property
    def title(self) -> Weights:
        return self.search.index.vocabulary.weights(" ".join(self.mention.passage.headings[:1]))

    def _fellow(self, found: Candidate, leaves: Sequence[int]) -> float:
        """How unlikely it is that an open figure beside this one is among some leaves, if it is."""
        if not self._open or len(leaves) > _MOST_FELLOWS:
            return 0
        stored, factor = self.search.index.values, float(found.factor)
        values = [stored[leaf] * factor for leaf in leaves if leaf != found.leaf]
        met = (odds for (low, high), odds in self._open if any(low <= value <= high for value in values))
        return min(sum(max(-log(odds * len(leaves)), 0) for odds in met), 7) / 5

    @cached_property
    def _open(self) -> list[tuple[tuple[float, float], float]]:
        mention = self.mention
        beside = (one for one in self.beside if one not in self.ledger.links)
        alike = (one.figure for one in beside if one.figure.text != mention.figure.text)
        return [(chance.span(figure), chance.odds(figure)) for figure in alike]

    def of_leaf(self, found: Candidate) -> Signs:
        search, index, mention, leaf = self.search, self.search.index, self.mention, found.leaf
        field, group, unit = index.fields[leaf], index.groups[leaf], mention.unit
        is_whole, is_bare = index.values[leaf].is_integer(), unit == PLAIN and search.figure.number.step >= 1
        is_range = pair_of(mention)[1].joint == "range"

        column, size = self.ledger.fields_shown.get(field), abs(index.values[leaf])
        is_beside = self.is_beside(leaf)
        signs = self.of_place(leaf) | {
            "outnamed": min(max(self._best_score - found.score, 0), 3),
            "as well named": log(1 + len({value for score, value in self._like if score >= found.score - TIED})),
            "same kind of unit": float(unit.kind == field.unit.kind != ""),
            "unit dropped": float(not unit.kind and field.unit.kind != ""),
            "unit added": float(unit.kind not in ("", "percent", "multiple") and not field.unit.kind),
            "scale guessed": float(abs(found.factor) != 1 and unit != PERCENT and not (unit.kind and field.unit.kind)),
            "percent of no share": float(unit == PERCENT != field.unit and abs(found.factor) == 1),
            "multiple of no ratio": float(unit == MULTIPLE and not is_ratio(index, leaf)),
            "comparison of no ratio": float(self._compares and not is_ratio(index, leaf) and unit != MULTIPLE),
            "count of things": float(is_bare and is_whole and found.factor == 1),
            "count of a fraction": float(is_bare and not is_whole and search.figure.number.step == 1),
            "count of rows": float(field.aggregate == "count"),
            "end of a range": float(is_range and field.aggregate == ("max" if mention.joint else "min")),
            "shown in another unit": float(column is not None and column.unit.kind != unit.kind and unit.kind != ""),
            "shown on another scale": float(_is_rescaled(self.ledger, column, mention, found)),
            "names its row": float(field.is_key),
            "another statistic": float(search.asks_for_another_statistic(leaf)),
            "spread not asked for": float(bool(spread_words(index, leaf)) and mention.joint != "±")
            * float(spelt(words.SPREAD).isdisjoint(search.weights)),
            "record in sentence": float(is_beside),
            "size of that record": log(len(group.leaves)) * is_beside,
            "field in sentence": float(any(index.fields[one].mark == field.mark for one in self.stated)),
            "one of many keys": float(field.is_key and group.siblings > _MOST_BESIDE / 2),
            "fellow in its column": self._fellow(found, index.leaves_in[field]),
            "fellow in its record": self._fellow(found, group.leaves),
            "sum of counts": float(field.aggregate == "sum" and is_whole and is_bare),
            "bound to occur": float(self._is_bound_to_occur(leaf)),
            "stored values like it": log(1 + index.stored_between(size / 1.2, size * 1.2)) * (not field.aggregate),
            "row of another label": float(any(not self._other_labels.isdisjoint(one.words) for one in group.names)),
            "field of another label": float(not self._other_labels.isdisjoint(field.name.words)),
            "name in its label": max(search.weights.get(word, 0) for word in ("", *index.words(leaf))) // 0.85,
            "setting": float(chance.telling(index.values[leaf]) == 0),
            "another unit than shown": float(_is_in_another_unit(column, mention)),
            "counts something else": float(unit.kind == field.unit.kind == "" and self._is_counting(leaf)),
            "other rows said": self.unexplained(index.words(leaf), index.groups_called),
            "other fields said": self.unexplained(index.words(leaf), index.fields_called),
            "unit of nothing": float(
                unit.kind not in ("", "percent") and column is None and not field.unit.kind and found.factor == 1
            ),
            "taken": float(self.is_taken(leaf)),
            "record's neighbour in sentence": float(any(_are_close(index.groups[one], group) for one in self.stated)),
            "file in sentence": float(any(index.groups[one].path == group.path for one in self.stated)),
        }
        if showing := self.ledger.shown.get(leaf):
            echoes = [self.of_repeat(first) for first in showing[:2]]
            return signs | sorted(echoes, key=lambda one: -sum(one.values()))[0]
        return signs

    def _is_counting(self, leaf: int) -> bool:
        """Whether the word after the figure names a field, and the leaf is of another: 37 `patients`."""
        index, said = self.search.index, words_of(self.mention.figure.number.word)
        return any(word in index.fields_called and word not in index.words(leaf) for word in said)

    def _is_bound_to_occur(self, leaf: int) -> bool:
        """Whether it is one of so many rows that one gives the figure, and nothing picks it."""
        search = self.search
        is_crowded = chance.odds(search.figure) * len(search.index.leaves_in[search.index.fields[leaf]]) > _CERTAIN_HIT
        return (
            is_crowded and leaf not in self.ledger.shown and not self.is_beside(leaf) and search.unsaid_row(leaf) == 1
        )

    @cached_property
    def _compares(self) -> bool:
        return compares(self.mention)

    def of_elsewhere(self, with_comparisons: bool) -> Signs:
        """For a source that is not among the candidates, or none at all."""
        mention, figure, ledger = self.mention, self.search.figure, self.ledger
        tied = sum(map(ledger.is_right, self._paragraph))
        low, high = chance.neighbourhood(figure)
        return {
            "elsewhere: compares": float(self._compares),
            "elsewhere: only leaves": float(not with_comparisons),
            "elsewhere: only leaves, and compares": float(not with_comparisons and self._compares),
            "elsewhere: document traced": (ledger.tied_in_prose[figure.path] + 1) / (ledger.in_prose[figure.path] + 3),
            "elsewhere: paragraph traced": (tied + 0.5) / (len(self._paragraph) + 1),
            "elsewhere: said again": float(ledger.texts[figure.path, figure.text] > 1 and chance.digits(figure) > 1),
            "elsewhere: set-up": float(says(" ".join(mention.passage.headings[1:]), words.SET_UP)),
            "elsewhere: names nothing": 1 - min(max(self._best_score, 0), 2) / 2,
            "elsewhere: unit": float(mention.unit.kind not in ("", "percent", "multiple")),
            "elsewhere: multiple": float(mention.unit == MULTIPLE),
            "elsewhere: earlier value": float(re.search(_EARLIER_VALUE, figure.before[-25:]) is not None),
            "elsewhere: interval": float(says(pair_of(mention)[0].figure.before[-25:], words.INTERVALS)),
            "elsewhere: aim": float(near(mention, words.AIMS | words.STANDARDS, 22)),
            "elsewhere: cited": float(near(mention, words.CITED | words.REPORTING, 90)),
            "elsewhere: unrealised": float(near(mention, words.UNREALISED, 70)),
            "elsewhere: money": float(figure.number.unit in words.CURRENCIES),
            "elsewhere: range": float(pair_of(mention)[1].joint == "range"),
            "elsewhere: percent": float(mention.unit == PERCENT),
            "elsewhere: whole number": float(figure.number.step >= 1),
            "elsewhere: hedged": float(figure.relation != "="),
            "elsewhere: doubtful words": float(near(mention, words.DOUBT, 30)),
            "elsewhere: not measured": float(says(figure.before[-60:], words.ELSEWHERE)),
            "elsewhere: cell": float(mention.is_value_cell),
            "elsewhere: label": float(mention.table is not None and not mention.is_value_cell),
            "elsewhere: crowd": log(1 + self.search.index.between(low, high, 1)[1]),
            "elsewhere: sentence traced": float(bool(self.stated)),
        }


def _restates(mention: Mention, other: Mention) -> bool:
    """Whether two figures may be one value in two units."""
    return mention.unit != other.unit and mention.unit.kind in (other.unit.kind, "percent")


def _is_in_another_unit(first: Mention | None, mention: Mention) -> bool:
    """Whether only one of two figures is an amount of money, or a percentage."""
    numbers = (one.figure.number for one in (first, mention) if one and not one.table)
    return len({(one.unit in words.CURRENCIES, one.percent) for one in numbers}) > 1


def _is_rescaled(ledger: Ledger, first: Mention | None, mention: Mention, found: Candidate) -> bool:
    """Whether another figure shows the same field in the same unit, by another factor."""
    link = ledger.links.get(first) if first and first.unit == mention.unit else None
    return link is not None and abs(link.factor) != abs(found.factor)


def _are_close(one: Group, other: Group) -> bool:
    return one is not other and (one.parent is other or other.parent is one or one.parent is other.parent is not None)
