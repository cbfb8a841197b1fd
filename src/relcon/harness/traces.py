"""Reads the tool calls out of an OpenTelemetry trace in OTLP JSON. A rule compares them with the receipts."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from relcon.facts.harness import GivenTrace, TracedCall
from relcon.files.text import read_file
from relcon.harness import is_harness
from relcon.mission.check import Beside
from relcon.mission.credentials import redact
from relcon.mission.history import History
from relcon.mission.lines import compact_json, json_values
from relcon.model.errors import InputError, UsageError
from relcon.model.location import Location

_OPERATION = "execute_tool"
# The attribute and value that mark a tool call, and where its name is: OpenTelemetry's own convention, OpenInference,
# OpenLLMetry and the Vercel AI SDK.
_CONVENTIONS = (
    ("gen_ai.operation.name", _OPERATION, "gen_ai.tool.name"),
    ("openinference.span.kind", "tool", "tool.name"),
    ("traceloop.span.kind", "tool", "traceloop.entity.name"),
    ("ai.operationId", "ai.toolcall", "ai.toolCall.name"),
)
_CALL_IDS = ("gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id")
_MERGED = "(merged tools)"  # Google's ADK sums up parallel calls, each of which has a span of its own
_OTHER_SIGNALS = {"resourceMetrics", "resourceLogs", "resourceProfiles"}


class _Call(NamedTuple):
    started: int
    span: str
    tool: str
    call_id: str | None


def observe_trace(path: str, history: History) -> Beside:
    """The file holds one export request, or one a line as a collector's file exporter writes them."""
    if not is_harness(history.profile):
        raise UsageError(f"only the `harness` profile reads a trace, and this log has `{history.profile.identity.id}`")
    requests = json_values(read_file(path, "the trace"), path)
    try:
        # An exporter that retries sends the same span twice.
        spans = {(span["traceId"], span["spanId"]): span for request in requests for span in _spans(request)}
        calls = sorted(filter(None, map(_call, spans.values())), key=lambda call: (call.started, call.span))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else "a value has the wrong type"
        raise InputError(f"not a trace in OTLP JSON: {cause}", Location(path)) from None
    place = Location(os.path.basename(path))
    has_ids = any(call.call_id for call in calls)
    for number, call in enumerate(calls):
        texts = [call.tool, call.call_id]
        tool, call_id = redact(compact_json(texts), texts)[0]
        name, seq = f"span {call.span}", history.end + number
        TracedCall.add(
            history.graph,
            place,
            _name=name,
            _key=str(number),
            tool=tool,
            call_id=call_id,
            seq=seq,
            trace_has_ids=has_ids,
        )
    GivenTrace.add(history.graph, place, _name="the trace", _key="trace", seq=history.end + len(calls))
    return Beside(lambda: f"tool calls in the trace: {len(calls)}")


def _spans(request: Any) -> Iterator[Any]:
    """OTLP leaves out an empty list, and a collector may write its other signals to the same file."""
    if request.keys() <= _OTHER_SIGNALS:
        return
    for resource in request["resourceSpans"] or ():
        for scope in _listed(resource, "scopeSpans", beside="resource"):
            yield from _listed(scope, "spans", beside="scope")


def _listed(message: Any, key: str, beside: str) -> Any:
    """Under an unknown key, spans would go unread."""
    return () if message.keys() <= {beside, "schemaUrl"} else message[key] or ()


def _call(span: Any) -> _Call | None:
    """A span counts if anything marks it as a tool call, so that a missing attribute hides none."""
    texts = {one["key"]: (one.get("value") or {}).get("stringValue") or "" for one in span.get("attributes") or ()}
    title = span.get("name") or ""
    verb, _, rest = title.partition(" ")
    marked = [name for key, value, name in _CONVENTIONS if texts.get(key, "").lower() == value]
    is_implied = texts.get("gen_ai.tool.name") and not texts.get("gen_ai.operation.name")
    if not (marked or is_implied or verb in (_OPERATION, "ai.toolCall")):
        return None
    names = (texts.get(name) for name in ("gen_ai.tool.name", *marked))
    tool = next(filter(None, names), rest if verb == _OPERATION else title.removesuffix(".tool")) or "an unnamed tool"
    if tool == _MERGED:
        return None
    call_id = next(filter(None, map(texts.get, _CALL_IDS)), None)
    return _Call(int(span.get("startTimeUnixNano") or 0), str(span["spanId"]), tool, call_id)
