"""relcon checks that the parts of a release, or the receipts of a mission, agree with each other."""

from __future__ import annotations

from importlib import import_module

from relcon.model.version import VERSION as __version__

TYPE_CHECKING = False  # the command loads `typing` only once it has quietened the garbage collector
if TYPE_CHECKING:
    from typing import Any

    from relcon.api.exporting import to_dataset, write_export
    from relcon.api.indicators import indicators
    from relcon.api.judging import check, verify
    from relcon.api.lifecycle import approve, cut, freeze, keygen, publish
    from relcon.api.mission import Mission
    from relcon.api.task import Task
    from relcon.api.tracing import trace
    from relcon.api.versions import diff, retract
    from relcon.api.work import Work
    from relcon.mission.verdicts import Decision, Refused
    from relcon.model.errors import RelconError
    from relcon.model.report import Finding, Report

__all__ = [
    "Decision",
    "Finding",
    "Mission",
    "Refused",
    "RelconError",
    "Report",
    "Task",
    "Work",
    "__version__",
    "approve",
    "check",
    "cut",
    "diff",
    "freeze",
    "indicators",
    "keygen",
    "publish",
    "retract",
    "to_dataset",
    "trace",
    "verify",
    "write_export",
]

# Each name is imported on first use, so that a command loads only what it runs.
_HOMES = {
    "api.judging": ("check", "verify"),
    "api.tracing": ("trace",),
    "api.lifecycle": ("keygen", "freeze", "approve", "publish", "cut"),
    "api.versions": ("diff", "retract"),
    "api.exporting": ("to_dataset", "write_export"),
    "api.indicators": ("indicators",),
    "api.mission": ("Mission",),
    "api.task": ("Task",),
    "api.work": ("Work",),
    "mission.verdicts": ("Decision", "Refused"),
    "model.report": ("Finding", "Report"),
    "model.errors": ("RelconError",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"relcon.{module}"), name)
    raise AttributeError(f"module 'relcon' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
