"""The two examples, a dishonest copy of the release, and the `relcon` command."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent.parent / "docs" / "examples"
RELEASE, MISSION = EXAMPLES / "market-study", EXAMPLES / "risk-review.jsonl"
AT = "2026-07-01T12:00:00Z"


def edited_release(folder, *edits):
    """A copy of the release. Each edit is a file, a text in it, and what takes its place."""
    shutil.copytree(RELEASE, folder)
    for name, old, new in edits:
        text = (folder / name).read_text()
        assert old in text
        (folder / name).write_text(text.replace(old, new, 1))
    return folder


def dishonest_release(folder):
    return edited_release(folder, ("report.md", "60 / 100", "100 / 100"))


def run_relcon(*arguments, stdin=None, **environment):
    command = [sys.executable, "-m", "relcon", *map(str, arguments)]
    inherited = {name: value for name, value in os.environ.items() if name != "RELCON_DEBUG"}
    return subprocess.run(command, input=stdin, capture_output=True, text=True, env=inherited | environment)
