"""A graph as triples, with all that a reasoner would add written out. Nothing here depends on a verdict."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from json.encoder import encode_basestring as quoted
from typing import Any, NamedTuple

from relcon.model.graph import ForeignGraph, Graph, Rejected
from relcon.model.node import Node, Unresolved
from relcon.model.schema import Field, Kind
from relcon.rdf import terms

# A subject's term, and its statements: each a predicate, one space and an object.
Description = tuple[str, list[str]]

_CHUNK = 50  # descriptions; the allocator would map and clear fresh pages for each of much larger pieces


class _Column(NamedTuple):
    attribute: str
    many: bool
    term: Callable[[Any], str]
    predicates: tuple[str, ...]  # the field's own and its super-properties, each with a space after it


def in_full(iri: str) -> str:
    return f"<{iri}>"


class Lift:
    """The triples of one linked graph.

    `name` is the graph's IRI, under which its nodes are named. `spell` writes the IRIs of the vocabulary.
    """

    def __init__(self, graph: Graph, name: str = terms.SCHEME + "graph") -> None:
        self.graph = graph
        self.name = name
        self.spell: Callable[[str], str] = in_full
        self.run = f"<{name}/run>"
        self.terms = self._name_nodes()

    def _name_nodes(self) -> dict[Node, str]:
        named: dict[Node, str] = {}
        is_plain = re.compile(r"[A-Za-z0-9_-][A-Za-z0-9_.-]*").fullmatch
        imported_base = self.graph.base
        for root, by_key in self.graph.names.items():
            start = f"<{self.name}/{terms.escape(root)}/"
            if imported_base is None:
                named |= {
                    node: f"{start}{key if is_plain(key) else terms.escape(key)}>" for key, node in by_key.items()
                }
            else:
                named |= {node: f"<{key if ':' in key else imported_base + key}>" for key, node in by_key.items()}
            members = self.graph.members[root]
            if len(members) != len(by_key):
                named |= {node: f"{start}~{number}>" for number, node in enumerate(members, 1) if node not in named}
        return named

    def iri(self, node: Node) -> str:
        return self.terms[node][1:-1]

    @cached_property
    def nodes(self) -> dict[str, Node]:
        """Each node by its IRI."""
        return {term[1:-1]: node for node, term in self.terms.items()}

    def term(self, value: Any, field: Field | None = None) -> str:
        return self.terms[value] if isinstance(value, Node) else terms.value_term(value, field)

    def value(self, text: str, datatype: str) -> Any:
        """The node, scalar, Unresolved or Foreign behind a term. `datatype` is as in Foreign: empty for an IRI."""
        if datatype:
            return terms.value_of(text, datatype)
        return self.nodes.get(text) or Unresolved(terms.written_name(text))

    def descriptions(self, *, with_rejected: bool = True, as_given: bool = False) -> Iterator[Description]:
        """Every subject, in a fixed order.

        With `as_given`, a graph that was made from foreign RDF has those triples in place of its nodes' fields.
        """
        given = self.graph.given if as_given and isinstance(self.graph, ForeignGraph) else None
        spell, node_terms = self.spell, self.terms
        is_a = spell(terms.TYPE)
        time = terms.value_term(self.graph.at)
        yield self.run, [f"{is_a} {spell(terms.RUN)}", f"{spell(terms.RUN_TIME)} {time}"]
        if given is not None:
            yield self.run, [f"{spell(terms.RUN_AS_GIVEN)} {terms.value_term(True)}"]

        rejected: dict[Node, list[Rejected]] = {}
        for entry in self.graph.rejected if with_rejected else ():
            rejected.setdefault(entry.node, []).append(entry)
        named, owned = spell(terms.NODE_NAME) + " ", spell(terms.NODE_OWNER) + " "
        plans: dict[type[Node], tuple[list[str], list[_Column]]] = {}
        for node in self.graph:
            plan = plans.get(type(node))
            if plan is None:
                kind = node._kind
                types = [f"{is_a} {spell(iri)}" for iri in self._classes(kind)]
                columns = [self._column(kind, field) for field in kind.fields.values()]
                if given is not None:
                    columns = [column._replace(predicates=column.predicates[1:]) for column in columns]
                plan = plans[type(node)] = types, columns
            statements = plan[0].copy()
            add = statements.append
            if node._name is not None:
                add(named + quoted(node._name))
            if node._owner is not None:
                add(owned + node_terms[node._owner])
            for attribute, many, term, predicates in plan[1]:
                value = getattr(node, attribute)
                if value is None:
                    continue
                for member in value if many else (value,):
                    written = term(member)
                    for predicate in predicates:
                        add(predicate + written)
            if node in rejected and given is None:
                statements += self._rejected(rejected[node])
            yield node_terms[node], statements

        triples = self.graph.outside_triples if given is None else list(given.facts())
        for subject, predicate, value in triples:
            yield f"<{subject}>", [f"{spell(predicate)} {terms.value_term(value)}"]
        if given is not None:
            yield self.run, [f"{spell(terms.RUN_TRIPLES)} {terms.value_term(len(triples))}"]

    def _classes(self, kind: Kind) -> list[str]:
        return list(dict.fromkeys([*(self.graph.schema[name].iri for name in kind.ancestors), *kind.outside_classes]))

    def _column(self, kind: Kind, field: Field) -> _Column:
        predicates = tuple(self.spell(iri) + " " for iri in (field.iri, *implied_properties(kind, field)))
        return _Column(field.attribute, field.many, self._writer(field), predicates)

    def _writer(self, field: Field) -> Callable[[Any], str]:
        """A quicker `term` for values that fit their field."""
        if field.type == "node":
            return self.terms.__getitem__
        if field.type == "text":
            return quoted
        if field.type == "boolean":
            return {
                truth: f'"{str(truth).lower()}"^^{self.spell(terms.BOOLEAN)}' for truth in (True, False)
            }.__getitem__
        if field.type in ("integer", "instant"):
            datatype = self.spell(terms.INTEGER if field.type == "integer" else terms.DATE_TIME)
            return lambda value: f'"{value}"^^{datatype}'
        return lambda value: terms.value_term(value, field)

    def _rejected(self, entries: list[Rejected]) -> Iterator[str]:
        for node, field, value in entries:
            is_edge = isinstance(value, Node | Unresolved)
            for iri in (field.iri, *(implied_properties(node._kind, field) if is_edge else ())):
                yield f"{self.spell(iri)} {self.term(value, field)}"

    def ntriples(self) -> bytes:
        """The whole graph, for a parser."""
        return b"".join(lines(self.descriptions()))


def implied_properties(kind: Kind, field: Field) -> list[str]:
    """A field's super-properties, but for other fields of the class, whose values they would change."""
    own = {other.iri for other in kind.fields.values()} if field.super_properties else ()
    return [iri for iri in field.super_properties if iri not in own]


def lines(descriptions: Iterable[Description], graph: str | None = None) -> Iterator[bytes]:
    """N-Triples, or N-Quads in the graph with that IRI."""
    end = f" <{graph}> .\n" if graph else " .\n"
    return chunks(f"{subject} {f'{end}{subject} '.join(statements)}{end}" for subject, statements in descriptions)


def chunks(pieces: Iterable[str]) -> Iterator[bytes]:
    remaining = iter(pieces)
    while chunk := "".join(islice(remaining, _CHUNK)):
        yield terms.encode(chunk)
