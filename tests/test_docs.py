"""Runs the commands and programs of each page, in order, in a scratch folder that holds the examples."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from relcon.profile.loading import load_profile

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return [(language, text) for language, text in found if language in languages]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh", "python")], ids=lambda page: page.name)
def test_commands_run(page, tmp_path):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, text in blocks(page, "sh", "python"):
        command = ["bash", "-ec", text] if language == "sh" else [sys.executable, "-c", text]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, input="")
        assert done.returncode == 0, f"{text}\n{done.stdout}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = (target.partition("#")[0] for target in re.findall(r"\]\(([^)\s]+)\)", prose) if "://" not in target)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_profile_of_the_language_page_loads(tmp_path):
    ((_, text),) = blocks(ROOT / "docs/language.md", "rules")
    ((_, turtle),) = blocks(ROOT / "docs/shapes.md", "turtle")
    (tmp_path / "profile.rules").write_text(text)
    (tmp_path / "shapes.ttl").write_text(turtle)
    profile = load_profile(str(tmp_path))
    assert "reports_are_versioned" in profile.rules
    assert profile.schema["Dossier"].fields["pages"].required


def test_the_diagnostic_in_the_readme_is_real(tmp_path):
    report = shutil.copytree(ROOT / "docs/examples/market-study", tmp_path / "study") / "report.md"
    report.write_bytes(report.read_bytes().replace(b"60 / 100", b"100 / 100"))
    done = subprocess.run([sys.executable, "-m", "relcon", "check", "study"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 1
    assert blocks(ROOT / "README.md", "text")[0][1] in done.stdout.decode()
