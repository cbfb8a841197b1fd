"""The fields of any node as a person reads them. It follows the vocabulary, so no class needs to be known."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from relcon.model.node import Node
from relcon.model.schema import Field
from relcon.model.values import Instant
from relcon.profile.wording import show

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_DIGEST = re.compile(r"(sha256:[0-9a-f]{8})[0-9a-f]{56}")
_MEMBERS_SHOWN = 20


class Fact(NamedTuple):
    label: str
    text: str


def day_of(time: Instant) -> str:
    year, month, day = str(time).partition("T")[0].rsplit("-", 2)
    return f"{int(day)} {_MONTHS[int(month) - 1]} {year}"


def clock_of(time: Instant) -> str:
    return str(time).partition("T")[2][:8]


def moment_of(time: Instant) -> str:
    return f"{day_of(time)}, {clock_of(time).removesuffix(':00')} UTC"


def words_of(name: str) -> str:
    return name.replace("_", " ")


def given_fields(node: Node) -> Iterator[tuple[Field, str]]:
    """Each field to which the author gave a value, with that value."""
    for field in node._kind.fields.values():
        if not field.observed and (text := legible(getattr(node, field.attribute), field.embedded)):
            yield field, text


def legible(value: object, is_part: bool = False) -> str:
    """`is_part` spells out a node that has no life of its own, in place of naming it."""
    if isinstance(value, Instant):
        return moment_of(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Node) and is_part:
        return ", ".join(f"{words_of(field.written_name)} {text}" for field, text in given_fields(value))
    if type(value) is tuple:
        members = [legible(member, is_part) for member in value[:_MEMBERS_SHOWN]]
        members += [f"{len(value) - _MEMBERS_SHOWN:,} more"] * (len(value) > _MEMBERS_SHOWN)
        return ("; " if is_part else ", ").join(members)
    return _DIGEST.sub(r"\1…", show(value) or "")
