"""Finds the folder of a profile and the files in it."""

from __future__ import annotations

import hashlib
import os

from relcon.model.errors import ProfileError, did_you_mean
from relcon.model.location import Location

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

# A wheel carries shapes, profiles and vectors inside the package; a checkout has them at its top.
DATA = os.path.join(PACKAGE, "data")
if not os.path.isdir(DATA):
    DATA = os.path.dirname(os.path.dirname(PACKAGE))

# Vectors and examples hold Turtle that is data, not shapes.
_NOT_SOURCES = ("vectors", "conformance-vectors", "examples")


def built_in_profiles() -> list[str]:
    return sorted(os.listdir(os.path.join(DATA, "profiles")))


def is_built_in(folder: str) -> bool:
    return os.path.dirname(folder) == os.path.join(DATA, "profiles")


def find_profile(name: str, beside: str = "") -> str:
    """A built-in name always means the built-in profile, so that no folder lying about can stand in for it."""
    known = built_in_profiles()
    if name in known:
        return os.path.join(DATA, "profiles", name)
    folder = os.path.join(beside, name)
    if name and os.path.isdir(folder):
        return os.path.abspath(folder)
    if name.endswith((".ttl", ".rules")) and os.path.isfile(folder):
        shapes = ", or give plain SHACL with --shapes" * name.endswith(".ttl")
        raise ProfileError(f"`{name}` is one file; give the folder of its profile{shapes}")
    hint = did_you_mean(name, known) or f"; the built-in ones are {', '.join(known)}"
    raise ProfileError(f"`{name}` is neither a built-in profile nor a folder{hint}")


def source_files(folder: str) -> dict[str, tuple[str, bytes]]:
    """The path and bytes of each rule and shape file, by a name that does not depend on where the profile lies."""
    roots = {"": folder}
    if is_built_in(folder):
        roots["shapes/"] = os.path.join(DATA, "shapes", os.path.basename(folder))
    files = {}
    for prefix, root in roots.items():
        for directory, folders, names in os.walk(root, followlinks=True):
            folders[:] = [name for name in folders if name not in _NOT_SOURCES and not name.startswith(".")]
            for name in names:
                if name.lower().endswith((".rules", ".ttl")) and not name.startswith("."):
                    path = os.path.join(directory, name)
                    files[prefix + path[len(root) + 1 :].replace(os.sep, "/")] = path, read_bytes(path)
    return dict(sorted(files.items()))


def term_files() -> list[str]:
    """The declarations of relcon's own terms, which every profile may use."""
    return [os.path.join(DATA, "shapes", name) for name in ("core.ttl", "export.ttl")]


def read_bytes(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        raise ProfileError(f"cannot be read: {error.strerror}", Location(path)) from None


def digest_of(profiles: list[dict[str, tuple[str, bytes]]]) -> str:
    digest = hashlib.sha256()
    for files in profiles:
        for name, (_, data) in files.items():
            digest.update(b"%s\0%d\0%s" % (os.fsencode(name), len(data), data))
        digest.update(b"\0")
    return digest.hexdigest()
