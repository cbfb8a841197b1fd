"""Find every figure of a document, with the sentence, the headings and the table around it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, cast

from relcon.documents import marks
from relcon.documents.document import Document
from relcon.documents.lookup.prose import rough_margin
from relcon.documents.numbers import Number, Written, numbers_in
from relcon.figures import words
from relcon.figures.exempt import CodeBlocks, is_exempt, is_in_numbered_column, is_year
from relcon.figures.grids import ShownTable, shown_tables
from relcon.figures.records import Cell, Figure, Interval, Relation
from relcon.figures.scales import MULTIPLE, PERCENT, PLAIN, Unit, magnified, unit_for, unit_of

_AROUND = 200  # characters kept on each side of a figure
_BESIDE = 6
_LIST_ITEMS = 12  # how many blocks a line that ends in a colon introduces
_BLOCK = r"(?:[^\n\x1c-\x1f\v\f]++|\n(?!\n))++"
_DENIAL = r"(?i)(?:\b(?:never|not|no|none|nor|neither|nothing)|n['’]t)(?: (?!and\b|but\b|only\b)[^\W\d]+){1,6}$"
_DENIED: dict[Relation, Relation] = {"<": ">=", ">": "<="}  # "never takes more than 5" is "at most 5"
_SENTENCE_END = (
    r"(?=[.!?])(?<!\bvs)(?<!\bal)(?<!\.[a-z])(?<!approx)(?<!\bca)(?<!\bMio)(?<!\bMrd)[.!?]\s+(?![a-z])|[。！？]"
)


class Passage(NamedTuple):
    """A paragraph, a list item, a heading or a cell."""

    start: int
    end: int
    headings: tuple[str, ...]
    lead: str  # the text that introduces it


@dataclass(slots=True, eq=False)
class Mention:
    """A figure, with what the later stages need to know of its surroundings."""

    figure: Figure
    stop: int  # where its unit ends
    unit: Unit
    passage: Passage
    sentence: tuple[int, int]
    previous: Mention | None = None  # in the same sentence
    next: Mention | None = None
    joint: str = ""  # `±`, `range` or `/` if it forms a pair with the previous one
    table: ShownTable | None = None
    at: tuple[int, int] = (0, 0)  # row and column

    @property
    def end(self) -> int:
        return self.figure.start + len(self.figure.text)

    def beside(self) -> Iterator[Mention]:
        """The nearest other figures of its sentence."""
        for side in ("previous", "next"):
            other = self
            for _ in range(_BESIDE):
                if other := other and getattr(other, side):
                    yield other

    @property
    def is_value_cell(self) -> bool:
        return self.table is not None and self.table.is_value(self.at)

    @property
    def row_label(self) -> str:
        """All the labels of its row, or nothing outside a table."""
        return " ".join(self.table.row_labels[self.at[0]]) if self.table else ""

    @property
    def heading(self) -> str:
        """That of its column, or nothing outside a table."""
        return self.table.headings[self.at[1]] if self.table else ""


def find_figures(document: Document, first_table: int = 0) -> list[Mention]:
    text = document.text
    if not re.search(r"\d", text):
        return []
    finder = _Finder(document, first_table)
    return [mention for passage in _passages(text, document) for mention in finder.mentions(passage)]


def _passages(text: str, document: Document) -> Iterator[Passage]:
    """The blocks that hold a digit, outside the list of references."""
    headings = iter(document.headings)
    upcoming, digit = next(headings, None), re.compile(r"\d")
    path: list[tuple[int, str]] = []
    titles: tuple[str, ...] = ()
    lead, lead_reach, is_reference = (0, 0), 0, False
    for block in re.finditer(_BLOCK, text):
        start, end = block.span()
        while upcoming and upcoming.start <= start:
            path = [*(entry for entry in path if entry[0] < upcoming.level), (upcoming.level, upcoming.title)]
            titles, lead_reach = tuple(title for _, title in path), 0
            is_reference = upcoming.title.lower().lstrip("0123456789. ") in words.REFERENCE_HEADINGS
            upcoming = next(headings, None)
        if not is_reference and digit.search(text, start, end):
            yield Passage(start, end, titles, text[max(lead[0], lead[1] - _AROUND) : lead[1]] if lead_reach > 0 else "")
        last = text[max(start, end - 4) : end].rstrip()
        if last.endswith((":", "：")):
            lead, lead_reach = (start, end), _LIST_ITEMS
        elif last:
            lead_reach -= 1 if end - start < _AROUND else _LIST_ITEMS


@cache
def _relation_before() -> re.Pattern[str]:
    def choice(phrase: str) -> str:
        return (r"\b" if phrase[0].isascii() and phrase[0].isalpha() else "") + re.escape(phrase)

    groups = "|".join(f"({'|'.join(map(choice, phrases.split('|')))})" for phrases in words.RELATIONS.values())
    return re.compile(rf"(?<![-=])(?:{groups})[\s$€£¥]*\Z", re.IGNORECASE)


def _relation(before: str) -> Relation:
    cue = _relation_before().search(before[-20:])
    relation = cast(Relation, list(words.RELATIONS)[cue.lastindex - 1] if cue and cue.lastindex else "=")
    is_worded = relation in _DENIED and before[-1:].isalpha()
    return _DENIED[relation] if is_worded and re.search(_DENIAL, before[-60:]) else relation


class _Finder:
    def __init__(self, document: Document, first_table: int) -> None:
        self._document = document
        self._text = document.text
        self._code = CodeBlocks(document)
        self._cells = sorted(
            ((span, table, at) for table in shown_tables(document, first_table) for at, span in table.spans.items()),
            key=lambda cell: cell[0],
        )
        self._cell_starts = [span[0] for span, _, _ in self._cells]
        self._parts: dict[tuple[int, int], int] = {}

    def mentions(self, passage: Passage) -> list[Mention]:
        block, offset = self._text[passage.start : passage.end], passage.start
        is_heading = self._text[offset - 1 : offset] == marks.HEADING
        ends = [0, *(match.end() for match in re.finditer(_SENTENCE_END, block)), len(block)]
        found: list[Mention] = []
        last_stop = -1
        for written in numbers_in(block, lambda at: self._document.decimal_mark_at(offset + at)):
            cell = self._cell_at(offset + written.start)
            if is_exempt(block, written, last_stop, is_heading) or self._code.hides(written, offset):
                continue
            if cell and is_in_numbered_column(cell[1].headings[cell[2][1]], written):
                continue
            if not (cell and cell[1].is_value(cell[2])) and is_year(block, written):
                continue
            index = bisect_right(ends, written.start)
            sentence = cell[0] if cell else (offset + ends[index - 1], offset + ends[index])
            mention = self._mention(written, passage, sentence, cell)
            if found and found[-1].sentence == sentence:
                self._join(found[-1], mention)
            found.append(mention)
            last_stop = mention.stop - offset
        return found

    def _cell_at(self, offset: int) -> tuple[tuple[int, int], ShownTable, tuple[int, int]] | None:
        index = bisect_right(self._cell_starts, offset) - 1
        return self._cells[index] if index >= 0 and offset < self._cells[index][0][1] else None

    def _mention(
        self,
        written: Written,
        passage: Passage,
        sentence: tuple[int, int],
        cell: tuple[tuple[int, int], ShownTable, tuple[int, int]] | None,
    ) -> Mention:
        text, number = self._text, written.number
        start, end = passage.start + written.start, passage.start + written.end
        before = marks.squeeze(text[max(sentence[0], start - _AROUND) : start])
        after = marks.squeeze(text[end : min(sentence[1], end + _AROUND)])
        relation = _relation(before)
        if relation == "=" and re.match(r"\+(?![\d/-]| \d)", text[end : end + 3]):
            relation = ">="
        unit = _unit(number, before, after)
        stop = passage.start + written.stop if unit != PLAIN or number.unit else end
        place, zeros = None, 0
        if cell:
            span, table, (row, column) = cell
            part = self._parts[span] = self._parts.get(span, -1) + 1
            place = Cell(table.index, table.row_names[row], table.column_names[column], part)
            zeros = table.shared_zeros(column, text[start:end])
            if unit == PLAIN and table.is_value((row, column)):
                unit = table.unit((row, column), part)
                unit = unit_for(unit.kind) if number.magnitude and not unit.kind else unit
        interval = _interval(number, relation, zeros if cell else None)
        figure = Figure(
            self._document.path,
            text[start:end],
            start,
            (self._document, start, end),
            number,
            relation,
            interval,
            before,
            after,
            place,
        )
        mention = Mention(figure, stop, unit, passage, sentence)
        if cell:
            mention.table, mention.at = cell[1:]
        return mention

    def _join(self, first: Mention, second: Mention) -> None:
        first.next, second.previous = second, first
        between = self._text[first.stop : second.figure.start].strip(" \t$€£¥\\,(")
        if between in ("±", "+/-", "+-", "pm", "+/−"):
            second.joint = "±"
        elif between in ("-", "–", "—", "to", "…", "..", "~", "bis", "至", "到", "→", "->"):
            if first.unit == PERCENT != second.unit:
                return  # up 9% to 90
            second.joint = "range"
            if second.figure.relation == "about" and between == "~":
                second.figure = second.figure._replace(relation="=")
        elif not first.table and _are_ends(first.figure, between, second.figure):
            second.joint = "range"
        elif between in ("/", "of", "out of", "of the", "von"):
            second.joint = "/"
        elif second.unit == PLAIN != first.unit and _leaves_out_its_unit(second.figure):
            second.unit = first.unit
        if second.joint in ("±", "range"):
            has_own_unit = first.stop > first.end
            if second.unit == PLAIN:
                second.unit = first.unit
            elif not has_own_unit and not (second.joint == "±" and second.unit == PERCENT and first.table):
                first.unit = second.unit


def _are_ends(first: Figure, between: str, second: Figure) -> bool:
    """Those of `[6.9, 7.1]`, or of "between 80 and 86"."""
    is_bracketed = not between and first.before.endswith("[") and second.after.startswith("]")
    return is_bracketed or (between == "and" and re.search(r"\bbetween\b\D{0,10}$", first.before) is not None)


def _leaves_out_its_unit(figure: Figure) -> bool:
    """As the second does in "8.0 minutes, down from 23.9"."""
    is_contrast = re.search(r"\b(?:from|against|versus|vs\.?|previously|another|instead of|gegenüber)$", figure.before)
    return bool(is_contrast) and not figure.after[:1].isalpha()


def _unit(number: Number, before: str, after: str) -> Unit:
    if number.percent:
        return PERCENT
    if "factor of" in before and re.search(r"\ba factor of(?: \w+)?$", before):
        return MULTIPLE
    if after.startswith("times") and number.step >= 1 and not _compares(after):
        return PLAIN  # ran it 20 times
    if re.match(r"(?:[×xX]|\\times)(?![A-Za-z]| ?\d)|times\b|-?(?:fold|fach|mal)|倍", after):
        return MULTIPLE if number.step < 1 or not after.startswith("-fold") else PLAIN
    if re.match(r"pp\b|percentage.points?|points? (?:above|below|higher|lower|over)|Prozent|个百分点", after):
        return PERCENT
    if number.step < 1 and re.match(r"(?:points?|pts?)\b", after):
        return PERCENT
    if number.possible_magnitudes and number.word in ("K", "M", "G"):
        rest = re.match(r"\w ?(\w*/\w+)", after)
        return magnified((rest and unit_of(rest[1])) or PLAIN, number.possible_magnitudes[0])
    if rate := re.match(r"([^\W\d]+) (?:per|an?) (second|minute|hour)", after):
        return unit_of(f"{rate[1]}/{rate[2]}") or PLAIN
    return unit_of(number.word) or unit_of(number.unit or "") or (unit_of("¢") if after[:1] == "¢" else None) or PLAIN


def _compares(after: str) -> bool:
    following = after.split()[1:2]
    return (
        bool(following)
        and re.match(r"as$|the$|that$|its$|our$|their$|what$|[A-Z]|\w+(?:er|re|ss|se|'s)\b(?<!after)", following[0])
        is not None
    )


def _interval(number: Number, relation: Relation, column_zeros: int | None) -> Interval:
    """Zeros at the end of a whole number are rounding if the text says "about", or if there are enough of them."""
    value, half = number.value, number.step / 2
    if relation in ("<", "<="):
        return Interval(None, value)
    if relation in (">", ">="):
        return Interval(value, None)
    if value and number.step >= 1:
        digits = str(int(abs(value) / number.step))
        zeros = len(digits) - len(digits.rstrip("0"))
        if relation == "about":
            half = rough_margin(number)
        elif column_zeros is not None:
            half *= 10 ** min(zeros, column_zeros)
        elif zeros >= 3 and len(digits) - zeros >= 2:
            half *= 1000
    return Interval(value - half, value + half)
