"""Rebuild lines, tables and headings from the placed words of one PDF page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from relcon.documents import marks

_FEW_WORDS = 4


class Word(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    top: float
    size: float
    is_apart: bool  # white space precedes it
    is_after_typed_space: bool  # and that space is in the file, not inferred from a gap


class _Cell(NamedTuple):
    text: str
    left: float
    right: float


class _Line(NamedTuple):
    cells: list[_Cell]
    bottom: float
    top: float
    size: float


def _word_lines(words: Sequence[Word]) -> Iterator[list[Word]]:
    line: list[Word] = []
    for word in words:
        if line:
            last = line[-1]
            overlap = min(last.top, word.top) - max(last.bottom, word.bottom)
            if overlap < 0.3 * min(last.size, word.size) or word.left < last.left - last.size:
                yield line
                line = []
        line.append(word)
    if line:
        yield line


def _reunited(lines: Iterable[list[Word]]) -> list[list[Word]]:
    """Join short pieces of one line that were drawn apart, as a form's labels and values are. Columns of prose stay."""
    joined: list[list[Word]] = []
    by_baseline: dict[int, list[Word]] = {}
    for line in lines:
        baseline = round(line[0].bottom / 2)
        near = (by_baseline[key] for key in (baseline, baseline - 1, baseline + 1) if key in by_baseline)
        if len(line) <= _FEW_WORDS and (earlier := next(near, None)) is not None and len(earlier) < 100:
            earlier += [line[0]._replace(is_apart=True), *line[1:]]
            earlier.sort(key=lambda word: word.left)
            continue
        joined.append(line)
        if len(line) <= _FEW_WORDS:
            by_baseline[baseline] = line
    return joined


def _line(words: list[Word], spaces_are_typed: bool) -> _Line:
    """Where spaces are typed, a gap without one is a cell border. TeX types none, so there only a wide gap is."""
    cells = [_Cell(words[0].text, words[0].left, words[0].right)]
    for last, word in pairwise(words):
        gap = (word.left - last.right) / max(last.size, word.size)
        if gap > (1.5 if word.is_after_typed_space else 0.25 if spaces_are_typed else 0.9):
            cells.append(_Cell(word.text, word.left, word.right))
            continue
        is_raised = word.size < 0.9 * last.size and word.bottom > last.bottom + 0.25 * last.size
        joint = marks.SUPERSCRIPT if is_raised else " " if word.is_apart and gap > 0.08 else ""
        cells[-1] = _Cell(cells[-1].text + joint + word.text, cells[-1].left, word.right)
    main = max(words, key=lambda word: len(word.text))
    return _Line(cells, main.bottom, main.top, min(word.size for word in words if word.size > 0.75 * main.size))


def _table(lines: list[_Line]) -> str:
    """The fullest rows set the columns. A row with empty cells is placed by where its cells lie."""
    count = max(len(line.cells) for line in lines)
    full = [line.cells for line in lines if len(line.cells) == count]
    columns = [
        (min(cell.left for cell in cells), max(cell.right for cell in cells)) for cells in zip(*full, strict=True)
    ]
    rows = []
    for line in lines:
        texts = [cell.text for cell in line.cells]
        if len(texts) < count:
            texts = [""] * count
            for cell in line.cells:
                overlaps = [min(cell.right, right) - max(cell.left, left) for left, right in columns]
                index = overlaps.index(max(overlaps))
                texts[index] = f"{texts[index]} {cell.text}".lstrip()
        rows.append(marks.ROW + "".join(marks.CELL + text for text in texts))
    return marks.TABLE + "".join(rows) + marks.TABLE_END


def lay_out(words: Sequence[Word], heading_sizes: Sequence[int]) -> str:
    """The page's visible text. `heading_sizes` are the type sizes above the body's, largest first."""
    spaces_are_typed = any(word.is_after_typed_space for word in words)
    lines = [_line(line, spaces_are_typed) for line in _reunited(_word_lines(words))]
    pieces: list[str] = []
    index = 0
    while index < len(lines):
        line, end = lines[index], index
        while end < len(lines) and len(lines[end].cells) > 1:
            end += 1
        if end - index > 1:
            pieces.append(_table(lines[index:end]))
            index = end
            continue
        if index:
            pieces.append(marks.BLOCK if lines[index - 1].bottom - line.top > 1.2 * line.size else "\n")
        text = "\t".join(cell.text for cell in line.cells)
        size = round(line.size)
        pieces.append(marks.heading(heading_sizes.index(size) + 1, text) if size in heading_sizes else text)
        index += 1
    return "".join(pieces) + "\n"
