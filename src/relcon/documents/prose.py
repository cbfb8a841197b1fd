"""Lookups in visible text. They work alike in every format, and return every occurrence in reading order.

`within` names a section by its heading (or a sheet, a slide's title, a key). An occurrence that overlaps one of the
`excepting` phrases is left out. Case is ignored, and words match whole in scripts that separate them.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from relcon.documents import marks
from relcon.documents.document import Document, Reading
from relcon.documents.marks import SPACE
from relcon.documents.numbers import MISSING_WORDS, Written, number_at
from relcon.model.errors import InputError, did_you_mean
from relcon.model.location import Location, Place, locate

Span = tuple[int, int]

_UNSPACED = (
    (0x0E00, 0x0EFF),
    (0x1000, 0x109F),
    (0x1780, 0x17FF),
    (0x2E80, 0xD7AF),
    (0xF900, 0xFAFF),
    (0x20000, 0x3FFFF),
)
_LINE_END = "\n\x1c-\x1f\v\f"


class Status(NamedTuple):
    """A status that a document shows. `label` is None where a status should stand and none of the labels does."""

    label: str | None  # as the caller spelt it
    text: str
    place: Place
    negated: bool = False  # "not" or the like precedes it, and that is not itself one of the labels


def _is_unspaced(character: str) -> bool:
    return character >= "\u0e00" and any(low <= ord(character) <= high for low, high in _UNSPACED)


def _joins(inner: str, outer: str) -> bool:
    """Whether a word goes on past its edge `inner`. `outer` is the next two characters outwards."""
    beside = outer.removeprefix("_")[:1]
    return inner.isalnum() and beside.isalnum() and not (_is_unspaced(inner) or _is_unspaced(beside))


def _any_case(character: str) -> str:
    """A pattern for one folded character, in a text where only ASCII has been put in lower case."""
    others = {"'": "’", "i": "İ", "σ": "ς", "μ": "µ"}.get(character, "")
    if not character.isascii() and len(character.upper()) == 1:
        others += character.upper()
    return f"[{re.escape(character + others)}]" if others else re.escape(character)


@cache
def _phrase_pattern(phrase: str) -> re.Pattern[str]:
    # A line can wrap at any space, after a hyphen, and anywhere in a script without spaces.
    pieces = [
        r"[^\S\x1c-\x1e\v\f]+"
        if character == " "
        else _any_case(character) + r"[\n\t]?" * (character == "-" or _is_unspaced(character))
        for character in phrase[:-1]
    ]
    word_end = "(?![a-z0-9])" if phrase[-1].isascii() and phrase[-1].isalnum() else ""  # spares most calls of _joins
    return re.compile("".join(pieces) + _any_case(phrase[-1]) + word_end)


def _occurrences(folded: str, phrase: str) -> Iterator[Span]:
    phrase = marks.fold(marks.squeeze(marks.clean(phrase)))
    if not phrase:
        return
    pattern, position = _phrase_pattern(phrase), 0
    while match := pattern.search(folded, position):
        start, end = match.span()
        before = folded[max(start - 2, 0) : start][::-1]
        follows_number = before[:1].isdigit() and phrase[0].isalpha()  # as a unit does: 12GWh
        if (_joins(phrase[0], before) and not follows_number) or _joins(phrase[-1], folded[end : end + 2]):
            position = start + 1
        else:
            yield start, end
            position = end


def sections(document: Document, name: str) -> list[Span]:
    """The extent of each section of that name, subsections included. A heading's own number may be left off."""
    wanted, spans = marks.name_key(name), []
    opened = None
    for heading in document.headings:
        if opened and heading.level <= opened.level:
            spans.append((opened.start, heading.start))
            opened = None
        title = marks.name_key(heading.title)
        if not opened and wanted in (title, re.sub(r"^\d[\d.]*[.)、]? ?", "", title)):
            opened = heading
    if opened:
        spans.append((opened.start, len(document.text)))
    if not spans:
        hint = did_you_mean(name, {heading.title for heading in document.headings[:1000]})
        raise InputError(f"no section is headed `{name}`{hint}", Location(document.path))
    return spans


class _Scope:
    def __init__(self, document: Document, within: str | None, excepting: Sequence[str]) -> None:
        self._sections = sections(document, within) if within is not None else [(0, len(document.text))]
        self._excepted = sorted(span for phrase in excepting for span in _occurrences(document.folded, phrase))
        self._reach = list(accumulate((end for _, end in self._excepted), max))
        self._is_everything = within is None and not self._excepted

    def holds(self, start: int, end: int) -> bool:
        if self._is_everything:
            return True
        section = bisect_left(self._sections, (start + 1, 0)) - 1
        if section < 0 or start >= self._sections[section][1]:
            return False
        earlier = bisect_left(self._excepted, (end, 0))
        return not earlier or self._reach[earlier - 1] <= start


