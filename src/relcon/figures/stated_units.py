"""A column of bare numbers may be in a unit that its table states loosely: `(M)`, `Myr`, `10¹⁵`, or in the caption."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from math import prod

from relcon.figures import chance
from relcon.figures.find import Mention
from relcon.figures.lattice import HITS, Spot
from relcon.figures.scales import PERCENT, PLAIN, Unit, magnified, unit_of
from relcon.figures.search import Search

_PROBES, _MOST_UNITS = 4, 4
_RISK = 2e-3  # that a unit leads the cells to one field by chance
_POWERS = {"n": -9, "μ": -6, "m": -3, "k": 3, "K": 3, "M": 6, "G": 9, "B": 9, "T": 12}


def settle_units(cells: Mapping[Spot, Mention], search: Callable[[Mention], Search]) -> None:
    """Give each such column the stated unit, if any, in which its cells are far more surely one field of the data."""
    columns: dict[Hashable, list[Mention]] = defaultdict(list)
    for spot, mention in cells.items():
        if not mention.unit.kind and not mention.figure.number.magnitude:
            columns[spot[1]].append(mention)
    for column in columns.values():
        units = list(dict.fromkeys(_stated(column[0])))[:_MOST_UNITS]
        probes = [one for one in column if one.figure.cell and not one.figure.cell.part][:_PROBES]
        if not units or (least := _risk([search(one) for one in probes]) / 10) < _RISK / 100:
            continue
        risks = {unit: _risk([search(replace(one, unit=unit)) for one in probes]) for unit in units}
        if risks[best := min(units, key=risks.__getitem__)] < min(least, _RISK):
            for mention in column:
                mention.unit = best


def _stated(mention: Mention) -> Iterator[Unit]:
    """Those of its own heading, or else of the text above the table and of the column to its left."""
    assert mention.table
    if (own := list(_units_in(mention.heading))) or mention.unit != PLAIN:
        yield from own
        return
    for text in (mention.table.caption, *mention.passage.headings[-1:], mention.table.headings[mention.at[1] - 1]):
        yield from _units_in(text)


def _units_in(text: str) -> Iterator[Unit]:
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=10)(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", "^", text)).replace("−", "-")
    for power in re.findall(r"(?:\b10\^\{?|\b1e)([-+]?\d\d?)\b", text):
        # `×10³` over a column is used both for what its numbers must be, and for what they were, multiplied by.
        yield from (magnified(PLAIN, sign * int(power)) for sign in (1, -1))
    for aside in re.findall(r"[(\[（][^()\[\]]{1,30}[)\]）]|\b(?:in|are|as) [\w/]+(?: (?:per )?[\w/]+)?", text):
        for word in re.findall(r"[^\W\d]+(?:/[^\W\d]+)?", aside.replace(" per ", "/")):
            if (unit := unit_of(word)) and unit != PERCENT and word != "B":
                yield unit
            elif aside[0] in "([（" and len(word) < 5 and word[0] in _POWERS and word[1:] == word[1:].lower():
                yield magnified(PLAIN, _POWERS[word[0]])


def _risk(searches: list[Search]) -> float:
    """The chance that the field which gives most of some cells does so by accident."""
    odds: dict[Hashable, dict[Mention, float]] = defaultdict(dict)
    for search in searches:
        index = search.index
        for hit in reversed(search.hits[:HITS]):
            field = index.fields[hit.leaf]
            rows = 1 if search.unsaid_row(hit.leaf) == 0 else len(index.leaves_in[field])
            for kind in (field, index.groups[hit.leaf]):
                many = rows if kind is field else len(index.groups[hit.leaf].leaves)
                odds[kind, hit.factor][search.mention] = min(chance.odds(search.figure) * many, 1)
    return min((prod(one.values()) for one in odds.values() if len(one) > 1), default=1)
