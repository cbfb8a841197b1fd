"""The `native` validator: runs a profile's compiled rules over a graph."""

from __future__ import annotations

from collections.abc import Callable, Collection
from decimal import localcontext
from typing import Any

from relcon.model.graph import Graph, Mark
from relcon.model.node import Node
from relcon.model.rules import Outcome, RuleInfo, Violation
from relcon.model.values import EXACT
from relcon.profile.compiled import Profile


def run_native(profile: Profile, graph: Graph, since: Mark | None = None) -> Outcome:
    """Check all nodes, or with `since` only the newer ones. Then `checked` lists only rules that had a new node."""
    graph.link()
    violations, checked = run_rules(profile.rules, graph.compiled["RUN"], graph, since)
    return Outcome(graph.breaches[since.breaches if since else 0 :], violations, checked, [], {})


def run_rules(
    rules: dict[str, RuleInfo], run: dict[str, Callable[..., int]], graph: Graph, since: Mark | None = None
) -> tuple[list[Violation], dict[str, int]]:
    members = graph.members
    violations: list[Violation] = []
    checked: dict[str, int] = {}
    unproven: set[str] = set()
    with localcontext(EXACT):
        for name, rule in rules.items():
            if unproven and not unproven.isdisjoint(rule.given):
                unproven.add(name)
                continue
            nodes = members[rule.kind]
            if since is not None and not (nodes := nodes[since.sizes[rule.kind] :]):
                continue
            before = len(violations)
            checked[name] = run[name](nodes, violations.append)
            if len(violations) > before:
                unproven.add(name)
    return violations, checked


def function(graph: Graph, name: str) -> Callable[..., Any]:
    """A derived field, as `Class.name`, or a `define`.

    Results are remembered, so call it only when the graph holds all that it reads, and any rule that it asks `fails`
    of has run.
    """
    compiled = graph.compiled["FUNCTIONS"][name]

    def exactly(*arguments: Any) -> Any:
        with localcontext(EXACT):
            return compiled(*arguments)

    return exactly


def decision_table(graph: Graph, name: str) -> tuple[Callable[..., int], Callable[..., Collection[Node]]]:
    """The function that gives the index of the deciding row, and the one that gives a row's witnesses.

    These are for hot paths and set no decimal context: a table that does arithmetic is called under `EXACT`.
    """
    row_of, witnesses = graph.compiled["DECIDE"][name]
    return row_of, lambda row, *arguments: witnesses[row](*arguments)
