import base64
import json
import shlex
import subprocess
import sys

import pytest
from rdflib import PROV, Namespace
from support.accounts import MANIFEST, README, benchmarks, entries, faults, figures, replace, written
from support.examples import RELEASE, run_relcon

import relcon
from relcon.model.limits import LIMITS

RC = Namespace("https://w3id.org/relcon#")
COUNTS = {"traced": 10, "imprecise": 0, "contradicted": 0, "stated": 1, "untraced": 0}


@pytest.fixture
def key(tmp_path):
    relcon.keygen(tmp_path / "ci")
    return tmp_path / "ci"


@pytest.fixture
def folder(tmp_path):
    return benchmarks(tmp_path / "my bench", **{"release.yaml": MANIFEST})


def trust(key, pins):
    text = f"relcon: 1\nsigners: [{{id: ci, key: ci.pub, roles: releaser}}]\npins: {{figures: {pins}}}\n"
    return written(key.parent, {"trust.yaml": text}) / "trust.yaml"


def test_freeze_refuses_an_untraced_figure_and_its_command_mends_that(tmp_path, key):
    folder = benchmarks(tmp_path / "my bench")
    assert "10 traced" in run_relcon("init", folder).stdout
    assert relcon.check(folder).conforms
    refused = relcon.freeze(folder, key=key)
    assert (faults(refused), (folder / ".relcon").exists()) == ([("error", "RELEASE_FIGURE_UNTRACED")], False)
    assert run_relcon(*shlex.split(refused.remarks[-1].split("`")[1])[1:]).returncode == 0
    assert relcon.freeze(folder, key=key).state == "frozen"
    payload = json.loads((folder / ".relcon/seal.json").read_text())["payload"]
    assert json.loads(base64.b64decode(payload))["predicate"]["figures"] == COUNTS
    published = relcon.publish(folder, tmp_path / "public", key=f"{key}.pub")
    assert (published.state, published.to_json()["figures"]) == ("published", COUNTS)
    replace(tmp_path / "public/figures.yaml", "reason: ", "reason: not ")
    assert not relcon.verify(tmp_path / "public", key=f"{key}.pub").conforms


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"runs.json": "[{"}, "could not be read"),
        ({"figures.yaml": entries("{document: README.md, before: ran on, source: gone.json#/a}")}, "no longer apply"),
        ({"figures.yaml": "- chart.png\n"}, "Rename your own"),
    ],
)
def test_freeze_does_not_offer_to_accept_where_something_else_is_amiss(folder, key, files, advice):
    remark = relcon.freeze(written(folder, files), key=key).remarks[-1]
    assert advice in remark and "--accept" not in remark


def test_an_account_written_before_the_manifest_still_holds(tmp_path, key):
    folder = benchmarks(tmp_path / "b", **{"run.log": "warm-up seconds: 41.2735\n"})
    written(folder, {"README.md": README + "\nThe warm-up took 41.27 seconds.\n"})
    relcon.trace(folder, write=True, accept="the test machine")
    run_relcon("init", folder)
    assert relcon.freeze(folder, key=key).details["figures"] == COUNTS | {"traced": 11}


def test_a_contradiction_is_never_sealed(folder, key):
    replace(folder / "README.md", "377.1", "277.1")
    relcon.trace(folder, write=True, accept="trust me")
    assert faults(relcon.freeze(folder, key=key)) == [("error", "SIP_RC_ARTIFACT_CONTRADICTION")]


