"""Runs a vector against another implementation, which takes the arguments of `relcon check` and prints its JSON."""

from __future__ import annotations

import json
import shlex
import subprocess
from typing import Any

from relcon.conformance.vectors import Vector, laid_out
from relcon.model.errors import UsageError

_SECONDS_A_VECTOR = 60


def run_external(vector: Vector, command: str) -> dict[str, Any]:
    """The report that the command printed. If it broke the protocol, an error that no vector expects."""
    with laid_out(vector) as (path, options):
        arguments = ["verify" if options.verify else "check", path, "--format", "json", "--at", str(options.at)]
        for flag in ("profile", "policy", "trust", "key", "head", "trace", "repo", "evidence"):
            if value := getattr(options, flag):
                arguments += [f"--{flag}", value]
        arguments += ["--as", options.read_as] if options.read_as else []
        try:
            words = [*shlex.split(command), *arguments]
            done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS_A_VECTOR)
        except (OSError, ValueError) as error:
            raise UsageError(f"cannot run `{command}`: {error}") from None
        except subprocess.TimeoutExpired:
            return _broken(f"no answer in {_SECONDS_A_VECTOR} seconds")
    try:
        report: dict[str, Any] = json.loads(done.stdout)
        if report.get("error"):
            status, names = 2, [report["error"]["code"]]
        else:
            status = int(not report["conforms"])
            names = [finding[key] for finding in report["findings"] for key in ("code", "subject")]
        names += [predicate[key] for predicate in report.get("predicates", ()) for key in ("name", "status")]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        return _broken(f"its output is not a report: {error!r}")
    if not all(isinstance(name, str) for name in names):
        return _broken("codes, subjects and names must be text")
    return (
        report
        if done.returncode == status
        else _broken(f"exit status {done.returncode}, but its report means {status}")
    )


def _broken(message: str) -> dict[str, Any]:
    return {"error": {"code": "PROTOCOL_BROKEN", "message": message}}
