"""A progress bar for long runs, drawn only on a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")

_WIDTH = 30
_REDRAW_SECONDS = 0.2


def progress_bar(noun: str = "files") -> Callable[[int, int], None] | None:
    """A function to call with the number done and the number in all. It wipes its line when they are equal."""
    if not sys.stderr.isatty():
        return None
    drawn_at, line = monotonic(), ""

    def draw(done: int, total: int) -> None:
        nonlocal drawn_at, line
        if done >= total and line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
            line = ""
        elif done < total and monotonic() - drawn_at >= _REDRAW_SECONDS:
            drawn_at, line = monotonic(), f"[{'#' * (_WIDTH * done // total):-<{_WIDTH}}] {done:,} of {total:,} {noun}"
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    return draw


def with_progress(items: Iterable[Item], total: int) -> Iterator[Item]:
    """Pass the results for `total` paths through."""
    draw = progress_bar("paths") or (lambda done, total: None)
    try:
        for done, item in enumerate(items, 1):
            draw(done, total)
            yield item
    finally:
        draw(total, total)
