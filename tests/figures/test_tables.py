"""Tables aligned as wholes, and their computed rows and columns."""

import pytest
from support.figures import status_of, statuses, table, trace_text

from relcon.figures.layouts import expression_at

TIMES = {"ash": (0.41262, 1.8403), "elm": (0.37714, 1.5151), "oak": (0.29841, 1.2037), "yew": (0.9, 0.7)}
LAYOUTS = {
    "rows": {"d.csv": "tool,cold_s,warm_s\n" + "".join(f"{k},{a},{b}\n" for k, (a, b) in TIMES.items())},
    "nested": {"d.json": {mode: {k: v[at] for k, v in TIMES.items()} for at, mode in enumerate(("cold", "warm"))}},
    "long": {
        "d.json": [
            {"name": f"{k}_{m}", "seconds": v[i]} for k, v in TIMES.items() for i, m in enumerate(("cold", "warm"))
        ]
    },
    "files": {f"{k}.json": {"cold": a, "warm": b} for k, (a, b) in TIMES.items()},
    "samples": {"d.json": {k: {"cold": [a - 0.1, a + 0.1], "warm": [b - 0.2, b + 0.2]} for k, (a, b) in TIMES.items()}},
}
ROWS = [["Tool", "Cold (ms)", "Warm (ms)"], ["ash", 412.6, 1840], ["elm", 377.1, 1515], ["oak", 298.4, 1204]]


def changed(**cells):
    return [[cells.get(f"was_{str(cell).replace('.', '_')}", cell) for cell in row] for row in ROWS]


@pytest.mark.parametrize("turn", [list, lambda rows: list(zip(*rows, strict=True))], ids=["upright", "transposed"])
@pytest.mark.parametrize("data", LAYOUTS.values(), ids=LAYOUTS)
def test_one_wrong_cell_is_contradicted_however_the_data_lies(data, turn):
    traces = trace_text(table(*turn(changed(was_377_1=391.5))), data).traces
    assert [(t.figure.text, float(t.tie.expected)) for t in traces if status_of(t) != "traced"] == [("391.5", 377.14)]
    assert sum(status_of(trace) == "contradicted" for trace in traces) == 1


@pytest.mark.parametrize("data", LAYOUTS.values(), ids=LAYOUTS)
def test_swapped_row_names_are_contradicted(data):
    found = statuses(table(*changed(was_ash="oak", was_oak="ash")), data)
    assert {text for text, status in found.items() if status == "contradicted"} == {"412.6", "1840", "298.4", "1204"}


def test_swapped_headings_are_not_traced():
    assert "traced" not in statuses(table(["Tool", "Warm (ms)", "Cold (ms)"], *ROWS[1:]), LAYOUTS["rows"]).values()


def test_a_table_in_another_language_aligns_by_its_values():
    rows = [["工具", "冷", "热"], ["甲", 412.6, 1840], ["乙", 377.1, 1717], ["丙", 298.4, 1204]]
    assert statuses(table(*rows), LAYOUTS["rows"]) == {
        **dict.fromkeys(("412.6", "1840", "377.1", "298.4", "1204"), "traced"),
        "1717": "contradicted",
    }


def test_a_row_from_elsewhere_is_untraced_and_a_cut_off_digit_is_imprecise():
    found = statuses(table(*changed(was_1204=1203), ["fir (published)", 512.5, 1999]), LAYOUTS["rows"])
    assert (found["512.5"], found["1999"], found["1203"]) == ("untraced", "untraced", "imprecise")


def test_computed_columns_and_totals_must_close():
    extra = [["Speed-up"], ["1.00×"], ["1.09×"], ["1.58×"], ["0.46×"]]
    rows = [row + more for row, more in zip([*ROWS, ["yew", "900.0", 700]], extra, strict=True)]
    found = statuses(table(*rows, ["Total", 1988.2, 5559, ""]), LAYOUTS["rows"])
    assert {text for text, status in found.items() if status != "traced"} == {"1.58", "5559"}
    assert found["1.58"] == found["5559"] == "contradicted"


