"""Runs the commands and programs of each page, in order, in a scratch folder that holds the examples."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from support.commands import run

from relcon.cli.commands import relcon
from relcon.profile.loading import load_profile

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
MANUAL = [ROOT / "README.md", *sorted(page for page in DOCS.rglob("*.md") if "examples" not in page.parts)]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md", ROOT / "conformance-vectors/README.md"]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, *languages):
    return [(language, text) for language, text in BLOCK.findall(page.read_text("utf-8")) if language in languages]


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def links(page):
    """The file and the anchor of each link within the repository."""
    targets = re.findall(r'(?:\]\(|<img src=")([^)"\s]+)', re.sub(r"`[^`\n]*`", "", prose(page)))
    parts = (target.partition("#") for target in targets if "://" not in target)
    return [((page.parent / path).resolve() if path else page.resolve(), anchor) for path, _, anchor in parts]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.long
@pytest.mark.parametrize("page", [page for page in MANUAL if blocks(page, "sh", "python")], ids=name_of)
def test_commands_run(page, tmp_path):
    shutil.copytree(DOCS / "examples", tmp_path / "docs/examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    printed = ""
    for language, text in blocks(page, "sh", "python", "output"):
        if language == "output":
            assert [line for line in text.splitlines() if line not in printed] == [], printed
            continue
        command = ["bash", "-ec", text] if language == "sh" else [sys.executable, "-c", text]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, input="")
        assert done.returncode == 0, f"{text}\n{done.stdout}\n{done.stderr}"
        printed = done.stdout


def unknown_word(call):
    """The first word after `relcon` that names no command, or no option of the command."""
    command, context = relcon, click.Context(relcon)
    words = re.sub(r'"[^"]*"|[][]', " ", call).split()
    while isinstance(command, click.Group) and words and words[0].islower() and not words[0].startswith("-"):
        if (command := command.get_command(context, word := words.pop(0))) is None:
            return word
    known = {name for option in command.get_params(context) for name in (*option.opts, *option.secondary_opts)}
    own = words[: words.index("--")] if "--" in words else words
    return next((word for word in own if word.startswith("--") and word not in known), None)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_commands_that_are_not_run_exist(page):
    unrun = "".join(text for _, text in blocks(page, "bash", "console", "yaml"))
    calls = re.findall(r"`relcon ([^`]+)`", prose(page)) + re.findall(r"(?m)(?:^ *|[$:&] )relcon ([^&#|\n]+)", unrun)
    assert [(call, word) for call in calls if (word := unknown_word(call))] == []


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_resolve(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_index_leads_to_every_page():
    linked = {file for file, _ in links(DOCS / "README.md")}
    assert [page for page in MANUAL if page.name != "README.md" and page.resolve() not in linked] == []


def test_each_page_that_the_product_names_exists():
    folders = ("src/**/*.py", "profiles/**/*.rules", "shapes/**/*.ttl", "tests/benchmarks/*.py")
    sources = "".join(file.read_text("utf-8") for pattern in folders for file in ROOT.glob(pattern))
    named = set(re.findall(r"\bdocs/[\w/-]+\.md", sources))
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []


def test_the_profile_of_the_language_page_loads(tmp_path):
    ((_, text),) = blocks(DOCS / "reference/language.md", "rules")
    (tmp_path / "profile.rules").write_text(text)
    (tmp_path / "shapes.ttl").write_text(
        "".join(turtle for _, turtle in blocks(DOCS / "reference/shapes.md", "turtle"))
    )
    profile = load_profile(str(tmp_path))
    assert "reports_are_versioned" in profile.rules
    assert profile.schema["Dossier"].fields["pages"].required
    assert "says" in profile.schema["ModelCard"].fields


def test_the_finding_in_the_readme_is_real(monkeypatch):
    ((_, text),) = blocks(ROOT / "README.md", "console")
    call, _, shown = text.partition("\n")
    monkeypatch.chdir(ROOT)
    status, printed = run(*call.removeprefix("$ relcon ").split())
    assert (status, printed[: len(shown)]) == (1, shown)
