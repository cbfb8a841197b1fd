"""Puts the kernel in front of a Python callable that an agent uses as a tool."""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping
from concurrent.futures import Future
from contextlib import AsyncExitStack, ExitStack, contextmanager, suppress
from functools import partial, wraps
from typing import Any, NamedTuple

from relcon.facts.mission import Invocation
from relcon.mission.binding import Binder
from relcon.mission.calls import Calls
from relcon.mission.payloads import digest_of
from relcon.mission.verdicts import Refused
from relcon.model.errors import UsageError
from relcon.model.node import present, subject_of

_NO_GENERATORS = "a generator would do its work after the guard has let go; guard a function that drains it"
# What agent frameworks raise to pause a run, by the name of its class or of one above it.
_PAUSES = {
    "GraphBubbleUp",  # LangGraph
    "GraphInterrupt",
    "InterruptException",  # Strands
    "ApprovalRequired",  # Pydantic AI
    "CallDeferred",
    "WaitingForEvent",  # LlamaIndex workflows
}

Interrupts = tuple[type[BaseException], ...]


class Guard(NamedTuple):
    calls: Calls
    fields: Mapping[str, Any]  # of each call's receipt, as `Binder` takes them
    ignore: Collection[str]
    digest: Callable[[Any], str | bytes] | None
    interrupts: Interrupts

    def wrap(self, tool: Callable[..., Any]) -> Any:
        if isinstance(tool, staticmethod | classmethod):
            return type(tool)(self.wrap(tool.__func__))
        body = _body_of(tool)
        if inspect.isgeneratorfunction(body) or inspect.isasyncgenfunction(body):
            raise UsageError(_NO_GENERATORS)
        binder = Binder(tool, self.fields, self.ignore)

        def start(positional: tuple[Any, ...], named: dict[str, Any]) -> tuple[_Running, Callable[[], Any]]:
            fields, arguments = binder.bind(positional, named)
            started = self.calls.start(fields, arguments, None)
            values = started.argument_values if isinstance(started, Invocation) else ()  # a leased try has none
            limited = {present(value.argument) for value in values}
            positional, named = binder.pinned(positional, named, limited)
            return _Running(self, subject_of(started), arguments), lambda: tool(*positional, **named)

        @wraps(tool)
        def guarded(*positional: Any, **named: Any) -> Any:
            call, run = start(positional, named)
            with call.failing():
                result = run()
            return call.follow(result)

        @wraps(tool)
        async def guarded_coroutine(*positional: Any, **named: Any) -> Any:
            call, run = start(positional, named)
            with call.failing():
                result = await run()
            return call.follow(result)

        return guarded_coroutine if inspect.iscoroutinefunction(body) else guarded


def _body_of(tool: Any) -> Any:
    """The function that a call of the tool runs."""
    while isinstance(tool, partial):
        tool = tool.func
    return tool if inspect.isroutine(tool) or inspect.isclass(tool) or not callable(tool) else tool.__call__


