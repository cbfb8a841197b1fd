"""What every format says about a report, in the same words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from relcon.model.errors import listed
from relcon.model.report import FIGURE_STATUSES, Finding, Report, unjudged_finding
from relcon.output.entry import Entry
from relcon.output.extent import CHECKED, LEVELS, amount, extent_of

NOT_EVALUATED = "NOT_EVALUATED"
VERDICTS = ("conforms", "does not conform", "could not be judged")  # by exit status

NAMES_LISTED = 30
_POLICY_OWNERS = {
    "author": "the author's own",
    "verifier": "the verifier's",
    "both": "the verifier's, added to the author's",
    "none": "none",
}


def counted(number: int, noun: str) -> str:
    return amount(number, f"{noun}s")


def not_shown(number: int) -> str:
    return f"{number:,} not shown; --format json has all"


def tally(*reports: Report) -> str:
    severities = Counter(finding.severity for report in reports for finding in report.findings)
    undefined = sum(predicate.status == "undefined" for report in reports for predicate in report.predicates)
    parts = (
        severities["error"] and counted(severities["error"], "error"),
        severities["warning"] and counted(severities["warning"], "warning"),
        severities["waived"] and f"{severities['waived']:,} waived",
        undefined and f"{counted(undefined, 'rule')} not evaluated",
    )
    return ", ".join(part for part in parts if part)


def figures(counts: Mapping[str, int]) -> str:
    return "figures: " + ", ".join(f"{counts[status]:,} {status}" for status in FIGURE_STATUSES)


def figure_tally(*reports: Report) -> str:
    """A clause for the end of a verdict line, or nothing if there are no figures."""
    counts = sum((Counter(report.details.get("figures", {})) for report in reports), Counter[str]())
    return f"; {figures(counts)}" if counts else ""


def verdict(report: Report, name: str | None = None) -> str:
    parts = (f"{name or report.subject} {VERDICTS[report.exit_status]}", tally(report))
    extent = str(extent_of(report) or CHECKED)
    return ": ".join(filter(None, parts)) + f"; {extent}" * (extent != CHECKED) + figure_tally(report)


def levels(reports: Sequence[Report]) -> dict[str, int]:
    """How many of the paths were checked how far."""
    counts = Counter(extent.level for extent in map(extent_of, reports) if extent)
    return {level: counts[level] for level in reversed(LEVELS) if counts[level]}


def verdicts(reports: Sequence[Report]) -> str:
    good, bad, unjudged = (sum(report.exit_status == status for report in reports) for status in range(3))
    parts = [f"{good:,} conform{'s' * (good == 1)}"]
    parts += [f"{bad:,} {'does' if bad == 1 else 'do'} not conform"] * bool(bad)
    parts += [f"{unjudged:,} could not be judged"] * bool(unjudged)
    return f"{counted(len(reports), 'path')}: {', '.join(parts)}"


def summary(reports: Sequence[Report]) -> str:
    findings = tally(*reports)
    extents = ", ".join(f"{count:,} {level}" for level, count in levels(reports).items())
    return (
        verdicts(reports) + f" ({findings})" * bool(findings) + f"; {extents}" * bool(extents) + figure_tally(*reports)
    )


def standing(report: Report) -> Iterator[tuple[str, str]]:
    """What else a reader must know to rely on the verdict, as labelled lines."""
    if report.blocked:
        yield "blocked", listed(report.blocked, NAMES_LISTED)
    yield from (("note", note) for note in report.notes)
    if why := _why_incomplete(report):
        yield "note", why
    yield from terms(report)


def _why_incomplete(report: Report) -> str | None:
    if not (count := sum(predicate.status == "incomplete" for predicate in report.predicates)):
        return None
    causes = ["were not checked, as noted above"] * any(gap.lacks for gap in report.coverage.gaps)
    # A value that broke its shape is a finding, whose predicate is the constraint: `Class.field`.
    if not causes or any("." in finding.predicate for finding in report.findings):
        causes.append("are malformed, as the findings say")
    rules, verb, them = ("rule is", "reads", "it") if count == 1 else ("rules are", "read", "them")
    reads = f"{'it' if count == 1 else 'they'} {verb} facts that {', or '.join(causes)}"
    return f"{count:,} {rules} incomplete: {reads}; --verbose lists {them}"


def terms(report: Report) -> Iterator[tuple[str, str]]:
    """Whose policy was met, and where that leaves the subject."""
    policy = report.details.get("policy")
    if policy:
        version = f", version {policy['version']}" if policy.get("version") else ""
        yield "policy", _POLICY_OWNERS[policy["owner"]] + version
    if report.state and policy:
        hint = " until `relcon verify` passes" * report.conforms
        yield "state", f"{report.state}; " + ("publishable" if report.publishable else f"not publishable{hint}")
    elif report.state:
        yield "state", report.state.replace("_", " ")


def explanation(entry: Entry | None, finding: Finding) -> Iterator[tuple[str, str]]:
    """The labelled lines under a finding's message. With no entry, paths start from the bundle."""
    yield from unsaid_values(finding)
    for location, text in finding.witness:
        yield "because", f"{entry.place(location) if entry else location}  {text}" if location else text
    if finding.remediation:
        yield "fix", finding.remediation


def unsaid_values(finding: Finding) -> Iterator[tuple[str, str]]:
    for label, value in (("observed", finding.observed), ("expected", finding.expected)):
        if value is not None and not _says(finding.message, value):
            yield label, value or "(empty)"


def _says(message: str, value: str) -> bool:
    """Whether the value stands in the message by itself: 6 is not said by 60, 0.6 or -6."""
    start = message.find(value) if value else -1
    while start >= 0:
        before, after = message[:start][-1:], message[start + len(value) :][:2].lstrip(".")[:1]
        if not (before.isalnum() or before in (".", "-", "_") or after.isalnum() or after == "_"):
            return True
        start = message.find(value, start + 1)
    return False


def obstacles(report: Report) -> list[Finding]:
    """An error, and rules that could not run, in the form of findings, so that no format can leave them out."""
    if report.error:
        return [unjudged_finding(report.error, report.subject)]
    stopped: dict[tuple[str, ...], list[str]] = {}
    for predicate in report.predicates:
        if predicate.status == "undefined":
            stopped.setdefault(predicate.prevented_by, []).append(predicate.name)
    return [
        Finding(NOT_EVALUATED, "error", "", report.subject, None, None, None, not_evaluated(names, causes), "")
        for causes, names in stopped.items()
    ]


def not_evaluated(names: Sequence[str], causes: Sequence[str]) -> str:
    cause = f", because {listed(causes, NAMES_LISTED)} did not hold" if causes else ""
    return f"{listed(names, NAMES_LISTED)} could not be evaluated{cause}"
