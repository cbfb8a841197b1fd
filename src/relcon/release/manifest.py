"""The manifest and the policy as written, before they are read into the graph."""

import json
import os
from collections.abc import Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from relcon.files.structured import Tree, load_tree
from relcon.files.text import read_file
from relcon.model.errors import InputError
from relcon.model.location import Location, Place, locate
from relcon.release.inventory import Inventory
from relcon.release.paths import Paths
from relcon.scanning.disclosure import Scanner

# The policy's name for each class of personal data, and the scanner's.
PERSONAL_DATA = {"email": "email", "phone": "phone", "ip_address": "ip"}


class Manifest(NamedTuple):
    path: str
    tree: Tree
    policy_path: str | None  # the file of the bundle that its `policy` names

    @property
    def files(self) -> set[str]:
        return {self.path, self.policy_path or self.path}

    @property
    def entries(self) -> list[Any]:
        """What stands under `artifacts`, whether or not it is valid."""
        return as_list(self.tree.value.get("artifacts"))


class Policy(NamedTuple):
    owner: str  # author, verifier or none
    written: dict[str, Any]
    tree: Tree | None = None
    place: Place = None
    file_digest: str | None = None
    base: "Policy | None" = None  # the author's, if this is a verifier's that extends it
    is_in_bundle: bool = False  # the verifier named it, but the author could write it

    @property
    def authors(self) -> "Policy | None":
        """The author's terms alone, if they are in force."""
        return self if self.owner == "author" else self.base

    @property
    def digest(self) -> str:
        """The same for one policy in YAML or JSON, in place or in a file."""
        terms = {key: _as_text(value) for key, value in self.written.items() if key != "relcon"}
        return sha256(json.dumps(terms, sort_keys=True, separators=(",", ":")).encode()).hexdigest()

    def section(self, *keys: str) -> dict[str, Any]:
        """The mapping at `keys`. Anything else there is for the shapes to report."""
        found: Any = self.written
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found if isinstance(found, dict) else {}

    def patterns(self) -> dict[str, str]:
        written = self.section("disclosure", "patterns").items()
        regexes = {name: entry.get("regex") if isinstance(entry, dict) else entry for name, entry in written}
        return {name: regex for name, regex in regexes.items() if isinstance(regex, str) and regex}

    def vocabularies(self) -> dict[str, list[str]]:
        written = self.section("domain", "vocabularies").items()
        terms = {name: as_list(entry.get("terms") if isinstance(entry, dict) else entry) for name, entry in written}
        return {name: [term for term in words if isinstance(term, str)] for name, words in terms.items()}

    def scanner(self, signing_keys: Sequence[bytes] = ()) -> Scanner:
        """Looks for credentials, and for what this policy names."""
        named = [category for key, category in PERSONAL_DATA.items() if self.section("disclosure").get(key)]
        patterns = self.patterns()
        try:
            if taken := patterns.keys() & {"credential", *PERSONAL_DATA, *PERSONAL_DATA.values()}:
                raise InputError(f"`{min(taken)}` is a built-in class; give the pattern another name")
            return Scanner(["credential", *named], patterns, signing_keys)
        except InputError as error:
            raise InputError(error.message, self.locate("disclosure", "patterns")) from None

    def locate(self, *keys: str) -> Location | None:
        return locate(self.place, *keys)


def as_list(written: Any) -> list[Any]:
    """One entry may stand in place of a list of one."""
    return written if isinstance(written, list) else [] if written is None else [written]


def _as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_text(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(_as_text, value))
    return str(value).lower() if isinstance(value, bool) else None if value is None else str(value)


def _mapping(data: bytes, path: str, what: str) -> Tree:
    tree = load_tree(data, path)
    if not isinstance(tree.value, dict):
        cause = "is empty" if tree.value is None else "must be a mapping of keys to values"
        raise InputError(f"this {what} {cause}", Location(path, 1))
    return tree


def load_manifest(paths: Paths, path: str) -> Manifest:
    tree = _mapping(paths.inventory.read(path), path, "manifest")
    named = tree.value.get("policy")
    if not isinstance(named, str):
        return Manifest(path, tree, None)
    found, fault = paths.resolve(named)
    if fault or found not in paths.inventory.files:
        hint = f"; did you mean `{found}`?" if fault and found else ""
        raise InputError(f"the policy `{named}` is not a file of the bundle{hint}", tree.locate(("policy",)))
    return Manifest(path, tree, found)


def load_policy(inventory: Inventory, manifest: Manifest | None, verifiers_path: str | None) -> Policy:
    """The policy in force. The verifier's, if there is one, and otherwise the author's."""
    if verifiers_path is not None:
        from relcon.files.places import lies_in

        data = read_file(verifiers_path, "the policy")
        # A report names no folder of this machine, and must not confuse the file with one of the bundle.
        name = os.path.basename(verifiers_path)
        policy = _policy_file("verifier", data, f"(verifier)/{name}" if name in inventory.files else name)
        return policy._replace(is_in_bundle=lies_in(verifiers_path, inventory.root))
    if manifest is None or manifest.tree.value.get("policy") is None:
        return Policy("none", {})
    if manifest.policy_path is not None:
        return _policy_file("author", inventory.read(manifest.policy_path), manifest.policy_path)
    written = manifest.tree.value["policy"]
    if not isinstance(written, dict):
        raise InputError("`policy` is a mapping, or the path of a file with one", manifest.tree.locate(("policy",)))
    return Policy("author", written, manifest.tree, (manifest.tree, "policy"))


def _policy_file(owner: str, data: bytes, path: str) -> Policy:
    tree = _mapping(data, path, "policy")
    return Policy(owner, tree.value, tree, tree, sha256(data).hexdigest())


def masked(value: Any, scanner: Scanner, key: str = "") -> Any:
    """A copy of what an author wrote with every sensitive text replaced, so that none enters the graph."""
    if isinstance(value, dict):
        return {
            # The policy's own patterns may well match themselves.
            scanner.mask(name): member if (key, name) == ("disclosure", "patterns") else masked(member, scanner, name)
            for name, member in value.items()
        }
    if isinstance(value, list):
        return [masked(member, scanner, key) for member in value]
    if not isinstance(value, str):
        return value
    if (alone := scanner.mask(value)) != value:
        return alone
    # A password is known only by the key before it.
    pair = f'{key}: "{value}"'
    return value if value in scanner.mask(pair) else "[CREDENTIAL]"
