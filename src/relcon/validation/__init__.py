"""Judges a graph with one validator or both."""

from __future__ import annotations

from collections.abc import Sequence

from relcon.model.graph import ForeignGraph, Graph
from relcon.model.judgement import Judgement
from relcon.model.node import subject_of
from relcon.model.report import Gap
from relcon.model.rules import Outcome
from relcon.profile.compiled import Profile
from relcon.profile.native import run_native
from relcon.profile.predicates import blocked_nodes, predicates_of
from relcon.validation.agreement import demand_agreement, demand_known


def judge(
    profile: Profile, graph: Graph, subject: str, validator: str = "native", gaps: Sequence[Gap] = ()
) -> Judgement:
    """`gaps` is what the observer could not read. No rule that needs those facts is then called passed."""
    demand_known(validator)
    graph.link()
    foreign = None
    if isinstance(graph, ForeignGraph):
        from relcon.validation.foreign import ForeignShapes

        foreign = ForeignShapes(profile, graph, validator)
        gaps = [*gaps, *foreign.gaps]

    def judged(outcome: Outcome) -> Judgement:
        outcome = foreign.amended(outcome) if foreign else outcome
        findings = []
        if outcome.breaches or outcome.violations or outcome.other_breaches:
            from relcon.profile.findings import findings_of

            findings = findings_of(profile, outcome, graph)
        predicates = predicates_of(profile, graph, outcome, findings, gaps)
        return Judgement(subject, profile.identity, graph, findings, predicates, [], tuple(gaps))

    judgement = judged(_run_shacl(profile, graph) if validator == "shacl" else run_compiled(profile, graph))
    if validator == "both":
        _demand_agreement(judgement, judged(_run_shacl(profile, graph)))
    if validator == "shacl":
        # `blocks` and a profile's interface are compiled fields, and those may ask which rules failed.
        run_native(profile, graph)
    return judgement._replace(blocked=sorted({subject_of(node) for node in blocked_nodes(graph, judgement.findings)}))


def run_compiled(profile: Profile, graph: Graph) -> Outcome:
    """The `native` validator, with pySHACL for any constraint that it does not compile."""
    outcome = run_native(profile, graph)
    may_break_closed = bool(graph.outside_triples) and any(kind.closed for kind in profile.schema.values())
    if not (profile.needs_shacl or may_break_closed) or isinstance(graph, ForeignGraph):
        return outcome
    rest = _run_shacl(profile, graph, only_uncompiled=True)
    return outcome._replace(other_breaches=rest.other_breaches, other_checked=rest.other_checked)


def _run_shacl(profile: Profile, graph: Graph, only_uncompiled: bool = False) -> Outcome:
    from relcon.rdf.shacl.validator import run_shacl

    return run_shacl(profile.source, graph, only_uncompiled=only_uncompiled)


def _demand_agreement(native: Judgement, shacl: Judgement) -> None:
    def claims(judgement: Judgement) -> set[str]:
        return {f"{p.name} {p.status}" for p in judgement.predicates} | {
            f"{f.severity} {f.code} on {f.subject} (observed {f.observed!r}, expected {f.expected!r})"
            for f in judgement.findings
        }

    demand_agreement(claims(native), claims(shacl), "which is a fault in relcon")
