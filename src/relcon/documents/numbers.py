"""Numbers as people write them, read exactly."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from decimal import Context, Decimal
from functools import cache, partial
from typing import Literal, NamedTuple

from relcon.documents.magnitudes import Magnitude, magnitude_at
from relcon.documents.marks import FRACTION_SLASH, SPACE, fold, squeeze
from relcon.documents.units import CURRENCY_CODES, CURRENCY_SIGNS, PARTS, unit_in
from relcon.documents.words import is_ordinary
from relcon.model.limits import LIMITS
from relcon.model.values import EXACT, is_writable, parse_number

# What a document's other numbers say its decimal mark is. With no evidence 1.234 is a fraction and 1,234 is ambiguous.
DecimalMark = Literal["point", "comma", "mixed", "unknown"]
# Finding the mark costs a pass over the document, so it is asked for only when a number needs it.
Convention = Callable[[], DecimalMark]
MARK_SAMPLE = 2_000_000  # how many characters are asked

_MISSING = (
    "#n/a|n/a|n.a.|n.a|n.d.|n.d|na|nan|-infinity|-inf|infinity|inf|null|none|missing|unknown|tbd|no data"
    "|not available|not applicable|not measured|not reported"
    "|#ref!|#div/0!|#value!|#num!|#name?|#null!|缺失|未知|暂无|不适用"
)
MISSING_WORDS = tuple(_MISSING.split("|"))
_MINUS = "-−–‒－﹣‐‑➖˗"
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SIGN = rf"[{_MINUS}+＋]|[−－➖]{SPACE}|\$[-−]\$|(?i:minus|negative){SPACE}|[负負]"
_TEX_RELATIONS = ("pm", "sim", "simeq", "approx", "le", "leq", "ge", "geq", "lt", "gt", "lesssim", "gtrsim")
_CURRENCY = rf"(?:US|AU?|CA?|HK|NZ|NT|MX|CN|JP|[RS])?\\?[{CURRENCY_SIGNS}]|{'|'.join(CURRENCY_CODES)}|Rs\.?"
_GAP = rf"(?:{SPACE}|\\[,;! ]|~){{0,3}}"
_POWER_REACH = 24  # characters from the digits to an exponent, with the longest gaps and sign between them
_GROUP_SPACES = " \u00a0\u202f\u2009'’"


class Number(NamedTuple):
    """A number as shown. `60%` has the value 60 and `percent` set; `60 / 100` has the value 60."""

    value: Decimal
    step: Decimal  # the size of the last digit shown: 0.01 for 15.66, 1E+5 for 3.73×10^7
    percent: bool = False
    unit: str | None = None  # a recognised unit or currency, as written
    word: str = ""  # the word after the number, recognised or not, for units of the author's own
    alternative: Decimal | None = None  # set when the text could also mean this: 1,234 has 1234 and 1.234
    magnitude: int = 0  # the power of ten that a word has put into the value: 6 for `$60 M`
    possible_magnitudes: tuple[int, ...] = ()  # those that `word` may stand for, and that are not in the value: `60 M`
    is_bracketed: bool = False  # negative only by its brackets, which in a table may also hold a standard error

    @classmethod
    def exactly(cls, value: Decimal) -> "Number":
        return cls(value, _step(value))

    @property
    def doubtful_word(self) -> str:
        """The word after the number if, for all that relcon knows, it may change the value."""
        is_known = not self.word or unit_in(self.word) is not None or is_ordinary(self.word)
        is_odd_for_money = self.word in ("L", "l") and self.unit != self.word  # ₹60 L is 60 lakh
        may_scale = self.possible_magnitudes or is_odd_for_money or self.word in PARTS
        return self.word if may_scale or not is_known else ""

    def scaled(self, power: int) -> "Number":
        """The number times a power of ten, such as one of its `possible_magnitudes`."""
        return self._replace(
            value=EXACT.scaleb(self.value, power),
            step=EXACT.scaleb(self.step, power),
            alternative=self.alternative and EXACT.scaleb(self.alternative, power),
            magnitude=self.magnitude + power,
            possible_magnitudes=(),
        )

    def negated(self) -> "Number":
        return self._replace(value=self.value.copy_negate(), alternative=self.alternative and -self.alternative)


class Written(NamedTuple):
    """A number found in text. Its sign, digits and scale span `start` to `end`; its unit ends at `stop`."""

    number: Number
    start: int
    end: int
    stop: int


def _step(value: Decimal) -> Decimal:
    return Decimal((0, (1,), int(value.as_tuple().exponent)))


@cache
def _lead_pattern() -> re.Pattern[str]:
    """What stands before the digits."""
    currency = rf"(?P<currency>{_CURRENCY}){SPACE}?(?P<inner_sign>[{_MINUS}+＋])?"
    return re.compile(rf"(?P<sign>{_SIGN})?(?:{currency})?(?=\.?\d)")


@cache
def _digits_pattern(with_powers_of_ten: bool) -> re.Pattern[str]:
    """The last group that matches is the exponent, if any. Scattered characters compile sooner as choices."""
    power, bare, times = r"(?:[−–]|[-+]?)\d{1,4}", "", ""
    if with_powers_of_ten:
        exponent = rf"(?:(?:\^|\*\*)(?:[{{(] ?{power} ?[)}}]|{power})|[⁺⁻]?[{_SUPERSCRIPTS}]{{1,4}})"
        bare, times = f"10({exponent})|", rf"|{_GAP}(?:[×xX*·⋅]|\\times|\\cdot){_GAP}10({exponent})"
    grouped = rf"\d{{1,3}}(?:(?:{'|'.join(_GROUP_SPACES)}|\\,)\d{{3}}(?!\d))++"
    digits = rf"(?:{grouped}|\d++|(?=\.\d))(?:(?:[.,]|．|\{{,\}})\d++)*+"
    return re.compile(rf"{bare}(?P<digits>{digits})(?:\.?[eE]({power})(?!\d){times})?")


def _digits_at(text: str, start: int) -> re.Match[str] | None:
    """Few texts have a power of ten, whose pattern is slow to compile."""
    match = _digits_pattern(False).match(text, start)
    if match and text.find("10", start, stop := match.end() + _POWER_REACH) >= 0:
        return _digits_pattern(re.search(r"10[^\d\s.,]", text[start:stop]) is not None).match(text, start)
    return match


@cache
def _unit_pattern() -> re.Pattern[str]:
    return re.compile(
        rf"\$?{_GAP}(?P<percent>\\?[%％]|(?:per ?cent|pct|[Pp]rozent|procent|pour ?cent|por ci?ento|per cento)\b)"
        rf"|,?{_GAP}\\(?:mathrm|text|rm)\{{ ?(?P<latex>[^{{}}]{{1,20}})\}}"
        rf"|\$?{SPACE}?(?P<word>per[ -]mille?\b"
        rf"|(?:[^\W\d_]|[°℃℉‰‱{CURRENCY_SIGNS[1:]}])(?:[^\W\d_]|[/·²³]|\^-?\d){{0,30}})|"
    )


def number_at(text: str, position: int, convention: Convention) -> Written | None:
    """The number that starts at `position`, with its sign or currency. Dates, times and versions are not numbers."""
    written = _in_brackets(text, position, convention) or _lone_number(text, position, convention)
    if written is None or written.end == len(text) or written.number.magnitude:
        return written
    # One word serves both numbers of `60–70 million` and of `60 ± 2 million`.
    joint = re.compile(r" ?(?:(?P<error>±|\+/-)|[-–~～至到]|to|bis) ?").match(text, written.end)
    other = _lone_number(text, joint.end(), convention) if joint else None
    if joint and other and (power := other.number.magnitude):
        scaled = written.number.scaled(power)
        if joint["error"] or scaled.value <= other.number.value:
            return written._replace(number=scaled)
    return written


def _lone_number(text: str, position: int, convention: Convention) -> Written | None:
    lead = None if text[position : position + 1].isdecimal() else _lead_pattern().match(text, position)
    outer_sign, written_currency, inner_sign = lead.groups("") if lead else ("", "", "")
    match = _digits_at(text, lead.end() if lead else position)
    if match is None or match.end() - position > LIMITS.number_digits:
        return None
    end, currency = match.end(), written_currency.replace("\\", "")
    if text[end : end + 1] in "-/:" and re.compile(r"([-/])\d{1,2}\1\d|:\d\d(?!\d)").match(text, end):
        return None
    if written_currency == "$" and _is_math(text, position + len(outer_sign), end):
        currency = ""
    exponent = match[match.lastindex] if match.lastindex and not match.lastgroup else None
    sign = inner_sign or outer_sign or "+"
    minus, shift = "" if sign in "+＋" else "-", _power(exponent) if exponent else 0
    if not text[end : end + 10].isascii() and (fraction := _fraction_at(text, match.start())):
        readings, end = fraction
    else:
        readings = _readings(match["digits"] or "1", convention)
    values = [EXACT.scaleb(Decimal(minus + one), shift) for one in readings]
    if not values or not is_writable(values[0]):
        return None
    number = Number(values[0], _step(values[0]), unit=currency or None, alternative=(*values, None)[1])
    start = position if outer_sign else match.start() - len(inner_sign)
    return (
        Written(number, start, end, end) if end == len(text) else _with_suffix(text, Written(number, start, end, end))
    )


def _fraction_at(text: str, start: int) -> tuple[list[str], int] | None:
    """`1⁄4`, `2 1⁄4` or `2¼` as a decimal, and its end. One that has no exact decimal is given a few places."""
    if FRACTION_SLASH not in unicodedata.normalize("NFKC", text[start : start + 40]):
        return None
    slashed = rf"(?:(\d{{1,15}}) )?(\d{{1,15}}{FRACTION_SLASH}[1-9]\d{{0,6}})(?!\d)"
    found = re.compile(rf"(\d{{1,15}}) ?([¼-¾⅐-⅞])|{slashed}").match(text, start)
    if found is None:
        return None
    above, below = unicodedata.normalize("NFKC", found[2] or found[4]).split(FRACTION_SLASH)
    value = Context(prec=60).divide(int(found[1] or found[3] or 0) * int(below) + int(above), int(below))
    is_exact = int(value.as_tuple().exponent) > -10
    return [f"{value:f}" if is_exact else f"{value:.{len(below) + 1}f}"], found.end()


def _is_math(text: str, dollar: int, end: int) -> bool:
    """Whether the dollar sign before a number opens or closes mathematics, instead of naming a currency."""
    opens = re.compile(r"[^$\n\x1f]{0,40}?(?<![\s(/–-])\$(?!\d)").match(text, end)
    closes = re.compile(r"\$(?![\d\s(.])[^$\n\x1f]*(?:[^\s$(/–-]|[_^]-)\Z").search(text, max(dollar - 80, 0), dollar)
    return bool(opens or closes)


def _with_suffix(text: str, digits: Written) -> Written:
    """The number with the magnitude and the unit that follow it."""
    number, is_money = digits.number, digits.number.unit is not None
    magnitude = magnitude_at(text, digits.end, is_money=is_money)
    if magnitude.power:
        number, magnitude = _with_lower_places(text, number.scaled(magnitude.power), magnitude)
    after = _unit_pattern().match(text, magnitude.end)
    assert after is not None  # its last choice is empty
    word = after["latex"] or after["word"] or ""
    if after["latex"] and not magnitude.power:
        inner = magnitude_at(word, 0, is_money=is_money)
        if inner.power:
            return Written(number.scaled(inner.power), digits.start, after.end(), after.end())
        magnitude = magnitude._replace(possible=inner.possible)
    unit = "%" if after["percent"] else number.unit or after["latex"] or (unit_in(word) if word else None)
    number = number._replace(
        percent=bool(after["percent"]), unit=unit, word=word, possible_magnitudes=magnitude.possible if word else ()
    )
    return Written(number, digits.start, magnitude.end, after.end())


def _with_lower_places(text: str, number: Number, magnitude: Magnitude) -> tuple[Number, Magnitude]:
    """Chinese, Japanese and Korean go on after a magnitude: 1亿2000万 is one number."""
    while text[magnitude.end - 1] >= "\u3400" and (
        more := re.compile(r"[0-9]{1,4}(?![\d.])").match(text, magnitude.end)
    ):
        lower = magnitude_at(text, more.end())
        if lower.power >= magnitude.power:
            break
        # The last digit of 3万5 counts thousands.
        power = lower.power or (magnitude.power - 1 if len(more[0]) == 1 else 0)
        part = EXACT.scaleb(Decimal(more[0]), power)
        number = number._replace(value=EXACT.add(number.value, part.copy_sign(number.value)), step=_step(part))
        magnitude = lower
    return number, magnitude


def _in_brackets(text: str, position: int, convention: Convention) -> Written | None:
    """An accountant's negative: `$(60)` anywhere, and `(60)` or `($60)` where it is a whole cell or a stated value."""
    if "(" not in text[position : position + 5] and "（" not in text[position : position + 5]:
        return None
    opening = re.compile(rf"(?:(?P<currency>{_CURRENCY}) ?)?[(（] ?").match(text, position)
    inner = _lone_number(text, opening.end(), convention) if opening else None
    closing = re.compile(r"\.? ?[)）]").match(text, inner.stop) if inner else None
    if not (opening and inner and closing) or (inner.number.word and inner.number.unit is None):
        return None
    currency = opening["currency"]
    if currency == "$" and _is_math(text, position, closing.end()):
        return None
    whole = Written(inner.number._replace(unit=inner.number.unit or currency), position, closing.end(), closing.end())
    if not (inner.number.percent or inner.number.word):
        whole = _with_suffix(text, whole)
    if not currency and not _is_set_apart(text, position, whole):
        return None
    if text[inner.start] in _MINUS + "+＋":
        return whole
    return whole._replace(number=whole.number.negated()._replace(is_bracketed=True))


