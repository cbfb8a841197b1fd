"""How a log spells the path of a file, and which files a tool call names."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias
from unicodedata import normalize

from relcon.mission.payloads import local_path, named_texts, readings_of

# What a plain path cannot hold: a control character, a backslash, a byte that is not UTF-8, and an encoded dot.
_UNSPELLABLE = re.compile(r"[\x00-\x1f\\\udc80-\udcff]|%(?=2[eE])")
_NAMES_A_FILE = re.compile(r"(path|\bfile|_file|file_?name|destination|\bdest|\bdst)s?$", re.IGNORECASE)
_NAMES_AN_ORIGIN = ("source", "src")
# The headers of `apply_patch`, of a unified diff, and of what git writes for a rename, a mode or a binary file.
_PATCH_HEADER = re.compile(
    r"^(?:\*\*\* (?:(?:Add|Update|Delete) File|Move to):|rename from|rename to) +(?P<plain>.*\S)"
    r"|^--- ([^\t\n]+).*\n\+\+\+ ([^\t\n]+).*\n@@"
    r'|^diff --git ("?a/.{1,4096}?) ("?b/.+)',
    re.MULTILINE,
)

# Whether the repository with this top is known not to be the one that the work was dispatched in.
IsForeign: TypeAlias = Callable[[str], bool]


def spelt(path: bytes) -> str:
    """With accents composed, as they are typed. A file called NONE must not read as an empty list."""
    text = normalize("NFC", path.decode(errors="surrogateescape"))
    text = _UNSPELLABLE.sub(lambda found: f"%{found[0].encode(errors='surrogateescape')[0]:02X}", text)
    return "%4EONE" if text == "NONE" else text


def written_paths(
    tool: str | None, arguments: Mapping[str, Any], cwd: str | None, workdir: str, is_foreign: IsForeign | None
) -> list[str]:
    """Where the arguments really lead, from the top of the tree. A path outside it stays absolute."""
    here = os.path.realpath(cwd or os.curdir)
    found = set()
    for text in _files_named((tool or "").lower(), arguments):
        if (path := local_path(os.path.expanduser(text))) is None:
            found.add(text)
            continue
        for real in readings_of(path, here):
            top = _likely_tree(real, workdir, here) if is_foreign is None else _dispatched_tree(real, is_foreign)
            found.add((real if top is None else os.path.relpath(real, top)).replace(os.sep, "/"))
    return sorted({spelt(os.fsencode(place)) for place in found})


def _files_named(tool: str, arguments: Mapping[str, Any]) -> list[str]:
    # How an editor such as `str_replace_based_edit_tool` reads. Any other tool would ignore the argument, and write.
    if arguments.get("command") == "view" and re.search("editor|edit_tool", tool):
        return []
    texts = [(name, text) for name, text in named_texts("", dict(arguments)) if text]
    origins = _NAMES_AN_ORIGIN if re.search("move|rename", tool) else ()
    named = [text for name, text in texts if _NAMES_A_FILE.search(name) or name in origins]
    if "patch" in tool:
        # A diff for a named file may call it anything. An order such as `*** Update File:` is obeyed in any case.
        return named + [path for _, text in texts for path in _files_patched(text, only_orders=bool(named))]
    return named or [text for name, text in texts if "file" in tool and name in ("name", "target")]


def _files_patched(patch: str, only_orders: bool) -> Iterator[str]:
    for header in _PATCH_HEADER.finditer(patch.replace("\r\n", "\n")):
        for name in filter(None, [header["plain"]] if only_orders else header.groups()):
            if name.startswith('"'):  # git writes an odd name as a string of C
                unescaped = os.fsencode(name[1:-1]).decode("unicode_escape", "replace")
                name = os.fsdecode(unescaped.encode("latin-1", "replace"))
            if name != "/dev/null":
                yield name if header["plain"] else re.sub("^[ab]/", "", name)


def _dispatched_tree(real: str, is_foreign: IsForeign) -> str | None:
    """The nearest repository around the file that is not another project's, or a submodule."""
    top = _top_of(os.path.dirname(real))
    while top is not None and is_foreign(top):
        top = None if top == os.path.dirname(top) else _top_of(os.path.dirname(top))
    return top


def _likely_tree(real: str, workdir: str, here: str) -> str | None:
    """With no head to know it by, it is the one that the mission was opened in, or else the one that holds the file."""
    missions, own = _top_of(workdir), _top_of(os.path.dirname(real))
    if own is not None and (missions is None or _is_linked_worktree(own)):
        tops = [own]
    else:
        tops = [missions or workdir, _top_of(here) or here]
    return next((top for top in tops if real.startswith(os.path.join(top, ""))), None)


def _top_of(folder: str) -> str | None:
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return folder


def _is_linked_worktree(top: str) -> bool:
    try:
        with open(os.path.join(top, ".git"), "rb") as file:
            return b"/worktrees/" in file.readline()
    except OSError:
        return False
