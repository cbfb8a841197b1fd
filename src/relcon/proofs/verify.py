"""`verify` for a graph: the verifier's trust, and nothing but the signatures that the graph itself carries."""

from __future__ import annotations

from collections.abc import Iterable

from relcon.mission.check import Companion
from relcon.model.errors import UsageError
from relcon.model.location import Location
from relcon.model.node import present
from relcon.model.options import Options
from relcon.model.proofs import LOG
from relcon.model.report import Coverage, Gap, Report
from relcon.model.schema import RC
from relcon.proofs.comparison import Comparison
from relcon.proofs.logs import reverify_log
from relcon.proofs.releases import reverify_release
from relcon.proofs.verdicts import VerdictSignature
from relcon.rdf.proofs import content_of, pass_on, signed_in
from relcon.rdf.statements import Statements
from relcon.trust.trust_file import trust_from
from relcon.validation import judge
from relcon.validation.imported import judge_statements, read_rdf

_NO_EXPORT = "only the export of a release or a log has signatures to verify; use `check`"
_NO_BYTES = Gap("Signatures were checked from the graph alone: no bytes were reread.", proviso="no bytes reread")
_UNCOVERED = Gap(
    "No signer who read the bytes has signed this graph, so nothing vouches for what it says was found in them, "
    "such as figures and secrets."
)


def verify_file(path: str, options: Options, companions: Iterable[Companion] = ()) -> Report:
    digest, found = read_rdf(path, options)
    if isinstance(found, tuple):
        raise UsageError(_NO_EXPORT, Location(path))
    return verify_graph(found, digest, options, companions)


def verify_graph(statements: Statements, digest: str, options: Options, companions: Iterable[Companion] = ()) -> Report:
    """`digest` names the report. `companions` are for a log, as in `judge_log`."""
    # 1. Only the export of a release or a log has anything to verify.
    is_log = bool(statements.values(RC + "line_digest"))
    location = Location(statements.path)
    if statements.is_foreign or not (is_log or statements.values(RC + "content_digest")):
        raise UsageError(_NO_EXPORT, location)
    if options.policy is not None:
        raise UsageError("--policy applies as a bundle is read, and cannot change recorded facts", location)
    trust = present(trust_from(options))

    # 2. Take the signature on the verdict, if there is one, and the signed texts.
    signature, signed = VerdictSignature(statements), signed_in(statements)
    comparison = Comparison(statements.path, options.at)

    # 3. Judge the release or the log by those texts, and set what the graph says beside them.
    report, has_unsealed_policy = None, False
    if is_log:
        report = reverify_log(statements, signed.get(LOG, ()), options, comparison, companions)
    elif found := reverify_release(statements, signed, options, trust, comparison, signature.covers_what_was_read):
        report, has_unsealed_policy = found

    # 4. Without the texts, the recorded facts are all there is, and its signers stay claimed ones.
    if report is None:
        report = judge_statements(statements, options).report(statements.path)
    else:
        comparison.gaps.insert(0, _NO_BYTES)
        present(report.graph).proofs.is_verifying = True

    # 5. The `proof` profile judges the comparison, and who signed the verdict.
    signers = signature.observe(comparison, trust, report.subject, has_unsealed_policy)
    if not is_log and not (signers and signature.covers_what_was_read):
        comparison.gaps.append(_UNCOVERED)
    proof = judge(comparison.profile, comparison.graph, report.subject, options.validator)

    # 6. The new graph carries the same texts on.
    graph = present(report.graph)
    if report.digest is None:
        pass_on(statements, graph.proofs)
    graph.proofs.is_imported = True
    graph.proofs.content = report.digest or content_of(statements)
    return report.with_parts(
        findings=[*(finding._replace(node=None) for finding in proof.findings), *report.findings],
        predicates=[*report.predicates, *proof.predicates],
        coverage=Coverage(report.coverage.checked, (*comparison.gaps, *report.coverage.gaps)),
        remarks=[*report.remarks, *comparison.remarks],
        digest=digest,
    )
