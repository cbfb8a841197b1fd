"""Turns what a validator decided into the findings of a report."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby
from typing import Any

from relcon.model.graph import Breach, Graph
from relcon.model.location import Location, locate
from relcon.model.node import Node, named_owner, subject_of
from relcon.model.report import Finding, Witness
from relcon.model.rules import OtherBreach, Outcome, RuleInfo, Template, Violation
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
