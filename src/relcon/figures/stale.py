"""A whole row or column that no longer matches its data, as after one method or one measure was run again.

Its own cells cannot say where it comes from. A traced line beside it can: the two differ in the data by just what
their labels differ in.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

from relcon.figures import chance
from relcon.figures.arithmetic import PERCENTILES
from relcon.figures.find import Mention
from relcon.figures.lattice import Lattice, Spot
from relcon.figures.ledger import Ledger
from relcon.figures.names import tokens, word_of, words_of
from relcon.figures.scales import unit_of
from relcon.figures.search import Candidate, Hearing, Search

_GUIDES, _PROBES = 3, 2  # the traced lines that are tried, and the cells that must point the same way
_MOST_FIELDS = 200
_CLEARLY_BETTER = 0.2
_SAID = 0.75  # in full or clipped
_FURTHEST = 2  # another field that is off by a greater factor is more likely another quantity
_SAME_RATIO = 1.002
_NO_QUALIFIER = r"^\d+[.)] |\b[A-Z]+\d{3,}\b|(?i:\bours\b)"  # a rank, a specimen's code, and whose it is
_IMPLIED = frozenset({"time", "throughput", "mean", "count"})  # a label may leave these to its unit or its caption


class _Line(NamedTuple):
    label: str
    hearing: Hearing
    cells: dict[int, Mention]  # by the line that crosses it there


def blame_stale_lines(cells: Lattice, ledger: Ledger) -> None:
    search = {one.mention: one for one in cells.searches.values()}.__getitem__
    stated = {
        spot: one.mention for spot, one in cells.searches.items() if not spot[2] and None not in one.figure.interval
    }
    if all(one in ledger.links for one in stated.values()):
        return
    for axis in (0, 1):
        lines = _lines(cells, stated, axis)
        traced = {at: leaves for at, line in lines.items() if len(leaves := _leaves(line, ledger)) > 1}
        guides = [at for at, leaves in traced.items() if len(leaves) * 2 > len(lines[at].cells)]
        taken = {leaf for at in guides for leaf in traced[at].values()}
        for at, line in lines.items():
            if not guides or not _is_open(line, ledger):
                continue
            for guide in _nearest(guides, at):
                found = _counterparts(line, lines[guide], traced[guide], search, ledger)
                if taken.isdisjoint(one.leaf for one in found.values()) and _is_stale(
                    found, search, ledger, lines[guide]
                ):
                    for mention, one in found.items():
                        if mention not in ledger.links:
                            ledger.tie_leaf(mention, one, "aligned table", "names agree")
                    break


def _lines(cells: Lattice, stated: dict[Spot, Mention], axis: int) -> dict[int, _Line]:
    lines: dict[int, _Line] = {}
    for spot, mention in stated.items():
        label, hearing = (mention.heading, cells.by_column) if axis else (mention.row_label, cells.by_row)
        lines.setdefault(spot[axis], _Line(label, hearing[spot[axis]], {})).cells[spot[1 - axis]] = mention
    return lines


def _leaves(line: _Line, ledger: Ledger) -> dict[int, int]:
    tied = ((at, ledger.links.get(one)) for at, one in line.cells.items())
    return {at: link.leaf for at, link in tied if link and link.fits and link.leaf is not None}


def _is_open(line: _Line, ledger: Ledger) -> bool:
    """Whether most of it has no source, and is no copy of values from somewhere else."""
    ties = [tie for one in line.cells.values() if (tie := ledger.ties.get(one))]
    links = [link for one in line.cells.values() if (link := ledger.links.get(one))]
    matching = sum(link.fits for link in links) + sum("value matches" in tie.evidence for tie in ties)
    return len(links) < len(line.cells) > 1 and matching * 2 < len(line.cells)


def _nearest(guides: list[int], at: int) -> list[int]:
    position = bisect_left(guides, at)
    return sorted(guides[max(position - _GUIDES, 0) : position + _GUIDES], key=lambda one: abs(one - at))[:_GUIDES]


def _counterparts(
    line: _Line, guide: _Line, leaves: dict[int, int], search: Callable[[Mention], Search], ledger: Ledger
) -> dict[Mention, Candidate]:
    """What each cell should show, if the labels leave no doubt."""
    index, crossings = ledger.index, [at for at in line.cells if at in leaves]
    named = {at: _named(line, guide, leaves[at], search(line.cells[at])) for at in crossings[: _PROBES + 1]}
    probes = [(leaves[at], leaf) for at, leaf in named.items() if leaf is not None]
    if len(probes) < _PROBES or len({index.mark(leaf) - index.mark(beside) for beside, leaf in probes}) > 1:
        return {}
    found = {}
    for at in crossings:
        mention, other = line.cells[at], guide.cells[at]
        if (leaf := index.corner(leaves[at], *probes[0])) is not None:
            is_alike = index.fields[leaf] is index.fields[leaves[at]] and mention.unit == other.unit
            if one := search(mention).candidate(leaf, ledger.links[other].factor if is_alike else None):
                found[mention] = one
    return found


def _named(line: _Line, guide: _Line, beside: int, search: Search) -> int | None:
    """The one leaf that differs from its neighbour's in what the line's label says, and that says all of the label."""
    index, hearing = search.index, line.hearing
    options = sorted(
        (leaf for leaf in dict.fromkeys(_around(beside, search)) if _is_told_apart(hearing, leaf, beside, search)),
        key=lambda leaf: -search.score(leaf),
    )
    if not options:
        return None
    best, *others = options
    close = (leaf for leaf in others if search.score(leaf) > search.score(best) - _CLEARLY_BETTER)
    if any(index.values[leaf] != index.values[best] for leaf in close):
        return None
    said, shared = index.words(best), words_of(guide.label)
    said = said | {name.initials for group in index.groups[best].lineage() for name in group.names}
    label = re.sub(_NO_QUALIFIER, "", line.label)
    units = {token for word in re.findall(r"[\w/]+", label) if unit_of(word) for token in tokens(word)}
    explained = index.vocabulary.saying(pieces := tokens(label), said)
    left_over = (token for at, token in enumerate(pieces) if at not in explained and token not in units)
    return best if all(word_of(token) in ("", *shared) for token in left_over) else None


def _around(beside: int, search: Search) -> Iterator[int]:
    index = search.index
    yield from index.groups[beside].leaves[:_MOST_FIELDS]
    yield from (one.leaf for one in search.named)
    kin = (index.leaf_of(group, index.fields[beside]) for group in search.best_groups)
    yield from (leaf for leaf in kin if leaf is not None)


def _is_told_apart(label: Hearing, leaf: int, beside: int, search: Search) -> bool:
    index = label.index
    field = index.fields[leaf]
    is_one_of_many = (group := index.groups[leaf]).siblings > 1 and not group.names
    if field.is_key or field.aggregate in PERCENTILES or search.is_sample(leaf) or is_one_of_many:
        return False
    if field.mark != index.fields[beside].mark and group is not index.groups[beside]:
        return False  # a line is another measure of the same things, or the same measure of other things
    if field.aggregate not in ("", index.fields[beside].aggregate, *label.weights):
        return False
    if label.apart(leaf, beside)[0] < _SAID or label.apart(leaf, beside)[1]:
        return False
    names = (field.name, *(name for outer in group.lineage() for name in outer.names))
    by_initials = {word for name in names if name.initials in label.weights for word in name.words}
    unsaid = index.words(leaf) - index.words(beside) - label.weights.keys() - by_initials
    return _IMPLIED.issuperset(unsaid)


def _is_stale(
    found: dict[Mention, Candidate], search: Callable[[Mention], Search], ledger: Ledger, guide: _Line
) -> bool:
    """Whether the values are results of the same size as the cells, and not the same in some other unit."""
    index, shown = ledger.index, {mention: search(mention).shown for mention in found}
    if len(found) < 2 or sum(chance.telling(index.values[one.leaf]) for one in found.values()) < 1:
        return False
    fields = {index.fields[leaf] for leaf in _leaves(guide, ledger).values()}
    alike = sum(
        search(mention).is_like_in_size(one)
        if index.fields[one.leaf] in fields
        else one.value != 0 and 1 / _FURTHEST <= shown[mention] / one.value <= _FURTHEST
        for mention, one in found.items()
    )
    ratios = [
        sorted(end / one.value for end in chance.span(mention.figure)) for mention, one in found.items() if one.value
    ]
    is_rescaled = not ratios or max(low for low, _ in ratios) <= min(high for _, high in ratios) * _SAME_RATIO
    return alike * 3 >= len(found) * 2 and not is_rescaled
