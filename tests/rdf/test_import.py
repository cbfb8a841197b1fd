"""RDF that relcon did not write, or that was changed since."""

import re

import pytest
from support.examples import AT, MISSION, RELEASE, dishonest_release
from support.tiny_profile import PREFIXES, judged, write_profile

from relcon import RelconError, check
from relcon.profile.loading import load_profile
from relcon.rdf.export import serialize

ITEM = '<a> a ex:Item ; ex:id "a" ; rc:seq 1'
RUN = "<run> a rc:Run ."  # as every export has


def exported(source, syntax="turtle"):
    return b"".join(serialize(check(source, at=AT), syntax)).decode()


def written(tmp_path, text, name="graph.ttl"):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return tmp_path / name


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return write_profile(tmp_path_factory.mktemp("tiny"))


def test_a_forged_verdict_changes_nothing(tmp_path):
    text, count = re.subn(r'(sh:conforms )"false"', r'\1"true"', exported(dishonest_release(tmp_path / "lie")))
    report = check(written(tmp_path, re.sub(r".*sh:result <.*\n", "", text)))
    (finding,) = report.findings
    assert (count, finding.code, str(finding.location)) == (1, "SIP_RC_ARTIFACT_CONTRADICTION", "report.md:3")
    assert "no bytes were reread" in report.notes[0]
    assert (report.publishable, report.state) == (False, None)


def test_an_export_cut_short_before_its_fault_is_no_pass(tiny, tmp_path):
    report = judged(load_profile(tiny), [{"id": "a"}, {"id": "b", "size": -1}])
    lines = b"".join(serialize(report.with_parts(digest="0"), "nquads")).splitlines(keepends=True)
    cut = next(number for number, line in enumerate(lines) if line.split()[0].endswith(b"/b>"))
    with pytest.raises(RelconError, match="holds 1 of the 2 nodes"):
        check(written(tmp_path, b"".join(lines[:cut]), "cut.nq"), profile=tiny)


def test_an_export_stripped_of_its_verdict_still_names_its_profile(tmp_path):
    lines = exported(RELEASE, "nquads").splitlines(keepends=True)
    facts = [line for line in lines if not re.match(r"<urn:relcon:\w+/report", line)]
    assert len(facts) < len(lines)
    assert check(written(tmp_path, "".join(facts), "facts.nq")).conforms


def test_a_changed_fact_is_found(tmp_path):
    text = exported(RELEASE).replace('rc:limit "80"', 'rc:limit "50"')
    assert not check(written(tmp_path, text)).conforms


def test_a_node_cannot_hide_as_a_result(tiny, tmp_path):
    report = check(written(tmp_path, f"{PREFIXES} {ITEM} ; a sh:ValidationResult ; ex:size -1 ."), profile=tiny)
    assert [finding.observed for finding in report.findings] == ["-1"]


@pytest.mark.parametrize(("syntax", "name"), [("turtle", "a.ttl"), ("trig", "a.trig"), ("nquads", "a.nq")])
def test_two_releases_in_one_file_are_not_merged(syntax, name, tmp_path):
    text = exported(RELEASE, syntax) + exported(dishonest_release(tmp_path / "lie"), syntax)
    with pytest.raises(RelconError, match="holds 2 graphs"):
        check(written(tmp_path, text, name))


def test_a_release_and_a_mission_are_not_merged(tmp_path):
    with pytest.raises(RelconError, match="several profiles"):
        check(written(tmp_path, exported(RELEASE) + exported(MISSION)))


def test_the_options_of_readers_are_refused(tmp_path):
    path = written(tmp_path, exported(RELEASE))
    with pytest.raises(RelconError, match="--trust is for `verify`"):
        check(path, trust="trust.yaml")
    with pytest.raises(RelconError, match="--policy applies"):
        check(path, policy="policy.yaml")


def test_a_file_cannot_choose_a_folder_as_its_profile(tiny, tmp_path):
    text = exported(RELEASE).replace('rc:profileId "release"', f'rc:profileId "{tiny}"')
    with pytest.raises(RelconError, match="is not built in; give one with --profile"):
        check(written(tmp_path, text))
    with pytest.raises(RelconError, match="names no profile"):
        check(written(tmp_path, f"{PREFIXES} {ITEM} ."))


def test_the_wrong_profile_is_no_pass(tmp_path):
    with pytest.raises(RelconError, match="is not a class of the profile `release`"):
        check(written(tmp_path, exported(MISSION)), profile="release")


