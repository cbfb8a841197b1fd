"""What was checked in a bundle, and what was not and why."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from relcon.facts.release import (
    Approval,
    Artifact,
    Attestation,
    Binding,
    Cell,
    Claim,
    Link,
    Obstacle,
    Oddity,
    Release,
    RequiredApproval,
    Seal,
    Search,
    Shown,
    ShownNumber,
    ShownRow,
    ShownStatus,
    Tally,
    Transform,
    Value,
    Verifier,
    Withdrawal,
)
from relcon.model.classes import Record
from relcon.model.node import Node, subject_of
from relcon.model.report import Gap
from relcon.release.observation import Observation

_COUNTED: dict[str, type[Record]] = {
    "artifacts": Artifact,
    "claims": Claim,
    "links": Link,
    "cells": Cell,
    "bound places": Shown,
    "approvals": Approval,
}


def checked_in(bundle: Observation) -> dict[str, int]:
    counts = {what: len(nodes) for what, kind in _COUNTED.items() if (nodes := kind.all(bundle.graph))}
    if tallies := Tally.all(bundle.graph):
        counts["cells"] += sum(tally.cells_left_out or 0 for tally in tallies)
    return {"files": len(bundle.inventory.files)} | counts


def gaps_in(bundle: Observation) -> list[Gap]:
    """The graph must be linked."""
    entries = (oddity for oddity in Oddity.all(bundle.graph) if oddity.nature != "collision")
    set_aside = gap("These entries were not read, and are never sealed or published.", entries)
    return [*_in_the_manifest(bundle), *bundle.gaps, *set_aside, *_in_the_signing(bundle)]


def gap(reason: str, subjects: Iterable[Node | str | None], *lacks: type[Record] | str) -> list[Gap]:
    """A list of one, or of none if there are no subjects."""
    names = sorted(dict.fromkeys([one if isinstance(one, str) else subject_of(one) for one in subjects if one]))
    facts = tuple(one if isinstance(one, str) else one.__name__ for one in lacks)
    return [Gap(reason, tuple(names), facts)] if names else []


def _in_the_manifest(bundle: Observation) -> Iterator[Gap]:
    graph = bundle.graph
    if bundle.manifest is None:
        yield Gap(
            "There is no release.yaml, so only figures, links, file names and credentials of known forms "
            "were checked. Statuses, claims, lineage and modes were not checked; `relcon init` drafts a manifest.",
            proviso="no manifest",
        )
    absent = (artifact for artifact in Artifact.all(graph) if artifact.digest is None)
    yield from gap("These artifacts have no bytes to check.", absent, f"{Artifact.__name__}.digest")

    obstacles = Obstacle.all(graph)
    obstructed = {obstacle.value or obstacle.binding for obstacle in obstacles}
    unread = (
        value
        for value in Value.all(graph)
        if value in obstructed or not (value.expression or (value.from_ and value.from_.digest))
    )
    yield from gap("These values could not be read from their sources.", unread, Cell)

    seen = {shown.binding for shown in Shown.all(graph)}
    searched: Iterable[Binding | None] = (search.binding for search in Search.all(graph))
    unseen = (binding for binding in searched if binding in obstructed or binding not in seen)
    reason = "Something that these documents are bound to show was not found, or could not be read."
    yield from gap(reason, unseen, ShownNumber, ShownStatus, ShownRow)

    transformed = (artifact for artifact in Artifact.all(graph) if artifact.transform) if Transform.all(graph) else ()
    yield from gap("The replay that these artifacts declare was not run.", transformed)
    reason = "These withdrawn claims were sought by their words; a paraphrase or a picture would not be found."
    yield from gap(reason, Withdrawal.all(graph))

    cited = {release.mission for release in Release.all(graph)}.difference(bundle.options.missions)
    yield from gap("The mission that it cites was not checked, as its log was not given beside it.", cited)


def _in_the_signing(bundle: Observation) -> Iterator[Gap]:
    graph = bundle.graph
    has_trust = bool(Verifier.all(graph))
    if not has_trust and bundle.inventory.control:
        from relcon.release.lifecycle.layout import approval_paths

        reason = "Approvals were not checked, and lift nothing, without --trust."
        yield from gap(reason, approval_paths(bundle.inventory), Approval)
    if bundle.node.is_verifying:
        personal = "" if bundle.sensitive.seeks_more_than_credentials else " Personal data was not sought."
        yield Gap(f"The scan does not find a secret with no known form and no telling name.{personal}")
        yield Gap("A newer version, or a retraction that the trust file does not list, would not be known.")
    else:
        if Seal.all(graph):
            lacks = () if has_trust else (f"{Attestation.__name__}.signers",)
            reason = "Who sealed this release was not judged; `relcon verify` does that."
            yield Gap(reason, lacks=lacks, proviso="signers not judged")
        required = (demand.type for demand in RequiredApproval.all(graph))
        yield from gap("These required approvals are demanded only by `relcon verify`.", required)
