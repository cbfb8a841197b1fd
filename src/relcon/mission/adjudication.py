"""Puts a question to the adjudicator. This is the hot path: it adds no node to the graph."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from decimal import getcontext, setcontext
from typing import Any

from relcon.facts.mission import Actor, Execution
from relcon.mission.arguments import Value, members_of
from relcon.mission.payloads import as_json, call_key, real_paths
from relcon.mission.recorder import Recorder
from relcon.mission.verdicts import Decision
from relcon.model.errors import UsageError, did_you_mean
from relcon.model.node import Node, seq_of, subject_of
from relcon.model.values import EXACT, Instant

# An actor whom the log never mentions, so that no grant is its own.
_STRANGER = Node()
_ACTOR = Actor._class_name


class _Call:
    """All that the adjudicator reads of an `Invocation`."""

    __slots__ = ("_arguments", "_key", "argument_values")

    def __init__(self, arguments: Mapping[str, Any], values: list[Value]) -> None:
        self._arguments, self.argument_values = arguments, values
        self._key: str | None = None

    @property
    def call_key(self) -> str:
        if self._key is None:
            self._key = call_key(self._arguments)
        return self._key


class Adjudicator:
    """`workdir` is the folder from which a relative entry of `under` starts."""

    def __init__(self, recorder: Recorder, workdir: str) -> None:
        self._recorder, self.workdir = recorder, os.path.realpath(workdir)
        self._acts = frozenset(recorder.history.graph.schema[Execution._class_name].fields["act"].values or ())

    def demand_act(self, act: str) -> None:
        if act not in self._acts:
            hint = did_you_mean(act, self._acts) or f"; the acts are {', '.join(sorted(self._acts))}"
            raise UsageError(f"`{act}` is not an act{hint}")

    def limited(
        self, capability: str | None, arguments: Mapping[str, Any], cwd: str | None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """The arguments that some grant limits, as JSON, and the real paths of those that it limits by `under`."""
        kept, paths = {}, {}
        for name, watch in self._recorder.history.watchlist.by_tool.get(capability, {}).items():
            if name in arguments:
                kept[name] = as_json(arguments[name])
                if watch.is_path:
                    paths.update(real_paths(members_of(kept[name]), cwd))
        return kept, paths

    def decide(
        self,
        actor: str,
        act: str,
        capability: str | None,
        at: Instant | None,
        arguments: Mapping[str, Any] | None = None,
        cwd: str | None = None,
    ) -> Decision:
        """For a time before the last receipt, the answer is the one that held then."""
        if act not in self._acts:
            self.demand_act(act)
        recorder = self._recorder
        with recorder.lock:
            kernel = recorder.kernel
            if recorder.file.has_changed() or kernel.faults or kernel.failure:
                recorder.refresh()
                recorder.kernel.demand_conformance()
            history, time = recorder.history, recorder.time() if at is None else at
            graph, table, last = history.graph, history.rules.adjudicate_call, history.receipts[-1].at
            position = history.position_at(time) if last is not None and time < last else graph.next_seq
            asker: Any = graph.names[_ACTOR].get(actor, _STRANGER)
            request: tuple[Any, ...]
            if arguments:
                kept, paths = self.limited(capability, arguments, cwd)
                call = _Call(arguments, history.watchlist.values(capability, kept, paths, self.workdir))
                request = (asker, act, capability, call, time, position)
                row = _exactly(table.row_of, request)
            else:
                # A total needs its argument, so no sum decides this.
                request = (asker, act, capability, None, time, position)
                row = table.row_of(*request)
            if capability is not None and table.rows[row][0] in ("ALLOW", "ESCALATE"):
                tools = history.rules.adjudicate_tool
                if tools.rows[bar := tools.row_of(capability, position)][0] != "ALLOW":
                    return Decision(tools.rows[bar], _names, (tools.because(bar, capability, position),))
        return Decision(table.rows[row], self._explain, (row, *request))

    def about(self, *request: Any) -> Decision:
        """For a receipt that is in the graph. The arguments are those of the profile's table."""
        table = self._recorder.history.rules.adjudicate_call
        row = _exactly(table.row_of, request)
        return Decision(table.rows[row], self._explain, (row, *request))

    def _explain(self, row: int, *request: Any) -> list[str]:
        with self._recorder.lock:
            return _names(self._recorder.history.rules.adjudicate_call.because(row, *request))


def _names(receipts: Iterable[Node]) -> list[str]:
    return [subject_of(node) for node in sorted(receipts, key=seq_of, reverse=True)]


def _exactly(row_of: Callable[..., int], request: tuple[Any, ...]) -> int:
    """As under `localcontext`, which would copy the context each time."""
    outer = getcontext()
    setcontext(EXACT)
    try:
        return row_of(*request)
    finally:
        setcontext(outer)
