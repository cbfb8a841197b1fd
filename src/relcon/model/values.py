"""The scalar values of a graph, and how each is read from and written as text."""

import decimal
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from relcon.model.limits import LIMITS

# Sums and products never round under this context. Never divide under it.
EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_YEARS_1_TO_9999 = range(-719_162, 2_932_897)  # in days since 1970
_NANO = 10**9
# In nanoseconds. A day is always 24 hours, since instants are in UTC.
DURATION_UNITS = {
    "week": 7 * 86_400 * _NANO,
    "day": 86_400 * _NANO,
    "hour": 3_600 * _NANO,
    "minute": 60 * _NANO,
    "second": _NANO,
    "millisecond": 10**6,
    "microsecond": 10**3,
    "nanosecond": 1,
}
_SECONDS_IN_400_YEARS = 146_097 * 86_400
_TIMESTAMP = r"(\d{4}-\d\d-\d\d)(?:[Tt ](\d\d:\d\d(?::\d\d)?)(?:(?<=:\d\d:\d\d)\.(\d{1,9}))? ?([Zz]|[+-]\d\d:?\d\d))?"
_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,9})?"


@cache
def _matcher(pattern: str) -> Callable[[str], re.Match[str] | None]:
    return re.compile(pattern, re.ASCII).fullmatch


class Instant(int):
    """A moment, as nanoseconds since 1970 in UTC. It prints in RFC 3339 form."""

    __slots__ = ()

    @classmethod
    def parse(cls, text: str) -> "Instant | None":
        """Read a timestamp with an offset, or a bare date as its midnight in UTC. Anything else gives None."""
        match = _matcher(_TIMESTAMP)(text)
        if match is None:
            return None
        day, clock, fraction, offset = match.groups()
        try:
            since = datetime.fromisoformat(f"{day}T{clock or '00:00'}{(offset or 'Z').upper()}") - _EPOCH
        except ValueError:
            return None
        if since.days not in _YEARS_1_TO_9999:
            return None
        return cls((since.days * 86_400 + since.seconds) * _NANO + (int(fraction.ljust(9, "0")) if fraction else 0))

    @classmethod
    def now(cls) -> "Instant":
        from time import time_ns

        return cls(time_ns() // 1000 * 1000)

    def __str__(self) -> str:
        seconds, nanos = divmod(int(self), _NANO)
        fraction = f".{nanos:09d}".rstrip("0") if nanos else ""
        # A rule can compute a year that `datetime` cannot hold, and the calendar repeats every 400.
        cycles, seconds = divmod(seconds, _SECONDS_IN_400_YEARS)
        moment = _EPOCH + timedelta(seconds=seconds)
        return f"{moment.year + 400 * cycles:04d}{moment.isoformat()[4:19]}{fraction}Z"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"Instant({int(self)})"


class Duration(int):
    """A length of time, as nanoseconds. It prints as a rule would write it: `1 day 2 hours 0.5 seconds`."""

    __slots__ = ()

    def __str__(self) -> str:
        rest = abs(self)
        amounts: dict[str, int | Decimal] = {}
        for unit in ("day", "hour", "minute"):
            amounts[unit], rest = divmod(rest, DURATION_UNITS[unit])
        amounts["second"] = Decimal(rest).scaleb(-9, EXACT)
        parts = [f"{format_number(amount)} {unit}{'s' * (amount != 1)}" for unit, amount in amounts.items() if amount]
        return "-" * (self < 0) + (" ".join(parts) or "0 seconds")

    def __repr__(self) -> str:
        return f"Duration({int(self)})"


class Foreign(NamedTuple):
    """A value of a kind that no field holds, such as an `xsd:double` or a mapping in place of text.

    `datatype` is an IRI, `@` and a language tag, or empty when `text` is itself an IRI.
    """

    text: str
    datatype: str


def parse_number(text: str) -> Decimal | None:
    """Read a plain decimal number exactly. Anything else, or one too long to write out, gives None."""
    if _matcher(_NUMBER)(text) is None:
        return None
    number = Decimal(text)
    return number if is_writable(number) else None


def is_writable(number: Decimal) -> bool:
    """Whether a number is finite and short enough to add and print exactly: 1e999999999 is not."""
    return number.is_finite() and abs(number.adjusted()) <= LIMITS.number_digits


def format_number(number: int | Decimal) -> str:
    """The shortest exact form with no exponent, so that equal numbers print alike."""
    text = format(Decimal(number), "f")
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return "0" if text == "-0" else text
