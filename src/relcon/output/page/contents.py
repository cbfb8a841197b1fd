"""All that the page says of one report, as plain data that can leave a worker process in place of the graph."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from relcon.facts.release import Artifact
from relcon.model.report import Report
from relcon.output.excerpt import Excerpt, excerpt_of
from relcon.output.groups import SEVERITIES
from relcon.output.page.causes import Cause, Item, anchors_of, causes_of, items_of
from relcon.output.page.documents import Text, texts_of
from relcon.output.page.drawing import Network
from relcon.output.page.faulty_values import with_value_marked
from relcon.output.page.figures import STATUSES, Figure
from relcon.output.page.mission import LooseEnd, Mission, State, is_mission, mission_of
from relcon.output.page.pairing import UNTRACED
from relcon.output.page.release import draw_release, is_release, path_of
from relcon.output.page.signatures import Signature, signatures_of

SHORT_RUN = 100  # in a longer one, a path with nothing to report gets only its row of the overview

# What one page has room for. The paths of a run share it.
_TEXT = 40_000  # in the units of `documents`
_FINDINGS = 5_000
_FIGURES_TO_REVIEW = 2_000  # of each status
_RECEIPTS = 6_000
_LEAST = 100
_MOST_RECEIPTS = 1_000  # of one log


class File(NamedTuple):
    path: str
    items: list[Item]
    severities: dict[str, int]
    text: Text | None


class Review(NamedTuple):
    """The figures of one status that need a person, and have no finding of their own."""

    status: str
    figures: list[Figure]
    total: int
    causes: list[int]  # the warnings that only count these figures, and so are told with them


class Contents(NamedTuple):
    causes: list[Cause]
    items: list[Item]  # by the index of the finding
    anchors: Mapping[int, str]
    excerpts: dict[int, Excerpt | None]
    figure_of: dict[int, Figure]  # the figure that a finding points at
    reviews: list[Review]
    files: list[File]  # each one with a finding, and each document; the worst first
    file_keys: dict[str, int]
    blocked: list[str]
    network: Network | None
    mission: Mission | None
    loose_ends: list[LooseEnd]
    signatures: list[Signature]


def gather(report: Report, paths: int = 1) -> Contents | None:
    """`paths` is how many reports share the page."""
    graph, findings = report.graph, report.findings
    log = graph if graph and is_mission(graph) else None
    state = State(log) if log else None
    loose_ends = state.loose_ends() if state else []
    if paths > SHORT_RUN and report.conforms and not findings and not loose_ends:
        return None

    def share(room: int) -> int:
        return max(room // paths, _LEAST)

    release = graph if graph and is_release(graph) else None
    mission = mission_of(state, report, min(share(_RECEIPTS), _MOST_RECEIPTS)) if state else None
    texts, figures, pairs = texts_of(release, report, share(_TEXT)) if release else ([], [], {})

    items = items_of(findings, release, "receipt" if mission else "file" if release else "one")
    causes = causes_of(findings, items, {index: one.status for index, one in pairs.items()}, share(_FINDINGS))
    listed = [item.finding for cause in causes for item in cause.items[: cause.listed]]
    files = [] if mission else _files(report, items, texts)
    if mission:
        network = mission.authority.network
    else:
        network = draw_release(graph, report) if graph and paths <= SHORT_RUN else None
    figure_of = {index: pairs[index] for index in listed if index in pairs and pairs[index].is_shown}
    return Contents(
        causes,
        items,
        anchors_of(causes),
        {index: excerpt_of(with_value_marked(findings[index]) if log else findings[index]) for index in listed},
        figure_of,
        _reviews(figures, _counts_of_untraced(report, causes, figure_of), share(_FIGURES_TO_REVIEW)),
        files,
        {file.path: key for key, file in enumerate(files)},
        sorted((release and path_of(Artifact.find(release, name))) or name for name in report.blocked),
        network,
        mission,
        loose_ends,
        signatures_of(release) if release and report.publishable else [],
    )


def _counts_of_untraced(report: Report, causes: list[Cause], figure_of: dict[int, Figure]) -> list[int]:
    def is_count(index: int) -> bool:
        finding, figure = report.findings[index], figure_of.get(index)
        return (finding.code, finding.severity, figure and figure.status) == (UNTRACED, "warning", "untraced")

    return [number for number, cause in enumerate(causes) if all(is_count(item.finding) for item in cause.items)]


def _reviews(figures: list[Figure], counts: list[int], most: int) -> list[Review]:
    waiting: dict[str, list[Figure]] = {status: [] for status in STATUSES if status != "traced"}
    for figure in figures:
        if figure.status in waiting and figure.finding is None:
            waiting[figure.status].append(figure)
    return [
        Review(status, members[:most], len(members), counts * (status == "untraced"))
        for status, members in waiting.items()
        if members
    ]


def _files(report: Report, items: list[Item], texts: list[Text]) -> list[File]:
    text_of = {text.path: text for text in texts}
    found: dict[str, list[Item]] = {path: [] for path in text_of}
    for item in sorted(items, key=lambda item: SEVERITIES.index(report.findings[item.finding].severity)):
        found.setdefault(item.file, []).append(item)
    files = [
        File(path, own, dict(Counter(report.findings[item.finding].severity for item in own)), text_of.get(path))
        for path, own in found.items()
    ]
    return sorted(files, key=lambda file: min(map(SEVERITIES.index, file.severities), default=len(SEVERITIES)))
