"""Columns that are worked out from the data: each is traced as a whole, and no cell by a formula of its own."""

import math
import random
import re
from itertools import accumulate

import pytest
from support.figures import marked_statuses, statuses, table

NAMES = ["amber", "birch", "cedar", "delta", "ember", "flint"]


def csv(header, *columns):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in zip(*columns, strict=True))


def column_of(formula):
    """A table of two measured columns, and a third that `formula` gives from them as its heading and its cells."""

    def case(rng):
        old, new = ([round(rng.uniform(110, 990), 3) for _ in NAMES] for _ in range(2))
        heading, cells = formula(old, new)
        rows = ([name, f"{a:.1f}", f"{b:.1f}", cell] for name, a, b, cell in zip(NAMES, old, new, cells, strict=True))
        return table(["Case", "Old", "New", heading], *rows), {"d.csv": csv("case,old,new", NAMES, old, new)}

    case.__name__ = formula.__name__
    return case


@column_of
def speed_up(old, new):
    return "Speed-up", [f"⟦{a / b:.2f}⟧×" for a, b in zip(old, new, strict=True)]


@column_of
def change_on_the_row_above(_, new):
    return "Change", ["–", *(f"⟦{100 * (new[at] / new[at - 1] - 1):+.1f}⟧%" for at in range(1, len(new)))]


@column_of
def relative_to_the_first(old, _):
    return "Relative to control", ["–", *(f"⟦{value / old[0]:.3f}⟧" for value in old[1:])]


@column_of
def cumulative_share(old, _):
    return "Cumulative", [f"⟦{100 * so_far / sum(old):.1f}⟧%" for so_far in accumulate(old)]


@column_of
def rank(_, new):
    return "Rank", [f"⟦{sorted(new).index(value) + 1}⟧" for value in new]


def against_the_next_best(rng):
    ours, *others = ([round(rng.uniform(11, 99), 4) for _ in NAMES] for _ in range(3))
    rows = [
        [name, *(f"{value:.2f}" for value in values), f"⟦{min(values[1:]) / values[0]:.2f}⟧×"]
        for name, *values in zip(NAMES, ours, *others, strict=True)
    ]
    return table(["Case", "Ours", "Oak", "Yew", "Lead"], *rows), {
        "d.csv": csv("case,ours,oak,yew", NAMES, ours, *others)
    }


def share_of_rows_not_shown(rng):
    sizes = [round(rng.uniform(110, 990), 3) for _ in NAMES]
    rows = [[name, f"{size:.1f}", f"⟦{100 * size / sum(sizes):.1f}⟧%"] for name, size in zip(NAMES, sizes, strict=True)]
    return table(["Case", "Size", "Share"], *rows[:5]), {"d.csv": csv("case,size", NAMES, sizes)}


def rate_from_a_constant(rng):
    times = [round(rng.uniform(1.1, 9.9), 5) for _ in NAMES]
    data = {"input_bytes": 734_003_211, "runs": [{"case": n, "wall_s": t} for n, t in zip(NAMES, times, strict=True)]}
    rows = ([name, f"{time:.3f}", f"⟦{734.003211 / time:.1f}⟧"] for name, time in zip(NAMES, times, strict=True))
    return table(["Case", "Wall (s)", "MB/s"], *rows), {"d.json": data}


def odds_ratios_with_intervals(rng):
    fits = [(round(rng.uniform(0.1, 1.9), 5), round(rng.uniform(0.05, 0.2), 5)) for _ in NAMES]
    rows = (
        [name, f"{b:.3f}", "⟦{:.2f}⟧ (⟦{:.2f}⟧–⟦{:.2f}⟧)".format(*(math.exp(b + z * se) for z in (0, -1.96, 1.96)))]
        for name, (b, se) in zip(NAMES, fits, strict=True)
    )
    return table(["Term", "Coef", "OR (95% CI)"], *rows), {
        "d.csv": csv("term,coef,se", NAMES, *zip(*fits, strict=True))
    }


def counts_with_shares(rng):
    people = [(arm, rng.choice(NAMES[:4])) for arm in ("left", "right") for _ in range(rng.randint(150, 190))]

    def cell(arm, kind):
        count = people.count((arm, kind))
        return f"{count} (⟦{100 * count / sum(one == arm for one, _ in people):.1f}⟧%)"

    rows = ([kind, cell("left", kind), cell("right", kind)] for kind in NAMES[:4])
    return table(["Kind", "Left", "Right"], *rows), {"d.csv": csv("arm,kind", *zip(*people, strict=True))}


