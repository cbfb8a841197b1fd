"""Lays out a rule file. Only white space changes, so comments and meaning are kept."""

from __future__ import annotations

from lark import Token

from relcon.language.rules import DETAILS
from relcon.language.syntax import Syntax, parse, tokens

_STEP = 2
_BLOCKS = ("header", "code", "derive", "decision", "more_rows", "rule")
_HEADING = ("name", "parameters", "about", "marks")


def format_rules(text: str, path: str) -> str:
    """Each declaration and clause starts a line. A clause keeps its own line breaks, and their relative indents."""
    tree = parse(text, path)
    indents = _line_starts(tree)
    tight = {node.meta.start_pos for node in tree.find_data("negative")}
    calls = {node.children[0].meta.end_pos for kind in ("call", "define", "decision") for node in tree.find_data(kind)}
    lines: list[str] = []
    found = tokens(text)
    indent = shift = 0
    for index, token in enumerate(found):
        previous = found[index - 1] if index else None
        gap = (token.line or 0) - (previous.line or 0) if previous else 1
        if token.start_pos in indents:
            indent = indents[token.start_pos or 0]
            shift = indent - (token.column or 1) + 1
            depth = indent
        elif gap and token.type == "COMMENT":
            following = next((later for later in found[index:] if later.type != "COMMENT"), None)
            depth = 0 if following is None else indents.get(following.start_pos or 0, indent + _STEP)
            depth = _STEP if following == "}" else depth
        elif gap:
            depth = max(indent + (0 if token == "}" else _STEP), (token.column or 1) - 1 + shift)
        else:
            assert previous is not None
            lines[-1] += _space(previous, token, tight, calls) + token.rstrip()
            continue
        if lines and token != "}" and previous != "{" and (gap > 1 or (depth == 0 and lines[-1] == "}")):
            lines.append("")
        lines.append(" " * depth + token.rstrip())
    return "".join(line + "\n" for line in lines)


def _line_starts(tree: Syntax) -> dict[int, int]:
    """The indent of each token that must start a line, by its position."""
    indents = {}
    repeated = [template.children[-1] for template in tree.children if template.data == "repeated"]
    for declaration in (*tree.children, *repeated):
        indents[declaration.meta.start_pos] = 0
        if declaration.data in _BLOCKS:
            indents[declaration.meta.end_pos - 1] = 0
            parts = [part for part in declaration.children if isinstance(part, Syntax) and part.data not in _HEADING]
            demands = [part.meta.start_pos for part in parts if part.data in ("require", "waive")]
            for part in parts:
                # With several `require`s, the indent shows which one a message belongs to.
                is_nested = len(demands) > 1 and part.data in DETAILS and part.meta.start_pos > demands[0]
                indents[part.meta.start_pos] = _STEP * 2 if is_nested else _STEP
    return indents


def _space(previous: Token, token: Token, tight: set[int], calls: set[int]) -> str:
    if token.type == "COMMENT":
        return "  "
    is_joined = (
        token.type == "FIELD"
        or token in (",", ")", "]", ":", "?")
        or previous in ("(", "[")
        or (previous == "-" and previous.start_pos in tight)
        or (token == "(" and previous.end_pos in calls)
    )
    return "" if is_joined else " "
