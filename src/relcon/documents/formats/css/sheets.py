"""The rules of a page's style sheets, each with how surely it applies and its place in the cascade."""

from __future__ import annotations

import math
import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import tinycss2

from relcon.documents.document import Link
from relcon.documents.formats.css import conditions, selectors
from relcon.documents.formats.css.properties import Declaration, declarations
from relcon.documents.formats.css.syntax import statements, tokens, word, written
from relcon.documents.formats.css.truth import ALWAYS, NEVER, SELDOM, UNKNOWN, Truth
from relcon.documents.neighbours import Neighbours
from relcon.files.text import decode
from relcon.model.errors import InputError

# The sheets of these services hold nothing but fonts.
_FONT_SERVICE = r"(?:https?:)?//(?:fonts\.googleapis\.com|fonts\.bunny\.net|use\.typekit\.net)/"
_WITHOUT_RULES = ("charset", "font-feature-values", "font-palette-values", "view-transition", "viewport")

Layer = tuple[float, ...]
BROWSER: Layer = (-3,)
ATTRIBUTES: Layer = (-2,)


class Rule(NamedTuple):
    selectors: str
    declarations: tuple[Declaration, ...]
    truth: Truth
    layer: Layer  # the greater wins, and among important declarations the lesser


class Keyframes(NamedTuple):
    truth: Truth
    frames: tuple[Declaration, ...]
    last: tuple[Declaration, ...]


class _Context(NamedTuple):
    path: str  # of the file that addresses are relative to
    truth: Truth = ALWAYS
    layer: Layer = ()
    selectors: str = ""
    importers: tuple[str, ...] = ()


