"""Runs every method on every incident and its twin, and writes the table."""

from __future__ import annotations

import random
import statistics
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from math import sqrt
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple

from relcon.conformance.evaluation import ablations, baselines
from relcon.conformance.evaluation.incidents import Delivery, Incident
from relcon.model.errors import UsageError
from relcon.model.options import Options

Method = Callable[[Delivery, Options], baselines.Trial]

METHODS: dict[str, Method] = {
    "relcon": ablations.whole,
    "object schemas": baselines.object_schemas,
    "SHACL Core": baselines.shacl_core,
    "content binding (in-toto)": baselines.content_binding,
    "self-check": baselines.self_check,
    **{f"relcon without {one.name}": partial(ablations.ablated, one) for one in ablations.ABLATIONS},
}

_Z_95 = statistics.NormalDist().inv_cdf(0.975)
_RESAMPLES = 2000


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    def written(self, digits: int = 0) -> str:
        return "{:.{d}f} ({:.{d}f}–{:.{d}f})".format(*self, d=digits)


class Result(NamedTuple):
    method: str
    incidents: int
    escapes: list[str]
    false_blocks: list[str]
    recall_percent: Estimate
    false_block_percent: Estimate
    milliseconds: Estimate
    contract_lines: Estimate

    def to_json(self) -> dict[str, Any]:
        return {key: value._asdict() if isinstance(value, Estimate) else value for key, value in self._asdict().items()}


def evaluate(incidents: list[Incident], options: Options) -> Iterator[Result]:
    if find_spec("in_toto") is None:
        raise UsageError("the content-binding baseline needs in-toto; install relcon with its `evaluate` extra")
    for name, method in METHODS.items():
        faulty, clean = ([_try(method, one, is_faulty, options) for one in incidents] for is_faulty in (True, False))
        escapes = [one.folder.name for one, (blocked, _, _) in zip(incidents, faulty, strict=True) if not blocked]
        false_blocks = [one.folder.name for one, (blocked, _, _) in zip(incidents, clean, strict=True) if blocked]
        yield Result(
            method=name,
            incidents=len(incidents),
            escapes=escapes,
            false_blocks=false_blocks,
            recall_percent=wilson(len(incidents) - len(escapes), len(incidents)),
            false_block_percent=wilson(len(false_blocks), len(incidents)),
            milliseconds=bootstrapped_median([seconds * 1000 for _, seconds, _ in clean]),
            contract_lines=bootstrapped_median([lines for _, _, lines in clean]),
        )


def _try(method: Method, incident: Incident, is_faulty: bool, options: Options) -> tuple[bool, float, int]:
    with TemporaryDirectory(prefix="relcon-incident-") as scratch:
        trial = method(incident.deliver(is_faulty, Path(scratch).resolve()), options)
        start = perf_counter()
        return trial.blocks(), perf_counter() - start, trial.contract_lines


def wilson(count: int, total: int) -> Estimate:
    """A share in percent. Unlike the normal approximation, Wilson's interval is sound at 0 and at 100."""
    centre = (count + _Z_95**2 / 2) / (total + _Z_95**2)
    spread = _Z_95 * sqrt(count * (total - count) / total + _Z_95**2 / 4) / (total + _Z_95**2)
    return Estimate(100 * count / total, 100 * max(0, centre - spread), 100 * min(1, centre + spread))


def bootstrapped_median(samples: Sequence[float]) -> Estimate:
    chance = random.Random(0)
    medians = [statistics.median(chance.choices(samples, k=len(samples))) for _ in range(_RESAMPLES)]
    low, *_, high = statistics.quantiles(medians, n=40)
    return Estimate(statistics.median(samples), low, high)


def table(results: list[Result]) -> Iterator[str]:
    yield "| Method | Recall, % | Escapes | False blocks, % | Latency, ms | Contract lines |"
    yield "|---|--:|--:|--:|--:|--:|"
    for one in results:
        recall = f"{one.recall_percent.written()} | {len(one.escapes)} of {one.incidents}"
        costs = f"{one.milliseconds.written(1)} | {one.contract_lines.written()}"
        yield f"| {one.method} | {recall} | {one.false_block_percent.written()} | {costs} |"
