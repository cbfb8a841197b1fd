"""Reads `.relcon/`: the seal, the approvals, who signed each, and whatever else lies there."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypedDict

from relcon.facts.release import Approval, Bundle, ControlFile, Seal, Signer
from relcon.files.writing import SCRATCH_NAME
from relcon.model.errors import InputError, LimitError
from relcon.model.graph import Graph
from relcon.model.location import Location
from relcon.model.values import Instant
from relcon.release.lifecycle import statements
from relcon.release.lifecycle.exported import parts_to_export
from relcon.release.lifecycle.layout import SEAL, approval_paths
from relcon.release.lifecycle.statements import parse_envelope
from relcon.release.lifecycle.verifier import Signers, add_scope, artifact_with_id, demand_approval_type
from relcon.release.observation import Observation
from relcon.trust.dsse import Envelope, MalformedError

Read = Callable[[str], bytes]  # gives the file at a path of the bundle


class _Signatures(TypedDict):
    path: str
    signers: list[Signer]
    misattributed_to: list[Signer]


def observe_seal(bundle: Observation, signers: Signers) -> statements.Seal | None:
    """What the seal states, if there is one that can be read."""
    if SEAL not in bundle.inventory.control:
        return None
    return add_seal(bundle.graph, bundle.node, partial(_read_and_keep, bundle), signers, bundle.inventory.digests)


def observe_approvals(bundle: Observation, signers: Signers) -> None:
    read = partial(_read_and_keep, bundle)
    for path in approval_paths(bundle.inventory):
        if signers.is_given:
            add_approval(bundle.graph, bundle.node, path, read, signers, bundle.sensitive.mask)
        else:
            with suppress(LimitError):
                read(path)


def observe_strays(bundle: Observation) -> None:
    for path in sorted(bundle.inventory.control.keys() - {SEAL, *approval_paths(bundle.inventory)}):
        nature = "scratch" if re.fullmatch(SCRATCH_NAME, path.rpartition("/")[2]) else "stray"
        _add_control_file(bundle.graph, bundle.node, path, nature)


def add_seal(
    graph: Graph, bundle: Bundle, read: Read, signers: Signers, files: dict[str, str] | None = None
) -> statements.Seal | None:
    with _recording_damage(graph, bundle, SEAL, "seal"):
        envelope = parse_envelope(read(SEAL))
        seal, signatures = statements.Seal.read(envelope, files), _signatures(SEAL, envelope, signers)
        policy, profile = seal.policy_sha256, seal.profile["id"]
        Seal.add(graph, Location(SEAL), bundle, policy_digest=policy, profile_id=profile, **signatures)
        return seal
    return None


def add_approval(
    graph: Graph, bundle: Bundle, path: str, read: Read, signers: Signers, mask: Callable[[str], str]
) -> None:
    with _recording_damage(graph, bundle, path, "approval"):
        _add_approval(graph, bundle, path, parse_envelope(read(path)), signers, mask)


def _read_and_keep(bundle: Observation, path: str) -> bytes:
    data = bundle.inventory.read(path)
    bundle.graph.proofs.signed[path] = partial(parts_to_export, data, path == SEAL, bundle.sensitive)
    return data


@contextmanager
def _recording_damage(graph: Graph, bundle: Bundle, path: str, nature: str) -> Iterator[None]:
    try:
        yield
    except MalformedError as error:
        _add_control_file(graph, bundle, path, nature, str(error))
    except LimitError:
        _add_control_file(graph, bundle, path, nature, "it is too large")


def _add_control_file(graph: Graph, bundle: Bundle, path: str, nature: str, problem: str | None = None) -> None:
    owner, name = (bundle, None) if nature == "seal" else (None, path)
    ControlFile.add(graph, Location(path), owner, _name=name, path=path, nature=nature, problem=problem)


def _signatures(path: str, envelope: Envelope, signers: Signers) -> _Signatures:
    made = list(zip(envelope.signatures, envelope.signing_keys(signers.keys), strict=True))
    genuine = sorted({key.id for _, key in made if key is not None})
    named = sorted({signature.keyid for signature, key in made if key is None})
    return {
        "path": path,
        "signers": [signer for key_id in genuine for signer in signers.by_key[key_id]],
        "misattributed_to": [signer for key_id in named for signer in signers.by_key.get(key_id, ())],
    }


def _add_approval(
    graph: Graph, bundle: Bundle, path: str, envelope: Envelope, signers: Signers, mask: Callable[[str], str]
) -> None:
    place = Location(path)
    approval = statements.Approval.read(envelope)
    artifact = artifact_with_id(graph, approval.artifact)
    owner = artifact or bundle
    try:
        demand_approval_type(graph, approval.type)
        scope = add_scope(graph, approval.decision_scope, approval.release_scope, place, owner)
    except InputError:
        raise MalformedError("its type or its scope is not one that this profile has") from None
    node = Approval.add(
        graph,
        place,
        owner,
        type=approval.type,
        role=approval.role,
        scope=scope,
        policy_digest=approval.policy_sha256,
        release_id=approval.release,
        release_version=approval.version,
        artifact_id=approval.artifact,
        artifact=artifact,
        digest=approval.sha256,
        issued_at=Instant.parse(approval.issued_at),
        expires_at=Instant.parse(approval.expires_at) if approval.expires_at else None,
        reason=approval.reason and mask(approval.reason),
        waived_rule=approval.waived_rule,
        waived_subject=approval.waived_subject,
        **_signatures(path, envelope, signers),
    )
    if signers.retractions:
        signers.retractions.add_those_of(node, envelope)
