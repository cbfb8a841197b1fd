"""Secrets that are known by the name beside them: in assignments, default arguments and options."""

from __future__ import annotations

import re

from relcon.scanning.values import JUDGED_LENGTH, is_dummy, is_name, is_random, is_reference, is_sentence
from relcon.scanning.weak import is_beside_login, is_beside_real_host, is_in_settings, is_weak

Spans = list[tuple[int, int]]

# A person may have chosen the value of one of these names, so any value counts that is no dummy.
PASSWORD_NAMES = (
    r"(?:(?i:pass(?:word|wd|phrase)|secret(?:[_-]?(?:access[_-]?)?key)?|(?:api|account)[ _-]?key"
    r"|(?:api|access|auth|refresh)[_-]?token|[;_]pwd|(?:db|sql|smtp|mail|ftp|redis|admin|user|root)_?pass)|_PASS|密码)"
)
# These also name a test's result, a compiler's step or a folder, so the value or its neighbours must tell.
_SHORT_NAMES = r"(?:\b|_)(?i:pass|pwd?|pswd)|[a-z](?:Pass|Pwd)"
# These name much else, so only a value counts that looks random.
_KEY_NAMES = (
    r"(?:(?i:token|credentials?|_auth|secret_key_base|(?:access|private|signing|encryption|master|subscription"
    r"|consumer|client|service|app|auth|admin|role)[_-]?key)|_KEY)"
)
_HARMLESS_NAMES = (
    r"(?i:(?:page|next|continuation|cursor|sync|resume|[cx]srf|idempotency|request|verification|lock)[_-]?token$)"
    r"|(?i:(?:public|pub|publishable|site|gpg|pgp|cache|host|idempotency|partition|object)_key$)"
    # Programming interfaces call any handle a SomethingToken.
    r"|^(?!(?i:.*(?:session|security|bearer|auth|secret|bot|admin|app|user|git|slack|^id|^jwt)))\w*[a-z]Token$"
)
_IDENTIFIERS = r"0x[\da-fA-F]{40}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"  # a contract's address, or a UUID

_QUOTE = r"""(?:\\?["'`])"""  # a notebook escapes its quotes
_ASSIGNS = rf"{_QUOTE}?\]?[ \t]*(?:[:=\x1f]|：|=>|:=)[ \t\x1f]*"
_LEADS_TO_TEXT = (
    rf"{_QUOTE}, ?(?:default ?= ?)?",  # getenv("NAME", "value")
    rf"{_QUOTE}?[)\]]? (?:\|\||\?\?|\?:|or) ",  # env.NAME || "value"
    ' ?= ?""',  # name = """value"""
    r": ?[\w\[\]&| ]{3,20} = (?:\w+\((?:default=)?)?",  # name: str = "value"
)
_LEADS_TO_WORD = (
    " is:? ",  # the password is value
    ":-",  # ${NAME:-value}
    ">",  # <name>value</name>
    r'"?\r?\n *value: ',  # a container's environment
    '" value=',
)
_LEADS = rf"(?:(?:{'|'.join(_LEADS_TO_TEXT)})b?{_QUOTE}|(?:{'|'.join(_LEADS_TO_WORD)}){_QUOTE}?)"
_OPTIONS = rf"(?:--|ENV \w*){PASSWORD_NAMES} {_QUOTE}?|curl (?:-\w+ )*(?:-u|--user) [\w.@-]+:"
_START = r"""[^\s\x00\x1c-\x1f\v"'`\\][^\n\x00\x1c-\x1f"'`]{2}"""

ASSIGNED_PASSWORD = rf"{PASSWORD_NAMES}{_ASSIGNS}(?:b?{_QUOTE})?({_START})"
SUPPLIED_PASSWORD = rf"(?:{PASSWORD_NAMES}{_LEADS}|{_OPTIONS})({_START})"
# Most values of a short name are flags and scores, which the search itself passes over.
_NO_FLAG_OR_SCORE = r"""\d*[^\s\d.,"'`\\][^\s"'`,}]{5}|\d+[A-Za-z]|[a-z]+ [a-z]+ [a-z]"""
SHORT_PASSWORD = rf"(?:(?:{_SHORT_NAMES})(?:{_ASSIGNS}(?:b?{_QUOTE})?|>)|--(?:pass|pwd) {_QUOTE}?)({_NO_FLAG_OR_SCORE})"
NAMED_KEY = rf"{_KEY_NAMES}(?:{_ASSIGNS}(?:b?{_QUOTE})?|{_LEADS})([\w+/][\w+/=.~-]{{19}})"
SQL_PASSWORD = r"""(?i:password +'|identified (?:with \w+ )?by +['"]?)([^\s'"])"""
_LONGEST_STATEMENT = 300
_LONGEST_VALUE = 8192
_LONGEST_NAME = 80


