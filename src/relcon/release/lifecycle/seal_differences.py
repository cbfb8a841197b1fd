"""How the files of a bundle differ from its seal."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

from relcon.facts.release import Artifact, Mutation
from relcon.model.location import Location
from relcon.release.hashing import converted_endings
from relcon.release.inventory import composed
from relcon.release.lifecycle.statements import Seal

if TYPE_CHECKING:
    from relcon.release.observation import Observation


def observe_differences(bundle: Observation, seal: Seal) -> None:
    present = bundle.inventory.digests
    if seal.files is present or seal.files == present:
        return
    by_path = {
        posixpath.normpath(composed(artifact.path)): artifact
        for artifact in Artifact.all(bundle.graph)
        if artifact.path
    }
    for path in sorted({path for path, _ in seal.files.items() ^ present.items()}):
        sealed, digest = seal.files.get(path), present.get(path)
        endings = converted_endings(bundle.inventory.disk_path(path), path, sealed) if sealed and digest else None
        owner = bundle.owners.get(path) if digest else _former_owner(path, by_path)
        Mutation.add(
            bundle.graph,
            Location(path),
            owner,
            _name=None if owner else path,
            path=path,
            sealed_digest=sealed,
            digest=digest,
            line_endings=endings,
        )


def _former_owner(path: str, by_path: dict[str, Artifact]) -> Artifact | None:
    while path and path not in by_path:
        path = path.rpartition("/")[0]
    return by_path.get(path)
