"""The clause of a figure, and the part that each word plays in it, told from the closed classes of words alone."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence

from relcon.figures import words
from relcon.figures.names import tokens

FIGURE = "#"  # stands for the figure among the words of its clause

_MARK = r",(?!\d)|[:()\[\]=—，：（）]"
_CLAUSE_START = (
    r"[;；]|\b(?:while|whereas|but|which|so|because|that|versus|vs|against|compared (?:to|with)|während"
    r"|and(?= \w+ed\b))\b"
)
_PHRASE_END = (
    r",(?!\d)|[;()—，；。]|\b(?:and|or|but|while|whereas|which|so|against|versus|vs|than|compared|instead|und)\b"
)
_AFTER_END = rf"{_PHRASE_END}|:|\b(?:that|where|above|below|as|to)\b"
_SAYS_NOTHING = r"(?i)\b(?:as|than) \w+(?:ed|t)\b|(?<=[\w-]{3}[tna] )set\b"  # "as expected", and the test "set"
_ASIDE = r"[^,;:()]{0,12}?\([^\d()]{1,30}\)"  # 0.91 (test set)


def own_phrase(before: str) -> str:
    """The words that lead up to a figure. The digit of a name such as `F1` ends nothing."""
    return re.split(rf"{_PHRASE_END}|\bfrom\b|\b\d[\d.]*", before[-80:])[-1]


def last_word(before: str) -> str:
    """The word that governs a figure: `fell` in "fell by about", and `loss` in "a loss of $"."""
    said = re.findall(r"[^\W\d]+|\d|[,;:(]", before[-40:].lower())
    return next((word for word in reversed(said) if word not in ("by", "of", "about", "only", "just")), "")


def closing_phrase(after: str) -> str:
    """The words that follow a figure and belong to it."""
    return re.split(rf"{_AFTER_END}|\b\d", after[:60], maxsplit=1)[0]


def _pieces(text: str) -> list[str]:
    """Tokens, and a comma for any mark that ends a phrase."""
    parts = re.split(_MARK, re.sub(_SAYS_NOTHING, "", text))
    return [piece for part in parts for piece in (*tokens(part), ",")][:-1]


class Clause:
    def __init__(self, before: str, after: str, since: str) -> None:
        """It begins after the phrase of an earlier figure, if `since` is the text of one."""
        if since and since in before:
            before = "it " + re.split(_PHRASE_END, before.rpartition(since)[2], maxsplit=1)[-1]
        *earlier, before = re.split(_CLAUSE_START, before)
        aside = re.match(_ASIDE, after)
        leading = [*([","] if earlier else []), *_pieces(before)]
        self.said = (*leading, FIGURE, *_pieces(aside[0] if aside else re.split(_AFTER_END, after, maxsplit=1)[0]))
        self._figure = len(leading)

    def governing(self, explained: Sequence[bool]) -> Iterator[int]:
        """The unexplained words. If the figure is in the subject, what is then said of that does not govern it."""
        for at, token in enumerate(self.said):
            if token.lower() in words.ELSEWHERE and not explained[at]:
                yield at
            elif at > self._figure and (token in words.AUXILIARIES or self._is_verb(at, explained)):
                return
            elif not explained[at] and (not token[0].isdigit() or self._preposition(at) != ""):
                yield at

    def is_loose(self, at: int, explained: Sequence[bool], naming: Container[int]) -> bool:
        word, earlier = self.said[at], self._word(at - 1)
        if word[0] >= "\u3040":
            return True  # where a script has no spaces, position tells nothing
        if self._is_verb(at, explained):
            return True
        is_object = earlier in words.DETERMINERS and at > 2 and self._word(at + 1) in words.PREPOSITIONS
        is_object = is_object and not self._preposition(at) and self._word(at + 1) != "of"
        return (
            word.isalpha()
            and at + 1 not in naming
            and (is_object or (at - 1 in naming and self._preposition(at) != ""))
        )

    def is_condition(self, at: int) -> bool:
        return self._preposition(at) not in ("", "of")

    def _word(self, at: int) -> str:
        return self.said[at].lower() if 0 <= at < len(self.said) else ","

    def _preposition(self, at: int) -> str:
        """The one that stands just before a word, or before its article and an adjective."""
        nearest = (self._word(at - back) for back in (1, 2, 3))
        found = next((one for one in nearest if one in words.PREPOSITIONS or one in (",", FIGURE)), "")
        return found if found in words.PREPOSITIONS else ""

    def _is_verb(self, at: int, explained: Sequence[bool]) -> bool:
        """Whether a word follows a subject, and is inflected or leads on to an object."""
        word, following = self.said[at], self._word(at + 1)
        before = next((one for one in range(at - 1, -1, -1) if not self.said[one].endswith("ly")), None)
        if before is None or not word.islower() or word in words.FILLER or word in words.PREPOSITIONS:
            return False
        earlier = self._word(before)
        if earlier == FIGURE or any(earlier in one for one in (words.DETERMINERS, words.PREPOSITIONS, words.PRAISE)):
            return False
        if earlier in words.SUBJECTS or following == FIGURE or following in words.DETERMINERS:
            return True
        if earlier in (",", "and") or earlier in words.AUXILIARIES:
            return word.endswith(("ed", "ing")) and (following in words.PREPOSITIONS or earlier != ",")
        is_inflected = word.endswith(("ed", "ing", "s", "te", "ten")) and not word.endswith("ss")
        return (
            explained[before] and is_inflected and following not in words.AUXILIARIES and following not in (",", "of")
        )
