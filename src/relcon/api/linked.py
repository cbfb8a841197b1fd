"""Judges a log with what is given beside it: the releases of the same run, a trace, a repository and evidence."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from relcon.facts import mission as facts
from relcon.harness import compare_with_evidence
from relcon.mission.check import Beside, Companion, judge_log
from relcon.mission.history import History
from relcon.model.node import subject_of
from relcon.model.options import Options
from relcon.model.report import Report
from relcon.work import compare_with_repository


class LinkedRelease(NamedTuple):
    """What the rules of a mission need to know of a release. It can cross between processes."""

    name: str
    content_digest: str | None
    release_holds: bool
    cited_mission: str | None


def linked_release(report: Report) -> LinkedRelease | None:
    """None for a report that is not a bundle's."""
    if "cited_mission" not in report.details:
        return None
    digest = report.details.get("content_digest", report.digest)  # a graph's report is named by its file
    return LinkedRelease(
        report.subject, digest and f"sha256:{digest}", report.conforms, report.details["cited_mission"]
    )


def check_log(path: str, options: Options, releases: Sequence[LinkedRelease] = ()) -> Report:
    """A fault between a log and a release, or its trace, is the log's finding."""
    return judge_log(path, options, companions_of(options, releases))


def companions_of(options: Options, releases: Sequence[LinkedRelease]) -> list[Companion]:
    companions: list[Companion] = []
    if options.trace is not None:
        from relcon.harness.traces import observe_trace

        companions.append(partial(observe_trace, options.trace))
    if releases:
        companions.append(partial(_observe_releases, releases))
    return [
        *companions,
        partial(compare_with_repository, options.repo),
        partial(compare_with_evidence, options.evidence),
    ]


def _observe_releases(releases: Sequence[LinkedRelease], history: History) -> Beside:
    links = [
        facts.LinkedRelease.add(
            history.graph,
            _name=release.name,
            _key=str(number),
            last_receipt=history.last,
            content_digest=release.content_digest,
            release_holds=release.release_holds,
            cited_mission=release.cited_mission,
        )
        for number, release in enumerate(releases)
    ]

    def remark() -> str:
        cited = [subject_of(link) for link in links if history.rules.is_cited(link)]
        return f"of the releases given, this mission cites {', '.join(cited) or 'none'}"

    return Beside(remark)
