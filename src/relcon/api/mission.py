"""`relcon.Mission`: the kernel, for programs."""

from __future__ import annotations

import os
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

from relcon.api.arguments import Path, Time, instant_of, options_of
from relcon.facts.mission import Execution, Receipt
from relcon.gateway import inbox
from relcon.gateway.desk import Desk
from relcon.gateway.fence import Fence
from relcon.gateway.folder import TRUST, key_files, log_of, own_files, workdir_of
from relcon.mission.adjudication import Adjudicator
from relcon.mission.escalations import open_escalations, rule_on
from relcon.mission.history import History
from relcon.mission.payloads import digest_of
from relcon.mission.recorder import Recorder
from relcon.mission.verdicts import Decision, Refused
from relcon.model.errors import InputError, UsageError
from relcon.model.location import Location
from relcon.model.node import subject_of
from relcon.model.values import Instant

if TYPE_CHECKING:
    from datetime import timedelta
    from decimal import Decimal

    from relcon.api.task import Content, Task
    from relcon.harness.commits import Target, TaskLedger
    from relcon.trust.keys import Passphrase, PrivateKey

Key: TypeAlias = "Path | PrivateKey"
Tool = TypeVar("Tool", bound=Callable[..., Any])


class Mission:
    """A mission log, which is created when its intake is recorded, or a folder that `open` made.

    With `trust`, every receipt must be signed by its actor. `key` is one private key or several, and each receipt is
    signed with its actor's. `at` is a fixed time or a function that gives one, in place of the clock. A relative
    folder in a limit `under` starts from `workdir`, by default the team file's folder or else the current one.

    A folder brings its own trust file and keys. With `actor`, only that actor's key is loaded from it.
    """

    def __init__(
        self,
        log: Path,
        *,
        trust: Path | None = None,
        key: Key | Iterable[Key] | None = None,
        actor: str | None = None,
        passphrase: Passphrase = None,
        profile: Path | None = None,
        at: Time | Callable[[], Time] = None,
        workdir: Path | None = None,
    ) -> None:
        self._passphrase = passphrase
        given, path = os.fspath(log), log_of(os.fspath(log))
        if given != path:
            trust = trust or os.path.join(given, TRUST)
            key = key_files(given, actor) if key is None else key
        keys = [] if key is None else [key] if isinstance(key, str) or not isinstance(key, Iterable) else list(key)
        options = options_of(None, profile, trust=trust)
        self._recorder = Recorder(path, options, [self._load(one) for one in keys], _clock(at))
        self._adjudicator = Adjudicator(self._recorder, os.fspath(workdir or workdir_of(path)))
        files = [os.fspath(one) for one in (trust, *keys) if isinstance(one, str | os.PathLike)]
        self._calls = Desk(self._recorder, self._adjudicator, Fence([*own_files(path), *files]))

    @classmethod
    def open(cls, team: Path, folder: Path, *, at: Time | Callable[[], Time] = None) -> Mission:
        """Make the keys, trust file and log that a team file describes, in a new folder."""
        from relcon.gateway.founding import open_folder
        from relcon.gateway.team import TeamFile

        read = TeamFile(os.fspath(team))
        open_folder(read, os.fspath(folder), _clock(at))
        return cls(folder, profile=read.profile, at=at)

    def _load(self, key: Key) -> PrivateKey:
        from relcon.trust.keys import PrivateKey, load_private_key

        return key if isinstance(key, PrivateKey) else load_private_key(os.fspath(key), self._passphrase)

    def record(
        self, receipt: Mapping[str, Any], *, key: Key | None = None, at: Time = None, log_refusal: bool = False
    ) -> dict[str, Any]:
        """Judge a receipt, sign it and append it. It is on the disk when this returns, and is returned as stored.

        Raises Refused, with the log unchanged unless `log_refusal` adds a refusal in the receipt's place. `at` must be
        near the system's time, unless this object has a clock of its own.
        """
        if not isinstance(receipt, Mapping):
            raise InputError("a receipt is a JSON object")
        recorder, signer, time = self._recorder, None if key is None else self._load(key), _optional_instant(at)
        with recorder.writing():
            if time is not None:
                recorder.demand_honest_time(receipt, signer, time)
            try:
                return self._stored(recorder.record(receipt, signer, time))
            except Refused as refused:
                raise self._calls.record_refusal(refused, receipt, signer, time) if log_refusal else refused from None

    def _stored(self, receipt: Receipt) -> dict[str, Any]:
        with self._recorder.lock:
            return self._recorder.history.written(receipt)

    def decide(
        self,
        actor: str,
        act: str,
        capability: str | None = None,
        at: Time = None,
        *,
        arguments: Mapping[str, Any] | None = None,
        cwd: Path | None = None,
    ) -> Decision:
        """Whether an actor may act, with these arguments by name. It reserves nothing; `start` does.

        For a time before the last receipt, the answer is the one that held then.
        """
        time, folder = None if at is None else instant_of(at), None if cwd is None else os.fspath(cwd)
        return self._adjudicator.decide(actor, act, capability, time, arguments, folder)

    def start(
        self,
        actor: str,
        act: str,
        capability: str | None = None,
        arguments: Mapping[str, Any] | None = None,
        *,
        cwd: Path | None = None,
        **fields: Any,
    ) -> str:
        """Record a call as started, and give the id for `finish`. Run the tool only after this has returned.

        If it may not run, this records a refusal and raises Refused. `cwd` is where the tool resolves a relative path,
        and `fields` are further fields of the execution, such as `surface` or `call_id`.
        """
        if not isinstance(arguments, Mapping | None):
            raise UsageError("`arguments` is a mapping from each argument's name to its value")
        execution = {"actor": actor, "act": act, "capability": capability, **fields}
        return subject_of(self._calls.start(execution, arguments or {}, None if cwd is None else os.fspath(cwd)))

    def finish(
        self, call: str, result: Any = None, *, error: str | None = None, interrupted: bool = False
    ) -> dict[str, Any]:
        """Record how a started call came out: the digest of its result, or the kind of its error.

        Any process with the actor's key can, even if the grant has ended meanwhile.
        """
        has_output = result is not None or not (error or interrupted)
        return self._stored(self._calls.finish(call, digest_of(result) if has_output else None, error, interrupted))

    def pending(self) -> list[dict[str, Any]]:
        """The open escalations, oldest first, each with its `id` and the exact `arguments` that a ruling will cover."""
        with self._recorder.reading():
            self._recorder.kernel.demand_conformance()
            return open_escalations(self._recorder, self._recorder.time())

    def approve(self, escalation: str, *, actor: str | None = None, reason: str | None = None) -> dict[str, Any]:
        """Let that one call through once. The ruling is the root's, unless `actor` names the owner."""
        return self._stored(rule_on(self._recorder, escalation, "ALLOW", actor, reason))

    def deny(self, escalation: str, *, actor: str | None = None, reason: str | None = None) -> dict[str, Any]:
        """Refuse that call, now and whenever it is made again."""
        return self._stored(rule_on(self._recorder, escalation, "DENY", actor, reason))

    def wait(self, escalation: str, timeout: float | None = None) -> str | None:
        """Block until an escalation is answered. Gives the call's verdict, such as ALLOW, or None after `timeout`."""
        return inbox.wait_for(self._calls, escalation, timeout)

    async def wait_async(self, escalation: str, timeout: float | None = None) -> str | None:
        """As `wait`, while other tasks run."""
        import asyncio

        for pause in inbox.pauses(timeout):
            if inbox.answer_to(self._calls, escalation) is not None:
                break
            await asyncio.sleep(pause)
        return inbox.answer_to(self._calls, escalation)

    def revoke(self, bearer: str, *, actor: str | None = None, reason: str | None = None) -> list[dict[str, Any]]:
        """End every grant that an actor holds."""
        return list(map(self._stored, inbox.revoke(self._calls, bearer, actor, reason)))

    def close(
        self, *, actor: str | None = None, unresolved: Sequence[str] = (), met: Sequence[str] = ()
    ) -> dict[str, Any]:
        """End the mission as done. `met` are its closure conditions. Whatever is still open is listed as unresolved."""
        return self._stored(inbox.end(self._calls, "closure", actor, unresolved, conditions_met=met or None))

    def stop(
        self, reason: str | None = None, *, actor: str | None = None, unresolved: Sequence[str] = ()
    ) -> dict[str, Any]:
        """End the mission as not done."""
        reason = "stopped before the work was done" if reason is None else reason
        return self._stored(inbox.end(self._calls, "honest_stop", actor, unresolved, reason=reason))

    def guard(
        self,
        actor: str,
        act: str,
        capability: str | Callable[..., str] | None = None,
        *,
        digest: Callable[[Any], str | bytes] | None = None,
        ignore: str | Iterable[str] = (),
        interrupts: type[BaseException] | Iterable[type[BaseException]] = (),
        **fields: Any,
    ) -> Callable[[Tool], Tool]:
        """A decorator that puts `start` and `finish` around each call of a function, coroutine or callable object.

        `capability` and each of `fields`, such as `surface`, `basis` or `slice`, may be a function of the arguments.
        The arguments in `ignore` are no part of the call. An exception in `interrupts` is a pause, and no failure.
        """
        from relcon.mission.guard import Guard

        execution: dict[str, Any] = {"actor": actor, "act": act, "capability": capability}
        execution |= {name: list(value) if isinstance(value, Iterator) else value for name, value in fields.items()}
        ignored = [ignore] if isinstance(ignore, str) else list(ignore)
        pauses = (interrupts,) if isinstance(interrupts, type) else tuple(interrupts)
        guard = Guard(self._calls, execution, ignored, digest, pauses)

        def decorate(tool: Tool) -> Tool:
            return cast(Tool, guard.wrap(tool))

        return decorate

    def negotiate(self, runtime: str, *, sides: Sequence[str], supported: Sequence[str]) -> None:
        """A runtime's own report: whether it runs the `agent`, the tools' `execution` or both, and its features."""
        self._recorder.record({"receipt_kind": "negotiation", "actor": runtime, "sides": sides, "supported": supported})

    def open_task(
        self,
        name: str,
        *,
        actor: str,
        inputs: Sequence[Content],
        deadline: Time | timedelta,
        runtime: str | None = None,
        relies_on: Sequence[str] | None = None,
        **contract: Any,
    ) -> Task:
        """Freeze a task's contract and keep its inputs. With `runtime` and `relies_on`, also start its first attempt.

        `contract` holds the other fields of a `task`, such as `task_class`, `budget` and `checks`.
        """
        from relcon.api.task import Task

        if (runtime is None) != (relies_on is None):
            raise UsageError("give `runtime` and `relies_on` together; the list may be empty")
        task = Task._open(self._recorder, name, actor, inputs, contract | {"deadline": deadline})
        if runtime is not None and relies_on is not None:
            task.start(actor=actor, runtime=runtime, relies_on=relies_on)
        return task

    def task(self, name: str) -> Task:
        """A task that the log already has."""
        from relcon.api.task import Task

        return Task(self._recorder, name)

    def commit(
        self,
        task: str,
        target: Target,
        *,
        actor: str,
        lease: str,
        tool: str,
        resource: str,
        arguments: bytes | str,
        postconditions: Mapping[str, Callable[[], bool | Awaitable[bool]]],
        verifier: str,
        controller: str,
        exposure: Decimal | float | None = None,
        idempotency_key: str | None = None,
        call_id: str | None = None,
    ) -> Any:
        """Commit a task's candidate, read it back, check it and complete the task. Gives the task's state.

        After a timeout or a crash, make the same call again: it acts only if the last try is known not to have applied.
        If a method of the target or a postcondition is a coroutine, await the result.
        """
        from relcon.harness.commits import Request, is_async, run_at_once

        if not isinstance(arguments, bytes | str):
            raise UsageError("`arguments` are the bytes or text that will be sent")
        sent = arguments.encode() if isinstance(arguments, str) else arguments
        request = Request(actor, lease, tool, resource, sent, exposure, idempotency_key, call_id)
        commit = self._ledger(task).commit(request, target, postconditions, verifier, controller)
        return commit if is_async(target, postconditions) else run_at_once(commit)

    def complete(self, task: str, actor: str) -> None:
        """Record a task's evidence package and its completion. Raises Refused if that is unproven."""
        self._ledger(task).complete(actor)

    def task_state(self, task: str) -> str:
        """Where a task of the `harness` profile stands, such as WORKING or RECONCILING."""
        return self._ledger(task).state()

    def _ledger(self, task: str) -> TaskLedger:
        from relcon.harness.commits import TaskLedger

        return TaskLedger(self._recorder, task)

    def latest(self, **fields: Any) -> dict[str, Any] | None:
        """The newest receipt that has these values, such as the execution that a guarded call left.

        An execution that has finished is given with the `status`, `output` and `error` of its result.
        """
        with self._recorder.reading() as history:
            receipts = (_with_its_result(history, receipt) for receipt in reversed(history.receipts))
            return next((one for one in receipts if all(one.get(name) == fields[name] for name in fields)), None)

    def show(self, at: Time = None) -> dict[str, Any]:
        """Who owns the mission, who holds what and from whom, its state, and what stands before closure."""
        from relcon.mission.overview import overview

        return overview(self._recorder, _optional_instant(at))

    def recover(self) -> int:
        """Move a torn last line to LOG.torn, and give its size. Recording does this too."""
        if not os.path.exists(self._recorder.file.absolute):
            raise InputError("there is no such file", Location(self._recorder.file.path))
        return self._recorder.recover()

    @property
    def head(self) -> str:
        """The digest of the last line that this object has read or written, for `verify --head`."""
        with self._recorder.lock:
            return self._recorder.history.head

    @property
    def recovered_bytes(self) -> int:
        """How much of torn lines this object has moved to LOG.torn."""
        return self._recorder.set_aside


def _clock(at: Time | Callable[[], Time]) -> Instant | Callable[[], Instant] | None:
    return (lambda: instant_of(at())) if callable(at) else _optional_instant(at)


def _optional_instant(at: Time) -> Instant | None:
    return None if at is None else instant_of(at)


def _with_its_result(history: History, receipt: Receipt) -> dict[str, Any]:
    result = history.rules.result_of(receipt, history.end) if isinstance(receipt, Execution) else None
    outcome = {} if result is None else {"status": result.status, "output": result.output, "error": result.error}
    return history.written(receipt) | {name: value for name, value in outcome.items() if value is not None}
