"""The term after ±. Its source stands beside that of the figure before it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from math import hypot
from typing import NamedTuple

from relcon.figures import chance, words
from relcon.figures.find import Mention
from relcon.figures.index import Group, Index
from relcon.figures.ledger import Ledger, Link
from relcon.figures.names import spelt
from relcon.figures.records import Call, Expression
from relcon.figures.scales import PERCENT, factors

_MOST_GROUPS, _MOST_LEAVES = 60, 200
_FEW_MISSES = 2
Z_95 = Decimal("1.96")
# Student's t for a 95% interval, from one degree of freedom up.
_T_95 = """12.7062 4.3027 3.1824 2.7764 2.5706 2.4469 2.3646 2.3060 2.2622 2.2281 2.2010 2.1788 2.1604 2.1448 2.1314
2.1199 2.1098 2.1009 2.0930 2.0860 2.0796 2.0739 2.0687 2.0639 2.0595 2.0555 2.0518 2.0484 2.0452 2.0423"""


class _Option(NamedTuple):
    base: Expression
    factor: Fraction
    value: float
    kind: str  # the words that make it a spread, such as `std`
    leaf: int | None = None

    def fits(self, mention: Mention) -> bool:
        low, high = chance.span(mention.figure)
        return low <= self.value <= high


def t_95(samples: tuple[Expression, ...], ledger: Ledger) -> Decimal | None:
    freedom, values = int(ledger.value(Call("count", samples)) or 0) - 1, _T_95.split()
    return Decimal(values[freedom - 1]) if 0 < freedom <= len(values) else None


def spread_words(index: Index, leaf: int) -> set[str]:
    return index.words(leaf) & spelt(words.SPREAD)


def is_spread(index: Index, leaf: int) -> bool:
    return bool(spread_words(index, leaf)) and not index.fields[leaf].aggregate


def _names_a_spread(group: Group | None) -> bool:
    return group is not None and any(not spelt(words.SPREAD).isdisjoint(name.words) for name in group.names)


def _groups_near(index: Index, own: Group) -> Iterator[Group]:
    yield own
    for outer in list(own.lineage())[1:3]:
        for child in index.children[outer][:_MOST_GROUPS]:
            yield child
            if outer is not own.parent:
                yield from index.children.get(child, ())[:_MOST_GROUPS]


def twins(index: Index, centre: int) -> list[int]:
    """The spreads whose names are most like a leaf's."""
    group, field = index.groups[centre], index.fields[centre]
    own = index.words(centre) - words.CENTRE
    likeness: dict[int, float] = {}
    for near in dict.fromkeys(_groups_near(index, group)):
        if near is group or _names_a_spread(near) or _names_a_spread(near.parent):
            for leaf in near.leaves[:_MOST_LEAVES]:
                other = index.fields[leaf]
                is_same_sample = (
                    near is group
                    and other.steps.startswith(field.steps if field.aggregate else "/")
                    and other.steps.endswith("*")
                )
                if other.aggregate and not (
                    is_same_sample or (near is group and field.aggregate and other.steps == field.steps)
                ):
                    continue
                if spread_words(index, leaf) - own:
                    said = index.words(leaf) - spelt(words.SPREAD) - words.CENTRE
                    likeness[leaf] = len(said & own) - len(said - own) - (other.aggregate != "" and not field.aggregate)
    best = max(likeness.values(), default=0)
    return [
        leaf for leaf, score in likeness.items() if score >= best - 1 and (score == best or index.groups[leaf] is group)
    ]


