"""relcon checks that the parts of a release, or the receipts of a mission, agree with each other."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from relcon.model.version import VERSION as __version__

if TYPE_CHECKING:
    from relcon.api.judging import check, verify
    from relcon.model.errors import RelconError
    from relcon.model.report import Finding, Report

__all__ = ["Finding", "RelconError", "Report", "__version__", "check", "verify"]

# Each name is imported on first use, so that a command loads only what it runs.
_HOMES = {
    "check": "api.judging",
    "verify": "api.judging",
    "Finding": "model.report",
    "Report": "model.report",
    "RelconError": "model.errors",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'relcon' has no attribute {name!r}")
    return getattr(import_module(f"relcon.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
