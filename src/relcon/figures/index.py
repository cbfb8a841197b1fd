"""Every number of the data with the names around it, to be searched by value and by word.

A leaf is one number: a `Field` (a column or a key) of a `Group` (a row or an object). Leaves are positions in three
parallel lists, since there may be a million. Means, sums and counts of lists and columns are leaves too.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from relcon.figures.addresses import ALL
from relcon.figures.arithmetic import PERCENTILES
from relcon.figures.names import Name, Vocabulary, spelt
from relcon.figures.records import Call, Expression, Ref
from relcon.figures.scales import Unit
from relcon.figures.words import AGGREGATE_WORDS, NAMELESS

PORTION = "portion"  # the aggregate that is a set of rows as a share of all
_FEW_FIELDS = 8  # an object with no more numbers than this may well hold one for each of several things


class Group:
    """A file, an object, a row, or a set of rows."""

    __slots__ = (
        "asides",
        "is_set",
        "leaves",
        "mark",
        "members",
        "names",
        "parent",
        "path",
        "position",
        "repeat",
        "shape",
        "siblings",
        "step",
    )

    def __init__(self, parent: Group | None, step: str, names: Sequence[Name], mark: int, shape: int) -> None:
        self.parent = parent
        self.step = step
        self.path: str = parent.path if parent else step
        self.names = names  # what tells it from its siblings
        self.asides: Sequence[Name] = ()  # other names, which a report need not use
        self.mark: int = mark + (parent.mark if parent else 0)  # see `Index.mark`
        self.shape = shape  # the same for groups that play the same part, such as the rows of a table
        self.siblings = 1  # itself included
        self.position = -1  # in a list of records
        self.is_set = False
        self.members: Sequence[Group] = ()  # of a set that no one address names, such as a file for each run
        self.repeat: tuple[str, Name | None] | None = None  # `trial` and `3`, if it is one of several like runs
        self.leaves = range(0)

    @property
    def address(self) -> str:
        return f"{self.parent.address}/{self.step}" if self.parent else f"{self.step}#"

    @property
    def root(self) -> Group:
        return self.parent.root if self.parent else self

    def lineage(self) -> Iterator[Group]:
        group: Group | None = self
        while group:
            yield group
            group = group.parent


class Field:
    """One object stands for the same key in every group, so that fields compare by identity."""

    __slots__ = (
        "aggregate",
        "asides",
        "is_key",
        "is_member",
        "is_nameless",
        "is_tabled",
        "label",
        "mark",
        "name",
        "steps",
        "unit",
    )

    def __init__(self, steps: str, name: Name, asides: Sequence[Name], unit: Unit, aggregate: str, mark: int) -> None:
        self.steps = steps  # the end of its address
        self.name = name
        self.asides = asides
        self.unit = unit
        self.aggregate = aggregate
        self.mark = mark
        self.is_nameless = all(word.isdigit() or word in spelt(NAMELESS) for word in name.words)
        self.is_member = steps.count("/") > 1 and steps.rpartition("/")[2].isdecimal()  # of a list of numbers
        self.is_key = False  # whether it names its row
        self.label: tuple[str, ...] = ()  # of a member, from a list beside its own
        self.is_tabled = False  # whether a table of the report shows it


class Index:
    def __init__(self) -> None:
        self.values: list[float] = []
        self.groups: list[Group] = []
        self.fields: list[Field] = []
        self.all_groups: list[Group] = []
        self.all_fields: list[Field] = []
        self.children: dict[Group | None, list[Group]] = defaultdict(list)
        self._rows: dict[Field, dict[tuple[Group | None, int], set[Group]]] = {}
        self._words: dict[int, set[str]] = {}
        self._names: dict[int, set[object]] = {}
        self._field_marks: dict[Group, dict[int, int]] = {}

    def expression(self, leaf: int) -> Expression:
        group, field = self.groups[leaf], self.fields[leaf]
        if group.members:
            return Call(field.aggregate, tuple(Ref(member.address + field.steps) for member in group.members))
        ref = Ref(group.address + field.steps)
        if field.aggregate == PORTION and group.parent:
            return Call("/", (Call("count", (ref,)), Call("count", (Ref(f"{group.parent.address}/{ALL}"),))))
        return Call(field.aggregate, (ref,)) if field.aggregate else ref

    def size(self, leaf: int) -> float:
        """Its value in the base unit of its kind."""
        return self.values[leaf] * self.fields[leaf].unit.size

    def mark(self, leaf: int) -> int:
        """The sum of a number for each word of the leaf's address.

        So if a, b and c are three corners of a rectangle in the data, however it is nested or spread over files,
        the fourth has the mark a + c - b.
        """
        return self.groups[leaf].mark + self.fields[leaf].mark

    @cached_property
    def _groups_by_mark(self) -> dict[int, Group]:
        return {group.mark: group for group in self.all_groups if group.leaves}

    def corner(self, beside: int, opposite: int, above: int) -> int | None:
        """The leaf that is to `beside` as `above` is to `opposite`."""
        groups = self.groups
        three = groups[beside], groups[opposite], groups[above]
        group = self._groups_by_mark.get(three[0].mark + three[2].mark - three[1].mark) or self._by_position(*three)
        if group is None:
            return None
        wanted = self.fields[beside].mark + self.fields[above].mark - self.fields[opposite].mark
        return self.leaves_by_field(group).get(wanted)

    def twin(self, leaf: int, root: Group) -> int | None:
        """The leaf at the same place in another file."""
        own = self.groups[leaf]
        group = self._groups_by_mark.get(own.mark - own.root.mark + root.mark)
        return self.leaf_of(group, self.fields[leaf]) if group else None

    def _by_position(self, one: Group, opposite: Group, other: Group) -> Group | None:
        """Two lists may hold the same things in the same order under other names, such as commands or hashed files."""
        near, far = (one, other) if one.parent is not opposite.parent else (other, one)
        if near.parent is None or near.parent is opposite.parent or far.parent is not opposite.parent:
            return None
        is_twin = near.position == opposite.position >= 0 and near.siblings == opposite.siblings and far.position >= 0
        rows = self.children[near.parent]
        return rows[far.position] if is_twin and far.position < len(rows) else None

    def leaves_by_field(self, group: Group) -> dict[int, int]:
        if group not in self._field_marks:
            self._field_marks[group] = {self.fields[leaf].mark: leaf for leaf in group.leaves}
        return self._field_marks[group]

    def leaf_of(self, group: Group, field: Field) -> int | None:
        return self.leaves_by_field(group).get(field.mark)

    @cached_property
    def _by_size(self) -> tuple[list[int], list[float]]:
        sizes = list(map(abs, self.values))
        order = sorted(range(len(sizes)), key=sizes.__getitem__)
        return order, [sizes[leaf] for leaf in order]

    def between(self, low: float, high: float, most: int) -> tuple[list[int], int]:
        """An even sample of the leaves whose size, without its sign, is in a range, and how many there are."""
        order, sizes = self._by_size
        first, last = bisect_left(sizes, low), bisect_right(sizes, high)
        return order[first : last : (last - first - 1) // most + 1 or 1], last - first

    @cached_property
    def _stored_sizes(self) -> list[float]:
        pairs = zip(self.values, self.fields, strict=True)
        return sorted([abs(value) for value, field in pairs if not field.aggregate and not field.is_member])

    def stored_between(self, low: float, high: float) -> int:
        """How many values that the data itself names have a size in a range."""
        return bisect_right(self._stored_sizes, high) - bisect_left(self._stored_sizes, low)

    def as_summary(self, leaf: int, function: str) -> Iterator[int]:
        """The leaves that hold one run's value again, as the least or the greatest of some named set of runs."""
        size, own = abs(self.values[leaf]), self.fields[leaf]
        for other in self.between(size, size, _FEW_FIELDS * 4)[0]:
            field, group = self.fields[other], self.groups[other]
            is_of_its_like = group is self.groups[leaf] or group.members or (group.is_set and group.names)
            if field.aggregate == function and field.name == own.name and is_of_its_like:
                yield other

    @cached_property
    def units(self) -> list[Unit]:
        return list(dict.fromkeys(field.unit for field in self.all_fields))

    @cached_property
    def groups_called(self) -> dict[str, list[Group]]:
        found = defaultdict(list)
        for group in self.all_groups:
            for word in _words((*group.names, *group.asides)):
                found[word].append(group)
        return found

    @cached_property
    def fields_called(self) -> dict[str, list[Field]]:
        found = defaultdict(list)
        for field in self.all_fields:
            for word in _words((field.name, *field.asides)):
                found[word].append(field)
        return found

    @cached_property
    def sets_in(self) -> dict[Group | None, list[Group]]:
        found = defaultdict(list)
        for group in self.all_groups:
            if group.is_set:
                found[group.parent].append(group)
        return found

    @cached_property
    def leaves_in(self) -> dict[Field, list[int]]:
        found = defaultdict(list)
        for leaf, field in enumerate(self.fields):
            found[field].append(leaf)
        return found

    @cached_property
    def vocabulary(self) -> Vocabulary:
        cues = ["mean", "median", "min", "max", "count", *PERCENTILES, *AGGREGATE_WORDS.values()]
        return Vocabulary([*self.groups_called, *self.fields_called, *cues])

    def words(self, leaf: int) -> set[str]:
        """Every word of a leaf's names."""
        if leaf not in self._words:
            self._words[leaf] = self._gather_words(leaf)
        return self._words[leaf]

    def _gather_words(self, leaf: int) -> set[str]:
        field = self.fields[leaf]
        names = [field.name, *field.asides]
        for group in self.groups[leaf].lineage():
            names += [*group.names, *group.asides]
        aggregate = [AGGREGATE_WORDS.get(field.aggregate, field.aggregate)] if field.aggregate else []
        return {word for name in names for word in name.words}.union(aggregate)

    def differences(self, one: int, other: int) -> int:
        """In how many of their names two leaves differ."""
        first, second = self._names_of(one), self._names_of(other)
        return max(len(first - second), len(second - first))

    def _names_of(self, leaf: int) -> set[object]:
        if leaf not in self._names:
            group = self.groups[leaf]
            around = (name for one in group.lineage() for name in one.names)
            self._names[leaf] = {group.path, self.fields[leaf].name, *around}
        return self._names[leaf]

    def are_alike(self, one: int, other: int) -> bool:
        """Whether two leaves of one group could be compared, as `old_ms` and `new_ms` can."""
        first, second = self.fields[one], self.fields[other]
        shares_word = not set(first.name.words).isdisjoint(second.name.words)
        is_like = first.unit.kind != "" or shares_word or len(self.groups[one].leaves) <= _FEW_FIELDS
        return first.unit.kind == second.unit.kind and first.aggregate == second.aggregate and is_like

    def next_of_kin(self, leaf: int) -> list[int]:
        """The same field in a few of the groups beside a leaf's."""
        beside = self.children[self.groups[leaf].parent][:_FEW_FIELDS]
        return [kin for group in beside if (kin := self.leaf_of(group, self.fields[leaf])) is not None]

    def rows_with(self, field: Field) -> dict[tuple[Group | None, int], set[Group]]:
        """The groups that have a field, by their parent and their shape."""
        if field not in self._rows:
            found = self._rows[field] = defaultdict(set)
            for group in map(self.groups.__getitem__, self.leaves_in[field]):
                found[group.parent, group.shape].add(group)
        return self._rows[field]

    def are_kin(self, one: int, other: int) -> bool:
        """Whether two leaves are the same quantity of different things."""
        return self.fields[one].mark == self.fields[other].mark and self.groups[one].shape == self.groups[other].shape


def _words(names: Sequence[Name]) -> dict[str, None]:
    return {word: None for name in names for word in (*name.words, name.initials) if word}
