"""How the files of a bundle differ from its seal."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from typing import TYPE_CHECKING

from relcon.facts.release import Artifact, Mutation
from relcon.model.graph import Graph
from relcon.model.location import Location
from relcon.release.hashing import converted_endings
from relcon.release.inventory import Inventory, composed
from relcon.release.lifecycle.attestations import observe_seal
from relcon.release.lifecycle.statements import Seal
from relcon.release.lifecycle.verifier import Signers

if TYPE_CHECKING:
    from relcon.release.observation import Observation


def observe_seal_alone(bundle: Observation) -> Seal | None:
    """The seal and how the files differ from it, for a command that does not ask who signed."""
    seal = observe_seal(bundle, Signers(False, [], {}))
    if seal is not None:
        observe_differences(bundle, seal)
    return seal


def observe_differences(bundle: Observation, seal: Seal) -> None:
    if seal.files is not bundle.inventory.digests:
        add_differences(bundle.graph, seal, bundle.inventory.digests, bundle.owners, bundle.inventory)


def add_differences(
    graph: Graph, seal: Seal, present: Mapping[str, str], owners: Mapping[str, Artifact], files: Inventory | None = None
) -> None:
    """An imported graph has no `files` whose line endings could be looked at."""
    by_path = {posixpath.normpath(composed(one.path)): one for one in Artifact.all(graph) if one.path}
    for path in sorted({path for path, _ in seal.files.items() ^ present.items()}):
        sealed, digest = seal.files.get(path), present.get(path)
        endings = converted_endings(files.disk_path(path), path, sealed) if files and sealed and digest else None
        owner = owners.get(path) if digest else _former_owner(path, by_path)
        Mutation.add(
            graph,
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
