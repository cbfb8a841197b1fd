import json
import random

import pytest
import yaml
from support.commands import run
from support.plain_data import ORDERS, SHAPES, write_orders_profile

import relcon
from relcon.model.errors import InputError, LimitError, ProfileError, UsageError
from relcon.model.limits import LIMITS


@pytest.fixture(scope="module")
def orders(tmp_path_factory):
    return write_orders_profile(tmp_path_factory.mktemp("plain") / "orders")


@pytest.fixture
def check(orders, tmp_path):
    def checked(text, ending="yaml", profile=orders, **options):
        (tmp_path / f"data.{ending}").write_bytes(text if isinstance(text, bytes) else text.encode())
        return relcon.check(tmp_path / f"data.{ending}", profile=profile, **options)

    return checked


@pytest.mark.parametrize("ending", ORDERS)
@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_every_format_gives_the_same_finding_at_its_place(check, ending, saved):
    (finding,) = check(saved(ORDERS[ending]), ending).findings
    assert (finding.code, finding.subject, finding.observed) == ("TOO_LARGE", "b", "1234.5")
    line = ORDERS[ending].splitlines()[finding.location.line - 1]
    assert line[finding.location.column - 1 :][: finding.location.length] == "1234.5"


def test_a_table_as_a_spreadsheet_saves_it(check):
    report = check("Orders, July\n\n ID ;Net Total;paid\na;n/a;TRUE\n;;\nb;1.234,50;FALSE\nc;5 kg;\n", "csv")
    assert [(one.subject, one.observed, one.location.line) for one in report.findings] == [
        ("b", "1234.5", 6),
        ("c", "5 kg", 7),
    ]
    assert "above the header" in report.notes[0]


def test_a_cell_that_failed_to_compute_is_not_an_absent_one(check):
    report = check("id,net total\na,NaN\nb,#DIV/0!\nc,１２３４\nd,1.234\ne,NA\n", "csv")
    assert [one.observed for one in report.findings] == ["NaN", "#DIV/0!", "1234"]


def test_a_table_of_toml_is_found_among_its_like(check):
    tables = "".join(f"[[lines]]\ncount = {count}\n[lines.note]\n" for count in (1, 2, 0))
    assert [one.location.line for one in check(f'id = "a"\n{tables}', "toml").findings] == [9]


def test_unknown_keys_are_ignored_and_named_unless_the_shape_is_closed(check):
    report = check(
        "id: a\ncolour: !Ref red\nlines:\n- {sku: x, note: fine}\n- {sku: y,\n   cuont: 0}", validator="both"
    )
    (finding,) = report.findings
    assert (finding.subject, finding.location.line) == ("y", 6) and "did you mean `count`" in finding.message
    assert report.notes == ["Keys that no shape names were ignored: colour"]


def test_a_stray_key_also_fails_the_export(check, orders, tmp_path):
    relcon.write_export(check("{id: a, lines: [{sku: x, odd key: 1}]}"), tmp_path / "facts.ttl")
    assert [one.subject for one in relcon.check(tmp_path / "facts.ttl", profile=orders).findings] == ["x"]


@pytest.mark.parametrize(
    "fault",
    [
        "paid: [true]",
        "paid: !Ref x",
        "net total: {a: 1}",
        "lines: [x]",
        "lines: [null]",
        "lines: [[{sku: x}]]",
        "best: [{sku: x}]",
        "labels: {a: {b: c}}",
        "replaces: nobody",
    ],
)
def test_a_value_of_the_wrong_form_breaks_its_shape_under_both_validators(check, fault):
    (finding,) = check(f"id: a\n{fault}", validator="both").findings
    assert (finding.code, finding.location.line) == ("OBJECT_INVALID", 2)


def test_json_keeps_its_types_but_a_whole_number_may_have_a_point(check):
    assert check('{"id": "a", "lines": [{"count": 2.0}]}', "json").conforms
    assert not check('{"id": "a", "paid": "true"}', "json").conforms


def test_parts_may_share_a_name_until_something_refers_to_it(check):
    text = "- {id: a, lines: [{sku: x}]}\n- {id: b, replaces: a, lines: [{sku: x}]}\n"
    assert check(text).conforms
    with pytest.raises(InputError, match="repeats the name `x`"):
        check(text + "- {id: c, best: x}")


