"""Keeps compiled profiles between runs."""

from __future__ import annotations

import hashlib
import marshal
import os
import sys
from functools import cache

from relcon.files.cache import read_cached, write_cached
from relcon.profile.compiled import Compiled
from relcon.profile.files import PACKAGE


def read_entry(folder: str, digest: str) -> Compiled | None:
    """The entry for a folder whose own files have this digest. The caller checks those of its parents."""
    body = read_cached("profiles", _key(folder, digest))
    return None if body is None else Compiled(*marshal.loads(body))


def write_entry(folder: str, digest: str, compiled: Compiled) -> None:
    write_cached("profiles", _key(folder, digest), marshal.dumps(tuple(compiled)))


def _key(folder: str, digest: str) -> bytes:
    return _compiler_digest() + os.fsencode(folder) + digest.encode()


@cache
def _compiler_digest() -> bytes:
    """Stands for the version: any change to Python, the compiler or what generated code calls makes new entries."""
    digest = hashlib.sha256(sys.version.encode())
    for package in ("model", "facts", "profile", "language", "language/python"):
        directory = os.path.join(PACKAGE, package)
        for name in sorted(os.listdir(directory)):
            if name.endswith((".py", ".lark")):
                with open(os.path.join(directory, name), "rb", buffering=0) as file:
                    digest.update(file.read())
    return digest.digest()
