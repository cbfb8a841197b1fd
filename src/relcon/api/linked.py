"""Judges how the missions and releases of one run cite each other."""

from __future__ import annotations

from relcon.api.judging import is_log
from relcon.mission.check import judge_history, observe_log
from relcon.model.errors import RelconError
from relcon.model.options import Options
from relcon.model.report import Report
from relcon.profile.native import function
from relcon.validation import paused_gc


def link_reports(reports: list[Report], options: Options) -> list[Report]:
    """The same reports, with each log judged again beside the releases. A fault between them is the log's finding."""
    releases = [report for report in reports if "cited_mission" in report.details]
    return [
        _beside(releases, report, options) if releases and is_log(report.path) and not report.error else report
        for report in reports
    ]


def _beside(releases: list[Report], log: Report, options: Options) -> Report:
    try:
        with paused_gc():
            history = observe_log(log.path, options)
            for release in releases:
                facts = {
                    "last_receipt": history.receipts[-1] if history.receipts else None,
                    "content_digest": release.digest and f"sha256:{release.digest}",
                    "release_holds": release.conforms,
                    "cited_mission": release.details["cited_mission"],
                }
                history.graph.add("LinkedRelease", facts, name=release.subject)
            report = judge_history(history, options)
    except RelconError as error:
        return Report(log.subject, log.path, error)
    report.path = log.path
    is_cited = function(history.graph, "LinkedRelease.is_cited")
    cited = [str(link._name) for link in history.graph.members["LinkedRelease"] if is_cited(link)]
    report.notes.append(f"of the releases given, this mission cites {', '.join(cited) or 'none'}")
    return report
