"""Keeps a long log's kernel in a background process, so that the next command need not replay it.

The keeper has no state of its own: it is the process that last replayed the log, and it judges as that one did.

1. It takes a job only if the caller's settings are those that it started with, and the log still begins with the very
   bytes that it has judged. Otherwise it ends, and the caller replays the log.
2. Caller and keeper are the same user, and prove to each other with each message that they hold the same private keys.
3. A job that a keeper may have begun is never run again.
"""

from __future__ import annotations

import gc
import hmac
import os
import pickle
import socket
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from relcon.mission.recorder import Recorder
from relcon.model.errors import OutputError

IDLE_SECONDS = 120
_LOOK_SECONDS = 1  # between looks at whether the log is still there
_ANSWER_SECONDS = 2  # for each step before a job begins
_NONCE_BYTES = _SEAL_BYTES = 32
_LENGTH = struct.Struct("!I")


class Outcome(NamedTuple):
    value: Any = None
    error: Exception | None = None


class _Channel:
    """Nothing is unpickled before its seal has been checked. A seal holds for one place in one conversation."""

    def __init__(self, connection: socket.socket, secret: bytes, is_keeper: bool) -> None:
        credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("iII"))
        if struct.unpack("iII", credentials)[1] != os.geteuid():
            raise ConnectionError
        self._connection, self._secret = connection, secret
        connection.settimeout(_ANSWER_SECONDS)
        connection.sendall(own := os.urandom(_NONCE_BYTES))
        other = self._read(_NONCE_BYTES)
        self._last_seal = own + other if is_keeper else other + own

    def _seal(self, data: bytes) -> bytes:
        self._last_seal = hmac.digest(self._secret, self._last_seal + data, "sha256")
        return self._last_seal

    def _read(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            if not (more := self._connection.recv(min(size - len(data), 1 << 20))):
                raise ConnectionError
            data += more
        return bytes(data)

    def send(self, value: Any) -> None:
        data = pickle.dumps(value)
        self._connection.sendall(_LENGTH.pack(len(data)) + self._seal(data) + data)

    def receive(self) -> Any:
        (size,), seal = _LENGTH.unpack(self._read(_LENGTH.size)), self._read(_SEAL_BYTES)
        if not hmac.compare_digest(seal, self._seal(data := self._read(size))):
            raise ConnectionError
        return pickle.loads(data)


class Keeper:
    """There is one for each `secret`. Its address is in Linux's abstract namespace, so it leaves no file."""

    def __init__(self, secret: bytes, settings: str) -> None:
        self._secret, self._settings = secret, settings
        self._address = "\0relcon-" + hmac.digest(secret, b"address", "sha256").hex()

    def run(self, job: Callable[..., Any], *arguments: Any) -> Outcome | None:
        """None if no keeper took the job."""
        with socket.socket(socket.AF_UNIX) as connection:
            try:
                connection.settimeout(_ANSWER_SECONDS)
                connection.connect(self._address)
                channel = _Channel(connection, self._secret, is_keeper=False)
                channel.send(self._settings)
                if not channel.receive():
                    return None
                channel.send((job, arguments))
            except OSError:
                return None
            try:
                connection.settimeout(None)
                return Outcome(*channel.receive())
            except OSError:
                raise OutputError("the process that keeps the log ended; see the log for what it recorded") from None

    def become(self, subject: object, recorder: Recorder) -> None:
        """Leave a copy of this process behind, which calls each job with `subject`. If there is one, do nothing."""
        with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
            listener.bind(self._address)
            listener.listen()
            if os.fork() == 0:
                try:
                    _detach(listener.fileno())
                    self._serve(listener, subject, recorder)
                finally:
                    os._exit(0)

    def _serve(self, listener: socket.socket, subject: object, recorder: Recorder) -> None:
        listener.settimeout(_LOOK_SECONDS)
        last_job = time.monotonic()
        while time.monotonic() - last_job < IDLE_SECONDS and os.path.exists(recorder.file.absolute):
            with suppress(OSError), listener.accept()[0] as connection:
                channel = _Channel(connection, self._secret, is_keeper=True)
                if channel.receive() != self._settings or not _is_current(recorder):
                    listener.close()  # so that the caller can take its place
                    with suppress(OSError):
                        channel.send(False)
                    return
                channel.send(True)
                job, arguments = channel.receive()
                try:
                    outcome = Outcome(job(subject, *arguments))
                except Exception as error:
                    outcome = Outcome(error=error)
                last_job = time.monotonic()
                channel.send(outcome)


def _is_current(recorder: Recorder) -> bool:
    return not recorder.kernel.failure and not recorder.kernel.faults and recorder.file.is_as_read()


def _detach(kept: int) -> None:
    """Whoever started the command waits until its pipes are closed."""
    os.setsid()
    os.chdir(os.sep)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    os.closerange(3, kept)
    os.closerange(kept + 1, os.sysconf("SC_OPEN_MAX"))
    gc.freeze()  # or the first job would pay for a walk over the whole graph
