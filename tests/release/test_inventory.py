import hashlib
import os
import subprocess
import sys
import tracemalloc

import pytest
from support.saved_files import program

from relcon.model.errors import InputError
from relcon.release.inventory import Inventory


class Sizes:
    def stream(self, path, file, size):
        return None

    def wants(self, path, head):
        return path.endswith(".txt")

    def inspect(self, path, data):
        return hashlib.sha256(data).hexdigest()


def test_small_and_large_files_have_the_digests_of_what_was_inspected(bundle):
    sizes = [0, 1, *(kibibytes * 1024 + more for kibibytes in (32, 96) for more in (-1, 0, 1, 2)), 3_000_000]
    files = {f"{size}.{ending}": os.urandom(size) for size in sizes for ending in ("txt", "bin")}
    files |= {f"many/{number}.txt": str(number).encode() for number in range(2_500)}
    inventory, steps = Inventory(str(bundle(files))), []
    found = inventory.digest_all(Sizes(), lambda done, total: steps.append((done, total)))
    assert inventory.digests == {path: hashlib.sha256(data).hexdigest() for path, data in files.items()}
    assert found == {path: digest for path, digest in inventory.digests.items() if path.endswith(".txt")}
    assert steps == sorted(steps)
    assert steps[-1] == (len(files), len(files))


def test_a_large_file_is_hashed_in_constant_memory(bundle):
    folder = bundle({"large.bin": b""})
    os.truncate(folder / "large.bin", 64 * 2**20)
    inventory = Inventory(str(folder))
    tracemalloc.start()
    inventory.digest_all()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 2**20
    assert inventory.digests["large.bin"] == hashlib.sha256(bytes(64 * 2**20)).hexdigest()


def test_links_pipes_clutter_and_the_control_folder_are_kept_apart(bundle):
    folder = bundle({"a/b.txt": "b", "a/._b.txt": "", "._alone": "", ".git/config": "", ".relcon/seal.json": "{}"})
    (folder / "loop").symlink_to(".")
    os.mkfifo(folder / "pipe")
    inventory = Inventory(str(folder))
    assert list(inventory.files) == ["._alone", "a/b.txt"]
    assert list(inventory.control) == [".relcon/seal.json"]
    natures = {oddity.path: oddity.nature for oddity in inventory.oddities}
    assert natures == {".git": "clutter", "a/._b.txt": "clutter", "loop": "unsafe", "pipe": "unsafe"}


def test_a_file_that_changes_between_hashing_and_parsing_is_refused(bundle):
    folder = bundle({"a.txt": "one"})
    inventory = Inventory(str(folder))
    inventory.digest_all()
    (folder / "a.txt").write_text("two")
    with pytest.raises(InputError, match="changed while"):
        inventory.read("a.txt")


def test_a_file_swapped_for_a_link_after_the_walk_is_not_followed(bundle):
    folder = bundle({"a.txt": "one", "b.txt": "two"})
    inventory = Inventory(str(folder))
    (folder / "a.txt").unlink()
    (folder / "a.txt").symlink_to("b.txt")
    with pytest.raises(InputError, match=r"a\.txt"):
        inventory.digest_all()


def test_the_listing_digest_is_that_of_sha256sum(bundle):
    folder = bundle({"b.txt": "b", "a b/图.txt": "a", "a.txt": ""})
    inventory = Inventory(str(folder))
    inventory.digest_all()
    listing = subprocess.check_output([program("sha256sum"), "--zero", *inventory.files], cwd=folder)
    assert inventory.listing_digest(inventory.files) == hashlib.sha256(listing).hexdigest()


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a name be any bytes")
def test_a_name_that_is_not_unicode_is_a_finding(bundle, faults):
    assert faults(bundle({os.fsdecode(b"caf\xe9.txt"): "a"})) == {("RELEASE_PATH_UNSAFE", "caf?.txt")}
