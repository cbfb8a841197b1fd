"""What the HTML report holds, as far as no browser is needed to tell."""

import json
import pickle
import re
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser
from support import orders
from support.examples import AT, EXAMPLES, MISSION, RELEASE, edited_release, run_relcon
from support.missions import RECEIPTS, Team, many_searches, receipt
from support.pages import eventful_mission, many_figures, page_of, write, write_log
from support.reports import chain_bundle, finding, report_of
from support.tokens import TOKEN, drawn

import relcon
from relcon.conformance.vectors import BUILT_IN_VECTORS, read_vector, run_vector
from relcon.model.location import Location
from relcon.output.page import contents
from relcon.output.page.contents import gather
from relcon.output.page.drawing import Arrow, Box
from relcon.output.page.faulty_values import with_value_marked
from relcon.output.page.layout import BOX_HEIGHT, BOX_WIDTH, lay_out
from relcon.output.page.passages import passages
from relcon.trust.keys import generate_key


def texts(page, selector):
    return [" ".join(node.text().split()) for node in LexborHTMLParser(page).css(selector)]


def page_for(path, **options):
    return page_of(relcon.check(path, at=AT, **options))


def test_a_bound_figure_is_marked_in_a_data_file_too_and_gives_its_derivation():
    page = page_for(RELEASE)
    assert texts(page, ".visible-text p:has(.figure)") == ["score: 60", "Score: 60 / 100 — Not certified"]
    assert all("from ledger, sum points" in text and "ledger.csv:2" in text for text in texts(page, "[popover]"))


def test_hidden_text_is_not_passed_off_as_visible(tmp_path):
    body = """<p>Seen 11.5 times.</p><p style="display:none">Gone 22.5 times.</p><!-- Noted 33.5 times. -->
    <style>@media screen { .paper { display: none } }</style><p class="paper">Perhaps 44.5 times.</p>
    <img src="https://example.org/a.png" alt="Drawn 55.5 times.">"""
    page = page_for(write(tmp_path, {"report.html": body}))
    assert texts(page, ".visible-text") == ["Seen 11.5 times."]
    assert texts(page, ".unseen-text") == [
        "Descriptions of pictures, which readers do not usually see Drawn 55.5 times.",
        "Passages of which a reader may not see all Perhaps 44.5 times.",
    ]
    assert not re.search(r"22\.5|33\.5", " ".join(texts(page, ".files, .review")))
    assert texts(page, ".reviewed small") == [
        "doubt It stands in the description of a picture.",
        "doubt A reader may not see this figure.",
    ]


PASSWORD, KEY = drawn(18, seed=3), generate_key().to_pem().decode()


@pytest.mark.parametrize(
    ("name", "written", "secret", "is_shown"),
    [
        ("a.md", f"Use {TOKEN} here.", TOKEN[4:], True),
        ("a.md", f"| Key | Note |\n|-|-|\n| {TOKEN} | x |", TOKEN[4:], True),
        ("a.html", f"<p>{TOKEN[:20]}<b>{TOKEN[20:]}</b>", TOKEN[20:], True),
        ("a.md", f"Über 中文 {TOKEN}", TOKEN[-8:], True),
        ("a.md", f"![Chart {TOKEN} of 3.5](https://example.org/a.png)", TOKEN[4:], False),
        ("a.md", KEY, KEY.splitlines()[1], False),
        ("a.tex", f'\\begin{{document}}password = "{PASSWORD}" or {TOKEN}\\end{{document}}', TOKEN[8:], True),
        ("a.html", f"<p>{TOKEN[:20]}<!-- -->{TOKEN[20:]}<p hidden>{TOKEN[:4]}{drawn(36, seed=1)}", TOKEN[20:], False),
    ],
    ids=["prose", "cell", "split", "after wide letters", "description", "private key", "typeset", "hidden"],
)
def test_a_secret_is_masked_or_the_text_is_withheld(tmp_path, name, written, secret, is_shown):
    page = page_for(write(tmp_path, {name: f"We sold 12.5 crates.\n\n{written}\n"}))
    assert secret not in page
    assert any("[MASKED]" in text for text in texts(page, ".visible-text")) == is_shown
    assert any("text is not shown" in text for text in texts(page, ".caveat")) != is_shown


