"""One bundle while it is being observed: its files, its graph, and the ways to add facts to it."""

from __future__ import annotations

from typing import Any

from relcon.documents.document import Document
from relcon.model.location import Location, Place
from relcon.model.node import Node
from relcon.model.options import Options
from relcon.profile.compiled import Profile
from relcon.release.contents import Reader
from relcon.release.manifest import as_list, load_manifest, load_policy
from relcon.release.opening import Opened
from relcon.release.paths import Paths


class Observation:
    node: Node  # the Bundle

    def __init__(self, path: str, opened: Opened, profile: Profile, options: Options) -> None:
        self.path = path
        self.subject = opened.name
        self.is_archive = opened.is_archive
        self.options = options
        self.profile = profile
        self.graph = profile.new_graph(options.at)
        self.inventory = opened.inventory
        self.paths = Paths(self.inventory)
        self.manifest = load_manifest(self.paths, opened.manifest_path) if opened.manifest_path else None
        self.policy = load_policy(self.inventory, self.manifest, options.policy)
        self.sensitive = self.policy.scanner()
        self.vocabularies = self._vocabularies()
        self.reader = Reader(self.paths, self.sensitive, list(self.vocabularies))
        self.owners: dict[str, Node] = {}  # the artifact that covers each file most closely
        self.notes: list[str] = []

    def _vocabularies(self) -> dict[str, list[str]]:
        """Each term of the policy, with the names of the vocabularies that hold it."""
        holders: dict[str, list[str]] = {}
        for name, written in self.policy.section("domain", "vocabularies").items():
            for term in as_list(written.get("terms") if isinstance(written, dict) else written):
                if isinstance(term, str):
                    holders.setdefault(term, []).append(name)
        return holders

    def document(self, path: str) -> Document:
        return self.reader.document(path)

    def add_fact(self, kind: str, path: str, fields: dict[str, Any], place: Place = None) -> None:
        """Record something read in a file."""
        file, artifact = self.graph.find("File", path), self.owners.get(path)
        self.graph.add(kind, {**fields, "file": file, "artifact": artifact}, place or Location(path), artifact or file)

    def add_obstacle(self, field: str, node: Node, problem: str, place: Place = None) -> None:
        """Record why a value or a binding, whichever `field` says that `node` is, could not be read."""
        self.graph.add("Obstacle", {field: node, "problem": self.sensitive.mask(problem)}, place or node._place, node)
