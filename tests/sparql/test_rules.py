"""Where SPARQL engines differ from each other or from the rule language. Each answer is stated, not compared."""

from decimal import Decimal

import pytest
from support.both_ways import graph_of
from support.tiny_profile import AT, tiny_profile

from relcon.language.sparql.queries import RuleQueries
from relcon.model.errors import DisagreementError, LimitError
from relcon.model.values import Instant
from relcon.rdf.shacl.validator import run_shacl
from relcon.validation import judge

on_both_stores = pytest.mark.parametrize("store", ["oxigraph", "rdflib"])


def shown(tmp_path, expression, *items, store="oxigraph", more=""):
    """The value of an expression for each item."""
    profile = tiny_profile(tmp_path, f"{more} rule show: SHOW {{ for it in Item require false observed {expression} }}")
    violations = run_shacl(profile.source, graph_of(profile, *items or [{}]), store=store).violations
    return [violation.values[0] for violation in sorted(violations, key=lambda violation: violation.first.seq)]


@on_both_stores
@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1 + 0.2", Decimal("0.3")),
        ("0 * 0.5", 0),
        ("0 / 0.5", 0),
        ("1 / 0", None),
        ("2 / 3", Decimal("0.666666666666")),
        ("(0 - 2) / 3", Decimal("-0.666666666667")),
        ("(0 - 0.000001) / 3000000000000", Decimal("-0.000000000001")),
        ("9000000000000000000 + 9000000000000000000", 18 * 10**18),
        ("count([1, 1.0, 1.00, 0.5 * 2, 10, 10.0])", 2),
        ("sum(1 for part in it.parts)", 0),
        ("sum(other.size for other in Item)", None),
        ("max(part.weight for part in it.parts)", None),
        ('min(["b", "B", "é"])', "B"),
        ("max([low, high, mid])", "high"),
        ('matches("a\\n", "^a$")', False),
        ('matches("a", "^a$")', True),
        ('length("😀é")', 2),
        ("the Box", None),
        ("now", AT),
    ],
)
def test_values(tmp_path, store, expression, value):
    assert shown(tmp_path, expression, store=store) == [value]


@on_both_stores
def test_a_missing_value_is_equal_to_nothing(tmp_path, store):
    rule = "rule r: R { for it in Item require it.size == it.size require it.size != 1 require it.from == it.from }"
    profile = tiny_profile(tmp_path, rule)
    outcome = run_shacl(profile.source, graph_of(profile, {}, {"size": -1, "from": "nowhere"}), store=store)
    assert len(outcome.violations) == 6


@on_both_stores
def test_equal_rows_are_all_summed(tmp_path, store):
    item = {"parts": {"a": 20, "b": 20, "c": 20}}
    assert shown(tmp_path, "sum(part.weight for part in it.parts)", item, store=store) == [60]


@on_both_stores
def test_a_table_keyed_by_a_computed_value(tmp_path, store):
    """rdflib lets a BIND in a subquery overwrite the value that it is joined on."""
    expression = '[tag for tag in ["a", "b", "c"] where count(x for x in Item where tag in x.tags) == 1]'
    assert shown(tmp_path, expression, {"tags": ["a", "b"]}, {"tags": ["b"]}, store=store) == [{"a"}, {"a"}]


@on_both_stores
@pytest.mark.parametrize(
    "text",
    ['" } UNION { ?s ?p ?o', "x MINUS {", "VALUES ?x", "a SERVICE <b>", " $this ?PATH", "\\u0022\\1\t", "{?value}"],
)
def test_text_stays_text(tmp_path, store, text):
    written = '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
    profile = tiny_profile(tmp_path, f"rule r: R {{ {written} for it in Item require min(it.tags) == {written} }}")
    outcome = run_shacl(profile.source, graph_of(profile, {"tags": [text]}, {"tags": [text + "!"]}), store=store)
    assert [(violation.first.id, violation.values) for violation in outcome.violations] == [("n1", (text + "!", text))]


