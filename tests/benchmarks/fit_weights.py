"""Fits the weights of `relcon.figures.weights`: python tests/benchmarks/fit_weights.py [FOLDER...]

It fits to the reports in `reports/fitting.tar.xz`, the test reports, and the marked bundles in each FOLDER. Every
report is traced as it is, and again with faults planted in it. The weights are those under which right figures most
likely state a value, and wrong ones are most likely slips from the value that they replaced.
"""

import random
import re
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from marked import FITTING, MARKED, TEST_REPORTS, for_each_bundle, report_of, slipped

from relcon.documents.reader import read_document
from relcon.figures import chance, prose, weighing, weights
from relcon.figures.engine import trace_figures
from relcon.figures.records import DataFile
from relcon.figures.sources import Sources, is_data

ROUNDS, APART = 2, 5  # how often each figure is made wrong, and how far apart the faults of one run are
OF_A_FAULT, OF_A_LOST_SOURCE, OF_A_CELL = 0.27, 0.15, 0.3  # what each counts for, next to 1 for a right figure
MISLABELLED, SHRINKAGE = 0.03, 0.5


class Case(NamedTuple):
    bundle: str
    truth: str  # right, unsourced, slip, wrong, or lost for a right figure whose source is taken away
    signs: list  # of each explanation, with "elsewhere" first
    kinds: list
    is_true: list
    weight: float


def wrong_text(text, others, rng):
    """A slip, a stale value, or another figure of the report."""
    alike = [one for one in others if one != text and re.sub(r"\d", "", one) == re.sub(r"\d", "", text)]
    alike = [one for one in alike if len(one) == len(text)]
    draw = rng.random()
    if draw < 0.08 and alike:
        return "wrong", rng.choice(alike)
    return ("wrong", slipped(slipped(text, rng), rng)) if draw < 0.16 else ("slip", slipped(text, rng))


def is_source(mark, figure, explanation):
    """A single value that gives a short figure which was worked out does so by chance."""
    is_by_chance = mark == "⟬" and chance.digits(figure) < 3 and "taken" in explanation.signs
    return mark != "⟪" and explanation.kind == "states" and not is_by_chance


def is_replaced(span, explanation):
    return explanation.kind != "states" and span[0] <= explanation.value <= span[1]


def weighings(report, sources):
    """Each figure by its line and column, with what was weighed for it first and last."""
    found, current = {}, []

    class Watched(weighing.Judge):
        def __init__(self, figure):
            super().__init__(figure)
            current[:] = [figure]

    def watched(explanations, elsewhere, step):
        place = current[0].location.line, current[0].location.column
        found.setdefault(place, [])[1:] = [(current[0], explanations, elsewhere)]
        return weighing.weighed(explanations, elsewhere, step)

    def is_weighed(share, explanations, elsewhere):
        """Explanations that are too weak for a tie teach as much as the others."""
        return bool(explanations) or share == weighing.WORTH_A_HINT

    prose.Judge, prose.weighed, prose.may_reach = Watched, watched, is_weighed
    traces = trace_figures([read_document(report.encode(), "report.md")], sources).traces
    return found, {(one.figure.location.line, one.figure.location.column): one.figure for one in traces}


