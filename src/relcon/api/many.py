"""Judges all the paths of one run."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from relcon.api.batch import map_paths
from relcon.api.judging import explained, report_on, unjudged
from relcon.api.kinds import Progress, kind_of, settled
from relcon.model.errors import RelconError
from relcon.model.limits import MIB
from relcon.model.options import Options
from relcon.model.report import Report

if TYPE_CHECKING:
    from relcon.api.linked import LinkedRelease

Keep = Callable[[Report], Any]


class Judged(NamedTuple):
    report: Report
    kept: Any = None
    release: "LinkedRelease | None" = None


def judge_many(
    paths: Sequence[str],
    options: Options,
    scheduler: str | None = None,
    keep: Keep | None = None,
    progress: Progress | None = None,
) -> Iterator[Judged]:
    """One result for each path. Logs come last, since they are also judged against the releases of the run.

    A report loses its graph when it leaves a worker, so `keep` takes from it there what the caller will need.
    `progress` follows the files of a bundle that is judged alone in this process.
    """
    options = settled(options)
    logs = [path for path in paths if kind_of(path, options).cites_releases]
    others = [path for path in paths if not kind_of(path, options).cites_releases]
    releases = []
    if others:
        options = options._replace(missions=tuple(filter(None, map(_mission_of, logs))))
    progress = progress if len(paths) == 1 and scheduler is None else None
    # Whether an export is that of a log is known only once it has been read.
    may_link = bool(logs) or (options.verify and len(paths) > 1)
    for judged in map_paths(partial(_judge, keep, may_link, progress=progress), others, options, _failed, scheduler):
        releases += [judged.release] if judged.release else []
        if may_link and "mission" in judged.report.details:
            logs.append(judged.report.path)
        else:
            yield judged
    yield from map_paths(partial(_judge_log, keep, releases), logs, options, _failed, scheduler)


def _mission_of(log: str) -> str | None:
    """The id on its first receipt. A release is reported before the log is judged, and must know that it will be."""
    if not os.path.isfile(log):  # a pipe can be read only once
        return None
    try:
        with open(log, "rb") as file:
            head = file.read(MIB)
        first, _ = json.JSONDecoder().raw_decode(head.decode(json.detect_encoding(head), errors="ignore").lstrip())
        return str(first["mission_id"])
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None  # the log's own report says why


def _judge(
    keep: Keep | None, is_beside_logs: bool, path: str, options: Options, progress: Progress | None = None
) -> Judged:
    report, release = report_on(path, options, progress), None
    if is_beside_logs:
        from relcon.api.linked import linked_release

        release = linked_release(report)
    return Judged(report, keep and keep(report), release)


def _judge_log(keep: Keep | None, releases: "list[LinkedRelease]", path: str, options: Options) -> Judged:
    if not releases:
        return _judge(keep, False, path, options)
    try:
        report = explained(_beside(releases, path, options), options)
    except RelconError as error:
        report = unjudged(path, error)
    return Judged(report, keep and keep(report))


def _beside(releases: "list[LinkedRelease]", path: str, options: Options) -> Report:
    """The report on a log, or on the export of one."""
    from relcon.api.linked import check_log, companions_of

    if kind_of(path, options).cites_releases:
        return check_log(path, options, releases)
    from relcon.proofs.verify import verify_file

    return verify_file(path, options, companions_of(options, releases))


def _failed(path: str, error: RelconError) -> Judged:
    return Judged(unjudged(path, error))
