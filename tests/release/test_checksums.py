import hashlib
import json
import shutil
import zipfile

import pytest
import yaml
from support.examples import run_relcon
from support.signing import errors, run_program

import relcon

PAYLOAD = {"data/run 1.txt": "alpha\n", "data/deep/größe.txt": "beta\n"}
DECLARATION = "BagIt-Version: {}\nTag-File-Character-Encoding: {}\n"


def lines(files, algorithm="sha512"):
    return "".join(f"{hashlib.new(algorithm, text.encode()).hexdigest()}  {path}\n" for path, text in files.items())


def bag(version="1.0", encoding="UTF-8"):
    return PAYLOAD | {"bagit.txt": DECLARATION.format(version, encoding), "manifest-sha512.txt": lines(PAYLOAD)}


def failed(folder, severity="error"):
    return {one.predicate for one in relcon.check(folder).findings if one.severity == severity}


def without(files, name):
    return {path: text for path, text in files.items() if path != name}


FIRST = dict([next(iter(PAYLOAD.items()))])
VALID = {
    "plain": bag(),
    "two algorithms": bag() | {"manifest-md5.txt": lines(PAYLOAD, "md5")},
    "tag manifest": bag() | {"tagmanifest-sha1.txt": lines(without(bag(), "data/run 1.txt"), "sha1")},
    "CRLF": {path: text if path in PAYLOAD else text.replace("\n", "\r\n") for path, text in bag().items()},
    "UTF-16": bag("0.97", "UTF-16") | {"manifest-sha512.txt": lines(PAYLOAD).encode("utf-16")},
    "Latin-1": bag("0.97", "ISO-8859-1") | {"manifest-sha512.txt": lines(PAYLOAD).encode("latin-1")},
    "decomposed": bag() | {"manifest-sha512.txt": lines(PAYLOAD).replace("ö", "o\u0308")},
    "dot and star": bag("0.97") | {"manifest-sha512.txt": lines(PAYLOAD).replace("  d", " *d", 1).replace("  ", " ./")},
    "escaped": bag() | {"data/5%.txt": "x", "manifest-sha512.txt": lines(PAYLOAD | {"data/5%25.txt": "x"})},
    "not escaped": bag() | {"data/%7Ea%25.txt": "x", "manifest-sha512.txt": lines(PAYLOAD | {"data/%7Ea%25.txt": "x"})},
    "draft listed twice": bag("0.97") | {"manifest-sha512.txt": lines(PAYLOAD) + lines(FIRST)},
    "draft with a partial manifest": bag("0.97") | {"manifest-md5.txt": lines(FIRST, "md5")},
    "fetched": bag() | {"fetch.txt": "https://files.example/1 6 data/run 1.txt\n"},
    "empty payload": {"bagit.txt": bag()["bagit.txt"], "manifest-sha256.txt": ""},
    "no bag at all": {"manifest-tools.txt": "hammer\n", "data/a.txt": "x"},
}
FORM, DIGEST, ABSENT, UNLISTED = (
    "listing_is_well_formed",
    "listed_digest_is_true",
    "listed_file_is_present",
    "payload_is_listed",
)
INVALID = {
    "changed": (bag() | {"data/run 1.txt": "gamma\n"}, DIGEST),
    "second algorithm wrong": (bag() | {"manifest-md5.txt": lines(dict.fromkeys(PAYLOAD, "?"), "md5")}, DIGEST),
    "tag file changed": (
        bag() | {"bag-info.txt": "b", "tagmanifest-md5.txt": lines({"bag-info.txt": "a"}, "md5")},
        DIGEST,
    ),
    "tag file lost": (bag() | {"tagmanifest-md5.txt": lines({"bag-info.txt": "a"}, "md5")}, ABSENT),
    "file lost": (without(bag(), "data/run 1.txt"), ABSENT),
    "extra file": (bag("0.97") | {"data/more": "x"}, UNLISTED),
    "partial manifest": (bag() | {"manifest-md5.txt": lines(FIRST, "md5")}, UNLISTED),
    "fetch of an unlisted file": (bag() | {"fetch.txt": "https://files.example/1 - data/more\n"}, UNLISTED),
    "no declaration": (without(bag(), "bagit.txt"), "bag_is_declared"),
    "no manifest": (without(bag(), "manifest-sha512.txt"), "bag_is_declared"),
    "byte-order mark": (bag() | {"bagit.txt": "\ufeff" + bag()["bagit.txt"]}, FORM),
    "no encoding": (bag() | {"bagit.txt": "BagIt-Version: 0.97\n"}, FORM),
    "bad version": (bag(".97"), FORM),
    "space before the colon": (bag() | {"bagit.txt": bag()["bagit.txt"].replace(":", " :")}, FORM),
    "listed twice": (bag() | {"manifest-sha512.txt": lines(PAYLOAD) + lines(FIRST)}, FORM),
    "draft with two digests": (
        bag("0.97") | {"manifest-sha512.txt": lines(PAYLOAD) + lines({"data/run 1.txt": ""})},
        DIGEST,
    ),
    "torn line": (bag() | {"manifest-sha512.txt": lines(PAYLOAD) + "9f86d0"}, FORM),
    **{
        f"{kind} {path}": (bag() | change, FORM)
        for path in ("data/../../notes", "/srv/notes", "~/notes", "C:\\notes")
        for kind, change in {
            "listing": {"manifest-sha512.txt": lines(PAYLOAD | {path: ""})},
            "fetching": {"fetch.txt": f"https://files.example/1 - {path}\n"},
        }.items()
    },
}