def test_another_version_of_the_profile_is_noted(tmp_path):
    text = re.sub(r'(rc:profileDigest ")', r"\g<1>0", exported(RELEASE))
    assert "another profile or version" in check(written(tmp_path, text)).notes[-1]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "no node has a class"),
        ("<a> a <https://other.example/Item> .", "no node has a class"),
        (f"{RUN} {ITEM} . <b> a ex:Itme .", "did you mean `Item`"),
        (f"{RUN} {ITEM} ; ex:sise 1 .", "did you mean `size`"),
        (f"{RUN} {ITEM} ; ex:width 1 .", "not a field of Item"),
        (f"{RUN} {ITEM} . <b> ex:size -1 .", "no class of the profile"),
        (f"{ITEM} . <urn:relcon:0/Item/b> ex:size -1 .", "no class of the profile"),
        (f"{ITEM} . <b> rc:seq 2 .", "no class of the profile"),
        (f"{ITEM} ; rc:sqe 2 .", "did you mean `seq`"),
        (f"{RUN} {ITEM} ; a ex:Part .", "a node has one class"),
        (f"{ITEM} ; a ex:Box .", "its `type` does not say so"),
        (f"{RUN} {ITEM} . <https://o.example/C> rdfs:subClassOf ex:Item .", "cannot declare a subclass"),
        (f"{ITEM} ; rc:nodeOwner <a> .", "its own `nodeOwner`"),
        (f"{ITEM} ; rc:nodeOwner <b> .", "must be one node"),
        (f'{ITEM} ; rc:nodeName "x", "y" .', "more than one `nodeName`"),
        (f"{RUN} {ITEM} . <g> {{ <a> ex:size -1 }}", "holds 2 graphs"),
        (f'{ITEM} . <b> a ex:Item ; ex:id "b" .', "`seq` of its own"),
        (f"{ITEM} ; rdfs:seeAlso <<( <a> <b> <c> )>> .", "a triple used as a term"),
        (f"{ITEM} ; ex:from <a b> .", "graph.ttl:4: not valid turtle"),
    ],
)
def test_what_would_go_unjudged_is_refused(body, cause, tiny, tmp_path):
    with pytest.raises(RelconError, match=re.escape(cause)):
        check(written(tmp_path, PREFIXES + body), profile=tiny)


@pytest.mark.parametrize(
    "statement",
    [
        "ex:size 1.5e0",
        'ex:size "1.5"',
        'ex:size "many"^^xsd:decimal',
        "ex:size 1.0, 2.0",
        'ex:due "2026-07-01T00:00:00Z"',
        'ex:due "2026-07-01"^^xsd:dateTime',
        'ex:from "a"',
        "ex:from <nowhere>",
        'ex:tags "a"@en',
        "ex:tags <a>",
        'ex:tags ( "a" )',
        "ex:open 1",
    ],
)
def test_a_value_of_another_type_breaks_its_shape(statement, tiny, tmp_path):
    (finding,) = check(written(tmp_path, f"{PREFIXES}{ITEM} ; {statement} ."), profile=tiny).findings
    assert (finding.subject, finding.location.line) == ("a", 4)
    assert statement.split()[0][3:] in finding.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_turtle_as_people_write_it(encoding, tiny, tmp_path):
    text = f"""{PREFIXES}{ITEM} ; ex:size 2.0, 2.0 ; ex:open true ; rdfs:comment "é" ;
        ex:parts [ a ex:Part ; ex:label "lid" ; ex:weight 0.1 ] ; ex:holder <ann> .
        ex:Box rdfs:subClassOf ex:Item ."""
    report = check(written(tmp_path, text.replace("\n", "\r\n").encode(encoding)), profile=tiny)
    assert report.conforms
    assert [len(report.graph.members[kind]) for kind in ("Item", "Part", "Person")] == [1, 1, 1]


def test_shapes_see_the_triples_that_no_field_holds(tmp_path):
    shapes = "ex:Quiet a sh:NodeShape ; sh:targetSubjectsOf rdfs:comment ; sh:class ex:Box ."
    profile = write_profile(tmp_path / "p", shapes=shapes)
    assert check(written(tmp_path, f"{PREFIXES}{ITEM} ."), profile=profile).conforms
    assert not check(written(tmp_path, f'{PREFIXES}{ITEM} ; rdfs:comment "x" .'), profile=profile).conforms
