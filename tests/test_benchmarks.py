"""The benchmarks run by hand, so a change to their harness could otherwise break them unnoticed."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.long
def test_the_example_is_timed_beside_its_peers():
    command = [sys.executable, Path(__file__).parent / "benchmarks/run.py", "--quick", "example"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "`in-toto-verify`" in done.stdout
    assert "pySHACL" in done.stdout
