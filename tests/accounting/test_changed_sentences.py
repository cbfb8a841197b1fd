"""Pins and `--fix` when a sentence changes its subject, or new data turns it round."""

import pytest
from support.accounts import entries, figures, replace, written

import relcon

DATA = """\
library,workload,median_ms,p99_ms
ujson,encode,27.61,41.35
ujson,decode,16.48,24.76
stdlib,encode,58.92,77.48
stdlib,decode,31.75,46.13
"""
SOURCE = "r.csv#/library=stdlib&workload=decode/p99_ms"
SENTENCE = "The p99 of stdlib on decode is 46.1 ms.\n"


def pinned(folder, text, before="on decode is"):
    pin = entries(f'{{document: r.md, before: "{before}", source: "{SOURCE}"}}')
    return written(folder, {"r.md": text, "r.csv": DATA, "figures.yaml": pin})


def unmatched(folder):
    return [one.message for one in relcon.check(folder).findings if one.code == "RELEASE_BINDING_UNMATCHED"]


@pytest.mark.parametrize(
    ("text", "before", "name"),
    [
        ("The p99 of ujson on decode is 46.1 ms.", "on decode is", "ujson"),
        ("The p99 of ujson on decode is 24.8 ms.", "on decode is", "ujson"),
        ("The median of stdlib on decode is 46.1 ms.", "on decode is", "median_ms"),
        ("On encode, the p99 of stdlib is 46.1 ms.", "stdlib is", "encode"),
        ("The p99 of stdlib is high, but the p99 of ujson on decode is 24.8 ms.", "on decode is", "ujson"),
    ],
)
def test_a_pin_does_not_claim_a_figure_of_another_name(tmp_path, text, before, name):
    folder = pinned(tmp_path, text, before)
    (message,) = unmatched(folder)
    assert f"is said of `{name}`" in message
    relcon.trace(folder, fix=True)
    assert (folder / "r.md").read_text() == text


@pytest.mark.parametrize(
    ("text", "before"),
    [
        ("As we feared, the tail of stdlib on decode is 40.0 ms.", "on decode is"),
        ("Unlike ujson, stdlib has a p99 that on decode is 40.0 ms.", "on decode is"),
        ("Its p99 on decode is 40.0 ms, while ujson does better.", "on decode is"),
        ("The rival of ujson on decode is 40.0 ms.", "ujson on decode is"),
    ],
)
def test_a_pin_survives_other_edits_and_a_name_that_it_quotes(tmp_path, text, before):
    folder = pinned(tmp_path, text, before)
    relcon.trace(folder, fix=True)
    assert ((folder / "r.md").read_text(), unmatched(folder)) == (text.replace("40.0", "46.1"), [])


def test_write_replaces_the_pin_of_a_sentence_that_was_rightly_changed(tmp_path):
    folder = pinned(tmp_path, "The p99 of ujson on decode is 24.8 ms.")
    relcon.trace(folder, write=True)
    assert relcon.check(folder).conforms
    assert "library=ujson" in (folder / "figures.yaml").read_text()


@pytest.mark.parametrize(("old", "new"), [("p99", "p95"), ("stdlib", "orjson")])
def test_a_new_pin_quotes_the_names_of_its_source(tmp_path, old, new):
    folder = written(tmp_path, {"r.md": SENTENCE, "r.csv": DATA})
    relcon.trace(folder, write=True)
    replace(folder / "r.md", "The", "News first. In short, the")
    replace(folder / "r.csv", "46.13", "52.77")
    relcon.trace(folder, fix=True)
    assert figures(folder, "traced") == ["52.8"]
    replace(folder / "r.md", old, new)
    (message,) = unmatched(folder)
    assert 'before "p99 of stdlib on decode is"' in message


def test_a_pin_notices_another_currency(tmp_path):
    pin = entries('{document: r.md, before: "cost $", source: d.json#/x}')
    folder = written(tmp_path, {"r.md": "It cost €232.", "d.json": {"x": 232}, "figures.yaml": pin})
    (message,) = unmatched(folder)
    assert "is in €, and the entry has $" in message


@pytest.mark.parametrize(
    ("text", "a", "b", "is_mended"),
    [
        ("Sales grew from ${} million in Q2 to ${} million in Q3.", 1.36e6, 1.22e6, False),
        ("Sales grew from ${} million in Q2 to ${} million in Q3.", 1.95e6, 1.81e6, False),
        ("Sales grew from ${} million in Q2 to ${} million in Q3.", 1.81e6, 1.95e6, True),
        ("Sales fell from ${} million in Q2 to ${} million in Q3.", 1.36e6, 1.22e6, True),
        ("Sales went from ${} million in Q2 to ${} million in Q3.", 1.36e6, 1.22e6, True),
        ("Latency was {} ms, down from {} ms.", 1.36, 1.22, False),
        ("Latency was {} ms, down from {} ms.", 1.11, 1.22, True),
        ("Ours has a lower error ({}% vs. {}%).", 1.93, 1.72, False),
        ("Latency improved by {} ms to {} ms.", 1.93, 1.72, True),
    ],
)
def test_fix_does_not_reverse_two_figures_against_their_words(tmp_path, text, a, b, is_mended):
    pins = entries(*(f"{{document: r.md, occurrence: {n} of 2, source: d.json#/x{n}}}" for n in (1, 2)))
    old, new = text.format("1.36", "1.72"), text.format(*(f"{one / (1e6 if one > 9 else 1):.2f}" for one in (a, b)))
    folder = written(tmp_path, {"r.md": old, "d.json": {"x1": a, "x2": b}, "figures.yaml": pins})
    changes = relcon.trace(folder, fix=True)["changes"]
    assert (folder / "r.md").read_text() == (new if is_mended else old)
    assert all("reverse" in change for change in changes) != is_mended


@pytest.mark.parametrize(
    ("column", "value", "said"),
    [("Profit", -310, "(233) -> (310)"), ("Net", 121, "(233) -> 121"), ("Profit", 121, "sign has changed")],
)
def test_fix_reads_brackets_as_a_sign(tmp_path, column, value, said):
    text = f"| Region | {column} ($) |\n|---|--:|\n| EMEA | (233) |\n| APAC | 1,621 |\n"
    pin = entries(f'{{document: r.md, row: EMEA, column: "{column} ($)", source: d.json#/x}}')
    folder = written(tmp_path, {"r.md": text, "d.json": {"x": value}, "figures.yaml": pin})
    (change,) = relcon.trace(folder, fix=True)["changes"]
    assert said in change
