"""A profile's shapes on foreign RDF. They judge the triples as the standard says, whatever nodes were made of them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from relcon.model.errors import InputError, ProfileError
from relcon.model.graph import Breach, ForeignGraph
from relcon.model.node import Node, named_owner, subject_of
from relcon.model.report import Finding, Gap
from relcon.model.rules import Outcome
from relcon.model.schema import Field
from relcon.model.values import Foreign
from relcon.profile.compiled import Profile
from relcon.profile.files import source_files
from relcon.profile.wording import show
from relcon.rdf import terms
from relcon.rdf.lift import Lift
from relcon.rdf.lower import nothing_judged, short_name
from relcon.rdf.reading import read_triples
from relcon.rdf.statements import Statements
from relcon.rdf.triples import FIRST, NIL, REST, SUBCLASS, TYPE, Triple, Triples, merged
from relcon.standard.advice import Advice
from relcon.standard.findings import Wording
from relcon.standard.model import Constraint, Result, Shape, sh
from relcon.standard.shapes import Shapes
from relcon.standard.validator import Validation
from relcon.validation.given import results_by, within_the_stack

# A node, the IRI of a field, and a value in words or else the name of a count.
_Spot = tuple[Node, str, str | None]


class ForeignShapes:
    def __init__(self, profile: Profile, graph: ForeignGraph, validator: str) -> None:
        statements: Statements = graph.given
        self.profile, self.graph, self.statements = profile, graph, statements
        self.lift = Lift(graph)
        self.terms = {node: statements.term_as_given(self.lift.iri(node)) for node in graph}
        # A node that exists only by being mentioned may share its IRI with one that is described.
        self.nodes = {self.terms[node]: node for node in sorted(self.terms, key=lambda node: node._place is not None)}
        self.read_by_rules = {facts for read in profile.compiled.reads.values() for facts in read.split()}
        data = statements.as_given().plus(self._implied())
        with within_the_stack(profile.folders[-1]):
            run = Validation(_shapes_of(profile), data)
            self.results = results_by(validator, run)
        if not self.nodes and not any(run.focus_nodes.values()):
            raise nothing_judged(profile.identity.id, statements.path)
        self.wording = _ProfileWording(run, profile, self.nodes)
        advice = Advice(run, self.wording.names)
        self.advice = list(advice.misspelt(f"<{kind.iri}>" for kind in profile.schema.values()))
        self.gaps = [*advice.unread_imports(), *self._unread_subjects(data)]

    def _implied(self) -> Iterator[Triple]:
        """What the profile itself says of classes: their parents, and those that a tag or a mention gives a node."""
        schema = self.profile.schema
        # A class that joins several comes after them, and has the IRI of one.
        for kind in {kind.iri: kind for kind in reversed(schema.values())}.values():
            parents = [*(schema[name].iri for name in kind.ancestors[1:2]), *kind.outside_classes]
            yield from ((f"<{kind.iri}>", SUBCLASS, f"<{parent}>") for parent in parents)
        for node, term in self.terms.items():
            if node._kind.implicit or node._kind.tag is not None:
                yield term, TYPE, f"<{node._kind.iri}>"

    def _unread_subjects(self, data: Triples) -> Iterator[Gap]:
        fields = (field for kind in self.profile.schema.values() for field in kind.fields.values())
        read = {f"<{field.iri}>" for field in fields if self._is_read(field)}
        untyped = {term for iri in read for term in data.column(iri).distinct_subjects} - data.column(
            TYPE
        ).distinct_subjects
        if names := [self.wording.subject(term) for term in data.subjects if term in untyped]:
            yield Gap("These have a property that rules read, but no class, so no rule saw them.", tuple(names))

    def _is_read(self, field: Field) -> bool:
        return f"{field.owner}.{field.name}" in self.read_by_rules

    def amended(self, outcome: Outcome) -> Outcome:
        """The outcome, with the standard's results in place of what the nodes' own checks found.

        Where both find the same fault, the node's breach stays, so that it reads as it would in a manifest.
        """
        spots = [self._spot_of(result) for result in self.results]
        found = {
            (spot, terms.local_name(r.constraint.parameter[1:-1])) for spot, r in zip(spots, self.results, strict=True)
        }
        breaches = [
            b
            for b in outcome.breaches
            if (self._spot_of_breach(b), b.check.component) in found or self._stands_alone(b)
        ]
        covered = set(map(self._spot_of_breach, breaches))
        others = [self._finding(r) for spot, r in zip(spots, self.results, strict=True) if spot not in covered]
        return outcome._replace(
            breaches=breaches,
            other_breaches=[*others, *self.advice],
            other_checked=self.wording.checked() if self.profile.needs_shacl else {},
        )

    def _stands_alone(self, breach: Breach) -> bool:
        """A value outside the list that tags or an order stand for, or one that a rule needs and cannot read."""
        field, tag_fields = breach.field, {self.graph.schema[name].tag_field for name in breach.node._kind.ancestors}
        is_listed = breach.check.component == "in" and (field.order is not None or field.name in tag_fields)
        return is_listed or self._is_read(field)

    def _spot_of(self, result: Result) -> _Spot | None:
        """None unless the result is of a constraint that the node's field has too."""
        node, path, value = self.nodes.get(result.fault.focus), result.path, result.fault.value
        field = node._kind.field_at(path[1:-1]) if node and isinstance(path, str) else None
        if node is None or field is None or result.shape.severity != sh("Violation"):
            return None
        component, code = terms.local_name(result.constraint.parameter[1:-1]), self.wording.key(*result[:3])[1]
        if not any((check.component, check.code) == (component, code) for check in field.checks):
            return None
        if value is None:
            return node, field.iri, "count"
        text, datatype = self.statements.value_as_given(value)
        return node, field.iri, show(terms.value_of(text, datatype)) if datatype else self._key(text)

    def _spot_of_breach(self, breach: Breach) -> _Spot:
        value = self._key(self.lift.iri(breach.value)) if isinstance(breach.value, Node) else breach.value
        if isinstance(value, Foreign) and not value.datatype:
            value = self._key(value.text)
        return breach.node, breach.field.iri, "count" if breach.check.component.endswith("Count") else show(value)

    def _key(self, iri: str) -> str:
        return short_name(terms.written_name(iri), self.statements.base)

    def _finding(self, result: Result) -> Finding:
        node = self.nodes.get(result.fault.focus)
        return self.wording.finding(result)._replace(node=node and named_owner(node))


