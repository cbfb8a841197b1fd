"""How a spreadsheet displays a cell under a format code such as `0.0%` or `#,##0 "kg"`.

Separators are written as in English, since the file does not say which locale will open it.
"""

from __future__ import annotations

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

from relcon.documents import marks
from relcon.documents.formats.office.numerals import LITERAL, PLACES, NotUnderstood, written
from relcon.documents.numbers import Number
from relcon.model.values import EXACT, format_number

_DATE, _TIME = "yyyy-mm-dd", "h:mm"
BUILT_IN = {
    **dict(enumerate(("General", "0", "0.00", "#,##0", "#,##0.00"))),
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    48: "##0.0E+0",
    49: "@",
    **dict.fromkeys(range(23, 27), "General"),
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00"),
    **dict.fromkeys((14, 15, 16, 17, 22, *range(27, 37), *range(50, 59)), _DATE),
    **dict.fromkeys((18, 19, 20, 21, 45, 46, 47), _TIME),
}
UNKNOWN_CODE = "[unknown]"
# A spreadsheet keeps 15 digits, so a stored 0.30000000000000004 is the 0.3 that its user typed or computed.
_STORED_DIGITS = Context(prec=15, rounding=ROUND_HALF_UP)
_TOKEN = r'(?s)"[^"]*"|\\.|[_*].|\[[^\]]*\]|(?i:general|g/\w+|am/pm|a/p)|[eE][+-]|.'
_CONDITION = r"\[([<>=]{1,2}) ?([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?)\]"
_COLOUR = r"(?i)\[(?:black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]"
# A currency, and a locale. A longer locale number also chooses another script for the digits.
_CURRENCY = r"\[\$([^-\]]*)(?:-(?:(?:0?[01])?[\dA-Fa-f]{1,6}|[A-Za-z][-\w]*))?\]"
_MOMENT = r"(?i)[ymdhsa]|\[[hms]+\]|am/pm|a/p"
_LONGEST_CODE = 255


class _Section(NamedTuple):
    condition: tuple[str, Decimal] | None
    pieces: list[str]  # see `numerals`
    moment: str  # the letters of a date or time
    is_understood: bool


def _section(tokens: list[str]) -> _Section:
    condition, pieces, moment, is_understood = None, [], "", True
    for token in tokens:
        if test := re.fullmatch(_CONDITION, token):
            condition = (test[1], Decimal(test[2]))
        elif token.lower().startswith(("general", "g/")):
            pieces.append("general")
        elif token.upper() in (*PLACES, *"123456789.,/%@", "E+", "E-"):
            pieces.append(token.upper())
        elif re.fullmatch(_MOMENT, token):
            moment += token.lower()
        elif currency := re.fullmatch(_CURRENCY, token):
            pieces.append(LITERAL + currency[1])
            is_understood &= not (
                currency[1] and {"%", "/", "E+", "E-"} & set(tokens)
            )  # programs differ on these together
        elif token[0] in '"\\':
            pieces.append(LITERAL + (token.strip('"') if token[0] == '"' else token[1:]))
        elif token[0] == "*":  # repeated to fill the cell
            is_understood &= not token[1:].isalnum()
        elif token[0] == "[" or token.lower() in "begnqrtw":  # letters that stand for something in some locale
            is_understood &= re.fullmatch(_COLOUR, token) is not None
        elif token[0] != "_":
            pieces.append(LITERAL + token)
    # A time has no places but those of its seconds.
    is_mixed = moment and any(
        piece in ("#", "?", "general") or (piece == "0" and "s" not in moment) for piece in pieces
    )
    return _Section(condition, pieces, moment, (is_understood or bool(moment)) and not is_mixed)


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[_Section]:
    groups: list[list[str]] = [[]]
    for token in re.findall(_TOKEN, (code if len(code) <= _LONGEST_CODE else UNKNOWN_CODE) or "General"):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append(token)
    return [_section(tokens) for tokens in groups]


