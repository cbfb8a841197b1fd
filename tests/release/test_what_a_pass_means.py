import shutil
import struct
import zipfile
import zlib

import pytest
from support.signing import SEAL, Desk, contents, errors

import relcon
from relcon.model.errors import InputError

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'5e' * 32}\nsize 1301\n"
LOGIN = "postgres://survey:Zq7xK2mVb9Lw4Tn8@db.invalid/panel"


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


def rules(report):
    return {(one.severity, one.predicate) for one in report.findings}


@pytest.mark.parametrize("content", [POINTER, "", "\r\n", "/annex/objects/SHA256E-s9--5e5e.png\n"])
@pytest.mark.parametrize("name", ["plot.PNG", "plot.svg", "paper.pdf"])
def test_a_hollow_file_is_no_asset(bundle, content, name):
    linked = relcon.check(bundle({"a.html": f"<p>One\n<img src='{name}'>", name: content}))
    assert [(one.code, one.location.line) for one in linked.findings] == [("SIP_RC_ASSET_UNREACHABLE", 2)]
    declared = relcon.check(bundle({name: content}, artifacts=[{"id": "all", "type": "asset", "path": "."}]))
    assert errors(declared) == {("RELEASE_FILE_MISSING", "all")}
    assert rules(relcon.check(bundle({name: content}))) == {("warning", "file_has_content")}


def test_an_empty_text_file_and_words_about_pointers_are_ordinary(bundle):
    files = {"a.md": "[log](run.log) [lfs](lfs.txt)", "run.log": "", "lfs.txt": f"A pointer:\n{POINTER}"}
    assert relcon.check(bundle(files)).findings == []


@pytest.mark.parametrize("index", [{"guide/index.html": "<h2 id=set-up>Go</h2>"}, {"guide/README.md": "## Set up"}])
def test_an_anchor_of_a_folder_is_looked_for_on_its_index_page(bundle, index):
    report = relcon.check(bundle(index | {"a.md": "[a](guide/#set-up) [b](guide#set-up) [c](guide/#set-ups)"}))
    assert [(one.predicate, one.expected) for one in report.findings] == [("anchor_exists", "guide/#set-up")]


def test_a_folder_with_no_index_page_has_no_anchors(bundle):
    report = relcon.check(bundle({"a.md": "[a](guide/#set-up) [b](guide/)", "guide/one.md": "## Set up"}))
    assert [one.observed for one in report.findings] == ["guide/#set-up"]


@pytest.mark.parametrize("folder", ["node_modules", "assets/__pycache__", ".venv", "env311"])
def test_a_tools_folder_is_named_and_never_published(desk, folder):
    desk.write(f"{folder}/pyvenv.cfg", f"db = {LOGIN}")
    desk.write(f"{folder}/README.md", "[gone](gone.md)")
    (desk.bundle / folder / "python").symlink_to("/usr/bin/python3")
    report = desk.freeze()
    assert [(one.code, one.subject) for one in report.findings] == [("RELEASE_CLUTTER", folder)]
    assert (folder,) in [gap.subjects for gap in report.coverage.gaps]
    assert desk.publish().state == "published"
    assert not (desk.root / "out" / folder).exists()


def test_a_tools_folder_that_the_manifest_names_is_content(desk):
    desk.write("node_modules/plot/plot.js", LOGIN)
    desk.replace("release.yaml", "artifacts:\n", "artifacts:\n  - {id: plot, type: asset, path: node_modules/plot/}\n")
    assert errors(desk.check()) == {("RELEASE_DISCLOSURE", "plot")}
    desk.write("node_modules/plot/plot.js", "draw()")
    desk.freeze()
    assert desk.publish().findings == []
    assert contents(desk.root / "out") == contents(desk.bundle)


def test_a_seal_that_lists_a_tools_files_still_holds_them(desk, monkeypatch):
    desk.write("assets/__pycache__/plot.pyc", "old")
    with monkeypatch.context() as earlier_version:
        earlier_version.setattr("relcon.release.inventory.is_a_tools_own", lambda entry: False)
        desk.freeze()
    assert desk.verify().findings == []
    desk.write("assets/__pycache__/plot.pyc", "new")
    assert errors(desk.verify()) == {("SIP_RC_POST_FREEZE_MUTATION", "charts")}


def test_an_archive_travels_with_its_clutter(desk):
    desk.freeze()
    desk.write("node_modules/x/index.js", LOGIN)
    packed = shutil.make_archive(desk.root / "packed", "zip", desk.bundle)
    checked = relcon.check(packed)
    assert (checked.conforms, checked.details["send_gate"]) == (True, "review_required")
    assert errors(desk.verify(packed)) == {("RELEASE_CLUTTER", "node_modules")}


@pytest.mark.parametrize(
    ("path", "gate"),
    [(".git/config", "review_required"), ("a/.git/HEAD", "review_required"), (".DS_Store", "allow")],
)
def test_a_history_leaves_with_an_archive_and_not_with_a_folder(desk, path, gate):
    desk.write(path, LOGIN)
    packed = shutil.make_archive(desk.root / "packed", "zip", desk.bundle)
    assert (relcon.check(packed).details["send_gate"], desk.check().details["send_gate"]) == (gate, "allow")


def test_a_frozen_bundle_that_changed_conforms_only_once_frozen_again_or_unsealed(desk):
    desk.freeze()
    desk.write("assets/legend.txt", "new")
    (finding,) = desk.check().findings
    assert (finding.code, finding.severity) == ("SIP_RC_POST_FREEZE_MUTATION", "error")
    assert "freeze the release again" in finding.remediation
    assert f"remove {SEAL}" in finding.remediation
    assert desk.cut().details["cut"]["removed"] == []
    assert desk.freeze().findings == desk.check().findings == []


