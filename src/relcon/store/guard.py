"""Decides whether a user's SPARQL only reads the store.

A scan for keywords can be misled by quotes, comments and `<`. So the parser is asked: a word is used as a keyword
exactly if the query stops parsing when that word is spelt otherwise everywhere.
"""

from __future__ import annotations

import re
from itertools import count

from relcon.model.errors import UsageError


def require_read_only(query: str, prologue: str = "") -> None:
    """`prologue` is one line that goes before the query. A position in an error does not count it."""
    # Some servers decode escapes before they parse, and would see other keywords and quotes than the parser here.
    if escape := re.search(r"(?<!\\)(?:\\\\)*(\\(?:u00|U000000)(?:[2-7][0-9A-Fa-f]|0[AaDd]))", query):
        raise UsageError(f"write the character itself in place of `{escape[1]}`")
    problem = _problem(_respelt(f"{prologue}\n{query}", "service"))
    if problem is None:
        return
    problem = re.sub(r"^error at (\d+):(\d+)", lambda at: f"line {int(at[1]) - 1}, column {at[2]}", problem)
    if re.search(r"(?i)\bservice\b", query):
        problem += ". SERVICE is refused, since a query never reaches the network"
    if re.search(r"(?i)\b(insert|delete|load|clear|drop|create|move|copy|add)\b", query):
        problem += ". Updates are refused, since a query never changes the store"
    raise UsageError(f"not a standard SPARQL query that only reads: {problem}")


def uses_keyword(query: str, word: str) -> bool:
    """Whether a query that only reads has a keyword, given in lower case."""
    return word in query.lower() and _problem(_respelt(_respelt(query, "service"), word)) is not None


def _respelt(query: str, word: str) -> str:
    folded = query.lower()
    mark = next(mark for mark in (f"q{number}" for number in count()) if mark not in folded)
    # In the middle, so that the result is no keyword with something glued to it.
    return re.sub(word, lambda found: found[0][:2] + mark + found[0][2:], query, flags=re.IGNORECASE | re.ASCII)


def _problem(query: str) -> str | None:
    """Why a query without SERVICE does not run on an empty store. A server's own functions, which may fetch, do not."""
    from pyoxigraph import Store

    try:
        Store().query(query)
    except (SyntaxError, RuntimeError, ValueError) as error:
        return str(error).partition("\n")[0][:200]
    return None
