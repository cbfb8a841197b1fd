"""The leases of a harness log, and whether the rules hold each to be in force."""

from __future__ import annotations

from typing import NamedTuple

from relcon.facts.harness import TaskLease
from relcon.facts.harness_rules import HarnessRules
from relcon.model.graph import Graph
from relcon.model.node import subject_of
from relcon.model.values import Instant
from relcon.output.page.network import Faults
from relcon.output.page.values import legible


class Lease(NamedTuple):
    name: str
    holder: str
    origin: str  # from whom, and for what
    reads: list[str]
    writes: list[str]
    resources: list[str]
    expiry: Instant | None
    fate: str  # empty if it is in force
    findings: list[int]


def leases_of(graph: Graph, time: Instant, faults: Faults) -> list[Lease]:
    """Those in force come first."""
    rules, end = HarnessRules(graph), graph.next_seq

    def fate(lease: TaskLease) -> str:
        if rules.is_in_force(lease, time, end):
            return ""
        if rules.is_revoked(lease, end):
            return "revoked"
        if lease.expires_at is None:
            return "never valid"
        return "expired" if lease.expires_at <= time else "ended with its issuer's grant"

    leases = (
        Lease(
            subject_of(lease),
            legible(lease.holder),
            f"from {legible(lease.actor)}, for {legible(lease.purpose)} at {legible(lease.tenant)}",
            list(lease.read_tools),
            list(lease.write_tools),
            list(lease.resources),
            lease.expires_at,
            fate(lease),
            faults.of.get(lease, []),
        )
        for lease in TaskLease.all(graph)
    )
    return sorted(leases, key=lambda lease: bool(lease.fate))
