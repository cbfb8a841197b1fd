"""A call of a tool on the record: started before it runs, and finished after, by any process."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from relcon.facts.mission import Execution, Invocation, Receipt
from relcon.mission.adjudication import Adjudicator
from relcon.mission.credentials import fingerprinted
from relcon.mission.escalations import keep_arguments
from relcon.mission.kernel import NOT_RECORDED
from relcon.mission.lines import digest_of_bytes
from relcon.mission.payloads import as_json, call_key, canonical_arguments, digest_of
from relcon.mission.recorder import Recorder
from relcon.mission.verdicts import Refused
from relcon.model.errors import InputError, UsageError
from relcon.model.node import present, subject_of
from relcon.model.values import Instant

if TYPE_CHECKING:
    from relcon.trust.keys import PrivateKey


class Calls:
    def __init__(self, recorder: Recorder, adjudicator: Adjudicator) -> None:
        self._recorder, self._adjudicator = recorder, adjudicator

    def start(self, fields: Mapping[str, Any], arguments: Mapping[str, Any], cwd: str | None) -> Receipt:
        """Record an execution as started, which spends its approval and counts against every total at once.

        If it may not run, record a refusal in its place and raise Refused.
        """
        self._adjudicator.demand_act(fields["act"])
        given = as_json(arguments)
        whole = canonical_arguments(given) if given else None
        with self._recorder.writing():
            kept, paths = self._adjudicator.limited(fields["capability"], given, cwd)
            execution = {
                **fields,
                "receipt_kind": "execution",
                "basis": [basis] if isinstance(basis := fields.get("basis") or (), str) else list(basis),
                "status": "started",
                "arguments": kept or None,
                "arguments_digest": whole and digest_of_bytes(whole),
                "real_paths": paths or None,
                "workdir": self._adjudicator.workdir if paths else None,
            }
            try:
                return self._recorder.record(execution)
            except Refused as refused:
                cause = refused
                if refused.reason == NOT_RECORDED:
                    cause = Refused("the call was refused, and did not run", refused.findings)
                raise self.record_refusal(cause, execution, whole_arguments=whole) from None

    def finish(self, execution: str, output: Any, error: str | None = None, is_interrupted: bool = False) -> Receipt:
        """An `output` that a receipt cannot hold is recorded by its digest, so that the result is never lost."""
        with self._recorder.writing():
            status = "interrupted" if is_interrupted else "succeeded" if error is None else "failed"
            actor = subject_of(present(self._execution(execution).actor))
            result: dict[str, Any] = {"receipt_kind": "execution_result", "actor": actor, "basis": [execution]}
            if isinstance(error, str):  # a client's message often quotes the request
                error = fingerprinted(error.encode(errors="backslashreplace"), error)
            result |= {"execution": execution, "status": status, "error": error}
            try:
                return self._recorder.record(result | {"output": output})
            except (Refused, InputError):
                if output is None:
                    raise
                return self._recorder.record(result | {"output": digest_of(output)})

    def demand_standing(self, execution: str, reason: str) -> None:
        """Raise Refused, and record that, if the authority under which a call started has ended."""
        recorder = self._recorder
        with recorder.reading() as history:
            recorder.kernel.demand_conformance()
            call = self._execution(execution)
            if history.rules.still_stands(call, recorder.time(), history.end):
                return
            request = {"actor": subject_of(present(call.actor)), "act": call.act, "capability": call.capability}
            again = {"receipt_kind": "execution", **request, "status": "started"}
            refused = Refused(reason, recorder.objections(again, recorder.time()))
            self._record(refused, request | {"basis": [execution], "reason": reason}, None, None)
            raise refused

    def demand_unchanged(self, execution: str, arguments: Mapping[str, Any]) -> None:
        """Raise Refused if an argument that a limit or a ruling has judged is no longer what it was then."""
        with self._recorder.reading() as history:
            call = self._execution(execution)
            judged = history.written(call).get("arguments") or {}
            is_same = all(as_json(arguments[name]) == value for name, value in judged.items())
            if is_same and arguments and history.rules.escalation_like(call) is not None:
                is_same = call_key(arguments) == call.arguments_digest
        if not is_same:
            raise Refused("the call's arguments changed before its work began; give each call a copy of its own")

    def _execution(self, name: str) -> Execution:
        if (execution := Execution.find(self._recorder.history.graph, name)) is None:
            raise UsageError(f"the log has no execution `{name}`")
        return execution

    def record_refusal(
        self,
        refused: Refused,
        receipt: Mapping[str, Any],
        key: PrivateKey | None = None,
        at: Instant | None = None,
        whole_arguments: bytes | None = None,
    ) -> Refused:
        """Record a refusal in the place of a receipt, and give the error to raise. The caller is `writing`.

        If the adjudicator escalates, that opens an escalation, unless one of the same call is still open.
        """
        recorder, time = self._recorder, at or self._recorder.time()
        refusal = {"actor": receipt.get("actor"), "reason": f"the {receipt.get('receipt_kind')} was refused"}
        with recorder.proposed(receipt, key, time) as (transaction, _):
            history, tried = recorder.history, transaction.receipt
            rules, position = history.rules, present(tried.seq)
            act, capability = rules.needs(tried), rules.uses(tried)
            call = tried if isinstance(tried, Invocation) else None
            refusal |= {"act": act, "capability": capability} | _what_was_asked(history.written(tried), call)
            if tried.actor is not None and act is not None and not transaction.inherits_a_fault:
                decision = self._adjudicator.about(tried.actor, act, capability, call, time, position)
                if not decision:
                    reason = f"{subject_of(tried.actor)} may not `{act}`: {decision}"
                    refused = Refused(reason, refused.findings, decision.verdict)
                    refused.rule = decision.rule
                earlier = rules.escalation_like(tried)
                if earlier is not None and rules.is_pending(earlier, time, position):
                    refused.refusal = subject_of(earlier)
        if whole_arguments is not None and refused.verdict == "ESCALATE":
            keep_arguments(recorder.file.absolute, whole_arguments)
        if refused.refusal is None:
            self._record(refused, refusal, key, time)
        return refused

    def _record(self, refused: Refused, fields: Mapping[str, Any], key: PrivateKey | None, at: Instant | None) -> None:
        """A log that has ended, or an actor with no trusted key, cannot take even this; `refusal` then stays None."""
        refusal = {"receipt_kind": "refusal", **fields, "verdict": refused.verdict, "codes": refused.codes or None}
        with suppress(Refused):
            refused.refusal = self._recorder.record(refusal, key, at).receipt_id


def _what_was_asked(written: Mapping[str, Any], call: Invocation | None) -> dict[str, Any]:
    """Only what fits its shape and holds no credential, or the refusal would be refused too."""
    if call is None:
        return {}
    return {
        "surface": call.surface,
        "arguments": written.get("arguments"),
        "arguments_digest": call.arguments_digest,
        "real_paths": written.get("real_paths"),
        "workdir": call.workdir,
        "call_id": call.call_id,
    }
