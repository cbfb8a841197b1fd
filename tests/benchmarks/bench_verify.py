"""`relcon verify` on a few large and on many small files, beside in-toto's hashing and bagit."""

import json
import random
import re
from base64 import b64decode
from pathlib import Path

from harness import RELCON, Row, main, program, python_with_only, run_once, succeed, time_commands

MANIFEST = "relcon: 1\nid: files\nartifacts:\n  - {id: files, type: asset, path: files/}\n"
FILE = r"files/\d+/\d+\.bin"
IN_TOTO_HASHING = """
import json, os, sys
from in_toto.runlib import record_artifacts_as_dict
os.chdir(sys.argv[1])
json.dump({path: digests["sha256"] for path, digests in record_artifacts_as_dict(["files"]).items()}, sys.stdout)
"""


def timings(folder, count, size):
    """One set of files is both a bag and, as the bag's payload, a frozen release."""
    bag, key, chance = folder / "bag", folder / "key", random.Random(0)
    for index in range(count):
        path = bag / "files" / f"{index // 1000:02d}" / f"{index:05d}.bin"
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            for written in range(0, size, 2**20):
                file.write(chance.randbytes(min(2**20, size - written)))
    (bag / "release.yaml").write_text(MANIFEST)
    succeed(RELCON, "keygen", key)
    succeed(RELCON, "freeze", bag, "--key", key)
    succeed(program("bagit.py"), "--quiet", "--sha256", bag)
    bundle = bag / "data"
    commands = {
        "relcon": [RELCON, "verify", bundle, "--key", f"{key}.pub"],
        "in-toto": [*python_with_only("in-toto", folder), "-c", IN_TOTO_HASHING, bundle],
        "bagit": [program("bagit.py"), "--quiet", "--validate", bag],
    }
    times = time_commands(commands)
    assert [timing.status for timing in times.values()] == [0, 0, 0], times

    statement = json.loads(b64decode(json.loads((bundle / ".relcon/seal.json").read_bytes())["payload"]))
    sealed = {subject["name"]: subject["digest"]["sha256"] for subject in statement["subject"]}
    listed = (line.split() for line in (bag / "manifest-sha256.txt").read_text().splitlines())
    assert sealed.items() <= {(name.removeprefix("data/"), digest) for digest, name in listed}
    del sealed["release.yaml"]
    assert json.loads(times["in-toto"].output) == sealed
    changed = path.relative_to(bag).as_posix()
    with (bundle / changed).open("r+b") as file:
        file.write(b"changed")
    ours, bagit = run_once([*commands["relcon"], "--format", "json"]), run_once(commands["bagit"])
    assert ours.status == bagit.status == 1
    assert (
        set(re.findall(FILE, str(json.loads(ours.output)["findings"])))
        == set(re.findall(FILE, bagit.output))
        == {changed}
    )
    return times


def rows(scratch: Path, quick: bool):
    large = timings(scratch / "large", 8, 2**20 if quick else 2**27)
    work = "`verify`, 1 GiB in 8 binary files"
    yield Row(work, large["relcon"], "in-toto's hashing", large["in-toto"], 2.5)
    yield Row(work, large["relcon"], "bagit", large["bagit"])
    small = timings(scratch / "small", 50 if quick else 20_000, 4096)
    work = "`verify`, 20,000 binary files of 4 KiB"
    yield Row(work, small["relcon"], "in-toto's hashing", small["in-toto"], 2.5)
    yield Row(work, small["relcon"], "bagit", small["bagit"])


if __name__ == "__main__":
    main(rows)
