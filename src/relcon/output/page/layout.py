"""Places a small directed graph in columns, from left to right, with few crossings."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import pairwise
from statistics import fmean

from relcon.output.page.drawing import Arrow, Box, Network

BOX_WIDTH, BOX_HEIGHT = 142, 46

_COLUMN = BOX_WIDTH + 46
_GAP = 22
_MARGIN = 18
_SHELF = 1130
_SWEEPS = 4

# A long arrow holds a slot of its own in each column that it crosses, so that it never runs through a box.
Slot = Hashable


def lay_out(title: str, caption: str, boxes: list[Box], arrows: list[Arrow]) -> Network:
    """Each connected part is laid out alone, and the parts fill shelves in the order of their first boxes."""
    placed: list[Box] = []
    routed: list[Arrow] = []
    left = top = right = bottom = 0.0
    for keys in _parts(boxes, arrows):
        part = _Part([box for box in boxes if box.key in keys], [arrow for arrow in arrows if arrow.source in keys])
        if left and left + part.width > _SHELF:
            left, top = 0, bottom + 1.25 * _GAP
        placed += part.boxes_at(left + _MARGIN, top + _MARGIN)
        routed += part.arrows_at(left + _MARGIN, top + _MARGIN)
        right, bottom = max(right, left + part.width), max(bottom, top + part.height)
        left += part.width + _COLUMN - BOX_WIDTH
    return Network(title, caption, placed, routed, round(right + 2 * _MARGIN), round(bottom + 2 * _MARGIN))


def _parts(boxes: list[Box], arrows: list[Arrow]) -> list[set[str]]:
    part_of = {box.key: {box.key} for box in boxes}
    for arrow in arrows:
        one, other = part_of[arrow.source], part_of[arrow.target]
        if one is not other:
            one |= other
            part_of |= dict.fromkeys(other, one)
    return list({id(part): part for part in part_of.values()}.values())


def _columns(keys: list[str], arrows: list[Arrow]) -> dict[str, int]:
    """Each node stands right of its sources. A cycle is cut at the node that waits for the fewest."""
    sources = {key: {arrow.source for arrow in arrows if arrow.target == key} - {key} for key in keys}
    column: dict[str, int] = {}
    while len(column) < len(keys):
        key = min((key for key in keys if key not in column), key=lambda key: len(sources[key] - column.keys()))
        column[key] = max((column[source] + 1 for source in sources[key] & column.keys()), default=0)
    for key in keys:
        if not sources[key]:
            column[key] = min((column[other] - 1 for other in keys if key in sources[other]), default=0)
    first = min(column.values())
    return {key: number - first for key, number in column.items()}


class _Part:
    def __init__(self, boxes: list[Box], arrows: list[Arrow]) -> None:
        self.boxes, self.arrows = boxes, arrows
        self.column: dict[Slot, int] = {}
        self.column.update(_columns([box.key for box in boxes], arrows).items())
        self.routes = [self._route(arrow) for arrow in arrows]
        self.neighbours: dict[Slot, list[Slot]] = {slot: [] for slot in self.column}
        for one, other in (pair for route in self.routes for pair in pairwise(route)):
            self.neighbours[one].append(other)
            self.neighbours[other].append(one)
        self.y = self._heights()
        self.width = max(self.column.values()) * _COLUMN + BOX_WIDTH
        self.height = max(y + _size(slot) / 2 for slot, y in self.y.items())

    def _route(self, arrow: Arrow) -> list[Slot]:
        start, end = self.column[arrow.source], self.column[arrow.target]
        crossed = range(start + 1, end) if start < end else range(start, end - 1, -1)
        slots = {(arrow, number): number for number in crossed}
        self.column.update(slots.items())
        return [arrow.source, *slots, arrow.target]

    def _heights(self) -> dict[Slot, float]:
        """The centre of each slot, moved towards its neighbours in sweeps to the right and back."""
        columns: list[list[Slot]] = [[] for _ in range(max(self.column.values()) + 1)]
        for slot, number in self.column.items():
            columns[number].append(slot)
        y: dict[Slot, float] = {}
        for slots in columns:
            y |= _spaced(dict.fromkeys(slots, 0.0))
        # The fullest column cannot give way, so in the end the others line up with it.
        fullest = columns.index(max(columns, key=len))
        sweeps = [(-1, columns), (1, columns[::-1])] * _SWEEPS
        for side, order in (*sweeps, (1, columns[:fullest][::-1]), (-1, columns[fullest + 1 :])):
            for slots in order:
                y |= _spaced({slot: self._pull(slot, side, y) for slot in slots})
        top = min(centre - _size(slot) / 2 for slot, centre in y.items())
        return {slot: round(centre - top) for slot, centre in y.items()}

    def _pull(self, slot: Slot, side: int, y: dict[Slot, float]) -> float:
        near = self.neighbours[slot]
        near = [other for other in near if self.column[other] == self.column[slot] + side] or near
        return fmean(y[other] for other in near) if near else y[slot]

    def boxes_at(self, left: float, top: float) -> list[Box]:
        return [
            box._replace(x=left + self.column[box.key] * _COLUMN, y=top + self.y[box.key] - BOX_HEIGHT / 2)
            for box in self.boxes
        ]

    def arrows_at(self, left: float, top: float) -> list[Arrow]:
        return [
            arrow._replace(path=self._path(r, left, top)) for arrow, r in zip(self.arrows, self.routes, strict=True)
        ]

    def _path(self, route: list[Slot], left: float, top: float) -> str:
        (x, y), *crossed, (end_x, end_y) = ((left + self.column[s] * _COLUMN, top + self.y[s]) for s in route)
        bend = (_COLUMN - BOX_WIDTH) / 2
        way = 1 if end_x > x else -1
        x, heading = x + BOX_WIDTH, 1
        path = f"M{x:g} {y:g}"
        for slot_x, slot_y in crossed:
            enter, leave = (slot_x, slot_x + BOX_WIDTH)[::way]
            path += f"C{x + heading * bend:g} {y:g} {enter - way * bend:g} {slot_y:g} {enter:g} {slot_y:g}H{leave:g}"
            x, y, heading = leave, slot_y, way
        return f"{path}C{x + heading * bend:g} {y:g} {end_x - bend:g} {end_y:g} {end_x - 7:g} {end_y:g}"


def _size(slot: Slot) -> float:
    return BOX_HEIGHT if isinstance(slot, str) else 0


def _spaced(wanted: dict[Slot, float]) -> dict[Slot, float]:
    """As near to the wanted heights as slots can be without touching: neighbours that collide move as one block."""
    slots = sorted(wanted, key=wanted.__getitem__)
    offsets = [0.0]
    for above, below in pairwise(slots):
        offsets.append(offsets[-1] + (_size(above) + _size(below)) / 2 + (_GAP if _size(above) + _size(below) else 6))
    blocks: list[tuple[float, int]] = []  # the sum of the wanted shifts, and the number of slots
    for slot, offset in zip(slots, offsets, strict=False):
        total, count = wanted[slot] - offset, 1
        while blocks and blocks[-1][0] / blocks[-1][1] > total / count:
            total, count = total + blocks[-1][0], count + blocks.pop()[1]
        blocks.append((total, count))
    shifts = (total / count for total, count in blocks for _ in range(count))
    return {slot: offset + shift for slot, offset, shift in zip(slots, offsets, shifts, strict=False)}
