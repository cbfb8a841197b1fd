"""Where signed files lie in a bundle, and what must lie outside it."""

from __future__ import annotations

import os
from collections.abc import Iterable

from relcon.files.places import lies_in
from relcon.model.errors import InputError, UsageError
from relcon.model.location import Location
from relcon.release.inventory import CONTROL_FOLDER, Inventory

SEAL = f"{CONTROL_FOLDER}/seal.json"
APPROVALS = f"{CONTROL_FOLDER}/approvals"


def empty_folders(inventory: Inventory) -> list[str]:
    return sorted(inventory.folders - {path.rpartition("/")[0] for path in (*inventory.files, *inventory.folders)})


def approval_paths(inventory: Inventory) -> list[str]:
    return [path for path in inventory.control if path.rpartition("/")[0] == APPROVALS and path.endswith(".json")]


def demand_folder(path: str) -> None:
    if not os.path.isdir(path):
        raise InputError("this step takes the bundle's folder, not a file; unpack an archive first", Location(path))


def refuse_inside(root: str, paths: Iterable[str], why: str) -> None:
    for path in paths:
        if lies_in(path, root):
            raise UsageError(f"this is inside the bundle; {why}", Location(path))
