"""SHA-256 of many files in one reading each: processes for very many small ones, threads for large ones."""

from __future__ import annotations

import os
from collections.abc import Callable
from hashlib import file_digest, sha256
from io import BufferedReader
from stat import S_ISREG
from threading import Lock
from typing import IO, Generic, Protocol, TypeVar

from relcon.files.text import changed_meanwhile, check_size
from relcon.model.errors import InputError
from relcon.model.limits import LIMITS, MIB
from relcon.model.location import Location
from relcon.parallel import on_cores, on_threads

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

Progress = Callable[[int, int], None]  # files done, files in all

_SMALL = 96 * 1024  # below the size at which the allocator maps fresh pages for each read
_FIRST_READ = 32 * 1024  # shrinking a longer buffer to a short file makes the allocator tidy up its heap
_LARGE = ""  # in place of the digest of a file that is left to the threads
_BATCH = 500
_FILES_WORTH_PROCESSES = 2_000
# A file swapped for a link or a pipe after the walk is neither followed nor waited for.
_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class Inspector(Protocol[T_co]):
    """Looks at the bytes of a file while they are at hand. It may run in another process."""

    def wants(self, path: str, head: bytes) -> bool:
        """Whether a file that starts with `head` is worth holding in memory."""

    def stream(self, path: str, file: IO[bytes], size: int) -> tuple[str, T_co | None] | None:
        """The digest of a large file and what there is to say about it, if it can take the file piece by piece."""

    def inspect(self, path: str, data: bytes | None) -> T_co | None:
        """What there is to say about it. `data` is None for a file too large to parse."""


def _unreadable(error: OSError, path: str) -> InputError:
    return InputError(f"cannot be read: {error.strerror}", Location(path))


def open_regular(disk_path: str, path: str) -> BufferedReader:
    try:
        descriptor = os.open(disk_path, _FLAGS)
    except OSError as error:
        raise _unreadable(error, path) from None
    if not S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise changed_meanwhile(path)
    return open(descriptor, "rb")


def read_regular(disk_path: str, path: str) -> bytes:
    with open_regular(disk_path, path) as file:
        check_size(os.fstat(file.fileno()).st_size, path)
        return file.read()


class Hasher(Generic[T]):
    def __init__(self, root: str, inspector: Inspector[T] | None, progress: Progress | None) -> None:
        self.prefix = os.path.join(root, "")
        self.inspector = inspector
        self.progress = progress or (lambda done, total: None)

    def run(self, files: dict[str, str]) -> tuple[dict[str, str], dict[str, T | None]]:
        """The digest of each file, in their order, and what the inspector says of each that it wanted."""
        paths, on_disk = list(files), list(files.values())
        small: list[str] = []
        found: dict[str, T | None] = {}
        done = 0
        for batch, batch_found in (map if len(files) < _FILES_WORTH_PROCESSES else on_cores)(
            lambda start: self._small_files(paths[start : start + _BATCH], on_disk[start : start + _BATCH]),
            range(0, len(files), _BATCH),
        ):
            small += batch
            found |= batch_found
            self.progress(done := done + len(batch) - batch.count(_LARGE), len(files))
        digests = dict(zip(paths, small, strict=True))
        large = [path for path in paths if digests[path] == _LARGE] if done < len(files) else []
        # One file is parsed at a time: that bounds memory, and the PDF reader is not thread-safe.
        parsing = Lock()
        results = on_threads(lambda path: self._large_file(path, files[path], parsing), large)
        for path, (digest, file_found) in zip(large, results, strict=True):
            digests[path] = digest
            found |= file_found
            self.progress(done := done + 1, len(files))
        return digests, found

    def _small_files(self, paths: list[str], on_disk: list[str]) -> tuple[list[str], dict[str, T | None]]:
        digests, found = [], {}
        inspector, prefix = self.inspector, self.prefix
        for path, name in zip(paths, on_disk, strict=True):
            try:
                descriptor = os.open(prefix + name, _FLAGS)
                try:
                    data, more = os.read(descriptor, _FIRST_READ), os.read(descriptor, 1)
                    if more:
                        data, more = data + more + os.read(descriptor, _SMALL - len(data)), os.read(descriptor, 1)
                finally:
                    os.close(descriptor)
            except OSError as error:
                raise _unreadable(error, path) from None
            digests.append(_LARGE if more else sha256(data).hexdigest())
            if not more and inspector and inspector.wants(path, data):
                found[path] = inspector.inspect(path, data)
        return digests, found

    def _large_file(self, path: str, on_disk: str, parsing: Lock) -> tuple[str, dict[str, T | None]]:
        with open_regular(self.prefix + on_disk, path) as file:
            size = os.fstat(file.fileno()).st_size
            if self.inspector and (streamed := self.inspector.stream(path, file, size)):
                return streamed[0], {path: streamed[1]}
            file.seek(0)
            head = file.read(_SMALL)
            inspector = self.inspector if self.inspector and self.inspector.wants(path, head) else None
            if inspector and size <= LIMITS.parsed_file_bytes:
                with parsing:
                    data = head + file.read()
                    return sha256(data).hexdigest(), {path: inspector.inspect(path, data)}
            digest = file_digest(file, lambda: sha256(head)).hexdigest()
        return digest, {path: inspector.inspect(path, None)} if inspector else {}


def converted_endings(disk_path: str, path: str, wanted: str) -> str | None:
    """What the line endings have become, if converting them back gives the wanted digest."""
    as_lf, as_crlf = sha256(), sha256()
    with open_regular(disk_path, path) as file:
        while chunk := file.read(MIB):
            if chunk.endswith(b"\r"):
                chunk += file.read(1)
            chunk = chunk.replace(b"\r\n", b"\n")
            as_lf.update(chunk)
            as_crlf.update(chunk.replace(b"\n", b"\r\n"))
    return {as_lf.hexdigest(): "CRLF", as_crlf.hexdigest(): "LF"}.get(wanted)