def test_a_trust_file_can_demand_more(folder, key, tmp_path):
    relcon.trace(folder, write=True, accept="the test machine")
    relcon.freeze(folder, key=key)
    assert relcon.verify(folder, trust=trust(key, "{untraced: 0, stated: 1}")).publishable
    refused = relcon.publish(folder, tmp_path / "public", trust=trust(key, "{stated: 0}"), validator="both")
    assert [(one.observed, one.expected, one.location.path) for one in refused.findings] == [("1", "0", "trust.yaml")]
    assert (refused.state, (tmp_path / "public").exists()) == ("frozen", False)
    said = run_relcon("publish", folder, tmp_path / "public", "--trust", tmp_path / "trust.yaml").stdout
    assert said.startswith(f"{tmp_path / 'trust.yaml'}:3")
    assert run_relcon("trace", folder, "--trust", tmp_path / "trust.yaml").returncode == 1
    for pins in ("{untraceed: 0}", "{stated: -1}", "{stated: }"):
        with pytest.raises(relcon.RelconError):
            relcon.verify(folder, trust=trust(key, pins))


@pytest.mark.parametrize("format", ["text", "junit", "github", "html"])
def test_every_verdict_line_gives_the_counts(folder, format):
    said = run_relcon("check", folder, "--format", format).stdout
    assert "figures: 10 traced, 0 imprecise, 0 contradicted, 0 stated, 1 untraced" in said


def test_sarif_gives_the_counts(folder):
    (run,) = json.loads(run_relcon("check", folder, "--format", "sarif").stdout)["runs"]
    assert run["properties"]["reports"][0]["figures"] == COUNTS | {"stated": 0, "untraced": 1}


def test_the_export_says_which_cell_each_figure_came_from(folder, tmp_path):
    report = relcon.check(folder)
    (graph,) = (one for one in relcon.to_dataset(report).graphs() if len(one))
    (figure,) = (node for node, text in graph.subject_objects(RC.text) if str(text) == "377.1")
    (cell,) = graph.objects(figure, PROV.wasDerivedFrom)
    place = [str(graph.value(cell, term)) for term in (RC.address, RC.sourcePath, RC.sourceLine)]
    assert place == ["runs.json#/name=index/peak_mb", "runs.json", "11"]
    assert [int(count) for count in graph.objects(None, RC.figuresTraced)] == [10]
    relcon.write_export(report, tmp_path / "out.ttl")
    again = relcon.check(tmp_path / "out.ttl")
    assert (faults(again), again.details["figures"]) == (faults(report), report.details["figures"])


def test_the_command_and_the_function_agree_and_put_faults_first(folder):
    replace(folder / "README.md", " 98.4", " 58.4")
    done = run_relcon("trace", folder, "--format", "json")
    assert (done.returncode, json.loads(done.stdout)) == (1, relcon.trace(folder))
    first = relcon.trace(folder)["figures"][0]
    assert (first["text"], first["status"], first["expected"]) == ("58.4", "contradicted", "98.441")
    assert (first["location"]["line"], first["location"]["column"], first["sources"][0]["line"]) == (7, 30, 17)
    assert run_relcon("trace", folder).stdout.startswith("contradicted")
    assert run_relcon("trace", folder, "--accept", "why").returncode == 2


def test_trace_exits_on_figures_alone(folder):
    written(folder, {"README.md": README + "\n![chart](missing.png)\n"})
    assert (run_relcon("trace", folder).returncode, run_relcon("check", folder).returncode) == (0, 1)


def test_sources_are_the_authoritative_artifacts_and_shows_none_hides_nothing(folder):
    replace(folder / "release.yaml", "README.md}", "README.md, shows: none}")
    assert len(figures(folder, "traced")) == 10
    replace(folder / "release.yaml", "type: evidence", "type: asset")
    assert figures(folder, "traced") == []
    replace(folder / "release.yaml", "type: report", "type: asset")
    assert any("not sought" in note and "README.md" in note for note in relcon.check(folder).notes)


def test_a_picture_is_traced_if_it_is_derived_from_data(folder):
    written(folder, {"chart.svg": '<svg xmlns="http://www.w3.org/2000/svg"><text>Up 4417 times</text></svg>'})
    written(folder, {"release.yaml": MANIFEST + "  - {id: chart, type: asset, path: chart.svg}\n"})
    assert figures(folder, "untraced") == ["6"]
    replace(folder / "release.yaml", "chart.svg", "chart.svg, derived_from: runs")
    assert figures(folder, "untraced") == ["6", "4417"]


