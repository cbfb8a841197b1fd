import json

import pytest
from support.missions import EXAMPLE, RECEIPTS, Team, many_searches

import relcon
from relcon.model.errors import InputError, UsageError

# Split so that no scanner takes this file for a leak.
TOKEN = "ghp" + "_" + "q7Zr4Kd9Xw2Lm8Nv5Tb3Yc6Hj1Pf0Sg4Ue7A"
WATCHFUL = """
@prefix rc: <https://w3id.org/relcon#> . @prefix sh: <http://www.w3.org/ns/shacl#> .
rc:Receipt sh:property [ sh:path rc:credentials_found ; sh:maxCount 1 ; rc:observed true ;
    sh:datatype <http://www.w3.org/2001/XMLSchema#integer> ; sh:maxInclusive 0 ] .
"""


def write(path, receipts):
    path.write_text("".join(json.dumps(one) + "\n" for one in receipts))
    return path


def own_profile(folder):
    folder.mkdir()
    (folder / "profile.rules").write_text('profile "own" { version "1.0.0" extends "mission" }')
    return folder


def test_a_finding_points_at_its_key(tmp_path):
    log = write(tmp_path / "log.jsonl", [*RECEIPTS[:15], RECEIPTS[15] | {"state_transition_policy": "proposed"}])
    (finding,) = relcon.check(log).findings
    place = finding.location
    assert (place.line, finding.excerpt[place.column - 1 :][: place.length]) == (16, '"proposed"')


def test_a_log_saved_as_utf16_is_read(tmp_path):
    (tmp_path / "log.jsonl").write_text(EXAMPLE.read_text(), "utf-16")
    assert relcon.check(tmp_path / "log.jsonl").conforms


@pytest.mark.parametrize("line", ["[]", '{"actor": "a", "actor": "b"}', '{"seq": 1}', '{"a": 1}}'])
def test_a_line_that_cannot_be_read_is_named(tmp_path, line):
    (tmp_path / "log.jsonl").write_text(json.dumps(RECEIPTS[0]) + "\n\n" + line)
    with pytest.raises(InputError, match=r"log\.jsonl:3: "):
        relcon.check(tmp_path / "log.jsonl")


@pytest.mark.long
@pytest.mark.parametrize("value", [None, 7, ["a", "b"], {"a": []}])
def test_no_value_of_any_field_crashes_a_check_or_a_show(tmp_path, value):
    for index, one in enumerate(RECEIPTS):
        for key in one:
            log = write(tmp_path / "log.jsonl", [*RECEIPTS[:index], one | {key: value}, *RECEIPTS[index + 1 : 15]])
            try:
                report = relcon.check(log)
            except InputError:
                continue
            assert report.conforms == (not relcon.Mission(log).show()["findings"])


def test_the_stricter_of_two_profiles_judges(tmp_path):
    own = own_profile(tmp_path / "own")
    assert relcon.check(EXAMPLE, profile=own).profile.id == "own"
    log = write(tmp_path / "log.jsonl", [RECEIPTS[0] | {"profile": "governed-work"}])
    assert relcon.check(log, profile="mission").profile.id == "governed-work"
    with pytest.raises(InputError, match="neither"):
        relcon.check(log, profile=own)
    with pytest.raises(UsageError, match="does not extend"):
        relcon.check(EXAMPLE, profile="release")
    write(log, [RECEIPTS[0] | {"profile": "own"}])
    assert relcon.check(log, profile=own).conforms
    with pytest.raises(InputError, match="not built in"):
        relcon.check(log)


def test_verify_needs_a_trust_file_and_a_well_formed_head(tmp_path):
    team = Team(tmp_path)
    head = team.write(RECEIPTS[:3])
    assert relcon.verify(team.log, trust=team.trust, head=head.removeprefix("sha256:").upper()).conforms
    for choices in ({}, {"trust": team.trust, "head": "r03"}):
        with pytest.raises(UsageError):
            relcon.verify(team.log, **choices)


@pytest.mark.parametrize("spelt", [TOKEN, "\\u0067" + TOKEN[1:]])
def test_a_credential_is_counted_and_never_shown(tmp_path, spelt):
    own = own_profile(tmp_path / "own")
    (own / "shapes.ttl").write_text(WATCHFUL)
    log = write(tmp_path / "log.jsonl", [*RECEIPTS[:12], next(many_searches(1)) | {"capability": "SECRET"}])
    log.write_text(log.read_text().replace("SECRET", spelt))
    findings = relcon.check(log, profile=own).findings
    assert {finding.code for finding in findings} == {"MISSION_RECEIPT_INVALID", "MISSION_ACT_UNAUTHORIZED"}
    mission = relcon.Mission(log, profile=own)
    assert TOKEN[4:] not in repr((findings, mission.show(), mission.latest()))


def test_a_byte_order_mark_inside_the_log_stops_an_open_mission_as_it_stops_check(tmp_path):
    log = write(tmp_path / "log.jsonl", RECEIPTS[:5])
    mission = relcon.Mission(log)
    with log.open("ab") as file:
        file.write((json.dumps(RECEIPTS[5]) + "\n").encode("utf-8-sig"))
    for read in (mission.show, lambda: relcon.check(log)):
        with pytest.raises(InputError):
            read()
