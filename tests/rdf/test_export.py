import json
import pickle
import shutil
from decimal import Decimal

import pyoxigraph
import pytest
from prov.model import ProvActivity, ProvAssociation, ProvDelegation, ProvDerivation, ProvDocument, ProvEntity
from rdflib import PROV, RDF, SH, BNode, Literal, Namespace, URIRef
from support import six_checks
from support.examples import AT, MISSION, RELEASE, dishonest_release, edited_release, run_relcon

from relcon import RelconError, check
from relcon.api.exporting import to_dataset, write_export
from relcon.rdf.export import serialize
from relcon.rdf.terms import SYNTAXES

RC = Namespace("https://w3id.org/relcon#")


def graph_of(path):
    report = check(path, at=AT)
    return to_dataset(report).graph(URIRef(f"urn:relcon:{report.digest}"))


def test_the_verdict_is_a_validation_report(tmp_path):
    graph = graph_of(dishonest_release(tmp_path / "lie"))
    report = graph.value(None, RDF.type, SH.ValidationReport, any=False)
    assert graph.value(report, SH.conforms) == Literal(False)
    assert str(graph.value(report, PROV.generatedAtTime)) == AT
    assert str(graph.value(report, RC.profileDigest)) == check(RELEASE).profile.sha256
    (result,) = graph.objects(report, SH.result)
    keys = (RC.resultCode, RC.resultExpected, RC.resultObserved, RC.sourcePath, SH.focusNode / RC.id)
    assert [str(graph.value(result, key)) for key in keys] == [
        "SIP_RC_ARTIFACT_CONTRADICTION", "60", "100", "report.md", "report",
    ]  # fmt: skip
    assert graph.value(result, SH.resultSeverity) == SH.Violation


@pytest.mark.parametrize("source", [RELEASE, MISSION])
def test_all_syntaxes_hold_the_same_triples_in_one_named_graph(source, tmp_path):
    report = check(source, at=AT)
    held = {}
    for ending in SYNTAXES:
        write_export(report, tmp_path / f"graph{ending}")
        quads = list(pyoxigraph.parse(path=tmp_path / f"graph{ending}"))
        held[ending] = {quad.triple for quad in quads}
        assert {str(quad.graph_name) for quad in quads} == {
            "DEFAULT" if ending == ".ttl" else f"<urn:relcon:{report.digest}>"
        }
    assert held[".ttl"] == held[".trig"] == held[".nq"] == held[".jsonld"]
    graph = graph_of(source)
    assert len(graph) == len(held[".ttl"])
    assert not any(isinstance(node, BNode) for node in graph.all_nodes())


@pytest.mark.parametrize("syntax", SYNTAXES.values())
def test_the_bytes_depend_on_neither_place_nor_process(syntax, tmp_path):
    (tmp_path / "there").mkdir()
    pairs = [
        (dishonest_release(tmp_path / "here"), dishonest_release(tmp_path / "there" / "renamed")),
        (MISSION, shutil.copy(MISSION, tmp_path / "there")),
    ]
    for one, other in pairs:
        done = run_relcon("export", other, "--format", syntax, "--at", AT, PYTHONHASHSEED="7")
        assert done.returncode == 0
        assert done.stdout.encode() == b"".join(serialize(check(one, at=AT), syntax))


def test_two_releases_share_no_subject(tmp_path):
    honest, dishonest = graph_of(RELEASE), graph_of(dishonest_release(tmp_path / "lie"))
    assert set(honest.subjects()).isdisjoint(dishonest.subjects())


def test_every_dependency_is_a_derivation(tmp_path):
    graph = graph_of(
        edited_release(tmp_path / "b", ("release.yaml", "path: assets/", "path: assets/\n    evaluated_by: [ledger]"))
    )
    for edge in (RC.derived_from, RC.summarizes, RC.renders, RC.evaluated_by):
        pairs = set(graph.subject_objects(edge))
        assert pairs
        assert pairs <= set(graph.subject_objects(PROV.wasDerivedFrom))


def test_decimals_are_exact(tmp_path):
    exact = "19.99999999999999999999999"
    bundle = edited_release(tmp_path / "b", ("release.yaml", ">= 80", f">= {exact}"))
    assert [limit.value for limit in graph_of(bundle).objects(None, RC.limit)] == [Decimal(exact)]
    for syntax in SYNTAXES.values():
        assert f'"{exact}"'.encode() in b"".join(serialize(check(bundle), syntax))


def prov_records(source, tmp_path, kind):
    write_export(check(source, at=AT), tmp_path / "graph.trig")
    document = ProvDocument.deserialize(str(tmp_path / "graph.trig"), format="rdf", rdf_format="trig")
    (bundle,) = document.bundles
    return list(bundle.get_records(kind))


def last_parts(records):
    return {tuple(end.uri.rpartition("/")[2] for end in record.args[:2]) for record in records}


@pytest.mark.filterwarnings("ignore")
def test_the_prov_package_reads_the_lineage(tmp_path):
    derivations = last_parts(prov_records(RELEASE, tmp_path, ProvDerivation))
    assert {("report", "certificate"), ("certificate", "ledger"), ("ledger", "survey")} <= derivations
    assert any(
        entity.identifier.uri.endswith("/Artifact/report") for entity in prov_records(RELEASE, tmp_path, ProvEntity)
    )


@pytest.mark.filterwarnings("ignore")
def test_the_prov_package_reads_who_acted_for_whom(tmp_path):
    assert ("r12", "scout") in last_parts(prov_records(MISSION, tmp_path, ProvAssociation))
    assert ("scout", "lead") in last_parts(prov_records(MISSION, tmp_path, ProvDelegation))
    assert len(prov_records(MISSION, tmp_path, ProvActivity)) >= 12


def test_it_streams(tmp_path):
    (tmp_path / "large.jsonld").write_text(json.dumps(six_checks.as_json_ld(six_checks.generate(8000))))
    report = check(tmp_path / "large.jsonld", profile=six_checks.PROFILE)
    for syntax in SYNTAXES.values():
        sizes = [len(piece) for piece in serialize(report, syntax)]
        assert max(sizes) < sum(sizes) / 3


def test_a_report_without_its_graph_is_refused():
    with pytest.raises(RelconError, match="holds no graph"):
        to_dataset(pickle.loads(pickle.dumps(check(RELEASE))))


def test_the_ending_of_the_output_picks_the_syntax(tmp_path):
    assert run_relcon("export", RELEASE, "--output", tmp_path / "out.jsonld").returncode == 0
    assert json.loads((tmp_path / "out.jsonld").read_text())["@id"].startswith("urn:relcon:")


def test_nothing_is_written_into_the_input_or_for_input_that_cannot_be_judged(tmp_path):
    bundle = edited_release(tmp_path / "b", ("release.yaml", "claims:", "clams:"))
    for output, cause in ((bundle / "out.ttl", "lies inside"), (tmp_path / "out.ttl", "clams")):
        done = run_relcon("export", bundle, "--output", output)
        assert (done.returncode, output.exists()) == (2, False)
        assert cause in done.stderr


@pytest.mark.parametrize("name", ["out.rdf", "out.NT", "out.json"])
def test_turtle_is_not_written_under_the_ending_of_another_syntax(name, tmp_path):
    report = check(MISSION)
    with pytest.raises(RelconError, match="does not write"):
        write_export(report, tmp_path / name)
    assert not list(tmp_path.iterdir())
    write_export(report, tmp_path / name, "jsonld")
    assert json.loads((tmp_path / name).read_text())["@graph"]
