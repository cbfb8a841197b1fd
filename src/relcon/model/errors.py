"""Reasons why relcon could not judge. Each ends a command with exit status 2."""

from __future__ import annotations

from collections.abc import Iterable

from relcon.model.location import Location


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


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A clause to append to a message, or nothing if no known word is near."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in sorted(known)}
    nearest = get_close_matches(word.casefold(), by_folded, n=1)
    return f"; did you mean `{by_folded[nearest[0]]}`?" if nearest else ""