def test_unreadable_data_is_named_and_stops_nothing_else(tmp_path):
    report = relcon.check(benchmarks(tmp_path, **{"broken.json": '{"a": '}))
    assert (report.conforms, report.details["figures"]["traced"]) == (True, 10)
    assert any("broken.json" in subject for gap in report.coverage.gaps for subject in gap.subjects)


def test_a_cut_takes_along_the_figures_of_blocked_data_and_their_entries(folder, key, tmp_path):
    more = "  - {id: costs, type: evidence, path: costs.json}\n  - {id: bill, type: report, path: bill.md}\n"
    files = {"costs.json": {"rent": 4817.25}, "bill.md": "The embargoed rent is 4817.25, for 7 rooms."}
    relcon.trace(written(folder, files | {"release.yaml": MANIFEST + more}), write=True, accept="settings")
    replace(folder / "release.yaml", "costs.json", f"costs.json, sha256: {'a' * 64}")
    part = relcon.cut(folder, tmp_path / "part")
    assert sorted(one["id"] for one in part.details["cut"]["removed"]) == ["bill", "costs"]
    assert "rent" in (folder / "figures.yaml").read_text()
    assert "rent" not in (tmp_path / "part/figures.yaml").read_text()
    assert relcon.freeze(tmp_path / "part", key=key).details["figures"] == COUNTS


def test_the_tracer_is_not_imported_where_bindings_read_every_figure():
    program = (
        f"import sys, relcon; report = relcon.check({str(RELEASE)!r}); "
        "print(report.details['figures']['traced'], [name for name in sys.modules if 'relcon.figures' in name])"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "2 []\n"


def test_a_document_too_long_for_check_is_still_traced_before_it_is_sealed(folder, key, monkeypatch):
    monkeypatch.setattr("relcon.release.accounting.observe.LIMITS", LIMITS._replace(numbers_checked=5))
    replace(folder / "README.md", "377.1", "277.1")
    report = relcon.check(folder)
    assert (faults(report), "very long" in report.notes[-1]) == ([("warning", "RELEASE_FIGURE_UNTRACED")], True)
    assert figures(folder, "contradicted") == ["277.1"]
    for report in (relcon.freeze(folder, key=key), relcon.verify(folder, key=f"{key}.pub")):
        assert ("error", "SIP_RC_ARTIFACT_CONTRADICTION") in faults(report)


def test_the_files_of_an_inner_release_are_no_sources(tmp_path):
    inner = written(tmp_path / "q3", {"report.md": "The uptime target is 99.9537%.\n"})
    relcon.trace(inner, write=True, accept="a target")
    written(tmp_path, {"saved.json": relcon.trace(inner)})
    assert run_relcon("init", inner).returncode == 0
    assert figures(tmp_path, "untraced") == ["99.9537"]
    pin = entries("{document: q3/report.md, source: q3/figures.yaml#/figures/0/figure}")
    assert "relcon's own files" in str(relcon.trace(written(tmp_path, {"figures.yaml": pin}))["findings"])
    (tmp_path / "figures.yaml").unlink()
    assert run_relcon("init", tmp_path).returncode == 0
    drafted = (tmp_path / "release.yaml").read_text()
    assert all(f"type: asset\n    path: q3/{name}.yaml" in drafted for name in ("figures", "release"))


@pytest.mark.parametrize("is_listed", [False, True])
def test_accept_names_a_figure_whose_likely_source_differs(tmp_path, is_listed):
    text = "Net income was $1,253,000.\n\nIt ran on 6 cores.\n"
    folder = written(tmp_path, {"report.md": text, "fin.json": {"net_income_usd": -1253000}})
    if is_listed:
        relcon.trace(folder, write=True)
    doubt, _ = relcon.trace(folder, write=True, accept="no source")["changes"]
    assert doubt.endswith("accepted 1,253,000, but its likely source fin.json#/net_income_usd gives -1253000")
