"""Visible text, links and anchors of HTML, which Markdown and SVG also go through.

Each step is one regular expression over the whole text, so no Python runs for each tag.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice, repeat
from typing import NamedTuple

from relcon.documents import marks

_ATTRIBUTES = r"""(?:[^<>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+"""
_UNSEEN = r"!--(?:-?>|.*?(?:-->|\Z))|(?i:(script|style))(?=[\s>/]).*?(?:</(?i:script|style)\s*>|\Z)"
_TAG = rf"<(/?[A-Za-z][^\s/<>]*+|[!?])(?:>|{_ATTRIBUTES}>)"
_STRUCK = r"(?P<struck>del|s|strike)>(?:[^<]++|<(?!/?(?P=struck)>))*+</(?P=struck)>"
_SIGNS = f"[{marks.SIGNS}]*+"
# Between a word and a figure or a badge, each an element of its own, a style sheet puts the space.
_CARD_LABEL_END = (
    rf"</(?:(?<=[^\W\d]</)|(?<=[^\W\d]{marks.DOUBT_END}</))(?:span|label|strong|b)>"
    rf"(?={_SIGNS}<(?:span|output|strong|b)\b[^<>]*+>{_SIGNS}(?:\d[\d.,/ %]*+|[A-Z][A-Za-z]{{2}}[A-Za-z ]*+){_SIGNS}<)"
)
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
_CHUNK = 100_000
_LINK_TAGS = "a|img|image|link|script|source|video|audio|track|iframe|embed|object|area|use|base"


@lru_cache(maxsize=4096)
def _character(entity: str) -> str:
    import html

    return marks.clean(html.unescape(entity))


def without_entities(text: str) -> str:
    """`html.unescape` alone would also turn the `&copy=1` of an address into a sign."""
    if "&" not in text:
        return text
    parts = re.split(r"(&#?\w{1,32};)", text)
    parts[1::2] = map(_character, parts[1::2])
    return "".join(parts)


def may_hide(html: str) -> bool:
    """Whether markup has anything that needs a full parser. Importing one takes as long as checking a small bundle."""
    plain = r'/|t[dh] style="text-align: \w+">|(?:p|t[dhr]|li|em|strong|code)>|img |a href="[^"]*">|input disabled="" t'
    elements = (
        r"style|link|template|title|desc|defs|metadata|symbol|mask|clip|pattern|marker|switch|tspan|no|dialog|iframe"
        r"|video|audio|canvas|object|input|select|textarea|datalist|progress|meter|bdo|rp|math|set|animate|!\[|\?xml-"
        r"|(?:del|s|strike)\s|(?:svg|g|a|text)\s[^<>]*?(?:fill|mask|filter|decoration|required|language)"
    )
    attributes = r"hidden|popover|style|span|color|display|visibility|opacity|font-size=.[0.]"
    return re.search(rf"<(?!{plain})(?i:{elements}|\w+\s[^<>]*?(?:{attributes}))", html) is not None


def visible_text(html: str) -> str:
    """Lay out HTML whose hidden elements are already gone. Struck-out text is withdrawn, so it is left out too."""
    html = re.sub(f"(?s)<(?=[!sSd])(?:{_UNSEEN}|{_STRUCK})", "", html)
    if "<pre" in html:
        html = re.sub(r"(?s)<pre[ >].*?(?:</pre>|\Z)", lambda block: block[0].replace("\n", "<br>"), html)
    if "<sub" in html:
        html = re.sub(r"<sub\b(?<=\d<sub)[^<>]*+>(?=\d)", "\t", html)  # a small error after a mean
    if "<span" in html or "<label" in html:
        html = re.sub(_CARD_LABEL_END, "\n", html)
    pieces, start = [], 0
    while start < len(html):
        # Millions of small strings at once would take ten times the memory of the page.
        end = html.find(">\n<", start + _CHUNK) + 1 or len(html)
        parts = re.split(_TAG, html[start:end].replace("\n", "\t"))  # a tab is a space that no number is read across
        parts[1::2] = map(_LAYOUT.get, parts[1::2], repeat(""))
        pieces.append(without_entities("".join(parts)))
        start = end
    return "".join(pieces)


def _attributes(html: str, start: int, end: int) -> Iterator[tuple[str, str, int]]:
    pattern = re.compile(r"""([^\s=/]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
    for match in pattern.finditer(html, start, end):
        if match.lastindex and match.lastindex > 1:
            yield match[1].lower(), match[match.lastindex], match.start(match.lastindex)


class Reference(NamedTuple):
    target: str
    start: int
    end: int


@cache
def _link_tags() -> re.Pattern[str]:
    # The first choice is a link or an image as Markdown renders it, whose attributes need no parsing.
    rendered = r'(?:a href|img src)="(?P<plain>[^\s"&]++)"(?:>| alt="[^"]*+" />)'
    any_link = rf"(?=(?P<tag>(?i:{_LINK_TAGS}))\s(?P<attributes>{_ATTRIBUTES})>)(?:{_UNSEEN})?"
    return re.compile(
        rf"(?s)<(?=[aeilostuvbAEILOSTUVB!])(?!(?:td|tr|li|em|strong)\b)(?:{rendered}|{any_link}|{_UNSEEN})"
    )


def references(html: str) -> Iterator[Reference]:
    """Each address in a tag, hidden or not, outside comments and scripts."""
    base = ""
    for match in _link_tags().finditer(html):
        found: Iterable[Reference] = ()
        if plain := match["plain"]:
            found = [Reference(plain, *match.span("plain"))]
        elif match["tag"]:
            found = _addresses(match["tag"].lower(), _attributes(html, *match.span("attributes")))
            if match["tag"].lower() == "base":
                base = next((reference.target for reference in found), base)
                continue
        for reference in found:
            yield reference._replace(target=_joined(base, reference.target)) if base else reference


def _joined(base: str, target: str) -> str:
    """An address under a page's `<base>`. `urljoin` would drop the `..` that leads out of a bundle."""
    if re.match(r"#|//|[A-Za-z][A-Za-z0-9+.-]*:", target):
        return target
    return base[: base.rfind("/") + 1] + target if "//" in base or target[0] != "/" else target


def _addresses(tag: str, attributes: Iterable[tuple[str, str, int]]) -> Iterator[Reference]:
    for name, value, start in attributes:
        if name in ("href", "xlink:href", "src", "poster", "srcset") or (name, tag) == ("data", "object"):
            for found in re.finditer(
                r"([^\s,]\S*?)(?:,\s|\s[^,]*|,?$)" if name == "srcset" else r"(?s)(\S(?:.*\S)?)", value
            ):
                yield Reference(without_entities(found[1]), start + found.start(1), start + found.end(1))


def attributes_in(html: str, start: int, end: int) -> Iterator[tuple[str, str, str, int]]:
    """The tag, name, value and offset of each attribute in a span, outside comments and scripts."""
    tags = re.compile(rf"(?s)<(?:{_UNSEEN}|(?P<tag>[A-Za-z][^\s/<>]*+)\s(?P<attributes>{_ATTRIBUTES})>)")
    for match in tags.finditer(html, start, end):
        if match["tag"]:
            yield from ((match["tag"].lower(), *one) for one in _attributes(html, *match.span("attributes")))


def element_ids(html: str) -> Iterator[str]:
    for tag, name, value, _ in attributes_in(html, 0, len(html)):
        if name == "id" or (tag, name) == ("a", "name"):
            yield without_entities(value)


def text_runs(html: str, offset: int = 0) -> Iterator[tuple[str, int]]:
    """The text between tags with its offset, an entity being a run of its own."""
    for match in re.finditer(rf"(?s)(?P<run>[^<&]++|&#?\w{{1,32}};)|<(?:{_UNSEEN})|{_TAG}|(?P<stray>.)", html):
        if run := match["run"] or match["stray"]:
            yield without_entities(run), offset + match.start()


def shortcuts_for(source: str) -> int:
    """How many positions to try by counting. In a large file a few such passes cost far less than aligning it all."""
    return 20 if len(source) > 500_000 else 0


def nth_of(source: str, snippet: str, index: int, total: int) -> int | None:
    """Where occurrence `index` of a snippet is, provided that the source has just the `total` that are displayed."""
    if not snippet or source.count(snippet) != total:
        return None
    return next(islice(re.finditer(re.escape(snippet), source), index, None)).start()


class Alignment:
    """Maps visible text back to its source, by finding the source's runs of text in it, in order.

    HTML parsers that are fast keep no positions. A run that is not next in the visible text was hidden.
    """

    def __init__(self, visible: str, source: str, runs: Iterable[tuple[str, int]]) -> None:
        self._visible = visible
        self._source = source
        self._shortcuts = shortcuts_for(source)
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
        if self._shortcuts:
            self._shortcuts -= 1
            for before, after in ((12, 12), (0, 8), (4, 0), (0, 0)):
                first = max(start - before, 0)
                snippet = self._visible[first : end + after]
                earlier = self._visible.count(snippet, 0, first)
                total = earlier + self._visible.count(snippet, first)
                found = nth_of(self._source, snippet, earlier, total)
                # Counts can agree by chance, when markup splits the seen text and a comment holds a copy of it.
                if found is not None and abs(found / len(self._source) - first / len(self._visible)) < 0.05:
                    return found + start - first, found + end - first
        self._advance(end)
        return self._source_offset(start), self._source_offset(max(end - 1, start)) + 1

    def _source_offset(self, offset: int) -> int:
        index = bisect_right(self._visible_starts, offset) - 1
        return self._source_starts[index] + offset - self._visible_starts[index]
