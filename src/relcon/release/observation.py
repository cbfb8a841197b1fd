"""One bundle while it is being observed: its files, its graph, and the ways to add facts to it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Concatenate, ParamSpec, TypeVar

from relcon.documents.document import Document
from relcon.documents.reader import format_of
from relcon.facts.release import Artifact, Binding, Bundle, Fact, File, Obstacle, Value
from relcon.model.errors import InputError, LimitError
from relcon.model.graph import Graph
from relcon.model.location import Location, Place
from relcon.model.node import Node
from relcon.model.options import Options
from relcon.model.report import Gap
from relcon.profile.compiled import Profile
from relcon.release.contents import Reader
from relcon.release.manifest import load_manifest, load_policy
from relcon.release.opening import Opened
from relcon.release.paths import Paths

Fields = ParamSpec("Fields")
Added = TypeVar("Added", bound=Fact)


class Observation:
    node: Bundle
    content_digest: str
    depth = 0  # how many releases lie around this one

    def __init__(
        self, path: str, opened: Opened, profile: Profile, options: Options, signing_keys: Sequence[bytes] = ()
    ) -> None:
        self.path = path
        self.subject = opened.name
        self.is_archive = opened.is_archive
        self.options = options
        self.profile = profile
        self.graph = profile.new_graph(options.at)
        self.inventory = opened.inventory
        self.paths = Paths(self.inventory)
        self.manifest = load_manifest(self.paths, opened.manifest_path) if opened.manifest_path else None
        self.manifest_files = self.manifest.files if self.manifest else set()
        if self.inventory.tool_folders:
            from relcon.release.claimed import claimed_folders

            self.inventory.admit(claimed_folders(self.inventory, self.manifest))
            self.paths = Paths(self.inventory)
        self.policy = load_policy(self.inventory, self.manifest, options.policy)
        if self.policy.owner == "verifier" and "extends" in self.policy.written:
            from relcon.release.extending import extended

            self.policy = extended(self.policy, load_policy(self.inventory, self.manifest, None))
        self.sensitive = self.policy.scanner(signing_keys)
        self.vocabularies = self._vocabularies()
        self.reader = Reader(self.paths, self.sensitive, list(self.vocabularies))
        self.owners: dict[str, Artifact] = {}  # the artifact that covers each file most closely
        self.gaps: list[Gap] = []  # those that the graph does not show

    def _vocabularies(self) -> dict[str, list[str]]:
        """Each term of the policy, with the names of the vocabularies that hold it."""
        holders: dict[str, list[str]] = {}
        for name, terms in self.policy.vocabularies().items():
            for term in terms:
                holders.setdefault(term, []).append(name)
        return holders

    def document(self, path: str) -> Document:
        return self.reader.document(path)

    def readable(self, path: str | None, *formats: str) -> Document | None:
        """A file of one of the formats, or of any known one. If it cannot be read, that is recorded elsewhere."""
        kind = format_of(path or "")
        if path not in self.inventory.files or kind is None or (formats and kind not in formats):
            return None
        try:
            document = self.document(path)
            return document if document.text else None
        except (InputError, LimitError):
            return None

    def add_fact(
        self,
        add: Callable[Concatenate[Graph, Place, Node | None, Fields], Added],
        path: str,
        place: Place,
        /,
        *nothing: Fields.args,
        **fields: Fields.kwargs,
    ) -> Added:
        """Record something read in a file, as in `add_fact(Link.add, path, place, target=...)`."""
        file, artifact = File.find(self.graph, path), self.owners.get(path)
        fields.update(file=file, artifact=artifact)
        return add(self.graph, place or Location(path), artifact or file, *nothing, **fields)

    def add_obstacle(self, node: Value | Binding, problem: str, place: Place = None) -> None:
        """Record why a value or a binding could not be read."""
        value, binding = (node, None) if isinstance(node, Value) else (None, node)
        problem = self.sensitive.mask(problem)
        Obstacle.add(self.graph, place or node._place, node, value=value, binding=binding, problem=problem)
