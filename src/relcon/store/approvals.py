"""Each approval that any load has seen, and whether it counts.

The rules decided that when it was loaded. This reads their answer, puts it into words, and applies the clock.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from relcon.model.values import Instant
from relcon.store.backend import Backend
from relcon.store.history import History, Load
from relcon.store.reading import Answer, Facts, select

_STATED = (
    "type",
    "role",
    "artifact_id",
    "digest",
    "issued_at",
    "expires_at",
    "reason",
    "waived_rule",
    "waived_subject",
)
_OF_SIGNERS = ("signers", "id", "party", "roles", "revoked")
_FIELDS = (*_STATED, *_OF_SIGNERS, "path", "scope", "decision", "release", "resultApproval", "resultParty")
# The warnings which say that an approval counts for nothing. Any error about its file says so too.
_DISCOUNTING = ("spare_approval_", "waiver_is_within_bounds")
_FINDINGS = """SELECT ?rule ?code ?status ?subject ?message ?path {{ GRAPH <{graph}> {{
  <{graph}/report> sh:result ?result .
  ?result rc:resultPredicate ?rule ; rc:resultCode ?code ; rc:resultStatus ?status ; rc:resultSubject ?subject ;
    sh:resultMessage ?message .
  OPTIONAL {{ ?result rc:sourcePath ?path }}
}} }}"""


class _Sighting(NamedTuple):
    """One approval in one load."""

    load: Load
    facts: Facts
    node: str
    findings: list[Answer]

    def said(self, field: str) -> Any:
        return self.facts.one(self.node, field)

    @property
    def signers(self) -> list[str]:
        return self.facts.all(self.node, "signers")


class Approvals:
    def __init__(self, store: Backend, history: History, at: Instant) -> None:
        self._store, self._history, self._at = store, history, at
        rows = select(store, "SELECT DISTINCT ?graph ?node { GRAPH ?graph { ?node a rc:Approval } }")
        self._nodes: dict[str, list[str]] = {}
        for row in rows:
            self._nodes.setdefault(row["graph"], []).append(row["node"])

    def of(self, content: str) -> Iterator[Answer]:
        """A row for each approval and signer."""
        sightings: dict[tuple[Any, ...], list[_Sighting]] = {}
        for sighting in self._sightings(self._history.by_content[content]):
            sightings.setdefault(tuple(map(sighting.said, ("path", *_STATED))), []).append(sighting)
        for same in sightings.values():
            best = _best(same)
            rows = [self._row(best, signer) for signer in best.signers] or [self._row(best, None)]
            # One id may have several entries in the trust file, and one that counts is enough.
            yield from {(row["signer"], row["claimed_signer"]): row for row in sorted(rows, key=_counts)}.values()

    def _sightings(self, loads: Iterable[Load]) -> Iterator[_Sighting]:
        for load in loads:
            if nodes := self._nodes.get(load.graph):
                facts = Facts(self._store, load.graph, _FIELDS)
                findings = list(select(self._store, _FINDINGS.format(graph=load.graph)))
                yield from (_Sighting(load, facts, node, findings) for node in nodes)

    def _row(self, sighting: _Sighting, signer: str | None) -> Answer:
        load, facts, said = sighting.load, sighting.facts, sighting.said
        name, why_not = facts.one(signer, "id"), self._why_not(sighting, signer)
        lifted = (finding for finding in sighting.findings if finding["status"] == "waived")
        return self._history.columns(load) | {
            **{field: said(field) for field in ("type", "role", "digest", "issued_at", "expires_at", "reason")},
            "signer": name if load.trust else None,
            "claimed_signer": None if load.trust else name,
            "artifact": said("artifact_id"),
            "decision_scope": facts.one(said("scope"), "decision"),
            "release_scope": facts.one(said("scope"), "release"),
            "counts": why_not is None,
            "why_not": why_not,
            "judged_at": load.at,
            "rule": said("waived_rule"),
            "subject": said("waived_subject"),
            "has_lifted": any(
                one["subject"] == said("waived_subject") and said("waived_rule") in (one["rule"], one["code"])
                for one in lifted
            ),
        }

    def _why_not(self, sighting: _Sighting, signer: str | None) -> str | None:
        facts, role = sighting.facts, sighting.said("role")
        if sighting.load.trust is None:
            return "it was imported, and its signature was not checked"
        if signer is not None:
            if facts.one(signer, "revoked") is not False:
                return "the key is revoked"
            if self._has_passed(facts.one(signer, "expires_at")):
                return "the key has expired"
            if role not in facts.all(signer, "roles"):
                return f"the signer does not hold the role {role}"
        for finding in sighting.findings:
            is_fault = finding["status"] == "error" or finding["rule"].startswith(_DISCOUNTING)
            if is_fault and finding.get("path") == sighting.said("path"):
                return str(finding["message"])
        if signer is None:
            return "no key of the trust file signed it"
        if sighting.load.made == "imported" and not sighting.load.conforms:
            return "it was imported from a graph that does not verify"
        if self._has_passed(sighting.said("expires_at")):
            return "it has expired"
        for result in facts.holders("resultApproval", sighting.node):
            if facts.one(signer, "party") not in facts.all(result, "resultParty"):
                return "this signer's signature did not count when it was loaded"
        return None

    def _has_passed(self, time: Any) -> bool:
        return time is not None and not (isinstance(time, Instant) and self._at < time)


def _best(sightings: list[_Sighting]) -> _Sighting:
    """The latest word of a trust file. A copy that has lost its signatures takes nothing from one that had them."""
    latest = max(reversed(sightings), key=lambda one: (one.load.trust is not None, one.load.made != "imported"))
    signed = [one for one in sightings if one.signers and one.load.trust == latest.load.trust]
    return latest if latest.signers or not signed else signed[-1]


def _counts(row: Answer) -> bool:
    return bool(row["counts"])
