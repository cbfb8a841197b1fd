"""What a workbook's styles say about how a cell is displayed."""

from __future__ import annotations

import re
from typing import NamedTuple

from relcon.documents.formats.office.cell_formats import BUILT_IN, UNKNOWN_CODE
from relcon.documents.formats.office.package import Element
from relcon.documents.formats.office.shades import Palette, Shade


class CellStyle(NamedTuple):
    code: str = "General"
    font: str | None = None
    blends: bool = False  # its text has the colour of the cell
    ink: Shade = 0.0
    ground: Shade = 1.0


def cell_styles(root: Element, palette: Palette) -> list[CellStyle]:
    codes = BUILT_IN | {
        int(code.get("numFmtId", 0)): code.get("formatCode", "") for code in root.iterfind("{*}numFmts/*")
    }
    fonts, fills = root.findall("{*}fonts/*") or [None], root.findall("{*}fills/*") or [None]
    styles = []
    for style in root.iterfind("{*}cellXfs/*"):
        number = int(style.get("numFmtId", 0))
        font, fill = fonts[int(style.get("fontId", 0))], fills[min(int(style.get("fillId", 0)), len(fills) - 1)]
        name = None if font is None else next((one.get("val") for one in font.iterfind("{*}name")), None)
        # Programs show a number under an undefined format plainly, except for the built-in Thai ones.
        code = codes.get(number, UNKNOWN_CODE if 59 <= number <= 81 else "General")
        colour = None if font is None else font.find("{*}color")
        ink = None if re.search(r"(?i)\[(?:white|color ?\d+)\]", code) else palette.of_cell(colour, 0.0)
        styles.append(CellStyle(code, name, "[" not in code and _blends(colour, fill), ink, _ground(fill, palette)))
    return styles


def _ground(fill: Element, palette: Palette) -> Shade:
    pattern = None if fill is None else fill.find("{*}patternFill")
    if pattern is None:
        return None if fill is not None and len(fill) else 1.0
    return 1.0 if pattern.get("patternType", "none") == "none" else palette.of_cell(pattern.find("{*}fgColor"), None)


def _blends(ink: Element, fill: Element) -> bool:
    def shade(colour: Element) -> tuple[str | None, ...]:
        name = (colour.get("rgb") or "")[-6:].upper() or colour.get("theme") or f"index {colour.get('indexed')}"
        return "FFFFFF" if name in ("0", "index 1", "index 9") else name, colour.get("tint")

    pattern = None if fill is None else fill.find("{*}patternFill")
    if ink is None or pattern is None or "auto" in ink.attrib:
        return False
    if pattern.get("patternType", "none") == "none":
        return shade(ink) == ("FFFFFF", None)
    behind = pattern.find("{*}fgColor")
    return pattern.get("patternType") == "solid" and behind is not None and shade(ink) == shade(behind)
