"""The form of a log on disk: one receipt a line, each linked to the line before and signed over its own bytes."""

from __future__ import annotations

import json
from decimal import Decimal
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from relcon.files.structured import load_tree, parse_json
from relcon.files.text import decode
from relcon.model.errors import InputError
from relcon.model.location import Location
from relcon.trust.dsse import MalformedError, decode_base64, encode_base64, pae

if TYPE_CHECKING:
    from relcon.trust.keys import PrivateKey

PAYLOAD_TYPE = "application/vnd.relcon.receipt+json"
FIRST_LINK = "start"
SEAL_KEYS = ("previous", "keyid", "signature")

BACKSLASH = ord("\\")  # `in` finds a number several times sooner than a byte string

_KEYID, _SIGNATURE, _END = b',"keyid":"', b'","signature":"', b'"}'


class LineSource:
    """The lines read so far, blank ones included, so that a finding can point at a key in one."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.lines: list[bytes] = []

    def locate(self, keys: tuple[Any, ...]) -> Location:
        """`keys` starts with a line number."""
        number, *inside = keys
        if not inside:
            return Location(self.path, number)
        within = load_tree(self.lines[number - 1], "line.json").locate(tuple(inside))
        return within._replace(path=self.path, line=number)


def digest_of_bytes(data: bytes) -> str:
    return "sha256:" + sha256(data).hexdigest()


def split_lines(data: bytes) -> tuple[list[bytes], int]:
    """The whole lines without their endings, and the size of a torn last line.

    A last line with no ending counts as whole unless it stops short: editors often leave the ending out.
    """
    lines = data.split(b"\n")
    torn = len(lines[-1]) if _stops_short(lines[-1]) else 0
    if torn or not lines[-1]:
        lines.pop()
    return ([line.removesuffix(b"\r") for line in lines] if b"\r" in data else lines), torn


def _stops_short(line: bytes) -> bool:
    if not line.strip():
        return False
    try:
        parse_json(line, Location(""))
    except InputError as error:
        # After a power cut, some file systems fill the unwritten part with zeros.
        return "EOF while parsing" in error.message or line.endswith(b"\0")
    return False


def json_values(data: bytes, path: str) -> list[Any]:
    """One JSON value laid out in any way, or several with one a line."""
    data = decode(data, path).encode()
    try:
        return [parse_json(data, Location(path))]
    except InputError as error:
        if "trailing characters" not in error.message:
            raise
    lines = enumerate(data.split(b"\n"), 1)
    return [parse_json(line, Location(path, number)) for number, line in lines if line.strip()]


def compact_json(value: Any) -> bytes:
    """JSON on one line, with decimals exactly as they are. Raises TypeError or ValueError for what JSON cannot hold."""
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode()
    except TypeError:
        if isinstance(value, Decimal) and value.is_finite():
            return str(value).encode()
        if isinstance(value, dict):
            return b"{%b}" % b",".join(compact_json(str(key)) + b":" + compact_json(value[key]) for key in value)
        if isinstance(value, list | tuple):
            return b"[%b]" % b",".join(map(compact_json, value))
        raise


def sealed_line(receipt: dict[str, Any], previous: str, key: PrivateKey | None) -> bytes:
    """The signature is the last key, and covers the line as it would be without it."""
    if key is None:
        return compact_json(receipt | {"previous": previous})
    payload = compact_json(receipt | {"previous": previous, "keyid": key.public.id})
    signature = encode_base64(key.sign(pae(PAYLOAD_TYPE, payload)))
    return payload.removesuffix(_END) + _SIGNATURE + signature.encode() + _END


def signed_parts(line: bytes) -> tuple[str, bytes, bytes] | None:
    """The key's id, the signature and what was signed, if the line ends as `sealed_line` leaves one."""
    head, found, tail = line.rpartition(_SIGNATURE)
    if not found or not tail.endswith(_END):
        return None
    try:
        signature = decode_base64(tail[: -len(_END)].decode("latin-1"))
    except MalformedError:
        signature = b""
    return head.rpartition(_KEYID)[2].decode("latin-1"), signature, pae(PAYLOAD_TYPE, head + _END)
