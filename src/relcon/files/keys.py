"""Holds a mapping of a settings file to the keys that it may have."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from relcon.files.structured import Keys, Tree
from relcon.model.errors import InputError, did_you_mean


def refuse_unknown_keys(tree: Tree, keys: Keys, written: Iterable[str], known: Collection[str]) -> None:
    """`written` are those of the mapping at `keys`."""
    for name in written:
        if name not in known:
            hint = did_you_mean(name, known) or f"; the keys are {', '.join(known)}"
            raise InputError(f"unknown key `{name}`{hint}", tree.locate((*keys, name)))
