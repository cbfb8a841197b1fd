"""The ends of a confidence interval, from the standard error that stands beside the estimate's source."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from relcon.figures import chance, words
from relcon.figures.context import says
from relcon.figures.find import Mention
from relcon.figures.ledger import Ledger
from relcon.figures.names import spelt
from relcon.figures.records import Call, Expression
from relcon.figures.spreads import Z_95, twins

_LEVELS = {"90": Decimal("1.645"), "99": Decimal("2.576")}


def _options(lower: Mention, ledger: Ledger) -> Iterator[tuple[list[Expression], Fraction]]:
    """Both ends, and their scale. Those of an odds ratio are the exponents of those of its coefficient."""
    index, centre = ledger.index, lower.previous
    if centre and centre.figure.text in ("95", *_LEVELS):
        centre = centre.previous
    if not centre or not ledger.is_right(centre):
        return
    link = ledger.links[centre]
    is_exponent = isinstance(link.base, Call) and link.base.function == "exp"
    leaf = ledger.operands.get(centre, (None, None))[0] if is_exponent else link.leaf
    z = next((z for level, z in _LEVELS.items() if f"{level}%" in lower.figure.before[-30:]), Z_95)
    for twin in twins(index, leaf) if leaf is not None else ():
        if leaf is not None and not spelt(words.STANDARD_ERRORS).isdisjoint(index.words(twin)):
            margin = Call("*", (index.expression(twin), z))
            ends: list[Expression] = [Call(sign, (index.expression(leaf), margin)) for sign in "-+"]
            yield [Call("exp", (end,)) for end in ends] if is_exponent else ends, link.factor


def tie_intervals(mentions: Sequence[Mention], ledger: Ledger) -> None:
    """One end that is right shows how the other was worked out, which is then held to that."""
    for upper in mentions:
        lower = upper.previous
        if not lower or upper.joint != "range" or upper.table or (ledger.is_right(lower) and ledger.is_right(upper)):
            continue
        for ends, factor in _options(lower, ledger) if says(lower.figure.before[-30:], words.INTERVALS) else ():
            values = [(ledger.value(end) or 0) * float(factor) for end in ends]
            spans = [chance.span(one.figure) for one in (lower, upper)]
            fits = [low <= value <= high for (low, high), value in zip(spans, values, strict=True)]
            slips = [chance.is_slip(one.figure, value) for one, value in zip((lower, upper), values, strict=True)]
            for one, end, is_near in zip((lower, upper), ends, map(max, fits, slips), strict=True):
                if any(fits) and is_near and chance.digits(one.figure) > 1 and not ledger.is_right(one):
                    ledger.tie(one, end, factor, ("own arithmetic",))
