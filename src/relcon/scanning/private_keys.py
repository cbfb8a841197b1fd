"""Private keys without their PEM armour: any key by its structure, and a known one in any encoding."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from relcon.scanning.encodings import base64_at, hexadecimal_at

_SEQUENCE = rb"\x30(?:[\x20-\x7f]|\x81.|\x82..)"
_STRUCTURES = (
    _SEQUENCE + rb"\x02\x01[\x00\x01]\x30.\x06[\x03-\x09](?:\x2b\x65|\x2a\x86\x48)",  # PKCS #8
    _SEQUENCE + rb"\x02\x01\x01\x04[\x20\x30\x42]",  # SEC 1
    _SEQUENCE + rb"\x02\x01\x00\x02(?:\x81\x81|\x82[\x01\x02]\x01|\x82\x01\x81)\x00",  # PKCS #1
    _SEQUENCE + rb"\x30.\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0d",  # PKCS #8, encrypted
    _SEQUENCE + rb"\x02\x01\x03\x30\x82..\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07",  # PKCS #12
    rb"openssh-key-v1\x00",
    rb"-----BEGIN [A-Z0-9 ]*PRIVATE KEY",  # a PEM file that was encoded again
)
KEY_STARTS = (b"0", b"openssh", b"-----")

# How those structures start in Base64 and in hexadecimal.
ENCODED = (
    r"\b((?:M[C-H].CAQ|MI[GH].AgE|MI[GH].M|MII...IBA|MII...B.Bgkq|b3BlbnNzaC1rZXktdjE|LS0tLS1CRUdJTi"
    r"|30(?:[2-7].|81..|82....)02010)[\w+/-]{24})"
)
JSON_WEB_KEY = r'"d\\?" ?: ?\\?"([\w-]{40,})'
PUTTY = r"Private-Lines: \d+\s+((?:[A-Za-z0-9+/=]{4,}\r?\n)*[A-Za-z0-9+/=]{4,})\s+Private-MAC"

_LONGEST_JSON_KEY = 4096
_NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())


def is_private_key(data: bytes) -> bool:
    """Whether the bytes start as a private key does."""
    return data.startswith(KEY_STARTS) and re.match(b"|".join(_STRUCTURES), data, re.DOTALL) is not None


def encoded_key_at(data: bytes, start: int, _: int) -> list[tuple[int, int]]:
    decoded, _, end = (hexadecimal_at if data.startswith(b"30", start) else base64_at)(data, start)
    return [(start, end)] if end - start >= 64 and is_private_key(decoded) else []


def json_web_key_at(data: bytes, start: int, end: int) -> list[tuple[int, int]]:
    """The private members of the object around a member `d`, if that object is a key."""
    opening = data.rfind(b"{", max(start - _LONGEST_JSON_KEY, 0), start)
    members = data[opening : end + _LONGEST_JSON_KEY].partition(b"}")[0] if opening >= 0 else b""
    private = re.finditer(rb'"(?:d|p|q|dp|dq|qi)\\?" ?: ?\\?"([\w-]{40,})', members) if b'"kty' in members else ()
    return [(opening + member.start(1), opening + member.end(1)) for member in private]


class KnownKeys:
    """Finds the secret bytes of given keys: raw, or in hexadecimal, decimal, Base32 or Base64, however laid out."""

    def __init__(self, secrets: Sequence[bytes]) -> None:
        self._secrets = secrets
        self._spellings = [_squeezed(spelling) for secret in secrets for spelling in _spellings(secret)]

    def are_in(self, data: bytes, is_text: bool) -> bool:
        if any(secret in data for secret in self._secrets):
            return True
        squeezed = _squeezed(data) if is_text else b""
        return any(spelling in squeezed for spelling in self._spellings)


def _spellings(secret: bytes) -> Iterator[bytes]:
    from base64 import b32encode, b64encode

    yield secret.hex().encode()
    yield str(list(secret)).encode()
    yield str(int.from_bytes(secret, "big")).encode()
    yield repr(secret)[2:-1].encode()
    # Inside a longer text the secret can start anywhere in a group, and its first and last groups are shared.
    yield from (b64encode(secret[skip:])[:36] for skip in range(3))
    yield from (b32encode(secret[skip:])[:40] for skip in range(5))


def _squeezed(text: bytes) -> bytes:
    """Without what differs between two layouts of one encoding: case, line ends, punctuation and `0x`."""
    plain = text.replace(b"\\n", b"").translate(None, _NOT_ALPHANUMERIC).lower()
    return plain.replace(b"0x", b"").replace(b"x", b"")
