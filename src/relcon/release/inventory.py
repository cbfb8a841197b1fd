"""What a bundle's folder holds: its files with their digests, and every entry that is not an ordinary file.

No link is followed. Whatever is parsed comes from `read` or `digest_all`, so it is the bytes that were hashed.
"""

import os
from collections.abc import Iterable, Mapping
from hashlib import sha256
from operator import attrgetter, itemgetter
from stat import S_ISDIR, S_ISREG
from typing import NamedTuple, TypeVar
from unicodedata import normalize

from relcon.files.text import changed_meanwhile
from relcon.model.errors import InputError, LimitError
from relcon.model.limits import LIMITS
from relcon.model.location import Location
from relcon.release.clutter import CLUTTER_FILE_STARTS, is_a_tools_own, is_always_clutter
from relcon.release.hashing import Hasher, Inspector, Progress, read_regular
from relcon.scanning.disclosure import Disclosure, Scanner

CONTROL_FOLDER = ".relcon"

T = TypeVar("T")


class Oddity(NamedTuple):
    path: str
    nature: str  # clutter, unsafe or collision
    detail: str | None = None


def composed(path: str) -> str:
    return path if path.isascii() else normalize("NFC", path)


def folded(path: str) -> str:
    """Equal for two paths that some file system takes for one."""
    return path.lower() if path.isascii() else normalize("NFC", normalize("NFD", path).casefold())


def _are_plain(names: list[str]) -> bool:
    """Whether no file of a folder can be clutter, spelt another way or taken for another, as in most folders."""
    joined = "/" + "/".join(names)
    if not joined.isascii() or any(f"/{start}" in joined for start in CLUTTER_FILE_STARTS):
        return False
    return joined.islower() or len(set(joined.lower().split("/"))) > len(names)


