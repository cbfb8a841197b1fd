"""What a sentence says of a figure decides whether a value that is equal or near to it is its source."""

from math import exp

import pytest
from support.figures import marked_statuses, statuses, table

TIMES = {"quill": {"time_ms": 41.27}, "ledger": {"time_ms": 112.66}}


@pytest.mark.parametrize(
    "data",
    [
        {"quill": {"speedup": 2.73}, "ledger": {"speedup": 1.0}},
        {"quill_speedup_vs_ledger": 2.73},
        {"quill": {"speedup_over_ledger": 2.73}},
        {"ledger": {"slowdown": 2.73}, "quill": {"slowdown": 1.0}},
        TIMES | {"speedup": 2.73},
        TIMES | {"ratio": 2.73},
    ],
)
@pytest.mark.parametrize(
    ("sentence", "is_right"),
    [
        ("Quill is 2.73× faster than Ledger.", True),
        ("Ledger is 2.73× slower than Quill.", True),
        ("Ledger is 2.73× faster than Quill.", False),
        ("Quill is 2.73 times slower than Ledger.", False),
        ("Ledger is faster than Quill by 2.73×.", False),
        ("Ledger is 2.73x as fast as Quill.", False),
        ("Ledger has a 2.73× speedup over Quill.", False),
    ],
)
def test_a_stored_speed_up_points_one_way(data, sentence, is_right):
    assert (statuses(sentence, {"d.json": data})["2.73"] == "traced") == is_right


def test_a_repeated_comparison_points_the_same_way():
    report = "Quill is ⟦2.73⟧× faster than Ledger.\n\nLedger is ⟦2.73⟧× faster than Quill."
    assert marked_statuses(report, {"d.json": TIMES}) == ["traced", "untraced"]


@pytest.mark.parametrize(
    ("name", "is_right"), [("The purity", True), ("The excellent purity", True), ("Recycled purity", False)]
)
def test_a_short_figure_is_not_traced_past_a_qualifier(name, is_right):
    assert (statuses(f"{name} was 98%.", {"d.json": {"purity": 0.9812, "plots": 36}})["98"] == "traced") == is_right


@pytest.mark.parametrize(
    "report",
    [
        "Uptime was 99.93%, against a target of ⟦99.9⟧%.",
        "The uptime SLO is ⟦99.9⟧%.",
        "We met the ⟦99.9⟧% goal for uptime.",
        "Uptime was 99.93%, and the contract says ⟦99.9⟧%.",
    ],
)
def test_a_target_does_not_come_from_the_result_that_meets_it(report):
    assert marked_statuses(report, {"d.json": {"uptime_pct": 99.9312}}) == ["untraced"]


def test_a_target_comes_from_data_of_targets():
    data = {"d.json": {"uptime_pct": 99.9312, "uptime_target_pct": 99.5}}
    assert marked_statuses("Uptime was ⟦99.93⟧%, against a target of ⟦99.5⟧%.", data) == ["traced"] * 2


def test_a_median_of_rows_may_leave_some_out():
    rows = [("ok" if at % 4 else "failed", 120.3 + at * 0.9) for at in range(30)]
    data = {
        "d.csv": "run,status,wait_ms\n" + "".join(f"{at},{one},{wait:.1f}\n" for at, (one, wait) in enumerate(rows))
    }
    assert statuses("The median wait was 133.35 ms.", data)["133.35"] == "traced"
    assert statuses("The median wait was 136.35 ms.", data)["136.35"] == "untraced"


def test_a_word_that_also_stands_by_a_traced_figure_sets_nothing_apart():
    data = {"d.csv": "depot,tonnes\nLeeds,482.13\nYork,318.77\nHull,229.54\n"}
    wrong = "Insured tonnes at York were ⟦358.77⟧."
    assert marked_statuses(wrong, data) == ["untraced"]
    assert marked_statuses(f"Insured tonnes at Hull were 229.54.\n\n{wrong}", data) == ["contradicted"]


FIT = {"fit.csv": "term,coef,se\nsmoking,0.6931,0.1212\nage,0.0412,0.0071\n"}


@pytest.mark.parametrize(("slip", "status"), [(0, "traced"), (0.3, "contradicted")])
def test_an_odds_ratio_and_its_interval_come_from_a_coefficient(slip, status):
    low, high = (exp(0.6931 + side * 1.96 * 0.1212) for side in (-1, 1))
    report = f"Smoking raised the risk (OR ⟦2.00⟧, 95% CI ⟦{low:.2f}⟧ to ⟦{high + slip:.2f}⟧)."
    assert marked_statuses(report, FIT) == ["traced", "traced", status]


def test_an_interval_comes_from_a_standard_error():
    report = "The coef of smoking was ⟦0.693⟧ (95% CI [⟦0.456⟧, ⟦0.931⟧])."
    assert marked_statuses(report, FIT) == ["traced"] * 3


CRATES = [("Plum", 7312), ("Pear", 5148), ("Lime", 2973), ("Fig", 611), ("Date", 428)]


@pytest.mark.parametrize(
    ("sentence", "is_right"),
    [
        ("The two largest together account for ⟦75.6⟧% of the crates.", True),
        ("The top 3 together account for ⟦93.7⟧% of the crates.", True),
        ("The two largest together account for ⟦93.7⟧% of the crates.", False),
        ("Pear filled 5,148 crates (⟦31.3⟧%).", True),
        ("Pear filled 5,148 crates (⟦44.4⟧%).", False),
    ],
)
def test_a_share_of_a_column(sentence, is_right):
    data = {"d.csv": "fruit,crates\n" + "".join(f"{name},{crates}\n" for name, crates in CRATES)}
    assert (marked_statuses(f"{table(('Fruit', 'Crates'), *CRATES)}\n{sentence}", data) == ["traced"]) == is_right


def test_numbers_of_a_formula_that_state_a_result_are_figures():
    found = statuses(r"The age is $249^{+21}_{-23}$, with $p=1.186\pm0.002$ and $d\simeq0.84$, for $x^{+2}$.", {})
    assert [text.lstrip("+-") for text in found] == ["249", "21", "23", "1.186", "0.002", "0.84"]
