"""A picture as plain data, small enough to leave a worker process in place of the graph."""

from __future__ import annotations

from typing import NamedTuple

from relcon.output.escaping import printable
from relcon.output.excerpt import width


class Box(NamedTuple):
    """A node. `mark` is error, warning, waived, blocked, cited, ended or empty."""

    key: str
    title: str
    subtitle: str
    mark: str = ""
    finding: int | None = None  # the index in the report of its first finding
    left_out_before: int = 0  # neighbours that are not drawn
    left_out_after: int = 0
    blocked_beyond: int = 0  # blocked nodes further downstream that are not drawn
    x: float = 0
    y: float = 0


class Arrow(NamedTuple):
    """`mark` is error, blocked, weak or empty."""

    source: str
    target: str
    label: str
    mark: str = ""
    path: str = ""  # SVG path data


class Network(NamedTuple):
    title: str
    caption: str
    boxes: list[Box]
    arrows: list[Arrow]
    width: float
    height: float


class Step(NamedTuple):
    """A row of a timeline: one receipt or, with no key, a stretch that is left out."""

    key: str
    name: str
    time: str = ""
    kind: str = ""
    detail: str = ""
    lane: int = 0
    mark: str = ""
    finding: int | None = None


class Timeline(NamedTuple):
    caption: str
    lanes: list[str]
    steps: list[Step]
    links: list[tuple[int, int]]  # from the row of a basis to the row that rests on it


class Drawing(NamedTuple):
    network: Network | None
    timeline: Timeline | None
    key_of_finding: dict[int, str]


def clipped(text: str, cells: int) -> str:
    """Shortened in the middle, because long names tend to differ at their end."""
    text = printable(text)
    if width(text[: 4 * cells]) <= cells and len(text) <= 4 * cells:
        return text
    head, tail = text[: cells // 2], text[-(cells - cells // 2 - 1) :]
    while width(head + tail) >= cells:
        head, tail = (head[:-1], tail) if len(head) > len(tail) else (head, tail[1:])
    return f"{head}…{tail}"
