"""One record of the graph."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from relcon.model.location import Place
from relcon.model.schema import Kind, Schema


class Node:
    """A record with one attribute for each field of its class.

    A single field holds a value or None, and a set a tuple with no repeats. Once the graph is linked, every value
    fits its shape. As in a named tuple, the attributes that are not fields start with an underscore.
    """

    __slots__ = ("_name", "_owner", "_place")

    _kind: ClassVar[Kind]
    _name: str | None
    _owner: Node | None
    _place: Place

    if TYPE_CHECKING:

        def __getattr__(self, field: str) -> Any: ...

    def __repr__(self) -> str:
        return f"<{self._kind.name} {subject_of(self)}>"


class Unresolved(NamedTuple):
    """A reference that named no node when it was linked."""

    name: str


def named_owner(node: Node) -> Node:
    """The node itself if it has a name, or else the nearest owner that has."""
    while node._name is None and node._owner is not None:
        node = node._owner
    return node


def subject_of(node: Node) -> str:
    """The name under which findings about a node are reported."""
    name = named_owner(node)._name
    return node._kind.name if name is None else name


def node_classes(schema: Schema) -> dict[str, type[Node]]:
    """One Python class with slots for each class of the vocabulary."""
    classes: dict[str, type[Node]] = {}
    for kind in schema.values():
        parent = classes[kind.ancestors[1]] if len(kind.ancestors) > 1 else Node
        slots = tuple(field.attribute for field in kind.fields.values() if field.owner == kind.name)
        classes[kind.name] = type(kind.name, (parent,), {"__slots__": slots, "_kind": kind})
    return classes
