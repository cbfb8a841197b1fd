import json

import pytest

from relcon.documents.reader import read_document
from relcon.figures.find import find_figures


def figures(text, path):
    return [mention.figure.text for mention in find_figures(read_document(text.encode(), path))]


def table(*rows):
    return "<table>" + "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows) + "</table>"


@pytest.mark.parametrize(
    ("form", "shown", "found"),
    [
        ("text/html", table(["", "ms"], [0, 41.5], [1, 87]), ["41.5", "87"]),
        ("text/html", table(["", "ms"], [17, 41.5], ["...", "..."], [4, 87]), ["41.5", "87"]),
        ("text/html", table(["", "", "ms"], ["a", 3, 41.5], ["b", 4, 87]), ["41.5", "87"]),
        ("text/html", table(["runs", "ms"], [7, 41.5], [9, 87]), ["7", "41.5", "9", "87"]),
        ("text/plain", "    engine    ms\n0   falcon  41.5\n12   heron  87.5", ["41.5", "87.5"]),
        ("text/plain", "0    41.5\n1    87.5\nName: ms, dtype: float64", ["41.5", "87.5"]),
        ("text/plain", "|    |   ms |\n|---:|-----:|\n|  0 | 41.5 |\n|  1 | 87.5 |", ["41.5", "87.5"]),
        ("text/plain", " n    ms\n17  41.5\n19  87.5", ["17", "41.5", "19", "87.5"]),
        ("text/plain", "12 passed\n13 failed", ["12", "13"]),
    ],
)
def test_the_row_index_of_an_output_is_no_figure(form, shown, found):
    cell = {"cell_type": "code", "outputs": [{"output_type": "execute_result", "data": {form: shown}}]}
    assert figures(json.dumps({"cells": [cell]}), "a.ipynb") == found


def test_elsewhere_an_index_must_count_the_rows():
    assert figures(table(["", "ms"], [0, 41.5], [1, 87]), "a.html") == ["41.5", "87"]
    assert figures(table(["", "ms"], [17, 41.5], [4, 87]), "a.html") == ["17", "41.5", "4", "87"]
