"""`--write`: pins each trace in `figures.yaml`, and lists each untraced figure for a reason."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

from relcon.facts.figure_rules import FigureRules
from relcon.facts.figures import FigureEntry
from relcon.figures import notation
from relcon.figures.arithmetic import addresses
from relcon.figures.layouts import expression_at
from relcon.figures.records import AlignedTable, Expression
from relcon.files.writing import write_whole
from relcon.model.errors import UsageError
from relcon.model.location import Location, locate
from relcon.release.accounting.account import Account, Item, Miss, is_pin
from relcon.release.accounting.anchors import Anchor, Finder
from relcon.release.accounting.editing import Changes, Written, edited, new_file
from relcon.release.accounting.naming import Names
from relcon.release.accounting.patching import replace_file
from relcon.release.accounting.scope import FIGURES_FILE, has_figures_file
from relcon.release.manifest import masked

_HELD = (
    "kept, as --accept does not put a reason in place of a source. Correct it, or drop it with --write alone; "
    "until then no new figure is listed that it may have checked."
)


def write_entries(account: Account, accept: str | None) -> list[str]:
    """Says what it changed. The graph must be judged."""
    bundle, rules = account.bundle, account.rules
    target, exists = os.path.join(bundle.inventory.root, FIGURES_FILE), has_figures_file(bundle)
    if not exists and os.path.lexists(target):
        raise UsageError(
            "is your own file, as it has no `relcon: 1`, and is left as it is; rename it", Location(target)
        )
    if accept and bundle.sensitive.mask(accept) != accept:
        raise UsageError("the reason holds a credential or personal data, and would be published")

    dropped = _dropped(account, rules)
    exposed = _exposed(account, dropped) if accept else set()
    # A failed pin may have checked those very figures. If its document is gone, any other may be that one, renamed.
    pins = [entry for entry in dropped if exposed and is_pin(entry)]
    held = dict.fromkeys(entry for entry in pins if entry.document in exposed or entry.document not in account.items)
    dropped = {entry: why for entry, why in dropped.items() if entry not in held}
    waiting = {one.entry for one in _all(account) if rules.is_untraced(one.node)}
    reasons = {
        index: accept
        for index, entry in enumerate(account.entries)
        if accept and entry in waiting and entry not in dropped and (entry.figure or entry.quote)
    }
    # Figures whose pins do not apply just now are not to be listed as having no source.
    waits = {entry.document for entry in account.idle if entry not in dropped}
    if any(entry.document not in account.items for entry in held):
        waits |= exposed
    drafts = [_Drafts(account, path, dropped, rules) for path in account.items if path not in waits]
    added = [entry for document in drafts for entry in document.entries(accept or "")]
    for miss in account.misses:
        if miss.entry is None:
            is_public = bundle.sensitive.mask(miss.nearest) == miss.nearest
            instead = {"instead": miss.nearest} if miss.nearest and is_public else {}
            added.append({"document": miss.path, "quote": miss.quote, **instead, "reason": accept or ""})

    said = [f"{locate(entry._place)}: {_HELD}" for entry in held]
    if accept:
        said += (_reworded(miss) for miss in account.misses if rules.is_untraced(miss.node))
        given = {account.entries[index] for index in reasons}
        accepted = [item for items in account.items.values() for item in items if item.entry in given]
        accepted += (item for document in drafts for item in document.open.values())
        said += filter(None, (_doubted(item) for item in accepted if rules.is_untraced(item.node)))
    said += (
        f"{item.figure.location}: {item.figure.text} disagrees with {notation.written(item.tie.expression)}, which "
        "relcon took for its source. Confirm that in the new entry before you run --fix"
        for document in drafts
        for item in document.open.values()
        if item.tie and rules.is_off(item.node)
    )
    places = {index for index, entry in enumerate(account.entries) if entry in dropped}
    if not exists:
        write_whole(target, [new_file(added)])
    elif places or reasons or added:
        changes = Changes(places, reasons, added)
        replace_file(bundle.inventory, FIGURES_FILE, edited(bundle.inventory.read(FIGURES_FILE), changes))
    else:
        return [*map(bundle.sensitive.mask, said), f"{FIGURES_FILE} is left as it is."]
    said += (f"{locate(entry._place)}: dropped, as {why}" for entry, why in dropped.items())
    counts = f"{len(added):,} added, {len(account.entries) - len(places):,} kept, {len(places):,} dropped"
    return [*map(bundle.sensitive.mask, said), f"Wrote {FIGURES_FILE}; entries: {counts}."]


def _exposed(account: Account, dropped: dict[FigureEntry, str]) -> set[str]:
    """The documents with newly untraced figures."""
    return {
        path
        for path, items in account.items.items()
        if any((item.entry is None or item.entry in dropped) and account.rules.is_untraced(item.node) for item in items)
    }


def _doubted(item: Item) -> str | None:
    """A reason would otherwise bury the one hint that the figure is wrong."""
    figure, likely = item.figure, item.node.tie
    if item.tie is None or likely is None or figure.interval.holds(item.tie.expected):
        return None
    return f"{figure.location}: accepted {figure.text}, but its likely source {likely.source} gives {likely.text}"


def _reworded(miss: Miss) -> str:
    found = f'"{miss.nearest}"' if miss.nearest else "nothing"
    return f'{miss.path}: accepted {found} in place of "{miss.quote}"'


def _all(account: Account) -> Iterator[Any]:
    yield from account.misses
    for items in account.items.values():
        yield from items


def _dropped(account: Account, rules: FigureRules) -> dict[FigureEntry, str]:
    """An entry stays while its document or its data cannot be read: it may well apply again."""
    dropped = {
        entry: why
        for entry, why in account.idle.items()
        if entry.document not in account.unread and not why.startswith(tuple(account.unread))
    }
    needed = {one.entry for one in _all(account) if rules.is_sourceless(one.node)}
    for entry in account.entries:
        if entry.figure and not (entry.reason or "").strip() and entry not in needed and entry not in account.idle:
            dropped[entry] = "its figure now has a source"
    return dropped


class _Drafts:
    """The entries for those figures of one document that have none."""

    def __init__(self, account: Account, path: str, dropped: dict[FigureEntry, str], rules: FigureRules) -> None:
        self._account = account
        self._path = path
        self._rules = rules
        self._items = account.items[path]
        self._finder = Finder(account.bundle.document(path), [item.figure for item in self._items])
        self._names = account.sources and Names(account.sources)
        self.open = {
            index: item
            for index, item in enumerate(self._items)
            if (item.entry is None or item.entry in dropped) and not rules.is_bound(item.node)
        }

    def entries(self, reason: str) -> Iterator[Written]:
        pinned: dict[int, Expression | None] = {}  # what the entries of tables give each figure
        for table in self._account.tables:
            if table.path == self._path and (entry := self._table(table)):
                yield entry
                cells = ((index, self._items[index].figure.cell) for index in self._finder.tables[table.table])
                pinned |= {index: cell and expression_at(table.layout, cell) for index, cell in cells}
        stated = set()
        for index, item in self.open.items():
            if self._rules.is_untraced(item.node):
                anchor = Anchor() if item.is_near_secret else next(self._finder.anchors(index))
                entry = self._public(anchor, figure=item.figure.text) or self._public(Anchor(), figure=item.figure.text)
                if entry and (key := tuple(entry.items())) not in stated:
                    stated.add(key)
                    yield entry | {"reason": reason}
            elif item.tie and item.tie.expression != pinned.get(index):
                yield from filter(None, [self._pin(index, item, item.tie.expression)])

    def _pin(self, index: int, item: Item, source: Expression) -> Written | None:
        if item.is_near_secret or not addresses(source):
            return None
        names = {number for address in addresses(source) for number in re.findall(r"\d+(?:\.\d+)?", address)}
        telling = self._names.telling(item.figure, source) if self._names and not item.figure.cell else ()
        anchors = self._finder.anchors(index, names - {item.figure.text}, telling)
        anchor = next(one for one in anchors if any(one) and len(self._finder.find(one)) == 1)
        return self._public(anchor, source=notation.written(source))

    def _table(self, table: AlignedTable) -> Written | None:
        """Only for a table that is new as a whole. Cells that are added to a pinned one get entries of their own."""
        indexes, (columns, rows) = self._finder.tables.get(table.table, []), table.layout
        items = [self._items[index] for index in indexes]
        covered = (self._items[index].entry for index in indexes if index not in self.open)
        has_entry = any(entry and entry.columns for entry in covered)
        if has_entry or self.open.keys().isdisjoint(indexes) or any(item.is_near_secret for item in items):
            return None
        for anchor in (Anchor(), Anchor(section=self._finder.section(indexes[0]) or None)):
            if len(found := self._finder.find_tables(rows, columns, anchor)) == 1:
                break
        if table.table not in found:
            return None
        if len(found) > 1:
            anchor = anchor._replace(occurrence=f"{found.index(table.table) + 1} of {len(found)}")
        sources = {name: [notation.written(one) if one else "" for one in parts] for name, parts in columns.items()}
        return self._public(
            anchor,
            columns={name: _one_or_all(texts) for name, texts in sources.items()},
            rows={name: _one_or_all(texts) for name, texts in rows.items()},
        )

    def _public(self, anchor: Anchor, **terms: Any) -> Written | None:
        """An entry that would itself be a disclosure is not written. The tracer then finds that figure anew."""
        place = {key: str(value) for key, value in anchor._asdict().items() if value is not None}
        entry = {"document": self._path, **place, **terms}
        return entry if masked(entry, self._account.bundle.sensitive) == entry else None


def _one_or_all(texts: Sequence[str]) -> str | list[str]:
    return texts[0] if len(texts) == 1 else list(texts)
