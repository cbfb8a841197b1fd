"""Unpack a ZIP or tar bundle into a private temporary folder.

Only regular files and folders are ever created, so no entry can lead a later one out of the folder.
"""

from __future__ import annotations

import bz2
import gzip
import lzma
import os
import re
import stat
import struct
import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import IO, Any, Literal, NamedTuple
from zipfile import BadZipFile, ZipInfo
from zlib import crc32

from relcon.files.signatures import packing_of
from relcon.files.text import too_deep
from relcon.files.zips import DAMAGE, open_zip, too_many_files
from relcon.model.errors import InputError, LimitError
from relcon.model.limits import LIMITS, MIB
from relcon.model.location import Location

Reason = Literal["escapes", "repeated", "link", "special"]

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_MANY_ENTRIES = 5_000
_PLAIN_HEADERS = ("path", "linkpath", "size", "mtime", "atime", "ctime", "uid", "gid")

ARCHIVE_DAMAGE = (*DAMAGE, tarfile.TarError, lzma.LZMAError, OSError)


class Refused(NamedTuple):
    """An entry that was not unpacked. `name` is relative to the root, unless it escapes."""

    name: str
    reason: Reason


class Unpacked(NamedTuple):
    root: str  # the wrapper folder, if the archive has exactly one
    refused: list[Refused]
    beside_root: list[str]  # what a Mac put next to the wrapper folder: `__MACOSX`, `.DS_Store`, `._name`


class Entry(NamedTuple):
    name: str
    kind: Literal["file", "folder", "link", "special"]
    open: Callable[[], Any]
    remarks: str = ""  # comments, attributes and the target of a link, which travel with it


@contextmanager
def unpack(path: str | os.PathLike[str]) -> Iterator[Unpacked]:
    """Unpack for the length of a `with` block. Raises InputError for a damaged archive and LimitError past a limit."""
    name = os.path.basename(path)
    with TemporaryDirectory(prefix="relcon-") as folder:
        try:
            with open(path, "rb") as file:
                budget = Budget(os.fstat(file.fileno()).st_size, name)
                entries = _zip_entries(file, budget) if name.lower().endswith(".zip") else entries_of(file, budget)
                refused = [fault for entry in entries if (fault := _extract(entry, folder, name))]
        except ARCHIVE_DAMAGE as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"cannot be unpacked as a ZIP or tar archive: {cause}", Location(name)) from None
        yield _rooted(folder, refused)


class Budget:
    def __init__(self, packed_size: int, path: str) -> None:
        self.path = path
        self.allowed = min(max(packed_size * LIMITS.archive_ratio, LIMITS.archive_free_bytes), LIMITS.archive_bytes)

    def check(self, size: int) -> None:
        if size > self.allowed:
            limit = f"{LIMITS.archive_ratio} times its own size, and {LIMITS.archive_bytes // MIB // 1024} GiB"
            raise LimitError(
                f"expands past the limit for an archive ({limit}); unpack it yourself", Location(self.path)
            )


def entries_of(file: IO[bytes], budget: Budget) -> Iterator[Entry]:
    file.seek(0)
    return _zip_entries(file, budget) if packing_of(file.read(4)) == "ZIP" else _tar_entries(file, budget)


def _zip_entries(file: IO[bytes], budget: Budget) -> Iterator[Entry]:
    archive = open_zip(file, budget.path)
    # zipfile stops reading an entry at its stated size, so the stated sizes bound what is written.
    budget.check(sum(entry.file_size for entry in archive.infolist()))
    comment = archive.comment
    for entry in archive.infolist():
        name = entry.orig_filename
        remarks, comment = b"\n".join((comment, entry.comment)).strip().decode(errors="replace"), b""
        if not entry.flag_bits & 0x800:
            with suppress(UnicodeError):  # a Mac writes UTF-8 names without saying so
                name = name.encode("cp437").decode()
        if not _escapes(name):  # a tool that ignores the field would unpack it there
            name = _unicode_path(entry) or name
        if entry.create_system == 0:  # Windows tools write their own separator
            name = name.replace("\\", "/")
        mode = stat.S_IFMT(entry.external_attr >> 16)
        if mode == stat.S_IFLNK:
            yield Entry(name, "link", bytes, remarks)
        elif mode not in (0, stat.S_IFREG, stat.S_IFDIR):
            yield Entry(name, "special", bytes, remarks)
        else:
            yield Entry(name, "folder" if name.endswith("/") else "file", partial(archive.open, entry), remarks)


def _unicode_path(entry: ZipInfo) -> str | None:
    """The name in Info-ZIP's Unicode Path field (APPNOTE 4.6.9), which tools add to one in a local code page."""
    stored, extra = entry.orig_filename.encode("utf-8" if entry.flag_bits & 0x800 else "cp437"), entry.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        # The checksum no longer fits once a tool that does not know the field has renamed the entry.
        if kind == 0x7075 and field[:5] == struct.pack("<BL", 1, crc32(stored)) and (name := field[5:].decode()):
            if name.isascii() and name.replace("\\", "/").encode() != stored.replace(b"\\", b"/"):
                raise BadZipFile("an entry has two different names, and tools disagree on which counts")
            return name
    return None


