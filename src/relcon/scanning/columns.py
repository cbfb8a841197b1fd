"""Passwords below a heading or beside a key such as `password`, in CSV, a Markdown table or the text of a document."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from relcon.scanning.assignments import PASSWORD_NAMES, Spans, looks_chosen, looks_drawn

HEADING = rf"""({PASSWORD_NAMES}|\b(?i:pwd?|pswd))"? *[,;\t|\r\n\x1e\x1f]"""
# A table of results has `pass` in every row, so the search stops only at one that follows a login's heading.
PASS_HEADING = r"""(?i:user|name|login|mail|account|host)[" ]*[,;\t|\x1f][" ]*((?i:pass))"? *[,;\t|\r\n\x1e\x1f]"""
_LOGIN_HEADING = rb"(?i)user|login|mail|account"

_LINE = rb"[^\n]*\n?"
_MARKED_ROW = rb"[^\x1d\x1e]*\x1e?"  # in the text of a document, where a cell may have several lines
_LONGEST_HEADING = 4096
_LONGEST_KEY = 200
_TITLE_LINES = 4


def passwords_in_table(data: bytes, start: int, end: int) -> Spans:
    return _password_beside(data, start, end) or passwords_below(data, start, end)


def _password_beside(data: bytes, start: int, end: int) -> Spans:
    """In a row of settings, such as `db_password,VALUE`. A row of headings looks alike, so the value must tell."""
    value = re.compile(rb'"?([,;\t])(?:"([^\s"]{6,200})"|([^\s",;]{6,200}))(?:\1|\r?\n|\Z)').match(data, end)
    if not value:
        return []
    key = data[max(start - _LONGEST_KEY, 0) : start].rpartition(b"\n")[2]
    if not re.fullmatch(rb'(?:[\w."-]*%b){0,2}"?[\w./-]*' % value[1], key):
        return []
    span = value.span(2 if value[2] else 3)
    text, headings = data[slice(*span)].decode(errors="replace"), data[:_LONGEST_KEY].partition(b"\n")[0]
    above = headings.split(value[1])[key.count(value[1]) + 1 :][:1]
    is_setting = any(one.strip(b'" \r').lower() == b"value" for one in above) and end - start > len("pswd")
    return [span] if looks_drawn(text) or (is_setting and looks_chosen(text)) else []


def _is_short_password(value: str, has_login: bool) -> bool:
    """Below a heading that may also be that of results, steps or folders."""
    if not looks_chosen(value):
        return False
    from relcon.scanning.lookalikes import is_step_or_folder

    is_word = re.fullmatch(r"[^\W\d][^\s/]{7,}", value) is not None and not is_step_or_folder(value)
    return looks_drawn(value) or (has_login and is_word)


def passwords_below(data: bytes, start: int, end: int) -> Spans:
    window = max(start - _LONGEST_HEADING, 0)
    is_marked = data.rfind(b"\x1e", window, start) > data.rfind(b"\x1d", window, start)
    row_end, rows = (b"\x1e", re.compile(_MARKED_ROW)) if is_marked else (b"\n", re.compile(_LINE))
    line_start = max(data.rfind(row_end, window, start) + 1, window)
    heading = next(rows.finditer(data, line_start, end + _LONGEST_HEADING))
    if len(heading[0]) > _LONGEST_HEADING or not _starts_a_table(data, heading):
        return []
    delimiter = b"\x1f" if is_marked else max((b"|", b"\t", b";", b","), key=heading[0].count)
    headings = _cells(data, heading, delimiter)
    column = next((index for index, (_, cell_end) in enumerate(headings) if cell_end == end), None)
    if column is None or data[slice(*headings[column])].count(b" ") > 2 or (len(headings) == 1 and line_start):
        return []
    is_secret: Callable[[str], bool] = looks_chosen
    if data[start:end].lower() in (b"pass", b"pw", b"pswd"):
        is_secret = partial(_is_short_password, has_login=re.search(_LOGIN_HEADING, heading[0]) is not None)
    found: Spans = []
    for line in rows.finditer(data, heading.end()):
        cells = _cells(data, line, delimiter)
        if not line[0].strip():
            break
        if len(cells) == len(headings) and is_secret(data[slice(*cells[column])].decode(errors="replace")):
            found.append(cells[column])
    return found


def top_of(head: bytes) -> bytes:
    """The first lines of a file, among which a heading is looked for."""
    return b"".join(line + b"\n" for line in head[: 2 * _LONGEST_HEADING].split(b"\n")[:-1][: _TITLE_LINES + 1])


def _starts_a_table(data: bytes, line: re.Match[bytes]) -> bool:
    is_ruled_off = re.compile(rb"[ |:]*---").match(data, line.end()) is not None and b"|" in line[0]
    if is_ruled_off or data.endswith(b"\x1c\x1e", 0, line.start()):
        return True
    is_at_top = line.start() < _LONGEST_HEADING and data.count(b"\n", 0, line.start()) <= _TITLE_LINES
    return is_at_top and re.search(rb"['={}]|\w\(|^\s*(?:#|//|from |import )", line[0]) is None  # and is not code


def _cells(data: bytes, line: re.Match[bytes], delimiter: bytes) -> Spans:
    """Without the quotes and spaces around each."""
    ends = re.escape(delimiter) + rb"\x1e"
    cell = re.compile(rb' *(?:"((?:[^"]|"")*+)"|`([^`]*)`|([^%b]*)) *(%b)?' % (ends, re.escape(delimiter)))
    spans = []
    for found in cell.finditer(data, *line.span()):
        group = next(group for group in (1, 2, 3) if found[group] is not None)
        spans.append((found.start(group), found.start(group) + len(found[group].rstrip())))
        if not found[4]:
            break
    return spans
