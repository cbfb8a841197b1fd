"""The differences between two releases, as data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from relcon.model.version import FORMAT_VERSION

SECTIONS = (
    "release",
    "figures",
    "values",
    "decisions",
    "claims",
    "actions",
    "policy",
    "artifacts",
    "files",
    "approvals",
)

Fields = dict[str, str]


class Change(NamedTuple):
    section: str
    name: str
    old: Fields | None  # None if it was added
    new: Fields | None  # None if it was removed

    @property
    def kind(self) -> str:
        return "added" if self.old is None else "removed" if self.new is None else "changed"

    @property
    def fields(self) -> list[str]:
        """Those that differ."""
        old, new = self.old or {}, self.new or {}
        return [name for name in old | new if old.get(name) != new.get(name)]


class Side(NamedTuple):
    path: str
    release: str
    version: str | None
    content_digest: str | None


class Difference(NamedTuple):
    old: Side
    new: Side
    changes: list[Change]
    supersedes: bool  # whether the new manifest names the old content
    notes: list[str]

    def to_json(self) -> dict[str, Any]:
        sections: dict[str, list[dict[str, Any]]] = {section: [] for section in SECTIONS}
        for one in self.changes:
            entry = {"name": one.name, "change": one.kind, "fields": one.fields, "old": one.old, "new": one.new}
            sections[one.section].append(entry)
        sides = {"old": self.old._asdict(), "new": self.new._asdict(), "supersedes": self.supersedes}
        return {"relcon": FORMAT_VERSION, **sides, "changes": sections, "notes": self.notes}


def changes_by_name(section: str, old: Mapping[str, Fields], new: Mapping[str, Fields]) -> Iterator[Change]:
    for name in sorted(old.keys() | new.keys()):
        if old.get(name) != new.get(name):
            yield Change(section, name, old.get(name), new.get(name))
