"""Selectors, rewritten for the parser's own engine, which knows nothing of what a reader does to a page."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import tinycss2
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from relcon.documents.formats.css.syntax import Token, between_commas, significant, word, written
from relcon.documents.formats.css.truth import ALWAYS, SELDOM, UNKNOWN, USUAL, Truth

_ANY, _NONE = ":is(*)", ":not(*)"
_STRUCTURAL = re.compile("root|empty|(?:first|last|only)-(?:child|of-type)|nth-(?:last-)?(?:child|of-type)")
_LOGICAL = ("is", "where", "not", "has")
# What a reader can change, with what it selects before they do.
_STATES = {
    **dict.fromkeys(("hover", "active", "focus", "focus-within", "focus-visible", "target", "visited"), _NONE),
    **dict.fromkeys(("popover-open", "modal", "fullscreen"), _NONE),
    "checked": ":is(input[checked], option[selected])",
    "open": "[open]",
    "link": ":is(a[href])",
}
_FIXED = {"any-link": ":is(a[href])", "host": _NONE, "disabled": ":is(button, input, select, textarea)[disabled]"}
_GENERATING = ("before", "after", "marker")
_PARTS_OF_TEXT = ("first-line", "first-letter", "details-content")
_WITHOUT_TEXT = ("selection", "placeholder", "backdrop", "file-selector-button")
_LONGEST = 200_000  # nested rules can double a selector at each level

Specificity = tuple[int, int, int]


class Selector(NamedTuple):
    """Each of `bounds` selects the elements for which this is at least that true. The surest comes first."""

    bounds: tuple[tuple[Truth, str], ...]
    specificity: Specificity
    pseudo_element: str


@lru_cache(maxsize=50_000)
def needed_names(selectors: str) -> tuple[frozenset[str], ...]:
    """For each selector of a list, some of the `.class`, `#id` and tag names without which it selects nothing."""
    if re.search(r"\\[0-9a-fA-F]|/\*|\|[^=]|\\[()\[\],]", selectors):
        return (frozenset(),)
    outer, count = re.subn(r""""[^"]*"|'[^']*'""", "", selectors.lower())[0], 1
    while count:
        outer, count = re.subn(r"\([^()]*\)|\[[^\[\]]*\]", " ", outer)
    pattern = re.compile(r"[.#:]?(?:[\w-]|[^\0-\x7f]|\\.)+")
    names = (pattern.findall(part) for part in outer.split(","))
    return tuple(frozenset(name.replace("\\", "") for name in found if name[0] != ":") for found in names)


def nested(selectors: str, parent: str) -> str:
    """A nested rule's selectors, written out."""

    def resolved(parts: Sequence[Token]) -> str:
        return "".join(
            f":is({parent})"
            if part == "&"
            else f"{part.name}({resolved(part.arguments)})"
            if part.type == "function"
            else part.serialize()
            for part in parts
        )

    groups = between_commas(tinycss2.parse_component_value_list(selectors, skip_comments=True))
    if len(parent) * (selectors.count("&") + len(groups)) > _LONGEST:
        raise RecursionError
    texts = [resolved(group) for group in groups]
    return ",".join(text if f":is({parent})" in text else f":is({parent}) {text}" for text in texts)


@lru_cache(maxsize=50_000)
def parse(selectors: str) -> tuple[Selector, ...]:
    """A browser drops a whole list for one selector that it does not know. One that is not known here is a doubt."""
    if re.fullmatch(r"(?:[.#][A-Za-z_][\w-]*+(?:\s*+,\s*+(?!\Z)|\Z))++", selectors):
        names = re.findall(r"[^\s,]+", selectors)
        return tuple(Selector(((ALWAYS, name),), (1, 0, 0) if name[0] == "#" else (0, 1, 0), "") for name in names)
    found, most = [], ALWAYS
    for group in between_commas(tinycss2.parse_component_value_list(selectors, skip_comments=True)):
        parts, pseudo = _without_pseudo_element(group)
        texts = {truth: _bound(parts, truth) for truth in (ALWAYS, USUAL, UNKNOWN, SELDOM)}
        is_valid = _is_valid(texts[ALWAYS])
        is_known = pseudo in ("", *_GENERATING, *_PARTS_OF_TEXT, *_WITHOUT_TEXT) and "|" not in parts
        if not is_valid or not is_known or texts[USUAL] != texts[UNKNOWN]:
            most = UNKNOWN
        if is_valid and pseudo in ("", *_GENERATING, *_PARTS_OF_TEXT):
            found.append((texts, _specificity(parts), pseudo))
    return tuple(
        Selector(_distinct(texts, UNKNOWN), specificity, "")
        if pseudo in _PARTS_OF_TEXT
        else Selector(_distinct(texts, most), specificity, pseudo)
        for texts, specificity, pseudo in found
    )


