"""Shares a list of jobs between this process and forks of it.

A process pool takes longer to import and start than 10,000 small files take to hash.
"""

from __future__ import annotations

import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import IO, NoReturn, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


def map_forked(function: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """The results, in no set order. The share of a fork that fails is done again here, where it can raise."""
    count = min(_usable_cores(), len(jobs))
    shares = [jobs[index::count] for index in range(count)]
    forks: dict[int, tuple[IO[bytes], Sequence[Job]]] = {}
    try:
        while len(shares) > 1:
            reading, writing = os.pipe()
            try:
                pid = os.fork()
            except OSError:
                pid = -1
            if pid == 0:
                os.close(reading)
                _serve(function, shares[-1], writing)
            os.close(writing)
            if pid < 0:
                os.close(reading)
                break
            forks[pid] = os.fdopen(reading, "rb"), shares.pop()
        for share in shares:
            yield from map(function, share)
        for pipe, share in forks.values():
            try:
                results = pickle.load(pipe)
            except (EOFError, pickle.UnpicklingError):
                results = map(function, share)
            yield from results
    finally:
        for pid, (pipe, _) in forks.items():
            pipe.close()
            with suppress(ProcessLookupError, ChildProcessError):  # a host program may reap children itself
                if os.waitpid(pid, os.WNOHANG)[0] == 0:
                    os.kill(pid, signal.SIGKILL)
                    os.waitpid(pid, 0)


def _serve(function: Callable[[Job], Result], share: Sequence[Job], descriptor: int) -> NoReturn:
    try:
        with open(descriptor, "wb") as pipe:
            pickle.dump(list(map(function, share)), pipe)
    finally:
        os._exit(0)


def _usable_cores() -> int:
    """Forking is safe only on Linux, and with no other thread running."""
    threading = sys.modules.get("threading")
    if sys.platform != "linux" or (threading and threading.active_count() > 1):
        return 1
    return len(os.sched_getaffinity(0))