@pytest.mark.parametrize("case", VALID)
def test_a_valid_bag_has_no_finding(bundle, case):
    assert relcon.check(bundle(VALID[case])).findings == []


@pytest.mark.parametrize("case", INVALID)
@pytest.mark.parametrize("folder", ["", "archive/2026/"])
def test_an_invalid_bag_fails_for_its_fault(bundle, case, folder):
    files, rule = INVALID[case]
    assert failed(bundle({folder + path: text for path, text in files.items()})) == {rule}


def test_what_could_not_be_verified_is_said(bundle):
    holey = without(bag(), "data/run 1.txt") | {"fetch.txt": "https://files.example/1 6 data/run 1.txt\n"}
    assert (failed(bundle(holey)), failed(bundle(holey), "warning")) == (set(), {"listed_file_was_read"})
    report = relcon.check(bundle(bag() | {"manifest-whirlpool.txt": lines(PAYLOAD), "CHECKSUMS": "see the wiki\n"}))
    assert report.conforms
    assert {("manifest-whirlpool.txt",), ("CHECKSUMS",)} <= {gap.subjects for gap in report.coverage.gaps}


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("SHA256SUMS", ["sha256sum"]),
        ("SHA512SUMS.txt", ["sha512sum", "--binary"]),
        ("tool_1.2_checksums.txt", ["sha1sum"]),
        ("CHECKSUMS", ["sha384sum", "--tag"]),
        ("md5sum.txt", ["md5sum"]),
        ("all.sha256", ["openssl", "dgst", "-sha256"]),
    ],
)
@pytest.mark.parametrize("made_in", ["dist", ".", None])
def test_lists_as_real_tools_write_them(bundle, monkeypatch, name, command, made_in):
    folder = bundle({"dist/a b.txt": "one", "dist/sub/c.txt": "two"})
    paths = [folder / "dist/a b.txt", folder / "dist/sub/c.txt"]
    monkeypatch.chdir(folder / (made_in or ""))
    names = [path.relative_to(folder / made_in) for path in paths] if made_in else paths
    (folder / "dist" / name).write_bytes(run_program(*command, *names))
    assert relcon.check(folder).findings == []
    paths[1].write_text("three")
    assert errors(relcon.check(folder)) == {("RELEASE_DIGEST_MISMATCH", "dist/sub/c.txt")}
    paths[1].unlink()
    assert errors(relcon.check(folder)) == {("RELEASE_FILE_MISSING", f"dist/{name}")}


@pytest.mark.parametrize(
    "saved",
    [
        lambda line: line.split()[0].upper(),
        lambda line: line.replace("model.txt", "-"),
        lambda line: line.replace("model.txt", "build/out/model.txt"),
        lambda line: line.replace("\n", "\r\n").encode("utf-16"),
        lambda line: f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{line}{'0' * 64}  model.txt.sha256\n",
    ],
)
def test_a_checksum_beside_its_file(bundle, saved):
    sidecar = {"model.txt.sha256": saved(lines({"model.txt": "w"}, "sha256"))}
    assert failed(bundle(sidecar | {"model.txt": "w"})) == set()
    assert failed(bundle(sidecar | {"model.txt": "v"})) == {DIGEST}


def test_listed_clutter_does_not_stop_a_publication(study, tmp_path):
    (study / "assets/.DS_Store").write_text("x")
    (study / "assets/SHA256SUMS").write_text(lines({"./.DS_Store": "x"}, "sha256"))
    relcon.keygen(tmp_path / "k")
    assert relcon.freeze(study, key=tmp_path / "k").conforms
    assert relcon.publish(study, tmp_path / "out", key=tmp_path / "k.pub").state == "published"


def crate(*entities):
    root = {"@id": "./", "@type": "Dataset"}
    return json.dumps({"@context": "https://w3id.org/ro/crate/1.1/context", "@graph": [root, *entities]})


@pytest.mark.parametrize("name", ["./run%201/peaks.txt", "run 1/peaks.txt"])
@pytest.mark.parametrize(("text", "wanted"), [("7", set()), ("8", {DIGEST}), (None, {ABSENT})])
def test_a_crate_as_a_folder_and_as_an_eln_file(bundle, tmp_path, name, text, wanted):
    metadata = crate(
        {"@id": name, "@type": ["File", "Table"], "sha256": hashlib.sha256(b"7").hexdigest()},
        {"@id": "https://files.example/far.csv", "@type": "File", "sha256": "0" * 64},
        {"@id": "./an entry with no files/", "@type": "Dataset"},
    )
    folder = bundle({"ro-crate-metadata.json": metadata} | ({"run 1/peaks.txt": text} if text else {}))
    packed = shutil.move(shutil.make_archive(tmp_path / "lab", "zip", tmp_path, folder.name), tmp_path / "lab.eln")
    assert zipfile.is_zipfile(packed)
    assert failed(folder) == failed(packed) == wanted


