"""Runs the tracer, lets thresholds and `figures.yaml` overrule its proposals, and records them as facts."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from decimal import Context, Decimal
from functools import cache

from relcon.documents.document import Document
from relcon.facts.figures import FigureEntry
from relcon.facts.release import Cell, FigureTie, File, ShownFigure, ShownNumber, TableExcerpt, Value
from relcon.figures import notation
from relcon.figures.engine import trace_figures
from relcon.figures.records import Figure, Source, Tie, Trace
from relcon.figures.sources import Sources
from relcon.model.report import Gap
from relcon.release.accounting.account import Account, Item
from relcon.release.accounting.bound import BoundNumbers
from relcon.release.accounting.data import data_files, named_values, shortened
from relcon.release.accounting.excuses import Excuses
from relcon.release.accounting.privacy import MASKED, Secrets
from relcon.release.accounting.scope import sources_of
from relcon.release.accounting.thresholds import QuotedThresholds

_MORE_DIGITS_SHOWN = 3
_REASONS_GIVEN = 100


def record_traces(account: Account, documents: list[tuple[Document, BoundNumbers]], pages: Iterable[str]) -> None:
    bundle = account.bundle
    sources = account.sources = Sources(data_files(bundle.reader, sources_of(bundle, pages)), named_values(account))
    tracing = trace_figures([document for document, _ in documents], sources)
    traces: dict[str, list[Trace]] = {document.path: [] for document, _ in documents}
    thresholds = QuotedThresholds(bundle.graph, sources)
    excuses = {
        document.path: Excuses(document, bound, owner.shows if (owner := bundle.owners.get(document.path)) else ())
        for document, bound in documents
    }
    for trace in tracing.traces:
        traces[trace.figure.path].append(thresholds.applied_to(excuses[trace.figure.path].applied_to(trace)))
    entries: dict[str | None, list[FigureEntry]] = {}
    for entry in account.entries:
        entries.setdefault(entry.document, []).append(entry)

    recorder = _Recorder(account, sources)
    for document, bound in documents:
        recorder.record(document, bound, traces[document.path], entries.get(document.path, []))
    account.tables = tracing.tables
    for table in tracing.tables:
        if (table.path, table.table) not in recorder.bound_tables:
            TableExcerpt.add(bundle.graph, table.place, account.page(table.path), rows_left_out=table.rows_left_out)
    account.unread.update(path for path, _ in tracing.unread)
    explained = (recorder.hide(f"{path} ({reason})") for path, reason in tracing.unread[:_REASONS_GIVEN])
    if unread := (*explained, *(path for path, _ in tracing.unread[_REASONS_GIVEN:])):
        account.gaps.append(Gap("These files were not searched for figures or their sources.", unread))


class _Recorder:
    def __init__(self, account: Account, sources: Sources) -> None:
        self._account = account
        self._graph = account.bundle.graph
        self._sources = sources
        self._rules = account.rules
        self._secrets = Secrets(account.bundle)
        self._cells: dict[str, Cell] = {}
        self.hide = cache(account.bundle.sensitive.mask)
        self.bound_tables: set[tuple[str, int]] = set()

    def record(self, document: Document, bound: BoundNumbers, traces: list[Trace], entries: list[FigureEntry]) -> None:
        traces = [
            trace for trace in traces if not bound.scales or bound.position(trace.figure.place) not in bound.scales
        ]
        traces = [self._secrets.without_secret(trace) for trace in traces]
        applied: dict[int, FigureEntry] = {}
        if entries:
            from relcon.release.accounting.pins import apply_entries

            applied = apply_entries(entries, traces, document, self._sources, self._account.idle)
        items = self._account.items[document.path] = []
        for index, (figure, tie) in enumerate(traces):
            entry, numbers = applied.get(index), bound.take(figure.place)
            # A binding reads "above 60" as 60.
            numbers = [shown for shown in numbers if not shown.is_loose or shown.relation or not _is_limit(figure)]
            if figure.cell and any(shown.cell for shown in numbers):
                self.bound_tables.add((figure.path, figure.cell.table))
            node = self._figure(figure, tie, entry, numbers)
            items.append(Item(node, figure, tie, entry, self._secrets.is_near(figure)))
        for position, numbers in bound.at.items():
            # Where the wording is loose, the tracer knows better what is a figure, and what a year or a reference.
            if not all(shown.is_loose for shown in numbers) or _follows_verb(document, position):
                self._account.add_bound(document.path, numbers)

    def _figure(
        self, figure: Figure, tie: Tie | None, entry: FigureEntry | None, shown: list[ShownNumber]
    ) -> ShownFigure:
        page = self._account.page(figure.path)
        shown = list(filter(self._rules.is_settled, shown))
        # A binding speaks for its figure. Only where its wording is loose does a certain source come first.
        if any(not (one.is_loose and self._rules.fits(one)) for one in shown):
            tie = None
        if tie and tie.certain:
            cells = list(map(self._cell, tie.sources))
        else:
            cells = self._account.cells(shown[0]) if shown else []
        reason = (entry.reason or "").strip() if entry else ""
        return ShownFigure.add(
            self._graph,
            figure.place,
            page,
            page=page,
            text=figure.text,
            shown=shown,
            may_be_hidden=figure.is_doubtful or None,
            reason=self.hide(reason) or None,
            tie=tie and self._tie(figure, tie, entry),
            read_from=cells,
        )

    def _tie(self, figure: Figure, tie: Tie, entry: FigureEntry | None) -> FigureTie:
        step, source = figure.number.step, notation.written(tie.expression)
        low, high, slack_low, slack_high = (
            None if end is None else shortened(end, step) for end in (*figure.interval, *tie.slack)
        )
        return FigureTie.add(
            self._graph,
            None,
            self._account.page(figure.path),
            source=self.hide(source),
            evidence=tie.evidence,
            is_certain=tie.certain,
            is_disowned=entry.despite == source if entry and entry.despite else None,
            number=shortened(tie.expected, step),
            text=_legible(tie.expected, figure),
            low=low,
            high=high,
            slack_low=slack_low,
            slack_high=slack_high,
        )

    def _cell(self, source: Source) -> Cell:
        if source.address not in self._cells:
            file, holder = File.find(self._graph, source.path), self._account.bundle.owners.get(source.path)
            value = None if file else Value.find(self._graph, source.address.removeprefix("#/"))
            reads = sorted(self._rules.origins(value), key=repr) if value else [holder] if holder else []
            self._cells[source.address] = Cell.add(
                self._graph,
                source.place,
                holder or file or value,
                address=self.hide(source.address),
                file=file,
                reads=reads,
            )
        return self._cells[source.address]


def _follows_verb(document: Document, position: Hashable) -> bool:
    """ "The score rose to 2019" gives a figure, however much that looks like a year."""
    before = document.folded[max(position - 8, 0) : position] if isinstance(position, int) else ""
    return before.endswith((" is ", " was ", " to ", " at ", " reached "))


def _is_limit(figure: Figure) -> bool:
    return figure.relation not in ("=", "about")


def _legible(expected: Decimal, figure: Figure) -> str:
    """The value with a few more digits than the figure has."""
    if figure.text == MASKED:
        return MASKED
    digits = max(expected.adjusted() - figure.number.step.adjusted() + 1, 1) + _MORE_DIGITS_SHOWN
    # Whole digits are never rounded away, as zeros in their place would pass for the data's.
    context = Context(prec=max(digits, min(expected.adjusted() + 1, 21)))
    rounded = context.normalize(expected)
    return f"{rounded:f}" if -7 < rounded.adjusted() < 21 else f"{rounded:e}"
