"""Jupyter notebooks: the Markdown cells and the outputs, each read as its own format. The code is not shown."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from json import loads
from typing import Any

from relcon.documents import marks
from relcon.documents.document import Document, Heading, Link, Table
from relcon.documents.mapped import MappedText
from relcon.documents.reader import extension_of, read_document
from relcon.files.structured import Keys, Tree, load_tree
from relcon.files.text import SourceText
from relcon.model.errors import InputError
from relcon.model.location import Location, Place, locate

# Of the forms that an output has, a notebook displays the first in this order. A picture has no text.
_OUTPUT_FORMS = {"text/html": "html", "text/markdown": "md", "text/latex": "tex", "image": None, "text/plain": "txt"}
_OBJECT = r"\s*[\[(]*(?:<[A-Za-z_].*>|Text\(.*\))[\])]*\s*"  # Python's name for something that has no display


class _Part:
    """One cell or output, which the file holds as a JSON string or as a list of them."""

    def __init__(self, tree: Tree, keys: Keys, content: Any, extension: str) -> None:
        lines = [content] if isinstance(content, str) else content
        if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
            raise InputError("not a valid notebook: this should be text, or a list of lines", tree.locate(keys))
        self._tree, self.keys = tree, keys
        self.is_output = "outputs" in keys
        # A progress bar writes over its line. Each replacement keeps the length, and so the positions.
        self._written = "".join(lines)
        text = re.sub(r"(?<![^\n\r])[^\n\r]*+\r++(?=[^\n])", lambda gone: " " * len(gone[0]), self._written)
        self.document = read_document(text.replace("\r", " ").encode("utf-8-sig"), f"{tree.source.path}.{extension}")

    @cached_property
    def _mapped(self) -> MappedText:
        source, mapped = self._tree.source, MappedText(self._tree.source.path)
        strings = re.compile(r'"((?:[^"\\]++|\\.)*+)"').finditer(
            source.text, source.offset(self._tree.locate(self.keys))
        )
        pieces = re.compile(r"(\\u[dD][89abAB]..\\u....|\\u....|\\.)|[^\\]+")
        while mapped.length < len(self._written):
            for piece in pieces.finditer(source.text, *next(strings).span(1)):
                mapped.write(loads(f'"{piece[1]}"') if piece[1] else piece[0], source, *piece.span())
        return mapped

    def in_file(self, location: Location | None) -> Location:
        """Where a place in the cell's own text is in the notebook's file."""
        if location is None or location.line is None or self.document.source is None:
            return self._tree.locate(self.keys)
        start = self.document.source.offset(location)
        return self._mapped.location(start, start + (location.length or 1))


class _Moved:
    """A place in a part, found in the file only when it is asked for."""

    def __init__(self, part: _Part, place: Place) -> None:
        self._part, self._place = part, place

    def locate(self, keys: Keys) -> Location:
        return self._part.in_file(locate(self._place))


class _Joined(Document):
    """The documents of several parts, one after another."""

    def __init__(self, path: str, parts: list[tuple[_Part, Document]]) -> None:
        super().__init__(path)
        self._parts = parts

    @cached_property
    def text(self) -> str:
        return "".join(document.text + marks.BLOCK for _, document in self._parts)

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(document.text + marks.BLOCK) for _, document in self._parts), initial=0))

    def location(self, start: int, end: int) -> Location:
        if not self._parts:
            return Location(self.path)
        index = min(bisect_right(self._starts, start), len(self._parts)) - 1
        (part, document), offset = self._parts[index], self._starts[index]
        return part.in_file(document.location(start - offset, min(end - offset, len(document.text))))

    def is_doubtful(self, start: int, end: int, *, wholly: bool = False) -> bool:
        index = min(bisect_right(self._starts, start), len(self._parts)) - 1
        return self._parts[index][1].is_doubtful(start - self._starts[index], end - self._starts[index], wholly=wholly)

    def _placed(self) -> Iterator[tuple[_Part, Document, int]]:
        return ((part, document, start) for (part, document), start in zip(self._parts, self._starts, strict=False))


class Notebook(_Joined):
    source: SourceText

    def __init__(self, data: bytes, path: str) -> None:
        tree = load_tree(data, path, is_data=True)
        self.source = tree.source
        self._cells = tree.value.get("cells") if isinstance(tree.value, dict) else None
        if not _are_records(self._cells):
            raise InputError("not a notebook of format 4: it has no list of `cells`; save it again", Location(path))
        parts = [part for index, cell in enumerate(self._cells or ()) for part in _parts_of(tree, index, cell)]
        super().__init__(path, [(part, part.document) for part in parts])

    @cached_property
    def outputs(self) -> list[tuple[int, int]]:
        return [(start, start + len(document.text)) for part, document, start in self._placed() if part.is_output]

    @cached_property
    def list_items(self) -> dict[int, tuple[str, int]]:
        return {at + start: item for _, document, at in self._placed() for start, item in document.list_items.items()}

    @cached_property
    def code(self) -> list[tuple[int, int]]:
        """An output is a result, whatever type it is set in."""
        cells = ((document, at) for part, document, at in self._placed() if not part.is_output)
        return [(at + start, at + end) for document, at in cells for start, end in document.code]

    @cached_property
    def descriptions(self) -> Document | None:
        parts = [(part, document.descriptions) for part, document in self._parts if document.descriptions]
        return _Joined(self.path, parts) if parts else None

    @cached_property
    def possible(self) -> Document | None:
        if not any(document.possible for _, document in self._parts):
            return None
        return _Joined(self.path, [(part, document.possible or document) for part, document in self._parts])

    @cached_property
    def unread(self) -> list[str]:
        outputs = [output for cell in self._cells or () for output in cell.get("outputs") or ()]
        forms = {form for output in outputs if isinstance(output.get("data"), dict) for form in output["data"]}
        kinds = [what for _, document in self._parts for what in document.unread]
        kinds += ["scripts"] * any(form.startswith(("application/vnd.", "application/javascript")) for form in forms)
        has_attachments = any(cell.get("attachments") for cell in self._cells or ())
        kinds += ["pictures"] * (has_attachments or any(form.startswith("image/") for form in forms))
        kinds += ["error output"] * any(one.get("name") == "stderr" or "traceback" in one for one in outputs)
        printed = (link for part, document in self._parts if part.is_output for link in document.links)
        kinds += ["links to the server that ran a notebook"] * any(map(_is_served, printed))
        return list(dict.fromkeys(kinds))

    @cached_property
    def headings(self) -> list[Heading]:
        cells = ((document, at) for part, document, at in self._placed() if not part.is_output)
        return [heading._replace(start=at + heading.start) for document, at in cells for heading in document.headings]

    @cached_property
    def tables(self) -> list[Table]:
        return [_moved(table, part, at) for part, document, at in self._placed() for table in document.tables]

    @cached_property
    def links(self) -> list[Link]:
        return [
            self._to_source(link)._replace(place=_Moved(part, link.place))
            for part, document in self._parts
            for link in document.links
            if not self._is_attached(part, link) and not (part.is_output and (link.path == "" or _is_served(link)))
        ]

    def _to_source(self, link: Link) -> Link:
        """A notebook may link to another by the name of the page that a site makes of it."""
        notebook = (link.path or "").removesuffix(".html") + ".ipynb"
        is_page = link.path and link.path.endswith(".html")
        if is_page and self.neighbours.first([posixpath.join(posixpath.dirname(self.path), notebook)]):
            return link._replace(path=notebook)
        return link

    def _is_attached(self, part: _Part, link: Link) -> bool:
        attachments = (self._cells or ())[int(part.keys[1])].get("attachments")
        if not link.target.startswith("attachment:") or not isinstance(attachments, dict):
            return False
        return (link.path or "/")[1:] in attachments or link.target.removeprefix("attachment:") in attachments


def _is_served(link: Link) -> bool:
    """Whether an output's link led to the running server, as a dashboard's does, and not to a file."""
    return bool(link.path) and (link.target.startswith(("/", "blob:")) or not extension_of(link.path or ""))


def _moved(table: Table, part: _Part, offset: int) -> Table:
    return table._replace(
        place=lambda row, column: _Moved(part, table.place(row, column)), start=lambda: offset + table.start()
    )


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(member, dict) for member in value)


def _parts_of(tree: Tree, index: int, cell: dict[str, Any]) -> Iterator[_Part]:
    if cell.get("cell_type") == "markdown":
        yield _Part(tree, ("cells", index, "source"), cell.get("source", ""), "md")
    outputs = cell.get("outputs") or []
    if not _are_records(outputs):
        raise InputError("not a valid notebook: these are no outputs", tree.locate(("cells", index, "outputs")))
    for number, output in enumerate(outputs):
        keys, forms = ("cells", index, "outputs", number), output.get("data")
        if output.get("output_type") == "stream" and output.get("name") != "stderr":
            yield _Part(tree, (*keys, "text"), output.get("text", ""), "txt")
        elif isinstance(forms, dict) and (form := _displayed(forms)) and (extension := _OUTPUT_FORMS[form]):
            part = _Part(tree, (*keys, "data", form), forms[form], extension)
            if extension != "txt" or not re.fullmatch(_OBJECT, part.document.text, re.DOTALL):
                yield part


def _displayed(forms: dict[str, Any]) -> str | None:
    """A widget or an interactive chart is drawn by a script, as a picture is."""
    drawn = ("image/", "application/vnd.jupyter.widget", "application/vnd.plotly", "application/vnd.vega")
    present = {"image" if form.startswith(drawn) else form for form in forms}
    return next((form for form in _OUTPUT_FORMS if form in present), None)