def assigned_password(data: bytes, start: int, _: int) -> Spans:
    """Prose ("Password: required") and code (`password = config.value`) use the same words as a real assignment."""
    before, value, is_quoted = _value_at(data, start)
    is_literal = is_quoted or re.search(r"(?<![a-z])[A-Z_]{3}=$", before)
    is_number = value.isdigit() and re.search(r"(?i)pass\w*\W*$", before)
    if not is_literal and not is_number:
        is_code = not _is_mixed(value) or (is_name(value) and ("." in value or not before.rstrip().endswith(":")))
        if is_code:
            value = _bare_words(data, start, before)
            return _span(start, value) if value else []
    if re.search(r"(?i)(?:(?:api|account).?key|token)\W*$", before) and re.fullmatch(
        r"[a-z]{1,12}(?:[-_][a-z]+)*", value
    ):
        return []  # a service issues these, so plain words such as `not-needed` are none
    # Neither a part of a resource's name, nor the shell's `${NAME:-value}`, is an assignment.
    is_assignment = re.search(r":secret:$|\$\{\w+:$", before) is None
    is_secret = _may_be_secret(value) or (is_weak(value) and is_beside_real_host(data, start))
    if is_secret:
        from relcon.scanning.lookalikes import is_checksum, names_a_secret

        is_secret = not (names_a_secret(before, value) or is_checksum(data, start, before, value))
    return _span(start, value) if is_assignment and is_secret else []


def _bare_words(data: bytes, start: int, before: str) -> str:
    """A password of plain words with no quotes, if the rest of the line is one, and is neither code nor prose."""
    if not re.fullmatch(r"(?i)[\s-]*[\w.-]*(?:pass(?:word|wd|phrase)?|pwd?|pswd) *[:=] *", before):
        return ""
    line = re.compile(rb"([A-Za-z][\w .-]{5,200}?) *(?: #[^\n]*)?(?:[\r\n]|\Z)").match(data, start)
    value = line[1].decode() if line else ""
    if not _may_be_secret(value):
        return ""
    is_named_in_full = re.search(r"(?i)pass(?:word|wd|phrase)\W*$", before) is not None
    if is_named_in_full and _is_passphrase(value) and " " not in value:
        return value
    return value if is_in_settings(data, start) or (_is_passphrase(value) and is_beside_login(data, start)) else ""


def _is_passphrase(value: str) -> bool:
    """No identifier has hyphens or spaces, and few terms have this many."""
    return re.fullmatch(r"[A-Za-z]{2,}(?:[- ][A-Za-z]{2,}){3,}", value) is not None


def short_password(data: bytes, start: int, end: int) -> Spans:
    """What would count after `password`, if it looks drawn or is part of a login."""
    spans = assigned_password(data, start, end)
    value = _text(data[slice(*spans[0])]) if spans else ""
    if not value:
        return []
    from relcon.scanning.lookalikes import is_result, is_step_or_folder

    if is_result(value):
        return []
    if is_in_settings(data, start) or is_weak(value) or looks_drawn(value):
        return spans
    is_login = is_beside_real_host if is_step_or_folder(value) else is_beside_login
    return spans if (looks_chosen(value) or _is_passphrase(value)) and is_login(data, start) else []


def looks_drawn(value: str) -> bool:
    return len(value) >= 8 and _is_jumbled(value) and looks_chosen(value)


def sql_password(data: bytes, start: int, end: int) -> Spans:
    """Only in a statement about an account, since prose also quotes a word after `password`."""
    statement = _text(data[max(start - _LONGEST_STATEMENT, 0) : start]).rpartition(";")[2]
    if not re.search(r"(?i)\b(?:(?:create|alter)\s+(?:user|role|login)|grant)\s", statement):
        return []
    _, value, is_quoted = _value_at(data, start)
    if re.match(r"md5[\da-f]{32}$|SCRAM-SHA-|\*[\dA-F]{40}$", value):
        return []  # a hash
    is_secret = _may_be_secret(value) if is_quoted else looks_chosen(value)
    return _span(start, value) if is_secret else []


