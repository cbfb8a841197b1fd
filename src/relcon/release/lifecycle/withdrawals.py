"""Finds the words of a withdrawn claim, whatever their case, spacing, punctuation or emphasis.

A manifest keeps only a fingerprint of those words. It is published too, and must not be the place that shows them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

from relcon.documents.document import Document
from relcon.documents.reader import format_of, read_document
from relcon.facts.release import Echo, Withdrawal
from relcon.model.errors import InputError, LimitError
from relcon.model.location import Location
from relcon.model.node import present
from relcon.release.accounting.scope import pages_of, prose_in

if TYPE_CHECKING:
    from relcon.release.observation import Observation


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", normalize("NFKC", text).casefold())


def fingerprint(text: str) -> dict[str, Any] | None:
    """The fields of a Withdrawal for these words, or None if there are none."""
    letters = _letters(text)
    digest = sha256(letters.encode()).hexdigest()
    return {"begins": letters[:3], "length": len(letters), "sha256": digest} if letters else None


def observe_echoes(bundle: Observation) -> None:
    withdrawals = [each for each in Withdrawal.all(bundle.graph) if each.begins and each.length and each.sha256]
    pages = {*pages_of(bundle), *prose_in(bundle.inventory)}  # whatever their names end in
    for path in bundle.inventory.files:
        if not (format_of(path) or path in pages) or (bundle.manifest and path == bundle.manifest.path):
            continue
        try:
            found = list(_echoes(read_document(bundle.inventory.read(path), path), withdrawals))
        except (InputError, LimitError):
            continue  # reported as unreadable when the file was first inspected
        finally:
            bundle.inventory.kept.pop(path, None)  # one document in memory at a time
        for withdrawal, location in found:
            bundle.add_fact(Echo.add, path, location, withdrawal=withdrawal)


def _echoes(document: Document, withdrawals: list[Withdrawal]) -> Iterator[tuple[Withdrawal, Location]]:
    """The first place of each. The text as written is searched too, since it holds captions and alternative text."""
    views: list[tuple[str, Callable[..., Location]]] = [(document.text, document.location)]
    if document.possible is not None:
        views.append((document.possible.text, document.possible.location))
    if document.source is not None:
        views.append((document.source.text, document.source.location))
    views += [(text, lambda _start, _end, at=at: at) for text, at in document.hidden]
    for text, location in views:
        letters, unseen = _letters(text), []
        for withdrawal in withdrawals:
            if (start := _find(letters, withdrawal)) < 0:
                unseen.append(withdrawal)
            else:
                yield (
                    withdrawal,
                    location(_offset(text, start), _offset(text, start + present(withdrawal.length) - 1) + 1),
                )
        withdrawals = unseen


def _find(letters: str, withdrawal: Withdrawal) -> int:
    start, length = -1, present(withdrawal.length)
    while (start := letters.find(present(withdrawal.begins), start + 1)) >= 0:
        if sha256(letters[start : start + length].encode()).hexdigest() == withdrawal.sha256:
            break
    return start


def _offset(text: str, index: int) -> int:
    """Where in the text its letter of that index stands."""
    for word in re.finditer(r"\S{1,1000}", text):
        if index < (count := len(_letters(word[0]))):
            return word.start() + next(end for end in range(len(word[0])) if len(_letters(word[0][: end + 1])) > index)
        index -= count
    return len(text)
