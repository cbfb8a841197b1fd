"""Says which declaration a name means in a file, so that a built-in profile can gain names and break no house profile.

A house profile, one that is not built in, may declare a name that a built-in one has. That shadows the built-in name
in its own files and in those of the profiles that extend it. All others, and Python, keep the built-in meaning. In the
program the built-in declaration keeps the name as its key, and the other gets a qualified one.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from relcon.language.overridable import OVERRIDABLE
from relcon.language.scope import stored_fields
from relcon.language.syntax import RuleFile, Syntax, word
from relcon.model.schema import Schema


def qualified(house: str, name: str, taken: Container[str]) -> str:
    key = re.sub(r"\W", "_", f"{house}_{name}" if house[0].isalpha() else f"house_{house}_{name}")
    while key in taken:
        key += "_"
    return key


class Meaning(NamedTuple):
    key: str  # in the program or the schema
    house: str  # the profile that declares it; empty for a built-in one
    is_stored: bool = False


def nearest(meanings: Iterable[Meaning], file: RuleFile) -> Meaning | None:
    """That of the file's own line of house profiles, or else the built-in one, or else that of any house profile."""
    seen = (meaning for meaning in meanings if file.house or not meaning.house)
    return min(seen, key=lambda meaning: (not file.builds_on(meaning.house), bool(meaning.house)), default=None)


class Namespace:
    """The functions, the rules or the codes of a program."""

    def __init__(self, declarations: list[tuple[RuleFile, Syntax]]) -> None:
        self.written: dict[str, tuple[RuleFile, Syntax]] = {}  # by key
        self.meanings: dict[str, list[Meaning]] = {}
        self.built_in = {word(tree.children[0]) for file, tree in declarations if not file.house}
        names = {word(tree.children[0]) for _, tree in declarations}
        for file, tree in declarations:
            key = name = word(tree.children[0])
            for other in self.meanings.setdefault(name, []):
                if bool(other.house) == bool(file.house):
                    earlier_file, earlier = self.written[other.key]
                    if earlier.meta is tree.meta:
                        message = f"two rows give the name `{name}`; put a slot in it that tells them apart"
                        raise file.error(tree, message)
                    raise file.error(tree, f"`{name}` is already declared at {earlier_file.path}:{earlier.meta.line}")
            if file.house and name in self.built_in:
                key = qualified(file.house, name, {*names, *self.written})
            self.meanings[name].append(Meaning(key, file.house))
            self.written[key] = file, tree

    def key(self, name: str, file: RuleFile) -> str | None:
        meaning = nearest(self.meanings.get(name, ()), file)
        return meaning.key if meaning else None


class Derivation(NamedTuple):
    file: RuleFile
    variable: Syntax
    tree: Syntax


class Fields:
    """The stored and derived fields of each class, by the names that rules use."""

    def __init__(self, schema: Schema, functions: Namespace) -> None:
        self.schema = schema
        self.functions = functions
        # By name, then by class. Only declarations in one of these two can override each other.
        self._built_in: dict[str, dict[str, Derivation]] = {}
        self._house: dict[str, dict[str, Derivation]] = {}
        self._stored = {kind.name: stored_fields(kind) for kind in schema.values()}

    def declare(self, kind: str, derivation: Derivation) -> None:
        """The built-in profiles must declare first."""
        file, _, tree = derivation
        name = word(tree.children[0])
        inherited = self._built_in.get(name, {}).keys() & self.schema[kind].ancestors
        is_house = bool(file.house) and not any((ancestor, name) in OVERRIDABLE for ancestor in inherited)
        family = (self._house if is_house else self._built_in).setdefault(name, {})
        stored = (
            sub.name
            for sub in self.schema.values()
            if kind in sub.ancestors
            and any(bool(field.house) == is_house for field in self._stored[sub.name].get(name, ()))
        )
        if holder := kind if kind in family else next(stored, None):
            raise file.error(tree, f"{holder} already has a field `{name}`")
        family[kind] = derivation

    def families(self) -> dict[str, dict[str, Derivation]]:
        """For the key of each derived field, its declaration and then those that override it, by class."""
        found: dict[str, dict[str, Derivation]] = {}
        for kind in self.schema:
            for layer in (self._built_in, self._house):
                for name, family in layer.items():
                    if kind in family:
                        found.setdefault(self._derived(kind, name, family).key, {})[kind] = family[kind]
        return found

    def _derived(self, kind: str, name: str, family: dict[str, Derivation]) -> Meaning:
        top = [ancestor for ancestor in self.schema[kind].ancestors if ancestor in family][-1]
        file, _, tree = family[top]
        if tree.data == "decision":
            return Meaning(self.functions.key(name, file) or name, file.house)
        # Python looks for a field before it looks for a function of that name.
        if file.house and (top in self._built_in.get(name, ()) or name in self.functions.built_in):
            name = qualified(file.house, name, {*self._built_in, *self._house})
        return Meaning(f"{top}.{name}", file.house)

    def meaning(self, kind: str, name: str, file: RuleFile) -> Meaning | None:
        meanings = [Meaning(field.name, field.house, True) for field in self._stored[kind].get(name, ())]
        for layer in (self._built_in, self._house):
            if not layer.get(name, {}).keys().isdisjoint(self.schema[kind].ancestors):
                meanings.append(self._derived(kind, name, layer[name]))
        return nearest(meanings, file)

    def names(self, kind: str, file: RuleFile) -> list[str]:
        return [name for name in (*self._stored[kind], *self._built_in, *self._house) if self.meaning(kind, name, file)]


def class_named(name: str, schema: Schema, file: RuleFile) -> str | None:
    shadows = (kind for kind in schema.values() if kind.alias == name and file.builds_on(kind.profile))
    return next((kind.name for kind in shadows), name if name in schema else None)
