"""The records of a data file: its YAML documents, JSON lines, CSV rows, or the items of a list at its top."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from relcon.files.structured import Tree, load_tree
from relcon.files.text import SourceText, decode
from relcon.model.errors import InputError
from relcon.model.location import Location, Place
from relcon.model.report import Gap

_YAML = ("yaml", "yml", "md")
_FRONT_MATTER = r"\A\s*---[ \t]*\n(?s:.*?)(?=^(?:---|\.\.\.)[ \t]*$)"

Record = tuple[Any, Place]


class Records(NamedTuple):
    items: list[Record]
    untyped: bool  # every scalar is text as written, and the field decides its type
    source: Callable[[], SourceText]
    gaps: tuple[Gap, ...] = ()


def read_records(data: bytes, path: str, columns: Mapping[str, str]) -> Records:
    """`columns` gives the type wanted under each heading of a table. A file with no record is an InputError."""
    ending = path.lower().rpartition(".")[2]
    if ending in ("csv", "tsv"):
        from relcon.plain.rows import read_rows

        records = Records(*read_rows(data, path, columns))
    else:
        tree, is_series = _tree(data, path, ending)
        tops: list[Record] = [(tree.value, tree)]
        documents = (one for one in (_spread(tops) if is_series else tops) if not _is_blank(one[0], ending))
        records = Records(list(_spread(documents)), tree.untyped, lambda: tree.source)
    if not records.items:
        raise InputError("it holds no record, so there is nothing to judge", Location(path))
    return records


def _is_blank(document: Any, ending: str) -> bool:
    """Nothing written is a null in YAML, and a table in TOML. A null among records is a faulty one."""
    return not document if ending == "toml" else document is None and ending in (*_YAML, "json")


def _spread(records: Iterable[Record]) -> Iterator[Record]:
    for value, place in records:
        if type(value) is list:
            yield from ((item, (place, index)) for index, item in enumerate(value))
        else:
            yield value, place


def _tree(data: bytes, path: str, ending: str) -> tuple[Tree, bool]:
    """The parsed file, and whether its value is a series of documents."""
    if ending == "json":
        return load_tree(data, path), False
    if ending not in (*_YAML, "jsonl", "ndjson", "toml"):
        cause = "plain data needs a name that ends in .json, .jsonl, .ndjson, .yaml, .yml, .toml, .csv, .tsv or .md"
        raise InputError(cause, Location(path))
    text = decode(data, path)
    if ending in _YAML:
        from relcon.files.yaml_tree import YamlTree

        return YamlTree(SourceText(_front_matter(text, path) if ending == "md" else text, path), is_stream=True), True

    from relcon.documents.formats.data import JsonLinesTree, TomlTree

    source = SourceText(text, path)
    return (TomlTree(source), False) if ending == "toml" else (JsonLinesTree(source, is_data=False), True)


def _front_matter(text: str, path: str) -> str:
    found = re.match(_FRONT_MATTER, text, re.MULTILINE)
    if found is None:
        raise InputError("it does not start with YAML front matter between two lines of `---`", Location(path, 1))
    return found[0]
