"""Which releases replace which, and what was retracted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from relcon.store.backend import Backend
from relcon.store.history import History
from relcon.store.reading import Answer, Facts, bare, select

_FIELDS = ("listed_as", "approval", "signers", "issued_at", "reason", "id", "path")
_RETRACTING = "SELECT DISTINCT ?graph { GRAPH ?graph { ?node a rc:Retraction } }"
_SUPERSEDING = "SELECT DISTINCT ?graph ?digest { GRAPH ?graph { ?node a rc:Release ; rc:supersedes ?digest } }"
_DOUBTED = """SELECT ?graph ?file { GRAPH ?graph {
  { ?result rc:resultPredicate "retraction_is_trusted" }
  UNION { ?result rc:resultPredicate "retraction_of_approval_is_trusted" }
  ?result rc:resultObserved ?file
} }"""


def retractions(store: Backend, history: History, contents: Iterable[str]) -> Iterator[Answer]:
    """Each that any load found under its trust file, and signed by a key of it. No later load takes one away."""
    graphs = {row["graph"] for row in select(store, _RETRACTING)}
    doubted = {(row["graph"], row["file"]) for row in select(store, _DOUBTED)}
    for content in contents:
        rows: dict[tuple[object, ...], Answer] = {}
        for load in (load for load in history.by_content[content] if load.graph in graphs and load.trust):
            facts = Facts(store, load.graph, _FIELDS)
            for node in facts.nodes("listed_as"):
                entry = load.graph, facts.one(node, "listed_as")
                judged = {"authorised": entry not in doubted, "judged_at": load.at}
                for signer in facts.all(node, "signers"):
                    said = {
                        "approval": facts.one(facts.one(node, "approval"), "path"),
                        "signer": facts.one(signer, "id"),
                        "issued_at": facts.one(node, "issued_at"),
                        "reason": facts.one(node, "reason"),
                    }
                    rows[tuple(said.values())] = history.columns(load) | said | judged
        yield from rows.values()


def versions(store: Backend, history: History, contents: Iterable[str]) -> Iterator[Answer]:
    """A row for each release, and for each pair of one that it supersedes and one that supersedes it."""
    older: dict[str, set[str]] = {}
    newer: dict[str, set[str]] = {}
    for row in select(store, _SUPERSEDING):
        if (load := history.by_graph.get(row["graph"])) and history.standing(load.content) is load:
            digest = bare(str(row["digest"]))
            older.setdefault(load.content, set()).add(digest)
            if load.conforms and not load.is_hearsay:
                newer.setdefault(digest, set()).add(load.content)
    for load in (load for load in map(history.standing, contents) if load.is_release):
        is_retracted = any(one.trust and one.finds_retraction for one in history.by_content[load.content])
        for before in sorted(older.get(load.content, ())) or [""]:
            for after in sorted(newer.get(load.content, ())) or [""]:
                links = {"supersedes": before or None, "superseded_by": after or None, "retracted": is_retracted}
                yield history.columns(load) | links