def test_what_a_policy_calls_sensitive_is_masked_with_any_figure_in_it(tmp_path):
    rule = '  disclosure: {email: warn, patterns: {salary: {regex: "salary [0-9.]+", action: warn}}}\n  values:'
    words = "Ask kim.lee@acme-tea.org about salary 7351.25 soon.\n\n## Next"
    page = page_for(
        edited_release(tmp_path / "study", ("release.yaml", "  values:", rule), ("report.md", "## Next", words))
    )
    assert "Ask [MASKED] about [MASKED] soon." in texts(page, ".visible-text p")
    assert "kim.lee" not in page and "7351" not in page


@given(st.text(st.sampled_from("ab \n\x1c\x1d\x1e\x1f\v\f"), max_size=40))
def test_passages_hold_each_letter_once_and_in_order(text):
    held = "".join(text[start:end] for passage in passages(text) for start, end in passage.spans)
    assert re.findall("[ab]", held) == re.findall("[ab]", text)


def test_a_page_says_what_it_has_no_room_for_and_still_names_every_failing_file(tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "_TEXT", 150)
    page = page_for(many_figures(tmp_path, rows=60))
    assert 50 < len(texts(page, ".figure")) < 150
    assert "no room for the rest" in texts(page, ".caveat")[0] and "300 traced" in texts(page, ".file summary")[0]

    monkeypatch.setattr(contents, "_FINDINGS", 100)
    page = page_of(report_of(*(finding(location=Location(f"{n}.md"), message=f"fault {n}") for n in range(300))))
    assert (len(texts(page, ".finding")), len(texts(page, ".file"))) == (100, 300)
    assert texts(page, ".cause .rest") == ["200 more are not listed here. The JSON report has them all."]


def test_one_changed_cell_is_one_cause_and_one_spelling_may_be_two(tmp_path):
    files = {f"{folder}/{name}.md": "![A](a.png)" for folder in ("x", "y") for name in "pq"}
    assert texts(page_for(write(tmp_path / "links", files)), ".head .message") == [
        f"Each of these files links to {folder}/a.png, which is not in the bundle" for folder in "xy"
    ]
    study = edited_release(tmp_path / "study", ("certificate.json", "60", "61"), ("report.md", "60 /", "62 /"))
    page = page_for(study)
    assert texts(page, ".head .message") == ["These disagree with ledger.csv:2-4, by which 60 is expected"]
    assert [text.partition(", but")[0] for text in texts(page, ".finding .message")] == [
        "certificate.json shows score 61",
        "report.md shows score 62",
    ]


def test_a_fault_of_the_manifest_is_indexed_under_the_file_that_it_concerns(tmp_path):
    page = page_for(chain_bundle(tmp_path, {"base": [], "top": ["base"]}, {"base"}))
    assert texts(page, ".file > summary b") == ["files/0.txt"]
    assert texts(page, ".blocked-list p") == ["files/0.txt, files/1.txt"]


def test_the_faulty_path_and_what_it_blocks_are_marked(tmp_path):
    network = gather(relcon.check(edited_release(tmp_path / "study", ("certificate.json", "60", "100")))).network
    name = {box.key: box.title for box in network.boxes}
    marks = {box.title: box.mark for box in network.boxes if box.mark}
    assert marks == {"ledger.csv": "cited", "certificate.json": "error", "report.md": "blocked"}
    arrows = {(name[arrow.source], name[arrow.target]): arrow.mark for arrow in network.arrows}
    assert arrows["ledger.csv", "score"] == arrows["score", "certificate.json"] == "error"
    assert (arrows["certificate.json", "report.md"], arrows["survey.csv", "ledger.csv"]) == ("blocked", "")
    assert arrows["weekly-buyers", "report.md"] == "weak"


def test_the_groups_of_a_large_release_hold_every_node(tmp_path):
    inputs = {"hub": []} | {f"spoke{n}": ["hub"] for n in range(500)}
    inputs |= {f"link{n}": [f"link{n - 1}"] * bool(n) for n in range(499)}
    report = relcon.check(chain_bundle(tmp_path, inputs, {"hub", "link100"}))
    boxes = gather(report).network.boxes
    assert len(boxes) == 5 and sum(box.size for box in boxes) == 1000
    assert sum(box.size for box in boxes if box.mark) == len(report.blocked) == 900


