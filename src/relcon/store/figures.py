"""Where a figure is shown, where it came from, and whether that source bears it out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from relcon.model.report import FIGURE_STATUSES
from relcon.store.backend import Backend
from relcon.store.reading import Answer, Facts

_STATUS_BY_TERM = {f"{status}Figure": status for status in FIGURE_STATUSES}
_THOUSANDS_SEPARATOR = r"(?<=\d)[,'\u2019\s](?=\d{3}(?!\d))"
_NUMERAL = r"\d+(?:[.,]\d+)*"


def digits_of(figure: str) -> str:
    """What all spellings of a number share, and so what a store can look for."""
    return re.sub("[^0-9]", "", figure)


def figures(store: Backend, candidates: Iterable[Answer], wanted: str) -> Iterator[Answer]:
    """`candidates` are the rows of `figure.rq`."""
    by_graph: dict[str, list[Answer]] = {}
    for row in candidates:
        if wanted in (row.get("value"), str(row.get("number"))) or _is_shown_as(wanted, str(row["shown"])):
            by_graph.setdefault(row["graph"], []).append(row)
    for graph, rows in by_graph.items():
        facts = Facts(store, graph, (*_STATUS_BY_TERM, "reason"))
        # A row with no file stands only for what no other row explains.
        sourced = [row for row in rows if "source_path" in row]
        explained = {(row.get("figure"), address) for row in sourced for address in (None, row.get("address"))}
        for row in rows:
            figure = row.get("figure")
            if "source_path" in row or (figure, row.get("address")) not in explained:
                statuses = (status for term, status in _STATUS_BY_TERM.items() if facts.holders(term, figure))
                # The line is one of the file in which the figure is written, which the document may only include.
                place = {"document": row.get("written_in") or row["document"]}
                yield row | place | {"status": next(statuses, None), "reason": facts.one(figure, "reason")}


def _is_shown_as(wanted: str, shown: str) -> bool:
    """`4650` finds `$4,650`, but a sign or a unit that is asked for must be there."""
    wanted, shown = (re.sub(_THOUSANDS_SEPARATOR, "", text) for text in (wanted, shown))
    return wanted == shown or re.findall(_NUMERAL, shown) == [wanted]
