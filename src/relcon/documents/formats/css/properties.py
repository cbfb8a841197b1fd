"""The properties that bear on whether text is seen, and the shorthands that set them."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import NamedTuple

import tinycss2

from relcon.documents.formats.css.colours import FROM_UNREAD_SHEET, colour
from relcon.documents.formats.css.syntax import Token, amount, number, tokens, word, written
from relcon.documents.formats.css.truth import ALWAYS, NEVER, UNKNOWN, Truth

NOT_UNDERSTOOD = "?"
SIDES = ("top", "right", "bottom", "left")
ANIMATION = tuple(
    f"animation-{name}"
    for name in ("name", "duration", "delay", "iteration-count", "direction", "fill-mode", "play-state", "timeline")
)
INHERITED = {
    "visibility": "visible",
    "color": "canvastext",
    "text-fill-color": "currentcolor",
    "text-stroke": "none",
    "text-shadow": "none",
    "text-security": "none",
    "text-indent": "0",
    "letter-spacing": "normal",
    "direction": "ltr",
    "color-scheme": "normal",
    "fill": "black",
    "fill-opacity": "1",
    "stroke": "none",
}
# These can hold a string that the browser writes somewhere on the page.
WITH_STRINGS = ("quotes", "list-style-type", "text-overflow", "text-emphasis", "hyphenate-character")
INITIAL = {
    **INHERITED,
    **dict.fromkeys((*SIDES, "width", "height", "clip", "z-index", "min-width", "min-height"), "auto"),
    **dict.fromkeys((f"{box}-{side}" for box in ("margin", "padding") for side in SIDES), "0"),
    **dict.fromkeys(("max-width", "max-height", "transform", "scale", "translate", "rotate", "offset-path"), "none"),
    **dict.fromkeys(("filter", "mask-image", "clip-path", "contain", "float", "box-shadow"), "none"),
    **dict.fromkeys(("counter-reset", "counter-set", "counter-increment", "text-decoration-line"), "none"),
    **dict.fromkeys(("overflow-x", "overflow-y", "content-visibility", "backface-visibility"), "visible"),
    **dict.fromkeys(("content", "mix-blend-mode", "unicode-bidi", "line-height"), "normal"),
    **dict.fromkeys((*ANIMATION, *WITH_STRINGS, "background-image"), "none"),
    **dict.fromkeys(("grid-area", "grid-row", "grid-row-start", "grid-column", "grid-column-start"), "auto"),
    "order": "0",
    "flex-direction": "row",
    "flex-wrap": "nowrap",
    "line-clamp": "none",
    "white-space": "normal",
    "display": "inline",
    "position": "static",
    "opacity": "1",
    "zoom": "1",
    "flex-grow": "0",
    "font-size": "medium",
    "background-color": "transparent",
    "background-clip": "border-box",
    "text-decoration-color": "currentcolor",
}
_SETS = {
    "all": tuple(name for name in INITIAL if name not in ("direction", "unicode-bidi")),
    "animation": ANIMATION,
    "background": ("background-color", "background-image", "background-clip"),
    "font": ("font-size",),
    "flex": ("flex-grow",),
    "flex-flow": ("flex-direction", "flex-wrap"),
    "list-style": ("list-style-type",),
    "mask": ("mask-image",),
    "offset": ("offset-path",),
    "text-decoration": ("text-decoration-line", "text-decoration-color"),
    "text-emphasis-style": ("text-emphasis",),
    "text-stroke-width": ("text-stroke",),
    "overflow": ("overflow-x", "overflow-y"),
    "inset": SIDES,
    **{box: tuple(f"{box}-{side}" for side in SIDES) for box in ("margin", "padding")},
    **{f"{bound}inline-size": (f"{bound}width",) for bound in ("", "min-", "max-")},
    **{f"{bound}block-size": (f"{bound}height",) for bound in ("", "min-", "max-")},
}
for _box, _prefix in (("inset", ""), ("margin", "margin-"), ("padding", "padding-")):
    for _axis, _start, _end in (("inline", "left", "right"), ("block", "top", "bottom")):
        _SETS[f"{_box}-{_axis}"] = (_prefix + _start, _prefix + _end)
        _SETS[f"{_box}-{_axis}-start"], _SETS[f"{_box}-{_axis}-end"] = (_prefix + _start,), (_prefix + _end,)

FONT_SIZES = {"xx-small": 9, "x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24, "xx-large": 32}
FONT_SIZES |= {"xxx-large": 48}
GLOBAL_WORDS = ("inherit", "initial", "unset", "revert", "revert-layer")
_KEYWORDS = {
    "display": "none|contents|(?:block|inline|flow-root|list-item|ruby|math)(?: .*)?|inline-block"
    "|(?:inline-)?(?:flex|grid|table)|-webkit-(?:inline-)?(?:box|flex)|table-(?:row|cell|caption|column|.*-group)",
    "visibility": "visible|hidden|collapse",
    "content-visibility": "visible|hidden|auto",
    "position": "static|relative|absolute|fixed|sticky",
    "overflow-x": "visible|hidden|clip|scroll|auto|overlay",
    "overflow-y": "visible|hidden|clip|scroll|auto|overlay",
}
_LENGTH = re.compile("(?:margin-|padding-)?(?:top|right|bottom|left)|(?:m..-)?(?:width|height)|font-size|text-indent")


class Declaration(NamedTuple):
    name: str
    value: str
    is_important: bool
    written_as: str  # a shorthand is taken apart only once its variables are known


@lru_cache(maxsize=20_000)
def declarations(text: str) -> tuple[Declaration, ...]:
    """What one `name: value` sets, of the properties that matter."""
    name = text.partition(":")[0].strip().lower().removeprefix("-webkit-")
    if name not in INITIAL and name not in _SETS and not name.startswith("--") and re.fullmatch(r"[\w-]*", name):
        return ()
    parsed = tinycss2.parse_one_declaration(text, skip_comments=True)
    if parsed.type != "declaration":
        return ()
    value = written(parsed.value)
    if parsed.name.startswith("--"):
        return (Declaration(parsed.name, value, parsed.important, parsed.name),)
    name = parsed.lower_name.removeprefix("-webkit-")
    longhands = _SETS.get(name, (name,) if name in INITIAL else ())
    return tuple(Declaration(longhand, value, parsed.important, name) for longhand in longhands if value)


@lru_cache(maxsize=20_000)
def longhand(name: str, written_as: str, value: str) -> str:
    """A property's part of a value. The tests of an animation pick their words from the whole."""
    is_text = name in ("content", "animation-name", *WITH_STRINGS) or name.startswith(("--", "counter-"))
    if value.lower() in GLOBAL_WORDS or not is_text:
        value = value.lower()
    parts = tokens(value)
    if value in GLOBAL_WORDS or written_as == name or not parts:
        return value
    if written_as == "font":
        sizes = (part for part in parts if word(part) in FONT_SIZES or _is_size(part))
        return written([next(sizes, None) or tokens("medium")[0]])
    if written_as == "background" and name != "background-clip":
        own = [part.serialize() for part in parts if bool(colour(part.serialize())) == (name == "background-color")]
        return " ".join(own) or INITIAL[name]
    if written_as.startswith(("margin", "padding", "inset", "overflow")):
        index = _SETS[written_as].index(name)
        while index >= len(parts):
            index = max(index - 2, 0)
        return written([parts[index]])
    return NOT_UNDERSTOOD if written_as == "all" else value


