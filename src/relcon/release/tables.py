"""The whole-table binding: pairs each cell of a shown table with its cell of the data.

Columns pair by heading, and rows by the text in their paired columns. Rows with one name pair in order, never by
their numbers, so no wrong number can go looking for a row that excuses it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING, NamedTuple, cast

from relcon.documents.document import Document, Reading
from relcon.documents.lookup.cells import grids
from relcon.documents.lookup.grid import ROWS_SAMPLED, Grid
from relcon.documents.marks import name_key
from relcon.facts.release import Alias, Binding, ShownRow, TableExcerpt, UnpairedColumn
from relcon.model.errors import InputError, did_you_mean
from relcon.model.location import Location, Place, locate
from relcon.model.node import present
from relcon.release.cells import record_cell
from relcon.release.observation import Observation
from relcon.release.values import document_of, record_shown_number

if TYPE_CHECKING:
    from relcon.documents.ledger.long_csv import LongCsv


class Pairing(NamedTuple):
    shown: Grid
    data: Grid
    columns: dict[int, int]
    rows_elsewhere: int = 0  # those of a long file that `data` is without, and that are not under `except`


class _Row(NamedTuple):
    name: str
    place: Place
    is_in_data: bool
    cells: list[tuple[Reading, Reading]]  # as shown, and in the data


def loose(name: str) -> str:
    """`mass_msun` in a data file is `Mass msun` in a report, and Markdown does not display its escapes."""
    return name_key(name.replace("_", " ").replace("\\", ""))


def _meanings(aliases: Iterable[Alias]) -> dict[str, str]:
    return {loose(alias.shown): loose(alias.stands_for) for alias in aliases if alias.shown and alias.stands_for}


def record_table(bundle: Observation, binding: Binding, document: Document) -> None:
    skipped = set(map(loose, binding.except_))
    pairings = _bound_tables(bundle, binding, document)
    _record_excerpts(bundle, binding, pairings)
    for pairing in pairings:
        shown = pairing.shown
        for column, heading in enumerate(shown.header):
            is_index = column == 0 and not heading
            if (
                column not in pairing.columns
                and not is_index
                and loose(heading) not in skipped
                and shown.column(column).is_numeric
            ):
                text, nearest = bundle.sensitive.mask(heading), get_close_matches(heading, pairing.data.header, n=1)
                meant = bundle.sensitive.mask(nearest[0]) if nearest else None
                UnpairedColumn.add(
                    bundle.graph, shown.header_place, binding, binding=binding, text=text, suggestion=meant
                )
        for row in _rows(bundle, binding, pairing):
            ShownRow.add(bundle.graph, row.place, binding, binding=binding, text=row.name, is_in_data=row.is_in_data)
            for cell, source in row.cells:
                _record_cell(bundle, binding, cell, source)


def _record_excerpts(bundle: Observation, binding: Binding, pairings: list[Pairing]) -> None:
    """Several tables may share out the rows of one table of data. A row under `except` is not missed."""
    skipped, names = set(map(loose, binding.except_)), _meanings(binding.names)
    for data in dict.fromkeys(pairing.data for pairing in pairings):
        own = [pairing for pairing in pairings if pairing.data is data]
        seen = {row for pairing in own for _, row in paired_rows(pairing, _text_columns(pairing), names, set())}
        others = (cells for row, cells in enumerate(data.rows) if row not in seen)
        left_out = own[0].rows_elsewhere + sum(_is_wanted(cells, skipped) for cells in others)
        TableExcerpt.add(bundle.graph, own[0].shown.header_place, binding, binding=binding, rows_left_out=left_out)


def _is_wanted(cells: Sequence[str], skipped: set[str]) -> bool:
    return not skipped or skipped.isdisjoint(map(loose, cells))


def _text_columns(pairing: Pairing) -> list[int]:
    return [column for column, other in pairing.columns.items() if not pairing.data.column(other).is_numeric]


def record_doubtful_table(bundle: Observation, binding: Binding, possible: Document) -> None:
    """The rows and numbers that a reader may not see. A tooltip in a row's name does not make it another row."""
    for pairing in _bound_tables(bundle, binding, possible):
        for row in _rows(bundle, binding, pairing):
            if possible.is_doubtful(*_span(row.place), wholly=True):
                ShownRow.add(
                    bundle.graph,
                    row.place,
                    binding,
                    binding=binding,
                    text=row.name,
                    is_in_data=row.is_in_data,
                    may_be_hidden=True,
                )
            for cell, source in row.cells:
                if cell.number and possible.is_doubtful(*_span(cell.place)):
                    held = record_cell(bundle, source, binding)
                    record_shown_number(bundle, binding, cell, cell=held, may_be_hidden=True)


