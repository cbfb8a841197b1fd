"""Scores `relcon trace` and osaudit on the same planted faults: python tests/benchmarks/score_trace.py [FOLDER...]

Each FOLDER holds bundles that are marked as `marked.py` says. The default is the held-out reports.
"""

import json
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from functools import partial
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bench_trace import for_osaudit
from harness import program
from marked import HELD_OUT, MARKED, digits, for_each_bundle, report_of, slipped

import relcon

SLIPS, SWAPS = 20, 6
FRONT_MATTER_LINES = 3  # that `for_osaudit` puts before a report

# Each measure: the kinds of figure that it is taken over, and the statuses that it counts.
MEASURES = {
    "Right figures that pass": (("right",), ("traced", "unseen")),
    "Right figures called contradicted": (("right",), ("contradicted",)),
    "Wrong digits that pass": (("cell", "prose"), ("traced", "unseen")),
    "Swapped cells that pass": (("swap",), ("traced", "unseen")),
    "Wrong cells called contradicted": (("cell",), ("contradicted",)),
    "Wrong prose figures called contradicted": (("prose",), ("contradicted",)),
}


class Figure(NamedTuple):
    text: str
    line: int
    column: int
    is_cell: bool
    is_right: bool


def marked_figures(report):
    return [
        Figure(found[2], number, found.start() + 1 - 2 * count, line.lstrip().startswith("|"), found[1] != "⟪")
        for number, line in enumerate(report.split("\n"), 1)
        for count, found in enumerate(MARKED.finditer(line))
    ]


def trials(figures, rng):
    """Each as its kind, and the new text of the figures that it changes. The first of those is the one scored."""
    for figure in rng.sample(figures, min(SLIPS, len(figures))):
        yield "cell" if figure.is_cell else "prose", {figure: slipped(figure.text, rng)}
    pairs = [
        (upper, lower)
        for upper, lower in combinations([figure for figure in figures if figure.is_cell], 2)
        if 0 < lower.line - upper.line < 4 and len(upper.text) == len(lower.text)
        if abs(int(digits(upper.text)) - int(digits(lower.text))) > 1
    ]
    for upper, lower in rng.sample(pairs, min(SWAPS, len(pairs))):
        yield "swap", {upper: lower.text, lower: upper.text}


def unmarked(report, changes):
    texts = (changes.get(figure, figure.text) for figure in marked_figures(report))
    return MARKED.sub(lambda _: next(texts), report)


def json_from(*command):
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def by_relcon(bundle, report, figures):
    listed = relcon.trace(bundle)["figures"]
    listed = [one for one in listed if bundle / one["location"]["path"] == report]
    for figure in figures:
        near = [
            (abs(one["location"]["column"] - figure.column), one["status"])
            for one in listed
            if one["location"]["line"] == figure.line and digits(figure.text) in digits(one["text"])
        ]
        yield min(near)[1] if near and min(near)[0] <= 3 else "unseen"


def by_osaudit(bundle, report, figures):
    """It names only what it could not match, by line and text, so a figure that it never read counts as traced."""
    paper = f"paper{sorted(bundle.rglob('*')).index(report)}.md"
    with TemporaryDirectory() as scratch:
        findings = json_from(program("osaudit"), "numbers", "--root", for_osaudit(bundle, Path(scratch)), "--json")
    named = {
        (one["line"] - FRONT_MATTER_LINES, digits(one["message"].partition(" matches ")[0]))
        for one in findings
        if one["file"] == paper and one["rule"] == "numbers/untraced"
    }
    for figure in figures:
        # It reads `1.234,5` and `1 234` as two numbers, and naming either part is enough.
        parts = {digits(figure.text), *map(digits, re.split(r"[,\s]", figure.text))}
        yield "untraced" if any((figure.line, part) in named for part in parts) else "traced"


def score(source, tool):
    tally = Counter()
    with TemporaryDirectory() as scratch:
        bundle = shutil.copytree(source, Path(scratch, "bundle"), copy_function=shutil.copyfile)
        path = report_of(bundle)
        report = path.read_text()
        figures = [figure for figure in marked_figures(report) if figure.is_right]
        path.write_text(unmarked(report, {}))
        tally.update(("right", status) for status in tool(bundle, path, figures))
        for kind, changes in trials(figures, random.Random(0)):
            path.write_text(unmarked(report, changes))
            figure, text = next(iter(changes.items()))
            tally[kind, next(tool(bundle, path, [figure._replace(text=text)]))] += 1
    return tally


def share(tally, kinds, statuses):
    counted = sum(tally[kind, status] for kind in kinds for status in statuses)
    return f"{counted} of {sum(count for (kind, _), count in tally.items() if kind in kinds)}"


if __name__ == "__main__":
    sources = [Path(one) for one in sys.argv[1:]] or [HELD_OUT]
    tallies = [sum(for_each_bundle(partial(score, tool=tool), sources), Counter()) for tool in (by_relcon, by_osaudit)]
    print("| Measure | relcon | osaudit |\n|---|--:|--:|")
    for name, measure in MEASURES.items():
        print(f"| {name} | {' | '.join(share(tally, *measure) for tally in tallies)} |")
