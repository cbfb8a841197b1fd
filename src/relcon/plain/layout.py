"""Where plain data holds each field of a class."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from relcon.model.errors import ProfileError
from relcon.model.location import Location
from relcon.model.schema import Field, Kind, Schema
from relcon.profile.compiled import Profile

_PROFILES_KEPT = 8


class Layout(NamedTuple):
    kind: Kind
    paths: dict[str, tuple[str, ...]]  # the keys that lead to each field that an author can write
    known: frozenset[str]  # the keys of a mapping that are spoken for
    other_keys: Field | None
    tagged: dict[str, str]  # the class that each tag picks
    is_referable: bool  # whether a bare value in a field of this class names a node


@lru_cache(_PROFILES_KEPT)
def layouts_of(profile: Profile) -> dict[str, Layout]:
    return {name: _layout(kind, profile.schema) for name, kind in profile.schema.items()}


def _layout(kind: Kind, schema: Schema) -> Layout:
    written = [field for field in kind.fields.values() if not field.observed]
    paths = {field.name: _keys(field) for field in written if not field.takes_other_keys}
    other_keys = next((field for field in written if field.takes_other_keys), None)
    return Layout(
        kind,
        paths,
        frozenset((*(keys[0] for keys in paths.values()), *(kind.closed.argument if kind.closed else ()))),
        other_keys,
        {sub.tag: sub.name for sub in schema.values() if sub.root == kind.root and sub.tag is not None},
        bool(kind.id_field or kind.implicit),
    )


def _keys(field: Field) -> tuple[str, ...]:
    key = field.key or field.name
    if not key.startswith("/"):
        return (key,)
    return tuple(token.replace("~1", "/").replace("~0", "~") for token in key[1:].split("/"))


def columns_of(profile: Profile, kind: str) -> dict[str, str]:
    """The type under each heading that a table of this class, or of its subclasses, may have."""
    layouts = (layout for layout in layouts_of(profile).values() if kind in layout.kind.ancestors)
    return {keys[0]: layout.kind.fields[name].type for layout in layouts for name, keys in layout.paths.items()}


@lru_cache(_PROFILES_KEPT)
def refuse_blind_constraints(profile: Profile) -> None:
    """Plain data fills only fields, so a constraint on anything else would pass without having seen a value."""
    if profile.needs_shacl:
        for cause in _blind_constraints(profile):
            raise ProfileError(cause, Location(profile.folders[-1]))


def _blind_constraints(profile: Profile) -> Iterator[str]:
    from rdflib import RDF, SH, BNode, URIRef
    from rdflib.term import Node as Term

    from relcon.rdf.triples import reachable

    shapes = profile.source.shapes
    fields = [field for kind in profile.schema.values() for field in kind.fields.values()]
    filled = {str(RDF.type), str(RDF.nil), *(iri for field in fields for iri in (field.iri, *field.super_properties))}
    holding_nodes = {field.iri for field in fields if field.target}
    paths: list[Term] = [
        path
        for parameter in (SH.path, SH.equals, SH.disjoint, SH.lessThan, SH.lessThanOrEquals)
        for shape, path in shapes.subject_objects(parameter)
        if (shape, SH.deactivated, None) not in shapes
    ]
    for path in reachable(paths, lambda part: shapes.objects(part) if isinstance(part, BNode) else ()):
        if isinstance(path, URIRef) and str(path) not in filled:
            yield (
                f"no class has <{path}> as a field, so plain data cannot fill it; declare it on a class, "
                'with a name of letters, digits and `_`, and give any other key as `rc:key "..."`'
            )
    for shape, path in shapes.subject_objects(SH.path):
        nested = (shape, *shapes.objects(shape, SH.node), *shapes.objects(shape, SH.qualifiedValueShape))
        looks_inside = any((one, SH.property, None) in shapes for one in nested)
        if looks_inside and isinstance(path, URIRef) and str(path) not in holding_nodes:
            yield f"<{path}> needs the `sh:class` of a declared class, or a mapping under it is not read as a node"
