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


ENGINES = {"d.csv": "engine,throughput_rps,p99_ms,accuracy\nfalcon,18432.6,41.27,0.8745\nheron,9120.3,87.93,0.8044\n"}


@pytest.mark.parametrize(
    "sentence",
    [
        "{} handled ⟦18,433⟧ rps and {} handled ⟦9,120⟧ rps.",
        "{}'s p99 is ⟦41.27⟧ ms and {}'s is ⟦87.93⟧ ms.",
        "The p99 is ⟦41.27⟧ ms for {} and ⟦87.93⟧ ms for {}.",
        "{} has ⟦2.02⟧x the throughput of {}.",
        "{} beats {} on accuracy by ⟦7.01⟧ points.",
    ],
)
def test_two_subjects_cannot_change_places(sentence):
    assert set(marked_statuses(sentence.format("Falcon", "Heron"), ENGINES)) == {"traced"}
    assert "traced" not in marked_statuses(sentence.format("Heron", "Falcon"), ENGINES)


FIRM = {
    "d.json": {"growth_pct": 7.35, "accuracy": 0.8731, "accuracy_target": 0.925, "uptime_pct": 99.87},
    "e.json": {"revenue_usd": 4731200, "overshoot": 5.8873, "wait_ms": 55.61, "restarts": 120},
}


@pytest.mark.parametrize(
    ("sentence", "status"),
    [
        ("Growth was ⟦7.35⟧%.", "traced"),
        ("Growth fell ⟦7.35⟧%.", "untraced"),
        ("The accuracy target is ⟦0.925⟧.", "traced"),
        ("The model reached an accuracy of ⟦0.925⟧.", "untraced"),
        ("Revenue was $⟦4.73⟧ million.", "traced"),
        ("Revenue was €⟦4.73⟧ million.", "untraced"),
        ("Revenue was $⟦4.73⟧ billion.", "contradicted"),
        ("The wait was ⟦55.6⟧ s.", "contradicted"),
        ("Uptime exceeded ⟦99.8⟧%.", "traced"),
        ("Uptime exceeded ⟦99.9⟧%.", "untraced"),
        ("Uptime was above ⟦95.8⟧%.", "untraced"),
        ("The overshoot is never more than ⟦5.9⟧.", "traced"),
        ("The overshoot is never more than ⟦5.7⟧.", "untraced"),
        ("Restarts happened ⟦120⟧ times in all.", "traced"),
    ],
)
def test_the_words_beside_a_value_must_hold_too(sentence, status):
    assert marked_statuses(sentence, FIRM) == [status]


@pytest.mark.parametrize(
    "sentence",
    [
        "Uptime was ⟦99.87⟧%, up from ⟦99.82⟧%.",
        "Uptime was ⟦99.87⟧% vs. a threshold of ⟦99.07⟧%.",
        "Uptime was ⟦99.87⟧% (95% CI ⟦99.67⟧ to 99.97).",
    ],
)
def test_a_value_that_its_sentence_states_contradicts_no_other_figure_there(sentence):
    assert marked_statuses(sentence, FIRM) == ["traced", "untraced"]


def test_a_sentence_may_give_its_unit_once():
    data = {"d.json": {"maximus": {"median_s": 0.009043, "sd_s": 0.00046939}}}
    assert marked_statuses("Maximus takes a median of ⟦9.04⟧ ms (sd ⟦0.47⟧).", data) == ["traced"] * 2


@pytest.mark.parametrize(("least", "is_right"), [("2.31", True), ("2.71", False)])
def test_a_range_of_ratios_ends_at_the_least_and_the_greatest(least, is_right):
    cases = {"small": (1.3, 3.003), "medium": (12.0, 50.04), "large": (80.0, 601.6)}
    data = {"d.json": {case: {"seam": {"time_ms": a}, "delta": {"time_ms": b}} for case, (a, b) in cases.items()}}
    found = marked_statuses(f"Seam is ⟦{least}⟧ to ⟦7.52⟧ times faster than Delta.", data)
    assert (found[0] == "traced", found[1]) == (is_right, "traced")


def test_a_figure_after_a_name_with_digits_is_found():
    assert list(statuses("PAR-2 108.6 s, a 1-in-49 event, stuck at node 35 on Node 20.", {})) == [
        *("108.6", "1", "49", "35")
    ]


BOOKS = {
    "d.csv": "region,q2_revenue,q3_revenue,q3_cost,q3_profit\n"
    "North,42153,46879,31204,15675\nSouth,28931,26417,21742,4675\n",
    "d.json": {"train_examples": 48210, "test_examples": 5357, "p99_ms": 46.13},
    "e.csv": ENGINES["d.csv"],
}


@pytest.mark.parametrize(
    ("sentence", "right", "wrong"),
    [
        ("South revenue {} ⟦8.7⟧%.", "fell", "rose"),
        ("North revenue {} ⟦11.2⟧%.", "rose", "fell"),
        ("North made a {} of ⟦15,675⟧ in Q3.", "profit", "loss"),
        ("North made a profit of ⟦15,675⟧ in {}.", "Q3", "Q2"),
        ("The {} is ⟦46.1⟧ ms.", "p99", "p95"),
        ("We use ⟦48,210⟧ {} examples and 5,357 others.", "training", "test"),
        ("North revenue {} from ⟦42,153⟧ to ⟦46,879⟧.", "grew", "fell"),
        ("North revenue rose 11.2% to ⟦{}⟧.", "46,879", "42,153"),
        ("The accuracy of Heron is ⟦7.01⟧ points {} than that of Falcon.", "lower", "higher"),
        ("Falcon {} accuracy by ⟦7.01⟧ points over Heron.", "raises", "reduces"),
        ("Falcon has {} accuracy than Heron (⟦87.45⟧% vs. ⟦80.44⟧%).", "higher", "lower"),
    ],
)
def test_one_wrong_word_leaves_a_figure_untraced(sentence, right, wrong):
    assert set(marked_statuses(sentence.format(right), BOOKS)) == {"traced"}
    assert "traced" not in marked_statuses(sentence.format(wrong), BOOKS)


@pytest.mark.parametrize(("heading", "is_right"), [("Q3 profit", True), ("Q3 cost", False)])
def test_a_column_is_not_the_quantity_beside_the_one_that_it_names(heading, is_right):
    report = table(("Region", "Q3 revenue", heading), ("North", "46,879", "⟦15,675⟧"), ("South", "26,417", "⟦4,675⟧"))
    assert ("traced" in marked_statuses(report, BOOKS)) == is_right


@pytest.mark.parametrize(
    ("said", "is_right"), [("North revenue rose", True), ("South revenue rose", False), ("North revenue fell", False)]
)
def test_a_repeated_change_keeps_its_row_and_its_direction(said, is_right):
    rows = ("North", "42,153", "46,879", "+11.2%"), ("South", "28,931", "26,417", "-8.7%")
    report = f"{table(('Region', 'Q2 revenue', 'Q3 revenue', 'Change'), *rows)}\n{said} ⟦11.2⟧%."
    assert (marked_statuses(report, BOOKS) == ["traced"]) == is_right
