"""Times whole processes in turn, and prints relcon beside its peers.

A benchmark is a module `bench_*.py` with a function `rows(scratch: Path, quick: bool)` that yields `Row`s and ends with
`if __name__ == "__main__": main(rows)`. It must itself assert that all sides gave the same answers.
"""

import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement

BIN = Path(sys.executable).parent
RELCON = str(BIN / "relcon")

# Linux carries a parent's peak memory over to its child, so a small process starts and measures each command.
_MEASURE = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(time.perf_counter() - start, usage.ru_maxrss, os.waitstatus_to_exitcode(status), file=file)
"""


class Timing(NamedTuple):
    seconds: float
    peak_mib: float | None = None
    output: str = ""
    status: int = 0


class Row(NamedTuple):
    work: str
    ours: Timing
    peer_name: str = ""
    peer: Timing | None = None
    target: float | None = None  # how many times faster than the peer relcon should be


def growth_row(work, tiny, tenth, whole):
    """A run beside the time that it would take if cost grew in step with size.

    That time is start-up, as a run on a tiny input of the same shape shows it, plus ten times the rest of a run on a
    tenth of the input. A ratio near 1 is linear, and one that falls towards 0.1 is quadratic.
    """
    linear = Timing(tiny.seconds + 10 * max(tenth.seconds - tiny.seconds, 0))
    return Row(work, whole, "linear growth from a tenth", linear, 0.5)


def program(name):
    found = shutil.which(name, path=f"{BIN}{os.pathsep}{os.environ['PATH']}")
    if found is None:
        sys.exit(f"{name} is not on PATH; see docs/performance.md")
    return found


def python_with_only(package, scratch):
    """The command of a Python that sees a package and what it requires, as `pip install` alone would leave it.

    Beside relcon's extras in-toto also imports boto3 and PKCS#11, and takes twice as long to start.
    """
    site, pending = Path(tempfile.mkdtemp(dir=scratch)), [Requirement(package)]
    while pending:
        wanted = pending.pop()
        installed = distribution(wanted.name)
        for top in {file.parts[0] for file in installed.files} - {"..", *os.listdir(site)}:
            (site / top).symlink_to(installed.locate_file(top))
        for one in map(Requirement, installed.requires or ()):
            if one.marker is None or any(one.marker.evaluate({"extra": extra}) for extra in ("", *wanted.extras)):
                pending.append(one)
    return [program("env"), f"PYTHONPATH={site}", sys.executable, "-S"]


def run_once(command, cwd=None, env=None):
    with tempfile.NamedTemporaryFile("r") as figures:
        done = subprocess.run(
            [sys.executable, "-S", "-c", _MEASURE, figures.name, *map(str, command)],
            capture_output=True,
            text=True,
            cwd=cwd,
            env=env,
        )
        assert done.returncode == 0, done.stderr
        seconds, peak_kib, status = figures.read().split()
    return Timing(float(seconds), int(peak_kib) / 1024, done.stdout or done.stderr, int(status))


def succeed(*command):
    done = run_once(command)
    assert done.status == 0, done.output


def time_commands(commands, runs=5, cwd=None, budget=10):
    """Median time of each named command, run in turn after one run to warm caches.

    A command that takes over half of `budget` seconds runs only once, and any other until it has used them up.
    """
    samples = {name: [] for name in commands}
    for attempt in range(runs + 1):
        for name, command in commands.items():
            spent = [sample.seconds for sample in samples[name]]
            if sum(spent) < budget and max(spent, default=0) <= budget / 2:
                timing = run_once(command, cwd)
                if attempt or timing.seconds > budget / 2:
                    samples[name].append(timing)
    return {
        name: runs[-1]._replace(
            seconds=statistics.median(run.seconds for run in runs), peak_mib=max(run.peak_mib for run in runs)
        )
        for name, runs in samples.items()
    }


def time_call(call, repeats=1, runs=5):
    """Median time of one call in this process."""
    samples = []
    for _ in range(runs):
        start = time.perf_counter()
        for _ in range(repeats):
            call()
        samples.append((time.perf_counter() - start) / repeats)
    return Timing(statistics.median(samples))


def _duration(seconds):
    for scale, unit in ((1, "s"), (1e-3, "ms")):
        if seconds >= scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def _cells(timing):
    return f"{_duration(timing.seconds)} | {round(timing.peak_mib) if timing.peak_mib else ''}"


def main(*benchmarks):
    """Print one Markdown table, and on standard error each row that is below its target.

    With --quick, inputs are tiny: that proves only that the benchmarks run.
    """
    # pip compiled the peers when it installed them, and an editable relcon should start on equal terms.
    compileall.compile_dir(Path(__file__).parents[2] / "src", quiet=1)
    print("| Work | relcon | Peak MiB | Peer | Peer's time | Its MiB | Ratio | Target |")
    print("|---|--:|--:|---|--:|--:|--:|--:|")
    for rows in benchmarks:
        with tempfile.TemporaryDirectory(prefix="relcon-bench-") as scratch:
            for work, ours, peer_name, peer, target in rows(Path(scratch), "--quick" in sys.argv):
                ratio = peer and peer.seconds / ours.seconds
                goal = f"{target:.3g}x" if target else ""
                against = f"{_cells(peer)} | {ratio:,.{2 if ratio < 10 else 0}f}x" if peer else " |  | "
                print(f"| {work} | {_cells(ours)} | {peer_name} | {against} | {goal} |", flush=True)
                if target and ratio < target and "--quick" not in sys.argv:
                    print(f"below its target of {goal}: {work}, beside {peer_name}", file=sys.stderr)
