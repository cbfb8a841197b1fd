"""A column of targets beside a column of results has no source among the results."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

from relcon.figures import words
from relcon.figures.context import says
from relcon.figures.find import Mention
from relcon.figures.names import spelt
from relcon.figures.search import Search

_Spot = tuple[int, int, int]
_HITS = 5


def aims_in(searches: Mapping[_Spot, Search]) -> dict[_Spot, Mention]:
    """The cells of each such column that the data does not hold as targets."""
    labels = {spot[1]: one.mention.heading for spot, one in searches.items()}
    aims = {column for column, label in labels.items() if says(label, words.AIMS)}
    results = [column for column, label in labels.items() if column not in aims and says(label, words.OUTCOMES)]
    columns: dict[int, dict[_Spot, bool]] = defaultdict(dict)
    for spot, search in searches.items() if aims and results else ():
        if spot[1] in aims:
            columns[spot[1]][spot] = _is_held(search, searches.get((spot[0], results[0], 0)))
    return {
        spot: searches[spot].mention
        for column in columns.values()
        if sum(column.values()) * 2 < len(column)
        for spot, is_held in column.items()
        if not is_held
    }


def _is_held(aim: Search, result: Search | None) -> bool:
    """Whether a value gives the cell that is called a target, or whose record also holds the row's result."""
    index, listed = aim.index, spelt(words.AIMS | words.PREDICTED | words.LIMITING)
    measured = [one.leaf for one in result.hits[:_HITS]] if result else []
    return any(
        not index.groups[hit.leaf].path
        or not listed.isdisjoint(index.words(hit.leaf))
        or (hit.leaf not in measured and any(index.groups[one] is index.groups[hit.leaf] for one in measured))
        for hit in aim.hits[:_HITS]
    )