def test_workers_bring_back_all_that_the_page_shows(tmp_path):
    paths = EXAMPLES / "pilot", eventful_mission(tmp_path / "log.jsonl")
    page = run_relcon("check", *paths, "--at", AT, "--format", "html").stdout
    alone = page_of(*(relcon.check(path, at=AT) for path in paths))
    for part in ".visible-text", "[popover]", ".finding", ".standing", ".held", ".step", ".node":
        assert texts(page, part) == texts(alone, part) != []
    assert pickle.loads(pickle.dumps(relcon.check(paths[0]))).texts is None


def test_a_long_run_gives_each_path_a_row_and_each_failing_one_a_section():
    page = page_of(*[report_of()] * 40, *[report_of(finding())] * 110)
    assert (len(texts(page, ".overview tbody tr")), len(texts(page, ".report .finding"))) == (150, 110)


@pytest.mark.parametrize("at", ["2026-07-01T10:20:00Z", AT, "2026-09-01T00:00:00Z"])
def test_the_grants_in_force_are_those_of_mission_show(tmp_path, at):
    log = eventful_mission(tmp_path / "log.jsonl")
    shown, mission = relcon.Mission(log, at=at).show(), gather(relcon.check(log, at=at)).mission
    assert [holding.terms for holding in mission.authority.held] == shown["grants"]
    assert len(mission.authority.held) + len(mission.authority.lapsed) == log.read_text().count("authority_grant")


def test_a_former_grant_keeps_its_terms_and_is_ended_by_what_came_first(tmp_path):
    report = relcon.check(eventful_mission(tmp_path / "log.jsonl"), at="2026-09-01T00:00:00Z")
    lapsed = {one.terms["bearer"]: one for one in gather(report).mission.authority.lapsed}
    assert (lapsed["scout"].fate, lapsed["scout"].detail) == (
        "ended",
        "with the grant above it, r03, by a change of owner on 1 Jul 2026, 10:12 UTC (receipt hands-over)",
    )
    assert lapsed["payer"].limits == [
        "approval needed for refund",
        "pay: amount at most 100, in total 500, 420 left; 4 of 5 calls left",
    ]


def test_an_escalation_that_no_one_answered_says_why_it_is_closed(tmp_path):
    log = eventful_mission(tmp_path / "log.jsonl")
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:-1]))
    now, later = (gather(relcon.check(log, at=at)).mission.refusals for at in (AT, "2026-09-01T00:00:00Z"))
    assert (now[0].name, now[0].tag) == ("asks-again", "awaits a ruling")
    assert (later[1].tag, later[1].answer) == (
        "lapsed",
        "No ruling cites it. The verdict on this call has since become HOLD.",
    )


def test_a_long_run_keeps_the_section_of_a_mission_that_left_something_open(tmp_path):
    assert gather(relcon.check(MISSION, at=AT), 500) is None
    assert len(gather(relcon.check(eventful_mission(tmp_path / "log.jsonl"), at=AT), 500).loose_ends) == 3


def standing(report):
    return {statement.label: statement.tag for statement in gather(report).mission.standing}


def test_an_ending_is_lawful_only_in_a_log_that_conforms(tmp_path):
    def ending(receipts):
        return standing(relcon.check(write_log(tmp_path / "log.jsonl", receipts), at=AT))["Ending"]

    assert (ending(RECEIPTS), ending(RECEIPTS[:-1])) == ("lawful", "open")
    assert ending([*RECEIPTS[:-1], RECEIPTS[-1] | {"state_transition_policy": "proposed"}]) == "unlawful"
    assert ending([*RECEIPTS[:11], RECEIPTS[11] | {"capability": "shell"}, *RECEIPTS[12:]]) == "in doubt"


