"""Puts values and broken constraints into words."""

from __future__ import annotations

from collections.abc import Collection
from decimal import Decimal
from typing import Any

from relcon.model.errors import did_you_mean, listed
from relcon.model.graph import Breach
from relcon.model.location import PlainPlace
from relcon.model.node import Node, Unresolved, subject_of
from relcon.model.schema import XSD, Schema
from relcon.model.values import Duration, Foreign, Instant, format_number

_MEMBERS_SHOWN = 20
_TYPES = {
    "text": "text",
    "integer": "a whole number",
    "decimal": "a number",
    "instant": "a time with its offset, such as 2026-07-01T09:00:00Z",
    "boolean": "true or false",
    "json": "JSON",
}
_BOUNDS = {
    "minCount": "at least {} value(s)",
    "maxCount": "at most {} value(s)",
    "minInclusive": "at least {}",
    "maxInclusive": "at most {}",
    "minExclusive": "more than {}",
    "maxExclusive": "less than {}",
    "minLength": "at least {} character(s) long",
    "maxLength": "at most {} character(s) long",
}


def show(value: Any) -> str | None:
    """A value as reports give it; None if it is missing or an empty set."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, Node):
        return subject_of(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Instant | Duration):
        return str(value)
    if isinstance(value, int | Decimal):
        return format_number(value)
    if isinstance(value, Foreign | Unresolved):
        return value[0]
    assert isinstance(value, Collection)
    return listed(sorted({show(member) or "" for member in value}), _MEMBERS_SHOWN) if value else None


def plain_part(value: Any) -> str | None:
    """A part of plain data that has no name is told by the way to it, as in `jobs.lint.steps[0] of Workflow 1`."""
    if not isinstance(value, Node) or not isinstance(place := value._place, PlainPlace):
        return None
    whole, outer = value, place
    while whole._name is None and (owner := whole._owner) and isinstance(owner._place, PlainPlace):
        whole, outer = owner, owner._place
    way = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in place.keys_from(outer))
    return f"{way.removeprefix('.')} of {subject_of(value)}" if way else None


class BreachWording:
    def __init__(self, schema: Schema, names: dict[str, dict[str, Node]]) -> None:
        self.schema = schema
        self.names = names
        # Finding the nearest name costs a pass over all of them, so only the first few dangling references get one.
        self.comparisons_left = 20_000

    def describe(self, breach: Breach) -> tuple[str, str | None, str, str]:
        """Expected, observed, message and fix."""
        node, field, check, value = breach
        expected, observed = self._expected(breach), show(value)
        subject = subject_of(node)
        whose = subject if node._name is not None else plain_part(node) or f"the {node._kind.name} of {subject}"
        key = field.key or field.written_name
        if check.component == "minCount" and value == 0:
            message, fix = f"{whose} has no `{key}`", f"Add `{key}`."
        elif check.component == "closed":
            message, fix = f"{whose} has the unknown key `{key}`", f"Remove `{key}`, or correct its spelling."
        else:
            found = f"has {observed} values" if check.component.endswith("Count") else f"is {self._quoted(value)}"
            verb = "have" if check.component.endswith("Count") else "be"
            message, fix = f"`{key}` of {whose} {found}, but must {verb} {expected}", f"Correct `{key}`."
        slots = {"subject": subject, "field": field.written_name, "expected": expected, "observed": observed or ""}
        message = fill(check.message, slots) if check.message else message
        return expected, observed, message + self._hint(breach), fill(check.fix, slots) if check.fix else fix

    @staticmethod
    def _quoted(value: Any) -> str:
        if isinstance(value, Node):
            return f"the {value._kind.name} `{show(value)}`"
        if isinstance(value, Foreign) and value.datatype.startswith(XSD):
            return f"the xsd:{value.datatype.removeprefix(XSD)} `{value.text}`"
        return f"the text `{value}`" if isinstance(value, str) else f"`{show(value)}`"

    def _expected(self, breach: Breach) -> str:
        argument = breach.check.argument
        match breach.check.component:
            case "datatype":
                return _TYPES[breach.field.type]
            case "class":
                target = self.schema[argument]
                is_named = (target.id_field or target.implicit or target.observed) and not breach.field.embedded
                return f"the name of an existing {argument}" if is_named else f"a mapping ({argument})"
            case "closed":
                return f"a key of {breach.node._kind.name}"
            case "in":
                return f"one of {', '.join(argument)}"
            case "pattern":
                return f"of the form {argument[0]}"
        return _BOUNDS[breach.check.component].format(format_number(argument))

    def _hint(self, breach: Breach) -> str:
        if breach.check.component == "closed" and self.comparisons_left > 0:
            keys = [field.key or name for name, field in breach.node._kind.fields.items() if not field.observed]
            self.comparisons_left -= len(keys)
            return did_you_mean(breach.value, keys)
        if breach.check.component == "in" and isinstance(breach.value, str):
            return did_you_mean(breach.value, breach.check.argument)
        if isinstance(breach.value, Unresolved) and breach.field.target and not breach.field.embedded:
            known = self.names[self.schema[breach.field.target].root]
            self.comparisons_left -= len(known)
            if self.comparisons_left >= 0 and breach.value.name not in known:
                others = (node for node in known.values() if node is not breach.node)
                fitting = (node._name for node in others if breach.check.argument in node._kind.ancestors)
                return did_you_mean(breach.value.name, filter(None, fitting))
        return ""


def fill(template: str, slots: dict[str, str]) -> str:
    import re

    return re.sub(r"\{(\w+)\}", lambda match: slots.get(match[1], match[0]), template)