def zipped(path, stored, said, checked=None):
    """A ZIP whose second entry has the bytes `stored` as its name, and `said` in its Unicode Path field."""
    entry, field = zipfile.ZipInfo("?" * len(stored)), struct.pack("<BL", 1, zlib.crc32(checked or stored))
    entry.extra = struct.pack("<HH", 0x7075, 5 + len(said.encode())) + field + said.encode()
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("index.md", f"[table]({said})")
        archive.writestr(entry, "a,b\n")
    path.write_bytes(path.read_bytes().replace(b"?" * len(stored), stored))
    return path


@pytest.mark.parametrize(
    ("name", "encoding"), [("表/売上.txt", "cp932"), ("отчёт.txt", "cp866"), ("año.txt", "cp1252")]
)
def test_a_zip_names_its_files_by_the_unicode_path_field(tmp_path, name, encoding):
    assert relcon.check(zipped(tmp_path / "a.zip", name.encode(encoding), name)).findings == []
    renamed = relcon.check(zipped(tmp_path / "b.zip", name.encode(encoding), name, checked=b"earlier"))
    assert errors(renamed) == {("SIP_RC_ASSET_UNREACHABLE", "index.md")}


def test_the_unicode_path_field_hides_no_other_name(tmp_path):
    for stored, said in ((b"../up.txt", "é.txt"), (b"inside.txt", "../é.txt")):
        assert "RELEASE_PATH_UNSAFE" in dict(errors(relcon.check(zipped(tmp_path / "a.zip", stored, said))))
    with pytest.raises(InputError, match="two different names"):
        relcon.check(zipped(tmp_path / "a.zip", b"report.md", "notes.txt"))


@pytest.mark.parametrize("depth", ["study", "2026/q3/study", "outer/study"])
def test_the_parent_of_a_false_release_does_not_conform(desk, depth):
    parent = desk.root / "parent"
    inner = shutil.copytree(desk.bundle, parent / depth)
    if depth == "outer/study":
        (parent / "outer/release.yml").write_text(
            "relcon: 1\nid: outer\nartifacts: [{id: all, type: package, path: .}]"
        )
    assert relcon.check(parent).conforms
    (inner / "certificate.json").write_text('{"score": 60, "status": "Gold Path"}')
    report = relcon.check(parent)
    assert errors(report) == {("RELEASE_NESTED_FAULT", f"{depth}/certificate.json")}
    assert not relcon.check(shutil.make_archive(desk.root / "packed", "gztar", desk.root, "parent")).conforms
    (inner / "release.yaml").rename(inner / "Release.YAML")
    assert errors(relcon.check(parent)) == {("RELEASE_NESTED_FAULT", f"{depth}/Release.YAML")}


@pytest.mark.parametrize(
    ("name", "text", "conforms"),
    [
        (".github/workflows/release.yml", "on: push\njobs:\n  relcon:\n    runs-on: ubuntu-latest\n", True),
        ("chart/release.yaml", "{{- if .Values.on }}\nkind: Job\n", True),
        ("site/release.json", "[]", True),
        ("inner/release.yaml", "relcon: 1\nid: inner\nartifact: []\n", False),
        ("inner/release.yaml", "relcon: 1\nid: [inner\n", False),
    ],
)
def test_only_relcons_own_manifests_are_judged_and_a_broken_one_fails(bundle, name, text, conforms):
    assert relcon.check(bundle({name: text})).conforms == conforms


def test_an_inner_release_keeps_its_seal_and_its_approvals(desk):
    desk.add_policy("disclosure: {email: review}")
    desk.append("report.md", "\nAsk panel@teastudy.org.\n")
    desk.approve(type="disclosure_review")
    desk.freeze(trust=desk.trust)
    desk.trust.write_text(desk.trust.read_text() + "pins: {approvals: [{type: waiver, role: manager, artifact: all}]}")
    inner = shutil.copytree(desk.bundle, desk.root / "parent/study")
    (inner.parent / "release.yaml").write_text("relcon: 1\nid: p\nartifacts: [{id: all, type: package, path: study}]")
    assert relcon.check(inner.parent, trust=desk.trust).conforms
    assert not relcon.check(inner.parent).conforms
    (inner / "assets/late.txt").write_text("added")
    assert "SIP_RC_POST_FREEZE_MUTATION" in {
        one.observed for one in relcon.check(inner.parent, trust=desk.trust).findings
    }


@pytest.mark.parametrize(
    ("second", "is_distinct"),
    [
        ("https://stats.example/trade?utm_source=mail", False),
        ("https://stats.example/trade#table", False),
        ("HTTP://WWW.Stats.Example:80//tr%61de/;jsessionid=4", False),
        ("https://stats.example/trade-2025", True),
        ("https://customs.example/trade?v=1", True),
    ],
)
def test_copies_are_two_sources_only_if_they_come_from_two_places(bundle, faults, second, is_distinct):
    copy = {"type": "evidence", "source": "https://stats.example/trade?v=1"}
    folder = bundle(
        {"a.csv": "t\n4\n", "b.csv": "t\n4\n"},
        artifacts=[
            copy | {"id": "a", "path": "a.csv"},
            copy | {"id": "b", "path": "b.csv", "source": second, "corroborates": ["a"]},
        ],
        claims=[
            {
                "id": "c",
                "text": "Trade grew",
                "scope": {"decision": "observation", "release": "artifact"},
                "supported_by": ["a", "b"],
                "needs": {"sources": 2},
            }
        ],
    )
    unsupported = {subject for code, subject in faults(folder) if code == "SIP_RC_CLAIM_UNSUPPORTED"}
    assert unsupported == (set() if is_distinct else {"b", "c"})
