"""Tables whose labels mislead, are exchanged, or speak of something that was not measured."""

import pytest
from support.figures import statuses, table


def csv(heading, rows):
    return heading + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def only(found, status):
    return {text for text, one in found.items() if one == status}


def test_a_label_may_have_the_words_of_another_row():
    rows = [("c", 504.157, 240.6), ("cxx", 570.747, 244.9), ("perl", 814.856, 489.3)]
    report = table(["Language", "Time (s)", "RSS"], ["C", 504, 241], ["C (with classes)", 571, 245], ["Perl", 815, 489])
    assert set(statuses(report, {"d.csv": csv("impl,wall_s,rss", rows)}).values()) == {"traced"}


def test_a_number_in_a_name_names_no_epoch():
    names = {"resnet18": 0.61, "vit_b16": 0.52, "mixer": 0.43}
    data = {
        f"{name}.csv": csv("epoch,acc,loss", [(at, base + at * 0.00713, base / at) for at in range(1, 31)])
        for name, base in names.items()
    }
    rows = [["ResNet-18", 82.39, "0.0203"], ["ViT-B/16", 73.39, "0.0173"], ["Mixer", 64.39, "0.0143"]]
    assert set(statuses(table(["Model", "Accuracy", "Loss"], *rows), data).values()) == {"traced"}


def test_exchanged_labels_are_contradicted_with_no_right_row_beside_them():
    rows = [("bert", "val", 0.8912), ("bert", "test", 0.8745), ("lstm", "val", 0.8231), ("lstm", "test", 0.8044)]
    report = table(["Model", "Test accuracy"], ["LSTM", 87.45], ["BERT", 80.44])
    assert set(statuses(report, {"d.csv": csv("model,split,accuracy", rows)}).values()) == {"contradicted"}


def test_labels_that_fit_either_way_leave_it_to_the_order():
    data = {"d.json": {"journal_off": {"wasted": 1.4521}, "journal_on": {"wasted": 0.2043}}}
    rows = [["Mode", "Wasted"], ["journal disabled"], ["journal enabled"]]
    assert only(statuses(table(rows[0], [*rows[1], 1.452], [*rows[2], 0.204]), data), "traced") == {"1.452", "0.204"}
    assert not only(statuses(table(rows[0], [*rows[1], 0.204], [*rows[2], 1.452]), data), "traced")


TARGETS = table(["Metric", "Target", "Actual"], ["Uptime", "99.87%", "99.97%"], ["Growth", "7.35%", "7.55%"])


def test_targets_are_not_traced_to_results():
    assert not only(statuses(TARGETS, {"d.json": {"uptime_pct": 99.87, "growth_pct": 7.35}}), "traced")


@pytest.mark.parametrize("key", ["target", "setpoint"])
def test_targets_that_the_data_holds_are_traced(key):
    data = {"d.csv": csv(f"metric,{key},actual", [("uptime", 99.87, 99.97), ("growth", 7.35, 7.55)])}
    assert set(statuses(TARGETS, data).values()) == {"traced"}


def test_a_row_from_another_study_is_not_blamed_for_coming_close():
    data = {"d.json": {"ash": {"cold": 0.8123, "warm": 0.9264}, "elm": {"cold": 0.7351, "warm": 0.8817}}}
    data["d.json"]["oak"] = {"cold": 0.6642, "warm": 0.7593}
    report = table(["Tool", "Cold", "Warm"], ["Fir [3]", 57.8, 92.8], ["elm", 73.5, 88.2], ["oak", 66.4, 75.9])
    assert only(statuses(report, data), "untraced") == {"57.8", "92.8"}


def test_what_was_varied_names_a_row_and_its_serial_number_does_not():
    rows = [
        (config, nodes, f"run-{hash:x}", round(nodes**1.37 * size, 4))
        for at, (config, size) in enumerate((("ash", 1.21), ("elm", 0.37), ("oak", 2.9)))
        for nodes in (10, 30, 60)
        for hash in [0x7BCC57A7FD + 7919 * (at * 100 + nodes)]
    ]
    cells = [[name, *(f"{row[3]:.1f}" for row in rows if row[0] == name)] for name in ("ash", "elm", "oak")]
    cells[1][2] = "58.6"
    found = statuses(table(["Config", "A", "B", "C"], *cells), {"d.csv": csv("config,nodes,workflow,size", rows)})
    assert (only(found, "contradicted"), only(found, "untraced")) == ({"58.6"}, set())


