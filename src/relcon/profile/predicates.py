"""What the findings mean for the rest of a report: the status of each predicate, and the nodes that are blocked."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import localcontext

from relcon.model.graph import Graph
from relcon.model.node import Node
from relcon.model.report import Finding, Gap, Predicate
from relcon.model.rules import Outcome
from relcon.model.values import EXACT
from relcon.profile.compiled import Profile


def predicates_of(
    profile: Profile, graph: Graph, outcome: Outcome, findings: list[Finding], gaps: Iterable[Gap] = ()
) -> list[Predicate]:
    """A rule with no finding is `incomplete` if it reads facts that a gap lacks, or a field that broke its shape."""
    lacking = {facts for gap in gaps for facts in gap.lacks}
    lacking.update(f"{breach.field.owner}.{breach.field.name}" for breach in outcome.breaches)
    failed = {(finding.predicate, finding.code) for finding in findings}
    counts = {key: len(graph.members[kind]) for key, kind in profile.shape_predicates.items()}
    counts = dict.fromkeys(((b.predicate, b.code) for b in outcome.other_breaches), 1) | outcome.other_checked | counts
    predicates = []
    for name, rule in profile.rules.items():
        if name in outcome.checked:
            counts[name, rule.code] = outcome.checked[name]
        else:
            unproven = (e for e in rule.given if e not in outcome.checked or (e, profile.rules[e].code) in failed)
            predicates.append(Predicate(name, rule.code, "undefined", 0, tuple(unproven)))
    for key, count in counts.items():
        status = "passed" if count else "not_applicable"
        if key in failed:
            status = "failed"
        elif lacking and key[0] in profile.rules and _lacks_data(profile, graph, key[0], lacking):
            status = "incomplete"
        predicates.append(Predicate(*key, status, count))
    return sorted(predicates)


def _lacks_data(profile: Profile, graph: Graph, rule: str, lacking: set[str]) -> bool:
    kind = profile.rules[rule].kind
    may_have_subjects = bool(graph.members[kind]) or kind in lacking
    return may_have_subjects and not lacking.isdisjoint(profile.compiled.reads[rule].split())


def blocked_nodes(graph: Graph, findings: Iterable[Finding]) -> set[Node]:
    """The nodes with an error, of the classes that a `blocks` names, and all that they block."""
    edges = graph.compiled["BLOCKS"]
    pending = [finding.node for finding in findings if finding.node is not None and finding.severity == "error"]
    seen, blocked = set(pending), set()
    with localcontext(EXACT):
        while pending:
            node = pending.pop()
            for kind, following in edges:
                if kind in node._kind.ancestors:
                    reached = [other for other in following(node) if other not in seen]
                    blocked.update([node, *reached])
                    seen.update(reached)
                    pending += reached
    return blocked


def blocking_edges(graph: Graph) -> list[tuple[Node, Node]]:
    """Each node with each one that it blocks directly."""
    with localcontext(EXACT):
        edges = graph.compiled["BLOCKS"]
        return [(node, other) for kind, following in edges for node in graph.members[kind] for other in following(node)]
