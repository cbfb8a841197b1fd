"""Drafts shapes from samples of plain data. The samples conform to the draft."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from keyword import iskeyword
from typing import Any, NamedTuple

from relcon.files.text import read_file
from relcon.model.errors import InputError
from relcon.model.location import Place, locate
from relcon.model.values import Instant, is_writable, parse_number
from relcon.plain.records import Records, read_records

_PREFIXES = """\
# Drafted from a sample. A key is required if every record of the sample had it: remove `sh:minCount 1` where it is not.

@prefix ex:   <https://example.com/{name}#> .
@prefix rc:   <https://w3id.org/relcon#> .
@prefix rdf:  <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix sh:   <http://www.w3.org/ns/shacl#> .
@prefix xsd:  <http://www.w3.org/2001/XMLSchema#> .
"""
_MANY_KEYS = 40
_DEEPEST_CLASS = 20
_OF_ONE_THING = ("settings", "options", "defaults", "details", "preferences")
_BOUNDS = {"limits", "requests", "reservations"}  # the fields of `resources`, alike though they are
_DIGITS = re.compile(r"-?(?:0|[1-9][0-9]*)(?P<fraction>(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)").fullmatch


class _Seen(NamedTuple):
    value: Any
    place: Place
    file: Records

    def members(self) -> Iterator[tuple[Any, _Seen]]:
        pairs = self.value.items() if type(self.value) is dict else enumerate(self.value)
        return ((key, _Seen(value, (self.place, key), self.file)) for key, value in pairs)


def draft_shapes(samples: Sequence[str], kind: str, profile: str) -> str:
    seen = []
    for path in samples:
        records = read_records(read_file(path, "the sample"), path, {})
        seen += [_Seen(value, place, records) for value, place in records.items]
    for record in seen:
        if type(record.value) is not dict:
            raise InputError("a record of a sample must be a mapping", locate(record.place))
    drafter = _Drafter()
    drafter.add_class(kind, "", seen, 0)
    return "\n".join([_PREFIXES.format(name=profile), *drafter.classes.values()])


def class_named_after(path: str) -> str:
    return _class_name(os.path.basename(path).partition(".")[0], is_one_of_many=True)


def _class_name(key: str, is_one_of_many: bool = False) -> str:
    name = "".join(word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", key))
    if is_one_of_many and _is_plural(name) and not name.endswith(("ies", "ses")):
        name = name[:-1]
    return name if name[:1].isalpha() else f"Record{name}"


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))


def _unused(wanted: str, taken: Any) -> str:
    return next(
        name for number in range(1, len(taken) + 2) if (name := wanted + str(number) * (number > 1)) not in taken
    )


class _Drafter:
    def __init__(self) -> None:
        self.classes: dict[str, str] = {}

    def _reserve(self, wanted: str, parent: str) -> str:
        name = _unused(parent + wanted if wanted in self.classes else wanted, self.classes)
        self.classes[name] = ""
        return name

    def add_class(self, wanted: str, parent: str, mappings: list[_Seen], depth: int, name_field: str = "") -> str:
        """`name_field` takes the key under which each mapping is written."""
        name = self._reserve(wanted, parent)
        by_key: dict[str, list[_Seen]] = {}
        for mapping in mappings:
            for key, member in mapping.members():
                by_key.setdefault(key, []).extend([member] * (member.value is not None))
        properties, taken = [_named_by(name_field)] * bool(name_field), {name_field}
        for key, values in by_key.items():
            field = re.sub(r"[^A-Za-z0-9]+", "_", key).strip("_") if not re.fullmatch(r"\w+", key, re.ASCII) else key
            field = _unused(field if field[:1].isalpha() else f"field_{field}".rstrip("_"), taken)
            taken |= {field, field + "_" * iskeyword(field), field.removesuffix("_")}
            parts = [f"sh:path ex:{field}"]
            if field != key:
                # As a JSON Pointer where it could be taken for one, or for no key at all.
                pointer = "/" + key.replace("~", "~0").replace("/", "~1") if key[:1] in ("/", "") else key
                parts.append(f"rc:key {json.dumps(pointer, ensure_ascii=False)}")
            described, is_always_filled = self._holding(key, name, values, depth)
            parts += described + ["sh:minCount 1"] * (is_always_filled and len(values) == len(mappings))
            properties.append(parts)
        self._declare(name, properties)
        return name

    def _declare(self, name: str, properties: list[list[str]], *annotations: str) -> None:
        shapes = " ,\n".join(f"        [ {' ; '.join(parts)} ]" for parts in properties)
        statements = [f"ex:{name} a rdfs:Class, sh:NodeShape", *annotations, *[f"sh:property\n{shapes}"] * bool(shapes)]
        self.classes[name] = " ;\n    ".join(statements) + " .\n"

    def _holding(self, key: str, parent: str, values: list[_Seen], depth: int) -> tuple[list[str], bool]:
        """What a field's shape says of its values, and whether each of those seen counts as a value."""
        is_list = any(type(one.value) is list for one in values)
        members = [m for one in values for m in ([m for _, m in one.members()] if type(one.value) is list else [one])]
        is_filled = bool(values) and all(one.value != [] for one in values)
        single = [] if is_list else ["sh:maxCount 1"]
        if not members or not all(type(member.value) is dict for member in members) or depth >= _DEEPEST_CLASS:
            return [f"sh:datatype {_datatype(members)}", *single], is_filled
        if not is_list and (named := _named_records(key, members)):
            field = _unused("key", {one for record in named for one in record.value})
            target = self.add_class(_class_name(key, is_one_of_many=True), parent, named, depth + 1, field)
            return [f"sh:class ex:{target}", f'rc:keyedBy "{field}"'], is_filled and all(one.value for one in members)
        if is_list or not _is_free_form(members):
            target = self.add_class(_class_name(key, is_list), parent, members, depth + 1)
            return [f"sh:class ex:{target}", "rc:embedded true", *single], is_filled
        entries = [entry for mapping in members for _, entry in mapping.members() if entry.value is not None]
        target = self._reserve(_class_name(key, is_one_of_many=True) + "Entry", parent)
        properties = [
            _named_by("key"),
            ["sh:path ex:value", *self._holding("value", target, entries, depth + 1)[0]],
        ]
        self._declare(target, properties, 'rc:shorthand "value"')
        return [f"sh:class ex:{target}", 'rc:keyedBy "key"'], False


