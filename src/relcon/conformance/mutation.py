"""Runs vectors against mutants of a profile. Each input is observed once, and only the changed rules run again."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from relcon.conformance.vectors import Vector, differences
from relcon.documents.structured import load_tree
from relcon.language.mutants import Mutant, mutants_of
from relcon.language.python.module import generate_rules
from relcon.model.errors import InputError
from relcon.model.graph import Graph
from relcon.model.report import Report
from relcon.model.rules import Outcome
from relcon.profile.compiled import Profile, compile_source
from relcon.profile.findings import findings_of
from relcon.profile.native import run_rules

EQUIVALENT = "equivalent-mutants.json"


class _Case(NamedTuple):
    vector: Vector
    report: Report
    graph: Graph


def known_equivalents(folder: Path) -> dict[str, str]:
    """Mutants that no input can tell from the profile, each with the argument for that."""
    path = folder / EQUIVALENT
    if not path.exists():
        return {}
    tree = load_tree(path.read_bytes(), str(path))
    if not isinstance(tree.value, dict) or not all(isinstance(why, str) and why.strip() for why in tree.value.values()):
        raise InputError("expected a mapping from each mutant's name to why it is equivalent", tree.locate(()))
    return tree.value


def mutation_results(profile: Profile, runs: list[tuple[Vector, Report]]) -> Iterator[tuple[str, bool]]:
    """Each mutant's name, and whether a vector noticed it. The vectors must pass on the profile itself."""
    cases = [
        _Case(v, report, report.graph) for v, report in runs if report.graph and report.profile == profile.identity
    ]
    for mutant in mutants_of(profile.source.program, profile.identity.id):
        static_source, graph_source = generate_rules(profile.schema, mutant.program)
        shared: dict[str, Any] = {"CLASSES": profile.classes}
        exec(static_source, shared)
        code = compile_source(graph_source, "<mutant>")
        noticed = False
        for case in cases:
            if any(case.graph.members[rule.info.kind] for rule in mutant.program.rules.values()):
                bound: dict[str, Any] = shared | {"graph": case.graph}
                exec(code, bound)
                noticed = _notices(profile, mutant, case, bound["RUN"])
                case.graph.on_rollback.clear()
                if noticed:
                    break
        yield mutant.name, noticed


def _notices(profile: Profile, mutant: Mutant, case: _Case, run: dict[str, Any]) -> bool:
    rules = {name: rule.info for name, rule in mutant.program.rules.items()}
    violations, _ = run_rules(rules, run, case.graph)
    before = [finding for finding in case.report.findings if finding.predicate in rules]
    waiving = {name: rule for name, rule in profile.rules.items() if rule.requirements[0].waives}
    if not violations and not before and not waiving.keys() & rules:
        return False
    kept = [finding for finding in case.report.findings if finding.predicate not in rules]
    if any(finding.severity == "waived" for finding in case.report.findings) or waiving.keys() & rules:
        # A waiver acts on the findings of other rules, so then all of them run.
        violations, _ = run_rules(profile.rules, case.graph.compiled["RUN"] | run, case.graph)
        kept = [finding for finding in kept if finding.predicate not in profile.rules]
    report = Report(case.report.subject)
    vars(report).update(vars(case.report))
    report.findings = kept + findings_of(profile, Outcome([], violations, {}, [], {}))
    return bool(differences(case.vector, report.to_json()))
