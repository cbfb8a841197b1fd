"""Values that stand beside a secret's name in ordinary files: versions, labels, instructions, results and names."""

from __future__ import annotations

import re

_NEAR = 400  # bytes
_VERSION = r"(?:[\^~]|[~<>=!]=|~>|[<>=])? ?v?\d{1,4}(?:\.(?:\d{1,3}|[x*])){1,3}(?:[-+@][a-z]+[\d.]*)?"
_DEPENDENCY = (
    rf"{_VERSION}(?:(?: ?(?:\|\|?|,) ?| - | ){_VERSION})*|latest|dev-(?:main|master)|(?:workspace|catalog):[\w.*^~]*"
    r"|(?:npm|file|link|github):[@.\w-]*[/@][\w./@^~#-]+|@[a-z-]+/[a-z.-]+|(?:[a-z.-]+/)+[a-z.-]+\.[cm]?[jt]s"
)
# The word itself, as the label of a field. In scripts other than Latin no word counts as a password anyway.
_TRANSLATIONS = (
    "contrase[ñn]a|contrasenya|contrasinal|pasahitza|palavra-(?:passe|chave)|kennwort|wachtwoord|wagwoord|l[öo]senord"
    "|adgangskode|kodeord|passord|lykilorð|salasana|parool|parol[aăe]|slaptažodis|jelsz[óo]|lozinka|zaporka|fjalëkalimi?"
    "|cyfrinair|pasfhocal|nenosiri|katalaluan|pasvorto|mot-de-passe|secret[oa]|segredo|segreto|geheim(?:nis)?"
)
_INSTRUCTION = (
    r"generate(?:-[a-z]+)+(?:-base64)?(?:-\d{1,3})?"
    r"|(?:set|put|fill|provide|choose|obtain|get|create|ask|see|copy|use|add|run)(?:-[a-z]+)*"
    r"-(?:me|random|openssl|vault|env|dashboard|console|production|prod|readme|docs|value|own)(?:-[a-z]+)*(?:-\d{1,3})?"
)
_RESULTS = (
    r"(?:not.?)?(?:pass|fail|skipp|block|abort|cancell?|ignor|error|start|finish|complet|succeed|test|check|verifi"
    r"|approv|reject|accept|queu|expect)(?:ed|ing)|x(?:fail|pass)(?:ed)?|success(?:ful)?|failure|pending|running|partial"
    r"|timeout|timed.out|warning|inconclusive|not.(?:run|applicable)|forward|backward|second|initial"
)
_FOLDER_WORDS = "build|dist|src|out|target|tmp|release|debug|work(?:space|dir)?|runs?|x86|x64|amd64|arm64|aarch64|linux"
_NAMES_A_SECRET = r"(?i)(?:existing\w*|(?:pull|tls|cert|external|from)[_-]?secret)\W*$"
_DIGEST_OF_A_PATH = r"""[/.][\w-]+["']?: ?["']?[\da-f]{%d}\b"""


def is_lookalike(value: str) -> bool:
    """Whether it is a dependency's version or place, the word for a password, or says how to come by one."""
    if "\\u" in value:
        value = re.sub(r"\\u([\da-fA-F]{4})", lambda code: chr(int(code[1], 16)), value)
    return bool(
        re.fullmatch(_DEPENDENCY, value)
        or re.fullmatch(f"(?:{_TRANSLATIONS})[:*]?|{_INSTRUCTION}", value.lower().replace("_", "-"))
    )


def is_result(value: str) -> bool:
    return re.fullmatch(_RESULTS, value.lower()) is not None


def is_step_or_folder(value: str) -> bool:
    """As `mem2reg` and `build-x86_64` are. Someone may still have chosen it for a password."""
    if re.fullmatch(r"[a-z]{2,}2[a-z]{2,}", value):
        return True
    words = re.split(r"[-_./]", value)
    is_plain = len(words) > 1 and all(re.fullmatch(r"[A-Za-z]*\d*", word) for word in words)
    return is_plain and ("/" in value or any(re.fullmatch(_FOLDER_WORDS, word) for word in words))


def names_a_secret(before: str, value: str) -> bool:
    """Whether it is the name under which a cluster keeps a secret, as in `existingSecret: orders-db-v2`."""
    if not re.fullmatch(r"[a-z]+\d{0,2}(?:[-.](?:[a-z]+\d{0,2}|\d{1,4}))+", value):
        return False
    says_so = re.search(r"(?i)secret\W*$", before) and re.search(r"\b(?:credentials|creds|tls|certs?)\b", value)
    return bool(says_so or re.search(_NAMES_A_SECRET, before))


def is_checksum(data: bytes, start: int, before: str, value: str) -> bool:
    """Whether it is the digest of a path such as `docs/secret`, in a list that has one of a file too."""
    if len(value) not in (32, 40, 64, 128) or not re.search(r"""/[\w.-]+["']?: ?["']?$""", before):
        return False
    around = data[max(start - _NEAR, 0) : start + _NEAR].decode(errors="replace")
    keys = re.findall(_DIGEST_OF_A_PATH % len(value), around)
    return bool(re.fullmatch(r"[\da-f]+", value)) and any(
        re.match(r"\.(?!key|pass|pwd)[a-z]{1,4}\b", key) for key in keys
    )
