"""Who vouches for a verified release. Only the signatures that count, as the rules have it, are named."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from relcon.facts.release import Approval, Attestation, Seal
from relcon.facts.release_rules import ReleaseRules
from relcon.model.graph import Graph
from relcon.output.page.values import moment_of, words_of


class Signature(NamedTuple):
    label: str
    lines: list[str]


def signatures_of(graph: Graph) -> list[Signature]:
    rules = ReleaseRules(graph)
    sealers = [_names(seal, rules.releasers(seal)) for seal in Seal.all(graph)]
    approvals = [_told(one, parties) for one in Approval.all(graph) if (parties := rules.parties(one))]
    return [
        Signature("Sealed by", sealers),
        Signature("Approvals", approvals or ["None counts, and none is demanded."]),
    ]


def _names(attestation: Attestation, parties: Collection[str]) -> str:
    return ", ".join(sorted({one.id or "" for one in attestation.signers if one.party in parties}))


def _told(approval: Approval, parties: Collection[str]) -> str:
    parts = (
        words_of(approval.type or "approval"),
        approval.artifact_id and f" of {approval.artifact_id}",
        approval.waived_rule and f" for {approval.waived_rule}",
        f" by {_names(approval, parties)}, as {approval.role}",
        None if approval.issued_at is None else f", dated {moment_of(approval.issued_at)}",
        approval.reason and f": {approval.reason}",
    )
    return "".join(filter(None, parts))
