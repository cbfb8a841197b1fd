"""Finds the faulty value in the line of a receipt. A rule may point at the whole line, or at an opening bracket."""

from __future__ import annotations

import json
import re
from contextlib import suppress

from relcon.facts.mission import Receipt
from relcon.model.node import name_of
from relcon.model.report import Finding

_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"(\s*:)?')
_FIELD = re.compile(r'"(\w+)"\s*:\s*"([^"\\]*+)"')


def with_value_marked(finding: Finding) -> Finding:
    """Where no one value is at fault, the receipt is, and its id is marked."""
    line, at = finding.excerpt, finding.location
    if not line or at is None:
        return finding
    if at.column and line[: at.column - 1].strip():
        with suppress(ValueError):
            start, end = _narrowed(finding, line, at.column - 1)
            return finding._replace(location=at._replace(column=start + 1, length=end - start))
        return finding
    values = {json.loads(one[0]): one for one in reversed(list(_STRING.finditer(line))) if not one[1]}
    quoted = finding.message.split("`")[1::2]
    candidates = finding.observed, *quoted, _only_one_mentioned(finding, line), finding.subject
    named = (values[text] for text in candidates if text in values)
    if value := next(named, None):
        return finding._replace(location=at._replace(column=value.start() + 1, length=len(value[0])))
    return finding


def _narrowed(finding: Finding, line: str, start: int) -> tuple[int, int]:
    """The span of the value that starts there. Of a list, that of the one member which the message names."""
    value, end = json.JSONDecoder().raw_decode(line, start)
    if isinstance(value, list) and all(isinstance(member, str) for member in value):
        words = {word.strip(",:`") for word in finding.message.split()}
        named = [one.span() for one in _STRING.finditer(line, start, end) if json.loads(one[0]) in words]
        if len(named) == 1:
            return named[0]
    return start, end


def _only_one_mentioned(finding: Finding, line: str) -> str | None:
    """Most messages say which receipt it is, of what kind and whose, so those values tell nothing."""
    receipt = finding.node
    if not isinstance(receipt, Receipt):
        return None
    words = {word.strip(",:") for word in finding.message.split()}
    words -= {receipt.receipt_id, receipt.receipt_kind, receipt.mission_id, name_of(receipt.actor)}
    fields = [(key, value) for key, value in _FIELD.findall(line) if value in words]
    # Of several, the fix names the field that is to change.
    to_change = re.findall(r"\w+", finding.remediation)
    mentioned = {value for key, value in fields if key in to_change} or {value for _, value in fields}
    return mentioned.pop() if len(mentioned) == 1 else None
