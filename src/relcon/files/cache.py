"""The user's cache of compiled code. It is optional: any trouble with it means compiling again."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from hashlib import sha256

from relcon.files.writing import replace_whole

_ENTRIES_KEPT = 200  # of each kind


def read_cached(kind: str, key: bytes) -> bytes | None:
    with suppress(OSError):
        path = _entry_path(kind, key)
        with open(path, "rb", buffering=0) as file:
            # An entry is code, so it runs only if no one else could have written it.
            if _is_private(os.fstat(file.fileno())) and _is_private(os.stat(os.path.dirname(path))):
                checksum, body = file.read(32), file.read()
                if sha256(body).digest() == checksum:
                    return body
    return None


def write_cached(kind: str, key: bytes, body: bytes) -> None:
    with suppress(OSError):
        path = _entry_path(kind, key)
        directory = os.path.dirname(path)
        os.makedirs(directory, mode=0o700, exist_ok=True)
        if _is_private(os.stat(directory)):
            replace_whole(path, [sha256(body).digest(), body], 0o600, durable=False)
            for stale in sorted(os.scandir(directory), key=lambda entry: -entry.stat().st_mtime)[_ENTRIES_KEPT:]:
                os.unlink(stale)


def _is_private(status: os.stat_result) -> bool:
    return sys.platform == "win32" or (status.st_uid == os.geteuid() and not status.st_mode & 0o022)


def _entry_path(kind: str, key: bytes) -> str:
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    if not os.path.isabs(home):
        raise FileNotFoundError("there is no home folder")
    return os.path.join(home, "relcon", kind, sha256(key).hexdigest())
