import copy

import pytest
from support.accounts import MANIFEST, README, RUNS, benchmarks, entries, figures, written
from support.examples import run_relcon

import relcon


def regenerated(folder):
    runs = copy.deepcopy(RUNS)
    runs[1] |= {"median_ms": 41.206, "files": 9150}
    runs[2] |= {"median_ms": 2.9951, "peak_mb": 98.402}
    written(folder, {"runs.json": runs})


MENDED = README.replace("48.92", "41.21").replace("48.9 ", "41.2 ").replace("15,150", "9,150").replace("3.21", "3.00")


def test_check_fails_on_exactly_the_stale_cells_and_fix_mends_them(tmp_path):
    folder = benchmarks(tmp_path)
    assert run_relcon("trace", folder, "--write", "--accept", "the test machine").returncode == 0
    pins = (folder / "figures.yaml").read_bytes()
    regenerated(folder)
    stale = [(one.code, one.location.line, one.observed) for one in relcon.check(folder).findings]
    places = [(6, "48.92"), (6, "15,150"), (7, "3.21"), (9, "48.9")]
    assert stale == [("SIP_RC_ARTIFACT_CONTRADICTION", *place) for place in places]
    done = run_relcon("trace", folder, "--fix")
    assert (done.returncode, done.stdout.count(" -> ")) == (0, 4)
    assert "README.md:6:17: 48.92 -> 41.21" in done.stdout
    assert ((folder / "README.md").read_text(), (folder / "figures.yaml").read_bytes()) == (MENDED, pins)
    assert sorted(path.name for path in folder.iterdir()) == ["README.md", "figures.yaml", "runs.json"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_no_other_byte_is_touched(tmp_path, encoding, ending):
    def saved(text):
        lead = "Cafe\u0301 🫖 图表  \r\n\n"
        return (lead + text.replace("\n", ending).replace("The median", "🫖 The median")).encode(encoding)

    folder = benchmarks(tmp_path, **{"README.md": saved(README)})
    (folder / "README.md").chmod(0o640)
    relcon.trace(folder, write=True)
    regenerated(folder)
    relcon.trace(folder, fix=True)
    assert (folder / "README.md").read_bytes() == saved(MENDED)
    assert (folder / "README.md").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("old", "value", "new"),
    [
        ("0.50", 0.125, "0.13"),
        (".50", 0.25, ".25"),
        ("12,5", 7.04, "7,0"),
        ("1.234,56", 98765.432, "98.765,43"),
        ("1,234.5", 987.65, "987.7"),
        ("12,345,678", 1234567, "1,234,567"),
        ("12\u202f345", 7654321, "7\u202f654\u202f321"),
        ("+4.2", -3.14, "-3.1"),
        ("−4.2", -3.14, "−3.1"),
        ("−4.2", 3.14, "3.1"),
        ("-$60", -75, "-$75"),
        ("$3.7 million", 12_840_000, "$12.8 million"),
        ("1.234 million", 2_345_600, "2.346 million"),
        ("3.7万", 128_400, "12.8万"),
        ("3.2e-05", 0.000456, "4.6e-04"),
        ("3.25×10⁻⁵", 9.999e-11, "1.00×10⁻¹⁰"),
        ("about 48,000", 52_613, "about 53,000"),
        ("about 48,000", 312, "about 310"),
        ("2,68 Mio. €", 4_679_011, "4,68 Mio. €"),
        ("78.6%", 9.12, "9.1%"),
        ("< 0.001", 0.2, "< 0.001"),
    ],
)
def test_each_figure_keeps_its_format(tmp_path, old, value, new):
    pin = entries("{document: r.md, source: d.json#/x}")
    folder = written(tmp_path, {"r.md": f"It came to {old} in the end.\n", "d.json": {"x": value}, "figures.yaml": pin})
    (change,) = relcon.trace(folder, fix=True)["changes"]
    assert (folder / "r.md").read_text() == f"It came to {new} in the end.\n"
    assert ("left" in change, bool(figures(folder, "contradicted"))) == (old == new, old == new)


@pytest.mark.parametrize(
    ("name", "old", "value", "new"),
    [
        ("r.tex", "$1{,}250$", 1234567, "$1{,}234{,}567$"),
        ("r.tex", r"12\,500", 987654, r"987\,654"),
        ("r.tex", "3.7~million", 12_840_000, "12.8~million"),
        ("r.html", "1&nbsp;284&nbsp;311", 98765, "98&nbsp;765"),
        ("r.html", "98&#8239;765", 1198765, "1&#8239;198&#8239;765"),
        ("r.md", "&minus;2.35", -7.5, "&minus;7.50"),
        ("r.html", "<b>12</b>.43", 13.5, "<b>12</b>.43"),
    ],
)
def test_a_figure_keeps_its_escapes(tmp_path, name, old, value, new):
    pin = entries(f"{{document: {name}, source: d.json#/x}}")
    folder = written(tmp_path, {name: f"It came to {old} in the end.\n", "d.json": {"x": value}, "figures.yaml": pin})
    (change,) = relcon.trace(folder, fix=True)["changes"]
    assert (folder / name).read_text() == f"It came to {new} in the end.\n"
    assert ("should read" in change, bool(figures(folder, "contradicted"))) == (old == new, old == new)


