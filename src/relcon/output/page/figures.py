"""Each figure of a release with its status and source, as `relcon trace` gives them, and its place in the text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from relcon.documents import marks
from relcon.documents.document import Document
from relcon.facts.figure_rules import FigureRules
from relcon.facts.release import LostWords, ShownFigure
from relcon.model import errors
from relcon.model.location import Location
from relcon.output.page.passages import Span
from relcon.output.page.values import Fact, given_fields, words_of
from relcon.release.accounting.listing import ListedFigure

# What needs a person comes first.
STATUSES = ("contradicted", "untraced", "stated", "imprecise", "traced")

_SOURCES_NAMED = 5
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")


class Figure(NamedTuple):
    key: int
    text: str
    status: str
    location: Location
    account: list[Fact]  # its source or derivation, or why it has none
    before: str = ""  # the words around one that needs a person
    after: str = ""
    is_shown: bool = False  # whether its document's part of the page holds it
    finding: int | None = None  # the index of the finding that is about this one figure


def account_of(node: ShownFigure, listed: ListedFigure, rules: FigureRules, hide: Callable[[str], str]) -> list[Fact]:
    facts = []
    if isinstance(node, LostWords):
        facts.append(Fact("missing", "The manifest says that the document has these words, and it does not."))
    if listed.source:
        facts.append(Fact("source", listed.source))
        binding = node.shown[0].binding if rules.is_bound(node) else None
        if value := binding and binding.value:
            terms = (
                f"{words_of(field.written_name)} {text}" for field, text in given_fields(value) if text != value.id
            )
            facts.append(Fact("defined as", hide(", ".join(terms))))
        facts += [Fact("gives", listed.expected)] if listed.expected else []
    if places := list(dict.fromkeys(map(str, listed.sources))):
        facts.append(Fact("read from", errors.listed(places, _SOURCES_NAMED)))
    if listed.reason:
        facts.append(Fact("reason", listed.reason))
    if listed.resembles:
        facts.append(Fact("resembles", listed.resembles))
    if node.may_be_hidden:
        facts.append(Fact("doubt", "A reader may not see this figure."))
    return facts


class Finder:
    """Finds figures in a document and in its other texts, such as the descriptions of its pictures."""

    def __init__(self, parts: Iterable[Document]) -> None:
        self._parts = list(parts)
        self._lines: dict[str, dict[Location, list[tuple[int, Span]]]] = {}

    def span_of(self, node: ShownFigure, location: Location) -> tuple[Document, Span] | None:
        if isinstance(node, LostWords) or not self._parts:
            return None
        match node._place:
            case (Document() as part, int(start), int(end)) if part in self._parts:
                start, end = marks.trimmed(part.text, start, end)
                return part, (start, end + part.text.startswith("%", end))
        return self._by_location(node.text or "", location)

    def _by_location(self, text: str, location: Location) -> tuple[Document, Span] | None:
        """A binding to a key or a cell knows the figure's place in the file, and not that in the text."""
        digits = _DIGITS.search(text)
        candidates = self._lines_with(digits[0]).get(_line_of(location)) if digits else None
        if not candidates or (len(candidates) > 1 and location.column is None):
            return None
        return self._parts[0], min(candidates, key=lambda one: abs(one[0] - (location.column or 0)))[1]

    @cached_property
    def _numbers(self) -> dict[str, list[Span]]:
        spans: dict[str, list[Span]] = {}
        for number in _DIGITS.finditer(self._parts[0].text):
            spans.setdefault(number[0], []).append(number.span())
        return spans

    def _lines_with(self, digits: str) -> dict[Location, list[tuple[int, Span]]]:
        """The column and span of each number with these digits. Locations are costly, so no others get one."""
        if digits not in self._lines:
            lines = self._lines[digits] = {}
            for span in self._numbers.get(digits, ()):
                at = self._parts[0].location(*span)
                lines.setdefault(_line_of(at), []).append((at.column or 0, span))
        return self._lines[digits]


def _line_of(location: Location) -> Location:
    return location._replace(column=None, length=None, end_line=None)
