"""Verifies a task's candidate and carries its commit through, from wherever its receipts say that it stands."""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable, Collection, Coroutine, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol, TypeVar

from relcon.facts.harness import PolicyDecision, Receipt, TaskCandidate, TaskContract, TaskLease, ToolTry
from relcon.facts.harness_rules import HarnessRules
from relcon.harness import is_harness
from relcon.mission.lines import compact_json, digest_of_bytes
from relcon.mission.recorder import Recorder
from relcon.model.errors import UsageError, did_you_mean
from relcon.model.node import present, seq_of, subject_of

Result = TypeVar("Result")


class Target(Protocol):
    """The system that a commit changes. Each method may be a coroutine."""

    def version(self) -> str | Awaitable[str]:
        """The version of the resource as it is now."""

    def apply(self, arguments: bytes, key: str, version: str) -> object:
        """Make the change once for `key`, if the resource is still at `version`. Raise unless it was accepted."""

    def read_back(self, key: str) -> bool | Awaitable[bool | None] | None:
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


class Verification(NamedTuple):
    candidate: str  # its digest
    target_version: str | None
    passed: bool
    results: tuple[str, ...]  # the ids of the receipts

    def __bool__(self) -> bool:
        return self.passed


class TaskLedger:
    """The receipts of one task. The profile says where it stands, and the kernel refuses each unlawful step."""

    def __init__(self, recorder: Recorder, task: str) -> None:
        self._recorder = recorder
        with recorder.reading() as history:
            if not is_harness(history.profile):
                raise UsageError("tasks need a mission whose intake names the `harness` profile")
            if (contract := TaskContract.find(history.graph, task)) is None:
                known = (str(other.receipt_id) for other in TaskContract.all(history.graph))
                raise UsageError(f"the log has no task `{task}`{did_you_mean(task, known)}")
        self.contract = contract

    @contextmanager
    def _asking(self) -> Iterator[tuple[HarnessRules, int]]:
        """The rules, and the end of the log as it is now."""
        with self._recorder.reading() as history:
            self._recorder.kernel.demand_conformance()
            yield HarnessRules(history.graph), history.end

    def receipt(self, kind: str, actor: str, **fields: Any) -> dict[str, Any]:
        return {"receipt_kind": kind, "actor": actor, "task": self.contract.receipt_id, **fields}

    def record(self, kind: str, actor: str, **fields: Any) -> Receipt:
        return self._recorder.record(self.receipt(kind, actor, **fields))

    def state(self) -> str:
        with self._asking() as (rules, end):
            return present(rules.task_state(self.contract, end))

    def _standing_commit(self) -> ToolTry | None:
        with self._asking() as (rules, end):
            return rules.standing_commit(self.contract, end)

    def candidate(self) -> TaskCandidate:
        with self._asking() as (rules, end):
            if (candidate := rules.candidate_of(self.contract, end)) is None:
                raise UsageError(f"the task {self.contract.receipt_id} has no candidate")
            return candidate

    def approved_request(self) -> tuple[TaskLease, PolicyDecision]:
        """The lease and the decision on which the latest approval rests."""
        with self._asking() as (rules, end):
            approval = rules.approval_of(self.contract, end)
        match () if approval is None else approval.basis:
            case (TaskLease() as lease, PolicyDecision() as decision, *_):
                return lease, decision
        raise UsageError(f"the task {self.contract.receipt_id} has no approval that `Task.approve` recorded")

    async def verify(
        self,
        actor: str,
        digest: str,
        content: bytes,
        checks: Mapping[str, Callable[..., object]],
        target: Target | None,
    ) -> Verification:
        _demand_functions("checks", self.contract.checks, checks)
        if target is None and self.contract.task_class == "business_commit":
            raise UsageError("a business commit is verified against a version of its `target`")
        version = None if target is None else await _answer(target.version)
        results, passed = [], True
        for name in dict.fromkeys([*self.contract.checks, *checks]):
            found = await _run_check(name, checks[name], content)
            results.append(self.record("verification_result", actor, candidate=digest, target_version=version, **found))
            passed &= found["result"] == "passed"
        return Verification(digest, version, passed, tuple(map(subject_of, results)))

    def complete(self, actor: str) -> None:
        """Record the evidence package and the completion, unless the task is complete already."""
        with self._asking() as (rules, end):
            if rules.is_complete(self.contract, end):
                return
            links = sorted(rules.package_links(self.contract, end), key=seq_of)
            package: Receipt | None = rules.package_of(self.contract, end)
        if package is None or list(package.basis) != links:
            package = self.record("evidence_package", actor, basis=[link.receipt_id for link in links])
        self.record("task_completion", actor, basis=[package.receipt_id], task_class=self.contract.task_class)

    async def commit(
        self,
        request: Request,
        target: Target,
        checks: Mapping[str, Callable[[], object]],
        verifier: str,
        controller: str,
    ) -> str:
        """It suspends only where the target or a check does, so `run_at_once` can run it for plain functions."""
        _demand_functions("postconditions", self.contract.postconditions, checks)
        if verifier == request.actor:
            raise UsageError(f"{verifier} makes the commit, so an independent verifier must check it")
        if (standing := self._standing_commit()) is not None:
            made = present(standing.action)
            if (made.tool, made.resource, made.arguments) != request.identity:
                raise UsageError(f"the task has the commit {made.receipt_id}, which is not this request")
            await self._read_back(standing, request.actor, target)
        if self._standing_commit() is None:
            # A commit that no one could then verify is better not made.
            self._recorder.rehearse(self.receipt("postcondition_result", verifier, check="any", result="not_run"))
            await self._read_back(await self._act(request, target), request.actor, target)
        with self._asking() as (rules, end):
            confirmed = rules.commit_to_check(self.contract, end)
        if confirmed is not None:
            for name in self.contract.postconditions:
                found = await _run_check(name, checks[name])
                self.record("postcondition_result", verifier, basis=[confirmed.receipt_id], **found)
            with self._asking() as (rules, end):
                may_complete = rules.awaits_completion(self.contract, end)
            if may_complete:
                self.complete(controller)
        return self.state()

    def key_for(self, request: Request) -> str:
        """The same in every process that makes this request for this task, and in no other mission."""
        parts = [self.contract.line_digest, *request.identity]
        return digest_of_bytes(compact_json(parts)).removeprefix("sha256:")[:32]

    async def _act(self, request: Request, target: Target) -> ToolTry:
        candidate, key = self.candidate(), request.key or self.key_for(request)
        intent = self.record(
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
        version = await _answer(target.version)
        # Under the log's lock this rechecks everything, and of two callers at once only one gets past it.
        attempt = self.record(
            "tool_try", request.actor, basis=[intent], action=intent, target_version=version, call_id=request.call_id
        )
        assert isinstance(attempt, ToolTry)
        _, error = await _outcome(target.apply, request.arguments, key, version)
        self._report("tool_result", request.actor, attempt, status="unknown" if error else "succeeded", error=error)
        return attempt

    async def _read_back(self, attempt: ToolTry, actor: str, target: Target) -> None:
        with self._asking() as (rules, end):
            is_confirmed = rules.is_confirmed(attempt, end)
        if not is_confirmed:
            answer, error = await _outcome(target.read_back, present(attempt.action).idempotency_key)
            found = "applied" if answer is True else "not_applied" if answer is False else "not_visible"
            self._report("readback", actor, attempt, found=found, authoritative=error is None, error=error)

    def _report(self, kind: str, actor: str, attempt: ToolTry, **fields: Any) -> None:
        self.record(kind, actor, basis=[attempt.receipt_id], tool_try=attempt.receipt_id, **fields)


def _demand_functions(sort: str, names: Collection[str], given: Collection[str]) -> None:
    if absent := sorted(set(names) - set(given)):
        raise UsageError(f"no function is given for these {sort} of the task: {', '.join(absent)}")


async def _run_check(name: str, check: Callable[..., object], *arguments: bytes) -> dict[str, Any]:
    """The fields of its result."""
    answer, error = await _outcome(check, *arguments)
    result = "passed" if answer is True else "failed" if answer is False else "not_run"
    note = error or (f"gave a {type(answer).__name__}, not True or False" if result == "not_run" else None)
    return {"check": name, "result": result, "note": note}


def is_async(target: Target | None, checks: Mapping[str, Callable[..., object]]) -> bool:
    methods = () if target is None else (target.version, target.apply, target.read_back)
    return any(map(inspect.iscoroutinefunction, (*methods, *checks.values())))


def run_at_once(work: Coroutine[Any, Any, Result]) -> Result:
    try:
        work.send(None)
    except StopIteration as done:
        result: Result = done.value
        return result
    work.close()
    raise UsageError("a plain function gave something to await; declare it with `async def`, and await the call")


async def _answer(call: Callable[..., Any], *arguments: Any) -> Any:
    answer = call(*arguments)
    return await answer if inspect.isawaitable(answer) else answer


async def _outcome(call: Callable[..., Any], *arguments: Any) -> tuple[Any, str | None]:
    """What the call gave, or the kind of its error. The message is dropped, as it may hold a secret."""
    try:
        return await _answer(call, *arguments), None
    except Exception as error:
        return None, type(error).__name__
