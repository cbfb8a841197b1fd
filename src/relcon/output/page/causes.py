"""Groups findings by what must be mended, and says which file each is about."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from relcon.facts.release import Link
from relcon.model.graph import Graph
from relcon.model.location import Location, locate
from relcon.model.report import Finding
from relcon.output.groups import SEVERITIES, shares_of
from relcon.output.page.release import path_of

_MOST_CAUSES_OF_A_RULE = 30


class Item(NamedTuple):
    finding: int  # its index in the report
    file: str
    message: str  # with the file's name in place of its id
    gist: str  # the message as it would read for any file
    fix: str
    essence: Hashable  # equal for findings that differ in their file alone


class Cause(NamedTuple):
    title: str  # what its findings share; empty if that is only their rule
    items: list[Item]
    files: int
    listed: int = 0  # how many of its items the page has room for


def items_of(findings: Sequence[Finding], release: Graph | None, noun: str) -> list[Item]:
    """`release` is the graph, if it is that of a release. `noun` is what a finding is about: a file or a receipt."""
    targets = _link_targets(release) if release else {}
    items = []
    for index, finding in enumerate(findings):
        own = path_of(finding.node) if release else None
        file = finding.location.path if finding.location else own or finding.subject
        message, observed, fix = finding.message, finding.observed, finding.remediation
        if own and finding.node:
            declared = locate(finding.node._place)
            file = own if declared and declared.path == file else file
            message = _with_file_named(message, finding.subject, file if file.startswith(own) else own)
            fix = _without(fix, f"the {finding.subject}", "the file")
        gist = _without(message, file if release else finding.subject, f"each of these {noun}s")
        if observed and (target := targets.get(finding.location)):
            gist, observed = _without(gist, observed, target), target
        essence = gist, observed, finding.expected, finding.witness
        items.append(Item(index, file, message, gist, fix, essence))
    return items


def _with_file_named(message: str, name: str, path: str) -> str:
    """An id such as `report` is also a word, so it is replaced only where a message would name a file."""
    if path in message:
        return message
    mention = rf"(^|[:;] |\b(?:of|in|from|but) ){re.escape(name)}(?=[ ,:]|$)"
    return re.sub(mention, lambda found: found[1] + path, message)


def _link_targets(graph: Graph) -> dict[Location | None, str]:
    """Links from two folders may spell one file in two ways, or two files in one way."""
    targets: dict[Location | None, str] = {}
    for link in Link.all(graph):
        if (link.fault or link.hollow_target) and link.target and (place := locate(link._place)):
            is_relative = not link.target.startswith(("/", "~")) and ":" not in link.target
            joined = posixpath.normpath(posixpath.join(posixpath.dirname(place.path), link.target))
            targets[place] = joined if is_relative else link.target
    return targets


def _without(message: str, name: str, stand_in: str) -> str:
    """The message with `stand_in` for the first mention of the name."""
    start = message.find(name) if name else -1
    while start >= 0:
        before, after = message[:start], message[start + len(name) :]
        if before[-1:] in ("", " ", "`") and after[:1] in ("", " ", "`", ",", ":"):
            return before + stand_in + after
        start = message.find(name, start + 1)
    return message


def causes_of(findings: Sequence[Finding], items: list[Item], statuses: Mapping[int, str], room: int) -> list[Cause]:
    """Errors come first, and of those the contradicted figures. `statuses` has that of each finding's figure."""

    def rank(cause: Cause) -> tuple[int, bool, int]:
        first = cause.items[0].finding
        return SEVERITIES.index(findings[first].severity), statuses.get(first) != "contradicted", -cause.files

    by_rule: dict[tuple[str, str, str], dict[Hashable, list[Item]]] = {}
    for item in items:
        finding = findings[item.finding]
        # Counts of untraced figures share no cause, however alike they read.
        key = item.finding if statuses.get(item.finding) == "untraced" else _source_of(finding) or item.essence
        by_rule.setdefault((finding.severity, finding.code, finding.predicate), {}).setdefault(key, []).append(item)
    causes: list[Cause] = []
    for groups in by_rule.values():
        largest = sorted(groups.values(), key=len, reverse=True)
        shared = [group for group in largest[:_MOST_CAUSES_OF_A_RULE] if len(group) > 1]
        causes += (_cause(_title(findings, group), group) for group in shared)
        if rest := sorted(item for group in largest[len(shared) :] for item in group):
            causes.append(_cause("", rest))
    causes.sort(key=rank)
    shares = shares_of(room, [len(cause.items) for cause in causes])
    return [cause._replace(listed=share) for cause, share in zip(causes, shares, strict=True)]


def _source_of(finding: Finding) -> Hashable:
    """Findings that expect one value from one place have one cause, whatever each of them shows instead."""
    places = tuple(witness.location for witness in finding.witness if witness.location)
    return (places, finding.expected) if places and finding.expected is not None else None


def _cause(title: str, items: list[Item]) -> Cause:
    return Cause(title, items, len({item.file for item in items}))


def _title(findings: Sequence[Finding], items: list[Item]) -> str:
    first, finding = items[0], findings[items[0].finding]
    if all(item.message == first.message for item in items):
        return first.message
    if all(item.gist == first.gist for item in items):
        return "E" + first.gist[1:] if first.gist.startswith("each ") else first.gist
    places = ", ".join(str(witness.location) for witness in finding.witness if witness.location)
    return f"These disagree with {places}, by which {finding.expected} is expected"


def anchors_of(causes: Sequence[Cause]) -> Mapping[int, str]:
    """Where a link to each finding leads: to the finding if it is listed, or else to its cause."""
    return {
        item.finding: f"f{item.finding}" if position < cause.listed else f"c{number}"
        for number, cause in enumerate(causes)
        for position, item in enumerate(cause.items)
    }
