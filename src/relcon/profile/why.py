"""Says for each subject of a rule which values made it pass, fail or be skipped."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from relcon.language import ir
from relcon.language.ir import Expr, free_variables
from relcon.model.location import Location
from relcon.model.node import Node, subject_of
from relcon.model.report import Predicate
from relcon.profile.findings import place_of
from relcon.profile.inspection import Bindings, Inspector, in_words

OUTCOMES = ("failed", "waives", "passed", "skipped")

_CASES_OF_AN_OUTCOME = 1000
_CALLS_FOLLOWED = 2


class _Case(NamedTuple):
    outcome: str
    bindings: Bindings
    clauses: list[tuple[str, Expr]]  # each with its keyword


def why(inspector: Inspector, predicate: Predicate) -> dict[str, Any]:
    """As JSON. Every case is counted, and the first thousand of each outcome are described."""
    explainer = _Explainer(inspector, inspector.program.rules[predicate.name])
    counts: Counter[str] = Counter()
    described = []
    for case in () if predicate.status == "undefined" else explainer.cases(0, {}):
        counts[case.outcome] += 1
        if counts[case.outcome] <= _CASES_OF_AN_OUTCOME:
            described.append(explainer.described(case))
    return {
        "rule": predicate.name,
        "class": explainer.rule.info.kind,
        "status": predicate.status,
        "prevented_by": list(predicate.prevented_by),
        "counts": {outcome: counts[outcome] for outcome in OUTCOMES if counts[outcome]},
        "cases": sorted(described, key=lambda case: OUTCOMES.index(case["outcome"])),
    }


class _Explainer:
    def __init__(self, inspector: Inspector, rule: ir.Rule) -> None:
        self.inspector = inspector
        self.written = dict(inspector.written)
        self.rule = rule
        self.levels: list[tuple[ir.Var, Expr, list[Expr]]] = []
        bound: set[str] = set()
        waiting = list(rule.conditions)
        for source in rule.sources:
            variable, members = source.variable, source.collection
            bound.add(variable.name)
            tests = [test for test in waiting if free_variables(test) <= bound]
            waiting = [test for test in waiting if test not in tests]
            if self.levels and isinstance(members, ir.Extent) and tests:
                # Listing every pair that does not match would be quadratic, and would say nothing.
                wording = " and ".join(self.written[test] for test in tests if test in self.written)
                members = ir.Fold(members.type, "set", variable, (source,), tuple(tests))
                self.written[members] = f"{members.type.kind} where {wording}".removesuffix(" where ")
                tests = []
            self.levels.append((variable, members, tests))

    def cases(self, depth: int, bindings: Bindings) -> Iterator[_Case]:
        value = self.inspector.value
        if depth == len(self.levels):
            demands = [demand.condition for demand in self.rule.requirements]
            if self.rule.info.requirements[0].waives:
                yield _Case("waives", bindings, [("where", test) for test in self.rule.conditions])
            else:
                outcome = "passed" if all(value(demand, bindings) for demand in demands) else "failed"
                yield _Case(outcome, bindings, [("require", demand) for demand in demands])
            return
        variable, collection, tests = self.levels[depth]
        members = value(collection, bindings)
        if depth and not members:
            yield _Case("skipped", bindings, [(f"for {_name(variable)} in", collection)])
        for member in sorted(members, key=_order) if isinstance(members, set | frozenset) else members:
            inside = {**bindings, variable.name: member}
            unmet = next((test for test in tests if not value(test, inside)), None)
            if unmet is None:
                yield from self.cases(depth + 1, inside)
            else:
                yield _Case("skipped", inside, [("where", unmet)])

    def described(self, case: _Case) -> dict[str, Any]:
        bindings, first = case.bindings, case.bindings[self.levels[0][0].name]
        subject = first
        if case.outcome != "skipped":
            subject = self.inspector.value(self.rule.requirements[0].subject, bindings) or first
        innermost = [value for value in bindings.values() if isinstance(value, Node)][-1]
        location = place_of(innermost) or place_of(subject)
        return {
            "outcome": case.outcome,
            "subject": subject_of(subject),
            "location": location and location.to_json(),
            "variables": {_name(v): in_words(bindings[v.name]) for v, _, _ in self.levels if v.name in bindings},
            "clauses": [
                self._value(expr, bindings, _CALLS_FOLLOWED) | {"keyword": keyword} for keyword, expr in case.clauses
            ],
        }

    def _value(self, expr: Expr, bindings: Bindings, calls: int) -> dict[str, Any]:
        """An expression with its value and, below it, those of its parts."""
        parts = {part["expression"]: part for part in self._parts(expr, bindings, calls)}
        value = in_words(self.inspector.value(expr, bindings))
        return {
            "expression": self.written.get(expr, "its place in the log"),
            "value": value,
            "parts": [*parts.values()],
        }

    def _parts(self, expr: Expr, bindings: Bindings, calls: int) -> Iterator[dict[str, Any]]:
        if isinstance(expr, ir.Get) and not isinstance(expr.target, ir.Call):
            return  # a path is one value
        for child in ir.children(expr):
            if child in self.written and free_variables(child) <= bindings.keys() and not _is_plain_to_see(child):
                yield self._value(child, bindings, calls)
            else:
                yield from self._parts(child, bindings, calls)
        if isinstance(expr, ir.Fold) and expr.operation in ("any", "count") and free_variables(expr) <= bindings.keys():
            yield from self._witnesses(expr, bindings, calls)
        if isinstance(expr, ir.Call) and calls and free_variables(expr) <= bindings.keys():
            yield from self._body(expr, bindings, calls)

    def _witnesses(self, fold: ir.Fold, bindings: Bindings, calls: int) -> Iterator[dict[str, Any]]:
        """The members that made an `any` true or an `all` false, or that were counted."""
        source = fold.sources[0]
        if not fold.conditions:
            return
        deciding = replace(fold, type=source.collection.type, operation="set", element=source.variable)
        members = sorted(self.inspector.value(deciding, bindings), key=_order)
        if members:
            inside = {**bindings, source.variable.name: members[0]}
            parts = list(self._parts(ir.And(ir.BOOLEAN, fold.conditions), inside, calls)) if len(members) == 1 else []
            yield {"expression": f"decided by {_name(source.variable)}", "value": in_words(members), "parts": parts}

    def _body(self, call: ir.Call, bindings: Bindings, calls: int) -> Iterator[dict[str, Any]]:
        definition = self.inspector.program.definitions[call.definition]
        arguments = [self.inspector.value(argument, bindings) for argument in call.arguments]
        pairs = list(zip(definition.parameters, arguments, strict=True))
        if all(value is not None or parameter.type.optional for parameter, value in pairs):
            yield from self._parts(definition.body, {parameter.name: value for parameter, value in pairs}, calls - 1)


def _is_plain_to_see(expr: Expr) -> bool:
    if isinstance(expr, ir.Union):
        return all(map(_is_plain_to_see, expr.parts))
    return isinstance(expr, ir.Const | ir.Extent) or (isinstance(expr, ir.Var) and expr.type.base == "node")


def _name(variable: ir.Var) -> str:
    return variable.name.rpartition("_")[0]


def _order(member: Any) -> tuple[int, str]:
    place = place_of(member) if isinstance(member, Node) else None
    return (place or Location("")).line or 0, in_words(member)
