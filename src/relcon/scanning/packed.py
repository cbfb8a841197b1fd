"""Scans what compressed files and archives hold, in memory and within the limits on archives."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from io import BytesIO
from typing import IO, NamedTuple

from relcon.documents.reader import BINARY_FORMATS, FORMATS_WITH_LINKS, format_of
from relcon.files.archives import ARCHIVE_DAMAGE, Budget, decompressed, entries_of
from relcon.files.signatures import packing_of
from relcon.model.errors import InputError, LimitError
from relcon.model.limits import LIMITS, MIB
from relcon.model.location import Location
from relcon.scanning.disclosure import Disclosure, Scanner
from relcon.scanning.views import is_text

_HEAD = 8192
_MANIFEST = r"(?:\A|/)release\.(?:ya?ml|json)\Z"
_MANIFEST_KEY = rb"""(?m)(?:^|[{,"'\xbf] *)(?:relcon|artifacts)["']? *:"""  # many other tools have a `release.yml`


class Packed(NamedTuple):
    disclosures: list[Disclosure]  # each is located in the outer file, and says where inside it
    binaries: list[str]  # members that are not text, and so were not scanned
    obstacles: list[str]  # why something that could hold text was not scanned
    releases: list[str]  # members that are the manifest of a release


def scan_packed(scanner: Scanner, file: IO[bytes], path: str) -> Packed:
    walk = _Walk(scanner, file, path)
    walk.guarded("", lambda: walk.unpack(file, "", 1))
    return walk.found


def scan_embedded(scanner: Scanner, data: bytes, path: str) -> Packed:
    """The files that an Office document carries inside it, such as the workbook behind a chart."""
    walk = _Walk(scanner, file := BytesIO(data), path)
    walk.guarded("", lambda: walk.archive(file, "", 1, only="/embeddings/"))
    return walk.found


class _Metered:
    """Charges all that is read from a member to the outer file's budget, however deep it lies."""

    def __init__(self, stream: IO[bytes], charge: Callable[[int], None]) -> None:
        self._stream, self._charge = stream, charge

    def read(self, size: int) -> bytes:
        self._charge(len(data := self._stream.read(size)))
        return data

    def readline(self, size: int) -> bytes:
        self._charge(len(data := self._stream.readline(size)))
        return data


class _Walk:
    def __init__(self, scanner: Scanner, file: IO[bytes], path: str) -> None:
        self._scanner, self._path = scanner, path
        self._budget = Budget(file.seek(0, os.SEEK_END), path)
        self._bytes = 0
        self.found = Packed([], [], [], [])

    def guarded(self, name: str, step: Callable[[], None]) -> None:
        """One member that cannot be read does not stop the others."""
        try:
            step()
        except (InputError, LimitError) as error:
            self._obstacle(name, error.message)
        except ARCHIVE_DAMAGE as error:
            self._obstacle(name, f"cannot be unpacked: {error}")

    def _obstacle(self, name: str, cause: str) -> None:
        self.found.obstacles.append(self._scanner.mask(f"{name}: {cause}" if name else cause))

    def _charge(self, size: int) -> None:
        self._bytes += size
        self._budget.check(self._bytes)

    def unpack(self, file: IO[bytes], name: str, depth: int) -> None:
        if depth > LIMITS.archive_depth:
            raise LimitError(f"archives are nested more than {LIMITS.archive_depth} deep, which is the limit")
        file.seek(0)
        packing = packing_of(head := file.read(_HEAD))
        if packing == "gzip" and (remarks := _gzip_remarks(head)):
            self._note(self._scanner.scan_name(remarks), f"the header of {name or self._path}")
        if packing not in ("ZIP", "tar", "gzip", "bzip2", "xz"):
            raise InputError(f"relcon does not unpack {packing}; use ZIP, gzip, bzip2 or xz")
        if packing in ("ZIP", "tar") or packing_of(decompressed(file).read(_HEAD)) == "tar":
            self.archive(file, name, depth)
        else:
            self._member(decompressed(file), name, (name or self._path).rpartition(".")[0], depth)

    def archive(self, file: IO[bytes], name: str, depth: int, only: str = "") -> None:
        for entry in entries_of(file, self._budget):
            inner = f"{name}/{entry.name}" if name else entry.name
            self._charge(512)  # or a million empty members would cost nothing
            self._note(self._scanner.scan_name(entry.name), f"the name {inner}")
            if entry.remarks:
                self._charge(len(entry.remarks))
                self._note(self._scanner.scan_name(entry.remarks), f"the comments or attributes beside {inner}")
            if entry.kind == "file" and only in entry.name:
                self.guarded(inner, lambda: self._member(entry.open(), inner, inner, depth))  # noqa: B023

    def _member(self, opened: IO[bytes], name: str, typed_as: str, depth: int) -> None:
        """`typed_as` is the name that gives its format: `a.pdf` for `a.pdf.gz`."""
        stream, kind = _Metered(opened, self._charge), format_of(typed_as)
        head = stream.read(_HEAD)
        if re.search(_MANIFEST, typed_as) and re.search(_MANIFEST_KEY, head):
            self.found.releases.append(self._scanner.mask(name))
        if kind not in BINARY_FORMATS and packing_of(head):
            self.unpack(BytesIO(_whole(head, stream)), name, depth + 1)
        elif kind in FORMATS_WITH_LINKS:
            data = _whole(head, stream)
            self._note(self._scanner.scan(data, typed_as), name)
            if kind in BINARY_FORMATS and packing_of(head) and depth < LIMITS.archive_depth:
                self.archive(BytesIO(data), name, depth + 1, only="/embeddings/")
        else:
            for found in self._scanner.scan_stream(stream, typed_as, head):
                self._note([found], name)
            if not is_text(head):
                self.found.binaries.append(self._scanner.mask(name))

    def _note(self, disclosures: list[Disclosure], member: str) -> None:
        for category, kind, at in disclosures:
            inside = str(at._replace(path=self._scanner.mask(member) or "its content"))
            self.found.disclosures.append(Disclosure(category, f"{kind}, in {inside}", Location(self._path)))


def _gzip_remarks(head: bytes) -> str:
    """The first name of the file and a comment, each ended by a NUL, follow any extra field (RFC 1952)."""
    flags = int.from_bytes(head[3:4])
    start = 12 + int.from_bytes(head[10:12], "little") if flags & 4 else 10
    return b"\n".join(head[start:].split(b"\0")[: (flags & 24).bit_count()]).decode("latin-1")


def _whole(head: bytes, stream: _Metered) -> bytes:
    data = head + stream.read(LIMITS.parsed_file_bytes)
    if len(data) > LIMITS.parsed_file_bytes:
        raise LimitError(f"larger than {LIMITS.parsed_file_bytes // MIB} MiB, the limit for parsing")
    return data
