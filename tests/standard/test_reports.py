"""What a user gets from `check --shapes`: places, codes, warnings and formats."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from rdflib import SH, Literal, URIRef
from support.plain_shacl import EX, PREFIXES, faults, files, validated
from support.shacl_suite import answer_in, parsed

from relcon import RelconError, check
from relcon.cli.commands import relcon
from relcon.output.formats import FORMATS

SHAPES = """\
:PersonShape a sh:NodeShape ; sh:targetClass :Person ;
  sh:property [ sh:path :name ; sh:minCount 1 ] ,
    [ sh:path :age ;
      sh:maxInclusive 120 ] ,
    [ sh:path :home ; sh:node :HomeShape ] .
:HomeShape sh:property [ sh:path :city ; sh:datatype xsd:string ] .
"""
DATA = """\
# :ann is 130
:bob a :Person ; :name "Bob" ; :knows :ann .
:ann
  a :Person ;
  :age 30 ,
    130 ;
  :home [
    :city 5
  ] .
"""
GOOD = ':bob a :Person ; :name "Bob" .'


def run(*arguments):
    result = CliRunner().invoke(relcon, [*map(str, arguments)], standalone_mode=False, catch_exceptions=False)
    return result.return_value, result.output


def warnings(report):
    return [(f.code, f.location.path[-10:], f.location.line, f.message) for f in report.findings if not f.shacl]


def test_each_result_has_its_line_and_that_of_its_shape(tmp_path):
    missing, old, home = validated(tmp_path, DATA, SHAPES).findings
    assert (missing.code, missing.subject, missing.location.line) == ("SHACL_MIN_COUNT", EX + "ann", 4)
    assert (old.location[1:4], old.expected, old.observed) == ((7, 5, 3), "120", "130")
    assert old.message == ":age of :ann is 130, but must be at most 120"
    assert str(old.witness[0].location) == f"{tmp_path / 'shapes.ttl'}:5"
    assert (home.witness[1].location.line, home.witness[1].text[:26]) == (9, ":city of the :home of :ann")


def test_a_node_that_is_only_mentioned_is_found_where_it_is(tmp_path):
    report = validated(
        tmp_path, ":a :q 1 .\n:a :p :b .", ":S sh:targetObjectsOf :p ; sh:class :C ;\nsh:targetNode :c ."
    )
    assert [str(finding.location).rpartition("/")[2] for finding in report.findings if finding.shacl] == [
        "data.ttl:3",
        "shapes.ttl:3",
    ]


def test_the_shapes_own_code_and_words(tmp_path):
    shapes = """:S sh:targetNode :a ; sh:path :p ; sh:maxInclusive 1 ; rc:code "BIG" ; rc:fix "Lower {field}." ;
        sh:message "zu groß"@de, "{$value} is too big"@en ."""
    (finding,) = validated(tmp_path, ":a :p 2 .", shapes).findings
    assert (finding.code, finding.message, finding.remediation) == ("BIG", "2 is too big", "Lower p.")
    assert sum(name == "resultMessage" for name, _ in finding.shacl) == 2


def test_a_warning_fails_the_data_unless_allowed(tmp_path):
    shapes = ":S sh:targetNode :a ; sh:class :C ; sh:severity sh:Warning ."
    assert not validated(tmp_path, "", shapes).conforms
    allowed = validated(tmp_path, ":a :p 1 .", shapes, allow_warnings=True)
    assert (allowed.conforms, [finding.severity for finding in allowed.findings]) == (True, ["warning"])
    assert not validated(tmp_path, "", shapes.replace("sh:Warning", ":Own"), allow_warnings=True).conforms


@pytest.mark.parametrize(
    ("data", "shapes", "code", "words"),
    [
        (GOOD, ":S sh:targetClass :Persn ; sh:nodeKind sh:IRI .", "SHAPE_UNUSED", "did you mean :Person?"),
        (GOOD, ":S sh:targetClass <http://example.org/terms#Person> .", "SHAPE_UNUSED", f"mean <{EX}Person>?"),
        (GOOD, ":S sh:targetNode :Bob ; sh:nodeKind sh:IRI .", "SHAPE_UNUSED", "did you mean :bob?"),
        (GOOD, ":S a sh:NodeShape ; sh:nodeKind sh:IRI .", "SHAPE_UNUSED", "has no target"),
        (":a a :Boss .", ":S sh:targetClass :Person . :Boss rdfs:subClassOf :Person .", "SHAPE_UNUSED", "no :Boss"),
        (GOOD, ":S sh:targetNode :bob ; sh:path :p ; sh:minCont 1 .", "TERM_UNKNOWN", "did you mean `minCount`?"),
        (GOOD, ":S sh:targetNode :bob ; sh:not [ sh:datatype xsd:datetime ] .", "TERM_UNKNOWN", "`dateTime`?"),
        (GOOD, ":S sh:targetNode :bob ; <https://www.w3.org/ns/shacl#class> :C .", "TERM_UNKNOWN", "namespace"),
        (GOOD, ":S sh:targetNode :bob ; sh:node :Hme . :Hmes a sh:NodeShape .", "TERM_UNKNOWN", "is not defined"),
        (GOOD, ":S sh:targetNode :bob ; sh:path :naem ; sh:maxCount 0 .", "TERM_UNKNOWN", "is one misspelt?"),
        (GOOD + ":c a :Persno .", ":S sh:targetClass :Person .", "TERM_UNKNOWN", "the data has :Persno"),
        (GOOD, ":S sh:targetNode :bob ; sh:rule [ a sh:TripleRule ] .", "NOT_ENFORCED", "sh:rule"),
    ],
)
def test_what_would_pass_in_silence_gets_a_warning(data, shapes, code, words, tmp_path):
    report = validated(tmp_path, data, shapes)
    assert report.conforms
    assert any(found == f"SHACL_{code}" and line == 2 and words in text for found, _, line, text in warnings(report))


@pytest.mark.parametrize(
    ("shapes", "proviso"),
    [
        (":S sh:targetClass :Robot ; sh:nodeKind sh:IRI .", "no shape matched"),
        (":S sh:targetNode :bob ; sh:expression false .", "some constraints not run"),
        ("<> owl:imports <more.ttl> . :S sh:targetNode :bob .", "imports not read"),
    ],
)
def test_the_verdict_says_that_constraints_were_left_out(shapes, proviso, tmp_path):
    data, shapes = files(tmp_path, GOOD, shapes)
    assert f"partly checked ({proviso})" in run("check", data, "--shapes", shapes)[1]


def test_sound_shapes_get_no_warning_in_an_open_world(tmp_path):
    report = validated(tmp_path, GOOD + ':bob :nick "b" ; :game 1 ; <urn:other:name> 2 ; a :Parent .', SHAPES)
    assert (report.findings, report.notes) == ([], [])
    assert dict(report.coverage.checked) == {"triples": 6, "focus_nodes": 1, "shapes": 6}
    assert ("shape:PersonShape", "SHACL_MIN_COUNT", "passed", 1, ()) in report.predicates


def test_an_import_is_named_until_it_is_given(tmp_path):
    imported = tmp_path / "more.ttl"
    imported.write_text(f"{PREFIXES}<> a owl:Ontology .\n:S sh:property _:b . _:b sh:path :p ; sh:minCount 1 .")
    data, shapes = files(
        tmp_path, ":a :q 1 .", "<> owl:imports <more.ttl> . :S sh:targetNode :a ; sh:not _:b . _:b sh:in ( 1 ) ."
    )
    alone, both = check(data, shapes=shapes), check(data, shapes=[shapes, imported])
    assert (alone.conforms, [gap.subjects for gap in alone.coverage.gaps]) == (True, [(imported.as_uri(),)])
    assert (faults(both), both.notes) == ([("MIN_COUNT", "a")], [])
    assert str(both.findings[0].witness[0].location) == f"{imported}:3"


def test_a_file_with_no_shacl_is_no_pass(tmp_path):
    data, shapes = files(tmp_path, DATA, SHAPES)
    with pytest.raises(RelconError, match="the data goes before --shapes"):
        check(shapes, shapes=data)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_shows_the_fault_and_is_the_same_each_time(format, tmp_path):
    data, shapes = files(tmp_path, DATA + "[] a :Person .", SHAPES)
    call = "check", data, "--shapes", shapes, "--format", format, "--at", "2026-07-01T00:00:00Z"
    status, output = run(*call)
    assert (status, "SHACL_MAX_INCLUSIVE" in output, "data.ttl" in output) == (1, True, True)
    assert run(*call) == (status, output)


def test_the_validation_report_is_the_standards(tmp_path):
    shapes = ':S sh:targetNode :a ; sh:path ( :p [ sh:inversePath :q ] ) ; sh:class :C ; sh:message "no" ; sh:nme 1 .'
    data, shapes = files(tmp_path, ":a :p 1.50 . :b :q 1.50 .", shapes)
    assert run("check", data, "--shapes", shapes, "--output", tmp_path / "report.ttl")[0] == 1
    graph = parsed(source=tmp_path / "report.ttl")
    a, b, s, p, q = (URIRef(EX + name) for name in "abSpq")
    path = p, frozenset({(SH.inversePath, q)})
    assert answer_in(graph) == (False, {(a, b, SH.Violation, SH.ClassConstraintComponent, s, path): 1})
    assert list(graph.objects(None, SH.resultMessage)) == [Literal("no")]


def test_what_could_not_be_judged_does_not_conform_in_the_validation_report(tmp_path):
    data, shapes = files(tmp_path, ":a :b", SHAPES)
    assert run("check", data, "--shapes", shapes, "--output", tmp_path / "report.ttl")[0] == 2
    assert answer_in(parsed(source=tmp_path / "report.ttl"))[0] is False


def test_several_files_are_judged_apart(tmp_path):
    data, shapes = files(tmp_path, DATA, SHAPES)
    (tmp_path / "good.n3").write_text(PREFIXES + GOOD)
    status, output = run("check", data, tmp_path / "good.n3", "--shapes", shapes, "--format", "json")
    assert (status, [report["conforms"] for report in json.loads(output)["reports"]]) == (1, [False, True])


def test_wrong_calls(tmp_path):
    data, shapes = files(tmp_path, GOOD, SHAPES)
    for more in (
        ["--output", shapes],
        ["--profile", "release"],
        ["--shapes", ""],
        ["--shapes", "absent.ttl"],
        [tmp_path],
    ):
        assert run("check", data, "--shapes", shapes, *more)[0] == 2
    assert shapes.read_text() == PREFIXES + SHAPES


def test_a_code_is_explained():
    assert "sh:minCount" in run("explain", "SHACL_MIN_COUNT")[1]


def test_shacl_core_needs_no_slow_library(tmp_path):
    script = """import sys, relcon
assert len(relcon.check(sys.argv[1], shapes=sys.argv[2]).findings) == 3
assert not {"rdflib", "pyshacl", "pyld", "lark"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script, *files(tmp_path, DATA, SHAPES)], check=True)
