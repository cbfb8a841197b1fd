"""Numbers as people write them, read exactly."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from relcon.documents.marks import SPACE, fold, squeeze
from relcon.documents.units import CURRENCY_SIGNS, unit_in
from relcon.model.limits import LIMITS
from relcon.model.values import EXACT, is_writable, parse_number

# What a document's other numbers say its decimal mark is. With no evidence 1.234 is a fraction and 1,234 is ambiguous.
DecimalMark = Literal["point", "comma", "mixed", "unknown"]
# Finding the mark costs a pass over the document, so it is asked for only when a number needs it.
Convention = Callable[[], DecimalMark]

MISSING_WORDS = (
    r"#?n/a|n\.a\.?|n\.d\.?|na|nan|null|none|missing|unknown|tbd|no data|not (?:available|applicable|measured|reported)"
    r"|#(?:ref!|div/0!|value!|num!|name\?|null!)|缺失|未知|暂无|不适用"
)
_MINUS = "-−–‒－﹣"
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_MAGNITUDES = {"thousand": 3, "million": 6, "billion": 9, "bn": 9, "trillion": 12, "万": 4, "亿": 8, "万亿": 12}
_GROUP_SPACES = " \u00a0\u202f\u2009'’"


class Number(NamedTuple):
    """A number as shown. `60%` has the value 60 and `percent` set; `60 / 100` has the value 60."""

    value: Decimal
    step: Decimal  # the size of the last digit shown: 0.01 for 15.66, 1E+5 for 3.73×10^7
    percent: bool = False
    unit: str | None = None  # a recognised unit or currency, as written
    word: str = ""  # the word after the number, recognised or not, for units of the author's own
    alternative: Decimal | None = None  # set when the text could also mean this: 1,234 has 1234 and 1.234

    @classmethod
    def exactly(cls, value: Decimal) -> Number:
        return cls(value, _step(value))


class Written(NamedTuple):
    """A number found in text. Its sign, digits and scale span `start` to `end`; its unit ends at `stop`."""

    number: Number
    start: int
    end: int
    stop: int


def _step(value: Decimal) -> Decimal:
    return Decimal((0, (1,), int(value.as_tuple().exponent)))


@cache
def _pattern() -> re.Pattern[str]:
    gap = rf"(?:{SPACE}|\\[,;! ]|~){{0,3}}"
    power = r"[-+−–]?\d{1,4}"
    exponent = rf"(?:(?:\^|\*\*)(?:[{{(] ?{power} ?[)}}]|{power})|[⁺⁻]?[{_SUPERSCRIPTS}]{{1,4}})"
    return re.compile(
        rf"(?P<before>(?:[{_MINUS}+＋]?(?:US|[AC])?[{CURRENCY_SIGNS}]|USD|EUR|GBP|CHF|CNY|RMB){SPACE}?)?"
        rf"(?P<sign>[{_MINUS}+＋])?"
        rf"(?:10(?P<bare>{exponent})"
        rf"|(?P<digits>(?:\d{{1,3}}(?:(?:[{_GROUP_SPACES}]|\\,)\d{{3}}(?!\d))++|\d++|(?=\.\d))(?:(?:[.,．]|\{{,\}})\d++)*+)"
        rf"(?:\.?[eE](?P<e>{power})(?!\d)|{gap}(?:[×xX*·⋅]|\\times|\\cdot){gap}10(?P<times>{exponent}))?)"
        rf"(?P<end>)(?:{SPACE}?(?P<magnitude>(?:thousand|million|billion|trillion|bn)\b|万亿|万|亿))?"
        rf"(?:\$?{gap}(?P<percent>\\?[%％]|per ?cent\b(?!age))"
        rf"|,?{gap}\\(?:mathrm|text|rm)\{{ ?(?P<latex>[^{{}}]{{1,20}})\}}"
        rf"|\$?{SPACE}?(?P<word>(?:[^\W\d_]|[°℃℉‰€£¥₹₩])(?:[^\W\d_]|[/·²³]|\^-?\d){{0,30}}))?"
    )


def number_at(text: str, position: int, convention: Convention) -> Written | None:
    """The number that starts at `position`. Dates, times and version numbers are not numbers."""
    match = _pattern().match(text, position)
    if match is None or match.end() - position > LIMITS.number_digits:
        return None
    end, before = match.end("end"), match["before"]
    if text[end : end + 1] in "-/:" and re.compile(r"([-/])\d{1,2}\1\d|:\d\d(?!\d)").match(text, end):
        return None
    # Dollar signs may enclose mathematics instead of naming a currency.
    is_math = before == "$" and re.compile(r"[^$\n\x1f]{0,40}?(?<![\s(/–-])\$(?!\d)").match(text, end) is not None
    parts = match.group("sign", "magnitude", "percent", "latex", "word")
    exponent = match["bare"] or match["e"] or match["times"]
    readings = tuple(_readings(match["digits"] or "1", convention))
    number = _number(readings, exponent, "" if is_math else before or "", match.start("word") == end, *parts)
    if number is None:
        return None
    if match["magnitude"] or (match["word"] and not number.word):
        end = match.end("magnitude" if match["magnitude"] else "word")  # `60k` is not to be quoted as `60`
    return Written(number, match.end("before") if before and before[0] not in _MINUS else position, end, match.end())


@lru_cache(maxsize=4096)
def _number(
    readings: tuple[str, ...],
    exponent: str | None,
    currency: str,
    is_word_attached: bool,
    sign: str | None,
    magnitude: str | None,
    percent: str | None,
    latex_unit: str | None,
    word: str | None,
) -> Number | None:
    word = latex_unit or word or ""
    shift = _MAGNITUDES.get(magnitude or "", 0) + (_power(exponent) if exponent else 0)
    if is_word_attached and (word == "k" or (currency and word in ("K", "M", "m", "B"))):
        shift, word = shift + {"k": 3, "m": 6, "b": 9}[word.lower()], ""
    is_negative = any(mark and mark in _MINUS for mark in (sign, currency[:1]))
    values = [EXACT.scaleb(Decimal("-" * is_negative + digits), shift) for digits in readings]
    if not values or not is_writable(values[0]):
        return None
    unit = (
        "%" if percent else currency.lstrip(_MINUS + "+＋").strip() or latex_unit or (unit_in(word) if word else None)
    )
    return Number(values[0], _step(values[0]), bool(percent), unit, word, values[1] if len(values) > 1 else None)


def _power(exponent: str) -> int:
    plain = unicodedata.normalize("NFKC", exponent).strip("^*{}() ")
    return int(re.sub(f"[{_MINUS}]", "-", plain))


def _readings(digits: str, convention: Convention) -> list[str]:
    """The plain decimals that digits and separators can stand for."""
    if digits.isdecimal():
        return [digits]
    plain = re.sub(rf"[{_GROUP_SPACES}]|\\,|[{{}}]", "", digits).replace("．", ".")
    marks = re.findall("[.,]", plain)
    if not marks:
        return [plain]
    if len(marks) == 1:
        grouped, fraction = plain.replace(marks[0], ""), plain.replace(",", ".")
        if not re.fullmatch(r"(?![0０])\d{1,3}[.,]\d{3}", plain):
            return [fraction]
        mark = convention()
        if mark == "mixed" or (mark == "unknown" and marks == [","]):
            return [grouped, fraction] if marks == [","] else [fraction, grouped]
        return [fraction if (marks == [","]) == (mark == "comma") else grouped]
    if re.fullmatch(r"\d{1,3}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?", plain):
        return [plain.replace(",", "")]
    if re.fullmatch(r"\d{1,3}(?:\.\d{3})+(?:,\d+)?", plain):
        return [plain.replace(".", "").replace(",", ".")]
    return []


def read_number(text: str, convention: Convention = lambda: "unknown") -> Number | None:
    """The number that a whole cell or value shows, perhaps with a unit, `/ 100`, an error bar or a note after it."""
    text = squeeze(text).removeprefix("'").removeprefix("\\(")
    if bracketed := re.fullmatch(r"([^\w(]?) ?\(([^()]+)\)", text):
        inner = _leading_number(bracketed[1] + bracketed[2], convention)
        if inner is None or inner.value < 0:
            return inner
        return inner._replace(value=inner.value.copy_negate(), alternative=inner.alternative and -inner.alternative)
    return _leading_number(re.sub(r"^[~≈*]+ ?", "", text), convention)


def _leading_number(text: str, convention: Convention) -> Number | None:
    written = number_at(text, 0, convention)
    if written is None:
        return None
    rest = text[written.stop :]
    tail = r"[.$*†‡]*(?:\\\))?(?: ?(?:[/／±(（\[^—,;]|\+/-|\\pm|[-–] \D).*)?"
    if re.fullmatch(tail, rest) or (written.number.word and not re.search(r"\d", rest)):
        return written.number
    return written.number if re.match(r" ?(?:out )?of \d", text[written.end :]) else None


def read_data_number(text: str) -> Number | None:
    """A scalar of JSON, YAML or TOML, where a plain decimal has one meaning."""
    plain = parse_number(text)
    return read_number(text) if plain is None else Number.exactly(plain)


def is_missing(text: str) -> bool:
    """Whether a cell is empty or says that it has no value."""
    return re.fullmatch(rf"[-–—−?.无]*|{MISSING_WORDS}", fold(text.strip())) is not None


def decimal_mark(text: str) -> DecimalMark:
    """The mark that the unambiguous numbers in a text use. Section numbers and pairs such as (1,0) are no evidence."""
    votes = {".": 0, ",": 0}
    for match in re.compile(r"(?<![\w.,])\d++(?:[.,]\d++)++").finditer(text, 0, 2_000_000):
        token, before, after = match[0], text[match.start() - 1 : match.start()], text[match.end() : match.end() + 2]
        if before in ("", "\n", "\v") and re.fullmatch(r"\d\d?\.\d\d?", token) and re.fullmatch(r" [^\W\d]|\. ", after):
            continue
        if "," in token and before in ("(", "[", "{") and after[:1] in (")", "]", "}"):
            continue
        readings = _readings(token, lambda: "mixed")
        if len(readings) == 1:
            last = "." if token.rfind(".") > token.rfind(",") else ","
            votes[last if "." in readings[0] else ".,".replace(last, "")] += 1
    if votes["."] > 3 * votes[","]:
        return "point"
    if votes[","] > 3 * votes["."]:
        return "comma"
    return "mixed" if votes[","] else "unknown"
