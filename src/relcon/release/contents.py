"""What is read in every file, bound or not: links, sensitive text, domain terms and Symbol-font cells."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from typing import IO, TYPE_CHECKING, NamedTuple

from relcon.documents.document import Document
from relcon.documents.lookup.phrases import find_phrase
from relcon.documents.neighbours import Neighbours
from relcon.documents.reader import BINARY_FORMATS, FORMATS_WITH_LINKS, extension_of, format_of, read_document
from relcon.files.signatures import packing_of
from relcon.model.errors import InputError, LimitError
from relcon.model.limits import LIMITS, MIB
from relcon.model.location import Location, locate
from relcon.release.hashing import open_regular
from relcon.release.paths import Paths
from relcon.scanning.disclosure import Disclosure, Scanner
from relcon.scanning.views import is_scannable, is_text
from relcon.scanning.weak import holds_weak_password

if TYPE_CHECKING:
    from relcon.documents.ledger.long_csv import LongCsv
    from relcon.scanning.packed import Packed

_PICTURES = "png apng jpg jpeg jfif gif webp avif heic bmp ico tif tiff svg svgz eps"
MEDIA = frozenset(f"{_PICTURES} mp3 wav ogg flac m4a mp4 m4v mov webm avi mkv ttf otf woff woff2 eot".split())

LONG_CSV = MIB  # a longer one is read in parts, and repays the import of NumPy
_MENTIONS_OF_A_TERM = 20  # in one file
_POINTERS = (
    b"version https://git-lfs.github.com/spec/",
    b"version https://hawser.github.com/spec/",
    b"/annex/objects/",
)
_PAGES = (b"<!doctype html", b"<html")  # what a failed download leaves
_LONGEST_POINTER = 1024
_SENTENCE_WITH_NUMBER = rb" [a-z]++ [a-z]++ [a-z]++ [^\n.\d]{0,80}+\d"
# The first line that is no comment, as `sha256sum` or `openssl dgst` writes it.
_CHECKSUM_LINE = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:(?:#.*|-----BEGIN PGP SIGNED.*|Hash: .*|\r?)\n){0,20}+"
    rb"\\?(?:[0-9a-fA-F]{32,128} [ *]\S|[\w-]{3,12} ?\(.{1,999}\) ?= ?[0-9a-fA-F]{32})"
)
_OPENING = 2048  # bytes of a text that tell prose from a log


class FoundLink(NamedTuple):
    target: str
    leads_to: str | None
    fault: str | None
    fragment: str
    location: Location | None


class Symbol(NamedTuple):
    stored: str
    displayed: str
    location: Location | None


class Contents(NamedTuple):
    """Plain data, since it may come from another process."""

    disclosures: Sequence[Disclosure] = ()
    links: Sequence[FoundLink] = ()
    mentions: Sequence[tuple[str, Location | None]] = ()
    symbols: Sequence[Symbol] = ()
    remote_links: Sequence[str] = ()
    problem: tuple[str, Location | None] | None = None
    binaries: Sequence[str] = ()  # its parts that are not text, and so were not scanned; "" is the whole file
    hollow: str | None = None  # pointer, empty or page
    unread: Sequence[str] = ()  # what else can show a reader something, such as scripts
    releases: Sequence[str] = ()  # the manifests that are packed in it
    has_weak_password: bool = False
    lists_checksums: bool = False
    has_sentences: bool = False  # plain text that reads like a report, whatever its name


_NOTHING = Contents([], [], [], [])
_BINARY = Contents(binaries=("",))


class Reader:
    """Inspects each file as it is hashed, and keeps the documents that bindings ask for."""

    def __init__(self, paths: Paths, scanner: Scanner, terms: Sequence[str]) -> None:
        self.paths = paths
        self.scanner = scanner
        self.terms = terms
        self._neighbours = Neighbours(paths.inventory.files, paths.inventory.read)
        self._documents: dict[str, Document] = {}
        self.long_files: dict[str, LongCsv] = {}  # those that were hashed in parts

    def document(self, path: str) -> Document:
        """Raises InputError if the file cannot be read as its format."""
        if path not in self._documents:
            self._documents[path] = read_document(self.paths.inventory.read(path), path, self._neighbours)
        return self._documents[path]

    def wants(self, path: str, head: bytes) -> bool:
        return format_of(path) is not None or is_scannable(head) or self.scanner.signing_keys is not None

    def stream(self, path: str, file: IO[bytes], size: int) -> tuple[str, Contents | None] | None:
        if not is_long_csv(path, size):
            return None
        from relcon.release.long_files import scan_long_csv

        scanned = scan_long_csv(file, path, self.paths.inventory.disk_path(path), self.scanner)
        if scanned is None:
            return None
        whole = self.long_files[path] = scanned.whole
        contents = _NOTHING._replace(disclosures=scanned.disclosures, has_weak_password=scanned.has_weak_password)
        try:
            if self.terms:
                contents = contents._replace(mentions=list(self._mentions(whole.parts())))
        except InputError as error:
            contents = contents._replace(problem=(error.message, error.location))
        return whole.blocks.digest, None if contents == _NOTHING else contents

    def inspect(self, path: str, data: bytes | None) -> Contents | None:
        if data is None:
            return self._oversized(path)
        contents = self._contents(path, data)
        if _CHECKSUM_LINE.match(data):
            contents = (contents or _NOTHING)._replace(lists_checksums=True)
        if not (contents and contents.disclosures) and holds_weak_password(data):
            return (contents or _NOTHING)._replace(has_weak_password=True)
        return contents

    def _contents(self, path: str, data: bytes) -> Contents | None:
        kind = format_of(path)
        if data.startswith(_POINTERS) and len(data) < _LONGEST_POINTER:
            return Contents(list(self.scanner.scan_stream(BytesIO(data), path)), hollow="pointer")
        if (not data or data.isspace()) and (kind in BINARY_FORMATS or extension_of(path) in MEDIA):
            return Contents(hollow="empty")
        if kind is None and data[:64].lstrip().lower().startswith(_PAGES) and extension_of(path) in _PICTURES.split():
            return Contents(list(self.scanner.scan_stream(BytesIO(data), path)), hollow="page")
        if kind not in FORMATS_WITH_LINKS and packing_of(data):
            return self._packed(BytesIO(data), path)
        if kind not in FORMATS_WITH_LINKS and not (kind and self.terms):
            disclosures = self.scanner.scan(data, path)
            if kind is None and not is_text(data):
                return _BINARY._replace(disclosures=disclosures) if disclosures else _BINARY
            if kind == "text" and re.search(_SENTENCE_WITH_NUMBER, data[:_OPENING]):
                return Contents(disclosures, has_sentences=True)
            return Contents(disclosures) if disclosures else None
        try:
            is_kept = path in self.paths.inventory.kept
            document = self.document(path) if is_kept else read_document(data, path, self._neighbours)
            contents = Contents(
                self.scanner.scan(data, path, document),
                list(self._links(document)),
                list(self._mentions([document])),
                _symbols(document) if kind == "xlsx" else [],
                tuple({link.target for link in document.links if link.path is None and link.is_remote}),
                unread=tuple(document.unread),
            )
        except (InputError, LimitError) as error:
            # Text that does not parse is still scanned, as plain text.
            return Contents(
                list(self.scanner.scan_stream(BytesIO(data), path)), problem=(error.message, error.location)
            )
        if kind == "pdf" and b"/EmbeddedFile" in data:
            return contents._replace(binaries=["its attachments"])
        if kind in BINARY_FORMATS and b"/embeddings/" in data:
            from relcon.scanning.packed import scan_embedded

            contents = _with_packed(contents, scan_embedded(self.scanner, data, path), path)
        if kind in BINARY_FORMATS and b"/vbaProject.bin" in data:
            return contents._replace(binaries=[*contents.binaries, "its macros"])
        return None if contents == _NOTHING else contents

    def _packed(self, file: IO[bytes], path: str) -> Contents:
        from relcon.scanning.packed import scan_packed

        return _with_packed(Contents(), scan_packed(self.scanner, file, path), path)

    def _oversized(self, path: str) -> Contents:
        kind = format_of(path)
        with open_regular(self.paths.inventory.disk_path(path), path) as file:
            head = file.read(MIB)
            if kind not in FORMATS_WITH_LINKS and packing_of(head):
                return self._packed(file, path)
            disclosures = list(self.scanner.scan_stream(file, path, head))
        if kind in FORMATS_WITH_LINKS or (kind and self.terms):
            cause = f"it is larger than {LIMITS.parsed_file_bytes // MIB} MiB, the limit for parsing"
            return Contents(disclosures, problem=(cause, Location(path)))
        return Contents(disclosures, binaries=() if is_text(head) else ("",))

    def _links(self, document: Document) -> Iterator[FoundLink]:
        """Each broken link, and each other target once. Positions are costly, so a sound link has none."""
        folder, sound = posixpath.dirname(document.path), set()
        for link in document.links:
            if link.path is None or link.target in sound:
                continue
            leads_to, fault = self.paths.resolve(link.path, folder) if link.path else (document.path, None)
            is_known_anchor = leads_to == document.path and link.fragment in (document.anchors or ())
            fragment = "" if is_known_anchor or link.fragment.lower() == "top" else link.fragment
            if fault is None:
                sound.add(link.target)
            location = locate(link.place) if fault or fragment else Location(document.path)
            yield FoundLink(link.target, leads_to, fault, fragment, location)

    def _mentions(self, parts: Iterable[Document]) -> Iterator[tuple[str, Location | None]]:
        places: dict[str, list[Location | None]] = {term: [] for term in self.terms}
        for part in parts:
            for term, known in places.items():
                readings = find_phrase(part.possible or part, term)[: _MENTIONS_OF_A_TERM - len(known)]
                known += (locate(reading.place) for reading in readings)
        return ((term, place) for term, known in places.items() for place in known)


def is_long_csv(path: str, size: int) -> bool:
    return size > LONG_CSV and format_of(path) == "csv"


def _with_packed(contents: Contents, packed: "Packed", path: str) -> Contents:
    more = f" (and {len(packed.obstacles) - 1:,} more)" if len(packed.obstacles) > 1 else ""
    return contents._replace(
        disclosures=[*contents.disclosures, *packed.disclosures],
        problem=(packed.obstacles[0] + more, Location(path)) if packed.obstacles else None,
        binaries=packed.binaries,
        releases=packed.releases,
    )


def _symbols(document: Document) -> list[Symbol]:
    from relcon.documents.lookup.cells import symbol_cells

    first = {(cell.stored_text or "", cell.text): cell.place for cell in reversed(symbol_cells(document))}
    return [Symbol(stored.strip(), shown.strip(), locate(place)) for (stored, shown), place in first.items()]
