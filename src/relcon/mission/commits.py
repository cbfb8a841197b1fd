"""Carries a task's commit through to its completion, from wherever its receipts say that it stands."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple, Protocol

from relcon.mission.kernel import Kernel
from relcon.mission.lines import compact_json, digest_of_bytes
from relcon.model.errors import UsageError, did_you_mean
from relcon.model.node import Node
from relcon.model.values import Instant

_APPLIED = ("VERIFYING_POSTCONDITIONS", "COMMITTED_BUT_UNVERIFIED")


class Target(Protocol):
    """The system that a commit changes."""

    def version(self) -> str:
        """The version of the resource as it is now."""

    def apply(self, arguments: bytes, key: str, version: str) -> object:
        """Make the change once for `key`, if the resource is still at `version`. Raise unless it was accepted."""

    def read_back(self, key: str) -> bool | None:
        """From the system of record: True if applied, False if it was not and cannot be any more, or else None."""


class Request(NamedTuple):
    actor: str
    lease: str
    tool: str
    resource: str
    arguments: bytes
    exposure: Any
    key: str | None
    call_id: str | None

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.tool, self.resource, digest_of_bytes(self.arguments)


class TaskLedger:
    """The receipts of one task. The profile says where it stands, and the kernel refuses each unlawful step."""

    def __init__(self, kernel: Kernel, task: str, at: Instant | None) -> None:
        self._kernel, self._at = kernel, at
        with kernel.lock:
            kernel.refresh()
            graph = kernel.history.graph
            if "TaskContract" not in graph.schema:
                raise UsageError("tasks need a mission whose intake names the `harness` profile")
            if (node := graph.find("TaskContract", task)) is None:
                known = (contract.receipt_id for contract in graph.members["TaskContract"])
                raise UsageError(f"the log has no task `{task}`{did_you_mean(task, known)}")
        self._task: Node = node

    def _ask(self, name: str, *arguments: Any) -> Any:
        with self._kernel.lock:
            self._kernel.refresh()
            self._kernel.demand_conformance()
            return self._kernel.history.ask(name, *arguments)

    def _receipt(self, kind: str, actor: str, **fields: Any) -> dict[str, Any]:
        return {"receipt_kind": kind, "actor": actor, "task": self._task.receipt_id, **fields}

    def _record(self, kind: str, actor: str, **fields: Any) -> Node:
        return self._kernel.record(self._receipt(kind, actor, **fields), None, self._at)

    def state(self) -> str:
        return str(self._ask("task_state", self._task))

    def complete(self, actor: str) -> None:
        """Record the evidence package and the completion, unless the task is complete already."""
        if self.state() == "VERIFIED_COMPLETE":
            return
        links = [node.receipt_id for node in sorted(self._ask("package_links", self._task), key=attrgetter("seq"))]
        package = self._ask("package_of", self._task)
        if package is None or [node.receipt_id for node in package.basis] != links:
            package = self._record("evidence_package", actor, basis=links)
        self._record("task_completion", actor, basis=[package.receipt_id], task_class=self._task.task_class)

    def commit(
        self,
        request: Request,
        target: Target,
        checks: Mapping[str, Callable[[], bool]],
        verifier: str,
        controller: str,
    ) -> str:
        if absent := sorted(set(self._task.postconditions) - set(checks)):
            raise UsageError(f"no function is given for these postconditions of the task: {', '.join(absent)}")
        if any(map(inspect.iscoroutinefunction, (target.version, target.apply, target.read_back, *checks.values()))):
            raise UsageError("a coroutine would not be awaited; give plain functions")
        if verifier == request.actor:
            raise UsageError(f"{verifier} makes the commit, so an independent verifier must check it")
        standing = self._ask("standing_commit", self._task)
        if standing is not None:
            made = standing.action
            if (made.tool, made.resource, made.arguments) != request.identity:
                raise UsageError(f"the task has the commit {made.receipt_id}, which is not this request")
            self._read_back(standing, request.actor, target)
        if self._ask("standing_commit", self._task) is None:
            # A commit that no one could then verify is better not made.
            trial = self._receipt("postcondition_result", verifier, check="any", result="not_run")
            self._kernel.rehearse(trial, None, self._at)
            self._read_back(self._act(request, target), request.actor, target)
        standing = self._ask("standing_commit", self._task)
        if self.state() in _APPLIED and self._ask("is_confirmed", standing):
            for name in self._task.postconditions:
                self._check(name, checks[name], verifier, standing)
            if self.state() == "VERIFYING_POSTCONDITIONS":
                self.complete(controller)
        return self.state()

    def _key_for(self, request: Request) -> str:
        """The same in every process that makes this request for this task, and in no other mission."""
        parts = [self._task.line_digest, *request.identity]
        return digest_of_bytes(compact_json(parts)).removeprefix("sha256:")[:32]

    def _act(self, request: Request, target: Target) -> Node:
        candidate = self._ask("candidate_of", self._task)
        if candidate is None:
            raise UsageError(f"the task {self._task.receipt_id} has no candidate to commit")
        key = request.key or self._key_for(request)
        intent = self._record(
            "commit_action",
            request.actor,
            basis=[candidate.receipt_id],
            lease=request.lease,
            tool=request.tool,
            resource=request.resource,
            arguments=digest_of_bytes(request.arguments),
            idempotency_key=key,
            exposure=request.exposure,
            candidate=candidate.digest,
        ).receipt_id
        version = target.version()
        # Under the log's lock this rechecks everything, and of two callers at once only one gets past it.
        attempt = self._record(
            "tool_try", request.actor, basis=[intent], action=intent, target_version=version, call_id=request.call_id
        )
        _, error = _outcome(target.apply, request.arguments, key, version)
        self._report("tool_result", request.actor, attempt, status="unknown" if error else "succeeded", error=error)
        return attempt

    def _read_back(self, attempt: Node, actor: str, target: Target) -> None:
        if not self._ask("is_confirmed", attempt):
            answer, error = _outcome(target.read_back, attempt.action.idempotency_key)
            found = "applied" if answer is True else "not_applied" if answer is False else "not_visible"
            self._report("readback", actor, attempt, found=found, authoritative=error is None, error=error)

    def _report(self, kind: str, actor: str, attempt: Node, **fields: Any) -> None:
        self._record(kind, actor, basis=[attempt.receipt_id], tool_try=attempt.receipt_id, **fields)

    def _check(self, name: str, check: Callable[[], bool], verifier: str, attempt: Node) -> None:
        answer, error = _outcome(check)
        result = "passed" if answer is True else "failed" if answer is False else "not_run"
        note = error or (f"gave a {type(answer).__name__}, not True or False" if result == "not_run" else None)
        self._record("postcondition_result", verifier, basis=[attempt.receipt_id], check=name, result=result, note=note)


def _outcome(call: Callable[..., Any], *arguments: Any) -> tuple[Any, str | None]:
    """What the call gave, or the kind of its error. The message is dropped, as it may hold a secret."""
    try:
        return call(*arguments), None
    except Exception as error:
        return None, type(error).__name__
