"""Where words occur in visible text. It works alike in every format, and gives every occurrence in reading order.

`within` names a section by its heading (or a sheet, a slide's title, a key). An occurrence that overlaps one of the
`excepting` phrases is left out. Case is ignored, and words match whole in scripts that separate them.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

from relcon.documents import marks
from relcon.documents.document import Document, Reading
from relcon.model.errors import InputError, did_you_mean
from relcon.model.location import Location

Span = tuple[int, int]

_UNSPACED = (
    (0x0E00, 0x0EFF),
    (0x1000, 0x109F),
    (0x1780, 0x17FF),
    (0x2E80, 0xD7AF),
    (0xF900, 0xFAFF),
    (0x20000, 0x3FFFF),
)


def _is_unspaced(character: str) -> bool:
    return character >= "\u0e00" and any(low <= ord(character) <= high for low, high in _UNSPACED)


def _joins(inner: str, outer: str) -> bool:
    """Whether a word goes on past its edge `inner`. `outer` is the next two characters outwards."""
    beside = outer.removeprefix("_")[:1]
    goes_on = beside.isalpha() or beside.isdecimal()  # a raised digit is a footnote's mark
    return inner.isalnum() and goes_on and not (_is_unspaced(inner) or _is_unspaced(beside))


def _any_case(character: str) -> str:
    """A pattern for one folded character, in a text where only ASCII has been put in lower case."""
    others = {"'": "’", "i": "İ", "σ": "ς", "μ": "µ"}.get(character, "")
    if not character.isascii() and len(character.upper()) == 1:
        others += character.upper()
    return f"[{re.escape(character + others)}]" if others else re.escape(character)


@cache
def _phrase_pattern(phrase: str) -> re.Pattern[str]:
    # Words may be spaced, hyphenated or written as a constant. A line can also wrap in a script without spaces.
    # The hyphens are two sets, since one of three ranges beyond Latin-1 takes five times as long to compile.
    between_words = r"(?:[^\S\x1c-\x1e\v\f]+|[-_][\n\t]?|[\u2010\u2011][\n\t]?)"
    pieces = [
        between_words
        if character == " " or (character == "-" and phrase[index - 1 : index].isalpha())
        else _any_case(character) + r"[\n\t]?" * (character == "-" or _is_unspaced(character))
        for index, character in enumerate(phrase[:-1])
    ]
    word_end = "(?![a-z0-9])" if phrase[-1].isascii() and phrase[-1].isalnum() else ""  # spares most calls of _joins
    return re.compile("".join(pieces) + _any_case(phrase[-1]) + word_end)


def _may_occur(folded: str, phrase: str) -> bool:
    """Most labels of a status are absent, and need no pattern compiled. These letters have one spelling."""
    longest = max(re.findall("[a-hj-z0-9]+", phrase), key=len, default="")
    return longest in folded and (phrase.isascii() or not folded.isascii())


def occurrences(folded: str, phrase: str) -> Iterator[Span]:
    phrase = marks.fold(marks.squeeze(marks.clean(phrase)))
    if not phrase or not _may_occur(folded, phrase):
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


class Scope:
    def __init__(self, document: Document, within: str | None, excepting: Sequence[str]) -> None:
        self._sections = sections(document, within) if within is not None else [(0, len(document.text))]
        self._excepted = sorted(span for phrase in excepting for span in occurrences(document.folded, phrase))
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
    scope = Scope(document, within, excepting)
    return [
        Reading(marks.squeeze(document.text[start:end]), (document, start, end))
        for start, end in occurrences(document.folded, phrase)
        if scope.holds(start, end)
    ]
