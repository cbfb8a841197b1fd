"""Spellings of one unit. Units are compared, never converted."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

from relcon.documents.numbers import Number

_SPELLINGS = (
    "% percent pct; $ usd us$ dollar 美元; € eur euro 欧元; £ gbp; °C celsius degc; °F fahrenheit degf; K kelvin; "
    "kg kilogram 公斤 千克; g gram 克; mg milligram 毫克; μg microgram ug 微克; t tonne 吨; lb lbs; "
    "km kilometre kilometer 公里 千米; m metre meter 米; cm centimetre centimeter 厘米; mm millimetre millimeter 毫米; "
    "mi mile; L l litre liter 升; mL ml millilitre milliliter 毫升; W watt; kW kilowatt; kWh 千瓦时; "
    "s sec second 秒; ms millisecond; min minute 分钟; h hr hour 小时; day 天; week; month; yr year; B byte"
)


@lru_cache(maxsize=256)
def _symbol(unit: str) -> str:
    unit = normalize("NFKC", unit)
    word = unit.lower().removesuffix("s") if len(unit) > 3 else unit.lower()
    for symbol, *others in map(str.split, _SPELLINGS.split(";")):
        if word in others or (len(unit) > 3 and word == symbol):
            return symbol
    return unit


def unit_of(number: Number, declared: Iterable[str] = ()) -> str | None:
    """The unit of a number, in the declared spelling that means the same, or else as its symbol."""
    symbol = _symbol(number.unit or number.word)
    if number.unit is None and (len(number.word) <= 3 or symbol == number.word):
        return None
    return next((spelling for spelling in declared if _symbol(spelling) == symbol), symbol)