def test_a_column_may_come_from_another_file_under_other_names():
    speeds = {"ash": (0.0651, 275.2), "elm": (0.2053, 630.4), "oak": (0.4632, 1216.1)}
    data = {
        "speed.json": {name: {"factor": a, "first_ms": b} for name, (a, b) in speeds.items()},
        "models.csv": csv("model,disk_mb", [("ash-s", 74.3), ("elm-large", 291.6), ("oak", 1484.2)]),
    }
    rows = [["ash", 0.065, 275, 74], ["elm", 0.205, 630, 292], ["oak", 0.463, 1216, 1484]]
    assert set(statuses(table(["Engine", "Factor", "First (ms)", "Download (MB)"], *rows), data).values()) == {"traced"}


def test_cells_may_name_their_own_figures():
    data = {"d.csv": csv("server,p50,p99", [("ash", 1.971, 9.885), ("elm", 6.142, 36.671), ("oak", 4.418, 21.304)])}
    rows = [["ash", "p50: 1.97, p99: 9.89"], ["elm", "p50: 6.14, p99: 36.67"], ["oak", "p50: 7.42, p99: 21.30"]]
    assert only(statuses(table(["Server", "Latency"], *rows), data), "contradicted") == {"7.42"}


TIMES = {"ash": 83.456, "elm": 131.912, "oak": 247.371}
SHAPES = {
    "pairs": {"d.json": {"times": [[name, time] for name, time in TIMES.items()]}},
    "histories": {"d.json": {name: {"time": [*range(300, 450), time]} for name, time in TIMES.items()}},
    "spreads": {"d.csv": csv("tool,time", [(name, f"{time} ± 1.2") for name, time in TIMES.items()])},
    "time": {f"{name}.txt": f"real\t{time // 60:.0f}m{time % 60:.3f}s\n" for name, time in TIMES.items()},
    "clock": {f"{name}.txt": f"Elapsed time: {time // 60:.0f}:{time % 60:05.2f}\n" for name, time in TIMES.items()},
}


@pytest.mark.parametrize("data", SHAPES.values(), ids=SHAPES)
def test_other_shapes_of_data(data):
    report = table(["Tool", "Final time (s)"], ["elm", 131.9], ["oak", 247.4], ["ash", 83.5])
    assert set(statuses(report, data).values()) == {"traced"}


PAIRS = {"ash": (0.8132, 0.6871), "elm": (0.6415, 0.9023), "oak": (0.7748, 0.7211), "yew": (0.5213, 0.8467)}


@pytest.mark.parametrize(
    ("heading", "scale", "formula"),
    [
        ("Abs. error", 1, lambda a, b: abs(a - b)),
        ("F1", 1, lambda a, b: 2 * a * b / (a + b)),
        ("Rate", 10000, lambda a, b: a / (a + b)),
    ],
)
def test_more_computed_columns(heading, scale, formula):
    values = {name: [round(one * scale, 4) for one in pair] for name, pair in PAIRS.items()}
    rows = [[name, f"{a:g}", f"{b:g}", f"{formula(a, b):.4f}"] for name, (a, b) in values.items()]
    data = {"d.csv": csv("tool,left,right", [(name, *pair) for name, pair in values.items()])}
    assert set(statuses(table(["Tool", "Left", "Right", heading], *rows), data).values()) == {"traced"}


def test_a_margin_may_come_from_students_t():
    data = {"d.json": {name: [time - 2 * at, time, time + 2 * at] for at, (name, time) in enumerate(TIMES.items(), 1)}}
    report = table(["Tool", "Time"], ["ash", "83.46 ± 4.97"], ["elm", "131.91 ± 9.94"], ["oak", "247.37 ± 14.90"])
    assert set(statuses(report, data).values()) == {"traced"}


