"""The evidence that claims cite as `{id, sha256}`, with `path` for one file of a folder."""

from typing import Any, NamedTuple

from relcon.facts.release import Artifact, CitedBytes, Release
from relcon.files.structured import Tree
from relcon.release.manifest import as_list
from relcon.release.observation import Observation


class Citation(NamedTuple):
    claim: int
    position: int  # in its `supported_by`
    written: dict[str, Any]


def _support(claim: Any) -> list[Any]:
    return as_list(claim.get("supported_by")) if type(claim) is dict else []


def citations_in(manifest: dict[str, Any]) -> list[Citation]:
    return [
        Citation(number, position, item)
        for number, claim in enumerate(as_list(manifest.get("claims")))
        for position, item in enumerate(_support(claim))
        if type(item) is dict
    ]


def without_pins(manifest: dict[str, Any]) -> dict[str, Any]:
    """A copy in which each claim names its evidence by id alone."""

    def plain(claim: Any) -> Any:
        ids = [item.get("id") if type(item) is dict else item for item in _support(claim)]
        return claim | {"supported_by": list(filter(None, ids))} if ids else claim

    return manifest | {"claims": list(map(plain, as_list(manifest.get("claims"))))}


def record_citations(bundle: Observation, release: Release, citations: list[Citation], tree: Tree) -> None:
    for number, position, written in citations:
        claim, place = release.claims[number], (tree, "claims", number, "supported_by", position)
        digest = _digest(bundle, Artifact.find(bundle.graph, str(written.get("id"))), written.get("path"))
        CitedBytes.read_with(bundle.graph, written, place, _untyped=tree.untyped, _owner=claim, digest=digest)


def _digest(bundle: Observation, artifact: Artifact | None, path: Any) -> str | None:
    """`path` starts at the bundle's root, or at the artifact's folder."""
    if artifact is None or not artifact.digest or not isinstance(path, str):
        return artifact.digest if artifact else None
    folder = bundle.paths.resolve(artifact.path or "").path or ""
    for file, fault in (bundle.paths.resolve(path), bundle.paths.resolve(path, folder)):
        if not fault and file in bundle.inventory.files and f"{file}/".startswith(folder and f"{folder}/"):
            return bundle.inventory.digests[file]
    return None
