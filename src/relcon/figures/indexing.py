"""Walk the data files and fill the index."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from hashlib import blake2b
from math import isfinite
from typing import Any

from relcon.figures import words
from relcon.figures.addresses import ALL, escaped, selector
from relcon.figures.index import PORTION, Field, Group, Index
from relcon.figures.keys import Labels, groupings, labels_of, repeat_word, without_repeats
from relcon.figures.names import Name, name_of, spelt, tokens, words_of
from relcon.figures.records import NamedValue, Unread
from relcon.figures.scales import PLAIN, Unit, guessed, unit_for, unit_named, unit_of, unit_suggested
from relcon.figures.summaries import summaries
from relcon.figures.summing import summing_members
from relcon.figures.trees import DataTree, Quantity, quantity, truth

_LONGEST_LIST = 100  # the members of a longer list of bare numbers are samples, which only count together
_LONGEST_NAME = 40
_MOST_GROUPED_CELLS = 2_000_000  # the work allowed for summaries of sets of rows, in one table
_MOST_LEAVES, _MOST_GROUPS = 2_500_000, 300_000  # these bound the memory, whatever the files hold

_DATE = r"20\d\d-?[01]\d-?[0-3]\d(?:[T_-][\d:-]+)?"  # whose parts are no sizes or counts

Measured = tuple[float, Unit]


def build_index(trees: Iterable[DataTree], named: Mapping[str, NamedValue], unread: list[Unread]) -> Index:
    builder = _Builder(named)
    for tree in trees:
        builder.add_file(tree)
        if builder.is_full():
            unread.append(Unread(tree.path, "too many values to search them all; an address still reaches each"))
    builder.add_repeats(None)
    return builder.index


@lru_cache(maxsize=65536)
def _number_for(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=7).digest())


@lru_cache(maxsize=4096)
def _mark(text: str, role: str) -> int:
    """Each word counts by itself, so that `small_old` is to `small_new` as `large_old` is to `large_new`."""
    mark = count = 0
    for piece in (*tokens(text), *filter("+-#<>".__contains__, text)):
        count += piece.isdigit()  # numbers count by their order, or `8x64` would be `64x8`
        mark += _number_for(f"{role}:{piece}:{piece.isdigit() and count}")
    return mark


def _shared_words(texts: Sequence[str]) -> frozenset[str]:
    """Words that every one of several labels has, and that therefore tell none apart."""
    shared = set(words_of(texts[0])) if len(set(texts)) > 1 else set()
    for text in texts:
        if not shared:
            break
        shared.intersection_update(words_of(text))
    return frozenset(shared)


@lru_cache(maxsize=4096)
def _written(text: str) -> Quantity | None:
    """A ledger repeats its dates, each of which takes long to rule out as a number."""
    return quantity(text)


def _measured(scalar: Any) -> Measured | None:
    kind = type(scalar)
    try:
        if kind is int or kind is Decimal or (kind is str and "_" not in scalar):
            value = float(scalar)
            return (value, PLAIN) if isfinite(value) else None
    except (ValueError, OverflowError):
        pass
    found = (_written if kind is str else quantity)(scalar) if scalar else None
    return (float(found.value), found.unit) if found and isfinite(found.value) else None


class _Builder:
    def __init__(self, named: Mapping[str, NamedValue]) -> None:
        self.index = Index()
        self._named = named
        self._fields: dict[object, Field] = {}
        self._fields_under: dict[Unit, dict[str, Field]] = defaultdict(dict)  # by the unit of their record
        self._lists: dict[Group, list[list[Any]]] = {}
        self._samples: dict[Group, list[tuple[Field, list[float]]]] = {}  # the lists of a run, to be pooled
        self._truths: dict[Group, list[tuple[Field, int]]] = {}  # these only count together

    def add_file(self, tree: DataTree) -> None:
        if isinstance(tree.value, dict) and "json-schema.org" in str(tree.value.get("$schema"))[:100]:
            return  # a schema says what data may be, and is none
        *folders, stem = re.sub(_DATE, "", tree.path.rpartition(".")[0]).split("/")
        mark = sum(_mark(part, f"path{depth}") for depth, part in enumerate(tree.path.split("/")))
        root = self._group(None, tree.path, (), mark, 0)
        root.asides = [name_of(part, spelt(words.GENERIC_IN_PATHS)) for part in (*folders[-4:], stem)]
        self._add(root, tree.value, PLAIN, 0)

    def is_full(self) -> bool:
        return len(self.index.values) > _MOST_LEAVES or len(self.index.all_groups) > _MOST_GROUPS

    def _group(self, parent: Group | None, step: str, names: Sequence[Name], mark: int, shape: int) -> Group:
        group = Group(parent, step, names, mark, shape)
        self.index.all_groups.append(group)
        self.index.children[parent].append(group)
        return group

    def _field(self, key: str, unit: Unit, steps: str = "", aggregate: str = "", aside: str = "") -> Field:
        """`steps` follow the key in an address. `unit` is what the value or its record says, if anything."""
        identity = (key, unit if unit is not PLAIN else None, steps, aggregate, aside)
        if (field := self._fields.get(identity)) is None:
            own_unit, unit_word = unit_named(key)
            name = name_of(key, frozenset(words_of(unit_word)))
            name = name if name.words else name_of(key)
            if (unit.kind, own_unit.kind) == ("bytes", "rate"):
                unit = unit_for("bytes/s", unit.sizes)  # Transfer/sec: 21.4MB
            if unit == PLAIN and aggregate != "count":
                unit = unit_suggested(key) if own_unit == PLAIN else own_unit
            kind = {"time": "time", "rate": "throughput"}.get(unit.kind, "")
            asides = [Name(extra) for text in (aside, kind) if (extra := _besides(text, name))]
            mark = _mark(key, "field") + _number_for(steps) + _number_for(aggregate)
            steps = (f"/{escaped(key)}" if key else "") + steps
            field = self._fields[identity] = Field(steps, name, asides, unit, aggregate, mark)
            self.index.all_fields.append(field)
        return field

    def _leaves(self, group: Group, fields: list[Field], values: list[float]) -> None:
        """A group's leaves are added in one run."""
        index = self.index
        if values:
            start = group.leaves.start if group.leaves else len(index.values)
            index.values += values
            index.groups += [group] * len(values)
            index.fields += fields
            group.leaves = range(start, len(index.values))

    def _leaf(self, group: Group, field: Field, value: float) -> None:
        self._leaves(group, [field], [float(value)])

    def _add(self, group: Group, value: Any, unit: Unit, depth: int) -> None:
        if self.is_full():
            return
        if isinstance(value, dict):
            self._add_object(group, value, unit, depth)
        elif isinstance(value, list) and value and all(type(member) is dict for member in value):
            self._add_records(group, value, unit, depth)
        elif isinstance(value, list) and not self._add_numbers(group, "", value, unit) and len(value) <= _LONGEST_LIST:
            for position, member in enumerate(value):
                if isinstance(member, dict | list):
                    first = member[0] if isinstance(member, list) and member else None
                    names = [name_of(first)] if type(first) is str and not _measured(first) else []  # ["ash", 0.41]
                    child = self._group(
                        group, str(position), names, _number_for(f"{depth}:{position}"), group.shape + 1
                    )
                    self._add(child, member, unit, depth + 1)

    def _add_object(self, group: Group, record: dict[str, Any], unit: Unit, depth: int) -> None:
        for key in _unit_keys(tuple(record)):
            if type(record[key]) is str:
                unit = unit_of(record[key]) or unit
        nested = {}
        is_row = group.parent is not None and ("=" in group.step or group.step.isdecimal())
        told = () if is_row else {word for name in (*group.names, *group.asides) for word in name.words}
        if lists := [value for value in record.values() if type(value) is list]:
            self._lists[group] = lists
        fields, values, known = [], [], self._fields_under[unit]
        for key, value in record.items():
            if type(value) is dict or type(value) is list:
                if not isinstance(value, list) or not self._add_numbers(group, key, value, unit):
                    nested[key] = value
            elif found := _measured(value):
                if not group.path:
                    field = self._field(key, PLAIN, aside=" ".join(self._named[key].labels))
                elif found[1] is not PLAIN:
                    field = self._field(key, found[1])
                else:
                    field = known.get(key) or known.setdefault(key, self._field(key, _unit_of_key(key, PLAIN, unit)))
                fields.append(field)
                values.append(found[0])
            elif key in words.SUBJECT_KEYS and type(value) is str and not is_row and len(value) <= _LONGEST_NAME:
                group.asides = [*group.asides, Name(tuple(word for word in words_of(value) if word not in told))]
            elif (flag := truth(value)) is not None:
                self._truths.setdefault(group, []).append((self._field(key, PLAIN, aside="share"), flag))
        self._leaves(group, fields, values)
        if len(nested) > 2 and len(nested) == len(record):
            self._leaf(group, self._field("", PLAIN, f"/{ALL}", "count"), len(nested) - len(summing_members(nested)))
        shared = _shared_words(list(nested)) if nested else frozenset()
        for key, value in nested.items():
            child = self._group(group, escaped(key), [name_of(key, shared)], _mark(key, str(depth)), group.shape + 1)
            child.asides, child.siblings = [Name(tuple(sorted(shared)))] if shared else (), len(nested)
            own_unit = unit_named(key)[0]
            if own_unit == PLAIN and unit == PLAIN:
                own_unit = unit_suggested(key)
            self._add(child, value, unit if own_unit == PLAIN else own_unit, depth + 1)
        if len(nested) > 1:
            self.add_repeats(group)

    def add_repeats(self, parent: Group | None) -> None:
        """Summarise the files or objects whose names differ only in the number of a run."""
        alike: dict[str, list[Group]] = {}
        children = self.index.children[parent]
        for child, name in zip(children, without_repeats([child.step for child in children]), strict=True):
            alike.setdefault(name, []).append(child)
        for name, runs in alike.items():
            if len(runs) > 1:
                word = repeat_word(name)
                whole = self._group(parent, name, (), _number_for(ALL) + _mark(name, "runs"), -1)
                whole.members, whole.asides = runs, [name_of(name, spelt(words.GENERIC_IN_PATHS))]
                for run in runs if word else ():
                    run.repeat = word, None
                self._summarise(whole, runs)

    def _add_numbers(self, group: Group, key: str, members: list[Any], unit: Unit) -> bool:
        """Add a list of scalars, or say that it is none."""
        if any(type(member) is dict or type(member) is list for member in members):
            return False
        found = {at: one for at, member in enumerate(members) if (one := _measured(member))}
        if members:
            self._leaf(group, self._field(key, PLAIN, f"/{ALL}", "count"), len(members))
        is_interval = len(members) == 2 and not spelt(words.LIMITS).isdisjoint(words_of(re.sub(r"\d", " ", key)))
        if found and len(members) <= _LONGEST_LIST:
            labels = ["lower", "upper"] if is_interval else self._axis(group, members)
            for at, (value, own_unit) in found.items():
                label = "" if labels is members else str(labels[at])
                field = self._field(key, _unit_of_key(key, own_unit, unit), f"/{at}", aside=label)
                field.label, field.is_member = words_of(label), field.is_member and not is_interval
                self._leaf(group, field, value)
        elif (last := len(members) - 1) in found:  # of a history, such as a loss for each epoch
            field = self._field(key, _unit_of_key(key, found[last][1], unit), f"/{last}", aside="final last")
            field.label = words_of("final last")
            self._leaf(group, field, found[last][0])
        if len(found) > 1 and not is_interval:
            own_unit = _unit_of_key(key, next(iter(found.values()))[1], unit)
            samples = [value for value, _ in found.values()]
            if group.step.isdecimal() or group.repeat:
                self._samples.setdefault(group, []).append((self._field(key, own_unit, f"/{ALL}"), samples))
            for name, value in summaries(samples).items():
                self._leaf(group, self._field(key, own_unit, f"/{ALL}", name), value)
        return True

    def _axis(self, group: Group, members: list[Any]) -> list[Any]:
        """A list of the same length that may hold a label for each member: the first, here or in an outer object."""
        outward = (one for outer in group.lineage() for one in self._lists.get(outer, ()) if len(one) == len(members))
        return next(filter(_may_label, outward), members)

    def _add_records(self, table: Group, records: list[dict[str, Any]], unit: Unit, depth: int) -> None:
        labels = labels_of(records)
        shared = {column: _shared_words(texts) for column, texts in labels.texts.items()}
        others = [column for column, texts in labels.texts.items() if column not in labels.keys and len(set(texts)) > 1]
        table.asides = [*table.asides, Name(tuple(sorted(set().union(*shared.values()))))]
        rows, first_leaf = [], len(self.index.values)
        repeats = [(word, at) for at, key in enumerate(labels.keys) if (word := repeat_word(key))]
        for position, record in enumerate(records):
            if self.is_full():
                return
            said = [(column, labels.texts[column][position]) for column in labels.keys]
            mark = sum(_mark(text, f"{depth}{column}") for column, text in said)
            step = selector(said) if labels.is_unique else str(position)
            mark += 0 if labels.is_unique else _number_for(f"{depth}:{position}")
            row = self._group(table, step, [name_of(text, shared[key]) for key, text in said], mark, table.shape + 1)
            row.siblings, row.position = len(records), position
            for word, at in repeats if len(said) > len(repeats) else ():
                row.repeat = (word, row.names[at]) if said[at][1].isdecimal() else None
            if not said and table.names and len(records) > 1:  # nothing tells them apart, so they are runs
                row.repeat = repeat_word(table.step) or "run", None
            if others:
                told = {word for name in row.names for word in name.words}
                extra = [w for column in others for w in name_of(labels.texts[column][position], shared[column]).words]
                row.asides = [Name(tuple(word for word in dict.fromkeys(extra) if word not in told))]
            stated = (unit_named(text)[0] for _, text in said if "(" in text or "_" in text)
            self._add(row, record, next((one for one in stated if one != PLAIN), unit), depth + 1)
            rows.append(row)
        for leaf in rows[0].leaves:
            if self.index.fields[leaf].steps in {f"/{escaped(key)}" for key in labels.keys}:
                self.index.fields[leaf].is_key = True
        if len(records) > 1:
            cells = len(self.index.values) - first_leaf + len(rows)
            if totals := summing_members(records):
                kept = [at for at in range(len(rows)) if at not in totals]
                texts = {column: [texts[at] for at in kept] for column, texts in labels.texts.items()}
                rows, labels = [rows[at] for at in kept], labels._replace(texts=texts)
            if rows:
                self._add_sets(table, rows, labels, shared, depth, cells)

    def _add_sets(
        self, table: Group, rows: list[Group], labels: Labels, shared: dict[str, frozenset[str]], depth: int, cells: int
    ) -> None:
        counted = " ".join(labels.keys)
        whole = self._group(table, ALL, (), _number_for(ALL), -1)
        self._leaf(whole, self._field("", PLAIN, "", "count", f"{counted} rows records entries"), len(rows))
        self._summarise(whole, rows)
        for grouping in groupings(labels)[: _MOST_GROUPED_CELLS // cells]:
            for said, positions in grouping.items():
                mark = sum(_mark(text, f"{depth}{column}") + _number_for(ALL + column) for column, text in said)
                names = [name_of(text, shared[column]) for column, text in said]
                shape = _number_for("&".join(column for column, _ in said))
                part = self._group(table, selector(said), names, mark, shape)
                part.siblings, part.asides = len(grouping), [name_of(" ".join(column for column, _ in said))]
                self._leaf(part, self._field("", PLAIN, "", "count", "rows records entries"), len(positions))
                self._leaf(part, self._field("", PLAIN, "", PORTION, "share"), len(positions) / len(rows))
                self._summarise(part, [rows[position] for position in positions])

    def _summarise(self, group: Group, rows: list[Group]) -> None:
        """Add the summaries of each field of some rows, and of the objects that they have in common."""
        group.is_set = True
        index = self.index
        columns: dict[Field, list[float]] = defaultdict(list)
        truths: dict[Field, list[int]] = defaultdict(list)
        inner: dict[str, list[Group]] = defaultdict(list)
        for row in rows:
            own = slice(row.leaves.start, row.leaves.stop)
            for field, value in zip(index.fields[own], index.values[own], strict=True):
                columns[field].append(value)
            for field, samples in self._samples.get(row, ()):
                columns[field] += samples
            for field, flag in self._truths.get(row, ()):
                truths[field].append(flag)
            for child in index.children.get(row, ()):
                if not child.is_set and not child.step.isdecimal():
                    inner[child.step].append(child)
        for field, values in columns.items():
            is_column = not field.aggregate and not field.is_member and not field.is_key
            if is_column and (len(values) > 1 or len(rows) == 1):
                found = summaries(values) | ({"count": len(values)} if len(values) < len(rows) else {})
                for name, value in found.items():
                    self._leaf(group, self._summary_field(field, name), value)
        for field, flags in truths.items():
            self._leaf(group, self._summary_field(field, "mean"), sum(flags) / len(flags))
            self._leaf(group, self._summary_field(field, "sum"), sum(flags))
        for step, (first, *others) in inner.items():
            if others and len(others) + 1 == len(rows) and not self.is_full():
                mark, shape = first.mark - rows[0].mark, _number_for(str(group.shape))
                part = self._group(group, step, first.names, mark, shape)
                part.asides, part.siblings = first.asides, first.siblings
                part.members = inner[step] if group.members else ()
                self._summarise(part, inner[step])

    def _summary_field(self, field: Field, aggregate: str) -> Field:
        if (field, aggregate) not in self._fields:
            unit, mark = PLAIN if aggregate == "count" else field.unit, field.mark + _number_for(aggregate + ALL)
            self._fields[field, aggregate] = Field(field.steps, field.name, field.asides, unit, aggregate, mark)
            self.index.all_fields.append(self._fields[field, aggregate])
        return self._fields[field, aggregate]


def _may_label(members: list[Any]) -> bool:
    if all(type(member) is str for member in members):
        return True
    is_short = all(type(member) is int or (type(member) is Decimal and len(str(member)) < 6) for member in members)
    return is_short and sorted(set(members)) in (members, members[::-1])


@lru_cache(maxsize=256)
def _unit_keys(keys: tuple[str, ...]) -> list[str]:
    return [key for key in keys if key.lower().endswith(("unit", "units"))]


def _besides(text: str, name: Name) -> tuple[str, ...]:
    return tuple(word for word in words_of(text) if word not in name.words)


def _unit_of_key(key: str, own: Unit, declared: Unit) -> Unit:
    """A record's `unit` speaks of its measurements and not of keys that have their own. Others may be counts."""
    if own is not PLAIN or declared is PLAIN or unit_named(key)[0] != PLAIN:
        return own
    said = words_of(key)
    is_measure = not said or said[0][0].isdigit() or not spelt(words.MEASUREMENTS).isdisjoint(said)
    return declared if is_measure or declared.guess else guessed(declared)
