"""Verifies the graph of a release. Whatever it says of signers and trust is dropped, and observed afresh."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from relcon.facts.figure_rules import figure_counts
from relcon.facts.release import (
    Approval,
    Artifact,
    Attestation,
    Bundle,
    ControlFile,
    FigureAllowance,
    File,
    Mutation,
    Policy,
    Quorum,
    Release,
    RequiredApproval,
    Retraction,
    RuleClass,
    Seal,
    Signer,
    Verifier,
)
from relcon.model.errors import InputError
from relcon.model.graph import Graph
from relcon.model.location import Location
from relcon.model.node import Node, subject_of
from relcon.model.options import Options
from relcon.model.proofs import Parts
from relcon.model.report import Gap, Report
from relcon.model.schema import RC
from relcon.model.version import VERSION
from relcon.profile.compiled import Profile
from relcon.profile.wording import show
from relcon.proofs.comparison import Comparison
from relcon.rdf import terms
from relcon.rdf.lift import Lift
from relcon.rdf.statements import Statements
from relcon.rdf.triples import Triples
from relcon.rdf.verdict import SUBJECT, TRUST
from relcon.release.inventory import digest_of_listing
from relcon.release.lifecycle import attestations, verifier
from relcon.release.lifecycle import statements as signed_texts
from relcon.release.lifecycle.frozen_manifest import frozen_manifest
from relcon.release.lifecycle.layout import SEAL
from relcon.release.lifecycle.relaxations import add_rule_classes
from relcon.release.lifecycle.seal_differences import add_differences
from relcon.trust.signers import Trust
from relcon.validation import judge
from relcon.validation.imported import graph_of, lacking_in

_OBSERVED_AFRESH = (Verifier, Signer, Quorum, FigureAllowance, Attestation, Retraction, Mutation, RuleClass)
# A pin or an approval may rest on these, and only a signed verdict covers them.
_UNSEALED_TERMS = ("policy_file_digest", "extended_policy_digest")
_NOT_SIGNED = ("signers", "misattributed_to")


class Reverified(NamedTuple):
    report: Report
    has_unsealed_policy: bool = False


def reverify_release(
    statements: Statements,
    signed: dict[str, Parts],
    options: Options,
    trust: Trust,
    comparison: Comparison,
    is_vouched_for: bool,
) -> Reverified | None:
    """None if the graph has a seal whose text it does not carry."""
    profile, recorded = graph_of(statements, options.profile, options.at)
    texts = {path: "".join(map(str, parts)).encode() for path, parts in signed.items() if all(parts)}
    if Seal.all(recorded) or SEAL in signed:
        comparison.add_text("the seal", SEAL in texts)
        if SEAL not in texts:
            return None

    # 1. The facts about the content, on the verifier's terms.
    _, graph = graph_of(_content_only(statements, recorded, profile, is_vouched_for), options.profile, options.at)
    bundle = _the_bundle(graph, statements.path)

    # 2. The verifier's trust, the seal and the approvals, as if they were read in the bundle.
    signers = verifier.add_trust(graph, bundle, profile, trust)
    seal = attestations.add_seal(graph, bundle, texts.__getitem__, signers) if SEAL in texts else None
    for path in sorted(texts.keys() - {SEAL}):
        attestations.add_approval(graph, bundle, path, texts.__getitem__, signers, mask=str)
    if withheld := tuple(sorted(signed.keys() - texts.keys())):
        comparison.gaps.append(
            Gap("These approvals hold sensitive text, so the graph lacks them and they do not count.", withheld)
        )
    files = {str(file.path): str(file.sha256) for file in File.all(graph)}
    if seal is not None:
        add_differences(graph, seal, files, {str(one.file.path): one for one in Artifact.all(graph) if one.file})
    add_rule_classes(graph, bundle, profile)

    # 3. The rules of a release judge that.
    read_afresh = (Approval.__name__, f"{Attestation.__name__}.signers")
    lacks = tuple(name for name in lacking_in(statements) if name not in read_afresh)
    gaps = [Gap("The exporter could not read all of the bundle.", lacks=lacks)] if lacks else []
    release = next(iter(Release.all(graph)), None)
    judgement = judge(profile, graph, subject_of(release or bundle), options.validator, gaps)

    # 4. Each fact that a signature covers is set beside the signed text.
    has_unsealed_policy = seal is not None and seal.policy_sha256 != bundle.policy_digest
    comparison.add(
        "content_digest", "the list of files", bundle.content_digest, digest_of_listing(sorted(files), files)
    )
    _compare_attestations(comparison, recorded, graph, withheld)
    _compare_signers(comparison, recorded, graph, trust, is_same_trust=statements.values(TRUST) == [trust.digest])
    # Other files, another policy and an unknown key are findings of their own, and explain any other difference.
    if seal and seal.files == files and not has_unsealed_policy and any(one.signers for one in Seal.all(graph)):
        _compare_manifest(comparison, graph, profile, seal)
        comparison.add("subject", "the seal", statements.values(SUBJECT), [seal.manifest.get("id")])
        comparison.add_unfounded_provenance(recorded, "the seal")

    details = {
        "figures": figure_counts(graph),
        "cited_mission": release and release.mission,
        "content_digest": bundle.content_digest,
    }
    return Reverified(judgement.report(statements.path, details=details), has_unsealed_policy)


def _the_bundle(graph: Graph, path: str) -> Bundle:
    if len(bundles := Bundle.all(graph)) != 1:
        raise InputError(f"it describes {len(bundles)} bundles, and an export describes one", Location(path))
    return bundles[0]


def _content_only(statements: Statements, recorded: Graph, profile: Profile, is_vouched_for: bool) -> Statements:
    lift = Lift(recorded)
    dropped = {lift.terms[node] for node in _about_signing(recorded)}
    bundle = lift.terms[_the_bundle(recorded, statements.path)]
    reset = {f"<{RC}{field}>" for field in ("is_verifying", "profiles", *(() if is_vouched_for else _UNSEALED_TERMS))}
    kept = Triples(statements.path, statements.base)
    kept.locate = statements.triples.locate
    kept.subjects = {subject: mark for subject, mark in statements.triples.subjects.items() if subject not in dropped}
    for subject, predicate, value in statements.triples:
        if subject not in dropped and not (subject == bundle and predicate in reset):
            kept.add(subject, predicate, value)
    kept.add(bundle, f"<{RC}is_verifying>", terms.value_term(True))
    for name in profile.lineage:
        kept.add(bundle, f"<{RC}profiles>", terms.literal(name))
    return Statements(kept, kept.base)


def _about_signing(graph: Graph) -> Iterator[Node]:
    of_policy = {demand for policy in Policy.all(graph) for demand in policy.approvals}
    yield from (node for kind in _OBSERVED_AFRESH for node in kind.all(graph))
    yield from (demand for demand in RequiredApproval.all(graph) if demand not in of_policy)
    yield from (file for file in ControlFile.all(graph) if file.nature == "approval")
    yield from (approval.scope for approval in Approval.all(graph) if approval.scope)
    yield from (signer.scope for signer in Signer.all(graph) if signer.scope)


def _compare_attestations(comparison: Comparison, recorded: Graph, graph: Graph, withheld: tuple[str, ...]) -> None:
    """An export that was made without a trust file carries approvals that it has no node for."""

    def stated(attestation: Attestation) -> dict[str, Any]:
        fields = (field for field in attestation._kind.fields.values() if field.name not in _NOT_SIGNED)
        said = {field.name: show(getattr(attestation, field.attribute)) for field in fields}
        scope = attestation.scope if isinstance(attestation, Approval) else None
        return said | {"scope": scope and f"{scope.decision}/{scope.release}"}

    genuine = {attestation.path: stated(attestation) for attestation in Attestation.all(graph)}
    for attestation in Attestation.all(recorded):
        if attestation.path not in withheld:
            comparison.add(str(attestation.path), "its envelope", stated(attestation), genuine.get(attestation.path))


def _compare_signers(comparison: Comparison, recorded: Graph, graph: Graph, trust: Trust, is_same_trust: bool) -> None:
    """Another trust file may well call a key by another name. The same one cannot."""
    made = {one.path: {signer.key_id for signer in one.signers} for one in Attestation.all(graph)}
    names: dict[str | None, set[str]] = {}
    for entry in trust.signers:
        names.setdefault(entry.key.id, set()).add(entry.id)
    for attestation in (one for one in Attestation.all(recorded) if one.path in made):
        for signer in (one for one in attestation.signers if one.key_id in names):
            if signer.key_id not in made[attestation.path]:
                comparison.add(f"{attestation.path}.signers", "its envelope", signer.id, None)
    for signer in Signer.all(recorded):
        if signer.id not in (known := names.get(signer.key_id, {signer.id})):
            if is_same_trust:
                comparison.add("a signer's id", "the trust file", signer.id, show(known))
            else:
                comparison.remarks.append(f"The graph says `{signer.id}` for the key that you trust as {show(known)}.")


def _compare_manifest(comparison: Comparison, graph: Graph, profile: Profile, seal: signed_texts.Seal) -> None:
    releases = Release.all(graph)
    is_whole = len(releases) == 1 and releases[0].artifacts
    manifests = [frozen_manifest(graph) if is_whole else {}, seal.manifest]
    if (seal.profile["sha256"], seal.validator) == (profile.identity.sha256, f"relcon {VERSION}"):
        comparison.add("figures", "the seal", seal.figures and figure_counts(graph), seal.figures)
    else:  # other readers and rules may find other links
        manifests = list(map(_without_findings, manifests))
    comparison.add("manifest", "the seal", *manifests)

    declared = {node for release in releases for node in _embedded_in(release)}
    for node in graph:
        if node._kind.id_field and not node._kind.observed and node not in declared:
            comparison.add(node._kind.name, "the seal", subject_of(node), None)
    for artifact in Artifact.all(graph):
        comparison.add(f"{subject_of(artifact)}.name", "the seal", subject_of(artifact), artifact.id)
        if artifact.file:
            comparison.add(f"{subject_of(artifact)}.file", "the seal", artifact.file.sha256, artifact.digest)


def _without_findings(manifest: dict[str, Any]) -> dict[str, Any]:
    entries = manifest.get("artifacts", ())
    kept = [{key: value for key, value in entry.items() if key not in ("links", "inputs")} for entry in entries]
    return manifest | {"artifacts": kept}


def _embedded_in(node: Node) -> Iterator[Node]:
    yield node
    for field in node._kind.fields.values():
        if field.embedded and (value := getattr(node, field.attribute)):
            for member in value if field.many else (value,):
                yield from _embedded_in(member)
