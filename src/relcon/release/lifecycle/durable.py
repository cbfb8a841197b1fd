"""Writes that either happen whole or not at all, whenever the process dies."""

from __future__ import annotations

import errno
import os
import re
import shutil
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256

from relcon.files.writing import SCRATCH_NAME, create_file, replace_whole, sync_folder
from relcon.model.errors import OutputError, UsageError
from relcon.model.location import Location
from relcon.parallel import on_threads
from relcon.release.hashing import open_regular

_AT_FDCWD, _RENAME_NOREPLACE = -100, 1
_SYNCS_AT_ONCE = 32


@contextmanager
def writing(path: str) -> Iterator[None]:
    """Turn a failure of the file system into an error that names what was being written."""
    try:
        yield
    except OSError as error:
        about = f" ({error.filename})" if error.filename not in (None, path) else ""
        raise OutputError(f"could not be written: {error.strerror or error}{about}", Location(path)) from None


def create_new(path: str, data: bytes, mode: int | None = None) -> None:
    """Write a file that does not exist, making its folders. With a `mode`, its own folder is its owner's alone."""
    with writing(path):
        os.makedirs(os.path.dirname(path) or ".", 0o777 if mode is None else 0o700, exist_ok=True)
        create_file(path, [data], mode)


def replace_file(root: str, relative: str, content: Callable[[], bytes]) -> None:
    """Put a file below `root` in one step, making its folders. No link is followed on the way.

    The writers of one folder take turns, and `content` is called in this one's turn, so it may build on the old file.
    """
    *folders, name = relative.split("/")
    folder = root
    with writing(os.path.join(root, relative)):
        for part in folders:
            parent, folder = folder, os.path.join(folder, part)
            with suppress(FileExistsError):
                os.mkdir(folder)
                sync_folder(parent)
            if not stat.S_ISDIR(os.lstat(folder).st_mode):
                raise UsageError("this must be a real folder, not a link or a file", Location(folder))
        with _alone_in(folder):
            replace_whole(os.path.join(folder, name), [content()])
            # No other writer is at work, so any scratch file is what a killed run left.
            with suppress(OSError):
                for leftover in filter(re.compile(SCRATCH_NAME).fullmatch, os.listdir(folder)):
                    os.unlink(os.path.join(folder, leftover))


@contextmanager
def _alone_in(folder: str) -> Iterator[None]:
    """The lock goes with a descriptor, so a process that is killed leaves none behind."""
    if sys.platform == "win32":  # a folder cannot be locked there
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_UN)  # closing alone would leave it to any forked child
            os.close(descriptor)


def refuse_existing(path: str) -> None:
    if os.path.lexists(path):
        raise UsageError("already exists, and is never replaced; choose a new name", Location(path))


def rename_new(source: str, destination: str) -> None:
    """Rename without replacing anything. `os.rename` alone would replace an empty folder."""
    import ctypes

    if sys.platform == "linux" and (rename := getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None)):
        if rename(_AT_FDCWD, os.fsencode(source), _AT_FDCWD, os.fsencode(destination), _RENAME_NOREPLACE) == 0:
            return
        if (number := ctypes.get_errno()) not in (errno.EINVAL, errno.ENOSYS):
            raise OSError(number, os.strerror(number), destination)
    # Without that call, the most that a race can lose is an empty folder made between these two lines.
    refuse_existing(destination)
    os.rename(source, destination)


class Staging:
    """A folder built in private beside its destination, where it then appears in one step or not at all."""

    def __init__(self, destination: str) -> None:
        self._given = destination
        self._destination = os.path.abspath(destination)
        self._parent, name = os.path.split(self._destination)
        self._prefix = f".relcon-staging-{sha256(os.fsencode(name)).hexdigest()[:16]}-"
        self._private = self._new_private_name()
        self._folders: set[str] = set()
        self._copies: list[str] = []
        self._is_in_place = False
        self.root = os.path.join(self._private, name)

    def _new_private_name(self) -> str:
        return os.path.join(self._parent, self._prefix + os.urandom(8).hex())

    @contextmanager
    def opened(self) -> Iterator[Staging]:
        refuse_existing(self._destination)
        try:
            with writing(self._given):
                os.makedirs(self._parent, exist_ok=True)
                os.mkdir(self._private, 0o700)
                self.add_folder("")
                yield self
        except Exception:
            if not self._is_in_place:
                refuse_existing(self._destination)  # losing a race is the cause of whatever else went wrong
            raise
        finally:
            _discard(self._private)

    def add_folder(self, relative: str) -> None:
        parts = relative.split("/") if relative else []
        for depth in range(len(parts) + 1):
            if (folder := os.path.join(self.root, *parts[:depth])) not in self._folders:
                os.mkdir(folder)
                self._folders.add(folder)

    def add_bytes(self, relative: str, data: bytes) -> None:
        self.add_folder(relative.rpartition("/")[0])
        create_file(os.path.join(self.root, relative), [data])

    def add_copy(self, relative: str, source: str) -> None:
        """Copy a regular file, with its bytes and whether it is executable but nothing else."""
        self.add_folder(relative.rpartition("/")[0])
        with open_regular(source, relative) as original:
            permissions = 0o777 if os.fstat(original.fileno()).st_mode & stat.S_IXUSR else 0o666
            target = os.path.join(self.root, relative)
            with open(target, "xb", opener=lambda path, flags: os.open(path, flags, permissions)) as copy:
                shutil.copyfileobj(original, copy, 1024 * 1024)
        self._copies.append(target)

    def put_in_place(self) -> list[str]:
        """Returns notes for the report. Once the folder is in place, nothing that fails can undo it."""
        # A journal commits all the syncs that are waiting at once, so threads save most of the wait for many files.
        list(on_threads(_sync_file, self._copies, _SYNCS_AT_ONCE))
        for folder in sorted(self._folders, reverse=True):
            sync_folder(folder)
        rename_new(self.root, self._destination)
        self._is_in_place = True
        with suppress(OSError):
            self._discard_rivals()
        try:
            sync_folder(self._parent)
        except OSError as error:
            return [f"{self._given} is complete, but may not survive a power cut: {error.strerror}."]
        return []

    def _discard_rivals(self) -> None:
        """Every other staging for this destination was left by a killed run, or has just lost."""
        for name in os.listdir(self._parent):
            if name.startswith(self._prefix) and (rival := os.path.join(self._parent, name)) != self._private:
                # Moved away first, so that a live rival can never put a half-deleted copy in place.
                os.rename(rival, doomed := self._new_private_name())
                _discard(doomed)


def _sync_file(path: str) -> None:
    with open(path, "r+b", buffering=0) as file:
        os.fsync(file.fileno())


def _discard(folder: str) -> None:
    with suppress(OSError):
        shutil.rmtree(folder, ignore_errors=True)