@pytest.mark.parametrize(
    ("condition", "sizes"),
    [
        ("(it.size ?? 0) > 1", ["1e25"]),
        ("(it.size ?? 0) > 0", ["1e-19"]),
        ("(it.size ?? 0) * (it.size ?? 0) > 1", ["1e15"]),
        ("(it.size ?? 0) * (it.size ?? 0) > 0", ["1e-10"]),
        ("sum(x.size ?? 0 for x in Item) > 1", ["9e19", "9e19", "9e19"]),
        ("any((x.size ?? 0) * 1000000 > 1 for x in Item)", ["1e19"]),
        ("1000000000000000000000000 > 1", ["1"]),
        ('matches(it.id, "(?=n)")', ["1"]),
    ],
)
@pytest.mark.parametrize("clauses", ["where {} require false", "require not ({})"])
def test_what_the_engine_cannot_hold_is_refused(tmp_path, condition, sizes, clauses):
    """In each case an error inside the query would read as a pass."""
    profile = tiny_profile(tmp_path, f"rule r: R {{ for it in Item {clauses.format(condition)} }}")
    graph = graph_of(profile, *({"size": Decimal(size)} for size in sizes))
    assert not judge(profile, graph, "test").conforms
    with pytest.raises(LimitError, match="rule `r`"):
        run_shacl(profile.source, graph)


def test_a_large_number_that_no_rule_reads_is_no_obstacle(tmp_path):
    assert shown(tmp_path, "it.id", {"size": 10**30}) == ["n0"]


def test_nanoseconds(tmp_path):
    due = "2026-07-01T00:00:00.000000001Z"
    assert shown(tmp_path, "if (it.due ?? now) > now then it.due else missing", {"due": due}) == [Instant.parse(due)]
    with pytest.raises(LimitError, match="microsecond"):
        shown(tmp_path, "it.due", {"due": due}, store="rdflib")


def test_a_long_chain(tmp_path):
    profile = tiny_profile(tmp_path, "rule r: R { for it in Box require count(reach(it, from)) == 0 }")
    items = [{"type": "box", "width": 1, "from": "n1"}, *({"from": f"n{number + 1}"} for number in range(1, 1200)), {}]
    assert run_shacl(profile.source, graph_of(profile, *items)).violations[0].values[:2] == (1200, 0)


def nested(levels, body):
    first = "derive x in Item { f0 = x.from }"
    return first + "".join(f"derive x in Item {{ f{n + 1} = {body.format(f'f{n}')} }}" for n in range(levels))


def test_a_query_grows_in_step_with_its_nesting(tmp_path):
    def size(levels):
        rules = nested(levels, "latest(y for y in Item before x where has y.{})")
        profile = tiny_profile(tmp_path, f"{rules} rule r: R {{ for it in Item require has it.f{levels} }}")
        return len(RuleQueries(profile.schema, profile.source.program).constraint("r", 0).text.split())

    assert size(10) < 2.2 * size(5)


@pytest.mark.parametrize(
    ("levels", "body"),
    [
        (
            12,
            "latest(y for y in Item before x where has y.{0}) ?? first(z for z in Item where has z.{0})",
        ),
        (30, "latest(y for y in Item before x where has y.{})"),
    ],
)
def test_a_query_that_no_engine_could_plan_is_refused(tmp_path, levels, body):
    with pytest.raises(LimitError, match="too large"):
        shown(tmp_path, f"it.f{levels}", more=nested(levels, body))


def test_fails_is_false_for_a_rule_that_did_not_run(tmp_path):
    rules = """
        rule sized: A { for it in Item require has it.size }
        rule never: B { given sized for it in Item require false }
        rule follows: C { for it in Item require not fails(never, it) }"""
    profile = tiny_profile(tmp_path, rules)
    for item, codes in [({}, ["A"]), ({"size": 1}, ["B", "C"])]:
        assert [finding.code for finding in judge(profile, graph_of(profile, item), "test", "both").findings] == codes


def test_shacl_does_not_lean_on_what_native_found(tmp_path):
    profile = tiny_profile(tmp_path, "rule r: R { for it in Item require has it.size }")
    graph = graph_of(profile, {"size": -1})
    graph.breaches.clear()
    outcome = run_shacl(profile.source, graph)
    assert [(breach.check.component, breach.value) for breach in outcome.breaches] == [("minInclusive", -1)]
    assert len(outcome.violations) == 1
    with pytest.raises(DisagreementError):
        judge(profile, graph, "test", "both")
