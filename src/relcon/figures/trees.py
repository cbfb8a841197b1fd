"""Any data file as nested lists and mappings, in which a table is a list of rows."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from relcon.documents.numbers import Convention, read_number
from relcon.figures.scales import PERCENT, PLAIN, SECOND, Unit, unit_of
from relcon.model.location import Place, locate
from relcon.model.values import is_writable, parse_number

if TYPE_CHECKING:
    from relcon.documents.document import Document
    from relcon.documents.lookup.grid import Grid
    from relcon.files.structured import Keys

_LONGEST_NUMBER = 60  # characters, with its unit
_WITH_SPREAD = r"(-?\d+(?:\.\d+)?)( ?[^\d\s±+]{1,6}|) ?(?:±|\+/?-) ?(\d+(?:\.\d+)?)( ?[^\d\s]{1,6}|)"
_TRUTHS: dict[bool | str, int] = {True: 1, False: 0} | {
    spell(word): flag
    for word, flag in (("true", 1), ("yes", 1), ("false", 0), ("no", 0))
    for spell in (str.lower, str.title, str.upper)
}


class Quantity(NamedTuple):
    value: Decimal
    unit: Unit = PLAIN


class DataTree(NamedTuple):
    path: str
    value: Any
    place: Callable[[Keys], Place]


def quantity(scalar: Any, convention: Convention = lambda: "point") -> Quantity | None:
    """The number that a scalar is. A time written with its unit is given in seconds: tools pick that unit by size."""
    if isinstance(scalar, Quantity):
        return scalar
    if isinstance(scalar, Decimal | int) and not isinstance(scalar, bool):
        return Quantity(Decimal(scalar)) if is_writable(Decimal(scalar)) else None
    if not isinstance(scalar, str) or len(scalar) > _LONGEST_NUMBER or scalar[:1].isalpha():
        return None
    if convention() == "point" and (plain := parse_number(scalar)) is not None:
        return Quantity(plain)
    number = read_number(scalar, convention)
    if number is None or number.alternative is not None:
        return None
    unit = PERCENT if number.percent else unit_of(number.word) if number.word else PLAIN
    if number.possible_magnitudes and number.word in ("K", "M", "G"):
        return Quantity(number.scaled(number.possible_magnitudes[0]).value)
    if unit and unit.kind == "time":
        return Quantity(number.value * unit.sizes[0].numerator / unit.sizes[0].denominator, SECOND)
    return Quantity(number.value, unit or PLAIN) if unit or number.unit else None


def truth(scalar: Any) -> int | None:
    """1 or 0 for true or false, so that the mean of such a column is a rate."""
    return _TRUTHS.get(scalar) if type(scalar) is bool or type(scalar) is str else None


def tree_of(document: Document) -> DataTree:
    if tree := document.tree:
        return DataTree(document.path, tree.value, lambda keys: cast(Place, (tree, *keys)))
    from relcon.documents.lookup.cells import grids

    found = grids(document)
    if len(found) == 1 and not _sheet(found[0]):
        return _table_tree(document.path, found[0])
    names = unique([_sheet(grid) or "table" for grid in found])
    tables = {name: _table_tree(document.path, grid) for name, grid in zip(names, found, strict=True)}
    value = {name: table.value for name, table in tables.items()}
    return DataTree(document.path, value, lambda keys: tables[str(keys[0])].place(keys[1:]) if keys else None)


def _sheet(grid: Grid) -> str | None:
    location = locate(grid.header_place)
    return location.sheet if location else None


def unique(names: list[str]) -> list[str]:
    """The names, with ` (2)`, ` (3)` and so on after those that repeat."""
    seen = dict.fromkeys(names, 0)
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return numbered


def _table_tree(path: str, grid: Grid) -> DataTree:
    header = unique(grid.header)
    columns = [_column(grid, index) for index in range(len(header))]
    positions = {name: index for index, name in enumerate(header)}
    for name, index in list(positions.items()):
        if (parts := _with_spreads(columns[index])) and (spread := f"{name} std") not in positions:
            columns[index], positions[spread] = parts[0], index
            columns.append(parts[1])
    rows = [dict(zip(positions, cells, strict=True)) for cells in zip(*columns, strict=True)]

    def place(keys: Keys) -> Place:
        if not keys:
            return grid.header_place
        return grid.place(int(keys[0]), positions[str(keys[1])] if len(keys) > 1 else 0)

    return DataTree(path, rows, place)


def _with_spreads(cells: list[Any]) -> tuple[list[Any], list[Any]] | None:
    """A column of cells such as `0.91 ± 0.02` is two."""
    if not any(type(cell) is str and re.fullmatch(_WITH_SPREAD, cell) for cell in cells[:3]):
        return None
    found = [re.fullmatch(_WITH_SPREAD, cell) if type(cell) is str else None for cell in cells]
    centres = [one[1] + (one[2] or one[4]) if one else cell for one, cell in zip(found, cells, strict=True)]
    return centres, [one[3] + one[4] if one else "" for one in found]


def _column(grid: Grid, index: int) -> list[Any]:
    """Cells stay text, but for those that only their column or their workbook can tell the number of."""
    cells: list[Any] = grid.texts(index)
    if grid.table.stored:
        for row in range(len(cells)):
            if (stored := grid.stored(row, index)) and stored.number:
                cells[row] = Quantity(stored.number.value, PERCENT if "%" in cells[row] else PLAIN)
        return cells
    joined = "\t".join(cells)
    may_be_grouped = re.search(r"\.\d{3}(?!\d)", joined) and not re.search(r"\.(?!\d{3}(?!\d))|\b0\.", joined)
    if "," not in joined and not may_be_grouped:
        return cells
    mark = cache(lambda: "point" if grid.decimal_mark(index) == "unknown" else grid.decimal_mark(index))
    return [quantity(cell, mark) or cell if "," in cell or "." in cell else cell for cell in cells]


def label_text(scalar: Any) -> str | None:
    """A scalar as an address spells it."""
    if isinstance(scalar, Quantity):
        return str(scalar.value)
    if isinstance(scalar, bool):
        return str(scalar).lower()
    return None if scalar is None or isinstance(scalar, dict | list) else str(scalar)
