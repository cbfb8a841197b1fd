"""What an auditor is told, on the embedded store and on a running Oxigraph server."""

import hashlib
import shutil

import pytest
from support.accounts import RUNS, written
from support.archives import approved_desk, edited, exported, signed_log
from support.examples import AT, run_relcon
from support.signing import SEAL, Desk, errors
from support.stores import answers, load, verified

import relcon
from relcon.api.arguments import options_of
from relcon.model.errors import UsageError
from relcon.model.schema import RC
from relcon.rdf.canonical import digest_of
from relcon.store.copies import restored, triples_of
from relcon.store.history import stored_graphs
from relcon.store.loading import load_paths

LATER = "2026-08-01T00:00:00Z"
STANDING = "signer counts why_not"


@pytest.fixture(params=["embedded", "oxigraph"])
def kind(request):
    return request.param


@pytest.fixture
def desk(tmp_path):
    return approved_desk(tmp_path)


def verify_and_load(store, desk, *paths, **choices):
    load(store, *(paths or [desk.bundle]), trust=desk.trust, verify=True, **choices)


def test_a_revoked_key_and_a_role_that_is_not_held_do_not_count(store, desk):
    desk.approve("bob", role="manager")
    desk.approve("ci", type="receiver_acceptance")
    desk.approve("stranger", type="visible_ui_confirmation")
    desk.trust.write_text(desk.trust.read_text().replace("key: bob.pub", "key: bob.pub, revoked: true"))
    verify_and_load(store, desk)
    unknown, *known = answers(store, "approvals", f"{STANDING} conforms version")
    assert known == [
        ("ann", "true", None, "true", "2026.07"),
        ("bob", "false", "the key is revoked", "true", "2026.07"),
        ("ci", "false", "the signer does not hold the role reviewer", "true", "2026.07"),
    ]
    assert (unknown[:2], "no current key" in unknown[2]) == ((None, "false"), True)


def test_an_approval_stops_counting_when_it_is_stale_expires_or_is_revoked_later(store, tmp_path):
    desk = Desk(tmp_path)
    desk.approve("bob")
    desk.append("report.md", "\nMore.\n")
    desk.approve("ann", expires="2026-07-20")
    load(store, desk.bundle, trust=desk.trust)
    ann, bob = answers(store, "approvals", STANDING)
    assert (ann, bob[:2], "other bytes" in bob[2]) == (("ann", "true", None), ("bob", "false"), True)
    assert answers(store, "approvals", STANDING, signer="ann", at=LATER) == [("ann", "false", "it has expired")]
    desk.trust.write_text(desk.trust.read_text().replace("key: ann.pub", "key: ann.pub, revoked: true"))
    load(store, desk.bundle, trust=desk.trust)
    assert answers(store, "approvals", STANDING, signer="ann") == [("ann", "false", "the key is revoked")]


def test_an_unsigned_copy_erases_no_approval(store, desk):
    verify_and_load(store, desk)
    (approval,) = desk.bundle.glob(".relcon/approvals/*")
    desk.edit_envelope(approval, lambda envelope: envelope["signatures"].clear())
    load(store, desk.bundle, trust=desk.trust)
    shutil.rmtree(desk.bundle / ".relcon")
    load(store, desk.bundle)
    assert answers(store, "approvals", f"{STANDING} made") == [("ann", "true", None, "verify")]
    trust = hashlib.sha256(desk.trust.read_bytes()).hexdigest()
    assert answers(store, "history", "load at made trust stands") == [
        ("1", AT, "verify", trust, "true"),
        ("2", AT, "check", trust, "false"),
        ("3", AT, "check", None, "false"),
    ]
    assert answers(store, "evidence", "release", evidence="survey") == [("market-study",)]
    (report,) = verified(store, desk.trust)
    assert (report.conforms, sum("does not verify" in note for note in report.notes)) == (True, 2)


@pytest.mark.parametrize("tampering", ["bytes", "seal"])
def test_a_tampered_release_stays_refused_when_it_is_only_checked(store, desk, tampering):
    if tampering == "bytes":
        desk.append("report.md", "\nMore.\n")
    else:
        desk.edit_envelope(SEAL, lambda envelope: envelope["signatures"][0].update(sig="AAAA"))
    verify_and_load(store, desk)
    shutil.rmtree(desk.bundle / ".relcon")
    load(store, desk.bundle, at=LATER)
    assert answers(store, "history", "made conforms") == [("verify", "false"), ("check", "true")]
    assert answers(store, "evidence", "conforms made", evidence="survey") == [("false", "verify")]
    assert [report.conforms for report in verified(store, desk.trust)] == [False]


