"""How Word formats a run of text, from the styles and the properties that apply to it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from relcon.documents.formats.office.drawing import WHITE
from relcon.documents.formats.office.package import Element, attribute, is_true, name_of

_HIGHLIGHTS = {"white": WHITE, "black": "000000", "yellow": "FFFF00", "red": "FF0000", "blue": "0000FF", "none": None}
VARIED = "varied"  # for a colour that is not known, or is more than one


class Format(NamedTuple):
    is_hidden: bool = False
    is_struck: bool = False
    is_tiny: bool = False
    colour: str | None = None
    shading: str | None = None  # the colour behind it
    highlight: str | None = None  # which is painted over that
    is_raised: bool = False
    is_lowered: bool = False
    font: str | None = None
    level: int = 0  # of a heading


def value_at(parent: Element, path: str) -> str | None:
    return attribute(parent.find(path), "val") if parent is not None else None


def applied(inherited: Format, properties: Element) -> Format:
    """A format after the run or paragraph properties of one level."""
    for child in () if properties is None else properties:
        name = name_of(child)
        if name == "vanish":
            inherited = inherited._replace(is_hidden=is_true(attribute(child, "val") or "1"))
        elif name in ("strike", "dstrike"):
            is_on = is_true(attribute(child, "val") or "1")
            inherited = inherited._replace(is_struck=is_on or (name == "dstrike" and inherited.is_struck))
        elif name == "color":
            inherited = inherited._replace(colour=(attribute(child, "val") or "").upper())
        elif name == "highlight":
            inherited = inherited._replace(highlight=_HIGHLIGHTS.get(attribute(child, "val") or "none", VARIED))
        elif name == "shd":
            inherited = inherited._replace(shading=shading_of(child) or inherited.shading)
        elif name == "sz":  # in half points
            inherited = inherited._replace(is_tiny=(attribute(child, "val") or "") in ("0", "1", "2", "3", "4", "5"))
        elif name == "vertAlign":
            shift = attribute(child, "val")
            inherited = inherited._replace(is_raised=shift == "superscript", is_lowered=shift == "subscript")
        elif name == "position":  # in half points; a smaller shift only aligns the text
            shift = attribute(child, "val") or ""
            inherited = inherited._replace(is_raised=inherited.is_raised or (shift.isdecimal() and int(shift) > 4))
        elif name == "rFonts":
            inherited = inherited._replace(font=attribute(child, "ascii") or inherited.font)
        elif name == "outlineLvl":
            inherited = inherited._replace(level=(int(attribute(child, "val") or 9) + 1) % 10)
    return inherited


def shading_of(element: Element) -> str | None:
    if element is None:
        return None
    value = attribute(element, "val") or "clear"
    fill = (attribute(element, "fill") or "auto").upper()
    return VARIED if value not in ("clear", "nil") else None if fill == "AUTO" else fill


class Styles:
    def __init__(self, sheets: Sequence[Element]) -> None:
        self._styles = {attribute(style, "styleId"): style for sheet in sheets for style in sheet.iterfind("{*}style")}
        self._formats: dict[tuple[Format, str | None], Format] = {}
        self.default = Format()
        for sheet in sheets:
            self.default = applied(self.default, sheet.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))
        self.default_paragraph = next(
            (
                name
                for name, style in self._styles.items()
                if attribute(style, "type") == "paragraph" and is_true(attribute(style, "default"))
            ),
            None,
        )

    def styled(self, inherited: Format, style_id: str | None) -> Format:
        key = (inherited, style_id)
        if key not in self._formats:
            chain: dict[str | None, Element] = {}
            while style_id in self._styles and style_id not in chain:
                chain[style_id] = self._styles[style_id]
                style_id = value_at(chain[style_id], "{*}basedOn")
            for style in reversed(chain.values()):
                inherited = applied(applied(inherited, style.find("{*}rPr")), style.find("{*}pPr"))
                if named := re.fullmatch(r"(?i)heading ([1-9])|title", value_at(style, "{*}name") or ""):
                    inherited = inherited._replace(level=int(named[1] or 1))
            self._formats[key] = inherited
        return self._formats[key]

    def shades_cells(self, table_style: str | None) -> bool:
        style = self._styles.get(table_style)
        return style is not None and (
            style.find(".//{*}shd") is not None or value_at(style, "{*}basedOn") not in (None, "TableNormal")
        )
