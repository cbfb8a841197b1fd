"""All that rests on a piece of evidence: within a release along its edges, and between releases by digest."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator
from functools import cached_property

from relcon.model.values import Instant
from relcon.rdf import terms
from relcon.store.approvals import Approvals
from relcon.store.backend import Backend
from relcon.store.history import History, Load
from relcon.store.reading import Answer, Facts, bare, graphs_with, select

# Fields whose holder rests on what they name.
_RESTS_ON = (
    *("derived_from", "summarizes", "renders", "evaluated_by", "supported_by", "authorized_by", "inputs"),
    *("from", "reads", "sources", "value", "requires", "decision", "table", "binding", "shown", "read_from"),
)
_FIELDS = (
    *_RESTS_ON,
    *("id", "path", "file", "sha256", "digest", "part_of", "supports", "document", "artifacts", "claims", "actions"),
    *("values", "decisions", "page", "artifact", "text", "sourcePath", "sourceLine", "address", "is_listed"),
)
_DECLARED = {"claims": "claim", "actions": "action", "values": "value", "decisions": "decision"}
_NOTHING = hashlib.sha256().hexdigest()  # empty files are alike by chance


def impact(store: Backend, history: History, evidence: str, at: Instant) -> Iterator[Answer]:
    wanted = digests_of(store, history, evidence)
    known: set[str] = set()
    releases: dict[Load, _Release] = {}
    logs: set[Load] = set()
    while wanted:
        known |= wanted
        spellings = [*wanted, *(f"sha256:{digest}" for digest in wanted)]
        reached = history.standing_among(graphs_with(store, spellings))
        logs.update(load for load in reached if not load.is_release)
        passed_on: set[str] = set()
        for load in (load for load in reached if load.is_release):
            if load not in releases:
                releases[load] = _Release(Facts(store, load.graph, _FIELDS), load)
            passed_on |= releases[load].spread(wanted)
        wanted = passed_on - known - {_NOTHING}

    approvals = Approvals(store, history, at)
    for load, release in releases.items():
        if release.through:
            yield from (history.columns(load) | row for row in release.rows(approvals))
    for load in logs:
        yield from (history.columns(load) | row for row in _citations(store, load, known))


def digests_of(store: Backend, history: History, evidence: str) -> set[str]:
    """What a digest, a source, a path or an id stands for. A path that no release has may be that of a local file."""
    if re.fullmatch("[0-9a-f]{64}", digest := bare(evidence)):
        return {digest}
    texts = {terms.literal(text) for text in (evidence, evidence.rstrip("/"), evidence.rstrip("/") + "/")}
    patterns = [
        *(f"?node rc:{field} {text} ; rc:digest ?digest" for field in ("source", "path", "id") for text in texts),
        *(f"?node rc:path {text} ; rc:is_listed ?any ; rc:sha256 ?digest" for text in texts),
    ]
    rows = (row for one in patterns for row in select(store, f"SELECT ?graph ?digest {{ GRAPH ?graph {{ {one} }} }}"))
    found = {bare(str(row["digest"])) for row in rows if row["graph"] in history.by_graph}
    if not found and os.path.isfile(evidence):
        with open(evidence, "rb") as file:
            return {hashlib.file_digest(file, "sha256").hexdigest()}
    return found


class _Release:
    """The nodes of one release that have been reached, each with the digest through which it was."""

    def __init__(self, facts: Facts, load: Load) -> None:
        self.facts, self.load = facts, load
        self.through: dict[str, str] = {}
        self._artifacts = {one for release in facts.nodes("artifacts") for one in facts.all(release, "artifacts")}
        self._files = {node: facts.one(node, "path") for node in facts.nodes("is_listed")}
        self._remade: set[str] = set()  # the artifacts that rest on it as a whole, and not for one of their files

    def spread(self, digests: set[str]) -> set[str]:
        """Take in more digests, and give those of all that this release then passes on."""
        facts = self.facts
        # Files come first: a folder that is reached for one of them is not thereby reached as a whole.
        for node in (*self._files, *facts.nodes("sha256"), *sorted(self._artifacts)):
            # For a pin, these are the bytes that something was built from, whether or not they are still here.
            digest = bare(str(facts.one(node, "digest" if node in self._artifacts else "sha256")))
            if digest in digests and node not in self.through:
                self._reach(node, digest)
        if self.load.content in digests and not self.through:
            for file in self._files:
                self._reach(file, self.load.content)
        reached = (node for node in self.through if node in self._files or node in self._artifacts)
        own = {facts.one(node, "sha256" if node in self._files else "digest") for node in reached}
        return {self.load.content, *filter(None, own)} if self.through else set()

    def _reach(self, start: str, digest: str) -> None:
        pending = [(start, True)]
        while pending:
            node, is_whole = pending.pop()
            if node in self._artifacts and is_whole and node not in self._remade:
                self._remade.add(node)
                pending += ((file, True) for file in self._files_of.get(node, ()))
            if node not in self.through:
                self.through[node] = digest
                pending += ((artifact, False) for artifact in self._covering.get(node, ()))
                pending += ((dependent, True) for dependent in self._dependents(node))

    def _dependents(self, node: str) -> Iterator[str]:
        facts = self.facts
        for field in _RESTS_ON:
            # A cell that knows its file does not rest on the other files of its folder.
            yield from (one for one in facts.holders(field, node) if field != "reads" or not facts.all(one, "file"))
        yield from (cell for cell in facts.holders("file", node) if facts.all(cell, "address"))
        yield from facts.all(node, "supports")
        if facts.all(node, "sources"):  # the search for a bound value: showing it is depending on its source
            yield from facts.all(node, "document")
        if facts.all(node, "reads"):  # what an expression reads
            yield from facts.all(node, "value")
        if facts.all(node, "sha256"):
            yield from facts.all(node, "part_of")
        if facts.all(node, "page"):
            yield from facts.all(facts.one(node, "page"), "file")

    @cached_property
    def _covering(self) -> dict[str, list[str]]:
        """For each file, the artifacts that are it or a folder above it."""
        by_path: dict[str, list[str]] = {}
        for artifact in self._artifacts:
            path = self.facts.one(self.facts.one(artifact, "file") or artifact, "path")
            by_path.setdefault(os.path.normpath(str(path)).replace(os.sep, "/"), []).append(artifact)
        covering = {}
        for file, path in self._files.items():
            steps = str(path).split("/")
            above = (".", *("/".join(steps[:depth]) for depth in range(1, len(steps) + 1)))
            covering[file] = [artifact for folder in above for artifact in by_path.get(folder, ())]
        return covering

    @cached_property
    def _files_of(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for file, artifacts in self._covering.items():
            for artifact in artifacts:
                files.setdefault(artifact, []).append(file)
        return files

    def rows(self, approvals: Approvals) -> Iterator[Answer]:
        facts, through = self.facts, self.through

        def row(kind: str, node: str, name: object, **more: object) -> Answer:
            return {"kind": kind, "name": name, "through": through[node], **more}

        for node in through:
            if node in self._artifacts:
                yield row("artifact", node, facts.one(node, "id"), path=facts.one(node, "path"))
            elif node in self._files and not self._covering[node]:
                yield row("file", node, self._files[node], path=self._files[node])
            for field, kind in _DECLARED.items():
                if facts.holders(field, node):
                    yield row(kind, node, facts.one(node, "id"), detail=facts.one(node, "text"))
        for figure, page, node in self._figures():
            path = facts.one(figure, "sourcePath") or facts.one(page, "path")
            place = {"path": path, "line": facts.one(figure, "sourceLine")}
            detail = None if node == figure else "it has no traced source, and its document rests on the evidence"
            yield row("figure", node, facts.one(figure, "text"), detail=detail, **place)

        by_id = {facts.one(artifact, "id"): artifact for artifact in self._artifacts & through.keys()}
        for approval in approvals.of(self.load.content):
            if reached := by_id.get(approval["artifact"]) if approval["artifact"] else min(through):
                detail = f"{approval['type']} of {approval['artifact'] or 'the whole release'} as {approval['role']}"
                standing = {column: approval[column] for column in ("counts", "why_not")}
                yield row("approval", reached, approval["signer"], detail=detail, **standing)

    def _figures(self) -> Iterator[tuple[str, str | None, str]]:
        """Each with its document, and with the node through which it is reached: itself, or else that document."""
        facts = self.facts
        for figure in facts.nodes("page"):
            file = facts.one(facts.one(figure, "page"), "file")
            if figure in self.through:
                yield figure, file, figure
            elif file in self.through and not facts.all(figure, "read_from") and not facts.all(figure, "shown"):
                yield figure, file, file
        # relcon 0.1.0 recorded only the numbers that a binding reads.
        for shown in () if facts.nodes("page") else facts.nodes("binding"):
            binding = facts.one(shown, "binding")
            if shown in self.through and facts.all(shown, "text") and not facts.all(binding, "decision"):
                yield shown, facts.one(binding, "part_of"), shown


def _citations(store: Backend, load: Load, digests: set[str]) -> Iterator[Answer]:
    """The receipts of a log that admit those bytes, or cite a release of them."""
    facts = Facts(store, load.graph, ("digest", "release", "source", "nodeOwner", "receipt_id", "receipt_kind"))
    for field in ("digest", "release"):
        for node in facts.nodes(field):
            if (digest := bare(str(facts.one(node, field)))) in digests:
                receipt = facts.receipt_of(node)
                yield {
                    "kind": "receipt",
                    "name": facts.one(receipt, "receipt_id"),
                    "detail": facts.one(node, "source") or facts.one(receipt, "receipt_kind"),
                    "through": digest,
                }
