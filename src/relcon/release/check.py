"""Check a bundle: observe it, judge the graph, and say what state it is in."""

from __future__ import annotations

from relcon.model.options import Options
from relcon.model.report import Finding, Report
from relcon.release.hashing import Progress
from relcon.release.lifecycle import facts
from relcon.release.observation import Observation
from relcon.release.observe import observe_bundle
from relcon.validation import judge


def check_bundle(path: str, options: Options, progress: Progress | None = None) -> Report:
    """Judge a folder, a manifest in its folder, or a ZIP or tar archive."""
    with observe_bundle(path, options, progress) as bundle:
        return judge_bundle(bundle)


def judge_bundle(bundle: Observation) -> Report:
    signing = facts.observe_signing(bundle)
    report = judge(bundle.profile, bundle.graph, bundle.subject, bundle.options.validator)
    report.path, report.digest = bundle.path, bundle.node.content_digest
    report.notes += bundle.notes
    policy = bundle.graph.find("Policy", "policy")
    report.details["policy"] = {
        "owner": bundle.policy.owner,
        "version": policy and policy.version,
        "sha256": bundle.node.policy_digest,
    }
    report.details["send_gate"] = _send_gate(report.findings)
    report.details["cited_mission"] = next((release.mission for release in bundle.graph.members["Release"]), None)
    signing.conclude(report)
    if report.findings:
        from relcon.release.excerpts import with_excerpts

        report.findings = with_excerpts(bundle, report.findings)
    return report


def _send_gate(findings: list[Finding]) -> str:
    failed = {one.predicate for one in findings if one.code == "RELEASE_DISCLOSURE" and one.severity == "error"}
    return "block" if failed - {"held_class_is_reviewed"} else "review_required" if failed else "allow"
