"""SHACL that `native` does not compile is enforced all the same, and cannot reach outside the graph."""

import socket

import pytest
from support.tiny_profile import AT, judged, tiny_profile

from relcon.model.errors import ProfileError
from relcon.model.values import Foreign
from relcon.validation import judge

XSD = "http://www.w3.org/2001/XMLSchema#"
ON_ITEMS = "ex:Extra a sh:NodeShape ; sh:targetClass ex:Item ;"
SIZED = "[ sh:path ex:size ; sh:minCount 1 ]"


def sparql(query):
    return f'{ON_ITEMS} sh:sparql [ sh:message "too big" ; sh:select """{query}""" ] .'


def found(profile, items, validator):
    graph = profile.new_graph(AT)
    for item in items:
        graph.read("Item", item, None)
    return [(f.code, f.severity, f.subject) for f in judge(profile, graph, "test", validator).findings]


@pytest.mark.parametrize("validator", ["native", "both"])
@pytest.mark.parametrize(
    ("shapes", "good", "bad"),
    [
        (f"{ON_ITEMS} sh:or ( {SIZED} [ sh:path ex:due ; sh:minCount 1 ] ) .", {"size": 1}, {}),
        (f"{ON_ITEMS} sh:not {SIZED} .", {}, {"size": 1}),
        (
            f"{ON_ITEMS} sh:property [ sh:path ex:from ; sh:node [ sh:property {SIZED} ] ] .",
            {"from": "a", "size": 1},
            {"from": "a"},
        ),
        (
            f"{ON_ITEMS} sh:property [ sh:path ( ex:parts ex:weight ) ; sh:maxInclusive 5 ] .",
            {"parts": {"p": 5}},
            {"parts": {"p": 6}},
        ),
        (f"{ON_ITEMS} sh:property [ sh:path [ sh:inversePath ex:from ] ; sh:maxCount 0 ] .", {}, {"from": "a"}),
        (f"{ON_ITEMS} sh:property [ sh:path ex:tags ; sh:disjoint ex:id ] .", {"tags": ["b"]}, {"tags": ["a"]}),
        (f'{ON_ITEMS} sh:property [ sh:path ex:tags ; sh:hasValue "x"^^xsd:string ] .', {"tags": ["x"]}, {}),
        (f"{ON_ITEMS} sh:property [ sh:path ex:count ; sh:datatype xsd:int ] .", {"count": "5"}, {"count": "five"}),
        (
            f'{ON_ITEMS} sh:property [ sh:path ex:tags ; sh:node [ sh:pattern "^x$" ] ] .',
            {"tags": ["x"]},
            {"tags": ["x\n"]},
        ),
        (f"ex:Extra sh:targetSubjectsOf ex:due ; sh:property {SIZED} .", {}, {"due": "2026-01-01"}),
        (f"ex:Extra sh:targetObjectsOf ex:from ; sh:property {SIZED} .", {}, {"from": "a"}),
        (
            f"{ON_ITEMS} sh:closed true ; sh:ignoredProperties ( rc:seq ) ; sh:property [ sh:path ex:id ] .",
            {},
            {"size": 1},
        ),
        (sparql("SELECT $this { $this <https://example.org/terms#size> ?n FILTER(?n > 5) }"), {"size": 5}, {"size": 6}),
        (
            """ex:Below a sh:ConstraintComponent ; sh:parameter [ sh:path ex:below ] ;
                 sh:validator [ a sh:SPARQLAskValidator ; sh:ask "ASK { FILTER($value < $below) }" ] ."""
            f"{ON_ITEMS} sh:property [ sh:path ex:size ; ex:below 5 ] .",
            {"size": 4},
            {"size": 5},
        ),
    ],
)
def test_other_shacl_is_enforced(tmp_path, validator, shapes, good, bad):
    profile = tiny_profile(tmp_path, shapes=shapes)
    assert profile.needs_shacl
    assert found(profile, [{"id": "a", **good}], validator) == []
    assert found(profile, [{"id": "a", **bad}], validator) == [("OBJECT_INVALID", "error", "a")]


