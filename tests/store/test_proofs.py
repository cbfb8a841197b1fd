"""`verify` on an export. With RELCON_ALL_TRIPLES set, every triple is edited, and not a sample."""

import base64
import os
import random
import re
import shutil

import pytest
from support.archives import approved_desk, edited, exported, signed_log
from support.examples import AT, MISSION
from support.signing import SEAL, Desk, errors

import relcon
from relcon import RelconError
from relcon.model.schema import RC
from relcon.release.lifecycle.statements import Approval, envelope_bytes
from relcon.trust.keys import load_private_key


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    desk = approved_desk(tmp_path_factory.mktemp("desk"))
    desk.log = signed_log(desk)
    return desk


@pytest.fixture
def desk(shared, tmp_path):
    desk = Desk.__new__(Desk)
    desk.root = shutil.copytree(shared.root, tmp_path / "desk")
    desk.bundle, desk.trust, desk.log = (desk.root / name for name in ("study", "trust.yaml", "log.jsonl"))
    return desk


def codes(report):
    return {code for code, _ in errors(report)}


@pytest.mark.parametrize("syntax", ["ttl", "trig", "nq", "jsonld"])
@pytest.mark.parametrize("source", ["study", "log.jsonl"])
def test_an_export_verifies_from_the_graph_alone(desk, source, syntax):
    export = exported(desk, f"export.{syntax}", desk.root / source, key=["ci"])
    shutil.rmtree(desk.bundle)
    desk.log.unlink()
    report = desk.verify(export)
    assert (report.conforms, report.publishable) == (True, False), report.findings
    assert "no bytes were reread" in report.notes[0]
    assert any(note.startswith("ci signed this graph with the verdict: conforms") for note in report.notes)


def test_an_unsigned_verdict_leaves_findings_unvouched_and_needs_no_trust_to_be_written(desk):
    report = desk.verify(exported(desk, trust=None))
    assert report.conforms, report.findings
    assert any("nothing vouches" in note for note in report.notes)
    assert not any("nothing vouches" in note for note in desk.verify(exported(desk, key=["ci"])).notes)


def test_an_export_carries_the_public_keys_and_never_trusts_them(desk):
    export = exported(desk)
    assert (desk.root / "ann.pub").read_text().splitlines()[1] in export.read_text()
    desk.trust.write_text(desk.trust.read_text().replace("key: ci.pub", "key: stranger.pub"))
    assert codes(desk.verify(export)) == {"RELEASE_UNTRUSTED"}


def test_the_verifiers_own_trust_decides(desk):
    export, trust = exported(desk), desk.trust.read_text()
    desk.trust.write_text(trust.replace("key: ann.pub", "key: ann.pub, revoked: true"))
    assert codes(desk.verify(export)) == {"RELEASE_APPROVAL_MISSING", "RELEASE_UNTRUSTED"}
    desk.trust.write_text(trust + "pins: {approvals: [{type: fidelity_review, role: reviewer, artifact: report}]}")
    assert desk.verify(export).conforms
    desk.trust.write_text(trust + "pins: {approvals: [{type: fidelity_review, role: reviewer, artifact: ledger}]}")
    assert codes(desk.verify(export)) == {"RELEASE_APPROVAL_MISSING"}
    desk.trust.write_text(trust.replace("id: ann", "id: reviewer-1"))
    report = desk.verify(export)
    assert (report.conforms, "says `ann` for the key that you trust as reviewer-1" in report.notes[-1]) == (True, True)


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        ("study", 'role> "reviewer"', 'role> "manager"'),
        ("study", '#id> "ann"', '#id> "bob"'),
        ("study", "Weekly buyers are the largest", "Monthly buyers are the largest"),
        ("study", '"2026.07"', '"2026.08"'),
        ("study", '">= 80"', '">= 81"'),
        ("study", "https://panel.example/wave-3", "https://panel.example/wave-4"),
        ("study", '#target> "assets/frequency.svg"', '#target> "ledger.csv"'),
        ("study", 'reportSubject> "market-study"', 'reportSubject> "other-study"'),
        ("log.jsonl", '#objective> "Assess', '#objective> "Ignore'),
        ("log.jsonl", 'nodeName> "scout"', 'nodeName> "spy"'),
    ],
)
def test_an_edited_fact_that_a_signature_covers_fails(desk, source, old, new):
    export = exported(desk, source=desk.root / source)
    assert desk.verify(export).conforms
    assert "GRAPH_EDITED" in codes(desk.verify(edited(export, old, new)))


