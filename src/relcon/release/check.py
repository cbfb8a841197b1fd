"""Checks or verifies a bundle. Both take the same steps, and each step only adds facts for the rules to judge."""

from typing import Any, NamedTuple

from relcon.facts.figure_rules import figure_counts
from relcon.facts.release import Approval, Policy, Relaxation, Release, Withdrawal
from relcon.model.judgement import Judgement
from relcon.model.options import Options
from relcon.model.report import Report
from relcon.release.accounting.account import Account
from relcon.release.accounting.observe import record_figures
from relcon.release.coverage import checked_in, gaps_in
from relcon.release.hashing import Progress
from relcon.release.observation import Observation
from relcon.release.observe import observe_bundle, record_terms
from relcon.release.opening import inner_manifests
from relcon.release.standing import Standing, standing_of
from relcon.release.texts import Texts
from relcon.validation import judge


class Appraisal(NamedTuple):
    """All that is known of a judged bundle. A command acts on it, and then builds its report."""

    judgement: Judgement
    digest: str
    standing: Standing
    checked: dict[str, int]
    details: dict[str, Any]
    account: Account

    @property
    def publishable(self) -> bool:
        return self.standing.state == "verified"

    def report(self, path: str, *remarks: str, state: str | None = None, **details: Any) -> Report:
        """`state` is given by a command that has just moved the release on."""
        return self.judgement.report(
            path,
            digest=self.digest,
            state=state or self.standing.state,
            publishable=self.publishable,
            checked=self.checked,
            remarks=remarks,
            details=self.details | details,
            texts=Texts(self.account.documents, self.account.bundle.sensitive),
        )


def check_bundle(path: str, options: Options, progress: Progress | None = None) -> Report:
    """Judge a folder, a manifest in its folder, or a ZIP or tar archive."""
    with observe_bundle(path, options, progress) as bundle:
        return appraise(bundle).report(path)


def appraise(bundle: Observation, *, with_seal: bool = True) -> Appraisal:
    """The content has been observed: each file was read once, and its digest is that of the bytes that were parsed.

    `with_seal` is false for a command that is about to replace the seal, or to leave it behind.
    """
    options, graph = bundle.options, bundle.graph

    # 1. State the terms of the run. `verify` differs from `check` in this one fact, for which the rules demand a seal
    #    by enough trusted releasers, and every required approval.
    record_terms(bundle, is_verifying=options.verify)
    graph.proofs.is_verifying = options.verify

    if bundle.inventory.control or options.verify or options.trust or options.key:
        from relcon.release.lifecycle import attestations, seal_differences, verifier

        # 2. Take the signers, thresholds and pins from the verifier, and never from the bundle.
        signers = verifier.observe_trust(bundle)

        # 3. Read the seal, and find which of those signers made its signatures.
        seal = attestations.observe_seal(bundle, signers) if with_seal else None

        # 4. Compare the files that it lists with those that are there, by name and by digest.
        if seal is not None:
            seal_differences.observe_differences(bundle, seal)

        # 5. Read each approval in the same way. With no one to trust, none could count, and only an export wants them.
        attestations.observe_approvals(bundle, signers)

        # 6. Note whatever else lies in `.relcon/`, since no seal covers it.
        attestations.observe_strays(bundle)

    # 7. Look for the words of withdrawn claims, and note how soft each rule is that something would lift.
    if Withdrawal.all(graph):
        from relcon.release.lifecycle.withdrawals import observe_echoes

        observe_echoes(bundle)
    if Relaxation.all(graph) or Approval.all(graph):
        from relcon.release.lifecycle.relaxations import add_rule_classes

        add_rule_classes(graph, bundle.node, bundle.profile)
    graph.link()

    # 8. Find every figure of the documents, and what a binding, `figures.yaml` or the tracer gives as its source.
    account = record_figures(bundle)

    # 9. Take these same steps for each release inside this one.
    if manifests := inner_manifests(bundle.inventory):
        from relcon.release.nested import record_nested

        record_nested(bundle, manifests, appraise)

    # 10. Judge all the facts at once, knowing which are missing.
    judgement = judge(bundle.profile, graph, bundle.subject, options.validator, gaps_in(bundle) + account.gaps)

    # 11. Ask the profile what that makes of the release: its state, the send gate, and whose policy it met.
    standing = standing_of(bundle.node, bundle.profile, judgement)
    details = _details(bundle, standing)
    return Appraisal(
        _with_excerpts(bundle, judgement), bundle.content_digest, standing, checked_in(bundle), details, account
    )


def _details(bundle: Observation, standing: Standing) -> dict[str, Any]:
    version = next((policy.version for policy in Policy.all(bundle.graph)), None)
    return {
        "policy": {"owner": standing.policy_owner, "version": version, "sha256": bundle.policy.digest},
        "figures": figure_counts(bundle.graph),
        "send_gate": standing.send_gate,
        "cited_mission": next((release.mission for release in Release.all(bundle.graph)), None),
    }


def _with_excerpts(bundle: Observation, judgement: Judgement) -> Judgement:
    if not judgement.findings:
        return judgement
    from relcon.release.excerpts import with_excerpts

    return judgement._replace(findings=with_excerpts(bundle, judgement.findings))
