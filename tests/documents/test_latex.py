import pytest
from support.looking import placed, read, shown, values, written

from relcon.documents.lookup.cells import find_cells
from relcon.documents.lookup.prose import numbers_after
from relcon.documents.neighbours import Neighbours
from relcon.documents.reader import read_document
from relcon.model.errors import InputError, LimitError
from relcon.model.location import locate


def paper(body, preamble=""):
    return f"\\documentclass[11pt]{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n99"


def in_project(files, path="main.tex"):
    return read_document(files[path].encode(), path, Neighbours(files, lambda name: files[name].encode()))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"We reach $71.4\%$, or \textbf{71.4}\,\%. % and not 90", "We reach 71.4%, or 71.4 %."),
        (
            r"$5.2 \pm 0.3$, $5.2_{\pm0.3}$, $5.2^{+0.4}_{-0.1}$, $.31^{**}$",
            "5.2 ± 0.3, 5.2 ±0.3, 5.2 (+0.4) (-0.1), .31**",
        ),
        (r"$-$4.1, $- 4.1$, --4.1, 3--5, $1{,}250$, \$8, $\frac{7}{12}$", "-4.1, -4.1, –4.1, 3–5, 1,250, $8, 7/12"),
        (r"\(2.5\times10^{-3}\), $p \leq 0.05$, $x_{1}$, $20^\circ$C", "2.5×10^-3, p ≤ 0.05, x_1, 20°C"),
        (r"\SI{12.5}{\milli\second}, \qty[mode=text]{3+-1}{\percent}, \num{1e4}", "12.5 ms, 3±1 %, 1e4"),
        (r"\SIrange{2}{4}{\kilo\meter\per\hour} in \si{m^2}", "2–4 km/h in m^2"),
        (r"See~\cite[p.~4]{li2020} and Table~\ref{t:1}\label{s2}.", "See [ref] and Table [ref]."),
        (r"\vspace{-2mm}\tabcolsep=3pt \vskip 1em \textcolor{red!40}{7} \resizebox{0.9\linewidth}{!}{8}", "7 8"),
        (r"\unheardof[width=3cm]{41} \strange{2pt}", "41"),
        ("\\iffalse 1 \\ifx\\a\\b 2\\fi \\else 3\\fi \\begin{comment}\n4\n\\end{comment} \\sout{5}", "3"),
        (r"\newif\iflong \longtrue \iflong 6\else 7\fi", "6"),
        (r"Yield\footnote{Of 30 plots.}: 9", "Yield: 9 Of 30 plots."),
        (r"\begin{tikzpicture}\draw (0,1);\end{tikzpicture}Caf\'e Stra\ss e \href{http://a/%20}{2}", "Café Straße 2"),
        (r"\newcommand{\pmm}[2][1]{#2$\pm$#1}\def\n#1{n=#1}\pmm{4} \pmm[2]{5} \n{6}", "4±1 5±2 n=6"),
        (r"\newenvironment{note}[1]{(#1: }{)}\begin{note}{a}3\end{note} \def\loop{x\loop}\loop", "(a: 3) x"),
    ],
)
def test_what_a_reader_sees(body, expected):
    assert " ".join(read("p.tex", paper(body, r"\setcounter{page}{3} \foo 12")).text.split()) == expected


TABLE = r"""\begin{table}[t]\caption{Recall at 5}\centering
\scalebox{0.8}{\begin{tabular}{@{}llS[table-format=2.1]p{2cm}@{}}
\toprule
Corpus & \begin{tabular}[c]{@{}l@{}}Ranking\\ model\end{tabular} & {Dev} & \makecell{Held\\out} \\
\cmidrule(lr){3-4} \multirow{2}{*}{News} & Sparse & 61.2 & $58.0$ \\[2pt]
\rowcolor{gray!10} & Dense & \bfseries 70.4 & \textbf{66.9}$^{\dagger}$ \\ \midrule
\multicolumn{2}{l}{R\&D} & -- & $-1.5$ \\
\bottomrule
\end{tabular}}\end{table}"""


def test_a_table():
    content = paper(TABLE)
    document = read("p.tex", content)
    [table] = document.tables
    assert table.rows == [
        ["Corpus", "Ranking model", "Dev", "Held out"],
        ["News", "Sparse", "61.2", "58.0"],
        ["News", "Dense", "70.4", "66.9†"],
        ["R&D", "", "–", "-1.5"],
    ]
    [cell] = find_cells(document, ["News", "Dense"], "Dev")
    assert written(content, locate(cell.place)) == "70.4"
    assert all(seen == source for seen, source in placed(document, content))


