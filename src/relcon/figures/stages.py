"""Take one document's figures from the surest way of tying them to the least sure."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from relcon.figures import chance, derive, prose, spreads
from relcon.figures.context import Contexts, pair_of
from relcon.figures.find import Mention
from relcon.figures.grids import ShownTable
from relcon.figures.index import Group
from relcon.figures.intervals import tie_intervals
from relcon.figures.lattice import Lattice, Spot
from relcon.figures.layouts import layout_of
from relcon.figures.ledger import Ledger
from relcon.figures.names import words_of
from relcon.figures.order import doubt_disorder
from relcon.figures.patterns import is_alone
from relcon.figures.records import AlignedTable
from relcon.figures.scales import PERCENT
from relcon.figures.search import Search
from relcon.figures.stated_units import settle_units
from relcon.figures.tables import review_table, tie_table

# A search holds its candidates. Past this many in all, searching again costs less than the memory does.
_KEPT_CANDIDATES, _CANDIDATES_OF_A_SEARCH = 2_000_000, 200


def _tables(mentions: Iterable[Mention]) -> dict[ShownTable, dict[Spot, Mention]]:
    tables: dict[ShownTable, dict[Spot, Mention]] = defaultdict(dict)
    roles: dict[tuple[str, str, int], int] = {}
    earlier: Counter[tuple[str, str]] = Counter()
    for mention in mentions:
        if mention.table and mention.figure.cell and mention.is_value_cell:
            # In `9 s (8–11), 4 calls`, the calls belong with other cells' calls, whatever comes before them.
            part = 0
            if mention.figure.cell.part:
                role = pair_of(mention)[1].joint, mention.unit.kind or "".join(words_of(mention.figure.number.word))
                earlier[role] += 1
                part = roles.setdefault((*role, earlier[role]), len(roles) + 1)
            else:
                earlier.clear()
            tables[mention.table][*mention.at, part] = mention
    return tables


def _meanings(table: ShownTable, cells: dict[Spot, Mention], ledger: Ledger) -> Iterator[tuple[str, set[str]]]:
    """Each label of an aligned table, with the words of the data that set its row or column apart."""
    tied = {spot: leaf for spot, one in cells.items() if (leaf := ledger.leaf(one)) in ledger.shown and not spot[2]}
    for axis, labels in enumerate(([" ".join(row) for row in table.row_labels], table.headings)):
        common: dict[int, set[str]] = {}
        for spot, leaf in tied.items():
            said = ledger.index.words(leaf)
            common[spot[axis]] = common.get(spot[axis], said) & said
        everywhere = set.intersection(*common.values()) if common else set()
        counts = Counter(spot[axis] for spot in tied)
        for line, said in common.items():
            if counts[line] > 1 or len(tied) == len(common):
                yield labels[line], said - everywhere


def _is_no_spread(mention: Mention) -> bool:
    return mention.joint != "±"


def tie_figures(text: str, mentions: list[Mention], ledger: Ledger) -> None:
    if not ledger.index.values:
        # With no data there is only arithmetic that does not close.
        for at, mention in enumerate(mentions):
            if mention.unit == PERCENT and (mention.previous or mention.next):
                derive.against_own_figures(mention, prose.around(mentions, at), ledger)
        return
    ledger.texts.update((one.figure.path, one.figure.text) for one in mentions)
    ledger.in_prose.update(one.figure.path for one in mentions if not one.table)
    contexts = Contexts(text, ledger.index.vocabulary)
    searches: dict[Mention, Search] = {}
    most_kept = _KEPT_CANDIDATES // min(len(ledger.index.values), _CANDIDATES_OF_A_SEARCH)

    def search(mention: Mention) -> Search:
        if mention not in searches:
            searches[mention] = Search(ledger.index, mention, contexts.of(mention))
        return searches[mention]

    doubted: set[Mention] = set()
    lessons: list[tuple[str, set[str]]] = []
    tables = _tables(mentions)
    linked: dict[ShownTable, int] = {}

    def lattice_of(table: ShownTable) -> Lattice:
        return Lattice(table, {spot: search(one) for spot, one in tables[table].items()}, contexts, ledger)

    for table, cells in tables.items():
        settle_units(cells, lambda one: Search(ledger.index, one, contexts.of(one)))
        doubted.update(tie_table(lattice_of(table), ledger))
        linked[table] = sum(one in ledger.links for one in cells.values())
        searches.clear()
        lessons += _meanings(table, cells, ledger)
    for label, meant in lessons:
        contexts.learn(label, meant)
    for leaf in ledger.shown:
        ledger.index.fields[leaf].is_tabled = True

    # An abstract repeats what stands by the tables, where sources are easier to tell, so it comes last.
    section = next((one.passage.headings for one in mentions if one.table), None)
    first = next((at for at, one in enumerate(mentions) if one.passage.headings == section), 0)

    def open_figures(is_asked: Callable[[Mention], bool]) -> Iterator[tuple[Search, Sequence[Mention]]]:
        for at in (*range(first, len(mentions)), *range(first)):
            mention = mentions[at]
            if mention not in ledger.ties and mention not in doubted and is_asked(mention):
                yield search(mention), prose.around(mentions, at)
                if mention in ledger.ties or len(searches) > most_kept:
                    del searches[mention]

    tried: dict[Mention, int] = {}
    for _ in range(2):  # again, once later figures can vouch for earlier ones
        for one, neighbours in open_figures(lambda one: _is_no_spread(one) and chance.digits(one.figure) > 1):
            if one.hits:
                support = sum(map(ledger.is_right, neighbours)) + sum(x.leaf in ledger.shown for x in one.hits)
                if tried.get(one.mention) != support:  # with nothing new, the answer would be the same
                    tried[one.mention] = support
                    prose.match(one, ledger, neighbours, "leaves")
    waiting: set[Mention] = set()
    for is_asked in (_is_no_spread, lambda one: one.joint == "±"):
        spreads.tie_spreads(mentions, ledger)
        for one, neighbours in open_figures(is_asked):
            derive.from_own_figures(one, neighbours, ledger)
            if one.mention not in ledger.ties and prose.match(one, ledger, neighbours, "all"):
                waiting.add(one.mention)
    # The operands of a figure may stand after it, and be tied only now.
    for one, neighbours in open_figures(lambda one: one in waiting or ledger.is_right(one.next or one)):
        derive.from_own_figures(one, neighbours, ledger)
        if one.mention not in ledger.ties and one.mention in waiting:
            prose.match(one, ledger, neighbours, "last")
        if one.mention not in ledger.ties:
            derive.against_own_figures(one.mention, neighbours, ledger)
    for table, cells in tables.items():
        if not all(ledger.is_right(one) and not is_alone(one, ledger) for one in cells.values()):
            review_table(lattice_of(table), ledger, linked[table])
            searches.clear()
    spreads.tie_spreads(mentions, ledger)
    tie_intervals(mentions, ledger)
    doubt_disorder(mentions, ledger)


def aligned_tables(mentions: list[Mention], ledger: Ledger) -> list[AlignedTable]:
    found = []
    for table, cells in _tables(mentions).items():
        tied = [mention for mention in cells.values() if mention in ledger.links]
        if len(tied) > 1:
            expressions = {one.figure.cell: ledger.ties[one].expression for one in tied if one.figure.cell}
            place, left_out = table.table.place(0, 0), _rows_left_out(tied, ledger)
            found.append(AlignedTable(tied[0].figure.path, table.index, place, layout_of(expressions), left_out))
    return found


def _rows_left_out(tied: list[Mention], ledger: Ledger) -> int:
    """The rows or objects that stand beside those shown and have the same fields."""
    index = ledger.index
    shown: dict[Group | None, dict[Group, int]] = defaultdict(dict)
    for leaf in map(ledger.leaf, tied):
        if leaf is not None:
            shown[index.groups[leaf].parent].setdefault(index.groups[leaf], leaf)
    left_out = 0
    for parent, groups in shown.items():
        if parent and len(groups) > 1:
            first, leaf = next(iter(groups.items()))
            alike = index.rows_with(index.fields[leaf])[parent, first.shape]
            left_out += len(alike) - len(alike.intersection(groups))
    return left_out