class _BoundedReads:
    """tarfile reads an extended header into memory whole, however long it claims to be."""

    def __init__(self, stream: IO[bytes], budget: Budget) -> None:
        self._stream, self._budget = stream, budget
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable

    def read(self, size: int) -> bytes:
        if not 0 <= size <= 4 * MIB:
            raise tarfile.ReadError("a header is of an impossible size")
        self._budget.check(self.tell())
        return self._stream.read(size)


def decompressed(file: IO[bytes]) -> IO[bytes]:
    file.seek(0)
    head = file.read(6)
    file.seek(0)
    return next((opener(file) for magic, opener in _DECOMPRESSORS.items() if head.startswith(magic)), file)


def _count_headers(file: IO[bytes], budget: Budget) -> None:
    """Refuse a tar of too many files in one quick pass, long before unpacking would reach the limit."""
    position = file.tell()
    stream, headers = decompressed(file), 0
    while chunk := stream.read(4 * MIB):
        budget.check(stream.tell())
        # Byte 257 of a header starts `ustar`, and byte 156 is its type; x and L only extend the next one.
        magics = zip(chunk[257::512], chunk[258::512], chunk[259::512], chunk[156::512], strict=False)
        headers += sum(u == 117 and s == 115 and t == 116 and kind not in b"xL" for u, s, t, kind in magics)
        if headers > LIMITS.files:
            raise too_many_files(budget.path)
    file.seek(position)


def _tar_entries(file: IO[bytes], budget: Budget) -> Iterator[Entry]:
    stream: Any = _BoundedReads(decompressed(file), budget)
    with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8") as archive:
        size = 0
        for count, member in enumerate(archive, 1):
            size += abs(member.size)
            budget.check(size)
            if count > LIMITS.files:
                raise too_many_files(budget.path)
            if count == _MANY_ENTRIES:
                _count_headers(file, budget)
            attributes = (f"{key}={value}" for key, value in member.pax_headers.items() if key not in _PLAIN_HEADERS)
            remarks = "\n".join((member.linkname, *attributes)).strip()
            if member.isreg() or member.isdir():
                opener = partial(archive.extractfile, member)
                yield Entry(member.name, "file" if member.isreg() else "folder", opener, remarks)
            else:
                yield Entry(member.name, "link" if member.issym() or member.islnk() else "special", bytes, remarks)
        # tarfile takes a damaged header for the end, and other tools would unpack what follows it.
        stream.seek(archive.offset)
        ended = False
        while rest := stream.read(MIB):
            ended = True
            if rest.strip(b"\0"):
                raise tarfile.ReadError("there is data after the last readable entry")
        if not ended:
            raise tarfile.ReadError("it is cut short")


def _escapes(name: str) -> bool:
    return re.search(r"^[/\\]|^[A-Za-z]:|(?:^|[/\\])\.\.(?:[/\\]|\Z)|\0", name) is not None


def _extract(entry: Entry, folder: str, archive_name: str) -> Refused | None:
    if _escapes(entry.name):
        return Refused(entry.name, "escapes")
    parts = [part for part in entry.name.split("/") if part not in ("", ".")]
    if len(parts) > LIMITS.nesting_depth:
        raise too_deep(Location(archive_name))
    name, target = "/".join(parts), os.path.join(folder, *parts)
    if os.name == "nt" and (":" in name or not os.path.abspath(target).startswith(folder)):
        return Refused(entry.name, "escapes")  # a drive, a stream or a device name
    if entry.kind == "link" or entry.kind == "special":
        return Refused(name, entry.kind)
    try:
        os.makedirs(target if entry.kind == "folder" else os.path.dirname(target), exist_ok=True)
        if entry.kind == "file":
            with open(target, "xb") as written, entry.open() as content:
                copyfileobj(content, written, MIB)
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        return Refused(name, "repeated")
    return None


def _rooted(folder: str, refused: list[Refused]) -> Unpacked:
    names = sorted(os.listdir(folder))
    clutter = [name for name in names if name in ("__MACOSX", ".DS_Store") or name.startswith("._")]
    content = [name for name in names if name not in clutter]
    if len(content) != 1 or content[0].startswith(".") or not os.path.isdir(os.path.join(folder, content[0])):
        return Unpacked(folder, refused, [])
    inside = [
        fault if fault.reason == "escapes" else fault._replace(name=fault.name.removeprefix(content[0] + "/"))
        for fault in refused
    ]
    return Unpacked(os.path.join(folder, content[0]), inside, clutter)
