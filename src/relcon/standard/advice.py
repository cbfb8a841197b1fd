"""Warns of what the standard lets pass in silence: a shape that checked nothing, a misspelt term, an unread import."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator

from relcon.model.errors import did_you_mean
from relcon.model.location import Location
from relcon.model.report import Finding, Gap
from relcon.model.schema import XSD
from relcon.rdf import terms
from relcon.rdf.triples import SUBCLASS, TYPE, Triples, reachable
from relcon.standard import codes, datatypes
from relcon.standard.constraints import CORE, NODE_KINDS
from relcon.standard.model import IMPORTS, sh
from relcon.standard.names import Names
from relcon.standard.paths import OPERATORS, predicates_in
from relcon.standard.shapes import TARGETS
from relcon.standard.validator import Validation

# The terms of each vocabulary that most files keep to. For any other, rdflib's full list is loaded.
_COMMON = {
    terms.SH: {*CORE, *NODE_KINDS, *OPERATORS, *TARGETS, "NodeShape", "PropertyShape", "property", "path", "flags"}
    | {"name", "description", "message", "order", "group", "severity", "Violation", "Warning", "Info"}
    | {"ignoredProperties", "qualifiedValueShape", "deactivated"},
    XSD: datatypes.NAMES,
    terms.RDF: {"type", "first", "rest", "nil", "langString", "Property"},
    terms.RDFS: {"Class", "subClassOf", "label", "comment"},
}
_UNRUN = "some constraints not run"
_EXTENSIONS = ("rule", "target", "expression", "js", "values")
_OTHER_SHACL = re.compile(r"https?://(www\.)?w3\.org/ns/shacl(?![-\w])")
_PAIR_CONSTRAINTS = frozenset(map(sh, ("equals", "disjoint", "lessThan", "lessThanOrEquals")))
_SHORTEST_COMPARED = 4
_LONGEST_COMPARED = 100


class Advice:
    def __init__(self, run: Validation, names: Names) -> None:
        self.run = run
        self.names = names
        self.data, self.shapes, self.graph = run.data, run.shapes, run.shapes.graph
        self._comparisons_left = 20_000
        self._classes = {*self.data.column(TYPE).objects, *self.data.column(SUBCLASS).objects}

    def findings(self) -> list[Finding]:
        return [
            *self._unknown_terms(),
            *self._extensions(),
            *self._idle_shapes(),
            *self._idle_targets(),
            *self.misspelt(),
        ]

    def unread_imports(self) -> Iterator[Gap]:
        for graph in dict.fromkeys((self.graph, self.data)):
            unread = [iri for iri in graph.column(IMPORTS).objects if not _describes(graph, iri)]
            if unread:
                how = "give each with a further --shapes" if graph is self.graph else "add their triples to the data"
                reason = f"Imports are never fetched, so these were not read ({how})."
                yield Gap(reason, tuple(dict.fromkeys(map(terms.text_of, unread))), proviso="imports not read")

    def gaps(self) -> Iterator[Gap]:
        yield from self.unread_imports()
        if used := [f"sh:{name}" for name in _EXTENSIONS if sh(name) in self.graph.rows]:
            yield Gap("What is outside SHACL Core and SHACL-SPARQL was not run.", tuple(used), proviso=_UNRUN)
        if self.shapes.sparql and (skipped := self.shapes.sparql.without_validator):
            names = tuple(map(terms.text_of, skipped))
            yield Gap("These components have no SPARQL validator, and were not run.", names, proviso=_UNRUN)
        if not any(self.run.focus_nodes.values()):
            yield Gap("No shape matched any node, so nothing was checked.", proviso="no shape matched")

    def _warning(self, code: str, term: str, place: Location, message: str) -> Finding:
        return Finding(code, "warning", "shapes", self.names.subject(term), place, None, None, message, "")

    def _unknown_terms(self) -> Iterator[Finding]:
        seen: set[str] = set()
        for subject, predicate, value in self.graph:
            for term in (predicate, value if value[0] != '"' else f"<{terms.parts(value).datatype}>"):
                if term not in seen and (cause := _why_unknown(term[1:-1])):
                    place = self.graph.locate(subject, predicate, value)
                    yield self._warning(codes.TERM_UNKNOWN, term, place, f"{self.names.short(term)} {cause}")
                seen.add(term)

    def _extensions(self) -> Iterator[Finding]:
        for name in _EXTENSIONS:
            for shape, value in self.graph.column(sh(name)):
                message = f"sh:{name} is outside SHACL Core and SHACL-SPARQL, so it was not run"
                yield self._warning(codes.NOT_ENFORCED, shape, self.graph.locate(shape, sh(name), value), message)

    def _idle_shapes(self) -> Iterator[Finding]:
        graph, short = self.graph, self.names.short
        for node in self.shapes.declared() | dict.fromkeys(graph.column(sh("property")).subjects):
            if node not in self.shapes.by_node and self.shapes.is_active(node) and graph.mention(node) is None:
                message = f"{short(node)} has no target and no shape uses it, so it checked nothing"
                yield self._warning(codes.SHAPE_UNUSED, node, graph.locate(node, None, None), message)
        for node in self.shapes.by_node:
            if node[0] == "<" and node not in graph.subjects and (mention := graph.mention(node)):
                hint = self._hint(node, self.shapes.declared())
                message = f"the shape {short(node)} is not defined, so every node conforms to it{hint}"
                yield self._warning(codes.TERM_UNKNOWN, node, graph.locate(*mention), message)

    def _idle_targets(self) -> Iterator[Finding]:
        short = self.names.short
        for shape, targets in self.shapes.targets.items():
            for kind, term in targets:
                place = (shape.node, sh(kind), term)
                known = self._classes if kind == "targetClass" else self.data.rows
                if kind == "targetClass" and (missed := self._subclasses_elsewhere(term)):
                    message = (
                        f"no {short(missed[0])} was checked as a {short(term)}: "
                        "only an rdfs:subClassOf in the data counts, and this one is among the shapes"
                    )
                elif kind == "targetNode" and term[0] == "<" and self._is_absent(term):
                    message = f"the target {short(term)} is not in the data{self._hint(term, self.data.subjects)}"
                elif not self.run.focus_nodes[shape]:
                    owner = short(shape.node) if shape.node[0] == "<" else "this shape"
                    what = "is a" if kind == "targetClass" else "has"
                    message = f"{owner} matched nothing: no node {what} {short(term)}{self._hint(term, known)}"
                else:
                    continue
                yield self._warning(codes.SHAPE_UNUSED, shape.node, self.graph.locate(*place), message)

    def _is_absent(self, term: str) -> bool:
        return term not in self.data.subjects and self.data.mention(term) is None

    def _subclasses_elsewhere(self, target: str) -> list[str]:
        below = reachable([target], lambda above: self.graph.holders(SUBCLASS, above))
        checked = self.data.instances(target).keys()
        return [term for term in below if term in self._classes and not checked >= self.data.instances(term).keys()]

    def _hint(self, term: str, known: Collection[str]) -> str:
        """Finding one costs a pass over all that is known, so only the first few warnings get one."""
        self._comparisons_left -= len(known)
        if self._comparisons_left < 0:
            return ""
        near = next(iter(Neighbours(known).of(term, across_namespaces=True)), None)
        return f"; did you mean {self._told_apart(near, term)}?" if near else ""

    def _told_apart(self, term: str, other: str) -> str:
        same_name = terms.local_name(term[1:-1]) == terms.local_name(other[1:-1])
        return term if same_name else self.names.short(term)

    def misspelt(self, more_classes: Iterable[str] = ()) -> Iterator[Finding]:
        """A term of the data that the shapes do not know, and that is nearly one that they constrain."""
        shapes = self.shapes.by_node.values()
        constraints = [constraint for shape in shapes for constraint in shape.constraints]
        targets = [target for listed in self.shapes.targets.values() for target in listed]
        predicates = [
            *(predicate for shape in shapes if shape.path for predicate in predicates_in(shape.path)),
            *(constraint.argument for constraint in constraints if constraint.parameter in _PAIR_CONSTRAINTS),
            *(term for kind, term in targets if kind.endswith("Of")),
        ]
        classes = [constraint.argument for constraint in constraints if constraint.parameter == sh("class")]
        classes += (term for kind, term in targets if kind == "targetClass")
        classes += more_classes
        mentioned = {term for _, predicate, value in self.graph for term in (predicate, value)}
        for constrained, used in ((predicates, self.data.rows), (classes, self._classes)):
            strangers = Neighbours(term for term in used if term not in mentioned and term not in self.graph.subjects)
            for term in dict.fromkeys(constrained):
                for near in strangers.of(term, across_namespaces=term not in used):
                    yield self._near_miss(near, term, is_predicate=used is self.data.rows)

    def _near_miss(self, used: str, constrained: str, is_predicate: bool) -> Finding:
        if is_predicate:
            subject, value = next(iter(self.data.column(used)))
            triple = subject, used, value
        else:
            triple = self.data.mention(used) or (used, TYPE, used)
        ours, theirs = self._told_apart(used, constrained), self._told_apart(constrained, used)
        message = f"the data has {ours}, which no shape mentions, and the shapes have {theirs}; is one misspelt?"
        return self._warning(codes.TERM_UNKNOWN, used, self.data.locate(*triple), message)


class Neighbours:
    """Finds the IRIs whose last part is another's but for case or one slip of the hand."""

    def __init__(self, known: Iterable[str]) -> None:
        self._by_variant: dict[str, list[str]] = {}
        for term in sorted(known):
            for variant in _variants(term):
                self._by_variant.setdefault(variant, []).append(term)

    def of(self, term: str, across_namespaces: bool) -> list[str]:
        namespace, name = terms.namespace_of(term[1:-1]), terms.local_name(term[1:-1])
        candidates = {other for variant in _variants(term) for other in self._by_variant.get(variant, ())} - {term}
        return sorted(
            other
            for other in candidates
            if terms.namespace_of(other[1:-1]) == namespace
            or (across_namespaces and terms.local_name(other[1:-1]) == name)
        )


