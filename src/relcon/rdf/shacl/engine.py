"""pySHACL and the two stores, behind the little that the validator needs of them."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any, NamedTuple

import pyoxigraph
from pyshacl import Shape, ShapesGraph
from pyshacl.errors import ReportableRuntimeError
from pyshacl.graph_abstraction import DataGraph
from pyshacl.pytypes import SHACLExecutor
from rdflib import SH, Graph, Literal
from rdflib.plugins.sparql.algebra import translateQuery, traverse
from rdflib.plugins.sparql.parser import parseQuery
from rdflib.plugins.sparql.sparql import Query
from rdflib.term import Node as Term

from relcon.model.errors import ProfileError, RelconError
from relcon.profile.shapes import local_name
from relcon.rdf.rdflib_terms import quietly, to_rdflib

Triple = tuple[Term, ...]

# Shapes cannot be recursive, so this only has to exceed what anyone writes.
_EXECUTOR = SHACLExecutor(max_validation_depth=100)
_SILENT = logging.Logger("pyshacl", logging.CRITICAL)  # what it would log, it also raises


class Result(NamedTuple):
    """A `sh:ValidationResult`."""

    focus: Term
    shape: Term
    component: str  # as the name of its parameter: minCount, pattern, ...
    iri: Term  # of that component
    value: Term | None
    path: Term | None
    severity: Term
    message: str


class LocalGraph(Graph):
    """A graph whose queries cannot reach outside it. pySHACL's own test for SERVICE misses some spellings."""

    def query(self, query_object: Any, *arguments: Any, **options: Any) -> Any:
        return super().query(_prepared(query_object), *arguments, **options)


@lru_cache(maxsize=1024)
def _prepared(text: str) -> Query:
    def refuse_outside(part: Any) -> None:
        if getattr(part, "name", None) in ("ServiceGraphPattern", "DatasetClause"):
            raise ProfileError("a query in a shape may not use SERVICE or FROM: relcon reads only the graph it judges")

    try:
        tree = parseQuery(text)
    except Exception as error:
        # rdflib passes on its parser's own error, which holds the line.
        if (line := getattr(error, "line", None)) is None:
            raise
        raise ProfileError(f"a query in a shape is not SPARQL, near `{line.strip()[:80]}`") from None
    traverse(tree[1], visitPre=refuse_outside)
    return translateQuery(tree)


def exact_triples(ntriples: bytes) -> list[Triple]:
    """Triples with each literal as it was written; both rdflib's parser and Oxigraph's store would rewrite some."""
    term = cache(to_rdflib)
    with quietly():
        quads = pyoxigraph.parse(ntriples, pyoxigraph.RdfFormat.N_TRIPLES)
        return [(term(str(quad.subject)), term(str(quad.predicate)), term(str(quad.object))) for quad in quads]


def rdflib_graph(triples: Iterable[Triple]) -> LocalGraph:
    graph = LocalGraph(store="SimpleMemory", bind_namespaces="core")
    for subject, predicate, value in triples:
        graph.add((subject, predicate, value))
    return graph


def oxigraph_graph(triples: Iterable[Triple]) -> Graph:
    def term(value: Term) -> Any:
        if not isinstance(value, Literal):
            return pyoxigraph.NamedNode(str(value))
        datatype = pyoxigraph.NamedNode(str(value.datatype)) if value.datatype else None
        return pyoxigraph.Literal(str(value), datatype=datatype, language=value.language)

    store = pyoxigraph.Store()
    store.extend(pyoxigraph.Quad(*map(term, triple)) for triple in triples)
    return DataGraph.from_oxigraph_store(store)


def select(data: Graph, query: str) -> list[dict[str, str]]:
    """Each row as the text of its bound variables."""
    if isinstance(data, LocalGraph):
        return [
            {str(name): str(term) for name, term in row.items() if term is not None}
            for row in data.query(query).bindings
        ]
    # Not by way of rdflib's terms, which would cut an instant's nanoseconds.
    solutions = data.impl.query(query)  # type: ignore[attr-defined]
    names = [variable.value for variable in solutions.variables]
    return [{name: term.value for name, term in zip(names, row, strict=True) if term is not None} for row in solutions]


def targeting_shapes(shapes: Graph) -> list[Shape]:
    with _blaming("the shapes"):
        found = ShapesGraph(shapes, logger=_SILENT).shapes
    return sorted(
        (shape for shape in found if any(any(True for _ in t) for t in shape.target())), key=lambda s: str(s.node)
    )


def validate(shape: Shape, data: Graph) -> list[Result]:
    with _blaming(f"shape `{local_name(shape.node)}`"), quietly():
        _, reports = shape.validate(_EXECUTOR, data)
    return [_result(node, triples) for _, node, triples in reports]


@contextmanager
def _blaming(what: str) -> Iterator[None]:
    try:
        yield
    except ReportableRuntimeError as error:
        raise ProfileError(f"pySHACL cannot run {what}: {error.message}") from None
    except (RelconError, RecursionError, MemoryError):
        raise
    except Exception as error:
        # For an unknown prefix or a bad regular expression, rdflib and pySHACL raise classes as plain as this one.
        raise ProfileError(f"pySHACL cannot run {what} on this graph: {error}") from error


def _result(node: Term, triples: list[tuple[Term, Term, Any]]) -> Result:
    # pySHACL pairs some values with the graph that they came from.
    own = [(key, value[1] if isinstance(value, tuple) else value) for subject, key, value in triples if subject == node]
    facts = dict(own)
    component = local_name(facts[SH.sourceConstraintComponent]).removesuffix("ConstraintComponent")
    return Result(
        focus=facts[SH.focusNode],
        shape=facts[SH.sourceShape],
        component=component[:1].lower() + component[1:],
        iri=facts[SH.sourceConstraintComponent],
        value=facts.get(SH.value),
        path=facts.get(SH.resultPath),
        severity=facts[SH.resultSeverity],
        message=min((str(value) for key, value in own if key == SH.resultMessage), default=""),
    )
