"""Writes a new value in the format of the figure that it replaces."""

from __future__ import annotations

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Literal
from unicodedata import normalize

from relcon.documents.document import Document
from relcon.documents.numbers import number_at
from relcon.figures.records import Figure

_PARTS = re.compile(
    r"(?P<sign>[-+−–]?)(?P<currency>[^\d.(]*)(?P<digits>\d+(?:(?:[.,'’ \u00a0\u202f\u2009]|\\,|\{,\})\d+)*|\.\d+)"
    r"(?P<rest>(?:(?P<base>[eE]|\s*[×x·*]\s*10\^?[{(]?)(?P<power>[-+−⁻]?[\d⁰¹²³⁴-⁹]+))?.*)",
    re.DOTALL,
)
# One character, as an HTML entity, a JSON escape, a TeX command or group, or itself.
_SPELLING = r"&#?\w+;|\\u[0-9a-fA-F]{4}|\\[,;: $]|\{[,.]\}|[^\d&\\]"
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_WIDE = Context(prec=1100, rounding=ROUND_HALF_UP)


def restated(figure: Figure, value: Decimal, document: Document) -> str | None:
    """The text in place of `figure.text`. None for a bound, and for a form that would not read back as the value."""
    if figure.text.startswith("(") and figure.text.endswith(")"):  # an accountant's minus
        text = restated(figure._replace(text=f"-{figure.text[1:-1]}"), value, document)
        return f"({text[1:]})" if text and text.startswith("-") else text
    parts, (low, high) = _PARTS.fullmatch(figure.text), figure.interval
    if parts is None or low is None or high is None:
        return None
    number, rest = figure.number, parts["rest"]
    all_digits = Decimal(re.sub(r"\D", "", parts["digits"]))
    step, decimals = number.step, _decimals(parts["digits"], figure)
    if parts["power"] and value and len(str(all_digits)) == decimals + 1:
        # One digit stays before the point, and the exponent moves.
        shift = Context(prec=decimals + 1, rounding=ROUND_HALF_UP).plus(value).adjusted() - number.value.adjusted()
        step, rest = step.scaleb(shift), _with_power(parts, shift)
    coarse = step
    if figure.relation == "about" and not parts["power"]:
        # A smaller value keeps as many significant digits: "about 48,000" becomes "about 310", and never "about 0".
        shrinkage = max(number.value.adjusted() - value.adjusted(), 0)
        coarse = max(step, Decimal(1).scaleb((high - low).adjusted() - shrinkage))
    count = _WIDE.divide(_WIDE.multiply(_WIDE.to_integral_value(_WIDE.divide(value, coarse)), coarse), step)
    sign = (parts["sign"].strip("+") or "-") if count < 0 else "+" * (parts["sign"] == "+")
    text = sign + parts["currency"] + _digits(abs(int(count)), decimals, parts["digits"]) + rest
    reread = number_at(text, 0, lambda: _mark(parts["digits"], decimals) or document.decimal_mark_at(figure.start))
    is_same = (
        reread is not None
        and text[reread.end :] in ("", ".")  # the point of "Mio." belongs to it only before a currency
        and (reread.number.scaled(number.magnitude - reread.number.magnitude).value == _WIDE.multiply(count, step))
    )
    return text if is_same else None


def respelt(old: str, new: str, source: str) -> str | None:
    """`new` with the escapes by which `source` spells `old`, as in `1{,}250`. None if other markup divides it."""
    if source == old:
        return new
    pattern = "".join(character if character.isdecimal() else f"({_SPELLING})" for character in old)
    if (spelt := re.fullmatch(pattern, source)) is None:
        return None
    spellings = dict(zip((character for character in old if not character.isdecimal()), spelt.groups(), strict=True))
    return "".join(spellings.get(character, character) for character in new)


def _decimals(digits: str, figure: Figure) -> int:
    """How many digits follow the decimal mark, as the figure was read: none in a grouped `1.234`."""
    last = re.search(r"(?:[.,]|\{,\})(\d+)\Z", digits)
    if last is None or len(last[1]) != 3:
        return len(last[1]) if last else 0
    power = re.search(r"[eE×x·*]", figure.text.partition(digits)[2][:3]) and not figure.number.magnitude
    return 3 if power or figure.number.step.adjusted() < figure.number.magnitude else 0


def _mark(digits: str, decimals: int) -> Literal["point", "comma"] | None:
    marks = re.findall("[.,]", digits)
    return ("comma" if (marks[-1] == ",") == bool(decimals) else "point") if marks else None


def _digits(count: int, decimals: int, model: str) -> str:
    separators = re.findall(r"\D+", model)
    mark = separators.pop() if decimals else ""
    whole, fraction = divmod(count, 10**decimals)
    grouped = f"{whole:,}".replace(",", separators[0] if separators else "")
    if not whole and model.startswith("."):
        grouped = ""
    return f"{grouped}{mark}{fraction:0{decimals}}" if decimals else grouped


def _with_power(parts: re.Match[str], shift: int) -> str:
    old = parts["power"]
    power = int(normalize("NFKC", old).replace("−", "-")) + shift
    new = f"{'-' if power < 0 else '+' * old.startswith('+')}{abs(power):0{2 if old.lstrip('-+')[0] == '0' else 1}}"
    if not old[-1].isascii():
        new = new.translate(_RAISED)
    return parts["base"] + new.replace("-", "−" if "−" in old else "-") + parts.string[parts.end("power") :]
