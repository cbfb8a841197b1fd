"""Merges a profile's Turtle files into one shapes graph, and refuses what a SHACL engine would silently ignore."""

from __future__ import annotations

import re
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from rdflib import OWL, RDF, RDFS, SH, XSD, BNode, Graph, Namespace, URIRef
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.term import Node as Term

from relcon.model import schema
from relcon.model.errors import ProfileError, did_you_mean
from relcon.model.location import Location
from relcon.profile.files import read_bytes, term_files

RC = Namespace(schema.RC)
TARGETS = (SH.targetClass, SH.targetNode, SH.targetSubjectsOf, SH.targetObjectsOf)

STANDARD_TERMS = {str(space): {*space.__annotations__, *space._extras} for space in (SH, XSD, RDF, RDFS)}
_NOT_RUN = (OWL.imports, SH.rule, SH.target, SH.expression, SH.js, SH.entailment)
_WEAKENING = (
    SH.deactivated,
    SH.severity,
    SH.path,
    SH.flags,
    SH.ignoredProperties,
    RDFS.subClassOf,
    RDF.first,
    RDF.rest,
)


class ShapeFile(NamedTuple):
    path: str
    text: str
    profile: str
    shape_code: str
    built_in: bool


def local_name(term: Term) -> str:
    return re.split(r"[#/:]", str(term))[-1]


class ShapesGraph:
    def __init__(self, files: list[ShapeFile]) -> None:
        self.graph = Graph(bind_namespaces="core")
        self.origin: dict[Term, ShapeFile] = {}  # the file that first describes each subject, in that order
        terms = Graph()
        for path in term_files():
            terms.parse(data=read_bytes(path), format="turtle")
        self._annotations = {local_name(term) for term in terms.subjects(RDF.type, OWL.AnnotationProperty)}
        for file in files:
            self._merge(file)
        self._refuse_recursion()

    def error(self, about: Term, message: str, *words: Term | str, file: ShapeFile | None = None) -> ProfileError:
        """Turtle parsers keep no positions, so the line is that of the words, each sought after the one before."""
        file, position = file or self.origin[about], 0
        path = self.graph.value(about, SH.path)
        for wanted in (self.graph.value(predicate=SH.property, object=about) or about, path, *words):
            if wanted is not None and not isinstance(wanted, BNode):
                pattern = re.compile(rf"(?<![\w-]){re.escape(local_name(URIRef(str(wanted))))}(?![\w-])")
                if match := pattern.search(file.text, position) or pattern.search(file.text):
                    position = match.start()
        return ProfileError(message, Location(file.path, file.text.count("\n", 0, position) + 1))

    def _merge(self, file: ShapeFile) -> None:
        part = _Recorder(bind_namespaces="none")
        part.written = []
        try:
            part.parse(data=file.text, format="turtle", publicID=f"https://w3id.org/relcon/profile/{file.profile}")
        except BadSyntax as error:
            raise ProfileError(f"bad Turtle: {error._why}", Location(file.path, error.lines + 1)) from None
        except (AssertionError, IndexError, ValueError, RecursionError):
            # rdflib raises these for a text that stops short, among other faults.
            raise ProfileError(
                "bad Turtle: check for an open quote or bracket, or a last `.`", Location(file.path)
            ) from None
        names = self._stable_names(part, file)
        for subject, predicate, value in part.written:
            subject, value = names.get(subject, subject), names.get(value, value)
            described_by = self.origin.setdefault(subject, file).profile
            self._check_terms(file, subject, predicate, value)
            changes = predicate in _WEAKENING or str(predicate) in RC
            if described_by != file.profile and changes and (subject, predicate, value) not in self.graph:
                message = f"`{local_name(subject)}` is inherited from {described_by}, and cannot be changed like this"
                message += "; if it is meant to be your own, give it an IRI in your own namespace"
                raise self.error(subject, message, predicate, file=file)
            self.graph.add((subject, predicate, value))
        for prefix, namespace in part.namespaces():
            self.graph.bind(prefix, namespace, override=False)

    def _stable_names(self, part: _Recorder, file: ShapeFile) -> dict[Term, Term]:
        """IRIs for the shapes that have none, so that results can name them."""
        names: dict[Term, Term] = {}
        for subject, predicate, value in part.written:
            shape = value if predicate == SH.property else subject if predicate in TARGETS else None
            if isinstance(shape, BNode) and shape not in names:
                about = part.value(shape, SH.path) or part.value(shape, SH.targetClass)
                stem = re.sub(r"\W", "_", local_name(about), flags=re.ASCII) if isinstance(about, URIRef) else "shape"
                names[shape] = URIRef(f"urn:relcon:shape:{file.profile}:{len(self.origin) + len(names)}:{stem}")
        return names

    def _check_terms(self, file: ShapeFile, subject: Term, predicate: Term, value: Term) -> None:
        if predicate in _NOT_RUN:
            message = f"`{local_name(predicate)}` is outside SHACL Core and SHACL-SPARQL, so it would not be enforced"
            raise self.error(subject, message, predicate, file=file)
        for term in (predicate, value, getattr(value, "datatype", None)):
            if isinstance(term, URIRef):
                namespace, _, name = str(term).rpartition("#")
                is_annotation = term is predicate and str(term) in RC
                known = self._annotations if is_annotation else STANDARD_TERMS.get(namespace + "#")
                if known is not None and name and name not in known:
                    raise self.error(subject, f"unknown term `{name}`{did_you_mean(name, known)}", term, file=file)
                if re.match(r"https?://(www\.)?w3\.org/ns/shacl", term) and namespace + "#" != str(SH):
                    raise self.error(subject, f"the SHACL namespace is <{SH}>", "shacl", file=file)

    def _refuse_recursion(self) -> None:
        uses: TopologicalSorter[Term] = TopologicalSorter()
        for predicate in (SH.node, SH.property, SH["not"], SH.qualifiedValueShape):
            for shape, used in self.graph.subject_objects(predicate):
                uses.add(shape, used)
        try:
            for predicate in (SH["and"], SH["or"], SH.xone):
                for shape, listed in self.graph.subject_objects(predicate):
                    uses.add(shape, *self.graph.items(listed))
            uses.prepare()
        except CycleError as error:
            shape = min(error.args[1], key=lambda term: (isinstance(term, BNode), str(term)))
            message = f"shape `{local_name(shape)}` is recursive, which SHACL leaves undefined; use `reach` in a rule"
            raise self.error(shape, message) from None
        except ValueError:
            raise self.error(shape, "this list never ends") from None


class _Recorder(Graph):
    """Remembers triples in the order of the text, which a graph does not, so that the schema is the same every time."""

    written: list[tuple[Term, Term, Term]]

    def add(self, triple: tuple[Term, Term, Term]) -> _Recorder:
        self.written.append(triple)
        return super().add(triple)
