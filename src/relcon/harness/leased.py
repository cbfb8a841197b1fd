"""A call of a leased tool on the record: an action and its try before it runs, and a result after."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from relcon.facts.harness import Receipt, TaskContract, ToolTry
from relcon.facts.harness_rules import HarnessRules
from relcon.harness.commits import Request, TaskLedger
from relcon.mission.calls import Calls
from relcon.mission.escalations import keep_arguments
from relcon.mission.lines import digest_of_bytes
from relcon.mission.payloads import call_key, canonical_arguments
from relcon.mission.recorder import Recorder
from relcon.mission.verdicts import Refused
from relcon.model.errors import UsageError
from relcon.model.node import present, subject_of


class LeasedCalls:
    def __init__(self, recorder: Recorder, calls: Calls) -> None:
        self._recorder, self._calls = recorder, calls

    def start(self, fields: Mapping[str, Any], arguments: Mapping[str, Any]) -> Receipt:
        """The caller is `writing`. If the tool may not run, record a refusal and raise Refused."""
        if absent := [name for name in ("task", "lease", "resource", "capability") if not fields.get(name)]:
            raise UsageError(f"a leased call also needs: {', '.join(absent)}")
        sent, actor, task = canonical_arguments(arguments), fields["actor"], fields["task"]
        request = Request(actor, fields["lease"], fields["capability"], fields["resource"], sent, None, None, None)
        key = fields.get("idempotency_key") or TaskLedger(self._recorder, task).key_for(request)
        # The policy service reads them there, and a runtime's receipts cite them as their raw event.
        location, digest = keep_arguments(self._recorder.file.absolute, sent), digest_of_bytes(sent)
        raw = {"digest": digest, "location": location, "protocol": "relcon-arguments/1"}
        common = {"actor": actor, "task": task, "raw": raw}
        action = {name: value for name, value in fields.items() if name not in ("act", "capability", "call_id")}
        action |= {"receipt_kind": "action", "tool": request.tool, "arguments": digest, "idempotency_key": key}
        receipt = common | action
        try:
            intent = self._recorder.record(receipt).receipt_id
            receipt = common | {"receipt_kind": "tool_try", "basis": [intent], "action": intent}
            return self._recorder.record(receipt | {"call_id": fields.get("call_id")})
        except Refused as refused:
            refused = Refused(f"{request.tool} with the arguments {digest} was refused", refused.findings)
            raise self._calls.record_refusal(refused, receipt) from None

    def finish(self, call: str, output: Any, error: str | None) -> Receipt:
        """An error does not show that nothing took effect, so only a readback can settle it."""
        with self._recorder.writing() as history:
            attempt = self._try(call)
            result = {name: history.written(attempt).get(name) for name in ("actor", "task", "raw")}
            result |= {"receipt_kind": "tool_result", "basis": [call], "tool_try": call, "error": error}
            note = output and f"output {output}"
            return self._recorder.record(result | {"status": "unknown" if error else "succeeded", "note": note})

    def demand_standing(self, call: str, reason: str) -> None:
        """Raise Refused if the lease, the grant or the task under which a call started has ended."""
        with self._recorder.reading() as history:
            attempt = self._try(call)
            if not HarnessRules(history.graph).try_stands(attempt, self._recorder.time(), history.end):
                lease = subject_of(present(present(attempt.action).lease))
                raise Refused(f"{reason}: the lease {lease}, its holder's grant or the task has ended")

    def demand_unchanged(self, call: str, arguments: Mapping[str, Any]) -> None:
        with self._recorder.reading():
            if present(self._try(call).action).arguments != call_key(arguments):
                raise Refused("the arguments have changed since the action was recorded")

    def unreported(self) -> list[ToolTry]:
        with self._recorder.reading() as history:
            rules = HarnessRules(history.graph)
            return [one for one in ToolTry.all(history.graph) if not rules.is_reported(one, history.end)]

    def left_open(self) -> list[Receipt]:
        """The tasks that go on or have an unverified commit, and the side effects whose outcome is unknown."""
        with self._recorder.reading() as history:
            graph, rules = history.graph, HarnessRules(history.graph)
            tasks = [task for task in TaskContract.all(graph) if rules.is_left_open(task, history.end)]
            return [*tasks, *(one for one in ToolTry.all(graph) if rules.is_left_unknown(one, history.end))]

    def _try(self, call: str) -> ToolTry:
        if (attempt := ToolTry.find(self._recorder.history.graph, call)) is None:
            raise UsageError(f"the log has no execution or tool_try `{call}`")
        return attempt
