"""How written values become the values of a node. Generated code handles the common case and calls here for the rest.

Nothing here knows what a constraint means: a `Slot` carries the tests that were compiled from the shapes.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from relcon.model.errors import InputError, did_you_mean
from relcon.model.graph import OBSERVER, UNTYPED_AUTHOR, Breach, Graph, Rejected
from relcon.model.location import Place, locate
from relcon.model.node import Node, Unresolved
from relcon.model.schema import RDF_JSON, XSD, Check, Field, Kind
from relcon.model.values import Foreign, Instant, format_number, is_writable, parse_number

Test = tuple[Check, Callable[[Any], Any]]

_YAML_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SHORTHAND_TYPES = {bool: ("boolean",), **dict.fromkeys((int, float, Decimal), ("integer", "decimal"))}
_SCANNED_UP_TO = 16


class Slot(NamedTuple):
    field: Field
    count_tests: tuple[Test, ...]
    value_tests: tuple[Test, ...]


class WideSet(tuple[Any, ...]):
    """A field with many values, where `in` must not scan them."""

    @cached_property
    def _members(self) -> frozenset[Any]:
        return frozenset(self)

    def __contains__(self, item: object) -> bool:
        return item in self._members


def distinct(values: Iterable[Any]) -> tuple[Any, ...]:
    members = tuple(dict.fromkeys(values))
    return members if len(members) <= _SCANNED_UP_TO else WideSet(members)


def all_named(written: Any, names: dict[str, Node]) -> tuple[Node, ...] | None:
    """The nodes of a non-empty list in which every entry is a known name; otherwise None."""
    try:
        if type(written) is list and written and type(written[0]) is str:
            if len(written) > 2:
                return distinct(map(names.__getitem__, written))
            first, last = names[written[0]], names[written[-1]]
            return (first,) if first is last else (first, last)
    except (KeyError, TypeError):
        pass
    return None


def all_accepted(written: Any, accepts: Callable[[Any], Any]) -> tuple[Any, ...] | None:
    """The distinct values of a list in which every entry passes; otherwise None."""
    if type(written) is not list and type(written) is not tuple:
        return None
    if len(written) == 1:
        return tuple(written) if accepts(written[0]) else None
    return distinct(written) if all(map(accepts, written)) else None


def admit(graph: Graph, node: Node, slot: Slot, written: Any, author: int = OBSERVER) -> Any:
    """The field's value: what was written, less all that breaks a constraint."""
    field = slot.field
    if written is None:
        entries: Collection[Any] = ()
    elif type(written) in (list, tuple, WideSet) and (field.many or field.type != "json"):
        entries = written
    else:
        entries = (written,)
    good: dict[Any, None] = {}
    bad: dict[tuple[type, Any], Breach] = {}
    for entry in entries:
        value = _resolved(graph, field, entry) if field.target else _typed(field, entry, author == UNTYPED_AUTHOR)
        for check, holds in slot.value_tests:
            if not holds(value):
                bad[type(value), value] = Breach(node, field, check, value)
                break
        else:
            good[value] = None
    if bad:
        graph.breaches += bad.values()
        graph.rejected += (Rejected(node, field, breach.value) for breach in bad.values())
    count = len(good) + len(bad)
    broken = [check for check, holds in slot.count_tests if not holds(count)]
    if broken:
        graph.breaches.append(Breach(node, field, broken[0], count))
        if any(check.component == "maxCount" for check in broken):
            graph.rejected += (Rejected(node, field, value) for value in good)
            good = {}
    return distinct(good) if field.many else next(iter(good), None)


def _typed(field: Field, value: Any, untyped: bool) -> Any:
    if type(value) is Foreign or type(value) is Unresolved or isinstance(value, Node):
        return value
    if field.type == "json" or value is None or isinstance(value, dict | list | tuple):
        return Foreign(json_text(value), RDF_JSON)
    if type(value) is float:
        value = Decimal(repr(value))
    if type(value) is Decimal and not is_writable(value):
        return Foreign(str(value), XSD + "double")
    if field.type == "opaque" and field.datatype is not None:
        return Foreign(value if type(value) is str else json_text(value), field.datatype)
    read = _from_text(field.type, value, untyped) if type(value) is str else None
    return value if read is None else read


