"""Each document's text as it was judged, with its figures in place."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from relcon.documents import marks
from relcon.documents.document import Document
from relcon.documents.reader import format_of
from relcon.facts.figure_rules import FigureRules
from relcon.facts.release import Disclosure, FigurePage, ShownFigure
from relcon.model.errors import InputError, LimitError
from relcon.model.graph import Graph
from relcon.model.location import Location, locate
from relcon.model.report import Report
from relcon.output.page.figures import STATUSES, Figure, Finder, account_of
from relcon.output.page.masking import BLOT, blotted
from relcon.output.page.pairing import paired
from relcon.output.page.passages import Passage, Span, context, passages, readable
from relcon.output.page.values import Fact
from relcon.release.accounting.listing import listed_figure
from relcon.release.accounting.privacy import MASKED
from relcon.release.texts import Texts
from relcon.scanning.disclosure import Scanner

_CHARACTERS_A_UNIT = 100  # of room. A figure takes one unit, and so does a paragraph, or ten cells
_ROWS_AT_ONCE = 100  # a longer table is set in parts, so that a browser lays out only those in view
_DESCRIPTIONS = "Descriptions of pictures, which readers do not usually see"
_DESCRIBED = Fact("doubt", "It stands in the description of a picture.")
_DOUBTFUL = "Passages of which a reader may not see all"
_SENSITIVE = "The text is not shown, because the file holds sensitive text that could not be masked for certain."
_ABSENT = "Its text is not at hand: only recorded facts were judged."
_VAST = "This document has so many numbers that only its bound figures were checked."
_CUT = "The page has no room for the rest of this document. `relcon trace` lists all its figures."

Cell = list[str | Figure]


class Block(NamedTuple):
    kind: str  # heading, paragraph or table
    rows: list[list[Cell]]  # but for a table, one row of one cell
    level: int = 0  # of a heading, or of an item in lists within lists
    marker: str = ""  # the bullet or number of a paragraph that starts an item


class Part(NamedTuple):
    caveat: str  # empty for the text that is certainly visible
    blocks: list[Block]


class Text(NamedTuple):
    path: str
    figures: list[Figure]  # those that the page shows
    counts: dict[str, int]  # of all its figures, by status
    parts: list[Part]
    apart: list[Figure]  # those that have no place in the text as it is shown
    remarks: list[str]
    is_plain: bool  # whether its layout is made of spaces


def texts_of(graph: Graph, report: Report, room: int) -> tuple[list[Text], list[Figure], dict[int, Figure]]:
    """The documents, all their figures, and the figure of each finding. What needs a person is first to get room."""
    texts = report.texts if isinstance(report.texts, Texts) else Texts({}, Scanner())
    rules, hide = FigureRules(graph), cache(texts.scanner.mask)
    nodes, figures = ShownFigure.all(graph), []
    for key, node in enumerate(nodes):
        listed = listed_figure(node, rules)
        account = account_of(node, listed, rules, hide)
        figures.append(Figure(key, hide(listed.text), listed.status, listed.location, account))
    pairs = paired(report.findings, figures)
    for index, key in reversed(pairs.items()):
        if figures[key].status in ("contradicted", "imprecise"):
            figures[key] = figures[key]._replace(finding=index)
    found: dict[str, list[tuple[ShownFigure, Figure]]] = {path: [] for path in texts.documents}
    for node, figure in zip(nodes, figures, strict=True):
        found.setdefault(_path_of(node.page) or figure.location.path, []).append((node, figure))

    secrets: dict[str, list[Location]] = {}
    for place in filter(None, (locate(one._place) for one in Disclosure.all(graph))):
        secrets.setdefault(place.path, []).append(place)
    vast = {_path_of(page) for page in FigurePage.all(graph) if page.limit_passed}
    included = {path for document in texts.documents.values() for path in _includes(document)}
    setter = _Setter(texts.scanner, secrets, room)
    result = [
        setter.text(
            path, texts.documents.get(path), found[path], [_VAST] * (path in vast) + [_ABSENT] * (report.texts is None)
        )
        for path in sorted(found, key=lambda path: (_need(found[path]), path))
        if found[path] or path not in included  # its figures count in the document that shows its text
    ]
    return result, list(setter.figures.values()), {index: setter.figures[key] for index, key in pairs.items()}


def _path_of(page: FigurePage | None) -> str | None:
    return page.file.path if page and page.file else None


def _need(found: Sequence[tuple[ShownFigure, Figure]]) -> int:
    return min((STATUSES.index(figure.status) for _, figure in found), default=len(STATUSES))


def _includes(document: Document) -> list[str]:
    try:
        return [path for path in document.includes if path != document.path]
    except (InputError, LimitError):
        return []


class _Setter:
    """Sets one document after another, until the room is spent."""

    def __init__(self, scanner: Scanner, secrets: dict[str, list[Location]], room: int) -> None:
        self._scanner = scanner
        self._secrets = secrets
        self._room: float = room
        self._is_cut = False
        self.figures: dict[int, Figure] = {}

    def text(
        self, path: str, document: Document | None, found: list[tuple[ShownFigure, Figure]], remarks: list[str]
    ) -> Text:
        self._is_cut = False
        self.figures |= {figure.key: figure for _, figure in found}
        try:
            shown = self._blotted(document) if document else {}
        except (InputError, LimitError) as error:
            shown, remarks = {}, [*remarks, f"The text could not be read: {self._scanner.mask(error.message)}"]
        if shown is None:
            shown, remarks = {}, [*remarks, _SENSITIVE]

        spans: dict[Document, list[tuple[Span, int]]] = {part: [] for part in shown}
        finder = Finder(shown)
        for node, figure in found:
            if place := finder.span_of(node, figure.location):
                part, span = place
                caveat, text = shown[part]
                figure = figure._replace(account=[*figure.account, _DESCRIBED]) if caveat == _DESCRIPTIONS else figure
                spans[part] += [(span, figure.key)] if self._place(figure, text, span) else []
        parts = [
            Part(caveat, blocks)
            for part, (caveat, text) in shown.items()
            if (caveat != _DESCRIPTIONS or spans[part])
            and (blocks := self._blocks(text, _passages(part, caveat), sorted(spans[part]), part.list_items))
        ]
        rest = [figure.key for _, figure in found if not self.figures[figure.key].is_shown]
        apart = [self._show(key) for key in rest if self._has_room()]
        figures = [figure for _, one in found if (figure := self.figures[one.key]).is_shown]
        counts = Counter(figure.status for _, figure in found)
        remarks = remarks + [_CUT] * self._is_cut
        return Text(path, figures, dict(counts), parts, apart, remarks, format_of(path) == "text")

    def _blotted(self, document: Document) -> dict[Document, tuple[str, str]] | None:
        """The document and its other texts, each with its caveat. None if nothing of it may be shown."""
        known = [place for path in (document.path, *_includes(document)) for place in self._secrets.get(path, ())]
        if (text := blotted(document, self._scanner, known)) is None:
            return None
        shown = {document: ("", text)}
        # Text that may be hidden can stand in the middle of a secret, which would then match no more.
        others = () if known else ((_DESCRIPTIONS, document.descriptions), (_DOUBTFUL, document.possible))
        return shown | {part: (caveat, blotted(part, self._scanner) or "") for caveat, part in others if part}

    def _place(self, figure: Figure, text: str, span: Span) -> bool:
        """Whether the figure may be marked there: not if it is part of a secret."""
        if BLOT in text[span[0] : span[1]]:
            self.figures[figure.key] = figure._replace(text=MASKED, account=[])
            return False
        before, after = ("", "") if figure.status == "traced" else context(text, *span)
        self.figures[figure.key] = figure._replace(text=readable(text[span[0] : span[1]]), before=before, after=after)
        return True

    def _has_room(self) -> bool:
        self._is_cut |= self._room <= 0
        return self._room > 0

    def _show(self, key: int) -> Figure:
        self._room -= 1
        self.figures[key] = self.figures[key]._replace(is_shown=True)
        return self.figures[key]

    def _blocks(
        self, text: str, chosen: Iterator[Passage], spans: list[tuple[Span, int]], items: dict[int, tuple[str, int]]
    ) -> list[Block]:
        blocks: list[Block] = []
        for kind, cells, level in chosen:
            if not self._has_room():
                break
            self._room -= 1 + len(cells) / 10
            row = [self._cell(text, *marks.trimmed(text, *cell), spans) for cell in cells]
            if kind == "row" and blocks and blocks[-1].kind == "table":
                if len(blocks[-1].rows) > _ROWS_AT_ONCE:
                    blocks.append(Block("table", [_as_words(blocks[-1].rows[0])]))
                blocks[-1].rows.append(row)
            elif kind == "paragraph" and items and (item := items.get(marks.trimmed(text, *cells[0])[0])):
                blocks.append(Block(kind, [row], item[1], item[0]))
            else:
                blocks.append(Block("table" if kind.endswith("row") else kind, [row], level))
        return blocks

    def _cell(self, text: str, start: int, end: int, spans: list[tuple[Span, int]]) -> Cell:
        pieces: Cell = []
        for index in range(bisect_left(spans, ((start, 0), 0)), bisect_left(spans, ((end, 0), 0))):
            (first, last), key = spans[index]
            if first >= start and last <= end and self._has_room():
                words = self._words(text, start, first)
                pieces += words, self._show(key)
                start = last
            if self._is_cut:
                return [*pieces, "…"]
        return [*pieces, self._words(text, start, end)]

    def _words(self, text: str, start: int, end: int) -> str:
        most = start + max(int(self._room), 1) * _CHARACTERS_A_UNIT
        self._room -= (min(end, most) - start) / _CHARACTERS_A_UNIT
        self._is_cut |= end > most
        return readable(text[start : min(end, most)]) + "…" * (end > most)


def _as_words(row: list[Cell]) -> list[Cell]:
    """A header that is repeated, whose figures are marked only where it first stands."""
    return [[piece if isinstance(piece, str) else piece.text for piece in cell] for cell in row]


def _passages(part: Document, caveat: str) -> Iterator[Passage]:
    for passage in passages(part.text):
        spans = (marks.trimmed(part.text, *span) for span in passage.spans)
        if caveat != _DOUBTFUL or any(start < end and part.is_doubtful(start, end) for start, end in spans):
            yield passage
