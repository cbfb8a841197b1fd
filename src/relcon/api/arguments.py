"""Turns the arguments of a Python call into the options of a run."""

from __future__ import annotations

import os
from datetime import datetime
from typing import TypeAlias

from relcon.model.errors import UsageError
from relcon.model.options import Options
from relcon.model.values import Instant

Path: TypeAlias = str | os.PathLike[str]
Time: TypeAlias = str | datetime | Instant | None


def instant_of(at: Time) -> Instant:
    if at is None or isinstance(at, Instant):
        return Instant.now() if at is None else at
    instant = Instant.parse(at if isinstance(at, str) else at.isoformat())
    if instant is None:
        raise UsageError(f"`{at}` is not a time with an offset, such as 2026-07-01T09:00:00Z")
    return instant


def options_of(
    at: Time = None,
    profile: Path | None = None,
    policy: Path | None = None,
    trust: Path | None = None,
    key: Path | None = None,
    head: str | None = None,
    validator: str = "native",
    verify: bool = False,
    trace: Path | None = None,
) -> Options:
    paths = (profile, policy, trust, key, trace)
    profile, policy, trust, key, trace = (None if path is None else os.fspath(path) for path in paths)
    if "" in (profile, policy, trust, key, head, trace):
        # An unset variable in a script must not quietly drop the check that it was meant to bring.
        raise UsageError("a profile, policy, trust file, key, head or trace was given as empty text")
    return Options(instant_of(at), profile, policy, trust, key, head, validator, verify, trace)
