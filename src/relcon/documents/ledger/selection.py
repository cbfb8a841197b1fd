"""A few rows of a long CSV file, as a table of their own whose positions are those in the file."""

from __future__ import annotations

from collections.abc import Sequence

from relcon.documents.ledger.long_csv import LongCsv
from relcon.documents.ledger.part_grid import PartGrid
from relcon.model.location import Location, Place, locate


class Selection(PartGrid):
    def __init__(self, whole: LongCsv, header_row: int, rows: dict[tuple[int, int], Sequence[str]]) -> None:
        """`rows` gives each by its part and its number in there."""
        super().__init__(whole, whole.beginning, header_row)
        self.rows = list(rows.values())
        # Found now, while each part is read just once, and while the file is still there.
        self._places: list[list[Location | None]] = []
        for part, row in rows:
            grid = whole.grid(part, header_row)
            self._places.append([locate(grid.place(row, column)) for column in range(len(self.header))])

    def place(self, row: int, column: int) -> Place:
        return self._places[row][column]
