"""Finds a page's code and the items of its lists in its visible text, by laying it out again with them marked."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate

from relcon.documents.doubts import Sight
from relcon.documents.formats.markup import visible_text

_OPENS, _CLOSES = "\ufdd0", "\ufdd1"  # Unicode keeps these for a program's own use
_TAG = r"(?is)<!--.*?-->|<(/?)(ul|ol|li)(\s[^<>]*+)?>(\s*+</li>)?"
_NUMBER = r"""(?i)\s(?:start|value)=["']?(-?\d{1,9})"""


def list_items(html: str) -> Iterator[tuple[int, str, int]]:
    """Where the words of each item start in the whole text, its marker, and its depth from 1."""
    numbers: list[int | None] = []  # for each open list, that of its next item; None where it has bullets

    def marked(tag: re.Match[str]) -> str:
        name, given = (tag[2] or "").lower(), re.search(_NUMBER, tag[3] or "")
        if tag[1] and name != "li":
            del numbers[-1:]
        elif name in ("ul", "ol"):
            numbers.append(None if name == "ul" else int(given[1]) if given else 1)
        elif name and not tag[1]:
            marker = "\u2022"
            if numbers and numbers[-1] is not None:
                number = int(given[1]) if given else numbers[-1]
                marker, numbers[-1] = f"{number}.", number + 1
            if not tag[4]:
                return f"{tag[0]}{_OPENS}{marker}:{len(numbers) or 1}{_CLOSES}"
        return tag[0]

    if _OPENS in html or _CLOSES in html or not re.search("(?i)<li", html):
        return
    added = 0
    text = Sight(visible_text(re.sub(_TAG, marked, html))).whole
    for item in re.finditer(rf"({_OPENS}([^:]++):(\d++){_CLOSES})\s*+", text):
        added += len(item[1])
        yield item.end() - added, item[2], int(item[3])


def code_spans(html: str) -> list[tuple[int, int]]:
    """Where the code elements of a page come to stand in the whole text."""
    marked, count = re.subn(r"(?i)<(?:code|pre|kbd|tt)(?:\s[^<>]*+)?>", rf"\g<0>{_OPENS}", html)
    if not count or _OPENS in html or _CLOSES in html:
        return []
    marked = re.sub(r"(?i)</(?:code|pre|kbd|tt)\s*>", rf"{_CLOSES}\g<0>", marked)
    spans, starts = [], []
    for signs_before, sign in enumerate(re.finditer(f"[{_OPENS}{_CLOSES}]", Sight(visible_text(marked)).whole)):
        if sign[0] == _OPENS:
            starts.append(sign.start() - signs_before)
        elif starts:
            spans.append((starts.pop(), sign.start() - signs_before))
    spans.sort(key=lambda span: (span[0], -span[1]))
    reach = accumulate((end for _, end in spans), max, initial=0)
    return [span for span, covered in zip(spans, reach, strict=False) if span[1] > covered]
