"""JSON, JSON Lines, YAML and TOML as documents: `key: value` lines, with lists of records as tables."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple, cast

from relcon.documents import marks
from relcon.documents.document import Document, Heading, Table
from relcon.documents.numbers import DecimalMark
from relcon.files.structured import JsonTree, Keys, Tree, load_tree, parse_json, parse_json_data
from relcon.files.text import SourceText, decode, too_deep, too_many_cells
from relcon.model.errors import InputError
from relcon.model.limits import LIMITS
from relcon.model.location import Location, Place


def scalar_text(value: Any) -> str:
    """A scalar as its file spells it. Null and containers have no text."""
    if isinstance(value, str):
        return marks.clean(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None or isinstance(value, dict | list) else str(value)


class JsonLinesTree:
    untyped = False

    def __init__(self, source: SourceText, *, is_data: bool = True) -> None:
        self.source = source
        parse = parse_json_data if is_data else parse_json
        self._lines = [(number, line) for number, line in enumerate(source.text.split("\n"), 1) if line.strip()]
        self.value = [parse(line.encode(), Location(source.path, number)) for number, line in self._lines]

    def locate(self, keys: Keys) -> Location:
        if not keys or not isinstance(keys[0], int) or keys[0] >= len(self._lines):
            return Location(self.source.path)
        number, line = self._lines[keys[0]]
        return JsonTree(line.encode(), self.source.path, is_data=True).locate(keys[1:])._replace(line=number)


class TomlTree:
    untyped = False

    def __init__(self, source: SourceText) -> None:
        import tomllib

        self.source = source
        self._headers: dict[str, list[tuple[int, int]]] = {}  # where each `[[key]]` is
        try:
            # tomllib takes quadratic time and memory on a key of many dotted parts.
            if re.search(rf"(?m)^[ \t\[]*+(?:[^.\n=#]++\.){{{LIMITS.nesting_depth}}}[^\n=\]]*+[=\]]", source.text):
                raise too_deep(Location(source.path))
            self.value = tomllib.loads(source.text, parse_float=Decimal)
        except RecursionError:
            raise too_deep(Location(source.path)) from None
        except (ValueError, ArithmeticError) as error:
            line = re.search(r"at line (\d+)", str(error))
            last = source.text.rstrip().count("\n") + 1 if "at end of document" in str(error) else None
            place = Location(source.path, int(line[1]) if line else last)
            raise InputError(f"not valid TOML: {error}", place) from None

    def locate(self, keys: Keys) -> Location:
        """tomllib keeps no positions, so look for each key after the one before it."""
        text, start, end = self.source.text, 0, 0
        value: Any = self.value
        name = ""
        for key in keys:
            if not (key in value if type(value) is dict else type(value) is list and key in range(len(value))):
                break
            value = value[key]
            if isinstance(key, str):
                name = rf"""(?<![\w-])["']?({re.escape(key)})["']?[ \t]*"""
                pattern = re.compile(rf"#.*|{name}(?:[.\]]|=[ \t]*([^\s,#]*))")
                if match := next((match for match in pattern.finditer(text, start) if match[1]), None):
                    start, end = match.span(2 if match[2] else 1)
            elif key:
                if name not in self._headers:
                    self._headers[name] = [one.span(1) for one in re.finditer(rf"#.*|{name}\]\]", text) if one[1]]
                later = bisect_right(self._headers[name], (start, end)) + key - 1
                if not re.compile(r"""["']?[ \t]*\]\]""").match(text, end) or later >= len(self._headers[name]):
                    break  # an array written in place: its key is the nearest place that is certain
                start, end = self._headers[name][later]
        return self.source.location(start, end)


class _Layout(NamedTuple):
    text: str
    starts: list[int]
    keys: list[Keys]
    headings: list[Heading]


class DataDocument(Document):
    tree: Tree

    def __init__(self, data: bytes, path: str) -> None:
        super().__init__(path)
        if path.lower().endswith((".jsonl", ".ndjson")):
            self.tree = JsonLinesTree(SourceText(decode(data, path), path))
        elif path.lower().endswith(".toml"):
            self.tree = TomlTree(SourceText(decode(data, path), path))
        else:
            self.tree = load_tree(data, path, is_data=True)
        self.source = self.tree.source

    def _walk(self) -> Iterator[tuple[Keys, Any]]:
        stack: list[tuple[Keys, Iterator[tuple[Any, Any]]]] = []
        yield (), self.tree.value
        stack.append(((), _members(self.tree.value)))
        while stack:
            parent, members = stack[-1]
            for key, value in members:
                keys = (*parent, key)
                yield keys, value
                if isinstance(value, dict | list):
                    stack.append((keys, _members(value)))
                    break
            else:
                stack.pop()

    @cached_property
    def _layout(self) -> _Layout:
        lines, starts, places, headings, length = [], [], [], [], 0
        for keys, value in self._walk():
            shown = "null" if value is None else scalar_text(value)
            if keys and isinstance(keys[-1], str):
                name = marks.clean(keys[-1])
                headings.append(Heading(name, len(keys), length))
                shown = f"{name}: {shown}"
            lines.append(shown)
            starts.append(length)
            places.append(keys)
            length += len(shown) + 1
        return _Layout(marks.ROW.join(lines), starts, places, headings)

    @cached_property
    def text(self) -> str:
        return self._layout.text

    @cached_property
    def headings(self) -> list[Heading]:
        return self._layout.headings

    @cached_property
    def decimal_mark(self) -> DecimalMark:
        return "unknown"

    def location(self, start: int, end: int) -> Location:
        return self.tree.locate(self._layout.keys[bisect_right(self._layout.starts, start) - 1])

    @cached_property
    def tables(self) -> list[Table]:
        return [
            self._records_table(keys, value)
            for keys, value in self._walk()
            if value and isinstance(value, dict | list) and all(type(record) is dict for _, record in _members(value))
        ]

    def _records_table(self, keys: Keys, container: Any) -> Table:
        """Records in a mapping are named by their keys, which go in a last column with no name."""
        records = list(_members(container))
        header = list({name: None for _, record in records for name in record})
        if len(header) * len(records) > LIMITS.table_cells:
            raise too_many_cells(self.tree.locate(keys))
        rows = [header] + [
            [scalar_text(record.get(name)) for name in header] + ([key] if isinstance(key, str) else [])
            for key, record in records
        ]

        def place(row: int, column: int) -> Place:
            return cast(Place, (self.tree, *keys, records[max(row - 1, 0)][0], *header[column : column + 1]))

        return Table(rows, place, lambda: self._layout.starts[self._layout.keys.index(keys)])


def _members(value: Any) -> Iterator[tuple[Any, Any]]:
    return iter(value.items()) if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ())
