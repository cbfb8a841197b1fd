"""A whole profile as one Turtle file that any SHACL-SPARQL processor can run."""

from __future__ import annotations

from collections import Counter
from hashlib import sha256

from rdflib import OWL, RDF, RDFS, SH, BNode, Graph, Literal, URIRef
from rdflib.term import Node as Term

from relcon.language.sparql.queries import PAST_LIMIT, RuleQueries
from relcon.model.errors import LimitError
from relcon.profile.shapes import RC
from relcon.profile.source import ProfileSource
from relcon.rdf import terms
from relcon.rdf.shacl.shapes import add_query_shape, add_requirement, core_shapes


def profile_turtle(source: ProfileSource) -> str:
    """The same text for the same profile. A `waive` only changes a finding's severity, so it is left out."""
    shapes, queries = core_shapes(source), RuleQueries(source.schema, source.program)
    guards: dict[str, str] = {}
    for name, rule in source.program.rules.items():
        for index, requirement in enumerate(rule.info.requirements):
            if not requirement.waives:
                add_requirement(shapes, queries, rule, index)
                guards = dict.fromkeys(queries.constraint(name, index).guards, name) | guards
    for number, (guard, name) in enumerate(sorted(guards.items()), 1):
        shape = URIRef(f"{terms.SCHEME}limit:{number}")
        add_query_shape(shapes, shape, guard, LimitError.code, f"rule {name} {PAST_LIMIT}")
    identity = source.identity
    profile = URIRef(f"{terms.SCHEME}profile:{identity.sha256}")
    shapes.add((profile, RDF.type, OWL.Ontology)).add((profile, RDFS.label, Literal(identity.id)))
    shapes.add((profile, OWL.versionInfo, Literal(identity.version)))
    return _with_stable_names(shapes).serialize(format="turtle")


def _with_stable_names(shapes: Graph) -> Graph:
    """rdflib sorts blank nodes by their random names, and numbers new prefixes in no fixed order."""
    digests: dict[Term, str] = {}

    def digest(term: Term) -> str:
        if not isinstance(term, BNode):
            return term.n3()
        if term not in digests:
            digests[term] = ""  # in case it leads back to itself
            is_list = (term, RDF.first, None) in shapes
            pairs = shapes.predicate_objects(term)
            parts = [*map(digest, shapes.items(term))] if is_list else sorted(digest(p) + digest(o) for p, o in pairs)
            digests[term] = sha256(" ".join(parts).encode()).hexdigest()[:16]
        return digests[term]

    stable, seen, names = Graph(bind_namespaces="core"), Counter[str](), dict[Term, Term]()
    for prefix, namespace in [*sorted(shapes.namespaces()), ("sh", SH), ("rc", RC)]:
        stable.bind(prefix, namespace)
    for triple in sorted(shapes, key=lambda triple: [*map(digest, triple)]):
        for term in triple:
            if isinstance(term, BNode) and term not in names:
                seen[digest(term)] += 1
                names[term] = BNode(f"b{digest(term)}n{seen[digest(term)]}")
        subject, predicate, value = triple
        stable.add((names.get(subject, subject), predicate, names.get(value, value)))
    for number, space in enumerate(sorted({terms.namespace_of(str(p)) for p in stable.predicates()}), 1):
        stable.bind(f"ns{number}", space, override=False)
    return stable
