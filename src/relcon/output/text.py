"""Reports for a person at a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from relcon.model.errors import listed
from relcon.model.limits import LIMITS
from relcon.model.report import Finding, Report
from relcon.output import wording
from relcon.output.entry import Entry
from relcon.output.escaping import printable
from relcon.output.extent import CHECKED, FROZEN, LEVELS, PARTLY_CHECKED, VERIFIED, amount

if TYPE_CHECKING:
    from relcon.output.groups import Group

_PATHS_IN_FULL = 20
_IN_FULL = 3  # of each group; the rest take one line each
_MOST_ALIKE = 10  # findings of one file whose lines would differ only in their place
_STYLES = {
    "error": "1;31",
    "failed": "1;31",
    "undefined": "1;31",
    "warning": "1;33",
    "incomplete": "1;33",
    "waived": "1;36",
    "passed": "32",
    CHECKED: "1;32",
    PARTLY_CHECKED: "1;33",
    FROZEN: "1;34",
    VERIFIED: "1;7;32",
    "place": "1",
    "label": "34",
}


def render(entries: Sequence[Entry], verbose: bool = False, colour: bool = False, with_errors: bool = True) -> str:
    """Without `with_errors`, the caller prints `error_lines` on standard error."""
    writer = _Writer(verbose, colour)
    if len(entries) > 1:
        lines = list(writer.several(entries))
    else:
        lines = list(writer.report(entries[0])) if with_errors or not entries[0].report.error else []
    errors = error_lines(entries) if with_errors else []
    return "".join(f"{line}\n" for line in (*errors, *lines))


def error_lines(entries: Sequence[Entry]) -> list[str]:
    """Why paths could not be judged. A cause that many share, such as a faulty profile, is given once."""
    errors = [(entry, error) for entry in entries if (error := entry.report.error)]
    sharing = Counter(error.message for _, error in errors)
    causes = []
    for entry, error in errors:
        is_its_own = len(entries) > 1 and sharing[error.message] == 1
        place = entry.place(error.location) if error.location else entry.report.path if is_its_own else None
        causes.append(f"{place}: {error.message}" if place else error.message)
    return [f"error: {printable(cause)}" for cause in dict.fromkeys(causes)]


def finding_lines(finding: Finding, entry: Entry | None = None) -> list[str]:
    return list(_Writer(False, False).finding(entry or Entry(Report("")), finding))


def _style_of(*reports: Report) -> str:
    """A pass looks no better than its least checked path."""
    return min(wording.levels(reports), key=LEVELS.index) if all(one.conforms for one in reports) else "error"


class _Writer:
    def __init__(self, verbose: bool, colour: bool) -> None:
        self.verbose = verbose
        self.colour = colour

    def paint(self, text: str, style: str = "") -> str:
        """All text goes through here, and comes out harmless."""
        text = printable(text)
        # At the start of a line, GitHub Actions would run this as a command.
        if text.lstrip().startswith("::"):
            text = text.replace(":", "\\x3a", 1)
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self.colour and style in _STYLES else text

    def labelled(self, label: str, text: str, indent: str = "") -> str:
        return f"{indent}{self.paint(f'{label:<8}', 'label')} {printable(text)}"

    def several(self, entries: Sequence[Entry]) -> Iterator[str]:
        """In a long run, the paths with nothing to report are only counted."""
        judged = [entry for entry in entries if not entry.report.error]
        is_short = self.verbose or len(entries) <= _PATHS_IN_FULL or any("why" in e.report.details for e in judged)
        told = [entry for entry in judged if is_short or entry.report.findings or not entry.report.conforms]
        for entry in told:
            yield from self.report(entry, max(LIMITS.findings_shown // len(told), 2 * _IN_FULL), is_one_of_many=True)
            yield ""
        if clean := [entry.report for entry in judged if not is_short and entry.report.conforms]:
            yield from self.shared_standing([report for report in clean if not report.findings])
        reports = [entry.report for entry in entries]
        for status in (1, 2):
            if paths := [report.path for report in reports if report.exit_status == status]:
                yield self.labelled(("failed", "unjudged")[status - 1], listed(paths, wording.NAMES_LISTED))
        yield self.paint(wording.summary(reports), _style_of(*reports))

    def shared_standing(self, reports: list[Report]) -> Iterator[str]:
        if not reports:
            return
        yield f"{wording.counted(len(reports), 'path')} with no findings"
        lines = Counter(line for report in reports for line in wording.standing(report))
        for (label, text), count in lines.most_common(_PATHS_IN_FULL):
            yield self.labelled(label, f"{text} ({count:,})", "  ")
        if len(lines) > _PATHS_IN_FULL:
            yield f"  and {len(lines) - _PATHS_IN_FULL:,} more such lines; --verbose gives each path"
        yield ""

    def report(self, entry: Entry, limit: int = LIMITS.findings_shown, is_one_of_many: bool = False) -> Iterator[str]:
        report = entry.report
        if self.verbose and report.predicates:
            yield from self.predicates(report)
        if "why" in report.details:
            from relcon.output.why import why_lines

            yield from map(self.paint, why_lines(entry, self.verbose))
        if report.findings:
            from relcon.output.groups import grouped

            for group in grouped(report.findings, limit):
                yield from self.group(entry, group)
        if not report.error:
            for obstacle in wording.obstacles(report):
                yield f"{self.paint('undefined', 'undefined')} {printable(obstacle.message)}"
        yield from (self.labelled(*line) for line in wording.standing(report))
        name = f"{report.subject} ({report.path})" if is_one_of_many and report.path != report.subject else None
        yield self.paint(wording.verdict(report, name), _style_of(report))

    def predicates(self, report: Report) -> Iterator[str]:
        column = max(len(predicate.name) for predicate in report.predicates)
        for status in ("passed", "not_applicable", "incomplete", "failed", "undefined"):
            label = self.paint(f"{status.replace('_', ' '):<14}", status)
            for name, code, _, checked, _ in (one for one in report.predicates if one.status == status):
                yield f"{label} {checked:>7,}  {printable(name):<{column}}  {printable(code)}"
        yield ""

    def group(self, entry: Entry, group: Group) -> Iterator[str]:
        in_full = group.shown if self.verbose or group.total == _IN_FULL + 1 else group.shown[:_IN_FULL]
        for _, finding in in_full:
            yield from self.finding(entry, finding)
        if group.total == len(in_full):
            return
        first = group.first
        heading = f"{group.total - len(in_full):,} more of {first.severity} {first.code}"
        yield f"{self.paint(heading, first.severity)} ({printable(first.predicate)})"
        alike: dict[tuple[str, str], list[Finding]] = {}
        for _, finding in group.shown[len(in_full) :]:
            values = "".join(f"; {label} {value}" for label, value in wording.unsaid_values(finding))
            file = finding.location.path if finding.location else finding.subject
            alike.setdefault((file, finding.message + values), []).append(finding)
        for (_, message), findings in alike.items():
            yield from (f"  {self.where(entry, finding)}  {printable(message)}" for finding in findings[:_MOST_ALIKE])
            if len(findings) > _MOST_ALIKE:
                yield f"  and the same {amount(len(findings) - _MOST_ALIKE, 'times')} more in that file"
        if group.total > len(group.shown):
            yield f"  {wording.not_shown(group.total - len(group.shown))}"
        yield ""

    def where(self, entry: Entry, finding: Finding) -> str:
        return self.paint(str(entry.place(finding.location)) if finding.location else finding.subject, "place")

    def finding(self, entry: Entry, finding: Finding) -> Iterator[str]:
        from relcon.output.excerpt import excerpt_of, width

        kind = self.paint(f"{finding.severity} {finding.code}", finding.severity)
        yield f"{self.where(entry, finding)}  {kind}  {printable(finding.message)}"
        if excerpt := excerpt_of(finding):
            line, before, marked, after = excerpt
            yield f"  {self.paint(f'{line} |', 'label')} {before}{marked}{after}"
            if marked:
                carets = self.paint("^" * max(width(marked), 1), finding.severity)
                yield f"  {' ' * len(str(line))} {self.paint('|', 'label')} {' ' * width(before)}{carets}"
        yield from (self.labelled(*line, "  ") for line in wording.explanation(entry, finding))
        yield ""
