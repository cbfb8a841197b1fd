"""Runs vectors against mutants of a profile. Each input is observed once, and only the changed rules run again."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from relcon.conformance.vectors import Vector, differences
from relcon.files.structured import load_tree
from relcon.language.ir import Program
from relcon.language.mutants import mutants_of
from relcon.language.python.module import generate_rules
from relcon.model.errors import InputError
from relcon.model.graph import Graph
from relcon.model.report import Report
from relcon.model.rules import Outcome
from relcon.profile.compiled import Profile
from relcon.profile.findings import findings_of
from relcon.profile.native import run_rules

EQUIVALENT = "equivalent-mutants.json"


class Variant:
    """Some rules of a profile, changed, and compiled to run on graphs that the profile itself has judged."""

    def __init__(self, profile: Profile, program: Program) -> None:
        self.profile = profile
        self.rules = {name: rule.info for name, rule in program.rules.items()}
        static_source, graph_source = generate_rules(profile.schema, program)
        self._shared: dict[str, Any] = {"CLASSES": profile.classes}
        exec(static_source, self._shared)
        self._code = compile(graph_source, "<variant>", "exec")
        self._waives = any(rule.requirements[0].waives for rule in self.rules.values())

    def judge_again(self, report: Report, graph: Graph) -> Report:
        """The report as it would have been, or the same object if these rules have nothing to say either way."""
        if not any(graph.members[rule.kind] for rule in self.rules.values()):
            return report
        bound: dict[str, Any] = self._shared | {"graph": graph}
        exec(self._code, bound)
        graph.on_rollback.clear()
        rules, run = self.rules, bound["RUN"]
        violations, _ = run_rules(rules, run, graph)
        if self._waives or any(finding.severity == "waived" for finding in report.findings):
            # A waiver acts on the findings of other rules, so then all of them run.
            rules = self.profile.rules
            violations, _ = run_rules(rules, graph.compiled["RUN"] | run, graph)
        kept = [finding for finding in report.findings if finding.predicate not in rules]
        if not violations and len(kept) == len(report.findings):
            return report
        return report.with_parts(findings=kept + findings_of(self.profile, Outcome([], violations, {}, [], {})))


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
    cases = [(vector, report) for vector, report in runs if report.profile == profile.identity]
    for mutant in mutants_of(profile.source.program, profile.identity.id):
        variant = Variant(profile, mutant.program)
        # The vectors that fail these rules are the likeliest to notice.
        cases.sort(key=lambda case: not any(finding.predicate in variant.rules for finding in case[1].findings))
        yield mutant.name, any(_notices(variant, *case) for case in cases)


def _notices(variant: Variant, vector: Vector, report: Report) -> bool:
    again = variant.judge_again(report, report.graph) if report.graph else report
    return again is not report and bool(differences(vector, again.to_json()))
