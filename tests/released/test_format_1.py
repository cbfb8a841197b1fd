"""What relcon 0.1.0 wrote opens whole. These tests use only the command and the documented Python names.

A failure here is a fault of the product: the files in `format-1/` stand for those of users, and are never rewritten.
"""

import csv
import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from pyoxigraph import Store, parse
from support.examples import AT
from support.signing import contents, errors

import relcon
from relcon.cli.commands import relcon as command
from relcon.store.asking import questions

ENDED_LOGS = {"mission": 16, "governed-work": 36, "harness": 43}
PINNED = {"approved": "RELEASE_UNTRUSTED"} | {f"logs/{name}.jsonl": "MISSION_UNTRUSTED" for name in ENDED_LOGS}
ROUTING = {"receipt_kind": "routing", "actor": "lead", "to": ["scout"]}


def run(words):
    result = CliRunner().invoke(command, [*words.split(), "--at", AT], standalone_mode=False, catch_exceptions=False)
    return result.return_value or 0, result.stdout


def read_json(path):
    return json.loads(Path(path).read_bytes())


def verify(path, trust="trust.json", **options):
    return relcon.verify(path, trust=trust, at=AT, **options)


def trust_new_keys(trust_file, *signers):
    """Gives each signer a second key, since the first ones were not kept."""
    trust = read_json(trust_file)
    for signer in signers:
        relcon.keygen(f"{signer}.key")
        entry = next(entry for entry in trust["signers"] if entry["id"] == signer)
        trust["signers"].append(entry | {"key": f"{signer}.key.pub"})
    Path(trust_file).write_text(json.dumps(trust))
    return [f"{signer}.key" for signer in signers]


@pytest.mark.parametrize(
    ("bundle", "options"),
    [
        ("sealed", {"key": "keys/ci.pub"}),
        ("sealed", {"trust": "trust.yaml"}),
        ("approved", {"trust": "trust.json"}),
        ("house-sealed", {"trust": "trust.yaml", "profile": "house-release"}),
    ],
)
def test_a_sealed_bundle_verifies_and_is_published_whole(bundle, options):
    report = relcon.verify(bundle, at=AT, **options)
    assert (report.conforms, report.state) == (True, "verified"), report.findings
    assert relcon.publish(bundle, "published", at=AT, **options).state == "published"
    assert contents(Path("published")) == contents(Path(bundle))


def test_a_seal_still_binds_the_bytes():
    with Path("sealed/evidence/survey.csv").open("a") as file:
        file.write("never,1\n")
    assert ("SIP_RC_POST_FREEZE_MUTATION", "survey") in errors(verify("sealed", "trust.yaml"))


@pytest.mark.parametrize("dropped", [0, 1])
def test_both_signatures_of_the_cosigned_seal_count(dropped):
    seal = read_json("approved/.relcon/seal.json")
    del seal["signatures"][dropped]
    Path("approved/.relcon/seal.json").write_text(json.dumps(seal))
    assert [code for code, _ in errors(verify("approved"))] == ["RELEASE_UNTRUSTED"]


@pytest.mark.parametrize(
    ("approval", "code"),
    [
        ("waiver", "RELEASE_DOMAIN_CONTAMINATION"),
        ("fidelity_review", "RELEASE_APPROVAL_MISSING"),
        ("outbound_send_authorization", "RELEASE_APPROVAL_MISSING"),
    ],
)
def test_each_approval_counts(approval, code):
    (file,) = Path("approved/.relcon/approvals").glob(f"{approval}-*")
    file.unlink()
    assert [found for found, _ in errors(verify("approved"))] == [code]


def test_the_seal_can_be_cosigned_though_it_has_an_untraced_figure():
    (second,) = trust_new_keys("trust.json", "second")
    before = read_json("approved/.relcon/seal.json")
    assert not relcon.freeze("approved", key=second, trust="trust.json", at=AT).conforms
    assert relcon.freeze("approved", key=second, cosign=True, trust="trust.json", at=AT).conforms
    after = read_json("approved/.relcon/seal.json")
    assert (after["payload"], len(after["signatures"])) == (before["payload"], 3)
    report = verify("approved")
    assert (report.state, report.details["figures"]["untraced"]) == ("verified", 1)


