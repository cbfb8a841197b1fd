"""A figure among its neighbours, with the sources that those have so far."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from relcon.figures.clauses import closing_phrase, own_phrase
from relcon.figures.context import pair_of
from relcon.figures.find import Mention
from relcon.figures.ledger import Ledger
from relcon.figures.search import Candidate, Search

MOST_BESIDE = 80  # leaves of a neighbour's record
_SAME_VALUE = 1e-4


class Surroundings:
    """As the ledger stands when this is made. It does not follow later ties."""

    def __init__(self, search: Search, ledger: Ledger, neighbours: Sequence[Mention]) -> None:
        self.search, self.ledger, self.mention = search, ledger, search.mention
        mention, index = search.mention, search.index
        self.stated: list[int] = []  # by its sentence, or its row
        self.nearby: list[int] = []  # by its paragraph, or its column
        self._scales: dict[str, float] = {}  # by which its sentence shows each field in its unit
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
                if other.unit == mention.unit:
                    self._scales[index.fields[leaf].steps] = abs(float(ledger.links[other].factor))
                self._taken += [index.values[leaf]] if not _restates(mention, other) else []
            elif is_in_paragraph:
                self.nearby.append(leaf)
        self.nearby += chain.from_iterable(self.compared)
        self.beside = [one for one in neighbours if one is not mention and one.sentence == mention.sentence]
        self._paragraph = [one for one in neighbours if one is not mention and one.passage == mention.passage]
        self._records_stated = {index.groups[leaf] for leaf in self.stated}

    def leaves(self) -> list[int]:
        """Those beside the neighbours' sources: in the same record, or the same field of the next."""
        index, sources = self.search.index, [*self.nearby[-2:], *self.stated]
        groups = dict.fromkeys(index.groups[one] for one in sources)
        beside = [leaf for group in groups for leaf in group.leaves[:MOST_BESIDE]]
        return beside + [kin for one in sources[-2:] for kin in index.next_of_kin(one)]

    def on_its_scale(self, found: list[Candidate]) -> list[Candidate]:
        """A kilobyte is 1000 or 1024 bytes, but not both in one sentence."""
        fields, scales = self.search.index.fields, self._scales
        return [
            one
            for one in found
            if (scale := scales.get(fields[one.leaf].steps)) is None or scale == abs(float(one.factor))
        ]

    def is_beside(self, leaf: int) -> bool:
        """Whether another figure of the sentence comes from its record."""
        return self.search.index.groups[leaf] in self._records_stated

    def is_taken(self, leaf: int) -> bool:
        """What another figure of the sentence states is not what this one means."""
        value = self.search.index.values[leaf]
        return bool(self._taken) and any(abs(value - other) <= abs(other) * _SAME_VALUE for other in self._taken)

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


def _label(mention: Mention) -> str:
    return f"{own_phrase(mention.figure.before)} {closing_phrase(mention.figure.after)}"


def _restates(mention: Mention, other: Mention) -> bool:
    """Whether two figures may be one value in two units."""
    return mention.unit != other.unit and mention.unit.kind in (other.unit.kind, "percent")
