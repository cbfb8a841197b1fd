"""Tables whose cells are not in the data, but follow from it."""

import random
import statistics

import pytest
from support.figures import marked_statuses, table

NAMES = ["amber", "birch", "cedar", "ember", "flint"]


def samples(count):
    rng = random.Random(3)
    return {name: [round(rng.gauss(100 + 37 * at, 9), 4) for _ in range(count)] for at, name in enumerate(NAMES)}


def nested_in_trials():
    runs = samples(6)
    rows = [{"app": n, "trial": at, "latency_ms": {"p95": one}} for n in NAMES for at, one in enumerate(runs[n])]
    return "p95 latency (ms)", {name: statistics.median(runs[name]) for name in NAMES}, {"d.json": rows}


def a_file_for_each_run():
    runs = samples(4)
    files = {f"seed_{at}/d.json": {name: {"score": runs[name][at]} for name in NAMES} for at in range(4)}
    return "Mean score", {name: statistics.mean(runs[name]) for name in NAMES}, files


def numbered_files():
    runs = samples(3)
    files = {f"{name}_{at + 1}.json": {"score": runs[name][at]} for name in NAMES for at in range(3)}
    return "Mean score", {name: statistics.mean(runs[name]) for name in NAMES}, files


def a_list_for_each_process():
    runs = samples(12)
    data = {name: {"runs": [{"values": runs[name][at : at + 3]} for at in range(0, 12, 3)]} for name in NAMES}
    return "Mean", {name: statistics.mean(runs[name]) for name in NAMES}, {"d.json": data}


def a_column_for_each_run():
    runs = samples(3)
    rows = "".join(f"{name},{str(runs[name])[1:-1]}\n" for name in NAMES)
    return "Mean", {name: statistics.mean(runs[name]) for name in NAMES}, {"d.csv": "case,run1,run2,run3\n" + rows}


def geometric_mean():
    runs = samples(7)
    shown = {name: statistics.geometric_mean(runs[name]) for name in NAMES}
    return "Geomean", shown, {"d.json": {name: {"times": runs[name]} for name in NAMES}}


def percentile():
    runs = samples(60)
    shown = {name: statistics.quantiles(runs[name], n=20, method="inclusive")[-1] for name in NAMES}
    return "p95 (ms)", shown, {"d.json": {name: {"times_ms": runs[name]} for name in NAMES}}


def true_or_false():
    rows = [{"model": n, "case": f"c{at}", "passed": at < 11 + 3 * k} for k, n in enumerate(NAMES) for at in range(29)]
    return "Passed (%)", {name: 100 * (11 + 3 * k) / 29 for k, name in enumerate(NAMES)}, {"d.json": rows}


def only_a_ratio():
    runs = samples(2)
    data = {name: {"old_ns": old * 3, "new_ns": new} for name, (old, new) in runs.items()}
    return "Speedup", {name: 3 * old / new for name, (old, new) in runs.items()}, {"d.json": data}


@pytest.mark.parametrize(
    "case",
    [
        nested_in_trials,
        a_file_for_each_run,
        numbered_files,
        a_column_for_each_run,
        a_list_for_each_process,
        geometric_mean,
        percentile,
        true_or_false,
        only_a_ratio,
    ],
)
def test_right_cells_are_traced_and_a_stale_one_is_contradicted(case):
    heading, shown, data = case()
    for factor, status in ((1, "traced"), (1.13, "contradicted")):
        rows = [[name, f"⟦{value * (factor if name == 'cedar' else 1):.2f}⟧"] for name, value in shown.items()]
        found = marked_statuses(table(["Case", heading], *rows), data)
        assert found == ["traced", "traced", status, "traced", "traced"]


@pytest.mark.parametrize(("order", "is_traced"), [((0, 1, 2, 3), True), ((0, 2, 1, 3), False), ((3, 1, 2, 0), False)])
def test_rows_that_no_word_names_must_keep_the_order_of_the_data(order, is_traced):
    values = ["41.37", "12.92", "77.15", "30.64"]
    data = {"d.csv": "site,yield\n" + "".join(f"{site},{value}\n" for site, value in zip("wxyz", values, strict=True))}
    rows = [[name, f"⟦{values[at]}⟧"] for name, at in zip(NAMES, order, strict=False)]
    assert {status == "traced" for status in marked_statuses(table(["Place", "Yield"], *rows), data)} == {is_traced}


def test_the_best_of_several_runs_is_not_held_to_one_run():
    runs = samples(5)
    rows = "".join(
        f"{name},{at},{one},{900 - one * (at + 1) % 7:.2f}\n" for name in NAMES for at, one in enumerate(runs[name])
    )
    shown = [[name, f"⟦{min(runs[name]) + 3 * (name == 'cedar'):.2f}⟧"] for name in NAMES]
    found = marked_statuses(table(["Case", "Time"], *shown), {"d.csv": "case,run,elapsed,rss\n" + rows})
    assert found == ["traced", "traced", "contradicted", "traced", "traced"]


def test_a_median_may_come_with_its_quartiles():
    runs = samples(13)
    cells = {name: "⟦{1:.1f}⟧ [⟦{0:.1f}⟧, ⟦{2:.1f}⟧]".format(*sorted(runs[name])[3:10:3]) for name in NAMES}
    report = table(["Case", "Median [IQR]"], *cells.items())
    assert set(marked_statuses(report, {"d.json": {name: {"sizes": runs[name]} for name in NAMES}})) == {"traced"}
