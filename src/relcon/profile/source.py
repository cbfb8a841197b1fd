"""Reads a profile and all that it extends from source. This is the slow path, which the cache spares most runs."""

from __future__ import annotations

import re
from typing import NamedTuple

from rdflib import Graph, URIRef

from relcon.files.text import decode
from relcon.language import ir
from relcon.language.checker import check_program
from relcon.language.orders import read_orders
from relcon.language.syntax import RuleFile, parse, settings_of, unquote
from relcon.model.errors import ProfileError, did_you_mean
from relcon.model.location import Location
from relcon.model.report import ProfileId
from relcon.model.schema import Schema
from relcon.profile.files import digest_of, find_profile, is_built_in, source_files
from relcon.profile.shapes import ShapeFile, ShapesGraph
from relcon.profile.vocabulary import Vocabulary

_HEADER = {"version": True, "extends": True, "shape_code": True, "default_class": True, "append_only": False}


class ProfileSource(NamedTuple):
    identity: ProfileId
    lineage: tuple[str, ...]  # the ids of all that it extends, then its own
    folders: tuple[str, ...]  # in the same order
    shapes: Graph
    schema: Schema
    program: ir.Program
    shape_code: str
    uncompiled: frozenset[URIRef]  # shapes with a target that hold a constraint which `native` does not compile
    files: tuple[RuleFile, ...]
    append_only: bool
    described_by: dict[str, str]  # the id of the profile that first describes each shape


class _Folder(NamedTuple):
    id: str
    settings: dict[str, str]  # inherited ones included
    files: dict[str, tuple[str, bytes]]
    rules: list[RuleFile]
    extends: frozenset[str]  # the ids of all profiles above it


def read_profile(name: str) -> ProfileSource:
    folders: dict[str, _Folder] = {}
    own = _read_folder(find_profile(name), folders, ())
    rules = [file for folder in folders.values() for file in folder.rules]
    orders = read_orders(rules)
    shapes = ShapesGraph(
        [
            ShapeFile(
                path, decode(data, path, ProfileError), folder.id, folder.settings["shape_code"], is_built_in(place)
            )
            for place, folder in folders.items()
            for path, data in folder.files.values()
            if path.lower().endswith(".ttl")
        ]
    )
    vocabulary = Vocabulary(shapes, orders)
    if (default := own.settings.get("default_class")) is not None:
        _make_default(default, vocabulary.schema, list(folders))
    append_only = "append_only" in own.settings
    return ProfileSource(
        identity=ProfileId(own.id, own.settings["version"], digest_of([folder.files for folder in folders.values()])),
        lineage=tuple(folder.id for folder in folders.values()),
        folders=tuple(folders),
        shapes=shapes.graph,
        schema=vocabulary.schema,
        program=check_program(rules, vocabulary.schema, orders, append_only),
        shape_code=own.settings["shape_code"],
        uncompiled=vocabulary.uncompiled(),
        files=tuple(rules),
        append_only=append_only,
        described_by={str(term): file.profile for term, file in shapes.origin.items()},
    )


def _make_default(name: str, schema: Schema, folders: list[str]) -> None:
    place = Location(folders[-1])
    if any(map(is_built_in, folders)):
        raise ProfileError("`default_class` is for plain data, and this profile extends a built-in one", place)
    if name not in schema:
        raise ProfileError(f"the `default_class` `{name}` is not declared{did_you_mean(name, schema)}", place)
    schema[name] = schema[name]._replace(is_default=True)


def _read_folder(folder: str, done: dict[str, _Folder], extended_by: tuple[str, ...]) -> _Folder:
    """Add a profile to `done`, after those that it extends."""
    if folder in done:
        return done[folder]
    files = source_files(folder)
    rules = [
        RuleFile(path, "", parse(text := decode(data, path, ProfileError), path), text)
        for path, data in files.values()
        if path.lower().endswith(".rules")
    ]
    headers = [(file, tree) for file in rules for tree in file.tree.children if tree.data == "header"]
    if not headers:
        raise ProfileError(
            'no `.rules` file here has a header such as `profile "acme" { version "1" }`', Location(folder)
        )
    if len(headers) > 1:
        raise headers[1][0].error(headers[1][1], f"this profile already has a header, in {headers[0][0].path}")
    file, header = headers[0]
    own_id, written = unquote(header.children[0]), settings_of(file, header, _HEADER)
    if not re.fullmatch(r"[\w.-]+", own_id, re.ASCII):
        raise file.error(header, "a profile's name takes only letters, digits, `.`, `-` and `_`")
    if "version" not in dict(written):
        raise file.error(header, 'the header needs a `version "..."`')
    settings: dict[str, str] = {}
    extends: frozenset[str] = frozenset()
    for parent_name in (value for key, value in written if key == "extends"):
        try:
            parent = find_profile(parent_name, beside=folder)
        except ProfileError as error:
            raise file.error(header, error.message) from None
        if parent in (*extended_by, folder):
            raise file.error(header, f"`{own_id}` extends itself through `{parent_name}`")
        above = _read_folder(parent, done, (*extended_by, folder))
        settings |= above.settings
        extends |= {above.id, *above.extends}
    if any(other.id == own_id for other in done.values()):
        raise file.error(header, f"a profile that this one extends is already called `{own_id}`")
    settings = {"shape_code": "OBJECT_INVALID"} | settings | dict(written)
    rules = [rule._replace(profile=own_id, is_built_in=is_built_in(folder), extends=extends) for rule in rules]
    done[folder] = _Folder(own_id, settings, files, rules, extends)
    return done[folder]
