"""Which literals are well formed, and how they compare, after XML Schema 1.1 and SPARQL 1.1."""

from __future__ import annotations

import re
import struct
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, NamedTuple

from relcon.model.schema import XSD
from relcon.model.values import EXACT
from relcon.rdf import terms

# The least and greatest value of each type of integer.
_INTEGERS: dict[str, tuple[int | None, int | None]] = {
    "integer": (None, None),
    "nonNegativeInteger": (0, None),
    "positiveInteger": (1, None),
    "nonPositiveInteger": (None, 0),
    "negativeInteger": (None, -1),
}
for _name, _bits in {"Long": 64, "Int": 32, "Short": 16, "Byte": 8}.items():
    _INTEGERS[_name.lower()] = -(2 ** (_bits - 1)), 2 ** (_bits - 1) - 1
    _INTEGERS["unsigned" + _name] = 0, 2**_bits - 1

_DECIMAL = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
_FLOATING = rf"{_DECIMAL}(?:[eE][+-]?[0-9]+)?|[+-]?INF|NaN"

_YEAR = r"(?P<year>-?(?:[1-9][0-9]{3,999}|0[0-9]{3}))"
_MONTH = r"(?P<month>0[1-9]|1[0-2])"
_DAY = r"(?P<day>0[1-9]|[12][0-9]|3[01])"
_CLOCK = r"(?P<clock>(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]+)?|24:00:00(?:\.0+)?)"
_ZONE = r"(?P<zone>Z|[+-](?:(?:0[0-9]|1[0-3]):[0-5][0-9]|14:00))"
_MOMENTS = {
    "dateTime": f"{_YEAR}-{_MONTH}-{_DAY}T{_CLOCK}{_ZONE}?",
    "dateTimeStamp": f"{_YEAR}-{_MONTH}-{_DAY}T{_CLOCK}{_ZONE}",
    "date": f"{_YEAR}-{_MONTH}-{_DAY}{_ZONE}?",
    "time": f"{_CLOCK}{_ZONE}?",
    "gYear": f"{_YEAR}{_ZONE}?",
    "gYearMonth": f"{_YEAR}-{_MONTH}{_ZONE}?",
    "gMonthDay": f"--{_MONTH}-{_DAY}{_ZONE}?",
    "gMonth": f"--{_MONTH}{_ZONE}?",
    "gDay": f"---{_DAY}{_ZONE}?",
}

_COUNT = "[0-9]{1,999}"
_MONTHS_PART = f"(?:(?P<years>{_COUNT})Y)?(?:(?P<months>{_COUNT})M)?"
_CLOCK_PART = rf"(?:(?P<hours>{_COUNT})H)?(?:(?P<minutes>{_COUNT})M)?(?:(?P<seconds>{_COUNT}(?:\.[0-9]+)?)S)?"
_DAYS_PART = f"(?:(?P<days>{_COUNT})D)?(?:T(?=[0-9]){_CLOCK_PART})?"
_DURATIONS = {
    "duration": f"-?P(?=[0-9T]){_MONTHS_PART}{_DAYS_PART}",
    "yearMonthDuration": f"-?P(?=[0-9]){_MONTHS_PART}",
    "dayTimeDuration": f"-?P(?=[0-9T]){_DAYS_PART}",
}

_BASE64 = "[A-Za-z0-9+/] ?"
_FORMS = {
    **dict.fromkeys(_INTEGERS, "[+-]?[0-9]+"),
    **_MOMENTS,
    **_DURATIONS,
    "decimal": _DECIMAL,
    "double": _FLOATING,
    "float": _FLOATING,
    "boolean": "true|false|1|0",
    "hexBinary": "(?:[0-9A-Fa-f]{2})*+",
    "base64Binary": f"(?:(?:{_BASE64}){{4}})*+(?:(?:{_BASE64}){{2}}[AEIMQUYcgkosw048] ?=|{_BASE64}[AQgw] ?= ?=)?",
    "language": "[A-Za-z]{1,8}(?:-[A-Za-z0-9]{1,8})*",
    "normalizedString": r"[^\t\n\r]*",
    "token": r"(?:[^ \t\n\r]++(?: [^ \t\n\r]++)*+)?",
    "NMTOKEN": r"[\w.:·-]+",
    "Name": r"(?!\d)[\w:][\w.:·-]*",
    "NCName": r"(?!\d)\w[\w.·-]*",
}
NAMES = frozenset((*_FORMS, "string", "anyURI"))

_SECONDS_A_DAY = 86_400
_DAYS_IN_400_YEARS = 146_097
_WIDEST_ZONE = 14 * 3_600
# XML Schema orders two durations only if they end in the same order from each of these months.
_DURATION_STARTS = ((1696, 9), (1697, 2), (1903, 3), (1903, 7))


class Value(NamedTuple):
    family: str  # only values of one family compare
    amount: Any
    form: str = ""  # of a number, "float" or "double"; of a moment, "local" if it has no time zone


