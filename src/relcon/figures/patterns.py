"""The one test that every cell must pass: the pattern of its table explains it, or its labels single its source out.

A table offers many cells to chance, and a value that has changed places is still in the data. So a cell that only
matches some value or some formula stays untraced, however it came by that match.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import product
from math import prod

from relcon.figures import chance, words
from relcon.figures.arithmetic import addresses
from relcon.figures.context import says
from relcon.figures.find import Mention
from relcon.figures.index import PORTION
from relcon.figures.lattice import Chosen, Lattice, Spot
from relcon.figures.ledger import Ledger
from relcon.figures.names import spelt, words_of
from relcon.figures.search import FULLY, PARTLY
from relcon.figures.spreads import spread_words
from relcon.figures.totals import is_total

_FEW = 0.3  # of the cells of a column: among so many misses, one digit is met by chance
_MANY = 50  # rows of the data
_RISK = 1e-4  # that a line meets one field by chance
_SHORT = 2  # a column of so few cells shows no pattern


def exceptions(cells: Lattice, held: Chosen, asked: Iterable[Spot]) -> list[Spot]:
    """Those of some cells whose leaves neither the other cells point to nor their own labels name."""
    columns: dict[Hashable, set[Hashable]] = defaultdict(set)
    for spot, found in held.items():
        columns[_quantity(cells, found.leaf)].add(spot[1:])
    elsewhere = {name for name, showing in columns.items() if len(showing) > 1}
    return [spot for spot in asked if not _is_borne_out(cells, spot, held, elsewhere)]


def _is_borne_out(cells: Lattice, spot: Spot, held: Chosen, elsewhere: set[Hashable]) -> bool:
    """`elsewhere` has the fields that more than one column shows."""
    leaf, search = held[spot].leaf, cells.searches[spot]
    if _is_anothers(cells, spot, held):
        return False
    beside = cells.near(spot, 1)
    if not held[spot].fits and beside and not any(mate in held for mate in beside) and not cells.is_named(spot, leaf):
        return False  # the whole row is from elsewhere, such as another study
    if held[spot].fits and not ((scaled := cells.at(spot, leaf, held)) and scaled.fits):
        return False  # the table shows that field on another scale
    votes = cells.votes(spot, held)
    wanted, most = next(iter(votes.most_common(1)), (leaf, 0))
    if most and votes[leaf] == most:
        return not any(count == most and cells.prefers(spot, other, leaf) for other, count in votes.items())
    is_no_spread = search.mention.joint == "±" and not spread_words(cells.index, leaf)
    if is_no_spread or (most and not cells.prefers(spot, leaf, wanted)):
        return False
    if _is_across(cells, spot, held):
        return False
    if _is_one_of_many(cells, spot, leaf):
        are_all = all(_is_one_of_many(cells, mate, held[mate].leaf) for mate in cells.mates(spot, 0, held))
        if not are_all or not cells.stands_alone(spot, held[spot]):
            return False
    if not all(
        _keeps_to_line(cells, spot, axis, held) or _is_one_of_a_series(cells, spot, 1 - axis, held) for axis in (0, 1)
    ):
        return False
    is_rare = chance.digits(search.figure) < 2 and cells.share(spot, 0, held) < _FEW
    if is_rare and not cells.stands_alone(spot, held[spot]):
        return False
    if len(cells.line(spot, 0)) <= _SHORT or _has_its_like(cells, spot, held):
        return True
    if cells.index.fields[leaf].aggregate and not _is_asked_for(cells, spot, leaf):
        return False
    if _quantity(cells, leaf) in elsewhere:
        return cells.by_column[spot[1]].quantity(leaf) >= FULLY
    return _said(cells, spot, leaf) >= PARTLY or cells.stands_alone(spot, held[spot])


def _is_anothers(cells: Lattice, spot: Spot, held: Chosen) -> bool:
    """What the rows above leave over is neither one of them nor all of them."""
    mention, leaf, index = cells.searches[spot].mention, held[spot].leaf, cells.index
    if not says(mention.row_label, words.REMAINDER) or not spelt(words.REMAINDER).isdisjoint(index.words(leaf)):
        return False
    names = {name.words for name in index.groups[leaf].names if name.words}
    others = {words_of(" ".join(row)) for at, row in enumerate(cells.table.row_labels) if at != spot[0]}
    return not names.isdisjoint(others) if names else index.fields[leaf].aggregate in ("sum", "count")


def _is_across(cells: Lattice, spot: Spot, held: Chosen) -> bool:
    """Whether its record is shown by another row in another column, and its own row or column shows one like it."""
    groups = cells.index.groups
    own, lines = groups[held[spot].leaf], [cells.near(spot, axis) for axis in (0, 1)]
    beside = {groups[held[mate].leaf]: held[mate].leaf for line in lines for mate in line if mate in held}
    alike = [leaf for group, leaf in beside.items() if group.shape == own.shape]
    if own in beside or all(cells.prefers(spot, held[spot].leaf, leaf) for leaf in alike):
        return False
    across = (held.get((row[0], column[1], spot[2])) for row, column in product(*lines))
    return any(one and groups[one.leaf] is own for one in across)


def _is_one_of_many(cells: Lattice, spot: Spot, leaf: int) -> bool:
    """Among single runs, or rows that no name tells apart, some value gives almost any short cell."""
    is_unnamed = any(one.step.isdecimal() and one.siblings > 1 for one in cells.index.groups[leaf].lineage())
    is_unnamed = is_unnamed or (cells.index.groups[leaf].siblings > _MANY and cells.searches[spot].unsaid_row(leaf) > 0)
    return is_unnamed or cells.searches[spot].is_sample(leaf)


def _traits(cells: Lattice, spot: Spot, axis: int, leaf: int) -> set[Hashable]:
    """What a leaf may have in common with the rest of a line. The words of the label that crosses it are no part."""
    index, crossing = cells.index, (cells.by_row, cells.by_column)[axis][spot[axis]]
    return {index.groups[leaf], index.fields[leaf].mark, *(index.words(leaf) - crossing.weights.keys())}


def _keeps_to_line(cells: Lattice, spot: Spot, axis: int, held: Chosen) -> bool:
    """Whether a cell has all that most cells of its column (axis 0) or row share, or its labels say why not."""
    index, leaf = cells.index, held[spot].leaf
    traits = {mate: _traits(cells, mate, axis, held[mate].leaf) for mate in cells.near(spot, axis) if mate in held}
    counts = Counter(trait for one in traits.values() for trait in one)
    usual = {trait for trait, count in counts.items() if count > 1 and 3 * count >= 2 * len(traits)}
    if not (lacking := usual - {index.groups[leaf], index.fields[leaf].mark, *index.words(leaf)}):
        return True
    example = held[max(traits, key=lambda mate: len(traits[mate] & lacking))].leaf
    row, column = cells.by_row[spot[0]], cells.by_column[spot[1]]
    own, crossing = (row, column) if axis else (column, row)
    theirs, mine = own.apart(example, leaf)
    is_same_quantity = index.fields[example].name == index.fields[leaf].name
    is_told = crossing.apart(leaf, example)[0] > 0 or (
        index.fields[leaf].aggregate != "" and _closes(cells, spot, axis)
    )
    return theirs <= mine and is_told and (is_same_quantity or _said(cells, spot, leaf) >= PARTLY)


def _is_one_of_a_series(cells: Lattice, spot: Spot, axis: int, held: Chosen) -> bool:
    """A line may come from another file than the rest, if all of it is one field of the things that its labels name."""
    leaf, line = held[spot].leaf, [spot, *cells.near(spot, axis)]
    index, fitting = cells.index, [mate for mate in line if mate in held and held[mate].fits]
    kin = [mate for mate in fitting if index.are_kin(leaf, held[mate].leaf)]
    kin = max(kin, [mate for mate in fitting if index.groups[held[mate].leaf] is index.groups[leaf]], key=len)
    named = {held[mate].leaf: mate for mate in kin if cells.is_named(mate, held[mate].leaf, axis)}
    is_chance = prod(chance.odds(cells.searches[mate].figure) for mate in named.values()) > _RISK
    return leaf in named and len(named) * 3 >= len(line) * 2 and not is_chance


def _closes(cells: Lattice, spot: Spot, axis: int) -> bool:
    """A summary may end a line under any name, such as `Company`."""
    return spot == cells.line(spot, axis)[-1] or is_total(cells.searches[spot].mention)


def _is_asked_for(cells: Lattice, spot: Spot, leaf: int) -> bool:
    """Summaries are many, so the labels must say of which rows this one is, or the row's label which summary."""
    search = cells.searches[spot]
    if (
        cells.index.fields[leaf].aggregate in ("count", PORTION)
        and not cells.by_column[spot[1]].field(cells.index.fields[leaf]) > 0
    ):
        return cells.by_row[spot[0]].field(cells.index.fields[leaf]) > 0
    if cells.index.groups[leaf].names:
        return search.unsaid_row(leaf) < 0.5
    return cells.has_a_word_of(spot, leaf) or is_total(search.mention)


