import random
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from support.both_ways import failing, graph_of, observed
from support.tiny_profile import AT, judged, tiny_profile

from relcon.language.sparql.queries import RuleQueries
from relcon.model.errors import LimitError
from relcon.model.values import Duration, Instant
from relcon.profile.wording import show
from relcon.rdf.shacl import engine
from relcon.rdf.shacl.validator import run_shacl

VALUES = {
    "90 days": "90 days",
    "1 week 1 hour 90 seconds": "7 days 1 hour 1 minute 30 seconds",
    "-1.5 hours": "-1 hour 30 minutes",
    "1 nanosecond": "0.000000001 seconds",
    "now - now": "0 seconds",
    "now - it.due": "122 days 0.5 seconds",
    "abs(it.due - now)": "122 days 0.5 seconds",
    "it.due + 500 milliseconds": "2026-03-01T00:00:00Z",
    "2 days + it.due": "2026-03-02T23:59:59.5Z",
    'instant("2024-03-01") - 1 day': "2024-02-29T00:00:00Z",
    'instant("2100-03-01") - 1 day': "2100-02-28T00:00:00Z",
    'instant("1970-01-01T01:00:00+01:00") - 1 nanosecond': "1969-12-31T23:59:59.999999999Z",
    'instant("9999-12-31") - instant("0001-01-01")': "3652058 days",
    "it.size * 1 day": "2 days 12 hours",
    "0 seconds * it.size": "0 seconds",
    "1 second / 3": "0.333333333 seconds",
    "-1 second / 3": "-0.333333334 seconds",
    "1 nanosecond * 0.5": "0 seconds",
    "1 day / 0": None,
    "36 hours / 1 day": "1.5",
    "count([1 day, 24 hours, 2 * 12 hours, 1 hour])": "2",
    "sum(x * 1 hour for x in [1, 2])": "3 hours",
    "sum(1 hour for x in it.tags)": "0 seconds",
    "max([now - 1 day, it.due])": "2026-06-30T00:00:00Z",
    "min([1 day, 23 hours])": "23 hours",
    "it.from.due + 1 day": None,
    "now - it.from.due": None,
    "twice(1 minute)": "2 minutes",
}


@pytest.mark.parametrize("expression", VALUES)
def test_values_as_a_report_shows_them(tmp_path, expression):
    item, more = {"due": "2026-02-28T23:59:59.5Z", "size": Decimal("2.5")}, "define twice(d: duration) = d + d"
    profile = tiny_profile(tmp_path, f"{more} rule r: X {{ for it in Item require false observed {expression} }}")
    assert judged(profile, [{"id": "a", **item}]).findings[0].observed == VALUES[expression]
    assert show(run_shacl(profile.source, graph_of(profile, item)).violations[0].values[0]) == VALUES[expression]


@pytest.mark.parametrize("condition", ["now - it.due <= 90 days", "it.due + 90 days >= now", "it.due >= now - 90 days"])
def test_an_age_is_exact_and_an_unknown_one_fails(tmp_path, condition):
    dues = ["2026-04-02T00:00:00Z", "2026-04-01T23:59:59.999999999Z", "2026-04-01T19:00:00-05:00", None]
    assert failing(tmp_path, f"require {condition}", *({"due": due} for due in dues)) == ["n1", "n3"]


@pytest.mark.parametrize(("store", "count"), [("oxigraph", 300), ("rdflib", 12)])
def test_sparql_keeps_the_calendar_of_datetime(tmp_path, store, count):
    chance, moments = random.Random(4), []
    for _ in range(count):
        year = chance.choice([chance.randrange(2, 9999), 1600, 1900, 1969, 2000, 2024])
        start = datetime(year, chance.choice([1, 3, chance.randint(1, 12)]), 1, tzinfo=UTC)
        moments.append(start + timedelta(microseconds=chance.choice([0, -1, chance.randrange(-(10**13), 10**13)])))
    rule = 'rule r: X { "Why." for it in Item require false observed it.due + 1 day expected it.due - now }'
    profile = tiny_profile(tmp_path, rule)
    graph = graph_of(profile, *({"due": moment.isoformat()} for moment in moments))
    found = {
        one.first.seq: tuple(map(str, one.values)) for one in run_shacl(profile.source, graph, store=store).violations
    }
    for place, moment in enumerate(moments):
        later = (moment + timedelta(days=1)).replace(tzinfo=None).isoformat(timespec="microseconds")
        apart = (moment - datetime.fromisoformat(str(AT))) // timedelta(microseconds=1)
        assert found[place] == (later.rstrip("0").rstrip(".") + "Z", str(Duration(apart * 1000)))


@pytest.mark.parametrize("graph_in", [engine.oxigraph_graph, engine.rdflib_graph])
@pytest.mark.parametrize("due", ["2026-06-30T18:30:00-05:30", "2026-07-01T09:00:00+09:00"])
def test_a_store_may_hold_an_instant_in_another_zone(tmp_path, graph_in, due):
    profile = tiny_profile(tmp_path, 'rule r: X { "Why." for it in Item require false observed now - it.due }')
    triples = f"""<urn:a> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <https://example.org/terms#Item> .
        <urn:a> <https://example.org/terms#due> "{due}"^^<http://www.w3.org/2001/XMLSchema#dateTime> ."""
    data, queries = (
        graph_in(engine.exact_triples(triples.encode())),
        RuleQueries(profile.schema, profile.source.program, AT),
    )
    (violation,) = queries.violations("r", 0, lambda query: engine.select(data, query), str)
    assert violation.values == (0,)


def test_an_instant_past_the_calendar_is_still_compared_and_shown(tmp_path):
    never = {"due": "9999-12-31"}
    assert failing(tmp_path, "where has it.due and it.due + 1 day > now require false", never) == ["n0"]
    profile = tiny_profile(tmp_path, "rule r: X { for it in Item require false observed it.due + 1 day }")
    assert judged(profile, [{"id": "a", **never}]).findings[0].observed == "10000-01-01T00:00:00Z"
    with pytest.raises(LimitError, match="an instant"):
        observed(tmp_path, "it.due + 1 day", never)


@pytest.mark.parametrize("instant", ["max([now + 1 nanosecond])", 'instant("2026-07-01T00:00:00.000000001Z")'])
def test_rdflib_does_not_lose_a_nanosecond_unnoticed(tmp_path, instant):
    profile = tiny_profile(tmp_path, f"rule r: X {{ for it in Item require {instant} == now }}")
    with pytest.raises(LimitError, match="an instant"):
        run_shacl(profile.source, graph_of(profile, {}), store="rdflib")


def test_a_duration_prints_as_a_rule_may_write_it(tmp_path):
    chance = random.Random(5)
    lengths = [Duration(chance.randrange(-(10**power), 10**power)) for power in range(1, 20)]
    listed = ", ".join(map(str, lengths))
    profile = tiny_profile(tmp_path, f"define lengths() = [{listed}]")
    assert set(profile.new_graph(Instant(0)).compiled["FUNCTIONS"]["lengths"]()) == set(lengths)
