"""The edges of a draft: from each document to the data of its figures, and those that an RO-Crate states."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from relcon.model.errors import InputError, LimitError
from relcon.release.checksums.crates import Crate, crates_in
from relcon.release.drafting.artifacts import Draft
from relcon.release.paths import Paths


class Described(NamedTuple):
    files: set[str]
    edges: list[tuple[str, str]]  # a file, and one that it was made from


def described_by_crates(paths: Paths) -> Described:
    def files_at(path: str) -> list[str]:
        return [path] if path in paths.inventory.files else paths.below(path)

    found = Described(set(), [])
    for metadata in crates_in(paths.inventory):
        with suppress(InputError, LimitError):  # `check` says what is wrong with it
            crate = Crate(paths.inventory, metadata)
            found.files.update(path for entity in crate.entities.values() if (path := crate.path_of(entity)))
            for made, used in crate.lineage():
                found.edges.extend((one, other) for one in files_at(made) for other in files_at(used))
    return found


def inputs_of(drafts: list[Draft], edges: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """By id, in the order of the draft. An edge that would close a cycle, as an update in place does, is left out."""
    position = {draft.path: index for index, draft in enumerate(drafts)}

    def covering(path: str) -> int | None:
        while path not in position and "/" in path.rstrip("/"):
            path = path.rstrip("/").rpartition("/")[0] + "/"
        return position.get(path)

    inputs: dict[int, set[int]] = {}
    for made, used in ((covering(one), covering(other)) for one, other in edges):
        if made is not None and used is not None and made != used:
            inputs.setdefault(made, set()).add(used)
    while True:
        try:
            TopologicalSorter(inputs).prepare()
            return {drafts[made].id: [drafts[one].id for one in sorted(used)] for made, used in inputs.items()}
        except CycleError as error:
            source, dependent, *_ = error.args[1]
            inputs[dependent].remove(source)
