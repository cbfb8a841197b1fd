"""Where the value of a label stands: the ways in which people tie a number or a status to the words before it."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from relcon.documents import marks
from relcon.documents.document import Document
from relcon.documents.lookup.phrases import occurrences
from relcon.documents.marks import LINE_END, SPACE
from relcon.documents.units import CURRENCY_SIGNS

TOTAL = (
    r"(?:grand |sub-? ?)?totals?(?: (?:score|points|sum|amount|général))?|sum|summe|gesamt(?:summe)?|insgesamt|totale"
    r"|totaal|suma|somme|итого|всего|[合总總小共][计計]|总分|总和|합계|σ"
)

# Emphasis that no renderer took away, LaTeX, pictographs and marks of direction.
_DECORATION = (
    r"[*_\"'`{}\ufe0f\u202a-\u202e\u2066-\u2069\u2600-\u27bf\u2b50\U0001f300-\U0001faff]"
    r"|\$(?=\\)|\\(?:(?:text|math)[a-z]{0,2}|boxed|d?frac|emph|q?quad|[,; ])|:[a-z][a-z_]{2,30}:(?= ?\d)"
)
# Only words that cannot change what is said of the label. Any others make a loose follower.
_COPULA = r"is|was|are|were|equals|['’]s|remain(?:s|ed)|reached|stands at"
_EASTERN_COPULA = "[为為是は]|[达達]到?|[은는](?= )"
_ADVERB = r"now|only|just|still|currently|exactly"
_ABOUT = r"(?:about|around|roughly|approximately)\b|approx\.|约|[≈≃~]|\\approx|\\simeq"
_SUMMING_UP = r"in (?:short|sum|summary|total|conclusion)|overall|thus|therefore|so|综上(?:所述)?|总之|因此"
_BOUNDS = {"≤": "<=", "≥": ">="}
_WORDS_SKIPPED = 3
_IN_CELL = r"[^\S\x1c-\x1f\r]*+"
_NEAR = 1000  # how far from a label its table may begin
_FAR = 8000  # and end


class Follower(NamedTuple):
    """The place after a label where its value would start."""

    label_start: int
    start: int
    announced: bool  # a colon or the next cell says that a value stands here
    alone: bool  # nothing ties it to the label but a line break, so it counts only if it fills its line
    relation: str = "="  # or `about`, or the sign of a bound
    is_worded: bool = False  # no sign or layout ties it to the label, so its sentence decides what it says


@cache
def _filler() -> re.Pattern[str]:
    return re.compile(rf"(?:{SPACE}|{_DECORATION})*+")


@cache
def _remark() -> re.Pattern[str]:
    """A footnote mark, a scale or words in brackets between a label and its value."""
    text = r"[^()（）\[\]\n\x1f]{1,40}[)）\]]"
    # Brackets that hold only a number are the value, unless a colon or a cell announces another.
    return re.compile(
        rf"(?:\^\d\d?|[(（\[](?!\d{{1,3}} ?/ ?\d+\)){text})(?=[*_ \t]*[:：=]|{_IN_CELL}[\x1d-\x1f])"
        rf"|[¹²³†‡]|[(（\[](?![^\w(]?[\d.,/ ]+%?[)）\]]){text}|(?:, )?(?:out of |/ ?)\d+,?"
    )


@cache
def _joint() -> re.Pattern[str]:
    return re.compile(
        rf"=>|(?P<colon>[:：=＝|│┃║])|(?P<about>{_ABOUT})|(?P<bound>[<>]=?|[≤≥])|[—―→⇒·•]|\.{{3,}}|…+|--?>|--"
        rf"|[-–](?!\.?\d|[a-z]{{0,2}}[{CURRENCY_SIGNS}]|[a-z]{{3}} ?\d)|(?<=[^\s:：=＝|≈~])[-–]"  # not a sign
        rf"|&(?=[^\n]{{1,200}}\\\\)|(?:\n{SPACE}*+)?(?P<word>(?:{_COPULA}|of)\b|(?<=')s\b|{_EASTERN_COPULA})"
        rf"|(?:{_ADVERB})\b"
    )


@cache
def _onward() -> re.Pattern[str]:
    """The step to the next cell or line, past a heading's underline."""
    return re.compile(
        rf"{_IN_CELL}(?P<cell>\x1f)(?:\r\s*?\x1f)*+{_IN_CELL}(?:[:：]\s*?\x1f{_IN_CELL})?"
        rf"|(?:\n[-=~]{{3,}}+)?[\n\v\f]{_IN_CELL}"
    )


def _past_filler(text: str, position: int) -> int:
    match = _filler().match(text, position)
    return match.end() if match else position


def followers(document: Document, label: str) -> Iterator[Follower]:
    text = document.folded
    for start, end in occurrences(text, label.rstrip(":： ") or label):
        if text.startswith(": ", end) and text[end + 2 : end + 3].isdecimal():
            yield Follower(start, end + 2, True, False)  # the usual form needs none of the patterns compiled
            continue
        position = _past_filler(text, end + (text[end : end + 1] in ("”", "“", "»", "」")))
        if remark := _remark().match(text, position):
            if text[position] in "(（[" and text[position + 1].isalpha():
                yield Follower(start, position + 1, False, True)  # it may be the value: Status (passed)
            position = _past_filler(text, remark.end())
        if follower := _after(text, start, position):
            yield follower
        if (below := _cell_below(text, start, position)) is not None:
            yield Follower(start, _past_filler(text, below), False, False)


