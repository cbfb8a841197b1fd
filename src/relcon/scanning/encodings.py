"""Text that is written in Base64, hexadecimal or percent escapes, as settings, logs and addresses hold it."""

from __future__ import annotations

import binascii
import re

# Three bytes of ASCII text in Base64. Six such groups in a row are hardly ever a picture or a digest.
_TEXT_GROUP = r"[CDI-Za-f][AC-HQS-Xgi-nwyz0-3][ABEFIJMNQRUVYZcdghklopstwx014589][\w+/-]"
BASE64 = rf"(?:^|[^A-Za-z0-9+/])((?:{_TEXT_GROUP}){{6}})"
_TEXT_BYTE = r"(?:[2-7][0-9A-Fa-f]|0[9ADad])"
HEXADECIMAL = rf"(?:^|[^A-Za-z0-9])(?:0?x)?({_TEXT_BYTE}{{14}})"
ESCAPED = rf"((?:\\(?:x|u00){_TEXT_BYTE}){{8}})"
# An address is full of escapes, so there must be one that hides a name's sign, a login, a scheme's space or a letter.
PERCENT = (
    r"((?i:(?:pass(?:word|wd)?|pwd|secret|key|token)(?:%22|%27)?(?:%20|\+)?%3[AD]|(?:bearer|basic|private)%20"
    r"|%3A[\w%.~-]+%40|\w%(?:5F|2D)\w|%[67]\w%[2-7]\w))"
)


def base64_at(data: bytes, start: int) -> tuple[bytes, int, int]:
    """What the run at a place says, and its span. A line that is wrapped is full, so a short one is the last."""
    run = _run(rb"(?:[\w+/-]{60,}+(?:\r?\n[ \t]*|\\n)(?=[\w+/-]+=*(?:[\r\n\\\"']|\Z)))*[\w+/-]+=*", data, start)
    digits = re.sub(rb"\\n|[\s=]", b"", run[0]).translate(bytes.maketrans(b"-_", b"+/"))
    return binascii.a2b_base64(digits[: len(digits) - (len(digits) % 4 == 1)] + b"=="), *run.span()


def hexadecimal_at(data: bytes, start: int) -> tuple[bytes, int, int]:
    run = _run(rb"(?:(?:\\x|\\u00|\r?\n(?=[0-9A-Fa-f]++\r?$))?[0-9A-Fa-f]{2})++", data, start)
    return binascii.a2b_hex(re.sub(rb"\\x|\\u00|\s", b"", run[0])), *run.span()


def percent_at(data: bytes, start: int) -> tuple[bytes, int, int]:
    from urllib.parse import unquote_to_bytes

    before = data[max(start - 512, 0) : start][::-1]
    run = _run(rb"[\w%.+~-]*", data, start - _run(rb"[\w%.+~-]*", before, 0).end())
    return unquote_to_bytes(run[0].replace(b"+", b" ")), *run.span()


def _run(pattern: bytes, data: bytes, start: int) -> re.Match[bytes]:
    return next(re.compile(pattern, re.MULTILINE).finditer(data, start))
