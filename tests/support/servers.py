"""Real triple stores on loopback, each with its files in a scratch folder."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

# A row limit far below Debian's 10,000, so that even small graphs come back in pages.
VIRTUOSO_INI = """
[Database]
DatabaseFile = store.db
ErrorLogFile = store.log
LockFile = store.lck
TransactionFile = store.trx
xa_persistent_file = store.pxa
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
NumberOfBuffers = 4000
[HTTPServer]
ServerPort = 127.0.0.1:{port}
ServerRoot = .
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = 400
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def _running(name, arguments, folder, ready):
    program = shutil.which(name, path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH")
    log = folder / "output"
    with (
        log.open("wb") as output,
        subprocess.Popen([program, *arguments], cwd=folder, stdout=output, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + 120
            while ready not in log.read_text():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield
        finally:
            server.kill()


@contextmanager
def oxigraph(folder):
    address = f"127.0.0.1:{free_port()}"
    with _running("oxigraph", ["serve", "--bind", address], folder, "Listening"):
        yield f"http://{address}/query"


@contextmanager
def virtuoso(folder):
    port = free_port()
    (folder / "store.ini").write_text(VIRTUOSO_INI.format(port=port, sql_port=free_port()))
    with _running("virtuoso-t", ["+foreground", "+configfile", "store.ini"], folder, "Server online"):
        # A new database has this account.
        yield f"http://dba:dba@127.0.0.1:{port}/sparql-auth"
