"""The verifier's trust, as nodes of a release's graph."""

from __future__ import annotations

from typing import TYPE_CHECKING

from relcon.model.errors import InputError, did_you_mean
from relcon.model.graph import Graph
from relcon.model.location import Place, locate
from relcon.model.node import Node
from relcon.release.lifecycle.layout import refuse_inside
from relcon.trust.signers import Trust

if TYPE_CHECKING:
    from relcon.release.observation import Observation


def demand_known(graph: Graph, kind: str, field: str, value: str | None, place: Place = None) -> None:
    """Refuse a word that the profile does not have for that field."""
    known = graph.schema[kind].fields[field].values or ()
    if value not in known:
        hint = did_you_mean(value or "", known) or f"; choose from {', '.join(known)}"
        what = f"{field} scope" if kind == "Scope" else "type of approval"
        raise InputError(f"`{value}` is not a {what}{hint}", locate(place, field))


def add_scope(graph: Graph, decision: str | None, release: str | None, place: Place, owner: Node) -> Node:
    demand_known(graph, "Scope", "decision", decision, place)
    demand_known(graph, "Scope", "release", release, place)
    return graph.add("Scope", {"decision": decision, "release": release}, place, owner)


def observe_verifier(bundle: Observation, trust: Trust) -> dict[str, list[Node]]:
    """Returns the Signer nodes by the id of their key."""
    refuse_inside(bundle.inventory.root, trust.files, "trust must come from the verifier, so keep your own copy")
    graph, owner = bundle.graph, bundle.node
    pins = {"pinned_policy": trust.policy, "pinned_profile": trust.profiles}
    graph.add("Verifier", {"profile_digest": bundle.profile.identity.sha256, **pins}, trust.pins_place, owner)
    for role, needed, place in trust.thresholds:
        graph.add("Quorum", {"role": role, "count": needed}, place, owner)
    for pin in trust.approvals:
        demand_known(graph, "RequiredApproval", "type", pin.type, pin.place)
        demand = {"type": pin.type, "role": pin.role, "artifact": pin.artifact, "count": pin.needed}
        graph.add("RequiredApproval", demand, pin.place, owner)

    parties = trust.parties()
    by_key: dict[str, list[Node]] = {}
    for signer in trust.signers:
        fields = {
            "id": signer.id,
            "party": parties[signer.id],
            "key_id": signer.key.id,
            "roles": list(signer.roles),
            "scope": None
            if signer.decision_scope is None
            else add_scope(graph, signer.decision_scope, signer.release_scope, (signer.place, "scope"), owner),
            "expires_at": signer.expires_at,
            "revoked": signer.revoked,
        }
        by_key.setdefault(signer.key.id, []).append(graph.add("Signer", fields, signer.place, owner))
    return by_key
