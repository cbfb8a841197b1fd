"""SHA-256 of many files in one reading each: processes for very many small ones, threads for large ones."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from hashlib import file_digest, sha256
from stat import S_ISREG
from typing import Any, Generic, Protocol, TypeVar

from relcon.model.errors import InputError
from relcon.model.limits import LIMITS, MIB
from relcon.model.location import Location

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

Progress = Callable[[int, int], None]  # files done, files in all
_Item = tuple[str, str]  # a path in the bundle, and its spelling on disk

_LARGE = MIB
_BATCH = 1_000
_FILES_WORTH_PROCESSES = 4_000
# A file swapped for a link or a pipe after the walk is neither followed nor waited for.
_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class Inspector(Protocol[T_co]):
    """Looks at the bytes of a file while they are at hand. It may run in another process."""

    def wants(self, path: str, head: bytes) -> bool:
        """Whether a file that starts with `head` is worth holding in memory."""

    def inspect(self, path: str, data: bytes | None) -> T_co | None:
        """What there is to say about it. `data` is None for a file too large to parse."""


def open_regular(disk_path: str, path: str) -> tuple[int, int]:
    """A descriptor for reading, and the file's size."""
    try:
        descriptor = os.open(disk_path, _FLAGS)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", Location(path)) from None
    status = os.fstat(descriptor)
    if not S_ISREG(status.st_mode):
        os.close(descriptor)
        raise InputError("changed while it was being checked", Location(path))
    return descriptor, status.st_size


class Hasher(Generic[T]):
    def __init__(self, root: str, inspector: Inspector[T] | None, progress: Progress | None) -> None:
        self.prefix = os.path.join(root, "")
        self.inspector = inspector
        self.progress = progress or (lambda done, total: None)

    def run(self, items: list[_Item]) -> tuple[dict[str, str], dict[str, T]]:
        """The digest of each file, and what the inspector found."""
        digests: dict[str, str] = {}
        found: dict[str, T] = {}
        large: list[_Item] = []
        for batch_digests, batch_found, batch_large in self._small_batches(items):
            digests.update(batch_digests)
            found.update(batch_found)
            large += batch_large
            self.progress(len(digests), len(items))
        for path, digest, result in self._large_files(large):
            digests[path] = digest
            if result is not None:
                found[path] = result
            self.progress(len(digests), len(items))
        return digests, found

    def _small_batches(self, items: list[_Item]) -> Iterator[tuple[dict[str, str], dict[str, T], list[_Item]]]:
        batches = [items[start : start + _BATCH] for start in range(0, len(items), _BATCH)]
        if len(items) < _FILES_WORTH_PROCESSES or not _can_fork():
            yield from map(self.small_files, batches)
            return
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        workers = min(len(os.sched_getaffinity(0)), len(batches))
        with ProcessPoolExecutor(workers, get_context("fork"), _inherited.extend, ((self, batches),)) as pool:
            yield from pool.map(_small_files_in_worker, range(len(batches)))

    def small_files(self, items: list[_Item]) -> tuple[dict[str, str], dict[str, T], list[_Item]]:
        """Digests and results for the small files among `items`, and the large ones left unread."""
        digests, found, large = {}, {}, []
        inspector = self.inspector
        for path, on_disk in items:
            descriptor, size = open_regular(self.prefix + on_disk, path)
            try:
                data = os.read(descriptor, size + 1) if size < _LARGE else b""
            finally:
                os.close(descriptor)
            if len(data) != size:
                large.append((path, on_disk))
                continue
            digests[path] = sha256(data).hexdigest()
            if inspector and inspector.wants(path, data) and (result := inspector.inspect(path, data)) is not None:
                found[path] = result
        return digests, found, large

    def _large_files(self, items: list[_Item]) -> Iterator[tuple[str, str, T | None]]:
        if not items:
            return
        from concurrent.futures import ThreadPoolExecutor
        from threading import Lock

        # One file is parsed at a time: that bounds memory, and the PDF reader is not thread-safe.
        parsing = Lock()

        def large_file(item: _Item) -> tuple[str, str, T | None]:
            path, on_disk = item
            descriptor, size = open_regular(self.prefix + on_disk, path)
            with open(descriptor, "rb") as file:
                head = file.read(_LARGE)
                inspector = self.inspector if self.inspector and self.inspector.wants(path, head) else None
                if inspector and size <= LIMITS.parsed_file_bytes:
                    with parsing:
                        data = head + file.read()
                        return path, sha256(data).hexdigest(), inspector.inspect(path, data)
                digest = file_digest(file, lambda: sha256(head)).hexdigest()
                return path, digest, inspector.inspect(path, None) if inspector else None

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            yield from pool.map(large_file, items)


def _can_fork() -> bool:
    """Forking is safe only on Linux with no other thread, and a daemon process may have no children."""
    from multiprocessing import current_process
    from threading import active_count

    if sys.platform != "linux":
        return False
    return active_count() == 1 and len(os.sched_getaffinity(0)) > 1 and not current_process().daemon


_inherited: list[Any] = []  # in a worker: the hasher and the batches, which came through the fork unpickled


def _small_files_in_worker(index: int) -> Any:
    hasher, batches = _inherited
    return hasher.small_files(batches[index])
