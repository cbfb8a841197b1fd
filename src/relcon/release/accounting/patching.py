"""Changes spans of a text file, and no other byte."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable
from json import detect_encoding
from typing import NamedTuple

from relcon.files.writing import write_whole
from relcon.model.errors import OutputError
from relcon.model.location import Location
from relcon.release.inventory import Inventory


class Edit(NamedTuple):
    """Offsets count in the text as `files.text.decode` gives it: no byte-order mark, and `\\n` for each line ending."""

    start: int
    end: int
    text: str


def patched(data: bytes, edits: Iterable[Edit]) -> bytes:
    """The edits must not overlap. New lines end as the file's first does."""
    encoding = detect_encoding(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if data.startswith(b"\xff") else "-be"
    raw = data.decode(encoding)
    mark = raw.startswith("\ufeff")
    long_endings = [found.start() - mark - count for count, found in enumerate(re.finditer("\r\n", raw))]
    ending = re.search("\r\n?|\n", raw)

    def raw_offset(offset: int) -> int:
        return mark + offset + bisect_left(long_endings, offset)

    pieces, position = [], 0
    for start, end, text in sorted(edits):
        pieces += [raw[position : raw_offset(start)], text.replace("\n", ending[0]) if ending else text]
        position = raw_offset(end)
    return "".join([*pieces, raw[position:]]).encode(encoding)


def replace_file(inventory: Inventory, path: str, data: bytes) -> None:
    """In one step, unless someone has saved the file since it was read."""
    before = inventory.read(path)
    with open(inventory.disk_path(path), "rb") as file:
        if file.read() != before:
            raise OutputError("changed while it was being traced, so it was left as it is", Location(path))
    write_whole(inventory.disk_path(path), [data])
