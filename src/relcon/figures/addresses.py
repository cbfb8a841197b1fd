"""Write addresses, and find what they name. `records` gives the syntax."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from relcon.documents.numbers import is_missing
from relcon.figures.summing import summing_members
from relcon.figures.trees import label_text
from relcon.model.errors import InputError, did_you_mean
from relcon.model.location import Location

if TYPE_CHECKING:
    from relcon.files.structured import Keys

ALL = "*"
_ESCAPES = (("~", "~0"), ("/", "~1"), ("&", "~2"), ("=", "~3"))


def escaped(text: str) -> str:
    for plain, escape in _ESCAPES:
        text = text.replace(plain, escape)
    return text


def unescaped(text: str) -> str:
    for plain, escape in reversed(_ESCAPES):
        text = text.replace(escape, plain)
    return text


def selector(conditions: Iterable[tuple[str, str]]) -> str:
    return "&".join(f"{escaped(name)}={escaped(text)}" for name, text in conditions)


def split(address: str) -> tuple[str, list[str]]:
    """The path and the steps."""
    path, found, pointer = address.partition("#/")
    return (path, pointer.split("/")) if found else (address.removesuffix("#"), [])


def field_of(record: Any, name: str) -> Any:
    """A member of a record. `params.size` reaches one level further."""
    if not isinstance(record, dict):
        return None
    if name in record:
        return record[name]
    outer, _, inner = name.partition(".")
    return record[outer].get(inner) if isinstance(record.get(outer), dict) else None


class Resolver:
    """Finds addresses in one file. It indexes each list that it selects from, so that many lookups stay linear."""

    def __init__(self, path: str, root: Any, counts_totals: bool = False) -> None:
        self._path = path
        self._root = root
        self._counts_totals = counts_totals
        self._totals: dict[int, frozenset[int]] = {}
        self._selections: dict[tuple[int, tuple[str, ...]], dict[tuple[str, ...], list[int]]] = {}

    def resolve(self, steps: list[str]) -> list[tuple[Keys, Any]]:
        """Each value with its keys. Empty cells and totals are left out, and a list at the end gives its members."""
        found: list[tuple[Keys, Any]] = [((), self._root)]
        for step in steps:
            parents = found
            found = [((*keys, key), parent[key]) for keys, parent in parents for key in self._keys(parent, step)]
            if not found:
                first = parents[0][1]
                hint = did_you_mean(unescaped(step), islice(first, 1000)) if isinstance(first, dict) else ""
                raise InputError(f"there is no `{unescaped(step)}`{hint}", Location(self._path))
        if len(found) == 1 and isinstance(found[0][1], list):
            keys, listed = found[0]
            found = [((*keys, key), listed[key]) for key in self._keys(listed, ALL)]
        return [(keys, value) for keys, value in found if not _is_empty(value)]

    def _keys(self, parent: Any, step: str) -> Iterable[Any]:
        if isinstance(parent, dict):
            if unescaped(step) in parent:
                return [unescaped(step)]
            keys = list(parent) if step == ALL else []
            return [keys[at] for at in self._without_totals(parent, range(len(keys)))]
        if not isinstance(parent, list):
            return ()
        if step == ALL:
            return self._without_totals(parent, range(len(parent)))
        if "=" not in step:
            return [int(step)] if step.isdecimal() and len(step) < 12 and int(step) < len(parent) else ()
        conditions = [condition.partition("=") for condition in step.split("&")]
        names = tuple(unescaped(name) for name, _, _ in conditions)
        if (id(parent), names) not in self._selections:
            rows = self._selections[id(parent), names] = {}
            for index, record in enumerate(parent):
                rows.setdefault(tuple(label_text(field_of(record, name)) or "" for name in names), []).append(index)
        chosen = self._selections[id(parent), names].get(tuple(unescaped(text) for _, _, text in conditions), ())
        return self._without_totals(parent, chosen)

    def _without_totals(self, parent: Any, chosen: Sequence[int]) -> Sequence[int]:
        """To choose totals alone counts nothing twice."""
        if len(chosen) < 2 or self._counts_totals:
            return chosen
        if id(parent) not in self._totals:
            self._totals[id(parent)] = summing_members(parent)
        return [at for at in chosen if at not in self._totals[id(parent)]] or chosen


def _is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value[:1].isdigit() and is_missing(value))
