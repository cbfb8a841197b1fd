"""Applies the entries of `figures.yaml` to the figures of one document."""

from __future__ import annotations

from relcon.documents.document import Document
from relcon.facts.figures import FigureEntry
from relcon.figures.layouts import expression_at
from relcon.figures.records import Expression, Trace
from relcon.figures.sources import Sources
from relcon.model.errors import InputError, LimitError
from relcon.release.accounting.anchors import Anchor, Finder, currencies
from relcon.release.accounting.data import source_of
from relcon.release.accounting.entries import layout_of
from relcon.release.accounting.naming import Names


def apply_entries(
    entries: list[FigureEntry], traces: list[Trace], document: Document, sources: Sources, idle: dict[FigureEntry, str]
) -> dict[int, FigureEntry]:
    """Puts each pinned source into `traces`, and each entry that fails into `idle`. Gives each figure's entry."""
    pins = _Pins(traces, document, sources)
    # A figure's own entry goes before that of its table, and a source before a reason.
    steps = (("source", pins.pin_figure), ("figure", pins.state_figure), ("columns", pins.pin_table))
    for key, apply in steps:
        for entry in (entry for entry in entries if getattr(entry, key) is not None):
            try:
                apply(entry, Anchor(*(getattr(entry, name) for name in Anchor._fields)))
            except (InputError, LimitError) as error:
                idle[entry] = str(error)
    return pins.applied


class _Pins:
    def __init__(self, traces: list[Trace], document: Document, sources: Sources) -> None:
        self._traces = traces
        self._path = document.path
        self._sources = sources
        self._figures = [trace.figure for trace in traces]
        self._proposed = [trace.tie for trace in traces]
        self._names = Names(sources)
        self._finder = Finder(document, self._figures)
        self._by_text: dict[Anchor, dict[str, list[int]]] = {}
        self.applied: dict[int, FigureEntry] = {}

    def pin_figure(self, entry: FigureEntry, anchor: Anchor) -> None:
        expression, found = source_of(entry.source or ""), self._finder.find(anchor)
        if not found:
            raise InputError(f"no figure of {self._path} stands there" + (f" ({anchor})" if any(anchor) else ""))
        pinned = {index: Trace(one := self._figures[index], self._sources.tie(one, expression)) for index in found}
        if len(found) > 1:
            # A sentence that was added later must not be blamed, or rewritten, for this one's source.
            pinned = {
                index: pin for index, pin in pinned.items() if pin.tie and pin.figure.interval.holds(pin.tie.expected)
            }
        if not pinned:
            raise InputError(f"{len(found)} figures of {self._path} fit it; add words, `section` or `occurrence`")
        changed = {index: how for index in pinned if (how := self._changed(index, anchor, expression))}
        if len(changed) == len(pinned):
            index, how = changed.popitem()
            raise InputError(f"{self._figures[index].text} at {self._figures[index].location} {how}")
        pinned = {index: pin for index, pin in pinned.items() if index not in changed}
        if pinned.keys() <= self.applied.keys():
            raise InputError("an earlier entry gives the source of the same figure")
        for index, trace in pinned.items():
            if self.applied.setdefault(index, entry) is entry:
                self._traces[index] = trace

    def _changed(self, index: int, anchor: Anchor, source: Expression) -> str | None:
        """The few words of an entry may still fit a sentence that has come to speak of something else."""
        figure, before, after = self._figures[index], anchor.before or "", anchor.after or ""
        quoted, shown = currencies(before, after), currencies(figure.before, figure.after)
        if quoted and shown and quoted.isdisjoint(shown):
            return f"is in {min(shown)}, and the entry has {min(quoted)}"
        how = self._names.mismatch(figure, source, self._proposed[index], f"{before} ; {after}")
        return how and f"{how}. If the source is right, extend `before` or `after` to that name"

    def state_figure(self, entry: FigureEntry, anchor: Anchor) -> None:
        if anchor not in self._by_text:
            texts = self._by_text[anchor] = {}
            for index in self._finder.find(anchor):
                texts.setdefault(self._figures[index].text, []).append(index)
        if not (found := self._by_text[anchor].get(entry.figure or "")):
            raise InputError(
                f"{self._path} does not show {entry.figure} there" + (f" ({anchor})" if any(anchor) else "")
            )
        for index in found:
            earlier = self.applied.get(index)
            if earlier is None or (earlier.figure is not None and not (earlier.reason or "").strip()):
                self.applied[index] = entry

    def pin_table(self, entry: FigureEntry, anchor: Anchor) -> None:
        layout = layout_of(entry)
        tables = self._finder.find_tables(layout.rows, layout.columns, anchor)
        if len(tables) != 1:
            count = f"{len(tables)} tables" if tables else "no table"
            raise InputError(f"{self._path} has {count} with these rows and columns")
        problems = []
        for index in self._finder.tables[tables[0]]:
            figure = self._figures[index]
            try:
                if index not in self.applied and figure.cell and (source := expression_at(layout, figure.cell)):
                    self._traces[index] = Trace(figure, self._sources.tie(figure, source))
                    self.applied[index] = entry
            except InputError as error:
                problems.append(error)
        if problems:
            raise problems[0]