@pytest.mark.parametrize(("profile", "receipts"), ENDED_LOGS.items())
def test_a_signed_log_verifies(profile, receipts):
    report = verify(f"logs/{profile}.jsonl").to_json()
    assert (report["conforms"], report["findings"], report["state"]) == (True, [], "closed")
    assert (report["profile"]["id"], report["mission"]["receipts"]) == (profile, receipts)
    assert run(f"mission show logs/{profile}.jsonl --trust trust.json")[0] == 0


def test_the_open_log_can_be_carried_on_to_its_end():
    log, before = Path("logs/open.jsonl"), Path("logs/open.jsonl").read_bytes()
    keys = trust_new_keys("trust.json", "checker", "lead", "closer")
    mission = relcon.Mission(log, trust="trust.json", key=keys, at=AT)
    assert mission.decide("scout", "report", "web.search")
    for line in Path("house-mission/vectors/lawful/log.jsonl").read_text().splitlines()[13:]:
        mission.record({name: value for name, value in json.loads(line).items() if name not in ("at", "mission_id")})
    report = verify(log)
    assert (report.conforms, report.state) == (True, "closed"), report.findings
    assert log.read_bytes().startswith(before)


@pytest.mark.parametrize(("path", "code"), PINNED.items())
def test_a_pinned_digest_is_named_beside_the_new_one_and_the_fix_works(path, code):
    trust, report = read_json("trust-pinned.json"), verify(path, "trust-pinned.json")
    released = trust["pins"]["profile"][list(PINNED).index(path)].removeprefix("sha256:")
    (finding,) = (finding for finding in report.findings if finding.severity == "error")
    assert finding.code == code
    assert released != report.profile.sha256
    assert released in finding.message
    assert report.profile.sha256 in finding.message

    trust["pins"]["profile"] += re.findall(r"add (sha256:\w+) to the list `pins.profile`", finding.remediation)
    Path("trust-pinned.json").write_text(json.dumps(trust))
    assert verify(path, "trust-pinned.json").conforms  # so the pinned policy has kept its digest


def test_recording_under_a_pinned_digest_is_refused_in_the_same_words():
    before, keys = Path("logs/open.jsonl").read_bytes(), trust_new_keys("trust-pinned.json", "lead")
    with pytest.raises(relcon.Refused) as refused:
        relcon.Mission("logs/open.jsonl", trust="trust-pinned.json", key=keys, at=AT).record(ROUTING)
    (expected,) = verify("logs/mission.jsonl", "trust-pinned.json").findings
    assert [finding.message for finding in refused.value.findings] == [expected.message]
    assert Path("logs/open.jsonl").read_bytes() == before


def facts_in(export):
    """Without the verdict and the run, which are of the day. Literals are as pyoxigraph parses them."""
    triples = (quad.triple for quad in parse(path=export))
    return {triple for triple in triples if not re.match(r"urn:relcon:\w+/(report|run)\b", triple.subject.value)}


@pytest.mark.parametrize("syntax", ["ttl", "trig", "nq", "jsonld"])
@pytest.mark.parametrize("name", ["approved", "mission"])
def test_an_export_conforms_and_keeps_every_fact(name, syntax):
    report = relcon.check(f"exports/{name}.{syntax}", at=AT)
    assert report.conforms, report.findings
    assert [finding.code for finding in report.findings] == [
        finding["code"] for finding in read_json(f"reports/{name}.json")["findings"]
    ]
    relcon.write_export(report, "again.nq")
    released = facts_in(f"exports/{name}.nq")
    assert len(released) > 400
    assert released - facts_in("again.nq") == set()


def test_the_store_answers_as_it_did():
    answers = read_json("reports/store-answers.json")
    assert {question.split()[0] for question in answers} <= set(questions())
    for question, lines in answers.items():
        released = list(csv.DictReader(lines))
        status, output = run(f"store query {question} --store store --format csv")
        rows = [{column: row[column] for column in released[0]} for row in csv.DictReader(output.splitlines())]
        assert (status, rows) == (0, released), question


