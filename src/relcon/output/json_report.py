"""Reports as JSON, with one finding or predicate on a line."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any

from relcon.model.version import FORMAT_VERSION
from relcon.output.entry import Entry
from relcon.output.escaping import HIDDEN

# An `indent` would make the standard library give up its C encoder.
_compact = json.JSONEncoder(ensure_ascii=False).encode
_UNSAFE = f"[{''.join(chr(point) for point in HIDDEN if point >= 0x7F)}\ud800-\udfff]"


def render(entries: Sequence[Entry], verbose: bool = False) -> str:
    reports = [entry.report for entry in entries]
    if len(reports) == 1:
        return json_text(reports[0].to_json(), 2)
    statuses = [report.exit_status for report in reports]
    document = {
        "relcon": FORMAT_VERSION,
        "conforms": not any(statuses),
        "summary": {
            "paths": len(reports),
            "conforming": statuses.count(0),
            "not_conforming": statuses.count(1),
            "not_judged": statuses.count(2),
        },
        "reports": [{"path": report.path} | report.to_json() for report in reports],
    }
    return json_text(document, 4)


def json_text(document: Any, depth: int) -> str:
    """What lies deeper than `depth` takes one line."""
    text = _spread(document, depth, "\n") + "\n"
    return text if text.isascii() and "\x7f" not in text else re.sub(_UNSAFE, _escape, text)


def _spread(value: Any, depth: int, newline: str) -> str:
    if not depth or not value or not isinstance(value, dict | list):
        return _compact(value)
    inner = newline + "  "
    if isinstance(value, list):
        return f"[{inner}{f',{inner}'.join([_spread(member, depth - 1, inner) for member in value])}{newline}]"
    members = (f"{_compact(key)}: {_spread(member, depth - 1, inner)}" for key, member in value.items())
    return f"{{{inner}{f',{inner}'.join(members)}{newline}}}"


def _escape(match: re.Match[str]) -> str:
    # Strict parsers refuse a lone surrogate even when it is escaped, so that one is spelt out as text.
    is_surrogate = "\ud800" <= match[0] <= "\udfff"
    return "\\" * is_surrogate + f"\\u{ord(match[0]):04x}"
