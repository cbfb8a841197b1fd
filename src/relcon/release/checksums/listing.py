"""What every list of checksums comes down to: entries that name files, and what those files really hash to."""

from __future__ import annotations

import hashlib
import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from relcon.facts.release import File, ListedFile, ListedSize, ListingFault
from relcon.files.text import changed_meanwhile
from relcon.model.errors import InputError, LimitError
from relcon.model.limits import MIB
from relcon.model.location import Place
from relcon.parallel import on_threads
from relcon.release.clutter import is_clutter
from relcon.release.hashing import open_regular
from relcon.release.inventory import CONTROL_FOLDER, Inventory, composed
from relcon.release.observation import Observation

# How many hexadecimal digits each algorithm gives.
DIGITS = {"md5": 32, "sha1": 40, "sha224": 56, "sha256": 64, "sha384": 96, "sha512": 128}
DIGITS |= {"sha3_256": 64, "sha3_512": 128, "blake2b": 128, "blake2s": 64}


class Entry(NamedTuple):
    path: str  # from the root of the bundle
    place: Place
    algorithm: str | None = None  # None for a file that is only said to be there
    digest: str | None = None
    is_remote: bool = False  # if it is absent, the list says where to fetch it


def algorithm_named(name: str) -> str | None:
    spelt = re.sub("[-_]", "", name.lower())
    return next((known for known in DIGITS if known.replace("_", "") == spelt), None)


def is_digest(text: str, algorithm: str) -> bool:
    return len(text) == DIGITS[algorithm] and re.fullmatch("[0-9a-fA-F]+", text) is not None


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that are not blank. A name may hold any other character that `splitlines` would split at."""
    return ((number, line) for number, line in enumerate(re.split(r"\r\n|\n|\r", text), 1) if line.strip())


def is_absolute(written: str) -> bool:
    return re.match(r"[/\\]|[A-Za-z]:[/\\]", written) is not None


def path_in(folder: str, written: str) -> str:
    return written if is_absolute(written) else posixpath.normpath(posixpath.join(folder, composed(written)))


def record_fault(bundle: Observation, listing: str, problem: str, place: Place = None) -> None:
    bundle.add_fact(ListingFault.add, listing, place, problem=bundle.sensitive.mask(problem)[:300])


@contextmanager
def recording_faults(bundle: Observation, listing: str) -> Iterator[None]:
    try:
        yield
    except (InputError, LimitError) as error:
        record_fault(bundle, listing, error.message, error.location)


def record_entries(bundle: Observation, listing: str, entries: Sequence[Entry]) -> None:
    """A finding names the file if that is there, and otherwise the list."""
    inventory, graph, list_file = bundle.inventory, bundle.graph, File.find(bundle.graph, listing)
    others = {(one.path, one.algorithm) for one in entries if one.algorithm and one.algorithm != "sha256"}
    wanted = sorted(pair for pair in others if pair[0] in inventory.files)
    digests = dict(zip(wanted, on_threads(lambda pair: _digest(inventory, *pair), wanted), strict=True))
    for path, place, algorithm, stated, is_remote in entries:
        if is_there := path in inventory.files:
            presence, subject = "present", path
        else:
            presence, subject = _absence(bundle, path, is_remote), listing
        ListedFile.add(
            graph,
            place,
            bundle.owners.get(subject) or File.find(graph, subject),
            file=list_file,
            target=path if is_there else bundle.sensitive.mask(path),
            presence=presence,
            stated_digest=stated and stated.lower(),
            digest=digests.get((path, algorithm), inventory.digests.get(path)) if algorithm else None,
        )


def record_size(
    bundle: Observation, listing: str, place: Place, target: str, size: int, count: int | None = None
) -> None:
    """`size` is in bytes. With a `count` of files, `target` is a folder."""
    paths = [target] if count is None else list(bundle.paths.below(target))
    real = sum(os.lstat(bundle.inventory.disk_path(path)).st_size for path in paths)
    wording = "{:,} B" if count is None else "{:,} B and a file count of {:,}"
    stated_size, real_size = wording.format(size, count), wording.format(real, len(paths))
    bundle.add_fact(ListedSize.add, listing, place, target=target, stated_size=stated_size, real_size=real_size)


def _absence(bundle: Observation, path: str, is_remote: bool) -> str:
    if is_absolute(path) or path.split("/")[0] == "..":
        return "outside"
    # Publishing leaves clutter out, so whether it is here must make no difference.
    if any(map(is_clutter, path.split("/"))) or path.startswith(CONTROL_FOLDER + "/"):
        return "set_aside"
    return "remote" if is_remote else "missing"


def _digest(inventory: Inventory, path: str, algorithm: str) -> str:
    """Of the same bytes as the rest of the run has judged."""
    wanted, known = hashlib.new(algorithm, usedforsecurity=False), hashlib.sha256()
    with open_regular(inventory.disk_path(path), path) as file:
        while chunk := file.read(MIB):
            wanted.update(chunk)
            known.update(chunk)
    if known.hexdigest() != inventory.digests[path]:
        raise changed_meanwhile(path)
    return wanted.hexdigest()