def test_other_bytes_and_other_lines_fail_as_they_do_outside_a_graph(desk):
    (digest,) = re.findall(r'File/ledger.csv> <\S+#sha256> "(\w+)"', exported(desk).read_text())
    assert ("SIP_RC_POST_FREEZE_MUTATION", "ledger") in errors(desk.verify(edited(exported(desk), digest, "0" * 64)))
    forged = desk.verify(edited(exported(desk, source=desk.log), "Assess", "Ignore"))
    assert errors(forged) > errors(desk.verify(edited(desk.log, "Assess", "Ignore"))) != set()


def one_edit(line, choose):
    """A quad without one of its terms as it was: changed, doubled with a change, or gone."""
    subject, predicate, value, graph = re.fullmatch(r"(\S+) (\S+) (.*) (\S+) \.", line).groups()
    quad = [subject, predicate, value, graph]
    how, place = choose(["change", "change", "add", "drop"]), choose([0, 1, 2, 2, 2, 3])
    if quad[place].startswith("<"):
        quad[place] = quad[place][:-1] + "x>"
    else:
        text, _, suffix = value[1:].rpartition('"')
        flipped = {"true": "false", "false": "true"}.get(text)
        quad[2] = f'"{flipped or choose([text + "1", "1" + text])}"{suffix}'
    return {"change": [], "add": [line], "drop": []}[how] + ([] if how == "drop" else [" ".join(quad) + " ."])


@pytest.mark.parametrize("source", ["study", "log.jsonl"])
def test_no_triple_of_a_signed_export_can_be_edited(desk, source):
    export, seeded = exported(desk, source=desk.root / source, key=["ci"]), random.Random(19)
    assert desk.verify(export).conforms
    lines = export.read_text().splitlines()
    places = seeded.sample(range(len(lines)), len(lines))
    if not os.environ.get("RELCON_ALL_TRIPLES"):
        one_a_predicate = list({lines[place].split()[1]: place for place in places}.values())
        places = seeded.sample(one_a_predicate, 30) + [len(lines) - 2, len(lines) - 1] * 5
    for place in places:
        change = one_edit(lines[place], seeded.choice)
        export.write_text("\n".join([*lines[:place], *change, *lines[place + 1 :], ""]))
        try:
            assert "GRAPH_EDITED" in codes(desk.verify(export)), (lines[place], change)
        except RelconError as refusal:
            assert refusal.code in ("INPUT_INVALID", "USAGE"), (lines[place], change)


def test_who_may_sign_a_verdict(desk):
    unsigned, by_ci, by_bob, by_both, by_stranger = (
        exported(desk, f"{number}.nq", key=keys, trust=None)
        for number, keys in enumerate([[], ["ci"], ["bob"], ["bob", "ann"], ["stranger"]])
    )

    def passing():
        return [one for one in (unsigned, by_ci, by_bob, by_both, by_stranger) if desk.verify(one).conforms]

    assert passing() == [unsigned, by_ci, by_bob, by_both]
    desk.trust.write_text(
        desk.trust.read_text().replace("reviewer]", "reviewer, archivist]").replace("manager]", "archivist]")
    )
    assert passing() == [by_bob, by_both]
    desk.trust.write_text(desk.trust.read_text() + "thresholds: {archivist: 2}")
    assert passing() == [by_both]
    desk.trust.write_text(desk.trust.read_text().replace("key: bob.pub", "key: bob.pub, revoked: true"))
    assert passing() == []


