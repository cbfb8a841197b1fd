"""A ledger that is read in parts gives what a plain loop gives, and what it gives when it is held whole."""

import csv
import io
import random
import tracemalloc
from decimal import Decimal, localcontext

import pytest

import relcon
from relcon.documents.ledger import blocks
from relcon.facts.figure_rules import FigureRules
from relcon.facts.release import Cell, Tally, Value
from relcon.figures import sources
from relcon.model.limits import LIMITS
from relcon.model.values import EXACT
from relcon.release import columns, contents, hashing
from relcon.release.inventory import Inventory

AT = "2027-01-01T00:00:00Z"
TOKEN = "ghp_" + "aB3dE5gH7j" * 3 + "K9mN1p"


@pytest.fixture
def in_parts(monkeypatch):
    """Checks a bundle as if a few hundred bytes and a few rows were very many."""

    def check(folder, block=300, cells_kept=LIMITS.cells_kept, **options):
        with monkeypatch.context() as patch:
            patch.setattr(hashing, "_SMALL", 16)
            patch.setattr(hashing, "_FIRST_READ", 16)
            patch.setattr(contents, "LONG_CSV", 16)
            patch.setattr(blocks, "FIRST_BLOCK", 400)
            patch.setattr(blocks, "BLOCK", block)
            patch.setattr(columns, "LIMITS", LIMITS._replace(cells_kept=cells_kept))
            return relcon.check(folder, at=AT, **options)

    return check


@pytest.fixture
def ledger(bundle):
    def write(content, values=None, **policy):
        values = {name: {"from": "l", **keys} for name, keys in (values or {"v": {"sum": "amount"}}).items()}
        artifacts = [{"id": "l", "type": "ledger", "path": "l.csv"}]
        return bundle({"l.csv": content}, artifacts=artifacts, policy={"values": values, **policy})

    return write


def results(report):
    rules = FigureRules(report.graph)
    known = (value for value in Value.all(report.graph) if rules.is_known(value))
    return {value.id: (rules.numerator(value), rules.denominator(value)) for value in known}


def outcome(report):
    findings = [(one.predicate, one.location, one.message, one.excerpt) for one in report.findings]
    return results(report), findings, list(map(str, report.coverage.gaps)), report.coverage.checked, report.digest


def faults_of(report):
    return [(one.predicate, one.location.line) for one in report.findings]


def rows_of(count, start=0):
    chance = random.Random(start)
    return "".join(f"item{row},{chance.randrange(10**8, 10**9)}.25\n" for row in range(start, start + count))


WRITINGS = {
    "plain": lambda number: f"{number:f}",
    "grouped": lambda number: f"{number:,f}",
    "money": lambda number: f"(${number.copy_abs():,f})" if number < 0 else f"${number:,f}",
    "comma": lambda number: f"{number:,f}".translate(str.maketrans(",.", ".,")),
    "spaced": lambda number: f" {number:,f} kg".replace(",", "\u202f").replace("-", "−"),
    "exponent": lambda number: f"{number:e}" if number % 7 == 0 else f"{number:f}",
}
NAMES = ["bolt", "nut, small", 'the "big" one', "two\nlines", "螺丝", "é", "5' pipe"]


