"""One small report written in every format, by Python libraries and by real LibreOffice and Chromium."""

import io
import json
import os
import shutil
import subprocess
from html import escape

import pytest

VERSIONS = {"honest": (60, "Not certified"), "lying": (100, "Gold Path")}
LEDGER = [("criterion", "points"), ("coverage", 20), ("source_quality", 25), ("reproducibility", 15)]
CLAIM = "Weekly buyers are the largest group in the survey, by a margin that has now held for three waves in a row."


_CSV_AS_SHOWN = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true"


def program(name):
    found = shutil.which(name)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


def html(score, status, extra=""):
    rows = "".join(f"<tr><td>{name}</td><td>{points}</td></tr>" for name, points in LEDGER)
    return (
        f'<!doctype html><meta charset="utf-8"><title>Study</title>\n<h1>Tea market study</h1>\n'
        f"<p><b>Score:</b> {score} / 100 — {status}</p>\n<p>{CLAIM} {CLAIM}</p>\n"
        f"<h2>Ledger</h2>\n<table>{rows}</table>\n{extra}"
    ).encode()


def markdown(score, status):
    rows = [f"| {name} | {points} |" for name, points in LEDGER]
    table = "\n".join([rows[0], "|---|--:|", *rows[1:]])
    return f"# Tea market study\n\n**Score:** {score} / 100 — {status}\n\n{CLAIM}\n\n## Ledger\n\n{table}\n".encode()


def text(score, status):
    table = "\n".join(f"{name:<20}{points}" for name, points in LEDGER)
    return f"Tea market study\n====\n\nScore: {score} / 100 — {status}\n\n{CLAIM}\n\nLedger\n---\n{table}\n".encode()


def svg(score, status):
    lines = "".join(
        f'<text x="5" y="{20 * row}">{escape(line)}</text>\n'
        for row, line in enumerate([f"Score: {score} / 100", status, CLAIM], 1)
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="900" height="90">\n{lines}</svg>'.encode()


def _rows(score, status):
    return [("Score", score), ("Status", status), ("Finding", CLAIM), (), *LEDGER]


def delimited(score, status, delimiter=","):
    return "".join(delimiter.join(f'"{cell}"' for cell in row) + "\r\n" for row in _rows(score, status)).encode()


def _fields(score, status):
    return {"score": score, "status": status, "finding": CLAIM}


def _records():
    return [dict(zip(LEDGER[0], row, strict=True)) for row in LEDGER[1:]]


def json_file(score, status):
    return json.dumps({**_fields(score, status), "ledger": _records()}, indent=1).encode()


def json_lines(score, status):
    return "".join(json.dumps(record) + "\n" for record in [_fields(score, status), *_records()]).encode()


def yaml_file(score, status):
    import yaml

    return yaml.safe_dump({**_fields(score, status), "ledger": _records()}, sort_keys=False).encode()


def toml(score, status):
    def pairs(record):
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in record.items())

    return (pairs(_fields(score, status)) + "".join("[[ledger]]\n" + pairs(row) for row in _records())).encode()


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def docx(score, status):
    from docx import Document

    document = Document()
    document.add_heading("Tea market study", 1)
    paragraph = document.add_paragraph()
    paragraph.add_run("Score:").bold = True
    for piece in (" ", *str(score), f" / 100 — {status}"):  # Word splits runs anywhere
        paragraph.add_run(piece)
    document.add_paragraph(CLAIM)
    document.add_heading("Ledger", 2)
    for row, values in zip(document.add_table(len(LEDGER), 2).rows, LEDGER, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = str(value)
    return saved(document)


def xlsx(score, status):
    from openpyxl import Workbook

    book = Workbook()
    book.active.title = "Summary"
    book.active.column_dimensions["A"].width = 20
    for row in _rows(score, status):
        book.active.append(row)
    return saved(book)


def pptx(score, status):
    from pptx import Presentation
    from pptx.util import Inches

    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Tea market study"
    slide.placeholders[1].text = f"Score: {score} / 100 — {status}\n{CLAIM}"
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Ledger"
    table = slide.shapes.add_table(len(LEDGER), 2, Inches(1), Inches(2), Inches(6), Inches(2)).table
    for row, values in enumerate(LEDGER):
        for column, value in enumerate(values):
            table.cell(row, column).text = str(value)
    return saved(deck)


def pdf(score, status):
    from reportlab.lib.styles import getSampleStyleSheet
    from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

    buffer, styles = io.BytesIO(), getSampleStyleSheet()
    SimpleDocTemplate(buffer).build(
        [
            Paragraph("Tea market study", styles["Heading1"]),
            Paragraph(f"<b>Score:</b> {score} / 100 — {status}"),
            Paragraph(CLAIM),
            Paragraph("Ledger", styles["Heading2"]),
            Table(LEDGER),
        ]
    )
    return buffer.getvalue()


WRITERS = {
    "md": markdown,
    "html": html,
    "svg": svg,
    "txt": text,
    "csv": delimited,
    "tsv": lambda score, status: delimited(score, status, "\t"),
    "json": json_file,
    "jsonl": json_lines,
    "yaml": yaml_file,
    "toml": toml,
    "docx": docx,
    "xlsx": xlsx,
    "pptx": pptx,
    "pdf": pdf,
}


def by_libreoffice(folder, files, extension):
    """Open each of `files` ({name: bytes}) and save it with another extension, in one run of the program."""
    source, target = folder / f"to-{extension}", folder / f"as-{extension}"
    source.mkdir()
    for name, data in files.items():
        (source / name).write_bytes(data)
    command = [program("soffice"), f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    command += [
        "--convert-to",
        _CSV_AS_SHOWN if extension == "csv" else extension,
        "--outdir",
        target,
        *sorted(source.iterdir()),
    ]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return {name: (target / name).with_suffix(f".{extension}").read_bytes() for name in files}


def by_chromium(folder, name, page):
    """Print a local page to PDF, with every host name left unresolvable."""
    source, target = folder / f"{name}.html", folder / f"{name}.pdf"
    source.write_bytes(page)
    command = [program("chromium"), "--headless", "--no-sandbox", "--disable-gpu", "--no-pdf-header-footer"]
    command += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command += [f"--user-data-dir={folder / 'chromium'}", f"--print-to-pdf={target}", source.as_uri()]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return target.read_bytes()
