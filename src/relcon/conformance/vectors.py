"""Finds conformance vectors, lays out their inputs, and compares a report with what they expect."""

from __future__ import annotations

import os
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from relcon.api.arguments import options_of
from relcon.api.judging import report_on
from relcon.conformance.edits import LOG, apply_edits, copy_files
from relcon.conformance.receipt_edits import TYPE_NAMES
from relcon.files.keys import refuse_unknown_keys
from relcon.files.structured import Tree, load_tree
from relcon.model.errors import InputError
from relcon.model.location import Location
from relcon.model.options import Options
from relcon.model.report import Report
from relcon.profile.files import DATA, built_in_profiles, is_built_in

BUILT_IN_VECTORS = Path(DATA, "conformance-vectors")
EXPECTED = "expected.json"

_PATHS = ("policy", "trust", "key", "trace", "evidence")
_SETTINGS = ("input", "command", "at", "profile", "as", "head", "repo", *_PATHS)
_KEYS: dict[str, type] = {
    **dict.fromkeys((*_SETTINGS, "description", "base", "state", "error"), str),
    **dict.fromkeys(("edits", "findings", "blocked"), list),
    **dict.fromkeys(("conforms", "publishable"), bool),
    "figures": dict,
}
_FINDING_KEYS = ("code", "subject", "severity", "predicate", "expected", "observed")
_DEFAULT_TIME = "2026-07-01T12:00:00Z"


class Vector(NamedTuple):
    folder: Path
    expected: dict[str, Any]
    base: Vector | None

    @property
    def name(self) -> str:
        return f"{self.folder.parent.name}/{self.folder.name}"

    @property
    def settings(self) -> dict[str, Any]:
        own = {key: self.expected[key] for key in _SETTINGS if key in self.expected}
        return (self.base.settings if self.base else {}) | own

    @property
    def input_name(self) -> str:
        if "input" in self.settings:
            return str(self.settings["input"])
        return self.base.input_name if self.base else LOG if (self.folder / LOG).exists() else "bundle"


def vectors_folder(profile_folder: str) -> Path:
    return (
        BUILT_IN_VECTORS / Path(profile_folder).name if is_built_in(profile_folder) else Path(profile_folder, "vectors")
    )


def enclosing_profile(folder: Path) -> str | None:
    """The profile in whose `vectors` folder this one lies, if any."""
    folder = folder.absolute()
    owners = (above.parent for above in (folder, *folder.parents) if above.name == "vectors")
    return next((str(owner) for owner in owners if any(owner.glob("*.rules"))), None)


def find_vectors(folder: Path = BUILT_IN_VECTORS) -> list[Vector]:
    vectors = []
    for directory, below, names in os.walk(folder):
        below.sort()
        if EXPECTED in names:
            below.clear()
            vectors.append(read_vector(Path(directory)))
    return vectors


def stated_in(path: Path, types: dict[str, type], nullable: Container[str] = ()) -> Tree:
    """A file that holds one mapping, with only these keys."""
    tree = load_tree(path.read_bytes(), str(path))
    if not isinstance(tree.value, dict):
        raise InputError("expected a mapping", tree.locate(()))
    refuse_unknown_keys(tree, (), tree.value, types)
    for key, value in tree.value.items():
        if not isinstance(value, types[key]) and not (value is None and key in nullable):
            raise InputError(f"`{key}` must be {TYPE_NAMES[types[key]]}", tree.locate((key,)))
    return tree


def read_vector(folder: Path, built_on_it: tuple[Path, ...] = ()) -> Vector:
    path = folder / EXPECTED
    if not path.is_file():
        raise InputError("there is no such file", Location(str(path)))
    tree = stated_in(path, _KEYS, nullable=(*_SETTINGS, "state"))
    expected = tree.value
    if "error" not in expected and not {"conforms", "findings"} <= set(expected):
        raise InputError("a vector states `conforms` and `findings`, or else an `error`", tree.locate(()))
    if expected.get("command") not in (None, "check", "verify"):
        raise InputError("`command` must be `check` or `verify`", tree.locate(("command",)))
    for index, finding in enumerate(expected.get("findings", ())):
        if not isinstance(finding, dict) or not {"code", "subject"} <= set(finding) <= set(_FINDING_KEYS):
            message = f"a finding has `code` and `subject`, and may have {', '.join(_FINDING_KEYS[2:])}"
            raise InputError(message, tree.locate(("findings", index)))
    if folder.resolve() in built_on_it:
        raise InputError("this vector is its own base", tree.locate(("base",)))
    base = None
    if "base" in expected:
        base = read_vector((folder / expected["base"]).resolve(), (*built_on_it, folder.resolve()))
    return Vector(folder, expected, base)


