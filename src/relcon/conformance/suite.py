"""Runs a folder of vectors, or those of a profile, and says how it went."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from relcon.conformance.constraints import constraint_coverage, constraint_mutation_results
from relcon.conformance.coverage import Coverage, coverage_of
from relcon.conformance.vectors import (
    BUILT_IN_VECTORS,
    Vector,
    differences,
    enclosing_profile,
    find_vectors,
    run_vector,
    vectors_folder,
)
from relcon.model.errors import UsageError
from relcon.model.report import Report
from relcon.profile.compiled import Profile
from relcon.profile.files import built_in_profiles, find_profile
from relcon.profile.loading import load_profile

Say = Callable[[str], None]

_GAPS_LISTED = 10


class Results(NamedTuple):
    runs: list[tuple[Vector, Report]]  # empty when another implementation ran them
    reports: list[dict[str, Any]]
    failed: int


class Suite(NamedTuple):
    folder: Path
    profiles: list[Profile]  # those whose rules the vectors are meant to cover

    @classmethod
    def at(cls, target: str | None) -> Suite:
        """`target` is a profile, a folder of vectors, or None for the built-in vectors."""
        if target is not None and (target in built_in_profiles() or any(Path(target).glob("*.rules"))):
            return cls(vectors_folder(find_profile(target)), [load_profile(target)])
        folder = BUILT_IN_VECTORS if target is None else Path(target)
        if not folder.is_dir():
            raise UsageError(f"`{target}` is neither a profile nor a folder")
        owners = [find_profile(name) for name in built_in_profiles()] + [enclosing_profile(folder) or ""]
        covered = (owner for owner in owners if owner and vectors_folder(owner).is_dir())
        return cls(
            folder, [load_profile(o) for o in covered if vectors_folder(o).resolve().is_relative_to(folder.resolve())]
        )

    def run(self, say: Say, validator: str = "native", command: str | None = None) -> Results:
        runs, reports, failed = [], [], 0
        for vector in find_vectors(self.folder):
            if command is None:
                runs.append((vector, run_vector(vector, validator)))
                reports.append(runs[-1][1].to_json())
            else:
                from relcon.conformance.external import run_external

                reports.append(run_external(vector, command))
            if lines := differences(vector, reports[-1]):
                failed += 1
                for line in (f"FAILED {vector.name}", *(f"  {line}" for line in lines)):
                    say(line)
        return Results(runs, reports, failed)

    def say_coverage(self, say: Say, results: Results, every_rule: bool) -> None:
        for profile in self.profiles if any(report.get("predicates") for report in results.reports) else ():
            coverage = coverage_of(profile, results.reports)
            gaps = [entry for entry in coverage if not (entry.passing and entry.failing)]
            covered = f"{len(coverage) - len(gaps)} of {len(coverage)}"
            say(f"{profile.identity.id}: {covered} rules have a passing and a failing vector")
            for entry in coverage if every_rule else gaps:
                say(_coverage_line(entry))
            if results.runs:
                say_constraint_coverage(say, profile, results, every_rule)

    def mutate(self, say: Say, results: Results, with_shapes: bool = True) -> int:
        """Returns the number of mutants that need attention."""
        from relcon.conformance.survivors import EQUIVALENT, known_equivalents, mutation_results

        if not self.profiles:
            raise UsageError("--mutate needs a profile, or the whole folder of a profile's vectors")
        open_cases = 0
        for profile in self.profiles:
            noticed = dict(mutation_results(profile, results.runs))
            equivalent = known_equivalents(vectors_folder(profile.folders[-1]))
            if with_shapes:
                noticed |= constraint_mutation_results(profile, results.runs)
            else:
                equivalent = {name: why for name, why in equivalent.items() if " sh:" not in name}
            survivors = [name for name, killed in noticed.items() if not killed and name not in equivalent]
            stale = [name for name in equivalent if noticed.get(name, True)]
            for line in [
                *(f"SURVIVED {name}" for name in survivors),
                *(f"STALE in {EQUIVALENT}: {name}" for name in stale),
            ]:
                say(line)
            counts = (
                f"{sum(noticed.values())} killed, {len(equivalent) - len(stale)} equivalent, {len(survivors)} survived"
            )
            say(f"{profile.identity.id}: {len(noticed)} mutants, {counts}")
            open_cases += len(survivors) + len(stale)
        return open_cases


def say_constraint_coverage(say: Say, profile: Profile, results: Results, every_one: bool = False) -> None:
    coverage = constraint_coverage(profile, results.runs)
    gaps = [entry for entry in coverage if not (entry.passing and entry.failing)]
    if coverage:
        covered = f"{len(coverage) - len(gaps)} of {len(coverage)}"
        say(f"{profile.identity.id}: {covered} constraints of its shapes have a passing and a failing vector")
    for entry in coverage if every_one else gaps[:_GAPS_LISTED]:
        say(_coverage_line(entry))
    if len(gaps) > _GAPS_LISTED and not every_one:
        say(f"  and {len(gaps) - _GAPS_LISTED} more; `vectors run --coverage` lists all")


def _coverage_line(entry: Coverage) -> str:
    return f"  {entry.passing:4} pass {entry.failing:4} fail  {entry.rule}"