def _span(place: Place) -> tuple[int, int]:
    """A cell of a document that is laid out as text is placed by its offsets."""
    _, start, end = cast(tuple[Document, int, int], place)
    return start, end


def _bound_tables(bundle: Observation, binding: Binding, document: Document) -> list[Pairing]:
    source, shown = present(binding.table), grids(document, within=binding.within)
    skipped = set(map(loose, binding.except_))
    if source.file and (whole := bundle.reader.long_files.get(present(source.file.path))):
        firsts = [whole.grid(0, grid.header_row) for grid in grids(whole.beginning, within=binding.sheet)]
        pairings = _pairings(binding, shown, firsts, skipped)
        if firsts and all(map(_text_columns, pairings)):
            return _with_rows_of(whole, pairings, _meanings(binding.names), skipped)
    return _pairings(binding, shown, grids(document_of(bundle, source), within=binding.sheet), skipped)


def _with_rows_of(whole: LongCsv, pairings: list[Pairing], names: dict[str, str], skipped: set[str]) -> list[Pairing]:
    """The same pairings, with as many rows of each shown name as are shown, from anywhere in a long file."""
    from relcon.documents.ledger.selection import Selection

    if not pairings:
        return []
    first, wanted = pairings[0].data, dict[tuple[int, ...], Counter[Hashable]]()
    for pairing in pairings:
        texts = _text_columns(pairing)
        keys = wanted.setdefault(tuple(pairing.columns[column] for column in texts), Counter())
        keys |= Counter(_keys(pairing, texts, names)[0])
    rows: dict[tuple[int, int], Sequence[str]] = {}
    elsewhere, above = 0, ""
    for part in range(len(whole)):
        grid = whole.grid(part, first.header_row)
        named = {column: _row_names(grid, column, above) for column in set().union(*wanted)}
        # The first rows tell which columns hold numbers.
        chosen = set(range(min(len(grid.rows), ROWS_SAMPLED) if part == 0 else 0))
        for columns, keys in wanted.items():
            for row, key in enumerate(zip(*map(named.__getitem__, columns), strict=True)):
                if keys.get(key):
                    keys[key] -= 1
                    chosen.add(row)
        for row in sorted(chosen):
            cells = grid.rows[row]
            rows[part, row] = (cells[0].strip() or named[0][row], *cells[1:]) if 0 in named else cells
        others = (row for row in range(len(grid.rows)) if row not in chosen)
        elsewhere += (
            sum(_is_wanted(grid.rows[row], skipped) for row in others) if skipped else len(grid.rows) - len(chosen)
        )
        above = named[0][-1] if named.get(0) else above
    data = Selection(whole, first.header_row, rows)
    return [pairing._replace(data=data, rows_elsewhere=elsewhere) for pairing in pairings]


def _rows(bundle: Observation, binding: Binding, pairing: Pairing) -> Iterator[_Row]:
    shown, data, columns, _ = pairing
    texts = _text_columns(pairing)
    for row, partner in paired_rows(pairing, texts, _meanings(binding.names), set(map(loose, binding.except_))):
        name = ", ".join(filter(None, (shown.reading(row, column).text for column in texts or [0])))
        cells = [
            (shown.reading(row, column), data.reading(partner, other))
            for column, other in columns.items()
            if partner is not None and column not in texts
        ]
        yield _Row(bundle.sensitive.mask(name), shown.place(row, (texts or [0])[0]), partner is not None, cells)


