import base64
import json
import os
import pty
import shutil
import subprocess
import sys

import pytest
import rfc8785
from support.signing import AT, RELCON, SEAL, contents, errors

from relcon.api import lifecycle
from relcon.model.errors import InputError, UsageError


def statement(desk):
    return base64.b64decode(json.loads((desk.bundle / SEAL).read_bytes())["payload"])


def test_four_commands_go_from_a_folder_to_a_published_copy(desk):
    for command in ("keygen key", "freeze study --key key", "verify study --key key.pub"):
        assert desk.run(*command.split()).returncode == 0
    done = desk.run("publish", "study", "out", "--key", "key.pub", "--format", "json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["state"], report["publishable"]) == (0, "published", True)
    assert contents(desk.root / "out") == contents(desk.bundle)
    again = desk.run("publish", "study", "out", "--key", "key.pub", "--format", "json")
    assert (again.returncode, json.loads(again.stdout)["error"]["code"]) == (2, "USAGE")


def test_state_is_computed_from_the_bytes(desk):
    def states():
        return desk.check().state, desk.verify().state, desk.verify().publishable

    assert states() == ("validated", "validated", False)
    assert desk.freeze().state == "frozen"
    assert states() == ("frozen", "verified", True)
    assert not desk.check(trust=desk.trust).publishable
    desk.append("report.md", "\nMore.\n")
    assert states() == ("building", "building", False)
    assert desk.freeze("stranger").findings == []
    assert states() == ("frozen", "frozen", False)


def test_freezing_adds_one_file_and_gives_the_same_bytes_again(desk):
    before = contents(desk.bundle)
    desk.freeze()
    sealed = contents(desk.bundle)
    assert sealed == before | {SEAL: sealed[SEAL]}
    desk.freeze()
    assert contents(desk.bundle) == sealed


def test_the_seal_is_canonical_and_states_what_was_filled_in(desk):
    desk.freeze()
    payload = statement(desk)
    assert rfc8785.dumps(json.loads(payload)) == payload
    predicate = json.loads(payload)["predicate"]
    report = next(entry for entry in predicate["manifest"]["artifacts"] if entry["id"] == "report")
    assert report["mode"]["exposure"] == "pinned_remote"
    assert (report["inputs"], report["authoritative"]) == (["certificate", "ledger"], False)
    assert report["links"] == ["assets/frequency.svg", "evidence/survey.csv"]
    assert predicate["profile"] == desk.check().profile._asdict()
    assert predicate["manifest"]["policy"]["decisions"][0]["pass_if"] == ">= 80"


def test_a_faulty_bundle_is_not_sealed(desk):
    desk.replace("report.md", "60 / 100", "100 / 100")
    assert not lifecycle.freeze(desk.bundle, key=desk.root / "ci").conforms
    (desk.bundle / "release.yaml").unlink()
    with pytest.raises(InputError, match="relcon init"):
        desk.freeze()
    assert not (desk.bundle / ".relcon").exists()


def test_every_added_removed_and_changed_file_is_named(desk):
    desk.write("assets/old.txt", "old")
    desk.write("assets/dos.txt", "")
    (desk.bundle / "assets/dos.txt").write_bytes(b"x" * (2**20 - 1) + b"\r\nend\r\n")
    desk.freeze()
    (desk.bundle / "assets/old.txt").rename(desk.bundle / "assets/new.txt")
    desk.append("evidence/survey.csv", "never,1\n")
    for path, old, new in (("report.md", b"\n", b"\r\n"), ("assets/dos.txt", b"\r\n", b"\n")):
        (desk.bundle / path).write_bytes((desk.bundle / path).read_bytes().replace(old, new))
    assert [finding.message for finding in desk.verify().findings] == [
        "assets/dos.txt was changed after freezing: only its line endings differ, CRLF became LF",
        "assets/new.txt was added after freezing",
        "assets/old.txt was removed after freezing",
        "evidence/survey.csv was changed after freezing",
        "report.md was changed after freezing: only its line endings differ, LF became CRLF",
    ]


def test_a_frozen_bundle_survives_ordinary_travel(desk):
    desk.write("assets/caf\u00e9 100% #1 图.txt", "x")
    desk.freeze()
    (desk.bundle / "assets/caf\u00e9 100% #1 图.txt").rename(desk.bundle / "assets/cafe\u0301 100% #1 图.txt")
    desk.write(".relcon/.DS_Store", "x")
    desk.edit_envelope(SEAL, lambda envelope: None)
    assert desk.verify().publishable
    for kind in ("zip", "gztar"):
        assert desk.verify(shutil.make_archive(desk.root / "sent", kind, desk.root, "study")).publishable


def test_a_private_key_inside_the_bundle_is_refused(desk):
    shutil.copy(desk.root / "ci", desk.bundle / "assets/key")
    (desk.root / "link").symlink_to(desk.bundle / "assets/key")
    for key in ("study/assets/key", "link"):
        with pytest.raises(UsageError, match="inside the bundle"):
            desk.freeze(key)
        with pytest.raises(UsageError, match="inside the bundle"):
            desk.approve(key)
    assert errors(lifecycle.freeze(desk.bundle, key=desk.root / "ci")) == {("RELEASE_DISCLOSURE", "charts")}


def test_trust_never_comes_from_the_bundle(desk):
    shutil.copy(desk.root / "ci.pub", desk.bundle / "assets/ci.pub")
    desk.freeze()
    with pytest.raises(UsageError, match="inside the bundle"):
        desk.verify(trust=None, key=desk.bundle / "assets/ci.pub")
    desk.trust.write_text("relcon: 1\nsigners: [{id: ci, key: study/assets/ci.pub, roles: [releaser]}]\n")
    with pytest.raises(UsageError, match="inside the bundle"):
        desk.verify()
    assert desk.run("verify", "study").returncode == 2


def test_no_link_is_followed_into_the_control_folder(desk):
    (desk.root / "elsewhere").mkdir()
    (desk.bundle / ".relcon").symlink_to(desk.root / "elsewhere")
    assert errors(lifecycle.freeze(desk.bundle, key=desk.root / "ci")) == {("RELEASE_PATH_UNSAFE", ".relcon")}
    with pytest.raises(UsageError, match="real folder"):
        desk.approve()
    assert not os.listdir(desk.root / "elsewhere")


def test_a_threshold_is_reached_by_cosigning_what_one_has_checked(desk):
    desk.trust.write_text(desk.trust.read_text() + "thresholds: {releaser: 2}\n")
    with pytest.raises(UsageError, match="no readable seal"):
        desk.freeze(cosign=True)
    desk.freeze()
    desk.freeze(cosign=True)
    assert errors(desk.verify()) == {("RELEASE_UNTRUSTED", "market-study")}
    assert lifecycle.freeze(desk.bundle, key=desk.root / "ann", cosign=True).conforms
    assert desk.verify().publishable
    desk.append("report.md", "\nMore.\n")
    with pytest.raises(UsageError, match="differs from what was just checked"):
        desk.freeze("ann", cosign=True)


def test_a_bundle_cannot_choose_its_profile(desk):
    profile = desk.root / "strict"
    profile.mkdir()
    (profile / "profile.rules").write_text(
        'profile "strict" { version "1" extends "release" }\n'
        'rule versioned: STRICT { "Reports have versions." for report in Report require has report.version'
        ' message "no version" fix "Add one." }\n'
    )
    desk.freeze()
    assert errors(desk.verify(profile=profile)) == {("STRICT", "report")}
    desk.trust.write_text(desk.trust.read_text() + f"pins: {{profile: {desk.check(profile=profile).profile.sha256}}}\n")
    assert errors(desk.verify()) == {("RELEASE_UNTRUSTED", "market-study")}
    desk.replace("release.yaml", "path: report.md", "path: report.md\n    version: '1'")
    desk.freeze(profile=profile)
    assert desk.verify(profile=profile).publishable


def test_a_pin_makes_the_policy_the_verifiers(desk):
    policy = desk.freeze().details["policy"]
    assert desk.verify().details["policy"]["owner"] == "author"
    desk.trust.write_text(desk.trust.read_text() + f"pins: {{policy: sha256:{policy['sha256']}}}\n")
    assert desk.verify().details["policy"]["owner"] == "verifier"
    desk.replace("release.yaml", ">= 80", ">= 70")
    desk.freeze()
    report = desk.verify()
    assert (errors(report), report.details["policy"]["owner"]) == ({("RELEASE_UNTRUSTED", "market-study")}, "author")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"type": "fidelity"}, "did you mean `fidelity_review`"),
        ({"artifact": "reprot"}, "did you mean `report`"),
        ({"scope": "project"}, "DECISION/RELEASE"),
        ({"scope": "projekt/bundle"}, "did you mean `project`"),
        ({"expires": AT}, "has passed"),
        ({"role": ""}, "empty text"),
        ({"rule": "terms_are_in_domain"}, "belong to --type waiver"),
        ({"type": "scope_escalation"}, "declares no escalation"),
        ({"reason": "ghp_" + "a1B2c3D4e5F6" * 3}, "sensitive"),
        ({"type": "waiver", "rule": "terms_are_in_domain", "artifact": "report", "reason": "x"}, "--expires"),
        (
            {
                "type": "waiver",
                "rule": "RELEASE_DISCLOSURE",
                "artifact": "report",
                "reason": "x",
                "expires": "2030-01-01",
            },
            "is hard",
        ),
    ],
)
def test_an_approval_that_could_never_count_is_refused_at_once(desk, options, cause):
    with pytest.raises((UsageError, InputError), match=cause):
        desk.approve(**options)
    assert not (desk.bundle / ".relcon").exists()


