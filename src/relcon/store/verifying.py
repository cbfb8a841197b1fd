"""Verifies a whole store: every load is whole and unedited, and each release and log stands under the trust file."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import copy

from relcon.api.linked import LinkedRelease, companions_of, linked_release
from relcon.model.errors import RelconError
from relcon.model.options import Options
from relcon.model.report import Report
from relcon.profile.files import built_in_profiles
from relcon.profile.loading import load_profile
from relcon.proofs.verdicts import DIGEST_FACT
from relcon.proofs.verify import verify_graph
from relcon.store.backend import Backend, StoreError
from relcon.store.copies import UNFINISHED, fetch
from relcon.store.history import History, Load
from relcon.store.reading import Facts, graphs_with
from relcon.trust.trust_file import trust_from


def verify_store(store: Backend, options: Options, warn: Callable[[str], None]) -> Iterator[Report]:
    """A report for each release and log. Logs come last, since they are judged beside the releases that they cite."""
    trust_from(options)  # a fault in the trust file is no fault of each graph
    history = History(store)
    if not history.by_content and not history.unfinished:
        raise StoreError("the store holds no graph, so nothing was verified")
    for load in history.unfinished:
        if load.content not in history.by_content:
            yield load.unjudged(StoreError(UNFINISHED))

    verifier, standing = _Verifier(store, history, options), history.standing_loads()
    releases: list[LinkedRelease] = []
    for load in (load for load in standing if load.is_release):
        report = verifier.verify(load.content)
        releases += filter(None, [linked_release(report)])
        yield report

    verified: set[str] = set()
    for load in sorted((load for load in standing if not load.is_release), key=lambda load: -load.nodes):
        facts = Facts(store, load.graph, ("release",))
        cited = {facts.one(receipt, "release") for receipt in facts.nodes("release")}
        # A draft that was never sealed borrows nothing from the mission that it names.
        beside = [
            one
            for one in releases
            if one.content_digest in cited or (one.cited_mission == load.subject and one.release_holds)
        ]
        report = verifier.verify(load.content, beside)
        if report.conforms:
            verified.update(one.graph for one in history.by_content[load.content])
        elif not _is_edited(report) and _is_continued(store, report, verified):
            warn(f"{load.subject}: {load.graph} is the start of a longer log, which verifies")
            continue
        yield report


def _is_continued(store: Backend, report: Report, verified: set[str]) -> bool:
    """Each line names the one before, so a log that has this one's last line has them all."""
    head = report.details.get("mission", {}).get("head")
    return head is not None and not verified.isdisjoint(graphs_with(store, [head]))


def _is_edited(report: Report) -> bool:
    return isinstance(report.error, StoreError) or any(finding.code == "GRAPH_EDITED" for finding in report.findings)


class _Verifier:
    def __init__(self, store: Backend, history: History, options: Options) -> None:
        self._store, self._history, self._options = store, history, options
        self._chosen = None if options.profile is None else load_profile(options.profile)

    def verify(self, content: str, releases: Sequence[LinkedRelease] = ()) -> Report:
        """One load that verifies is enough, since each proves itself. But no load may have been edited or taken out."""
        loads = self._history.by_content[content]
        standing = self._history.standing(content)
        if lost := set(range(1, loads[-1].number)) - {load.number for load in loads}:
            cause = f"load {min(lost)} of its {loads[-1].number} has been removed from the store"
            return standing.unjudged(StoreError(cause))
        reports = {load: self._verify_load(load, releases) for load in loads}
        # An import may have come edited, which says nothing against the loads that read the bytes.
        own = [load for load in loads if load.made != "imported" and not _only_lacks_texts(reports[load])] or loads
        for load, report in reports.items():
            if isinstance(report.error, StoreError) or (_is_edited(report) and not _came_edited(load, report)):
                return report
        chosen = next((load for load in reversed(own) if reports[load].conforms), standing)
        remarks = [
            f"Load {load.number}, {load.graph}, does not verify: {_cause(report)}"
            for load, report in reports.items()
            if load is not chosen and not report.conforms
        ]
        if rivals := self._history.rivals(chosen):
            remarks.append(f"Other content has the same id and version: {', '.join(rivals)}")
        return reports[chosen].with_parts(remarks=[*reports[chosen].remarks, *remarks])

    def _verify_load(self, load: Load, releases: Sequence[LinkedRelease]) -> Report:
        options, chosen = self._options, self._chosen
        if chosen and ("release" in chosen.lineage) != load.is_release and load.profile in built_in_profiles():
            options = options._replace(profile=None)
        try:
            statements = fetch(self._store, load)
            return copy(verify_graph(statements, load.content, options, companions_of(options, releases)))
        except RelconError as error:
            return load.unjudged(error)


def _came_edited(load: Load, report: Report) -> bool:
    """The signature on a stored verdict is the loader's own, so a break in that happened in the store."""
    return load.made == "imported" and not any(finding.subject == DIGEST_FACT for finding in report.findings)


def _only_lacks_texts(report: Report) -> bool:
    return {finding.predicate for finding in report.findings if finding.severity == "error"} == {
        "signatures_are_carried"
    }


def _cause(report: Report) -> str:
    errors = (finding.message for finding in report.findings if finding.severity == "error")
    return report.error.message if report.error else next(errors, "a rule is undefined")
