"""Where a mission stands: who owns it, who holds what, the current state, and what still blocks closure."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from relcon.facts.mission import Execution
from relcon.mission.escalations import open_escalations
from relcon.mission.history import History
from relcon.mission.holdings import holdings
from relcon.mission.recorder import Recorder
from relcon.model.node import name_of, seq_of
from relcon.model.report import Finding
from relcon.model.values import Instant
from relcon.model.version import FORMAT_VERSION


def overview(recorder: Recorder, at: Instant | None) -> dict[str, Any]:
    with recorder.reading() as history:
        rules, end, last, faults = history.rules, history.end, history.last, recorder.kernel.faults
        time = max(at or recorder.time(), (last and last.at) or Instant(0))
        state = {surface: rules.state_at(surface, end) for surface in sorted(rules.known_surfaces(end))}
        standing = {
            "relcon": FORMAT_VERSION,
            "mission_id": history.mission_id,
            "state": history.state,
            "objective": rules.objective_at(end),
            "root_owner": history.root,
            "current_owner": name_of(rules.owner_at(end)),
            "route_mode": rules.mode_at(end),
            "profile": history.profile.identity.id,
            "evidence_gaps": sorted(rules.open_gaps(end)),
            "receipts": len(history.receipts),
            "head": history.head,
            "torn_bytes": recorder.file.torn,
            "grants": list(holdings(history.graph, time).values()),
            "current_state": {surface: digest for surface, digest in state.items() if digest is not None},
            "stages": history.stages(),
            "escalations": open_escalations(recorder, time),
            "unfinished_calls": [_call(history, call) for call in sorted(rules.unfinished_calls(end), key=seq_of)],
        }
        objections = _before_closure(recorder, time) if rules.is_open(end) and not faults else []
        return standing | {
            "before_closure": list(map(_brief, objections)),
            "findings": [finding.to_json() for finding in faults],
        }


def _brief(finding: Finding) -> dict[str, str]:
    return {"code": finding.code, "message": finding.message, "remediation": finding.remediation}


def _call(history: History, call: Execution) -> dict[str, Any]:
    return {
        "id": name_of(call),
        "at": call.at and str(call.at),
        "actor": name_of(call.actor),
        "act": call.act,
        "capability": call.capability,
        "surface": call.surface,
        "arguments": history.written(call).get("arguments"),
        "call_id": call.call_id,
    }


def _before_closure(recorder: Recorder, time: Instant) -> Sequence[Finding]:
    """What the rules say of the best closure that could be written now, so that no second list of conditions exists."""
    rules, end = recorder.history.rules, recorder.history.end
    policy = rules.policy_so_far(end)
    closure = {"receipt_id": "(closure)", "receipt_kind": "closure", "state_transition_policy": policy}
    closers = [name_of(grant.bearer) for grant in sorted(rules.closing_grants(end), key=seq_of)]
    attempts = (
        recorder.objections(closure | {"actor": actor, "unresolved_issues": []}, time)
        for actor in dict.fromkeys([*closers, recorder.history.root])
    )
    return min(attempts, key=len)
