"""Counts the vectors that pass and fail each rule, and finds rules that can never fire."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from relcon.model.location import Location
from relcon.profile.compiled import Profile


class Coverage(NamedTuple):
    rule: str
    passing: int
    failing: int


def coverage_of(profile: Profile, reports: Iterable[dict[str, Any]]) -> list[Coverage]:
    """For the profile's own rules, from JSON reports. A rule passes a vector only if it had something to check."""
    statuses: Counter[tuple[str, str]] = Counter()
    waived = 0
    for report in reports:
        statuses.update((predicate["name"], predicate["status"]) for predicate in report.get("predicates", ()))
        waived += any(finding.get("severity") == "waived" for finding in report.get("findings", ()))
    # A rule that waives has no finding of its own; it fires when it lifts another's.
    return [
        Coverage(name, statuses[name, "passed"], waived if rule.requirements[0].waives else statuses[name, "failed"])
        for name, rule in profile.rules.items()
        if rule.profile == profile.identity.id
    ]


def weaknesses(profile: Profile, coverage: list[Coverage]) -> Iterator[tuple[Location, str]]:
    from relcon.language.dead_rules import can_fail

    source = profile.source
    for name, passing, failing in coverage:
        rule = source.program.rules[name]
        place = rule_location(profile, name)
        for number, demand in enumerate(rule.requirements, 1):
            if not can_fail(source.schema, source.program, rule, demand):
                yield place, f"require {number} of rule `{name}` can never fail on nodes that fit their shapes"
        if not failing:
            yield place, f"no vector fails rule `{name}`"
        if not passing:
            yield place, f"no vector passes rule `{name}` with something to check"


def rule_location(profile: Profile, name: str) -> Location:
    rule = profile.rules[name]
    files = (
        f.path for f in profile.source.files if f.profile == rule.profile and f.path.endswith(f"{rule.module}.rules")
    )
    return Location(min(files, key=len), rule.line)
