"""Tells a value that may be a real secret from a placeholder, a dummy, a sentence or a piece of code."""

from __future__ import annotations

import re
from itertools import pairwise

JUDGED_LENGTH = 256  # the start of a longer value stands for it, so that a long line of near misses stays cheap

_PLACEHOLDERS = (
    r"[$%#][{(]|\{\{|\{\w*\}|^\$[a-z_]+$|^\$env:|^%\w+%$|^@\w+@$|^__\w+__$",  # filled in by a program
    r"^[<\[{(]|^&lt;|^&#|^\W*$|x{4}|\*{3}|\.{3}|…",  # left out by the writer
    r"your|redacted|placeholder|change.?(?:me|this|it)|replace.?(?:me|with|this)|(?:insert|paste|enter)[-_]",
    r"[-_]here$|example|^(?:test|dummy|fake|sample)[-_][a-z_-]+$",
    r"^(?:(?:my|the|example|test|dummy)[-_]?)?(?:pass(?:word|wd)?|pwd|secret|token|key|example|string)$",
    r"^(?:required|optional|hidden|unknown|undefined|disabled|enabled|none|null|true|false)$",
)
# No one who wants a secret kept names it so. The long words count inside other words too; `monkey` is no key.
_TELLING_PARTS = "secret|passw|example|dummy|sample|insecure|invalid|incorrect|development|testing|apikey"
_TELLING_WORDS = "key|token|pass|pwd|test|dev|fake|demo|mock|stub|wrong|admin|default|hashed|foo|bar|local|credentials?"
_FILLERS = "my|the|a|new|old|some|any|bad|not|real|very|super|top|secure|strong|valid|api|app|jwt|db|user|root|auth"
_STOCK_PASSWORDS = "postgres|mysql|redis|mongo(?:db)?|guest|minio|rabbitmq|root|user|qwerty|letmein|abc(?:def?)?"
# The passwords of jokes and manuals.
_PROVERBIAL = r"(?i)hunter2|correct.?horse.?battery.?staple|tr0ub4dor&3|open.?sesame"
# Digits that people type without thinking, and sizes or years that stand as a word.
_IDLE_DIGITS = r"0?12(?:3(?:4(?:56?7?8?9?0?)?)?)?|456|789|321|0+|1+|9+|[23]"
_SMALL_WORDS = "an?|the|is|are|was|be|must|should|not|no|of|to|for|in|on|or|and|with|from|at|if|this|that|it|de|la|le"


def is_placeholder(value: str) -> bool:
    return re.search("|".join(_PLACEHOLDERS), value, re.IGNORECASE) is not None or _is_shouted(value)


def _is_shouted(value: str) -> bool:
    """Words in capitals name a variable, or tell the reader in any language what to fill in."""
    return re.search(r"(?:^|-)[A-Z]{2,}(?:_[A-Z]{2,})+$", value) is not None and not is_random(value)


def is_dummy(value: str) -> bool:
    """Whether a value says of itself that it is no secret, as `secret123` and `my-test-key` do."""
    if is_placeholder(value) or _is_counting(value) or re.fullmatch(f"{_PROVERBIAL}|0x0+", value.rstrip("!")):
        return True
    spelt = re.sub(r"(?i)p[a@4][s5$]{2}w[o0]rd", "password", value.rstrip("!@#$.?"))
    spelt = re.sub(r"(?i)(s)[e3]cr[e3]t", r"\1ecret", spelt)
    spelt = re.sub(
        r"(?i)(?<![a-z\d])(?:v?\d{1,4}(?:chars?|bytes?|bits?)?|e2e|[hr]s256|s3|oauth2)(?![a-z\d])", "", spelt
    )
    if not all(re.fullmatch(f"(?:{_IDLE_DIGITS})+", digits) for digits in re.findall(r"\d{1,40}", spelt)):
        return False
    if re.search(r"[^\w .:@#!-]|[a-z]\d[a-z]", spelt):
        return False
    words = [word.lower() for word in _words(spelt)]
    letters = "".join(words)
    if not letters or re.search(_TELLING_PARTS, letters) or re.fullmatch(_STOCK_PASSWORDS, letters):
        return True
    compound = f"(?:{_FILLERS}|{_TELLING_WORDS}|{_STOCK_PASSWORDS}){{0,5}}"
    return not is_random(value) and any(re.fullmatch(f"{compound}(?:{_TELLING_WORDS}){compound}", w) for w in words)


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+", text)


def is_random(value: str) -> bool:
    """Whether a machine seems to have drawn it. Names, even `ERC1155InvalidReceiver`, are made of long pieces."""
    if len(value) < 16 or len(set(value)) < 8 or _is_counting(value):
        return False
    if re.search("Private|Public|Secret|Token|Key(?![a-z])", value) and len(value) < 64:
        return False
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", value)
    if re.fullmatch(r"[\da-f-]+|[\dA-F-]+", value):
        return len(pieces) > 3
    # Pieces that meet with no separator between them are the mark of chance.
    joints = len(pieces) - len(re.findall(r"[A-Za-z\d]+", value))
    in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}", value)))
    is_one_case = value.islower() or value.isupper()
    return joints >= 4 and (joints * 8 >= len(value) if is_one_case else in_words < 0.7 * len(value))


def _is_counting(value: str) -> bool:
    """As in `abcdef1234567890`."""
    return sum(ord(second) - ord(first) == 1 for first, second in pairwise(value)) > 0.6 * len(value)


def is_filled_in(body: str) -> bool:
    """Whether what follows a provider's prefix is more than a blank to be filled in."""
    if len(set(body)) > 20:
        return True
    return len(set(body)) > 3 and re.search(r"(?i)x{12}|your|placeholder|redacted", body) is None


def is_sentence(value: str) -> bool:
    """Of several words, whether they are a label or a message rather than a passphrase."""
    if re.search(rf"(?i)(?<!\S)(?:{_SMALL_WORDS})(?!\S)|[.:?]$|, |\(\w+\)|%[sd]", value):
        return True
    return not re.search(r"[A-Za-z]\d|\d[A-Za-z]", value) and not re.fullmatch(r"[a-z]+(?: [a-z]+){3,}", value)


def is_reference(value: str) -> bool:
    """Whether it says where a secret is, or is a password's salted hash."""
    return (
        re.match(
            r"[a-z][a-z+]*://|arn:|[a-z-]+(?:/[a-z-]+)+$|[~.]*/[\w.-]+(?:/|$)|[A-Z]:\\|\$(?:2[aby]|argon2\w*|[156y])\$",
            value,
        )
        is not None
    )


def is_name(value: str) -> bool:
    """Whether it reads as an identifier of several parts, such as `settings.db1` or `hashed_value`."""
    return re.fullmatch(r"[_$*&@]*[A-Za-z]+\d{0,3}(?:(?:\??\.|_|->|::)_*[A-Za-z]*\d{0,3})+[!?]?", value) is not None
