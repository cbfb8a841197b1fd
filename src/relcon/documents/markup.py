"""Visible text, links and anchors of HTML, which Markdown and SVG also go through.

Each step is one regular expression over the whole text, so no Python runs for each tag.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import NamedTuple

from relcon.documents import marks

_ATTRIBUTES = r"""(?:[^<>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+"""
_UNSEEN = r"!--(?:-?>|.*?(?:-->|\Z))|(?i:(script|style))(?=[\s>/]).*?(?:</(?i:script|style)\s*>|\Z)"
_TAG = rf"<(/?[A-Za-z][^\s/<>]*+|[!?]){_ATTRIBUTES}>"
_STRUCK = r"<(del|s|strike)>(?:[^<]++|<(?!/?\1>))*+</\1>"
_BLOCKS = (
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer form "
    "header hr legend li main nav ol option p pre section summary svg text ul"
)
_LAYOUT = {
    **{slash + name: marks.BLOCK for name in _BLOCKS.split() for slash in ("", "/")},
    **{f"h{level}": marks.HEADING * level for level in range(1, 7)},
    **{f"/h{level}": marks.HEADING_END for level in range(1, 7)},
    "table": marks.TABLE,
    "/table": marks.TABLE_END,
    "tr": marks.ROW,
    "td": marks.CELL,
    "th": marks.CELL,
    "br": "\n",
    "img": "\t",
    "sup": marks.SUPERSCRIPT,
}
_LAYOUT |= {name.upper(): mark for name, mark in _LAYOUT.items()}
_LINK_TAGS = "a|img|image|link|script|source|video|audio|track|iframe|embed|object|area|use|base"


def unescape(text: str) -> str:
    if "&" not in text:
        return text
    import html

    return html.unescape(text)


def may_hide(html: str) -> bool:
    """Whether markup has anything that needs a full parser. Importing one takes as long as checking a small bundle."""
    plain = r'/|t[dh] style="text-align: \w+">|(?:p|t[dhr]|li|em|strong|code)>|img |a href="[^"]*">'
    elements = "style|template|title|desc|defs|metadata|symbol|mask|clip|pattern|marker|switch|tspan|no|dialog|iframe"
    attributes = r"hidden|style|span|color|display|visibility|opacity|font-size=.0"
    return (
        re.search(rf"<(?!{plain})(?i:{elements}|video|audio|canvas|!\[|\w+\s[^<>]*?(?:{attributes}))", html) is not None
    )


def visible_text(html: str) -> str:
    """Lay out HTML whose hidden elements are already gone. Struck-out text is withdrawn, so it is left out too."""
    html = re.sub(f"(?s)<(?:{_UNSEEN})", "", html)
    if "</del>" in html or "</s>" in html or "</strike>" in html:
        html = re.sub(_STRUCK, "", html)
    html = re.sub(r"(?s)<pre[ >].*?(?:</pre>|\Z)", lambda block: block[0].replace("\n", "<br>"), html)
    # A tab is a space that no number is read across.
    parts = re.split(_TAG, html.replace("\n", "\t"))
    parts[1::2] = map(_LAYOUT.get, parts[1::2], repeat(""))
    text = "".join(parts)
    return re.sub(r"&#?\w{1,32};", lambda entity: marks.clean(unescape(entity[0])), text)


def _attributes(html: str, start: int, end: int) -> Iterator[tuple[str, str, int]]:
    pattern = re.compile(r"""([^\s=/]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
    for match in pattern.finditer(html, start, end):
        if match.lastindex and match.lastindex > 1:
            yield match[1].lower(), match[match.lastindex], match.start(match.lastindex)


class Reference(NamedTuple):
    target: str
    is_image: bool
    start: int
    end: int


def references(html: str) -> Iterator[Reference]:
    """Each address in a tag, hidden or not, outside comments and scripts."""
    base = ""
    pattern = rf"(?s)<(?:(?=(?P<tag>(?i:{_LINK_TAGS}))\s(?P<attributes>{_ATTRIBUTES})>)(?:{_UNSEEN})?|{_UNSEEN})"
    for match in re.finditer(pattern, html):
        if match["tag"] is None:
            continue
        tag = match["tag"].lower()
        for name, value, start in _attributes(html, *match.span("attributes")):
            if tag == "base":
                base = value if name == "href" else base
            elif name in ("href", "xlink:href", "src", "poster", "srcset") or (name, tag) == ("data", "object"):
                address = r"([^\s,]\S*?)(?:,?\s[^,]*|,?$)" if name == "srcset" else r"(?s)(\S(?:.*\S)?)"
                for found in re.finditer(address, value):
                    target = re.sub(r"&#?\w+;", lambda entity: unescape(entity[0]), found[1])
                    if base:
                        from urllib.parse import urljoin

                        target = urljoin(base, target)
                    is_image = tag in ("img", "image") or name in ("poster", "srcset")
                    yield Reference(target, is_image, start + found.start(1), start + found.end(1))


def element_ids(html: str) -> Iterator[str]:
    for match in re.finditer(rf"(?s)<(?:{_UNSEEN}|(?P<tag>[A-Za-z][^\s/<>]*+)\s(?P<attributes>{_ATTRIBUTES})>)", html):
        if match["tag"]:
            for name, value, _ in _attributes(html, *match.span("attributes")):
                if name == "id" or (name == "name" and match["tag"].lower() == "a"):
                    yield unescape(value)


def text_runs(html: str, offset: int = 0) -> Iterator[tuple[str, int]]:
    """The text between tags with its offset, an entity being a run of its own."""
    for match in re.finditer(rf"(?s)(?P<run>[^<&]++|&#?\w{{1,32}};)|<(?:{_UNSEEN})|{_TAG}|(?P<stray>.)", html):
        if run := match["run"] or match["stray"]:
            yield unescape(run), offset + match.start()


class Alignment:
    """Maps visible text back to its source, by finding the source's runs of text in it, in order.

    HTML parsers that are fast keep no positions. A run that is not next in the visible text was hidden.
    """

    def __init__(self, visible: str, runs: Iterable[tuple[str, int]]) -> None:
        self._visible = visible
        self._runs = iter(runs)
        self._position = 0
        self._visible_starts = [0]
        self._source_starts = [0]

    def _advance(self, offset: int) -> None:
        gap, visible = re.compile(r"[\s^]*"), self._visible
        while self._position <= offset and (run := next(self._runs, None)):
            for line in re.finditer(r"[^\s^](?:[^\n]*\S)?", run[0]):
                piece = marks.clean(line[0])
                skipped = gap.match(visible, self._position)
                start = skipped.end() if skipped else self._position
                if not visible.startswith(piece, start):
                    # A long run is distinctive enough to recover from text that the parser moved or added.
                    start = visible.find(piece, start, start + len(piece) + 40) if len(piece) > 24 else -1
                if start >= 0:
                    self._visible_starts.append(start)
                    self._source_starts.append(run[1] + line.start())
                    self._position = start + len(piece)

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        self._advance(end)
        return self._source_offset(start), self._source_offset(max(end - 1, start)) + 1

    def _source_offset(self, offset: int) -> int:
        index = bisect_right(self._visible_starts, offset) - 1
        return self._source_starts[index] + offset - self._visible_starts[index]
