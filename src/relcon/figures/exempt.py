"""Numbers that are not figures: section, list, row and citation numbers, dates, versions, identifiers and code."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

from relcon.documents.document import Document
from relcon.documents.numbers import Written
from relcon.figures import words
from relcon.figures.grids import ShownTable
from relcon.figures.scales import unit_of

_NEAR = 60  # characters looked at on each side
_LETTER = "A-Za-zÀ-ÖØ-öø-ÿΑ-ω"
_ADDRESS = r"://|^www\.|^(?:doi:|arXiv:)|^10\.\d{4,}/|\w@\w+\.|\w\.(?:md|py|csv|json|txt|png|svg|pdf|html|ya?ml|sh)\b"
# Possessive, or a long number could be split into members in exponentially many ways.
_ENUMERATION = r"(?:\s*+\(?[\d.]++[a-z]?\)?\s*+(?:,|and|und|to|or|&|[-–])?)*\s*\(?"
_LABEL = rf"(?<![{_LETTER}.])([{_LETTER}.]*[{_LETTER}])\.?[ ~\xa0]({_ENUMERATION})\Z"


def _is_measured(written: Written) -> bool:
    number = written.number
    return bool(number.unit or number.magnitude or unit_of(number.word) or number.word in words.MULTIPLIERS)


def is_exempt(block: str, written: Written, last_stop: int, is_heading: bool) -> bool:
    """`last_stop` is where the figure before it ends, with its unit."""
    before = block[max(written.start - _NEAR, 0) : written.start]
    after = block[written.end : written.end + _NEAR]
    if not before.strip() and not after.strip():
        return False
    text = block[written.start : written.end]
    continues_figure = 0 <= written.start - last_stop <= 1
    if not continues_figure and _is_inside_name(before, text, after, written):
        return True
    if re.fullmatch(r"0\d+", text) or (before.endswith("-") and re.search(r"(?<![\d.,])0\d+-\Z", before)):
        return True  # a code such as 09149-6206
    if is_heading and not before.strip() and re.match(r"\.? [A-Z]", after):
        return True
    if _is_measured(written) and not (written.number.word in ("A", "B", "m", "g") and after[:1].isalpha()):
        return False
    is_plain = re.fullmatch(r"\d+(?:\.\d\d?)?", text) is not None
    return is_plain and (_numbers_something(block, written, before, after, is_heading) or _is_date(before, text, after))


def _is_inside_name(before: str, text: str, after: str, written: Written) -> bool:
    if "{" in before and re.search(r"[_^]\{[^{}]*\Z", before):
        # A subscript or an exponent, unless it is one of the two errors in `249^{+20}_{-21}`.
        return not re.search(
            r"\d[_^]\{[-+−][\d.]+\}[_^]\{[-+−][\d.]+\}", (before + text + after)[max(len(before) - 20, 0) :]
        )
    tail = "" if before.endswith(" ") else re.split(r"[\s(（，。]", before)[-1]
    head = "" if after.startswith(" ") else re.split(r"[\s)），。]", after, maxsplit=1)[0]
    if tail:
        is_attached = re.search(rf"(?:[{_LETTER}_^@]|[{_LETTER}]\d*[-‑]|[_^][{{(]-?|\\frac\{{|\}}\{{)\Z", tail)
        # A command of LaTeX is no name, nor is the "1-in-" of a 1-in-50 event.
        if is_attached and not re.search(r"(?:\\[a-z]+|\d-in-)\Z", tail) and not text.startswith(("−", "+")):
            return True
        if re.search(rf"[{_LETTER}]\w*/\Z", tail) and text.isdecimal():
            return True  # sort/1024
    if "-" in before and re.search(r"(?:^|\s)--?[a-z][\w-]*[ =]\Z", before):
        return True  # the value of a command's option
    if re.search(_ADDRESS, tail + text + head):
        return True
    if not head:
        return False
    if re.match(rf"_|[{_LETTER}]+\d|-\d+-\d", head):
        return not re.match(r"[x×]\d|m\d+(?:\.\d+)?s", head)
    is_suffixed = re.match(rf"[{_LETTER}]", head) is not None and text.isdecimal()  # 3rd, 2D
    return is_suffixed and not _is_measured(written) and not written.number.possible_magnitudes


def _numbers_something(block: str, written: Written, before: str, after: str, is_heading: bool) -> bool:
    text = block[written.start : written.end]
    if before.rstrip().endswith(tuple(words.NUMBERED_SIGNS)):
        return True
    if label := re.search(_LABEL, before):
        name = label[1].lower()
        is_list = bool(label[2].strip(" ("))
        if name in words.NUMBERED and (not is_list or name.endswith("s")):
            is_everyday = name in ("no", "level", "release", "part", "line", "lines", "pages", "note", "item", "sec")
            return label[1][0].isupper() or not is_everyday
        if name in words.VERSIONED and not label[2]:
            return label[1] not in ("node", "go", "rust") or not text.isdecimal()  # also everyday words
    line_start = before.rpartition("\n")[2].strip(" \t#*-") == "" and (written.start < _NEAR or "\n" in before)
    if line_start and (is_heading or before.lstrip().startswith("#")):
        return re.match(r"[.):、]|\s+[^a-z\s]", after) is not None and len(text.partition(".")[0]) <= 2
    if not text.isdecimal() or len(text) > 3:
        return False
    if line_start and re.match(r"[.)]\s+\S|、", after):
        return True
    if before.endswith(("(", "（")) and after.startswith((")", "）")):
        near = block[max(written.start - 1000, 0) : written.end + 1000]
        return line_start or any(f"({int(text) + step})" in near for step in (-1, 1))
    is_cited = re.match(r"(?:\s*[,–-]\s*\d+)*\]", after) and re.search(r"\[(?:[1-9]\d*\s*[,–-]\s*)*\Z", before)
    return bool(is_cited) and text != "0" and not re.search(r"(?:CI|IQR|range|[=:\d%])\s*\[[^\[]*\Z", before)


def _is_date(before: str, text: str, after: str) -> bool:
    if not text.isdecimal():
        return False
    if re.match(r" ?(?:[月日]|年(?<=\d{4}年)|[ap]\.?m\b)", after):
        return True
    if len(text) > 2:
        return False
    neighbours = (re.search(r"\b(\w++)\.? \Z", before), re.match(r"\.? (\w+)", after))
    return any(one and one[1].istitle() and one[1].lower() in words.MONTHS for one in neighbours)


def is_in_numbered_column(heading: str, written: Written) -> bool:
    """Whether a cell's number is that of a section or a version, as its heading says."""
    return heading.lower().rstrip("0123456789. ") in words.NUMBERED_COLUMNS and not _is_measured(written)


