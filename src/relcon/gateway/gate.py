"""One actor's way to its tools, for the proxy and the hook."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from relcon.facts.mission import Actor, Execution, Grant, Receipt
from relcon.gateway.desk import Desk
from relcon.gateway.inbox import wait_for
from relcon.mission.payloads import call_key
from relcon.mission.verdicts import Refused
from relcon.model.errors import UsageError, did_you_mean
from relcon.model.node import present, seq_of, subject_of
from relcon.model.values import parse_number

USE, READ = "report", "observe"  # the acts of a tool call, and of reading a resource or a prompt


class Lease(NamedTuple):
    """Under `harness`, what the calls are actions of. In the last two, `{name}` stands for that argument."""

    task: str
    lease: str
    resource: str
    exposure: str | None

    def fields(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        def value(found: re.Match[str]) -> str:
            if type(given := arguments.get(found[1])) not in (str, int, Decimal):
                raise UsageError(f"the argument `{found[1]}` is needed for the lease, as text or a number")
            return str(given)

        resource, exposure = (re.sub(r"\{([^{}]+)\}", value, text or "") for text in (self.resource, self.exposure))
        return self._asdict() | {"resource": resource, "exposure": parse_number(exposure)}


class Gate:
    """`wait` is how many seconds a call is held for a ruling."""

    def __init__(self, desk: Desk, actor: str, wait: float = 0, lease: Lease | None = None) -> None:
        self.desk, self.actor, self.wait, self._lease = desk, actor, wait, lease
        with desk.recorder.reading() as history:
            intake = history.rules.intake_at(history.end)
            if intake is None:
                desk.recorder.kernel.demand_conformance()
            if (known := Actor.find(history.graph, actor)) is None:
                hint = did_you_mean(actor, map(subject_of, Actor.all(history.graph)))
                raise UsageError(f"the mission has no actor `{actor}`{hint}")
            if known is present(intake).root_owner:
                raise UsageError(f"`{actor}` is the root, whom no limit binds; run the agent as another actor")
        self._asker = known

    def offers(self, tool: str) -> bool:
        """Whether some call of the tool could be allowed, if only by a person."""
        recorder = self.desk.recorder
        with recorder.reading() as history:
            return bool(history.rules.may_ask_for(self._asker, USE, tool, recorder.time(), history.end))

    def limited_arguments(self, tool: str | None) -> list[str]:
        with self.desk.recorder.reading() as history:
            return list(history.watchlist.by_tool.get(tool, ()))

    def capability_for(self, read: str) -> str | None:
        """A read needs only the act `observe`, until one of the actor's grants names it."""
        with self.desk.recorder.reading() as history:
            is_named = any(one.bearer is self._asker and read in one.capabilities for one in Grant.all(history.graph))
            return read if is_named else None

    def start(
        self, act: str, tool: str | None, arguments: dict[str, Any], folders: Sequence[str], call_id: str | None = None
    ) -> str:
        """The id of the started call, or Refused. `folders` are those from which the tool may resolve a path."""
        fields: dict[str, Any] = {"actor": self.actor, "act": act, "capability": tool, "call_id": call_id}
        if self._lease is not None and act == USE:
            fields |= self._lease.fields(arguments)
        with self.desk.writing():
            return subject_of(self.desk.start(fields, arguments, self._strictest(act, tool, arguments, folders)))

    def _strictest(self, act: str, tool: str | None, arguments: dict[str, Any], folders: Sequence[str]) -> str:
        """A path must be allowed from each folder. The call is put from one that fails, so that the log shows why."""
        for folder in folders[1:]:
            decision = self.desk.adjudicator.decide(self.actor, act, tool, None, arguments, folder)
            if decision.verdict == "DENY" or self.desk.forbidden_argument(tool, arguments, folder):
                return folder
        return folders[0]

    def holds(self, refused: Refused) -> bool:
        return self.wait > 0 and refused.verdict == "ESCALATE" and refused.refusal is not None

    def await_answer(self, refused: Refused) -> bool:
        """Whether the escalation was answered in time."""
        return wait_for(self.desk, present(refused.refusal), self.wait) is not None

    def running(self, tool: str, arguments: dict[str, Any], call_id: str | None) -> str | None:
        """The newest unfinished call with that id or, if there is no id, with those arguments."""
        key = call_key(arguments)
        with self.desk.recorder.reading() as history:

            def is_it(call: Receipt) -> bool:
                written = history.written(call)
                if call.actor is not self._asker or history.rules.uses(call) != tool:
                    return False
                digest = call.call_key if isinstance(call, Execution) else written.get("raw", {}).get("digest")
                return written.get("call_id") == call_id and (
                    bool(call_id) or digest == key or not (digest or arguments)
                )

            calls = sorted(self.desk.unfinished(), key=seq_of, reverse=True)
            return next(map(subject_of, filter(is_it, calls)), None)
