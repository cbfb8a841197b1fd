"""The one interface that every format presents. Each part is computed when first asked for."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from relcon.documents import marks
from relcon.documents.neighbours import Neighbours
from relcon.documents.numbers import DecimalMark, Number, decimal_mark
from relcon.files.text import SourceText
from relcon.model.location import Location, Place

if TYPE_CHECKING:
    from relcon.files.structured import Keys, Tree

# Addresses that chat tools, notebooks and editors give to their own files. They open nowhere else.
_PRIVATE_SCHEME = r"(?i)(?:(?:sandbox|computer|attachment|blob|vscode-resource):|(?:vscode|cursor)://file)/*"
# Where an expression of a template language starts. A Markdown renderer has percent-encoded its brackets.
_TEMPLATE = (
    r"(?:\{|%7B)(?:[{%#$]|%7B)|[$@](?:\{|%7B|\()|(?:<|%3C)[%?]|(?:\[|%5B)(?:\[|%5B|%(?![0-9A-F]{2}))|%\(\w+\)s|^%="
    r"|(?<![^/#=])(?:\{[^{}]*\}|%7B\w*%7D|\$[A-Za-z_]\w*|%s)(?![^/?#&.])|^#?\{|^@(?:Url|Model|ViewBag)\."
)

FONTS = "custom fonts"  # among what is `unread`, since a font can give a digit any shape
# Among what is `unread`: only laying out the page would tell whether all its text can be seen.
LAYOUT = "layout"


class Reading(NamedTuple):
    """What stands at one place. `model.location.locate(place)` gives its Location, which can take a second pass."""

    text: str  # as displayed
    place: Place
    number: Number | None = None  # as displayed; check its `alternative` before relying on it
    missing: bool = False  # empty, or a word such as N/A
    stored: Number | None = None  # the unrounded number behind a spreadsheet cell, in percent if displayed so
    stored_text: str | None = None  # set when the Symbol font displays other letters: `mg` for a displayed `μg`
    relation: str | None = None  # `<`, `<=`, `>=` or `>`, if the number is a bound
    is_loose: bool = False  # the wording leaves it open that the number is not its label's value


class Link(NamedTuple):
    """A link or an image. `path` and `fragment` are percent-decoded once, and the query is dropped."""

    target: str
    path: str | None  # None for web and mail addresses; empty for a link within the document
    fragment: str
    place: Place

    @classmethod
    def to(cls, target: str, place: Place) -> Link:
        path, fragment = _parts(target)
        return cls(target, path, fragment, place)

    @property
    def is_remote(self) -> bool:
        """Whether it names a server, as an address for mail or inline data does not."""
        scheme, slashes, _ = self.target[:16].partition("//")
        return self.path is None and bool(slashes) and (not scheme or (scheme[:-1].isalnum() and scheme[-1] == ":"))


@lru_cache(maxsize=1024)
def _parts(target: str) -> tuple[str | None, str]:
    """A `file:` address, a drive letter or a private scheme gives an absolute path, which no bundle can hold."""
    if any(sign in target for sign in "{%$@<[") and (template := re.search(_TEMPLATE, target)):
        head = target[: template.start()]
        # Only a query or a fragment that is filled in later leaves a path to check.
        return (_parts(head)[0] if "?" in head or "#" in head else None), ""
    address, _, fragment = target.partition("#")
    if address.startswith(("https://", "http://")):
        return None, fragment
    address = address.partition("?")[0]
    if address[:5].lower() == "file:":
        address = re.sub(r"^//(?:localhost)?(?=/)", "", address[5:])
    elif ":" in address and (private := re.match(_PRIVATE_SCHEME, address)):
        address = "/" + address[private.end() :]
    elif address.startswith("//") or (":" in address and re.match(r"[A-Za-z][A-Za-z0-9+.-]+:", address)):
        return None, fragment
    if "%" in target:
        from urllib.parse import unquote

        return unquote(address), unquote(fragment)
    return address, fragment


class Heading(NamedTuple):
    title: str
    level: int
    start: int  # offset in the visible text


class Stored(NamedTuple):
    """What a spreadsheet keeps behind a displayed cell."""

    number: Number | None
    text: str | None


class Table(NamedTuple):
    """A grid of displayed text, title rows and blank rows included. Rows may differ in length."""

    rows: Sequence[Sequence[str]]
    place: Callable[[int, int], Place]
    start: Callable[[], int]  # offset in the visible text
    stored: Mapping[tuple[int, int], Stored] = {}
    hidden_rows: Sequence[Location] = ()  # rows that hold data and are left out of `rows`


class Document:
    """A file as its reader sees it. Any attribute may raise InputError (unreadable, ambiguous) or LimitError."""

    tree: Tree | None = None  # JSON, JSON Lines, YAML and TOML have one
    source: SourceText | None = None  # text formats have one
    has_strict_rows = False  # whether a row longer than its header means that a delimiter was misread

    def __init__(self, path: str) -> None:
        self.path = path
        self.neighbours = Neighbours()
        self.memo: dict[object, Any] = {}  # what lookups have worked out, for the next one

    @cached_property
    def text(self) -> str:
        """The text that is certainly visible, laid out with the characters of `marks`."""
        return self.source.text if self.source else ""

    @cached_property
    def possible(self) -> Document | None:
        """The file with its text of doubtful visibility too, if it has any. See `doubts`."""
        return None

    def is_doubtful(self, start: int, end: int, *, wholly: bool = False) -> bool:
        """In a `possible` document, whether some of this span may be hidden, or all of it."""
        return False

    @cached_property
    def unread(self) -> list[str]:
        """What in the file can show a reader something and was not read, such as `scripts`."""
        return []

    @cached_property
    def folded(self) -> str:
        return marks.searchable(self.text)

    @cached_property
    def hidden(self) -> list[tuple[str, Location]]:
        """Text that a binary format holds and does not show. In a text format, `source` holds all there is."""
        return []

    @cached_property
    def code(self) -> list[tuple[int, int]]:
        """The spans of the visible text that are set as code, inline or in blocks, in order."""
        return []

    @cached_property
    def list_items(self) -> dict[int, tuple[str, int]]:
        """By where its words start, the bullet or number of each item, which is no part of the text, and its depth."""
        return {}

    @cached_property
    def outputs(self) -> list[tuple[int, int]]:
        """The spans of the visible text that a program printed, in a notebook."""
        return []

    @cached_property
    def includes(self) -> list[str]:
        """The other files whose text is part of this document's. A position can then lie in one of them."""
        return []

    @cached_property
    def descriptions(self) -> Document | None:
        """Descriptions of pictures and the texts of static badges, as a document whose positions are in this file."""
        return None

    @cached_property
    def links(self) -> list[Link]:
        return []

    @cached_property
    def anchors(self) -> frozenset[str] | None:
        """The places that a link to this document may name. None if that depends on the viewer."""
        return None

    def anchor_in(self, fragment: str) -> str:
        """The place that a link's fragment names. Empty if it only says how to show the document."""
        return fragment

    @cached_property
    def headings(self) -> list[Heading]:
        found = re.finditer(r"\v(\v*+)([^\v\f]*+)\f", self.text)
        return [Heading(marks.squeeze(match[2]), len(match[1]) + 1, match.start()) for match in found]

    @cached_property
    def tables(self) -> list[Table]:
        text, tables = self.text, []
        open_tables: list[tuple[int, list[list[int]]]] = []
        for match in re.finditer("[\x1c-\x1f]", text):
            mark = match[0]
            if mark == marks.TABLE:
                open_tables.append((match.start(), []))
            elif open_tables:
                rows = open_tables[-1][1]
                if rows:
                    rows[-1].append(match.start())
                if mark == marks.ROW:
                    rows.append([])
                elif mark == marks.TABLE_END:
                    tables.append(self._table(*open_tables.pop()))
        return sorted(tables, key=lambda table: table.start())

    def _table(self, start: int, bounds: list[list[int]]) -> Table:
        """`bounds` has, for each row, the offset of each cell's mark and then of the row's end."""
        rows: list[list[str]] = []
        for offsets in bounds:
            above = rows[-1] if rows else []
            cells = [self.text[offsets[index] + 1 : offsets[index + 1]] for index in range(len(offsets) - 1)]
            rows.append(
                [
                    above[index] if cell.startswith(marks.MERGED_UP) and index < len(above) else marks.squeeze(cell)
                    for index, cell in enumerate(cells)
                ]
            )

        def place(row: int, column: int) -> Place:
            column = min(column, len(bounds[row]) - 2)
            return (self, *marks.trimmed(self.text, bounds[row][column] + 1, bounds[row][column + 1]))

        return Table(rows, place, lambda: start)

    @cached_property
    def decimal_mark(self) -> DecimalMark:
        return decimal_mark(self.text)

    def decimal_mark_at(self, offset: int) -> DecimalMark:
        return self.decimal_mark

    def locate(self, keys: Keys) -> Location:
        """The position in the file of the visible text from `keys[0]` to `keys[1]`."""
        return self.location(int(keys[0]), int(keys[1]))

    def location(self, start: int, end: int) -> Location:
        return self.source.location(start, end) if self.source else Location(self.path)

    def line(self, number: int) -> str | None:
        """The line that a Location names, for an excerpt. Pass it through `disclosure.mask` before printing it."""
        return self.source.line(number) if self.source else None
