"""Whether ink stands out from what lies behind it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tinycss2.color5 import parse_color

from relcon.documents.formats.css.syntax import Token, between_commas, significant, tokens, word
from relcon.documents.formats.css.truth import ALWAYS, NEVER, UNKNOWN, Truth

FAINT = 0.1  # of the way from one colour to the opposite


class Colour(NamedTuple):
    red: float
    green: float
    blue: float
    alpha: float = 1

    def over(self, behind: Colour) -> Colour:
        return Colour(
            *(own * self.alpha + other * (1 - self.alpha) for own, other in zip(self[:3], behind, strict=False))
        )


WHITE, BLACK = Colour(1, 1, 1), Colour(0, 0, 0)
# A picture, or a colour from a sheet that was not read. It is far from every other, so text is taken to be legible.
LEGIBLE_INK, PICTURE = Colour(9, 9, 9), Colour(-9, -9, -9)
FROM_UNREAD_SHEET = "\1"
_PALE = (
    "canvas field window buttonface buttonhighlight highlighttext selecteditemtext accentcolortext activecaption "
    "appworkspace background inactivecaption infobackground menu scrollbar threedface threedhighlight"
)
_DARK = (
    "canvastext fieldtext windowtext buttontext marktext buttonborder buttonshadow activeborder captiontext "
    "inactiveborder inactivecaptiontext infotext menutext threeddarkshadow threedlightshadow threedshadow windowframe"
)
_COLOURED = "linktext visitedtext activetext graytext highlight selecteditem accentcolor mark -webkit-link"
_SYSTEM = {
    name: shade
    for names, shade in ((_PALE, WHITE), (_DARK, BLACK), (_COLOURED, Colour(0.3, 0.3, 0.8)))
    for name in names.split()
}


@lru_cache(maxsize=4096)
def colour(value: str) -> Colour | None:
    """None if it is not understood."""
    parts = tokens(value)
    return LEGIBLE_INK if value == FROM_UNREAD_SHEET else _colour(parts[0]) if len(parts) == 1 else None


def _colour(part: Token) -> Colour | None:
    if part.type == "function" and part.lower_name == "color-mix":
        return _mixed([significant(group) for group in between_commas(part.arguments)[1:]])
    if part.type == "function" and part.lower_name == "light-dark":
        return next(map(_colour, significant(part.arguments)), None)
    parsed = _SYSTEM.get(word(part) or "") or parse_color(part)
    if parsed is None or isinstance(parsed, str | Colour):
        return parsed if isinstance(parsed, Colour) else None
    if len(parsed.coordinates) != 3 or parsed.space.startswith("--"):
        return None
    first, second, third = (value or 0 for value in parsed.coordinates)
    if parsed.space in ("lab", "lch", "oklab", "oklch"):
        # Near enough to tell whether two colours differ: lightness as a grey, tinted by the other two coordinates.
        is_ok, is_polar = parsed.space.startswith("ok"), parsed.space.endswith("ch")
        grey, tint = (first, second * 3) if is_ok else (first / 100, second / 100)
        other = tint * third / 360 if is_polar else third * 3 if is_ok else third / 100
        return Colour(grey + tint, grey, grey - other, parsed.alpha)
    if parsed.space in ("hsl", "hwb"):
        first, second, third = parsed.to("srgb").coordinates
    red, green, blue = (min(max(value, 0), 1) for value in (first, second, third))
    return Colour(red, green, blue, parsed.alpha)


def _mixed(stops: Sequence[Sequence[Token]]) -> Colour | None:
    colours = [_colour(part) for stop in stops for part in stop if part.type != "percentage"]
    shares = [next((part.value / 100 for part in stop if part.type == "percentage"), None) for stop in stops]
    if len(stops) != 2 or len(colours) != 2 or colours[0] is None or colours[1] is None:
        return None
    share = shares[0] if shares[0] is not None else 0.5 if shares[1] is None else 1 - shares[1]
    weight, other_weight = share * colours[0].alpha, (1 - share) * colours[1].alpha
    alpha = weight + other_weight
    return colours[0]._replace(alpha=weight / alpha if alpha else 0).over(colours[1])._replace(alpha=alpha)


@lru_cache(maxsize=4096)
def layers(background: str) -> tuple[tuple[Colour, ...], ...]:
    """The colours of each layer of a background, the lowest first. A gradient has several."""
    if background == FROM_UNREAD_SHEET:
        return ((PICTURE,),)
    return tuple(stops for part in reversed(tokens(background)) if (stops := tuple(_stops(part))))


def _stops(part: Token) -> Iterator[Colour]:
    if found := _colour(part):
        yield found
    elif part.type == "function" and part.lower_name.endswith("gradient"):
        yield from (stop for argument in part.arguments if (stop := _colour(argument)))
    elif part.type in ("function", "url"):
        yield PICTURE


def blends(ink: Colour, behind: Colour) -> Truth:
    if ink.alpha < FAINT:
        return UNKNOWN if ink.alpha else ALWAYS
    distance = max(abs(own - other) for own, other in zip(ink.over(behind)[:3], behind, strict=False))
    return ALWAYS if distance < 0.005 else UNKNOWN if distance < FAINT else NEVER