def _options(mention: Mention, centre: Mention, link: Link, ledger: Ledger) -> list[_Option]:
    index, found = ledger.index, []
    if link.leaf is None:
        return _of_ratio(centre, link, ledger)
    stored = index.fields[link.leaf].unit
    for leaf in twins(index, link.leaf):
        base, value, field = index.expression(leaf), index.values[leaf], index.fields[leaf]
        kind = " ".join(sorted(spread_words(index, leaf)))
        if mention.unit == PERCENT != centre.unit and index.values[link.leaf]:
            ratio = Call("/", (base, link.base))
            found.append(_Option(ratio, Fraction(100), 100 * value / index.values[link.leaf], kind + " %"))
            scales: tuple[Fraction, ...] = (Fraction(1),)
        elif field.unit.kind and stored.kind and field.unit != stored:
            scales = factors(mention.unit, field.unit, False)
        else:
            scales = (abs(link.factor) * centre.unit.sizes[0] / mention.unit.sizes[0],)
        found += [_Option(base, scale, value * float(scale), kind, leaf) for scale in scales[:1]]
        if field.aggregate == "stdev" and isinstance(base, Call) and scales:
            error = Call("/", (base, Call("sqrt", (Call("count", base.operands),))))
            multiples = {"ci": Z_95, "t": t_95(base.operands, ledger)}
            for name, worked in (
                ("sem", error),
                *((name, Call("*", (error, by))) for name, by in multiples.items() if by),
            ):
                if (size := ledger.value(worked)) is not None:
                    found.append(_Option(worked, scales[0], size * float(scales[0]), name))
    return found


def _of_ratio(centre: Mention, link: Link, ledger: Ledger) -> list[_Option]:
    """`1.52 ± 0.07` for a ratio of two means: their relative deviations, added in quadrature."""
    index = ledger.index
    squares: list[Expression] = []
    sizes = []
    for leaf in ledger.operands.get(centre, ()):
        if leaf is not None and index.values[leaf] and (spreads := twins(index, leaf)):
            part = Call("/", (index.expression(spreads[0]), index.expression(leaf)))
            squares.append(Call("*", (part, part)))
            sizes.append(index.values[spreads[0]] / index.values[leaf])
    if len(squares) != 2:
        return []
    base = Call("*", (link.base, Call("sqrt", (Call("+", tuple(squares)),))))
    return [_Option(base, link.factor, link.value * hypot(*sizes), "propagated")]


def tie_spreads(mentions: list[Mention], ledger: Ledger) -> None:
    """Tie each open ± term whose centre is tied.

    One that differs is blamed only if the document's other terms are of that kind: it may be a standard error
    where the data has a deviation.
    """
    terms = [one for one in mentions if one.joint == "±"]
    kinds = {
        " ".join(sorted(spread_words(ledger.index, leaf)))
        for one in terms
        if (leaf := ledger.leaf(one)) is not None and ledger.links[one].fits
    }
    choices = {
        one: _options(one, one.previous, ledger.links[one.previous], ledger)
        for one in terms
        if one not in ledger.links and not one.figure.is_doubtful and one.previous and one.previous in ledger.links
    }
    fitting = {one: [option for option in options if option.fits(one)] for one, options in choices.items()}
    usual = Counter((one.table, kind) for one, options in fitting.items() for kind in {x.kind for x in options})
    missed: list[tuple[Mention, list[_Option]]] = []
    for mention, options in choices.items():
        # One standard error among a table's deviations is a deviation that is wrong.
        most = max((usual[mention.table, one.kind] for one in options), default=0) if mention.table else 0
        if found := next((one for one in fitting[mention] if usual[mention.table, one.kind] * 3 >= most), None):
            ledger.tie(mention, found.base, found.factor, ("same record",), leaf=found.leaf)
            kinds.add(found.kind)
        elif options:
            missed.append((mention, options))
    open_in, all_in = Counter(one.table for one, _ in missed), Counter(one.table for one in terms)
    for mention, options in missed:
        slips = [
            one for one in options if chance.digits(mention.figure) > 1 and chance.is_slip(mention.figure, one.value)
        ]
        suspects = [one for one in options if one.kind in kinds] or slips
        if mention.table and open_in[mention.table] > max(_FEW_MISSES, all_in[mention.table] / 2):
            suspects = []  # most of the table's terms are of a kind that is not known
        suspect = next((one for one in suspects if one in slips), (suspects or options)[0])
        ledger.tie(mention, suspect.base, suspect.factor, ("same record",), bool(suspects), suspect.leaf)
