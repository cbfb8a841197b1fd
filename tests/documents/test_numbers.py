from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relcon.documents.numbers import decimal_mark, read_number


@pytest.mark.parametrize(
    ("text", "value", "step", "unit"),
    [
        ("60/100", "60", "1", None),
        ("60 out of 100", "60", "1", None),
        ("15.660", "15.66", "0.001", None),
        (".5", "0.5", "0.1", None),
        ("1,234,567.8", "1234567.8", "0.1", None),
        ("1.234.567,8", "1234567.8", "0.1", None),
        ("1\u202f234,5", "1234.5", "0.1", None),
        ("1'234", "1234", "1", None),
        ("12,34,567", "1234567", "1", None),
        ("0,725", "0.725", "0.001", None),
        ("−3", "-3", "1", None),
        ("(60)", "-60", "1", None),
        ("６０．５％", "60.5", "0.1", "%"),
        ("60 percent", "60", "1", "%"),
        ("1.2e3", "1200", "100", None),
        ("3.7×10^7", "3.7e7", "1e6", None),
        ("3.7 x 10⁻⁷ m", "3.7e-7", "1e-8", "m"),
        (r"$1.47\times10^{-13}\,\mathrm{eV}$", "1.47e-13", "1e-15", "eV"),
        (r"\(3.73\times10^7\)", "3.73e7", "1e5", None),
        ("10^3", "1000", "1000", None),
        ("-$1,234.50", "-1234.5", "0.01", "$"),
        ("12,5 €", "12.5", "0.1", "€"),
        ("$1.2M", "1.2e6", "1e5", "$"),
        ("1.2 million", "1.2e6", "1e5", None),
        ("3.5万元", "35000", "1000", "元"),
        ("5 µg/L", "5", "1", "μg/L"),
        ("12 GWh", "12", "1", "GWh"),
        ("60 points", "60", "1", None),
        ("15.66 ± 1.49", "15.66", "0.01", None),
    ],
)
def test_forms(text, value, step, unit):
    number = read_number(text)
    assert (number.value, number.step, number.unit) == (Decimal(value), Decimal(step), unit)
    assert number.alternative is None
    assert number.percent == (unit == "%")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "N/A",
        "2026-07-01",
        "1/2/2026",
        "12:30",
        "1.2.3",
        "1,2,3",
        "10-20",
        "20+5",
        "< 5",
        "1e9999",
        "9" * 2000,
        "5 or 6",
        "0x1F",
    ],
)
def test_not_one_number(text):
    assert read_number(text) is None


@pytest.mark.parametrize(
    ("context", "comma", "point"),
    [
        ("", {"1234", "1.234"}, {"1.234"}),
        ("costs 2.5", {"1234"}, {"1.234"}),
        ("sold 1,000,000", {"1234"}, {"1.234"}),
        ("kostet 2,5", {"1.234"}, {"1234"}),
        ("\n3.1 Ergebnis am 01.02.2026: 2,5", {"1.234"}, {"1234"}),
        ("modes (1,0) and 2.5", {"1234"}, {"1.234"}),
        ("both 2,5 and 2.5", {"1234", "1.234"}, {"1234", "1.234"}),
    ],
)
def test_three_digits_after_a_mark_are_settled_only_by_the_document(context, comma, point):
    for text, expected in (("1,234", comma), ("1.234", point)):
        number = read_number(text, lambda: decimal_mark(context))
        assert {str(value) for value in (number.value, number.alternative) if value} == expected


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(-(10**40), 10**40), st.integers(0, 8), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_locale_round_trips(digits, places, separators):
    value = Decimal(f"{digits}e-{places}")
    text = f"{value:,f}".translate(str.maketrans(",.", separators))
    number = read_number(text, lambda: "comma" if separators[1] == "," else "point")
    assert (number.value, number.step) == (value, Decimal(f"1e-{places}"))