def test_an_open_mission_shows_what_it_still_lacks(tmp_path):
    started = {name: value for name, value in RECEIPTS[11].items() if name != "output"} | {"status": "started"}
    receipts = [RECEIPTS[0] | {"evidence_gaps": ["the rating"]}, *RECEIPTS[1:11], started]
    tags = standing(relcon.check(write_log(tmp_path / "log.jsonl", receipts), at=AT))
    assert (tags["Calls"], tags["Evidence"]) == ("1 unfinished", "1 lacking")


def test_a_log_is_called_signed_only_when_its_signatures_were_checked_and_hold(tmp_path):
    team = Team(tmp_path)
    team.write(RECEIPTS)
    assert standing(relcon.check(team.log, at=AT))["Signatures"] == "signed, not checked"
    assert standing(relcon.verify(team.log, trust=team.trust, at=AT))["Signatures"] == "signed"
    team.keys["scout"] = team.keys["lead"]
    team.write(RECEIPTS)
    assert standing(relcon.check(team.log, trust=team.trust, at=AT))["Signatures"] == "signed, with faults"
    team.keys["scout"] = generate_key()
    team.write(RECEIPTS)
    assert standing(relcon.check(team.log, trust=team.trust, at=AT))["Signatures"] == "signed, with faults"


@pytest.mark.parametrize("log", sorted(EXAMPLES.glob("*.jsonl")), ids=lambda log: log.name)
def test_no_row_of_an_example_s_timeline_is_blank(log):
    details = texts(page_for(log), ".step .detail")
    assert all(details) and len(details) == len(log.read_text().splitlines())


HOUSE_RULES = 'profile "house" { version "1.0.0" extends "mission" }'
HOUSE_SHAPES = """
@prefix rc: <https://w3id.org/relcon#> . @prefix ex: <https://acme.example/terms#> .
@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
ex:Tasting a rdfs:Class, sh:NodeShape ; rdfs:subClassOf rc:Receipt ; rc:tag "tasting" ; rdfs:comment "Tastes tea." ;
    sh:property [ sh:path ex:cups ; sh:datatype xsd:integer ; sh:maxCount 1 ] ,
        [ sh:path ex:blend ; sh:datatype xsd:string ; sh:maxCount 1 ] .
"""


def test_a_kind_that_only_a_house_profile_knows_shows_its_fields(tmp_path):
    profile = write(tmp_path / "house", {"profile.rules": HOUSE_RULES, "shapes.ttl": HOUSE_SHAPES})
    common = {"mission_id": "risk-review", "at": "2026-07-01T09:30:00Z", "basis": []}
    more = [
        receipt("tasting", "lead", receipt_id="t", cups=3, blend="Assam"),
        receipt("tasting", "lead", receipt_id="u"),
    ]
    page = page_for(
        write_log(tmp_path / "log.jsonl", [*RECEIPTS[:12], *(one | common for one in more)]), profile=profile
    )
    assert [sorted(text.split()) for text in texts(page, ".step .detail")[-2:]] == [
        ["3", "Assam", "blend", "cups"],
        ["Tastes", "tea."],
    ]


def test_a_long_mission_keeps_its_ends_and_the_surroundings_of_its_findings(tmp_path):
    more = list(many_searches(1100))
    more[500]["capability"] = "shell"
    steps = gather(relcon.check(write_log(tmp_path / "log.jsonl", [*RECEIPTS[:12], *more]), at=AT)).mission.steps
    assert [step.name for step in steps if step.mark] == ["x500"]
    assert len(steps) < 60 and sum(1 + step.left_out_before for step in steps) == 1112


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ('"allowed_acts": ["observe", "report"]', '"allowed_acts": ["observe", "close"]', '"close"'),
        ('"capabilities": ["web.search"], "granted_by"', '"capabilities": ["a", "b"], "granted_by"', '["a", "b"]'),
        ('"before": "sha256:0', '"before": "sha256:1', json.dumps(RECEIPTS[14]["before"].replace(":0", ":1"))),
        (
            '"r12", "receipt_kind": "execution"',
            f'"r12", "note": {json.dumps(TOKEN)}, "receipt_kind": "execution"',
            None,
        ),
    ],
)
def test_a_whole_value_is_marked_but_never_a_credential(tmp_path, old, new, marked):
    assert old in MISSION.read_text()
    (log := tmp_path / "log.jsonl").write_text(MISSION.read_text().replace(old, new))
    page = page_for(log)
    assert texts(page, ".finding") and TOKEN not in page
    assert next(iter(texts(page, ".finding mark")), None) == marked


