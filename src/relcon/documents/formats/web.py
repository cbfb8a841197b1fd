"""HTML and SVG."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from relcon.documents import marks
from relcon.documents.document import LAYOUT, Document, Link
from relcon.documents.doubts import SignedDocument
from relcon.documents.formats import markup
from relcon.documents.formats.canvas import Outline, may_cover_text
from relcon.files.text import SourceText, decode
from relcon.model.location import Location

# What a page shows that is neither its text nor a file of the bundle. The text of a static badge is read.
# Each kind has the elements that can show it, and what follows the name of one that does.
_EMBEDDED = {
    "pictures": ("img image", r"""\s[^<>]*?(?i:src|href)=["']?(?:data:|(?:https?:)?//(?!img\.shields\.io/badge/))"""),
    "embedded pages and recordings": ("iframe embed object video audio", r"\s[^<>]*?\b(?i:src|data)="),
    "diagrams": ("code pre div", r""" class=["'](?:language-)?(?:mermaid|vega|vega-lite|plantuml)["']"""),
}


def _embedded_in(html: str) -> Iterator[str]:
    """A page with none of a kind's elements is spared its pattern."""
    lowered = html.encode(errors="replace").lower()
    for kind, (elements, rest) in _EMBEDDED.items():
        has_one = any(f"<{name}".encode() in lowered for name in elements.split())
        if has_one and re.search(f"<(?i:{'|'.join(elements.split())}){rest}", html):
            yield kind


class MarkupDocument(SignedDocument):
    """A format that a browser displays."""

    source: SourceText
    is_styled = True  # whether every viewer applies its styles

    def __init__(self, data: bytes, path: str) -> None:
        super().__init__(path)
        self.source = SourceText(decode(data, path), path)

    @cached_property
    def _html(self) -> str:
        return self.source.text

    def _runs(self) -> Iterator[tuple[str, int]]:
        return markup.text_runs(self.source.text)

    def _as_shown(self, html: str) -> tuple[str, list[str]]:
        from relcon.documents.formats.dom import as_shown

        return as_shown(html, self.path, self.neighbours, is_styled=self.is_styled)

    @cached_property
    def _shown(self) -> tuple[str, list[str]]:
        return self._as_shown(marks.clean(self._html))

    def signed_text(self) -> str:
        return markup.visible_text(self._shown[0])

    @cached_property
    def unread(self) -> list[str]:
        embedded = list(_embedded_in(self._html))
        return list(dict.fromkeys(self._shown[1] + embedded + [LAYOUT] * may_cover_text(self._html)))

    def _whole_code(self) -> list[tuple[int, int]]:
        from relcon.documents.formats.spans import code_spans

        return code_spans(self._shown[0])

    @cached_property
    def list_items(self) -> dict[int, tuple[str, int]]:
        from relcon.documents.formats.spans import list_items

        place = self.sight.in_certain
        return {place(at): (sign, depth) for at, sign, depth in list_items(self._shown[0]) if place(at) < place(at + 1)}

    @cached_property
    def _alignment(self) -> markup.Alignment:
        return markup.Alignment(self.sight.written, self.source.text, self._runs())

    def _whole_location(self, start: int, end: int) -> Location:
        return self.source.location(*self._alignment.source_span(start, end))


class HtmlDocument(MarkupDocument):
    @cached_property
    def descriptions(self) -> Document | None:
        from relcon.documents.formats.pictures import Descriptions

        found = Descriptions(self)
        found.add_html(self.source, 0, len(self.source.text))
        return found if found.mapped.length else None

    @cached_property
    def links(self) -> list[Link]:
        return [
            Link.to(found.target, (self.source, found.start, found.end))
            for found in markup.references(self.source.text)
        ]

    @cached_property
    def anchors(self) -> frozenset[str]:
        return frozenset({"", "top", *markup.element_ids(self.source.text)})


class SvgDocument(HtmlDocument):
    def anchor_in(self, fragment: str) -> str:
        """A fragment can also give a view or a time, or tell GitHub which of its themes the picture is for."""
        return "" if re.match(r"svgView\(|xywh=|t=|gh-(?:dark|light)-mode-only$", fragment) else fragment

    @cached_property
    def _html(self) -> str:
        """A browser draws nothing of an SVG that is not well-formed, and only the text inside `text` elements."""
        svg = re.sub(r"<(/?)(?:svg|ns\d+):", r"<\1", self.source.text)
        if entities := self._outline.entities:
            svg = re.sub(r"&([\w.-]+);", lambda name: entities.get(name[1], name[0]), svg)
        if "<?xml-stylesheet" in svg:
            svg = re.sub(r"<\?xml-stylesheet(\s[^<>]*)\?>", r"<link rel=stylesheet \1>", svg)
        shown = r"(<(text|foreignObject|style)\b[^<>]*+(?<!/)>.*?</\2>|<!--.*?-->|<[^<>]*+>)|[^<]++"
        return re.sub(f"(?s){shown}", lambda match: match[1] or "", svg)

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self.source.text, self.path)

    def _as_shown(self, html: str) -> tuple[str, list[str]]:
        if self._outline.has_text and (self._outline.has_text_off_canvas or markup.may_hide(html)):
            return super()._as_shown(html)
        return html if self._outline.has_text else "", []
