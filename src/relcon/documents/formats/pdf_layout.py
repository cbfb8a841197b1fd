"""Rebuild lines, tables and headings from the placed words of a PDF.

Words come in drawing order, which for browsers and office programs is the reading order: cell by cell, row by row.
Distances are in multiples of the type size.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from relcon.documents import marks

_FEW_WORDS = 4
_LINES_IN_A_CELL = 4
_LINES_IN_A_MARGIN = 2
_FOOT = 170  # points; a table that ends higher up its page was not broken by the end of it


class Word(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    top: float
    size: float
    is_apart: bool  # white space precedes it
    is_after_typed_space: bool  # and that space is in the file, not inferred from a gap


class _Box(NamedTuple):
    """A line of prose, or a table cell."""

    text: str
    left: float
    right: float
    bottom: float
    top: float
    size: float

    def is_level_with(self, other: _Box | Word) -> bool:
        return min(self.top, other.top) - max(self.bottom, other.bottom) > 0.3 * min(self.size, other.size)

    def joined(self, other: _Box | Word, joint: str) -> _Box:
        sides = min(self.left, other.left), max(self.right, other.right)
        heights = min(self.bottom, other.bottom), max(self.top, other.top)
        return _Box(self.text + joint + other.text, *sides, *heights, self.size)

    def wrapped(self, below: _Box) -> _Box:
        return self.joined(below, "" if self.text.endswith("-") else "\n")

    def wraps_into(self, below: _Box) -> bool:
        """Whether `below` could be this cell's next line. Labels and numbers in a column are cells of their own."""
        are_numbers = _is_numeric(self.text) and _is_numeric(below.text) and not self.text.endswith("-")
        if are_numbers or self.text.endswith((":", "：")):
            return False
        is_next_line = -0.5 < (self.bottom - below.top) / self.size < 0.7
        return is_next_line and below.left < self.right and self.left < below.right


_Row = list[_Box]


def _is_numeric(text: str) -> bool:
    return re.match(r"\W?\d", text) is not None


def _word_lines(words: Sequence[Word]) -> Iterator[list[Word]]:
    start = 0
    for index, (last, word) in enumerate(pairwise(words), 1):
        if not _Box(*last[:6]).is_level_with(word) or word.left < last.left - last.size:
            yield list(words[start:index])
            start = index
    if words:
        yield list(words[start:])


def _gap(last: Word, word: Word) -> float:
    return (word.left - last.right) / max(last.size, word.size)


