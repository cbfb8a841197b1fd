"""The two back ends on random rules and graphs, and on every conformance vector."""

import os
import random
from collections import Counter
from functools import partial

import pytest
from support.random_rules import GRAPHS_A_PROFILE, claims, compare

from relcon.conformance.vectors import differences, find_vectors, run_vector
from relcon.language.sparql.queries import RuleQueries
from relcon.profile.files import built_in_profiles
from relcon.profile.loading import load_profile
from relcon.profile.native import run_native
from relcon.rdf.shacl import validator

EVERYTHING = bool(os.environ.get("RELCON_SLOW_TESTS"))
VECTORS = find_vectors()


def some_vectors(count, profiles=None):
    """All of them take a second or so each, so by default each profile gives a fixed few."""
    if EVERYTHING:
        return VECTORS
    by_profile = {}
    for vector in VECTORS:
        by_profile.setdefault(vector.folder.parent.name, []).append(vector)
    groups = (group for name, group in by_profile.items() if profiles is None or name in profiles)
    return [vector for group in groups for vector in random.Random(0).sample(group, min(count, len(group)))]


@pytest.mark.long
@pytest.mark.parametrize(("store", "seeds"), [("oxigraph", range(40)), ("rdflib", range(3))])
def test_random_rules_agree(store, seeds, tmp_path):
    total = Counter()
    for seed in seeds:
        tally, disagreements = compare(seed, tmp_path, store)
        assert not disagreements, disagreements[0]
        total += tally
    assert total["cases"] >= 0.9 * len(seeds) * GRAPHS_A_PROFILE
    assert total["violations"] and total["rules that held"] and total["breaches"]


@pytest.mark.long
@pytest.mark.parametrize("vector", some_vectors(3), ids=lambda vector: vector.name)
def test_vector_with_both_validators(vector):
    assert differences(vector, run_vector(vector, "both").to_json()) == []


@pytest.mark.long
@pytest.mark.parametrize("name", sorted({vector.folder.parent.name for vector in VECTORS} & {*built_in_profiles()}))
def test_each_rule_fails_alike(name, monkeypatch):
    """Each `require` of a profile on the first vector that fails it. Leaving out the other rules keeps it quick."""
    profile = load_profile(name)
    source, compared = profile.source, set()

    def only(rules, schema, program, select):
        """Whole, as an export has them: the other tests run the queries that are cut to fit a graph."""
        queries = RuleQueries(schema, program)
        queries.rules = {rule: program.rules[rule] for rule in rules}
        return queries

    for vector in (vector for vector in VECTORS if vector.folder.parent.name == name):
        report = run_vector(vector)
        if report.profile != profile.identity or report.graph is None:
            continue
        native = run_native(profile, report.graph)
        failed = {violation[:2] for violation in native.violations if profile.rules[violation.rule].profile == name}
        if rules := {rule for rule, _ in failed - compared}:
            monkeypatch.setattr(validator, "RuleQueries", partial(only, rules))
            wanted = native._replace(
                violations=[violation for violation in native.violations if violation.rule in rules],
                checked={rule: native.checked[rule] for rule in rules},
            )
            assert claims(validator.run_shacl(source, report.graph)) == claims(wanted), vector.name
            compared |= failed
    assert {rule for rule, _ in compared} == {rule.name for rule in profile.rules.values() if rule.profile == name}


@pytest.mark.long
@pytest.mark.parametrize(
    "vector", [vector for vector in VECTORS if vector.expected.get("findings")][::400], ids=lambda vector: vector.name
)
def test_vector_with_shacl_alone(vector):
    alone, native = (run_vector(vector, name).to_json() for name in ("shacl", "native"))
    assert [alone[key] for key in ("findings", "predicates", "blocked")] == [
        native[key] for key in ("findings", "predicates", "blocked")
    ]


@pytest.mark.long
@pytest.mark.parametrize("vector", some_vectors(2, ["mission"]), ids=lambda vector: vector.name)
def test_vector_on_rdflib(vector, monkeypatch):
    monkeypatch.setattr(validator, "run_shacl", partial(validator.run_shacl, store="rdflib"))
    assert differences(vector, run_vector(vector, "both").to_json()) == []
