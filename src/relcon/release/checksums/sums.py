"""Reads what `sha256sum`, `shasum`, `md5` and `openssl dgst` write, in a file of any name."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from relcon.files.text import decode
from relcon.model.errors import InputError, LimitError
from relcon.model.location import Location
from relcon.release.checksums.listing import (
    DIGITS,
    Entry,
    algorithm_named,
    is_absolute,
    is_digest,
    numbered_lines,
    path_in,
    record_entries,
    record_fault,
)
from relcon.release.coverage import gap
from relcon.release.observation import Observation

_ALGORITHM = r"md5|sha-?(?:1|224|256|384|512)"
# SHA256SUMS, md5sum.txt, SHASUMS256.txt, tool_1.2_checksums.txt
_LIST = re.compile(rf"(?:.*[-_.])?(?:(?:{_ALGORITHM})[-_]?sums?|shasums?[0-9]*|checksums?)(?:\.txt|\.asc)?")
_SIDECAR = re.compile(rf".+\.(?:{_ALGORITHM})(?:sum)?(?:\.txt)?|(?:{_ALGORITHM})\.txt")
# Their digests are as long as those of SHA-2, so a line that does not name its algorithm would be misread.
_OTHER_ALGORITHM = r"blake|(?<![a-z0-9])(?:b[23](?:sums?)?|sm3)(?![a-z0-9])|sha-?3(?!84)|keccak|xxh|ripemd|whirlpool"
_GNU_LINE = re.compile(r"\s*(?P<escaped>\\)?(?P<digest>[0-9a-fA-F]{20,})(?:[ \t][ *]?(?P<name>.*))?")
_BSD_LINE = re.compile(r"(?P<escaped>\\)?(?P<algorithm>[\w-]+) ?\((?P<name>.+)\) ?= ?(?P<digest>[0-9a-fA-F]{20,})\s*")
_ESCAPES = {"\\\\": "\\", "\\n": "\n", "\\r": "\r"}


def record_sums(bundle: Observation, by_content: set[str]) -> None:
    not_understood = []
    for listing in bundle.inventory.files:
        name = posixpath.basename(listing).lower()
        is_named = _LIST.fullmatch(name) or _SIDECAR.fullmatch(name)
        if not is_named and (listing not in by_content or _is_of_a_bag(bundle, listing)):
            continue
        try:
            entries = list(_entries(bundle, listing, decode(bundle.inventory.read(listing), listing)))
        except (InputError, LimitError):
            entries = []
        if not is_named and not any(entry and entry.path in bundle.inventory.files for entry in entries):
            entries = []  # it is data about files that lie elsewhere
        if not entries or None in entries:
            not_understood.append(listing)
        record_entries(bundle, listing, [entry for entry in entries if entry and entry.path != listing])
    bundle.gaps += gap("These look like lists of checksums, but not all of them could be verified.", not_understood)


def _is_of_a_bag(bundle: Observation, listing: str) -> bool:
    folder, name = posixpath.split(listing)
    files, folders = bundle.inventory.files, bundle.inventory.folders
    is_in_bag = posixpath.join(folder, "bagit.txt") in files or posixpath.join(folder, "data") in folders
    return is_in_bag and re.fullmatch(r"(?:tag)?manifest-.+\.txt", name) is not None


def _entries(bundle: Observation, listing: str, text: str) -> Iterator[Entry | None]:
    """None stands for a checksum that cannot be verified. Other lines, such as a PGP signature's, are passed over."""
    in_name = re.findall(_ALGORITHM, posixpath.basename(listing).lower())
    is_other = re.search(_OTHER_ALGORITHM, posixpath.basename(listing).lower())
    for number, line in numbered_lines(text):
        if not (match := _BSD_LINE.fullmatch(line) or _GNU_LINE.fullmatch(line)):
            continue
        place, digest, name = Location(listing, number), match["digest"], match["name"] or ""
        if said := match.groupdict().get("algorithm") or (in_name and in_name[-1]):
            algorithm = algorithm_named(said.replace("SHA2-", "SHA"))
        elif is_other:
            algorithm = None
        else:
            algorithm = next((known for known, digits in DIGITS.items() if digits == len(digest)), None)
        if match["escaped"]:
            name = re.sub(r"\\[\\nr]", lambda escape: _ESCAPES[escape[0]], name)
        if algorithm and not is_digest(digest, algorithm):
            record_fault(bundle, listing, f"this is not the length of a digest by {algorithm}", place)
        path = _file_named(bundle, listing, name)
        yield Entry(path, place, algorithm, digest) if algorithm and path and is_digest(digest, algorithm) else None


def _file_named(bundle: Observation, listing: str, name: str) -> str | None:
    """A list names files from wherever it was made, which is mostly its own folder or one above it."""
    files, folder = bundle.inventory.files, posixpath.dirname(listing)
    sibling = posixpath.splitext(listing.removesuffix(".txt"))[0]
    if name.strip() in ("", "-"):
        return sibling if sibling in files else None
    forward = name.strip().replace("\\", "/")
    parts = folder.split("/")
    above = ("/".join(parts[:depth]) for depth in reversed(range(len(parts))))
    candidates = [path_in(folder, name), *(path_in(start, forward) for start in (folder, *above))]
    if is_absolute(forward) or posixpath.basename(forward) == posixpath.basename(sibling):
        steps = forward.split("/")
        candidates += (path_in(folder, "/".join(steps[start:])) for start in range(1, len(steps)))
    return next((path for path in candidates if path in files), candidates[0])
