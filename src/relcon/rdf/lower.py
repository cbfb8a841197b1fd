"""Statements as a graph of a profile: the reverse of `lift`. What would go unjudged is refused.

In foreign RDF the shapes judge every triple as given, so there only the part that has a class becomes nodes.
"""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple, NoReturn

from relcon.model.errors import InputError, did_you_mean
from relcon.model.graph import ForeignGraph, Graph
from relcon.model.location import Location, Place
from relcon.model.node import Node, Unresolved
from relcon.model.schema import RC, Field, Kind
from relcon.model.values import Foreign
from relcon.rdf import terms
from relcon.rdf.classes import Classes
from relcon.rdf.lift import implied_properties
from relcon.rdf.statements import About
from relcon.rdf.triples import TYPE
from relcon.rdf.verdict import SOURCE_PARTS, VERDICT_TYPES

_SUBCLASS = terms.RDFS + "subClassOf"
_STRUCTURE = frozenset((terms.TYPE, terms.NODE_NAME, terms.NODE_OWNER, *SOURCE_PARTS))


class _Layout(NamedTuple):
    """How to read the subjects that have one set of types."""

    kind: Kind
    fields: dict[str, Field]  # by IRI
    implied: dict[str, list[str]]  # for each super-property, the fields that imply it
    other_types: list[Foreign]


def lower(classes: Classes, graph: Graph, profile_id: str) -> None:
    """Add the facts of a file to an empty graph, and link it."""
    _Lowering(classes, graph, profile_id).run()


def nothing_judged(profile_id: str, path: str) -> InputError:
    return InputError(f"no node has a class of the profile `{profile_id}`, so nothing was judged", Location(path))


def short_name(iri: str, base: str) -> str:
    """A node's key: its IRI, relative to the base if it is under it."""
    if iri.startswith(base) and len(iri) > len(base) and ":" not in iri[len(base) :]:
        return iri[len(base) :]
    return iri


