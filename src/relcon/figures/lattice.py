"""A table's cells as points of a lattice: who their neighbours are, what those point to, and what labels name."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product
from math import inf

from relcon.figures import chance, prose
from relcon.figures.aims import aims_in
from relcon.figures.context import Contexts
from relcon.figures.grids import ShownTable
from relcon.figures.ledger import Ledger
from relcon.figures.names import words_of
from relcon.figures.search import FULLY, OUTNAMED_BY_KIN, TIED, Candidate, Hearing, Search

Spot = tuple[int, int, int]  # row, column, part
Chosen = dict[Spot, Candidate]

HITS = 10  # matching values kept for a cell
_SIGHT = 12  # how far along its row and its column a cell looks
_REACH = 3  # cells of its row, and of its column, that a cell is compared with


class Lattice:
    def __init__(self, table: ShownTable, searches: dict[Spot, Search], contexts: Contexts, ledger: Ledger) -> None:
        self.table = table
        self.aims = aims_in(searches)  # these take no part
        self.searches = searches = {spot: one for spot, one in searches.items() if spot not in self.aims}
        self._ledger = ledger
        self.index = index = ledger.index
        self.by_row = {row: Hearing(index, contexts.row(table, row)) for row, _, _ in searches}
        self.by_column = {column: Hearing(index, contexts.column(table, column)) for _, column, _ in searches}
        self._lines: dict[tuple[int, int, int], list[Spot]] = defaultdict(list)
        self._position: dict[tuple[int, Spot], int] = {}
        for spot, axis in product(searches, range(3)):
            line = self.line(spot, axis)
            self._position[axis, spot] = len(line)
            line.append(spot)
        self._nearest: dict[tuple[int, Spot], list[Spot]] = {}
        self.outvoted: set[Spot] = set()  # those whose value the other cells speak against
        self.misnamed: Chosen = {}  # values that match, and that belong to another row or column

    @property
    def columns(self) -> list[list[Spot]]:
        return [line for key, line in self._lines.items() if key[0] == -1]

    @property
    def rows(self) -> list[list[Spot]]:
        return [line for key, line in self._lines.items() if key[1] == -1]

    def tied(self, ledger: Ledger) -> Chosen:
        """The leaf of each cell that has one for its source, whether it shows that rightly or not."""
        return {
            spot: found
            for spot, search in self.searches.items()
            if (link := ledger.links.get(search.mention)) and link.leaf is not None
            if (found := search.candidate(link.leaf, link.factor))
        }

    def line(self, spot: Spot, axis: int) -> list[Spot]:
        """The cells that differ from one only in its row (axis 0), its column (1) or its part (2)."""
        return self._lines[_moved(spot, axis, -1)]

    def mates(self, spot: Spot, axis: int, among: Chosen | dict[Spot, list[Candidate]]) -> list[Spot]:
        return [mate for mate in self.near(spot, axis) if mate in among][:_REACH]

    def near(self, spot: Spot, axis: int) -> list[Spot]:
        """The other cells of a line, nearest first, and no more than keeps the cost linear."""
        if (axis, spot) not in self._nearest:
            line, at = self.line(spot, axis), self._position[axis, spot]
            others = (at + side * distance for distance in range(1, _SIGHT) for side in (-1, 1))
            self._nearest[axis, spot] = [line[n] for n in others if 0 <= n < len(line)]
        return self._nearest[axis, spot]

    def share(self, spot: Spot, axis: int, good: Chosen) -> float:
        """How many of the other cells of its row (axis 1) or its column (axis 0) are tied."""
        others = self.near(spot, axis)
        return sum(mate in good for mate in others) / len(others) if others else 1.0

    def votes(self, spot: Spot, chosen: Chosen) -> Counter[int]:
        """The leaves that the other cells point to."""
        mates = [self.mates(spot, axis, chosen) for axis in range(3)]
        votes: Counter[int] = Counter()
        for first, second in ((0, 1), (0, 2), (1, 2)):
            for one, other in product(mates[first], mates[second]):
                if opposite := chosen.get(_moved(one, second, other[second])):
                    corners = chosen[one].leaf, opposite.leaf, chosen[other].leaf
                    if len(set(corners)) == 3 and (leaf := self.index.corner(*corners)) is not None:
                        votes[leaf] += 1
        return votes or self._votes_of_list(spot, chosen)

    def _votes_of_list(self, spot: Spot, chosen: Chosen) -> Counter[int]:
        """A line that shows two members of a list, as far apart as they are there, goes on with that list."""
        groups, fields, votes = self.index.groups, self.index.fields, Counter[int]()
        for axis in (0, 1):
            members = (mate for mate in self.mates(spot, axis, chosen) if fields[chosen[mate].leaf].is_member)
            steps = Counter(chosen[mate].leaf + spot[axis] - mate[axis] for mate in members)
            for leaf, count in steps.items():
                beside = chosen[self.mates(spot, axis, chosen)[0]].leaf
                is_listed = leaf in groups[beside].leaves and fields[leaf].is_member
                if count > 1 and is_listed and fields[leaf].name == fields[beside].name:
                    votes[leaf] += 1
        return votes

    def at(self, spot: Spot, leaf: int, chosen: Chosen) -> Candidate | None:
        """A leaf as a cell's candidate, on the scale at which the table shows that field elsewhere."""
        search, fields = self.searches[spot], self.index.fields
        scales: Counter[Fraction] = Counter()
        as_they_are: Counter[Fraction] = Counter()
        in_its_unit = 0  # a MB may be either of two sizes, but not both in one table
        for mate in (*self.mates(spot, 0, chosen), *self.mates(spot, 1, chosen)):
            unit, own = self.searches[mate].mention.unit, search.mention.unit
            is_convertible = unit == own or (unit.kind == own.kind and len(unit.sizes) == len(own.sizes) == 1)
            if fields[chosen[mate].leaf] is fields[leaf] and is_convertible:
                scales[chosen[mate].factor * unit.sizes[0] / own.sizes[0]] += 1
                in_its_unit += unit == own
            elif fields[chosen[mate].leaf] is fields[leaf] and not search.figure.after and mate[0] != spot[0]:
                as_they_are[chosen[mate].factor] += 1  # the % of `Protein (%)` is not that of its every column
        options = [search.candidate(leaf, factor) for factor, _ in scales.most_common(2)]
        if sum(scales.values()) < 2 or (len(search.mention.unit.sizes) > 1 and in_its_unit < 2):
            options.append(search.candidate(leaf))
        if not scales and len(as_they_are) == 1 < as_they_are.total():
            options.append(search.candidate(leaf, *as_they_are))
            options.sort(key=lambda one: abs(one.value - search.shown) if one else inf)
        return next((one for one in options if one and one.fits), options[0])

    def stands_alone(self, spot: Spot, found: Candidate) -> bool:
        return prose.stands_alone(self.searches[spot], found, self._ledger)

    def naming(self, spot: Spot, leaf: int) -> float:
        """How well a cell's row and column name a leaf. Captions and headings are left out: they name much else."""
        return self.by_row[spot[0]].score(leaf) + self.by_column[spot[1]].score(leaf)

    def prefers(self, spot: Spot, leaf: int, other: int) -> bool:
        """Whether a cell's labels name one leaf better than another, and by a word that it has."""
        has_word = any(one.apart(leaf, other)[0] for one in (self.by_row[spot[0]], self.by_column[spot[1]]))
        return has_word and self.naming(spot, leaf) > self.naming(spot, other) + TIED

    def has_a_word_of(self, spot: Spot, leaf: int) -> bool:
        return self.is_named(spot, leaf) or not self.index.words(leaf).isdisjoint(self.by_row[spot[0]].weights)

    def better_named_kin(self, spot: Spot, leaf: int) -> int | None:
        index, row, column = self.index, self.by_row[spot[0]], self.by_column[spot[1]]
        field, own = index.fields[leaf], index.groups[leaf]
        rivals: dict[int, float] = {}
        least = row.group(own) + column.group(own) + OUTNAMED_BY_KIN
        for group in (*row.best_groups, *column.best_groups):
            if group.shape == own.shape and (score := row.group(group) + column.group(group)) > least:
                rival = index.leaf_of(group, field)
                found = self.searches[spot].candidate(rival) if rival is not None else None
                is_told = found and any(one.singles_out(leaf, found.leaf) for one in (row, column))
                is_meant = found and (self._labels(spot, found.leaf, leaf) or self._heads(spot, found.leaf, leaf))
                if found and is_meant and not found.fits and not is_told:
                    rivals[found.leaf] = score
        best = max(rivals.values(), default=0)
        return next((one for one, score in rivals.items() if score == best and self._has_claim(spot, one, leaf)), None)

    def _has_claim(self, spot: Spot, rival: int, leaf: int) -> bool:
        """Labels are loose, and a word of one may name another row by chance.

        So a precise value yields only to a row that is named in full, or whose value another cell shows in its stead.
        """
        group, search = self.index.groups[rival], self.searches[spot]
        is_displaced = False
        for axis, hearings in enumerate((self.by_row, self.by_column)):
            own = hearings[spot[axis]].group(group)
            for mate in self.near(spot, axis):
                theirs = hearings[mate[axis]].group(group)
                if 0 < own < theirs - TIED:
                    return False  # as `wCDM` has the better claim than `ΛCDM` to wCDM
                if (shown := self.searches[mate].candidate(rival)) and shown.fits:
                    if own > 0 and theirs > own - TIED:
                        return False  # as `C` has beside `C++`
                    is_displaced = (
                        is_displaced or hearings[mate[axis]].score(leaf) > hearings[mate[axis]].score(rival) - TIED
                    )
        found = search.candidate(leaf) if chance.digits(search.figure) > 2 else None
        is_precise = found and (found.fits or chance.is_slip(search.figure, found.value))
        return is_displaced or not is_precise or self.is_exact(spot, rival)

    def _labels(self, spot: Spot, rival: int, leaf: int) -> bool:
        """Whether a row's label names the rival's row better: by a whole word, or by most of its name."""
        row = self.by_row[spot[0]]
        # The 18 of `ResNet-18` is spoken for, and names no epoch.
        is_worded = any(not word[0].isdigit() for name in self.index.groups[rival].names for word in name.words)
        is_said = row.singles_out(rival, leaf) or (is_worded and row.unsaid_row(rival) <= 0.5)
        return is_said and _names_better(row, rival, leaf)

    def _heads(self, spot: Spot, rival: int, leaf: int) -> bool:
        """Whether a heading names the rival's row. One that names the field does so only by a further, whole word."""
        column = self.by_column[spot[1]]
        is_further = column.singles_out(rival, leaf) or column.quantity(leaf) < FULLY
        return is_further and _names_better(column, rival, leaf)

    def is_named(self, spot: Spot, leaf: int, axis: int = 0) -> bool:
        """Whether the row's label, or the column's, says which row, object, field or member of the data this is."""
        row = (self.by_row, self.by_column)[axis][spot[axis]]
        if any(word in row.weights for word in self.index.fields[leaf].label):
            return True
        return row.unsaid_row(leaf) <= 0.5 or row.quantity(leaf) >= 0.5 or row.group(self.index.groups[leaf]) > 0.5

    def is_exact(self, spot: Spot, leaf: int) -> bool:
        """Whether the row's label is the leaf's name, with nothing left over on either side."""
        row = self.by_row[spot[0]]
        field, group = self.index.fields[leaf], self.index.groups[leaf]
        names = [field.name, *field.asides, *(name for one in group.lineage() for name in (*one.names, *one.asides))]
        known = {word for name in names for word in (*name.words, name.initials.lower())}
        label = re.sub(r"\([^()]{1,5}\)", "", " ".join(self.table.row_labels[spot[0]][:2]))
        is_file = not group.names and row.group(group) > 0.5
        is_said = self.searches[spot].unsaid_row(leaf) == 0 or row.quantity(leaf) >= FULLY or is_file
        return is_said and all(word in known for word in words_of(label))


def _names_better(label: Hearing, rival: int, leaf: int) -> bool:
    """A row of another file must have a word of the label. In the same file it may also just have fewer others."""
    theirs, own = label.index.groups[rival], label.index.groups[leaf]
    return label.group(theirs) > label.group(own) and (theirs.path == own.path or label.apart(rival, leaf)[0] > 0)


def _moved(spot: Spot, axis: int, to: int) -> Spot:
    return (to, spot[1], spot[2]) if axis == 0 else (spot[0], to, spot[2]) if axis == 1 else (spot[0], spot[1], to)