def _is_set_apart(text: str, start: int, written: Written) -> bool:
    before = text[max(start - 12, 0) : start]
    follows_number = re.search(r"[\d%] +\Z", before) and not before.endswith("   ")  # 12 (60%)
    opens = start == 0 or re.search(r"(?:[\x1f|:：=]|\.\.|  )[\s*]*\Z", before)
    if before.rstrip().endswith("=") and "," in text[start : written.end]:
        return False  # a pair: x = (1,0)
    stop = written.stop if written.number.unit else written.end
    closes = re.compile(r"[*†‡]*(?:[ \t]*(?:[\n\x1c-\x1f|]|\Z)|[.,;](?!\d)|  )").match(text, stop)
    return bool(opens and closes and not follows_number)


@cache
def _openings() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Where digits start, and what may stand before them."""
    after_tex = "|".join(rf"(?<=\\{name})" for name in _TEX_RELATIONS)
    return re.compile(r"(?=[\d.])(?<![\d_^])(?:(?<![\w.)\]])\.)?\d"), re.compile(
        rf"(?:(?<![A-Za-z\d%)\]{_MINUS}])(?:{_SIGN})|(?<![A-Za-z])|{after_tex})"
        rf"(?:(?:{_CURRENCY}){SPACE}?[{_MINUS}+＋]?)?(?P<bracket>[(（] ?(?:{_CURRENCY})? ?)?\Z"
    )


def numbers_in(text: str, convention_at: Callable[[int], DecimalMark]) -> Iterator[Written]:
    """Every number of a text that is not the tail of a word. A hyphen that joins two things is no sign."""
    (digits, lead), position = _openings(), 0
    while found := digits.search(text, position):
        at = found.start()
        convention = partial(convention_at, at)
        written, window = None, max(at - 14, position)
        while written is None and window <= at and (before := lead.search(text, window, at)):
            written, window = number_at(text, before.start(), convention), before.start() + 1
        if written is None or (text[at - 1 : at] == "." and text[at - 2 : at - 1].isalnum() and text[at - 2].isascii()):
            rest = re.compile(r"[\d.,:/-]+").match(text, at)
            position = rest.end() if rest else at + 1
        elif (end_of_name := _end_of_name(text, written)) is not None:
            position = end_of_name
        else:
            yield written
            position = written.end


def _end_of_name(text: str, written: Written) -> int | None:
    """In `PAR-2 108.6`, the space parts a name from a number, and groups no digits."""
    is_joined = text[written.start - 1 : written.start] == "-" and text[written.start - 2 : written.start - 1].isalpha()
    space = text.find(" ", written.start, written.end) if is_joined else -1
    return space if space > 0 and text[written.start : space].isdecimal() and text[space + 1].isdecimal() else None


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
    if text.isascii() and text.replace(" ", "").isalpha():
        return None  # words alone need none of the patterns compiled
    text = squeeze(text).removeprefix("'").removeprefix("\\(")
    text = re.sub(r"^[~≈*]+ ?", "", text)
    # With nothing else in the cell, a dash on either side can only be a sign.
    if dashed := re.fullmatch(rf"(?:[{_MINUS}] |--|—)(.+)|(.*[\d%]) ?[{_MINUS}]", text):
        number = _leading_number(dashed[1] or dashed[2], convention)
        return number.negated() if number and number.value >= 0 else None
    if bracketed := re.fullmatch(r"\(([^()]+)\)", text):
        return _leading_number(text, convention) or _leading_number(bracketed[1], convention)
    return _leading_number(text, convention)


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
    word = fold(text.strip())
    return word in MISSING_WORDS or not word.strip("-–—−?.无")


def decimal_mark(text: str) -> DecimalMark:
    """The mark that the unambiguous numbers in a text use."""
    return voted_mark(mark_votes(text))


def mark_votes(text: str) -> dict[str, int]:
    """How many numbers speak for each mark. Section numbers and pairs such as (1,0) are no evidence."""
    votes = {".": 0, ",": 0}
    for match in re.compile(r"(?<![\w.,])\d++(?:[.,]\d++)++").finditer(text, 0, MARK_SAMPLE):
        token, before, after = match[0], text[match.start() - 1 : match.start()], text[match.end() : match.end() + 2]
        if before in ("", "\n", "\v") and re.fullmatch(r"\d\d?\.\d\d?", token) and re.fullmatch(r" [^\W\d]|\. ", after):
            continue
        if "," in token and before in ("(", "[", "{") and after[:1] in (")", "]", "}"):
            continue
        readings = _readings(token, lambda: "mixed")
        if len(readings) == 1:
            last = "." if token.rfind(".") > token.rfind(",") else ","
            votes[last if "." in readings[0] else ".,".replace(last, "")] += 1
    return votes


def voted_mark(votes: Mapping[str, int]) -> DecimalMark:
    if votes["."] > 3 * votes[","]:
        return "point"
    if votes[","] > 3 * votes["."]:
        return "comma"
    return "mixed" if votes[","] else "unknown"
