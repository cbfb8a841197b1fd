"""Reports as one run of SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

from relcon.model.location import Location
from relcon.model.report import Finding
from relcon.model.version import VERSION
from relcon.output import wording
from relcon.output.entry import Entry, from_working_folder
from relcon.output.escaping import printable
from relcon.output.json_report import json_text

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "waived": "note"}


def render(entries: Sequence[Entry], verbose: bool = False) -> str:
    results, notifications = [], []
    rules: dict[str, dict[str, Any]] = {}
    seen: Counter[str] = Counter()
    for entry in entries:
        for finding in (*entry.report.findings, *wording.obstacles(entry.report)):
            if finding.code not in rules:
                meaning = entry.meaning(finding.code) or finding.code
                rules[finding.code] = {"id": finding.code, "shortDescription": _message(meaning)}
            results.append(_result(entry, finding, seen))
            if entry.report.error:
                notifications.append({key: results[-1][key] for key in ("level", "message", "locations")})
        notifications += ({"level": "note", "message": _message(note)} for note in entry.report.notes)
    status = max(entry.report.exit_status for entry in entries)
    run = {
        "tool": {"driver": {"name": "relcon", "version": VERSION, "rules": [rules[code] for code in sorted(rules)]}},
        "invocations": [
            {"executionSuccessful": status < 2, "exitCode": status, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "results": results,
        "properties": {"reports": [_verdict(entry) for entry in entries]},
    }
    return json_text({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, 4)


def _verdict(entry: Entry) -> dict[str, Any]:
    keys = ("path", "subject", "conforms", "publishable", "state", "blocked")
    return {key: getattr(entry.report, key) for key in keys}


def _result(entry: Entry, finding: Finding, seen: Counter[str]) -> dict[str, Any]:
    anchor = entry.anchor(finding.location)
    lines = [_located_message(entry, finding, anchor)]
    lines += (f"{label}: {text}" for label, text in wording.explanation(entry, finding))
    # No line number, so that an alert keeps its identity when the text above it changes.
    identity = repr((from_working_folder(anchor.path), finding.code, finding.predicate, finding.subject))
    seen[identity] += 1
    result = {
        "ruleId": finding.code,
        "level": _LEVELS[finding.severity],
        "message": _message(*lines),
        "locations": [_location(anchor) | {"logicalLocations": [{"name": printable(finding.subject)}]}],
        "partialFingerprints": {"relcon/v1": f"{sha256(identity.encode()).hexdigest()[:32]}:{seen[identity]}"},
        "properties": {key: getattr(finding, key) for key in ("predicate", "expected", "observed")},
    }
    related = [_location(entry.anchor(at)) | {"message": _message(text)} for at, text in finding.witness if at]
    if related:
        result["relatedLocations"] = [{"id": number} | place for number, place in enumerate(related, 1)]
    if finding.severity == "waived":
        result["suppressions"] = [{"kind": "external", "status": "accepted"}]
    return result


def _located_message(entry: Entry, finding: Finding, anchor: Location) -> str:
    """The message, after its place if `anchor` cannot point there: a cell, a page, or a file in an archive."""
    place = finding.location and entry.place(finding.location)
    is_lost = place and (place.path != anchor.path or place.sheet or place.page or place.slide)
    return f"{place}: {finding.message}" if is_lost else finding.message


def _location(place: Location) -> dict[str, Any]:
    path = from_working_folder(place.path)
    uri = Path(path).as_uri() if os.path.isabs(path) else quote(os.fsencode(path))
    region = {"startLine": place.line or 1}
    if place.line and place.end_line:
        region["endLine"] = place.end_line
    elif place.line and place.column:
        region |= {"startColumn": place.column, "endColumn": place.column + (place.length or 1)}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _message(*lines: str) -> dict[str, str]:
    """Even in SARIF's plain text, braces make a placeholder and square brackets a link."""
    text = "\n".join(map(printable, lines)).replace("{", "{{").replace("}", "}}")
    return {"text": re.sub(r"(\\*)([\[\]])|\\+", _escape_bracket, text)}


def _escape_bracket(match: re.Match[str]) -> str:
    return f"{match[1] * 2}\\{match[2]}" if match[2] else match[0]
