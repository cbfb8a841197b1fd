"""Words that go with a picture: its description, and the text of a static badge, which is in its address."""

from __future__ import annotations

import re
from functools import cached_property

from relcon.documents import marks
from relcon.documents.document import Document
from relcon.documents.formats.markup import attributes_in, without_entities
from relcon.documents.mapped import MappedText
from relcon.documents.numbers import DecimalMark
from relcon.files.text import SourceText
from relcon.model.location import Location

_DASHED = r"(?:[^-?#/]|--)*+"
# Each gives a label and a message. Other addresses of these services are filled in when the picture is fetched.
_BADGES = (
    rf"shields\.io/badge/(?:(?P<label>{_DASHED})-)?(?P<message>{_DASHED})-[^-?#/]+(?:[?#]|$)",
    r"shields\.io/static/v1(?:\.svg)?(?=(?:.*[?&;]label=(?P<label>[^&#]*))?)(?=.*[?&;]message=(?P<message>[^&#]*))",
    r"badgen\.net/(?:badge|static)/(?P<label>[^/?#]*)/(?P<message>[^/?#]*)",
)
_ESCAPES = {"--": "-", "__": "_", "_": " "}


class Descriptions(Document):
    """A paragraph for each description and each badge of a document."""

    def __init__(self, page: Document) -> None:
        super().__init__(page.path)
        self._page = page
        self.mapped = MappedText(page.path)

    def decimal_mark_at(self, offset: int) -> DecimalMark:
        return self.decimal_mark if self._page.decimal_mark == "unknown" else self._page.decimal_mark

    @cached_property
    def text(self) -> str:
        return str(self.mapped)

    def location(self, start: int, end: int) -> Location:
        return self.mapped.location(start, end)

    def add_badge(self, source: SourceText, start: int, end: int) -> None:
        """Add `label: message`, if the address in this span is that of a static badge."""
        found = (re.compile(pattern).search(source.text, start, end) for pattern in _BADGES)
        if badge := next(filter(None, found), None):
            from urllib.parse import unquote

            for part, ending in (("label", ": "), ("message", marks.BLOCK)):
                if badge[part]:
                    for piece in re.compile(r"(?:%\w\w)+|--|__|.").finditer(source.text, *badge.span(part)):
                        shown = " " if piece[0] == "+" and "/v1" in badge[0] else unquote(piece[0])
                        self.mapped.write(marks.clean(_ESCAPES.get(piece[0], shown)), source, *piece.span())
                    self.mapped.mark(ending)

    def add_html(self, source: SourceText, start: int, end: int) -> None:
        """Add what the `img` elements in a span say."""
        for tag, name, value, at in attributes_in(source.text, start, end):
            if (tag, name) == ("img", "src"):
                self.add_badge(source, at, at + len(value))
            elif (tag, name) == ("img", "alt"):
                for piece in re.compile(r"(&#?\w{1,32};)|[^&]+|&").finditer(source.text, at, at + len(value)):
                    if piece[1]:
                        self.mapped.write(without_entities(piece[1]), source, *piece.span())
                    else:
                        self.mapped.copy(source, *piece.span())
                self.mapped.mark(marks.BLOCK)