def test_the_ends_of_an_interval_beside_a_mean():
    data = {"d.json": {name: [time - 2 * at, time, time + 2 * at] for at, (name, time) in enumerate(TIMES.items(), 1)}}
    rows = [["ash", "83.5 [81.2, 85.7]"], ["elm", "131.9 [127.4, 136.4]"], ["oak", "247.4 [240.6, 254.2]"]]
    assert set(statuses(table(["Tool", "Time"], *rows), data).values()) == {"traced"}


def test_each_quantity_may_be_compared_in_its_own_way():
    data = {
        "before.json": {"latency_ms": 81.37, "rps": 1204, "mem_mb": 512.3},
        "after.json": {"latency_ms": 42.12, "rps": 2911, "mem_mb": 377.1},
    }
    rows = [["Latency", "81.4 ms", "42.1 ms", "48% lower"], ["Throughput", 1204, 2911, "2.4×"]]
    report = table(["Metric", "Before", "After", "Change"], *rows, ["Memory", "512 MB", "377 MB", "-135 MB"])
    assert set(statuses(report, data).values()) == {"traced"}


def test_a_ratio_after_the_name_of_the_winner_is_held_to_its_column():
    data = {"d.csv": csv("job,left,right", [(name, *pair) for name, pair in PAIRS.items()])}
    rows = [
        [name, a, b, f"{'left' if a < b else 'right'} ({max(a / b, b / a):.2f}x)"] for name, (a, b) in PAIRS.items()
    ]
    report = table(["Job", "Left", "Right", "Winner"], *rows).replace("1.41x", "1.71x")
    found = statuses(report, data)
    assert (only(found, "contradicted"), only(found, "untraced")) == ({"1.71"}, set())


SCORES = {"ash": (0.8132, 0.6871, 0.7519), "elm": (0.6415, 0.9023, 0.5877), "oak": (0.7748, 0.7211, 0.9104)}
SETS = ("news", "books", "code")
SPREAD_OUT = {
    "files": {f"{one}/r.json": {k: {"auc": v[at]} for k, v in SCORES.items()} for at, one in enumerate(SETS)},
    "objects": {"r.json": {k: {one: {"auc": v[at]} for at, one in enumerate(SETS)} for k, v in SCORES.items()}},
    "fields": {"r.csv": csv("method," + ",".join(SETS), [(k, *v) for k, v in SCORES.items()])},
}


@pytest.mark.parametrize("data", SPREAD_OUT.values(), ids=SPREAD_OUT)
def test_a_mean_over_what_the_table_does_not_show(data):
    report = table(["Method", "Mean AUC"], *([name, f"{sum(scores) / 3:.3f}"] for name, scores in SCORES.items()))
    assert set(statuses(report, data).values()) == {"traced"}
    assert statuses(report.replace("0.711", "0.741"), data)["0.741"] != "traced"


def test_a_column_may_be_rounded_to_three_digits():
    data = {"d.json": {"ash": {"rps": 9061.7}, "elm": {"rps": 145212.3}, "oak": {"rps": 12334.9}}}
    report = table(["Tool", "req/s"], ["ash", "9,060"], ["elm", "145,000"], ["oak", "12,300"])
    assert set(statuses(report, data).values()) == {"traced"}


def test_a_column_of_ones_is_the_baseline():
    data = {"d.csv": csv("job,left,right", [(name, *pair) for name, pair in PAIRS.items()])}
    rows = [[name, f"{a} (1.00x)", f"{b} ({b / a:.2f}x)"] for name, (a, b) in PAIRS.items()]
    assert set(statuses(table(["Job", "Left", "Right"], *rows), data).values()) == {"traced"}


def test_a_ratio_in_brackets_is_turned_by_its_word():
    pairs = PAIRS | {"oak": (0.7748, 0.9211), "fir": (0.31, 0.9137)}
    data = {"d.csv": csv("job,left,right", [(name, *pair) for name, pair in pairs.items()])}
    rows = [[k, a, f"{b} ({max(a / b, b / a):.2f}x {'slower' if b > a else 'faster'})"] for k, (a, b) in pairs.items()]
    assert set(statuses(table(["Job", "Left", "Right"], *rows), data).values()) == {"traced"}
