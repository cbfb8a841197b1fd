"""HTML or SVG as a browser shows it: without what is certainly hidden, and with signs around what may be."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from relcon.documents import marks
from relcon.documents.document import FONTS, LAYOUT
from relcon.documents.doubts import doubted
from relcon.documents.formats import markup
from relcon.documents.formats.canvas import is_off_canvas
from relcon.documents.formats.css import defaults, geometry
from relcon.documents.formats.css.appearance import Appearance, Surroundings
from relcon.documents.formats.css.generated import COUNTING, Counters, content_text
from relcon.documents.formats.css.page import StyledPage
from relcon.documents.formats.css.properties import WITH_STRINGS
from relcon.documents.formats.css.sheets import strings_in
from relcon.documents.formats.css.truth import ALWAYS, NEVER, UNKNOWN, USUAL, Truth
from relcon.documents.formats.formulas import lay_out_formulas
from relcon.documents.neighbours import Neighbours
from relcon.files.text import too_deep, too_many_merged
from relcon.model.limits import LIMITS
from relcon.model.location import Location

_MAX_SPAN = 1000
_TABLE_PARTS = {"table", "thead", "tbody", "tfoot", "tr", "td", "th"}
_BREAK = "\ufdd6"  # stands for `<br>` in inserted text
_MARK_AS_ENTITY = r"(?i)&#(?:0*(?:1[123]|2[89]|3[01]|649[78]\d)(?!\d)|x0*(?:[b-d]|1[c-f]|fdd[\da-f])(?![\da-f]));?"
_FIELDS = "input:not([type=hidden i], [type=checkbox i], [type=radio i], [type=password i], [type=range i])"
_SHOWN_LABELS = (("placeholder", ":is(input, textarea)[placeholder]"), ("label", ":is(option, optgroup)[label]"))


class Shown(NamedTuple):
    html: str  # well-formed, with a marked cell wherever a merged cell reaches
    unread: list[str]  # what else can change the page


def as_shown(html: str, path: str, neighbours: Neighbours, *, is_styled: bool = True) -> Shown:
    """`is_styled` is false where some viewers drop the styles, as GitHub does in Markdown."""
    _check_depth(html, path)
    if "&#" in html or _BREAK in html:
        html = re.sub(_MARK_AS_ENTITY, " ", html).replace(_BREAK, " ")
    # Both are shown only where something else is not, but the parser would let text out of a `noscript` in the head.
    tree = LexborHTMLParser(re.sub(r"<(/?)(?i:noscript)(?=[\s>])", r"<\1object", html))
    try:
        page = StyledPage(tree, html, path, neighbours)
        _Editor(tree, page, is_styled).edit(html, path, neighbours)
    except RecursionError:
        raise too_deep(Location(path)) from None
    lay_out_formulas(page.finder.find)
    for node in page.finder.find("tspan[x], tspan[dy]"):
        node.insert_before("\n" if {"y", "dy"} & node.attributes.keys() else "")
    if tree.css_first("[colspan], [rowspan]"):
        _fill_merged_cells(tree, path)
    unread = ["scripts"] * page.has_scripts + ["style sheets outside the bundle"] * page.sheets.has_unread
    unread += ["boxes that CSS puts in another order"] * any(
        geometry.may_reorder(one.style) for one in page.appearances
    )
    backgrounds = (value for one in page.appearances for value in one.style["background-image"].ever)
    unread += ["background images"] * any("url(" in value for value in backgrounds)
    unread += [FONTS] * page.sheets.has_fonts
    unread += [LAYOUT] * any(geometry.may_overlap(one.style) for one in page.appearances)
    return Shown(marks.composed(tree.html or "").replace(_BREAK, "<br>"), unread if is_styled else [])


class _Verdict(NamedTuple):
    is_removed: Truth  # the element, with all that it holds
    is_hidden: Truth  # the text directly inside it
    gap: str  # what its box puts between it and the text beside it
    is_reversed: bool


_PLAIN = _Verdict(NEVER, NEVER, "", False)


class _Editor:
    def __init__(self, tree: LexborHTMLParser, page: StyledPage, is_styled: bool) -> None:
        self._tree, self._page = tree, page
        # A script or an unread sheet can bring anything into view.
        self._certainty = USUAL if page.has_scripts or page.sheets.has_unread or not is_styled else ALWAYS
        surroundings = Surroundings(page.appearances, self._certainty, ALWAYS if is_styled else USUAL)
        self._verdicts = {one: self._verdict(one, surroundings) for one in page.appearances}
        self._doomed: list[LexborNode] = []

    def _verdict(self, appearance: Appearance, surroundings: Surroundings) -> _Verdict:
        style, hidden = appearance.style, appearance.is_hidden(surroundings)
        removed = min(appearance.is_removed, self._certainty)
        is_inline_tag = appearance.tag not in defaults.BLOCK_TAGS | _TABLE_PARTS and not appearance.is_svg
        is_block = style["display"].among("block", "flex", "grid") >= UNKNOWN
        is_pop_up = max(removed, hidden) >= UNKNOWN and geometry.is_out_of_flow(style)
        return _Verdict(
            removed if removed >= UNKNOWN else NEVER,
            hidden if hidden >= UNKNOWN else NEVER,
            _BREAK if is_inline_tag and (is_block or is_pop_up) else "",
            appearance.is_reversed,
        )

    def edit(self, html: str, path: str, neighbours: Neighbours) -> None:
        tree, find, elements, verdicts = self._tree, self._page.finder.find, self._page.elements, self._verdicts
        # Every search comes before the first change, which could alter what a selector finds.
        self._doomed = find(defaults.NEVER_DRAWN)
        self._doomed += (node for node in find(defaults.INERT) if max(verdicts[elements[node.mem_id]][:2]))
        self._doomed += (child for node in find(defaults.REPLACED) for child in node.iter(include_text=True))
        doubtful = [node for node in find("svg text") if is_off_canvas(_attributes_from(node))]
        referred = set(re.findall(r"""(?:href\s*=\s*["']?|url\(\s*["']?)#([^\s"')>]+)""", html))
        for node in find(defaults.DEFINITIONS):
            is_used = node.css_first("text") and any(one.id in referred for one in node.traverse())
            (doubtful if is_used else self._doomed).append(node)
        insertions = [*self._fields(), *self._frames(path, neighbours)]
        doubtful += (template.parent for template in find("template[shadowrootmode]") if template.parent)
        withdrawn = find("del, s, strike, script, style")

        self._edit_elements()
        for node, text in insertions:
            node.insert_before(text)
        for node in doubtful:
            _surround(node, marks.DOUBT, marks.DOUBT_END)
        doomed = {node.mem_id: node for node in self._doomed}
        for node in withdrawn:
            if node.mem_id not in doomed:
                node.unwrap()  # their tags alone no longer hide anything
        for node in doomed.values():
            # Detached, not destroyed: a node later in the list may lie inside this one.
            node.decompose(recursive=False)
        if (strings := self._stray_strings()) and tree.root:
            tree.root.insert_child(doubted(_generated("".join(_BREAK * 2 + string for string in strings))))

    def _edit_elements(self) -> None:
        page, counters = self._page, Counters()
        counting = {one for one in self._verdicts if one.style.declared & COUNTING}
        eventful = counting | {one for one, verdict in self._verdicts.items() if verdict != _PLAIN}
        for node, (key, appearance) in zip(page.finder.elements, page.elements.items(), strict=True):
            if appearance not in eventful and key not in page.pseudo_elements:
                continue
            verdict = self._verdicts[appearance]
            if appearance in counting:
                counters.count(appearance.style)
            if verdict.is_hidden or verdict.is_reversed:
                self._edit_text(node, verdict)
            for name, pseudo_element in page.pseudo_elements.get(key, {}).items():
                counters.count(pseudo_element.style)
                if text := self._content(node, pseudo_element, counters):
                    _insert_inside(node, text, at_end=name == "after")
            if verdict.is_removed == ALWAYS:
                self._doomed += node.iter(include_text=True) if node.tag == "html" else [node]
            elif verdict.is_removed:
                _surround(node, marks.DOUBT + verdict.gap, verdict.gap + marks.DOUBT_END)
            elif verdict.gap and verdict.is_hidden < ALWAYS:
                _surround(node, *[doubted(verdict.gap) if verdict.is_hidden else verdict.gap] * 2)

    def _edit_text(self, node: LexborNode, verdict: _Verdict) -> None:
        for child in [child for child in node.iter(include_text=True) if child.is_text_node]:
            if verdict.is_hidden == ALWAYS:
                self._doomed.append(child)
            elif node.tag not in ("script", "style") or not verdict.is_removed:
                backwards = _generated(child.text()[::-1] + _BREAK) if verdict.is_reversed else ""
                _surround(child, marks.DOUBT + backwards, marks.DOUBT_END)

    def _content(self, node: LexborNode, pseudo_element: Appearance, counters: Counters) -> str:
        content, verdict = pseudo_element.style["content"], self._verdicts[pseudo_element]
        if ALWAYS in verdict[:2] or node.tag in ("input", "img", "br") or pseudo_element.is_svg:
            return ""
        is_apart = node.tag == "li" or pseudo_element.style["display"].among("inline") < ALWAYS
        gap = verdict.gap or ("\n" if is_apart or geometry.is_out_of_flow(pseudo_element.style) else "")
        usual, others = [], []
        for value in sorted(content.ever):
            text, is_exact = content_text(value, node.attributes, counters)
            if text and is_exact and content.usual == {value} and not max(verdict[:2]):
                usual.append(gap + text + gap)
            elif text:
                # Only a number can run on into the one beside it.
                edge = gap or ("" if is_exact and len(content.ever) < 3 and not re.search(r"[^\W\d]", text) else "\n")
                others.append(doubted(edge + text + edge))
        return _generated("".join(usual + others))

    def _fields(self) -> Iterator[tuple[LexborNode, str]]:
        """What a form shows from its attributes."""
        for attribute, selector in (("value", f"{_FIELDS}[value]"), *_SHOWN_LABELS):
            for node in self._page.finder.find(selector):
                text = _generated(f"\n{marks.clean(node.attrs[attribute] or '')}\n")
                unseen = max(self._verdicts[self._page.elements[node.mem_id]][:2])
                if unseen < ALWAYS:
                    yield node, doubted(text) if unseen or attribute != "value" else text

    def _frames(self, path: str, neighbours: Neighbours) -> Iterator[tuple[LexborNode, str]]:
        """Pages inside the page."""
        for node in self._page.finder.find("iframe[srcdoc], template[shadowrootmode]"):
            inner = node.attrs["srcdoc"] if node.tag == "iframe" else re.sub(r"\A<[^>]*>", "", node.html or "")
            text = markup.visible_text(as_shown(marks.clean(inner or ""), path, neighbours).html)
            yield node, doubted(_generated(f"\n\n{text}\n\n".replace("\n", _BREAK)))

    def _stray_strings(self) -> list[str]:
        styles = (appearance.style for appearance in self._verdicts)
        values = {
            value
            for style in styles
            for name in style.declared.intersection(WITH_STRINGS)
            for value in style[name].ever
        }
        strings = {*self._page.sheets.stray_strings, *(string for value in values for string in strings_in(value))}
        return sorted(marks.clean(string) for string in strings if re.search(r"\d", string))


def _generated(text: str) -> str:
    return marks.GENERATED + text + marks.GENERATED_END if text else ""


def _insert_inside(node: LexborNode, text: str, *, at_end: bool) -> None:
    if at_end or node.first_child is None:
        node.insert_child(text)
    else:
        node.first_child.insert_before(text)


def _surround(node: LexborNode, before: str, after: str) -> None:
    if node.tag == "html":
        _insert_inside(node, before, at_end=False)
        _insert_inside(node, after, at_end=True)
    else:
        node.insert_before(before)
        node.insert_after(after)


def _attributes_from(node: LexborNode | None) -> list[dict[str, str | None]]:
    """Those of each element from the nearest `svg` down to this one."""
    chain = []
    while node is not None:
        chain.append(node.attributes)
        node = None if node.tag == "svg" else node.parent
    return chain[::-1]


def _check_depth(html: str, path: str) -> None:
    """The parser takes quadratic time on deep nesting. Only elements whose end tag is required are counted."""
    depth = 0
    for closes in re.findall(
        r"(?i)<(/?)(?:div|span|section|blockquote|[oud]l|table|g|svg|em|[biu])\b[^<>]*+(?<!/)>", html
    ):
        depth = max(depth - 1, 0) if closes else depth + 1
        if depth > LIMITS.nesting_depth:
            raise too_deep(Location(path))


def _span(cell: LexborNode, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,9})", cell.attributes.get(name) or "")
    return min(max(int(digits[1]), 1), _MAX_SPAN) if digits else 1


def _fill_merged_cells(tree: LexborHTMLParser, path: str) -> None:
    covered: dict[int, int] = {}
    group, filled = None, 0
    # A nested table's rows come between those of the outer one, so rows are taken group by group.
    for row in (row for part in tree.css("thead, tbody, tfoot") for row in part.iter() if row.tag == "tr"):
        if row.parent and row.parent.mem_id != group:
            group, covered = row.parent.mem_id, {}
        above, column = covered, 0
        covered = {index: rows - 1 for index, rows in above.items() if rows > 1}
        for cell in [child for child in row.iter() if child.tag in ("td", "th")]:
            start = column
            while column in above:
                column += 1
            width, height = _span(cell, "colspan"), _span(cell, "rowspan")
            filled += width * height - 1
            if filled > LIMITS.merged_cells:
                raise too_many_merged(Location(path))
            cell.insert_before((marks.CELL + marks.MERGED_UP) * (column - start))
            cell.insert_after((marks.CELL + marks.MERGED_LEFT) * (width - 1))
            if height > 1:
                covered |= dict.fromkeys(range(column, column + width), height - 1)
            column += width
