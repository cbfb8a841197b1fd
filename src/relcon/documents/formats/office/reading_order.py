"""The order in which the boxes of a slide are read. The file lists them in the order in which they were made."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from relcon.documents import marks
from relcon.documents.doubts import doubted

_APART = marks.BLOCK + marks.MERGED_LEFT  # no label is read across this
_MOST_PAIRED = 300  # boxes; a slide with more is a drawing, and is read by rows and columns alone
_FIGURE = rf"[\s{marks.SIGNS}]*+[^\w\s]{{0,2}} ?\d[\d.,]*+[^\n]{{0,16}}[\s{marks.SIGNS}]*+"


class Frame(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def span(self, axis: int) -> tuple[float, float]:
        return self[axis], self[axis + 2]

    def middle(self, axis: int) -> float:
        return sum(self.span(axis)) / 2

    def overlap(self, other: Frame, axis: int) -> float:
        """A negative overlap is a gap."""
        return min(self[axis + 2], other[axis + 2]) - max(self[axis], other[axis])

    def is_in_line_with(self, other: Frame, axis: int) -> bool:
        """Whether the two share most of the lesser one's width (axis 0) or height (axis 1)."""
        return 2 * self.overlap(other, axis) >= min(one[axis + 2] - one[axis] for one in (self, other))

    def holds(self, other: Frame) -> bool:
        return all(self[axis] <= other[axis] and other[axis + 2] <= self[axis + 2] for axis in (0, 1))


class Box(NamedTuple):
    frame: Frame
    text: str

    @property
    def is_figure(self) -> bool:
        return re.fullmatch(_FIGURE, self.text) is not None


def in_reading_order(boxes: Sequence[Box]) -> str:
    """Rows and columns, with each box that holds only a figure moved to just after the box that names it."""
    boxes = _by_gaps(boxes)
    if len(boxes) > _MOST_PAIRED:
        return "".join(box.text for box in boxes)
    beside = {index: _labels_beside(index, boxes) for index, box in enumerate(boxes) if box.is_figure}
    figures = _paired(beside)
    pieces, paired = [], set(figures.values())
    for index, box in enumerate(boxes):
        if index not in beside:
            pieces.append(box.text + (boxes[figures[index]].text if index in figures else ""))
        elif index not in paired:
            # Its neighbour names another figure, and may name this one too. The first box stands under the title.
            neighbour = doubted(marks.BLOCK + boxes[beside[index][0]].text) if beside[index] else ""
            pieces.append(_APART * bool(index or neighbour) + neighbour + box.text)
    return "".join(pieces)


def _by_gaps(boxes: Sequence[Box]) -> list[Box]:
    """Cut at the widest gaps that run through all the boxes, across or down, and then each part likewise."""
    ordered, pending = [], [list(boxes)]
    while pending:
        group = pending.pop()
        cuts = {axis: list(_gaps(group, axis)) for axis in (1, 0)}
        widest = {axis: max((gap for gap, _ in gaps), default=-1) for axis, gaps in cuts.items()}
        axis = max(widest, key=widest.__getitem__)
        if widest[axis] < 0 or len(pending) > _MOST_PAIRED:
            ordered += sorted(group, key=lambda box: (box.frame.top, box.frame.left))
            continue
        parts: list[list[Box]] = []
        for gap, box in cuts[axis]:
            if not parts or gap >= widest[axis] * 0.8:
                parts.append([])
            parts[-1].append(box)
        pending += reversed(parts)
    return ordered


def _gaps(boxes: Sequence[Box], axis: int) -> Iterator[tuple[float, Box]]:
    """Each box along an axis, with the free space before it."""
    reach = None
    for box in sorted(boxes, key=lambda box: box.frame[axis]):
        yield -1 if reach is None else box.frame[axis] - reach, box
        reach = max(box.frame[axis + 2], reach or box.frame[axis + 2])


def _labels_beside(figure: int, boxes: Sequence[Box]) -> list[int]:
    """The boxes of words that a figure directly adjoins, the likeliest first."""
    own, found = boxes[figure].frame, []
    for axis in (0, 1):
        in_line = [
            index for index, box in enumerate(boxes) if index != figure and own.is_in_line_with(box.frame, 1 - axis)
        ]
        for side in (-1, 1):
            offsets = ((side * (boxes[index].frame.middle(axis) - own.middle(axis)), index) for index in in_line)
            ahead = [(offset, index) for offset, index in offsets if offset > (own[axis + 2] - own[axis]) / 4]
            if not ahead or boxes[nearest := min(ahead)[1]].is_figure:
                continue
            other = boxes[nearest].frame
            gap, height = max(-own.overlap(other, axis), 0), own.bottom - own.top
            is_level = axis == 0 and abs(own.middle(1) - other.middle(1)) < height / 4
            if is_level and side < 0 and re.search(r"[^\W\d]{3}|[\u3400-\u9fff]", boxes[nearest].text):
                found.append((min(gap, height / 4), side, nearest))  # the name of its row, however far
            elif gap <= 3 * max(height, other.bottom - other.top) and not boxes[nearest].text.startswith(marks.TABLE):
                found.append((gap + (side > 0) * height / 8, side, nearest))
    return list(dict.fromkeys(index for _, _, index in sorted(found)))


def _paired(beside: dict[int, list[int]]) -> dict[int, int]:
    """Each label's figure. The figures with the fewest labels left to them choose first."""
    figures: dict[int, int] = {}
    waiting = dict(beside)
    while waiting := {
        figure: free for figure, labels in waiting.items() if (free := [one for one in labels if one not in figures])
    }:
        figure = min(waiting, key=lambda figure: len(waiting[figure]))
        figures[waiting.pop(figure)[0]] = figure
    return figures
