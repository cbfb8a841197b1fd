"""Constants as SPARQL text. Nothing from a profile enters a query by another way."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal

from relcon.model.errors import ProfileError
from relcon.model.schema import RC, XSD
from relcon.model.values import format_number

# A missing scalar is an unbound variable or an error. A missing node is an IRI that occurs in no graph, because an
# unbound variable in a triple pattern would match everything.
UNBOUND = "?unbound"
NO_NODE = f"<{RC}noNode>"

_SHORT = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
# SHACL processors search the text of a query, strings included, for these words and for variables, and rdflib expands
# `\u` before it reads strings.
_SPELT_OUT = re.compile(r'[\\"?{}\x00-\x1f\x7f]|\$(?=\w)|(?<=\\)u|i(?=nus)|v(?=alues|ice)', re.IGNORECASE)


def string(text: str) -> str:
    return '"' + _SPELT_OUT.sub(lambda match: _SHORT.get(match[0]) or f"\\U{ord(match[0]):08X}", text) + '"'


def iri(text: str) -> str:
    if re.search(r'[\x00-\x20<>"{}|^`\\]', text):
        raise ProfileError(f"{text!r} is not an IRI")
    return f"<{text}>"


def typed(text: str, datatype: str) -> str:
    return f'"{text}"^^<{XSD}{datatype}>'


def constant(value: bool | str | int | Decimal) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return string(value)
    digits = format_number(value)
    if isinstance(value, int) and abs(value) >= 2**63:
        return typed(digits, "decimal")
    # Engines disagree on whether a sign belongs to the number or is an operator.
    return typed(digits, "decimal" if "." in digits else "integer") if value < 0 else digits


def every(conditions: Iterable[str]) -> str:
    return _joined(conditions, " && ", "true", "false")


def either(conditions: Iterable[str]) -> str:
    return _joined(conditions, " || ", "false", "true")


def _joined(conditions: Iterable[str], operator: str, neutral: str, decisive: str) -> str:
    """No condition is asked for after one that decides."""
    kept = []
    for condition in conditions:
        if condition == decisive:
            return decisive
        if condition != neutral and condition not in kept:
            kept.append(condition)
    return f"({operator.join(kept)})" if len(kept) > 1 else kept[0] if kept else neutral


def negation(condition: str) -> str:
    if condition in ("true", "false"):
        return "true" if condition == "false" else "false"
    return condition[1:] if condition.startswith("!") else "!" + condition


def holds(test: str) -> str:
    """A test that is false, and not an error, when an operand is missing."""
    return f"COALESCE({test}, false)"