class Inventory:
    """The entries below `root`. Paths are relative, with forward slashes, in composed Unicode form."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.files: dict[str, str] = {}  # sorted; each path with its spelling on disk
        self.control: dict[str, str] = {}  # the same for the files in `.relcon/`, which are no part of the content
        self.folders: set[str] = {""}
        self.oddities: list[Oddity] = []
        self.digests: dict[str, str] = {}  # of the files read so far; all of `files` after `digest_all`
        self.kept: dict[str, bytes] = {}  # what `read` has given
        self.secret_names: list[Disclosure] = []  # the entries left out for their names, each with its name masked
        self.tool_folders: dict[str, str] = {}  # the clutter that a release may claim, with its spelling on disk
        self._walk([("", "")])

    def admit(self, paths: Iterable[str]) -> None:
        """Take these of `tool_folders` as content after all, with all that they hold."""
        admitted = {path: self.tool_folders.pop(path) for path in list(paths)}
        if not admitted:
            return
        self.oddities = [oddity for oddity in self.oddities if oddity.path not in admitted]
        pending = []
        for path, on_disk in admitted.items():
            mode = os.lstat(os.path.join(self.root, on_disk)).st_mode
            if S_ISDIR(mode):
                self.folders.add(path)
                pending.append((path + "/", on_disk + "/"))
            elif S_ISREG(mode):
                self.files[path] = on_disk
            else:
                self.oddities.append(Oddity(path, "unsafe", "a symbolic link or a special file"))
        self._walk(pending, is_claimed=True)

    def _walk(self, pending: list[tuple[str, str]], is_claimed: bool = False) -> None:
        while pending:
            prefix, disk_prefix = pending.pop()
            is_control = prefix.startswith(CONTROL_FOLDER + "/")
            files = self.control if is_control else self.files
            seen: dict[str, str] = {}
            entries = self._entries(disk_prefix)
            if prefix == disk_prefix and _are_plain([entry.name for entry in entries]):
                paths = [prefix + entry.name for entry in entries if entry.is_file(follow_symlinks=False)]
                files.update(zip(paths, paths, strict=True))
                entries = (
                    [entry for entry in entries if prefix + entry.name not in files]
                    if len(paths) < len(entries)
                    else []
                )
            for entry in entries:
                name = entry.name
                path = prefix + composed(name)
                if not name.isascii() and (printable := name.encode(errors="replace").decode()) != name:
                    self.oddities.append(Oddity(prefix + printable, "unsafe", "a name that is not valid Unicode"))
                    continue
                is_file = entry.is_file(follow_symlinks=False)
                if not is_file or name.startswith(CLUTTER_FILE_STARTS):
                    if is_always_clutter(entry):
                        self.oddities.append(Oddity(path, "clutter"))
                        continue
                    if not (is_claimed or is_control or path == CONTROL_FOLDER) and is_a_tools_own(entry):
                        self.oddities.append(Oddity(path, "clutter", "made by a tool"))
                        self.tool_folders[path] = disk_prefix + name
                        continue
                if (first := seen.setdefault(folded(name), name)) is not name:
                    self.oddities.append(Oddity(path, "collision", prefix + first))
                    if path in files or path in self.folders:
                        continue
                if is_file:
                    files[path] = disk_prefix + name
                elif entry.is_dir(follow_symlinks=False):
                    pending.append((path + "/", f"{disk_prefix}{name}/"))
                    if not is_control and path != CONTROL_FOLDER:
                        self.folders.add(path)
                else:
                    detail = "a symbolic link" if entry.is_symlink() else "a special file"
                    self.oddities.append(Oddity(path, "unsafe", detail))
            if len(self.files) + len(self.control) + len(self.folders) > LIMITS.files:
                raise LimitError(f"holds more than {LIMITS.files:,} files, which is the limit", Location(self.root))
        self.files = dict(sorted(self.files.items(), key=itemgetter(0)))
        self.control = dict(sorted(self.control.items()))
        self._leave_out_secret_names()
        self._last_letters = {last.lower() for last in {path[-3:] for path in self.files}}

    def _leave_out_secret_names(self) -> None:
        """Paths are printed, sealed and exported, so one that holds a credential must not get that far."""
        scanner = Scanner()
        for path in scanner.sensitive_names([*self.files, *self.control, *sorted(self.folders)]):
            self.files.pop(path, None)
            self.control.pop(path, None)
            self.folders.discard(path)
            if not scanner.scan_name(path.rpartition("/")[0]):  # or its folder stands for it
                masked = scanner.mask(path)
                self.oddities.append(Oddity(masked, "unsafe", "named with a credential"))
                self.secret_names.append(scanner.scan_name(path)[0]._replace(location=Location(masked)))

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(os.path.join(self.root, folder)) as entries:
                return sorted(entries, key=attrgetter("name"))
        except OSError as error:
            raise InputError(f"cannot be listed: {error.strerror}", Location(folder or self.root)) from None

    def disk_path(self, path: str) -> str:
        return os.path.join(self.root, self.files.get(path) or self.control[path])

    def read(self, path: str) -> bytes:
        """The bytes of a content or control file. They are kept, and are the ones that its digest stands for."""
        if path not in self.kept:
            data = read_regular(self.disk_path(path), path)
            if path in self.files:
                digest = sha256(data).hexdigest()
                if self.digests.setdefault(path, digest) != digest:
                    raise changed_meanwhile(path)
            self.kept[path] = data
        return self.kept[path]

    def digest_all(
        self, inspector: Inspector[T] | None = None, progress: Progress | None = None
    ) -> dict[str, T | None]:
        """Hash every file not yet read. Gives what `inspector` says of those of them that it wanted."""
        unread = self.files.copy()
        for path in self.digests:
            del unread[path]
        digests, found = Hasher(self.root, inspector, progress).run(unread)
        # A document may have read its neighbours meanwhile. The bytes that it kept are the ones to vouch for.
        digests.update(self.digests)
        self.digests = digests
        return found

    def ending_in(self, *endings: str) -> list[str]:
        """The files whose paths end so, in any case. Their last letters mostly spare a pass over very many."""
        present = tuple(ending for ending in endings if ending[-3:] in self._last_letters)
        return [path for path in self.files if path.lower().endswith(present)] if present else []

    def listing_digest(self, paths: Iterable[str], folder: str = "") -> str:
        """One digest for sorted files below a folder."""
        return digest_of_listing(paths, self.digests, len(folder) + bool(folder))


def digest_of_listing(paths: Iterable[str], digests: Mapping[str, str], start: int = 0) -> str:
    """That of sorted paths, from `start` on, and their digests, as `sha256sum --zero` prints them."""
    return sha256("".join([f"{digests[path]}  {path[start:]}\0" for path in paths]).encode()).hexdigest()