class _Running:
    """A call that is on the record as started."""

    def __init__(self, guard: Guard, execution: str, arguments: Mapping[str, Any]) -> None:
        self._guard, self._execution, self._arguments = guard, execution, arguments

    def follow(self, result: Any) -> Any:
        """Finish the call, unless what the tool gave has its work still to do."""
        if inspect.isgenerator(result) or inspect.isasyncgen(result):
            with self.failing():
                raise UsageError(_NO_GENERATORS)
        if isinstance(result, Future) or asyncio.isfuture(result):
            return self._watch(result)
        if inspect.isawaitable(result):
            return self._await(result)
        if _is_only_a_context(result):
            return _Context(self, result)
        self.succeed(result)
        return result

    def _watch(self, work: Any) -> Any:
        """A future is under way whether or not anyone waits. The one given in its place ends after the receipt."""
        outcome = _Outcome(work) if isinstance(work, Future) else _AsyncOutcome(work)

        def settle(_: Any) -> None:
            try:
                with self.failing():
                    if work.cancelled():
                        raise asyncio.CancelledError
                    result = work.result()
                outcome.set_result(self.follow(result))
            except BaseException as error:
                if work.cancelled():
                    outcome.end_as_cancelled()
                else:
                    outcome.set_exception(error)

        work.add_done_callback(settle)
        return outcome

    async def _await(self, pending: Awaitable[Any]) -> Any:
        try:
            self.resume()
        except BaseException:
            if inspect.iscoroutine(pending):
                pending.close()
            raise
        with self.failing():
            result = await pending
        return self.follow(result)

    def resume(self) -> None:
        """Before work that was put off: the grant may have ended meanwhile, or the caller reused a list."""
        with self.failing():
            self._guard.calls.demand_standing(self._execution, "the call was no longer allowed when its work began")
            self._guard.calls.demand_unchanged(self._execution, self._arguments)

    @contextmanager
    def failing(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            # Only the kind of error is kept: its message may hold a secret. If the mission has ended, it lists this
            # call as unresolved, and the tool's own error says more than the refusal.
            with suppress(Refused):
                self._guard.calls.finish(self._execution, None, type(error).__name__, self._is_interrupt(error))
            raise

    def _is_interrupt(self, error: BaseException) -> bool:
        if not isinstance(error, Exception) or isinstance(error, self._guard.interrupts):
            return True
        if isinstance(error, ExceptionGroup):  # as from a task group
            return all(map(self._is_interrupt, error.exceptions))
        return any(kind.__name__ in _PAUSES for kind in type(error).__mro__)

    def succeed(self, result: Any) -> None:
        output: Any = None
        try:
            output = (self._guard.digest or digest_of)(result)
        finally:
            # The tool has done its work, whatever became of its digest.
            self._finish((output.hex() if isinstance(output, bytes) else output) or "no digest")
        self._guard.calls.demand_standing(self._execution, "the tool ran, but was no longer allowed when it ended")

    def _finish(self, output: Any) -> None:
        try:
            self._guard.calls.finish(self._execution, output)
        except Refused as refused:
            # A caller who took this for a call that never ran would repeat it.
            raise Refused("the tool ran, but its result could not be recorded", refused.findings) from None


class _Outcome(Future[Any]):
    """Stands for work in a pool, and is cancelled only if that is."""

    def __init__(self, work: Future[Any]) -> None:
        super().__init__()
        self._work = work

    def cancel(self) -> bool:
        return self._work.cancel()

    def running(self) -> bool:
        return self._work.running()

    def end_as_cancelled(self) -> None:
        super().cancel()
        self.set_running_or_notify_cancel()


class _AsyncOutcome(asyncio.Future[Any]):
    """Stands for a task, and is cancelled only if that is."""

    def __init__(self, work: asyncio.Future[Any]) -> None:
        super().__init__(loop=work.get_loop())
        self._work = work

    def cancel(self, msg: Any = None) -> bool:
        return self._work.cancel(msg)

    def end_as_cancelled(self) -> None:
        super().cancel()


def _is_only_a_context(result: Any) -> bool:
    """A file or a connection is a result that can also be entered. This is of no use until it is."""
    kind = type(result)
    if not (hasattr(kind, "__enter__") or hasattr(kind, "__aenter__")):
        return False
    return not any(callable(getattr(kind, name, None)) for name in dir(kind) if not name.startswith("_"))


class _Context:
    """Stands for a context manager that a tool gave. The call lasts until the `with` block ends."""

    def __init__(self, call: _Running, manager: Any) -> None:
        self._call, self._manager = call, manager
        self._is_used = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._manager, name)

    def _begin(self) -> None:
        if self._is_used:
            raise UsageError("one guarded call covers one `with` block; call the tool again")
        self._is_used = True
        self._call.resume()

    def __enter__(self) -> Any:
        self._begin()
        self._stack = ExitStack()
        with self._call.failing():
            self._entered = self._stack.enter_context(self._manager)
        return self._entered

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> bool:
        with self._call.failing():
            if not self._stack.__exit__(kind, error, traceback) and error is not None:
                raise error
        self._call.succeed(self._entered)
        return True

    async def __aenter__(self) -> Any:
        self._begin()
        self._async_stack = AsyncExitStack()
        with self._call.failing():
            self._entered = await self._async_stack.enter_async_context(self._manager)
        return self._entered

    async def __aexit__(self, kind: Any, error: BaseException | None, traceback: Any) -> bool:
        with self._call.failing():
            if not await self._async_stack.__aexit__(kind, error, traceback) and error is not None:
                raise error
        self._call.succeed(self._entered)
        return True
