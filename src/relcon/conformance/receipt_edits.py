"""Edits a log by receipt id and field. A line that an edit does not touch keeps its text, and so its signature."""

from __future__ import annotations

from copy import deepcopy
from typing import Any

from jsonpointer import JsonPointer, JsonPointerException

from relcon.files.structured import parse_json
from relcon.files.text import decode
from relcon.mission.lines import compact_json
from relcon.model.errors import InputError, did_you_mean
from relcon.model.location import Location

# The key that names each edit, and all the keys that it may have, with their types.
_FORMS: dict[str, dict[str, type]] = {
    "receipt": {"receipt": str, "set": dict, "remove": list},
    "insert": {"insert": dict, "before": str, "after": str},
    "drop": {"drop": str},
    "end_after": {"end_after": str},
}
TYPE_NAMES: dict[type, str] = {str: "text", dict: "a mapping", list: "a list", bool: "true or false"}
RECEIPT_EDITS = tuple(_FORMS)


def edited_log(data: bytes, edit: dict[str, Any]) -> bytes:
    """Raises ValueError with the cause if the edit is malformed or does not fit the log."""
    form, log = _form_of(edit), _Log(data)
    if form == "receipt":
        log.change(edit["receipt"], edit.get("set", {}), edit.get("remove", []))
    elif form == "insert":
        log.insert(edit["insert"], edit.get("before"), edit.get("after"))
    elif form == "drop":
        del log.lines[log.find(edit["drop"])]
    else:
        del log.lines[log.find(edit["end_after"]) + 1 :]
    return b"".join(line + b"\n" for line in log.lines)


def _form_of(edit: dict[str, Any]) -> str:
    form = next(name for name in _FORMS if name in edit)
    types = _FORMS[form] | {"path": str}
    for key, value in edit.items():
        if key not in types:
            raise ValueError(f"`{key}` does not go with `{form}`{did_you_mean(key, types)}")
        if not isinstance(value, types[key]):
            raise ValueError(f"`{key}` must be {TYPE_NAMES[types[key]]}")
    return form


class _Log:
    def __init__(self, data: bytes) -> None:
        self.lines = [line for line in decode(data, "the log").encode().splitlines() if line.strip()]
        self.receipts = [_receipt_of(line, number) for number, line in enumerate(self.lines, 1)]

    def find(self, receipt_id: str) -> int:
        ids = [str(receipt.get("receipt_id")) for receipt in self.receipts]
        if receipt_id not in ids:
            raise ValueError(f"no receipt has the id `{receipt_id}`{did_you_mean(receipt_id, ids)}")
        if ids.count(receipt_id) > 1:
            raise ValueError(f"{ids.count(receipt_id)} receipts have the id `{receipt_id}`")
        return ids.index(receipt_id)

    def change(self, receipt_id: str, values: dict[str, Any], removed: list[str]) -> None:
        if not values and not removed:
            raise ValueError("give `set` or `remove` with `receipt`")
        index = self.find(receipt_id)
        receipt = self.receipts[index]
        try:
            for field, value in values.items():
                _pointer(field).set(receipt, deepcopy(value))
            for field in removed:
                holder, key = _pointer(field).to_last(receipt)
                del holder[key]
        except (JsonPointerException, LookupError, TypeError):
            raise ValueError(f"`{receipt_id}` has no `{field}`{did_you_mean(field, receipt)}") from None
        self.lines[index] = compact_json(receipt)

    def insert(self, receipt: dict[str, Any], before: str | None, after: str | None) -> None:
        if before is not None and after is not None:
            raise ValueError("give `before` or `after`, not both")
        if before is not None:
            index = self.find(before)
        elif after is not None:
            index = self.find(after) + 1
        else:
            index = len(self.lines)
        neighbour = self.receipts[max(index - 1, 0)] if self.receipts else {}
        defaults = {field: value for field, value in neighbour.items() if field in ("mission_id", "at")}
        defaults["basis"] = []
        left_out = {field: value for field, value in defaults.items() if field not in receipt}
        self.lines.insert(index, compact_json(receipt | left_out))


def _receipt_of(line: bytes, number: int) -> dict[str, Any]:
    try:
        receipt = parse_json(line, Location(""))
    except InputError:
        receipt = None
    if not isinstance(receipt, dict):
        raise ValueError(f"receipt {number} is not a JSON object; edits that break the text of a log go last")
    return receipt


def _pointer(field: str) -> JsonPointer:
    return JsonPointer(field) if str(field).startswith("/") else JsonPointer.from_parts([field])
