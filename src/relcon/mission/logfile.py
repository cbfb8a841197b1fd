"""A log file that several processes append to, and that loses nothing which was acknowledged."""

from __future__ import annotations

import os
import sys
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from typing import BinaryIO

from relcon.files.text import check_size, decode
from relcon.files.writing import sync_folder
from relcon.mission.lines import split_lines
from relcon.model.errors import InputError, OutputError, UsageError
from relcon.model.location import Location

_TAIL = 256


class LogFile:
    """Reads only what is new. Writers hold an exclusive lock from their last read to the end of their append."""

    def __init__(self, path: str, absolute: str | None = None, is_read_once: bool = False) -> None:
        self.path = path
        self.absolute = absolute or os.path.abspath(path)  # a tool may change the working directory
        self.offset = 0  # the end of the whole lines read so far
        self.torn = 0  # how many bytes followed them
        self._tail = b""  # the last bytes before `offset`
        self._digest = None if is_read_once else sha256()  # of all the bytes before `offset`
        self._is_utf16 = False

    def has_changed(self) -> bool:
        try:
            return os.stat(self.absolute).st_size != self.offset
        except FileNotFoundError:
            return self.offset > 0

    def is_as_read(self) -> bool:
        """Whether every byte read so far is still there. An append looks only at the last few."""
        try:
            with open(self.absolute, "rb") as file:
                return self._digest is not None and sha256(file.read(self.offset)).digest() == self._digest.digest()
        except OSError:
            return False

    @contextmanager
    def locked(self, writing: bool = False) -> Iterator[BinaryIO]:
        """The lock goes with the descriptor, so a process that is killed leaves none behind."""
        if writing and sys.platform == "win32":
            raise UsageError("recording needs POSIX file locks; on Windows, use WSL")
        try:
            with open(self.absolute, "a+b" if writing else "rb", buffering=0) as file:
                if sys.platform != "win32":
                    import fcntl

                    fcntl.flock(file, fcntl.LOCK_EX if writing else fcntl.LOCK_SH)
                yield file
        except OSError as error:
            fault, verb = (OutputError, "written") if writing else (InputError, "read")
            raise fault(f"cannot be {verb}: {error.strerror}", Location(self.path)) from None

    def _new_bytes(self, file: BinaryIO) -> bytes:
        file.seek(self.offset - len(self._tail))
        if file.read(len(self._tail)) != self._tail:
            raise InputError("the log was cut or rewritten while it was in use", Location(self.path))
        check_size(os.fstat(file.fileno()).st_size, self.path)
        return file.read()

    def new_lines(self, file: BinaryIO) -> list[bytes]:
        data = self._new_bytes(file)
        if self._is_utf16 and data:
            raise InputError("the log was rewritten while it was in use", Location(self.path))
        if not self.offset and data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            lines, self.torn = split_lines(decode(data, self.path).encode())
            self._is_utf16 = True
            self._advance(data)
            return lines
        if self._is_utf16:
            return []
        lines, self.torn = split_lines(data if self.offset else data.removeprefix(BOM_UTF8))
        if lines and self._lacks_ending and not lines[0]:
            del lines[0]
        self._advance(data[: len(data) - self.torn])
        return lines

    def append(self, file: BinaryIO, line: bytes) -> None:
        """Returns once the line is on the disk. If that fails, the file is left as it was."""
        data = b"\n" * self._lacks_ending + line + b"\n"
        check_size(self.offset + len(data), self.path)
        try:
            _write_durably(file, data, new_in=None if self.offset else os.path.dirname(self.absolute))
        except BaseException:
            with suppress(OSError):
                file.truncate(self.offset)
            raise
        self._advance(data)

    def set_aside_torn_line(self, file: BinaryIO) -> int:
        """Move the bytes that `new_lines` found torn to LOG.torn. No writer ever acknowledged them."""
        if self._is_utf16:
            raise InputError("the log is in UTF-16, and cannot be changed; save it as UTF-8", Location(self.path))
        size, self.torn = self.torn, 0
        if size:
            file.seek(self.offset)
            with open(self.absolute + ".torn", "ab", buffering=0) as aside:
                _write_durably(aside, file.read() + b"\n", new_in=os.path.dirname(self.absolute))
            file.truncate(self.offset)
            os.fsync(file.fileno())
        return size

    @property
    def _lacks_ending(self) -> bool:
        return self._tail[-1:] not in (b"", b"\n")

    def _advance(self, data: bytes) -> None:
        self.offset += len(data)
        if self._digest is not None:
            self._digest.update(data)
        self._tail = (self._tail + data[-_TAIL:])[-_TAIL:]


def _write_durably(file: BinaryIO, data: bytes, new_in: str | None) -> None:
    """`new_in` is the folder of a file that may have just been made, whose entry must reach the disk too."""
    while data:
        data = data[file.write(data) :]
    os.fsync(file.fileno())
    if new_in is not None:
        sync_folder(new_in)
