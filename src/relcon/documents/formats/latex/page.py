"""The visible text that a LaTeX document comes to, with its tables laid out in the marks that all formats share."""

from __future__ import annotations

from relcon.documents import marks
from relcon.documents.formats.latex.tokens import Token
from relcon.documents.mapped import MappedText
from relcon.files.text import too_many_merged
from relcon.model.limits import LIMITS
from relcon.model.location import Location


class Tabular:
    """Where in a table the next text goes. A row opens with its first content, so that rules make no rows."""

    def __init__(self, depth: int) -> None:
        self.depth = depth  # of braces: further in, `\\` breaks a line and not a row
        self.row = 0
        self.column: int | None = None
        self.is_cell_empty = True
        self.width = 1
        self.covered_until: dict[int, int] = {}  # by column, the row at which a `\multirow` ends


class Page:
    def __init__(self, path: str) -> None:
        self.text = MappedText(path)
        self.code: list[tuple[int, int]] = []
        self.doubtful: list[tuple[int, int]] = []
        self.has_drawings = False
        self.unknown_commands: set[str] = set()  # any of them may print a number
        self.has_backgrounds = False
        self.may_blend = False  # some text that counts as shown may have the colour behind it
        self.tables: list[Tabular] = []
        self.muted = 0  # how many reasons there are to show nothing
        self.tail = ""  # the last few characters
        self._merged = 0

    def write(self, shown: str, token: Token) -> None:
        if not self.muted and shown and self._opens_cell(shown):
            if shown is token.text and token.kind != "command":
                self.text.copy(token.source, token.start, token.end)
            else:
                self.text.write(marks.clean(shown), token.source, token.start, token.end)
            self.tail = self.tail[-3:] + shown[-4:]

    def mark(self, layout: str) -> None:
        if not self.muted and layout and self._opens_cell(layout):
            self.text.mark(" " if self.tables and layout == marks.BLOCK else layout)
            self.tail = self.tail[-3:] + layout

    def _opens_cell(self, shown: str) -> bool:
        """Make room for some text. False for white space at the start of a cell, which is dropped."""
        if self.tables and self.tables[-1].is_cell_empty:
            if shown.isspace():
                return False
            self._open_row(self.tables[-1])
            self.tables[-1].is_cell_empty = False
        return True

    def _layout(self, layout: str) -> None:
        if not self.muted:
            self.text.mark(layout)
            self.tail = ""

    def _open_row(self, table: Tabular) -> int:
        if table.column is None:
            self._layout(marks.ROW + marks.CELL)
            table.column = 0
        return table.column

    def _close_cell(self, table: Tabular) -> None:
        column = self._open_row(table)
        if table.is_cell_empty and table.covered_until.get(column, 0) > table.row:
            self._layout(marks.MERGED_UP)
        self._merged += table.width - 1
        if self._merged > LIMITS.merged_cells:
            raise too_many_merged(Location(self.text.path))
        self._layout((marks.CELL + marks.MERGED_LEFT) * (table.width - 1))
        table.column, table.width, table.is_cell_empty = column + table.width, 1, True

    def open_table(self, depth: int) -> None:
        self._opens_cell("a table")
        self._layout(marks.TABLE)
        self.tables.append(Tabular(depth))

    def next_cell(self) -> None:
        self._close_cell(self.tables[-1])
        self._layout(marks.CELL)

    def end_row(self) -> None:
        table = self.tables[-1]
        if table.column is not None:
            self._close_cell(table)
        table.row, table.column, table.width = table.row + 1, None, 1

    def close_table(self) -> None:
        self.end_row()
        self.tables.pop()
        self._layout(marks.TABLE_END)

    def merge(self, columns: int, rows: int) -> None:
        """Let the present cell cover others."""
        if self.tables:
            table = self.tables[-1]
            table.width = max(table.width, columns)
            if rows > 1:
                table.covered_until[table.column or 0] = table.row + rows

    def add_code(self, start: int) -> None:
        """What has been written since `start` is code."""
        while self.code and self.code[-1][0] >= start:
            self.code.pop()
        if start < self.text.length:
            self.code.append((start, self.text.length))
