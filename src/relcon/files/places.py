"""Whether one path lies in another, whatever names they go by."""

from __future__ import annotations

import os


def lies_in(path: str, place: str) -> bool:
    """Whether `path` is or lies below `place`, as written or once its links are resolved. It need not exist."""
    # Identities, not names: links, bind mounts and file systems that ignore case give one folder many names.
    wanted = _identity(place)
    for above in map(os.path.realpath, (path, os.path.dirname(path))):
        while wanted:
            if _identity(above) == wanted:
                return True
            if above == (above := os.path.dirname(above)):
                break
    return False


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
