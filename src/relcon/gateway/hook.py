"""Answers the tool events of Claude Code and Gemini CLI.

Both run the tool unless a hook denies it or exits with 2, so whatever cannot be judged must raise.
"""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from relcon.files.structured import parse_json
from relcon.files.text import decode
from relcon.gateway.gate import USE, Gate
from relcon.gateway.messages import TOO_LARGE
from relcon.mission.payloads import digest_of
from relcon.mission.verdicts import Refused
from relcon.model.errors import InputError, LimitError, RelconError
from relcon.model.limits import LIMITS
from relcon.model.location import Location

_CLAUDE_BEFORE, _GEMINI_BEFORE, _FAILURE = "PreToolUse", "BeforeTool", "PostToolUseFailure"
_BEFORE, _AFTER = (_CLAUDE_BEFORE, _GEMINI_BEFORE), ("PostToolUse", _FAILURE, "AfterTool")
_ABOUT_PERMISSION = ("PermissionRequest", "PermissionDenied")
_EVENT = Location("standard input")


class Answer(NamedTuple):
    reply: dict[str, Any]  # what to print
    is_escalated: bool = False


def answer(gate: Gate, data: bytes, cwd: str) -> Answer:
    """An allowed call gets no decision, so that the agent's own permission rules still apply."""
    try:
        event = _read(data)
    except RelconError as error:
        gate.desk.note_refusal(gate.actor, error.code, "a hook event could not be read")
        raise
    name = event["hook_event_name"]
    if name in _AFTER:
        _finish(gate, event)
    elif name in _BEFORE:
        try:
            _start(gate, event, os.path.join(cwd, event.get("cwd") or ""))
        except Refused as refused:
            return Answer(_denial(name, refused.advice(f"`{event['tool_name']}`")), refused.verdict == "ESCALATE")
    return Answer({})


def _denial(event_name: str, reason: str) -> dict[str, Any]:
    if event_name == _GEMINI_BEFORE:
        return {"decision": "deny", "reason": reason}
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": event_name, **decision}}


def _read(data: bytes) -> dict[str, Any]:
    if len(data) > LIMITS.message_bytes:
        raise LimitError(TOO_LARGE, _EVENT)
    event = parse_json(decode(data, _EVENT.path).encode(), _EVENT)
    if not isinstance(event, dict) or not isinstance(name := event.get("hook_event_name"), str):
        raise InputError("a hook event is a JSON object with a `hook_event_name`", _EVENT)
    if name not in (*_BEFORE, *_AFTER):
        if "tool_name" in event and name not in _ABOUT_PERMISSION:
            raise InputError(f"`{name}` is no tool event of Claude Code or Gemini CLI", _EVENT)
        return event
    if not isinstance(event.get("tool_name"), str) or not isinstance(event.get("tool_input"), dict):
        raise InputError("a tool event has a `tool_name` as text and a `tool_input` as an object", _EVENT)
    if not event["tool_name"] or not all(isinstance(event.get(key), str | None) for key in ("cwd", "tool_use_id")):
        raise InputError("`tool_name`, `cwd` and `tool_use_id` must be text", _EVENT)
    return event


def _start(gate: Gate, event: dict[str, Any], cwd: str) -> None:
    call = (USE, event["tool_name"], event["tool_input"], [cwd], event.get("tool_use_id"))
    try:
        gate.start(*call)
    except Refused as refused:
        if not (gate.holds(refused) and gate.await_answer(refused)):
            raise
        gate.start(*call)


def _finish(gate: Gate, event: dict[str, Any]) -> None:
    tool, response = event["tool_name"], event.get("tool_response")
    with gate.desk.recorder.writing():
        if (call := gate.running(tool, event["tool_input"], event.get("tool_use_id"))) is None:
            reason = "the agent reports the result of a call that the log does not show as running"
            gate.desk.note_refusal(gate.actor, "MISSION_RECEIPT_MISSING", reason, capability=tool)
            raise InputError(f"{reason}; is the hook also set for the event before the tool?")
        has_failed = event["hook_event_name"] == _FAILURE or (isinstance(response, dict) and response.get("error"))
        output = None if has_failed and response is None else digest_of(response)
        gate.desk.finish(call, output, "tool error" if has_failed else None, event.get("is_interrupt") is True)