def _from_text(wanted: str, text: str, untyped: bool) -> Any:
    if wanted == "instant":
        return Instant.parse(text)
    if untyped and wanted == "boolean":
        return _YAML_BOOLEANS.get(text.lower())
    if untyped and wanted in ("integer", "decimal") and (number := parse_number(text)) is not None:
        return int(number) if wanted == "integer" and number == number.to_integral_value() else number
    return None


def json_text(value: Any) -> str:
    """Compact JSON with sorted keys and exact numbers."""
    import json

    if isinstance(value, dict):
        pairs = sorted((str(key), item) for key, item in value.items())
        return "{" + ",".join(f"{json_text(key)}:{json_text(item)}" for key, item in pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(json_text, value)) + "]"
    if isinstance(value, Decimal):
        return format_number(value) if is_writable(value) else str(value)
    return json.dumps(value, ensure_ascii=False, default=str)


def _resolved(graph: Graph, field: Field, value: Any) -> Any:
    if type(value) is not str:
        return _typed(field, value, untyped=False)
    target = graph.schema[field.target or ""]
    node = graph.names[target.root].get(value)
    if node is None and target.implicit:
        return graph.add(target.name, {target.id_field: value} if target.id_field else {}, name=value)
    return Unresolved(value) if node is None else node


def spelt_out(kind: Kind, value: Any) -> dict[str, Any]:
    """The mapping that a bare value stands for. Of several shorthands, it takes the one of its own type."""
    own = _SHORTHAND_TYPES.get(type(value), ("text", "instant"))
    fitting = (name for name in kind.shorthands if kind.fields[name].type in own)
    return {next(fitting, kind.shorthands[0]): value}


def embed(graph: Graph, owner: Node, field: Field, written: Any, author: int) -> Any:
    """Make nodes of the mappings written in a field. Anything else is left for `admit` to judge."""
    target = graph.schema[field.target or ""]
    make, place, name = graph.makers[target.name], owner._place, field.name

    def child(entry: Any, place: Place) -> Any:
        if type(entry) is dict:
            return make(entry, place, owner, author, None, None)
        if author == OBSERVER or entry is None or isinstance(entry, Node | list):
            return entry
        if target.shorthands:
            return make(spelt_out(target, entry), place, owner, author, None, None)
        # Only an observer may point at a node in place of writing one out.
        return Unresolved(entry) if type(entry) is str else entry

    if field.keyed_by and type(written) is dict:
        children = []
        for key, entry in written.items():
            if entry is None or (type(entry) is not dict and target.shorthands):
                entry = {} if entry is None else spelt_out(target, entry)
            if type(entry) is dict:
                if entry.get(field.keyed_by, key) != key:
                    raise InputError(f"`{field.keyed_by}` is already given as `{key}`", locate(place, name, key))
                entry = {field.keyed_by: key, **entry}
            children.append(child(entry, (place, name, key)))
        return children
    if type(written) is list:
        return [child(entry, (place, name, index)) for index, entry in enumerate(written)]
    return child(written, (place, name))


def refuse_unknown(
    graph: Graph, kind: str, written: Mapping[Any, Any], place: Place, author: int, untagged: bool
) -> None:
    """Raise InputError for the first key that is no field. A node with a bad tag may have those of any subclass."""
    kinds = [sub for sub in graph.schema.values() if kind in sub.ancestors] if untagged else [graph.schema[kind]]
    fields = {field.name: field for sub in kinds for field in sub.fields.values()}
    known = [name for name, field in fields.items() if author == OBSERVER or not field.observed]
    for key in written:
        if key in fields and key not in known:
            raise InputError(f"`{key}` is observed by relcon and cannot be written", locate(place, key))
        if key not in known:
            hint = did_you_mean(str(key), known) or f"; the keys are {', '.join(sorted(known))}"
            raise InputError(f"unknown key `{key}` in this {graph.schema[kind].tag or kind}{hint}", locate(place, key))


def refuse_repeat(earlier: Node, kind: str, name: str, place: Place) -> None:
    first = locate(earlier._place)
    where = f" at {first}" if first else ""
    raise InputError(f"this {kind} repeats the name `{name}` of the {earlier._kind.name}{where}", locate(place))


def hand_over(written: dict[str, Any], key: str, field: str, is_shared: bool) -> dict[str, Any]:
    """Give a key's value to the field that shadows it. A built-in field that an author may state still gets it too."""
    if key not in written:
        return written
    return {field: written[key]} | {name: value for name, value in written.items() if is_shared or name != key}
