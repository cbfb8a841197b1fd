"""Asks the profile where a judged release stands. That is worked out afresh on every run, and stored nowhere."""

from collections.abc import Iterator
from typing import NamedTuple

from relcon.facts.release import Bundle, FailedRule
from relcon.facts.release_rules import ReleaseRules
from relcon.model.judgement import Judgement
from relcon.model.node import present
from relcon.profile.compiled import Profile


class Standing(NamedTuple):
    state: str
    send_gate: str
    policy_owner: str
    against_content: set[str]  # of the rules that failed, those that fault the content and not its signers
    about_disclosure: set[str]


def standing_of(bundle: Bundle, profile: Profile, judgement: Judgement) -> Standing:
    graph = judgement.graph
    rules, before = ReleaseRules(graph), graph.mark()
    failures = list(_record_failures(profile, judgement))
    graph.link()
    standing = Standing(
        present(rules.state(bundle)),
        present(rules.send_gate(bundle)),
        present(rules.whose_policy(bundle)),
        {present(failed.rule) for failed in failures if rules.spoils_content(failed)},
        {present(failed.rule) for failed in failures if rules.is_about_disclosure(failed)},
    )
    graph.rollback(before)  # a report's graph holds what was observed, and no verdict
    return standing


def _record_failures(profile: Profile, judgement: Judgement) -> Iterator[FailedRule]:
    failed = {(one.predicate, one.code) for one in judgement.findings if one.severity == "error"}
    failed.update((one.name, one.code) for one in judgement.predicates if one.status == "undefined")
    for name, code in sorted(failed):
        rule = profile.rules.get(name)
        about = list(profile.schema[rule.kind].ancestors) if rule else None
        reads = profile.compiled.reads[name].split() if rule else None
        yield FailedRule.add(judgement.graph, rule=name, failure_code=code, about=about, reads=reads)