@given(st.integers(1, 12), st.sets(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=25))
def test_boxes_never_overlap_even_with_cycles(count, pairs):
    arrows = [Arrow(str(one), str(other), "") for one, other in sorted(pairs) if max(one, other) < count]
    network = lay_out("", "", [Box(str(number), "", "") for number in range(count)], arrows)
    assert (len(network.boxes), len(network.arrows)) == (count, len(arrows))
    for box in network.boxes:
        assert 0 <= box.x <= network.width - BOX_WIDTH
        assert 0 <= box.y <= network.height - BOX_HEIGHT
    for one, other in combinations(network.boxes, 2):
        assert abs(one.x - other.x) > BOX_WIDTH or abs(one.y - other.y) > BOX_HEIGHT
    if all(int(arrow.source) < int(arrow.target) for arrow in arrows):
        x = {box.key: box.x for box in network.boxes}
        assert all(x[arrow.source] < x[arrow.target] for arrow in arrows)


@pytest.mark.parametrize(("field", "value", "marked"), [("capability", "shell", "shell"), ("act", "close", "scout")])
def test_the_tool_is_marked_where_the_actor_lacks_only_that(tmp_path, field, value, marked):
    (search,) = many_searches(1)
    page = page_for(write_log(tmp_path / "log.jsonl", [*RECEIPTS[:12], search | {field: value}]))
    assert texts(page, ".finding mark") == [json.dumps(marked)]


def test_a_try_whose_tool_no_grant_gives_is_marked_as_a_whole():
    report = run_vector(read_vector(BUILT_IN_VECTORS / "harness/authority-lease-is-no-grant"))
    (marked,) = map(with_value_marked, report.findings)
    assert marked.excerpt[marked.location.column - 1 :][: marked.location.length] == json.dumps(marked.subject)


def test_items_keep_their_bullets_and_numbers(tmp_path):
    text = "Took 11.5 s.\n\n- one &amp; 2.5\n  - inner\n-\n\nPlain.\n\n3. third\n\n   More.\n4. fourth\n"
    cell = {"cell_type": "markdown", "metadata": {}, "source": text}
    notebook = json.dumps({"nbformat": 4, "metadata": {}, "cells": [cell | {"source": "First."}, cell]})
    for name, content in (("report.md", text), ("report.ipynb", notebook)):
        page = LexborHTMLParser(page_for(write(tmp_path / name[7:], {name: content})))
        assert [(one.attributes["data-marker"], one.attributes["class"], one.text()) for one in page.css(".item")] == [
            ("\u2022", "item depth1", "one & 2.5"),
            ("\u2022", "item depth2", "inner"),
            ("3.", "item depth1", "third"),
            ("4.", "item depth1", "fourth"),
        ]


def test_leases_are_listed_as_the_rules_judge_them(tmp_path):
    receipts = orders.through("agent-lease")
    lease = receipts[-1]
    common = {key: lease[key] for key in ("mission_id", "at", "actor", "basis")}
    revocation = common | {"receipt_id": "v", "receipt_kind": "lease_revocation", "lease": "agent-lease", "reason": "r"}

    def row(at, *more):
        page = page_of(relcon.check(orders.write_log(tmp_path / "log.jsonl", [*receipts, *more]), at=at))
        return next(text for text in texts(page, ".leases tbody tr") if "agent-lease" in text)

    live = row(lease["at"])
    assert live.startswith(lease["holder"]) and live.endswith("in force")
    assert all(name in live for name in (*lease["read_tools"], *lease["write_tools"], *lease["resources"]))
    assert row(lease["expires_at"]).endswith("expired") and row(lease["at"], revocation).endswith("revoked")


def test_a_message_names_the_file_wherever_it_has_the_id(tmp_path):
    bundle = edited_release(tmp_path / "bundle", ("ledger.csv", "points", "score"))
    said = texts(page_for(bundle), ".cause .message")
    assert any(text.startswith("score cannot be read from ledger.csv:") for text in said), said