def _quantity(cells: Lattice, leaf: int) -> Hashable:
    return cells.index.fields[leaf].name, cells.index.fields[leaf].aggregate


def _has_its_like(cells: Lattice, spot: Spot, held: Chosen) -> bool:
    """Whether another cell shows the same field, or one of its column something else that its record holds."""
    index, leaf = cells.index, held[spot].leaf
    column, row = ([held[mate].leaf for mate in cells.near(spot, axis) if mate in held] for axis in (0, 1))
    is_stored = index.groups[leaf].is_set or not index.fields[leaf].aggregate
    if is_stored and any(index.groups[other] is index.groups[leaf] for other in column):
        return True
    if _closes(cells, spot, 0) and any(index.fields[other].steps == index.fields[leaf].steps for other in column):
        return True
    alike = (other for other in (*column, *row) if other != leaf and _quantity(cells, other) == _quantity(cells, leaf))
    return any(
        not index.groups[leaf].is_set or index.groups[other].shape == index.groups[leaf].shape for other in alike
    )


def _said(cells: Lattice, spot: Spot, leaf: int) -> float:
    labels = cells.by_row[spot[0]], cells.by_column[spot[1]]
    if cells.index.fields[leaf].aggregate == "count" and any(one.weights.get("count") == 1 for one in labels):
        return 1  # a plain `N`
    return max(one.quantity(leaf) for one in labels)


