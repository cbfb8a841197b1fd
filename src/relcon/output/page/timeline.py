"""The receipts of a log in order, each with what it says. A kind of any profile gets its fields from the vocabulary."""

from __future__ import annotations

from typing import NamedTuple

from relcon.facts.harness import EffectReport, TaskAction, TaskCost, TaskReadback, ToolResult, ToolTry
from relcon.facts.mission import Actor, Execution, ExecutionResult, Receipt, Refusal
from relcon.model.graph import Graph
from relcon.model.node import subject_of
from relcon.model.schema import Field
from relcon.model.values import Instant
from relcon.output.page.network import Faults
from relcon.output.page.values import Fact, given_fields, legible, words_of
from relcon.scanning.disclosure import mask

_AT_EACH_END = 20
_CONTEXT = 2
_CITED_SHOWN = 12
_FACTS_SHOWN = 5


class Step(NamedTuple):
    position: int  # in the log
    name: str
    time: Instant | None
    actor: str
    kind: str
    call: list[Fact]  # the tool, amount and outcome of the call that it is part of
    facts: list[Fact]  # the most telling of its other fields
    more: list[Fact]
    cites: list[tuple[str, int]]  # names and positions
    mark: str
    findings: list[int]
    left_out_before: int


def timeline_of(graph: Graph, faults: Faults, most: int) -> list[Step]:
    """A log of more than `most` receipts keeps both its ends and the surroundings of its findings."""
    receipts = Receipt.all(graph)
    position_of = {receipt: position for position, receipt in enumerate(receipts)}
    positions = range(len(receipts))
    shown = set(positions) if len(receipts) <= most else {*positions[:_AT_EACH_END], *positions[-_AT_EACH_END:]}
    for receipt in (node for node in faults.of if isinstance(node, Receipt) and len(shown) < most):
        shown.update(positions[max(position_of[receipt] - _CONTEXT, 0) : position_of[receipt] + _CONTEXT + 1])
        shown.update(position_of[basis] for basis in receipt.basis[:_CONTEXT])

    calls, steps, previous = _Calls(graph), [], -1
    for position in sorted(shown):
        receipt = receipts[position]
        call = calls.facts(receipt)
        facts = _facts(receipt, call)
        if not call and not facts:
            facts = [Fact("", receipt._kind.description or "It states nothing beyond its kind.")]
        few = min(sum("sha256:" not in fact.text for fact in facts), _FACTS_SHOWN) or 1
        few += len(facts) == few + 1  # one fact is not worth a fold
        cites = [(subject_of(basis), position_of[basis]) for basis in receipt.basis[:_CITED_SHOWN]]
        said = subject_of(receipt), receipt.at, legible(receipt.actor), kind_of(receipt)
        marked = faults.marks.get(receipt, ""), faults.of.get(receipt, [])
        steps.append(Step(position, *said, call, facts[:few], facts[few:], cites, *marked, position - previous - 1))
        previous = position
    return steps


def kind_of(receipt: Receipt) -> str:
    return words_of(receipt.receipt_kind or "receipt")


def _facts(receipt: Receipt, call: list[Fact]) -> list[Fact]:
    said = [fact.text for fact in call]
    common = {
        "objective": receipt.objective,
        "owner": receipt.current_owner,
        "note": receipt.note,
        "slice": receipt.slice,
    }
    facts = [Fact(label, legible(value)) for label, value in common.items()]
    for field, text in sorted(given_fields(receipt), key=lambda pair: _dullness(*pair)):
        if field.owner == receipt._kind.root and not field.house:
            continue
        if text in said:
            said.remove(text)
        else:
            facts.append(Fact(words_of(field.written_name), text))
    # A log's own credentials never reach its graph, but RDF from elsewhere may hold some.
    return [fact._replace(text=mask(fact.text)) for fact in facts if fact.text]


def _dullness(field: Field, text: str) -> int:
    """Whom it names, its choices and its amounts tell most about a receipt, and digests least."""
    if "sha256:" in text:
        return 4
    if field.target == Actor.__name__:
        return 0
    return 1 if field.values or field.type == "decimal" else 2 if field.required else 3


class _Calls:
    """A tool call is spread over several receipts, and each of them is shown with what is known of the whole."""

    def __init__(self, graph: Graph) -> None:
        self._is_harness = ToolTry.__name__ in graph.schema and ToolTry.kind_in(graph).profile == "harness"
        self._outcomes: dict[Receipt | None, str] = {}
        for result in ExecutionResult.all(graph):
            self._outcomes.setdefault(result.execution, result.status or "")
        for report in EffectReport.all(graph) if self._is_harness else ():
            attempt = report.tool_try
            self._outcomes[attempt] = self._outcomes[attempt and attempt.action] = _outcome(report)

    def facts(self, receipt: Receipt) -> list[Fact]:
        facts = zip(("tool", "amount", "outcome"), self._call(receipt), strict=True)
        return [Fact(label, legible(value)) for label, value in facts if value not in (None, "")]

    def _call(self, receipt: Receipt) -> tuple[object, object, object]:
        outcome = self._outcomes.get(receipt)
        match receipt:
            case Execution():
                return receipt.capability, None, outcome or receipt.status or "done"
            case ExecutionResult():
                return receipt.execution and receipt.execution.capability, None, receipt.status
            case Refusal():
                return receipt.capability, None, receipt.verdict
            case TaskCost() if self._is_harness:
                return None, receipt.amount, None
            case TaskAction() if self._is_harness:
                return *_request(receipt), outcome or "none on record"
            case ToolTry() if self._is_harness:
                return *_request(receipt.action), outcome or "none on record"
            case EffectReport() if self._is_harness:
                return *_request(receipt.tool_try.action if receipt.tool_try else None), _outcome(receipt)
        return None, None, None


def _request(action: TaskAction | None) -> tuple[object, object]:
    return (action.tool, action.exposure) if action else (None, None)


def _outcome(report: EffectReport) -> str:
    if isinstance(report, TaskReadback):
        return (report.found or "") + " (not authoritative)" * (not report.authoritative)
    return (report.status if isinstance(report, ToolResult) else None) or kind_of(report)
