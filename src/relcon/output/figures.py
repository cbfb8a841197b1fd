"""The listing of `relcon trace`, for a person at a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from relcon.model.location import Location
from relcon.model.options import Options
from relcon.model.report import Report
from relcon.output import wording
from relcon.output.entry import Entry
from relcon.output.escaping import printable
from relcon.output.text import finding_lines
from relcon.release.accounting.listing import ListedFigure, Listing

_SOURCES_NAMED = 3


def listing_lines(listing: Listing, path: str, options: Options) -> Iterator[str]:
    entry = Entry(Report(listing.subject, path), options)
    places = [_place(entry, figure.location) for figure in listing.figures]
    width = max(map(len, places), default=0)
    for figure, place in zip(listing.figures, places, strict=True):
        yield printable(f"{figure.status:<12}  {place:<{width}}  {figure.text:>9}  {_account(figure)}".rstrip())
    yield from [""] * bool(places)
    for finding in listing.findings:
        if finding.severity == "error":
            yield from finding_lines(finding, entry)
    yield from (printable(f"note     {note}") for note in listing.notes)
    yield from (printable(f"changed  {change}") for change in listing.changes)
    yield printable(f"{listing.subject} {wording.VERDICTS[not listing.conforms]}; {wording.figures(listing.counts)}")


def _place(entry: Entry, location: Location) -> str:
    return str(entry.place(location)) + (f":{location.column}" if location.line and location.column else "")


def _account(figure: ListedFigure) -> str:
    if figure.source is None:
        return "; ".join(filter(None, (figure.reason, figure.resembles and f"perhaps {figure.resembles}")))
    places = list(dict.fromkeys(map(str, figure.sources)))
    where = ", ".join(places[:_SOURCES_NAMED] + ["..."] * (len(places) > _SOURCES_NAMED))
    return f"{figure.source} = {figure.expected}" + (f"  ({where})" if where else "")
