"""The manifest as a seal states it: what the author wrote, and all that relcon filled in."""

from __future__ import annotations

from typing import Any

from relcon.model.graph import Graph
from relcon.model.node import Node, subject_of
from relcon.profile.native import function
from relcon.profile.wording import show


def frozen_manifest(graph: Graph) -> dict[str, Any]:
    """Numbers are written as text, because RFC 8785 would round them to doubles."""
    (release,) = graph.members["Release"]
    manifest = _written(release)
    inputs, is_authoritative = function(graph, "Artifact.inputs"), function(graph, "Artifact.is_authoritative")
    inherited = {axis: function(graph, f"Artifact.inherited_{axis}") for axis in graph.schema["Mode"].fields}
    links: dict[Node | None, set[str]] = {}
    for link in graph.members["Link"]:
        links.setdefault(link.artifact, set()).add(link.target)
    for artifact, entry in zip(release.artifacts, manifest["artifacts"], strict=True):
        mode = {axis: value for axis, of in inherited.items() if (value := of(artifact))} | entry.get("mode", {})
        filled = {
            "mode": mode,
            "inputs": sorted(map(subject_of, inputs(artifact))),
            "links": sorted(links.get(artifact, ())),
        }
        entry.update({name: value for name, value in filled.items() if value})
        entry.update(sha256=artifact.digest, authoritative=is_authoritative(artifact))
    return manifest | {"state": "frozen"}


def _written(node: Node) -> dict[str, Any]:
    entry: dict[str, Any] = {}
    for field in node._kind.fields.values():
        value = getattr(node, field.attribute)
        if field.observed or value is None or value == ():
            continue
        members = [
            member if isinstance(member, bool) else _written(member) if field.embedded else show(member)
            for member in (value if field.many else (value,))
        ]
        entry[field.name] = members if field.many else members[0]
    return entry
