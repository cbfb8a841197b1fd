"""Reads one field from its property shapes: its type, and the constraints that `native` compiles."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import Any, NamedTuple

from rdflib import RDFS, SH, XSD, Literal, URIRef
from rdflib.term import Node as Term

from relcon.model.patterns import compile_pattern
from relcon.model.schema import RDF_JSON, Check, Field
from relcon.profile.shapes import RC, ShapesGraph, local_name

_TYPES: dict[Term, str] = {
    XSD.string: "text",
    XSD.integer: "integer",
    XSD.decimal: "decimal",
    XSD.dateTime: "instant",
    XSD.boolean: "boolean",
    URIRef(RDF_JSON): "json",
}
_RANGES = ("minInclusive", "maxInclusive", "minExclusive", "maxExclusive")

# In the order in which they are tried, so that the later ones see a value of the right type.
_COMPONENTS = ("minCount", "maxCount", "datatype", "class", "in", "pattern", "minLength", "maxLength", *_RANGES)


class Declaration(NamedTuple):
    kind: str
    node_shape: Term
    shape: Term


class FieldReader:
    def __init__(self, shapes: ShapesGraph, classes: dict[Term, str]) -> None:
        self.shapes = shapes
        self.graph = shapes.graph
        self.classes = classes
        self.left_out: set[Term] = set()  # property shapes with a listed component that could not be compiled

    def text(self, subject: Term, predicate: Term) -> str | None:
        return min(map(str, self.graph.objects(subject, predicate)), default=None)

    def flag(self, subject: Term, predicate: Term) -> bool:
        value = self.graph.value(subject, predicate)
        if value is not None and not (isinstance(value, Literal) and isinstance(value.value, bool)):
            raise self.shapes.error(subject, f"`{local_name(predicate)}` takes true or false", predicate)
        return value == Literal(True)

    def read(self, name: str, declarations: list[Declaration]) -> Field:
        """`declarations` come topmost class first. That class alone decides the type, so subclasses agree on it."""
        first = declarations[0]
        path = self.graph.value(first.shape, SH.path)
        assert path is not None
        for other in declarations:
            if self.graph.value(other.shape, SH.path) != path:
                raise self.shapes.error(other.shape, f"{first.kind} already has a field `{name}`, which is <{path}>")
        own = [d.shape for d in declarations if d.kind == first.kind]
        type, target, datatype = self._type([shape for shape in own if self._blocks(shape)])
        checks = [check for declaration in declarations for check in self._checks(name, declaration, type)]
        checks.sort(key=lambda check: _COMPONENTS.index(check.component))
        # Later profiles may tighten a field, but its form stays that which the first one gave it.
        founding = {str(s) for s in own if self.shapes.origin[s].profile == self.shapes.origin[first.shape].profile}
        original = [check for check in checks if check.shape in founding]
        keyed_by = self._first(own, RC.keyedBy)
        is_content, takes_other_keys = (any(self.flag(s, term) for s in own) for term in (RC.content, RC.otherKeys))
        if takes_other_keys and keyed_by is None:
            raise self.shapes.error(first.shape, f"`{name}` takes the other keys, so it needs an `rc:keyedBy`")
        embedded = is_content or keyed_by is not None or any(self.flag(shape, RC.embedded) for shape in own)
        if embedded and target is None:
            raise self.shapes.error(
                first.shape, f"`{name}` is embedded, so it needs the `sh:class` of a declared class"
            )
        built_in = [d.shape for d in declarations if self.shapes.origin[d.shape].built_in]
        is_filled = name in ("part_of", "seq", "repeats", "stated") and path == RC[name]
        return Field(
            name=name,
            iri=str(path),
            owner=first.kind,
            type=type,
            many=not any(check[:2] == ("maxCount", 1) for check in original),
            required=any(check.component == "minCount" and check.argument > 0 for check in checks),
            checks=tuple(checks),
            target=target,
            datatype=datatype,
            values=next((check.argument for check in original if check.component == "in"), None),
            order=self._first(own, RC.order),
            observed=is_filled or is_content or any(self.flag(shape, RC.observed) for shape in own),
            embedded=embedded,
            keyed_by=keyed_by,
            super_properties=tuple(
                sorted(map(str, set(self.graph.transitive_objects(path, RDFS.subPropertyOf)) - {path}))
            ),
            description=self._first([d.shape for d in declarations], SH.description) or self.text(path, RDFS.comment),
            key=self._first(own, RC.key),
            takes_other_keys=takes_other_keys,
            is_content=is_content,
            alias=self._first(built_in or own, RC.alias),
            house="" if built_in else self.shapes.origin[first.shape].profile,
            shadows=None if name == local_name(path) else local_name(path),
        )

    def _first(self, shapes: list[Term], predicate: Term) -> str | None:
        return next(filter(None, (self.text(shape, predicate) for shape in shapes)), None)

    def _blocks(self, shape: Term) -> bool:
        return self.graph.value(shape, SH.severity) in (None, SH.Violation)

    def _type(self, shapes: list[Term]) -> tuple[str, str | None, str | None]:
        for shape in shapes:
            if (datatype := self.graph.value(shape, SH.datatype)) is not None:
                return _TYPES.get(datatype, "opaque"), None, str(datatype)
            classes = sorted(
                self.classes[term] for term in self.graph.objects(shape, SH["class"]) if term in self.classes
            )
            if classes:
                return "node", classes[0], None
        if any(self._strings(listed) for shape in shapes for listed in self.graph.objects(shape, SH["in"])):
            return "text", None, str(XSD.string)
        holds_iris = any((s, SH["class"], None) in self.graph or (s, SH.nodeKind, SH.IRI) in self.graph for s in shapes)
        return "opaque", None, "" if holds_iris else None

    def _strings(self, listed: Term) -> tuple[str, ...] | None:
        items = list(self.graph.items(listed))
        plain = (isinstance(i, Literal) and not i.language and i.datatype in (None, XSD.string) for i in items)
        return tuple(map(str, items)) if all(plain) else None

    def _checks(self, name: str, declaration: Declaration, type: str) -> list[Check]:
        kind, node_shape, shape = declaration
        own_code = self.text(shape, RC.code)
        code = own_code or self.text(node_shape, RC.code) or self.shapes.origin[shape].shape_code
        predicate = f"shape:{kind}.{name}" if own_code else f"shape:{kind}"
        texts = self.text(shape, SH.message), self.text(shape, RC.fix)
        checks = []
        for component in _COMPONENTS:
            for value in sorted(self.graph.objects(shape, SH[component]), key=str):
                argument = self._argument(shape, component, value, type)
                if argument is None or not self._blocks(shape):
                    self.left_out.add(shape)
                else:
                    checks.append(Check(component, argument, str(shape), predicate, code, *texts))
        return checks

    def _argument(self, shape: Term, component: str, value: Term, type: str) -> Any:
        """The parameter as plain data, or None where the constraint is left to pySHACL."""
        plain = value.value if isinstance(value, Literal) else None
        if component.endswith(("Count", "Length")):
            if not isinstance(plain, int) or isinstance(plain, bool) or plain < 0:
                raise self.shapes.error(shape, f"`sh:{component}` takes a whole number", SH[component])
            return plain if component.endswith("Count") or type == "text" else None
        if component == "datatype":
            return str(value) if _TYPES.get(value) == type else None
        if component == "class":
            return self.classes.get(value) if type == "node" else None
        if component == "in":
            return self._strings(value) if type == "text" else None
        if component == "pattern":
            pattern = str(value), self.text(shape, SH.flags) or ""
            try:
                compile_pattern(*pattern)
            except (re.error, OverflowError) as error:
                raise self.shapes.error(shape, f"bad regular expression: {error}", SH.pattern) from None
            return pattern if type == "text" else None
        is_number = isinstance(plain, int | Decimal) and not isinstance(plain, bool)
        return plain if is_number and type in ("integer", "decimal") else None

    def is_compiled(self, shape: Term, predicate: Term) -> bool:
        """Whether a statement of a field's shape is either compiled or no constraint."""
        if predicate == SH.nodeKind:
            # Every node has an IRI, so beside a compiled `sh:class` this says nothing more.
            return self.graph.value(shape, predicate) == SH.IRI and self.graph.value(shape, SH["class"]) in self.classes
        return local_name(predicate) in (*_COMPONENTS, "flags", "path") and shape not in self.left_out
