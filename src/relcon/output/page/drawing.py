"""A picture as plain data, small enough to leave a worker process in place of the graph."""

from __future__ import annotations

from typing import NamedTuple

from relcon.output.escaping import printable
from relcon.output.excerpt import width


class Box(NamedTuple):
    """A node or a group of nodes. `mark` is error, warning, waived, blocked, cited, ended or empty."""

    key: str
    title: str
    subtitle: str
    mark: str = ""
    findings: tuple[int, ...] = ()  # their indexes in the report
    size: int = 1  # how many nodes it stands for
    is_struck: bool = False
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


def clipped(text: str, cells: int) -> str:
    """Shortened in the middle, because long names tend to differ at their end."""
    text = printable(text)
    if width(text[: 4 * cells]) <= cells and len(text) <= 4 * cells:
        return text
    head, tail = text[: cells // 2], text[-(cells - cells // 2 - 1) :]
    while width(head + tail) >= cells:
        head, tail = (head[:-1], tail) if len(head) > len(tail) else (head, tail[1:])
    return f"{head}…{tail}"
