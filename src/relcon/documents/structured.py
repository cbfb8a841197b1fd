"""JSON and YAML as plain values, with positions found only on demand."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, Protocol

import jiter

from relcon.documents.source import SourceText, decode, too_deep
from relcon.model.errors import InputError, RelconError
from relcon.model.location import Location

Keys = tuple[str | int, ...]


class Tree(Protocol):
    """A parsed file. `value` is made of dicts with text keys, lists and scalars.

    JSON scalars are str, int, Decimal, bool and None. When `untyped` is true (YAML) every scalar is the text as
    written, and only a plain `null`, `~` or nothing is None. Values that a YAML alias repeats are shared.
    """

    value: Any
    untyped: bool
    source: SourceText

    def locate(self, keys: Keys) -> Location:
        """The position of the value at `keys`, or of its nearest enclosing value if it is absent."""


def load_tree(data: bytes, path: str) -> Tree:
    """Parse YAML if the name ends in .yaml or .yml, and JSON otherwise. Raises InputError or LimitError."""
    source = SourceText(decode(data, path), path)
    if path.lower().endswith((".yaml", ".yml")):
        from relcon.documents.yaml_tree import YamlTree

        return YamlTree(source)
    return JsonTree(source)


def parse_json(data: bytes, location: Location) -> Any:
    """Parse UTF-8 JSON with exact numbers and no repeated key. `location` is its file, and its line if it has one."""
    try:
        return jiter.from_json(data, allow_inf_nan=False, catch_duplicate_keys=True, float_mode="decimal")
    except ValueError as error:
        raise _json_error(str(error), data, location) from None


def _json_error(report: str, data: bytes, location: Location) -> RelconError:
    cause = report
    if found := re.fullmatch(r"(.*) at line (\d+) column (\d+)", report, re.DOTALL):
        cause, line, byte = found[1], int(found[2]), int(found[3])
        head = data.split(b"\n", line)[line - 1][: max(byte - 1, 0)]
        column = len(head.decode(errors="ignore")) + 1
        location = Location(location.path, (location.line or 1) + line - 1, column)
    if "InvalidOperation" in cause:
        cause = "a number's exponent is out of range"
    if cause.startswith("recursion limit"):
        return too_deep(location)
    if repeated := re.fullmatch(r'Detected duplicate key "(.*)"', cause, re.DOTALL):
        return repeated_key(repeated[1], location)
    return InputError(f"not valid JSON: {cause if data.strip() else 'it is empty'}", location)


def repeated_key(key: str, location: Location) -> InputError:
    return InputError(f"duplicate key `{key}`: readers disagree on which one counts, so keep one", location)


class JsonTree:
    untyped = False

    def __init__(self, source: SourceText) -> None:
        self.source = source
        self.value = parse_json(source.text.encode(), Location(source.path))
        self._data = b""
        self._members: dict[int, dict[Any, tuple[int, int]]] = {}

    def locate(self, keys: Keys) -> Location:
        self._data = self._data or self.source.text.rstrip().encode()
        start, end = _skip(rb"\s*", self._data, 0), len(self._data)
        for key in keys:
            if start not in self._members:
                self._members[start] = dict(self._spans(start, end))
            if key not in self._members[start]:
                break
            start, end = self._members[start][key]
        if self._data[start] in b"[{":
            end = start + 1
        return self.source.location(self.source.offset_of_byte(start), self.source.offset_of_byte(end))

    def _spans(self, start: int, end: int) -> Iterator[tuple[str | int, tuple[int, int]]]:
        """The byte span of each member of one container. msgspec skips over the members without building them."""
        from msgspec import Raw, json

        data, position = self._data, start + 1
        if data[start] == ord("["):
            for index, member in enumerate(json.decode(memoryview(data)[start:end], type=list[Raw])):
                begin = data.index(memoryview(member)[0], position)
                position = begin + len(member)
                yield index, (begin, position)
        elif data[start] == ord("{"):
            for key, member in json.decode(memoryview(data)[start:end], type=dict[str, Raw]).items():
                begin = _skip(rb'[\s,]*"(?:[^"\\]|\\.)*+"\s*:\s*', data, position)
                position = begin + len(member)
                yield key, (begin, position)


def _skip(pattern: bytes, data: bytes, position: int) -> int:
    match = re.compile(pattern).match(data, position)
    return match.end() if match else position
