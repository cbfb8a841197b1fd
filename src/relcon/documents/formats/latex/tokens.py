"""LaTeX source as tokens that keep their position, and the ways in which a command takes them as arguments."""

from __future__ import annotations

import re
from typing import NamedTuple

from relcon.files.text import SourceText

# Each group names a kind of token. Verbatim text is taken here, since a `%` in it starts no comment.
_TOKEN = (
    r"(?P<text>[^\\{}$&~^_%#\[\]\s*()=-]++)"
    r"|(?P<paragraph>[ \t]*+\n[ \t]*+\n\s*+)|(?P<space>[^\S\n]++\n?[ \t]*+|\n[ \t]*+)"
    r"|%[^\n]*+(?:\n[ \t]*+(?!\n))?"
    r"|\\begin\{(?P<unseen>comment|filecontents\*?|CCSXML)\}.*?(?:\\end\{(?P=unseen)\}|\Z)"
    r"|\\begin\{(?P<name>[Vv]erbatim\*?|lstlisting|minted)\}(?:\[[^\]]*+\])?(?P<listing>.*?)(?:\\end\{(?P=name)\}|\Z)"
    r"|\\(?:verb\*?|lstinline(?:\[[^\]\n]{0,200}+\])?)(?P<bar>[^\w\s{])(?P<verbatim>[^\n]*?)(?P=bar)"
    r"|\\(?:url|path|lstinline|mintinline\{\w+\})\{(?P<address>[^{}#\n]*+(?:#[^\d{}][^{}\n]*+)?)\}"
    r"|\\href\{(?P<target>[^{}\n]*+)\}"
    r"|\\(?P<command>[A-Za-z@]++|.)|#(?P<parameter>[1-9])|(?P<sign>\$\$|-{1,3}|.)"
)


class Token(NamedTuple):
    kind: str
    text: str  # of a command, its name
    source: SourceText
    start: int
    end: int
    macros: frozenset[str] = frozenset()  # those that it came out of, and that it therefore may not call again


def tokens_of(source: SourceText) -> list[Token]:
    return [
        Token(kind, match[kind], source, *match.span(0 if kind == "command" else kind))
        for match in re.finditer(_TOKEN, source.text, re.DOTALL)
        if (kind := match.lastgroup) and kind != "unseen"
    ]


def spelling(tokens: list[Token]) -> str:
    return "".join("\\" + token.text if token.kind == "command" else token.text for token in tokens).strip()


class Stream:
    """Tokens that are yet to be read."""

    def __init__(self, tokens: list[Token]) -> None:
        self.pending = tokens[::-1]

    def push(self, tokens: list[Token]) -> None:
        self.pending += tokens[::-1]

    def ahead(self, count: int) -> list[Token]:
        return self.pending[: -count - 1 : -1]

    def skip_space(self) -> None:
        while self.pending and self.pending[-1].kind == "space":
            self.pending.pop()

    def is_at(self, sign: str) -> bool:
        """Whether a sign comes next, perhaps after a space."""
        return next((one[:2] == ("sign", sign) for one in self.ahead(3) if one.kind != "space"), False)

    def take(self, sign: str) -> bool:
        if found := self.is_at(sign):
            self.skip_space()
            self.pending.pop()
        return found

    def argument(self) -> list[Token]:
        """A group without its braces, or else one command or character."""
        if self.take("{"):
            return self._until("}", len(self.pending)) or []
        self.skip_space()
        if not self.pending or self.is_at("}"):
            return []
        token = self.pending.pop()
        if token.kind == "text" and len(token.text) > 1:
            self.pending.append(token._replace(text=token.text[1:], start=token.start + 1))
            token = token._replace(text=token.text[0], end=token.start + 1)
        return [token]

    def option(self, brackets: str = "[]") -> list[Token] | None:
        """An optional argument. A bracket that is not closed soon is text."""
        if not self.is_at(brackets[0]):
            return None
        self.skip_space()
        opening = self.pending.pop()
        found = self._until(brackets[1], 2000)
        if found is None:
            self.pending.append(opening)
        return found

    def _until(self, closing: str, reach: int) -> list[Token] | None:
        depth = 0
        for index in range(len(self.pending) - 1, max(len(self.pending) - reach, 0) - 1, -1):
            kind, text = self.pending[index][:2]
            if kind == "sign" and text == closing and not depth:
                found = self.pending[:index:-1]
                del self.pending[index:]
                return found
            depth += (text == "{") - (text == "}") if kind == "sign" else 0
        if closing == "}":  # as in TeX, a group that is never closed takes all the rest
            found, self.pending = self.pending[::-1], []
            return found
        return None

    def drop(self, pattern: str) -> None:
        """Pass over arguments: `m` is a mandatory one, `o` is in square brackets and `p` in round ones."""
        self.take("*")
        for letter in pattern:
            if letter == "m":
                self.argument()
            else:
                self.option("[]" if letter == "o" else "()")
