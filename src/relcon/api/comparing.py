"""What changes for one input when one profile takes the place of another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

from relcon.api.batch import map_paths
from relcon.api.judging import report_on, unjudged
from relcon.api.kinds import files_of, settled
from relcon.model.errors import RelconError
from relcon.model.options import Options
from relcon.model.report import Finding, Report

CHANGES = ("newly fails", "newly passes", "cannot be judged", "findings differ", "unchanged")


class Comparison(NamedTuple):
    report: Report  # under the new profile
    change: str
    added: Sequence[Finding] = ()
    removed: Sequence[Finding] = ()
    obstacles: Sequence[str] = ()  # why there is no verdict to compare, under one profile or both

    def to_json(self) -> dict[str, Any]:
        return {
            "path": self.report.path,
            "subject": self.report.subject,
            "change": self.change,
            "added": [finding.to_json() for finding in self.added],
            "removed": [finding.to_json() for finding in self.removed],
            "obstacles": list(self.obstacles),
        }


def compare_paths(old_profile: str, paths: Sequence[str], options: Options) -> list[Comparison]:
    """`options` name the new profile. Each input is read twice, since a profile also decides what is read."""
    files = files_of(paths, settled(options))
    return list(map_paths(partial(_compare_path, old_profile), files, options, _failed))


def _failed(path: str, error: RelconError) -> Comparison:
    return Comparison(unjudged(path, error), "cannot be judged", obstacles=[str(error)])


def _compare_path(old_profile: str, path: str, options: Options) -> Comparison:
    return compare(report_on(path, options._replace(profile=old_profile)), report_on(path, options))


def compare(old: Report, new: Report, blind_rules: Collection[str] = ()) -> Comparison:
    """`blind_rules` are predicates of the new profile that read facts which were never recorded."""
    obstacles = [f"under the {age} profile: {one.error}" for age, one in (("old", old), ("new", new)) if one.error]
    # The old profile may refuse what the new one has words for, and that input has then newly passed.
    if new.error:
        return Comparison(new, "cannot be judged", obstacles=obstacles)
    certain = [finding for finding in new.findings if finding.predicate not in blind_rules]
    added, removed = _beyond(certain, old.findings), _beyond(old.findings, new.findings)
    obstacles += (f"`{rule}` reads facts that were not recorded" for rule in blind_rules)
    if blind_rules and not any(finding.severity == "error" for finding in certain):
        change = "cannot be judged"
    elif old.conforms != new.conforms:
        change = "newly passes" if new.conforms else "newly fails"
    else:
        change = "findings differ" if added or removed or old.error else "unchanged"
    return Comparison(new, change, added, removed, obstacles)


def _beyond(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    """A finding that is only reworded, or whose rule is only renamed, is the same finding."""

    def identity(finding: Finding) -> tuple[Any, ...]:
        return finding.code, finding.severity, finding.subject, finding.location

    unmatched = Counter(map(identity, others))
    beyond = []
    for finding in findings:
        unmatched[identity(finding)] -= 1
        if unmatched[identity(finding)] < 0:
            beyond.append(finding._replace(node=None))
    return beyond