def test_a_map_at_the_top_is_read_through_the_other_keys(check, tmp_path):
    shapes = """ex:Pipeline a rdfs:Class ; sh:closed true ; sh:property [ sh:path ex:stages ; sh:datatype xsd:string ] ,
      [ sh:path ex:jobs ; sh:class ex:Job ; rc:keyedBy "name" ; rc:otherKeys true ] .
    ex:Job a rdfs:Class ; rc:idField "name" ; sh:property
      [ sh:path ex:script ; sh:datatype xsd:string ; sh:minCount 1 ] ,
      [ sh:path ex:name ; sh:datatype xsd:string ; sh:maxCount 1 ] ."""
    profile = write_orders_profile(tmp_path / "p", "", shapes, "")
    report = check("stages: [a]\nbuild: {script: make}\n'test:unit': {}", profile=profile, read_as="Pipeline")
    assert [(one.subject, one.location.line) for one in report.findings] == [("test:unit", 3)]
    with pytest.raises(UsageError, match=r"say with --as.*Job, Pipeline"):
        check("a: b", profile=profile)
    with pytest.raises(UsageError, match="did you mean `Pipeline`"):
        check("a: b", profile=profile, read_as="pipelin")


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("yaml", ""),
        ("yaml", "# no\n---\n---\n"),
        ("json", "[]"),
        ("json", "null"),
        ("jsonl", "\n"),
        ("csv", "id\n"),
        ("toml", ""),
    ],
)
def test_a_file_with_no_record_does_not_pass(check, ending, text):
    with pytest.raises(InputError, match="no record"):
        check(text, ending)


@pytest.mark.parametrize(
    ("ending", "text", "cause", "line"),
    [
        ("yaml", "id: a\n---\nid: [b\nx: y", "not valid YAML", 4),
        ("yaml", "id: a\nid: b", "duplicate key", 2),
        ("yaml", "id: a\n---\nid: a", "repeats the name", 3),
        ("yaml", "id: a\n---\nwords", "expected a mapping", 3),
        ("yaml", "id: a\naddress: [{city: x}]", "`address` must be a mapping", 2),
        ("jsonl", '{"id": "a"}\n{"id": NaN}', "NaN", 2),
        ("json", "\n" + "[" * 300, "levels deep", 2),
        ("toml", 'id = "a"\nid = "b"', "not valid TOML", 2),
        ("csv", "id,paid\na,true\nb,true,more", "more cells", 3),
        ("csv", "id,ID\na,b", "two columns", 1),
        ("csv", "a,b\nc,d", "no column has the name of a field", 1),
        ("csv", "id;net total\na;1.234", "could mean", 2),
        ("md", "# Order", "front matter", 1),
    ],
)
def test_bad_input_is_refused_with_its_place(check, ending, text, cause, line):
    with pytest.raises((InputError, LimitError), match=cause) as refusal:
        check(text, ending)
    assert refusal.value.location[:2] == (f"data.{ending}", line)


def test_oversized_input_is_refused(check, orders, tmp_path):
    with open(tmp_path / "huge.csv", "wb") as file:
        file.truncate(LIMITS.parsed_file_bytes + 1)
    with pytest.raises(LimitError, match=r"huge\.csv: larger than"):
        relcon.check(tmp_path / "huge.csv", profile=orders)
    doubling = "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(40))
    with pytest.raises(LimitError, match=r"data\.yaml:\d+: aliases repeat"):
        check("k0: &k0 [x]\n" + doubling)


@pytest.mark.parametrize(
    "constraint",
    [
        'sh:path ex:app-name ; sh:pattern "^a"',
        "sh:path ex:owner ; sh:node [ sh:property [ sh:path ex:id ; sh:in (1) ] ]",
    ],
)
def test_a_constraint_that_would_never_see_a_value_is_refused(check, tmp_path, constraint):
    profile = write_orders_profile(tmp_path / "p", shapes=f"{SHAPES} ex:Order sh:property [ {constraint} ] .")
    with pytest.raises(ProfileError, match=r"rc:key|sh:class"):
        check("id: a\napp-name: b\nowner: {id: c}", profile=profile)


def test_a_line_with_a_credential_is_not_quoted(check):
    (finding,) = check("{id: a, paid: 7, password: Xk9vQ2mLp4Zr8Tw1}").findings
    assert finding.excerpt is None
    assert check("{id: a, paid: 7}").findings[0].excerpt == "{id: a, paid: 7}"


def test_a_folder_stands_for_its_data_files(orders, tmp_path):
    (tmp_path / "below").mkdir()
    with pytest.raises(UsageError, match="folder"):
        relcon.check(tmp_path, profile=orders)
    assert run("check", tmp_path, "--profile", orders)[0] == 2
    (tmp_path / "a.yaml").write_text("id: a")
    (tmp_path / "below/b.csv").write_text(ORDERS["csv"])
    (tmp_path / "README.md").write_text("# Orders")
    status, said = run("check", tmp_path, "--profile", orders)
    assert status == 1 and f"{tmp_path}/below/b.csv:3" in said and "2 paths" in said
    inside = write_orders_profile(tmp_path / "policy")
    (inside / "sample.yaml").write_text("id: c")
    assert "2 paths" in run("check", tmp_path, "--profile", inside)[1]


