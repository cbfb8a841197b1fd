"""A mission's folder: its log, its trust file and the keys that were made for it."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Any

from relcon.files.structured import parse_json
from relcon.files.text import check_size
from relcon.gateway import LOG as LOG
from relcon.model.errors import InputError, RelconError, UsageError, did_you_mean
from relcon.model.location import Location

TRUST, KEYS = "trust.yaml", "keys"


def log_of(path: str) -> str:
    """`path` is a mission's folder, or its log."""
    if not os.path.isdir(path):
        return path
    if not os.path.isfile(log := os.path.join(path, LOG)):
        raise InputError(f"the folder has no {LOG}; `relcon mission open` makes one", Location(path))
    return log


def key_files(folder: str, actor: str | None) -> list[str]:
    """That actor's key, or all that the folder has."""
    keys = os.path.join(folder, KEYS)
    names = sorted(os.listdir(keys)) if os.path.isdir(keys) else []
    found = {name.removesuffix(".key"): os.path.join(keys, name) for name in names if name.endswith(".key")}
    if actor is not None and actor not in found:
        raise UsageError(f"{keys} has no key of `{actor}`{did_you_mean(actor, found) or '; give it with --key'}")
    return list(found.values()) if actor is None else [found[actor]]


def own_files(log: str) -> list[str]:
    """The whole folder if it was made for the mission. A log on its own may lie among the work."""
    folder = os.path.dirname(log)
    is_made = os.path.basename(log) == LOG and "team_file" in _request_of(log)
    beside = [log, f"{log}.arguments", f"{log}.evidence"]
    return [folder] if is_made and os.path.isdir(os.path.join(folder, KEYS)) else beside


def holds_only_a_mission(path: str) -> bool:
    """Whether it is a folder that `open_folder` made, with nothing else in it."""
    if not os.path.isfile(log := os.path.join(path, LOG)) or "team_file" not in _request_of(log):
        return False
    return all(name in (TRUST, KEYS) or name.startswith((LOG, ".")) for name in os.listdir(path))


def intake_of(log: str) -> dict[str, Any]:
    """As written, before anything is judged. Whatever is wrong with the log, the kernel says."""
    with suppress(OSError, RelconError), open(log, "rb") as file:
        check_size(os.fstat(file.fileno()).st_size, log)
        first = next((line for line in file if line.strip()), b"").removeprefix(b"\xef\xbb\xbf")
        if isinstance(intake := parse_json(first, Location(log)), dict):
            return intake
    return {}


def workdir_of(log: str) -> str:
    """Where the team file was. An agent that changes its folder must not take its grants along."""
    match _request_of(log):
        case {"team_file": str(), "workdir": str(workdir)}:
            return workdir
    return os.curdir


def _request_of(log: str) -> dict[str, Any]:
    request = intake_of(log).get("raw_request")
    return request if isinstance(request, dict) else {}
