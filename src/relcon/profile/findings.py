"""Turns what a validator decided into the findings, predicates and blocked list of a report."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from decimal import localcontext
from functools import cache
from itertools import groupby
from typing import Any

from relcon.model.graph import Breach, Graph
from relcon.model.location import Location, locate
from relcon.model.node import Node, named_owner, subject_of
from relcon.model.report import Finding, Gap, Predicate, Witness
from relcon.model.rules import OtherBreach, Outcome, RuleInfo, Template, Violation
from relcon.model.values import EXACT
from relcon.profile.compiled import Profile
from relcon.profile.wording import BreachWording, plain_part, show

_PLACES_A_WITNESS = 10


def findings_of(profile: Profile, outcome: Outcome, graph: Graph | None = None) -> list[Finding]:
    """Sorted by place, with repeats left out. With `graph`, a dangling name comes with the nearest real one."""
    wording = BreachWording(profile.schema, graph.names if graph else {name: {} for name in profile.schema})
    findings = [_of_breach(breach, wording) for breach in outcome.breaches]
    findings += (each if isinstance(each, Finding) else _of_other_breach(each) for each in outcome.other_breaches)
    waivers: dict[tuple[str | None, str | None], Finding] = {}
    raised, spans = [], cache(_spans)  # many findings have the same witnesses
    for violation in outcome.violations:
        rule = profile.rules[violation.rule]
        finding = _of_violation(rule, violation, spans)
        if rule.requirements[violation.requirement].waives:
            waivers[finding.expected, finding.observed] = finding
        else:
            raised.append((rule, finding))
    for rule, finding in raised:
        waiver = waivers.get((rule.name, finding.subject)) or waivers.get((rule.code, finding.subject))
        if waiver is not None and rule.relaxation != "hard":
            finding = finding._replace(
                severity="waived", witness=(*finding.witness, Witness(waiver.location, waiver.message))
            )
        findings.append(finding)
    return in_order(dict.fromkeys(findings))


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=_sort_key)


def _sort_key(finding: Finding) -> tuple[Any, ...]:
    return _place_key(finding.location), finding.code, finding.subject, finding.message, str(finding[5:7])


def _place_key(location: Location | None) -> tuple[Any, ...]:
    at = location or Location("")
    return (
        at.path,
        at.sheet or "",
        at.page or at.slide or 0,
        at.line or 0,
        at.column or 0,
        len(at.cell or ""),
        at.cell or "",
    )


def place_of(node: Node | None, field: str | None = None) -> Location | None:
    """Where a node or its field was read or, failing that, its owner."""
    while node is not None and node._place is None:
        node, field = node._owner, None
    return None if node is None else locate(node._place, *([field] if field else []))


def _of_breach(breach: Breach, wording: BreachWording) -> Finding:
    node, field, check, _ = breach
    subject, place = subject_of(node), place_of(node, field.written_name)
    return Finding(
        check.code, "error", check.predicate, subject, place, *wording.describe(breach), node=named_owner(node)
    )


def _of_other_breach(breach: OtherBreach) -> Finding:
    node = breach.subject if isinstance(breach.subject, Node) else None
    subject, place = show(breach.subject) or "", breach.location or place_of(node)
    return Finding(
        breach.code, breach.severity, breach.predicate, subject, place, None, breach.observed, breach.message, "",
        node=node and named_owner(node),
    )  # fmt: skip


def _of_violation(
    rule: RuleInfo, violation: Violation, spans: Callable[[tuple[Node, ...]], list[Location | None]]
) -> Finding:
    requirement = rule.requirements[violation.requirement]
    shown = [show(value) for value in violation.values]

    def slot(index: int) -> str:
        said = plain_part(violation.values[index]) or shown[index]
        return "nothing" if said is None else said

    def text(template: Template) -> str:
        return "".join(part if isinstance(part, str) else slot(part) for part in template)

    subject = violation.subject or violation.first
    members = ((nodes,) if isinstance(nodes, Node) else tuple(nodes or ()) for nodes in violation.because)
    witnesses = zip(members, requirement.because, strict=False)
    return Finding(
        code=rule.code,
        severity=rule.severity,
        predicate=rule.name,
        subject=subject_of(subject),
        location=place_of(violation.at, requirement.at_field) or place_of(subject),
        expected=None if requirement.expected is None else shown[requirement.expected],
        observed=None if requirement.observed is None else shown[requirement.observed],
        message=text(requirement.message),
        remediation=text(requirement.fix),
        witness=tuple(Witness(place, text(template)) for nodes, template in witnesses for place in spans(nodes)),
        node=named_owner(subject),
    )


def _spans(members: tuple[Node, ...]) -> list[Location | None]:
    """Where nodes were read, with all those of one file or sheet as one range."""
    places = sorted(filter(None, map(place_of, members)), key=_place_key)
    spans: list[Location | None] = []
    for _, group in groupby(places, key=lambda place: (place.path, place.sheet, place.page, place.slide)):
        first, *more = group
        if more and more[-1].cell != first.cell:
            first = first._replace(cell=f"{first.cell}:{more[-1].cell}")
        elif more and more[-1].line != first.line:
            first = Location(first.path, first.line, end_line=more[-1].end_line or more[-1].line)
        spans.append(first)
    return spans[:_PLACES_A_WITNESS] or [None] * bool(members)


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
