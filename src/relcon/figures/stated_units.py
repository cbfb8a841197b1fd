"""A column of bare numbers may be in a unit that its table states loosely: `(M)`, `Myr`, `10¹⁵`, or in the caption."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from math import prod

from relcon.documents.magnitudes import magnitude_at
from relcon.figures import chance
from relcon.figures.find import Mention
from relcon.figures.lattice import HITS, Spot
from relcon.figures.scales import PERCENT, PLAIN, Unit, magnified, unit_of
from relcon.figures.search import Search

_PROBES, _MOST_UNITS, _MOST_ROWS = 4, 4, 30
_RISK = 2e-3  # that a unit leads the cells to one field by chance
_POWERS = {"n": -9, "μ": -6, "m": -3, "k": 3, "K": 3, "M": 6, "G": 9, "B": 9, "T": 12}


def settle_units(cells: Mapping[Spot, Mention], search: Callable[[Mention], Search]) -> None:
    """Give each such column or row the stated unit, if any, in which it is far more surely one field of the data."""
    settled: set[Mention] = set()
    for axis in (1, 0):
        lines: dict[Hashable, list[Mention]] = defaultdict(list)
        for spot, mention in cells.items():
            if not mention.unit.kind and not mention.figure.number.magnitude and mention not in settled:
                lines[spot[axis]].append(mention)
        for line in islice(lines.values(), None if axis else _MOST_ROWS):
            probes = [one for one in line if one.figure.cell and not one.figure.cell.part][:_PROBES]
            if len(probes) < 2 or not (units := list(dict.fromkeys(_stated(line[0], axis)))[:_MOST_UNITS]):
                continue
            if (least := _risk([search(one) for one in probes]) / 10) < _RISK / 100:
                settled.update(line)
                continue
            risks = {unit: _risk([search(replace(one, unit=unit)) for one in probes]) for unit in units}
            if risks[best := min(units, key=risks.__getitem__)] < min(least, _RISK):
                settled.update(line)
                for mention in line:
                    mention.unit = best


def _stated(mention: Mention, axis: int) -> Iterator[Unit]:
    """Those of its own label, or else of the text around the table and of the column to its left."""
    table = mention.table
    assert table
    if (own := list(_units_in(mention.heading if axis else mention.row_label))) or mention.unit != PLAIN:
        yield from own
        return
    around = (table.caption, table.headings[0], *mention.passage.headings[-1:], table.note)
    for text in (*around, table.headings[mention.at[1] - 1]):
        yield from _units_in(text)
    for text in around:
        yield from _units_said_of_table(text)


@lru_cache(maxsize=64)
def _units_said_of_table(text: str) -> list[Unit]:
    """A unit with no number before it, or a magnitude."""
    said = re.findall(r"(?<![\w/])(?<!\d )[^\W\d]{2,}(?:/[^\W\d]+)?", text)
    return [unit for unit in map(_unit_or_magnitude, said) if unit not in (PLAIN, PERCENT)]


@lru_cache(maxsize=4096)
def _unit_or_magnitude(word: str) -> Unit:
    return unit_of(word) or magnified(PLAIN, magnitude_at(word, 0).power)


def _units_in(text: str) -> Iterator[Unit]:
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=10)(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", "^", text)).replace("−", "-")
    for power in re.findall(r"(?:\b10\^\{?|\b1e)([-+]?\d\d?)\b", text):
        # `×10³` over a column is used both for what its numbers must be, and for what they were, multiplied by.
        yield from (magnified(PLAIN, sign * int(power)) for sign in (1, -1))
    for aside in re.findall(r"[(\[（][^()\[\]]{1,30}[)\]）]|\b(?:in|are|as) [\w/]+(?: (?:per )?[\w/]+)?", text):
        for word in re.findall(r"[^\W\d]+(?:/[^\W\d]+)?", aside.replace(" per ", "/")):
            if (unit := unit_of(word)) and unit != PERCENT and word != "B":
                yield unit
            elif (
                aside[0] in "([（"
                and (len(word) < 5 or word[0] in "kMG")
                and word[0] in _POWERS
                and word[1:] == word[1:].lower()
            ):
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