@contextmanager
def laid_out(vector: Vector, validator: str = "native") -> Iterator[tuple[str, Options]]:
    """The vector's input, with its base and edits applied in a scratch folder, and the options to judge it with."""
    with TemporaryDirectory(prefix="relcon-vector-") as scratch:
        root, settings = Path(scratch).resolve(), vector.settings
        _lay_out(vector, root)
        files = {key: root / settings[key] for key in _PATHS if settings.get(key)}
        if settings.get("repo"):
            from relcon.conformance.repositories import imported_repository

            files["repo"] = imported_repository(root / settings["repo"])
        named, profile = settings.get("profile"), enclosing_profile(vector.folder)
        if named is not None:
            places = (root / named, vector.folder / named)
            profile = named if named in built_in_profiles() else str(next(filter(Path.is_dir, places), named))
        options = options_of(
            settings.get("at", _DEFAULT_TIME),
            profile,
            read_as=settings.get("as"),
            head=settings.get("head"),
            validator=validator,
            verify=settings.get("command") == "verify",
            **files,
        )
        yield str(root / vector.input_name), options


def _lay_out(vector: Vector, root: Path) -> None:
    if vector.base:
        _lay_out(vector.base, root)
    copy_files(vector.folder, root, but=EXPECTED)
    apply_edits(vector.expected.get("edits", []), root, vector.folder / EXPECTED, vector.input_name)


def run_vector(vector: Vector, validator: str = "native") -> Report:
    with laid_out(vector, validator) as (path, options):
        return report_on(path, options)


def _is_aside(finding: dict[str, Any], expected: dict[str, Any]) -> bool:
    """Nearly any document has an untraced figure, so only a vector that states `figures` must list that warning."""
    is_warning = finding["code"] == "RELEASE_FIGURE_UNTRACED" and finding.get("severity") == "warning"
    return is_warning and "figures" not in expected


def differences(vector: Vector, report: dict[str, Any]) -> list[str]:
    """How a JSON report departs from what the vector expects; empty if it does not."""
    expected, error = vector.expected, report.get("error")
    if error or "error" in expected:
        found = f"{error['code']} ({error.get('message')})" if error else "a verdict"
        same = error and error["code"] == expected.get("error")
        return [] if same else [f"expected {expected.get('error', 'a verdict')}, got {found}"]
    wanted_pairs = {(finding["code"], finding["subject"]) for finding in expected["findings"]}
    found_pairs = {
        pair: finding
        for finding in report["findings"]
        if (pair := (finding["code"], finding["subject"])) in wanted_pairs or not _is_aside(finding, expected)
    }
    lines = [f"missing {code} on {subject}" for code, subject in sorted(wanted_pairs - set(found_pairs))]
    for code, subject in sorted(set(found_pairs) - wanted_pairs):
        lines.append(f"unexpected {code} on {subject}: {found_pairs[code, subject].get('message', '')}")
    for wanted in expected["findings"]:
        same_pair = [f for f in report["findings"] if (f["code"], f["subject"]) == (wanted["code"], wanted["subject"])]
        if same_pair and "predicate" not in same_pair[0]:
            # Another implementation need not have our rules' names.
            wanted = {key: value for key, value in wanted.items() if key != "predicate"}
        if same_pair and not any(wanted.items() <= finding.items() for finding in same_pair):
            nearest = max(same_pair, key=lambda finding: sum(finding.get(key) == wanted[key] for key in wanted))
            for key in wanted:
                if (got := nearest.get(key)) != wanted[key]:
                    lines.append(f"{wanted['code']} on {wanted['subject']}: {key} is {got!r}, not {wanted[key]!r}")
    for key in ("conforms", "publishable", "state", "blocked"):
        if key in expected and report.get(key) != (sorted(expected[key]) if key == "blocked" else expected[key]):
            lines.append(f"{key} is {report.get(key)!r}, not {expected[key]!r}")
    counts = {status: count for status, count in report.get("figures", {}).items() if count}
    if "figures" in expected and counts != {status: count for status, count in expected["figures"].items() if count}:
        lines.append(f"figures is {counts!r}, not {expected['figures']!r}")
    return lines
