"""Who holds what, as `mission show` has it, and what became of the grants that are no longer in force."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from relcon.facts.harness import TaskLease
from relcon.facts.mission import Grant, OwnerChange, Receipt, Revocation
from relcon.facts.mission_rules import MissionRules
from relcon.mission.holdings import former_holding, holdings
from relcon.model.graph import Graph
from relcon.model.node import Node, seq_of, subject_of
from relcon.model.values import Instant
from relcon.output.page.drawing import Network
from relcon.output.page.leases import Lease, leases_of
from relcon.output.page.network import Faults, Label, Links, network_of
from relcon.output.page.values import legible, moment_of

_LIMIT_WORDS = {"min": "at least", "max": "at most", "total": "in total", "in": "one of", "matches": "matching"}


class Holding(NamedTuple):
    name: str
    terms: dict[str, Any]  # a member of `grants` in `mission show`
    limits: list[str]
    expiry: Instant | None
    findings: list[int]
    fate: str = ""  # in a word or two, if it is not in force
    detail: str = ""


class Authority(NamedTuple):
    held: list[Holding]
    lapsed: list[Holding]
    network: Network | None
    leases: list[Lease]


def authority_of(graph: Graph, time: Instant, faults: Faults) -> Authority:
    rules, live = MissionRules(graph), holdings(graph, time)
    revocations = {one.grant: one for one in reversed(Revocation.all(graph))}
    changes = OwnerChange.all(graph)

    def holding(grant: Grant, terms: dict[str, Any], *fate: str) -> Holding:
        findings = faults.of.get(grant, [])
        return Holding(subject_of(grant), terms, list(_limits(terms)), rules.expiry(grant), findings, *fate)

    lapsed = {
        grant: holding(grant, former_holding(graph, grant, time), *_fate(rules, grant, revocations, changes, time))
        for grant in Grant.all(graph)
        if grant not in live
    }
    held = [holding(grant, terms) for grant, terms in live.items()]
    has_leases = TaskLease.__name__ in graph.schema and TaskLease.kind_in(graph).profile == "harness"
    leases = leases_of(graph, time, faults) if has_leases else []
    return Authority(held, list(lapsed.values()), _tree(graph, rules, lapsed, faults), leases)


def _limits(terms: dict[str, Any]) -> Iterator[str]:
    if terms["scope"] is not None:
        yield f"only on {', '.join(terms['scope'])}" if terms["scope"] else "on no surface"
    if terms["approval_required"]:
        yield f"approval needed for {', '.join(terms['approval_required'])}"
    for tool in terms["tools"]:
        parts = [f"{argument} {_limit(limit)}" for argument, limit in tool["limits"].items()]
        parts += [f"{tool['calls_left']} of {tool['calls']} calls left"] if "calls" in tool else []
        inherited = f" (set by {tool['grant']})" * (tool["grant"] != terms["grant"])
        yield f"{tool['capability']}: {'; '.join(parts) or 'no limit'}{inherited}"


def _limit(limit: dict[str, Any]) -> str:
    values = {key: legible(tuple(value) if isinstance(value, list) else value) for key, value in limit.items()}
    parts = (
        f"{text} left" if key == "left" else f"{_LIMIT_WORDS.get(key, key)} {text}" for key, text in values.items()
    )
    return ", ".join(parts) or "must be given"


def _fate(
    rules: MissionRules,
    grant: Grant,
    revocations: dict[Grant | None, Revocation],
    changes: Sequence[OwnerChange],
    time: Instant,
) -> tuple[str, str]:
    """The rules have said that the grant is not in force. This only tells why: by the first thing that ended it."""
    if not rules.is_sound(grant):
        return "never valid", "it does not rightly derive from the Root Owner"
    ends: list[tuple[Instant, int, str, str]] = []  # by time, and then by the place in the log

    def add(receipt: Receipt, fate: str, how: str, reason: str | None) -> None:
        when = f" on {moment_of(receipt.at)}" if receipt.at is not None else ""
        detail = f"{how}{when} (receipt {subject_of(receipt)})" + (f": {reason}" if reason else "")
        ends.append((receipt.at or time, seq_of(receipt), fate, detail))

    if (expiry := rules.expiry(grant)) is not None and expiry <= time:
        ends.append((expiry, 0, "expired", f"on {moment_of(expiry)}"))
    for link in rules.chain(grant):
        above = f"with the grant above it, {subject_of(link)}, " * (link is not grant)
        if revocation := revocations.get(link):
            add(revocation, "revoked", f"{above}by {legible(revocation.actor)}", revocation.reason)
        if link.relation == "owner" and (change := next((one for one in changes if seq_of(one) > seq_of(link)), None)):
            add(change, "ended", f"{above}by a change of owner", None)
    return min(ends)[2:] if ends else ("ended", "")


def _tree(graph: Graph, rules: MissionRules, lapsed: dict[Grant, Holding], faults: Faults) -> Network | None:
    grants, intake = Grant.all(graph), rules.intake_at(graph.next_seq)
    if not grants:
        return None
    root, owner = intake and intake.root_owner, rules.owner_at(graph.next_seq)
    labels: dict[Node, Label] = {}
    for giver in (grant.actor for grant in grants if grant.actor and not grant.granted_by):
        role = "Root Owner" if giver is root else "no grant of its own"
        labels[giver] = Label(subject_of(giver), role, "issuer")
    for grant in grants:
        role = sort = grant.relation or "grant"
        if grant in lapsed:
            role = f"{role}, {lapsed[grant].fate}"
        elif grant.bearer is owner:
            role = "current owner" if role == "owner" else role
        mark = faults.marks.get(grant, "ended" * (grant in lapsed))
        labels[grant] = Label(legible(grant.bearer), role, role if grant in lapsed else sort, mark, grant in lapsed)
    links = Links(labels)
    for grant in grants:
        if (source := grant.granted_by or grant.actor) is not None:
            links.join(source, grant, subject_of(grant))

    def mark_of(_source: Node, grant: Node) -> str:
        return "error" if faults.marks.get(grant) == "error" else "weak" if grant in lapsed else ""

    caption = "A box is a grant, named by who holds it. An arrow runs from the giver."
    return network_of("Who gave it", caption, links, labels, faults, mark_of)