def random_number(chance, size, places):
    return EXACT.scaleb(Decimal(chance.randint(-(10**size) // 5, 10**size)), -chance.choice(places))


def saved(chance, rows, delimiter):
    """As one of several programs would write them."""
    text, ending = io.StringIO(), chance.choice(["\n", "\r\n", "\r"])
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator="\n")
    writer.writerows([["Stock of March"], []][: chance.randrange(3)])
    for index, row in enumerate(rows):
        writer.writerow(row)
        if index > 1 and chance.random() < 0.03:
            writer.writerow(chance.choice([[], [""] * len(row), [" "] * len(row), rows[0]]))
    text = text.getvalue().replace("\n", ending).removesuffix(ending * chance.randrange(2))
    return text.encode(chance.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))


@pytest.mark.long
@pytest.mark.parametrize("seed", range(30))
def test_every_way_of_saving_gives_what_a_plain_loop_gives(seed, ledger, in_parts):
    chance = random.Random(seed)
    style, size = list(WRITINGS)[seed % len(WRITINGS)], chance.choice([3, 7, 17, 18, 30])
    places, names = chance.choice([[2], [0, 1, 2], [1, 2, 3, 4, 15]]), NAMES[: chance.choice([1, 7])]
    truth = io.StringIO()
    csv.writer(truth).writerows(
        [
            chance.choice(names),
            chance.choice(["north", "south"]),
            chance.randint(1, 99),
            "" if row > 3 and chance.random() < 0.05 else random_number(chance, size, places if row > 3 else [2]),
        ]
        for row in range(150)
    )
    records = list(csv.reader(io.StringIO(truth.getvalue())))
    with localcontext(EXACT):
        filled = [(region, Decimal(share) / 100, Decimal(amount)) for _, region, share, amount in records if amount]
        amounts = [amount for _, _, amount in filled]
        expected = {
            "sum": (sum(amounts), 1),
            "mean": (sum(amounts), len(records)),
            "min": (min(amounts), 1),
            "max": (max(amounts), 1),
            "count": (len(amounts), 1),
            "weighted": (sum(share * amount for _, share, amount in filled), sum(share for _, share, _ in filled)),
            "north": (sum(amount for region, _, amount in filled if region == "north"), 1),
        }
        shown = [
            [name, region, f"{share}%", WRITINGS[style](Decimal(amount)) if amount else chance.choice(["", "N/A"])]
            for name, region, share, amount in records
        ]
    delimiter = ";" if style == "comma" else chance.choice(",;\t|")
    values = {way: {way: "amount", "empty": "skip"} for way in ("sum", "min", "max", "count")} | {
        "mean": {"mean": "amount", "empty": "zero"},
        "weighted": {"mean": "amount", "weight": "share", "empty": "skip"},
        "north": {"sum": "amount", "row": "North", "empty": "skip"},
    }
    folder = ledger(saved(chance, [["item", "region", "share", "amount"], *shown], delimiter), values)
    whole = relcon.check(folder, at=AT)
    assert results(whole) == expected
    assert outcome(in_parts(folder, block=chance.choice([200, 1500]))) == outcome(whole)
    tallied = in_parts(folder, block=1500, cells_kept=10)
    assert outcome(tallied) == outcome(whole)
    assert len(Tally.all(tallied.graph)) == len(values)


ODD_ROWS = [
    *("Subtotal,{sum}", "North total,{sum}", ",{sum}", "west,{sum}", "west,{all}", "Overall,{all}", "All,7"),
    *("x,", "x,lost", "x", "x,7,", "x,7,8", '5" disk,7', 'x, "7"', '"x"y,7', '"x,7', "x,0", "x,-0.00", "x,-40"),
    *("x,1e3", "x,10²", "x,12²", "x,1½", "x,7 / 10", "x,7 kg", "x,3 M", 'x,"1,234"', 'x,"0,123"', "x,2024-01-02"),
    *("key,7", f"{TOKEN},7", "x,#UNCALCULATED", "x,7\u200b1", "x,\udcff"),
]


@pytest.mark.parametrize("seed", range(len(ODD_ROWS)))
def test_odd_rows_are_judged_alike_in_parts_and_whole(seed, ledger, in_parts):
    chance = random.Random(seed)
    odd, rows, group, everything = [ODD_ROWS[seed], chance.choice(ODD_ROWS[:7])][: 1 + seed % 2], [], [], []
    for row in range(200):
        group.append(chance.randrange(1, 10 ** (1 + seed % 4)))
        everything.append(group[-1])
        rows.append(f"item{row},{group[-1]}")
        if row > 40 and (chance.random() < 0.02 or row == 199):
            rows.append(chance.choice(odd).format(sum=sum(group), all=sum(everything)))
            group = []
    values = {
        "v": {"sum": "amount"},
        "skipping": {"mean": "amount", "totals": "skip", "last_row": "total", "empty": "missing"},
        "one": {"row": "item150", "column": "amount"},
        "names": {"count": "item", "totals": "skip"},
        "key": {"row": "key", "column": "amount"},
    }
    folder = ledger("\n".join(["item,amount", *rows, ""]).encode(errors="surrogateescape"), values)
    assert outcome(in_parts(folder)) == outcome(relcon.check(folder, at=AT))


@pytest.mark.parametrize(("odd", "is_held"), [("x,", False), ("x,(1.5)", False), ("x,300 ms", True), ("x,lost", True)])
def test_an_address_sums_a_column_up_without_holding_it(odd, is_held, bundle, in_parts, monkeypatch):
    def folder_of(*functions):
        values = {name: {"expression": f"{name}([l.csv#/*/amount]) / count([l.csv#/*])"} for name in functions}
        files = {"l.csv": f"item,amount\n{rows_of(60)}{odd}\n{rows_of(60, 60)}"}
        return bundle(files, artifacts=[{"id": "l", "type": "ledger", "path": "l.csv"}], policy={"values": values})

    opened, document = [], contents.Reader.document
    monkeypatch.setattr(contents.Reader, "document", lambda *arguments: opened.append(1) or document(*arguments))
    folder = folder_of("sum", "mean", "min", "max", "count")
    found = outcome(in_parts(folder))
    assert bool(opened) == is_held
    assert found == outcome(relcon.check(folder, at=AT))
    assert len(found[0]) == (1 if odd == "x,lost" else 5)
    folder = folder_of("median")
    assert outcome(in_parts(folder)) == outcome(relcon.check(folder, at=AT))


@pytest.mark.parametrize("name", ["Total", "", "Company"])
@pytest.mark.parametrize("function", ["sum", "mean", "max", "count"])
def test_a_pinned_address_leaves_out_the_total_of_a_long_file(name, function, bundle, in_parts, monkeypatch):
    rows = rows_of(120)
    amounts = [Decimal(row.partition(",")[2]) for row in rows.split()]
    right = {"sum": sum(amounts), "mean": sum(amounts) / 120, "max": max(amounts), "count": 120}[function]
    pin = f"{{document: r.md, before: It is, source: '{function}([l.csv#/*/amount])'}}"
    files = {
        "l.csv": f"item,amount\n{rows}\n{name},{sum(amounts)}\n",
        "r.md": f"It is {right:.2f} today.",
        "figures.yaml": f"{{relcon: 1, figures: [{pin}]}}",
    }
    folder = bundle(
        files,
        artifacts=[
            {"id": "l", "type": "ledger", "path": "l.csv"},
            {"id": "r", "type": "report", "path": "r.md"},
            {"id": "f", "type": "asset", "path": "."},
        ],
    )
    assert relcon.check(folder, at=AT).findings == in_parts(folder).findings == []


@pytest.mark.parametrize("keys", [{}, {"except": ["item3", "item120"]}, {"rows": "all"}])
def test_a_shown_table_finds_its_rows_in_any_part(keys, bundle, in_parts, monkeypatch):
    data = [f"{'' if row % 40 else f'Shop {row // 40}'},item{row % 150},{row * 7}.5" for row in range(200)]
    data.append("Shop 3,item130,8")
    shown = ["Shop 3|item130|910.5", "Shop 0|item2|14.5", "Shop 3|item130|9", "Shop 4|item40|1330.5", "Shop 9|item1|1"]
    folder = bundle(
        {"l.csv": "\n".join(["shop,item,amount", *data]), "r.md": "\n".join(["shop|item|amount", "-|-|-", *shown])},
        artifacts=[
            {"id": "l", "type": "ledger", "path": "l.csv"},
            {"id": "r", "type": "report", "path": "r.md", "shows": [{"table": "l", **keys}]},
        ],
    )
    monkeypatch.setattr(sources, "SEARCHED_FILE_BYTES", 0)
    whole = relcon.check(folder, at=AT)
    assert {("shown_cell_is_in_the_data", 5), ("shown_row_is_in_the_data", 7)} <= set(faults_of(whole))
    parts = in_parts(folder)
    assert outcome(parts) == outcome(whole)
    assert [one.witness for one in parts.findings] == [one.witness for one in whole.findings]


def test_faults_deep_in_a_long_ledger_have_their_lines(ledger):
    head, tail = "item,amount\n" + rows_of(55_000), rows_of(3_000, 55_000)
    folder = ledger(
        f"{head}Subtotal,1\nx,lost\nitem7,2\n{TOKEN},3\n{tail}",
        {"v": {"sum": "amount"}, "one": {"row": "item7", "column": "amount"}},
    )
    report = relcon.check(folder)
    assert sorted(line for _, line in faults_of(report)) == [55_002, 55_003, 55_004, 55_005]
    assert {one.excerpt for one in report.findings} == {"Subtotal,1", "x,lost", "item7,2", "[CREDENTIAL],3"}
    assert len(Cell.all(report.graph)) < 10
    assert report.coverage.checked["cells"] == 58_004


def test_memory_does_not_grow_with_a_ledger(ledger, in_parts):
    def peak(rows):
        folder = ledger("item,amount\n" + rows_of(5000) * (rows // 5000))
        tracemalloc.start()
        try:
            assert in_parts(folder, block=2**17).conforms
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(10_000)
    assert peak(200_000) < 1.3 * peak(50_000)


def test_only_the_first_faulty_cells_are_listed_and_the_rest_are_counted(ledger, in_parts):
    report = in_parts(ledger("item,amount\n" + "a,1\nb,lost\n" * 100 + "c,\nd,1\n"), cells_kept=5)
    assert [line for _, line in faults_of(report)] == [3, 5, 7, 9, 11, 202]
    assert "101 cells of v hold no number" in str(report.coverage.gaps[0])


def test_a_password_column_is_followed_through_every_part(ledger, in_parts):
    folder = ledger("user,password,amount\n" + "ann,,1\n" * 9000 + "bob,vK7#qpLm92xz,1\n")
    assert [line for _, line in faults_of(in_parts(folder, block=20_000))] == [9002]


def test_terms_are_found_in_every_part(ledger, in_parts):
    domain = {"allow": ["food"], "vocabularies": {"food": ["bread"], "cells": ["cathode"]}}
    folder = ledger(f"item,amount\n{rows_of(100)}cathode,1\n", domain=domain)
    assert outcome(in_parts(folder)) == outcome(relcon.check(folder, at=AT))
    assert [line for _, line in faults_of(in_parts(folder))] == [102]


def test_a_quote_that_is_never_closed_is_named_without_reading_on(ledger, in_parts, monkeypatch):
    monkeypatch.setattr(blocks, "LIMITS", LIMITS._replace(row_bytes=1000))
    report = in_parts(ledger(f'item,amount\n{rows_of(50)}"open,1\n{rows_of(200)}'))
    assert faults_of(report) == [("value_is_readable", 52)]


def test_a_part_that_changes_after_it_was_hashed_is_not_used(ledger, in_parts, monkeypatch):
    folder = ledger("item,amount\n" + rows_of(100))
    digest_all = Inventory.digest_all

    def then_change(*arguments):
        found = digest_all(*arguments)
        (folder / "l.csv").write_text("item,amount\n" + rows_of(100)[:-2] + "6\n")
        return found

    monkeypatch.setattr(Inventory, "digest_all", then_change)
    report = in_parts(folder)
    assert not report.conforms
    assert "changed while it was being checked" in report.findings[0].message


def test_a_house_profile_that_judges_cells_gets_them_all(ledger, in_parts, tmp_path):
    (house := tmp_path / "house").mkdir()
    (house / "profile.rules").write_text(
        'profile "house" { version "1" extends "release" }\n'
        'rule no_refund: HOUSE_REFUND { "Refunds have their own ledger." for cell in Cell\n'
        "  where has cell.value require cell.number > 0 at cell }\n"
    )
    folder = ledger(f"item,amount\n{rows_of(60)}refund,-1\n{rows_of(60, 60)}")
    assert faults_of(in_parts(folder, cells_kept=5, profile=house)) == [("no_refund", 62)]


def test_the_export_of_a_tally_is_judged_as_its_bundle_is(bundle, tmp_path):
    rows = rows_of(1500)
    right = sum(Decimal(row[1]) for row in csv.reader(io.StringIO(rows)))
    for shown, failed in ((right, []), (right + 1, ["shown_value_is_recomputed"])):
        folder = bundle(
            {"l.csv": "item,amount\n" + rows, "r.md": f"Cost: {shown}\n"},
            artifacts=[
                {"id": "l", "type": "ledger", "path": "l.csv"},
                {"id": "r", "type": "report", "path": "r.md", "shows": [{"value": "v", "label": "Cost"}]},
            ],
            policy={"values": {"v": {"from": "l", "sum": "amount"}}},
        )
        relcon.write_export(relcon.check(folder), tmp_path / "out.trig")
        assert (tmp_path / "out.trig").read_text().count("rc:Cell") < 10
        assert [one.predicate for one in relcon.check(tmp_path / "out.trig").findings] == failed
