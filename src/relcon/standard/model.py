"""Shapes in the form that runs, and what running them gives. Every term is its N-Triples text."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, starmap
from typing import NamedTuple, Protocol

from relcon.rdf.terms import OWL, SH
from relcon.rdf.triples import Column, Nodes, Triples

TRUE = '"true"^^<http://www.w3.org/2001/XMLSchema#boolean>'
IMPORTS = f"<{OWL}imports>"


def sh(name: str) -> str:
    return f"<{SH}{name}>"


class Compound(NamedTuple):
    """A path that is more than one predicate."""

    operator: str  # as in SPARQL: / | ^ * + or ?
    parts: tuple[Path, ...]


Path = str | Compound


class Fault(NamedTuple):
    """What one constraint says of one focus node."""

    focus: str
    value: str | None = None
    path: str | None = None  # a predicate, where it is not the shape's path
    holder: str | None = None  # the subject of the triple at fault, where it is not the focus node
    number: int | None = None  # of the values that were counted
    messages: tuple[str, ...] = ()  # literals


class Batch:
    """Some focus nodes of a shape, and their value nodes."""

    def __init__(self, nodes: Nodes, pairs: Column) -> None:
        self.nodes = nodes
        self.pairs = pairs

    @cached_property
    def values(self) -> Nodes:
        return self.nodes if self.pairs.objects is self.pairs.subjects else dict.fromkeys(self.pairs.objects)

    def having(self, values: Iterable[str]) -> list[Fault]:
        """A fault wherever one of these is a value."""
        bad = set(values)
        return list(starmap(Fault, compress(self.pairs, map(bad.__contains__, self.pairs.objects)))) if bad else []


class Judge(Protocol):
    """What a constraint may ask of the run."""

    data: Triples

    def failing(self, shape: Shape, nodes: Nodes) -> set[str]:
        """Those of the nodes that do not conform to the shape."""


Test = Callable[[Judge, Batch], Iterable[Fault]]


class Constraint(NamedTuple):
    component: str
    parameter: str  # the predicate by which the shape has it
    argument: str
    test: Test
    uses: tuple[Shape, ...] = ()
    source: str | None = None  # of a SPARQL constraint, its node


@dataclass(eq=False)
class Shape:
    node: str
    path: Path | None = None
    severity: str = sh("Violation")
    messages: tuple[str, ...] = ()
    constraints: list[Constraint] = field(default_factory=list, repr=False)
    properties: list[Shape] = field(default_factory=list, repr=False)
    is_recursive: bool = False  # whether it leads to a shape that leads back to itself

    def uses(self) -> list[Shape]:
        return [*self.properties, *(used for constraint in self.constraints for used in constraint.uses)]


class Result(NamedTuple):
    """A `sh:ValidationResult`."""

    root: Shape  # the shape whose target led here
    shape: Shape
    constraint: Constraint
    fault: Fault

    @property
    def path(self) -> Path | None:
        return self.fault.path or self.shape.path
