"""RDF as plain tables, with every literal as it was written."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any

from relcon.model.errors import InputError
from relcon.model.location import Location
from relcon.model.values import Foreign

Values = dict[Foreign, None]  # a set that keeps its order
About = dict[str, Values]  # by predicate
Subjects = dict[str, About]


class Statements:
    """The graphs of one file, by name. It is also the `Source` that finds the line of a subject."""

    def __init__(self, path: str, base: str) -> None:
        self.path = path
        self.base = base  # relative IRIs are under it, and blank nodes are given IRIs there
        self.graphs: dict[str | None, Subjects] = {}
        self.text = ""
        self.prefixes: dict[str, str] = {}
        self.context_profiles: list[str] = []  # whose JSON-LD context the file uses
        self._blank_base = base + "~blank/"
        self._blanks: dict[object, str] = {}

    def add(self, graph: str | None, subject: str, predicate: str, value: Foreign) -> None:
        self.graphs.setdefault(graph, {}).setdefault(subject, {}).setdefault(predicate, {})[value] = None

    def values(self, predicate: str) -> list[str]:
        """The distinct values of a predicate, anywhere in the file."""
        abouts = (about for subjects in self.graphs.values() for about in subjects.values())
        return sorted({value.text for about in abouts for value in about.get(predicate, ())})

    def blank(self, label: object) -> str:
        return self._blanks.setdefault(label, f"{self._blank_base}{len(self._blanks) + 1}")

    def is_blank(self, iri: str) -> bool:
        return iri.startswith(self._blank_base)

    def locate(self, keys: tuple[str | int, ...]) -> Location:
        return Location(self.path, self._lines.get(keys[0]))

    @cached_property
    def _lines(self) -> dict[str | int, int]:
        """The first line that starts with each IRI. Parsers give no positions, and writers start a line there."""
        first: dict[str | int, int] = {}
        start = re.compile(r'\s*(?:<([^>]*)>|([\w.-]*):(\S+)|\{?\s*"@id":\s*"([^"]*)")').match
        for number, line in enumerate(self.text.split("\n"), 1):
            if found := start(line):
                iri = found[1] or found[4] or self.prefixes.get(found[2], "") + (found[3] or "")
                first.setdefault(iri if ":" in iri else self.base + iri, number)
        return first


def parse_quads(data: bytes, syntax: str, path: str, base: str) -> Statements:
    """Read UTF-8 Turtle, TriG or N-Quads."""
    from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, RdfFormat, parse

    statements = Statements(path, base)

    def name(term: Any) -> str:
        if isinstance(term, NamedNode):
            return term.value
        if isinstance(term, BlankNode):
            return statements.blank(term.value)
        raise InputError(f"`{term}` is a triple used as a term, which no profile can describe", Location(path))

    # Turtle is a part of TriG, so a file with the wrong one of the two endings still reads.
    parser = parse(data, RdfFormat.N_QUADS if syntax == "nquads" else RdfFormat.TRIG, base_iri=base)
    try:
        for subject, predicate, term, graph in parser:
            if isinstance(term, Literal):
                value = Foreign(term.value, f"@{term.language}" if term.language else term.datatype.value)
            else:
                value = Foreign(name(term), "")
            statements.add(
                None if isinstance(graph, DefaultGraph) else name(graph), name(subject), predicate.value, value
            )
    except SyntaxError as error:
        cause = re.sub(r"^Parser error .*?: ", "", error.msg)
        raise InputError(f"not valid {syntax}: {cause}", Location(path, error.lineno, error.offset)) from None
    statements.prefixes = parser.prefixes
    statements.base = parser.base_iri or base
    return statements
