"""Where each cell of some CSV text starts and ends, found for all of them at once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relcon.documents.ledger.packed import Integers

_QUOTE, _NEWLINE, _SPACE = b'"\n '


class Fields(NamedTuple):
    """Offsets in `data`, with a row for each line of cells and a column for each cell. Quotes are included."""

    data: NDArray[np.uint8]
    starts: Integers
    ends: Integers
    rows: Integers  # each row's number as `csv` counts them, with empty lines
    has_quotes: bool

    def inside(self, column: int) -> tuple[Integers, Integers]:
        """The starts and ends of a column's cells, without their quotes."""
        starts, ends = self.starts[:, column], self.ends[:, column]
        if not self.has_quotes:
            return starts, ends
        is_quoted = self.data.take(starts) == _QUOTE
        return starts + is_quoted, ends - is_quoted

    def only(self, rows: Integers | NDArray[np.bool_]) -> Fields:
        return self._replace(starts=self.starts[rows], ends=self.ends[rows], rows=self.rows[rows])


def split(text: bytes, delimiter: int, width: int) -> Fields | None:
    """None unless the text is regular: each row has `width` cells, and quotes stand only around whole cells.

    The text must end with a line break.
    """
    data = np.frombuffer(text, np.uint8)
    is_newline = data == _NEWLINE
    is_end = is_newline | (data == delimiter)
    has_quotes = _QUOTE in text and _may_open_cell(data, is_end)
    ends = _unquoted(data, is_end) if has_quotes else np.flatnonzero(is_end)
    if ends is None:
        return None
    starts = np.empty_like(ends)
    starts[0] = 0
    np.add(ends[:-1], 1, out=starts[1:])
    ends_row = is_newline.take(ends)
    rows = np.arange(np.count_nonzero(ends_row))
    if width == 1 or len(ends) != len(rows) * width:
        is_cell = ~(ends_row & (starts == ends) & is_newline.take(starts - 1))  # an empty line has none
        starts, ends, rows, ends_row = starts[is_cell], ends[is_cell], rows[is_cell[ends_row]], ends_row[is_cell]
    if len(ends) != len(rows) * width or not ends_row[width - 1 :: width].all():
        return None
    return Fields(data, starts.reshape(-1, width), ends.reshape(-1, width), rows, has_quotes)


def _may_open_cell(data: NDArray[np.uint8], is_end: NDArray[np.bool_]) -> bool:
    """Whether some quote is more than a character, as that of `5" disk` is not."""
    return bool(data[0] == _QUOTE or ((data[1:] == _QUOTE) & (is_end[:-1] | (data[:-1] == _SPACE))).any())


def _unquoted(data: NDArray[np.uint8], is_end: NDArray[np.bool_]) -> Integers | None:
    """The delimiters and line breaks that are outside quotes. A doubled quote closes and opens again."""
    is_sign = is_end | (data == _QUOTE)
    signs = np.flatnonzero(is_sign)
    is_quote = data.take(signs) == _QUOTE
    quotes = signs.compress(is_quote)
    if len(quotes) % 2 or not (is_sign.take(quotes[0::2] - 1).all() and is_sign.take(quotes[1::2] + 1).all()):
        return None
    return signs.compress(~(is_quote | np.logical_xor.accumulate(is_quote)))