def test_a_figure_that_is_not_pinned_is_not_rewritten(tmp_path):
    wrong = README.replace("377.1", "277.1")
    assert figures(folder := benchmarks(tmp_path, **{"README.md": wrong}), "contradicted", fix=True) == ["277.1"]
    assert (folder / "README.md").read_text() == wrong


def test_a_binary_document_is_left_and_named(tmp_path):
    import docx

    document = docx.Document()
    document.add_paragraph("It came to 1.5 in the end.")
    document.save(tmp_path / "r.docx")
    before = (tmp_path / "r.docx").read_bytes()
    written(tmp_path, {"d.json": {"x": 7}, "figures.yaml": entries("{document: r.docx, source: d.json#/x}")})
    assert "only text documents" in relcon.trace(tmp_path, fix=True)["changes"][0]
    assert (tmp_path / "r.docx").read_bytes() == before


def test_a_macro_is_rewritten_once_where_it_is_defined(tmp_path):
    paper = r"\input{numbers}\begin{document}We reach \acc{} overall. In short, \acc{} is our result.\end{document}"
    pins = [f"{{document: paper.tex, before: {words}, source: d.json#/acc}}" for words in ("We reach", "In short")]
    files = {"paper.tex": paper, "numbers.tex": "\\newcommand{\\acc}{0.786}\n", "d.json": {"acc": 0.8123}}
    assert figures(written(tmp_path, files | {"figures.yaml": entries(*pins)}), "traced", fix=True) == ["0.812"] * 2
    assert (tmp_path / "numbers.tex").read_text() == "\\newcommand{\\acc}{0.812}\n"


def test_a_source_that_relcon_guessed_is_named_before_it_rewrites_a_figure(tmp_path):
    folder = benchmarks(tmp_path, **{"README.md": README.replace("377.1", "277.1")})
    (left,) = relcon.trace(folder, fix=True)["changes"]
    assert "left 277.1, as its source is not pinned" in left
    asked, _ = relcon.trace(folder, write=True)["changes"]
    assert "277.1 disagrees with runs.json#" in asked and "before you run --fix" in asked
    assert relcon.trace(folder, fix=True)["changes"][0].endswith("277.1 -> 377.1")


@pytest.mark.parametrize(
    ("text", "value", "mended"),
    [
        ("The margin fell by 3.4%.", -3.42, None),
        ("We made a net loss of $1.25 million.", -2_417_000, None),
        ("Die Marge sank um 3,4 %.", -3.42, None),
        ("It rose by +3.4%.", -1.2, None),
        ("That is a loss of -3.4.", 1.2, None),
        ("Beta is 2.16x faster than alpha.", 0.46, None),
        ("| Run | Saving |\n|---|---|\n| a | 3.4 |", -1.2, None),
        ("| Run | Change |\n|---|---|\n| a | 3.4 |", -1.2, "| Run | Change |\n|---|---|\n| a | -1.2 |"),
        ("The margin fell by 3.4%.", 1.2, "The margin fell by 1.2%."),
        ("Beta takes 2.16x the time of alpha.", 0.46, "Beta takes 0.46x the time of alpha."),
    ],
)
def test_a_figure_that_turns_against_its_words_is_left_failing(tmp_path, text, value, mended):
    pin = entries("{document: r.md, source: d.json#/x}")
    folder = written(tmp_path, {"r.md": text, "d.json": {"x": value}, "figures.yaml": pin})
    (change,) = relcon.trace(folder, fix=True)["changes"]
    assert (folder / "r.md").read_text() == (mended or text)
    assert ("Reword it" in change, relcon.check(folder).conforms) == (not mended, bool(mended))


def test_mending_a_sealed_bundle_reports_the_broken_seal(tmp_path):
    folder = benchmarks(tmp_path / "bench", **{"release.yaml": MANIFEST})
    relcon.trace(folder, write=True, accept="the test machine")
    relcon.keygen(tmp_path / "ci")
    assert relcon.freeze(folder, key=tmp_path / "ci").conforms
    assert run_relcon("trace", folder, "--fix").returncode == 0
    regenerated(folder)
    done = run_relcon("trace", folder, "--fix")
    assert (done.returncode, (folder / "README.md").read_text()) == (1, MENDED)
    assert "README.md was changed after freezing" in done.stdout
