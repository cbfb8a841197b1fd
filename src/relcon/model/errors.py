"""Reasons why relcon could not judge. Each ends a command with exit status 2."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from relcon.model.location import Location

_LEAST_LIKENESS = 0.6


class RelconError(Exception):
    """Base of every error that relcon raises on purpose."""

    code = "ERROR"

    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message, location)
        self.message = message
        self.location = location

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.location else self.message


class UsageError(RelconError):
    """The call itself is wrong."""

    code = "USAGE"


class InputError(RelconError):
    """A file is missing, malformed or ambiguous."""

    code = "INPUT_INVALID"


class ProfileError(RelconError):
    """A profile's shapes or rules do not load."""

    code = "PROFILE_INVALID"


class LimitError(RelconError):
    """The input is past a stated limit."""

    code = "LIMIT_EXCEEDED"


class OutputError(RelconError):
    """A result could not be written."""

    code = "OUTPUT_FAILED"


class DisagreementError(RelconError):
    """The two validators gave different findings."""

    code = "VALIDATORS_DISAGREE"


def listed(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A clause to append to a message, or nothing if no known word is near."""
    from difflib import get_close_matches

    word = word.casefold()
    letters = dict.fromkeys(map(ord, word))

    def may_be_near(name: str) -> bool:
        """Few of many thousand names share enough letters with the word, and this is much quicker than difflib."""
        return 2 * (len(name) - len(name.translate(letters))) >= _LEAST_LIKENESS * (len(name) + len(word))

    by_folded = {name.casefold(): name for name in sorted(known)}
    nearest = get_close_matches(word, list(filter(may_be_near, by_folded)), n=1, cutoff=_LEAST_LIKENESS)
    return f"; did you mean `{by_folded[nearest[0]]}`?" if nearest else ""
