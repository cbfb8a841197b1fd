import json
import shutil

import pytest
from support.signing import AT, errors

import relcon
from relcon import RelconError

PIN = "pins: {approvals: [{type: fidelity_review, role: reviewer}]}\n"
RETRACTED = {("RELEASE_RETRACTED", "market-study")}


def retract(desk, target, key="ci", more=""):
    relcon.retract(target, desk.root / "gone.json", reason="The panel was biased.", key=desk.root / key, at=AT)
    desk.trust.write_text(desk.trust.read_text() + more + "retractions: [gone.json]\n")


def test_a_retracted_release_fails_as_a_folder_an_archive_and_a_graph(desk):
    relcon.write_export(desk.freeze(), desk.root / "unsealed.nq")
    relcon.write_export(desk.verify(), graph := desk.root / "study.nq")
    retract(desk, desk.bundle)
    archive = shutil.make_archive(desk.root / "study", "zip", desk.bundle)
    assert [errors(desk.verify(path)) for path in (desk.bundle, archive, graph)] == [RETRACTED] * 3
    assert desk.publish().state == "frozen"
    assert not (desk.root / "out").exists()
    (desk.bundle / ".relcon/seal.json").unlink()
    desk.freeze("ann")
    assert errors(desk.verify()) == RETRACTED
    desk.append("report.md", "\nCorrected.\n")
    desk.freeze()
    assert desk.verify().publishable


def test_only_the_verifiers_list_counts_and_not_the_one_in_a_graph(desk):
    digest, before = desk.freeze().digest, desk.trust.read_text()
    retract(desk, f"sha256:{digest}")
    relcon.write_export(report := desk.verify(), graph := desk.root / "study.nq")
    assert errors(report) == RETRACTED
    desk.trust.write_text(before)
    assert desk.verify(graph).conforms


def test_a_retracted_approval_does_not_count_under_any_name(desk):
    desk.freeze()
    approval = desk.approve()
    retract(desk, approval, "ann", PIN)
    approval = approval.rename(approval.with_name("other.json"))
    approval.write_text(json.dumps(json.loads(approval.read_text()), indent=2))
    assert errors(desk.verify()) >= RETRACTED
    desk.approve(reason="Looked again.")
    assert desk.publish().state == "published"
    assert not (desk.root / "out/.relcon/approvals/other.json").exists()


def test_no_damage_to_a_listed_retraction_lets_the_release_pass(desk):
    desk.freeze()
    retract(desk, desk.bundle)
    file = desk.root / "gone.json"
    whole = file.read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(0, len(whole), 23)]
    unsigned = json.dumps(json.loads(whole) | {"signatures": []}).encode()
    for damaged in [b"", whole[:-9], unsigned, (desk.bundle / ".relcon/seal.json").read_bytes(), *flipped]:
        file.write_bytes(damaged)
        try:
            assert not desk.verify().conforms
        except RelconError as error:
            assert "gone.json is damaged" in str(error)
    file.unlink()
    with pytest.raises(RelconError, match=r"gone\.json"):
        desk.verify()


def test_retract_refuses_what_would_retract_nothing_or_lose_something(desk):
    def refused(why, target=desk.bundle, output="gone.json", reason="Wrong."):
        with pytest.raises(RelconError, match=why):
            relcon.retract(target, desk.root / output, reason=reason, key=desk.root / "ci")

    refused("has no seal")
    digest = desk.freeze().digest
    refused("already exists", output="trust.yaml")
    refused("inside the bundle", output="study/gone.json")
    refused("needs a reason", reason=" ")
    refused("no approval", target=desk.bundle / "certificate.json")
    desk.append("report.md", "More.\n")
    refused(f"has changed.*{digest}")
    assert not (desk.root / "gone.json").exists()
