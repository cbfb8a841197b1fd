"""How an entry finds its figure or table: by the words around it, so that it survives edits elsewhere and new data."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import takewhile
from typing import NamedTuple
from unicodedata import category

from relcon.documents.document import Document
from relcon.documents.marks import fold, name_key
from relcon.figures.names import words_of
from relcon.figures.records import Figure

ANY_NUMBER, EDGE = "#", "^"

_UNSPACED = "\u0e00-\u0eff\u2e80-\ud7af\uf900-\ufaff"  # each letter of these scripts counts as a word
_NUMBER = r"\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?"
_WORD = re.compile(rf"{_NUMBER}|[^\W\d_{_UNSPACED}][^\W_{_UNSPACED}]*|[^\W_]|#")
_FEW_WORDS, _MANY_WORDS = 3, 10


class Anchor(NamedTuple):
    """The keys of an entry that say where. Each that is given narrows the search."""

    section: str | None = None
    row: str | None = None
    column: str | None = None
    part: int | None = None
    before: str | None = None
    after: str | None = None
    occurrence: str | None = None

    def __str__(self) -> str:
        return ", ".join(f'{key} "{value}"' for key, value in self._asdict().items() if value is not None)


class _Words(NamedTuple):
    """Those on each side of a figure, the nearest first."""

    before: tuple[str, ...]
    after: tuple[str, ...]

    @classmethod
    def of(cls, before: str, after: str, edges: tuple[bool, bool]) -> _Words:
        sides = reversed(_WORD.findall(fold(before))), _WORD.findall(fold(after))
        return cls(*((*words, *[EDGE] * has_edge) for words, has_edge in zip(sides, edges, strict=True)))


def _blurred(word: str) -> str:
    return ANY_NUMBER if word[0].isdecimal() else word


@cache
def _section_key(title: str) -> str:
    return re.sub(r"^\d[\d.]*[.)、]? ", "", name_key(title))


def currencies(before: str, after: str) -> set[str]:
    """The signs of money that touch a figure."""
    return {sign for sign in (before.rstrip(" -+−(")[-1:], after.lstrip()[:1]) if sign and category(sign) == "Sc"}


def chosen(found: Sequence[int], occurrence: str | None) -> Sequence[int]:
    """`2 of 3` picks nothing once there are four, since it may then be another."""
    if occurrence is None:
        return found
    number, total = map(int, occurrence.split(" of "))
    return found[number - 1 : number] if total == len(found) else []


class Finder:
    """Finds figures by their indexes in one document's list. Each form of anchor is indexed once."""

    def __init__(self, document: Document, figures: Sequence[Figure]) -> None:
        self._document = document
        self._figures = figures
        self._starts = [heading.start for heading in document.headings]
        self._words = [_Words.of(figure.before, figure.after, (True, True)) for figure in figures]
        self._indexes: dict[Hashable, dict[Hashable, list[int]]] = {}

    def section(self, index: int) -> str:
        match self._figures[index].place:
            case (Document() as document, int(start), _) if document is self._document:
                above = bisect_right(self._starts, start)
                return document.headings[above - 1].title if above else ""
        return ""

    def _cell(self, index: int) -> tuple[str, str, int] | None:
        cell = self._figures[index].cell
        return cell and (name_key(cell.row), name_key(cell.column), cell.part + 1)

    def find(self, anchor: Anchor) -> Sequence[int]:
        before, after = (anchor.before or "").strip(), (anchor.after or "").strip()
        wanted = _Words.of(before, after, (before.startswith(EDGE), after.endswith(EDGE)))
        found: Sequence[int] = range(len(self._figures))
        path: tuple[Hashable, ...] = ()
        for test, value in self._tests(anchor, wanted):
            if (*path, test) not in self._indexes:
                groups = self._indexes[*path, test] = {}
                for index in found:
                    groups.setdefault(self._feature(index, test), []).append(index)
            found, path = self._indexes[*path, test].get(value, []), (*path, test, value)
        return chosen(found, anchor.occurrence)

    def _tests(self, anchor: Anchor, wanted: _Words) -> Iterator[tuple[str | tuple[int, int, bool], Hashable]]:
        if anchor.row is not None:
            yield "cell", (name_key(anchor.row), name_key(anchor.column or ""), anchor.part or 1)
        for side, words in enumerate(wanted):
            for distance, word in enumerate(words):
                yield (side, distance, word == ANY_NUMBER), word
        if anchor.section is not None:
            yield "section", _section_key(anchor.section)

    def _feature(self, index: int, test: str | tuple[int, int, bool]) -> Hashable:
        if isinstance(test, str):
            return self._cell(index) if test == "cell" else _section_key(self.section(index))
        side, distance, is_blurred = test
        words = self._words[index][side]
        return None if distance >= len(words) else _blurred(words[distance]) if is_blurred else words[distance]

    def anchors(self, index: int, names: Collection[str] = (), telling: Collection[str] = ()) -> Iterator[Anchor]:
        """Ever narrower anchors for a figure; the last finds it alone. `names` are numbers that name its source.

        Each reaches as far as the words of the sentence that are `telling`.
        """
        figure = self._figures[index]
        if figure.cell:
            part = figure.cell.part + 1 if figure.cell.part else None
            anchor = Anchor(row=figure.cell.row, column=figure.cell.column, part=part)
            yield anchor
        else:
            unsaid = set(telling)
            back = _reach(reversed(_WORD.findall(figure.before)), unsaid)
            # What follows the next figure is said of that.
            ahead = _reach(
                takewhile(lambda word: word in names or not word[0].isdecimal(), _WORD.findall(figure.after)), unsaid
            )
            for count in (_FEW_WORDS, _MANY_WORDS):
                before, after = (
                    _before(figure.before, max(count, back), names),
                    _after(figure.after, max(count, ahead), names),
                )
                anchor = Anchor(before=before, after=after)
                yield anchor
        yield (anchor := anchor._replace(section=self.section(index) or None))
        found = self.find(anchor)
        yield anchor._replace(occurrence=f"{bisect_right(found, index)} of {len(found)}")

    @cached_property
    def tables(self) -> dict[int, list[int]]:
        """The figures of each table."""
        found: dict[int, list[int]] = {}
        for index, figure in enumerate(self._figures):
            if figure.cell:
                found.setdefault(figure.cell.table, []).append(index)
        return found

    @cached_property
    def _tables_by_name(self) -> dict[tuple[str | None, int, str], set[int]]:
        found: dict[tuple[str | None, int, str], set[int]] = {}
        for table, indexes in self.tables.items():
            cells = [cell for index in indexes if (cell := self._figures[index].cell)]
            names = {name for cell in cells for name in enumerate((cell.row, cell.column))}
            for section in (None, _section_key(self.section(indexes[0]))):
                for name in names:
                    found.setdefault((section, *name), set()).add(table)
        return found

    def find_tables(self, rows: Collection[str], columns: Collection[str], anchor: Anchor) -> Sequence[int]:
        """Those that have most of the rows and columns, and at least half of each."""
        section = anchor.section and _section_key(anchor.section)
        in_rows, in_columns = (
            [self._tables_by_name.get((section, axis, name), set()) for name in names]
            for axis, names in enumerate((rows, columns))
        )
        scores = {}
        for table, row_count in Counter(table for tables in in_rows for table in tables).items():
            column_count = sum(table in tables for tables in in_columns)
            if 2 * row_count >= len(rows) and 2 * column_count >= len(columns):
                scores[table] = row_count * column_count
        best = max(scores.values(), default=0)
        return chosen(sorted(table for table, score in scores.items() if score == best), anchor.occurrence)


