"""Why an answer may hold less than the truth. No rows would otherwise read as "there is none"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from relcon.model.errors import did_you_mean, listed
from relcon.store.backend import Backend
from relcon.store.history import History
from relcon.store.reading import Answer, select

_MOST_LISTED = 8


def why_empty(history: History, found: list[Answer], wanted: dict[str, str], sought: dict[str, str]) -> Iterator[str]:
    """`found` are the rows before the filters `wanted`; `sought` is what the question itself looked for."""
    subjects = {load.subject for load in history.by_graph.values()}
    unknown = [wanted[name] for name in ("release", "mission") if name in wanted and wanted[name] not in subjects]
    for name in unknown:
        yield f"the store holds nothing named `{name}`{did_you_mean(name, subjects)}"
    if unknown:
        return
    if not found:
        yield from (f"no standing load has the {name} `{value}`{_hint(name, value)}" for name, value in sought.items())
        return
    for name, value in wanted.items():
        if value not in (others := {str(row[name]) for row in found if row.get(name) is not None}):
            hint = did_you_mean(value, others) or (
                f"; there are {listed(sorted(others), _MOST_LISTED)}" if others else ""
            )
            yield f"no row has the {name} `{value}`{hint}"


def _hint(name: str, value: str) -> str:
    bare = re.search(r"\d(?:[\d.,]*\d)?", value)
    if name != "figure" or not bare or bare[0] == value or value[0].isalpha():
        return ""
    return f"; a traced figure is stored without the unit beside it, so try `figure={bare[0]}`"


def unjudged_approvals(store: Backend, history: History, contents: Iterable[str]) -> Iterator[str]:
    """A load without a trust file keeps the envelopes of the approvals, but does not read them."""

    def approvals(pattern: str) -> set[tuple[str, str]]:
        rows = select(store, f"SELECT DISTINCT ?graph ?path {{ GRAPH ?graph {{ {pattern} }} }}")
        return {
            (history.by_graph[row["graph"]].content, row["path"]) for row in rows if row["graph"] in history.by_graph
        }

    carried = approvals('?proof rc:proofPath ?path FILTER (CONTAINS(STR(?path), "/approvals/"))')
    unjudged = {content for content, _ in carried - approvals("?approval a rc:Approval ; rc:path ?path")}
    if loads := [history.standing(content) for content in unjudged.intersection(contents)]:
        names = listed(sorted({f"{load.subject} {load.version or ''}".strip() for load in loads}), _MOST_LISTED)
        yield f"approvals that no load has read are left out; load again with --trust: {names}"
