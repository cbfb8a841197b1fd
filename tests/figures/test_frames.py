"""A figure about something that the data does not hold is not wrong, and one in the wrong place is not right."""

import pytest
from support.figures import statuses, table

DEPOTS = {"d.csv": "depot,tonnes,fuel_cost\nLeeds,482.13,9127.45\nYork,318.77,6402.18\nHull,229.54,4816.73\n"}
TABLE = "| Depot | Tonnes |\n|---|---|\n| Leeds | 482.13 |\n| York | 358.77 |\n| Hull | 229.54 |\n"


@pytest.mark.parametrize(
    ("report", "status"),
    [
        ("York handled 358.77 tonnes.", "contradicted"),
        ("As expected, York handled 358.77 tonnes.", "contradicted"),
        ("York handled 358.77 tonnes, which will please the board.", "contradicted"),
        ("Leeds will grow, but York handled 358.77 tonnes.", "contradicted"),
        ("York will handle 358.77 tonnes.", "untraced"),
        ("We anticipate 358.77 tonnes at York.", "untraced"),
        ("York has a quota of 358.77 tonnes.", "untraced"),
        ("York handled 358.77 tonnes a decade ago.", "untraced"),
        ("York handled 358.77 tonnes in 2019.", "untraced"),
        ("The vendor claimed 358.77 tonnes for York.", "untraced"),
        ("With returns, York handled 358.77 tonnes.", "untraced"),
        ("York handled 358.77 tonnes with subcontractors.", "untraced"),
        ("Refrigerated vans carried York tonnes of 358.77.", "untraced"),
        ("Insured tonnes at York were 358.77.", "untraced"),
        ("York weighed its tonnes, a gross intake of 358.77.", "untraced"),
        ("York vans with a high fuel cost carried 358.77 tonnes.", "untraced"),
        ("Opening on Sundays takes York tonnes to 358.77.", "untraced"),
        ("Parcelwatch [7] puts York tonnes at 358.77.", "untraced"),
        ("York handled 318.77 tonnes. The gate scanner counted York tonnes as 358.77.", "untraced"),
        (f"# Depots\n\n## Volumes\n\n{TABLE}", "contradicted"),
        (f"# Results and outlook\n\n{TABLE}", "contradicted"),
        (f"# Depots\n\n## Projections\n\n{TABLE}", "untraced"),
    ],
)
def test_a_near_value_is_wrong_only_if_it_is_given_as_the_measured_one(report, status):
    assert statuses(report, DEPOTS)["358.77"] == status


def test_a_forecast_is_held_to_data_of_forecasts():
    data = {"d.csv": DEPOTS["d.csv"].replace("tonnes", "forecast_tonnes")}
    assert statuses("We forecast 358.77 tonnes for York.", data)["358.77"] == "contradicted"


@pytest.mark.parametrize(("part", "whole", "status"), [("1,742", "58,316", "traced"), ("58,316", "1,742", "untraced")])
def test_a_part_is_no_greater_than_its_whole(part, whole, status):
    data = {"d.json": {"late_parcels": 1742, "total_parcels": 58316}}
    assert statuses(f"{part} of {whole} parcels were late.", data)[part] == status


def test_a_row_number_is_no_source():
    rows = "".join(f"{at},{'ab'[at % 2]},{40 + at % 37}\n" for at in range(300))
    report = "| Trait | b (n = 157) |\n|---|---|\n| Age | 57.6 |\n"
    assert statuses(report, {"d.csv": "id,arm,age\n" + rows})["157"] != "traced"


def test_the_formula_of_a_row_does_not_hold_for_its_growth():
    data = {"d.csv": "item,before,after\nIncome,8412.5,9377.1\nWages,3190.2,3305.8\nRent,1207.4,1391.3\n"}
    rows = [("Income", 8412.5, 9377.1), ("Wages", 3190.2, 3305.8), ("Left", 5222.3, 6071.3), ("Rent", 1207.4, 1391.3)]
    report = table(("Item", "Before", "After", "Change"), *((*row, f"{row[2] / row[1] - 1:.1%}") for row in rows))
    found = statuses(report, data)
    assert found["6071.3"] == "traced"
    assert "contradicted" not in found.values()


@pytest.mark.parametrize(("shown", "status"), [("384.1", "traced"), ("684.1", "contradicted")])
def test_a_percentile_may_be_taken_by_rank(shown, status):
    rows = "".join(
        f"{desk},{base + at * 7.3:.1f}\n" for desk, base in (("a", 114), ("b", 231), ("c", 52)) for at in range(40)
    )
    cells = [("a", "256.4", shown), ("b", "373.4", "501.5"), ("c", "194.4", "322.5")]
    report = table(("Desk", "Mean wait", "p95 wait"), *cells)
    assert statuses(report, {"d.csv": "desk,wait\n" + rows})[shown] == status


@pytest.mark.parametrize(("shown", "is_right"), [("42.9", True), ("57.1", False)])
def test_a_column_of_yes_and_no_has_a_rate(shown, is_right):
    rows = "".join(f"{at},{'Yes' if at % 7 < 3 else 'No'},{at % 11}\n" for at in range(70))
    found = statuses(f"The renewed share is {shown}%.", {"d.csv": "id,renewed,seats\n" + rows})
    assert (found[shown] == "traced") == is_right


def test_a_value_under_the_name_of_another_field_is_not_traced():
    data = {
        "runs/2031-01-04/m.json": {"recall": 0.7719, "brier": 0.1846, "kappa": 0.6125},
        "runs/final/m.json": {"recall": 0.8034, "brier": 0.1592, "kappa": 0.6471},
    }
    rows = ("recall", 0.1592, 0.8034), ("kappa", 0.6471, 0.6125), ("brier", 0.1846, 0.7719)
    found = statuses(table(("Metric", "Previous", "Final"), *rows), data)
    assert "traced" not in (found["0.1592"], found["0.7719"])


def test_a_subtotal_is_not_blamed_on_the_row_above():
    days = [("Mon", 412.6, 903.1, 7120.4), ("Tue", 388.2, 871.9, 6636.7), ("Wed", 455.9, 940.3, 6152.3)]
    days += [("Thu", 431.7, 866.2, 5717.8), ("Fri", 397.4, 915.8, 5199.4), ("Sat", 468.3, 889.5, 4778.2)]
    data = {"d.csv": "day,received,shipped,stock\n" + "".join(",".join(map(str, day)) + "\n" for day in days)}
    rows = *days[:3], ("First half", 1256.7, 2715.3, 6152.3), *days[3:], ("Second half", 1297.4, 2671.5, 4778.2)
    assert "contradicted" not in statuses(table(("Day", "Received", "Shipped", "Stock"), *rows), data).values()
