"""From the path that a user gives to a listed folder and the name of its manifest."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from relcon.model.errors import InputError, UsageError
from relcon.model.location import Location
from relcon.release.inventory import Inventory, Oddity, composed

MANIFEST_NAMES = ("release.yaml", "release.yml", "release.json")

_ARCHIVE_ENDINGS = (".zip", ".eln", ".tar", ".tgz", ".tbz2", ".txz", ".tar.gz", ".tar.bz2", ".tar.xz")
_REFUSALS = {
    "escapes": "an archive entry that would land outside the bundle",
    "repeated": "in the archive more than once",
    "link": "a symbolic or hard link",
    "special": "a special file",
}


class Opened(NamedTuple):
    inventory: Inventory
    manifest_path: str | None
    name: str  # for a bundle whose manifest gives it none
    is_archive: bool = False


@contextmanager
def open_bundle(path: str) -> Iterator[Opened]:
    """Open a folder, a manifest in its folder, or an archive, which stays unpacked until the block ends."""
    name = os.path.basename(os.path.abspath(path))
    if os.path.isdir(path):
        inventory = Inventory(path)
        yield Opened(inventory, _manifest_of(inventory, path), name)
    elif not os.path.isfile(path):
        raise InputError("not a folder or a regular file" if os.path.exists(path) else "not found", Location(path))
    elif name.lower().endswith((".yaml", ".yml", ".json")):
        inventory = Inventory(os.path.dirname(path) or ".")
        if composed(name) not in inventory.files:
            raise InputError("a manifest must be a regular file, named as it is on disk", Location(path))
        if name.lower() not in MANIFEST_NAMES and b"relcon" not in inventory.read(composed(name)):
            message = (
                "not a manifest, as it has no key `relcon`; give its folder, or judge it as data with --profile DIR"
            )
            raise InputError(message, Location(path))
        yield Opened(inventory, composed(name), os.path.basename(os.path.abspath(inventory.root)))
    elif name.lower().endswith(_ARCHIVE_ENDINGS):
        from relcon.files.archives import unpack

        with unpack(path) as unpacked:
            inventory = Inventory(unpacked.root)
            inventory.oddities += (Oddity(entry, "unsafe", _REFUSALS[reason]) for entry, reason in unpacked.refused)
            inventory.oddities += (Oddity(entry, "clutter") for entry in unpacked.beside_root)
            yield Opened(inventory, _manifest_of(inventory, path), name, is_archive=True)
    else:
        message = "one file is not a bundle; give its folder, its manifest, or a ZIP or tar archive"
        raise UsageError(message, Location(path))


def inner_manifests(inventory: Inventory) -> list[str]:
    """In any case: one that is misnamed is then refused, as it is at the top."""
    return inventory.ending_in(*(f"/{name}" for name in MANIFEST_NAMES))


def _manifest_of(inventory: Inventory, path: str) -> str | None:
    found = [name for name in MANIFEST_NAMES if name in inventory.files]
    if len(found) > 1:
        raise InputError(f"has both {' and '.join(found)}; keep one manifest", Location(path))
    if found:
        return found[0]
    if not inventory.files and all(oddity.nature == "clutter" for oddity in inventory.oddities):
        raise InputError("holds no files, so there is nothing to check", Location(path))
    for name in inventory.files:
        if "/" not in name and _is_misnamed_manifest(inventory, name):
            wanted = "release.json" if ".json" in name.lower() else "release.yaml"
            raise InputError(f"this is not a manifest's name; did you mean `{wanted}`?", Location(name))
    return None


def _is_misnamed_manifest(inventory: Inventory, name: str) -> bool:
    """Taking it for an ordinary file would skip nearly every check, and pass."""
    lowered = name.lower().strip()
    if lowered.removesuffix(".txt") in MANIFEST_NAMES:
        return True
    if not lowered.lstrip(".").startswith(("re", "manifest")) or lowered.endswith((".md", ".html", ".pdf", ".csv")):
        return False
    from difflib import get_close_matches

    names = (*MANIFEST_NAMES, "relcon.yaml", "relcon.json", "manifest.yaml", "manifest.json")
    if not get_close_matches(lowered, names, cutoff=0.7) or os.path.getsize(inventory.disk_path(name)) > 2**26:
        return False
    data = inventory.read(name)
    return b"relcon" in data and b"artifacts" in data
