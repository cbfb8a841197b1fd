"""Writes a result to a file: whole or not at all, and never over or into what was checked."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress

from relcon.model.errors import OutputError, UsageError
from relcon.model.location import Location
from relcon.model.options import Options

_MANIFEST_ENDINGS = (".yaml", ".yml", ".json")


def refuse_inputs(output: str, paths: Sequence[str], options: Options) -> None:
    """Raise unless `output` lies outside all that a run reads. Call it before the run, to fail early."""
    if not output:
        raise UsageError("--output was given as empty text")
    if os.path.isdir(output):
        raise UsageError("--output names a file, and this is a folder", Location(output))
    # Identities, not names: links, bind mounts and file systems that ignore case give one folder many names.
    places = _identities_above(os.path.realpath(output))
    places |= _identities_above(os.path.realpath(os.path.dirname(output)))
    bundles = [_folder_read_for(path) for path in paths]
    for source in filter(None, (*bundles, options.policy, options.trust, options.key, options.trace)):
        if _identity(source) in places:
            cause = f"lies inside {source}, which is being checked" if os.path.isdir(source) else "is an input"
            raise UsageError(f"this output {cause}; write it somewhere else", Location(output))
    is_source = output.endswith((".rules", ".ttl")) and os.path.exists(output)
    if is_source and options.profile and _identity(options.profile) in places:
        raise UsageError("this output is a file of the profile; write it somewhere else", Location(output))


def _folder_read_for(path: str) -> str:
    """A manifest stands for the folder that holds it."""
    is_manifest = path.lower().endswith(_MANIFEST_ENDINGS) and os.path.isfile(path)
    return os.path.dirname(path) or "." if is_manifest else path


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _identities_above(path: str) -> set[tuple[int, int]]:
    found = {_identity(path)}
    while path != (path := os.path.dirname(path)):
        found.add(_identity(path))
    return {identity for identity in found if identity}


def write_whole(path: str, pieces: Iterable[bytes]) -> None:
    """The file appears only when it is complete, in folders made as needed. A device or pipe is written directly."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as file:
                file.writelines(pieces)
        else:
            _replace(os.path.realpath(path), pieces)
    except OSError as error:
        raise OutputError(f"cannot be written: {error.strerror}", Location(path)) from None


def _replace(path: str, pieces: Iterable[bytes]) -> None:
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    partial = os.path.join(folder, f".relcon-{os.urandom(8).hex()}.partial")
    try:
        with open(partial, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(partial, stat.S_IMODE(os.stat(path).st_mode))
            file.writelines(pieces)
        os.replace(partial, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(partial)
