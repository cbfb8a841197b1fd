"""Judges all the paths of one run."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from relcon.api.batch import map_paths
from relcon.api.judging import is_log, report_on
from relcon.model.errors import RelconError
from relcon.model.options import Options
from relcon.model.report import Report

Keep = Callable[[Report], Any]


class Judged(NamedTuple):
    report: Report
    kept: Any = None


def judge_many(
    paths: Sequence[str], options: Options, scheduler: str | None = None, keep: Keep | None = None
) -> Iterator[Judged]:
    """One result for each path. Logs come last, since they are also judged against the releases of the run.

    A report loses its graph when it leaves a worker, so `keep` takes from it there what the caller will need.
    """
    logs = [path for path in paths if is_log(path)]
    others = [path for path in paths if not is_log(path)]
    releases = []
    for judged in map_paths(partial(_judge, keep, []), others, options, _failed, scheduler):
        if logs and "cited_mission" in judged.report.details:
            releases.append(_abridged(judged.report))
        yield judged
    yield from map_paths(partial(_judge, keep, releases), logs, options, _failed, scheduler)


def _judge(keep: Keep | None, releases: list[Report], path: str, options: Options) -> Judged:
    report = report_on(path, options)
    if releases:
        from relcon.api.linked import link_reports

        report = link_reports([*releases, report], options)[-1]
    return Judged(report, keep and keep(report))


def _abridged(release: Report) -> Report:
    """The same verdict with little of its evidence, since every log's worker gets every release."""
    brief = Report(release.subject, release.path)
    brief.digest, brief.details = release.digest, release.details
    brief.findings = [finding for finding in release.findings if finding.severity == "error"][:1]
    brief.predicates = [predicate for predicate in release.predicates if predicate.status == "undefined"][:1]
    return brief


def _failed(path: str, error: RelconError) -> Judged:
    return Judged(Report(os.path.basename(os.path.abspath(path)), path, error))
