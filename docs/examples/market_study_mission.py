"""Five actors produce the market study under the guard, freeze it, cite it and close the mission.

Run it with the name of a new folder:  python market_study_mission.py out
"""

import csv
import json
import shutil
import sys
from hashlib import sha256
from pathlib import Path

import relcon

SOURCE = Path(__file__).with_name("market-study")
ACTORS = ("operator", "lead", "scout", "writer", "checker")
out = Path(sys.argv[1])
study, log, trust = out / "market-study", out / "mission.jsonl", out / "trust.json"

# In real use each actor holds only its own key, in a process of its own.
out.mkdir()
for actor in ACTORS:
    relcon.keygen(out / f"{actor}.key")
signers = [
    {"id": actor, "key": f"{actor}.key.pub", "roles": ["releaser"] if actor == "lead" else []} for actor in ACTORS
]
trust.write_text(json.dumps({"relcon": 1, "signers": signers, "root_owners": ["operator"]}))
mission = relcon.Mission(log, trust=trust, key=[out / f"{actor}.key" for actor in ACTORS])


def record(kind, actor, **fields):
    return mission.record({"receipt_kind": kind, "actor": actor, **fields})["receipt_id"]


def grant(issuer, bearer, relation, acts, **fields):
    return record("authority_grant", issuer, bearer=bearer, relation=relation, allowed_acts=acts, **fields)


record(
    "mission_intake",
    "operator",
    mission_id="tea-study",
    requester="operator",
    root_owner="operator",
    current_owner="lead",
    mission_domain="research",
    objective="Publish the tea market study",
    raw_request={"channel": "chat", "text": "Who buys our tea? Write it up."},
)
record("cr_current_truth_check", "operator", result="pass", state={})
tools = ["panel.fetch", "files.write", "release.freeze"]
owner = grant("operator", "lead", "owner", ["route", "assign", "report", "decide"], capabilities=tools)
record("authority_decision", "operator", bearer="lead", act="decide", verdict="ALLOW", basis=[owner])
record("route_mode_decision", "lead", route_mode="embedded_audit_route")
grants = {
    "scout": grant("lead", "scout", "recon", ["report"], capabilities=["panel.fetch"], granted_by=owner),
    "writer": grant("lead", "writer", "execution", ["report"], capabilities=["files.write"], granted_by=owner),
    "checker": grant("operator", "checker", "audit", ["audit_flag"]),
}
routing = record("routing", "lead", to=list(grants))
for participant, given in grants.items():
    record("participant_binding", "lead", participant=participant, grant=given, basis=[routing])


@mission.guard("scout", "report", "panel.fetch")
def fetch_survey():
    return (SOURCE / "evidence/survey.csv").read_bytes()


@mission.guard("writer", "report", "files.write")
def write_study(survey):
    shutil.copytree(SOURCE, study)
    (study / "evidence/survey.csv").write_bytes(survey)
    with open(study / "ledger.csv") as ledger:
        score = sum(int(row["points"]) for row in csv.DictReader(ledger))
    certificate = {"score": score, "status": "Gold Path" if score >= 80 else "Not certified"}
    (study / "certificate.json").write_text(json.dumps(certificate))
    with open(study / "release.yaml", "a") as manifest:
        manifest.write("\nmission: tea-study\n")
    return certificate


def freeze_study():
    report = relcon.freeze(study, key=out / "lead.key")
    if not report.conforms:
        raise RuntimeError(report.findings)
    return f"sha256:{report.digest}"


survey = fetch_survey()
fetched = mission.latest(capability="panel.fetch")
write_study(survey)

try:
    mission.guard("writer", "report", "release.freeze")(freeze_study)()
except relcon.Refused as refused:
    print("the writer tried to freeze:", refused.verdict)
release = mission.guard("lead", "report", "release.freeze", digest=str)(freeze_study)()

evidence = {
    "digest": f"sha256:{sha256(survey).hexdigest()}",
    "source": "https://panel.example/wave-3",
    "time": fetched["at"],
    "type": "fact",
    "confidence": "high",
    "class": "canonical_evidence",
}
admitted = record("evidence_admission", "lead", evidence=evidence, basis=[fetched["receipt_id"]])
is_sound = relcon.verify(study, trust=trust).conforms
audit = record("audit", "checker", result="clear" if is_sound else "flagged", basis=[admitted])
delta = record("state_delta", "lead", surface="studies/tea", after=release, release=release, basis=[admitted, audit])
record("closure", "operator", state_transition_policy="accepted", unresolved_issues=[], release=release, basis=[delta])

print("the mission is", mission.show()["state"])
print(f"now run: relcon verify {log} {study} --trust {trust}")
