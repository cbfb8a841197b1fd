"""Puts the kernel in front of a Python function that an agent uses as a tool."""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import wraps
from typing import Any, NoReturn

from relcon.mission.kernel import Kernel
from relcon.mission.lines import compact_json, digest_of_bytes
from relcon.mission.verdicts import Refused
from relcon.model.errors import UsageError
from relcon.model.values import Instant

_NO_GENERATORS = "a generator would do its work after the guard has let go; guard a function that drains it"


def digest_of(result: Any) -> str:
    """The digest of bytes, of text in UTF-8, of other values as compact JSON, or else of their `repr`."""
    if isinstance(result, bytes | bytearray | memoryview):
        return digest_of_bytes(bytes(result))
    if not isinstance(result, str):
        with suppress(TypeError, ValueError):
            return digest_of_bytes(compact_json(result))
        result = repr(result)
    return digest_of_bytes(result.encode(errors="surrogatepass"))


class Guard:
    """`execution` holds the fields that each call's receipt shares: actor, act, capability and so on."""

    def __init__(
        self,
        kernel: Kernel,
        execution: dict[str, Any],
        at: Instant | None,
        digest: Callable[[Any], str],
    ) -> None:
        self._kernel, self._at, self._digest = kernel, at, digest
        self._execution = {"receipt_kind": "execution", **execution}

    def wrap(self, tool: Callable[..., Any]) -> Callable[..., Any]:
        if inspect.isgeneratorfunction(tool) or inspect.isasyncgenfunction(tool):
            raise UsageError(_NO_GENERATORS)

        @wraps(tool)
        def guarded(*arguments: Any, **named: Any) -> Any:
            ending = self._begin()
            try:
                result = tool(*arguments, **named)
                if inspect.isgenerator(result) or inspect.isasyncgen(result):
                    raise UsageError(_NO_GENERATORS)
            except BaseException as error:
                self._fail(ending, error)
            return self._await(ending, result) if inspect.isawaitable(result) else self._succeed(ending, result)

        @wraps(tool)
        async def guarded_coroutine(*arguments: Any, **named: Any) -> Any:
            return await guarded(*arguments, **named)

        return guarded_coroutine if inspect.iscoroutinefunction(tool) else guarded

    async def _await(self, ending: dict[str, Any], pending: Awaitable[Any]) -> Any:
        try:
            result = await pending
        except BaseException as error:
            self._fail(ending, error)
        return self._succeed(ending, result)

    def _begin(self) -> dict[str, Any]:
        """Raise Refused unless the call may run. Gives the receipt that will tell how it went."""
        kernel, execution, at = self._kernel, self._execution, self._at
        actor, act, started = execution["actor"], execution["act"], execution | {"status": "started"}
        try:
            with kernel.lock:
                decision = kernel.decide(actor, act, execution["capability"], at)
                if not decision:
                    raise Refused(f"{actor} may not `{act}`: {decision}", verdict=decision.verdict)
                if decision.rule != "approved_once":
                    kernel.rehearse(started, None, at)
                    return execution
                # The approval is spent before the tool runs, so that two calls at once cannot share it.
                spent = kernel.record(started, None, at).receipt_id
        except Refused as refused:
            self._record_refusal(refused, None)
            raise
        return {"receipt_kind": "execution_result", "actor": actor, "basis": [spent], "execution": spent}

    def _succeed(self, ending: dict[str, Any], result: Any) -> Any:
        try:
            output = self._digest(result)
        except BaseException as error:
            self._fail(ending, error)
        self._finish(ending | {"status": "succeeded", "output": output})
        return result

    def _fail(self, ending: dict[str, Any], error: BaseException) -> NoReturn:
        # Only the kind of error is kept: its message may hold a secret.
        self._finish(ending | {"status": "failed", "error": type(error).__name__})
        raise error

    def _finish(self, receipt: dict[str, Any]) -> None:
        try:
            self._kernel.record(receipt, None, self._at)
        except Refused as refused:
            self._record_refusal(refused, "the tool ran, but was no longer allowed when it ended")
            raise

    def _record_refusal(self, refused: Refused, reason: str | None) -> None:
        request = {name: self._execution[name] for name in ("actor", "act", "capability")}
        self._kernel.record_refusal(refused, request | {"reason": reason}, None, self._at)
