"""How likely a figure is to meet a value by accident."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

from relcon.figures.records import Figure

# The share of unrelated values, of like size, that differ from a figure in one digit only, by its count of digits.
_SLIP_ODDS = (1.0, 1.0, 0.25, 0.04, 0.006)
_LONGEST = 1e15  # steps of its last digit that a float can tell apart
_SLACK = 1e-12  # floats only propose; the exact comparison comes later


def span(figure: Figure) -> tuple[float, float]:
    """The values that round to a figure, even if it is a bound."""
    low, high = figure.interval
    if low is None or high is None:
        low, high = figure.number.value - figure.number.step / 2, figure.number.value + figure.number.step / 2
    margin = abs(float(high)) * _SLACK
    return float(low) - margin, float(high) + margin


def neighbourhood(figure: Figure) -> tuple[float, float]:
    """The sizes that are like a figure's: within half of it, or five steps of its last digit."""
    size = abs(float(figure.number.value))
    reach = max(size / 2, 5 * float(figure.number.step))
    return size - reach, size + reach


def digits(figure: Figure) -> int:
    """How many digits tell something: three in 0.0123 and in 1.20, and one in 500 and in 1.00."""
    return _digits(figure.number.value, figure.number.step)


@lru_cache(maxsize=4096)
def _digits(value: Decimal, step: Decimal) -> int:
    shown, is_whole = str(int(abs(value) / step)), value == value.to_integral_value()
    return len(shown.rstrip("0") if is_whole and (step >= 1 or len(shown.rstrip("0")) < 2) else shown)


@lru_cache(maxsize=4096)
def stored_digits(value: float) -> int:
    return len(f"{abs(value):.6e}".partition("e")[0].replace(".", "").strip("0"))


def telling(value: float) -> float:
    """How far a value shows itself to be a result and no setting: 1 for 0.786, a half for 412, none for 60 or 128."""
    if stored_digits(value) < 3 or (value.is_integer() and int(value).bit_count() == 1):
        return 0
    return 0.5 if value.is_integer() and stored_digits(value) < 5 else 1


def odds(figure: Figure) -> float:
    """The chance that one unrelated value of like size gives the figure. Round numbers are met far more often."""
    if figure.number.value in (0, 1) and figure.number.step == 1:
        return 0.5
    low, high = span(figure)
    least, most = neighbourhood(figure)
    return max((high - low) / (most - least or 1), 10.0 ** -digits(figure))


def slip_odds(figure: Figure) -> float:
    return _SLIP_ODDS[min(digits(figure), len(_SLIP_ODDS) - 1)]


@lru_cache(maxsize=256)
def _slips_of(digits: int) -> frozenset[int]:
    """The numbers as long as one that differ from it in one digit, or in two that have changed places."""
    shown = str(digits)
    changed = (f"{shown[:at]}{digit}{shown[at + 1 :]}" for at in range(len(shown)) for digit in range(10))
    turned = (f"{shown[:at]}{shown[at + 1]}{shown[at]}{shown[at + 2 :]}" for at in range(len(shown) - 1))
    return frozenset(int(one) for one in (*changed, *turned) if one[0] != "0" or one == "0") - {digits}


def slip_test(figure: Figure) -> Callable[[float], bool]:
    """Whether a value gives the figure but for its sign, one digit, or two that have changed places."""
    step, is_negative = float(figure.number.step), figure.number.value < 0
    shown = int(abs(figure.number.value) / figure.number.step)
    slips = _slips_of(shown) if shown < _LONGEST else frozenset()

    def test(value: float) -> bool:
        if not step or not (steps := abs(value / step)) < _LONGEST:
            return False
        if 0 < steps < 0.1:
            return False  # far too small to be shown so, and no 0 with a digit changed
        below, above = int(steps + 0.499999), int(steps + 0.500001)
        return shown in (below, above) if (value < 0) != is_negative else below in slips or above in slips

    return test


def is_slip(figure: Figure, value: float) -> bool:
    return slip_test(figure)(value)
