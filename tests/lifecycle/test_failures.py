"""`freeze` and `publish` when a file-system call fails, when the disk is full, and when the process is killed."""

import builtins
import errno
import os
import resource
import shutil
import signal
from contextlib import contextmanager
from itertools import count

import pytest
from support.signing import AT, SEAL, contents

from relcon.api import lifecycle
from relcon.model.errors import RelconError
from relcon.release.lifecycle import durable

CALLS = [
    "open",
    "read",
    "close",
    "fsync",
    "mkdir",
    "rename",
    "replace",
    "unlink",
    "rmdir",
    "listdir",
    "scandir",
    "stat",
    "lstat",
    "fstat",
]


class File:
    """A file whose reads and writes count as calls too."""

    def __init__(self, file, wrap):
        self._file, self._wrap = file, wrap

    def __getattr__(self, name):
        found = getattr(self._file, name)
        return self._wrap(name, found) if name in ("read", "write", "flush") else found

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._file.close()


@contextmanager
def striking(strike):
    """Call `strike(name)` before each call to the file system."""

    def wrap(name, function):
        def call(*arguments, **options):
            strike(name)
            return function(*arguments, **options)

        return call

    real_open = wrap("open", builtins.open)
    with pytest.MonkeyPatch.context() as patch:
        for name in CALLS:
            patch.setattr(os, name, wrap(name, getattr(os, name)))
        patch.setattr(builtins, "open", lambda *arguments, **options: File(real_open(*arguments, **options), wrap))
        patch.setattr(durable, "rename_new", wrap("rename", durable.rename_new))
        yield


class Step:
    """One step of the lifecycle, with what must hold however it ends."""

    def __init__(self, desk, name):
        self.desk, self.name, self.out = desk, name, desk.root / "out"
        if name != "first freeze":
            desk.approve()
            desk.freeze("ann")
        if name == "freeze again":
            desk.append("report.md", "\nMore.\n")  # or the seal would stay
        self.before = contents(desk.bundle)
        self.entries = set(desk.root.rglob("*"))
        self.take()
        self.after = contents(self.result)
        self.reset()

    @property
    def result(self):
        return self.out if self.name == "publish" else self.desk.bundle

    def take(self):
        if self.name == "publish":
            return self.desk.publish()
        return lifecycle.freeze(self.desk.bundle, key=self.desk.root / "ci", at=AT)

    def reset(self):
        shutil.rmtree(self.out, ignore_errors=True)
        if SEAL in self.before:
            (self.desk.bundle / SEAL).write_bytes(self.before[SEAL])
        else:
            shutil.rmtree(self.desk.bundle / ".relcon")

    def assert_whole_and_rerun(self, succeeded):
        is_untouched = set(self.desk.root.rglob("*")) == self.entries and contents(self.desk.bundle) == self.before
        if is_untouched and not succeeded:
            return  # a rerun from here is the very run that gave `after`
        source = {path: data for path, data in contents(self.desk.bundle).items() if not path.endswith(".tmp")}
        if self.name == "publish":
            assert source == self.before
            assert self.out.exists() or not succeeded
        else:
            assert source == self.after or (source == self.before and not succeeded)
        if not self.out.exists():
            assert self.take().conforms
            assert not list(self.desk.root.glob(".relcon-staging*"))
        assert contents(self.result) == self.after
        self.reset()


@pytest.fixture(params=["first freeze", "freeze again", "publish"])
def step(desk, request):
    return Step(desk, request.param)


def fails_cleanly(step, strike):
    with striking(strike):
        try:
            return not step.take().conforms
        except RelconError:
            return True


@pytest.mark.long
def test_a_failure_at_each_call_in_turn(step):
    struck = set()
    for target in count():
        calls = count()

        def strike(name, calls=calls, target=target):
            if next(calls) == target:
                struck.add(name)
                raise OSError(errno.EIO, os.strerror(errno.EIO))

        failed = fails_cleanly(step, strike)
        assert not (failed and step.out.exists())
        step.assert_whole_and_rerun(not failed)
        if next(calls) <= target:
            break
    assert not failed
    assert {"open", "read", "write", "fsync", "mkdir"} <= struck
    assert {"rename", "replace"} & struck


def test_a_disk_that_fills_up_at_each_write_in_turn(step):
    for room in count():
        writes = count()

        def strike(name, writes=writes, room=room):
            if name in ("write", "flush", "fsync", "mkdir") and next(writes) >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        failed = fails_cleanly(step, strike)
        assert not list(step.desk.root.glob(".relcon-staging*"))
        step.assert_whole_and_rerun(not failed)
        if not failed:
            break
    assert room > 3


def test_a_write_that_the_kernel_cuts_short(step, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # or Python would cache modules that are cut short too

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    command = "publish study out --trust trust.yaml" if step.name == "publish" else "freeze study --key ci"
    done = step.desk.run(*command.split(), preexec_fn=limit)
    assert (done.returncode, "could not be written" in done.stderr, "Traceback" in done.stderr) == (2, True, False)
    assert contents(step.desk.bundle) == step.before
    step.assert_whole_and_rerun(False)


@pytest.mark.long
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_kill_9_before_each_change_in_turn(step):
    for target in count():
        if (child := os.fork()) == 0:
            calls = count()

            def strike(name, calls=calls, target=target):
                if name in ("write", "fsync", "mkdir", "rename", "replace", "rmdir") and next(calls) == target:
                    os.kill(os.getpid(), signal.SIGKILL)

            try:
                os._exit(int(fails_cleanly(step, strike)))
            finally:
                os._exit(3)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        step.assert_whole_and_rerun(status == 0)
        if status == 0:
            break
    assert target > 3
