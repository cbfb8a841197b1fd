"""The cells that are left when most of a table is aligned: what each should show, and how sure that is."""

from __future__ import annotations

from itertools import product
from math import prod

from relcon.figures import chance
from relcon.figures.arithmetic import PERCENTILES
from relcon.figures.context import pair_of
from relcon.figures.find import Mention
from relcon.figures.lattice import HITS, Chosen, Lattice, Spot
from relcon.figures.search import FULLY, OUTNAMED_BY_KIN, PARTLY, TIED, Candidate

# How much of a cell's column, and of its row, must be tied before they can speak for it.
_OF_COLUMN, _OF_ROW = 0.5, 0.3
_MOST_FIELDS = 200
_RISK, _RISK_OF_COLUMN = 0.03, 0.005


def expected(cells: Lattice, spot: Spot, good: Chosen) -> tuple[Candidate, int] | None:
    """What a cell should show, and how many rectangles say so. With none, names must."""
    votes = cells.votes(spot, good)
    ranked = sorted(votes, key=lambda leaf: (-votes[leaf], -cells.naming(spot, leaf)))
    leaf = ranked[0] if ranked else _named_beside(cells, spot, good)
    if leaf is None and (leaf := _next_in_column(cells, spot, good)) is None:
        return None
    found = cells.at(spot, leaf, good)
    is_settled = found and found.fits and _is_enclosed(cells, spot, good, votes[leaf])
    if not is_settled and (better := cells.better_named_kin(spot, leaf)) is not None:
        leaf, found = better, cells.at(spot, better, good)
    return (found, votes[leaf]) if found else None


def _is_enclosed(cells: Lattice, spot: Spot, good: Chosen, votes: int) -> bool:
    """The labels are right for most of the cell's row and column, so a word that also names something else misleads."""
    return votes > 1 and min(cells.share(spot, axis, good) for axis in (0, 1)) > _OF_COLUMN


def _named_beside(cells: Lattice, spot: Spot, good: Chosen) -> int | None:
    """The one leaf that the labels name among those like the rest of the column, or beside the rest of the row."""
    index, search = cells.index, cells.searches[spot]
    row, column = cells.by_row[spot[0]], cells.by_column[spot[1]]
    mates = [good[mate].leaf for axis in (0, 1) for mate in cells.mates(spot, axis, good)]
    if not mates:
        return None
    leaves = {leaf: None for mate in mates for leaf in index.groups[mate].leaves[:_MOST_FIELDS]}
    for mate, group in product(mates, (*row.best_groups, *column.best_groups)):
        if group.shape == index.groups[mate].shape and (kin := index.leaf_of(group, index.fields[mate])) is not None:
            leaves[kin] = None
    in_its_unit = (mate for mate in cells.near(spot, 1) if cells.searches[mate].mention.unit == search.mention.unit)
    used = {found.leaf for found in map(good.get, (*cells.near(spot, 0), *in_its_unit)) if found}
    ranked = [one for one in search.candidates(leaves) if not index.fields[one.leaf].is_key]
    ranked = [one for one in ranked if one.score >= ranked[0].score - TIED and one.leaf not in used]
    slips = [one for one in ranked if chance.is_slip(search.figure, one.value)]
    ranked = [one for one in ranked if one.fits] or slips or ranked
    if not ranked or len({f"{one.value:.4g}" for one in ranked}) > 1:
        return None
    # A row such as `Ours` is placed by its other cells, and the heading then says which of its fields this is.
    own = [index.groups[good[mate].leaf] for mate in cells.mates(spot, 1, good)]
    is_headed = own.count(index.groups[ranked[0].leaf]) > 1 and column.quantity(ranked[0].leaf) >= FULLY
    return ranked[0].leaf if is_headed or cells.is_named(spot, ranked[0].leaf) else None


def _next_in_column(cells: Lattice, spot: Spot, good: Chosen) -> int | None:
    """The one leaf like the rest of its column that gives a cell, if they are too few for that to be chance."""
    index, search = cells.index, cells.searches[spot]
    above = [good[mate].leaf for mate in cells.near(spot, 0) if mate in good]
    if spot in cells.outvoted or len(above) < 2 or not index.are_kin(*above[:2]) or search.is_sample(above[0]):
        return None
    path = {index.groups[leaf].path for leaf in above}
    kin = [
        leaf
        for leaf in index.leaves_in[index.fields[above[0]]][:_MOST_FIELDS]
        if index.are_kin(leaf, above[0]) and leaf not in above and (len(path) > 1 or index.groups[leaf].path in path)
    ]
    fitting = [leaf for leaf in kin if (found := cells.at(spot, leaf, good)) and found.fits]
    return fitting[0] if len(fitting) == 1 and chance.odds(search.figure) * len(kin) <= _RISK else None


