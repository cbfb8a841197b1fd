"""What speaks for and against a leaf as the source of a figure, whatever its digits are."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import log

from relcon.figures import chance, words
from relcon.figures.context import near, pair_of, says
from relcon.figures.derive import compares
from relcon.figures.find import Mention
from relcon.figures.index import PORTION, Group, Index
from relcon.figures.ledger import Ledger
from relcon.figures.names import spelt, words_of
from relcon.figures.scales import MULTIPLE, PERCENT, PLAIN
from relcon.figures.search import TIED, Candidate, Search
from relcon.figures.spreads import spread_words
from relcon.figures.weighing import Signs

_MOST_BESIDE = 80  # leaves of a neighbour's record
_MOST_FELLOWS = 30
_SAME_VALUE = 1e-4


def nearest_words(mention: Mention) -> set[str]:
    figure = mention.figure
    return set(words_of(f"{figure.before[-50:]} {figure.after[:30]} {mention.row_label} {mention.heading}"))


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
        operands: list[int] = []  # of the comparisons in its paragraph
        for other in neighbours:
            if other is mention or other.table is not mention.table or other not in ledger.links:
                continue
            is_in_paragraph = other.at[1] == mention.at[1] if mention.table else other.passage == mention.passage
            if (leaf := ledger.leaf(other)) is None:
                operands += [one for one in ledger.operands.get(other, ()) if one is not None and is_in_paragraph]
            elif other.at[0] == mention.at[0] if mention.table else other.sentence == mention.sentence:
                self.stated.append(leaf)
                self._scales |= (
                    {index.fields[leaf].steps: ledger.links[other].factor} if other.unit == mention.unit else {}
                )
                self._taken += [index.values[leaf]] if not _restates(mention, other) else []
            elif is_in_paragraph:
                self.nearby.append(leaf)
        self.nearby += operands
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
        return abs(self._scales.get(self.search.index.fields[found.leaf].steps, found.factor)) != abs(found.factor)

    def is_beside(self, leaf: int) -> bool:
        """Whether another figure of the sentence comes from its record."""
        groups = self.search.index.groups
        return any(groups[one] is groups[leaf] for one in self.stated)

    def is_taken(self, leaf: int) -> bool:
        """What another figure of the sentence states is not what this one means."""
        value = self.search.index.values[leaf]
        return any(abs(value - other) <= abs(other) * _SAME_VALUE for other in self._taken)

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
            "label of its row": self._echo(row.row_label) if row else 0,
            "heading of its column": self._echo(column.heading) if column else 0,
        }

    def _fellow(self, found: Candidate, leaves: Sequence[int]) -> float:
        """How unlikely it is that an open figure beside this one is among some leaves, if it is."""
        values, factor = self.search.index.values, float(found.factor)
        for (low, high), odds in self._open if len(leaves) <= _MOST_FELLOWS else ():
            if any(low <= values[leaf] * factor <= high for leaf in leaves if leaf != found.leaf):
                return min(max(-log(odds * len(leaves)), 0), 5) / 5
        return 0

    @cached_property
    def _open(self) -> list[tuple[tuple[float, float], float]]:
        mention = self.mention
        beside = (one for one in (mention.previous, mention.next) if one and one not in self.ledger.links)
        alike = (one.figure for one in beside if one.figure.text != mention.figure.text)
        return [(chance.span(figure), chance.odds(figure)) for figure in alike]

    def of_leaf(self, found: Candidate) -> Signs:
        search, index, mention, leaf = self.search, self.search.index, self.mention, found.leaf
        field, group, unit = index.fields[leaf], index.groups[leaf], mention.unit
        is_whole, is_bare = index.values[leaf].is_integer(), unit == PLAIN and search.figure.number.step >= 1
        is_range = pair_of(mention)[1].joint == "range"

        column = self.ledger.fields_shown.get(field)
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
            "taken": float(self.is_taken(leaf)),
            "record's neighbour in sentence": float(any(_are_close(index.groups[one], group) for one in self.stated)),
            "file in sentence": float(any(index.groups[one].path == group.path for one in self.stated)),
        }
        if showing := self.ledger.shown.get(leaf):
            echoes = [self.of_repeat(first) for first in showing[:2]]
            return signs | sorted(echoes, key=lambda one: -sum(one.values()))[0]
        return signs

    @cached_property
    def _compares(self) -> bool:
        return compares(self.mention)

    def of_elsewhere(self) -> Signs:
        """For a source that is not among the candidates, or none at all."""
        mention, figure = self.mention, self.search.figure
        low, high = chance.neighbourhood(figure)
        return {
            "elsewhere: compares": float(self._compares),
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


def _is_rescaled(ledger: Ledger, first: Mention | None, mention: Mention, found: Candidate) -> bool:
    """Whether another figure shows the same field in the same unit, by another factor."""
    link = ledger.links.get(first) if first and first.unit == mention.unit else None
    return link is not None and abs(link.factor) != abs(found.factor)


def _are_close(one: Group, other: Group) -> bool:
    return one is not other and (one.parent is other or other.parent is one or one.parent is other.parent is not None)
