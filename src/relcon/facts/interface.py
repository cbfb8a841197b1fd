"""How Python asks a profile: only through the functions that its interface declares."""

from __future__ import annotations

from collections.abc import Callable, Collection
from decimal import Decimal, localcontext
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeAlias

from relcon.model.graph import Graph
from relcon.model.node import Node
from relcon.model.rules import RowInfo
from relcon.model.values import EXACT

Number: TypeAlias = int | Decimal
Parameters = ParamSpec("Parameters")

# The module and class of each built-in profile's interface.
INTERFACES = {
    "release": ("figure_rules", "FigureRules"),
    "proof": ("proof_rules", "ProofRules"),
    "mission": ("mission_rules", "MissionRules"),
    "harness": ("harness_rules", "HarnessRules"),
    "governed-work": ("governed_work_rules", "WorkRules"),
}


class Table(Generic[Parameters]):
    """A decision table. `row_of` is for hot paths, and the caller sets the `EXACT` context if the table computes."""

    def __init__(self, graph: Graph, name: str) -> None:
        self.rows: tuple[RowInfo, ...] = graph.compiled["TABLES"][name]
        self.row_of: Callable[Parameters, int] = graph.compiled["DECIDE"][name][0]
        self._witnesses: list[Callable[Parameters, Any]] = graph.compiled["DECIDE"][name][1]

    def __call__(self, *arguments: Parameters.args, **named: Parameters.kwargs) -> RowInfo:
        with localcontext(EXACT):
            return self.rows[self.row_of(*arguments, **named)]

    def because(self, row: int, *arguments: Parameters.args, **named: Parameters.kwargs) -> Collection[Node]:
        with localcontext(EXACT):
            return self._witnesses[row](*arguments, **named) or ()


class Interface:
    """Each annotation of a subclass names a `define`, a derived field of its first parameter, or a decision table.

    A derived field is remembered, so ask for it only when the graph holds all that it reads, and any rule that it
    asks `fails` of has run.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    if not TYPE_CHECKING:  # so that mypy knows only the declared names

        def __getattr__(self, name):
            """Each function is bound when it is first asked for."""
            if (annotation := self.declared().get(name)) is None:
                raise AttributeError(name)
            functions = self._graph.compiled["FUNCTIONS"]
            target = definition_named(name, annotation, functions)
            bound = Table(self._graph, target) if annotation.startswith("Table") else _exactly(functions[target])
            setattr(self, name, bound)
            return bound

    @classmethod
    @cache
    def declared(cls) -> dict[str, str]:
        return {name: text for base in cls.__mro__ for name, text in vars(base).get("__annotations__", {}).items()}


def definition_named(name: str, annotation: str, known: Collection[str]) -> str:
    field = f"{annotation.partition('[[')[2].partition(']')[0]}.{name}"
    return field if field in known else name


def _exactly(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        with localcontext(EXACT):
            return function(*arguments)

    return call
