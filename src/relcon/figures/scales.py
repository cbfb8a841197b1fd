"""Units, and the factors that may lie between a stored value and the figure that shows it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache

from relcon.documents.magnitudes import magnitude_named
from relcon.documents.units import CURRENCY_CODES
from relcon.figures.records import Call, Expression


@dataclass(frozen=True, eq=False, slots=True)
class Unit:
    """Made by `unit_for`, so that equal units are one object and compare fast."""

    kind: str  # time, bytes, rate, percent, an SI symbol, or nothing for a plain or unknown quantity
    sizes: tuple[Fraction, ...]  # in the kind's base unit; a KB is 1000 or 1024 bytes
    size: float  # the first of them
    guess: Unit | None = None  # of a plain value: what a letter such as the `t` of `co2_t`, or an outer key, suggests

    @property
    def is_plain(self) -> bool:
        return self is PLAIN or self.guess is not None


@cache
def _made(kind: str, sizes: tuple[Fraction, ...]) -> Unit:
    return Unit(kind, sizes, float(sizes[0]))


def unit_for(kind: str = "", sizes: tuple[Fraction, ...] = (Fraction(1),)) -> Unit:
    return _made(kind, sizes)


@cache
def guessed(unit: Unit) -> Unit:
    """A plain number that may be in some unit. It converts as that unit does, and rules no other out."""
    return Unit("", (Fraction(1),), 1.0, unit) if unit.kind not in ("", "percent") else PLAIN


PLAIN, PERCENT, SECOND, MULTIPLE = unit_for(), unit_for("percent"), unit_for("time"), unit_for("multiple")

_THOUSAND = Fraction(1000)
_PREFIXES = {"n": -3, "u": -2, "μ": -2, "m": -1, "": 0, "k": 1, "K": 1, "M": 2, "G": 3, "T": 4}
_SI_SYMBOLS = "g|m|L|Wh|W|J|eV|Hz|Pa|V|Ah|A|t"
_SI_NAMES = "gram:g tonne:t metre:m meter:m litre:L liter:L watt:W joule:J volt:V hertz:Hz"
_SPELT_OUT = {
    prefix + name: letter + symbol
    for name, symbol in (one.split(":") for one in _SI_NAMES.split())
    for prefix, letter in (("", ""), ("nano", "n"), ("micro", "μ"), ("milli", "m"), ("kilo", "k"), ("mega", "M"))
}
_OTHER_UNITS = {
    "cm": ("m", Fraction(1, 100)),
    "Å Å angstrom": ("m", Fraction(1, 10**10)),
    "kcal": ("J", Fraction(4184)),
    "¢ cent cents": ("", Fraction(1, 100)),
    "‰": ("", Fraction(1, 1000)),
    "ppm": ("", Fraction(1, 10**6)),
}
_OTHERS = {name: unit_for(kind, (size,)) for names, (kind, size) in _OTHER_UNITS.items() for name in names.split()}
# Keys are written in lower case, which leaves milli and mega open. The likelier comes first.
_IN_LOWER_CASE = (
    "Wh kWh MWh GWh TWh mWh kW MW GW mW uW kJ mJ MJ GJ uJ nJ keV meV MeV GeV TeV Hz kHz MHz GHz THz "
    "kPa MPa GPa mV kV uV mAh mL uL"
)
# The last word of a key that may be its unit, and may as well be a minimum, a mean or an index.
_GUESSES = {"t": "t", "kt": "kt", "mt": "Mt", "gt": "Gt", "g": "g", "m": "m", "l": "L", "w": "W", "j": "J", "v": "V"}
_GUESSES |= {"ev": "eV", "pa": "Pa", "ah": "Ah", "ma": "mA", "b": "B", "h": "h", "min": "min", "a": "Å", "ang": "Å"}
_DAY = 86400
_LONG_TIMES = {"d": _DAY, "day": _DAY, "days": _DAY}
_PER = r"(?i)\s+per\s+|\s*/\s*|(?:(?<=\bops|\breq|\btok)|(?<=\b[kmg]b)|(?<=\b[kmg]ib)|(?<=\btokens)) (?=s(?:ec)?\b)"
_OF_NO_UNIT = ("ratio", "frac", "fraction", "share", "speedup")  # `bytes_ratio` is in no bytes
_TIMES = {
    "ps": _THOUSAND**-4,
    "ns nsec nanos nanosecond 纳秒": _THOUSAND**-3,
    "us μs usec micros microsecond 微秒": _THOUSAND**-2,
    "ms msec millis millisecond millisekunden 毫秒": 1 / _THOUSAND,
    "s sec second sekunden 秒": Fraction(1),
    "min minute minuten 分钟": Fraction(60),
    "h hr hour stunden 小时": Fraction(3600),
}
_SECONDS = {name: size for names, size in _TIMES.items() for name in names.split()}
# The units in which a value that names none is commonly stored.
_USUAL_SIZES = {
    "time": tuple(_THOUSAND**-power for power in range(4)),
    "bytes": (Fraction(1), _THOUSAND, Fraction(1024)),
    "g": (_THOUSAND,),
}


@lru_cache(maxsize=4096)
def unit_of(word: str) -> Unit | None:
    """The unit that a word such as `ms`, `MiB`, `ns/op` or `Mops/s` is."""
    top, _, bottom = word.replace("µ", "μ").partition("/")
    if top.lower() in ("%", "pct", "percent", "percentage", "prozent"):
        return PERCENT
    if top.lower() in ("rps", "qps", "tps", "fps"):
        return unit_for("rate")
    if found := re.fullmatch(r"([KMGT]?)(?:FL|I)?OP(?:S|/S|/SEC)", word.upper()) if word.lower() != "ops" else None:
        return unit_for("rate", (_THOUSAND ** _PREFIXES[found[1]],))
    unit = _simple_unit(top)
    if period := _seconds(bottom):
        if unit is None:
            counted = re.fullmatch(r"([kKMG]?) ?(?:[a-z]+)?|\w+", top)
            unit = unit_for("rate", (_THOUSAND ** _PREFIXES[(counted and counted[1]) or ""],))
        return unit_for(
            "rate" if unit.kind == "rate" else unit.kind + "/s", tuple(size / period for size in unit.sizes)
        )
    return unit


def _seconds(word: str) -> Fraction | None:
    return _SECONDS.get(word) or (_SECONDS.get(word.lower().removesuffix("s")) if len(word) > 2 else None)


def _simple_unit(word: str) -> Unit | None:
    if size := _seconds(word):
        return unit_for("time", (size,))
    if found := re.fullmatch(r"(?i:([kmgt])(i?)b|(kilo|mega|giga)?bytes?)|B", word):
        power = _PREFIXES[(found[1] or found[3] or "")[:1].upper()]
        binary = Fraction(1024) ** power
        return unit_for("bytes", (binary,) if found[2] or not power else (_THOUSAND**power, binary))
    if found := re.fullmatch(r"([kKMGT]?)bits?|([kKMGT]?)bps|([kmg])bps", word):
        size = _THOUSAND ** _PREFIXES[(found[1] or found[2] or found[3] or "").upper()]
        if found[3]:  # a key in lower case may mean bytes too
            return unit_for("bytes/s", (size / 8, size, Fraction(1024) ** _PREFIXES[found[3].upper()]))
        return unit_for("bytes/s" if word.endswith("bps") else "bytes", (size / 8,)) if word != "bps" else None
    if word in _OTHERS:
        return _OTHERS[word]
    if found := re.fullmatch(rf"([nuμmkMGT]?)({_SI_SYMBOLS})", _SPELT_OUT.get(word.removesuffix("s"), word)):
        size = _THOUSAND ** _PREFIXES[found[1]]
        return unit_for("g", (size * 10**6,)) if found[2] == "t" else unit_for(found[2], (size,))
    return None


def _unit_in_lower_case(word: str) -> Unit | None:
    if found := re.fullmatch(r"([kmg]i?b)(?:s|sec)|([kmg]ib)ps", word):
        return unit_of(f"{found[1] or found[2]}/s")
    units = [unit for symbol in _IN_LOWER_CASE.split() if symbol.lower() == word and (unit := unit_of(symbol))]
    return unit_for(units[0].kind, tuple(unit.sizes[0] for unit in units)) if units else None


@lru_cache(maxsize=4096)
def unit_suggested(key: str) -> Unit:
    """What a key that names no unit for sure may be in, as `co2_t` may be in tonnes."""
    last = found[1].lower() if (found := re.search(r"[^\W_][_ ]([A-Za-z]{1,4})$", key)) else ""
    if last in _LONG_TIMES:
        return guessed(unit_for("time", (Fraction(_LONG_TIMES[last]),)))
    return guessed(unit_of(_GUESSES.get(last, "")) or PLAIN)


@lru_cache(maxsize=4096)
def unit_named(name: str) -> tuple[Unit, str]:
    """The unit that a heading or a key such as `Time (ms)` or `rss_kb` gives its numbers, and the word for it."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_", " ", name)
    spaced = re.sub(_PER, "/", spaced)
    power = magnitude_named(name)
    found = list(re.finditer(r"[%‰¢]|(?:[$€£]/)?[^\W\d]+(?:/[^\W\d]+)?", spaced.replace("¢/", "¢ ")))
    is_price = any(match[0].upper() in CURRENCY_CODES for match in found[:-1])  # `usd_mwh` is in no MWh
    if len(found) > 1 and "_" in name and (is_price or found[-1][0] in _OF_NO_UNIT):
        found = [match for match in found if unit_of(match[0]) == PERCENT]
    if any(match[0] == "¢" for match in found):
        return _OTHERS["¢"], ""
    for match in reversed(found):
        word, is_bracketed = match[0], spaced[: match.start()].endswith(("(", "[", "（", "in "))
        is_last = match is found[-1] and (len(found) > 1 or len(word) > 1)
        if word == "%" and spaced[: match.start()][-1:].isdigit():
            continue  # 95% CI
        if not is_bracketed and (word.lower() == "min" or (len(word) == 1 and word not in "s%‰")):
            continue  # a minimum, or a letter that names something
        if is_bracketed or is_last or len(word) > 1 or word == "%":
            unit = unit_of(word) or (unit_of(word.lower()) if word.istitle() and is_last and len(word) > 1 else None)
            if not unit and word.islower() and (is_bracketed or match is not found[0] or len(word) > 2):
                unit = _unit_in_lower_case(word)
            if "/" in word and not unit:
                unit = unit_of(word.partition("/")[2]) if word.lower().startswith("time/") else None
            if unit and not (power and len(word) == 1):
                return magnified(unit, power), word
    return magnified(PLAIN, power), ""


