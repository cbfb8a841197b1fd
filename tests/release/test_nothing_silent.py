"""What relcon cannot see for certain is doubtful, or is named in the coverage."""

import base64
import gzip
import io
import json
import tarfile
import time
import zipfile
from urllib.parse import quote_plus

import docx
import openpyxl
import pptx
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from selectolax.lexbor import LexborHTMLParser
from support.looking import read, shown
from support.tokens import TOKEN

import relcon
from relcon.documents.formats.css.finder import Finder
from relcon.scanning.disclosure import Scanner

MANIFEST = """\
relcon: 1
id: yearly
artifacts:
- {{id: books, type: ledger, path: books.csv}}
- {{id: page, type: report, path: {name}, shows: [{{value: total, label: Score}}]}}
policy: {{values: {{total: {{from: books, sum: amount}}}}}}
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="50">{}</svg>'
TEXT, BOX = '<text x="5" y="20">Score: 45</text>', '<rect width="200" height="50" fill="pink"/>'


def pdf(draw):
    canvas = Canvas(buffer := io.BytesIO())
    canvas.drawString(72, 700, "Score: 45")
    draw(canvas)
    canvas.save()
    return buffer.getvalue()


def grouped_line(canvas):
    canvas.beginForm("line")
    canvas.line(0, 4, 60, 4)
    canvas.endForm()
    canvas.translate(70, 700)
    canvas.doForm("line")


def picture():
    Image.new("RGB", (9, 9)).save(buffer := io.BytesIO(), "PNG")
    return io.BytesIO(buffer.getvalue())


def word(change):
    document = docx.Document()
    document.add_paragraph("Score: 45")
    change(document)
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def fixed_row(document):
    row = document.add_table(1, 1).rows[0]
    row.height, row.height_rule = 12700, docx.enum.table.WD_ROW_HEIGHT_RULE.EXACTLY


def named(report):
    return " ".join(gap.reason for gap in report.coverage.gaps)


PAGES = [
    ("p.html", "<p style='color: navy; margin: 1em'>Score: 45</p>", "clean"),
    ("p.html", "<p>Score: 45</p><div style='position: absolute; inset: 0; background: #fff'></div>", "covered"),
    ("p.html", "<p>Score: 45</p><div style='margin-top: -3em; height: 3em; background: red'></div>", "covered"),
    ("p.html", "<p style='width: 30px; overflow: hidden'>Score: 45</p>", "covered"),
    ("p.html", SVG.format(TEXT + BOX), "covered"),
    ("p.svg", SVG.format(BOX + TEXT), "clean"),
    ("p.svg", SVG.format(TEXT + BOX), "covered"),
    ("p.svg", SVG.format(f'<clipPath id="c"/><g clip-path="url(#c)">{TEXT}</g>'), "covered"),
    ("p.tex", r"Score: \textcolor{blue}{45}", "clean"),
    ("p.tex", r"Score: \textcolor{white}{45}", "blocked"),
    ("p.tex", r"{\color[rgb]{1,1,1} Score: 45}", "covered"),
    ("p.tex", r"\colorbox{black}{\textcolor{white}{Score: 45}}", "covered"),
    ("p.pdf", pdf(lambda canvas: canvas.line(70, 698, 130, 698)), "clean"),
    ("p.pdf", pdf(lambda canvas: canvas.line(107, 704, 124, 704)), "blocked"),
    ("p.pdf", pdf(grouped_line), "blocked"),
    ("p.pdf", pdf(lambda canvas: canvas.drawImage(ImageReader(picture()), 72, 72)), "pictures"),
    ("p.docx", word(lambda document: None), "clean"),
    ("p.docx", word(fixed_row), "covered"),
    ("p.docx", word(lambda document: document.add_picture(picture())), "pictures"),
]


@pytest.mark.parametrize(("name", "content", "expected"), PAGES, ids=range(len(PAGES)))
def test_text_that_a_reader_may_miss(name, content, expected, tmp_path):
    (tmp_path / "books.csv").write_text("item,amount\ntea,45\n")
    (tmp_path / "release.yaml").write_text(MANIFEST.format(name=name))
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    report = relcon.check(tmp_path)
    assert report.conforms == (expected != "blocked")
    assert [word for word in ("covered", "pictures") if word in named(report)] == [expected] * (
        expected not in ("clean", "blocked")
    )


def notebook(forms):
    output = {"output_type": "display_data", "data": forms}
    return json.dumps({"cells": [{"cell_type": "code", "source": "show()", "outputs": [output]}]})


def slides(notes):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[6]).notes_slide.notes_text_frame.text = notes
    deck.save(buffer := io.BytesIO())
    return buffer.getvalue()


def workbook(comment):
    book = openpyxl.Workbook()
    book.active["A1"].comment = openpyxl.comments.Comment(comment, "author 1")
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def commented(text):
    return word(lambda document: document.add_comment(document.paragraphs[0].runs, text))


def with_note(text):
    return pdf(lambda canvas: canvas.textAnnotation(text, Rect=(72, 600, 92, 620)))


# The words of the note, a file's name, content that gets the note, and like content that does not.
UNSEEN = [
    ("pictures", "a.ipynb", notebook({"image/png": "AAAA"}), notebook({"text/plain": "done"})),
    ("pictures", "a.md", "![Yield](data:image/png;base64,AAAA)", "![](https://img.shields.io/badge/a-b-red)"),
    ("pictures", "a.html", "<IMG alt=x SRC='https://a.test/c.png'>", "<a href='https://a.test/c.png'>chart</a>"),
    ("pictures", "a.qmd", "![Yield](//a.test/c.png)", "`![Yield](//a.test/c.png)`"),
    ("embedded pages", "a.html", "<iframe src='https://a.test/board'></iframe>", "<iframe srcdoc='tea'></iframe>"),
    ("background", "a.html", "<p style='background: url(c.png)'>Tea", "<p style='background: pink'>Tea"),
    ("diagrams", "a.md", "```mermaid\npie\n```", "```python\npie\n```"),
    ("front matter", "a.md", "---\nf1: 0.93\n---\nTea", "---\ndate: 2026-07-01 10:30\nversion: 1.2.3\n---\nTea"),
    ("speaker notes", "a.pptx", slides("Say that it is 95."), slides("Smile.")),
    ("comments", "a.docx", commented("It is 95 now."), commented("Reword this.")),
    ("comments", "a.xlsx", workbook("It is 95 now."), workbook("Check this.")),
    ("comments", "a.pdf", with_note("It is 95 now."), with_note("Reword this.")),
    ("in words", "a.md", "Ninety-two buyers agreed.", "There are two parts, and we ran each three times."),
    ("in words", "a.tex", "It is four times faster.", "It is often faster."),
    ("do not say `report`", "results.txt", "The mean yield of the plots is 78.9.", "epoch 3 loss 0.25\nnumpy==2.1"),
]


@pytest.mark.parametrize(("note", "name", "content", "harmless"), UNSEEN, ids=range(len(UNSEEN)))
def test_what_may_hold_a_figure_and_is_not_read_is_named(note, name, content, harmless, tmp_path):
    for written, is_named in ((content, True), (harmless, False)):
        (tmp_path / name).write_bytes(written if isinstance(written, bytes) else written.encode())
        assert (note in named(relcon.check(tmp_path))) == is_named


@pytest.mark.parametrize("name", ["guide.rst", "guide.adoc", "guide.org", "guide.typ"])
def test_a_document_whose_links_are_not_read_is_named(name, tmp_path):
    (tmp_path / name).write_text("See gone.png")
    assert [gap.subjects for gap in relcon.check(tmp_path).coverage.gaps if "Link" in gap.lacks] == [(name,)]


def test_a_readme_needs_no_extension(tmp_path):
    (tmp_path / "plots.csv").write_text("plot,yield\nnorth,31.42\nsouth,58.77\n")
    (tmp_path / "README").write_text("The yield of south is 88.77.")
    assert [finding.code for finding in relcon.check(tmp_path).findings] == ["SIP_RC_ARTIFACT_CONTRADICTION"]


def zipped(path, members, comment=""):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = comment.encode()
        for name, text in members.items():
            archive.writestr(name, text)


@pytest.mark.parametrize(("text", "is_named"), [(MANIFEST, True), ("on: push\njobs: {}\n", False)])
def test_a_packed_release_is_named(text, is_named, tmp_path):
    zipped(tmp_path / "old.zip", {"v1/release.yml": text})
    assert ("inside archives were not judged" in named(relcon.check(tmp_path))) == is_named


@pytest.mark.parametrize("place", ["comment", "header", "link", "attribute"])
def test_what_travels_beside_a_member_is_scanned(place, tmp_path):
    if place == "comment":
        zipped(tmp_path / "a.zip", {"a.txt": "tea"}, f"built with {TOKEN}")
    elif place == "header":
        with open(tmp_path / "a.gz", "wb") as file, gzip.GzipFile(TOKEN, "wb", fileobj=file) as packed:
            packed.write(b"tea")
    else:
        member = tarfile.TarInfo("a")
        if place == "link":
            member.type, member.linkname = tarfile.SYMTYPE, TOKEN
        else:
            member.pax_headers = {"SCHILY.xattr.user.origin": TOKEN}
        with tarfile.open(tmp_path / "a.tgz", "w:gz") as archive:
            archive.addfile(member)
    report = relcon.check(tmp_path)
    assert not report.conforms and TOKEN not in str(report.to_json())


@pytest.mark.parametrize(
    "form",
    ["machine a.test\n  login kim\n  password {}\n", "db.test:5432:shop:kim:{}\n", "mysqldump -u kim -p{} shop"],
)
def test_passwords_that_are_known_by_their_place(form):
    assert Scanner().mask(form.format("Vt7qLw20zR")) == form.format("[CREDENTIAL]")
    for harmless in ("secret123", "$DB_PASS", "<password>", "prompts"):
        assert not Scanner().scan(form.format(harmless).encode(), "notes")


def test_a_stored_registry_login():
    assert Scanner().scan(b'{"auth": "a2ltOlZ0N3FMdzIwelI="}', "config.json")
    assert not Scanner().scan(b'{"auth": "dXNlcjpwYXNzd29yZA==", "b": {"auth": "clientCredentials"}}', "config.json")


def test_a_list_that_is_named_after_its_algorithm(tmp_path):
    (tmp_path / "a.txt").write_text("tea")
    (tmp_path / "md5.txt").write_text("0" * 32 + "  a.txt\n")
    assert [finding.code for finding in relcon.check(tmp_path).findings] == ["RELEASE_DIGEST_MISMATCH"]


@pytest.mark.parametrize(
    "selector", ["h2 ~ p", "h2~*", "h2 ~ p ~ div > b", "div ~ p b, h2 + p", "p:not(h2 ~ *)", "[class~=a] ~ .a"]
)
def test_later_siblings_are_those_that_the_engine_finds(selector):
    page = "<p><b></b></p>" * 300 + "<h2></h2>" + "<p class=a><b></b></p><div><b></b></div>" * 150
    finder = Finder(tree := LexborHTMLParser(page))
    assert {node.mem_id for node in tree.css(selector)} == set(finder.select(selector)) != set()


def test_a_long_run_of_siblings_takes_linear_time():
    page = "<style>h2 ~ p { display: none }</style><p>Score: 45" + "<p>x" * 60_000 + "<h2></h2><p>Score: 9"
    start = time.process_time()
    assert shown(read("r.html", page)) == ["45"]
    assert time.process_time() - start < 5


def test_an_error_page_is_no_picture(tmp_path):
    (tmp_path / "a.md").write_text("![Yield](yield.jpg)")
    (tmp_path / "yield.jpg").write_text("\n<!DOCTYPE html><title>Not Found</title>")
    [finding] = relcon.check(tmp_path).findings
    assert finding.code == "SIP_RC_ASSET_UNREACHABLE" and "web page" in finding.message


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("DB_HOST=orders.c9x2.eu-west-1.rds.amazonaws.com\nDB_PASSWORD=Password123!", "blocked"),
        ("URL=postgres://shop:Admin123@db.harbourtea.io/shop", "blocked"),
        ("DB_HOST=localhost\nDB_PASSWORD=Password123!", "named"),
        ('host = "db.example.com"\npassword = "P@ssw0rd1"', "named"),
        ("DB_HOST=db.harbourtea.io\nDB_PASSWORD=TestPass123!", "clean"),
        ("DB_HOST=db.harbourtea.io\nDB_PASSWORD=your-password", "clean"),
    ],
)
def test_a_guessable_password_counts_beside_a_real_server(settings, expected, tmp_path):
    (tmp_path / "settings.env").write_text(settings)
    report = relcon.check(tmp_path)
    assert report.conforms == (expected != "blocked")
    assert ("taken for a dummy" in named(report)) == (expected == "named")


def gaps_of(folder, **files):
    for name, content in files.items():
        (folder / name.replace("_", ".")).write_bytes(content if isinstance(content, bytes) else content.encode())
    report = relcon.check(folder)
    return report, {gap.reason: gap.subjects for gap in report.coverage.gaps if not gap.proviso}


def test_web_links_are_counted_and_named_without_their_queries(tmp_path):
    page = "[a](https://a.test/x?sig=q81) [b](//b.test/) [again](//b.test/) [c](mailto:k@c.test) `[d](http://d.test)`"
    report, gaps = gaps_of(tmp_path, a_md=page, b_html=f"<a href='ftp://kim@e.test/{TOKEN}'>e</a>")
    assert gaps == {
        "3 web links were not followed, since relcon stays offline.": (
            "//b.test/",
            "ftp://e.test/[CREDENTIAL]",
            "https://a.test/x",
        )
    }
    assert all(predicate.status != "incomplete" for predicate in report.predicates)


NAMED_PAGE = pdf(lambda canvas: canvas.showPage()).replace(b"/Type /Catalog", b"/Dests<</fit[0/Fit]>>/Type/Catalog")


@pytest.mark.parametrize(
    ("targets", "outcome"),
    [
        ("p.pdf#page=1 p.pdf#zoom=50&page=01 p.pdf#1 p.pdf#view=Fit p.pdf#fit p.pdf#nameddest=fit&zoom=9", "sound"),
        ("p.pdf#page=2 p.pdf#page=0 p.pdf#7 p.pdf#methods p.pdf#zoom=50&nameddest=gone", "broken"),
        ("i.svg#tick i.svg#svgView(viewBox(0,0,1,1)) i.svg#gh-dark-mode-only", "sound"),
        ("i.svg#cross", "broken"),
        ("run.py#L9 s.qmd#sec-fit", "named"),
    ],
)
def test_a_place_in_a_linked_file(targets, outcome, tmp_path):
    page = " ".join(f"[x](<{target}>)" for target in targets.split())
    files = {"p_pdf": NAMED_PAGE, "i_svg": SVG.format('<g id="tick"/>'), "run_py": "pass", "s_qmd": "Tea"}
    report, gaps = gaps_of(tmp_path, a_md=page, **files)
    broken = [finding for finding in report.findings if finding.code == "SIP_RC_ASSET_UNREACHABLE"]
    assert len(broken) == len(targets.split()) * (outcome == "broken")
    assert sum(map(len, gaps.values())) == len(targets.split()) * (outcome == "named")


@pytest.mark.parametrize(
    ("is_named", "texts"),
    [
        (True, "We asked eight clinics.|One in five left.|Two-thirds agreed.|Sales doubled.|Zweiundvierzig."),
        (
            True,
            "Trois essais ont échoué.|Fallaron cuarenta.|Ventitré prove.|共有九十五人。|三个测试失败。|Было три сбоя.",
        ),
        (True, "Tjugo prov och två fel.|Pięć prób się nie udało."),
        (False, "It is one of the best.|We compare two approaches.|These three differ.|A two-step plan, due once."),
        (False, "Der zweite Zweifel.|这是一个十分好的第三方工具。|The tree is a quarantine venture.|Rates α and β."),
    ],
)
def test_which_words_are_named_as_numbers(is_named, texts, tmp_path):
    for text in texts.split("|"):
        assert ("in words" in named(gaps_of(tmp_path, a_md=text)[0])) == is_named, text


@pytest.mark.parametrize(
    ("label", "sentence", "outcome"),
    [
        ("failed", "Three of the tests failed.", "blocked"),
        ("tests failed", "Overall, only one of the 12 tests failed.", "blocked"),
        ("failed", "- Seven checks have failed\n- Tea", "blocked"),
        ("fehlgeschlagen", "Drei der Tests sind fehlgeschlagen.", "blocked"),
        ("测试失败", "共有三个测试失败。", "blocked"),
        ("failed", "No tests failed.", "blocked"),
        ("tests failed", "None of the tests failed!", "blocked"),
        ("failed", "No new tests failed.", "clean"),
        ("failed", "Two of the tests failed.", "clean"),
        ("failed", "One of the tests that failed is flaky.", "clean"),
        ("failed", "Last year three tests failed.", "named"),
        ("failed", "Nine never failed.", "named"),
        ("nurses", "Five of the nurses, all new, left.", "named"),
    ],
)
def test_a_count_in_words_before_its_label(label, sentence, outcome, tmp_path):
    manifest = MANIFEST.format(name="a.md").replace("Score", label)
    page = f"{label}: 2\n\n{sentence}\n"
    report, _ = gaps_of(tmp_path, a_md=page, books_csv="item,amount\ntea,2\n", release_yaml=manifest)
    assert (report.conforms, "in words" in named(report)) == (outcome != "blocked", outcome == "named")


ENCODINGS = {
    "Base64": base64.b64encode,
    "wrapped": lambda text: base64.encodebytes(b"# Settings\n" * 9 + text).strip(),
    "twice": lambda text: base64.urlsafe_b64encode(base64.b64encode(text)),
    "hexadecimal": lambda text: text.hex().encode(),
    "escapes": lambda text: b"".join(b"\\x%02x" % byte for byte in text),
    "percent": lambda text: b"".join(b"%%%02X" % byte for byte in text),
    "query": lambda text: quote_plus(text).replace("_", "%5F").encode(),
}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_encoded_secret_is_found_and_masked_whole(encoding):
    for text in (f"use {TOKEN}", "DB_PASSWORD=Vt7qLw20zR", "postgres://kim:Vt7qLw20zR@db/shop"):
        assert Scanner().mask_bytes(b'x "%b" y' % ENCODINGS[encoding](text.encode())) == b'x "[CREDENTIAL]" y'
    for text in (b"DB_PASSWORD=your-password", b"The quick brown fox jumps over the lazy dog"):
        assert not Scanner().scan(ENCODINGS[encoding](text), "notes")


def test_a_file_that_is_named_for_secrets_is_named(tmp_path):
    files = dict.fromkeys(("token_txt", "prod_env", "_env_example", "token_py", "monkey_txt"), "qhzvkwpt")
    assert list(gaps_of(tmp_path, **files)[1].values()) == [("prod.env", "token.txt")]


def test_a_token_with_the_escapes_of_latex_is_found():
    assert Scanner().scan(rf"Use \texttt{{{TOKEN}}}.".replace("_", r"\_").encode(), "paper.tex")


def test_macros_are_named_as_not_scanned(tmp_path):
    (tmp_path / "a.docm").write_bytes(word(lambda document: None))
    with zipfile.ZipFile(tmp_path / "a.docm", "a") as archive:
        archive.writestr("word/vbaProject.bin", b"\xd0\xcf")
    assert ("a.docm (its macros)",) in gaps_of(tmp_path)[1].values()


def test_a_highlight_lies_over_the_shading():
    def paint(document):
        font = document.add_paragraph().add_run("Score: 95").font
        font.color.rgb, font.highlight_color = docx.shared.RGBColor(255, 255, 255), docx.enum.text.WD_COLOR_INDEX.BLACK
        font.element.rPr.append(docx.oxml.parse_xml(f'<w:shd {docx.oxml.ns.nsdecls("w")} w:fill="FFFFFF"/>'))

    assert shown(read("a.docx", word(paint))) == ["45", "95"]


@pytest.mark.parametrize("text", [r"\textbf{12 mm}", r"{\bfseries 12 cm}", r"\small 12 in.", r"\kern 3 mm 12 mm"])
def test_a_styled_length_is_text(text):
    assert shown(read("a.tex", "Score: " + text)) == ["12"]


@pytest.mark.parametrize(
    "files",
    [
        {"a_md": "See https://a.test/x, [https://b.test](https://b.test) and `https://c.test`."},
        {"a_tex": "\\url{https://a.test/x} \\href{https://b.test}{here} \\path{a/b} % \\url{https://c.test}"},
    ],
)
def test_a_web_address_in_the_text_is_a_link(files, tmp_path):
    assert list(gaps_of(tmp_path, **files)[1].values()) == [("https://a.test/x", "https://b.test")]


@pytest.mark.parametrize(("later", "is_named"), [("Status: no checks failed", True), ("Status: failed", False)])
def test_a_denial_beside_a_stated_failure_is_named(later, is_named, tmp_path):
    manifest = MANIFEST.format(name="a.md").replace("value: total, label: Score", "decision: gate, label: Status")
    manifest = manifest.replace("policy: {", "policy: {decisions: {gate: {value: total, pass_if: '> 9'}}, ")
    page = f"Status: failed\n\n{later}\n"
    report, _ = gaps_of(tmp_path, a_md=page, books_csv="item,amount\ntea,2\n", release_yaml=manifest)
    assert report.conforms and ("also deny" in named(report)) == is_named