class _ProfileWording(Wording):
    def __init__(self, run: Validation, profile: Profile, nodes: dict[str, Node]) -> None:
        super().__init__(run, allow_warnings=True)
        self.profile = profile
        self.nodes = nodes

    def subject(self, focus: str) -> str:
        node = self.nodes.get(focus)
        return subject_of(node) if node else super().subject(focus)

    def key(self, root: Shape, shape: Shape, constraint: Constraint) -> tuple[str, str]:
        classes = [term for kind, term in self.run.shapes.targets[root] if kind == "targetClass"]
        name = (
            f"shape:{terms.local_name(classes[0][1:-1])}"
            if len(classes) == 1
            else super().key(root, shape, constraint)[0]
        )
        own_code = self.annotation("code", shape.node) if shape is not root else None
        if own_code:
            name += "." + (terms.local_name(shape.path[1:-1]) if isinstance(shape.path, str) else own_code)
        return name, own_code or self.annotation("code", root.node) or self._usual_code(root)

    def _usual_code(self, root: Shape) -> str:
        """The `shape_code` of the profile that declares the shape. A compiled check has it, and spares reading that."""
        targets = {term[1:-1] for _, term in self.run.shapes.targets[root]}
        names = {f"shape:{kind.name}" for kind in self.profile.schema.values() if kind.iri in targets}
        codes = {code for name, code in self.profile.shape_predicates if name in names}
        return codes.pop() if len(codes) == 1 and not self.profile.needs_shacl else self.profile.source.shape_code


@lru_cache(maxsize=8)
def _shapes_of(profile: Profile) -> Shapes:
    try:
        files = [
            read_triples(content, path, f"https://w3id.org/relcon/profile/{name}")
            for name, folder in zip(profile.lineage, profile.folders, strict=True)
            for path, content in source_files(folder).values()
            if path.lower().endswith(".ttl")
        ]
    except InputError as error:
        raise ProfileError(error.message, error.location) from None
    graph = merged(files or [Triples("")])
    return Shapes(graph.plus(_understood(graph, profile)))


def _understood(graph: Triples, profile: Profile) -> Iterator[Triple]:
    """What a profile's shapes need not say: that a class is its own target, and that it may have relcon's triples."""
    for kind in profile.schema.values():
        if graph.objects(f"<{kind.iri}>", sh("property")):
            yield f"<{kind.iri}>", TYPE, sh("NodeShape")
            yield f"<{kind.iri}>", TYPE, f"<{terms.RDFS}Class>"
    fields = (field for kind in profile.schema.values() for field in kind.fields.values())
    added = sorted(
        {terms.TYPE, terms.NODE_NAME, terms.NODE_OWNER, *(iri for f in fields for iri in f.super_properties)}
    )
    cells = [f"_:ignored{number}" for number in range(len(added))]
    for cell, iri, rest in zip(cells, added, [*cells[1:], NIL], strict=True):
        yield from ((cell, FIRST, f"<{iri}>"), (cell, REST, rest))
    yield from ((shape, sh("ignoredProperties"), cells[0]) for shape in graph.column(sh("closed")).subjects)
