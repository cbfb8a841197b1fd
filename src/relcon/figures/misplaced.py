"""Figures that are in the data, but that the figures around them show to stand in the wrong place."""

from __future__ import annotations

from collections.abc import Iterable

from relcon.figures.find import Mention
from relcon.figures.ledger import Ledger
from relcon.figures.scales import PLAIN


def doubt_parts_above_wholes(mentions: Iterable[Mention], ledger: Ledger) -> None:
    """In `900 of 40 requests` both may be in the data, and yet they have changed places."""
    for whole in mentions:
        part = whole.previous
        if not part or whole.joint != "/" or not whole.figure.before.endswith(" of"):
            continue
        if part.unit == whole.unit == PLAIN and part.figure.number.value > whole.figure.number.value:
            for one in (part, whole):
                if ledger.leaf(one) is not None and ledger.links[one].fits:
                    ledger.doubt(one)