def _reach(words: Iterable[str], unsaid: set[str]) -> int:
    """How many of the words it takes to say all of `unsaid` that they say. Those are removed from it."""
    reach = 0
    for count, word in enumerate(words, 1):
        if said := unsaid.intersection(words_of(word)):
            unsaid -= said
            reach = count
    return reach


def _before(text: str, count: int, kept: Collection[str]) -> str | None:
    words = list(_WORD.finditer(text))
    if len(words) >= count:
        return _with_any_number(text[words[-count].start() :], kept)
    return f"{EDGE} {_with_any_number(text, kept)}".strip() if count > _FEW_WORDS else _words_only(text, kept)


def _after(text: str, count: int, kept: Collection[str]) -> str | None:
    words = list(_WORD.finditer(text))
    if len(words) >= count:
        return _with_any_number(text[: words[count - 1].end()], kept)
    return f"{_with_any_number(text, kept)} {EDGE}".strip() if count > _FEW_WORDS else _words_only(text, kept)


def _words_only(text: str, kept: Collection[str]) -> str | None:
    return _with_any_number(text, kept) if _WORD.search(text) else None


def _with_any_number(text: str, kept: Collection[str]) -> str:
    return _WORD.sub(lambda word: word[0] if word[0] in kept else _blurred(word[0]), text).replace(EDGE, " ")
