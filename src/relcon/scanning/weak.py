"""Passwords such as `Password123!`, which tests are full of and which people also really use.

One counts as a credential where a real server is named beside it. Anywhere else the coverage names its file.
"""

from __future__ import annotations

import re

from relcon.scanning.values import is_dummy, is_placeholder

_NEAR = 300  # bytes
_ADMITS_IT = r"(?i)test|dummy|fake|mock|demo|sample|wrong|invalid|incorrect|dev(?![a-z])|local"
_HOST = r"(?:[a-z0-9-]+\.)+[a-z0-9]+"
_HOST_SETTING = rf"""(?i)(?:host(?:name)?|server|endpoint|data source)["']? ?[:=] ?["']?(?:\w+:/*)?({_HOST})(?![\w(])"""
_PUBLIC_HOST = r"(?i).+\.(?:com|net|org|io|co|ai|app|dev|cloud|tech|edu|gov|cn|de|uk|fr|jp|in|br|au|ca|eu|nl|ru|ch)"
_INVENTED_HOST = r"(?i)example|\b(?:your|my|some)|\b(?:test|host|domain|server|company|foo|x+)\."
_USER_SETTING = r"""(?i)(?<![a-z])(?:user(?:_?name)?|uid|login)\\?["']? ?[:=]|--user\b|<user(?:name)?>"""
_BARE_HOST_SETTING = rf"(?im)^[ \t-]*[\w.-]*(?:host(?:name)?|server) *[:=] *(?!self\.|this\.)({_HOST})(?::\d+)?\s*$"
_ASSIGNED = rb"""(?i)pass(?:word|wd)?["']? ?[:=] ?["']?([!#-&(-~]{8,40})"""


def is_weak(value: str) -> bool:
    """Whether a dummy has letters and digits, as a login demands, and does not say that it is for show."""
    is_mixed = all(re.search(kind, value) for kind in ("[A-Za-z]", r"\d"))
    return is_mixed and is_dummy(value) and not is_placeholder(value) and not re.search(_ADMITS_IT, value)


def is_real_host(host: str) -> bool:
    return re.fullmatch(_PUBLIC_HOST, host) is not None and not re.search(_INVENTED_HOST, host)


def is_beside_real_host(data: bytes, position: int) -> bool:
    return any(map(is_real_host, re.findall(_HOST_SETTING, _around(data, position))))


def is_beside_login(data: bytes, position: int) -> bool:
    return re.search(_USER_SETTING, _around(data, position)) is not None or is_beside_real_host(data, position)


def is_in_settings(data: bytes, position: int) -> bool:
    """Where a real server's name needs no quotes, a bare word is a value too, and not a variable."""
    around = _around(data, position)
    return any(map(is_real_host, re.findall(_BARE_HOST_SETTING, around))) and bool(re.search(_USER_SETTING, around))


def _around(data: bytes, position: int) -> str:
    return data[max(position - _NEAR, 0) : position + _NEAR].decode(errors="replace")


def holds_weak_password(data: bytes) -> bool:
    if (b":" not in data and b"=" not in data) or (b"assw" not in data and b"PASS" not in data):
        return False  # as for nearly every file
    return any(is_weak(found[1].decode().rstrip(",;)")) for found in re.finditer(_ASSIGNED, data))
