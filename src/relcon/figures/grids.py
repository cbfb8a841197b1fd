"""The tables of a report: which cells are labels, which are values, and what each row and column is called."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from relcon.documents.document import Document, Table
from relcon.documents.magnitudes import magnitude_named
from relcon.documents.marks import squeeze
from relcon.figures import words
from relcon.figures.scales import PLAIN, Unit, magnified, unit_named, unit_of
from relcon.figures.trees import unique

At = tuple[int, int]  # row and column

_SIGNIFICANT = 3
_CAPTION = 300  # characters before a table that may say what it shows
_VALUE = r"(?:\w{1,12} ?[:=] )?(?:[^\w\s]|\s|\\[a-z]+|[A-Z]{3}\b|ca\.|约)*\d"
_COUNT_AND_SHARE = r"(?i)\b(?:n|no\.?|count|number|anzahl|人数) ?[(（]%[)）]"
_SETTING = r"(?<![\w^⁻.,-])(?!10+ )\d[\d.,]* ?[^\W\d]+\b(?!/)|^\d+ ?\w+$"  # a column headed `4 KiB` is not in KiB
_UNIT_ASIDE = r"[(\[（]|(?:,| in) (?:\w+ )?\S+$"  # `Time (ms)`, `Time, ms` and `Time in ms`
_VERDICT = r"^\S+(?: \S+)? \(?\d[\d.]*[×x](?!\w)"  # `elm (2.3×)`
_YEAR = r"(?:19|20)\d\d(?:\s*[-–/]\s*\d{2,4})?年?"


def shown_tables(document: Document, first: int) -> Iterator[ShownTable]:
    for index, table in enumerate(document.tables, first):
        if len(table.rows) > 1:
            yield ShownTable(document, table, index)


class ShownTable:
    def __init__(self, document: Document, table: Table, index: int) -> None:
        self._document = document
        self.table = table
        self.index = index
        self.width = max(map(len, table.rows))
        self.rows = [[squeeze(cell) for cell in row] + [""] * (self.width - len(row)) for row in table.rows]
        self._zeros: dict[int, tuple[int, bool]] = {}

    @cached_property
    def spans(self) -> dict[At, tuple[int, int]]:
        """Where in the visible text each cell with a digit is."""
        found, text, position = {}, self._document.text, self.table.start()
        for row, cells in enumerate(self.table.rows):
            for column, cell in enumerate(cells):
                place: Any = self.table.place(row, column)
                if isinstance(place, tuple) and place[0] is self._document:
                    span = place[1:]
                elif (start := text.find(cell, position, position + len(cell) + 1000)) >= 0:
                    span = start, (position := start + len(cell))
                else:
                    continue
                if re.search(r"\d", cell) and span[0] < span[1]:
                    found[row, column] = span
        return found

    @cached_property
    def header_rows(self) -> int:
        """A second row with no value in it is more of the header. A first row such as `Total | 12.5` is none."""
        if any(re.fullmatch(r"-?\d+[.,]\d+ ?\S{0,3}", cell) for cell in self.rows[0][1:]) and self.width == 2:
            return 0
        second = self.rows[1][1:]
        return 2 if len(self.rows) > 2 and any(second) and not any(re.search(r"\d|^[-–—]$", c) for c in second) else 1

    @cached_property
    def label_columns(self) -> list[int]:
        """Columns that are mostly words, and the first, unless it plainly holds results."""
        found = []
        for column in range(self.width):
            cells = [cell for row in self.rows[self.header_rows :] if re.search(r"\w", cell := row[column])]
            values = [cell for cell in cells if re.match(_VALUE, cell) and not re.fullmatch(_YEAR, cell)]
            if column == self.width - 1 > 1:
                values = values or [cell for cell in cells if re.search(_VERDICT, cell)]
            if len(values) * 3 < len(cells):
                found.append(column)
        first = [row[0] for row in self.rows[self.header_rows :]]
        holds_results = (
            (len(first) == 1 and self.rows[0][0])
            or self.width == 1
            or (found and all(re.search(r"\d[.,]\d", one) for one in first))
            or (found and self.rows[0][0].lower() in words.RANKS)
            or (found == [self.width - 1] and unit_named(self.rows[0][0])[0] != PLAIN)
        )
        return found if 0 in found or holds_results else [0, *found]

    @cached_property
    def _setting_columns(self) -> list[int]:
        """Columns of whole numbers that rows need to be told apart, such as a thread count after a name."""
        found, body = [], self.rows[self.header_rows :]
        for column in range(1, self.width - 1):
            if column not in self.label_columns:
                if len({tuple(row[:column]) for row in body}) == len(body) and all(row[0] for row in body):
                    break
                if len({row[column] for row in body}) * 3 > len(body) * 2:
                    break
                found.append(column)
        return found

    def is_value(self, at: At) -> bool:
        return at[0] >= self.header_rows and at[1] not in self.label_columns

    @cached_property
    def row_labels(self) -> list[list[str]]:
        """Each row's labels. An empty label repeats the one above, and a row with nothing but a label heads others."""
        labels: list[list[str]] = []
        columns = sorted(self.label_columns + self._setting_columns)
        above, section = [""] * len(columns), ""
        for row, cells in enumerate(self.rows):
            own = [cells[column] for column in columns]
            if row >= self.header_rows:
                if cells[0] and not any(cells[1:]):
                    section = cells[0]
                first = next((index for index, label in enumerate(own) if label), 0)
                above = own = above[:first] + own[first:]
            labels.append([label for label in (section, *own) if label])
        return labels

    @cached_property
    def row_names(self) -> list[str]:
        """The fewest labels that tell the rows apart."""
        most = max(map(len, self.row_labels))
        for count in range(1, most + 1):
            names = [" / ".join(labels[:count]) for labels in self.row_labels]
            if len(set(names)) == len(names):
                return names
        return unique([" / ".join(labels) for labels in self.row_labels])

    @cached_property
    def headings(self) -> list[str]:
        """In a header of two rows, an empty upper cell continues the one to its left."""
        found, upper = [], ""
        for column in range(self.width):
            cells = [row[column] for row in self.rows[: self.header_rows]]
            if len(cells) == 2:
                cells[0] = upper = cells[0] or upper
            found.append(" ".join(dict.fromkeys(filter(None, cells))))
        return found

    @cached_property
    def column_names(self) -> list[str]:
        return unique(self.headings)

    @cached_property
    def caption(self) -> str:
        start = self.table.start()
        before = re.split("[\v\x1d]", self._document.text[max(start - _CAPTION, 0) : start])[-1]
        return before + " " + self._document.text[start : start + _CAPTION].partition("\x1e")[0]

    @cached_property
    def note(self) -> str:
        """The text just below it."""
        end = max((stop for _, stop in self.spans.values()), default=0)
        return self._document.text[end : end + _CAPTION].partition("\v")[0]

    def unit(self, at: At, part: int) -> Unit:
        """The unit that a cell's heading or its row gives one of its figures."""
        labels = self.row_labels[at[0]]
        if not part and re.search(_COUNT_AND_SHARE, " ".join((self.headings[at[1]], *labels))):
            return PLAIN
        heading = re.sub(_SETTING, "", self.headings[at[1]])
        named = (
            unit_named(text)[0]
            for text in (heading, *(re.sub(_SETTING, "", one) for one in labels if re.search(_UNIT_ASIDE, one)))
        )
        beside = (unit_of(label) for label in labels[1:] if len(label) > 1 or label in "s%")
        return next((unit for unit in (*named, *beside) if unit and unit != PLAIN), self._common_unit)

    @cached_property
    def _common_unit(self) -> Unit:
        """The magnitude that the corner or the caption gives all values, as in `$ thousands`."""
        stated = re.findall(r"\([^()]*\)|\bin [\w$€.]+(?: [\w$€]+)?|单位.{1,6}", self.caption[-_CAPTION // 2 :])
        return magnified(PLAIN, next(filter(None, map(magnitude_named, (self.headings[0], *stated))), 0))

    def shared_zeros(self, column: int, text: str) -> int:
        """How many zeros of a number are rounding: those that all of its column end in, or all past the third digit."""
        if column not in self._zeros:
            cells = [re.sub(r"\D", "", row[column]) for row in self.rows[self.header_rows :]]
            zeros = [len(cell) - len(cell.rstrip("0")) for cell in cells if cell.strip("0")]
            long = [cell for cell in cells if len(cell) > _SIGNIFICANT]
            is_cut = len(long) > 2 and all(len(cell.strip("0")) <= _SIGNIFICANT for cell in long)
            is_of_values = len(zeros) > 2 and column not in self.label_columns
            self._zeros[column] = (min(zeros), is_cut) if is_of_values else (0, False)
        shared, is_cut = self._zeros[column]
        return max(shared, sum(map(str.isdigit, text)) - _SIGNIFICANT) if is_cut else shared
