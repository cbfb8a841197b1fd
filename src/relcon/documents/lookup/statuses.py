"""The statuses that a text shows. `within` and `excepting` are those of `phrases`."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from relcon.documents import marks
from relcon.documents.document import Document, Reading
from relcon.documents.lookup.labels import followers, heads_column
from relcon.documents.lookup.phrases import Scope, occurrences
from relcon.documents.lookup.prose import ARROW, check_calculated
from relcon.documents.marks import LINE_END
from relcon.model.location import Place

_REACH = 120  # how far from a status a word can bear on it
_UNTICKED = "☐"

_Span = tuple[int, int, str]


class Status(NamedTuple):
    """A status that a document shows. `label` is None where a status should stand and none of the labels does."""

    label: str | None  # as the caller spelt it
    text: str
    place: Place
    negated: bool = False  # "not" or the like precedes it, and that is not itself one of the labels
    doubtful: bool = False  # its sentence may mean something else, so it can contradict and cannot satisfy
    presumed: bool = False  # its sentence has words that are not known
    crossed: bool = False  # it follows a cross, which suits only a failure


def _label_spans(folded: str, labels: Iterable[str]) -> list[_Span]:
    """Occurrences of the labels, without those inside a longer one, or that negate the next: "failed to pass"."""
    found = [(start, end, label) for label in labels for start, end in occurrences(folded, label)]
    spans: list[_Span] = []
    for span in sorted(found, key=lambda span: (span[0], -span[1])):
        if spans and folded[spans[-1][1] : min(span[0], spans[-1][1] + 5)] == " to ":
            spans[-1:] = [] if spans[-1][2].lower().startswith("fail") else spans[-1:]
        if not spans or span[1] > spans[-1][1]:
            spans.append(span)
    return spans


def _in_field(text: str, start: int, end: int, span: _Span) -> str:
    before, after = text[start : span[0]], text[span[1] : end]
    if _UNTICKED in text[max(span[0] - 3, 0) : span[0]]:
        return "doubtful"  # a choice that was not ticked
    if not (before + after).strip(" .!"):
        return "stated"  # the usual field needs no patterns compiled
    from relcon.documents.lookup.wording import in_field

    return in_field(before, after)


def words_before(document: Document, start: int) -> str:
    """Those that can bear on what stands at `start`. A negation does not reach into the next paragraph or cell."""
    return re.split(r"\n\s*\n|[\x1c-\x1f\v\f]|—", document.folded[max(start - _REACH, 0) : start])[-1]


def _in_prose(document: Document, span: _Span) -> Status:
    start, end, label = span
    before = words_before(document, start)
    after = re.split(rf"[{LINE_END}]|。|\.\s", document.folded[end : end + _REACH])[0]
    sense = "stated"
    if _UNTICKED in before[-3:]:
        sense = "doubtful"
    elif (before + after).strip(" .!\n"):
        from relcon.documents.lookup.wording import in_sentence

        sense = in_sentence(before, after)
    text = marks.squeeze(document.text[start:end])
    if sense == "negated":
        text = marks.squeeze(re.split(r"[.,;:!?。，；：]", document.text[start - len(before) : start])[-1] + text)
    return Status(
        label,
        text,
        (document, start, end),
        sense == "negated",
        sense == "doubtful",
        sense == "presumed",
        _is_crossed(before),
    )


def _is_crossed(before: str) -> bool:
    return before.rstrip(" \ufe0f").endswith(tuple("❌❎✗✘✖🚫⛔"))


def find_statuses(
    document: Document,
    labels: Iterable[str],
    *,
    after: str | None = None,
    within: str | None = None,
    excepting: Sequence[str] = (),
) -> list[Status]:
    """Each occurrence of one of the labels, the longest winning; with `after`, only the status that follows it."""
    scope, text = Scope(document, within, excepting), document.folded
    spans = _label_spans(text, labels)
    if after is None:
        return [_in_prose(document, span) for span in spans if scope.holds(span[0], span[1])]
    statuses, rest_of_line = [], re.compile(rf"(?:(?!\. )[^{LINE_END}。]){{0,{_REACH}}}")

    def shown(label: str | None, start: int, end: int, sense: str = "stated") -> Status:
        words = marks.squeeze(document.text[start:end])
        crossed = _is_crossed(text[max(start - 4, 0) : start])
        return Status(label, words, (document, start, end), sense == "negated", sense == "doubtful", crossed=crossed)

    for label_start, start, announced, *_ in followers(document, after):
        line = rest_of_line.match(text, start)
        end = line.end() if line else start
        index = bisect_right(spans, (start, 0, ""))
        span = spans[index] if index < len(spans) and spans[index][0] < end else None
        sense = _in_field(text, start, end, span) if span else "doubtful"
        if span and (sense != "doubtful" if announced else start == span[0] or sense == "negated"):
            if scope.holds(label_start, span[1]):
                statuses.append(shown(span[2], start if sense == "negated" else span[0], span[1], sense))
                later = spans[index + 1 : index + 2]
                statuses += (shown(one[2], *one[:2]) for one in later if re.fullmatch(ARROW, text[span[1] : one[0]]))
        elif announced and end > start and not heads_column(text, start) and scope.holds(label_start, end):
            check_calculated(document.text[start:end], (document, start, end))
            statuses.append(shown(None, start, end))
    return statuses


def statuses_in(reading: Reading, labels: Iterable[str]) -> list[Status]:
    """The labels in one cell or value, or one Status with no label if it does not plainly state the first of them."""
    folded = marks.searchable(reading.text)
    spans = _label_spans(folded, labels)
    starts = [0, *(end for _, end, _ in spans)]
    senses = [_in_field(folded, start, span[1] + _REACH, span) for start, span in zip(starts, spans, strict=False)]
    if not spans or senses[0] == "doubtful":
        return [Status(None, reading.text, reading.place)]
    return [
        Status(label, reading.text, reading.place, sense == "negated", crossed=_is_crossed(folded[:start]))
        for (start, _, label), sense in zip(spans, senses, strict=True)
        if sense != "doubtful"
    ]