def test_a_name_in_an_export_is_only_claimed(store, desk):
    forged = edited(exported(desk), '#id> "ann"', '#id> "bob"')
    columns = "signer claimed_signer counts made"
    load(store, forged)
    assert answers(store, "approvals", columns) == [(None, "bob", "false", "imported")]
    assert answers(store, "approvals", columns, signer="bob") == []
    verify_and_load(store, desk, forged)
    assert answers(store, "approvals", columns) == [("ann", None, "false", "imported")]
    verify_and_load(store, desk, exported(desk))
    assert answers(store, "approvals", columns) == [("ann", None, "true", "imported")]
    verify_and_load(store, desk)
    load(store, forged, at=LATER)
    assert answers(store, "approvals", columns) == [("ann", None, "true", "verify")]
    names = "SELECT DISTINCT ?name {{ GRAPH <{}> {{ ?approval a rc:Approval ; rc:signers ?key }} ?key rc:id ?name }}"
    assert answers(store, names.format(answers(store, "approvals", "graph")[0][0]), "name") == [("ann",)]
    assert [report.conforms for report in verified(store, desk.trust)] == [True]


def test_an_imported_file_cannot_write_its_own_verdict(store, tmp_path):
    (tmp_path / "own.ttl").write_text(
        f"""@prefix rc: <{RC}> . @prefix sh: <http://www.w3.org/ns/shacl#> .
        <b> a rc:Bundle .
        <report> a sh:ValidationReport ; sh:conforms true ; rc:reportMethod "verify" ; rc:reportTrust "x" ."""
    )
    load(store, tmp_path / "own.ttl", profile="release")
    assert answers(store, "history", "made trust conforms") == [("imported", None, "false")]


def test_a_log_and_its_release_are_judged_together(store, tmp_path):
    desk = Desk(tmp_path)
    desk.replace("release.yaml", "version:", "mission: risk-review\nversion:")
    desk.freeze()
    log = signed_log(desk, release="sha256:" + "0" * 64)
    options = options_of(AT, trust=desk.trust, verify=True)
    loaded = load_paths(store, [str(log), str(desk.bundle)], options)
    assert [(one.load.subject, one.load.conforms) for one in loaded] == [("market-study", True), ("risk-review", False)]
    verify_and_load(store, desk, log)
    assert answers(store, "history", "conforms stands", release="risk-review") == [("false", "true"), ("true", "false")]
    assert answers(store, "provenance", "mission link", release="market-study") == [("risk-review", "claimed")]
    release, mission = verified(store, desk.trust)
    assert (release.conforms, errors(mission)) == (True, {("MISSION_EVIDENCE_INADMISSIBLE", "market-study")})


@pytest.mark.parametrize("kind", ["embedded", "oxigraph", "virtuoso"])
def test_provenance_joins_by_digest(store, desk):
    log = signed_log(desk, release=f"sha256:{desk.check().digest}")
    (desk.root / "early.jsonl").write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:12]))
    verify_and_load(store, desk, desk.bundle, desk.root / "early.jsonl", log, sign=desk.root / "ci")
    columns = "version mission link receipt actor signed mission_conforms"
    assert answers(store, "provenance", columns, release="market-study") == [
        ("2026.07", "risk-review", "produced", "r16", "closer", "true", "true")
    ]
    assert answers(store, "actor", "receipt signed", actor="scout") == [("r12", "true")]
    assert ("risk-review", "receipt", "r16") in answers(store, "impact", "release kind name", evidence="survey")
    assert [(report.subject, report.conforms) for report in verified(store, desk.trust)] == [
        ("market-study", True),
        ("risk-review", True),
    ]


def test_two_contents_under_one_id_and_version_are_reported(store, desk):
    load(store, desk.bundle)
    assert answers(store, "conflicts", "release") == []
    first = desk.check().digest
    desk.append("report.md", "\nMore.\n")
    (loaded,) = load_paths(store, [str(desk.bundle)], options_of(AT))
    desk.replace("release.yaml", "2026.07", "2026.08")
    load(store, desk.bundle)
    assert loaded.rivals == [first]
    assert answers(store, "conflicts", "version content") == sorted(
        ("2026.07", one) for one in (first, loaded.load.content)
    )
    assert sum("same id and version" in "".join(report.notes) for report in verified(store, desk.trust)) == 2


