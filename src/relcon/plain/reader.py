"""Turns the mappings of plain data into nodes. The shapes then judge each value, as they do in any other input."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date, time
from decimal import Decimal
from typing import Any, cast

from relcon.files.text import too_deep
from relcon.model.admission import refuse_repeat, spelt_out
from relcon.model.errors import InputError
from relcon.model.graph import Breach, Graph, Rejected
from relcon.model.location import Place, PlainPlace, locate
from relcon.model.node import Node, Unresolved
from relcon.model.report import Gap
from relcon.model.schema import Field
from relcon.model.values import is_writable
from relcon.plain.layout import Layout, columns_of, layouts_of, refuse_blind_constraints
from relcon.plain.records import Records, read_records
from relcon.profile.compiled import Profile
from relcon.rdf.terms import SCHEME, escape


class PlainReader:
    """Reads files into a graph that is not yet linked."""

    def __init__(self, profile: Profile, graph: Graph) -> None:
        refuse_blind_constraints(profile)
        self.profile = profile
        self.graph = graph
        self._layouts = layouts_of(profile)
        self._untyped = False
        self._gaps: list[Gap] = []
        self._ignored: set[str] = set()
        self._namesakes: dict[tuple[str, str], Node] = {}  # nested nodes whose name an earlier node has
        self._references: set[tuple[str, str]] = set()

    def read_file(
        self, data: bytes, path: str, kind: str, owner: Node | None = None, prepare: Callable[[Any], Any] | None = None
    ) -> tuple[list[Node], Records]:
        """A node for each record. One with no id and no `owner` is called by its class and its number."""
        records = read_records(data, path, columns_of(self.profile, kind))
        self._untyped = records.untyped
        self._gaps += records.gaps
        nodes, asked = [], self._layouts[kind]
        for number, (value, place) in enumerate(records.items, 1):
            value = prepare(value) if prepare else value
            if type(value) is not dict and not asked.kind.shorthands:
                raise InputError(f"expected a mapping for this {kind}", locate(place))
            try:
                nodes.append(self._node(asked, value, place, owner, number))
            except RecursionError:
                raise too_deep(locate(place)) from None
            if kind not in nodes[-1]._kind.ancestors:
                raise InputError(f"by its `{asked.kind.tag_field}` this is no {kind}", locate(place))
        for root, name in sorted(self._references & self._namesakes.keys()):
            later = self._namesakes[root, name]
            refuse_repeat(self.graph.names[root][name], later._kind.name, name, later._place)
        return nodes, records

    @property
    def gaps(self) -> list[Gap]:
        keys = tuple(sorted(self._ignored))
        return [*self._gaps, Gap("Keys that no shape names were ignored.", keys)] if keys else self._gaps

    def _node(
        self, layout: Layout, written: Any, place: Place, owner: Node | None, number: int = 0, given: Any = None
    ) -> Node:
        """`given` holds the field that the key of an enclosing mapping supplies."""
        kind, others = layout.kind, {}
        if type(written) is not dict:
            values = {} if written is None else spelt_out(kind, written)
        else:
            if kind.tag_field in layout.paths:
                tag = _at(written, layout.paths[kind.tag_field], place)
                layout = self._layouts[layout.tagged.get(tag, kind.name)] if type(tag) is str else layout
                kind = layout.kind
            values = {
                name: written.get(keys[0]) if len(keys) == 1 else _at(written, keys, place)
                for name, keys in layout.paths.items()
            }
            if not layout.known.issuperset(written):
                others = {key: value for key, value in written.items() if key not in layout.known}
        if given:
            values |= given
        fields = kind.fields
        own = {
            name: self._scalars(fields[name], value)
            for name, value in values.items()
            if value is not None and not fields[name].target
        }
        stated = {"stated": list(written)} if type(written) is dict and kind.fills("stated") else None
        node = self._add(layout, own, PlainPlace(place, layout.paths), owner, number, stated)

        # Until the graph is linked, a field of nodes holds what was written.
        for name, value in values.items():
            if value is not None and fields[name].target:
                inner = cast(Place, (place, *layout.paths[name])) if type(written) is dict else place
                setattr(node, fields[name].attribute, self._nested(node, fields[name], value, inner))
        if others and layout.other_keys:
            setattr(node, layout.other_keys.attribute, self._nested(node, layout.other_keys, others, place))
        elif others and kind.closed:
            for key in others:
                # As a rejected value it reaches an export, and breaks the shape there too.
                stray = Field(key, f"{SCHEME}key:{escape(key)}", kind.name, "opaque", False, False, ())
                self.graph.breaches.append(Breach(node, stray, kind.closed, key))
                self.graph.rejected.append(Rejected(node, stray, key))
        else:
            self._ignored.update(others)
        return node

    def _add(
        self, layout: Layout, own: dict[str, Any], place: Place, owner: Node | None, number: int, observed: Any
    ) -> Node:
        kind, graph = layout.kind, self.graph
        name = _name(own.get(kind.id_field or ""))
        names = graph.names[kind.root]
        # Two parts of different owners may share a name, as long as nothing refers to it.
        may_share = owner is not None and not kind.fills("repeats")
        earlier = names.pop(name) if may_share and name in names else None
        if name is None and owner is None:
            name = f"{kind.name} {number}"
        node = graph.read(kind.name, own, place, untyped=self._untyped, observed=observed, owner=owner, name=name)
        if earlier is not None and name is not None:
            names[name] = earlier
            self._namesakes.setdefault((kind.root, name), node)
        return node

    def _scalars(self, field: Field, value: Any) -> Any:
        if type(value) is not list or field.type == "json":
            return value if type(value) is str and field.type == "text" else self._scalar(field, value)
        if field.many or field.type == "opaque":
            return [self._scalar(field, member) for member in value]
        return [value]  # a list in place of one value breaks the field's type, even a list of one

    def _scalar(self, field: Field, value: Any) -> Any:
        if isinstance(value, date | time):  # from TOML
            return value.isoformat()
        if field.type == "integer" and type(value) is Decimal and is_writable(value) and value == int(value):
            return int(value)
        return value

    def _nested(self, owner: Node, field: Field, written: Any, place: Place) -> Any:
        target = self._layouts[field.target or ""]
        if field.keyed_by and type(written) is dict:
            return [self._entry(owner, field, key, value, (place, key)) for key, value in written.items()]
        if type(written) is list and field.many:
            return [self._child(owner, field, item, (place, index)) for index, item in enumerate(written)]
        if type(written) is list and not target.kind.shorthands:
            return [written]
        return self._child(owner, field, written, place)

    def _entry(self, owner: Node, field: Field, key: str, value: Any, place: Place) -> Any:
        """One pair of a free-form map."""
        target, given = self._layouts[field.target or ""], {field.keyed_by: key}
        shorthands = target.kind.shorthands
        if type(value) is dict and shorthands and target.paths.keys() <= {field.keyed_by, *shorthands}:
            # Its class is just a key and a value, so a mapping is that value.
            return self._node(target, None, place, owner, given=given | {shorthands[0]: value})
        if type(value) is dict or value is None or shorthands:
            return self._node(target, value, place, owner, given=given)
        return _not_a_node(value)

    def _child(self, owner: Node, field: Field, written: Any, place: Place) -> Any:
        target = self._layouts[field.target or ""]
        if type(written) is dict:
            return self._node(target, written, place, owner)
        if target.is_referable and not field.embedded and (name := _name(written)) is not None:
            self._references.add((target.kind.root, name))
            return name
        if written is not None and target.kind.shorthands:
            return self._node(target, written, place, owner)
        return _not_a_node(written)


def _not_a_node(value: Any) -> Any:
    """What linking will reject, and not take for the name of a node."""
    return Unresolved(str(value)) if isinstance(value, str | date | time) else value


def _name(value: Any) -> str | None:
    return str(value) if type(value) in (str, int) else None


def _at(written: dict[str, Any], keys: tuple[str, ...], place: Place) -> Any:
    value: Any = written
    for depth, key in enumerate(keys):
        if type(value) is dict:
            value = value.get(key)
        elif type(value) is list and key.isdecimal():
            value = value[int(key)] if int(key) < len(value) else None
        elif value is not None:
            # Calling it absent would let a misshapen input past every rule about what lies under it.
            raise InputError(f"`{keys[depth - 1]}` must be a mapping, with `{key}` in it", locate(place, *keys[:depth]))
    return value