def _random_value(chance, depth):
    keys = ["a", "b", "from", "from_", "a-b", "a_b", "x.y/z", "/", "", "9", "名", "key", "value", "seq", 'q"\\']
    scalars = [None, True, 0, 7, 1.5, "", "no", "1.10", "007", "text", "2026-07-01", "2026-07-01 10:00"]
    kind = chance.random()
    if depth and kind < 0.3:
        return (
            chance.choice(scalars) if kind < 0.05 else [_random_value(chance, depth + 1) for _ in range(int(kind * 10))]
        )
    if depth > 3 or (depth and kind < 0.7):
        return chance.choice(scalars)
    return {key: _random_value(chance, depth + 1) for key in chance.sample(keys, chance.randint(0, 4))}


@pytest.mark.parametrize("seed", range(12))
def test_a_sample_conforms_to_the_shapes_drafted_from_it(tmp_path, seed):
    chance = random.Random(seed)
    records = [_random_value(chance, 0) for _ in range(8)]
    sample = tmp_path / ("things.json" if seed % 2 else "things.yaml")
    sample.write_text(json.dumps(records) if seed % 2 else yaml.safe_dump_all(records))
    run("profile", "new", tmp_path / "draft", "--from", sample)
    report = relcon.check(sample, profile=tmp_path / "draft", read_as="Thing")
    assert (report.findings, report.notes) == ([], [])


def test_a_draft_has_the_types_of_its_sample(check, tmp_path):
    (tmp_path / "apps.yaml").write_text('{name: a, port: 80, version: "1.10", labels: {a.io/b: c}, env: [{on: true}]}')
    run("profile", "new", tmp_path / "draft", "--from", tmp_path / "apps.yaml")
    assert run("profile", "check", tmp_path / "draft")[0] == 0
    report = check("{port: http, version: two, labels: {other: d}, env: [{on: 3}]}", profile=tmp_path / "draft")
    assert [one.expected for one in report.findings] == ["at least 1 value(s)", "a whole number", "true or false"]


WORKFLOW = """
jobs:
  test: {runs-on: linux, steps: [{uses: checkout@v4}], resources: {limits: {cpu: 2}, requests: {cpu: 1}}}
  lint: {runs-on: linux, key: k, steps: [{uses: python@v5}]}
"""
PINNED = """
rule is_pinned: UNPINNED {
  for job in Job, step in job.steps
  where (job.resources.limits.cpu ?? 0) < 9
  require not ends_with(step.uses, "@main")
  at step.uses
  message "{job.key2} uses {observed}"
}
"""


def test_records_under_names_of_their_own_are_drafted_as_one_class(check, tmp_path):
    (tmp_path / "ci.yaml").write_text(WORKFLOW)
    run("profile", "new", tmp_path / "draft", "--from", tmp_path / "ci.yaml")
    (tmp_path / "draft/own.rules").write_text(PINNED)
    assert check(WORKFLOW, profile=tmp_path / "draft").findings == []
    other = WORKFLOW.replace("lint:", "deploy:").replace("@v5", "@main")
    assert [one.message for one in check(other, profile=tmp_path / "draft").findings] == ["deploy uses python@main"]


def test_data_or_shapes_in_the_wrong_place_get_the_option_that_takes_them(check, tmp_path):
    with pytest.raises(InputError, match="judge it as data with --profile"):
        check(WORKFLOW, profile=None)
    (tmp_path / "shapes.ttl").write_text(SHAPES)
    with pytest.raises(ProfileError, match="plain SHACL with --shapes"):
        check(WORKFLOW, profile=tmp_path / "shapes.ttl")


@pytest.mark.parametrize(("ending", "text"), [("json", "[{}, null]"), ("jsonl", "{}\nnull"), ("yaml", "- {}\n-\n")])
def test_a_null_among_records_is_not_passed_over(check, ending, text):
    with pytest.raises(InputError, match="expected a mapping"):
        check(text.replace("{}", '{"id": "a"}'), ending)


def test_a_message_tells_a_part_with_no_name_by_its_keys(check, tmp_path):
    rules = """rule few: MANY { for line in Line require line.count? != 9 message "{line} is large" }
        rule said: MUTE { for label in Label require has label.value message "{label} is empty" }"""
    text = "id: a\nlabels: {x: y, team: }\nbest: {count: 0}\nlines: [{count: 1}, {count: 9}, {sku: s, count: 9}]"
    found = check(text, profile=write_orders_profile(tmp_path / "own", rules)).findings
    assert [(one.subject, one.message) for one in found] == [
        ("a", "labels.team of a is empty"),
        ("a", "`count` of best of a is `0`, but must be more than 0"),
        ("a", "lines[1] of a is large"),
        ("s", "s is large"),
    ]