def _is_jumbled(value: str) -> bool:
    """Whether both cases and digits take turns in it more often than in a name such as `Mem2Reg`."""
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", value)
    is_one_word = re.search(r"[ /,;:=_-]", value) is None
    return is_one_word and not (value.islower() or value.isupper()) and len(pieces) >= max(4, len(value) / 3)


def supplied_password(data: bytes, start: int, _: int) -> Spans:
    """What follows a name less directly is often just another name, so it must look like a password."""
    before, value, is_quoted = _value_at(data, start)
    if not is_quoted:
        value = value.partition("}" if before.endswith(":-") else " ")[0]
    elif re.search(r""", ?["'][\w-]+["'], ?["']$""", before):
        return []  # the middle of a list, and not the arguments of a call
    return _span(start, value) if len(value) >= 8 and " " not in value and looks_chosen(value) else []


def named_key(data: bytes, start: int, _: int) -> Spans:
    value = _word_at(data, start, start + JUDGED_LENGTH)
    if not is_random(value):
        return []
    names = re.findall(r"[\w-]+", _text(data[max(start - _LONGEST_NAME, 0) : start]))
    name = next((name for name in reversed(names) if re.search(_KEY_NAMES + "$", name)), "")
    is_identifier = not name.isupper() and re.fullmatch(_IDENTIFIERS, value)
    if re.search(_HARMLESS_NAMES, name) or is_identifier or is_reference(value) or is_dummy(value):
        return []
    return _span(start, _word_at(data, start, len(data)))


def _word_at(data: bytes, start: int, limit: int) -> str:
    return next(re.compile(rb"[\w+/=.~-]*").finditer(data, start, limit))[0].decode().rstrip(".")


def _value_at(data: bytes, start: int) -> tuple[str, str, bool]:
    """What stands before the value on its line, the whole value, and whether it is in quotes."""
    before = _text(data[max(start - _LONGEST_NAME, 0) : start]).rpartition("\n")[2]
    line = re.compile(rb"[^\r\n\x00\x1c-\x1f\v\f]*").match(data, start, start + _LONGEST_VALUE)
    rest = _text(line[0] if line else b"")
    if quote := re.search(_QUOTE + "$", before):
        if before.count(quote[0]) % 2 == 0 and re.match(r"[+,.)\];%]", rest):
            return before, "", True  # this quote ends a text, as in `"password="+given`
        closing = re.escape(quote[0])
        quoted = re.match(rf"(?:{closing}{closing}(?!{closing})|(?!{closing})(?:\\.|.))*", rest)
        return before, quoted[0] if quoted else "", True
    return before, _unquoted(before, rest), False


def _unquoted(before: str, rest: str) -> str:
    if call := re.match(r"[\w.$:>*&!?-]*[(\[{<]", rest):
        is_closed = re.search(r"[)\]}>](?![A-Za-z0-9])", rest) or rest.rstrip()[-1] in "([{,"
        if not rest.startswith("</", call.end() - 1) and (is_closed or not re.search(r"\d", call[0])):
            return ""
    # It ends with the text or element around it, or where the next setting of a list starts.
    rest = re.split(r"""\\[nr"]|["'`](?![A-Za-z0-9])|</|<br|[;&,][A-Za-z_][\w ]*[=:]|[;,]\s| #""", rest, maxsplit=1)[0]
    word = re.split(r"\s|[，。；（）]", rest, maxsplit=1)[0]
    is_whole_line = re.fullmatch(r"[\s-]*[\w.-]+: +", before)
    if is_whole_line and not is_sentence(rest.strip()) and not re.search(r"[=:|(]", rest[len(word) :]):
        return rest.strip()  # YAML needs no quotes around a passphrase
    return word.rstrip(";,.)]}\\")


def _may_be_secret(value: str) -> bool:
    if len(value) < 6 or is_reference(value) or is_dummy(value) or (" " in value and is_sentence(value)):
        return False
    from relcon.scanning.lookalikes import is_lookalike  # few bundles come this far

    if is_lookalike(value):
        return False
    return value.isascii() or (re.search(r"^[!-~]{6}|\d", value) is not None and " " not in value)


def looks_chosen(value: str) -> bool:
    """Whether it passes for a password even where a name might just as well stand."""
    return _is_mixed(value) and not is_name(value) and _may_be_secret(value)


def _is_mixed(value: str) -> bool:
    return bool(re.search("[A-Za-z]", value) and re.search(r"\d|\w[!@#$%^&*+]\w", value))


def _text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _span(start: int, value: str) -> Spans:
    return [(start, start + len(value.encode(errors="surrogateescape")))]