def test_a_policy_that_no_seal_covers_needs_a_signed_verdict(tmp_path):
    desk = Desk(tmp_path)
    desk.freeze()
    policy = tmp_path / "policy.yaml"
    policy.write_text((desk.bundle / "release.yaml").read_text().partition("policy:")[2].replace('"3"', '"4"'))
    assert codes(desk.verify(exported(desk, policy=policy))) == {"GRAPH_UNPROVEN"}
    assert desk.verify(exported(desk, policy=policy, key=["ci"])).conforms


def test_an_unsigned_log_and_foreign_rdf_do_not_verify(desk):
    assert codes(desk.verify(exported(desk, source=MISSION, trust=None))) == {"GRAPH_UNPROVEN"}
    (desk.root / "own.ttl").write_text(f'<a> a <{RC}Bundle> ; <{RC}content_digest> "0" .')
    with pytest.raises(RelconError, match="only the export"):
        desk.verify(desk.root / "own.ttl")


def all_that_can_be_read(export):
    text = export.read_text()
    payloads = re.findall(r'\\"payload\\":\\"([^\\]*)', text)
    return text + "".join(base64.b64decode(payload).decode() for payload in payloads)


def test_an_export_withholds_what_a_report_masks(desk):
    secret = "password=" + "Zq8" * 3 + "vT4x9Lm"
    # `approve` itself refuses such a reason.
    said = Approval("0" * 64, "fidelity_review", "reviewer", "project", "bundle", "0" * 64, AT, reason=secret)
    envelope = said.envelope().signed_by([load_private_key(str(desk.root / "bob"))])
    (desk.bundle / ".relcon/approvals/other.json").write_bytes(envelope_bytes(envelope))
    for trust in (desk.trust, None):
        export = exported(desk, trust=trust)
        assert secret not in all_that_can_be_read(export)
        assert "fidelity_review" in all_that_can_be_read(export)
        report = desk.verify(export)
        assert (report.conforms, any("hold sensitive text" in note for note in report.notes)) == (True, True)

    export = exported(desk, source=signed_log(desk, note=secret))
    assert secret not in export.read_text()
    assert "GRAPH_UNPROVEN" in codes(desk.verify(export))


def test_a_seal_is_withheld_under_a_policy_that_masks_its_manifest(tmp_path):
    desk = Desk(tmp_path)
    desk.replace("release.yaml", "again next quarter", "again with panel.desk@tea-traders.org")
    desk.freeze()
    assert "panel.desk@" in all_that_can_be_read(exported(desk))
    (tmp_path / "policy.yaml").write_text("extends: bundle\ndisclosure: {email: warn}")
    export = exported(desk, policy=tmp_path / "policy.yaml")
    assert "panel.desk@" not in all_that_can_be_read(export)
    assert "GRAPH_UNPROVEN" in codes(desk.verify(export))


def test_the_command_signs_and_joins_the_exports_of_a_log_and_its_release(desk):
    log = signed_log(desk, release=f"sha256:{desk.check().digest}")
    (desk.bundle / SEAL).unlink()
    assert desk.run("export", "study", "--key", "ci", "--output", "unsealed.trig", "--at", AT).returncode == 0
    exported(desk, "log.trig", log)
    assert desk.run("verify", "log.trig", "--trust", "trust.yaml").returncode == 0
    done = desk.run("verify", "log.trig", "unsealed.trig", "--trust", "trust.yaml")
    assert (done.returncode, "MISSION_EVIDENCE_INADMISSIBLE" in done.stdout, "ci signed" in done.stdout) == (
        1,
        True,
        True,
    )
    shutil.copy(desk.root / "ci", desk.bundle / "ci")
    with pytest.raises(RelconError, match="inside the bundle"):
        relcon.write_export(desk.check(), desk.root / "x.ttl", key=desk.bundle / "ci")
