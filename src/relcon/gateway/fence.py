"""Finds an argument that leads to the mission's own files, whose keys would let an agent approve its own calls."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from relcon.mission.payloads import named_texts, readings_of

_PATH_LENGTH = 4096
# With no `/` in it, a text is taken for a path only under such a name. Any other may be a word like the folder's name.
_NAMES_A_PATH = re.compile(
    r"(path|\bfile|_file|file_?name|dir|directory|folder|cwd|source|destination)s?$", re.IGNORECASE
)
_COMMANDS = ("command", "cmd")
_SHELL_WORD = re.compile(r"""[^\s"'`;|&<>()=]+""")


class _Path(NamedTuple):
    text: str
    is_bare: bool = False  # a word of a command with no `/`, which is a path only if there is such a file


class Fence:
    def __init__(self, paths: Iterable[str]) -> None:
        self._closed = tuple(os.path.realpath(path) + os.sep for path in paths)

    def crossed_by(self, arguments: Mapping[str, Any], known_paths: Collection[str], cwd: str | None) -> str | None:
        """The name of the first such argument. `known_paths` are those that a grant limits by `under`."""
        for name, value in arguments.items() if self._closed else ():
            if any(self._is_closed(path, cwd) for path in set(_paths_in(name, value, name in known_paths))):
                return name
        return None

    def _is_closed(self, path: _Path, cwd: str | None) -> bool:
        if path.is_bare and not os.path.lexists(os.path.join(cwd or "", path.text)):
            return False
        for real in readings_of(path.text, cwd):
            # A mission in the folder `run` must not stop `npm run build`.
            is_namesake = path.is_bare and real + os.sep in self._closed and os.path.isdir(real)
            if (real + os.sep).startswith(self._closed) and not is_namesake:
                return True
        return False


def _paths_in(argument: str, given: Any, is_path: bool) -> Iterator[_Path]:
    for name, value in named_texts(argument, given):
        if "\0" in value:
            continue
        if name in _COMMANDS:
            yield from (_Path(os.path.expanduser(word), "/" not in word) for word in _SHELL_WORD.findall(value))
        elif value[:5].lower() == "file:":
            yield _Path(path_of_address(value))
        elif is_path or _NAMES_A_PATH.search(name) or ("/" in value and len(value) < _PATH_LENGTH):
            yield _Path(os.path.expanduser(value))


def path_of_address(address: str) -> str:
    try:
        return unquote(urlsplit(address).path).replace("\0", "")
    except ValueError:
        return address
