"""A seeded graph for the six checks of tests/benchmarks/six_checks, in the form that each engine reads."""

import hashlib
import json
import random
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "benchmarks" / "six_checks"
PROFILE = str(FOLDER / "profile")
CONTEXT = "urn:relcon:context:six:1.0.0"
TERMS, DATA = "https://six.example/terms#", "https://six.example/data/"
DEPTH, GROUP = 20, 5
EXPOSURES = ("local", "pinned_remote", "open_remote")
REFERENCES = ("derived_from", "supported_by", "approves", "ledger")


def generate(size, fault_rate=0.01, seed=1):
    """Records by class and name. Four in five are artifacts, in chains that cross within small groups."""
    chance = random.Random(seed)
    width = max(size * 4 // 5 // DEPTH // GROUP, 1) * GROUP
    each_kind = max(round(size * fault_rate / 6), 1) if fault_rate else 0

    def some(records):
        return chance.sample(list(records), min(each_kind, len(records)))

    artifacts = {}
    for layer in range(DEPTH):
        for column in range(width):
            name = f"a{layer}_{column}"
            columns = {column, column - column % GROUP + chance.randrange(GROUP)}
            artifacts[name] = {
                "path": f"files/{name}.md",
                "digest": hashlib.sha256(name.encode()).hexdigest(),
                "role": "report" if layer else "evidence",
                "version": f"1.{chance.randrange(10)}",
                "author": f"agent-{chance.randrange(50)}",
                "title": f"Part {column}, step {layer}",
                "media_type": "text/markdown",
                "tool": f"renderer-{chance.randrange(5)}",
                "size": chance.randrange(100_000),
                "exposure": EXPOSURES[layer * 3 // DEPTH],
                "blocked": False,
                "derived_from": [f"a{layer - 1}_{other}" for other in sorted(columns)] if layer else [],
            }
    names, few = list(artifacts), max(size // 20, 1)
    claims = {
        f"c{number}": {"text": f"Claim {number}", "supported_by": [f"a0_{chance.randrange(width)}"]}
        for number in range(few)
    }
    approvals = {
        f"p{number}": {"approves": name, "digest": artifacts[name]["digest"]}
        for number, name in enumerate(chance.sample(names, few))
    }
    entries, ledgers = {}, chance.sample(names[width:], max(size // 50, 1))
    for ledger in ledgers:
        points = [chance.randrange(20) for _ in range(5)]
        artifacts[ledger] |= {"role": "ledger", "score": sum(points)}
        entries |= {f"e_{ledger}_{row}": {"ledger": ledger, "points": value} for row, value in enumerate(points)}

    for name in some(names):
        artifacts[name] |= chance.choice([{"size": -1}, {"path": ""}, {"version": 2}])
    for name in some(names[width * DEPTH // 2 :]):
        artifacts[name]["exposure"] = "local"
    for name in some(claims):
        claims[name]["supported_by"] = chance.choice([[], [names[-1]]])
    for name in some(approvals):
        approvals[name]["digest"] = "0" * 64
    for name in some(names[width * (DEPTH - 4) : width * (DEPTH - 1)]):
        artifacts[name]["blocked"] = True
    for name in some(ledgers):
        artifacts[name]["score"] += 40
    return {"Artifact": artifacts, "Claim": claims, "Approval": approvals, "Entry": entries}


def as_json_ld(records):
    nodes = [{"@id": name, "@type": kind, **fields} for kind in records for name, fields in records[kind].items()]
    return {"@context": [CONTEXT, {"@base": DATA}], "@graph": nodes}


def as_ntriples(records):
    def term(field, value):
        if field in REFERENCES:
            return f"<{DATA}{value}>"
        datatype = {bool: "boolean", int: "integer"}.get(type(value))
        return (
            f'"{json.dumps(value)}"^^<http://www.w3.org/2001/XMLSchema#{datatype}>' if datatype else json.dumps(value)
        )

    for kind, named in records.items():
        for name, fields in named.items():
            yield f"<{DATA}{name}> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <{TERMS}{kind}> .\n"
            for field, value in fields.items():
                for member in value if isinstance(value, list) else [value]:
                    yield f"<{DATA}{name}> <{TERMS}{field}> {term(field, member)} .\n"