def _unspread(line: list[Word]) -> Iterator[Word]:
    """Titles are set with space between their letters, and then each letter arrives as a word."""
    for are_single, group in groupby(line, key=lambda word: len(word.text) == 1):
        run = list(group)
        pairs = pairwise(run) if are_single and len(run) > _FEW_WORDS else ()
        gaps = sorted(_gap(a, b) for a, b in pairs if (a.text + b.text).isalpha() and not b.is_after_typed_space)
        spread = gaps[len(gaps) // 2] if len(gaps) >= _FEW_WORDS else 0
        if not 0.08 < spread < 0.55:
            yield from run
            continue
        yield run[0]
        for last, word in pairwise(run):
            gap = _gap(last, word)
            if gap < spread + 0.12 and not word.is_after_typed_space:
                word = word._replace(left=last.right, is_apart=False)
            elif gap < 2 * spread + 0.7:
                word = word._replace(is_after_typed_space=True)
            yield word


def _boxes(line: list[Word], spaces_are_typed: bool) -> list[_Box]:
    """Where spaces are typed, a gap without one is a cell border. TeX types none, so there only a wide gap is."""
    gaps = [_gap(last, word) for last, word in pairwise(line)]
    # Justified prose stretches all the spaces of a line alike.
    stretch = 0 if _is_numeric(line[-1].text) else min((gap for gap in gaps if gap > 0.08), default=0)
    boxes = [_Box(*line[0][:6])]
    for (last, word), gap in zip(pairwise(line), gaps, strict=True):
        border = max(1.5, 1.5 * stretch) if word.is_after_typed_space else 0.25 if spaces_are_typed else 0.9
        if gap > border and not re.fullmatch(r"[•◦▪‣·\uf0b7\uf0a7]|\d\d?[.)]", boxes[0].text):
            boxes.append(_Box(*word[:6]))
        elif word.size < 0.9 * last.size and word.bottom > last.bottom + 0.25 * last.size:
            boxes[-1] = boxes[-1].joined(word._replace(top=last.top), marks.SUPERSCRIPT)
        else:
            boxes[-1] = boxes[-1].joined(word, " " if word.is_apart and gap > 0.08 else "")
    return boxes


def _rows(boxes: list[_Box]) -> list[_Row]:
    rows: list[_Row] = []
    for box, following in zip(boxes, [*boxes[1:], None], strict=False):
        row = rows[-1] if rows else []
        if len(row) > 1 and box.left >= row[-2].right and row[-1].wraps_into(box):
            row[-1] = row[-1].wrapped(box)
            continue
        starts_column = (
            following and _is_numeric(box.text) and _is_numeric(following.text) and following.left < box.right
        )
        if len(row) == 1 and not (starts_column and following and following.is_level_with(row[0])):
            _gather_first_cell(rows, box)
            row = rows[-1]
        if row and box.left >= row[-1].right - 0.2 * box.size and any(map(box.is_level_with, row[-8:])):
            row.append(box)
        else:
            rows.append([box])
    return _reunited(rows)


def _gather_first_cell(rows: list[_Row], second: _Box) -> None:
    """Lines are one wrapped cell only if the next cell starts beside an earlier one, or at their middle."""
    cell, gathered = rows[-1][0], None
    for count in range(2, min(_LINES_IN_A_CELL, len(rows)) + 1):
        above = rows[-count][0]
        if len(rows[-count]) > 1 or max(above.right, cell.right) > second.left or not above.wraps_into(cell):
            break
        cell = above.wrapped(cell)
        is_centred = abs(cell.top + cell.bottom - second.top - second.bottom) < 0.3 * second.size
        last_line_is_taken = len(rows) > count and rows[-count - 1][0].is_level_with(rows[-1][0])
        if (above.is_level_with(second) or is_centred) and not last_line_is_taken:
            gathered = count, cell
    if gathered:
        rows[-gathered[0] :] = [[gathered[1]]]


def _is_short(row: _Row) -> bool:
    return all(box.text.count(" ") < _FEW_WORDS for box in row)


def _reunited(rows: list[_Row]) -> list[_Row]:
    """Join short pieces of one line that were drawn apart, as a form's labels and values are. Columns of prose stay."""
    joined: list[_Row] = []
    by_height: dict[int, _Row] = {}
    for above, row in zip([None, *rows], rows, strict=False):
        ends_paragraph = above and not _is_short(above) and above[0].wraps_into(row[0]) and len(row) == 1
        if ends_paragraph or not _is_short(row):
            joined.append(row)
            continue
        height = round(row[0].bottom / 2)
        earlier = next((by_height[key] for key in (height, height - 1, height + 1) if key in by_height), None)
        if earlier is None or len(earlier) > 100:
            joined.append(row)
            by_height[height] = row
        else:
            earlier[:] = sorted(earlier + row, key=lambda box: box.left)
    return joined


def _table_rows(rows: list[_Row]) -> Iterator[str]:
    """The fullest rows set the columns. A row with empty cells is placed by where its cells lie."""
    count = max(map(len, rows))
    full = zip(*(row for row in rows if len(row) == count), strict=True)
    columns = [(min(cell.left for cell in cells), max(cell.right for cell in cells)) for cells in full]
    for row in rows:
        texts = [cell.text for cell in row]
        if len(row) < count:
            texts = [""] * count
            for cell in row:
                overlaps = [min(cell.right, right) - max(cell.left, left) for left, right in columns]
                index = overlaps.index(max(overlaps))
                texts[index] = f"{texts[index]}\t{cell.text}".lstrip()
        yield marks.ROW + "".join(marks.CELL + text for text in texts)


def _prose(rows: list[_Row], heading_sizes: Sequence[int]) -> str:
    blocks = []
    for size, run in groupby(rows, key=lambda row: round(row[0].size) if round(row[0].size) in heading_sizes else 0):
        paragraphs: list[list[str]] = []
        above = None
        for row in run:
            if above is None or above.bottom - row[0].top > (0.5 if size else 1.2) * above.size:
                paragraphs.append([])
            # Boxes of several lines, such as cards with a label over a figure, do not read on into each other.
            joint = marks.BLOCK if all("\n" in box.text for box in row) else "\t"
            paragraphs[-1].append(joint.join(box.text for box in row))
            above = row[0]
        for text in map("\n".join, paragraphs):
            blocks.append(marks.heading(heading_sizes.index(size) + 1, text) if size else text)
    return marks.BLOCK.join(blocks)


def _page_rows(words: Sequence[Word]) -> list[_Row]:
    spaces_are_typed = any(word.is_after_typed_space for word in words)
    return _rows([box for line in _word_lines(words) for box in _boxes(list(_unspread(line)), spaces_are_typed)])


def _margin(rows: Sequence[_Row], is_running: Callable[[_Row], bool]) -> int:
    """How many rows at the start, going from the edge of the page inwards, are a header or a footer."""
    for count in range(1, min(_LINES_IN_A_MARGIN + 1, len(rows))):
        outer, inner = rows[count - 1][0], rows[count][0]
        if not is_running(rows[count - 1]):
            break
        if max(outer.bottom - inner.top, inner.bottom - outer.top) > 0.8 * inner.size:
            return count
    return 0


def _without_interruptions(pages: Sequence[list[_Row]]) -> list[tuple[int, _Row]]:
    """Each row with its page. A header or a footer that a table runs on past is put at the end of the text."""

    def wording(row: _Row) -> str:
        return re.sub(r"\d+", "0", " ".join(box.text for box in row))

    by_height = [sorted(rows, key=lambda row: -row[0].top) for rows in pages]
    edges = Counter(
        text for rows in by_height for text in set(map(wording, rows[:_LINES_IN_A_MARGIN] + rows[-_LINES_IN_A_MARGIN:]))
    )

    def is_running(row: _Row) -> bool:
        if re.match(r"(?i)(?:tab|fig|section|chapter|appendix)\S* 0|[表图]", wording(row)):
            return False
        return (
            edges[wording(row)] > 1
            or re.fullmatch(r"(?i)\W*(?:page )?0(?: ?(?:/|of) ?0)?\W*", wording(row)) is not None
        )

    def parts(rows: list[_Row]) -> tuple[list[_Row], list[_Row]]:
        """The body of a page, and its margins, which may be drawn before or after it."""
        start, end = _margin(rows, is_running), len(rows) - _margin(rows[::-1], is_running)
        return rows[start:end], rows[:start] + rows[end:]

    moved: set[int] = set()
    for (above, upper_margins), (below, lower_margins) in pairwise(map(parts, by_height)):
        if above and below and len(above[-1]) == len(below[0]) > 1 and above[-1][0].bottom < _FOOT:
            # The rows of a table can be as far apart, and as alike.
            columns = [(box.left, box.right) for box in below[0]]
            moved.update(id(row) for row in upper_margins + lower_margins if not _fits(row, columns))
    rows = [(number, row) for number, page in enumerate(pages, 1) for row in page]
    margins = [
        (number, [reduce(lambda line, box: line.joined(box, "\t"), row)]) for number, row in rows if id(row) in moved
    ]
    return [(number, row) for number, row in rows if id(row) not in moved] + margins


def _fits(row: _Row, columns: Sequence[tuple[float, float]]) -> bool:
    return len(row) == len(columns) and all(
        box.left < right and left < box.right for box, (left, right) in zip(row, columns, strict=True)
    )


def lay_out(pages: Sequence[Sequence[Word]]) -> Iterator[tuple[int, str]]:
    """The visible text in pieces, each with its page number. A table can run on over a page break."""
    sizes = Counter(round(word.size) for words in pages for word in words)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    heading_sizes = sorted((size for size in sizes if size > body_size * 1.1), reverse=True)
    rows = _without_interruptions([_page_rows(words) for words in pages])
    has_cells = [False, *(len(row) > 1 for _, row in rows), False]
    in_table = [has_cells[index + 1] and (has_cells[index] or has_cells[index + 2]) for index in range(len(rows))]
    for is_table, group in groupby(zip(rows, in_table, strict=True), key=itemgetter(1)):
        run = [numbered for numbered, _ in group]
        if is_table:
            yield run[0][0], marks.TABLE
            yield from zip((number for number, _ in run), _table_rows([row for _, row in run]), strict=True)
            yield run[-1][0], marks.TABLE_END
        else:
            for number, page in groupby(run, key=itemgetter(0)):
                yield number, _prose([row for _, row in page], heading_sizes) + "\n"