def _is_size(part: Token) -> bool:
    """In `font`, any other number without a unit is the weight."""
    size = number(part)
    return not math.isnan(size) and (part.type != "number" or size == 0)


@lru_cache(maxsize=20_000)
def validity(name: str, written_as: str, value: str) -> Truth:
    """A browser skips a declaration with a value that it does not know, and an earlier one then holds."""
    if "var(" in value.lower() or name.startswith("--") or value == FROM_UNREAD_SHEET:
        return ALWAYS
    part = longhand(name, written_as, value)
    if part in GLOBAL_WORDS:
        return ALWAYS
    if name in ("color", "text-fill-color", "background-color") and part != "currentcolor" and not colour(part):
        # Without a doctype, a colour may leave out its `#`.
        return UNKNOWN if re.search(r"[(?]|^[\da-f]{3,6}$", part) else NEVER
    return ALWAYS if _is_understood(name, part) and (written_as != "font" or _has_family(value)) else UNKNOWN


def _has_family(font: str) -> bool:
    return re.search(r"\d.*[\s\"'].*[A-Za-z]", font[:200]) is not None


def _is_understood(name: str, value: str) -> bool:
    if name in _KEYWORDS:
        return re.fullmatch(_KEYWORDS[name], value) is not None
    if _LENGTH.fullmatch(name):
        is_keyword = value in FONT_SIZES if name == "font-size" else value in ("auto", "none")
        lacks_unit = re.fullmatch(r"[-+]?[0.]*+[1-9][\d.]*", value)
        return is_keyword or not (lacks_unit or math.isnan(amount(value)))
    return value != NOT_UNDERSTOOD