def doubt_exceptions(cells: Lattice, ledger: Ledger) -> None:
    """Withdraw each tie that was made cell by cell, unless the table bears it out."""
    mentions = {spot: search.mention for spot, search in cells.searches.items() if search.mention in ledger.links}
    held = cells.tied(ledger)
    shown = {(ledger.links[one].base, one.unit): spot for spot, one in mentions.items() if ledger.links[one].fits}
    unexplained = set(exceptions(cells, held, (spot for spot in held if is_alone(mentions[spot], ledger))))
    for spot, mention in mentions.items():
        link = ledger.links[mention]
        if not link.fits and (other := shown.get((link.base, mention.unit))):
            # Two cells claim one source, and one of them shows it. Each claim that is not the better one falls.
            own, theirs = (_claim(cells, one, held) for one in (spot, other))
            unexplained.update(one for one, falls in ((spot, own <= theirs), (other, own[0] > theirs[0])) if falls)
        elif link.fits and spot not in held and is_alone(mention, ledger):
            unexplained.update(() if _is_own_formula(cells, spot, mentions, ledger) else (spot,))
    doubted = {mentions[spot] for spot in unexplained}
    for mention in mentions.values():
        if mention in doubted or (mention.joint == "±" and mention.previous in doubted):
            ledger.doubt(mention)


def _claim(cells: Lattice, spot: Spot, held: Chosen) -> tuple[bool, float]:
    """Whether the other cells point to a cell's leaf, and how well its labels name it."""
    if spot not in held:
        return False, 0
    return cells.votes(spot, held)[held[spot].leaf] > 0, cells.naming(spot, held[spot].leaf)


def is_alone(mention: Mention, ledger: Ledger) -> bool:
    """Whether a cell was tied by itself, and not with its line or as the term after ±."""
    return "aligned table" not in ledger.ties[mention].evidence and mention.joint != "±"


def _is_own_formula(cells: Lattice, spot: Spot, tied: Mapping[Spot, Mention], ledger: Ledger) -> bool:
    """A formula that explains no line must be announced by the row's label, or use only what stands beside it."""
    mention = tied[spot]
    if len(cells.line(spot, 0)) == 1 or says(mention.row_label, words.COMPARING | words.RATIOS | words.PARTS):
        return True
    beside = (tied[mate] for axis in (1, 2) for mate in cells.near(spot, axis) if mate in tied)
    used = set(addresses(ledger.links[mention].base))
    is_of_its_row = used <= {address for one in beside for address in addresses(ledger.links[one].base)}
    # Rows of different quantities are each compared in their own way: `48% lower`, `2.4×`, `−135 MB`.
    kinds = {cells.searches[mate].mention.unit.kind for mate in (spot, *cells.near(spot, 0))}
    is_mixed = len(kinds) > 1 and chance.digits(mention.figure) > 1
    return is_of_its_row and (spot[2] > 0 or len(cells.line(spot, 0)) <= _SHORT or is_mixed)
