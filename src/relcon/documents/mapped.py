"""Visible text that a reader puts together from pieces of source, each of which keeps its exact position."""

import re
from bisect import bisect_right
from typing import NamedTuple

from relcon.documents import marks
from relcon.files.text import SourceText
from relcon.model.location import Location


class _Origin(NamedTuple):
    source: SourceText
    start: int
    end: int
    is_verbatim: bool  # each character of the piece stands for one of the source


class MappedText:
    def __init__(self, path: str) -> None:
        self.path = path
        self.length = 0
        self._pieces: list[str] = []
        self._starts: list[int] = []
        self._origins: list[_Origin] = []

    def __str__(self) -> str:
        return "".join(self._pieces)

    def mark(self, layout: str) -> None:
        """Add text that stands for nothing in the source."""
        self._pieces.append(layout)
        self.length += len(layout)

    def write(self, text: str, source: SourceText, start: int, end: int) -> None:
        """Add what `source.text[start:end]` is displayed as."""
        self._starts.append(self.length)
        self._origins.append(_Origin(source, start, end, len(text) == end - start))
        self.mark(text)

    def copy(self, source: SourceText, start: int, end: int) -> None:
        """Add a span of the source, cleaned. What cleaning shortens is a piece of its own, and so moves no other."""
        written = source.text[start:end]
        cleaned = marks.clean(written)
        if len(cleaned) == len(written):
            self.write(cleaned, source, start, end)
            return
        plain_run, accented = r"(?:[ -~\n\t](?![^\0-\x7f]))+", r"[A-Za-z]?[^\0-\x7f]+"
        for piece in re.finditer(rf"(?s)\x1b\[[0-9;]*m|{plain_run}|{accented}|.", written):
            self.write(marks.clean(piece[0]), source, start + piece.start(), start + piece.end())

    def location(self, start: int, end: int) -> Location:
        if not self._origins:
            return Location(self.path)
        source, first, _ = self._character(start)
        last_source, _, last = self._character(max(end - 1, start))
        return source.location(first, last if last_source is source and last > first else first + 1)

    def _character(self, offset: int) -> tuple[SourceText, int, int]:
        index = max(bisect_right(self._starts, offset) - 1, 0)
        source, start, end, is_verbatim = self._origins[index]
        at = min(max(start + offset - self._starts[index], start), end)
        return (source, at, at + 1) if is_verbatim else (source, start, end)