def display_text(text: str, code: str) -> str:
    """The last section can add to a text, replace it or hide it."""
    sections = _sections(code)
    pieces = sections[-1].pieces
    if len(sections) < 4 and "@" not in pieces:
        return text
    shown = (text if piece in ("@", "general") else marks.clean(piece.removeprefix(LITERAL)) for piece in pieces)
    return "".join(shown)


def _choose(sections: list[_Section], value: Decimal) -> tuple[_Section, bool]:
    """The section for a value, and whether that section writes the sign itself."""
    sections = [section for section in sections[:3] if "@" not in section.pieces] or _sections("General")
    first, second = sections[0].condition, sections[1].condition if len(sections) > 1 else None
    if first is None and second is None:
        if value < 0 and len(sections) > 1:
            return sections[1], True
        return sections[2] if value == 0 and len(sections) > 2 else sections[0], False
    # Of three sections, the second is for negative numbers unless it says otherwise.
    conditions = [first or (">", Decimal(0)), second or (("<", Decimal(0)) if len(sections) > 2 else None), None]
    for section, condition in zip(sections, conditions, strict=False):
        if condition is None:
            is_only_negative = len(sections) == 2 and conditions[0] in ((">", Decimal(0)), (">=", Decimal(0)))
            return section, value < 0 and is_only_negative
        operators, bound = condition
        if ("<" if value < bound else ">" if value > bound else "=") in operators:
            return section, value < 0 and bound <= 0 and ">" not in operators
    return _sections("General")[0], False


def display(stored: str, code: str, counts_from_1904: bool) -> tuple[str, Number | None]:
    """The text of a numeric cell, and its unrounded number. A date has no number."""
    value = _STORED_DIGITS.create_decimal(stored)
    if not value.is_finite() or abs(value.adjusted()) > 330:
        return "#NUM!", None
    if code == "General":
        text = format_number(value)
        return text, Number.exactly(Decimal(text))
    section, writes_sign = _choose(_sections(code), value)
    if section.moment and section.is_understood:
        return _moment(value, section, counts_from_1904), None
    percents = section.pieces.count("%")
    value = EXACT.scaleb(value, 2 * bool(percents))
    number = Number.exactly(Decimal(format_number(value)))._replace(percent=bool(percents))
    if not section.is_understood or percents > 1:
        return marks.UNDISPLAYED, number
    try:
        text = written(value.copy_abs(), section.pieces).strip()
    except NotUnderstood:
        return marks.UNDISPLAYED, number
    if writes_sign and (accountants := re.fullmatch(r"([^\d(]*)\((.*\d.*)\)(\D*)", text)):
        return "-" + "".join(accountants.groups()).strip(), number
    # What rounds to zero has no sign.
    is_signed = value < 0 and not writes_sign and text != written(Decimal(0), section.pieces).strip()
    return "-" * is_signed + text, number


def _moment(value: Decimal, section: _Section, counts_from_1904: bool) -> str:
    if not 0 <= value < 2_900_000:
        return "########"
    start = datetime(1904, 1, 1) if counts_from_1904 else datetime(1899, 12, 30)
    seconds, letters = round(value * 86400), set(section.moment)
    moment = start + timedelta(seconds=seconds)
    # One part of a date or a duration alone, such as `[h]` or `d`, reads as a plain number.
    if len(letters - set("[]")) == 1 and (
        letters != {"y"} and section.moment.count("m") < 3 and section.moment.count("d") < 3
    ):
        per_unit = {"h": 3600, "m": 60, "s": 1}.get(section.moment.strip("[]")[0])
        if "[" not in letters or per_unit is None or "0" in section.pieces:
            return marks.UNDISPLAYED
        return str(seconds // per_unit) + "".join(piece.removeprefix(LITERAL) for piece in section.pieces)
    is_day = "y" in letters or "d" in letters or not set("hs") & letters
    return moment.isoformat(" ").removesuffix(" 00:00:00") if is_day else moment.time().isoformat()
