"""The account of a bundle's figures, as nodes of its graph and with what `--write` and `--fix` need besides."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from relcon.facts.figure_rules import FigureRules
from relcon.facts.release import Bound, Cell, FigurePage, ShownFigure, ShownNumber, Value
from relcon.model.report import Gap
from relcon.release.observation import Observation

if TYPE_CHECKING:
    from relcon.documents.document import Document
    from relcon.facts.figures import FigureEntry
    from relcon.figures.records import AlignedTable, Figure, Tie
    from relcon.figures.sources import Sources


class Item(NamedTuple):
    """A figure that the tracer found."""

    node: ShownFigure
    figure: Figure
    tie: Tie | None
    entry: FigureEntry | None
    is_near_secret: bool  # then the words around it may not be repeated


class Miss(NamedTuple):
    """The words of a claim or an action that a document lacks."""

    node: ShownFigure
    path: str
    quote: str
    nearest: str
    entry: FigureEntry | None


def is_pin(entry: FigureEntry) -> bool:
    return entry.source is not None or entry.columns is not None


class Account:
    def __init__(self, bundle: Observation) -> None:
        self.bundle = bundle
        self.rules = FigureRules(bundle.graph)
        self.entries: list[FigureEntry] = []
        self.idle: dict[FigureEntry, str] = {}  # the entries that do not apply, and why
        self.documents: dict[str, Document] = {}  # those in which figures were sought
        self.items: dict[str, list[Item]] = {}  # by document
        self.sources: Sources | None = None  # once a document is traced
        self.tables: list[AlignedTable] = []
        self.misses: list[Miss] = []
        self.unread: set[str] = set()  # documents and data files
        self.gaps: list[Gap] = []
        self._pages: dict[str, FigurePage] = {}
        self._cells_of_values: dict[Value, list[Cell]] = {}

    def page(self, path: str, limit_passed: int | None = None) -> FigurePage:
        if path not in self._pages:
            self._pages[path] = self.bundle.add_fact(FigurePage.add, path, None, limit_passed=limit_passed)
        return self._pages[path]

    def add_bound(self, path: str, numbers: Sequence[ShownNumber]) -> None:
        """Record a figure that only bindings have read."""
        page, first, settled = self.page(path), numbers[0], list(filter(self.rules.is_settled, numbers))
        cells = self.cells(settled[0]) if settled else []
        ShownFigure.add(
            self.bundle.graph, first._place, page, page=page, text=first.text, shown=settled, read_from=cells
        )

    def cells(self, shown: ShownNumber) -> list[Cell]:
        """The cell behind a bound number or, for a value over many, the first and the last."""
        value = shown.binding and shown.binding.value
        if shown.cell or not value:
            return [shown.cell] if shown.cell else []
        if value not in self._cells_of_values:
            places = (bound._place for bound in self.bounds.get(value, ()))
            self._cells_of_values[value] = [Cell.add(self.bundle.graph, place, value) for place in places]
        return self._cells_of_values[value]

    @cached_property
    def bounds(self) -> dict[Value | None, list[Bound]]:
        found: dict[Value | None, list[Bound]] = {}
        for bound in Bound.all(self.bundle.graph):
            found.setdefault(bound.value, []).append(bound)
        return found
