"""Quarto, R Markdown and MDX: Markdown with further markup, which a generator turns into a page of a site."""

from __future__ import annotations

import posixpath
import re
from functools import cached_property

from relcon.documents.document import Link
from relcon.documents.formats.markdown import MarkdownDocument, kept_math
from relcon.documents.reader import extension_of

_CODE = r"^[ \t>]*+(?P<fence>```++|~~~++)[^`\n]*+\n(?s:.*?)(?:^[ \t>]*+(?P=fence)|\Z)|(?P<ticks>`++).+?(?P=ticks)"
_HEADER = r"(?s)\s*+---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*(?=\n|\Z)"
_SHOWN_IN_HEADER = r"""(?m)^(?:title|subtitle|abstract|description):[ \t]*(?:[|>][-+]?|["'])?(.*(?:\n+[ \t].*)*)"""


def _blank(text: str) -> str:
    return "\n".join(" " * len(line.encode()) for line in text.split("\n"))


def _unseen(match: re.Match[str]) -> str:
    """Markup as something that shows nothing and has as many bytes. Inside a line, spaces could indent what follows."""
    text, (start, end) = match.string, match.span()
    starts_line = not text[max(start - 200, 0) : start].rpartition("\n")[2].strip()
    if starts_line and re.compile(r"[ \t]*(?:\n|\Z)").match(text, end):
        return _blank(match[0])
    return "<x".ljust(len(match[0].encode()) - 1) + ">"


def _with_shown_header(text: str) -> str:
    """A generator prints the title and the abstract of the front matter, and none of the rest."""
    header = re.match(_HEADER, text)
    if header is None:
        return text
    pieces, position = [], 0
    for field in re.finditer(_SHOWN_IN_HEADER, header[0]):
        pieces += [_blank(text[position : field.start(1)])[:-2] + "\n\n", _unindented(field[1])]
        position = field.end()
    return "".join([*pieces, _blank(text[position : header.end()]), text[header.end() :]])


def _unindented(text: str) -> str:
    """Each line's indentation goes to the end of the line before, where it makes no code block and moves nothing."""
    return re.sub(r"\n([ \t]++)", lambda indent: " " * len(indent[1]) + "\n", text)


class _SitePage(MarkdownDocument):
    shows_front_matter = False
    markup: str  # a pattern for what is not displayed
    computed: str  # and for what prints something that is not in the file

    def _prepare(self, text: str) -> str:
        pattern = re.compile(rf"(?m)(?P<code>{_CODE})|{self.markup}")
        text = pattern.sub(lambda match: match["code"] or _unseen(match), _with_shown_header(text))
        return kept_math(text)

    @cached_property
    def links(self) -> list[Link]:
        return [self._on_site(link) for link in self._written_links()]

    @cached_property
    def anchors(self) -> None:
        """The generator makes its own."""

    @cached_property
    def unread(self) -> list[str]:
        is_generated = any(
            written.path and not link.path for written, link in zip(self._written_links(), self.links, strict=True)
        )
        is_computed = re.search(self.computed, self.source.text) is not None
        kinds = super().unread + ["code that runs when the page is built"] * is_computed
        return kinds + ["links that a site generator resolves"] * is_generated

    def _on_site(self, link: Link) -> Link:
        """A page's address is the generator's to resolve. A file may lie in the site's root or its static folder."""
        if not link.path or ":" in link.target:
            return link
        if extension_of(link.path) in ("", "html") or extension_of(link.path).isdigit():
            return link._replace(path=None)
        wanted, folders = re.sub(r"^(?:@site|[@~])?/", "", link.path), self.neighbours.folders_above(self.path)
        places = (posixpath.join(folder, served, wanted) for folder in folders for served in ("", "static", "public"))
        found = self.neighbours.first(places)
        return link._replace(path=posixpath.relpath(f"/{found}", f"/{folders[0]}")) if found else link


class PandocDocument(_SitePage):
    """Quarto and R Markdown. A chunk is code, and what it will print is not in the file."""

    computed = r"```+ *\{\w|`(?:r|\{\w+\}) |\{\{< *(?!include)\w"
    markup = (
        r"^:{3,}.*"  # a division
        r"|\{\{<.{1,500}?>\}\}"  # a shortcode
        r"|\{(?:[#.][A-Za-z]|-(?=\})|[a-z][\w-]+=)[^{}\n]{0,1000}\}"  # attributes
    )

    def _written_links(self) -> list[Link]:
        pattern = rf"(?m){_CODE}|<!--(?s:.*?)(?:-->|\Z)|(?<!\{{)\{{\{{< *include +[\"']?(?P<path>[^\s\"'>]+)"
        found = (match for match in re.finditer(pattern, self.source.text) if match["path"])
        return super()._written_links() + [Link.to(one["path"], (self.source, *one.span("path"))) for one in found]


_BRACES = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})++\}"


class MdxDocument(_SitePage):
    """What a component or an expression will print is not in the file. A component's children are."""

    computed = r"<[A-Z][\w.]*+[^<>]*/>|\{[\w(]"
    markup = (
        r"^(?:import|export) [\w{*\"'].*(?:\n.+)*"
        rf"""|</?(?:[A-Z]|\w+(?=\s[^<>{{]*+\{{))(?:[^<>{{"']++|"[^"]*+"|'[^']*+'|{_BRACES})*+>"""
        rf"|(?<![\\\w^}}]){_BRACES}"
        r"|^:{3,}\w*"  # an admonition
    )

    def _prepare(self, text: str) -> str:
        return _unindented(super()._prepare(text))
