"""A LaTeX file as a document. A main file shows the files that it includes, and lends them its macros."""

from __future__ import annotations

import posixpath
import re
from functools import cached_property

from relcon.documents.document import FONTS, LAYOUT, Link
from relcon.documents.doubts import SignedDocument, with_doubts
from relcon.documents.formats.latex.commands import close_environment, command_named
from relcon.documents.formats.latex.tokens import tokens_of
from relcon.documents.formats.latex.typesetter import Environment, Typesetter
from relcon.documents.neighbours import Neighbours
from relcon.files.text import SourceText, decode, too_deep
from relcon.model.errors import InputError, LimitError
from relcon.model.location import Location

_MAIN = r"(?m)^[^%\n]*?\\document(?:class|style)\b(?!(?:\[[^\]]*\])?\{subfiles\})"
_COMMANDS_NAMED = 5
_FONT_FILE = r"\.(?:[ot]tf|ttc|pfb)\b"
_BARE_ROW = r"(?m)^[^%&\n]*+(?<!\\)&.*\\\\"


def _typeset(source: SourceText, neighbours: Neighbours, main: Typesetter | None = None) -> Typesetter:
    setter = Typesetter(source.path, neighbours, command_named)
    if main:
        setter.macros.defined, setter.macros.switches = dict(main.macros.defined), dict(main.macros.switches)
    if "\\begin" not in source.text and re.search(_BARE_ROW, source.text):  # rows for another file's table
        setter.environments.append(Environment("tabular", 0, is_table=True))
        setter.page.open_table(0)
    try:
        setter.run(tokens_of(source))
        while setter.environments:
            close_environment(setter)
        setter.end_paragraph()
    except RecursionError:
        raise too_deep(Location(source.path)) from None
    if setter.in_preamble and "\\begin{document}" in source.text:
        raise InputError("`\\begin{document}` is never reached; is a brace left open before it?", Location(source.path))
    return setter


def _main_files(neighbours: Neighbours) -> dict[str, Typesetter]:
    """Each main file of the bundle that can be read."""
    if _main_files not in neighbours.memo:
        found = {}
        for path in [path for path in neighbours.files if path.lower().endswith(".tex")]:
            try:
                source = SourceText(decode(neighbours.read(path), path), path)
                if re.search(_MAIN, source.text):
                    found[path] = _typeset(source, neighbours)
            except (InputError, LimitError):
                continue  # that is reported for the file itself
        neighbours.memo[_main_files] = found
    mains: dict[str, Typesetter] = neighbours.memo[_main_files]
    return mains


class LatexDocument(SignedDocument):
    source: SourceText

    def __init__(self, data: bytes, path: str) -> None:
        super().__init__(path)
        self.source = SourceText(decode(data, path), path)

    @cached_property
    def _setter(self) -> Typesetter:
        mains = _main_files(self.neighbours)
        main = next((main for main in mains.values() if self.path in main.included), None)
        return mains.get(self.path) or _typeset(self.source, self.neighbours, main)

    def signed_text(self) -> str:
        return with_doubts(str(self._setter.page.text), self._setter.page.doubtful)

    def _whole_code(self) -> list[tuple[int, int]]:
        return self._setter.page.code

    @cached_property
    def unread(self) -> list[str]:
        kinds = ["drawings"] * self._setter.page.has_drawings + [LAYOUT] * self._setter.page.may_blend
        kinds += [FONTS] * bool(re.search(_FONT_FILE, self.source.text))
        if unknown := sorted(self._setter.page.unknown_commands):
            named = ", ".join(f"\\{name}" for name in unknown[:_COMMANDS_NAMED])
            kinds.append(f"LaTeX commands that relcon does not know, such as {named},")
        has_unchecked_links = self._is_unused and bool(self._setter.files.links)
        return kinds + ["the links of a LaTeX file that no main file includes"] * has_unchecked_links

    @cached_property
    def _is_included(self) -> bool:
        return any(self.path in main.included for main in _main_files(self.neighbours).values())

    @cached_property
    def _is_unused(self) -> bool:
        mains, folders = _main_files(self.neighbours), self.neighbours.folders_above(self.path)
        is_part = self.path not in mains and any(posixpath.dirname(path) in folders for path in mains)
        return is_part and not self._is_included

    @cached_property
    def includes(self) -> list[str]:
        return self._setter.included

    @cached_property
    def links(self) -> list[Link]:
        """The names in a part of a document are resolved by its main file. A part that none includes is not printed."""
        return [] if self._is_included or self._is_unused else self._setter.files.links

    def _whole_location(self, start: int, end: int) -> Location:
        return self._setter.page.text.location(start, end)
