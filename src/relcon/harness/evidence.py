"""Keeps evidence beside a log, and fetches what a log names from one folder. Rules compare the digests."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache, partial
from hashlib import file_digest
from stat import S_ISREG
from typing import NamedTuple

from relcon.facts.harness import FetchedEvidence, HarnessReceipt, StoredArtifact
from relcon.files.text import read_file
from relcon.mission.escalations import keep_beside
from relcon.mission.history import History
from relcon.mission.lines import digest_of_bytes
from relcon.mission.payloads import local_path
from relcon.model.errors import InputError
from relcon.model.location import Location
from relcon.model.node import present

# A pipe is not waited for, and a link that was put there after the path was resolved is not followed.
_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class Citation(NamedTuple):
    receipt: HarnessReceipt
    location: str
    digest: str


class Found(NamedTuple):
    digest: str | None = None
    obstacle: str | None = None


def keep_evidence(log: str, content: bytes) -> dict[str, str]:
    """Gives its `digest`, and its `location` from the log's folder."""
    digest = digest_of_bytes(content)
    return {"digest": digest, "location": keep_beside(log, _file_for(log, digest), content)}


def kept_evidence(log: str, digest: str) -> bytes:
    path = _file_for(log, digest)
    if digest_of_bytes(content := read_file(path, "the evidence")) != digest:
        raise InputError("the evidence has changed since it was recorded", Location(path))
    return content


def _file_for(log: str, digest: str) -> str:
    return os.path.join(f"{log}.evidence", digest.removeprefix("sha256:"))


def citations_in(history: History, position: int) -> Iterator[Citation]:
    """Each artifact, candidate and raw event before that position. Its shape reports one that is ill-formed."""
    for receipt in HarnessReceipt.all(history.graph):
        if present(receipt.seq) >= position:
            break
        stored = (receipt if isinstance(receipt, StoredArtifact) else None, receipt.raw)
        for location, digest in dict.fromkeys((one.location, one.digest) for one in stored if one is not None):
            if location is not None and digest is not None:
                yield Citation(receipt, location, digest)


def observe_evidence(folder: str | None, history: History, position: int) -> list[Citation]:
    """Gives what was not looked for: all of it with no folder, and otherwise whatever has a web address."""
    if folder is None:
        return list(citations_in(history, position))
    if not os.path.isdir(folder):
        raise InputError("there is no such folder of evidence", Location(folder))
    fetch, unfetched = cache(partial(_fetch, os.path.realpath(folder))), []
    for number, citation in enumerate(citations_in(history, position)):
        receipt, location, digest = citation
        path = local_path(location)
        if path is None and "://" in location:
            unfetched.append(citation)
            continue
        found = fetch(path or location)
        FetchedEvidence.add(
            history.graph,
            receipt._place,
            receipt,
            _key=f"evidence-{number}",
            location=location,
            digest=digest,
            found_digest=found.digest,
            obstacle=found.obstacle,
        )
    return unfetched


def _fetch(root: str, path: str) -> Found:
    try:
        real = os.path.realpath(os.path.join(root, path))
        if os.path.commonpath([root, real]) != root:
            return Found(obstacle="lies outside the evidence folder")
        if not S_ISREG(os.stat(real).st_mode):
            return Found(obstacle="is not a file")
        with open(os.open(real, _FLAGS), "rb") as file:
            return Found(f"sha256:{file_digest(file, 'sha256').hexdigest()}")
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return Found(obstacle="is not in the evidence folder")
    except OSError as error:
        return Found(obstacle=f"cannot be read: {error.strerror}")
