"""Works out what a cut removes. The profile says what needs what; this follows those needs to their end."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple, TypeVar

from relcon.facts.figure_rules import FigureRules
from relcon.facts.release import Action, Artifact, Claim, Decision, Escalation, FigurePage, File, Value
from relcon.model.graph import Graph
from relcon.model.node import Node, present, subject_of
from relcon.model.report import Finding
from relcon.profile.predicates import blocking_edges

Needy = TypeVar("Needy", bound=Node)


class _Need(NamedTuple):
    node: Node
    members: Collection[Node]
    least: int  # how many of them must remain


def removals(graph: Graph, errors: Iterable[Finding]) -> dict[Node, str]:
    """Each node that goes, with the reason."""
    rules = FigureRules(graph)
    why: dict[Node, str] = {}
    for finding in errors:
        if finding.node is not None and any(map(rules.goes_for_an_error, finding.node._kind.ancestors)):
            why.setdefault(finding.node, f"{finding.code}: {finding.message}")

    needs = list(_needs(graph, rules))
    spare = [len(need.members) - need.least for need in needs]
    needed_in: dict[Node, list[int]] = {}
    for index, need in enumerate(needs):
        for member in need.members:
            needed_in.setdefault(member, []).append(index)
    gone = list(why)
    for node in gone:
        for index in needed_in.get(node, ()):
            spare[index] -= 1
            if spare[index] < 0 and (dependent := needs[index].node) not in why:
                why[dependent] = f"it depends on {subject_of(node)}"
                gone.append(dependent)
    return why


def _needs(graph: Graph, rules: FigureRules) -> Iterator[_Need]:
    yield from (_Need(blocked, [node], 1) for node, blocked in blocking_edges(graph))
    yield from _all_of(Artifact.all(graph), rules.needed_proofs, rules.needed_file)
    yield from _all_of(File.all(graph), rules.needed_declarations)
    yield from _all_of(Value.all(graph), rules.needed_source)
    yield from _all_of(Decision.all(graph), rules.needed_value, rules.needed_decisions)
    yield from _all_of(Escalation.all(graph), rules.needed_output, rules.needed_inputs)
    yield from (_Need(artifact, rules.artifact_authorities(artifact), 1) for artifact in Artifact.all(graph))
    yield from (_Need(action, rules.action_authorities(action), 1) for action in Action.all(graph))
    for page in FigurePage.all(graph):
        data = [*rules.needed_artifacts(page), *rules.needed_files(page)]
        yield _Need(page.artifact or present(page.file), data, len(data))
    for claim in Claim.all(graph):
        yield _Need(claim, rules.support(claim), int(present(rules.least_support(claim))))


def _all_of(nodes: Iterable[Needy], *needed: Callable[[Needy], Collection[Node]]) -> Iterator[_Need]:
    for node in nodes:
        members = {member for members_of in needed for member in members_of(node)}
        yield _Need(node, members, len(members))
