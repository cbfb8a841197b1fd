"""Sign an approval of a bundle, or of one of its artifacts."""

from __future__ import annotations

import os
from hashlib import sha256
from typing import NamedTuple

from relcon.facts.release import Artifact, Escalation, Mutation, Release
from relcon.facts.release_rules import ReleaseRules
from relcon.model.errors import InputError, UsageError, did_you_mean
from relcon.model.graph import Graph
from relcon.model.location import Location
from relcon.model.node import present
from relcon.model.options import Options
from relcon.model.values import Instant
from relcon.release.hashing import Progress
from relcon.release.lifecycle.durable import replace_file
from relcon.release.lifecycle.keyring import keys_for
from relcon.release.lifecycle.layout import APPROVALS, SEAL
from relcon.release.lifecycle.relaxations import relaxation_of
from relcon.release.lifecycle.seal_differences import observe_seal_alone
from relcon.release.lifecycle.statements import Approval, envelope_bytes
from relcon.release.lifecycle.verifier import demand_approval_type, demand_scope
from relcon.release.observation import Observation
from relcon.release.observe import observe_bundle, record_terms
from relcon.trust.keys import Passphrase


class Request(NamedTuple):
    """What the signer says. relcon adds the digests."""

    type: str
    role: str
    artifact: str | None = None
    scope: str | None = None  # DECISION/RELEASE
    expires_at: Instant | None = None
    reason: str | None = None
    rule: str | None = None
    subject: str | None = None


def approve(
    folder: str,
    request: Request,
    key_path: str,
    options: Options,
    *,
    passphrase: Passphrase = None,
    progress: Progress | None = None,
) -> str:
    """Returns the path of the approval. The bundle need not conform: an approval may be just what it lacks."""
    (key,) = keys_for(folder, [key_path], passphrase)
    if request.expires_at is not None and request.expires_at <= options.at:
        raise UsageError(f"the approval would expire at {request.expires_at}, which has passed")
    if any(not text.strip() for text in request if isinstance(text, str)):
        raise UsageError("an option of the approval was given as empty text")
    with observe_bundle(folder, options, progress) as bundle:
        graph = bundle.graph
        demand_approval_type(graph, request.type)
        if SEAL in bundle.inventory.control:
            _refuse_broken_seal(bundle)
        if request.reason and bundle.sensitive.mask(request.reason) != request.reason:
            raise UsageError("the reason holds sensitive text, and an approval is published with the release")
        artifact = _artifact(graph, request.artifact)
        subject = _waived_subject(bundle, request)
        release = next(iter(Release.all(graph)), None)
        approval = Approval(
            bundle.content_digest if artifact is None else present(artifact.digest),
            request.type,
            request.role,
            *_scope(graph, request, artifact),
            policy_sha256=bundle.policy.digest,
            issued_at=str(options.at),
            release=release.id if release else None,
            version=release.version if release else None,
            artifact=request.artifact,
            expires_at=None if request.expires_at is None else str(request.expires_at),
            reason=request.reason,
            waived_rule=request.rule,
            waived_subject=subject,
        )
    # Giving the same approval again replaces the stale one, and no one else's.
    slot = sha256(repr((key.public.id, request.role, request.artifact, request.rule, subject)).encode()).hexdigest()
    relative = f"{APPROVALS}/{request.type}-{slot[:16]}.json"
    replace_file(folder, relative, lambda: envelope_bytes(approval.envelope().signed_by([key])))
    return os.path.join(folder, relative)


def _refuse_broken_seal(bundle: Observation) -> None:
    """The signer would take these bytes for the frozen ones."""
    record_terms(bundle, is_verifying=False)
    is_readable = observe_seal_alone(bundle) is not None
    changed = [present(change.path) for change in Mutation.all(bundle.graph)]
    if changed or not is_readable:
        more = f" and {len(changed) - 1:,} more" if len(changed) > 1 else ""
        cause = f"differs from its seal in {changed[0]}{more}" if changed else "has a damaged seal"
        remedy = f"restore it, freeze it again, or remove {SEAL} to approve it as it is now"
        raise UsageError(bundle.sensitive.mask(f"{cause}, so nothing was signed; {remedy}"), Location(bundle.path))


def _artifact(graph: Graph, name: str | None) -> Artifact | None:
    if name is None:
        return None
    if (artifact := Artifact.find(graph, name)) is None:
        names = [one.id for one in Artifact.all(graph) if one.id]
        raise UsageError(f"this release has no artifact `{name}`{did_you_mean(name, names)}")
    if artifact.digest is None:
        raise InputError(f"`{name}` has no bytes to approve: its path leads to no file")
    return artifact


def _waived_subject(bundle: Observation, request: Request) -> str | None:
    """Refuses at once a waiver that could never lift anything."""
    if request.type != "waiver":
        if request.rule or request.subject:
            raise UsageError("--rule and --subject belong to --type waiver")
        return None
    if not (request.rule and request.reason and request.expires_at and bool(request.subject) != bool(request.artifact)):
        raise UsageError("a waiver needs --rule, --reason, --expires, and one of --artifact and --subject")
    if (relaxation := relaxation_of(bundle.profile, request.rule)) in ("hard", "unknown"):
        soft = sorted(rule.name for rule in bundle.profile.rules.values() if rule.relaxation != "hard")
        raise UsageError(f"the rule `{request.rule}` is {relaxation}; those that can be waived are {', '.join(soft)}")
    return request.subject or request.artifact


def _scope(graph: Graph, request: Request, artifact: Artifact | None) -> tuple[str, str]:
    if request.scope is not None:
        decision, slash, release = request.scope.partition("/")
        if not slash:
            raise UsageError("write the scope as DECISION/RELEASE, such as project/public_publication")
        demand_scope(graph, decision, release)
        return decision, release
    rules = ReleaseRules(graph)
    if request.type != "scope_escalation":
        return present(rules.least_decision_scope(artifact)), present(rules.least_release_scope(artifact))
    scopes = [
        escalation.scope
        for escalation in Escalation.all(graph)
        if escalation.scope and escalation.role == request.role and artifact in (None, escalation.output)
    ]
    if not scopes:
        about = f" with the output `{request.artifact}`" if artifact else ""
        raise UsageError(f"the policy declares no escalation{about} for the role `{request.role}`")
    for widest in scopes:
        if all(rules.within_scope(scope, widest) for scope in scopes):
            return present(widest.decision), present(widest.release)
    raise UsageError("no one of these escalations has a scope that covers the others; give --scope")