def _record_cell(bundle: Observation, binding: Binding, shown: Reading, source: Reading) -> None:
    if shown.number or source.number or loose(shown.text) != loose(source.text):
        cell = record_cell(bundle, source, binding)
        record_shown_number(bundle, binding, shown, cell=cell)


def _pairings(binding: Binding, tables: list[Grid], data: list[Grid], skipped: set[str]) -> list[Pairing]:
    """The tables that have most in common with the data, and any other whose every column is in it."""
    aliases = _meanings(binding.columns)
    page, source = present(binding.part_of), present(binding.table)
    for grid_list, wanted, where in ((tables, aliases.keys(), page), (data, aliases.values(), source)):
        headings = {loose(heading) for grid in grid_list for heading in grid.header}
        for name in wanted:
            if name not in headings:
                raise InputError(f"no table of {where.id} has a column `{name}`{did_you_mean(name, headings)}")
    best = [
        max((_pairing(shown, grid, aliases, skipped) for grid in data), key=lambda pairing: len(pairing.columns))
        for shown in (tables if data else [])
    ]
    most = max((len(pairing.columns) for pairing in best), default=0)
    if most < 2 and not any(len(pairing.shown.header) == len(pairing.columns) for pairing in best):
        message = f"no table shares two column headings with {source.id}; pair them under `columns`"
        raise InputError(message, Location(present(present(page.file).path)))
    return [
        pairing
        for pairing in best
        if len(pairing.columns) == most or 1 < len(pairing.columns) == len(pairing.shown.header)
    ]


def _pairing(shown: Grid, data: Grid, aliases: dict[str, str], skipped: set[str]) -> Pairing:
    positions: dict[str, list[int]] = {}
    for index, heading in enumerate(data.header):
        positions.setdefault(loose(heading), []).append(index)
    columns = {}
    for index, heading in enumerate(map(loose, shown.header)):
        found = positions.get(aliases.get(heading, heading), []) if heading else [0] * (index == 0)
        if len(found) > 1:
            raise InputError(f"two columns are named `{data.header[found[0]]}`; rename one", locate(data.header_place))
        if found and heading not in skipped:
            columns[index] = found[0]
    if not shown.header[0] and list(columns.values()).count(0) > 1:
        columns.pop(0, None)  # a data frame's index, beside the column that names the rows
    return Pairing(shown, data, columns)


def paired_rows(
    pairing: Pairing, texts: list[int], names: dict[str, str], skipped: set[str]
) -> Iterator[tuple[int, int | None]]:
    shown_keys, data_keys = _keys(pairing, texts, names)
    candidates: dict[Hashable, list[int]] = {}
    for row in reversed(range(len(data_keys))):
        candidates.setdefault(data_keys[row], []).append(row)
    for row, key in enumerate(shown_keys):
        if _is_wanted(pairing.shown.rows[row], skipped):
            yield row, candidates[key].pop() if candidates.get(key) else None


def _keys(pairing: Pairing, texts: list[int], names: dict[str, str]) -> tuple[list[Hashable], list[Hashable]]:
    """What names each row, in the shown table and in the data."""
    shown, data, columns, _ = pairing
    if texts:
        seen = [[names.get(name, name) for name in _row_names(shown, column)] for column in texts]
        held = [_row_names(data, columns[column]) for column in texts]
        return list(zip(*seen, strict=True)), list(zip(*held, strict=True))
    # With only numbers, a first column such as the year names the rows, if the data has each exactly once.
    first = min(columns)
    seen_numbers, held_numbers = shown.column(first).numbers, data.column(columns[first]).numbers
    if len(set(held_numbers)) == len(held_numbers) and set(seen_numbers) <= set(held_numbers):
        return list(seen_numbers), list(held_numbers)
    return [()] * len(shown.rows), [()] * len(data.rows)


def _row_names(grid: Grid, column: int, above: str = "") -> list[str]:
    """A blank first cell repeats the one above, as in a table whose rows are grouped."""
    texts = grid.texts(column)
    spellings = {text: loose(text) for text in set(texts)}
    names = [spellings[text] for text in texts]
    for row in range(len(names) if column == 0 and "" in names else 0):
        names[row] = above = names[row] or above
    return names
