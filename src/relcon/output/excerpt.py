"""Cuts the line that a finding cites to a readable size around the place meant."""

from typing import NamedTuple

from relcon.model.report import Finding
from relcon.output.escaping import printable

_WINDOW = 110
_LONGEST_MARK = 73  # a digest in quotes


class Excerpt(NamedTuple):
    line: int
    before: str
    marked: str
    after: str


def excerpt_of(finding: Finding) -> Excerpt | None:
    text, place = finding.excerpt, finding.location
    if not text or place is None or place.line is None:
        return None
    start = place.column - 1 if place.column and place.column <= len(text) else None
    if start is None:
        start = end = 0
    else:
        end = min(start + min(place.length or 1, _LONGEST_MARK), len(text))
    room = _WINDOW - (end - start)
    left = max(0, start - max(room // 2, room - (len(text) - end)))
    right = left + _WINDOW
    parts = "…" * (left > 0) + text[left:start], text[start:end], text[end:right] + "…" * (right < len(text))
    return Excerpt(place.line, *(printable(part.replace("\t", "    ")) for part in parts))


def width(text: str) -> int:
    """The number of cells that printable text takes in a terminal."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return int(wcswidth(text))
