"""Sorts the cells of a column by their shape, which is all but their digits, so that one of each need be read.

`$1,204.50` and `$9,871.13` have one shape. Whatever the reader of numbers makes of the first, with its sign, separators
and unit, it makes of the second with other digits. So no rule about how numbers are written is repeated here.
"""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relcon.documents.ledger.packed import DIGITS_END, Flags, Integers

UNSORTED = 0  # the kind of a cell that must be read by itself
_LONGEST = 40
_MOST_SHAPES = 120
_ZERO = ord("0")
# An exponent, or a sign such as ½ or ², gives some digits another meaning.
_EXPONENT = r"[\d.][eE][-+−–]?\d|\^|\*\*"


class Shapes(NamedTuple):
    kinds: NDArray[np.uint8]  # of each cell
    digits: Integers  # of each cell, as one whole number
    firsts: dict[int, int]  # the first row of each kind


def shapes_of(data: NDArray[np.uint8], starts: Integers, ends: Integers) -> Shapes:
    lengths = np.minimum(ends - starts, _LONGEST + 1).astype(np.uint8)
    is_left = lengths <= _LONGEST
    # Each row of `shapes` has one character of every cell.
    shapes = np.empty((min(int(lengths.max(initial=0)), _LONGEST), len(starts)), np.uint8)
    digits, has_digit = np.zeros(len(starts), np.int64), np.zeros(len(starts), np.bool_)
    starts = np.ascontiguousarray(starts)
    for position, shape in enumerate(shapes):
        data[position:].take(starts, out=shape, mode="clip")
        shape *= lengths > position
        digit = shape - _ZERO
        is_digit = digit < 10
        digit *= is_digit
        if position >= 18:
            is_left &= (digits < DIGITS_END // 10) | ~is_digit
        digits *= is_digit * np.uint8(9) + 1
        digits += digit
        # Every digit becomes 1 but for a leading zero, since `0,123` is not written as `1,234` is.
        shape -= digit
        shape += is_digit & (has_digit | (digit > 0))
        has_digit |= is_digit
    kinds, firsts = _sorted(shapes, lengths, is_left)
    return Shapes(kinds, digits, firsts)


def _sorted(
    shapes: NDArray[np.uint8], lengths: NDArray[np.uint8], is_left: Flags
) -> tuple[NDArray[np.uint8], dict[int, int]]:
    kinds, firsts = np.zeros(len(lengths), np.uint8), {}
    for kind in range(1, _MOST_SHAPES):
        if not is_left.any():
            break
        first = firsts[kind] = int(is_left.argmax())
        is_alike = is_left & (lengths == lengths[first])
        for shape in shapes[: lengths[first]]:
            is_alike &= shape == shape[first]
        kinds += is_alike * np.uint8(kind)
        is_left &= ~is_alike
    return kinds, firsts


def depends_on_digits(text: str) -> bool:
    """Whether a cell of this shape might be read in another way with other digits."""
    has_numerals = not text.isascii() and any(sign.isnumeric() and not sign.isascii() for sign in text)
    return has_numerals or re.search(_EXPONENT, text) is not None


def is_one_number(text: str) -> bool:
    """Whether all the digits of a cell stand together, unlike those of `60 / 100`."""
    return re.fullmatch(r"\D*\d+(?:[.,'’\s]\d+)*\D*", text) is not None
