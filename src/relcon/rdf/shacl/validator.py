"""The `shacl` validator. It sees a graph only as triples, and nothing of what `native` decided about them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from decimal import localcontext
from functools import cache, partial
from typing import cast

import rdflib

from relcon.language.sparql.queries import RuleQueries, Select
from relcon.model.errors import DisagreementError, LimitError, UsageError
from relcon.model.graph import Graph
from relcon.model.rules import Outcome, Violation
from relcon.profile.source import ProfileSource
from relcon.rdf import terms
from relcon.rdf.lift import Lift
from relcon.rdf.shacl import engine
from relcon.rdf.shacl.objects import ObjectShapes
from relcon.rdf.shacl.shapes import add_requirement

_STORES = {"oxigraph": engine.oxigraph_graph, "rdflib": engine.rdflib_graph}
_PROFILES_KEPT = 8
_RDFLIB_DIGITS = 200


_kept: list[ObjectShapes] = []


def _object_shapes(source: ProfileSource) -> ObjectShapes:
    shapes = next((known for known in _kept if known.source is source), None)
    if shapes is None:
        shapes = ObjectShapes(source)
        _kept[:] = [shapes, *_kept[: _PROFILES_KEPT - 1]]
    return shapes


def run_shacl(
    source: ProfileSource, graph: Graph, *, only_uncompiled: bool = False, store: str = "oxigraph"
) -> Outcome:
    """Judge a linked graph. With `only_uncompiled`, give only the breaches that `native` cannot find.

    `store` runs the rules. The profile's own shapes always run on rdflib, which keeps each literal as it was written.
    """
    if store not in _STORES:
        raise UsageError(f"unknown store `{store}`; choose {' or '.join(_STORES)}")
    lift = Lift(graph)
    # A graph that declared its own subclasses could make a node fit any `sh:class`.
    left_out = {rdflib.RDFS.subClassOf}
    # A key of plain data that is no field is reported by its reader, which alone knows where it stands.
    strays = [breach for breach in graph.breaches if breach.check.component == "closed"]
    left_out.update(rdflib.URIRef(stray.field.iri) for stray in strays)
    triples = (triple for triple in engine.exact_triples(lift.ntriples()) if triple[1] not in left_out)
    data = engine.rdflib_graph(triples)
    try:
        objects = _object_shapes(source).judge(data, lift, only_uncompiled)
        if only_uncompiled:
            return objects
        facts = list(_facts(data, lift))
        with _within_rdflib_limits(facts) if store == "rdflib" else nullcontext():
            rules = _run_rules(source, _STORES[store](facts), lift)
    except RecursionError:
        raise LimitError("a path or a query is deeper than rdflib can follow") from None
    objects.breaches.extend(strays)
    return objects._replace(violations=rules.violations, checked=rules.checked)


def _facts(data: rdflib.Graph, lift: Lift) -> Iterator[engine.Triple]:
    """What rules may read: the time, and the classes and fields of nodes."""
    yield from cast("Iterator[engine.Triple]", data.triples((rdflib.URIRef(lift.run[1:-1]), None, None)))
    readable = {
        name: {terms.TYPE, *(field.iri for field in kind.fields.values())} for name, kind in lift.graph.schema.items()
    }
    for iri, node in lift.nodes.items():
        for triple in data.triples((rdflib.URIRef(iri), None, None)):
            if str(triple[1]) in readable[node._kind.name]:
                yield cast("engine.Triple", triple)


@contextmanager
def _within_rdflib_limits(facts: list[engine.Triple]) -> Iterator[None]:
    for _, _, value in facts:
        if getattr(value, "datatype", None) == rdflib.XSD.dateTime and re.search(r"\.\d{7}", str(value)):
            raise LimitError(f"rdflib compares times only to the microsecond, and the graph holds {value}")
    with localcontext(prec=_RDFLIB_DIGITS):
        yield


def _run_rules(source: ProfileSource, data: rdflib.Graph, lift: Lift) -> Outcome:
    select: Select = cache(partial(engine.select, data))  # many rules share their guards
    queries = RuleQueries(source.schema, source.program, select=select)

    def failures(rule: str, index: int) -> list[Violation]:
        """pySHACL decides. A result holds only one value, so a second query gathers those that the finding shows."""
        queries.constraint(rule, index).demand_exact(select)
        add_requirement(shapes := rdflib.Graph(bind_namespaces="none"), queries, queries.rules[rule], index)
        (shape,) = engine.targeting_shapes(shapes)
        subjects = {lift.nodes[str(result.value)] for result in engine.validate(shape, data)}
        found = queries.violations(rule, index, select, lift.nodes.__getitem__) if subjects else []
        if subjects != {violation.subject or violation.first for violation in found}:
            raise DisagreementError(f"the two queries of rule `{rule}` disagree, which is a fault in relcon")
        return found

    return queries.run(select, failures)