class Sheets:
    """`names` are the page's `.class`, `#id` and tag names in lower case. A rule that needs another is left out."""

    def __init__(self, path: str, names: set[str], neighbours: Neighbours) -> None:
        self.rules: list[Rule] = []
        self.keyframes: dict[str, list[Keyframes]] = {}
        self.registered: dict[str, dict[str, str]] = {}  # custom properties, by `@property`
        self.stray_strings: list[str] = []  # what a counter style or a page margin writes
        self.has_unread = False
        self.has_fonts = False
        self._path, self._names, self._neighbours = path, names, neighbours
        self._layers: dict[tuple[Layer, str], Layer] = {}
        self._imports_left = 1000

    def add(self, css: str, truth: Truth = ALWAYS, layer: Layer = ()) -> None:
        self._read(css, _Context(self._path, truth, layer), is_sheet=True)

    def link(self, address: str, truth: Truth) -> None:
        self._import(address, _Context(self._path, truth))

    def _import(self, address: str, context: _Context) -> None:
        local = Link.to(address.strip(), None).path
        path = self._neighbours.first([posixpath.join(posixpath.dirname(context.path), local)]) if local else None
        self._imports_left -= 1
        if address.startswith("data:text/css,"):
            from urllib.parse import unquote

            self._read(unquote(address.partition(",")[2]), context, is_sheet=True)
        elif path is None or self._imports_left < 0:
            self.has_unread |= not re.match(_FONT_SERVICE, address)
        elif path not in context.importers:
            memo = self._neighbours.memo
            try:
                css = memo.get(("css", path)) or decode(self._neighbours.read(path), path)
            except InputError:
                self.has_unread = True
                return
            memo["css", path] = css
            self._read(css, context._replace(path=path, importers=(*context.importers, path)), is_sheet=True)

    def _read(self, css: str, context: _Context, *, is_sheet: bool = False) -> None:
        if context.truth == NEVER:
            return
        pending: list[Declaration] = []
        for head, block in statements(css, ";" if context.selectors else "@"):
            if block is None and head[0] != "@":
                pending += declarations(head) if context.selectors else ()
                continue
            if pending:
                self._add_rule(pending, context)
            if head[0] == "@":
                self._at_rule(head, block, context, may_import=is_sheet)
            elif block and any(needed <= self._names for needed in selectors.needed_names(head)):
                inner = selectors.nested(head, context.selectors) if context.selectors else head
                self._read(block, context._replace(selectors=inner))
            is_sheet = is_sheet and block is None
        if pending:
            self._add_rule(pending, context)

    def _add_rule(self, pending: list[Declaration], context: _Context) -> None:
        # What a layer holds directly beats the layers inside it.
        self.rules.append(Rule(context.selectors, tuple(pending), context.truth, (*context.layer, math.inf)))
        pending.clear()

    def _at_rule(self, head: str, block: str | None, context: _Context, may_import: bool) -> None:
        name, prelude = _parts_of(head)
        if name == "import":
            if prelude:
                self._import_rule(prelude, context if may_import else _under(context, UNKNOWN))
        elif name == "layer":
            layers = [self._layer(context.layer, one.strip()) for one in prelude.split(",")]
            self._read(block or "", context._replace(layer=layers[0]))
        elif name == "font-face":
            self.has_fonts = True
        elif block is None or name in _WITHOUT_RULES:
            return
        elif name.endswith("keyframes"):
            if name in ("keyframes", "-webkit-keyframes"):
                self.keyframes.setdefault(prelude.strip("\"'"), []).append(Keyframes(context.truth, *_frames(block)))
        elif name == "property":
            settings = (setting.partition(":") for setting, _ in statements(block))
            self.registered[prelude] = {key.strip().lower(): value.strip() for key, _, value in settings}
        elif name in ("counter-style", "page"):
            self.stray_strings += strings_in(block)
        elif name == "media":
            self._read(block, _under(context, conditions.media(prelude)))
        elif name == "supports":
            self._read(block, _under(context, conditions.supports(prelude)))
        elif name == "scope" and (root := [part for part in tokens(prelude)[:1] if part.type == "() block"]):
            self._read(block, _under(context, UNKNOWN)._replace(selectors=written(root[0].content)))
        else:
            self._read(block, _under(context, SELDOM if name == "starting-style" else UNKNOWN))

    def _import_rule(self, prelude: str, context: _Context) -> None:
        target, *rest = tokens(prelude)
        if rest and "layer" in (word(rest[0]), getattr(rest[0], "lower_name", None)):
            name = written(getattr(rest.pop(0), "arguments", ()))
            context = context._replace(layer=self._layer(context.layer, name))
        address = target.value if target.type in ("url", "string") else "".join(strings_in(written([target])))
        self._import(address, _under(context, conditions.media(" ".join(part.serialize() for part in rest))))

    def _layer(self, outer: Layer, name: str) -> Layer:
        for part in name.split("."):
            count = len(self._layers)
            outer = self._layers.setdefault((outer, part or f" {count}"), (*outer, count))
        return outer


def _under(context: _Context, condition: Truth) -> _Context:
    return context._replace(truth=min(context.truth, condition))


@lru_cache(maxsize=4096)
def _parts_of(head: str) -> tuple[str, str]:
    keyword, *prelude = tinycss2.parse_component_value_list(head, skip_comments=True)
    return getattr(keyword, "lower_value", ""), written(prelude)


@lru_cache(maxsize=1024)
def _frames(block: str) -> tuple[tuple[Declaration, ...], tuple[Declaration, ...]]:
    frames: list[Declaration] = []
    last: list[Declaration] = []
    for times, frame in statements(block):
        found = [one for text, _ in statements(frame or "") for one in declarations(text) if not one.is_important]
        frames += found
        last += found if {"to", "100%"} & {time.strip() for time in times.lower().split(",")} else ()
    return tuple(frames), tuple(last)


def strings_in(value: str) -> Iterator[str]:
    pending = list(tokens(value))[::-1]
    while pending:
        part = pending.pop()
        if part.type == "string":
            yield part.value
        pending += (getattr(part, "arguments", None) or getattr(part, "content", ()))[::-1]
