"""What a reviewer must know of a mission. Its state is asked of the same rules that `mission show` asks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from relcon.facts.mission import (
    Audit,
    AuthorityDecision,
    Ending,
    HonestStop,
    LinkedRelease,
    MissionLog,
    MissionTrust,
    OwnerChange,
    PartialHandoff,
    Receipt,
    Refusal,
)
from relcon.facts.mission_rules import MissionRules
from relcon.model.graph import Graph
from relcon.model.location import Location, locate
from relcon.model.node import Node, seq_of, subject_of
from relcon.model.report import Report
from relcon.model.values import Instant
from relcon.output.page.grants import Authority, authority_of
from relcon.output.page.network import Faults
from relcon.output.page.timeline import Step, kind_of, timeline_of
from relcon.output.page.values import legible, moment_of, words_of
from relcon.output.wording import counted


class Statement(NamedTuple):
    label: str
    text: str
    tag: str = ""
    tone: str = ""  # of the tag: good, warning, error or empty
    points: tuple[str, ...] = ()


class Matter(NamedTuple):
    """A refusal, an unfinished call or an audit flag, and what came of it."""

    name: str
    time: Instant | None
    actor: str
    what: str
    reason: str
    codes: tuple[str, ...]
    tag: str
    answer: str
    is_open: bool


class LooseEnd(NamedTuple):
    """What breaks no rule, and still waits for a person."""

    text: str
    part: str  # of the page, where it is told in full
    points: list[str]


class Reference(NamedTuple):
    name: str
    what: str
    position: int | None  # its step, if the timeline has it


class Mission(NamedTuple):
    time: Instant  # as of which the grants are given
    has_ended: bool
    standing: list[Statement]
    authority: Authority
    refusals: list[Matter]
    flags: list[Matter]
    steps: list[Step]
    positions: dict[str, int]  # of the receipts that the timeline has, by name
    receipt_of: dict[int, Reference]  # of each finding
    cited: dict[Location, Reference]  # the receipt at each place that a finding gives as its reason


def is_mission(graph: Graph) -> bool:
    return Receipt.__name__ in graph.schema and Receipt.kind_in(graph).profile == "mission"


class State:
    """How a log stands at its end. This much is asked even of one that gets only a row of the overview."""

    def __init__(self, graph: Graph) -> None:
        rules, receipts, end = MissionRules(graph), Receipt.all(graph), graph.next_seq
        self.graph, self.rules = graph, rules
        self.time = max(graph.at, (receipts[-1].at if receipts else None) or graph.at)
        self.ending = rules.ending_at(end)
        self.refusals = sorted(_refusals(graph, rules, self.time, self.ending), key=lambda matter: not matter.is_open)
        self.flags = sorted(_flags(graph, rules), key=lambda matter: not matter.is_open)
        self.gaps = sorted(rules.open_gaps(end))
        calls = sorted(rules.unfinished_calls(end), key=seq_of)
        self.calls = [f"{subject_of(one)}: {legible(one.actor)} started {one.capability or one.act}" for one in calls]

    def loose_ends(self) -> list[LooseEnd]:
        asked = [f"{one.actor} asked for {one.what}" for one in self.refusals if one.is_open]
        kinds = (
            ("unanswered escalation", "refusals", asked),
            ("open audit flag", "flags", [f"{one.actor}: {one.what}" for one in self.flags if one.is_open]),
            ("unfinished call", "standing", self.calls),
            ("open evidence gap", "standing", self.gaps),
            ("unresolved issue", "standing", list(self.ending.unresolved_issues if self.ending else ())),
        )
        return [LooseEnd(counted(len(points), noun), part, points) for noun, part, points in kinds if points]


def mission_of(state: State, report: Report, most_receipts: int) -> Mission:
    graph, rules = state.graph, state.rules
    receipts, faults = Receipt.all(graph), Faults(report.findings, _receipt_for)
    standing = [*_owners(graph, rules), *_ending(state, report), _signing(graph, rules, report)]
    steps = timeline_of(graph, faults, most_receipts)
    positions = {receipts[step.position]: step.position for step in steps}

    def reference(receipt: Receipt) -> Reference:
        what = f"{kind_of(receipt)} by {legible(receipt.actor) or 'no one'}"
        return Reference(subject_of(receipt), what, positions.get(receipt))

    receipt_of = {
        index: reference(node) for node, indexes in faults.of.items() if isinstance(node, Receipt) for index in indexes
    }
    reasons = {witness.location for finding in report.findings for witness in finding.witness}
    cited = {
        place: reference(one) for one in positions if reasons and (place := locate(one._place)) and place in reasons
    }
    return Mission(
        state.time,
        state.ending is not None,
        standing,
        authority_of(graph, state.time, faults),
        state.refusals,
        state.flags,
        steps,
        {step.name: step.position for step in reversed(steps)},
        receipt_of,
        cited,
    )


def _receipt_for(node: Node) -> Node:
    """What is said of the whole log is shown at its last receipt."""
    return (node.last_receipt if isinstance(node, MissionLog | LinkedRelease) else None) or node


def _owners(graph: Graph, rules: MissionRules) -> Iterator[Statement]:
    end = graph.next_seq
    intake, owner = rules.intake_at(end), legible(rules.owner_at(end))
    for change in OwnerChange.all(graph)[-1:]:
        former = legible(rules.owner_at(seq_of(change)))
        owner += f", who took over from {former} (receipt {subject_of(change)})" + f": {change.reason}" * bool(
            change.reason
        )
    said = {
        "Objective": rules.objective_at(end),
        "Root Owner": legible(intake and intake.root_owner),
        "Current owner": owner,
        "Route": words_of(rules.mode_at(end) or ""),
    }
    yield from (Statement(label, text) for label, text in said.items() if text)


def _ending(state: State, report: Report) -> Iterator[Statement]:
    if calls := state.calls:
        yield Statement("Calls", "", f"{len(calls):,} unfinished", "warning", tuple(calls))
    if gaps := state.gaps:
        yield Statement("Evidence", "", f"{len(gaps):,} lacking", "warning", tuple(gaps))
    if (ending := state.ending) is None:
        yield Statement("Ending", "The log has no ending, so more may follow.", "open", "warning")
        return
    when = f" on {moment_of(ending.at)}" if ending.at is not None else ""
    text = f"{kind_of(ending).capitalize()} by {legible(ending.actor)}{when}."
    errors = [finding for finding in report.findings if finding.severity == "error"]
    if against := tuple(finding.message for finding in errors if finding.node is ending):
        yield Statement("Ending", text, "unlawful", "error", against)
    elif not report.conforms:
        doubt = "No finding is about the ending itself, but it rests on a log that does not conform."
        yield Statement("Ending", f"{text} {doubt}", "in doubt", "warning")
    else:
        yield Statement("Ending", text, "lawful", "good")
    if isinstance(ending, HonestStop | PartialHandoff) and ending.reason:
        yield Statement("Its reason", ending.reason)
    if isinstance(ending, PartialHandoff) and ending.to:
        yield Statement("Handed to", legible(ending.to))
    if issues := ending.unresolved_issues:
        yield Statement("Unresolved issues", "", f"{len(issues):,} unresolved", "warning", issues)
    else:
        yield Statement("Unresolved issues", "The ending lists none.")
    if ending.next_responsibility:
        yield Statement("Next responsible", ending.next_responsibility)


def _signing(graph: Graph, rules: MissionRules, report: Report) -> Statement:
    receipts = Receipt.all(graph)
    signed = sum(receipt.signature is not None for receipt in receipts)
    if not signed:
        return Statement("Signatures", "Anyone who can write the file could have written it.", "not signed", "warning")
    count = f"{signed:,} of {counted(len(receipts), 'receipt')} signed."
    is_reread = not graph.proofs.is_imported
    if not MissionTrust.all(graph) or not is_reread:
        how = "`relcon verify --trust FILE` checks them."
        return Statement("Signatures", f"{count} {how}", "signed, not checked", "warning")
    codes = {None, *(finding.code for finding in report.findings if finding.severity == "error")}
    is_intact = all(rules.is_intact_despite(log, code) for log in MissionLog.all(graph) for code in codes)
    if signed == len(receipts) and is_intact and all(map(rules.is_trusted_despite, codes)):
        text = f"{count} Each signature holds, by a key that the trust file gives to the actor."
        return Statement("Signatures", text, "signed", "good")
    return Statement("Signatures", f"{count} See the findings.", "signed, with faults", "error")


def _refusals(graph: Graph, rules: MissionRules, time: Instant, ending: Ending | None) -> Iterator[Matter]:
    """An ending closes every escalation, so those that it cut short are asked for as of just before it."""
    as_of = (ending.at or time, seq_of(ending)) if ending else (time, graph.next_seq)
    pending = set(rules.open_escalations(*as_of))
    rulings = {
        refusal: decision
        for decision in AuthorityDecision.all(graph)
        if rules.is_ruling(decision)
        for refusal in rules.answers(decision)
    }
    for refusal in Refusal.all(graph):
        tool, surface = refusal.capability and f"with {refusal.capability}", refusal.surface and f"on {refusal.surface}"
        parts = refusal.act, tool, surface, legible(refusal.arguments)
        what = " ".join(filter(None, parts)) or "to record a receipt"
        if ruling := rulings.get(refusal):
            tag, answer = "allowed" if ruling.verdict == "ALLOW" else "denied", _by(ruling, ruling.reason)
        elif refusal in pending:
            tag, answer = "never answered" if ending else "awaits a ruling", ""
        elif rules.is_escalation(refusal):
            tag, answer = "lapsed", _why_lapsed(rules, refusal, *as_of)
        else:
            tag, answer = "refused", ""
        asker, why = legible(rules.asker(refusal)), (refusal.reason or "", refusal.codes)
        yield Matter(subject_of(refusal), refusal.at, asker, what, *why, tag, answer, refusal in pending)


def _why_lapsed(rules: MissionRules, refusal: Refusal, time: Instant, end: int) -> str:
    asker, act = rules.asker(refusal), refusal.act
    row = rules.adjudicate_call(asker, act, refusal.capability, refusal, time, end) if asker and act else None
    if row is None or row.verdict == "ESCALATE":
        return "No ruling cites it, but a later one is about the same call."
    return f"No ruling cites it. The verdict on this call has since become {row.verdict}."


def _flags(graph: Graph, rules: MissionRules) -> Iterator[Matter]:
    audits = Audit.all(graph)
    resolutions = {flag: audit for audit in audits for flag in audit.resolves if flag is not audit}
    for flag in audits:
        is_open, resolution = bool(rules.is_unresolved(flag, graph.next_seq)), resolutions.get(flag)
        if is_open or resolution:
            tag, answer = ("resolved", _by(resolution, resolution.reason)) if resolution else ("open", "")
            reason = flag.reason or flag.note or "No reason is given."
            yield Matter(subject_of(flag), flag.at, legible(flag.actor), reason, "", (), tag, answer, is_open)


def _by(receipt: Receipt, reason: str | None) -> str:
    return f"by {legible(receipt.actor)} (receipt {subject_of(receipt)})" + (f": {reason}" if reason else "")
