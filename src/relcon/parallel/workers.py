"""Spreads a batch over processes of this machine or a Dask cluster, and outlives the death of any of them."""

from __future__ import annotations

import gc
import os
import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, chdir, closing, nullcontext, suppress
from importlib import import_module
from itertools import islice
from typing import Any, NamedTuple, Protocol

from relcon.model.errors import RelconError, UsageError
from relcon.model.location import Location
from relcon.model.version import VERSION
from relcon.parallel import cores
from relcon.parallel.processes import start_pool

_PATHS_A_TASK = 16
_TASKS_A_WORKER = 8
_TRIES_ALONE = 2
_CONNECT_SECONDS = 20

# The working folder belongs to the whole process and the PDF reader is not thread-safe, but Dask workers have threads.
_one_task_at_a_time = threading.Lock()


class _Job(NamedTuple):
    function: Callable[[str], Any]
    folder: str | None  # where relative names start, for a worker that did not inherit it
    needs_folder: bool
    version: str


class _Workers(Protocol):
    count: int
    death: type[BaseException]  # what a task raises when its process died

    def submit(self, job: _Job, paths: Sequence[str]) -> Future[list[bytes]]: ...

    def close(self) -> None: ...


def spread(
    function: Callable[[str], Any], paths: Sequence[str], scheduler: str | None, needs_folder: bool
) -> Iterator[Any]:
    """The result for each path in order, or a RelconError in its place.

    Every worker runs in the caller's working folder. One that lacks it refuses the job, unless not `needs_folder`.
    """
    job = _Job(function, os.getcwd() if scheduler else None, needs_folder, VERSION)
    workers: _Workers = _Processes(len(paths)) if scheduler is None else _Cluster(scheduler)
    with closing(workers):
        ahead = workers.count * _TASKS_A_WORKER
        size = max(1, min(_PATHS_A_TASK, len(paths) // ahead))
        waiting = (paths[start : start + size] for start in range(0, len(paths), size))
        running = deque((chunk, workers.submit(job, chunk)) for chunk in islice(waiting, ahead))
        while running:
            chunk, future = running.popleft()
            try:
                results = future.result()
            except workers.death:
                # Any running task may be the cause. Only a path that also kills its process when alone is given up.
                wait([other for _, other in running])
                results = [_alone(workers, job, path) for path in chunk]
                running = deque((c, workers.submit(job, c) if f.exception() else f) for c, f in running)
            running.extend((chunk, workers.submit(job, chunk)) for chunk in islice(waiting, 1))
            yield from map(pickle.loads, results)


def _alone(workers: _Workers, job: _Job, path: str) -> bytes:
    for _ in range(_TRIES_ALONE):
        with suppress(workers.death):
            return workers.submit(job, [path]).result()[0]
    cause = "the process that read it was killed or crashed, perhaps for lack of memory"
    return pickle.dumps(RelconError(cause, Location(path)))


def _run_task(job: _Job, paths: Sequence[str]) -> list[bytes]:
    if job.version != VERSION:
        raise UsageError(f"a worker has relcon {VERSION}, and this is {job.version}; install the same on all")
    with _one_task_at_a_time, _in_callers_folder(job):
        results = []
        for path in paths:
            # Pickled at once and collected, so that a worker holds the graph of only one input.
            results.append(pickle.dumps(job.function(path)))
            gc.collect(1)
        return results


def _in_callers_folder(job: _Job) -> AbstractContextManager[None]:
    if job.folder is not None and os.path.isdir(job.folder):
        return chdir(job.folder)
    if job.folder is not None and job.needs_folder:
        raise UsageError(f"a worker has no folder {job.folder}; all must see the same files under the same names")
    return nullcontext()


class _Processes:
    death: type[BaseException] = BrokenProcessPool

    def __init__(self, most: int) -> None:
        self.count = min(cores(), most, 61 if sys.platform == "win32" else most)
        self._pool = start_pool(self.count)

    def submit(self, job: _Job, paths: Sequence[str]) -> Future[list[bytes]]:
        try:
            return self._pool.submit(_run_task, job, paths)
        except BrokenProcessPool:
            self._pool.shutdown()
            self._pool = start_pool(self.count)
            return self._pool.submit(_run_task, job, paths)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class _Cluster:
    def __init__(self, address: str) -> None:
        if not address:
            raise UsageError("--scheduler was given as empty text")
        try:
            distributed = import_module("distributed")
        except ImportError:
            raise UsageError("--scheduler needs Dask: pip install 'relcon[dask]'") from None
        self.death: type[BaseException] = distributed.KilledWorker
        try:
            self._client = distributed.Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"no Dask scheduler answers at {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            self.close()
            raise UsageError(f"the Dask scheduler at {address} has no workers") from None
        self.count = len(self._client.nthreads())
        # A pure task could be answered from an earlier run, when the files were different.
        self._executor: Executor = self._client.get_executor(pure=False)

    def submit(self, job: _Job, paths: Sequence[str]) -> Future[list[bytes]]:
        return self._executor.submit(_run_task, job, paths)

    def close(self) -> None:
        self._client.close()