def test_approving_again_replaces_the_stale_approval(desk):
    desk.add_policy("approvals: [{type: fidelity_review, role: reviewer}]")
    first = desk.approve()
    desk.append("report.md", "\nMore.\n")
    desk.freeze()
    assert errors(desk.verify()) == {("RELEASE_APPROVAL_STALE", "market-study")}
    assert desk.approve() == first
    assert desk.verify().findings == []


def test_a_review_lifts_a_disclosure_in_a_folder_with_no_manifest(desk):
    (desk.bundle / "release.yaml").unlink()
    desk.write("notes.txt", "token: ghp_" + "a1B2c3D4e5F6" * 3)
    desk.approve(type="disclosure_review")
    assert desk.check(trust=desk.trust).conforms
    assert errors(desk.check()) == {("RELEASE_DISCLOSURE", "notes.txt")}
    desk.append("notes.txt", "\n")
    assert errors(desk.check(trust=desk.trust)) == {("RELEASE_DISCLOSURE", "notes.txt")}


def test_a_passphrase_comes_from_a_file_and_is_never_waited_for(desk):
    (desk.root / "secret").write_text("two words\r\n")
    assert desk.run("keygen", "locked", "--passphrase-file", "secret").returncode == 0
    refused = desk.run("freeze", "study", "--key", "locked", stdin=subprocess.DEVNULL)
    assert (refused.returncode, "needs its passphrase" in refused.stderr) == (2, True)
    assert desk.run("freeze", "study", "--key", "locked", "--passphrase-file", "-", input="two words").returncode == 0


