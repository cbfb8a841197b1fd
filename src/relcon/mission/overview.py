"""Where a mission stands: who owns it, who holds what, the current state, and what still blocks closure."""

from __future__ import annotations

from typing import Any

from relcon.mission.history import History
from relcon.mission.kernel import Kernel
from relcon.model.node import Node, subject_of
from relcon.model.report import Finding
from relcon.model.values import Instant
from relcon.model.version import FORMAT_VERSION
from relcon.profile.native import function


def overview(kernel: Kernel, at: Instant | None) -> dict[str, Any]:
    with kernel.lock:
        kernel.refresh()
        history, members = kernel.history, kernel.history.graph.members
        intake = history.ask("intake_at")
        times = [receipt.at for receipt in history.receipts[-1:] if receipt.at is not None]
        time = max([kernel.time(at), *times])
        grants = [grant for grant in members["Grant"] if history.ask("is_live", grant, time)]
        surfaces = {node.surface for node in members["SurfaceState"] + members["StateDelta"]} - {None}
        state = {surface: history.ask("state_at", surface) for surface in sorted(surfaces)}
        can_close = intake is not None and history.state == "open" and not kernel.faults
        return {
            "relcon": FORMAT_VERSION,
            "mission_id": history.mission_id,
            "state": history.state,
            "objective": history.ask("objective_at"),
            "root_owner": _name(intake and intake.root_owner),
            "current_owner": _name(history.ask("owner_at")),
            "route_mode": history.ask("mode_at"),
            "receipts": len(history.receipts),
            "head": history.head,
            "torn_bytes": kernel.file.torn,
            "grants": [_holding(history, grant) for grant in grants],
            "current_state": {surface: digest for surface, digest in state.items() if digest is not None},
            "stages": history.stages(),
            "escalations": [
                {"refusal": _name(f), "bearer": _name(f.bearer or f.actor), "act": f.act, "capability": f.capability}
                for f in members["Refusal"]
                if history.ask("is_pending", f, time)
            ],
            "before_closure": list(map(_brief, _before_closure(kernel, time))) if can_close else [],
            "findings": [finding.to_json() for finding in kernel.faults],
        }


def _name(node: Node | None) -> str | None:
    return None if node is None else subject_of(node)


def _brief(finding: Finding) -> dict[str, str]:
    return {"code": finding.code, "message": finding.message, "remediation": finding.remediation}


def _holding(history: History, grant: Node) -> dict[str, Any]:
    def derived(field: str) -> Any:
        return function(history.graph, f"Grant.{field}")(grant)

    expiry = derived("expiry")
    return {
        "grant": _name(grant),
        "bearer": _name(grant.bearer),
        "relation": grant.relation,
        "from": _name(grant.actor),
        "granted_by": _name(grant.granted_by),
        "allowed_acts": [act for act in grant.allowed_acts if act not in grant.denied_acts],
        "denied_acts": list(grant.denied_acts),
        "capabilities": list(grant.capabilities),
        "approval_required": sorted(derived("gated")),
        "expires_at": expiry and str(expiry),
    }


def _before_closure(kernel: Kernel, time: Instant) -> list[Finding]:
    """What the rules say of the best closure that could be written now, so that no second list of conditions exists."""
    members = kernel.history.graph.members
    policy = "accepted" if members["StateDelta"] else "rejected" if members["NonPromotion"] else "no_mutation"
    closers = [grant.bearer for grant in members["Grant"] if grant.relation == "closure_authority"]
    closure = {"receipt_id": "(closure)", "receipt_kind": "closure", "state_transition_policy": policy}
    attempts = (
        kernel.objections(closure | {"actor": _name(actor), "unresolved_issues": []}, time)
        for actor in dict.fromkeys([*closers, members["Intake"][0].root_owner])
    )
    return min(attempts, key=len)
