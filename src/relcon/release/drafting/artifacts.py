"""Guesses what each file of a folder is, from its name."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from relcon.documents.reader import format_of
from relcon.release.accounting.scope import is_prose
from relcon.release.paths import Paths

SOURCE_TYPES = ("evidence", "ledger")
PAGE_TYPES = ("report", "certificate")

_FILES_LISTED_SINGLY = 200  # a folder with more, all of one type, is one artifact


class Draft(NamedTuple):
    id: str
    type: str
    path: str  # a folder's ends with a slash


def draft_artifacts(paths: Paths, types: dict[str, str], apart: Set[str] = frozenset()) -> list[Draft]:
    """`types` has the type of each file to list. Those `apart` are never merged into their folder."""
    entries, covered = {}, set()
    for folder in sorted(paths.inventory.folders - {""}):
        files = [path for path in paths.below(folder) if path in types]
        if files and files[0] not in covered and len(found := {types[path] for path in files}) == 1:
            (kind,) = found
            if (kind == "asset" or len(files) > _FILES_LISTED_SINGLY) and apart.isdisjoint(files):
                entries[folder + "/"] = kind
                covered.update(files)
    entries |= {path: kind for path, kind in types.items() if path not in covered}
    ordered = sorted(
        entries, key=lambda path: ((*SOURCE_TYPES, "certificate", "report", "asset").index(entries[path]), path)
    )
    return [Draft(name, entries[path], path) for path, name in zip(ordered, _ids(ordered), strict=True)]


def type_of(path: str) -> str:
    kind, name = format_of(path), posixpath.basename(path).lower()
    if (
        kind in (None, "svg")
        or name.startswith(("license", "licence", "requirements", "ro-crate-"))
        or name.endswith(".log")
    ):
        return "asset"
    if "certificate" in name or "证书" in name:
        return "certificate"
    if is_prose(path):
        return "report"
    return "ledger" if "ledger" in name or "账本" in name else "evidence"


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")


def _ids(paths: list[str]) -> Iterator[str]:
    """Each file's own name where that is unique, and else its whole path."""
    stems = [slug(posixpath.splitext(posixpath.basename(path.rstrip("/")))[0]) for path in paths]
    uses = Counter(stems)
    return numbered(stem if stem and uses[stem] == 1 else slug(path) for stem, path in zip(stems, paths, strict=True))


def numbered(names: Iterable[str]) -> Iterator[str]:
    """The names, made distinct. A slug holds no underscore, so a numbered one cannot meet another."""
    uses: Counter[str] = Counter()
    for name in names:
        uses[name] += 1
        yield (name or "file") + (f"_{uses[name]}" if uses[name] > 1 or not name else "")