def find_phrase(
    document: Document, phrase: str, *, within: str | None = None, excepting: Sequence[str] = ()
) -> list[Reading]:
    """Each occurrence of a term or a sentence, across line wraps and emphasis."""
    scope = _Scope(document, within, excepting)
    return [
        Reading(marks.squeeze(document.text[start:end]), (document, start, end))
        for start, end in _occurrences(document.folded, phrase)
        if scope.holds(start, end)
    ]


@cache
def _connector() -> re.Pattern[str]:
    filler = rf"(?:[*_\"'`]|{SPACE})*+"
    in_cell = r"[^\S\x1c-\x1f\r]*+"
    return re.compile(
        # A footnote mark or a remark in brackets may stand between a label and its colon or cell.
        rf"[”“»」]?(?:{filler}(?:\^\d\d?|[¹²³†‡]|[(（\[][^()（）\[\]\n\x1f]{{1,40}}[)）\]])(?={filler}(?:[:：=]|{in_cell}\x1f)))?"
        rf"{filler}(?:(?P<colon>[:：=＝|]){filler}"
        rf"|(?:[—―→≈≃~]|\\approx|\\simeq|\.{{3,}}|…+|--?>|--|[-–](?!\d)|(?<=\S)[-–]){filler}"
        rf"|\n?{filler}(?P<word>(?:is|was|of|are|were|equals)\b|为|是|达到?){filler}"
        rf"){{0,3}}(?:(?:now|only|about|approximately|exactly)\b{filler}|约)?"
        rf"(?:{in_cell}(?P<cell>\x1f)(?:\r\s*?\x1f)*+{in_cell}(?:[:：]\s*?\x1f{in_cell})?|(?P<break>[\n\v\f]{in_cell}))?"
        rf"{filler}(?:[\u2600-\u27bf\u2b50\U0001f300-\U0001faff]\ufe0f? ?)*+[“„«「]?"
    )


class _Follower(NamedTuple):
    """The place after a label where its value would start."""

    label_start: int
    start: int
    announced: bool  # a colon or the next cell says that a value stands here
    alone: bool  # nothing ties it to the label but a line break, so it counts only if it fills its line


def _followers(document: Document, label: str) -> Iterator[_Follower]:
    text = document.folded
    for start, end in _occurrences(text, label.rstrip(":： ") or label):
        match = _connector().match(text, end)
        if match is None:
            continue
        gap = match["break"]
        if gap and gap != "\n" and not match["colon"] and not _starts_line(text, start):
            continue
        wrapped = gap is not None and gap.rstrip(" \t") == "\n" and bool(match["word"] or match["colon"])
        announced = bool(match["colon"] or match["cell"]) and not gap
        yield _Follower(start, match.end(), announced, gap is not None and not wrapped)
        if (below := _cell_below(text, start, end)) is not None:
            yield _Follower(start, below, False, False)


def _starts_line(text: str, start: int) -> bool:
    """Whether at most two words come before a position on its line, as in the heading "2. Final score"."""
    pattern = re.compile(rf"(?:\A|[{_LINE_END}]){SPACE}*+(?:\S++{SPACE}*+){{0,2}}\Z")
    return pattern.search(text, max(start - 60, 0), start) is not None


def _cell_below(text: str, start: int, end: int) -> int | None:
    """In a table of one header and one row, the cell under a label is its value."""
    if marks.CELL not in text[max(start - 4, 0) : start] or not re.compile(r"\s*?[\x1e\x1f]").match(text, end):
        return None
    opening = text.rfind(marks.TABLE, max(start - 1000, 0), start)
    table = re.compile(r"\x1c[^\x1c-\x1e]*+\x1e([^\x1c-\x1e]*+)\x1e([^\x1c-\x1e]*+)\x1d").match(text, max(opening, 0))
    if table is None or not table.start(1) <= start < table.end(1) or re.search(r"\x1f\s*[^\w\x1f]?\d", table[1]):
        return None
    cells = list(re.compile(r"\x1f[^\S\x1f]*").finditer(text, *table.span(2)))
    column = text.count(marks.CELL, table.start(1), start) - 1
    return cells[column].end() if column < len(cells) else None


def check_calculated(text: str, place: Place) -> None:
    if text == marks.UNCALCULATED:
        message = "this formula has no stored result; open the workbook in a spreadsheet program and save it"
        raise InputError(message, locate(place))


def _number_at(document: Document, start: int) -> Written | None:
    return number_at(document.text, start, lambda: document.decimal_mark_at(start))


def _number_reading(document: Document, written: Written) -> Reading:
    return Reading(document.text[written.start : written.end], (document, written.start, written.end), written.number)


