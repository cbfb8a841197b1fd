"""The stages that a table goes through: before its cells are matched one by one like prose, and after."""

from __future__ import annotations

from relcon.figures.align import align
from relcon.figures.columns import derive_lines
from relcon.figures.find import Mention
from relcon.figures.lattice import Lattice
from relcon.figures.ledger import Ledger
from relcon.figures.patterns import doubt_exceptions
from relcon.figures.percentiles import derive_percentiles
from relcon.figures.stale import blame_stale_lines
from relcon.figures.totals import derive_totals


def tie_table(cells: Lattice, ledger: Ledger) -> list[Mention]:
    """Returns the cells whose value belongs to another row or column, or is a target, which nothing else may tie."""
    misplaced = align(cells, ledger)
    _derive(cells, ledger)
    return [*misplaced, *cells.aims.values()]


def review_table(cells: Lattice, ledger: Ledger, linked: int) -> None:
    """Go on from what the rest of the document has taught. `linked` cells had a source after `tie_table`."""
    doubt_exceptions(cells, ledger)
    align(cells, ledger)
    if sum(search.mention in ledger.links for search in cells.searches.values()) > linked:
        _derive(cells, ledger)
    doubt_exceptions(cells, ledger)
    blame_stale_lines(cells, ledger)


def _derive(cells: Lattice, ledger: Ledger) -> None:
    stated = {spot: one.mention for spot, one in cells.searches.items() if None not in one.figure.interval}
    derive_percentiles(cells, ledger)
    derive_totals(stated, ledger)
    derive_lines(stated, cells, ledger)
    derive_totals(stated, ledger)
