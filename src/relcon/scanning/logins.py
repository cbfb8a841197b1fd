"""Passwords that are known by their place: in a file of logins, in a server's settings, or on a command line."""

import re

from relcon.scanning.assignments import Spans
from relcon.scanning.values import is_dummy, is_name

IN_FILES = (
    r"\b(?:machine|login)[ \t]+\S+\s+password[ \t]+([^\s\"'\\]{6,})",  # .netrc
    r"(?m:^(?:[A-Za-z][\w.-]*|\d+(?:\.\d+){3}|\*):(?:[56]43\d|\*):[A-Za-z_*][\w*-]*:[A-Za-z_*][\w@.*-]*:(\S{6,})\r?$)",
)
# These name a password wherever they stand: Redis's settings, and the options of keytool and OpenSSL.
_SETTINGS = r"(?:\b(?:requirepass|masterauth) +|-(?:store|key)pass +|-pass(?:in|out|word)? +[\"']?pass:)"
# One letter means a password only to some programs. After a space, MySQL's `-p` is followed by a database.
_PROGRAMS_BY_OPTION = {
    "-p": r"(?:mysql|mariadb)(?:-?dump|-?admin)?|7z[az]?",
    "-p *": r"(?:docker|podman|buildah|skopeo|nerdctl|oras|registry|az|oc|cf) login|twine upload"
    r"|mongo(?:sh|dump|restore|import|export)?",
    "-P +": r"sqlcmd|bcp|ipmitool|mosquitto_[ps]ub|(?:un)?zip",
    "-a +": r"(?:redis|valkey)-cli",
    "-w +": r"ldap(?:search|add|modify|delete|whoami)",
}
_ARGUMENTS = r" +(?:[^\s|;&]+ +|\\\r?\n[ \t]*){0,12}"
_VALUE = r"""(?:\\?["'])?([^\s"'`]{6,})"""

IN_COMMANDS = (
    _SETTINGS + _VALUE,
    r"\bsshpass +-p *" + _VALUE,  # a later `-p` belongs to the command that it runs
    *(rf"\b(?:{programs}){_ARGUMENTS}{option}{_VALUE}" for option, programs in _PROGRAMS_BY_OPTION.items()),
)
# A page's closing tag, or a notebook's escaped line break or quote.
_TRAILING_MARKUP = rb"(?:\\[nr]){0,4}(?:</[a-z]+>|\\?$)"
# `mongo` and `mysql` also name containers, whose `-p` gives ports.
_PORTS_OR_VARIABLE = r"[\d.]+(?::\d+)+(?:/\w+)?|\$\w+[;)]+"
# After a space there may also stand the next option, a folder, or prose in another script.
_OTHER_WORD = r"--[a-z-]+(?:=.*)?|(?:/[a-z][a-z\d_.-]*)+/?|[\u2e80-\ud7af][^\d]*"


def is_password(secret: str, before: str) -> bool:
    """With no `=` to tell, a plain word may be part of a sentence."""
    is_word = re.fullmatch(r"[A-Za-z][a-z-]*\W?|\$\w+", secret) is not None
    return not (is_word or is_dummy(secret) or is_name(secret))


def password_in_command(data: bytes, start: int, end: int) -> Spans:
    written = re.split(_TRAILING_MARKUP, data[start:end], maxsplit=1)[0]
    value, is_apart = written.decode(errors="replace"), data[start - 1 : start] == b" "
    is_other = re.fullmatch(_PORTS_OR_VARIABLE, value) or (is_apart and re.fullmatch(_OTHER_WORD, value))
    return [(start, start + len(written))] if not is_other and is_password(value, "") else []