def test_a_warning_has_its_code_and_text_and_does_not_block(tmp_path):
    shape = f"""{ON_ITEMS} sh:property [ sh:path ex:size ; sh:maxInclusive 5 ; sh:severity sh:Warning ;
        rc:code "BULKY" ; sh:message "{{subject}} has {{field}} {{observed}}" ] ."""
    rule = "rule r: R { for it in Item require has it.size }"
    report = judged(tiny_profile(tmp_path, rule, shape), [{"id": "a", "size": 6}, {"id": "b", "size": 5}])
    assert [(f.code, f.severity, f.message) for f in report.findings] == [("BULKY", "warning", "a has size 6")]
    assert report.conforms
    assert ("shape:Item.size", "BULKY", "failed", 2, ()) in report.predicates


def test_a_compiled_check_beside_an_uncompiled_one_is_reported_once(tmp_path):
    shape = f"{ON_ITEMS} sh:property [ sh:path ex:size ; sh:maxInclusive 5 ; sh:lessThan ex:width ] ."
    assert len(found(tiny_profile(tmp_path, shapes=shape), [{"id": "a", "size": 6}], "both")) == 1


def test_data_cannot_declare_its_way_into_a_class(tmp_path):
    profile = tiny_profile(tmp_path, shapes=f"{ON_ITEMS} sh:class <https://other.example/Approved> .")
    graph = profile.new_graph(AT)
    graph.read("Item", {"id": "a"}, None)
    subclass = "http://www.w3.org/2000/01/rdf-schema#subClassOf"
    graph.outside_triples.append((profile.schema["Item"].iri, subclass, Foreign("https://other.example/Approved", "")))
    assert not judge(profile, graph, "test").conforms


@pytest.mark.parametrize("field", ["size", "due", "open", "level", "tags", "from"])
@pytest.mark.parametrize(
    "value",
    [
        Foreign("https://other.example/x", ""),
        Foreign("low", "@en"),
        Foreign("NaN", XSD + "double"),
        Foreign("1_0", XSD + "integer"),
        Foreign("5", XSD + "int"),
        Foreign("yes", XSD + "boolean"),
        Foreign("2026-07-01T00:00:00", XSD + "dateTime"),
    ],
)
def test_values_that_only_rdf_can_hold_break_their_shape_alike(tmp_path, capfd, field, value):
    profile = tiny_profile(tmp_path, f"rule r: R {{ for it in Item require has it.{field} }}")
    graph = profile.new_graph(AT)
    graph.add("Item", {"id": "a", field: value})
    assert [finding.code for finding in judge(profile, graph, "test", "both").findings] == ["OBJECT_INVALID", "R"]
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    "query",
    [
        "SELECT $this WHERE { SERVICE <URL> { ?s ?p ?o } }",
        "SELECT $this WHERE { OPTIONAL { $this <x:y#z> ?v } SERVICE <URL> { ?s ?p ?o } }",
        "SELECT $this WHERE { FILTER EXISTS { SERV\\\\U00000049CE <URL> { ?s ?p ?o } } }",
        "SELECT $this FROM <URL> WHERE { ?s ?p ?o }",
    ],
)
@pytest.mark.parametrize("validator", ["native", "shacl"])
def test_a_query_never_reaches_the_network(tmp_path, query, validator):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        with pytest.raises(ProfileError, match="SERVICE"):
            found(tiny_profile(tmp_path, shapes=sparql(query.replace("URL", url))), [{"id": "a"}], validator)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    "shapes",
    [
        sparql("SELECT $this WHERE { oops"),
        sparql("SELECT $this WHERE { $this nowhere:p ?o }"),
        sparql("SELECT $this WHERE { $this ?p ?o MINUS { $this a ?c } }"),
        sparql("SELECT $this WHERE { GRAPH $shapesGraph { $this ?p ?o } }"),
        sparql('SELECT $this WHERE { FILTER(REGEX(STR($this), "(")) }'),
        f'{ON_ITEMS} sh:node [ sh:pattern "(" ] .',
        f"{ON_ITEMS} sh:or 5 .",
    ],
)
def test_a_shape_that_cannot_run_is_an_error_and_not_a_pass(tmp_path, shapes):
    with pytest.raises(ProfileError):
        found(tiny_profile(tmp_path, shapes=shapes), [{"id": "a"}], "native")
