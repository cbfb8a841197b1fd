"""Cuts visible text into the headings, paragraphs and table rows that its marks describe."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from relcon.documents import marks
from relcon.output.page.masking import with_placeholders

Span = tuple[int, int]

_TABLE_EDGE = re.compile(f"[{marks.TABLE}{marks.TABLE_END}]")
_HEADING_OR_BREAK = re.compile(
    f"({marks.HEADING}++)([^{marks.HEADING}{marks.HEADING_END}]*+){marks.HEADING_END}|{marks.BLOCK}"
)
_EDGE_OF_CONTEXT = re.compile(
    f"[{marks.TABLE}{marks.TABLE_END}{marks.ROW}{marks.HEADING}{marks.HEADING_END}]|\n\n(?!{marks.CELL})"
)
_AS_SPACES = str.maketrans(dict.fromkeys("\t\r\v\f\x1c\x1d\x1e\x1f\x85", " "))
_CONTEXT = 70  # characters on each side of a figure


class Passage(NamedTuple):
    kind: str  # heading, paragraph, first row or row
    spans: list[Span]  # one for each cell of a row
    level: int = 0


def passages(text: str) -> Iterator[Passage]:
    """The rows of a table inside another become rows of the outer one."""
    depth = position = 0
    for edge in _TABLE_EDGE.finditer(text):
        opens = edge[0] == marks.TABLE
        if opens and not depth:
            yield from _outside_tables(text, position, edge.start())
            position = edge.end()
        elif not opens and depth == 1:
            yield from _rows(text, position, edge.start(), is_marked=True)
            position = edge.end()
        depth = max(depth + (1 if opens else -1), 0)
    yield from _outside_tables(text, position, len(text))


def _outside_tables(text: str, start: int, end: int) -> Iterator[Passage]:
    for found in _HEADING_OR_BREAK.finditer(text, start, end):
        yield from _block(text, start, found.start())
        if found[1] and found[2].strip():
            yield Passage("heading", [found.span(2)], len(found[1]))
        start = found.end()
    yield from _block(text, start, end)


def _block(text: str, start: int, end: int) -> Iterator[Passage]:
    """A data file has rows and cells with no table around them."""
    block = text[start:end]
    if marks.CELL in block:
        yield from _rows(text, start, end, is_marked=False)
    else:
        lines = _split(text, start, end, marks.ROW)
        yield from (Passage("paragraph", [span]) for span in lines if text[span[0] : span[1]].strip())


def _rows(text: str, start: int, end: int, is_marked: bool) -> Iterator[Passage]:
    kind = "first row"
    for row in _split(text, start, end, marks.ROW):
        if text[row[0] : row[1]].strip():
            cells = _split(text, *row, marks.CELL)
            # In a marked table the first cell too starts with a mark, and only a caption stands before one.
            has_no_lead = is_marked and not text[cells[0][0] : cells[0][1]].strip()
            if len(cells) == 1 and kind == "first row":
                yield Passage("paragraph", cells)
            else:
                yield Passage(kind, cells[has_no_lead:])
                kind = "row"


def _split(text: str, start: int, end: int, mark: str) -> list[Span]:
    spans = []
    while (cut := text.find(mark, start, end)) >= 0:
        spans.append((start, cut))
        start = cut + 1
    return [*spans, (start, end)]


def readable(text: str) -> str:
    """A stretch of blotted text without its marks. Line breaks stay."""
    return with_placeholders(text).translate(_AS_SPACES)


def context(text: str, start: int, end: int) -> tuple[str, str]:
    """The words before and after a span, within its paragraph or row."""
    before = _EDGE_OF_CONTEXT.split(text[max(start - _CONTEXT, 0) : start])
    after = _EDGE_OF_CONTEXT.split(text[end : end + _CONTEXT])
    head, tail = before[-1].lstrip(), after[0].rstrip()
    if len(before) == 1 and start > _CONTEXT:
        head = "…" + re.sub(r"^\S{1,15}\s", "", head)
    if len(after) == 1 and end + _CONTEXT < len(text):
        tail = re.sub(r"\s\S{1,15}$", "", tail) + "…"
    head, tail = (re.sub(r"\s+", " ", readable(side.replace(marks.CELL, " | "))) for side in (head, tail))
    return head, tail