def cases_of(name, marked, sources, rng):
    marks = list(MARKED.finditer(marked))
    plain = MARKED.sub(r"\2", marked)
    starts = [mark.start() - 2 * at for at, mark in enumerate(marks)]
    places = [(plain.count("\n", 0, start) + 1, start - plain.rfind("\n", 0, start)) for start in starts]

    def near(found, at):
        line, column = places[at]
        return next((found[line, column - back] for back in (0, 1, 2) if (line, column - back) in found), None)

    def case(truth, weighed, test, weight):
        figure, explanations, elsewhere = weighed
        kept = [one for one in explanations if truth != "lost" or one.kind != "states"]
        signs, kinds = [elsewhere, *(one.signs for one in kept)], ["", *(one.kind for one in kept)]
        is_true = [False, *map(test, kept)]
        is_true = is_true if any(is_true) else [kind == "" or (kind == "stale") for kind in kinds]
        return Case(name, truth, signs, kinds, is_true, weight * (OF_A_CELL if figure.cell else 1))

    found, figures = weighings(plain, sources)
    for at, mark in enumerate(marks):
        calls, is_right = near(found, at) or [], mark[1] != "⟪"
        for one in calls:
            yield case("right" if is_right else "unsourced", one, partial(is_source, mark[1], one[0]), 1 / len(calls))
        if calls and is_right and not calls[-1][0].cell:
            yield case("lost", calls[-1], lambda _: False, OF_A_LOST_SOURCE)
    right = [at for at, mark in enumerate(marks) if mark[1] != "⟪" and near(figures, at) and "^" not in mark[2]]
    in_prose = [at for at in right if not near(figures, at).cell]
    in_cells = [at for at in right if near(figures, at).cell]
    for run in range(ROUNDS * APART):
        chosen = in_prose[run % APART :: APART] + rng.sample(in_cells, len(in_cells) // 20)
        changes = {at: wrong_text(marks[at][2], [mark[2] for mark in marks], rng) for at in chosen}
        texts = iter([changes.get(at, ("", mark[2]))[1] for at, mark in enumerate(marks)])
        found, _ = weighings(MARKED.sub(lambda _, texts=texts: next(texts), marked), sources)
        for at, (truth, text) in changes.items():
            for one in (calls := near(found, at) or []) if text != marks[at][2] else ():
                yield case(truth, one, partial(is_replaced, chance.span(near(figures, at))), OF_A_FAULT / len(calls))


def cases_in(bundle):
    report = report_of(bundle).read_text()
    paths = {path.relative_to(bundle).as_posix(): path for path in sorted(bundle.rglob("*")) if path.is_file()}
    files = [
        DataFile(name, path.stat().st_size, lambda name=name: read_document(paths[name].read_bytes(), name))
        for name, path in paths.items()
        if is_data(name)
    ]
    return list(cases_of(bundle.name, report, Sources(files), random.Random(bundle.name)))


def fitted(cases):
    """Gradient descent on the likelihood of the true explanations, with every weight pulled a little towards 0."""
    names = sorted({name for one in cases for signs in one.signs for name in signs})
    signs = np.array([[row.get(name, 0) for name in names] for one in cases for row in one.signs], dtype=np.float32)
    owner = np.repeat(np.arange(len(cases)), [len(one.signs) for one in cases])
    true = np.array(
        [max(flag, MISLABELLED * (at == 0)) for one in cases for at, flag in enumerate(one.is_true)], dtype=np.float32
    )
    weight = np.array([one.weight for one in cases])[owner]
    pull = np.array([SHRINKAGE * (0.05 if name in ("states", "slip", "stale", "pair") else 1) for name in names])
    found, speed, size = (np.zeros(len(names)) for _ in range(3))
    for step in range(1, 701):
        odds = np.exp(np.clip(signs @ found.astype(np.float32), -40, 40)).astype(float)
        shares = odds / np.bincount(owner, odds)[owner] - odds * true / np.bincount(owner, odds * true)[owner]
        slope = (shares * weight).astype(np.float32) @ signs + pull * found
        speed, size = 0.9 * speed + 0.1 * slope, 0.99 * size + 0.01 * slope**2
        found -= 0.12 * (1 - step / 720) * speed / (np.sqrt(size / (1 - 0.99**step)) + 1e-8)
    return {name: round(float(one), 1) + 0 for name, one in zip(names, found, strict=True)}


def save(found):
    path = Path(weights.__file__)
    lines = "".join(f'    "{name}": {weight},\n' for name, weight in found.items() if weight)
    path.write_text(f"{path.read_text().partition('{')[0]}{{\n{lines}}}\n")


if __name__ == "__main__":
    sources = [FITTING, TEST_REPORTS, *map(Path, sys.argv[1:])]
    save(fitted([case for cases in for_each_bundle(cases_in, sources) for case in cases]))