@pytest.mark.parametrize("data", LAYOUTS.values(), ids=LAYOUTS)
def test_a_layout_gives_each_cell_its_expression_again(data):
    tracing = trace_text(table(*ROWS), data)
    [aligned] = tracing.tables
    assert [expression_at(aligned.layout, t.figure.cell) for t in tracing.traces] == [
        trace.tie.expression for trace in tracing.traces
    ]


def test_rows_left_out_are_counted():
    assert trace_text(table(*ROWS), LAYOUTS["rows"]).tables[0].rows_left_out == 1


def test_a_copy_of_the_table_in_a_log_does_not_vouch_for_it():
    rows = [["parse", "12.43", "210.5"], ["index", "84.92", "377.1"], ["query", "3.21", "98.4"]]
    report = table(["Name", "Median (ms)", "Peak (MB)"], *rows)
    runs = "name,median_ms,peak_mb\nparse,12.431,210.52\nindex,48.917,377.14\nquery,3.2068,98.441\n"
    assert statuses(report, {"runs.csv": runs, "findings.txt": report})["84.92"] == "contradicted"


def rerun(column, factors):
    """The table as it was before one column was measured again."""
    return [
        ROWS[0],
        *(
            [*row[:column], round(row[column] * by, 1), *row[column + 1 :]]
            for row, by in zip(ROWS[1:], factors, strict=True)
        ),
    ]


@pytest.mark.parametrize("turn", [list, lambda rows: list(zip(*rows, strict=True))], ids=["column", "row"])
@pytest.mark.parametrize("data", LAYOUTS.values(), ids=LAYOUTS)
def test_a_whole_stale_line_is_contradicted(data, turn):
    traces = trace_text(table(*turn(rerun(2, (1.13, 0.82, 1.21)))), data).traces
    wrong = [float(trace.tie.expected) for trace in traces if status_of(trace) == "contradicted"]
    assert wrong == pytest.approx([1840.3, 1515.1, 1203.7])


@pytest.mark.parametrize(
    ("heading", "factors"),
    [
        ("Warm, published (ms)", (1.13, 0.82, 1.21)),
        ("Hot (ms)", (1.13, 0.82, 1.21)),
        ("Warm (ms)", (1.5, 1.5, 1.5)),
        ("Warm (ms)", (6, 9, 4)),
    ],
    ids=["qualified", "another name", "another scale", "another size"],
)
def test_a_line_that_may_show_something_else_is_untraced(heading, factors):
    rows = rerun(2, factors)
    found = statuses(table([*rows[0][:2], heading], *rows[1:]), LAYOUTS["rows"])
    assert sorted(found.values()) == ["traced"] * 3 + ["untraced"] * 3


def test_a_row_with_no_data_is_not_blamed_for_resembling_its_neighbour():
    found = statuses(table(*ROWS, ["pine", 298.9, 7000]), LAYOUTS["rows"])
    assert found["298.9"] == "untraced"


def test_a_median_is_not_blamed_on_a_maximum():
    data = {"d.csv": "tool,calls,max_ms\nash,4126,18.43\nelm,3771,15.15\noak,2984,12.37\n"}
    rows = [["ash", 4126, 18.13], ["elm", 3771, 15.15], ["oak", 2984, 12.37]]
    assert statuses(table(["Tool", "Calls", "Max (ms)"], *rows), data)["18.13"] == "contradicted"
    assert statuses(table(["Tool", "Calls", "Median (ms)"], *rows), data)["18.13"] == "untraced"


def test_a_column_of_section_numbers_holds_no_figures():
    rows = [["Rule", "Section", "Cost"], ["ash", "1.2", "4.5"], ["elm", "3.1", "6.5"]]
    assert list(statuses(table(*rows), LAYOUTS["rows"])) == ["4.5", "6.5"]


@pytest.mark.parametrize("name", ["site-hei", "site-height"])
def test_a_heading_that_names_its_column_does_not_also_name_a_row(name):
    names = ["site-a", "site-b", "site-c", "site-d", "site-i", name]
    rows = [["site", "height", "width"], *([one, 112.5 + 7.25 * at, 47.25 + at] for at, one in enumerate(names))]
    data = {"sites.csv": "".join(",".join(map(str, row)) + "\n" for row in rows)}
    assert set(statuses(table(*rows), data).values()) == {"traced"}


