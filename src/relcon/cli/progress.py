"""A progress bar for long runs, drawn only on a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable
from time import monotonic

_QUIET_SECONDS = 0.5
_WIDTH = 30


def progress_bar() -> Callable[[int, int], None] | None:
    """A function to call with the files done and the files in all. It wipes its line when they are equal."""
    if not sys.stderr.isatty():
        return None
    started = monotonic()

    def draw(done: int, total: int) -> None:
        if monotonic() - started >= _QUIET_SECONDS:
            bar = f"reading [{'#' * (_WIDTH * done // total):-<{_WIDTH}}] {done:,} of {total:,} files"
            print("\r" + (bar if done < total else " " * len(bar) + "\r"), end="", file=sys.stderr, flush=True)

    return draw