def _after(text: str, label_start: int, position: int) -> Follower | None:
    has_colon = has_word = has_sign = False
    relation = "="
    for _ in range(5):
        if not (joint := _joint().match(text, position)):
            break
        has_colon, has_word = has_colon or bool(joint["colon"]), has_word or bool(joint["word"])
        has_sign = has_sign or not (joint["word"] or joint["bound"] or joint[0][0].isalpha())
        relation = _BOUNDS.get(joint["bound"], joint["bound"]) or ("about" if joint["about"] else relation)
        position = _past_filler(text, joint.end())
    announced, alone = has_colon, False
    if onward := _onward().match(text, position):
        position, announced = _past_filler(text, onward.end()), bool(onward["cell"])
        if not announced:
            if onward[0] != "\n" and not has_colon and not _starts_line(text, label_start):
                return None
            alone = not (onward[0].rstrip(" \t") == "\n" and (has_colon or has_word))
    is_quoted = text[position : position + 1] in ("“", "„", "«", "「", "[" if announced else "“")
    is_worded = not (has_sign or announced or alone)
    return Follower(label_start, position + is_quoted, announced, alone, relation, is_worded)


def past_words(text: str, position: int) -> int | None:
    """Where a number stands after a few more words of the same clause, as in "came in at 95"."""
    word = rf"(?:[^\W\d_]{{1,20}}+(?:{SPACE}|{_DECORATION}|\n(?!\n))*+)"
    words = re.compile(rf"{word}{{1,{_WORDS_SKIPPED}}}+").match(text, position)
    is_identifier = words and words[0][-1].isascii() and words[0][-1].isalpha()  # as in `v2`
    return words.end() if words and not is_identifier else None


def is_subject(text: str, label_start: int, value_start: int) -> bool:
    """Whether a sentence opens with the label, and says what it is: not "the maximum score", nor "a score of"."""
    opening = (
        rf"(?:\A|[{LINE_END}。]|[.!?] )\W*(?:(?:{_SUMMING_UP})\W*)?"
        r"(?:(?:the|our|its|my) )?(?:(?:final|overall|total) |最终)?\W*\Z"
    )
    is_first = re.compile(opening).search(text, max(label_start - 50, 0), label_start) is not None
    return is_first and not re.search(r"\bof\W*\Z|[<>≤≥]", text[label_start:value_start])


def opening_of_sentence(text: str, position: int) -> int:
    """Where the sentence around a position starts, past words such as "Overall, only"."""
    start = max(position - 80, 0)
    lead = rf"(?:\A|\n\n|[\x1c-\x1f\v\f。]|[.!?]\s)\s*(?:(?:{_SUMMING_UP})\W*)?(?:(?:only|just|exactly) |共有|有)?"
    return max((found.end() for found in re.compile(lead).finditer(text, start, position)), default=position)


def _starts_line(text: str, start: int) -> bool:
    """Whether a position is in a heading, or has at most two words before it on its line."""
    pattern = re.compile(rf"(?:\A|[{LINE_END}]){SPACE}*+(?:\S++{SPACE}*+){{0,2}}\Z|\v[^\n\f]*+\Z")
    return pattern.search(text, max(start - 60, 0), start) is not None


def heads_column(text: str, position: int) -> bool:
    """Whether a position is in the first row of a table, where the next cell is another heading."""
    first_row = re.compile(r"\x1c[^\x1c-\x1e]*+\x1e[^\x1c-\x1e]*+\Z")
    return first_row.search(text, max(position - _NEAR, 0), position) is not None


def _cell_below(text: str, start: int, end: int) -> int | None:
    """Under a label that heads a column, its value is in the only row, or in a last row that is the total."""
    if not re.compile(r"\s*?[\x1e\x1f]").match(text, end):
        return None
    *earlier, lead = text[max(start - _NEAR, 0) : start].rpartition(marks.TABLE)[2].split(marks.ROW)
    if not re.fullmatch(r"\W*(?:(?:total|final|overall) )?", lead.rpartition(marks.CELL)[2]):
        return None
    window = text[start : start + _FAR]
    rest, *rows = window.partition(marks.TABLE_END)[0].split(marks.ROW)
    header = lead + rest
    width = _filled(header)
    # Only a title, which is narrower, may stand above a header.
    if not rows or (earlier and _filled(earlier[-1]) >= max(width, 2)) or re.search(r"(?:^|\x1f)\s*\W?\d", header):
        return None
    column = lead.count(marks.CELL)
    block = list(takewhile(_filled, rows))
    is_cut_short = len(block) >= len(rows) - 1 and len(window) == _FAR and marks.TABLE_END not in window
    body = [row for row in block if _filled(row) > 1 or row.count(marks.CELL) >= header.count(marks.CELL)]
    if not body or is_cut_short or body != block[: len(body)] or body[-1].count(marks.CELL) < column:
        return None
    if len(body) > 1 and not re.match(rf"\s*(?:{TOTAL}|overall)[:：]?\s*?\x1f", body[-1]):
        return None
    before = [rest, *body[:-1], *body[-1].split(marks.CELL)[:column]]
    cell = re.compile(_IN_CELL).match(text, start + sum(map(len, before)) + len(before))
    return cell.end() if cell else None


def _filled(row: str) -> int:
    return sum(not cell.isspace() for cell in row.split(marks.CELL) if cell)