def is_year(block: str, written: Written) -> bool:
    text = block[written.start : written.end]
    before, after = block[max(written.start - 12, 0) : written.start], block[written.end : written.end + 20]
    if len(text) == 2 and re.search(r"(?<!\d)(?:19|20)\d\d[-–/]\Z", before):
        return True  # 2023/24
    if not re.fullmatch(r"(?:19|20)\d\d", text) or (_is_measured(written) and not after.startswith(("s", "年"))):
        return False
    if re.search(r"(?i)\b(?:in|since|from|to|until|the|by|of|for|and|year)\s\Z|[-–]\Z", before):
        return True
    counts_things = re.match(r" [a-z]{3,}s\b", after) is not None
    is_stated = re.search(r"(?i)(?<!year)(?<!date)\s?[=:]\s*\Z|\b(?:seed|size) \Z", before) is not None
    return not counts_things and not is_stated


def _index_of_tables(document: Document) -> Iterator[int]:
    """Where each whole number of a data frame's row index starts. It stands under an empty heading."""
    for table in document.tables:
        if len(table.rows) < 2 or not any(table.rows[0]) or table.rows[0][0].strip():
            continue
        start, levels = table.start(), next((at for at, cell in enumerate(table.rows[0]) if cell.strip()), 1)
        labels = [row[0].strip() for row in table.rows[1:] if row]
        is_output = any(first <= start < end for first, end in document.outputs)
        # Outside a notebook's outputs the author may have put results there, unless they count the rows from 0.
        if is_output or (len(labels) > 1 and all(label == str(at) for at, label in enumerate(labels))):
            shown = ShownTable(document, table, 0)
            for (row, column), (first, end) in shown.spans.items():
                if row and column < (levels if is_output else 1) and shown.rows[row][column].isdecimal():
                    yield end - len(document.text[first:end].lstrip())


