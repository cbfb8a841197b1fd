"""The verifier's trust, as nodes of a release's graph."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from relcon.facts.release import (
    Approval,
    Artifact,
    Bundle,
    FigureAllowance,
    Quorum,
    RequiredApproval,
    Scope,
    Signer,
    Verifier,
)
from relcon.facts.release_rules import ReleaseRules
from relcon.model.errors import InputError, did_you_mean
from relcon.model.graph import Graph
from relcon.model.location import Place, locate
from relcon.model.node import Node
from relcon.model.schema import Kind
from relcon.release.lifecycle.layout import refuse_inside
from relcon.trust.trust_file import trust_from

if TYPE_CHECKING:
    from relcon.profile.compiled import Profile
    from relcon.release.lifecycle.retractions import Retractions
    from relcon.release.observation import Observation
    from relcon.trust.keys import PublicKey
    from relcon.trust.signers import Trust


class Signers(NamedTuple):
    is_given: bool
    keys: list[PublicKey]
    by_key: dict[str, list[Signer]]  # the entries of the trust file, by the id of their key
    retractions: Retractions | None = None


def demand_approval_type(graph: Graph, type: str, place: Place = None) -> None:
    _demand_known(RequiredApproval.kind_in(graph), "type of approval", place, type=type)


def demand_scope(graph: Graph, decision: str | None, release: str | None, place: Place = None) -> None:
    _demand_known(Scope.kind_in(graph), "decision scope", place, decision=decision)
    _demand_known(Scope.kind_in(graph), "release scope", place, release=release)


def _demand_known(kind: Kind, what: str, place: Place, **fields: str | None) -> None:
    """Refuse a word that the profile does not have for that field."""
    for field, value in fields.items():
        if value not in (known := kind.fields[field].values or ()):
            hint = did_you_mean(value or "", known) or f"; choose from {', '.join(known)}"
            raise InputError(f"`{value}` is not a {what}{hint}", locate(place, field))


def add_scope(graph: Graph, decision: str | None, release: str | None, place: Place, owner: Node) -> Scope:
    demand_scope(graph, decision, release, place)
    return Scope.add(graph, place, owner, decision=decision, release=release)


def artifact_with_id(graph: Graph, id: str | None) -> Artifact | None:
    """In an imported graph a node is found by its IRI, and not by its id."""
    return next((artifact for artifact in Artifact.all(graph) if id is not None and artifact.id == id), None)


def observe_trust(bundle: Observation) -> Signers:
    if (trust := trust_from(bundle.options)) is None:
        return Signers(False, [], {})
    refuse_inside(bundle.inventory.root, trust.files, "trust must come from the verifier, so keep your own copy")
    return add_trust(bundle.graph, bundle.node, bundle.profile, trust)


def add_trust(graph: Graph, owner: Bundle, profile: Profile, trust: Trust) -> Signers:
    trust.record_in(graph)
    graph.proofs.parties = lambda: {approval: ReleaseRules(graph).parties(approval) for approval in Approval.all(graph)}
    digest = profile.identity.sha256
    Verifier.add(
        graph, trust.pins_place, owner, profile_digest=digest, pinned_policy=trust.policy, pinned_profile=trust.profiles
    )
    for role, needed, place in trust.thresholds:
        Quorum.add(graph, place, owner, role=role, count=needed)
    for status, most, place in trust.figures:
        FigureAllowance.add(graph, place, owner, status=status, count=most)
    for pin in trust.approvals:
        demand_approval_type(graph, pin.type, pin.place)
        artifact = artifact_with_id(graph, pin.artifact) or pin.artifact
        RequiredApproval.add(graph, pin.place, owner, type=pin.type, role=pin.role, artifact=artifact, count=pin.needed)

    parties = trust.parties()
    by_key: dict[str, list[Signer]] = {}
    for signer in trust.signers:
        scope = None
        if signer.decision_scope is not None:
            scope = add_scope(graph, signer.decision_scope, signer.release_scope, (signer.place, "scope"), owner)
        node = Signer.add(
            graph,
            signer.place,
            owner,
            id=signer.id,
            party=parties[signer.id],
            key_id=signer.key.id,
            roles=list(signer.roles),
            scope=scope,
            expires_at=signer.expires_at,
            revoked=signer.revoked,
        )
        by_key.setdefault(signer.key.id, []).append(node)
    if not trust.retractions:
        return Signers(True, trust.keys(), by_key)
    from relcon.release.lifecycle.retractions import Retractions

    return Signers(True, trust.keys(), by_key, Retractions(graph, owner, trust, by_key))
