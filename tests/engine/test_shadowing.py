"""A house profile may declare a name that a built-in profile has, and changes nothing for anyone above it."""

import shutil
from pathlib import Path

import pytest

import relcon
from relcon.facts.mission_rules import MissionRules
from relcon.language.overridable import OVERRIDABLE
from relcon.model.errors import ProfileError
from relcon.model.values import Instant
from relcon.profile.loading import load_profile
from relcon.profile.source import read_profile

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
LOG = EXAMPLES / "risk-review.jsonl"
PREFIXES = """@prefix rc: <https://w3id.org/relcon#> . @prefix ex: <https://acme.example/terms#> .
@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def house(folder, extends, rules="", shapes=""):
    folder.mkdir()
    parents = " ".join(f'extends "{parent}"' for parent in extends.split())
    (folder / "profile.rules").write_text(f'profile "{folder.name}" {{ version "1" {parents} }}\n{rules}')
    (folder / "shapes.ttl").write_text(PREFIXES + shapes)
    return str(folder)


def said(report):
    return sorted((finding.code, finding.message) for finding in report.findings if finding.severity == "error")


def saying(name, kind, expression):
    return f'rule {name}: X {{ for x in {kind} require false message "{name} {{{expression}}}" }}\n'


def study_with(tmp_path, after, line):
    study = shutil.copytree(EXAMPLES / "market-study", tmp_path / "study", dirs_exist_ok=True)
    (study / "release.yaml").write_text((study / "release.yaml").read_text().replace(after, f"{after}\n    {line}"))
    return study


@pytest.mark.parametrize(("base", "example"), [("mission", LOG), ("release", EXAMPLES / "market-study")])
def test_every_function_field_rule_and_code_can_be_shadowed_to_no_effect(tmp_path, base, example):
    source = read_profile(base)
    program, lines = source.program, []
    for key in program.definitions:
        kind, _, name = key.rpartition(".")
        if not kind:
            lines.append(f"define {name}() = 0")
        elif (kind, name) not in OVERRIDABLE:
            lines.append(f"derive x in {kind} {{ {name} = now }}")
    lines += (f"rule {name}: X {{ for x in {r.info.kind} require true }}" for name, r in program.rules.items())
    lines += (f'code {code} {{ "Ours." }}' for code in program.codes)
    profile = house(tmp_path / "acme", base, "\n".join(lines), "".join(f"ex:{k} a rdfs:Class ." for k in source.schema))
    before, after = relcon.check(example), relcon.check(example, profile=profile)
    assert (after.conforms, after.state, after.findings) == (True, before.state, before.findings)
    assert set(before.predicates) < set(after.predicates)


def test_a_name_is_shadowed_only_at_and_below_its_profile(tmp_path):
    asks = r"stage_number(\"x\") ?? 0"
    house(tmp_path / "parent", "mission", saying("parent", "Intake", asks))
    house(tmp_path / "own", "../parent", "define stage_number(t: text) = 77\n" + saying("own", "Intake", asks))
    house(tmp_path / "sibling", "mission", saying("sibling", "Intake", asks))
    child = house(tmp_path / "child", "../own ../sibling", saying("child", "Intake", asks))
    values = dict(message.split() for _, message in said(relcon.check(LOG, profile=child)))
    assert values["own"] == values["child"] == "77" != values["parent"] == values["sibling"]


def test_python_keeps_the_built_in_meaning(tmp_path):
    profile = load_profile(house(tmp_path / "acme", "mission", "derive r in Receipt { escalation_like = 1 }"))
    graph = profile.new_graph(Instant(0))
    assert "Receipt.escalation_like" not in graph.compiled["FUNCTIONS"]
    assert MissionRules(graph).is_open(0) is False


def test_only_listed_fields_are_overridden_for_a_class_of_ones_own(tmp_path):
    shapes = 'ex:Note a rdfs:Class ; rdfs:subClassOf rc:Receipt ; rc:tag "note" .'
    rules = "derive n in Note { needs_root = true  bound_by = 7 }\n"
    rules += "define ours(r: Receipt) = if r is Note then r.bound_by + 1 else 0"
    ours, theirs = (read_profile(p).program for p in (house(tmp_path / "acme", "mission", rules, shapes), "mission"))
    assert "Note" in repr(ours.definitions["Receipt.needs_root"])
    assert "Note" not in repr(ours.definitions["Receipt.bound_by"])
    assert ours.definitions["Receipt.bound_by"].body.type == theirs.definitions["Receipt.bound_by"].body.type


def test_a_shadowed_rule_still_fires(tmp_path):
    log = tmp_path / "log.jsonl"
    log.write_text(LOG.read_text().replace("09:16:00Z", "09:00:00Z"))
    theirs = "the_log_runs_forwards"
    rules = f"rule {theirs}: X warning {{ for i in Intake require false }} tighten {theirs}"
    found = relcon.check(log, profile=house(tmp_path / "acme", "mission", rules)).findings
    assert {(theirs, "error"), (f"acme_{theirs}", "error")} <= {(f.predicate, f.severity) for f in found}


@pytest.mark.long
def test_a_class_and_a_field_keep_their_own_iris_and_keys(tmp_path):
    shapes = """ex:Bag a rdfs:Class, sh:NodeShape ; rdfs:subClassOf rc:Artifact ; rc:tag "bag" .
    ex:S sh:targetClass rc:Claim ; sh:property [ sh:path ex:quote ; sh:datatype xsd:string ; sh:maxCount 1 ;
      sh:minCount 1 ; sh:maxLength 40 ] .
    ex:A sh:targetClass rc:Artifact ; sh:property [ sh:path ex:needed_file ; sh:datatype xsd:integer ; sh:maxCount 1 ] .
    """
    rules = saying("quoted", "Claim", "x.quote") + saying("bags", "Bundle", "count(Bag)")
    rules += "define n(b: Bag) = b.needed_file + 1"
    profile = house(tmp_path / "acme", "release", rules, shapes)
    study = study_with(tmp_path, "appears_in: [report]", "quote: ''")
    theirs = said(relcon.check(study))
    assert theirs
    assert said(relcon.check(study, profile=profile, validator="both")) == [*theirs, ("X", "bags 0"), ("X", "quoted ")]

    study = study_with(tmp_path, "appears_in: [report]", "acme_quote: ours")
    assert said(relcon.check(study, profile=profile, validator="both")) == [("X", "bags 0"), ("X", "quoted ours")]
    study = study_with(tmp_path, "appears_in: [report]", f"quote: {'long ' * 9}")
    (breach,) = (f for f in relcon.check(study, profile=profile).findings if f.predicate == "shape:Claim")
    assert breach.message.startswith("`quote` of weekly-buyers")
    assert breach.location.line == (study / "release.yaml").read_text().split("quote:")[0].count("\n") + 1


def test_a_key_does_not_reach_the_observed_field_that_it_shadows(tmp_path):
    shapes = """ex:S sh:targetClass rc:Receipt ;
      sh:property [ sh:path ex:credentials_found ; sh:datatype xsd:integer ; sh:maxCount 1 ] ."""
    graph = load_profile(house(tmp_path / "acme", "mission", "", shapes)).new_graph(Instant(0))
    receipt = graph.read("Receipt", {"credentials_found": 3}, None)
    assert (receipt.acme_credentials_found, receipt.credentials_found) == (3, None)


def test_a_term_in_relcons_namespace_cannot_be_taken(tmp_path):
    with pytest.raises(ProfileError, match=r"`Bag` is inherited .* your own namespace"):
        read_profile(house(tmp_path / "acme", "release", "", "rc:Bag a rdfs:Class ; rdfs:subClassOf rc:Artifact ."))


GATE = "decision gate(size: number) { ALLOW small when size < 10 otherwise HOLD }\n"


def test_a_profile_adds_rows_to_a_table_that_it_inherits(tmp_path):
    house(tmp_path / "base", "mission", GATE + saying("sizes", "Intake", "gate(1)} {gate(5)} {gate(50)"))
    rows = "define is_five(n: number) = n == 5\ntighten gate { DENY five when is_five(size) }"
    profile = house(tmp_path / "acme", "../base", rows)
    assert said(relcon.check(LOG, profile=profile)) == [("X", "sizes ALLOW DENY HOLD")]


@pytest.mark.parametrize(
    ("rules", "fault"),
    [
        (GATE + "tighten gate { ALLOW when true }", "cannot add an ALLOW"),
        (GATE + "tighten gates { DENY when true }", "unknown decision table `gates`"),
        ("tighten adjudicate_call { DENY when true }", "built-in rules read this table"),
    ],
)
def test_added_rows_loosen_nothing(tmp_path, rules, fault):
    with pytest.raises(ProfileError, match=fault):
        read_profile(house(tmp_path / "acme", "mission", rules))