def test_headings_code_and_bare_rows():
    document = read("p.tex", paper("\\section{Old}Score: 1 \\section*{New} Score: 2 \\texttt{k=3} \\verb|%4|"))
    assert shown(document, within="New") == ["2"]
    assert [document.text[start:end] for start, end in document.code] == ["k=3", "%4"]
    assert shown(read("rows.tex", "Cost & 3 \\\\\nScore & 60 \\\\")) == ["60"]


PROJECT = {
    "main.tex": paper(
        "\\input{parts/results}\n\\includegraphics[width=2cm]{curve}\\includegraphics{\\old/gone}\n\\include{lost}",
        "\\usepackage{numbers,xcolor}\\input{glyphtounicode}\\graphicspath{{art/}{more}}\\def\\old{v1}",
    ),
    "numbers.sty": "% generated\n\\newcommand{\\topscore}{83.5\\xspace}",
    "parts/results.tex": "Score: \\topscore\\%. \\input{main}\n%\\includegraphics{x}\n\\includegraphics{art/bar_2.png}",
    "parts/unused.tex": "\\includegraphics{deleted}",
    "more/curve.pdf": "",
}


@pytest.mark.parametrize("path", ["main.tex", "parts/results.tex"])
def test_a_number_lies_where_its_macro_is_defined(path):
    readings = numbers_after(in_project(PROJECT, path), "Score")
    assert values(readings) == ["83.5"] and readings[0].number.percent
    assert locate(readings[0].place)[:4] == ("numbers.sty", 2, 24, 4)


def test_the_main_file_resolves_every_name():
    main = in_project(PROJECT)
    assert main.includes == ["numbers.sty", "parts/results.tex"]
    assert [(link.path, locate(link.place)[:2]) for link in main.links] == [
        ("parts/results.tex", ("main.tex", 4)),
        ("main.tex", ("parts/results.tex", 1)),
        ("art/bar_2.png", ("parts/results.tex", 3)),
        ("more/curve.pdf", ("main.tex", 5)),
        ("v1/gone.pdf", ("main.tex", 5)),
        ("lost.tex", ("main.tex", 6)),
    ]
    assert in_project(PROJECT, "parts/results.tex").links == in_project(PROJECT, "parts/unused.tex").links == []


@pytest.mark.parametrize(
    "body",
    [
        r"\IfFileExists{a.png}{\includegraphics{a.png}}{}",
        r"\ifpdf\includegraphics{a.pdf}\else\includegraphics{a.eps}\fi",
        r"\newcommand{\fig}[1]{\includegraphics{#1}} \includegraphics{example-image-a} \input{\jobname.bbl}",
    ],
)
def test_a_file_that_need_not_be_there(body):
    assert read("p.tex", paper(body)).links == []


def test_bad_input():
    with pytest.raises(LimitError, match="macros expand"):
        _ = read("p.tex", r"\def\a#1{#1#1" + " x" * 500 + r"}\a\a").text
    with pytest.raises(LimitError, match="deep"):
        _ = read("p.tex", r"\texttt{" * 2000).text
    with pytest.raises(InputError, match="brace"):
        _ = read("p.tex", paper("Score: 1", r"\newcommand{\a}{")).text


@pytest.mark.parametrize(
    ("body", "command"),
    [
        (r"Accuracy is \bestacc.", r"\bestacc"),
        (r"The gain is $\gain$.", r"\gain"),
        (r"\pgfplotstabletypeset{results.csv}", r"\pgfplotstabletypeset"),
        (r"We get \Sexpr{mean(x)}.", r"\Sexpr"),
    ],
)
def test_a_command_that_may_print_a_number_is_named(body, command):
    (kind,) = read_document(paper(body).encode(), "main.tex").unread
    assert command in kind


def test_known_commands_and_the_preamble_are_not_named():
    body = r"\maketitle \textbf{A} \acc\ $\mathbb{R} \times \alpha \big( \log x \big)$ \newpage \medskip \emph{b}"
    assert read_document(paper(body, r"\oddsetup \newcommand{\acc}{7}").encode(), "main.tex").unread == []
