"""Inputs that are easily taken for something else, beside the honest ones that resemble them."""

import io

import openpyxl
import pptx
import pytest
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Font, PatternFill
from pptx.enum.dml import MSO_THEME_COLOR

import relcon
from relcon.documents.document import LAYOUT
from relcon.documents.reader import read_document
from relcon.model.location import Location
from relcon.model.options import Options
from relcon.output.entry import Entry


def verdict(bundle, amounts, page, name="r.md", **keys):
    rows = "".join(f"item{index},{amount}\n" for index, amount in enumerate(amounts))
    folder = bundle(
        {"l.csv": "item,points\n" + rows, name: page + "\n"},
        artifacts=[
            {"id": "l", "type": "ledger", "path": "l.csv"},
            {"id": "r", "type": "report", "path": name, "shows": [{"value": "score", "label": "Score"}]},
        ],
        policy={"values": {"score": {"from": "l", "sum": "points", **keys}}},
    )
    return min((one.severity for one in relcon.check(folder).findings if "FIGURE" not in one.code), default="clean")


NEGATIVE = ["60-", "60-.", "$60-", "60−, as before", "**-**60", "**−**60", "*-*$60", "minus sixty"]
POSITIVE = ["60-point scale", "60-70", "60 - certified", "60- to 70", "60--good", "**60**", "- 60", "sixty", "Sechzig."]


@pytest.mark.parametrize("name", ["r.md", "r.txt"])
@pytest.mark.parametrize("written", NEGATIVE + POSITIVE)
def test_a_sign_is_kept_and_a_hyphen_is_none(bundle, written, name):
    right = -60 if written in NEGATIVE else 60
    assert verdict(bundle, [right], f"Score: {written}", name) == "clean"
    assert verdict(bundle, [-right], f"Score: {written}", name) == "error"


@pytest.mark.parametrize("written", ["60‰", "60 ‱", "60 bps", "60 ppm", "60 per mille", "60- certified"])
def test_what_may_change_a_number_is_a_doubt(bundle, written):
    assert verdict(bundle, [60], f"Score: {written}") == "warning"


def test_a_declared_part_is_no_doubt(bundle):
    assert verdict(bundle, [60], "Score: 60 bps", unit="bps") == "clean"


WRONG = [
    "Score: ninety",
    "Score: Sixty-one overall",
    "The score is nine.",
    "Score: sixty point five",
    "Score: a hundred",
]
WRONG += ["Score: quatre-vingt-dix", "Score: seven out of 100", "Score: sixty million"]
WRONG += ["Score: nine out of ten", "Score：九十", "Score: 九分。", "Score: 玖拾伍分，良好", "Score: 구십 점"]
HARMLESS = ["Score: one of the best", "Score: two reviewers agreed", "Score: due", "The score is twenty points higher."]
HARMLESS += ["Score: ten-point scale", "Score: sixty out of 100", "We score twelve criteria."]
HARMLESS += [
    "Score：六十分",
    "Score：一般",
    "Score：十分优秀",
    "Score：百度提供",
    "Score：十一月公布",
    "Score: 이 표를 보세요",
]
HARMLESS += ["Score：三四十", "Score：万一有误", "Score：五十多", "Score：三分之二"]


@pytest.mark.parametrize("more", WRONG + HARMLESS)
def test_a_number_in_words_can_contradict(bundle, more):
    assert verdict(bundle, [60], f"Score: 60\n\n{more}") == ("error" if more in WRONG else "clean")


NUMERALS = {"十二": 12, "一百零五": 105, "三百五": 350, "三百五点": 305, "两千零一十": 2010, "九〇": 90, "廿三": 23}
NUMERALS |= {"负三点五": -3.5, "百分之六十": 60, "一亿二千万": 120000000, "壱萬弐千": 12000, "십이만삼천사": 123004}


@pytest.mark.parametrize(("written", "value"), NUMERALS.items())
def test_numerals_of_east_asia_are_read(bundle, written, value):
    assert verdict(bundle, [value], f"Score：{written}") == "clean"
    assert verdict(bundle, [value * 1.2], f"Score：{written}") == "error"


@pytest.mark.parametrize(
    ("amounts", "expected"),
    [
        ([20, 25, 45, 15], "warning"),
        ([10, 20, 30, 60, 7], "warning"),
        ([75, 121, 342, 463, 18], "warning"),
        ([1463, 1121, 342, 18], "warning"),
        ([10, 20, 30], "clean"),
        ([10, 20, 30, 40], "clean"),
        ([2, 3, 5, 9], "clean"),
        ([25, 25, 50, 10], "clean"),
        ([4, 10, 15, 25, 7], "clean"),
    ],
)
def test_a_lone_subtotal_is_suspected(bundle, amounts, expected):
    assert verdict(bundle, amounts, f"Score: {sum(amounts)}") == expected


def is_named(office_file, name):
    office_file.save(data := io.BytesIO())
    return LAYOUT in read_document(data.getvalue(), name).unread


def test_a_slide_whose_text_inherits_the_colour_behind_it_is_named():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Score: 60"
    assert not is_named(deck, "d.pptx")
    slide.background.fill.solid()
    slide.background.fill.fore_color.theme_color = MSO_THEME_COLOR.TEXT_1
    assert is_named(deck, "d.pptx")


@pytest.mark.parametrize(
    ("fill", "condition", "named"), [("DDEEFF", "9C0006", False), ("000000", None, True), (None, "FFFFFF", True)]
)
def test_a_cell_that_a_theme_or_a_condition_may_hide_is_named(fill, condition, named):
    book = openpyxl.Workbook()
    book.active.append(["Score", 60])
    if fill:
        book.active["B1"].fill = PatternFill("solid", fgColor=fill)
    if condition:
        book.active.conditional_formatting.add("B1", CellIsRule("greaterThan", ["1"], font=Font(color=condition)))
    assert is_named(book, "b.xlsx") == named


def test_links_that_are_not_checked_are_named(tmp_path):
    files = {
        "n.ipynb": '{"cells": [{"cell_type": "markdown", "source": "[up](#Gone)"}]}',
        "in.md": "[fit](n.ipynb#Gone)",
        "whole.md": "[fit](n.ipynb)",
        "main.tex": "\\documentclass{article}\\begin{document}Text\\end{document}",
        "old.tex": "\\includegraphics{gone}",
        "plain.tex": "Words",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    named = {
        subject for gap in relcon.check(tmp_path).coverage.gaps if "link" in gap.reason for subject in gap.subjects
    }
    assert named == {"n.ipynb (#Gone)", "in.md (n.ipynb#Gone)", "old.tex"}


def test_a_place_in_a_trace_is_in_the_file_that_was_given():
    entry = Entry(relcon.check("docs/examples/harness.jsonl"), Options(at=None, trace="runs/trace.json"))
    assert entry.place(Location("trace.json")).path == "runs/trace.json"
