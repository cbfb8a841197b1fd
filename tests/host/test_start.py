"""What a warm check loads. Each module or pattern costs every run a fifth of a millisecond, and users wait in CI."""

import json
import subprocess
import sys

import pytest
from support.examples import RELEASE

PROGRAM = """
import json, re, sys
from relcon.cli import run

assert run() == 0
print(json.dumps({"modules": list(sys.modules), "patterns": len(re._cache)}))
"""

LIBRARIES = (
    "concurrent cryptography dataclasses distributed html jinja2 lark msgspec multiprocessing numpy pyld pyshacl "
    "rdflib subprocess tarfile tempfile text_to_num urllib.parse wcwidth xml zipfile"
)
OWN = (
    "figures language mission rdf trust gateway.folder model.skipping output.excerpt output.page release.lifecycle "
    "documents.formats.dom documents.lookup.wording output.groups profile.findings"
)
FOR_VALUES = "documents.ledger documents.lookup.cells documents.lookup.prose release.bindings release.values"


def started(bundle):
    for _ in ("to fill the cache", "warm"):
        done = subprocess.run([sys.executable, "-c", PROGRAM, "check", bundle], capture_output=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def own(names):
    return {f"relcon.{name}" for name in names.split()}


@pytest.fixture(scope="module")
def example():
    return started(RELEASE)


def test_a_passing_check_loads_nothing_that_only_other_inputs_need(example):
    assert not {*LIBRARIES.split(), *own(OWN)} & set(example["modules"])


def test_it_stays_within_its_budget(example):
    """Before raising a number, see whether the new part can wait for an input that needs it."""
    assert sum(name.startswith("relcon") for name in example["modules"]) <= 147
    assert example["patterns"] <= 64


def test_a_bundle_with_no_values_loads_no_reader_of_them(tmp_path):
    (tmp_path / "data.csv").write_text("name,count\na,1\n")
    (tmp_path / "release.yaml").write_text(
        "relcon: 1\nid: plain\nartifacts:\n  - {id: data, type: evidence, path: data.csv}\n"
    )
    assert not own(FOR_VALUES) & set(started(tmp_path)["modules"])
