"""The numbers that a text shows. `within` and `excepting` are those of `phrases`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from relcon.documents import marks
from relcon.documents.document import Document, Reading
from relcon.documents.lookup.labels import Follower, followers, is_subject, opening_of_sentence, past_words
from relcon.documents.lookup.phrases import Scope, occurrences
from relcon.documents.lookup.spelling import past_parted_sign, spelled_at, with_outer_sign
from relcon.documents.marks import LINE_END, SPACE
from relcon.documents.numbers import MISSING_WORDS, Number, Written, number_at
from relcon.documents.words import is_noun
from relcon.model.errors import InputError
from relcon.model.location import Place, locate

ARROW = " ?(?:→|->|=>) ?"
_COUNTING_WORD = "points|pts|[分点點个個件人名次项項份例점명개건]?(?:です|でした|입니다|이다)?"
_WORKING = r"(?:\(*+\d[\d.]*+\)*+[ \t]?[+×/−][ \t]?){1,40}+\d[\d.]*+\)*+[ \t]?=[ \t]?"
_LONGEST_WORKING = 2000
# Between a count and its label: the whole that it is a part of, what it counts, and a verb that only links.
_BEFORE_LABEL = (
    r"[个個名项項件例]?\s*(?:(?:(?:out )?of|der|von|des?|sur|dei|delle|dos|das|van)\s"
    r"(?:(?:the|our|these|its|den|los|las|de)\s)?"
    r"(?:(?:\d+|\w+(?:teen|ty)|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\s)?)?"
    r"(?:(?P<noun>\w+)\s)??(?:(?:ha(?:s|ve)|is|are|was|were|sind|ist|ont|a|han|hanno|zijn)\s)?"
)


def check_calculated(text: str, place: Place) -> None:
    if text == marks.UNCALCULATED:
        message = "this formula has no stored result; open the workbook in a spreadsheet program and save it"
        raise InputError(message, locate(place))


def _number_at(document: Document, start: int) -> Written | None:
    return number_at(document.text, start, lambda: document.decimal_mark_at(start))


def rough_margin(number: Number) -> Decimal:
    """How far off "about" may be: the zeros of 48,000 are rounding, but "about 100" is not right for 140."""
    digits = str(int(abs(number.value) / number.step)) if number.step >= 1 else "1"
    half, zeros = number.step / 2, len(digits) - len(digits.rstrip("0"))
    return max(half, min(half * 10**zeros, abs(number.value) / 10))


def _number_reading(document: Document, written: Written, relation: str, is_loose: bool) -> Reading:
    number, start, end, _ = written
    if relation == "about":
        number = number._replace(step=2 * rough_margin(number))
    bound = None if relation in ("=", "about") else relation
    return Reading(document.text[start:end], (document, start, end), number, relation=bound, is_loose=is_loose)


def _past_unit(written: Written) -> int:
    return written.stop if written.number.unit or re.fullmatch(_COUNTING_WORD, written.number.word) else written.end


def _fills_line(text: str, written: Written) -> bool:
    """Whether a number on a line of its own is a result, and not the start of a sentence or a list."""
    stop = _past_unit(written)
    scale = rf"{SPACE}*(?:[/／]|out of|of){SPACE}*\d++(?: (?:points|pts))?"
    ending = rf"[.!]?{SPACE}*(?:[{LINE_END}—–(\u2600-\u27bf\u2b50\U0001f300-\U0001faff]|- |\Z)"
    return re.compile(rf"\$?(?:{scale}(?:[.,;:!] | ?[·•|→])|(?:{scale})?{ending})").match(text, stop) is not None


def _stated_at(document: Document, start: int) -> list[Written]:
    """The number at a place. Of `20 + 40 = 60` that is the result, and of `55 → 60` both."""
    text = document.text
    may_be_worked = "=" in text[start : start + _LONGEST_WORKING]
    if may_be_worked and (working := re.compile(_WORKING).match(text, start)) and re.search("[+×]", working[0]):
        start = working.end()
    start = past_parted_sign(text, start)
    written = _number_at(document, start)
    if bracketed := written is None and text[start : start + 1] in ("(", "（"):
        written = _number_at(document, start + 1)
    if written is None or (bracketed and not re.compile(r"(?: ?/ ?\d+)?[)）]").match(text, written.stop)):
        return []
    if text[start - 1] == "-" and re.compile(r"\.[A-Za-z]").match(text, written.end):
        return []  # a file's name
    written = with_outer_sign(text, start, written)
    arrow = re.compile(rf"(?: ?/ ?\d+)?{ARROW}").match(text, written.stop)
    later = _number_at(document, arrow.end()) if arrow else None
    is_change = later and later.number.unit == written.number.unit and _fills_line(text, later)
    return [written, later] if later and is_change else [written]


@cache
def _missing() -> re.Pattern[str]:
    words = "|".join(map(re.escape, (*MISSING_WORDS, marks.UNCALCULATED.lower(), marks.UNDISPLAYED.lower())))
    return re.compile(rf"(?:{words})(?![a-z0-9])|[-–—](?=\s*?[\x1d-\x1f])")


def numbers_after(
    document: Document, label: str, *, within: str | None = None, excepting: Sequence[str] = ()
) -> list[Reading]:
    """Each number that follows a label. A word such as N/A there gives a reading with `missing` set."""
    scope, text = Scope(document, within, excepting), document.text
    readings: list[Reading] = []
    for follower in followers(document, label):
        label_start, start, announced, alone = follower[:4]
        if stated := _stated_at(document, start):
            if (not alone or _fills_line(text, stated[-1])) and scope.holds(label_start, stated[0].end):
                is_loose = follower.is_worded and not _is_plain_sentence(document, follower, stated[-1])
                readings += (_number_reading(document, one, follower.relation, is_loose) for one in stated)
        elif (word := _missing().match(document.folded, start)) and scope.holds(label_start, word.end()):
            if text[start : word.end()] == marks.UNDISPLAYED:
                message = "how this cell is displayed is not understood; give it a plainer number format"
                raise InputError(message, document.location(start, word.end()))
            if not announced and (alone or word[0] not in ("n/a", "nan", "tbd")):
                continue  # "if the score is missing" is prose
            check_calculated(text[start : word.end()], (document, start, word.end()))
            readings.append(Reading(text[start : word.end()], (document, start, word.end()), missing=True))
        elif (spelled := _spelled_after(document, follower)) and scope.holds(label_start, spelled.end):
            readings.append(_number_reading(document, spelled, follower.relation, is_loose=False))
        elif follower.is_worded and (later := past_words(document.folded, start)):
            written = _number_at(document, later)
            if written and scope.holds(label_start, written.end):
                readings.append(_number_reading(document, written, follower.relation, is_loose=True))
    for start, end in occurrences(document.folded, label):
        if (counted := _spelled_before(document, start, end)) and scope.holds(counted.start, end):
            readings.append(_number_reading(document, counted, "=", is_loose=False))
    return readings


def _spelled_before(document: Document, label_start: int, label_end: int) -> Written | None:
    """The number of a sentence that says nothing else: "Three of the tests failed." The tracer reads only digits."""
    folded = document.folded
    if not folded.startswith((".", "!", "。", marks.BLOCK), label_end):
        return None
    start = opening_of_sentence(folded, label_start)
    written = spelled_at(document.text, start) if start < label_start else None
    if none := re.compile(r"(?:no|none|keine?r?|aucune?)(?=\s)").match(folded, start, label_start):
        written = Written(Number.exactly(Decimal(0)), start, none.end(), none.end())
    if written is None or written.end > label_start:
        return None
    between = re.compile(_BEFORE_LABEL).fullmatch(folded, written.end, label_start)
    return written if between and (not between["noun"] or is_noun(between["noun"])) else None


def _spelled_after(document: Document, follower: Follower) -> Written | None:
    """A number in words, where it can only be the label's value: not "Score: one of the best"."""
    written = spelled_at(document.text, follower.start)
    if written is None:
        return None
    if follower.is_worded:
        return written if _is_plain_sentence(document, follower, written) else None
    text = document.text
    # One character, such as the 百 of 百度, starts many a word.
    is_large = abs(written.number.value) > 10 and written.end - written.start > 1
    has_scale = re.compile(r" out of \w|[/／]\w").match(text, written.end)
    is_stated = follower.announced and (is_large or has_scale or _ends_clause(text, written))
    return written if is_stated or _fills_line(text, written) else None


def _ends_clause(text: str, written: Written) -> bool:
    return re.compile(r"\$?(?:[.,;!](?!\d)|[。，；、！]|（)").match(text, _past_unit(written)) is not None


def _is_plain_sentence(document: Document, follower: Follower, written: Written) -> bool:
    """ "The score is 60." is one. "The score is 20 points below the bar" is not."""
    if document.text[follower.start] in "(（":
        return written.start > follower.start and not re.fullmatch(r"(?:19|20)\d\d", str(written.number.value))
    is_last = _ends_clause(document.text, written) or _fills_line(document.text, written)
    return is_last and is_subject(document.folded, follower.label_start, follower.start)
