"""Two figures of a sentence that are both in the data, and stand in an order that its words rule out."""

from __future__ import annotations

import re
from collections.abc import Iterable

from relcon.figures import words
from relcon.figures.clauses import last_word
from relcon.figures.find import Mention
from relcon.figures.ledger import Ledger
from relcon.figures.scales import PLAIN

_CONTRAST = r"(?:[\w-]+ ){1,4}than (?:[\w'-]+ ){1,4}\($"  # higher accuracy than the baseline (


def doubt_disorder(mentions: Iterable[Mention], ledger: Ledger) -> None:
    for second in mentions:
        if (first := second.previous) and not second.table:
            is_pair = _is_part_above_whole(first, second) or _runs_backwards(first, second)
            doubted = (first, second) if is_pair else (second,) if _is_its_start(first, second, ledger) else ()
            for one in filter(ledger.is_right, doubted):
                ledger.doubt(one)


def _is_part_above_whole(part: Mention, whole: Mention) -> bool:
    """As in `900 of 40 requests`."""
    is_fraction = whole.joint == "/" and whole.figure.before.endswith(" of") and part.unit == whole.unit == PLAIN
    return is_fraction and part.figure.number.value > whole.figure.number.value


def _runs_backwards(first: Mention, second: Mention) -> bool:
    """As in "grew from 17 to 13", or "higher than B (81 vs. 83)"."""
    start, end = first.figure.number.value, second.figure.number.value
    if first.unit != second.unit or min(start, end) < 0:
        return False
    before, joint = first.figure.before, last_word(second.figure.before)
    if joint == "to" and last_word(before) == "from":
        verb = last_word(before.rpartition("from")[0])
        return verb in (words.RISING if end < start else words.FALLING if end > start else ())
    contrast = re.findall(r"\w+", found[0]) if joint == "vs" and (found := re.search(_CONTRAST, before)) else ()
    return not (words.MORE if start < end else words.LESS if start > end else frozenset()).isdisjoint(contrast)


def _is_its_start(change: Mention, value: Mention, ledger: Ledger) -> bool:
    """In "rose 11% to 4.2", the second is not the value from which it rose."""
    is_change = change.figure.number.percent and last_word(change.figure.before) in words.RISING | words.FALLING
    start = ledger.operands.get(change, (None, None))[1] if is_change and ledger.is_right(change) else None
    return start is not None and start == ledger.leaf(value) and last_word(value.figure.before) == "to"
