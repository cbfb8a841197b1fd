"""The named questions. Each is answered from the standing load of every release and log, unless it says otherwise."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from relcon.model.values import Instant
from relcon.rdf import terms
from relcon.store.approvals import Approvals
from relcon.store.backend import Backend
from relcon.store.figures import digits_of, figures
from relcon.store.history import History
from relcon.store.impact import impact
from relcon.store.provenance import provenance
from relcon.store.reading import Answer, select
from relcon.store.versions import retractions, versions

_PARAMETER = r"\$([a-z_]+)"


class Asked(NamedTuple):
    store: Backend
    history: History
    arguments: dict[str, str]
    at: Instant

    def contents(self) -> Iterator[str]:
        """Of the release or mission that was asked about, or else all."""
        name = self.arguments.get("release")
        return (load.content for load in self.history.standing_loads() if name in (None, load.subject))


class Question(NamedTuple):
    summary: str
    needs: list[str]
    filters: list[str]  # the parameters that a column of that name must equal
    columns: list[str]
    answer: Callable[[Asked], Iterable[Answer]]
    lists_approvals: bool = False

    @property
    def parameters(self) -> list[str]:
        return list(dict.fromkeys([*self.needs, *self.filters]))


def questions() -> dict[str, Question]:
    def question(
        summary: str, answer: Callable[[Asked], Iterable[Answer]], columns: str, filters: str, needs: str = ""
    ) -> Question:
        return Question(summary, needs.split(), filters.split(), columns.split(), answer)

    return {
        "actor": question(
            "What did this actor do, on whose authority? There is a row for each grant that it had been given by then.",
            _actor,
            "mission seq at receipt kind act capability root_owner grant relation granted_by conforms graph "
            "signed made",
            "mission",
            needs="actor",
        ),
        "approvals": question(
            "Who approved what, and does it count?",
            _approvals,
            "release signer role type artifact digest decision_scope release_scope issued_at conforms graph "
            "version counts why_not claimed_signer judged_at made",
            "release version signer type",
        )._replace(lists_approvals=True),
        "conflicts": question(
            "Which different contents go by one id and version?",
            _conflicts,
            "release version content conforms made graph",
            "release version",
        ),
        "evidence": question(
            "Which releases and missions hold this evidence? `evidence` is its SHA-256, source, id or path.",
            _evidence,
            "release evidence digest conforms graph version path made",
            "release version",
            needs="evidence",
        ),
        "figure": question(
            "Where did this figure come from? `figure` is the number as shown, or the id of its value.",
            _figure,
            "release document line shown value source source_path source_digest conforms graph version address made "
            "status reason",
            "release version document",
            needs="figure",
        ),
        "history": question(
            "Which verdicts were given, how, when and under what trust?",
            _history,
            "release version content load at made trust conforms stands graph",
            "release version",
        ),
        "impact": question(
            "What rests on this evidence, in any release? `evidence` is its SHA-256, source, id or path.",
            lambda asked: impact(asked.store, asked.history, asked.arguments["evidence"], asked.at),
            "release version kind name path line detail counts why_not through conforms made graph",
            "release version kind",
            needs="evidence",
        )._replace(lists_approvals=True),
        "open-missions": question(
            "Which missions never closed? Those of which no loaded log has a closure, an honest stop or a handoff.",
            _open_missions,
            "mission opened_at objective last_receipt_at",
            "",
        ),
        "provenance": question(
            "Which missions produced or read this release, or admitted its evidence?",
            _provenance,
            "release version mission link receipt kind actor signed at artifact source "
            "mission_conforms mission_made conforms made content graph mission_graph",
            "release version",
            needs="release",
        ),
        "retractions": question(
            "Which releases and approvals were taken back, by whom and why?",
            lambda asked: retractions(asked.store, asked.history, asked.contents()),
            "release version approval signer authorised issued_at reason content judged_at graph",
            "release version signer",
        ),
        "tool": question(
            "Which releases hold something that this tool made?",
            partial(_from_file, "tool"),
            "release artifact tool version conforms graph release_version made",
            "version release",
            needs="tool",
        ),
        "versions": question(
            "Which release supersedes which, and which was retracted?",
            lambda asked: versions(asked.store, asked.history, asked.contents()),
            "release version content supersedes superseded_by retracted conforms made graph",
            "release version",
        ),
        "waivers": question(
            "Which waivers are live? Those that count, and that lifted a finding when loaded.",
            lambda asked: (row for row in _approvals(asked) if row["counts"] and row["has_lifted"]),
            "release rule subject signer reason expires_at graph version",
            "release version",
        )._replace(lists_approvals=True),
    }


def _from_file(name: str, asked: Asked) -> Iterator[Answer]:
    """The rows of each query in a file of `queries/`, where `$name` stands for an argument."""
    text = Path(__file__).with_name("queries").joinpath(f"{name}.rq").read_text(encoding="utf-8")
    for template in text.split("\n\n"):
        rows = list(
            select(asked.store, re.sub(_PARAMETER, lambda found: terms.literal(asked.arguments[found[1]]), template))
        )
        standing = {load.graph: load for load in asked.history.standing_among({row["graph"] for row in rows})}
        yield from (asked.history.columns(standing[row["graph"]]) | row for row in rows if row["graph"] in standing)


def _actor(asked: Asked) -> Iterator[Answer]:
    for row in _from_file("actor", asked):
        yield row | {"signed": row.get("signed") is True and asked.history.by_graph[row["graph"]].trust is not None}


def _evidence(asked: Asked) -> Iterator[Answer]:
    rows = list(_from_file("evidence", asked))
    declared = {(row["graph"], row["path"]) for row in rows if "is_file" not in row and "path" in row}
    return (row for row in rows if "is_file" not in row or (row["graph"], row["path"]) not in declared)


def _figure(asked: Asked) -> Iterator[Answer]:
    wanted = asked.arguments["figure"]
    candidates = _from_file("figure", asked._replace(arguments={"figure": wanted, "digits": digits_of(wanted)}))
    return figures(asked.store, candidates, wanted)


def _approvals(asked: Asked) -> Iterator[Answer]:
    approvals = Approvals(asked.store, asked.history, asked.at)
    return (row for content in asked.contents() for row in approvals.of(content))


def _conflicts(asked: Asked) -> Iterator[Answer]:
    return (asked.history.columns(load) for load in asked.history.standing_loads() if asked.history.rivals(load))


def _history(asked: Asked) -> Iterator[Answer]:
    history = asked.history
    for load in history.by_graph.values():
        own = {"load": load.number, "at": load.at, "made": load.made, "trust": load.trust, "conforms": load.conforms}
        yield history.columns(load) | own | {"stands": history.standing(load.content) is load}


def _provenance(asked: Asked) -> Iterator[Answer]:
    releases = (load for load in map(asked.history.standing, asked.contents()) if load.is_release)
    return (row for release in releases for row in provenance(asked.store, asked.history, release))


def _open_missions(asked: Asked) -> Iterator[Answer]:
    ended = {row["graph"] for row in select(asked.store, "SELECT DISTINCT ?graph { GRAPH ?graph { ?s a rc:Ending } }")}
    logs: dict[tuple[str, Instant], list[Answer]] = {}
    for row in _from_file("missions", asked):
        logs.setdefault((row["mission"], row["opened_at"]), []).append(row)
    for same in logs.values():
        # Anyone can write a closure into a graph.
        known = [row for row in same if not asked.history.by_graph[row["graph"]].is_hearsay] or same
        if not any(row["graph"] in ended for row in known):
            yield max(known, key=lambda row: row["last_receipt_at"])
