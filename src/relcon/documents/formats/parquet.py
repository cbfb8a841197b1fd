"""Parquet files, as one table. A position gives the row as its line, counting the header as the first."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from relcon.documents import marks
from relcon.documents.document import Document, Table
from relcon.documents.numbers import DecimalMark
from relcon.files.text import check_size, too_many_cells
from relcon.model.errors import InputError
from relcon.model.limits import LIMITS
from relcon.model.location import Location

_BATCH = 10_000  # rows


class ParquetDocument(Document):
    def __init__(self, data: bytes, path: str) -> None:
        super().__init__(path)
        try:
            import pyarrow.parquet
        except ImportError:
            raise InputError("reading Parquet takes `pip install 'relcon[parquet]'`", Location(path)) from None
        try:
            self._rows = self._read(pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data)))
        except (pyarrow.ArrowException, OSError, ValueError) as error:
            raise InputError(f"not valid Parquet: {error}", Location(path)) from None

    def _read(self, file: Any) -> list[tuple[str, ...]]:
        import pyarrow

        groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
        values = sum(group.column(index).num_values for group in groups for index in range(group.num_columns))
        if values > LIMITS.table_cells:
            raise too_many_cells(Location(self.path))
        check_size(sum(group.total_byte_size for group in groups), self.path)
        rows: list[tuple[str, ...]] = []
        size = 0
        for batch in file.iter_batches(_BATCH, use_threads=False):
            size += batch.nbytes  # a repeated text is stored once, so the stated size can be far too small
            check_size(size, self.path)
            table = pyarrow.Table.from_batches([batch])
            while any(pyarrow.types.is_struct(column.type) for column in table.columns):
                table = table.flatten()
            rows += [tuple(map(marks.clean, table.column_names))] if not rows else []
            rows += zip(*map(self._texts, table.columns), strict=True)
        return rows or [tuple(map(marks.clean, file.schema_arrow.names))]

    @cached_property
    def tables(self) -> list[Table]:
        return [Table(self._rows, lambda row, column: Location(self.path, row + 1, column + 1), lambda: 0)]

    @cached_property
    def text(self) -> str:
        return marks.ROW.join(map(marks.CELL.join, self._rows))

    @cached_property
    def decimal_mark(self) -> DecimalMark:
        return "point"

    def location(self, start: int, end: int) -> Location:
        row_start = self.text.rfind(marks.ROW, 0, start) + 1
        column = self.text.count(marks.CELL, row_start, start)
        return Location(self.path, self.text.count(marks.ROW, 0, start) + 1, column + 1)

    def _texts(self, column: Any) -> list[str]:
        """Arrow writes a float with the fewest digits that identify it at its own width, as in a CSV file."""
        import pyarrow

        try:
            cells = column.cast(pyarrow.large_string()).to_pylist()
        except (pyarrow.ArrowNotImplementedError, pyarrow.ArrowInvalid):
            stored = column.to_pylist()
            cells = ["" if cell is None or isinstance(cell, bytes) else str(cell) for cell in stored]
            if any(isinstance(cell, bytes) for cell in stored):
                self.unread = ["binary columns"]
        return [marks.clean(cell or "") for cell in cells]
