"""What a path in a manifest or a link leads to, with the same answer on every operating system."""

import posixpath
import re
from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

from relcon.release.inventory import CONTROL_FOLDER, Inventory, composed, folded


class Resolved(NamedTuple):
    path: str | None  # the file or folder that it names; with a fault, the one probably meant
    fault: str | None = None


class Paths:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory

    def resolve(self, written: str, folder: str = "") -> Resolved:
        """Follow a path from a folder of the bundle."""
        files, folders = self.inventory.files, self.inventory.folders
        if not folder and written in files and "\\" not in written:
            return Resolved(written)
        forward = composed(written).replace("\\", "/")
        path = posixpath.normpath(posixpath.join(folder, forward))
        path = "" if path == "." else path
        if re.match(r"/|~/|[A-Za-z]:", forward):
            return Resolved(self._namesake(path), "absolute")
        if path == ".." or path.startswith("../"):
            return Resolved(self._namesake(path), "outside")
        exists = path in folders or (path in files and not forward.endswith("/"))
        if "\\" in written:
            return Resolved(path if exists else self._by_folded.get(folded(path)) or self._namesake(path), "backslash")
        if exists:
            return Resolved(path)
        if fault := self._obstruction(path):
            return Resolved(None, fault)
        if (meant := self._by_folded.get(folded(path))) and meant != path:
            return Resolved(meant, "wrong_case")
        return Resolved(self._namesake(path), "missing")

    def below(self, folder: str) -> list[str]:
        """The files in a folder and in all below it, sorted."""
        if not folder:
            return self._sorted
        # "0" is the character after the slash.
        return self._sorted[bisect_left(self._sorted, folder + "/") : bisect_left(self._sorted, folder + "0")]

    def _obstruction(self, path: str) -> str | None:
        while path and path not in self._obstructions:
            path = path.rpartition("/")[0]
        return self._obstructions.get(path)

    def _namesake(self, path: str) -> str | None:
        return self._by_name.get(folded(path.rpartition("/")[2]))

    @cached_property
    def _sorted(self) -> list[str]:
        return list(self.inventory.files)

    @cached_property
    def _obstructions(self) -> dict[str, str]:
        faults = {"unsafe": "irregular", "clutter": "set_aside"}
        found = {oddity.path: faults[oddity.nature] for oddity in self.inventory.oddities if oddity.nature in faults}
        return {CONTROL_FOLDER: "set_aside"} | found

    @cached_property
    def _by_folded(self) -> dict[str, str]:
        return {folded(path): path for path in (*sorted(self.inventory.folders), *self.inventory.files)}

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {folded(path.rpartition("/")[2]): path for path in reversed(self.inventory.files)}
