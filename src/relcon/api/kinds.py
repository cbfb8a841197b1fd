"""The kinds of input, and how each is judged. A kind's code is imported when its first input is met."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from relcon.model.errors import InputError, ProfileError
from relcon.model.location import Location
from relcon.model.options import Options
from relcon.model.report import Report

Progress = Callable[[int, int], None]


class InputKind(NamedTuple):
    endings: tuple[str, ...]  # of a file's name, in lower case
    judge: Callable[[str, Options, Progress | None], Report]
    takes_trace: bool = False
    cites_releases: bool = False  # then it is judged last, beside the releases of the same run


def _bundle(path: str, options: Options, progress: Progress | None) -> Report:
    from relcon import gateway
    from relcon.release.check import check_bundle

    if os.path.isfile(log := os.path.join(path, gateway.LOG)):
        from relcon.gateway.folder import holds_only_a_mission

        if holds_only_a_mission(path):  # as a bundle it could pass, with its log unread
            raise InputError(f"this is a mission's folder; give its log, {log}", Location(path))
    return check_bundle(path, options, progress)


def _log(path: str, options: Options, _progress: Progress | None) -> Report:
    from relcon.api.linked import check_log

    return check_log(path, options)


def _rdf(path: str, options: Options, _progress: Progress | None) -> Report:
    if options.verify:
        from relcon.api.linked import companions_of
        from relcon.proofs.verify import verify_file

        return verify_file(path, options, companions_of(options, ()))
    from relcon.validation.imported import check_rdf

    return check_rdf(path, options)


def _any_rdf(path: str, options: Options, _progress: Progress | None) -> Report:
    from relcon.validation.plain import check_with_shapes

    return check_with_shapes(path, options)


def _plain(path: str, options: Options, _progress: Progress | None) -> Report:
    from relcon.plain.check import check_plain

    return check_plain(path, options)


BUNDLE = InputKind((), _bundle)
LOG = InputKind((".jsonl", ".ndjson"), _log, takes_trace=True, cites_releases=True)
RDF = InputKind((".ttl", ".trig", ".nq", ".nquads", ".nt", ".jsonld", ".rdf", ".owl"), _rdf)
ANY_RDF = InputKind((), _any_rdf)
PLAIN = InputKind((".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".toml", ".csv", ".tsv"), _plain)
KINDS = (LOG, RDF, BUNDLE)


def settled(options: Options) -> Options:
    """A profile that extends no built-in one judges plain data: as its default class, or else as the empty name."""
    if options.profile is None or options.read_as is not None:
        return options
    from relcon.profile.files import is_built_in
    from relcon.profile.loading import load_profile

    try:
        profile = load_profile(options.profile)
    except ProfileError:
        return options  # each input's report will say why
    if any(map(is_built_in, profile.folders)):
        return options
    return options._replace(read_as=next((kind.name for kind in profile.schema.values() if kind.is_default), ""))


def files_of(paths: Iterable[str], options: Options) -> list[str]:
    """For plain data, a folder stands for the data files below it, but for hidden ones. `options` are settled."""
    files: list[str] = []
    for path in paths:
        below = _data_files(path, options.profile or "") if options.read_as is not None and os.path.isdir(path) else ()
        files += list(below) or [path]
    return files


def _data_files(folder: str, profile: str) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot be read: {error.strerror}", Location(str(error.filename)))

    visited = {os.path.realpath(profile)} - {os.path.realpath(folder)}  # its vectors are not the caller's data
    for directory, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        is_new = (real := os.path.realpath(directory)) not in visited
        visited.add(real)
        folders[:] = sorted(name for name in folders if is_new and not name.startswith("."))
        for name in sorted(names) if is_new else ():
            if name.lower().endswith(PLAIN.endings) and not name.startswith("."):
                yield os.path.join(directory, name)


def kind_of(path: str, options: Options | None = None) -> InputKind:
    """A folder is a bundle whatever its name, and so is a file that no other kind claims."""
    if options is not None and options.shapes:
        return ANY_RDF
    if options is not None and options.read_as is not None:
        return RDF if path.lower().endswith(RDF.endings) else PLAIN
    claiming = (kind for kind in KINDS if path.lower().endswith(kind.endings) and not os.path.isdir(path))
    return next(claiming, BUNDLE)