def _variants(term: str) -> set[str]:
    """Its name, and that with any one letter but the first left out. `line1` and `line2` are both meant."""
    name = terms.local_name(term[1:-1]).lower() if term[0] == "<" else ""
    if not _SHORTEST_COMPARED <= len(name) <= _LONGEST_COMPARED:
        return {name} - {""}
    return {name, *(name[:at] + name[at + 1 :] for at in range(1, len(name)) if not name[at].isdigit())}


def _describes(graph: Triples, ontology: str) -> bool:
    """Whether the files hold an import. One that only says what the import is does not."""
    if graph.holders(f"<{terms.OWL}versionIRI>", ontology) or graph.objects(ontology, sh("declare")):
        return True
    return f"<{terms.OWL}Ontology>" in graph.objects(ontology, TYPE)


def _why_unknown(iri: str) -> str | None:
    namespace, name = terms.namespace_of(iri), terms.local_name(iri)
    if namespace != terms.SH and _OTHER_SHACL.match(iri) and name != "shacl":
        return f"is not in SHACL's namespace, which is <{terms.SH}>, so it has no effect"
    if namespace not in _COMMON or not name or name in _COMMON[namespace]:
        return None
    from relcon.profile.shapes import STANDARD_TERMS

    if name in STANDARD_TERMS[namespace] or (namespace == terms.RDF and re.fullmatch("_[0-9]+", name)):
        return None
    standard = "SHACL 1.0, so it has no effect" if namespace == terms.SH else "its vocabulary"
    return f"is not a term of {standard}{did_you_mean(name, STANDARD_TERMS[namespace])}"