def test_a_terminal_is_asked_for_the_passphrase(desk):
    lifecycle.keygen(desk.root / "locked", passphrase="secret")
    ours, theirs = pty.openpty()
    command = [RELCON, "freeze", "study", "--key", "locked"]
    with subprocess.Popen(command, cwd=desk.root, stdin=theirs, stderr=theirs, start_new_session=True) as process:
        seen = b""
        while b"Passphrase" not in seen:
            seen += os.read(ours, 100)
        os.write(ours, b"secret\n")
        assert process.wait(30) == 0
    os.close(ours), os.close(theirs)


def test_an_unsigned_check_imports_no_cryptography(desk):
    code = "import relcon, sys; assert relcon.check('study').conforms; assert 'cryptography' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=desk.root, check=True)


def test_a_review_of_a_folder_lifts_nothing_in_a_manifest_that_its_digest_leaves_out(desk):
    desk.write("release.yaml", "relcon: 1\nid: all\nartifacts: [{id: all, type: asset, path: .}]\n")
    desk.approve(type="disclosure_review", artifact="all")
    desk.append("release.yaml", "# ghp_" + "a1B2c3D4e5F6" * 3)
    assert {code for code, _ in errors(desk.check(trust=desk.trust))} == {"RELEASE_DISCLOSURE"}


def test_freezing_again_loses_no_signature_silently(desk):
    desk.freeze("ci")
    desk.freeze("ann", cosign=True)
    sealed = (desk.bundle / SEAL).read_bytes()
    again = lifecycle.freeze(desk.bundle, key=desk.root / "ci", at="2026-07-02T00:00:00Z")
    assert "Nothing has changed" in again.remarks[-1]
    with pytest.raises(UsageError, match="already sealed as it is, by 2 other keys"):
        desk.freeze("stranger")
    assert (desk.bundle / SEAL).read_bytes() == sealed
    desk.append("report.md", "\nMore.\n")
    assert "what 1 other key had signed is gone" in desk.freeze("ci").remarks[-1]


@pytest.mark.parametrize(("path", "cause"), [("report.md", "its seal in report.md"), (SEAL, "damaged seal")])
def test_a_broken_seal_is_not_approved(desk, path, cause):
    desk.freeze()
    desk.append(path, "\nMore.\n")
    with pytest.raises(UsageError, match=cause):
        desk.approve()
    assert not (desk.bundle / ".relcon/approvals").exists()
    (desk.bundle / SEAL).unlink()
    assert desk.approve().exists()


@pytest.mark.parametrize(("key", "advice"), [("ann", "Its signer is in the trust"), ("stranger", "Add its signer")])
def test_the_advice_on_an_approval_tells_a_wrong_role_from_an_unknown_key(desk, key, advice):
    desk.freeze()
    desk.approve(key, role="reveiwer")
    (finding,) = desk.verify().findings
    assert advice in str(finding.to_json())


@pytest.mark.parametrize("terms", ["version: lax\n", "extends: bundle\nversion: more\n"])
def test_a_policy_inside_the_bundle_is_the_authors_whoever_names_it(desk, terms):
    desk.write("terms.yaml", terms)
    desk.replace("release.yaml", "artifacts:\n", "artifacts:\n  - {id: terms, type: asset, path: terms.yaml}\n")
    policy = desk.bundle / "terms.yaml"
    assert desk.check(policy=policy).details["policy"]["owner"] == "author"
    desk.freeze()
    assert "RELEASE_UNTRUSTED" in {code for code, _ in errors(desk.verify(policy=policy))}
    if "extends" in terms:
        desk.freeze(policy=policy)
        published = desk.publish(policy=policy)
        assert (published.state, published.details["policy"]["owner"]) == ("published", "author")
