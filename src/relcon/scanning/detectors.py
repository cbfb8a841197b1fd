"""What credentials and personal data look like. The patterns are RE2's, and run over bytes."""

import re
from binascii import a2b_base64
from collections.abc import Callable
from typing import NamedTuple

from relcon.scanning import assignments, columns, encodings, logins, private_keys, providers
from relcon.scanning.assignments import Spans
from relcon.scanning.values import is_dummy, is_placeholder, is_random
from relcon.scanning.weak import is_real_host, is_weak

# Given the text and the span of a pattern's group, the whole of each secret that is there.
Reader = Callable[[bytes, int, int], Spans]


class Detector(NamedTuple):
    """`pattern` finds candidates quickly and has one group, which `read` takes a closer look at."""

    category: str
    kind: str
    pattern: str
    read: Reader = lambda data, start, end: [(start, end)]
    # In place of `read`: what an encoded run says, which is then scanned itself, and the span of that run.
    decode: Callable[[bytes, int], tuple[bytes, int, int]] | None = None


def _if(confirms: Callable[[str, str], bool]) -> Reader:
    """`confirms` gets the group, and a little of the text before it."""

    def read(data: bytes, start: int, end: int) -> Spans:
        found, before = (part.decode(errors="replace") for part in (data[start:end], data[max(start - 8, 0) : start]))
        return [(start, end)] if confirms(found, before) else []

    return read


def _login_at(data: bytes, start: int, end: int) -> Spans:
    """A local service whose password is its user's name, as in `postgres:postgres@db`, is a stock default."""
    user = data[max(start - 256, 0) : start - 1].rpartition(b"/")[2].decode(errors="replace")
    password = data[start:end].decode(errors="replace")
    is_remote = re.match(rb"@(?!127\.|0\.|host\.docker)[\w-]+\.", data[end : end + 256])
    is_harmless = (not is_remote or is_placeholder(password)) if password == user else is_dummy(password)
    host = re.match(rb"@([\w.-]+)", data[end : end + 256])
    if host and is_weak(password) and is_real_host(host[1].decode()):
        return [(start, end)]
    return [] if is_harmless or len(password) < 4 else [(start, end)]


def _is_authorization(secret: str, before: str) -> bool:
    return not is_dummy(secret) and (is_random(secret) or re.fullmatch(r"[A-Za-z_.-]+", secret) is None)


def _is_encoded_login(secret: str, before: str) -> bool:
    """`user:password` in Base64, as Docker stores it."""
    try:
        password = a2b_base64(secret).decode("ascii").partition(":")[2]
    except ValueError:
        return False
    return bool(password) and password.isprintable() and not is_dummy(password)


def _is_email(secret: str, before: str) -> bool:
    return re.search(r"(?i)^git@|\.(?:png|jpe?g|gif|svg|webp|css|js)$", secret) is None


def _is_phone(secret: str, before: str) -> bool:
    return 9 <= len(re.findall(r"\d", secret)) <= 15 and re.fullmatch(r"\+?\d+\.\d+", secret) is None


def _is_address(secret: str, before: str) -> bool:
    from ipaddress import ip_address

    try:
        return not ip_address(secret).is_unspecified and not before.lower().endswith(("version ", "section "))
    except ValueError:
        return False


_KEY_BODY = r"(?:\s|\\[rn]|[A-Z][\w-]+: [^\n\\]*)*[A-Za-z0-9+/=]"
_OUTSIDE_NUMBER = r"(?:^|[^\w.,/+-]|[^\d][,.])"

DETECTORS = (
    Detector(
        "credential",
        "private key",
        rf"(-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:(?:\r?\n|\\[rn]){_KEY_BODY}|\s*[A-Za-z0-9+/]{{20}})"
        r"(?:(?:[\sA-Za-z0-9+/=\\:,]|-[A-Za-z0-9])*-----END [A-Z0-9 ]*-----"
        r"|[A-Za-z0-9+/=]*(?:\s+[A-Za-z0-9+/=]{16,})*))",
    ),
    Detector("credential", "private key", private_keys.ENCODED, private_keys.encoded_key_at),
    Detector("credential", "private key", private_keys.JSON_WEB_KEY, private_keys.json_web_key_at),
    Detector("credential", "private key", private_keys.PUTTY),
    Detector("credential", "access token", providers.PREFIXED, providers.token_at),
    Detector("credential", "access token", providers.INFIXED, providers.token_at),
    Detector(
        "credential",
        "authorization header",
        r"""(?i:authorization\\?["']?\]? ?[:=,] *\\?["'`]?(?:bearer|basic|token)) +([\w.~+/=-]{16,})""",
        _if(_is_authorization),
    ),
    Detector(
        "credential",
        "password in an address",
        r""":\\?/\\?/[^\s:/@"'<>]*:([^\s/@"<>]+(?:@[^\s/@"<>,:]+)?)@[\w\[]""",
        _login_at,
    ),
    Detector("credential", "password", assignments.ASSIGNED_PASSWORD, assignments.assigned_password),
    Detector("credential", "password", assignments.SUPPLIED_PASSWORD, assignments.supplied_password),
    Detector("credential", "password", assignments.SHORT_PASSWORD, assignments.short_password),
    Detector("credential", "password", assignments.SQL_PASSWORD, assignments.sql_password),
    *(Detector("credential", "password", pattern, _if(logins.is_password)) for pattern in logins.IN_FILES),
    *(Detector("credential", "password", pattern, logins.password_in_command) for pattern in logins.IN_COMMANDS),
    Detector("credential", "password", r'"auth\\?" ?: ?\\?"([A-Za-z0-9+/]{12,}=*)', _if(_is_encoded_login)),
    Detector("credential", "password", columns.HEADING, columns.passwords_in_table),
    Detector("credential", "password", columns.PASS_HEADING, columns.passwords_below),
    Detector("credential", "API key", assignments.NAMED_KEY, assignments.named_key),
    Detector("credential", "Base64", encodings.BASE64, decode=encodings.base64_at),
    Detector("credential", "hexadecimal", encodings.HEXADECIMAL, decode=encodings.hexadecimal_at),
    Detector("credential", "escapes", encodings.ESCAPED, decode=encodings.hexadecimal_at),
    Detector("credential", "percent escapes", encodings.PERCENT, decode=encodings.percent_at),
    Detector(
        "email", "e-mail address", r"([\w.%+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,})\b", _if(_is_email)
    ),
    Detector(
        "phone",
        "phone number",
        _OUTSIDE_NUMBER + r"(\+[1-9]\d{0,2}(?:[ .-]?(?:\(\d{1,4}\)|\d)){6,13}|\(0?\d{2,4}\) ?\d{3,4}[ .-]\d{4}"
        r"|(?:1-)?\d{3}[.-]\d{3}[.-]\d{4}|0\d{2,4}[ -]\d{3,4}[ -]?\d{3,4}|1[3-9]\d[ -]?\d{4}[ -]?\d{4}(?:\.\d+)?)\b",
        _if(_is_phone),
    ),
    Detector("ip", "IP address", r"\b(\d{1,3}(?:\.\d{1,3}){3,})\b", _if(_is_address)),
    Detector("ip", "IP address", r"\b([0-9A-Fa-f]{4}(?::[0-9A-Fa-f]{0,4}){1,6}:[0-9A-Fa-f]{1,4})\b", _if(_is_address)),
)
