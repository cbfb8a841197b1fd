"""Markdown in GitHub's dialect. It is rendered to HTML, which is several times faster than walking its events."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pyromark

from relcon.documents import marks
from relcon.documents.document import Document, Link
from relcon.documents.formats import markup
from relcon.documents.formats.web import MarkupDocument
from relcon.model.location import Location

if TYPE_CHECKING:
    from relcon.files.structured import Keys

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
)
_FRONT_MATTER = r"---\n(?:#.*\n)*[\w-]+:(?: .*)?\n(?:(?:[\w-]+:.*|[ \t#-].*|)\n)*?(?:---|\.\.\.)(?=\n|\Z)"
_SETTING_WITH_NUMBER = r"""[ "']-?\d+(?:\.\d+)?(?![\w:-]|\.\d)"""  # and not a date, a time or a version
_FOOTNOTE_MARK = r'<sup class="footnote-(?:reference"><a href="#[^"]*">\d+</a>|definition-label">\d+)</sup>'
_MATH = r"\$\$[^$]++\$\$|\$(?=\S)[^$\n]++(?<=\S)\$(?!\d)|\\begin\{(?s:.{0,2000}?)\\end\{"
_UNLINKED = r"(?s)<(?:!--.*?(?:-->|\Z)|(?:code|pre|script|style)\b.*?(?:</(?:code|pre|script|style)>|\Z))"
_BARE_ADDRESS = rf'{_UNLINKED}|<a\s[^<>]*+>[^<]*+|<[^<>]*+>|(https?://[^\s<>"]*[^\s<>".,;:!?)])'
_SPACED_LINK = (
    rf"{_UNLINKED}"
    r"|\]\(((?=[^()\s]{1,200} )[^()<>&\n]{1,200}"
    r"\.(?i:png|jpe?g|gif|svg|webp|pdf|md|html|[ct]sv|json|txt|(?:doc|xls|ppt)x))\)"
)


def kept_math(text: str) -> str:
    """The source with numeric `\\(...\\)` kept as mathematics, at the same byte offsets."""
    if "\\(" not in text:
        return text
    return re.sub(
        r"\\\((?<![^\s|*_:=]\\\()([-+]?\d[^\n()]{0,200}?)\\\)",
        lambda math: "\\$" + math[1].replace("\\,\\", "  \\") + "\\$",
        text,
    )


class MarkdownDocument(MarkupDocument):
    is_styled = False  # GitHub drops them
    shows_front_matter = True

    def _prepare(self, text: str) -> str:
        """What the parser is given: the source without what is not displayed, at the same byte offsets."""
        if text.startswith("---") and (front_matter := re.match(_FRONT_MATTER, text)):
            text = re.sub(rb".", b" ", front_matter[0].encode()).decode() + text[front_matter.end() :]
        return kept_math(text)

    @cached_property
    def _prepared(self) -> str:
        return self._prepare(self.source.text)

    @cached_property
    def _html(self) -> str:
        html = pyromark.html(self._prepared, options=_OPTIONS)
        return re.sub(_FOOTNOTE_MARK, "", html) if "[^" in self.source.text else html

    @cached_property
    def unread(self) -> list[str]:
        """GitHub shows front matter as a table, and a model hub the results in it, but most of it is settings."""
        front_matter = self.source.text.startswith("---") and re.match(_FRONT_MATTER, self.source.text)
        has_number = bool(front_matter and self.shows_front_matter and re.search(_SETTING_WITH_NUMBER, front_matter[0]))
        return super().unread + ["front matter"] * has_number

    @cached_property
    def descriptions(self) -> Document | None:
        if "<img" not in self._html.lower():
            return None
        from relcon.documents.formats.pictures import Descriptions

        found, source = Descriptions(self), self.source
        for kind, content, start, end in self.events(in_images=True):
            if kind == "Description":
                found.mapped.write(marks.clean(content), source, start, end)
            elif kind == "Image":
                found.mapped.mark(marks.BLOCK)
                if address := self._badge_address(content["dest_url"], start, end):
                    found.add_badge(source, *address)
            elif kind in ("HtmlBlock", "InlineHtml"):
                found.mapped.mark(marks.BLOCK)
                found.add_html(source, start, end)
        return found

    def _badge_address(self, address: str, start: int, end: int) -> tuple[int, int] | None:
        """An image by reference has its address elsewhere."""
        if "shields.io/" not in address and "badgen.net/" not in address:
            return None
        at = self.source.text.find(address, start, end)
        at = self.source.text.rfind(address) if at < 0 else at
        return None if at < 0 else (at, at + len(address))

    def _as_shown(self, html: str) -> tuple[str, list[str]]:
        if "<" not in self.source.text or not markup.may_hide(html):
            return html, []
        return super()._as_shown(html)

    @cached_property
    def links(self) -> list[Link]:
        return self._written_links()

    def _written_links(self) -> list[Link]:
        if "[" not in self.source.text and "<" not in self.source.text:
            return self._bare_links()
        links: list[Link] = []
        places = _LinkPlaces(self, links)
        links += (Link.to(found.target, (places, index)) for index, found in enumerate(markup.references(self._html)))
        in_math = self._arguments_in_math()
        return [link for link in links if link.path not in in_math] + [*self._spaced_links(), *self._bare_links()]

    def _bare_links(self) -> list[Link]:
        """GitHub makes a link of a web address in the text, and the parser does not."""
        if "://" not in self.source.text or self._html.count("://") == self._html.count('="https://'):
            return []
        return [Link.to(target, Location(self.path)) for target in re.findall(_BARE_ADDRESS, self._html) if target]

    def _arguments_in_math(self) -> set[str]:
        """The `t` of `$E[X](t)$`, which the parser takes for a link."""
        if "$" not in self.source.text:
            return set()
        formulas = re.findall(_MATH, self.source.text)
        return {argument for formula in formulas for argument in re.findall(r"\]\(([^\s()./#]+)\)", formula)}

    def _spaced_links(self) -> Iterator[Link]:
        """`![Chart](my chart.png)` is plain text to GitHub and an image to other viewers. Its author means the file."""
        if "](" not in self._html:
            return
        position = 0
        for match in re.finditer(_SPACED_LINK, self._html):
            if target := match[1]:
                # Searching on from the last one, and giving up after a miss, keeps this linear.
                found = self.source.text.find(target, position)
                position = len(self.source.text) if found < 0 else found + len(target)
                yield Link.to(target, Location(self.path) if found < 0 else self.source.location(found, position))

    @cached_property
    def anchors(self) -> frozenset[str] | None:
        anchors = {"", "top"}
        if "<" in self.source.text:
            anchors.update(markup.element_ids(self._html))
        seen: Counter[str] = Counter()
        for heading in self.headings:
            if explicit := re.search(r"\{#([^\s}]+)\}$", heading.title):
                anchors.add(explicit[1])
            slug = re.sub(r"[^\w\- \u0300-\u036f\u0900-\u0dff]", "", heading.title.lower()).replace(" ", "-")
            anchors.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
        return frozenset(anchors)

    def events(self, *, in_images: bool = False) -> Iterator[tuple[str, Any, int, int]]:
        """Kind, content and span of each text, link and piece of raw HTML. An image's description is not shown.

        `in_images` gives those descriptions in place of the text and the links.
        """
        offset, image_depth = self.source.offset_of_byte, 0
        wanted = ("Image", "HtmlBlock", "InlineHtml", *(() if in_images else ("Text", "Code", "Link")))
        stream: Any = pyromark.events_with_range(self._prepared, options=_OPTIONS)
        for event, span in stream:
            if type(event) is not dict:
                if in_images and image_depth:
                    yield "Description", " ", offset(span["start"]), offset(span["end"])
                continue
            [(kind, content)] = event.items()
            if kind == "Start":
                [(kind, content)] = content.items() if type(content) is dict else [(content, None)]
            elif kind == "End":
                image_depth -= content == "Image"
                continue
            if not image_depth and kind in wanted:
                yield kind, content, offset(span["start"]), offset(span["end"])
            elif in_images and image_depth and kind == "Text":
                yield "Description", content, offset(span["start"]), offset(span["end"])
            image_depth += kind == "Image"

    def _runs(self) -> Iterator[tuple[str, int]]:
        text = self.source.text
        for kind, content, start, end in self.events():
            if kind == "HtmlBlock":
                yield from markup.text_runs(text[start:end], start)
            elif kind in ("Text", "Code"):
                yield content, max(text.find(content, start, end), start)


class _LinkPlaces:
    """Finds a link in the source by matching the rendered links, in order, with the parser's."""

    def __init__(self, document: MarkdownDocument, links: list[Link]) -> None:
        self._document = document
        self._links = links
        self._spans: list[tuple[int, int]] = []
        self._unread = self._written()
        self._shortcuts = markup.shortcuts_for(document.source.text)

    def _written(self) -> Iterator[tuple[Link, int, int]]:
        text = self._document.source.text
        for kind, content, start, end in self._document.events():
            if kind in ("Link", "Image"):
                target = content["dest_url"]
                at = text.rfind(target, start, end) if target else -1
                scheme = "mailto:" if content["link_type"] == "Email" else ""
                yield Link.to(scheme + target, None), *((start, end) if at < 0 else (at, at + len(target)))
            elif kind in ("HtmlBlock", "InlineHtml"):
                for found in markup.references(text[start:end]):
                    yield Link.to(found.target, None), start + found.start, start + found.end

    def locate(self, keys: Keys) -> Location:
        index, links = int(keys[0]), self._links
        if self._shortcuts:
            self._shortcuts -= 1
            source, targets = self._document.source, [link.target for link in links]
            target = targets[index]
            found = markup.nth_of(source.text, target, targets[:index].count(target), targets.count(target))
            if found is not None:
                return source.location(found, found + len(target))
        while len(self._spans) <= index:
            wanted = links[len(self._spans)].path
            span = next(((start, end) for link, start, end in self._unread if link.path == wanted), None)
            if span is None:
                return Location(self._document.path)
            self._spans.append(span)
        return self._document.source.location(*self._spans[index])
