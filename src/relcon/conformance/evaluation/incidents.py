"""Reads incidents: each is a faulty bundle with one root cause, and its clean twin."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from relcon.conformance.edits import apply_edits, copy_files
from relcon.conformance.vectors import BUILT_IN_VECTORS, stated_in
from relcon.model.errors import UsageError

BUILT_IN_INCIDENTS = BUILT_IN_VECTORS / "incidents"

_KEYS: dict[str, type] = {"description": str, "base": str, "after_freezing": bool, "faulty": list, "clean": list}


class Delivery(NamedTuple):
    """What the generator signed, and what the receiver got. They differ only for a change after freezing."""

    signed: Path
    received: Path


class Incident(NamedTuple):
    folder: Path
    stated: dict[str, Any]

    def deliver(self, is_faulty: bool, scratch: Path) -> Delivery:
        faulty_when_signed = is_faulty and not self.stated.get("after_freezing")
        return Delivery(
            self._write(faulty_when_signed, scratch / "signed"), self._write(is_faulty, scratch / "received")
        )

    def _write(self, is_faulty: bool, root: Path) -> Path:
        twin = "faulty" if is_faulty else "clean"
        root.mkdir()
        sources = [
            self.folder / name for name in (self.stated.get("base"), twin) if name and (self.folder / name).is_dir()
        ]
        if not sources:
            raise UsageError(f"{self.folder} has neither a `{twin}` folder nor a `base`")
        for source in sources:
            copy_files(source, root)
        apply_edits(self.stated.get(twin, []), root, self.folder / "incident.json")
        return root


def find_incidents(folder: Path) -> list[Incident]:
    incidents = []
    for case in sorted(folder.iterdir()):
        path = case / "incident.json"
        if path.is_file():
            incidents.append(Incident(case, stated_in(path, _KEYS).value))
        elif (case / "faulty").is_dir() or (case / "clean").is_dir():
            incidents.append(Incident(case, {}))
    if not incidents:
        raise UsageError(f"there is no incident in {folder}")
    return incidents
