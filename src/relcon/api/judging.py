"""Checks or verifies one path, of whichever kind."""

from __future__ import annotations

import os

from relcon.api.arguments import Path, Time, options_of
from relcon.model.errors import InputError, RelconError
from relcon.model.location import Location
from relcon.model.options import Options
from relcon.model.report import Report
from relcon.validation import paused_gc

_LOGS = (".jsonl", ".ndjson")
_RDF = (".ttl", ".trig", ".nq", ".nquads", ".nt", ".jsonld")


def check(
    path: Path,
    *,
    profile: Path | None = None,
    policy: Path | None = None,
    trust: Path | None = None,
    validator: str = "native",
    at: Time = None,
) -> Report:
    """Judge a folder, archive, mission log or RDF file. Raises RelconError if it cannot be judged."""
    return judge_path(os.fspath(path), options_of(at, profile, policy, trust, validator=validator))


def verify(
    path: Path,
    *,
    trust: Path | None = None,
    key: Path | None = None,
    head: str | None = None,
    profile: Path | None = None,
    policy: Path | None = None,
    validator: str = "native",
    at: Time = None,
) -> Report:
    """`check`, and also signatures, frozen bytes and approvals. It needs `trust`, or a releaser's public `key`."""
    return judge_path(os.fspath(path), options_of(at, profile, policy, trust, key, head, validator, verify=True))


def is_log(path: str) -> bool:
    return path.lower().endswith(_LOGS) and not os.path.isdir(path)


def judge_path(path: str, options: Options) -> Report:
    if not os.path.exists(path):
        raise InputError("there is no such file or folder", Location(path))
    if is_log(path):
        from relcon.mission.check import check_log as check_input
    elif path.lower().endswith(_RDF) and not os.path.isdir(path):
        from relcon.validation.imported import check_rdf as check_input
    else:
        from relcon.release.check import check_bundle

        check_input = check_bundle
    try:
        with paused_gc():
            report = check_input(path, options)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", Location(str(error.filename or path))) from None
    report.path = path
    return report


def report_on(path: str, options: Options) -> Report:
    """As `judge_path`, but what could not be judged gives a report with an `error`."""
    try:
        return judge_path(path, options)
    except RelconError as error:
        return Report(os.path.basename(os.path.abspath(path)), path, error)
