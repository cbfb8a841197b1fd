"""One record of the graph."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple, TypeVar

from relcon.model.location import Place
from relcon.model.schema import Kind

Value = TypeVar("Value")


class Node:
    """A record with one attribute for each field of its class.

    A single field holds a value or None, and a set a tuple with no repeats. Once the graph is linked, every value
    fits its shape. As in a named tuple, the attributes that are not fields start with an underscore.
    `relcon.facts` has a subclass, with typed fields, for each class of the built-in profiles.
    """

    __slots__ = ("_name", "_owner", "_place")

    _kind: ClassVar[Kind]
    _name: str | None
    _owner: "Node | None"
    _place: Place

    def __repr__(self) -> str:
        return f"<{self._kind.name} {subject_of(self)}>"


# The place of a node in the order of arrival, for any class that has a `seq`.
seq_of: Callable[[Node], Any] = attrgetter("seq")


def present(value: Value | None) -> Value:
    """A required field of a graph whose shapes are known to hold."""
    if value is None:
        raise ValueError("a required field is missing")
    return value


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


def name_of(node: Node | None) -> str | None:
    return None if node is None else subject_of(node)