def extend(cells: Lattice, good: Chosen) -> bool:
    """Add the cells that show what the others point to."""
    count = len(good)
    for spot in cells.searches:
        if spot not in good and (wanted := expected(cells, spot, good)) and wanted[0].fits:
            found, votes = wanted
            is_backed = cells.share(spot, 0, good) > 0 and len(cells.line(spot, 0)) > 1
            is_misnamed = spot in cells.misnamed and cells.misnamed[spot].leaf == found.leaf
            is_said = cells.searches[spot].quantity(found.leaf) >= PARTLY
            if _is_enclosed(cells, spot, good, votes) or (not is_misnamed and (votes or is_backed or is_said)):
                good[spot] = found
    return len(good) > count


def explain(cells: Lattice, spot: Spot, good: Chosen) -> tuple[Candidate, bool] | None:
    """What a cell that is not tied should show, and whether that is certain."""
    search, wanted = cells.searches[spot], expected(cells, spot, good)
    if wanted is None or wanted[0].fits:
        return None
    found, votes = wanted
    if None in search.figure.interval:
        return (found, True) if votes else None
    least = cells.naming(spot, found.leaf) + (OUTNAMED_BY_KIN if votes else -OUTNAMED_BY_KIN)
    hits = [hit for hit in search.hits[:HITS] if cells.naming(spot, hit.leaf) > least]
    is_enclosed = _is_enclosed(cells, spot, good, votes)
    others = [hit.leaf for hit in hits if not is_enclosed or cells.stands_alone(spot, hit)]
    has_other_source = any(not votes or cells.prefers(spot, leaf, found.leaf) for leaf in others)
    above = (cells.searches[mate].mention for mate in cells.mates(spot, 0, good)[:1])
    is_odd_range = _is_range(search.mention) and not all(map(_is_range, above))
    is_certain = _is_sure(cells, spot, good, found, votes) and not has_other_source and not is_odd_range
    return (found, is_certain) if is_certain or votes else None


def _is_range(mention: Mention) -> bool:
    return pair_of(mention)[1].joint == "range"


def _is_column_in_doubt(cells: Lattice, spot: Spot, good: Chosen, found: Candidate) -> bool:
    """A few short cells of a computed column may meet some field by chance, and the others then miss it."""
    others = cells.near(spot, 0)
    agreeing = {cells.searches[mate].figure.text: cells.searches[mate] for mate in others if mate in good}
    is_slip = chance.is_slip(cells.searches[spot].figure, found.value)
    if not agreeing or (all(mate in good for mate in others) and (is_slip or len(others) > 1)):
        return False
    is_chance = prod(chance.odds(one.figure) for one in agreeing.values()) > _RISK_OF_COLUMN
    if (
        is_chance
        and sum(mate not in good for mate in others) >= len(agreeing)
        and cells.share(spot, 1, good) < _OF_COLUMN
    ):
        return True
    is_unlike = not cells.searches[spot].is_like_in_size(found) and cells.share(spot, 0, good) < _OF_COLUMN
    return is_unlike or (is_chance and cells.by_column[spot[1]].field(cells.index.fields[found.leaf]) <= 0)


def _is_sure(cells: Lattice, spot: Spot, good: Chosen, found: Candidate, votes: int) -> bool:
    search, index, misnamed = cells.searches[spot], cells.index, cells.misnamed.get(spot)
    is_slip = chance.is_slip(search.figure, found.value) and chance.digits(search.figure) > 1
    is_moved = misnamed is not None and (
        index.are_kin(misnamed.leaf, found.leaf) or index.groups[misnamed.leaf] is index.groups[found.leaf]
    )
    in_column, in_row = cells.share(spot, 0, good), cells.share(spot, 1, good)
    field, heading = index.fields[found.leaf], cells.by_column[spot[1]]
    if search.is_sample(found.leaf) and not is_slip and (in_column < 1 or len(cells.line(spot, 0)) < 4):
        return False  # the best of several runs is now this one and now that
    is_shown_to_mean_it = len(cells.mates(spot, 0, good)) > 2
    if not spot[2] and not is_shown_to_mean_it and heading.asks_for_another_statistic(found.leaf):
        return False
    if _is_column_in_doubt(cells, spot, good, found):
        return False
    if in_column < _OF_COLUMN and not is_moved:
        # Most of the column is something else, unless its heading says what it is and the data holds just that.
        is_headed = any(word in heading.weights for word in index.words(found.leaf)) or len(cells.columns) == 1
        is_short = len(cells.line(spot, 0)) < 4 and in_column > 0
        if not (is_headed or is_short) or search.is_sample(found.leaf) or (field.aggregate and not is_slip):
            return False
        if field.aggregate in PERCENTILES:
            return False  # there are other ways to work one out
    if votes:
        is_surrounded = in_column >= _OF_COLUMN and in_row >= _OF_ROW
        return is_surrounded or is_slip or is_moved or cells.is_exact(spot, found.leaf)
    if is_slip and max(in_column, in_row) > 0:
        return True
    is_backed = in_column >= _OF_COLUMN and (len(cells.line(spot, 0)) > 1 or in_row >= _OF_COLUMN)
    return (is_moved or (is_backed and search.is_like_in_size(found))) and cells.is_exact(spot, found.leaf)
