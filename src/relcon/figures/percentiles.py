"""Cells that show a percentile of samples. Tools define one in several ways, and a report seldom says which."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from decimal import Decimal
from math import prod
from typing import NamedTuple

from relcon.figures import chance
from relcon.figures.arithmetic import PERCENTILE_METHODS, PERCENTILES
from relcon.figures.lattice import Lattice, Spot
from relcon.figures.ledger import Ledger
from relcon.figures.records import Call, Expression
from relcon.figures.search import TIED, Candidate

_RISK = 0.002  # that the cells are percentiles of some samples by chance
_NAMED = (
    r"(?i)\b(median|iqr|q1|q3)\b|\bp ?\(?(\d\d(?:\.\d+)?|99+|[15])\b|\b(\d\d?(?:\.\d+)?)(?:th|st)\b"
    r"|^(\d\d?(?:\.\d+)?) ?%(?:ile)?$"
)
_QUARTILES = {"q1": (25,), "median": (50,), "q3": (75,), "iqr": (25, 75)}


class _Reading(NamedTuple):
    """One way to work a cell out."""

    samples: Candidate  # any summary of them
    expressions: dict[str, Expression]  # by method
    fitting: list[str]
    is_among_neighbours: bool  # of the sample at that rank, as any other definition would be


def _percents(label: str) -> list[Decimal]:
    """The percentiles that a label names, in order, as `median [IQR]` and `p50 / p99` do."""
    found: list[Decimal] = []
    for match in re.finditer(_NAMED, label):
        text = match[match.lastindex or 0].lower()
        if text in _QUARTILES:
            found += map(Decimal, _QUARTILES[text] if found or text != "iqr" else ())
        else:
            found.append(Decimal(text if "." in text or len(text) < 3 else f"{text[:2]}.{text[2:]}"))  # p999
    return found


def derive_percentiles(cells: Lattice, ledger: Ledger) -> None:
    asked: dict[Spot, tuple[Decimal, int]] = {}  # each with the axis along which the same samples are shown
    for spot, search in cells.searches.items():
        mention, leaf = search.mention, ledger.leaf(search.mention)
        if None in mention.figure.interval or (leaf is not None and not ledger.index.fields[leaf].aggregate):
            continue
        part = mention.figure.cell.part if mention.figure.cell else 0
        for axis, label in enumerate((mention.row_label, mention.heading)):
            if part < len(named := _percents(label)) and mention.joint != "±":
                asked[spot] = named[part], axis
    if all(ledger.is_right(cells.searches[spot].mention) for spot in asked):
        return
    readings = {spot: _readings(cells, spot, percent, axis, ledger) for spot, (percent, axis) in asked.items()}
    best = {spot: max(found, key=lambda one: bool(one.fitting)) for spot, found in readings.items() if found}
    # Rows that would all show one percentile of the same samples are those samples.
    claims = Counter((one.samples.leaf, asked[spot][0]) for spot, one in best.items())
    best = {spot: one for spot, one in best.items() if claims[one.samples.leaf, asked[spot][0]] == 1}
    right = [spot for spot, one in best.items() if one.fitting]
    odds = prod(min(len(PERCENTILE_METHODS) * chance.odds(cells.searches[spot].figure), 1) for spot in right)
    is_established = odds <= _RISK and len(right) * 2 > len(best)
    usual = Counter(method for one in best.values() for method in one.fitting)
    of_rank: dict[Decimal, Counter[str]] = defaultdict(Counter)
    for spot in right:
        of_rank[asked[spot][0]].update(["", *best[spot].fitting])
    for spot, reading in best.items():
        mention = cells.searches[spot].mention
        is_placed = _are_samples(ledger.leaf(mention), ledger)  # the rest of the table leads to these samples
        if ledger.is_right(mention) or not (is_established or is_placed):
            continue
        method, others = max(reading.fitting or reading.expressions, key=usual.__getitem__), of_rank[asked[spot][0]]
        is_one_method = others[method] == others[""] > 1
        is_off = is_one_method or not reading.is_among_neighbours
        if reading.fitting or (is_established and is_off and len(readings[spot]) == 1):
            ledger.tie(mention, reading.expressions[method], reading.samples.factor, ("aligned table",))
        elif is_placed and not is_off:
            ledger.doubt(mention)


def _are_samples(leaf: int | None, ledger: Ledger) -> bool:
    return leaf is not None and ledger.index.fields[leaf].aggregate in ("mean", "median", "min", "max", *PERCENTILES)


def _samples(cells: Lattice, spot: Spot, axis: int, ledger: Ledger) -> list[Candidate]:
    """The samples of the cell's own tie, or else of the cells beside it, or else those that its labels name best."""
    search, index = cells.searches[spot], ledger.index

    for spots in ([spot], cells.near(spot, 2), cells.near(spot, axis)):
        tied = (ledger.leaf(cells.searches[one].mention) for one in spots)
        if found := search.candidates(leaf for leaf in tied if leaf is not None and _are_samples(leaf, ledger)):
            break
    else:
        medians = (leaf for leaf in search.leaves if index.fields[leaf].aggregate == "median")
        found = search.candidates(medians)
        found = [one for one in found if one.score >= found[0].score - TIED]
    distinct = {(index.groups[one.leaf], index.fields[one.leaf].steps): one for one in found}
    return list(distinct.values())[:3]


def _readings(cells: Lattice, spot: Spot, percent: Decimal, axis: int, ledger: Ledger) -> list[_Reading]:
    low, high = chance.span(cells.searches[spot].figure)
    found = []
    for samples in _samples(cells, spot, axis, ledger):
        summary = ledger.index.expression(samples.leaf)
        assert isinstance(summary, Call)
        if len(ordered := ledger.ordered(summary.operands)) < 2:
            continue
        scale = float(samples.factor)
        values = {name: float(pick(percent, ordered)) * scale for name, pick in PERCENTILE_METHODS.items()}
        at = int((len(ordered) - 1) * percent / 100)
        beside = [float(value) * scale for value in ordered[max(at - 1, 0) : at + 3]]
        found.append(
            _Reading(
                samples,
                {name: Call(name, (percent, *summary.operands)) for name in values},
                [name for name, value in values.items() if low <= value <= high],
                percent != 50 and min(beside) <= high and low <= max(beside),
            )
        )
    return found
