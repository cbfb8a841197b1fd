"""Applies one function to many paths, on all cores or on a Dask cluster, and gives the results in order."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from relcon.model.errors import InputError, RelconError
from relcon.model.location import Location
from relcon.model.options import Options

Result = TypeVar("Result")


def map_paths(
    function: Callable[[str, Options], Result],
    paths: Sequence[str],
    options: Options,
    failed: Callable[[str, RelconError], Result],
    scheduler: str | None = None,
) -> Iterator[Result]:
    """`function(path, options)` for each path, holding only a few results at a time.

    The function and its results must pickle. Where it raises, or its process dies, `failed(path, error)` stands in.
    """
    if not paths or (len(paths) == 1 and scheduler is None):
        results: Iterator[Result | RelconError] = (attempt(function, path, options) for path in paths)
    else:
        from relcon.api.workers import spread

        results = spread(function, paths, options, scheduler)
    for result, path in zip(results, paths, strict=True):
        yield failed(path, result) if isinstance(result, RelconError) else result


def attempt(function: Callable[[str, Options], Result], path: str, options: Options) -> Result | RelconError:
    try:
        return function(path, options)
    except RelconError as error:
        return error.with_traceback(None)
    except MemoryError:
        return InputError("there is not enough memory to judge it", Location(path))
    except Exception as error:
        if os.environ.get("RELCON_DEBUG"):
            raise
        return RelconError(f"internal fault, nothing was judged: {error!r}", Location(path))