def magnified(unit: Unit, power: int) -> Unit:
    return unit_for(unit.kind, tuple(size * Fraction(10) ** power for size in unit.sizes)) if power else unit


@lru_cache(maxsize=4096)
def factors(shown: Unit, stored: Unit, in_table: bool) -> tuple[Fraction, ...]:
    """What a stored value may be multiplied by, likeliest first. Nothing if the units measure different things."""
    one = Fraction(1)
    if stored.guess:
        as_guessed = factors(shown, stored.guess, in_table) if shown.kind == stored.guess.kind else ()
        return tuple(dict.fromkeys((*as_guessed, *factors(shown, PLAIN, in_table))))
    converted = [size / shown_size for shown_size in shown.sizes for size in stored.sizes]
    if len(shown.sizes) == len(stored.sizes) > 1:  # a report and its data count a KB alike
        converted = [size / shown_size for shown_size, size in zip(shown.sizes, stored.sizes, strict=True)]
    if shown.kind and stored.kind:
        found = converted if shown.kind == stored.kind else []
    elif shown == PERCENT:
        found = [Fraction(100), one]
    elif stored == PERCENT:
        found = [one, one / 100 / (shown.sizes[0] if shown.size < 1 and not shown.kind else one)]
    elif shown.kind and shown != MULTIPLE:
        usual = _USUAL_SIZES.get(shown.kind.removesuffix("/s"), ())
        found = [one, *converted, *(size / shown_size for size in usual for shown_size in shown.sizes)]
        if stored == PLAIN and shown.size >= 1e6:  # GB from MB, and GWh from MWh
            found += [1 / _THOUSAND, *([Fraction(1, 1024)] if shown.kind.startswith("bytes") else [])]
    else:
        found = [*converted, one] if PLAIN in (shown, stored) else converted
        if in_table and shown == PLAIN:  # a table may leave its unit to the caption
            found += [_THOUSAND**power for power in (1, -1, 2, -2)] if stored.kind else [Fraction(100)]
    return tuple(dict.fromkeys(found))


def scaled(expression: Expression, factor: Fraction) -> Expression:
    if factor.numerator != 1:
        expression = Call("*", (expression, Decimal(factor.numerator)))
    return expression if factor.denominator == 1 else Call("/", (expression, Decimal(factor.denominator)))
