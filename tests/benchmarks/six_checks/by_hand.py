"""The six checks as plain Python over JSON: the floor for any engine written in Python."""

import gc
import json
import re
import sys

RANK = {"local": 0, "pinned_remote": 1, "open_remote": 2}
ROLES = {"evidence", "ledger", "report"}
is_digest = re.compile("[0-9a-f]{64}").fullmatch


def faults(data):
    artifacts = data["Artifact"]
    children, totals, pending = {}, {}, []
    for name, artifact in artifacts.items():
        get = artifact.get
        if not (
            type(get("path")) is str
            and artifact["path"]
            and type(get("digest")) is str
            and is_digest(artifact["digest"])
            and get("role") in ROLES
            and type(get("version")) is str
            and type(get("author")) is str
            and type(get("title")) is str
            and type(get("media_type")) is str
            and type(get("tool")) is str
            and type(get("size")) is int
            and artifact["size"] >= 0
            and get("exposure") in RANK
            and type(get("blocked")) is bool
            and type(get("score", 0)) is int
        ):
            yield "SHAPE", name
        for parent in get("derived_from", ()):
            if parent not in artifacts:
                yield "SHAPE", name
            elif RANK.get(get("exposure"), -1) < RANK.get(artifacts[parent].get("exposure"), 3):
                yield "MODE", name
            children.setdefault(parent, []).append(name)
        if get("blocked"):
            pending.append(name)

    for name, claim in data["Claim"].items():
        supports = [artifacts.get(support) for support in claim.get("supported_by", ())]
        if type(claim.get("text")) is not str or None in supports:
            yield "SHAPE", name
        if not any(support and support.get("role") == "evidence" for support in supports):
            yield "CLAIM", name

    for name, approval in data["Approval"].items():
        approved = artifacts.get(approval.get("approves"))
        if approved is None or type(approval.get("digest")) is not str:
            yield "SHAPE", name
        elif approval["digest"] != approved.get("digest"):
            yield "APPROVAL", name

    downstream = set()
    while pending:
        for child in children.get(pending.pop(), ()):
            if child not in downstream:
                downstream.add(child)
                pending.append(child)
                yield "DOWNSTREAM", child

    for name, entry in data["Entry"].items():
        if entry.get("ledger") in artifacts and type(entry.get("points")) is int:
            totals[entry["ledger"]] = totals.get(entry["ledger"], 0) + entry["points"]
        else:
            yield "SHAPE", name
    for name, artifact in artifacts.items():
        if "score" in artifact and artifact["score"] != totals.get(name, 0):
            yield "SUM", name


if __name__ == "__main__":
    gc.disable()
    with open(sys.argv[1], "rb") as file:
        print(json.dumps(sorted(set(faults(json.load(file))))))
