"""Parses rule files into Lark trees, and reads names, texts and positions off them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from relcon.language.words import SLOT, PlacedWords
from relcon.model.errors import ProfileError, did_you_mean
from relcon.model.location import Location
from relcon.model.values import DURATION_UNITS


class Syntax(Tree[Any]):
    """The grammar fixes what each child is: a tree, a token or None."""

    children: list[Any]
    slots: Mapping[str, str] = {}  # in a template's copy, what was put in each slot


_PLAIN_WORDS = {"NAME": "a name", "FIELD": "a field", "NUMBER": "a number", "STRING": "a text", "$END": "the end"}
_PLACED_WORDS = {"_OF", "_AFTER", "UNIT", "SLOT", "SLOT_OPERATOR"}


class RuleFile(NamedTuple):
    path: str
    profile: str
    tree: Syntax
    text: str = ""
    is_built_in: bool = False
    extends: frozenset[str] = frozenset()  # the ids of all profiles above its own

    @property
    def house(self) -> str:
        """Its profile, unless that is built in."""
        return "" if self.is_built_in else self.profile

    def builds_on(self, profile: str) -> bool:
        return profile == self.profile or profile in self.extends

    def written(self, tree: Syntax) -> str:
        text = " ".join(self.text[tree.meta.start_pos : tree.meta.end_pos].split())
        return SLOT.sub(lambda slot: tree.slots.get(slot[0], slot[0]), text)

    def error(self, where: Syntax | Token, message: str) -> ProfileError:
        position: Any = where if isinstance(where, Token) else where.meta
        return ProfileError(message, Location(self.path, position.line, position.column))


def build_parser(**options: Any) -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text("utf-8")
    # The basic lexer keeps `requirement` one word, where the contextual one would see `require ment`.
    options |= {"parser": "lalr", "lexer": "basic", "postlex": PlacedWords(), "start": ["start", "placeholder"]}
    return Lark(grammar, propagate_positions=True, tree_class=Syntax, **options)


_parser = cache(build_parser)


def parse(text: str, path: str, start: str = "start") -> Syntax:
    try:
        return cast(Syntax, _parser().parse(text, start=start))
    except UnexpectedInput as error:
        raise ProfileError(_explain(error, text), Location(path, max(error.line, 1), max(error.column, 1))) from None


def tokens(text: str) -> list[Token]:
    """The tokens of a text that parses, comments included."""
    return [token for token in _parser().lex(text, dont_ignore=True) if not token.isspace()]


def _explain(error: UnexpectedInput, text: str) -> str:
    if isinstance(error, UnexpectedCharacters):
        if error.char == '"':
            return "this text has no closing quote on its line"
        return f"unexpected character {error.char!r}" + ("; text takes double quotes" if error.char in "'“”" else "")
    assert isinstance(error, UnexpectedToken)
    allowed = error.accepts or error.expected
    if "SLOT" in allowed and "NAME" not in allowed:
        return "outside a rule, `for` takes slots, as in `for $field in [title, author]`"
    words = {_parser().get_terminal(name).pattern.value for name in allowed - _PLACED_WORDS if name not in _PLAIN_WORDS}
    found = "the end of the text" if error.token.type == "$END" else f"`{error.token}`"
    if error.token == "=" and "==" in words:
        return f"unexpected {found}; did you mean `==`?"
    follows_number = text[: error.pos_in_stream].rstrip()[-1:].isdigit()
    units = [f"{unit}s" for unit in DURATION_UNITS] if follows_number else []
    if error.token.type == "NAME" and (suggestion := did_you_mean(error.token, [*words, *units])):
        return f"unexpected {found}{suggestion}"
    if error.token.type == "NAME" and follows_number and _abbreviates_unit(error.token):
        return f"unexpected {found}; write a duration in full, as in `90 days`, with {', '.join(units)}"
    if "NAME" in allowed:
        opening = "a value" if "NUMBER" in allowed else "a name"
        reserved = ", which is a reserved word" if error.token.isalpha() else ""
        return f"expected {opening}, found {found}{reserved}"
    wanted = sorted(f"`{word}`" for word in words) + sorted(_PLAIN_WORDS[name] for name in allowed & {*_PLAIN_WORDS})
    return f"unexpected {found}" + (f"; expected {' or '.join(wanted)}" if len(wanted) <= 10 else "")


def _abbreviates_unit(name: str) -> bool:
    return re.fullmatch(r"(?i)[wdhmy]|[mun]?s(?:ecs?)?|(?:wk|hr|min|mo|yr)s?", name) is not None


def word(name: Syntax | Token) -> str:
    """The text of a `name`, operator or constant."""
    return str(name if isinstance(name, Token) else name.children[0])


def unquote(string: Token) -> str:
    """Only \\", \\\\ and \\n are escapes, so that a regular expression can be written as usual."""
    return re.sub(r'\\(["\\n])', lambda match: "\n" if match[1] == "n" else match[1], string[1:-1])


def text_of(text: Syntax) -> str:
    """Adjacent strings are one text."""
    return "".join(map(unquote, text.children))


def settings_of(file: RuleFile, declaration: Syntax, allowed: dict[str, bool]) -> list[tuple[str, str]]:
    """The `key "text"` lines of a header or code; `allowed` says which keys take a text."""
    found = []
    for setting in (child for child in declaration.children if getattr(child, "data", None) == "setting"):
        key, text = setting.children
        if key not in allowed:
            raise file.error(key, f"unknown setting `{key}`{did_you_mean(key, allowed)}")
        if allowed[key] != (text is not None):
            raise file.error(key, f"`{key}` takes {'a' if allowed[key] else 'no'} text")
        found.append((str(key), text_of(text) if text is not None else ""))
    return found
