"""The graph: typed records, grouped by class and by name."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from relcon.model.errors import InputError
from relcon.model.location import Place, locate
from relcon.model.node import Node, seq_of
from relcon.model.proofs import Proofs
from relcon.model.schema import Check, Field, Schema
from relcon.model.values import Instant

# Who wrote a record. An author cannot state observed fields, and in untyped text the field decides each type.
OBSERVER, AUTHOR, UNTYPED_AUTHOR = 0, 1, 2

_Plan = list[tuple[str, list[Node], bool]]  # the classes to link, each with its nodes and whether they have a `seq`


class Breach(NamedTuple):
    """A field that breaks a constraint. `value` is the offending value, or the number of values for a count."""

    node: Node
    field: Field
    check: Check
    value: Any


class Rejected(NamedTuple):
    """A value that was given but left out of its node, so that rules read it as missing."""

    node: Node
    field: Field
    value: Any  # a scalar, Foreign, Unresolved, or a Node of the wrong class


class Mark(NamedTuple):
    sizes: dict[str, int]
    breaches: int
    rejected: int
    next_seq: int


class Graph:
    """Facts about one release or mission. Get one from `Profile.new_graph`.

    Nodes never change once added: a later observation is a new node that points at the earlier one.
    """

    def __init__(self, schema: Schema, at: Instant) -> None:
        self.schema = schema
        self.at = at
        self.members: dict[str, list[Node]] = {name: [] for name in schema}  # subclasses included
        self.names: dict[str, dict[str, Node]] = {name: {} for name, kind in schema.items() if kind.root == name}
        self.breaches: list[Breach] = []
        self.rejected: list[Rejected] = []
        self.outside_triples: list[Any] = []  # imported RDF that the vocabulary has no field for
        self.base: str | None = None  # set on import: keys are then IRIs, absolute or relative to this
        self.proofs = Proofs()
        self.next_seq = 0
        self.compiled: dict[str, Any] = {}  # the profile's generated code, bound to this graph
        self.makers: dict[str, Callable[..., Node]] = {}
        self.linkers: dict[str, Callable[[list[Node]], None]] = {}
        self.on_rollback: list[Callable[[Mark], None]] = []
        self.unlinked: set[str] = set()  # the classes of the nodes added since `link`
        self._linked = dict.fromkeys(schema, 0)
        self._plans: dict[frozenset[str], _Plan] = {}

    def add(
        self,
        kind: str,
        fields: Mapping[str, Any],
        place: Place = None,
        owner: Node | None = None,
        name: str | None = None,
        key: str | None = None,
    ) -> Node:
        """Record an observation. Node fields take nodes or names; None is an absent value.

        The node is called `name`, or else by its id field; without either, findings about it name its `owner`.
        References find it by `key`, which defaults to its name.
        """
        return self.makers[kind](fields, place, owner, OBSERVER, name, key)

    def read(
        self,
        kind: str,
        written: Any,
        place: Place,
        *,
        untyped: bool = False,
        observed: Mapping[str, Any] | None = None,
        owner: Node | None = None,
        name: str | None = None,
    ) -> Node:
        """Read a mapping that an author wrote, with all that it embeds. It is left unchanged.

        An unknown or observed key raises InputError. `observed` adds the reader's own facts about this node.
        """
        if not isinstance(written, dict):
            raise InputError(f"expected a mapping for this {kind}", locate(place))
        author = UNTYPED_AUTHOR if untyped else AUTHOR
        return self.makers[kind](written, place, owner, author, name, None, observed)

    def link(self) -> None:
        """Turn the names in all new nodes into nodes. Until then, node fields hold what was written."""
        linked, linkers = self._linked, self.linkers
        while self.unlinked:
            exact = frozenset(self.unlinked)
            self.unlinked.clear()
            for name, members, is_sequenced in self._plans.get(exact) or self._plan(exact):
                start = linked[name]
                linked[name] = end = len(members)
                if name in linkers:
                    linkers[name](members[start:])
                if is_sequenced and start < end and (end - start > 1 or seq_of(members[start]) is None):
                    members[start:end] = _in_sequence(members[start:end])

    def _plan(self, exact: frozenset[str]) -> _Plan:
        """With their ancestors, in the schema's order, so that implicit nodes are always made in the same one."""
        kinds = {ancestor for name in exact for ancestor in self.schema[name].ancestors}
        plan = [(name, self.members[name], kind.fills("seq")) for name, kind in self.schema.items() if name in kinds]
        return self._plans.setdefault(exact, plan)

    def find(self, kind: str, name: str) -> Node | None:
        node = self.names[self.schema[kind].root].get(name)
        return node if node is not None and kind in node._kind.ancestors else None

    def __iter__(self) -> Iterator[Node]:
        for root in self.names:
            yield from self.members[root]

    def mark(self) -> Mark:
        """A point to judge from or to roll back to. The graph must be linked."""
        return Mark(self._linked.copy(), len(self.breaches), len(self.rejected), self.next_seq)

    def rollback(self, mark: Mark) -> None:
        """Forget every node added since `mark`."""
        for undo in self.on_rollback:
            undo(mark)
        for name, size in mark.sizes.items():
            if len(nodes := self.members[name]) == size:
                continue
            names = self.names.get(name, {})
            for node in nodes[size:]:
                if node._name is not None and names.get(node._name) is node:
                    del names[node._name]
            del nodes[size:]
        del self.breaches[mark.breaches :], self.rejected[mark.rejected :]
        self.unlinked.clear()
        self._linked = mark.sizes.copy()
        self.next_seq = mark.next_seq


class ForeignGraph(Graph):
    """Made of RDF that relcon did not write. Its nodes are only the part that has a class. Rules read those, and shapes
    judge the triples as given.
    """

    given: Any  # the file's `Statements`


def _in_sequence(nodes: list[Node]) -> list[Node]:
    """Imported nodes arrive in any order, and `before` and `latest` need one strict order."""
    if all(seq_of(node) is not None and seq_of(node) >= 0 for node in nodes):
        nodes.sort(key=seq_of)
        if all(seq_of(earlier) != seq_of(later) for earlier, later in pairwise(nodes)):
            return nodes
    raise InputError(f"each {nodes[0]._kind.root} needs a `seq` of its own, a whole number")
