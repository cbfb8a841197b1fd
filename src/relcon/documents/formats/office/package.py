"""The parts of an Office file and the relationships between them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import unquote

from lxml import etree

from relcon.documents.document import FONTS, Link
from relcon.documents.doubts import PagedDocument
from relcon.files.text import too_deep
from relcon.files.zips import DAMAGE, open_zip
from relcon.model.errors import InputError, LimitError
from relcon.model.limits import LIMITS, MIB
from relcon.model.location import Location

Element: TypeAlias = Any

_PARSING: dict[str, Any] = {"resolve_entities": False, "no_network": True, "remove_comments": True, "remove_pis": True}
# What a part can show that is drawn as a picture is, by the kind of its relationship.
_UNREAD = {
    "image": "pictures",
    "chart": "charts",
    "chartEx": "charts",
    **dict.fromkeys(("oleObject", "package", "control"), "embedded objects"),
}
# What a reader can open beside the page.
_ASIDES = {"comments": "comments", "threadedComment": "comments", "notesSlide": "speaker notes"}
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"


def name_of(element: Element) -> str:
    """The tag without its namespace, which differs between the transitional and strict formats."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str | None:
    """An attribute that has a namespace, whichever that is."""
    suffix = "}" + name
    return None if element is None else next((value for key, value in element.items() if key.endswith(suffix)), None)


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")


class Relationship(NamedTuple):
    kind: str  # the last word of its type: worksheet, hyperlink, header
    target: str  # a part's name, or an address if it is external
    is_external: bool


class Package:
    def __init__(self, data: bytes, path: str) -> None:
        self.path = path
        self._archive = open_zip(BytesIO(data), path)
        self._entries = {entry.filename.lower(): entry for entry in self._archive.infolist()}
        if len(self._entries) < len(self._archive.infolist()):
            raise InputError("holds two parts of one name, so programs may show different content", Location(path))
        self.parts = [name for name in self._entries if name.endswith((".xml", ".rels"))]
        self._unspent = LIMITS.office_xml_bytes
        self._outer: Package | None = None
        self._spend(sum(self._entries[name].file_size for name in self.parts))
        self._paid = set(self.parts)

    def share_budget(self, outer: Package) -> None:
        """A file inside another counts towards that one's limit."""
        self._outer = outer
        outer._spend(LIMITS.office_xml_bytes - self._unspent)

    def _spend(self, size: int) -> None:
        if self._outer:
            self._outer._spend(size)
        self._unspent -= size
        if self._unspent < 0:
            message = f"expands to more than {LIMITS.office_xml_bytes // MIB} MiB of XML, which is the limit"
            raise LimitError(message, Location(self.path))

    def _open(self, part: str) -> Any:
        entry = self._entries.get(part.lower())
        if entry is None:
            raise InputError(f"the file is damaged: its part `{part}` is missing", Location(self.path))
        # A part that is used twice is paid for twice, so one large slide cannot be listed a million times.
        if part.lower() not in self._paid:
            self._spend(entry.file_size)
        self._paid.discard(part.lower())
        return self._archive.open(entry)

    def read(self, part: str) -> bytes:
        return bytes(self._open(part).read())

    def parse(self, part: str) -> Element:
        return etree.parse(self._open(part), etree.XMLParser(**_PARSING)).getroot()

    def stream(self, part: str, *names: str) -> Iterator[Element]:
        """The elements of those names in a large part. Each is discarded once the next is asked for."""
        for _, element in etree.iterparse(self._open(part), tag=["{*}" + name for name in names], **_PARSING):
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]

    def relationships(self, part: str) -> dict[str, Relationship]:
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", name + ".rels")
        found = {}
        for element in self.parse(listing) if listing.lower() in self._entries else ():
            target, is_external = element.get("Target", ""), element.get("TargetMode") == "External"
            if not is_external:
                target = posixpath.normpath(posixpath.join(folder, unquote(target))).lstrip("/")
            found[element.get("Id")] = Relationship(element.get("Type", "").rpartition("/")[2], target, is_external)
        return found

    def main_part(self, root_name: str) -> tuple[str, Element]:
        for relationship in self.relationships("").values():
            if relationship.kind == "officeDocument" and name_of(root := self.parse(relationship.target)) == root_name:
                return relationship.target, root
        raise InputError("the file's content is not of the kind that its extension says", Location(self.path))

    def all_text(self, part: str) -> str:
        """Everything written in a part: text, hidden or deleted, then descriptions and addresses."""
        xml = self._archive.read(self._entries[part]).decode(errors="replace")
        values = re.findall(r'(?:descr|title|Target|instr|connection|command)="([^"]*)"', xml)
        xml = re.sub(r"</(?:\w+:)?(?:p|si|c|f|text|delText|instrText|dc:\w+|lpwstr)>|</(?:dc|cp):\w+>", "\n", xml)
        text = "\n".join([re.sub(r"<[^<>]*+>", "", xml), *values])
        return text.replace("&quot;", '"').replace("&amp;", "&")


