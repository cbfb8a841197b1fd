"""An RDF graph exactly as it was given, in one column for each predicate.

A term is its canonical N-Triples text, so two terms are the same if their texts are, and no literal is rewritten.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from copy import copy
from functools import cached_property
from itertools import compress
from typing import Any, TypeVar

from relcon.model.location import Location
from relcon.rdf.terms import RDF, RDFS

TYPE, FIRST, REST, NIL = (f"<{RDF}{name}>" for name in ("type", "first", "rest", "nil"))
SUBCLASS = f"<{RDFS}subClassOf>"

Nodes = dict[str, None]  # a set that keeps its order, so that results come in the same one every time
Triple = tuple[str, str, str]
_Item = TypeVar("_Item")
# The place of a triple, of the first with that subject and predicate, or of a subject.
Locator = Callable[[str, str | None, str | None], Location]

_INDEXED_BELOW = 1 / 64  # asked about a smaller part of a column than this, an index is quicker than a scan
_SCANS_BEFORE_AN_INDEX = 4  # which take about as long as building one


class Column:
    """Distinct pairs of terms, as two lists of equal length."""

    def __init__(self, subjects: list[str], objects: list[str]) -> None:
        self.subjects = subjects
        self.objects = objects
        self._times_asked = 0

    @classmethod
    def of(cls, pairs: Collection[tuple[str, str]]) -> Column:
        return cls([pair[0] for pair in pairs], [pair[1] for pair in pairs])

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return zip(self.subjects, self.objects, strict=True)

    @cached_property
    def inverse(self) -> Column:
        return Column(self.objects, self.subjects)

    @cached_property
    def distinct_subjects(self) -> set[str]:
        return set(self.subjects)

    @property
    def has_one_each(self) -> bool:
        return len(self.distinct_subjects) == len(self.subjects)

    @cached_property
    def by_subject(self) -> dict[str, list[str]]:
        if self.has_one_each:
            return {subject: [value] for subject, value in self}
        index: dict[str, list[str]] = {}
        for subject, value in self:
            index.setdefault(subject, []).append(value)
        return index

    def joined(self, other: Column) -> Iterable[Triple]:
        """Each pair, with each object that its subject has in another column."""
        if other.subjects == self.subjects and other.has_one_each:  # as when every record has both fields once
            return zip(self.subjects, self.objects, other.objects, strict=True)
        return ((subject, own, theirs) for subject, own in self for theirs in other.by_subject.get(subject, ()))

    def about(self, nodes: Nodes) -> Column:
        """The pairs whose subject is one of `nodes`."""
        self._times_asked += 1
        if len(nodes) < len(self.subjects) * _INDEXED_BELOW and self._times_asked > _SCANS_BEFORE_AN_INDEX:
            return Column.of([(node, value) for node in nodes for value in self.by_subject.get(node, ())])
        if nodes.keys() >= self.distinct_subjects:
            return self
        if nodes.keys().isdisjoint(self.distinct_subjects):
            return Column([], [])
        is_wanted = list(map(nodes.__contains__, self.subjects))
        return Column(list(compress(self.subjects, is_wanted)), list(compress(self.objects, is_wanted)))


class Triples:
    """Add all triples before asking anything, since the answers are kept."""

    def __init__(self, path: str, base: str = "") -> None:
        self.path = path
        self.base = base
        self.prefixes: dict[str, str] = {}
        # By predicate, a flat list of subject, object and mark. What a mark means is up to the reader and its locator.
        self.rows: dict[str, list[Any]] = {}
        self.subjects: dict[str, Any] = {}  # the mark of each one's first triple
        self.graphs: dict[str, set[str]] = {}  # the subjects of each graph, the default one as "", if there are others
        self.locate: Locator = lambda _subject, _predicate, _value: Location(path)
        self._columns: dict[str, Column] = {}
        self._instances: dict[str, Nodes] = {}

    def add(self, subject: str, predicate: str, value: str, mark: Any = None) -> None:
        self.subjects.setdefault(subject, mark)
        self.rows.setdefault(predicate, []).extend((subject, value, mark))

    def plus(self, more: Iterable[Triple]) -> Triples:
        """A graph that also has some triples which stand in no file."""
        larger, added = copy(self), dict[str, list[Any]]()
        for subject, predicate, value in more:
            added.setdefault(predicate, []).extend((subject, value, None))
        larger.rows = self.rows | {predicate: self.rows.get(predicate, []) + rows for predicate, rows in added.items()}
        larger._columns = {predicate: column for predicate, column in self._columns.items() if predicate not in added}
        larger._instances = {}
        return larger

    def __iter__(self) -> Iterator[Triple]:
        return ((subject, predicate, value) for predicate in self.rows for subject, value in self.column(predicate))

    def count(self) -> int:
        """How many triples were written, with any repeats."""
        return sum(map(len, self.rows.values())) // 3

    def column(self, predicate: str) -> Column:
        column = self._columns.get(predicate)
        if column is None:
            rows = self.rows.get(predicate, [])
            column = Column(rows[0::3], rows[1::3])
            # Hashes are quicker to gather than pairs, and tell that most columns repeat none.
            if not column.has_one_each and len(set(map(hash, column))) < len(column.subjects):
                column = Column.of(dict.fromkeys(column))
            self._columns[predicate] = column
        return column

    def objects(self, subject: str, predicate: str) -> list[str]:
        return self.column(predicate).by_subject.get(subject, [])

    def holders(self, predicate: str, value: str) -> list[str]:
        return self.column(predicate).inverse.by_subject.get(value, [])

    def mention(self, term: str) -> Triple | None:
        """A triple that has this term as its object."""
        for predicate in self.rows:
            if term in self.column(predicate).inverse.distinct_subjects:
                return self.holders(predicate, term)[0], predicate, term
        return None

    def instances(self, class_term: str) -> Nodes:
        """The nodes of a class and of its subclasses, as this graph declares them."""
        if class_term not in self._instances:
            classes = reachable([class_term], lambda above: self.holders(SUBCLASS, above))
            self._instances[class_term] = dict.fromkeys(self.column(TYPE).inverse.about(classes).objects)
        return self._instances[class_term]

    def members(self, head: str) -> list[str] | None:
        """None unless `head` starts a list that has one member and one rest at each step, and ends."""
        cells: dict[str, str] = {}
        while head != NIL:
            first, rest = self.objects(head, FIRST), self.objects(head, REST)
            if len(first) != 1 or len(rest) != 1 or head in cells:
                return None
            cells[head], head = first[0], rest[0]
        return list(cells.values())


def reachable(starts: Iterable[_Item], following: Callable[[_Item], Iterable[_Item]]) -> dict[_Item, None]:
    """The starts, and all that follows from them in any number of steps."""
    found = dict.fromkeys(starts)
    pending = list(found)
    for node in pending:
        for reached in following(node):
            if reached not in found:
                found[reached] = None
                pending.append(reached)
    return found


def merged(parts: list[Triples]) -> Triples:
    """One graph of several files, each with its own blank nodes."""
    whole = Triples(parts[0].path, parts[0].base)

    def own(term: str, number: int) -> str:
        return f"{term}~{number}" if term[0] == "_" else term

    def written(term: str | None) -> str | None:
        return term.rpartition("~")[0] if term and term[0] == "_" else term

    def locate(subject: str, predicate: str | None, value: str | None) -> Location:
        rows = whole.rows.get(predicate or "", [])
        files = (rows[at + 2] for at in range(0, len(rows), 3) if rows[at] == subject and value in (None, rows[at + 1]))
        part = parts[next(files, whole.subjects.get(subject, 0)) if len(parts) > 1 else 0]
        return part.locate(written(subject) or "", predicate, written(value))

    for number, part in enumerate(parts):
        whole.prefixes = part.prefixes | whole.prefixes
        whole.subjects |= {own(subject, number): number for subject in part.subjects if subject not in whole.subjects}
        for subject, predicate, value in part:
            whole.add(own(subject, number), predicate, own(value, number), number)
    whole.locate = locate
    return whole
