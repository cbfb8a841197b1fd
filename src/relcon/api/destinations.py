"""Writes a result to a file: whole or not at all, and never over or into what was checked."""

from __future__ import annotations

import os
from collections.abc import Sequence

from relcon.api.kinds import settled
from relcon.files.places import lies_in
from relcon.model.errors import UsageError
from relcon.model.location import Location
from relcon.model.options import Options

_MANIFEST_ENDINGS = (".yaml", ".yml", ".json")


def refuse_inputs(output: str, paths: Sequence[str], options: Options) -> None:
    """Raise unless `output` lies outside all that a run reads. Call it before the run, to fail early."""
    if not output:
        raise UsageError("--output was given as empty text")
    if os.path.isdir(output):
        raise UsageError("--output names a file, and this is a folder", Location(output))
    are_files = options.shapes or settled(options).read_as is not None
    bundles = [*paths, *options.shapes] if are_files else [_folder_read_for(path) for path in paths]
    for source in filter(None, (*bundles, options.policy, options.trust, options.key, options.trace)):
        if lies_in(output, source):
            cause = f"lies inside {source}, which is being checked" if os.path.isdir(source) else "is an input"
            raise UsageError(f"this output {cause}; write it somewhere else", Location(output))
    is_source = output.endswith((".rules", ".ttl")) and os.path.exists(output)
    if is_source and options.profile and lies_in(output, options.profile):
        raise UsageError("this output is a file of the profile; write it somewhere else", Location(output))


def _folder_read_for(path: str) -> str:
    """A manifest stands for the folder that holds it."""
    is_manifest = path.lower().endswith(_MANIFEST_ENDINGS) and os.path.isfile(path)
    return os.path.dirname(path) or "." if is_manifest else path