class _Lowering:
    def __init__(self, classes: Classes, graph: Graph, profile_id: str) -> None:
        self.classes = classes
        self.statements = classes.statements
        self.graph = graph
        self.profile_id = profile_id
        self.is_open = self.statements.is_foreign
        self.is_export = bool(self.statements.runs)
        # Only relcon defines these, so an unknown term in one of them is a mistake.
        self.namespaces = {RC} if self.is_open else {RC, *map(terms.namespace_of, classes.declared)}
        self.layout_of = cache(self._layout)
        self.is_own = cache(lambda iri: terms.namespace_of(iri) in self.namespaces)

    def run(self) -> None:
        graph, subjects = self.graph, self.statements.subjects
        graph.base = self.statements.base
        if isinstance(graph, ForeignGraph):
            graph.given = self.statements
        self._demand_one_graph()
        nodes: dict[str, Node] = {}
        for subject, about in subjects.items():
            types = tuple(about.get(terms.TYPE, ()))
            try:
                if layout := self.layout_of(types):
                    nodes[subject] = self._add(subject, about, layout)
                elif not any(iri in VERDICT_TYPES for iri, _ in types):
                    self._keep_outside(subject, about)
            except InputError as error:
                self._refuse(subject, error.message)
        if not nodes and not self.is_open:
            raise nothing_judged(self.profile_id, self.statements.path)
        self._set_owners(subjects, nodes)
        graph.link()

    def _demand_one_graph(self) -> None:
        """Of releases and missions. What other graphs say is about no node of theirs, so it cannot change a field."""
        triples = self.statements.triples
        own = {iri for iri in triples.column(TYPE).inverse.distinct_subjects if self.is_own(iri[1:-1])}
        nodes = {node for iri in own if iri[1:-1] not in VERDICT_TYPES for node in triples.holders(TYPE, iri)}
        holding = sum(not nodes.isdisjoint(subjects) for subjects in triples.graphs.values())
        if (count := max(len(self.statements.runs), holding)) > 1:
            raise InputError(
                f"it holds {count} graphs, and one could hide what another lacks; "
                "keep one release or mission in a file, and many in a store",
                Location(triples.path),
            )

    def _layout(self, types: tuple[Foreign, ...]) -> _Layout | None:
        declared = self.classes.declared
        for iri, _ in types:
            if iri not in declared and iri not in VERDICT_TYPES:
                self._refuse_mistaken(iri)
        lowest = self.classes.lowest(types)
        if not lowest:
            return None
        if len(lowest) > 1 and not self.is_open:
            raise InputError(f"it is both a {lowest[0]} and a {lowest[1]}, and a node has one class")
        kind = self.graph.schema[self.classes.joint_name(lowest)]
        implied: dict[str, list[str]] = {}
        for field in kind.fields.values():
            for iri in implied_properties(kind, field):
                implied.setdefault(iri, []).append(field.iri)
        other_types = [value for value in types if value.text not in (*declared, *kind.outside_classes)]
        return _Layout(kind, {field.iri: field for field in kind.fields.values()}, implied, other_types)

    def _refuse_mistaken(self, iri: str) -> None:
        """An unknown IRI that was meant as a class of the profile. A bare word resolves against the base."""
        is_bare = iri.startswith(self.statements.base) and iri.startswith(terms.SCHEME)
        if is_bare or self.is_own(iri):
            word = terms.local_name(iri)
            hint = did_you_mean(word, self.graph.schema)
            if hint or not (is_bare and self.is_open):
                raise InputError(f"`{word}` is not a class of the profile `{self.profile_id}`{hint}")

    def _add(self, subject: str, about: About, layout: _Layout) -> Node:
        kind, outside = layout.kind, []
        fields: dict[str, Any] = {}
        for predicate, values in about.items():
            if field := layout.fields.get(predicate):
                members = [self._value(value, field) for value in values]
                fields[field.name] = members if field.many or len(members) > 1 else members[0]
            elif predicate in layout.implied:
                sources = [about.get(iri, ()) for iri in layout.implied[predicate]]
                stated = [value for value in values if not any(value in source for source in sources)]
                if stated and self.is_own(predicate):
                    self._refuse_field(predicate, kind)
                outside += [(subject, predicate, value) for value in stated]
            elif predicate not in _STRUCTURE:
                if self.is_own(predicate):
                    self._refuse_field(predicate, kind)
                outside += [(subject, predicate, value) for value in values]
        outside += [(subject, terms.TYPE, value) for value in layout.other_types]

        if not self.is_open:
            self.graph.outside_triples += outside

        key = short_name(subject, self.statements.base)
        name = _only(about, terms.NODE_NAME)
        is_part = terms.NODE_OWNER in about or self.statements.is_blank(subject)
        if name is None and not (self.is_export or is_part or kind.id_field in fields):
            name = key
        node = self.graph.add(kind.name, fields, self._place(subject, about), None, name, key)
        if kind.name not in node._kind.ancestors:
            raise InputError(f"its class is {kind.name}, but its `{kind.tag_field}` does not say so")
        for root in self.graph.names.keys() & kind.ancestors:  # a node of several classes may have several
            self.graph.names[root][key] = node
        return node

    def _refuse_field(self, predicate: str, kind: Kind) -> NoReturn:
        word = terms.local_name(predicate)
        raise InputError(f"`{word}` is not a field of {kind.name}{did_you_mean(word, kind.fields)}")

    def _value(self, value: Foreign, field: Field) -> Any:
        text, datatype = value
        if field.type == "opaque":
            return value
        if not datatype:
            if field.type != "node":
                return value
            written = terms.written_name(text)
            return short_name(text, self.statements.base) if written is text else Unresolved(written)
        if datatype == terms.STRING:
            # Text in any other field must not be taken for a name, or for a timestamp.
            return text if field.type == "text" else value
        return terms.value_of(text, datatype)

    def _place(self, subject: str, about: About) -> Place:
        if RC + "sourcePath" not in about:
            return (self.statements, subject)
        parts: dict[str, Any] = {part: _only(about, iri) for iri, part in SOURCE_PARTS.items()}
        for part in ("line", "page", "slide"):
            number = parts[part] and terms.value_of(parts[part], terms.INTEGER)
            parts[part] = number if isinstance(number, int) and number > 0 else None
        return Location(**parts)

    def _keep_outside(self, subject: str, about: About) -> None:
        for predicate, values in about.items():
            if self.is_own(predicate):
                word = terms.local_name(predicate)
                raise InputError(f"it has `{word}` but no class of the profile, so it would not be judged")
            for value in () if self.is_open else values:
                if predicate == _SUBCLASS and value.text in self.classes.declared:
                    kind = self.classes.declared.get(subject)
                    if kind is None or self.classes.declared[value.text].name not in kind.ancestors:
                        raise InputError("data cannot declare a subclass of the profile's; declare it in the shapes")
                else:
                    self.graph.outside_triples.append((subject, predicate, value))

    def _set_owners(self, subjects: dict[str, About], nodes: dict[str, Node]) -> None:
        owned: dict[Node, str] = {}
        for subject, node in nodes.items():
            if owners := subjects[subject].get(terms.NODE_OWNER):
                node._owner = nodes.get(next(iter(owners)).text)
                owned[node] = subject
                if node._owner is None or len(owners) > 1:
                    self._refuse(subject, "its `nodeOwner` must be one node of the file")
        walk_of: dict[Node, Node] = {}
        for start in owned:
            node = start
            while node._owner is not None and node not in walk_of:
                walk_of[node] = start
                node = node._owner
                if walk_of.get(node) is start:
                    self._refuse(owned[node], "it is its own `nodeOwner`")

    def _refuse(self, subject: str, cause: str) -> NoReturn:
        name = short_name(subject, self.statements.base)
        raise InputError(f"{name}: {cause}", self.statements.locate((subject,))) from None


def _only(about: About, predicate: str) -> str | None:
    values = about.get(predicate)
    if values and len(values) > 1:
        raise InputError(f"it has more than one `{predicate.removeprefix(RC)}`")
    return next(iter(values)).text if values else None
