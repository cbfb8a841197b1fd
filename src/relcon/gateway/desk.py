"""The calls of a mission, whether they come from Python, the proxy or a hook."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from relcon.facts.mission import Execution, Receipt
from relcon.gateway.fence import Fence
from relcon.harness import is_harness
from relcon.mission.adjudication import Adjudicator
from relcon.mission.calls import Calls
from relcon.mission.history import History
from relcon.mission.payloads import as_json, call_key
from relcon.mission.recorder import Recorder
from relcon.mission.verdicts import Refused
from relcon.work import is_governed_work

if TYPE_CHECKING:
    from relcon.harness.leased import LeasedCalls


class Desk(Calls):
    """Keeps every call away from the mission's own files, and records one that names a `task` as an action of it."""

    def __init__(self, recorder: Recorder, adjudicator: Adjudicator, fence: Fence) -> None:
        super().__init__(recorder, adjudicator)
        self.recorder, self.adjudicator, self._fence = recorder, adjudicator, fence

    def start(self, fields: Mapping[str, Any], arguments: Mapping[str, Any], cwd: str | None) -> Receipt:
        given = as_json(arguments)
        if (name := self.forbidden_argument(fields["capability"], given, cwd)) is not None:
            refused = Refused(f"`{name}` leads to the mission's own files, which no grant reaches")
            asked = {"act": fields["act"], "capability": fields["capability"]}
            asked["arguments_digest"] = call_key(given)
            refused.refusal = self.note_refusal(fields["actor"], "MISSION_ACT_UNAUTHORIZED", refused.reason, **asked)
            raise refused
        if "task" not in fields and "lease" not in fields:
            return super().start({**fields, **self._files_written(fields, given, cwd)}, given, cwd)
        with self.recorder.writing():
            return self._leased().start(fields, given)

    def _files_written(
        self, fields: Mapping[str, Any], arguments: Mapping[str, Any], cwd: str | None
    ) -> dict[str, Any]:
        """Governed work holds a write to its dispatch, whether or not a grant limits its arguments."""
        if fields.get("surface") is not None or not is_governed_work(self.recorder.history):
            return {}
        from relcon.facts.governed_work_rules import WorkRules
        from relcon.work.git import FULL_ID, lacks_all
        from relcon.work.paths import written_paths

        with self.recorder.reading() as history:
            rules = WorkRules(history.graph)
            if not rules.may_write(fields["act"], fields["capability"], history.end):
                return {}
            heads = list(filter(FULL_ID.fullmatch, rules.dispatched_heads(history.end)))
        is_foreign = cache(partial(lacks_all, heads)) if heads else None
        paths = written_paths(fields["capability"], arguments, cwd, self.adjudicator.workdir, is_foreign)
        return {"written_paths": paths or None}

    def finish(self, execution: str, output: Any, error: str | None = None, is_interrupted: bool = False) -> Receipt:
        if self._is_a_try(execution):
            return self._leased().finish(execution, output, error or ("interrupted" if is_interrupted else None))
        return super().finish(execution, output, error, is_interrupted)

    def demand_standing(self, execution: str, reason: str) -> None:
        if self._is_a_try(execution):
            self._leased().demand_standing(execution, reason)
        else:
            super().demand_standing(execution, reason)

    def demand_unchanged(self, execution: str, arguments: Mapping[str, Any]) -> None:
        if self._is_a_try(execution):
            self._leased().demand_unchanged(execution, arguments)
        else:
            super().demand_unchanged(execution, arguments)

    @contextmanager
    def writing(self) -> Iterator[History]:
        """For questions that lead to a receipt. As in any append, the line that a killed writer tore is set aside."""
        with self.recorder.writing() as history:
            if self.recorder.file.torn:
                self.recorder.recover()
            self.recorder.kernel.demand_conformance()
            yield history

    def forbidden_argument(self, tool: str | None, arguments: Mapping[str, Any], cwd: str | None) -> str | None:
        with self.recorder.reading() as history:
            watches = history.watchlist.by_tool.get(tool, {})
            paths = [name for name, watch in watches.items() if watch.is_path]
        return self._fence.crossed_by(arguments, paths, cwd)

    def note_refusal(self, actor: str, code: str, reason: str, **fields: Any) -> str | None:
        """For what never became a question to the kernel. A log that has ended cannot take it."""
        refusal = {"receipt_kind": "refusal", "actor": actor, "codes": [code], "reason": reason, **fields}
        with suppress(Refused):
            return self.recorder.record(refusal).receipt_id
        return None

    def unfinished(self) -> list[Receipt]:
        """The calls that have started and have no result."""
        with self.recorder.reading() as history:
            tries = self._leased().unreported() if self._has_tasks else []
            return [*history.rules.unfinished_calls(history.end), *tries]

    def left_by_tasks(self) -> list[Receipt]:
        return self._leased().left_open() if self._has_tasks else []

    @property
    def _has_tasks(self) -> bool:
        return is_harness(self.recorder.history.profile)

    def _is_a_try(self, call: str) -> bool:
        if not self._has_tasks:
            return False
        with self.recorder.reading() as history:
            return Execution.find(history.graph, call) is None

    def _leased(self) -> LeasedCalls:
        from relcon.harness.leased import LeasedCalls

        return LeasedCalls(self.recorder, self)
