import json
from hashlib import sha256

import pytest
import yaml
from support.signing import contents, errors

from relcon.api import lifecycle
from relcon.api.judging import check
from relcon.model.errors import UsageError

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
RUMOUR = "Tea sales will double by 2030"


def removed(report):
    return {(entry["kind"], entry["id"]) for entry in report.details["cut"]["removed"]}


def add_claim(desk, text=RUMOUR, more=""):
    claim = f"{{id: rumour, text: {text}, scope: {{decision: criterion, release: artifact}}{more}}}"
    desk.replace("release.yaml", "claims:\n", f"claims:\n  - {claim}\n")


def add_artifact(desk, fields):
    desk.replace("release.yaml", "  - id: charts\n", f"  - {{{fields}}}\n  - id: charts\n")


def test_what_is_blocked_goes_with_all_that_depends_on_it(desk):
    desk.freeze()
    desk.approve()
    desk.replace("certificate.json", "60", "100")
    desk.write("forgotten.txt", "x")
    (desk.bundle / "assets/link").symlink_to("../report.md")
    before = contents(desk.bundle)
    report, part = desk.cut(), desk.root / "part"
    assert (report.findings, report.state) == ([], "validated")
    assert removed(report) == {
        ("artifact", "certificate"),
        ("artifact", "report"),
        ("file", "forgotten.txt"),
        ("entry", "assets/link"),
    }
    why = {entry["id"]: entry["why"] for entry in report.details["cut"]["removed"]}
    assert why["certificate"].startswith("SIP_RC_ARTIFACT_CONTRADICTION")
    assert why["report"] == "it depends on certificate"
    assert set(contents(part)) == {"release.yaml", "ledger.csv", "evidence/survey.csv", "assets/frequency.svg"}
    assert contents(desk.bundle) == before
    assert lifecycle.freeze(part, key=desk.root / "ci").conforms


def test_a_sound_bundle_loses_nothing(desk):
    desk.replace("release.yaml", "path: ledger.csv", "path: ledger.csv\n    version: 1.10")
    desk.replace("release.yaml", "Weekly buyers are the largest group", "'null'")
    report = desk.cut()
    assert (report.conforms, removed(report)) == (True, set())
    old, new = ((folder / "release.yaml").read_text() for folder in (desk.bundle, desk.root / "part"))
    for loader in (yaml.BaseLoader, yaml.SafeLoader):
        assert yaml.load(old, loader) == yaml.load(new, loader)
    assert report.details["policy"] == desk.check().details["policy"]


@pytest.mark.parametrize("form", ["yaml", "json", "policy file"])
def test_claims_actions_and_values_follow_their_evidence(desk, form):
    desk.append("evidence/survey.csv", f"{TOKEN},1\n")
    manifest = yaml.safe_load((desk.bundle / "release.yaml").read_text())
    manifest["policy"]["approvals"] = [
        {"type": "fidelity_review", "role": "reviewer", "artifact": "report"},
        {"type": "outbound_send_authorization", "role": "manager"},
    ]
    if form == "policy file":
        desk.write("policy.yaml", yaml.safe_dump(manifest["policy"]))
        manifest["policy"] = "policy.yaml"
    (desk.bundle / "release.yaml").unlink()
    desk.write("release.json" if form == "json" else "release.yaml", json.dumps(manifest))
    report = desk.cut()
    assert report.findings == []
    assert {
        ("claim", "weekly-buyers"),
        ("action", "extend-panel"),
        ("value", "score"),
        ("decision", "quality"),
    } < removed(report)
    assert [demand.type for demand in report.graph.members["RequiredApproval"]] == ["outbound_send_authorization"]
    assert not any(b"largest group" in data for data in contents(desk.root / "part").values())


@pytest.mark.parametrize(
    ("claim", "path", "text", "line"),
    [
        (RUMOUR, "assets/summary.md", "# Summary\n\nWe think TEA sales\nwill **double** by 2030.\n", 3),
        (RUMOUR, "assets/caption.md", "![Tea sales will double by 2030](frequency.svg)\n", 1),
        (RUMOUR, "assets/view.html", "<p>\nTea&nbsp;sales will <b>dou</b>ble by ２０３０</p>", 2),
        (RUMOUR, "assets/cache.json", '{"headline":\n "Tea sales will double by 2030"}', 2),
        (RUMOUR, "assets/README", "About\n\nTea sales will double by 2030.\n", 3),
        ("茶叶销量将翻倍", "assets/summary.txt", "\n我们认为茶叶销量将翻倍。\n", 2),
    ],
)
def test_a_blocked_claim_that_is_still_visible_is_found(desk, claim, path, text, line):
    add_claim(desk, claim)
    desk.write(path, text)
    report = desk.cut()
    assert errors(report) == errors(check(desk.root / "part")) == {("RELEASE_BLOCKED_CONTENT", "charts")}
    assert report.findings[0].location[:2] == (path, line)
    (desk.root / "part" / path).unlink()
    assert check(desk.root / "part").conforms