def _distinct(texts: dict[Truth, str], most: Truth) -> tuple[tuple[Truth, str], ...]:
    surest = {text: min(truth, most) for truth, text in reversed(texts.items())}
    return tuple(sorted(((truth, text) for text, truth in surest.items()), reverse=True))


def _is_valid(selector: str) -> bool:
    try:
        LexborHTMLParser("").css_first(selector)
    except SelectolaxError:
        return False
    return bool(selector)


def _without_pseudo_element(parts: list[Token]) -> tuple[list[Token], str]:
    for index, (part, following) in enumerate(pairwise(parts)):
        if part == ":" and (following == ":" or word(following) in ("before", "after", "first-line", "first-letter")):
            names = significant(parts[index + 1 + (following == ":") :])
            subject = parts[:index]
            if not subject or subject[-1].type == "whitespace" or subject[-1] in (">", "+", "~"):
                subject += tinycss2.parse_component_value_list("*")
            return subject, (word(names[0]) if len(names) == 1 else None) or "?"
    return parts, ""


def _steps(parts: Sequence[Token]) -> Iterator[tuple[str | None, Token]]:
    """Each token, with its name if it is a pseudo-class."""
    remaining = iter(parts)
    for part in remaining:
        if part == ":" and (named := next(remaining, None)) is not None:
            yield named.lower_name if named.type == "function" else word(named) or "?", named
        else:
            yield None, part


def _bound(parts: Sequence[Token], truth: Truth) -> str:
    pieces = []
    for name, part in _steps(parts):
        if name is None:
            # A reader opens and closes `details` and `dialog`.
            is_state = part.type == "[] block" and written(part.content).lower() == "open"
            pieces.append(_state("open", truth) if is_state else ":root" if part == "&" else part.serialize())
        elif name in _LOGICAL and part.type == "function":
            # `not x` is at least usual just where `x` is not even unknown.
            inner = Truth(truth.opposite + 1) if name == "not" else truth
            pieces.append(f":{name}({_bound(part.arguments, inner)})")
        elif _STRUCTURAL.fullmatch(name) and ":" not in part.serialize():
            pieces.append(":" + part.serialize())
        elif name in _STATES and part.type == "ident":
            pieces.append(_state(name, truth))
        else:
            pieces.append(_FIXED.get(name) or (_ANY if truth <= UNKNOWN else _NONE))
    return "".join(pieces).strip()


def _state(name: str, truth: Truth) -> str:
    return _ANY if truth == SELDOM else _NONE if truth == ALWAYS else _STATES[name]


def _specificity(parts: Sequence[Token]) -> Specificity:
    ids = classes = types = 0
    previous = None
    for name, part in _steps(parts):
        if name is not None and part.type == "function" and name != "where":
            words = [word(argument) for argument in part.arguments]
            start = 0 if name in _LOGICAL else words.index("of") + 1 if "of" in words else len(words)
            most = max(map(_specificity, between_commas(part.arguments[start:])))
            ids, classes, types = ids + most[0], classes + most[1] + (name not in _LOGICAL), types + most[2]
        elif name != "where":
            ids += part.type == "hash"
            classes += name is not None or part == "." or part.type == "[] block"
            types += name is None and part.type == "ident" and previous != "."
        previous = part
    return ids, classes, types
