"""Coverage and mutation for the constraints of a profile's own shapes. No input is read again.

A field's type is not mutated: that is its `sh:datatype`, the `sh:class` of what is embedded, and `sh:maxCount 1`.
Nor is a constraint on what relcon observes, which no author of an input can break.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from relcon.conformance.coverage import Coverage
from relcon.conformance.vectors import Vector, differences
from relcon.model.admission import Slot
from relcon.model.graph import Breach, Graph
from relcon.model.report import Finding, Report
from relcon.model.rules import Outcome
from relcon.model.schema import Check, Field, Kind, Schema
from relcon.profile.compiled import Profile
from relcon.profile.findings import findings_of

Run = tuple[Vector, Report]
# The findings that a change to a constraint takes from a graph's report, and those that it adds.
Change = Callable[[Graph], tuple[list[Finding], list[Finding]]]

_INCLUSIVE = ("minInclusive", "maxInclusive", "minLength", "maxLength", "minCount", "maxCount")
_EXCLUSIVE = ("minExclusive", "maxExclusive")


class Constraint(NamedTuple):
    name: str
    has_subject: Callable[[Graph], bool]
    changes: dict[str, Change]  # `drop` is always one


def constraint_coverage(profile: Profile, runs: list[Run]) -> list[Coverage]:
    graphs = [report.graph for _, report in _judged_by(profile, runs) if report.graph]
    coverage = []
    for name, has_subject, changes in constraints_of(profile):
        broken = [bool(changes["drop"](graph)[0]) for graph in graphs]
        passing = sum(has_subject(graph) for graph, is_broken in zip(graphs, broken, strict=True) if not is_broken)
        coverage.append(Coverage(name, passing, sum(broken)))
    return coverage


def constraint_mutation_results(profile: Profile, runs: list[Run]) -> Iterator[tuple[str, bool]]:
    """Each mutant's name, and whether a vector noticed it."""
    cases = _judged_by(profile, runs)
    for constraint in constraints_of(profile):
        for label, change in constraint.changes.items():
            yield f"{constraint.name}: {label}", any(_notices(change, *case) for case in cases)


def _judged_by(profile: Profile, runs: list[Run]) -> list[Run]:
    return [(vector, report) for vector, report in runs if report.profile == profile.identity]


def _notices(change: Change, vector: Vector, report: Report) -> bool:
    lost, gained = change(report.graph) if report.graph else ([], [])
    if not lost and not gained:
        return False
    gone = set(map(_identity, lost))
    findings = [finding for finding in report.findings if _identity(finding) not in gone] + gained
    # The statuses of predicates stay as they were, and a vector states none.
    return bool(differences(vector, report.with_parts(findings=findings).to_json()))


def _identity(finding: Finding) -> tuple[Any, ...]:
    return finding.code, finding.subject, finding.predicate, finding.message, finding.location and finding.location[:2]


def constraints_of(profile: Profile) -> list[Constraint]:
    seen: Counter[str] = Counter()
    constraints = []
    for constraint in (*_compiled_constraints(profile), *_uncompiled_constraints(profile)):
        seen[constraint.name] += 1
        number = f" ({seen[constraint.name]})" * (seen[constraint.name] > 1)
        constraints.append(Constraint(constraint.name + number, *constraint[1:]))
    return constraints


def _compiled_constraints(profile: Profile) -> Iterator[Constraint]:
    owners, listed = profile.source.described_by, set()
    for kind in profile.schema.values():
        fields = [field for field in kind.fields.values() if not field.observed]
        checks = [(f, check) for f in fields for check in f.checks if not _is_the_type(f, check, profile.schema)]
        for field, check in () if kind.observed else [*checks, *([(None, kind.closed)] if kind.closed else [])]:
            if check not in listed and owners[check.shape] == profile.identity.id:
                listed.add(check)
                yield _Compiled(profile, kind, field, check).constraint()


def _is_the_type(field: Field, check: Check, schema: Schema) -> bool:
    if check.component == "class":
        target = schema[check.argument]
        return field.embedded or not (target.id_field or target.implicit or target.observed)
    is_idle = check.component in ("minCount", "minLength") and not check.argument
    return is_idle or check.component == "datatype" or (check[:2] == ("maxCount", 1) and not field.many)


class _Compiled(NamedTuple):
    profile: Profile
    kind: Kind
    field: Field | None  # None for `sh:closed`
    check: Check

    def constraint(self) -> Constraint:
        component, bound = self.check[:2]
        changes: dict[str, Change] = {"drop": partial(self._loosened, lambda _: True)}
        if component in _EXCLUSIVE:
            changes["allow the bound"] = partial(self._loosened, lambda value: bool(value == bound))
        elif component in _INCLUSIVE and (component.endswith("Inclusive") or bound > 1):
            changes["refuse the bound"] = self._tightened
        place = f"{self.kind.name}.{self.field.name}" if self.field else self.kind.name
        return Constraint(f"{place} sh:{component}", self._has_subject, changes)

    def _values(self, graph: Graph) -> Iterator[tuple[Any, Any]]:
        """Each node with each value that the constraint let through. For a count, that is their number."""
        for node in graph.members[self.kind.name]:
            held = getattr(node, self.field.attribute) if self.field else node
            values: Any = held if self.field and self.field.many else () if held is None else (held,)
            if self.check.component.endswith("Count"):
                yield node, len(values)
            else:
                yield from ((node, value) for value in values)

    def _has_subject(self, graph: Graph) -> bool:
        return any(self._values(graph))

    def _findings(self, breaches: list[Breach]) -> list[Finding]:
        return findings_of(self.profile, Outcome(breaches, [], {}, [], {})) if breaches else []

    def _loosened(self, allows: Callable[[Any], bool], graph: Graph) -> tuple[list[Finding], list[Finding]]:
        freed = [breach for breach in graph.breaches if breach.check == self.check and allows(breach.value)]
        if not freed:
            return [], []
        # A value is reported under the first constraint that it breaks, so a later one may now take its place.
        slots = {slot.field: slot for slot in graph.compiled.values() if isinstance(slot, Slot)}
        caught = []
        for breach in freed if self.field else ():
            slot = slots[breach.field]
            tests = slot.count_tests if self.check.component.endswith("Count") else slot.value_tests
            broken = (check for check, holds in tests if check != self.check and _breaks(holds, breach.value))
            caught += [breach._replace(check=check) for check in broken][:1]
        return self._findings(freed), self._findings(caught)

    def _tightened(self, graph: Graph) -> tuple[list[Finding], list[Finding]]:
        assert self.field is not None
        measure = len if self.check.component.endswith("Length") else lambda value: value
        at_bound = ((node, value) for node, value in self._values(graph) if measure(value) == self.check.argument)
        return [], self._findings([Breach(node, self.field, self.check, value) for node, value in at_bound])


def _breaks(holds: Callable[[Any], Any], value: Any) -> bool:
    try:
        return not holds(value)
    except TypeError:  # the dropped constraint was also what made sure that the value is text
        return True


def _uncompiled_constraints(profile: Profile) -> Iterator[Constraint]:
    if not profile.needs_shacl:
        return
    from relcon.conformance.uncompiled import Uncompiled

    constraints = Uncompiled(profile)
    for name, shape, statement in constraints.own():
        dropped = partial(constraints.lost_without, statement)
        yield Constraint(name, partial(constraints.has_subject, shape), {"drop": dropped})
