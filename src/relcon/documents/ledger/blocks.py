"""A CSV file cut into blocks of whole rows. Each can be read again, and is then the bytes that were hashed."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from functools import cache
from hashlib import sha256
from json import detect_encoding
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import re2

from relcon.files.text import changed_meanwhile
from relcon.model.limits import LIMITS, MIB
from relcon.model.location import Location

if TYPE_CHECKING:
    from hashlib import _Hash

FIRST_BLOCK, _FIRST_LINES = 16 * 1024, 200  # the header, and what each column holds, are looked for in it
BLOCK = MIB // 2
_WIDE_MARKS = {"\ufeff".encode(name): name for name in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")}


class Block(NamedTuple):
    start: int
    size: int
    line: int  # the number of its first
    before: _Hash  # of all the bytes before it
    digest: bytes  # of those and its own


class Blocks:
    def __init__(self, path: str, head: bytes, reopen: Callable[[], IO[bytes]]) -> None:
        self.path = path
        self.all: list[Block] = []
        self.overlong: Location | None = None  # the first row that did not fit into a block
        wide = (name for mark, name in _WIDE_MARKS.items() if head.startswith(mark))
        self.encoding = next(wide, detect_encoding(head).removesuffix("-sig"))
        self._reopen = reopen

    @property
    def digest(self) -> str:
        return self.all[-1].digest.hex()

    def cut(self, file: IO[bytes], delimiter: str) -> Iterator[tuple[int, bytes]]:
        """Reads the file through. Gives each block as UTF-8, with the number of its first line."""
        start, line, hashed, size = 0, 1, sha256(), FIRST_BLOCK
        while data := file.read(size):
            text = self.as_utf8(data)
            end = len(text) if len(data) < size else _end_of_rows(text, delimiter)
            lacks_rows = not start and len(data) == size < BLOCK and text.count(b"\n") < _FIRST_LINES
            if lacks_rows or (not end and size < LIMITS.row_bytes):
                file.seek(start)
                size *= 2
                continue
            if not end:
                self.overlong = self.overlong or Location(self.path, line)
                end = text.rfind(b"\n") + 1 or len(text)
            if end < len(text):
                text = text[:end]
                data = text if self.encoding == "utf-8" else data[: len(text.decode().encode(self.encoding))]
            before = hashed.copy()
            hashed.update(data)
            self.all.append(Block(start, len(data), line, before, hashed.digest()))
            yield line, text
            line += text.count(b"\n") + (text.count(b"\r") - text.count(b"\r\n") if b"\r" in text else 0)
            start, size = file.seek(start + len(data)), BLOCK

    def as_utf8(self, data: bytes) -> bytes:
        return data if self.encoding == "utf-8" else data.decode(self.encoding, errors="replace").encode()

    def read(self, index: int) -> bytes:
        block = self.all[index]
        with self._reopen() as file:
            file.seek(block.start)
            data = file.read(block.size)
        hashed = block.before.copy()
        hashed.update(data)
        if hashed.digest() != block.digest:
            raise changed_meanwhile(self.path)
        return data


def _end_of_rows(text: bytes, delimiter: str) -> int:
    """Where the last whole row ends. A line break inside quotes ends none, and a last CR may be half of one."""
    end = len(text) - text.endswith(b"\r")
    if b'"' not in text:
        return max(text.rfind(b"\n", 0, end), text.rfind(b"\r", 0, end)) + 1
    start = len(BOM_UTF8) * text.startswith(BOM_UTF8)
    rows = _rows(delimiter).match(text, start, end)
    return int(rows.end()) if rows.end() > start else 0


@cache
def _rows(delimiter: str) -> Any:
    """As `csv` reads them: a quote opens a cell only at its start. What follows a closing one, `csv` refuses."""
    between = rb"\x%02x" % ord(delimiter)
    ends = rb"\r\n" + between
    quoted = rb'"(?:[^"]|"")*"(?:[^"%b][^%b]*)?' % (ends, ends)
    cell = rb' *(?:%b|[^ "%b][^%b]*)?' % (quoted, ends, ends)
    options = re2.Options()
    options.encoding, options.longest_match = re2.Options.Encoding.LATIN1, True
    return re2.compile(rb"(?:%b(?:%b%b)*[\r\n])*" % (cell, between, cell), options)