def _index_of_printed(text: str, offset: int) -> Iterator[int]:
    """The same for a frame or a series that is printed as text, whose lines are all padded to one width."""
    lines = [(offset + line.start(), line[0].rstrip(" \\")) for line in re.finditer(r"[^\n\v\x1c-\x1f]+", text)]
    for _, run in groupby(enumerate(lines), key=lambda line: len(line[1][1])):
        numbers, block = zip(*run, strict=True)
        following = lines[numbers[-1] + 1][1] if numbers[-1] + 1 < len(lines) else ""
        is_series = re.match(r"(?:(?:Name|Length|Freq): .*)?dtype: ", following) is not None
        for start, line in block:
            label = re.match(r"(?:\| +)?(\d+) +\S", line)
            if label and (is_series or not block[0][1][: label.end(1) + 1].strip("| ")):
                yield start + label.start(1)


class CodeBlocks:
    """Code, and the row index of a data frame that code has printed.

    A fenced block that shows a program's output has figures: its numbers with a unit or a fraction.
    """

    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def _fences(self) -> tuple[list[int], list[str]]:
        """The lines that open and close a block in turn, and each block's language."""
        source = self._document.source
        lines: list[int] = []
        languages, opening = [], ""
        if source and ("```" in source.text or "~~~" in source.text):
            for fence in re.finditer(r"(?m)^[ \t>]*(`{3,}|~{3,})[ \t]*([^\s`]*)[^`\n]*$", source.text):
                if not opening or (fence[1].startswith(opening) and not fence[2]):
                    lines.append(source.location(fence.start(), fence.end()).line or 0)
                    languages.append(fence[2].lower())
                    opening = "" if opening else fence[1]
        return lines, languages

    @cached_property
    def _blocks(self) -> list[tuple[int, int]]:
        """Code of more than a line, in formats that do not say its language."""
        text = self._document.text
        return [(start, end) for start, end in self._document.code if "\n" in text[start:end]]

    def _is_in_other_code(self, written: Written, offset: int) -> bool:
        index = bisect_right(self._blocks, offset + written.start, key=lambda block: block[0]) - 1
        return index >= 0 and offset + written.start < self._blocks[index][1] and not _is_measured(written)

    @cached_property
    def _row_index(self) -> set[int]:
        document = self._document
        printed = (at for start, end in document.outputs for at in _index_of_printed(document.text[start:end], start))
        return {*_index_of_tables(document), *printed}

    def hides(self, written: Written, offset: int) -> bool:
        if offset + written.start in self._row_index:
            return True
        lines, languages = self._fences
        if not lines:
            return self._is_in_other_code(written, offset)
        line = self._document.location(offset + written.start, offset + written.end).line or 0
        index = bisect_right(lines, line) - 1
        if index < 0 or index % 2:
            return False
        if languages[index] and languages[index] not in words.OUTPUT_FENCES:
            return True
        is_command = (self._document.line(line) or "").lstrip().startswith(("$ ", ">>> "))
        return is_command or not (_is_measured(written) or written.number.step < 1)
