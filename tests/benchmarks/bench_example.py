"""`relcon check` on the example, warm and as the first run after installing a wheel, beside in-toto and pySHACL."""

import shutil
import sys
from pathlib import Path

from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from harness import RELCON, Row, main, program, python_with_only, run_once, succeed, time_commands
from in_toto.models.layout import Layout, Step
from in_toto.models.metadata import Metablock
from in_toto.runlib import in_toto_run
from rdflib import SH, Graph
from securesystemslib.signer import CryptoSigner

import relcon
from relcon.facts.release import File

ROOT = Path(__file__).parents[2]


def installed(scratch):
    """The command of a wheel that pip has installed. It may keep no bytecode, so that every run is a first one."""
    pip, offline = [sys.executable, "-m", "pip", "-q"], ["--no-deps", "--no-build-isolation", "--no-index"]
    succeed(*pip, "wheel", *offline, "--wheel-dir", scratch, ROOT)
    succeed(*pip, "install", *offline, "--compile", "--target", scratch / "site", *scratch.glob("*.whl"))
    settings = [f"PYTHONPATH={scratch / 'site'}", f"XDG_CACHE_HOME={scratch / 'cache'}", "PYTHONDONTWRITEBYTECODE=1"]
    return [program("env"), *settings, scratch / "site/bin/relcon"]


def in_toto_layout(bundle, scratch):
    """Writes a signed layout of one step that made the bundle's files, and gives the digests that its link records."""
    signer = CryptoSigner.generate_ed25519()
    link = in_toto_run("build", [], [str(bundle)], [], signer=signer, metadata_directory=str(scratch))
    layout = Layout(steps=[Step(name="build", pubkeys=[signer.public_key.keyid], expected_products=[["CREATE", "*"]])])
    layout.add_functionary_key(signer.public_key.to_dict() | {"keyid": signer.public_key.keyid})
    signed = Metablock(signed=layout)
    signed.create_signature(signer)
    signed.dump(scratch / "root.layout")
    public = signer._private_key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    (scratch / "owner.pub").write_bytes(public)
    return {Path(path).relative_to(bundle).as_posix(): each["sha256"] for path, each in link.signed.products.items()}


def pyshacl_command(bundle, scratch):
    """pySHACL runs relcon's own shapes on relcon's own graph."""
    shapes, graph = scratch / "shapes.ttl", bundle.with_suffix(".ttl")
    shapes.write_bytes(b"\n".join(path.read_bytes() for path in sorted(ROOT.glob("shapes/release/*.ttl"))))
    relcon.write_export(relcon.check(bundle), graph, "turtle")
    return [program("pyshacl"), "-f", "nt", "-s", shapes, graph]


def values_refused_by_pyshacl(timing):
    return sorted(map(str, Graph().parse(data=timing.output, format="nt").objects(None, SH.value)))


def compare_on_a_fault(bundle, scratch):
    """Finding nothing in the example would be as true of an engine that looked at nothing."""
    manifest = shutil.copytree(bundle, scratch / "faulty") / "release.yaml"
    manifest.write_text(manifest.read_text().replace("    source:", "    sha256: unknown\n    source:", 1))
    ours = [one.observed for one in relcon.check(manifest).findings if one.code == "RELEASE_OBJECT_INVALID"]
    assert ours == values_refused_by_pyshacl(run_once(pyshacl_command(manifest.parent, scratch))) == ["unknown"]


def rows(scratch, quick):
    bundle = shutil.copytree(ROOT / "docs/examples/market-study", scratch / "market-study")
    digests = in_toto_layout(bundle, scratch)
    verifier = [*python_with_only("in-toto", scratch), program("in-toto-verify")]
    commands = {
        "warm": [RELCON, "check", bundle],
        "first": [*installed(scratch), "check", bundle],
        "in-toto": [*verifier, "--layout", "root.layout", "--verification-keys", "owner.pub"],
        "pyshacl": pyshacl_command(bundle, scratch),
    }
    warm, first, in_toto, pyshacl = time_commands(commands, runs=1 if quick else 21, cwd=scratch).values()
    assert not (scratch / "cache").exists(), "only the first of the first runs had an empty cache"
    assert warm.status == first.status == in_toto.status == pyshacl.status == 0
    assert warm.output == first.output
    assert digests == {file.path: file.sha256 for file in File.all(relcon.check(bundle).graph)}
    assert values_refused_by_pyshacl(pyshacl) == []
    compare_on_a_fault(bundle, scratch)

    work = "`check`, the example, first run after installing a wheel"
    yield Row(work, first, "`in-toto-verify`", in_toto, 2)
    yield Row(work, first, "itself, with a warm cache", warm, 1)
    yield Row("`check`, the example", warm, "`in-toto-verify`", in_toto)
    yield Row("`check`, the example", warm, "pySHACL, object shapes only", pyshacl)


if __name__ == "__main__":
    main(rows)