def test_a_report_is_searched_for_a_blocked_claim_whatever_its_name(desk):
    add_claim(desk)
    add_artifact(desk, "id: notes, type: report, path: notes.final, shows: none")
    desk.write("notes.final", f"{RUMOUR}.\n")
    assert errors(desk.cut()) == {("RELEASE_BLOCKED_CONTENT", "notes")}


def test_a_claim_in_other_words_is_held_to_its_appears_in(desk):
    add_claim(desk, more=", appears_in: [report]")
    assert errors(desk.cut()) == {("RELEASE_BLOCKED_CONTENT", "report")}


def test_a_second_cut_remembers_the_first(desk):
    add_claim(desk)
    desk.append("report.md", f"\n{RUMOUR}.\n")
    assert not desk.cut().conforms
    report = lifecycle.cut(desk.root / "part", desk.root / "again")
    assert (report.conforms, removed(report)) == (True, {("artifact", "report")})
    assert [withdrawal.id for withdrawal in report.graph.members["Withdrawal"]] == ["rumour"]


@pytest.mark.parametrize("ledger_is_blocked", [False, True])
def test_cutting_is_no_way_around_a_mandatory_gate(desk, ledger_is_blocked):
    desk.replace("release.yaml", "      value: score\n", "      value: score\n      mandatory: true\n")
    if ledger_is_blocked:
        desk.replace("release.yaml", "path: ledger.csv", f"path: ledger.csv\n    sha256: '{'0' * 64}'")
    assert not desk.cut().conforms


def test_an_artifact_does_not_outlive_its_only_authority(desk):
    desk.write("data.csv", f"a\n{TOKEN}\n")
    desk.write("advice.txt", "Do it.")
    add_artifact(desk, "id: data, type: evidence, path: data.csv")
    scope = "scope: {decision: criterion, release: artifact}"
    add_artifact(desk, f"id: advice, type: recommendation, path: advice.txt, {scope}, authorized_by: [rumour]")
    add_claim(desk, more=", supported_by: [data]")
    assert removed(desk.cut()) == {("artifact", "data"), ("claim", "rumour"), ("artifact", "advice")}


def test_masking_keeps_text_files_and_their_digests_true(desk):
    desk.add_policy("disclosure: {email: block, patterns: {codename: 'Project [A-Z][a-z]+'}}")
    notes = f"Ask ann@corp.io about Project Falcon.\r\ntoken {TOKEN}\r\n".encode()
    (desk.bundle / "notes.txt").write_bytes(notes)
    digest = sha256(notes).hexdigest()
    add_artifact(desk, f"id: notes, type: asset, path: notes.txt, sha256: {digest}, source: 'mail from bob@corp.io'")
    desk.write("digest.txt", "In short.")
    add_artifact(desk, f"id: short, type: asset, path: digest.txt, derived_from: [{{id: notes, sha256: {digest}}}]")
    report, part = desk.cut(mask=True), contents(desk.root / "part")
    assert (report.findings, report.details["cut"]) == ([], {"removed": [], "masked": ["notes.txt", "release.yaml"]})
    assert part["notes.txt"] == b"Ask [EMAIL] about [CODENAME].\r\ntoken [CREDENTIAL]\r\n"
    everything = b"".join(part.values()).decode() + json.dumps(report.to_json())
    assert not any(secret in everything for secret in (TOKEN, "corp.io", "Falcon"))
    assert (desk.bundle / "notes.txt").read_bytes() == notes


def test_what_masking_cannot_reach_is_removed(desk):
    (desk.bundle / "release.yaml").unlink()
    desk.write("split.html", f"<p>{TOKEN[:10]}<b>{TOKEN[10:]}</b></p>")
    desk.write("plain.txt", TOKEN)
    report = desk.cut(mask=True)
    assert (report.conforms, removed(report)) == (True, {("file", "split.html")})
    assert (desk.root / "part/plain.txt").read_text() == "[CREDENTIAL]"


def test_nothing_is_written_when_everything_is_blocked(desk):
    desk.append("evidence/survey.csv", f"{TOKEN},1\n")
    desk.write("assets/notes.txt", TOKEN)
    assert not desk.cut().conforms
    assert not (desk.root / "part").exists()


def test_the_output_is_new_and_outside_the_source(desk):
    for out, cause in (("study/part", "inside the bundle"), ("trust.yaml", "already exists")):
        with pytest.raises(UsageError, match=cause):
            lifecycle.cut(desk.bundle, desk.root / out)
