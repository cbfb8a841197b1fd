"""Words and letters that multiply the number before them, as powers of ten."""

import re
from typing import NamedTuple

from relcon.documents.marks import SPACE
from relcon.documents.units import CURRENCY_CODES, CURRENCY_SIGNS, is_currency

_NAMES = {
    2: "hundred hundreds hundert",
    3: "thousand thousands thous tausend tsd mille milliers mila duizend tusen tusind tusinde tys tysięcy tysiące tis "
    "tisíc tuhatta ezer ribu nghìn ngàn тыс тысяча тысячи тысяч тис ألف آلاف हज़ार हजार",
    5: "lakh lakhs lac lacs लाख",
    6: "million millions mn mln mio mill millionen millón millon millones milhão milhões milione milioni miljoen "
    "miljon miljoner millioner milion miliony milionów milionů miljoonaa millió milyon juta triệu млн миллион "
    "миллиона миллионов مليون ملايين",
    7: "crore crores करोड़",
    9: "billion billions bn bln milliard milliards milliarde milliarden mrd mld mds miliardo miliardi bilhão bilhões "
    "miljard miljarder milliarder miliard miliardy miliardów miljardia milyar miliar tỷ млрд миллиард миллиарда "
    "миллиардов مليار",
    12: "trillion trillions tn trn billionen billón billones trilhão trilhões triliun трлн триллион триллиона "
    "триллионов",
    15: "quadrillion quadrillions",
}
_POWERS = {name: power for power, names in _NAMES.items() for name in names.split()}
# These also spell units or symbols, such as kelvin, molar and bytes. Beside a currency they can only multiply.
_LETTERS = {"k": 3, "m": 6, "mm": 6, "b": 9, "bil": 9, "md": 9, "t": 12, "bio": 12, "cr": 7}
_SPELT_AS_UNITS = ("mN", "MN", "Mn", "TN")
_UNDECIDED = {"mil": (3, 6), "grand": (3,), "G": (9,), "兆": (6, 12), "조": (12,)}
_HAN = {"十": 1, "百": 2, "千": 3, "万": 4, "萬": 4, "亿": 8, "億": 8, "백": 2, "천": 3, "만": 4, "억": 8}

# 千克 is a kilogram and 百分点 a percentage point. 多 and 余 say "and a bit".
_HAN_RUN = rf"{SPACE}?[多余餘]?((?:[十万萬亿億백천만억]|百(?![分帕])|千(?![克米瓦卡焦伏帕赫分字]))++)"
_WORD = rf"(?:\*\*|[$+])?(?P<gap>(?:{SPACE}|[\n~-]|\\[,; ]){{0,3}})(?P<word>(?:[^\W\d_²³]|[\u0900-\u0963])++)"


class Magnitude(NamedTuple):
    power: int
    end: int
    possible: tuple[int, ...] = ()  # what the word at `end` stands for, if it is no unit


def magnitude_at(text: str, position: int, *, is_money: bool = False) -> Magnitude:
    """What multiplies a number whose digits end at `position`. Several words multiply together: `2 lakh crore`."""
    if not text[position : position + 2].isascii() and (han := re.compile(_HAN_RUN).match(text, position)):
        return Magnitude(sum(map(_HAN.__getitem__, han[1])), han.end())
    power = 0
    while match := re.compile(_WORD).match(text, position):
        word = match["word"]
        if word == "mil" and text.startswith((" millones", " milhões"), match.end()):
            power, position = power + 3, match.end()
        elif word.lower() in _POWERS and (is_money or word not in _SPELT_AS_UNITS):
            power, position = power + _POWERS[word.lower()], match.end()
            is_abbreviated = len(word) <= 4 and re.compile(r"\. ?(\w+|\S)").match(text, position)
            position += bool(is_abbreviated and is_currency(is_abbreviated[1]))  # 60 Mio. €
        elif power:
            break
        else:
            return _abbreviated(text, match, is_money)
    return Magnitude(power, position)


def _abbreviated(text: str, match: re.Match[str], is_money: bool) -> Magnitude:
    word, is_attached = match["word"], not match["gap"]
    nothing = Magnitude(0, match.start())
    if "\n" in match["gap"] or match["gap"].startswith("  "):
        return nothing  # the next line or column
    if word[0] in "kKMmT" and word[1:] in CURRENCY_CODES:
        return Magnitude(6 if word[0] in "Mm" else 3, match.start("word") + 1)  # TEUR is Tausend Euro
    if word[0] in "兆조":
        is_sum = is_currency(word[1:2])
        return Magnitude(12, match.start("word") + 1) if is_sum else nothing._replace(possible=_UNDECIDED[word[0]])
    if word.lower() not in _LETTERS:
        return nothing._replace(possible=_UNDECIDED.get(word, (6,) if word == "Mn" else ()))
    if re.compile(r"[_⊙☉\d²³^]|-[^\W\d]{2}").match(text, match.end()) and not is_attached:
        return nothing  # part of a name or a symbol: M_\odot, T-shirts
    after = re.compile(rf"(\.? ?)([{CURRENCY_SIGNS}]|[A-Z]{{3}}\b)(?! ?\d)").match(text, match.end())
    is_before_currency = after is not None and is_currency(after[2]) and (after[2] != "$" or not _closes_math(match))
    if after and is_before_currency and word == "T" and after[0] == "€":
        return Magnitude(3, match.end())
    if is_money or is_before_currency or (word == "k" and is_attached):
        has_dot = after is not None and is_before_currency and after[1].startswith(".")
        return Magnitude(_LETTERS[word.lower()], match.end() + has_dot)
    is_surely_unit = word in ("mm", "mM", "Mm", "t") or (word == "m" and not is_attached)
    return nothing if is_surely_unit else nothing._replace(possible=(_LETTERS[word.lower()],))


def _closes_math(match: re.Match[str]) -> bool:
    line = match.string[max(match.start() - 200, 0) : match.start()].rpartition("\n")[2]
    return len(re.findall(r"(?<![kMB])\$", line)) % 2 == 1


def magnitude_named(name: str) -> int:
    """The power of ten that a heading or a unit gives its numbers: `Revenue ($M)`, `in thousands`, `万元`. Or 0."""
    if re.search(r"(?<![\d.,])['’]?000s?\b", name):
        return 3
    is_money = any(map(is_currency, re.findall(r"[^\W\d_]+|\S", name)))
    if han := re.search(r"[十百千万萬亿億]+(?=[美欧港日]?[元円人吨股]|\b)", name):
        return magnitude_at(name, han.start()).power
    words = re.finditer(r"[A-Za-zÀ-ӿ]+", name)
    powers = (magnitude_at(name, word.start(), is_money=is_money).power for word in words if is_money or word[0] != "k")
    return next(filter(None, powers), 0)