def rewrite(store, graph, field, new):
    """As someone would who can write to the store, and knows how its digest is made."""

    def put(predicate, value):
        old = f"?s <{RC}{predicate}> ?o"
        store.update(f"WITH <{graph}> DELETE {{ {old} }} INSERT {{ ?s <{RC}{predicate}> {value} }} WHERE {{ {old} }}")

    put(field, new)
    put("storedDigest", f'"{digest_of(restored(triples_of(store, graph), graph))}"')


@pytest.mark.parametrize(("key", "field"), [("ci", "reportMethod"), ("ci", "sourcePath"), (None, "issued_at")])
def test_an_edit_in_the_store_is_found_even_behind_a_later_load(store, desk, key, field):
    verify_and_load(store, desk, sign=key and desk.root / key)
    (first,) = stored_graphs(store)
    verify_and_load(store, desk, at=LATER, sign=key and desk.root / key)
    assert [report.conforms for report in verified(store, desk.trust)] == [True]
    rewrite(store, first.graph, field, '"imported"')
    (report,) = verified(store, desk.trust)
    assert "GRAPH_EDITED" in {code for code, _ in errors(report)}


def test_a_load_that_was_taken_out_is_missed(store, desk):
    verify_and_load(store, desk)
    (first,) = stored_graphs(store)
    verify_and_load(store, desk, at=LATER)
    store.update(f"DROP GRAPH <{first.graph}>")
    (report,) = verified(store, desk.trust)
    assert "load 1 of its 2 has been removed" in report.error.message


def test_the_commands(where, desk):
    where = list(map(str, where))
    assert desk.run("store", "load", "study", "--key", "ci", "--trust", "trust.yaml", *where).returncode == 0
    done = desk.run("store", "verify", "--trust", "trust.yaml", *where)
    assert (done.returncode, "ci signed this graph" in done.stdout) == (0, True), done.stdout


@pytest.mark.parametrize(
    ("signers", "role"),
    [
        ("{id: ann, key: ann.pub}", False),
        ("{id: ci, key: ci.pub, revoked: true}", False),
        ("{id: ci, key: ci.pub, expires_at: '2020-01-01T00:00:00Z'}", False),
        ("{id: ci, key: ci.pub}, {id: ann, key: ann.pub, roles: [archivist]}", True),
    ],
)
@pytest.mark.parametrize("words", [("store", "load", "--store"), ("export", "--output")], ids=["load", "export"])
def test_a_key_that_the_trust_file_would_not_count_signs_nothing(desk, words, signers, role):
    desk.trust.write_text(f"{{relcon: 1, signers: [{signers}]}}")
    done = desk.run(*words, "out.ttl", "study", "--key", "ci", "--trust", "trust.yaml")
    assert (done.returncode, "does not trust the key" in done.stderr, "archivist" in done.stderr) == (2, True, role)
    with pytest.raises(UsageError, match="does not trust the key"):
        relcon.write_export(relcon.check(desk.bundle, trust=desk.trust), desk.root / "out.ttl", key=desk.root / "ci")
    assert not (desk.root / "out.ttl").exists()


def test_two_contents_under_one_id_with_no_version_are_reported(store, tmp_path):
    manifest = "relcon: 1\nid: notes\nartifacts: [{id: a, type: report, path: a.md}]\n"
    folders = [str(written(tmp_path / text, {"release.yaml": manifest, "a.md": text})) for text in ("one", "two")]
    first, second = load_paths(store, folders, options_of(AT))
    assert second.rivals == [first.load.content]
    assert len(answers(store, "conflicts", "content")) == 2


def test_a_figure_is_placed_in_the_file_that_a_paper_includes(store, tmp_path):
    paper = "\\documentclass{article}\n\\begin{document}\n\\input{part}\n\\end{document}\n"
    files = {"paper.tex": paper, "part.tex": "\nThe median of index is 48.917 ms.\n", "runs.json": RUNS}
    folder = written(tmp_path / "paper", files)
    assert run_relcon("init", folder).returncode == 0
    assert "path: part.tex\n    derived_from: [runs]" in (folder / "release.yaml").read_text()
    load(store, folder)
    assert answers(store, "figure", "document line", figure="48.917") == [("part.tex", "2")]
    assert ("figure", "part.tex") in answers(store, "impact", "kind path", evidence="runs")