def numbers_after(
    document: Document, label: str, *, within: str | None = None, excepting: Sequence[str] = ()
) -> list[Reading]:
    """Each number that directly follows a label. A word such as N/A there gives a reading with `missing` set."""
    scope, text, readings = _Scope(document, within, excepting), document.text, []
    missing = re.compile(rf"(?:{MISSING_WORDS}|{marks.UNCALCULATED.lower()})(?![a-z0-9])|[-–—](?=\s*?[\x1d-\x1f])")
    fills_line = re.compile(rf"\$?(?:{SPACE}*(?:[/／]|out of|of){SPACE}*\d+)?{SPACE}*(?:[{_LINE_END}—–(]|- |\Z)")
    for label_start, start, announced, alone in _followers(document, label):
        bracketed = text[start : start + 1] in ("(", "（")
        written = _number_at(document, start + bracketed)
        if written and bracketed and not re.compile(r"(?: ?/ ?\d+)?[)）]").match(text, written.stop):
            continue
        if written:
            stop = written.stop if written.number.unit or written.number.word in ("points", "分") else written.end
            if (not alone or fills_line.match(text, stop)) and scope.holds(label_start, written.end):
                readings.append(_number_reading(document, written))
        elif (word := missing.match(document.folded, start)) and scope.holds(label_start, word.end()):
            if not announced and (alone or word[0] not in ("n/a", "nan", "tbd")):
                continue  # "if the score is missing" is prose
            check_calculated(text[start : word.end()], (document, start, word.end()))
            readings.append(Reading(text[start : word.end()], (document, start, word.end()), missing=True))
    return readings


def all_numbers(document: Document) -> Iterator[tuple[str, Reading]]:
    """Every number, with the words before it in its sentence or row, from which a label can be suggested."""
    text, position = document.text, 0
    starts = re.compile(r"(?:(?<![\w)])[-−])?(?<![A-Za-z\d_.^])\d")
    lead = re.compile(r"(?:[^\W\d_]|[ '’-])++(?=[\s:：=$*]*+\Z)")
    while match := starts.search(text, position):
        written = _number_at(document, match.start())
        if written is None:
            rest = re.compile(r"[-−]?[\d.,:/-]+").match(text, match.start())
            position = rest.end() if rest else match.end()
            continue
        words = lead.search(text, max(match.start() - 80, 0), match.start())
        yield (marks.squeeze(words[0]) if words else ""), _number_reading(document, written)
        position = written.end


def _label_spans(folded: str, labels: Iterable[str]) -> list[tuple[int, int, str]]:
    """Occurrences of the labels, without those inside a longer one."""
    found = [(start, end, label) for label in labels for start, end in _occurrences(folded, label)]
    spans: list[tuple[int, int, str]] = []
    for span in sorted(found, key=lambda span: (span[0], -span[1])):
        if not spans or span[1] > spans[-1][1]:
            spans.append(span)
    return spans


@cache
def _negation() -> re.Pattern[str]:
    english = r"n(?:(?<!\wn)(?:ot|ever|o longer|icht)|['’]t)\s+(?:(?:yet|been|be|a|an)\s+){0,2}|n(?<!\wn)on-"
    return re.compile(rf"(?=[n未不非没])(?:{english}|[未不非没]|没有|未能)\Z")


def _negation_start(folded: str, start: int) -> int | None:
    match = _negation().search(folded, max(start - 24, 0), start)
    return match.start() if match else None


def _status(document: Document, start: int, end: int, label: str) -> Status:
    negation = _negation_start(document.folded, start)
    start = start if negation is None else negation
    return Status(label, marks.squeeze(document.text[start:end]), (document, start, end), negation is not None)


def find_statuses(
    document: Document,
    labels: Iterable[str],
    *,
    after: str | None = None,
    within: str | None = None,
    excepting: Sequence[str] = (),
) -> list[Status]:
    """Each occurrence of one of the labels, the longest winning; with `after`, only the status that follows it."""
    scope, text = _Scope(document, within, excepting), document.folded
    spans = _label_spans(text, labels)
    if after is None:
        return [_status(document, *span) for span in spans if scope.holds(span[0], span[1])]
    statuses, rest_of_line = [], re.compile(rf"(?:(?!\. )[^{_LINE_END}。]){{0,120}}")
    for label_start, start, announced, _ in _followers(document, after):
        line = rest_of_line.match(text, start)
        end = line.end() if line else start
        index = bisect_right(spans, (start, 0, ""))
        span = spans[index] if index < len(spans) and spans[index][0] < end else None
        if span and (announced or start in (span[0], _negation_start(text, span[0]))):
            if scope.holds(label_start, span[1]):
                statuses.append(_status(document, *span))
        elif announced and end > start and not _heads_column(text, start) and scope.holds(label_start, end):
            check_calculated(document.text[start:end], (document, start, end))
            statuses.append(Status(None, marks.squeeze(document.text[start:end]), (document, start, end)))
    return statuses


def _heads_column(text: str, position: int) -> bool:
    """Whether a position is in the first row of a table, where the next cell is another heading."""
    return (
        re.compile(r"\x1c[^\x1c-\x1e]*+\x1e[^\x1c-\x1e]*+\Z").search(text, max(position - 1000, 0), position)
        is not None
    )


def statuses_in(reading: Reading, labels: Iterable[str]) -> list[Status]:
    """The labels in one cell or value, or one Status with no label if it holds none."""
    folded = marks.lower_ascii(reading.text)
    return [
        Status(label, reading.text, reading.place, _negation_start(folded, start) is not None)
        for start, _, label in _label_spans(folded, labels)
    ] or [Status(None, reading.text, reading.place)]