def percentiles_by_rank(rng):
    runs = {name: sorted(round(rng.uniform(100, 999), 2) for _ in range(40)) for name in NAMES[:3]}
    rows = ([name, *(f"⟦{runs[name][at - 1]:.1f}⟧" for at in (10, 30, 38))] for name in runs)
    samples = [(name, at, value) for name in runs for at, value in enumerate(rng.sample(runs[name], 40))]
    return table(["Case", "p25", "p75", "p95"], *rows), {"d.csv": csv("case,run,wait", *zip(*samples, strict=True))}


def members_of_a_list(rng):
    shares = [rng.uniform(0.1, 0.3) for _ in NAMES]
    rows = ([f"PC{at}", f"⟦{100 * share:.1f}⟧"] for at, share in enumerate(shares, 1))
    return table(["Component", "Variance (%)"], *rows), {"d.json": {"variance_ratio": shares}}


CASES = [
    speed_up,
    change_on_the_row_above,
    relative_to_the_first,
    cumulative_share,
    rank,
    against_the_next_best,
    share_of_rows_not_shown,
    rate_from_a_constant,
    odds_ratios_with_intervals,
    counts_with_shares,
    percentiles_by_rank,
    members_of_a_list,
]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("case", CASES)
def test_a_computed_column_is_traced_and_its_wrong_and_swapped_cells_are_not(case, seed):
    rng = random.Random(seed)
    report, data = case(rng)
    right = re.findall("⟦(.*?)⟧", report)
    assert set(marked_statuses(report, data)) == {"traced"}
    one, other = rng.sample(range(len(right)), 2)
    slip = re.sub(r"[1-9]", lambda digit: str((int(digit[0]) + 2) % 9 + 1), right[one], count=1)
    for changes in ({one: slip}, {one: right[other], other: right[one]}):
        texts = iter([changes.get(at, text) for at, text in enumerate(right)])
        found = marked_statuses(re.sub("⟦.*?⟧", lambda _, texts=texts: f"⟦{next(texts)}⟧", report), data)
        wrong = [at for at, text in changes.items() if text != right[at]]
        assert not [at for at in wrong if found[at] in ("traced", "unseen")]
        assert "contradicted" not in [status for at, status in enumerate(found) if at not in wrong]


def test_a_share_of_exact_counts_is_not_excused_by_rounding():
    data = {"d.csv": csv("case,hits,tries", NAMES[:4], (23, 31, 17, 44), (57, 61, 73, 59))}
    rows = [
        ["amber", 23, 57, "40.4%"],
        ["birch", 31, 61, "50.5%"],
        ["cedar", 17, 73, "23.3%"],
        ["delta", 44, 59, "74.6%"],
    ]
    assert statuses(table(["Case", "Hits", "Tries", "Rate"], *rows), data)["50.5"] == "contradicted"


def test_the_term_after_a_mean_is_not_that_mean_on_another_scale():
    scores = {"amber": (0.7291, 0.7012), "birch": (0.6813, 0.7344), "cedar": (0.7418, 0.6627)}
    data = {"d.json": {name: {"cold": a, "warm": b} for name, (a, b) in scores.items()}}
    rows = ([name, *(f"{100 * one:.1f} ± ⟦0.7⟧" for one in both)] for name, both in scores.items())
    assert set(marked_statuses(table(["Case", "Cold", "Warm"], *rows), data)) == {"untraced"}


def test_a_gain_is_turned_for_a_quantity_of_which_less_is_better():
    old, new = {"rate": 412.62, "wait": 377.14, "memory": 298.41}, {"rate": 931.55, "wait": 121.83, "memory": 167.29}
    rows = [["Rate", 412.6, 931.6, "2.26×"], ["Wait", 377.1, 121.8, "3.10×"], ["Memory", 298.4, 167.3, "1.78×"]]
    found = statuses(table(["", "Old", "New", "Gain"], *rows), {"d.json": {"old": old, "new": new}})
    assert set(found.values()) == {"traced"}


def test_a_table_may_show_each_time_against_the_least_of_its_row():
    rng = random.Random(2)
    times = {name: {tool: rng.uniform(0.2, 3) for tool in ("oak", "yew", "fir")} for name in NAMES}
    rows = ([name, *(f"⟦{one / min(row.values()):.2f}⟧" for one in row.values())] for name, row in times.items())
    assert set(marked_statuses(table(["Case", "Oak", "Yew", "Fir"], *rows), {"d.json": times})) == {"traced"}
