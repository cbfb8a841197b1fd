"""One part of a long CSV file, below the file's header."""

from __future__ import annotations

from typing import TYPE_CHECKING

from relcon.documents.document import Table
from relcon.documents.formats.delimited import DelimitedPart
from relcon.documents.lookup.grid import Grid
from relcon.documents.numbers import DecimalMark
from relcon.model.location import Place

if TYPE_CHECKING:
    from relcon.documents.ledger.long_csv import LongCsv


class PartGrid(Grid):
    """What holds for the whole file comes from the whole file."""

    def __init__(
        self, whole: LongCsv, part: DelimitedPart, header_row: int, table: Table | None = None, header_at: int = 0
    ) -> None:
        """The header is row `header_row` of the file, and row `header_at` of `table`. With none, set `rows`."""
        table = table or Table([whole.beginning.rows[header_row]], lambda row, column: None, lambda: 0)
        super().__init__(part, table, header_at)
        self._whole = whole
        self._row_of_header = header_row

    @property
    def header_place(self) -> Place:
        return self._whole.beginning.tables[0].place(self._row_of_header, 0)

    def stored(self, row: int, column: int) -> None:
        return None

    def decimal_mark(self, column: int) -> DecimalMark:
        return self._whole.decimal_mark(self._row_of_header, column)