@pytest.mark.long
def test_the_store_takes_a_new_graph_and_all_its_graphs_conform():
    assert run("store load sealed --store store")[0] == 0
    status, output = run("store check --store store --format json")
    reports = json.loads(output)["reports"]
    subjects = ["csv-export", "market-study", "market-study", "open-review", "refunds", "risk-review"]
    assert [(report["subject"], report["conforms"]) for report in reports] == [(name, True) for name in subjects]
    assert status == 0


def lost(released, today, where=""):
    """The places where a program that read the released report would now miss a key or get another value."""
    if isinstance(released, dict) and isinstance(today, dict):
        missing = [f"{where}/{key}" for key in released if key not in today]
        return missing + [
            place for key in released if key in today for place in lost(released[key], today[key], f"{where}/{key}")
        ]
    if isinstance(released, list) and isinstance(today, list) and len(released) == len(today):
        return [place for pair in zip(released, today, strict=True) for place in lost(*pair, where)]
    return [] if released == today else [where]


@pytest.mark.parametrize(("name", "path"), [("approved", "approved"), ("mission", "logs/mission.jsonl")])
def test_the_json_report_keeps_its_keys_and_values(name, path):
    released, today = read_json(f"reports/{name}.json"), verify(path).to_json()
    today["findings"] = [one for one in today["findings"] if one["code"] != "RELEASE_FIGURE_UNTRACED"]
    # Rules and prose may change.
    of_the_day = {"/profile/sha256", "/profile/version", "/notes", "/predicates"}
    of_the_day |= {"/findings/message", "/findings/remediation", "/findings/witness/text"}
    assert [place for place in lost(released, today) if not place.startswith(tuple(of_the_day))] == []
    assert all(set(released["predicates"][0]) <= set(predicate) for predicate in today["predicates"])


@pytest.mark.long
@pytest.mark.parametrize("validator", ["native", "shacl"])
@pytest.mark.parametrize(("profile", "vectors"), [("house-release", 3), ("house-mission", 5)])
def test_a_house_profile_passes_its_vectors(profile, vectors, validator):
    status, output = run(f"vectors run {profile} --validator {validator}")
    assert (status, output.splitlines()[-1]) == (0, f"{vectors} passed, 0 failed"), output


@pytest.mark.parametrize("profile", ["house-release", "house-mission"])
def test_a_house_profile_has_no_problem(profile):
    status, output = run(f"profile check {profile}")
    assert status == 0, output


def test_a_signed_log_can_be_held_to_a_house_profile():
    assert verify("logs/mission.jsonl", profile="house-mission").conforms
    keys = trust_new_keys("trust.json", "lead")
    mission = relcon.Mission("logs/open.jsonl", trust="trust.json", key=keys, profile="house-mission", at=AT)
    assert mission.record(ROUTING)["previous"].startswith("sha256:")


def stored_quads():
    return set(Store.read_only("store"))


def test_loading_a_release_again_leaves_every_stored_triple_and_makes_it_verifiable():
    def standing():
        reports = json.loads(run("store verify --store store --trust trust.json --format json")[1])["reports"]
        return [[finding["code"] for finding in one["findings"] if finding["severity"] == "error"] for one in reports]

    before = stored_quads()
    assert standing() == [["GRAPH_UNPROVEN"]] * 5
    assert run("store load approved --store store --verify --trust trust.json")[0] == 0
    assert before < stored_quads()
    assert standing() == [[], *[["GRAPH_UNPROVEN"]] * 4]
    history = csv.DictReader(run("store query history release=market-study --store store --format csv")[1].splitlines())
    assert [(row["load"], row["made"], row["trust"] == "unrecorded") for row in history] == [
        ("1", "verify", True),
        ("2", "verify", False),
    ]


def test_the_new_questions_read_the_released_store():
    def column(question, name):
        return [
            row[name]
            for row in csv.DictReader(run(f"store query {question} --store store --format csv")[1].splitlines())
        ]

    assert column("approvals", "counts") == ["true"] * 3
    assert column("impact evidence=survey kind=figure", "path") == ["certificate.json", "report.md"]
    assert column("impact evidence=survey kind=approval", "name") == ["manager", "reviewer", "reviewer"]
