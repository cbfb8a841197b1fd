"""The author's own macros and conditionals. An expanded token keeps the position at which it was written."""

from __future__ import annotations

import re
from typing import NamedTuple

from relcon.documents.formats.latex.tokens import Stream, Token, spelling
from relcon.model.errors import LimitError
from relcon.model.limits import LIMITS

DEFINERS = (
    r"(?:new|renew|provide)(?:command|robustcmd)|DeclareRobustCommand|DeclareMathOperator|DeclareSIUnit"
    r"|(?:re)?newenvironment|(?:New|Renew|Provide|Declare)DocumentCommand|[gex]?def|let|newif"
)
_PRIMITIVE_TESTS = r"if(?:x|num|dim|odd|case|cat|defined|csname|[mvh]mode|inner|void|eof|pdf|xetex|luatex|@\w+)?"


class Macro(NamedTuple):
    body: list[Token]
    parameters: int = 0
    default: list[Token] | None = None  # of the first parameter, if that is optional


class Macros:
    def __init__(self) -> None:
        self.defined: dict[str, Macro] = {}
        self.switches = {"iftrue": True, "iffalse": False}
        self._expanded = 0

    def define(self, definer: str, stream: Stream) -> None:
        stream.drop("o" if definer == "DeclareSIUnit" else "")
        name = spelling(stream.argument()).removeprefix("\\")
        if definer == "newif":
            self.switches[name] = False
        elif definer == "let":
            stream.take("=")
            self._let(name, stream.argument())
        elif definer.endswith("def"):
            signature = []
            while stream.pending and not stream.is_at("{"):
                signature.append(stream.pending.pop())
            body = stream.argument()
            if all(token.kind == "parameter" for token in signature):
                self._keep(name, Macro(body, len(signature)))
        elif definer.endswith("DocumentCommand"):
            letters, body = spelling(stream.argument()).replace(" ", ""), stream.argument()
            if re.fullmatch("m*", letters):
                self._keep(name, Macro(body, len(letters)))
        else:
            count, default = spelling(stream.option() or []), stream.option()
            macro = Macro(stream.argument(), int(count) if re.fullmatch("[1-9]", count) else 0, default)
            if definer.endswith("environment"):
                self._keep(f"end {name}", Macro(stream.argument()))
                self._keep(f"begin {name}", macro)
            elif not (definer.startswith("provide") and name in self.defined):
                self._keep(name, macro)

    def _let(self, name: str, meaning: list[Token]) -> None:
        other = spelling(meaning).removeprefix("\\")
        if other in self.switches:
            self.switches[name] = self.switches[other]
        else:
            self._keep(name, self.defined.get(other, Macro(meaning)))

    def _keep(self, name: str, macro: Macro) -> None:
        """A macro that programs TeX's internals cannot be followed, and counts as unknown."""
        internal = (one for one in macro.body if one.kind == "command" and re.search(r"\w@|@\w|csname", one.text))
        if any(internal):
            self.defined.pop(name, None)
        else:
            self.defined[name] = macro

    def expand(self, name: str, call: Token, stream: Stream) -> bool:
        """Put a macro's text in place of its call. False if there is no such macro."""
        macro = self.defined.get(name)
        if macro is None or name in call.macros:
            return False
        arguments = []
        if macro.default is not None:
            option = stream.option()
            arguments.append(macro.default if option is None else option)
        arguments += [stream.argument() for _ in range(macro.parameters - len(arguments))]
        within, result = call.macros | {name}, []
        for token in macro.body:
            if token.kind == "parameter" and int(token.text) <= len(arguments):
                result += arguments[int(token.text) - 1]
            else:
                result.append(token._replace(macros=within))
        self.spend(len(result) + len(within), call)
        stream.push(result)
        return True

    def spend(self, tokens: int, at: Token) -> None:
        self._expanded += tokens
        if self._expanded > LIMITS.latex_expansion:
            message = f"its macros expand to more than {LIMITS.latex_expansion:,} tokens, which is the limit"
            raise LimitError(message, at.source.location(at.start, at.end))

    def plain(self, tokens: list[Token]) -> str:
        """The spelling of a name, such as a file's, with its macros expanded."""
        stream, kept = Stream(tokens), []
        while stream.pending:
            token = stream.pending.pop()
            if token.kind != "command" or not self.expand(token.text, token, stream):
                kept.append(token)
        return re.sub(r'[{}"]|\\(?=[_&])|\\(?:string|detokenize)', "", spelling(kept))

    def is_test(self, name: str) -> bool:
        return name in self.switches or re.fullmatch(_PRIMITIVE_TESTS, name) is not None

    def set_switch(self, name: str) -> bool:
        """Obey `\\drafttrue` or `\\draftfalse`. False if the command is neither."""
        setting = re.fullmatch("(.+)(true|false)", name)
        if setting and f"if{setting[1]}" in self.switches:
            self.switches[f"if{setting[1]}"] = setting[2] == "true"
            return True
        return False

    def outcome(self, test: str, stream: Stream) -> bool | None:
        """Read a test. None if only TeX could tell."""
        if test == "ifdefined":
            return spelling(stream.argument())[1:] in self.defined or None
        if test == "ifx":
            stream.drop("mm")
        return self.switches.get(test)

    def branches(self, stream: Stream) -> tuple[list[Token], list[Token]]:
        """Take the two branches of a conditional, up to its `\\fi`."""
        taken: list[Token] = []
        depth, middle = 0, None
        while stream.pending:
            token = stream.pending.pop()
            name = token.text if token.kind == "command" else ""
            if name == "fi" and not depth:
                break
            if name == "else" and not depth:
                middle = len(taken)
            if name.startswith("if") and self.is_test(name) and spelling(taken[-1:]) != "\\newif":
                depth += 1
            depth -= name == "fi"
            taken.append(token)
        return taken[:middle], [] if middle is None else taken[middle + 1 :]
