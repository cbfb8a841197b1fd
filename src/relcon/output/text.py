"""A report for a person at a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from relcon.model.report import Finding, Report
from relcon.output.escaping import printable


def render_text(report: Report) -> str:
    if report.error:
        return printable(f"error: {report.error}") + "\n"
    lines = [line for finding in report.findings for line in _finding(finding)]
    lines += (f"note: {note}" for note in report.notes)
    if report.blocked:
        lines.append(f"blocked: {', '.join(report.blocked)}")
    lines.append(f"{report.subject} {'conforms' if report.conforms else 'does not conform'}")
    return "".join(printable(line) + "\n" for line in lines)


def _finding(finding: Finding) -> Iterator[str]:
    place = finding.location
    yield f"{place or finding.subject}  {finding.severity} {finding.code}  {finding.message}"
    if place and place.line and finding.excerpt:
        yield f"  {place.line} | {finding.excerpt}"
        if place.column:
            yield f"  {' ' * len(str(place.line))} | {' ' * (place.column - 1)}{'^' * (place.length or 1)}"
    for witness in finding.witness:
        yield f"  because  {f'{witness.location}  ' if witness.location else ''}{witness.text}"
    if finding.remediation:
        yield f"  fix      {finding.remediation}"
    yield ""
