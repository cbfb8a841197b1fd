"""A copy of the example release with keys and a trust file beside it, for tests that break one thing."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from support.saved_files import program

from relcon.api import lifecycle
from relcon.api.judging import check, verify

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "market-study"
AT = "2026-07-01T12:00:00Z"
RELCON = str(Path(sys.executable).with_name("relcon"))
SEAL = ".relcon/seal.json"
TRUST = """\
relcon: 1
signers:
  - {id: ci, key: ci.pub, roles: [releaser]}
  - {id: ann, key: ann.pub, roles: [releaser, reviewer]}
  - {id: bob, key: bob.pub, roles: [reviewer, manager], scope: {decision: project, release: public_publication}}
"""


def run_program(name, *arguments):
    return subprocess.run([program(name), *map(str, arguments)], check=True, capture_output=True).stdout


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def errors(report):
    return {(finding.code, finding.subject) for finding in report.findings if finding.severity == "error"}


class Desk:
    def __init__(self, root):
        self.root = root
        self.bundle = Path(shutil.copytree(EXAMPLE, root / "study"))
        self.trust = root / "trust.yaml"
        self.trust.write_text(TRUST)
        for name in ("ci", "ann", "bob", "stranger"):
            lifecycle.keygen(root / name)

    def write(self, path, text):
        (self.bundle / path).parent.mkdir(parents=True, exist_ok=True)
        (self.bundle / path).write_text(text)

    def append(self, path, text):
        self.write(path, (self.bundle / path).read_text() + text)

    def replace(self, path, old, new):
        text = (self.bundle / path).read_text()
        assert old in text
        self.write(path, text.replace(old, new, 1))

    def add_policy(self, text):
        self.append("release.yaml", f"  {text}\n")

    def edit_envelope(self, path, change):
        envelope = json.loads((self.bundle / path).read_bytes())
        change(envelope)
        (self.bundle / path).write_text(json.dumps(envelope))

    def freeze(self, *keys, **options):
        report = lifecycle.freeze(self.bundle, key=[self.root / key for key in keys or ["ci"]], at=AT, **options)
        assert report.conforms, report.findings
        return report

    def approve(self, key="ann", type="fidelity_review", role="reviewer", **options):
        return Path(lifecycle.approve(self.bundle, type=type, role=role, key=self.root / key, at=AT, **options))

    def check(self, **options):
        return check(self.bundle, at=AT, **options)

    def verify(self, path=None, **options):
        return verify(path or self.bundle, **{"trust": self.trust, "at": AT} | options)

    def publish(self, name="out", **options):
        return lifecycle.publish(self.bundle, self.root / name, trust=self.trust, at=AT, **options)

    def cut(self, **options):
        return lifecycle.cut(self.bundle, self.root / "part", at=AT, **options)

    def run(self, *arguments, **options):
        return subprocess.run([RELCON, *arguments], cwd=self.root, capture_output=True, text=True, **options)