@pytest.mark.parametrize("metadata", ["{", "[]", '{"@graph": 1}'])
def test_a_crate_that_cannot_be_read_does_not_conform(bundle, metadata):
    assert failed(bundle({"ro-crate-metadata.json": metadata})) == {FORM}


def test_init_takes_files_and_lineage_from_a_crate(bundle):
    files = dict.fromkeys(["raw/a.bin", "raw/b.bin", "fit.py", "out/fit 1.dat", "out/plot.dat", "misc/x.bin"], "x")
    metadata = crate(
        *({"@id": path.replace(" ", "%20"), "@type": "File"} for path in list(files)[:4]),
        {"@id": "out/plot.dat", "@type": "File", "isBasedOn": [{"@id": "./out/fit%201.dat"}, "https://far.example/"]},
        {"@id": "#run", "@type": "CreateAction", "object": {"@id": "raw/"}, "result": [{"@id": "out/fit%201.dat"}]},
        {"@id": "#tidy", "@type": "UpdateAction", "object": {"@id": "raw/a.bin"}, "result": {"@id": "raw/a.bin"}},
    )
    folder = bundle(files | {"ro-crate-metadata.json": metadata})
    assert run_relcon("init", folder).returncode == 0
    artifacts = yaml.safe_load((folder / "release.yaml").read_text())["artifacts"]
    edges = {one["path"]: one.get("derived_from") for one in artifacts}
    assert edges.keys() == {*list(files)[:5], "misc/", "ro-crate-metadata.json"}
    assert {path: ids for path, ids in edges.items() if ids} == {"out/fit 1.dat": ["a", "b"], "out/plot.dat": ["fit-1"]}
    assert relcon.check(folder).findings == []


def test_init_leaves_no_cycle_of_a_crate(bundle):
    pairs = ("ab", "bc", "ca")
    metadata = crate(*({"@id": one, "@type": "File", "isBasedOn": {"@id": other}} for one, other in pairs))
    folder = bundle(dict.fromkeys("abc", "x") | {"ro-crate-metadata.json": metadata})
    run_relcon("init", folder)
    assert ((folder / "release.yaml").read_text().count("derived_from"), relcon.check(folder).findings) == (2, [])


@pytest.mark.parametrize(
    ("size", "is_false"),
    [(size, False) for size in (6, "6", "6 bytes", "1 kB", "0.006 KB", "0,01 KiB", "small")]
    + [(size, True) for size in (600, "5 B", "1,024", "2 kB", "0.5KiB", "1.0 MB")],
)
def test_a_size_counts_where_a_crate_states_no_checksum(size, is_false, tmp_path):
    (tmp_path / "a.txt").write_text("alpha\n")
    entity = {"@id": "a.txt", "@type": "File", "contentSize": size}
    for checksum in ({}, {"md5": hashlib.md5(b"alpha\n").hexdigest()}):
        (tmp_path / "ro-crate-metadata.json").write_text(json.dumps({"@graph": [entity | checksum]}))
        assert failed(tmp_path) == ({"listed_size_is_true"} if is_false and not checksum else set())


def with_list(folder, name, text):
    (folder / "a.txt").write_text("alpha\n")
    (folder / name).write_text(text)
    return relcon.check(folder)


@pytest.mark.parametrize("name", ["hashes.txt", "MANIFEST", "digests.lst", "manifest-files.txt"])
@pytest.mark.parametrize("form", ["{}  a.txt\n", "# made by CI\r\n\r\n{} *./a.txt\r\n", "SHA256 (a.txt) = {}\n"])
def test_a_list_is_known_by_its_content(tmp_path, name, form):
    true, stale = (form.format(hashlib.sha256(text).hexdigest()) for text in (b"alpha\n", b"older\n"))
    assert with_list(tmp_path, name, true).conforms
    assert not with_list(tmp_path, name, stale).conforms


@pytest.mark.parametrize(
    ("name", "text"),
    [("inputs.txt", lines({"raw/far.bin": "x"})), ("B2SUMS", lines({"a.txt": "alpha\n"}, "blake2b"))],
)
def test_a_list_of_other_files_or_by_another_algorithm_is_only_named(tmp_path, name, text):
    report = with_list(tmp_path, name, text)
    assert report.conforms
    assert any(name in gap.subjects and "checksums" in gap.reason for gap in report.coverage.gaps)


def test_a_list_of_commits_is_none_of_checksums(tmp_path):
    assert with_list(tmp_path, "commits.txt", "ab12" * 10 + " a.txt\n").conforms
