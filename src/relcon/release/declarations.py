"""Reads the manifest into the graph, and ties each artifact to the files that it covers."""

from __future__ import annotations

from collections.abc import Container, Iterator
from os.path import getsize
from typing import Any, cast

from relcon.facts.release import Artifact, Evidence, File, LostPath, Pin, Policy, Release
from relcon.model.errors import InputError
from relcon.model.location import Location, Place, locate
from relcon.release.accounting.scope import own_files
from relcon.release.citations import citations_in, record_citations, without_pins
from relcon.release.contents import is_long_csv
from relcon.release.manifest import Manifest, as_list, masked
from relcon.release.observation import Observation
from relcon.release.paths import Resolved
from relcon.release.sources import place_of

_DERIVATION = "http://www.w3.org/ns/prov#wasDerivedFrom"
_EXTENSION_KEYS = ("name", "mandatory", "data")
_NOWHERE = Resolved(None)


class _WholeFile:
    """Makes the location of a file only once a finding needs it."""

    def locate(self, keys: tuple[str | int, ...]) -> Location:
        return Location(str(keys[0]))


class Declarations:
    """What the manifest says that each file is. It takes the entries as written; the shapes judge them."""

    def __init__(self, bundle: Observation) -> None:
        self.bundle = bundle
        self.entries = bundle.manifest.entries if bundle.manifest else []
        self.targets = [self._target(entry, "path") for entry in self.entries]
        self._files = cast("dict[str, File]", bundle.graph.names[File.__name__])
        self._folder_digests: dict[str, str | None] = {}
        self._first_evidence: dict[str, Evidence] = {}
        fields = Artifact.kind_in(bundle.graph).fields.values()
        self._pinnable = [field.name for field in fields if _DERIVATION in field.super_properties]
        self._has_transform = any(type(entry) is dict and "transform" in entry for entry in self.entries)

    def _target(self, entry: Any, key: str) -> Resolved:
        written = entry.get(key) if type(entry) is dict else None
        return self.bundle.paths.resolve(written) if written and type(written) is str else _NOWHERE

    def bound_files(self) -> Iterator[str]:
        """The files that values, bindings and schemas will read, but for the sources that are read in parts."""
        bound = [entry for entry in self.entries if type(entry) is dict and "shows" in entry]
        readers = [*self.bundle.policy.section("values").values(), *(b for e in bound for b in as_list(e["shows"]))]
        sources = {str(one.get("from") or one.get("table")) for one in readers if isinstance(one, dict)}
        disk_path = self.bundle.inventory.disk_path
        for entry, (path, fault) in zip(self.entries, self.targets, strict=True):
            if path in self.bundle.inventory.files and not fault:
                shows = entry.get("shows")
                is_source = str(entry.get("id")) in sources and not is_long_csv(path, getsize(disk_path(path)))
                if (shows and shows != "none") or "schema" in entry or is_source:
                    yield path

    def record(self, sensitive_files: Container[str]) -> None:
        """Add the files, the policy and the manifest. All digests must be known."""
        bundle, manifest = self.bundle, self.bundle.manifest
        covering = self._covering()
        self._record_files(covering)
        policy = self._read_policy(sensitive_files)
        if manifest is None:
            return
        written, tree = manifest.tree.value, manifest.tree
        if manifest.path in sensitive_files:
            written = masked(written, bundle.sensitive)
        place = (tree, "artifacts")
        artifacts = [
            self._read_artifact(entry, target, (place, index), tree.untyped)
            for index, (entry, target) in enumerate(zip(as_list(written.get("artifacts")), self.targets, strict=True))
        ]
        bundle.owners = {path: artifacts[index] for path, index in covering.items()}
        written = {**written, "extensions": _with_free_data(written.get("extensions"), manifest)}
        citations = citations_in(written)
        release = Release.read_with(
            bundle.graph,
            without_pins(written) if citations else written,
            tree,
            _untyped=tree.untyped,
            artifacts=artifacts,
            policy=policy,
        )
        record_citations(bundle, release, citations, tree)
        bundle.subject = release.id or bundle.subject

    def _covering(self) -> dict[str, int]:
        """For each covered file, the first entry that names it or, failing that, the nearest folder above it."""
        files, covering, folders = self.bundle.inventory.files, dict[str, int](), dict[str, int]()
        for index, (path, fault) in enumerate(self.targets):
            # A slip in case or separator is one fault, not also a file that nobody declared.
            if path is not None and fault in (None, "wrong_case", "backslash"):
                (covering if path in files else folders).setdefault(path, index)
        in_folders: dict[str, int] = {}
        for folder in sorted(folders, key=len):
            in_folders |= dict.fromkeys(self._files_of(folder), folders[folder])
        return in_folders | covering

    def _record_files(self, covering: dict[str, int]) -> None:
        graph, digests = self.bundle.graph, self.bundle.inventory.digests
        schemas = (self._target(entry, "schema") for entry in self.entries if type(entry) is dict and "schema" in entry)
        named = own_files(self.bundle) | {schema.path for schema in schemas}
        add, whole = File.add, _WholeFile()
        for path in self.bundle.inventory.files:
            add(graph, (whole, path), path=path, sha256=digests[path], is_listed=path in covering or path in named)

    def _read_policy(self, sensitive_files: Container[str]) -> Policy | None:
        policy = self.bundle.policy
        if policy.tree is None:
            return None
        written = policy.written
        if policy.owner == "verifier" or policy.tree.source.path in sensitive_files:
            written = masked(written, self.bundle.sensitive)
        return Policy.read(self.bundle.graph, written, policy.place, _untyped=policy.tree.untyped, _name="policy")

    def _read_artifact(self, entry: Any, target: Resolved, place: Place, untyped: bool) -> Artifact:
        graph, (path, fault) = self.bundle.graph, target
        if type(entry) is not dict:
            raise InputError(
                "an artifact is a mapping, such as {id: report, type: report, path: report.md}", locate(place)
            )
        file = digest = None
        if path is not None and fault is None:
            file = self._files.get(path)
            digest = file.sha256 if file else self._folder_digest(path)
            fault = None if digest else "empty"
        is_plain_step = self._has_transform and not _sets_replay(entry) and type(entry.get("id")) is str
        pins, unpinned = [], dict[str, Any]()
        for edge in self._pinnable:
            if edge in entry and dict in map(type, items := as_list(entry[edge])):
                pins += [(edge, index, item) for index, item in enumerate(items) if type(item) is dict]
                unpinned[edge] = list(filter(None, (item.get("id") if type(item) is dict else item for item in items)))
        # Its `type` picks the class, and only evidence keeps `copy_of`.
        artifact: Artifact = Evidence.read_with(
            graph,
            entry,
            place,
            _untyped=untyped,
            file=file,
            digest=digest,
            snapshot=f"{digest} {place_of(str(entry['source']))}" if digest and entry.get("source") else digest,
            copy_of=self._first_evidence.get(digest or ""),
            plain_step=entry["id"] if is_plain_step else None,
            **unpinned,
        )
        for edge, index, item in pins:
            Pin.read(graph, item, (place, edge, index), _untyped=untyped, _owner=artifact)
        if fault:
            meant = target.fault and path
            LostPath.add(
                graph, (place, "path"), artifact, artifact=artifact, target=entry["path"], fault=fault, suggestion=meant
            )
        elif digest and isinstance(artifact, Evidence):
            self._first_evidence.setdefault(digest, artifact)
        return artifact

    def _files_of(self, folder: str) -> list[str]:
        """What a folder artifact covers. The manifest is never among it, since it may state that folder's digest."""
        manifest = self.bundle.manifest.path if self.bundle.manifest else None
        return [path for path in self.bundle.paths.below(folder) if path != manifest]

    def _folder_digest(self, folder: str) -> str | None:
        if folder not in self._folder_digests:
            files = self._files_of(folder)
            self._folder_digests[folder] = self.bundle.inventory.listing_digest(files, folder) if files else None
        return self._folder_digests[folder]


def _sets_replay(entry: dict[str, Any]) -> bool:
    mode = entry.get("mode")
    return bool(entry.get("transform")) and isinstance(mode, dict) and mode.get("replay") is not None


def _with_free_data(extensions: Any, manifest: Manifest) -> list[Any]:
    """Move the keys that an extension is free to have under its `data`."""
    gathered = []
    for index, entry in enumerate(as_list(extensions)):
        if isinstance(entry, dict) and (free := entry.keys() - _EXTENSION_KEYS):
            from difflib import get_close_matches

            # Taken as free data, a slip here would make a mandatory extension optional.
            for slip in (key for key in sorted(free) if get_close_matches(key.lower(), ["mandatory"], cutoff=0.75)):
                place = manifest.tree.locate(("extensions", index, slip))
                raise InputError(f"unknown key `{slip}`; did you mean `mandatory`?", place)
            data = {key: value for key, value in entry.items() if key not in ("name", "mandatory")}
            entry = {"name": entry.get("name"), "mandatory": entry.get("mandatory"), "data": data}
        gathered.append(entry)
    return gathered
