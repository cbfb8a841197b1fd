"""A CSV file that is too long to hold, as parts that each read like a small one."""

from __future__ import annotations

import os
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from importlib import import_module
from typing import IO

from relcon.documents import marks
from relcon.documents.document import Table
from relcon.documents.formats.delimited import (
    DELIMITER_SAMPLE,
    FENCE,
    DelimitedPart,
    delimiter_of,
    mark_beside,
    without_fence,
)
from relcon.documents.ledger.blocks import Blocks
from relcon.documents.ledger.part_grid import PartGrid
from relcon.documents.lookup.grid import Grid
from relcon.documents.numbers import MARK_SAMPLE, DecimalMark, mark_votes, voted_mark
from relcon.files.text import decode
from relcon.model.errors import InputError
from relcon.model.limits import LIMITS, MIB
from relcon.model.location import Location
from relcon.parallel import may_start_processes

HEAD = 4 * DELIMITER_SAMPLE + 4  # bytes that hold that many characters, in any encoding
_PARTS_KEPT = 3
_BLAS_THREADS = "OPENBLAS_NUM_THREADS"
_ALIKE = str.maketrans("23456789", "11111111")  # a leading zero tells of the decimal mark, and no other digit does


class LongCsv:
    def __init__(self, path: str, head: bytes, reopen: Callable[[], IO[bytes]]) -> None:
        """`head` is the first `HEAD` bytes. Nothing can be looked up before `blocks` has cut the file."""
        self.path = path
        self.blocks = Blocks(path, head, reopen)
        start = head.decode(self.blocks.encoding, errors="replace")
        start = marks.clean(start.replace("\r\n", "\n").replace("\r", "\n"))
        self.delimiter = delimiter_of(start)
        self._is_fenced = start.startswith(FENCE)
        self._marks: dict[tuple[int, int] | None, DecimalMark] = {}
        self._beginning: DelimitedPart | None = None
        self._grids: dict[tuple[int, int], Grid] = {}  # the latest last
        self.part = lru_cache(_PARTS_KEPT)(self._part)

    def __len__(self) -> int:
        return len(self.blocks.all)

    @property
    def beginning(self) -> DelimitedPart:
        """The part with the header. Raises InputError if some row is too long for any part."""
        if self.blocks.overlong:
            message = f"this row is longer than {LIMITS.row_bytes // MIB} MiB; a quoted cell must end with a quote"
            raise InputError(message, self.blocks.overlong)
        self._beginning = self._beginning or self.part(0)
        return self._beginning

    def _decoded(self, index: int) -> str:
        data = self.blocks.read(index)
        try:
            return decode("\ufeff".encode(self.blocks.encoding) + data if index else data, self.path)
        except InputError as error:
            line = (error.location and error.location.line) or 1
            raise InputError(error.message, Location(self.path, self.blocks.all[index].line + line - 1)) from None

    def _part(self, index: int) -> DelimitedPart:
        text = marks.clean(self._decoded(index))
        if self._is_fenced and index == len(self) - 1:
            text = without_fence(text)
        return DelimitedPart(text, self.path, self.delimiter, self.blocks.all[index].line - 1)

    def parts(self) -> Iterator[DelimitedPart]:
        yield self.beginning
        yield from map(self.part, range(1, len(self)))

    def line(self, number: int) -> str | None:
        """As it is written, for an excerpt."""
        index = bisect_right(self.blocks.all, number, key=lambda block: block.line) - 1
        lines = self._decoded(index).split("\n", number - self.blocks.all[index].line + 1)
        return next(iter(lines[number - self.blocks.all[index].line :]), None)

    def grid(self, index: int, header_row: int) -> Grid:
        """A part under the header that stands in this row of the first one."""
        key = index, header_row
        grid = self._grids[key] = self._grids.pop(key) if key in self._grids else self._new_grid(index, header_row)
        if len(self._grids) > _PARTS_KEPT:
            self._grids.pop(next(iter(self._grids))).forget_columns()
        return grid

    def _new_grid(self, index: int, header_row: int) -> Grid:
        _import_numpy()
        from relcon.documents.ledger.bulk import bulk_grid

        part, header = self.part(index), self.beginning.rows[header_row]
        if grid := bulk_grid(self, part, header_row):
            return grid
        if index == 0:
            return PartGrid(self, part, header_row, part.tables[0], header_at=header_row)
        table = Table([header, *part.rows], lambda row, column: (part.cells, row - 1, column), lambda: 0)
        return PartGrid(self, part, header_row, table)

    def decimal_mark(self, header_row: int, column: int) -> DecimalMark:
        """As for a table that is held whole: what the column's first cells say, or else the file's."""
        if (header_row, column) not in self._marks:
            mark = _mark_of(self.grid(index, header_row).texts(column) for index in range(len(self)))
            if mark == "unknown":
                cells = ([cell for row in part.rows for cell in row] for part in self.parts())
                mark = self._marks[None] = self._marks.get(None) or mark_beside(self.delimiter, _mark_of(cells))
            self._marks[header_row, column] = mark
        return self._marks[header_row, column]


def _import_numpy() -> None:
    """A third of its import is starting threads for linear algebra, which a process of relcon's own never uses."""
    if "numpy" not in sys.modules and _BLAS_THREADS not in os.environ and may_start_processes():
        os.environ[_BLAS_THREADS] = "1"
        try:
            import_module("numpy")
        finally:
            del os.environ[_BLAS_THREADS]


def _mark_of(batches: Iterable[list[str]]) -> DecimalMark:
    shapes: Counter[str] = Counter()
    room = MARK_SAMPLE
    for cells in batches:
        text = marks.CELL.join(cells)[:room]
        shapes.update(text.translate(_ALIKE).split(marks.CELL))
        if (room := room - len(text) - 1) <= 0:
            break
    votes: Counter[str] = Counter()
    for shape, cells_like_it in shapes.items():
        votes.update({mark: count * cells_like_it for mark, count in mark_votes("\t" + shape).items()})
    return voted_mark(votes)
