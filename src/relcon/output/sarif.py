"""Reports as one run of SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from relcon.facts.release import Disclosure
from relcon.model.limits import LIMITS
from relcon.model.location import Location
from relcon.model.report import Finding
from relcon.model.version import VERSION
from relcon.output import wording
from relcon.output.entry import Entry, from_working_folder
from relcon.output.escaping import printable
from relcon.output.json_report import json_text
from relcon.output.line_hashes import line_hashes

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_MOST_RESULTS = 5_000  # GitHub shows no more of a run, and refuses a whole file with five times as many


class _Alert(NamedTuple):
    entry: Entry
    finding: Finding
    anchor: Location


def render(entries: Sequence[Entry], verbose: bool = False) -> str:
    found = [(entry, one) for entry in entries for one in (*entry.report.findings, *wording.obstacles(entry.report))]
    # GitHub ignores `suppressions`, so a waived finding among the results would be an open alert.
    open_findings = [(entry, finding) for entry, finding in found if finding.severity != "waived"]
    chosen = _chosen([finding for _, finding in open_findings])
    alerts = [_Alert(entry, one, entry.anchor(one.location)) for entry, one in map(open_findings.__getitem__, chosen)]
    results = [_result(alert) | {"partialFingerprints": marks} for alert, marks in _fingerprinted(alerts)]
    rules: dict[str, dict[str, Any]] = {}
    for entry, finding, _ in alerts:
        if finding.code not in rules:
            meaning = entry.meaning(finding.code) or finding.code
            rules[finding.code] = {"id": finding.code, "shortDescription": _message(meaning)}

    left_out = Counter(finding.code for _, finding in open_findings) - Counter(one.finding.code for one in alerts)
    notifications = [_left_out(left_out)] if left_out else []
    for entry, finding in found:
        if entry.report.error or finding.severity == "waived":
            result = _result(_Alert(entry, finding, entry.anchor(finding.location)))
            notifications.append({key: result[key] for key in ("level", "message", "locations")})
    notifications += ({"level": "note", "message": _message(note)} for one in entries for note in one.report.notes)
    status = max(entry.report.exit_status for entry in entries)
    run = {
        "tool": {"driver": {"name": "relcon", "version": VERSION, "rules": [rules[code] for code in sorted(rules)]}},
        "invocations": [
            {"executionSuccessful": status < 2, "exitCode": status, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "results": results,
        "properties": {"reports": [_verdict(entry) for entry in entries], "leftOut": dict(left_out)},
    }
    return json_text({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, 4)


def _verdict(entry: Entry) -> dict[str, Any]:
    keys = ("path", "subject", "conforms", "publishable", "state", "blocked")
    counts = entry.report.details.get("figures")
    return {key: getattr(entry.report, key) for key in keys} | ({"figures": dict(counts)} if counts else {})


def _chosen(findings: list[Finding]) -> list[int]:
    """Errors before warnings, and among each the rules by turns, so that a flood hides no other fault."""
    turns: Counter[tuple[str, str]] = Counter()
    ranks = []
    for index, finding in enumerate(findings):
        turns[finding.severity, finding.predicate] += 1
        turn = turns[finding.severity, finding.predicate]
        ranks.append((turn > 1, finding.severity != "error", turn, index))
    return sorted(rank[-1] for rank in sorted(ranks)[:_MOST_RESULTS])


def _left_out(counts: Counter[str]) -> dict[str, Any]:
    codes = ", ".join(f"{count:,} of {code}" for code, count in sorted(counts.items()))
    text = f"Left out, as code scanning shows {_MOST_RESULTS:,} results at most: {codes}. The JSON report has them all."
    return {"level": "warning", "message": _message(text)}


def _fingerprinted(alerts: list[_Alert]) -> Iterator[tuple[_Alert, dict[str, str]]]:
    hashes = _hashes_of_lines(alerts)
    seen: Counter[str] = Counter()
    taken = set()
    for alert in alerts:
        _, finding, (path, line, *_) = alert
        # No line number, so that an alert keeps its identity when the text above it changes.
        identity = repr((from_working_folder(path), finding.code, finding.predicate, finding.subject))
        seen[identity] += 1
        own = f"{sha256(identity.encode()).hexdigest()[:32]}:{seen[identity]}"
        # GitHub would take two results of one code on one line for one alert.
        of_line = hashes.get((path, line)) if (path, line, finding.code) not in taken else None
        taken.add((path, line, finding.code))
        yield alert, {"relcon/v1": own, "primaryLocationLineHash": of_line or own}


def _hashes_of_lines(alerts: list[_Alert]) -> dict[tuple[str, int | None], str]:
    """None for a file that holds sensitive text, since this hash can be solved for a short secret."""
    entries = {id(alert.entry): alert.entry for alert in alerts}.values()
    sensitive = {
        entry.place(finding.location).path
        for entry in entries
        for finding in entry.report.findings
        if finding.location and _is_about_sensitive_text(entry, finding)
    }
    wanted: dict[str, set[int]] = {}
    for _, _, anchor in alerts:
        if anchor.line and anchor.path not in sensitive:
            wanted.setdefault(anchor.path, set()).add(anchor.line)
    hashes: dict[tuple[str, int | None], str] = {}
    for path, lines in wanted.items():
        with suppress(OSError):
            if os.path.getsize(path) <= LIMITS.parsed_file_bytes:
                hashes.update(((path, line), one) for line, one in line_hashes(Path(path).read_bytes(), lines).items())
    return hashes


def _is_about_sensitive_text(entry: Entry, finding: Finding) -> bool:
    rule = entry.profile.rules.get(finding.predicate) if entry.profile else None
    return rule is not None and rule.kind == Disclosure.__name__


def _result(alert: _Alert) -> dict[str, Any]:
    entry, finding, anchor = alert
    is_waived = finding.severity == "waived"
    lines = [f"waived {finding.code}: " * is_waived + _located_message(entry, finding, anchor)]
    lines += (f"{label}: {text}" for label, text in wording.explanation(entry, finding))
    result = {
        "ruleId": finding.code,
        "level": "note" if is_waived else finding.severity,
        "message": _message(*lines),
        "locations": [_location(anchor) | {"logicalLocations": [{"name": printable(finding.subject)}]}],
        "properties": {key: getattr(finding, key) for key in ("predicate", "expected", "observed")},
    }
    related = [_location(entry.anchor(at)) | {"message": _message(text)} for at, text in finding.witness if at]
    if related:
        result["relatedLocations"] = [{"id": number} | place for number, place in enumerate(related, 1)]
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
