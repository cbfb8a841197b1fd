"""MCP's JSON-RPC messages, one a line, read so strictly that proxy and server cannot see different calls."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import IO, Any, NamedTuple, TypeAlias

import jiter

from relcon.files.structured import parse_json
from relcon.model.errors import RelconError
from relcon.model.limits import LIMITS
from relcon.model.location import Location

Id: TypeAlias = str | int
Message: TypeAlias = dict[str, Any]

PARSE_ERROR, INVALID_REQUEST, INVALID_PARAMS, INTERNAL_ERROR = -32700, -32600, -32602, -32603
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"  # in `_meta`, where there is no handshake
TOOL_CALL = "tools/call"
# The parameter that says what each governed method is about.
SUBJECTS = {TOOL_CALL: "name", "prompts/get": "name", "resources/read": "uri"}
TOO_LARGE = f"the message is larger than {LIMITS.message_bytes >> 20} MiB"

_END_BYTES = 4096
_CLIENT = Location("the message")


class Malformed(Exception):
    def __init__(self, code: int, reason: str) -> None:
        super().__init__(code, reason)
        self.code, self.reason = code, reason


class Line(NamedTuple):
    data: bytes  # of one that is too large, only its two ends
    is_too_large: bool = False

    def request_id(self) -> Id | None:
        """As far as it can be made out, so that whoever waits for an answer gets one."""
        with suppress(ValueError):
            head = jiter.from_json(self.data[:_END_BYTES], partial_mode=True)
            if isinstance(head, dict) and is_id(found := head.get("id")):
                return found
        last = re.search(rb'"id"\s*:\s*([0-9]{1,18}|"[\w-]*")\s*\}\s*$', self.data[-_END_BYTES:])
        return None if last is None else last[1][1:-1].decode() if last[1].startswith(b'"') else int(last[1])


def lines_of(stream: IO[bytes]) -> Iterator[Line]:
    limit = LIMITS.message_bytes
    while data := stream.readline(limit + 1):
        if len(data) <= limit or data.endswith(b"\n"):
            # Some readers end a line at a carriage return, and would find a second message inside this one.
            if data := data.removeprefix(b"\xef\xbb\xbf").replace(b"\r", b" ").strip():
                yield Line(data)
            continue
        head, tail = data[:_END_BYTES], data[-_END_BYTES:]
        while not tail.endswith(b"\n") and (more := stream.readline(1 << 20)):
            tail = (tail + more)[-_END_BYTES:]
        yield Line(head + tail, is_too_large=True)


def is_id(value: Any) -> bool:
    return type(value) in (str, int)


def from_client(line: Line) -> Message:
    if line.is_too_large:
        raise Malformed(INVALID_REQUEST, TOO_LARGE)
    try:
        message = parse_json(line.data, _CLIENT)
    except RelconError as error:
        raise Malformed(PARSE_ERROR, error.message) from None
    if not isinstance(message, dict):
        raise Malformed(INVALID_REQUEST, "a message is one JSON object; batches are not taken")
    demand_exact_names(message, ("id", "method", "params"))
    if "method" not in message and ("result" in message or "error" in message):
        return message
    if not isinstance(method := message.get("method"), str):
        raise Malformed(INVALID_REQUEST, "`method` must be text")
    if ("id" in message or method in SUBJECTS) and not is_id(message.get("id")):
        raise Malformed(INVALID_REQUEST, "`id` must be text or a whole number")
    if method in SUBJECTS:
        params, subject = message.get("params"), SUBJECTS[method]
        if not isinstance(params, dict) or not isinstance(params.get(subject), str) or not params[subject]:
            raise Malformed(INVALID_PARAMS, f"{method} needs `{subject}` as text")
        if not isinstance(params.get("arguments"), dict | None):
            raise Malformed(INVALID_PARAMS, "`arguments` must be an object")
        demand_exact_names(params, (subject, "arguments"))
    return message


def demand_exact_names(given: Mapping[str, Any], judged: Collection[str]) -> None:
    """Some servers match names in any case, and would act on a member that was never judged."""
    folded = {name.casefold(): name for name in judged}
    for name in given:
        if name not in judged and name.casefold() in folded:
            raise Malformed(INVALID_REQUEST, f"a name differs from `{folded[name.casefold()]}` only in its case")


def from_server(line: Line) -> Message | None:
    """Leniently, since it is passed on as it came. None if it is no message."""
    with suppress(ValueError, RecursionError):
        message = None if line.is_too_large else json.loads(line.data)
        if isinstance(message, dict) and not message.keys().isdisjoint(("method", "result", "error")):
            return message
    return None


def encoded(message: Message) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode()


def error_reply(request_id: Id | None, code: int, text: str) -> bytes:
    return encoded({"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": text}})


def refusal_reply(request: Message, text: str) -> bytes:
    """A tool's refusal is a result, so that it reaches the model. The other methods have no such form."""
    if request["method"] != TOOL_CALL:
        return error_reply(request["id"], INVALID_PARAMS, text)
    result = {"content": [{"type": "text", "text": text}], "isError": True}
    if stated_version(request) is not None:
        result["resultType"] = "complete"
    return encoded({"jsonrpc": "2.0", "id": request["id"], "result": result})


def stated_version(message: Message) -> str | None:
    match message:
        case {"params": {"_meta": dict(meta)}} if isinstance(meta.get(VERSION_KEY), str):
            return str(meta[VERSION_KEY])
    return None
