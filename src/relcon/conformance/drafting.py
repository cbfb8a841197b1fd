"""Drafts a vector from an input or a base, and a new profile with its first two vectors."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from relcon.api import kinds
from relcon.conformance.edits import LOG
from relcon.conformance.signing import TRUST, Signing, self_contained_trust, sign, write_trust
from relcon.conformance.vectors import enclosing_profile, read_vector, run_vector
from relcon.conformance.writing import stated_findings, write_expected
from relcon.model.errors import InputError, UsageError
from relcon.model.location import Location
from relcon.model.options import Options
from relcon.model.report import Report
from relcon.profile.files import built_in_profiles, find_profile, is_built_in
from relcon.profile.loading import load_profile

_STARTERS = Path(__file__).with_name("starters")
_UNKNOWN: dict[str, Any] = {"conforms": True, "findings": []}


@contextmanager
def _new_folder(folder: Path) -> Iterator[None]:
    """Nothing that exists is overwritten, and a failure leaves nothing behind."""
    if os.path.lexists(folder):
        raise UsageError("this already exists", Location(str(folder)))
    folder.mkdir(parents=True)
    try:
        yield
    except BaseException:
        shutil.rmtree(folder)
        raise


def new_vector(
    folder: Path,
    options: Options,
    source: Path | None,
    base: Path | None,
    edits: list[dict[str, Any]],
    description: str,
    signing: Signing | None = None,
    is_timed: bool = False,
) -> Report:
    """Write a vector that expects what its input gives today, and return that report for the author to review.

    `is_timed` says that the author chose `options.at`, which then takes the place of a base's time.
    """
    if (source is None) == (base is None):
        raise UsageError("give either --from or --base")
    if source is not None and folder.resolve().is_relative_to(source.resolve()):
        raise UsageError("a vector cannot lie inside the folder that it copies")
    stated: dict[str, Any] = {"description": description or folder.name.replace("-", " ")}
    owner = enclosing_profile(folder)
    with _new_folder(folder):
        if base is not None:
            stated["base"] = _relative(base, folder)
            root = read_vector(base).input_name
            if is_timed:
                stated["at"] = str(options.at)
        elif source is not None:
            root = _copy_input(source, folder, options, owner)
            stated |= {"input": root, "at": str(options.at)}
        if options.profile is not None:
            place = find_profile(options.profile)
            stated["profile"] = options.profile if is_built_in(place) else _relative(Path(place), folder)
        if options.policy is not None:
            stated["policy"] = Path(
                shutil.copyfile(options.policy, folder / f"policy{Path(options.policy).suffix}")
            ).name
        if options.read_as is not None:
            stated["as"] = options.read_as
        if options.trust is not None:
            write_trust(folder, self_contained_trust(options.trust))
            stated["trust"] = TRUST
        if edits:
            stated["edits"] = [
                edit if edit.get("path", root) == root else edit | {"path": f"{root}/{edit['path']}"} for edit in edits
            ]
        if signing is not None and any(signing):
            write_expected(folder, stated | _UNKNOWN)
            sign(read_vector(folder), signing)
            stated["trust"] = TRUST
            if signing.signs_log:
                stated.pop("edits", None)  # they are in the signed log
        if options.verify or (signing is not None and (signing.releasers or signing.signs_log)):
            stated["command"] = "verify"
        write_expected(folder, stated | _UNKNOWN)
        report = run_vector(read_vector(folder))
        if report.error:
            raise report.error
        write_expected(folder, stated | {"conforms": report.conforms, "findings": stated_findings(report)})
    return report


def _copy_input(source: Path, folder: Path, options: Options, owner: str | None) -> str:
    if not source.is_dir():
        kind = kinds.kind_of(str(source), kinds.settled(options._replace(profile=options.profile or owner)))
        name = LOG if kind is kinds.LOG else "input" + "".join(source.suffixes)
        shutil.copyfile(source, folder / name)
        return name
    for entry in source.rglob("*"):
        if entry.is_symlink() or not (entry.is_dir() or entry.is_file()):
            raise InputError("a vector holds only plain files; make a link with a `symlink` edit", Location(str(entry)))
    shutil.copytree(source, folder / "bundle", copy_function=shutil.copyfile)
    return "bundle"


def _relative(target: Path, folder: Path) -> str:
    return Path(os.path.relpath(target, folder)).as_posix()


def _profile_name(folder: Path, taken: Sequence[str]) -> str:
    name = re.sub(r"[^A-Za-z0-9]+", "-", folder.resolve().name).strip("-").lower() or "my"
    return f"my-{name}" if name in taken or not name[0].isalpha() else name


def new_plain_profile(folder: Path, samples: Sequence[Path], kind: str | None, options: Options) -> None:
    """A profile with shapes that fit the samples, each of which becomes a vector."""
    from relcon.plain.drafting import class_named_after, draft_shapes

    name, kind = (
        _profile_name(folder, built_in_profiles()),
        class_named_after(str(samples[0])) if kind is None else kind,
    )
    if not re.fullmatch(r"[A-Za-z]\w*", kind, re.ASCII):
        raise UsageError(f"a class needs a name of letters, digits and `_`, and `{kind}` is none")
    shapes = draft_shapes(list(map(str, samples)), kind, name)
    with _new_folder(folder):
        header = f'profile "{name}" {{\n  version "0.1.0"\n  default_class "{kind}"\n}}\n'
        (folder / "profile.rules").write_text(header, "utf-8", newline="\n")
        (folder / "shapes.ttl").write_text(shapes, "utf-8", newline="\n")
        for number, sample in enumerate(samples, 1):
            new_vector(folder / "vectors" / f"sample-{number}", options, sample, None, [], "")


def new_profile(folder: Path, extends: str, options: Options) -> None:
    """A working profile with one rule, a vector that passes it and one that fails it."""
    parent = load_profile(extends)
    family = next((name for name in parent.lineage if (_STARTERS / name).is_dir()), None)
    if family is None:
        raise UsageError(f"`{extends}` extends neither `release` nor `mission`, so there is no first rule to offer")
    name = _profile_name(folder, parent.lineage)
    word = name.replace("-", "_")
    with _new_folder(folder):
        place = parent.folders[-1]
        inherited = json.dumps(extends if is_built_in(place) else _relative(Path(place), folder), ensure_ascii=False)
        header = f'profile "{name}" {{\n  version "0.1.0"\n  extends {inherited}\n}}\n'
        rule = (_STARTERS / family / "first.rules").read_text("utf-8").replace("PROFILE_", f"{word.upper()}_")
        (folder / "profile.rules").write_text(header, "utf-8", newline="\n")
        (folder / f"{word}_checks.rules").write_text(rule.replace("profile_", f"{word}_"), "utf-8", newline="\n")
        starter = json.loads((_STARTERS / family / "vectors.json").read_text("utf-8"))
        passing, failing = (folder / "vectors" / starter[case] for case in ("passing", "failing"))
        new_vector(passing, options, _STARTERS / family / starter["input"], None, [], "")
        new_vector(failing, options, None, passing, [starter["edit"]], "")
