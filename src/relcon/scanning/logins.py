"""Passwords that are known by their place: in a file of logins, in a server's settings, or on a command line."""

import re

from relcon.scanning.values import is_dummy, is_name, is_reference

# It also ends at a page's closing tag, and at the escaped line break or quote of a notebook.
_VALUE = r"""(?:\\?["'])?((?:[^\s"'`<\\]|<[^/\s]|\\[^nr"\s])+)"""
_IN_FILES = (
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
_ARGUMENTS = r" +(?:[^\s|;&`]+ +|\\\r?\n[ \t]*){0,12}?"

PATTERNS = (
    *_IN_FILES,
    _SETTINGS + _VALUE,
    r"\bsshpass +-p *" + _VALUE,  # a later `-p` belongs to the command that it runs
    *(rf"\b(?:{programs}){_ARGUMENTS}{option}{_VALUE}" for option, programs in _PROGRAMS_BY_OPTION.items()),
)


def is_password(secret: str, before: str) -> bool:
    """With no `=` to tell, a plain word may be part of a sentence. Docker's `-p` gives a container's ports."""
    is_other = re.fullmatch(r"[A-Za-z][a-z-]*\W?|\$\w+\W?|--?[a-z-]+(?:=.*)?|[\d.]+(?::\d+)+(?:/\w+)?", secret)
    is_prose = not secret.isascii() and not re.search(r"[A-Za-z]\d|\d[A-Za-z]", secret)
    if len(secret) < 6 or is_other or is_prose:
        return False
    return not (is_dummy(secret) or is_name(secret) or is_reference(secret))