def datatype_test(datatype: str) -> Callable[[str], object]:
    """Whether a term is a well-formed literal of the datatype with this IRI."""
    if datatype == terms.STRING:
        return lambda term: term[-1] == '"'
    if datatype == terms.RDF + "langString":
        return lambda term: term[0] == '"' and term[-1] not in '">'
    ending = f'"^^<{datatype}>'
    if datatype.removeprefix(XSD) not in _FORMS:
        return lambda term: term.endswith(ending)
    if datatype in (terms.INTEGER, terms.DECIMAL):
        # Their form is all there is to test, and has no character that a term would escape.
        return re.compile(f'"(?:{_FORMS[datatype.removeprefix(XSD)]}){re.escape(ending)}').fullmatch
    return lambda term: term.endswith(ending) and value_of(term) is not None


@cache
def _form(datatype: str) -> re.Pattern[str] | None:
    name = datatype.removeprefix(XSD)
    return re.compile(_FORMS[name]) if name in _FORMS else None


@lru_cache(maxsize=2**16)
def value_of(term: str) -> Value | None:
    """None for an IRI, a blank node, and a literal that is ill formed or of an unknown datatype."""
    text, datatype = terms.parts(term)
    if datatype == terms.STRING:
        return Value("string", text)
    form = _form(datatype)
    match = form.fullmatch(text) if form else None
    if match is None:
        return None
    name = datatype.removeprefix(XSD)
    if name in _MOMENTS:
        return _moment(name, match.groupdict())
    if name in _INTEGERS or name == "decimal":
        number, (least, most) = Decimal(text), _INTEGERS.get(name, (None, None))
        return (
            Value("number", number) if (least is None or number >= least) and (most is None or number <= most) else None
        )
    if name in ("float", "double"):
        return Value("number", _rounded(text, name), name)
    if name in _DURATIONS:
        return _duration(-1 if text[0] == "-" else 1, match.groupdict())
    if name == "boolean":
        return Value(name, text in ("true", "1"))
    return Value("" if name.endswith("Binary") else "string", text)


def _rounded(number: str | Decimal, form: str) -> float:
    double = float(number)
    try:
        return double if form == "double" else float(struct.unpack("<f", struct.pack("<f", double))[0])
    except OverflowError:
        return double * float("inf")


def _day_number(year: int, month: int, day: int) -> int:
    """Raises ValueError for a day that the month lacks. The calendar repeats every 400 years."""
    cycles, year = divmod(year, 400)
    return cycles * _DAYS_IN_400_YEARS + date(year + 400, month, day).toordinal()


def _moment(name: str, fields: dict[str, Any]) -> Value | None:
    try:
        day = _day_number(int(fields.get("year", 1972)), int(fields.get("month", 1)), int(fields.get("day", 1)))
    except ValueError:
        return None
    seconds: int | Decimal = day * _SECONDS_A_DAY
    if zone := (fields["zone"] or "").strip("Z"):
        seconds -= int(zone[0] + "1") * (int(zone[1:3]) * 3_600 + int(zone[4:]) * 60)
    if clock := fields.get("clock"):
        hour = int(clock[:2]) % 24 if name == "time" else int(clock[:2])
        seconds = EXACT.add(seconds + hour * 3_600 + int(clock[3:5]) * 60, Decimal(clock[6:]))
    return Value(name.removesuffix("Stamp"), seconds, "" if fields["zone"] else "local")


def _duration(sign: int, fields: dict[str, Any]) -> Value:
    years, months, days, hours, minutes = (
        sign * int(fields.get(unit) or 0) for unit in ("years", "months", "days", "hours", "minutes")
    )
    seconds = EXACT.fma(sign, Decimal(fields.get("seconds") or 0), ((days * 24 + hours) * 60 + minutes) * 60)
    ends = (divmod((year + years) * 12 + month - 1 + months, 12) for year, month in _DURATION_STARTS)
    return Value("duration", [EXACT.add(_day_number(y, m + 1, 1) * _SECONDS_A_DAY, seconds) for y, m in ends])


def compare(left: Value | None, right: Value | None) -> int | None:
    """-1, 0 or 1 as `left` is less than, equal to or greater than `right`; None if there is no saying."""
    if left is None or right is None or not left.family or left.family != right.family:
        return None
    one, other = left.amount, right.amount
    if left.family == "duration":
        return _agreed(*map(_order, one, other))
    if left.form == right.form:
        return _order(one, other)
    if left.family == "number":
        form = "double" if "double" in (left.form, right.form) else "float"
        return _order(_rounded(one, form), _rounded(other, form))
    # A moment with no time zone could be in any.
    return _agreed(_order(EXACT.subtract(one, _WIDEST_ZONE), other), _order(EXACT.add(one, _WIDEST_ZONE), other))


def _order(one: Any, other: Any) -> int | None:
    return -1 if one < other else 1 if one > other else 0 if one == other else None


def _agreed(*orders: int | None) -> int | None:
    return orders[0] if len(set(orders)) == 1 else None
