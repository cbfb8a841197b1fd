"""Reads a git repository, by way of the `git` program.

No text from a log or a user is ever an argument: a revision must be hexadecimal, and goes in on standard input.
"""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from relcon.mission.lines import digest_of_bytes
from relcon.model.errors import InputError, UsageError
from relcon.model.location import Location
from relcon.work.paths import spelt

# Inside a hook these point at the repository that runs it.
_REDIRECTIONS = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_LITERAL_PATHSPECS",
)
# The history is read as it is stored, and nothing is fetched.
_AS_STORED = {"GIT_NO_REPLACE_OBJECTS": "1", "GIT_GRAFT_FILE": "", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
# A rename is two paths, since either may be pinned.
_DIFF = ("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none")
FULL_ID = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


class Commit(NamedTuple):
    id: str
    tree: str
    seconds: int
    parents: list[str]


class Snapshot(NamedTuple):
    """A tree, and the commit that it is built on."""

    head: str
    tree: str


def run_git(
    folder: str, arguments: Iterable[str], given: bytes = b"", settings: Mapping[str, str] = _AS_STORED
) -> subprocess.CompletedProcess[bytes]:
    environment = {name: value for name, value in os.environ.items() if name not in _REDIRECTIONS} | dict(settings)
    try:
        return subprocess.run(["git", *arguments], cwd=folder, input=given, capture_output=True, env=environment)
    except FileNotFoundError:
        raise UsageError("reading a repository needs the program `git`, which was not found") from None


def lacks_all(commits: Iterable[str], folder: str) -> bool:
    """Whether git says that the repository there has none of these. Where git cannot say, it may have them."""
    try:
        done = run_git(folder, ["cat-file", "--batch-check"], _lines(commits))
    except UsageError:
        return False
    return done.returncode == 0 and all(line.endswith(b" missing") for line in done.stdout.splitlines())


class Repository:
    """`folder` is anywhere in a working tree, or a bare repository."""

    def __init__(self, folder: str) -> None:
        self.name = self.top = folder
        if not os.path.isdir(folder):
            raise InputError("there is no such folder", Location(folder))
        has_files, is_shallow = self.run("rev-parse", "--is-inside-work-tree", "--is-shallow-repository").split()
        self.is_shallow = is_shallow == b"true"
        self.top = self.ask("rev-parse", "--show-toplevel" if has_files == b"true" else "--absolute-git-dir")
        self._digests: dict[str, str] = {}

    def run(self, *arguments: str, given: bytes = b"", settings: Mapping[str, str] = _AS_STORED) -> bytes:
        done = run_git(self.top, arguments, given, settings)
        if done.returncode:
            cause = (done.stderr or done.stdout).decode(errors="replace").strip().removeprefix("fatal: ")
            raise InputError(f"`git {arguments[0]}` failed: {cause or done.returncode}", Location(self.name))
        return done.stdout

    def ask(self, *arguments: str, settings: Mapping[str, str] = _AS_STORED) -> str:
        return os.fsdecode(self.run(*arguments, settings=settings)).removesuffix("\n")

    def head(self) -> str | None:
        """None before the first commit."""
        return run_git(self.top, ["rev-parse", "--verify", "--quiet", "HEAD"]).stdout.decode().strip() or None

    def find(self, kind: str, names: Iterable[str | None]) -> dict[str, str]:
        """The full id of each commit or tree that is here. A branch is no id, even one with a hexadecimal name."""
        asked = [name for name in set(names) if name and re.fullmatch("[0-9a-fA-F]{4,64}", name)]
        answers = self.run("cat-file", "--batch-check=%(objectname) %(objecttype)", given=_lines(asked)).decode()
        found = zip(asked, map(str.split, answers.splitlines()), strict=True)
        return {name: full for name, (full, its_kind) in found if its_kind == kind and full.startswith(name.lower())}

    def digest(self, tree: str) -> str:
        """What a receipt calls `tree`: the digest of the name, mode and id of every file."""
        if tree not in self._digests:
            self._digests[tree] = digest_of_bytes(self._listing(tree))
        return self._digests[tree]

    def _listing(self, tree: str) -> bytes:
        return self.run("ls-tree", "-r", "-z", "--full-tree", tree)

    def digest_if_made_on(self, head: str, commit: Commit) -> str | None:
        """The digest that its tree would have on that head. None unless the files that it changes start out alike."""
        base, before, after = (self._files(tree) for tree in (head, commit.parents[0], commit.tree))
        changed = {path for path, _ in before.items() ^ after.items()}
        if any(base.get(path) != before.get(path) for path in changed):
            return None
        files = base | {path: after.get(path, b"") for path in changed}
        return digest_of_bytes(b"".join(b"%b\t%b\0" % (files[path], path) for path in sorted(files) if files[path]))

    def _files(self, tree: str) -> dict[bytes, bytes]:
        rows = (row.split(b"\t", 1) for row in self._listing(tree).split(b"\0") if row)
        return {path: entry for entry, path in rows}

    def differences(self, one: str, other: str, *choices: str) -> set[str]:
        return {spelt(path) for path in self.run(*_DIFF, "--name-only", *choices, one, other).split(b"\0") if path}

    def touched(self, now: Snapshot, before: Snapshot | None) -> list[str]:
        """The paths changed since the last return, without what others have changed below it."""
        own = self.differences(*now)
        if before is not None:
            own = (own | self.differences(*before)) & self.differences(before.tree, now.tree)
        return sorted(own)

    def history(self, tips: Iterable[str], base: str) -> list[Commit]:
        """What the tips have and `base` has not, parents first."""
        return self._commits(given=_lines([*tips, f"^{base}"]))

    def descendants(self, head: str) -> list[Commit]:
        """On any branch or tag, local or remote, parents first."""
        tips = _lines([*filter(None, [self.head()]), f"^{head}"])
        return self._commits("--ancestry-path", "--branches", "--tags", "--remotes", given=tips)

    def _commits(self, *choices: str, given: bytes) -> list[Commit]:
        listed = self.run(
            "rev-list", "--topo-order", "--reverse", "--format=%H %T %ct %P", *choices, "--stdin", given=given
        )
        rows = (line.split() for line in listed.decode().splitlines() if not line.startswith("commit "))
        return [Commit(name, tree, int(seconds), parents) for name, tree, seconds, *parents in rows]

    def changes_of(self, commits: Iterable[str]) -> dict[str, list[str]]:
        """The paths in which each commit differs from all its parents, so nothing that a merge only takes over."""
        listed = self.run(*_DIFF, "--raw", "-c", "--root", "--always", "--stdin", given=_lines(commits))
        fields: Iterator[bytes] = iter(listed.split(b"\0")[:-1])
        changes: dict[str, list[str]] = {}
        paths: list[str] = []
        for field in fields:
            if field.startswith(b":"):
                paths.append(spelt(next(fields)))
            else:
                paths = changes.setdefault(field.decode(), [])
        return changes


def _lines(texts: Iterable[str]) -> bytes:
    return "".join(f"{text}\n" for text in texts).encode()
