"""The digits that one section of a spreadsheet's format code writes, with the literal text between them."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from relcon.documents import marks
from relcon.model.values import EXACT, format_number

# A section is a list of pieces. Literal text starts with a quotation mark, and any other piece is a sign of the code.
LITERAL = '"'
PLACES = ("0", "#", "?")
_EXPONENTS = ("E+", "E-")


class NotUnderstood(ValueError):
    """Spreadsheet programs differ on this code, or it is not known here."""


def written(value: Decimal, pieces: Sequence[str]) -> str:
    """A value that is not negative."""
    if "general" in pieces:
        if any(piece in (*PLACES, "/", *_EXPONENTS) for piece in pieces):
            raise NotUnderstood
        return "".join(format_number(value) if piece == "general" else _literal(piece) for piece in pieces)
    first = next((index for index, piece in enumerate(pieces) if piece in PLACES), None)
    if first is None:
        return "".join(map(_literal, pieces))
    if "/" in pieces[first:]:
        return _fraction(value, pieces)
    for sign in _EXPONENTS:
        if sign in pieces:
            return _scientific(value, pieces[: pieces.index(sign)], sign, pieces[pieces.index(sign) + 1 :])
    return _decimal(value, pieces)


def _literal(piece: str) -> str:
    if piece in (*PLACES, *_EXPONENTS):
        raise NotUnderstood
    return piece.removeprefix(LITERAL)


def _split(pieces: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    point = pieces.index(".") if "." in pieces else len(pieces)
    return pieces[:point], pieces[point + 1 :]


def _count(pieces: Sequence[str]) -> int:
    return sum(piece in PLACES for piece in pieces)


def _rounded(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, EXACT)


def _without_commas(pieces: Sequence[str]) -> tuple[list[str], bool, int]:
    """Between digits a comma groups thousands. After them it divides by a thousand."""
    kept: list[str] = []
    is_grouped, thousands = False, 0
    for index, piece in enumerate(pieces):
        if piece != ",":
            kept.append(piece)
        elif not kept or kept[-1] not in (*PLACES, "."):
            if _count(kept):
                raise NotUnderstood
            kept.append(LITERAL + ",")
        elif next((later for later in pieces[index:] if later != ","), None) in PLACES:
            is_grouped = is_grouped or "." not in kept
        else:
            thousands += 1
    return kept, is_grouped, thousands


class _Plan(NamedTuple):
    before: Sequence[str]  # the decimal point
    after: Sequence[str]
    decimals: int
    is_grouped: bool
    thousands: int


@lru_cache(maxsize=1024)
def _plan(pieces: tuple[str, ...]) -> _Plan:
    kept, is_grouped, thousands = _without_commas(pieces)
    before, after = _split(kept)
    return _Plan(tuple(before), after, _count(after), is_grouped, thousands)


def _decimal(value: Decimal, pieces: Sequence[str]) -> str:
    before, after, places, is_grouped, thousands = _plan(tuple(pieces))
    whole, _, decimals = format(_rounded(EXACT.scaleb(value, -3 * thousands), places), "f").partition(".")
    tail, digits = "", list(decimals.rstrip("0"))
    for index, piece in enumerate(after):
        if piece not in PLACES:
            tail += _literal(piece)
        else:
            tail += digits.pop(0) if digits else "0" * ("0" in after[index:])
    # A point with no digit after it would read as the end of a sentence, and is no part of the value.
    return _whole(whole, before, is_grouped) + "." * tail[:1].isdigit() + tail


@lru_cache(maxsize=1024)
def _slots(pieces: tuple[str, ...]) -> tuple[int, str, list[str]]:
    """The least number of digits, the text before the first place, and the text after each place."""
    texts = "".join("\0" if piece in PLACES else _literal(piece) for piece in pieces).split("\0")
    return _count(pieces[pieces.index("0") :]) if "0" in pieces else 0, texts[0], texts[1:]


def _whole(digits: str, pieces: Sequence[str], is_grouped: bool = False) -> str:
    """Digits fill the places from the right, and the first place takes all that are left."""
    least, lead, texts = _slots(tuple(pieces))
    shown = list(digits.lstrip("0").rjust(least, "0"))
    for index in range(len(shown) - 4, -1, -3) if is_grouped else ():
        shown[index] += ","
    tail = ""
    for text in reversed(texts[1:]):
        tail = (shown.pop() if shown else "") + text + tail
    return lead + "".join(shown) + "".join(texts[:1]) + tail


def _scientific(value: Decimal, mantissa: Sequence[str], sign: str, power: Sequence[str]) -> str:
    before, after = _split(mantissa)
    step = max(_count(before), 1)
    if "," in mantissa or not _count(power) or not _count(before) or (step > 1 and "#" not in before):
        raise NotUnderstood
    exponent = value.adjusted() // step * step if value else 0
    if _rounded(EXACT.scaleb(value, -exponent), _count(after)) >= 10**step:
        exponent += step
    lead = "E-" if exponent < 0 else sign.removesuffix("-")
    return _decimal(EXACT.scaleb(value, -exponent), mantissa) + lead + _whole(str(abs(exponent)), power)


def _fraction(value: Decimal, pieces: Sequence[str]) -> str:
    slash = start = end = len(pieces) - 1 - pieces[::-1].index("/")
    while start and pieces[start - 1] in PLACES:
        start -= 1
    while end + 1 < len(pieces) and (pieces[end + 1] in PLACES or pieces[end + 1].isdecimal()):
        end += 1
    lead, is_grouped, thousands = _without_commas(pieces[:start])
    below = "".join(pieces[slash + 1 : end + 1])
    if start == slash or not 0 < len(below) < 8 or thousands or "." in lead or "/" in lead:
        raise NotUnderstood
    if below.isdecimal() and below[0] != "0":
        denominator = int(below)
        numerator = int(_rounded(EXACT.multiply(value, denominator), 0))
    else:
        numerator, denominator = Fraction(value).limit_denominator(10 ** len(below) - 1).as_integer_ratio()
    whole, numerator = divmod(numerator, denominator) if _count(lead) else (0, numerator)
    suffix = "".join(map(_literal, pieces[end + 1 :]))
    if _count(lead) and not numerator:
        return (_whole(str(whole), lead, is_grouped).rstrip() + "0" * (not whole and "0" not in lead)).strip() + suffix
    return f"{_whole(str(whole), lead, is_grouped)}{numerator}{marks.FRACTION_SLASH}{denominator}{suffix}"
