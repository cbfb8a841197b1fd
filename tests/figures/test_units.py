"""The units that keys state or suggest, and the conversions that they allow."""

import pytest
from support.figures import statuses, table

STORED = {"ash": 124007.14, "elm": 88312.55, "oak": 97178.84}


def report(heading, factor):
    return table(["Site", heading], *([name, f"{value * factor:.2f}"] for name, value in STORED.items()))


@pytest.mark.parametrize(
    ("key", "heading", "factor"),
    [
        ("co2_t", "CO₂ (kt)", 1e-3),
        ("load_mwh", "Load (GWh)", 1e-3),
        ("load_kwh", "Load (GWh)", 1e-6),
        ("peak_kw", "Peak (MW)", 1e-3),
        ("clock_mhz", "Clock (GHz)", 1e-3),
        ("decode_mbs", "Decode (GB/s)", 1e-3),
        ("decode_mib_s", "Decode (GiB/s)", 1 / 1024),
        ("delay_d", "Delay (h)", 24),
        ("delay_min", "Delay (h)", 1 / 60),
        ("price", "Price (¢/kWh)", 100),
        ("size", "Size (kB)", 1 / 1024),
        ("size", "Size (GB)", 1 / 1024),
        ("depth_nm", "Depth (Å)", 10),
    ],
)
def test_a_column_converts_from_the_unit_of_its_key(key, heading, factor):
    data = {"d.json": {name: {key: value} for name, value in STORED.items()}}
    assert set(statuses(report(heading, factor), data).values()) == {"traced"}


def test_an_outer_key_gives_its_unit_to_what_it_holds():
    assert set(statuses(report("Output (GWh)", 1e-6), {"d.json": {"output_kwh": STORED}}).values()) == {"traced"}


def test_a_unit_that_the_key_states_rules_other_scales_out():
    data = {"d.json": {name: {"load_kwh": value} for name, value in STORED.items()}}
    assert "traced" not in statuses(report("Load (GWh)", 1e-3), data).values()


@pytest.mark.parametrize("key", ["hit_m", "hit_bytes_ratio"])
def test_a_letter_or_the_unit_of_a_ratio_rules_nothing_out(key):
    assert statuses("The hit rate was 77.24%.", {"d.json": {key: 0.77241}}) == {"77.24": "traced"}


def test_a_sentence_converts_too():
    data = {"d.json": {"emissions_t": 124007.14, "price": 0.30512}}
    found = statuses("Emissions were 124.0 kt. The price was 30.5 ¢/kWh.", data)
    assert set(found.values()) == {"traced"}


@pytest.mark.parametrize(
    "text",
    [
        "Thousands of lines a second:\n\n" + report("Rate", 1e-3),
        report("Work (kcycles)", 1e-3),
        report("Time", 1e-3) + "\nLower is better; all in ms.\n",
        table(["", *STORED], ["Time, ms", *(f"{value / 1000:.2f}" for value in STORED.values())]),
    ],
)
def test_a_unit_may_be_stated_loosely(text):
    assert set(statuses(text, {"d.json": STORED}).values()) == {"traced"}


def test_the_unit_of_a_row_is_not_that_of_its_every_column():
    data = {"d.csv": "trait,mean,h2\nyield,6.4445,0.3942\nprotein,12.5834,0.5887\nheight,88.2615,0.8097\n"}
    rows = [["Yield", 6.44, 0.39], ["Protein (%)", 12.58, 0.59], ["Height", 88.3, 0.81]]
    assert set(statuses(table(["Trait", "Mean", "h2"], *rows), data).values()) == {"traced"}
