"""A progress bar for a person who is watching."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")

_WIDTH = 30
_REDRAW_SECONDS = 0.1


def with_progress(items: Iterable[Item], total: int) -> Iterator[Item]:
    """Pass `items` through. The bar is drawn only if standard error is a terminal, and is wiped at the end."""
    if total < 2 or not sys.stderr.isatty():
        yield from items
        return

    def draw(done: int) -> float:
        print(
            f"\r[{'#' * (_WIDTH * done // total):-<{_WIDTH}}] {done:,}/{total:,}", end="", file=sys.stderr, flush=True
        )
        return monotonic()

    drawn = draw(0)
    try:
        for done, item in enumerate(items, 1):
            if monotonic() - drawn > _REDRAW_SECONDS:
                drawn = draw(done)
            yield item
    finally:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
