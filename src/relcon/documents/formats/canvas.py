"""The structure of an SVG drawing, and where its text lies."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence

from relcon.model.errors import InputError
from relcon.model.location import Location

Attributes = Mapping[str, str | None]

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_REACH = 0.05  # of the canvas; text that starts this near it can run into it


class Outline:
    """Raises InputError for a file that is not well-formed."""

    def __init__(self, svg: str, path: str) -> None:
        from pyexpat import ErrorString, ExpatError, ParserCreate

        self.entities: dict[str, str] = {}
        self.has_text = self.has_text_off_canvas = False
        self._open: list[Attributes] = []
        parser = ParserCreate("utf-8")
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda name: self._open.pop()
        parser.EntityDeclHandler = lambda name, is_parameter, value, *_: self.entities.setdefault(name, value or "")
        try:
            parser.Parse(svg, True)
        except ExpatError as error:
            location = Location(path, error.lineno, error.offset + 1)
            raise InputError(f"not valid SVG: {ErrorString(error.code)}", location) from None

    def _start(self, name: str, attributes: Attributes) -> None:
        self._open.append(attributes)
        if name.endswith(("text", "foreignObject")):
            self.has_text = True
            self.has_text_off_canvas = self.has_text_off_canvas or is_off_canvas(self._open[:1] + self._open[1:][-200:])


def may_cover_text(markup: str) -> bool:
    """Whether a drawing has text, and a clip path, a picture, or a shape that is painted after some of it."""
    if "<text" not in markup or not (text := re.search(r"<text[\s>]", markup)):
        return False
    shapes = re.compile(r"<(?:rect|circle|ellipse|path|polygon|polyline|use|foreignObject)\b")
    return bool(shapes.search(markup, text.end())) or "<clipPath" in markup or "<image" in markup


def _numbers(text: str | None) -> list[float]:
    return [float(number) for number in re.findall(_NUMBER, text)] if text else []


def _pixels(text: str | None) -> float:
    """NaN for a length in other units, which is then neither inside nor outside."""
    if not text or text.isdecimal():
        return float(text or 0)
    first = re.match(rf"\s*({_NUMBER})(?:px)?(?![\w%.])", text)
    return float(first[1]) if first else math.nan


def is_off_canvas(chain: Sequence[Attributes]) -> bool:
    """Whether text starts outside the drawing or is scaled away. `chain` runs from the `svg` element to the text."""
    canvas, text = chain[0], chain[-1]
    frame = _numbers(canvas.get("viewBox"))
    if len(frame) != 4:
        frame = [0, 0, _pixels(canvas.get("width") or "auto"), _pixels(canvas.get("height") or "auto")]
    point = complex(_pixels(text.get("x")), _pixels(text.get("y")))
    for attributes in reversed(chain[1:]):
        transform = attributes.get("transform")
        for name, arguments in reversed(re.findall(r"(\w+)\s*\(([^()]*)\)", transform) if transform else ()):
            a, b, c, d, e, f = _matrix(name, _numbers(arguments))
            if a * d == b * c:
                return True
            point = complex(a * point.real + c * point.imag + e, b * point.real + d * point.imag + f)
    left, top, width, height = frame
    reach = _REACH * (1000 if math.isnan(width + height) else max(width, height))
    is_before = point.real < left - reach or point.imag < top - reach
    return is_before or point.real > left + width + reach or point.imag > top + height + reach


def _matrix(name: str, values: list[float]) -> Sequence[float]:
    if name == "matrix" and len(values) == 6:
        return values
    if name == "translate" and values:
        return 1, 0, 0, 1, values[0], values[1] if len(values) > 1 else 0
    if name == "scale" and values:
        return values[0], 0, 0, values[-1], 0, 0
    if name == "rotate" and values and math.isfinite(values[0]):
        cos, sin = math.cos(math.radians(values[0])), math.sin(math.radians(values[0]))
        x, y = values[1:] if len(values) == 3 else (0, 0)
        return cos, sin, -sin, cos, x - cos * x + sin * y, y - sin * x - cos * y
    return 1, 0, 0, 1, 0, 0
