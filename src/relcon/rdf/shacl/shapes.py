"""A profile as standard SHACL: its own shapes, and a SHACL-SPARQL constraint for each `require`."""

from __future__ import annotations

from rdflib import RDF, RDFS, SH, XSD, BNode, Graph, Literal, URIRef
from rdflib.collection import Collection
from rdflib.term import Node as Term

from relcon.language import ir
from relcon.language.sparql.queries import RuleQueries, shown_sides
from relcon.model.patterns import python_pattern
from relcon.profile.shapes import RC
from relcon.profile.source import ProfileSource
from relcon.rdf import terms

# A rule's query judges the whole graph at once, so its shape has one focus node, which no graph needs to mention.
_WHOLE_GRAPH = URIRef(terms.SCHEME + "graph")


def core_shapes(source: ProfileSource) -> Graph:
    """A copy of the profile's shapes, fitted to the triples that relcon writes."""
    shapes = Graph(bind_namespaces="core")
    for prefix, namespace in source.shapes.namespaces():
        shapes.bind(prefix, namespace)
    for subject, predicate, value in source.shapes:
        # RDF has one term for "a" and "a"^^xsd:string, and rdflib two.
        is_typed_text = isinstance(value, Literal) and value.datatype == XSD.string
        shapes.add((subject, predicate, Literal(str(value)) if is_typed_text else value))
    implied = {
        iri for kind in source.schema.values() for field in kind.fields.values() for iri in field.super_properties
    }
    for shape in list(shapes.subjects(SH.closed, Literal(True))):
        _ignore(shapes, shape, {*map(URIRef, (terms.TYPE, terms.NODE_NAME, terms.NODE_OWNER, *implied))})
    return shapes


def _ignore(shapes: Graph, shape: Term, properties: set[Term]) -> None:
    """A closed shape must not object to the triples that relcon adds to what an author wrote."""
    for listed in shapes.objects(shape, SH.ignoredProperties):
        properties.update(shapes.items(listed))
    shapes.set((shape, SH.ignoredProperties, Collection(shapes, BNode(), sorted(properties, key=str)).uri))


def respell_patterns(shapes: Graph) -> None:
    """pySHACL hands a pattern to Python as it stands, and knows only two of the flags."""
    for shape, pattern in list(shapes.subject_objects(SH.pattern)):
        flags = str(shapes.value(shape, SH.flags) or "")
        respelt = (f"(?{flags})" if flags else "") + python_pattern(str(pattern), flags)
        shapes.remove((shape, SH.pattern, pattern)).add((shape, SH.pattern, Literal(respelt)))


def add_query_shape(shapes: Graph, shape: URIRef, query: str, code: str, message: str) -> None:
    constraint = URIRef(f"{shape}:query")
    shapes.add((shape, RDF.type, SH.NodeShape)).add((shape, SH.targetNode, _WHOLE_GRAPH))
    shapes.add((shape, RC.code, Literal(code))).add((shape, SH.sparql, constraint))
    shapes.add((constraint, RDF.type, SH.SPARQLConstraint)).add((constraint, SH.select, Literal(query)))
    shapes.add((constraint, SH.message, Literal(f"{code}: {message}")))


def add_requirement(shapes: Graph, queries: RuleQueries, rule: ir.Rule, index: int) -> None:
    info = rule.info
    shape = URIRef(f"{terms.SCHEME}rule:{info.name}:{index + 1}")
    sides = ", ".join(["subject {?name}", *(f"{side} {{?{side}}}" for side in shown_sides(rule, index))])
    message = f"{info.reason} ({sides})"
    add_query_shape(shapes, shape, queries.constraint(info.name, index).text, info.code, message)
    shapes.add((shape, RDFS.label, Literal(info.name)))
    if info.severity == "warning":
        shapes.add((shape, SH.severity, SH.Warning))
