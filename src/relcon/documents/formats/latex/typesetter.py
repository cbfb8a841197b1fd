"""Reads tokens in order, and gives each its effect on the page."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from relcon.documents import marks
from relcon.documents.document import Link
from relcon.documents.formats.latex import vocabulary
from relcon.documents.formats.latex.files import Files
from relcon.documents.formats.latex.macros import Macros
from relcon.documents.formats.latex.page import Page
from relcon.documents.formats.latex.tokens import Stream, Token, spelling
from relcon.documents.neighbours import Neighbours

_DASHES = {"--": "–", "---": "—"}


class Environment(NamedTuple):
    name: str
    start: int  # in the visible text
    is_table: bool


class Typesetter:
    def __init__(self, path: str, neighbours: Neighbours, commands: Callable[[str], Command | None]) -> None:
        self.page = Page(path)
        self.macros = Macros()
        self.files = Files(path, neighbours)
        self.stream = Stream([])
        self.environments: list[Environment] = []
        self.footnotes: list[list[Token]] = []
        self.reading = [path]  # the file being read, after those that include it
        self.included: list[str] = []
        self.bodies: set[str] = set()  # the files in which a document has begun
        self.depth = 0  # of braces
        self.in_math = False
        self.in_unit = False
        self.in_preamble = False
        self._commands = commands

    def run(self, tokens: list[Token], before: str = "", after: str = "") -> None:
        outer, self.stream = self.stream, Stream(tokens)
        self.page.mark(before)
        while self.stream.pending:
            token = self.stream.pending.pop()
            if token.kind == "text":
                self.page.write(token.text, token)
            elif token.kind == "space":
                self.page.mark(" " if token.text == " " else "\t")  # a tab is a space that no number is read across
            elif token.kind == "command":
                self._command(token)
            elif token.kind == "sign":
                self._sign(token)
            elif token.kind == "paragraph":
                self.end_paragraph()
            elif token.kind != "parameter":
                self._verbatim(token)
        self.page.mark(after)
        self.stream = outer

    def group(self, tokens: list[Token], before: str = "", after: str = "") -> None:
        self.depth += 1
        self.run(tokens, before, after)
        self.depth -= 1

    def end_paragraph(self) -> None:
        """Footnotes follow their paragraph, so that none comes between a label and its number."""
        self.in_math = False
        self.page.mark(marks.BLOCK)
        if not self.page.tables:
            footnotes, self.footnotes = self.footnotes, []
            for footnote in footnotes:
                self.run(footnote, after=marks.BLOCK)

    @property
    def in_table(self) -> bool:
        """Whether `&` and `\\\\` belong to a table here, and not to a formula or a box in one of its cells."""
        return bool(self.environments) and self.environments[-1].is_table and self.depth <= self.page.tables[-1].depth

    def _verbatim(self, token: Token) -> None:
        around = marks.BLOCK if token.kind == "listing" else ""
        self.page.mark(around)
        start = self.page.text.length
        self.page.write(token.text * (token.kind != "target"), token)
        self.page.add_code(start)
        if token.kind in ("address", "target") and not self.page.muted:
            link = Link.to(token.text, (token.source, token.start, token.end))
            self.files.links += [link] * link.is_remote
        self.page.mark(around)

    def _sign(self, token: Token) -> None:
        sign = token.text
        if sign in "{}":
            self.depth += 1 if sign == "{" else -1
        elif sign in ("$", "$$"):
            self.in_math = not self.in_math
        elif sign == "&" and self.in_table:
            self.page.next_cell()
        elif sign in "~&":
            self.page.mark(" ")
        elif sign in "^_" and (self.in_math or self.in_unit):
            self.script(sign, self.stream.argument())
        elif sign == "-" and self.in_math:
            if not re.search(r"[\w)\]] ?\Z", self.page.tail) or self.stream.is_at("$"):
                self.stream.skip_space()  # a sign, and not a subtraction
            self.page.write(sign, token)
        else:
            self.page.write(_DASHES.get(sign, sign), token)

    def script(self, sign: str, tokens: list[Token]) -> None:
        """Raised or lowered text. After a number it is a remark, such as an error bar, unless it is a power."""
        written, tail = spelling(tokens), self.page.tail.rstrip()
        follows_number = tail[-1:].isdecimal() or tail.endswith(")")
        if written == "\\circ":
            self.page.write("°", tokens[0])
        elif not re.search(r"\d", written) and not written.isalpha():
            self.group(tokens)
        elif "\\pm" in written or "±" in written:
            self.group(tokens, " ")
        elif follows_number and (sign == "_" or (written[0] in "+-" and not re.search(r"(?<![\d.])10\Z", tail))):
            self.group(tokens, " (", ")")
        else:
            start = self.page.text.length
            self.group(tokens, sign)
            if not follows_number:
                self.page.add_code(start)  # an index or an exponent is part of a symbol

    def _command(self, token: Token) -> None:
        name = token.text
        if command := self._commands(name):
            command(self, token)
        elif name.startswith("if") and self.macros.is_test(name):
            self._conditional(token)
        elif name in vocabulary.UNSHOWN_ARGUMENTS and name not in self.macros.defined:
            self.stream.drop(vocabulary.UNSHOWN_ARGUMENTS[name])
        elif self.macros.expand(name, token, self.stream) or self.macros.set_switch(name):
            pass
        elif self.in_unit:
            self.page.write(vocabulary.SIUNITX.get(name) or vocabulary.symbol(name) or name, token)
        elif name in vocabulary.ACCENTS:
            letter = spelling(self.stream.argument()).removeprefix("\\")
            self.page.write(unicodedata.normalize("NFC", letter + vocabulary.ACCENTS[name]) if letter else name, token)
        elif not self.page.muted and (shown := vocabulary.symbol(name)) is not None:
            self.page.write(shown, token)
            if name.isalpha() and not self.in_math:
                self.stream.skip_space()
        elif not re.fullmatch(vocabulary.STYLES, name):
            if not self.page.muted and not vocabulary.is_standard(name):
                self.page.unknown_commands.add(name)
            if not self.in_math:
                self._drop_settings()

    def _drop_settings(self) -> None:
        """What an unknown command takes is shown, unless it is plainly a length or a list of options."""
        written = spelling(self.stream.ahead(12))
        if re.match(r"\[[^\]]*[=!]|\[[a-z]{1,4}\]|\[" + vocabulary.LENGTH, written):
            self.stream.option()
        elif re.match(rf"\{{{vocabulary.LENGTH}\}}", written):
            self.stream.argument()
        elif setting := re.match(
            rf"=? ?{vocabulary.LENGTH}(?! [a-z])|= ?-?\d+|=? ?-?[\d.]+(?:pt|em|ex|cm|mm|in)\b", written
        ):
            length = 0
            self.stream.skip_space()
            while length < len(setting[0]):
                token = self.stream.pending.pop()
                length += len(token.text) + (token.kind == "command")

    def _conditional(self, token: Token) -> None:
        outcome = self.macros.outcome(token.text, self.stream)
        if outcome is None and re.match("if(?:num|dim|odd|case)", token.text):
            while self.stream.pending and not re.search(r"\d\Z", self.stream.pending.pop().text):
                pass  # the comparison
        first, second = self.macros.branches(self.stream)
        self.macros.spend(len(first) + len(second), token)
        if outcome is None:
            self.either(first, second)
        else:
            self.stream.push(first if outcome else second)

    def either(self, first: list[Token], second: list[Token]) -> None:
        """Both branches are doubtful where only TeX could choose, and neither needs its files."""
        start = self.page.text.length
        self.files.unsure += 1
        self.run(first, after=" " if first and second else "")
        self.run(second)
        self.files.unsure -= 1
        self.page.doubtful.append((start, self.page.text.length))

    def include(self, path: str | None, call: Token) -> None:
        if path is None or path in self.reading:
            return
        tokens = self.files.tokens(path)
        if path in self.included:
            self.macros.spend(len(tokens), call)
        else:
            self.included.append(path)
        self.reading.append(path)
        self.files.folders.append(posixpath.dirname(path))
        self.run(tokens)
        self.files.folders.pop()
        self.reading.pop()


Command = Callable[[Typesetter, Token], None]
