"""Measures what an actor says that it has read, run or seen."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from hashlib import file_digest
from typing import Any, TypeAlias

from relcon.mission.lines import digest_of_bytes
from relcon.model.errors import InputError, UsageError
from relcon.model.location import Location

Command: TypeAlias = str | Sequence[str | os.PathLike[str]]

_QUOTED = r"""(?s)\\.|'[^']*'|"(?:\\.|[^"\\])*\""""


def measured(seen: object, top: str) -> dict[str, Any]:
    """The digest and size of some bytes, or of a file. A relative path starts from the top of the tree."""
    if isinstance(seen, bytes):
        return {"digest": digest_of_bytes(seen), "bytes": len(seen)}
    if not isinstance(seen, str | os.PathLike):
        raise UsageError("evidence is the path of a file, or bytes")
    if not os.path.isfile(path := os.path.join(top, seen)):
        raise InputError("there is no such file", Location(path))
    try:
        with open(path, "rb") as file:
            digest = file_digest(file, "sha256").hexdigest()
            return {"digest": f"sha256:{digest}", "bytes": os.fstat(file.fileno()).st_size}
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", Location(path)) from None


def words_of(command: Command) -> list[str]:
    """Text is split as a shell would, and no shell runs it."""
    try:
        words = shlex.split(command) if isinstance(command, str) else [os.fspath(word) for word in command]
    except (TypeError, ValueError) as error:
        raise UsageError(f"a command is text or a list of words: {error}") from None
    if not words:
        raise UsageError("the command is empty")
    if isinstance(command, str) and (found := re.search(r"[&|;<>]+|\n", re.sub(_QUOTED, "", command.strip()))):
        # As arguments of the first program, the checks after it would silently not run.
        operator = "a new line" if found[0] == "\n" else f"`{found[0]}`"
        raise UsageError(f"no shell runs the command, so {operator} means nothing; use `sh -c '...'`")
    return words


def outcome_of(words: Sequence[str], top: str) -> tuple[dict[str, Any], bytes]:
    """Runs a check at the top of the tree. Gives what a work_evidence says of it, and its output."""
    try:
        done = subprocess.run(
            words, cwd=top, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot run `{shlex.join(words)}`: {getattr(error, 'strerror', error)}") from None
    return measured(done.stdout, top) | {"result": "fail" if done.returncode else "pass"}, done.stdout