def _named_by(field: str) -> list[str]:
    return [f"sh:path ex:{field}", "sh:datatype xsd:string", "sh:maxCount 1", "sh:minCount 1"]


def _named_records(key: str, mappings: list[_Seen]) -> list[_Seen]:
    """The like records of a key such as `jobs`, under names of the author's choosing.

    With a class for each, a rule would hold only the first to account, and no other file would fit.
    """
    entries = [(name, entry) for mapping in mappings for name, entry in mapping.members()]
    names = {name for name, _ in entries}
    if not _is_plural(key) or key.lower().endswith(_OF_ONE_THING) or names <= _BOUNDS:
        return []
    if not all(type(entry.value) is dict for _, entry in entries):
        return []
    uses = Counter(field for _, entry in entries for field in entry.value)
    are_alike = max(uses.values(), default=0) * 2 > len(entries)
    return [entry for _, entry in entries] if are_alike else []


def _is_free_form(mappings: list[_Seen]) -> bool:
    """Keys such as `app.kubernetes.io/name` are data, and not the names of fields."""
    keys = {key for mapping in mappings for key in mapping.value}
    return len(keys) > _MANY_KEYS or any(re.search(r"[./]|^\d", key) for key in keys)


def _datatype(members: list[_Seen]) -> str:
    distinct = {(type(one.value), str(one.value)[:200]): one for one in reversed(members)}.values()
    types = set(map(_type_of, distinct))
    if types == {"xsd:integer", "xsd:decimal"}:
        return "xsd:decimal"
    if len(types) == 1:
        return types.pop()
    # Where no scalar has a type of its own, text holds them all.
    is_text = types and "rdf:JSON" not in types and all(type(one.value) is str for one in members)
    return "xsd:string" if is_text else "rdf:JSON"


def _type_of(seen: _Seen) -> str:
    value = seen.value.isoformat() if isinstance(seen.value, date | time) else seen.value
    if type(value) is not str:
        types = {bool: "xsd:boolean", int: "xsd:integer", Decimal: "xsd:decimal"}
        return "rdf:JSON" if type(value) is Decimal and not is_writable(value) else types.get(type(value), "rdf:JSON")
    if Instant.parse(value) is not None:
        return "xsd:dateTime"
    number = _DIGITS(value) if parse_number(value) is not None else None
    if not seen.file.untyped or not (number or value.lower() in ("true", "false")) or _is_quoted(seen):
        return "xsd:string"
    return "xsd:boolean" if number is None else "xsd:decimal" if number["fraction"] else "xsd:integer"


def _is_quoted(seen: _Seen) -> bool:
    """In YAML, quotes say that text is meant. In CSV they say nothing."""
    source = seen.file.source()
    if source.path.lower().endswith((".csv", ".tsv")) or (place := locate(seen.place)) is None:
        return False
    return source.text.startswith(("'", '"'), source.offset(place))