@pytest.mark.parametrize(
    ("above", "heading", "factor", "is_right"),
    [
        ("", "Weights (M)", 1e-6, True),
        ("", "Age (Myr)", 1e-6, True),
        ("", "Weights (10⁶)", 1e-6, True),
        ("## Weights (gzip, KiB)\n\n", "After", 1 / 1024, True),
        ("All are in kB.\n\n", "After", 1e-3, True),
        ("", "Weights (G)", 1e-6, False),
        ("", "Weights", 1e-6, False),
    ],
)
def test_a_column_may_be_in_a_unit_that_is_stated_loosely(above, heading, factor, is_right):
    sizes = {"ash": 24_436_917, "elm": 39_757_212, "oak": 27_351_804}
    report = above + table(["Tool", heading], *([name, f"{size * factor:.1f}"] for name, size in sizes.items()))
    found = statuses(report, {"d.json": {name: {"weights": size} for name, size in sizes.items()}})
    assert {status == "traced" for text, status in found.items() if "." in text} == {is_right}


def test_a_heading_that_is_a_size_is_no_unit_and_bits_are_an_eighth():
    data = {
        "d.json": {
            name: {"4096": {"bits_per_second": 8e9 * a}, "64": {"bits_per_second": 8e9 * b}}
            for name, (a, b) in TIMES.items()
        }
    }
    report = "Speed in MB/s:\n\n" + table(["Tool", "4 KiB", "64 B"], *ROWS[1:])
    assert [statuses(report, data)[str(cell)] for row in ROWS[1:] for cell in row[1:]] == ["traced"] * 6


def test_lists_in_one_order_align_under_other_names():
    names = {"cold": ["ash -q", "elm -q", "zoak"], "warm": ["ash", "elm --all", "oak"]}
    data = {
        f"{mode}.json": [
            {"command": command, "mean_s": times[at]} for command, times in zip(commands, TIMES.values(), strict=False)
        ]
        for at, (mode, commands) in enumerate(names.items())
    }
    assert statuses(table(*changed(was_298_4=238.4)), data)["238.4"] == "contradicted"


def test_the_count_under_n_and_percent_is_no_percentage():
    data = {"d.json": {"ward": {"n": 210, "women": 143, "smokers": 86, "diabetic": 62}}}
    rows = [["Women, n (%)", "143 (68.1)"], ["Smokers, n (%)", "86 (41.0)"], ["Diabetic, n (%)", "62 (29.5)"]]
    assert set(statuses(table(["", "Ward"], *rows), data).values()) == {"traced"}


@pytest.mark.parametrize(("label", "status"), [("yew", False), ("yew (spring)", True)])
def test_a_row_is_not_taken_from_another_run_unless_it_says_so(label, status):
    earlier = {"yew": {"cold": 0.71236, "warm": 1.9184}}
    data = {"autumn.json": {k: {"cold": a, "warm": b} for k, (a, b) in TIMES.items()}, "spring.json": earlier}
    found = statuses(table(*ROWS, [label, 712.4, 1918]), data)
    assert [found[text] == "traced" for text in ("712.4", "1918", "412.6")] == [status, status, True]


def test_a_wrong_cell_with_a_separator_is_read_as_its_column_is():
    rows = [[name, f"{warm + 40 * (name == 'elm'):,}"] for name, _, warm in ROWS[1:]]
    assert statuses(table(["Tool", "Warm (ms)"], *rows), LAYOUTS["rows"])["1,555"] == "contradicted"


def test_the_one_row_that_the_data_holds_is_held_to_it():
    rows = [["Earlier work", 88.1, 82.4, 0.931], ["Ours", 93.7, 81.2, 0.968]]
    found = statuses(
        table(["Method", "Recall", "F1", "AUC"], *rows), {"d.json": {"recall": 0.93718, "f1": 0.87204, "auc": 0.96833}}
    )
    assert [found[text] for text in ("82.4", "93.7", "81.2")] == ["untraced", "traced", "contradicted"]