def targets(relationships: dict[str, Relationship], *kinds: str) -> list[str]:
    return [found.target for found in relationships.values() if found.kind in kinds and not found.is_external]


@contextmanager
def _reading(data: bytes, path: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise too_deep(Location(path)) from None
        raise InputError("the file is damaged: a part of it is not well-formed XML", Location(path)) from None
    except RecursionError:
        raise too_deep(Location(path)) from None
    except (*DAMAGE, LookupError, ArithmeticError):
        locked = data.startswith(_OLD_OR_ENCRYPTED)
        cause = (
            "is protected by a password, or is in the old binary format"
            if locked
            else "is damaged, or is not Office XML"
        )
        raise InputError(f"the file {cause}", Location(path)) from None


class OfficeDocument(PagedDocument):
    def __init__(self, data: bytes, path: str) -> None:
        super().__init__(path)
        self.links, self.unread = [], []
        self._inserted: list[tuple[str, Location]] = []  # the source of parts that are not XML
        self._part_locations: dict[str, Location] = {}
        with _reading(data, path):
            self.package = Package(data, path)
            self.read()
            if b"/media/" in data:  # a master or a sheet's header can show one too
                self.add_unread("pictures")
            if b"/fonts/" in data:
                self.add_unread(FONTS)

    def read(self) -> None:
        """Write the visible text. Each format has its own."""

    def enter(self, part: str, location: Location) -> dict[str, Relationship]:
        """Note where a part is seen and what it links to, and give its relationships."""
        relationships = self.package.relationships(part)
        for name in (part, *targets(relationships, *_ASIDES)):
            self._part_locations[name.lower()] = location
        for kind, target, is_external in relationships.values():
            if is_external and kind in ("hyperlink", "image"):
                self.add_link(target, location)
        return relationships

    def add_link(self, target: str, location: Location) -> None:
        """Office writes Windows separators, and opens them on every system."""
        self.links.append(Link.to(re.sub(r"\\|%5[cC]", "/", target), location))

    def note_unread(self, relationships: dict[str, Relationship]) -> None:
        self.add_unread(*(_UNREAD[found.kind] for found in relationships.values() if found.kind in _UNREAD))
        for kind, name in _ASIDES.items():
            if name not in self.unread and any(map(self._has_number, targets(relationships, kind))):
                self.add_unread(name)

    def _has_number(self, part: str) -> bool:
        """Other than in a field, since each page of notes has its slide's number."""
        texts = self.package.parse(part).iter("{*}t", "{*}text") if part.lower() in self.package.parts else ()
        return any(re.search(r"\d", one.text or "") for one in texts if name_of(one.getparent()) != "fld")

    def add_unread(self, *kinds: str) -> None:
        self.unread = list(dict.fromkeys([*self.unread, *kinds]))

    @cached_property
    def hidden(self) -> list[tuple[str, Location]]:
        with _reading(b"", self.path):
            return self._inserted + [
                (self.package.all_text(part), self._part_locations.get(part, Location(self.path)))
                for part in self.package.parts
            ]
