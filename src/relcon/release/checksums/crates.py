"""Reads RO-Crate metadata, which an `.eln` file also holds. It is flattened JSON-LD, so no context is needed."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any
from urllib.parse import unquote

from relcon.facts.release import ListedSize
from relcon.files.structured import load_tree
from relcon.model.errors import InputError
from relcon.model.location import Location, Place
from relcon.release.checksums.listing import (
    DIGITS,
    Entry,
    is_digest,
    path_in,
    record_entries,
    record_size,
    recording_faults,
)
from relcon.release.coverage import gap
from relcon.release.inventory import Inventory
from relcon.release.manifest import as_list
from relcon.release.observation import Observation

_METADATA_NAMES = ("ro-crate-metadata.json", "ro-crate-metadata.jsonld")
_FILE_TYPES = ("File", "MediaObject")


def crates_in(inventory: Inventory) -> list[str]:
    return [path for path in inventory.files if posixpath.basename(path) in _METADATA_NAMES]


class Crate:
    """Raises InputError if the file is no crate's metadata."""

    def __init__(self, inventory: Inventory, path: str) -> None:
        self._inventory, self._folder = inventory, posixpath.dirname(path)
        self.tree = load_tree(inventory.read(path), path)
        graph = self.tree.value.get("@graph") if isinstance(self.tree.value, dict) else None
        if not isinstance(graph, list):
            raise InputError("it has no list under `@graph`", Location(path))
        self.entities = {index: entity for index, entity in enumerate(graph) if isinstance(entity, dict)}

    def path_of(self, reference: Any) -> str | None:
        """Where an entity lies in the bundle, unless it is on the web or is no file or folder at all."""
        name = reference.get("@id") if isinstance(reference, dict) else reference
        if not isinstance(name, str) or not name or re.match(r"#|_:|//|[A-Za-z][\w+.-]+:", name):
            return None
        # An id is a URI, but many writers escape nothing.
        paths = [path_in(self._folder, one) for one in (unquote(name), name, unquote(re.split("[#?]", name)[0]))]
        there = (path for path in paths if path in self._inventory.files or path in self._inventory.folders)
        return next(there, paths[0])

    def lineage(self) -> Iterator[tuple[str, str]]:
        """Each file or folder with one that it was made from: by `isBasedOn`, or by an action's `object`."""
        for entity in self.entities.values():
            bases = [*as_list(entity.get("isBasedOn")), *as_list(entity.get("wasDerivedFrom"))]
            for made, used in (([entity], bases), (as_list(entity.get("result")), as_list(entity.get("object")))):
                sources = list(filter(None, map(self.path_of, used)))
                yield from ((path, source) for path in filter(None, map(self.path_of, made)) for source in sources)


def record_crates(bundle: Observation) -> None:
    for path in crates_in(bundle.inventory):
        with recording_faults(bundle, path):
            record_entries(bundle, path, list(_entries(bundle, Crate(bundle.inventory, path), path)))


def _entries(bundle: Observation, crate: Crate, listing: str) -> Iterator[Entry]:
    unverified: list[str] = []
    unmeasured: list[str] = []
    for index, entity in crate.entities.items():
        is_file = any(kind in _FILE_TYPES for kind in as_list(entity.get("@type")))
        if not is_file or not (path := crate.path_of(entity)) or path in bundle.inventory.folders:
            continue
        is_remote = "contentUrl" in entity
        stated = {name: str(entity[name]).strip().rpartition(":")[2] for name in DIGITS if entity.get(name)}
        sound = {algorithm: digest for algorithm, digest in stated.items() if is_digest(digest, algorithm)}
        for algorithm, digest in sound.items():
            yield Entry(path, (crate.tree, "@graph", index, algorithm), algorithm, digest, is_remote)
        if not sound:
            yield Entry(path, (crate.tree, "@graph", index, "@id"), is_remote=is_remote)
            if path in bundle.inventory.files and (size := entity.get("contentSize")) not in (None, ""):
                place = (crate.tree, "@graph", index, "contentSize")
                unmeasured += [] if _record_size(bundle, listing, place, path, str(size)) else [path]
        if sound != stated:
            unverified.append(bundle.sensitive.mask(path))
    bundle.gaps += gap("What their crate states as a checksum of these files is no hexadecimal digest.", unverified)
    bundle.gaps += gap("What their crate states as the size of these files was not understood.", unmeasured)


def _record_size(bundle: Observation, listing: str, place: Place, path: str, stated: str) -> bool:
    """False if `stated` is no size."""
    if exact := re.fullmatch(r"(?i)\s*([0-9]{1,18}|[0-9]{1,3}(?:,[0-9]{3}){1,5}) ?(?:B|bytes?)?\s*", stated):
        record_size(bundle, listing, place, path, int(exact[1].replace(",", "")))
    elif rounded := re.fullmatch(r"(?i)\s*([0-9]{1,9}(?:\.[0-9]{1,9}|,[0-9]{1,2})?) ?(([KMGT])(i?)B?)\s*", stated):
        number, unit = Decimal(rounded[1].replace(",", ".")), rounded[2]
        size, power = Decimal(os.lstat(bundle.inventory.disk_path(path)).st_size), "KMGT".index(rounded[3].upper()) + 1
        # Programs round up or down, and mean 1000 or 1024 by `k`. The size is written as the crate's own writer would.
        writings = (
            context.divide(size, base**power).quantize(number, context=context)
            for base in ((1024,) if rounded[4] else (1000, 1024))
            for context in (Context(60, ROUND_FLOOR), Context(60, ROUND_CEILING))
        )
        real = min(writings, key=lambda writing: abs(writing - number))
        bundle.add_fact(
            ListedSize.add, listing, place, target=path, stated_size=f"{number} {unit}", real_size=f"{real} {unit}"
        )
    return bool(exact or rounded)
