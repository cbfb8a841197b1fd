"""Reads objectives from a file, and holds the figures against them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, NoReturn

from relcon.files.keys import refuse_unknown_keys
from relcon.files.structured import Keys, Tree, load_tree
from relcon.files.text import read_file
from relcon.harness.indicators.cohort import NOT_CHECKED, Task
from relcon.harness.indicators.figures import CLASSES, DAY, INDICATORS, RISKS, Figure, Window, figure_of, samples_in
from relcon.model.errors import InputError, did_you_mean
from relcon.model.values import Instant, parse_number

LONGEST_DAYS = 36_500
_REQUIRED = ("indicator", "window_days", "target", "error_budget", "owner")
# With tasks due and none complete, these have no value, and that is as bad as they can be.
_NEED_A_COMPLETION = ("cost_per_trusted_completion", "completion_latency")


class Objective(NamedTuple):
    indicator: str
    window_days: Decimal
    target: Decimal
    error_budget: Decimal  # how far the figure may fall short of the target
    owner: str
    task_class: str | None
    risk: str | None


class Assessment(NamedTuple):
    objective: Objective
    figure: Figure
    status: str  # met, within_budget, missed, not_estimable or not_checked


def assess(objective: Objective, tasks: Sequence[Task], at: Instant, observation: int) -> Iterator[Assessment]:
    """An objective holds for each class and risk that it names, each on its own."""
    # The latest tasks cannot have been watched for long enough, so this one window ends that much earlier.
    until = Instant(at - observation) if objective.indicator == "false_completion" else at
    window = Window(Instant(until - int(objective.window_days * DAY)), until)
    samples = samples_in(tasks, window, at, observation)
    if objective.risk is not None:
        empty = samples[CLASSES[0], "normal"]._replace(tasks=(), due=())
        samples = {(name, objective.risk): samples.get((name, objective.risk), empty) for name in CLASSES}
    for group, sample in samples.items():
        if objective.task_class in (None, group[0]):
            figure = figure_of(objective.indicator, group, window, sample)
            status = _status(objective, figure.value, bool(sample.due)) if figure.is_checked else NOT_CHECKED
            yield Assessment(objective, figure, status)


def _status(objective: Objective, value: Fraction | None, has_due_tasks: bool) -> str:
    if value is None:
        return "missed" if has_due_tasks and objective.indicator in _NEED_A_COMPLETION else "not_estimable"
    excess = value - Fraction(objective.target)
    shortfall = -excess if INDICATORS[objective.indicator].higher_is_better else excess
    return "met" if shortfall <= 0 else "within_budget" if shortfall <= Fraction(objective.error_budget) else "missed"


def read_objectives(path: str) -> list[Objective]:
    tree = load_tree(read_file(path, "the objectives"), path)
    entries = _mapping(tree, tree.value, (), ("objectives",))["objectives"]
    if not isinstance(entries, list) or not entries:
        _refuse(tree, ("objectives",), "expected a list of one or more objectives")
    return [_objective(tree, entry, ("objectives", index)) for index, entry in enumerate(entries)]


def _objective(tree: Tree, written: Any, keys: Keys) -> Objective:
    entry = _mapping(tree, written, keys, _REQUIRED, ("task_class", "risk"))

    def choice(key: str, known: Collection[str]) -> Any:
        if (value := entry.get(key)) is not None and str(value) not in known:
            hint = did_you_mean(str(value), known) or f"; write one of {', '.join(known)}"
            _refuse(tree, (*keys, key), f"`{value}` is no {key}{hint}")
        return value

    def number(key: str, is_rate: bool) -> Decimal:
        text = str(entry[key])
        is_percent = is_rate and text.endswith("%")
        value = parse_number(text[:-1].rstrip() if is_percent else text)
        value = value.scaleb(-2) if is_percent and value is not None else value
        if is_rate and (value is None or not 0 <= value <= 1):
            _refuse(tree, (*keys, key), f"`{key}` must be a rate from 0 to 1, such as 0.95 or 95%")
        if value is None or value < 0:
            _refuse(tree, (*keys, key), f"`{key}` must be a number that is not negative")
        return value

    indicator = choice("indicator", INDICATORS)
    is_rate, days = INDICATORS[indicator].is_rate, number("window_days", False)
    if not 0 < days <= LONGEST_DAYS:
        _refuse(tree, (*keys, "window_days"), f"`window_days` must be above 0 and at most {LONGEST_DAYS}")
    if not isinstance(entry["owner"], str) or not entry["owner"].strip():
        _refuse(tree, (*keys, "owner"), "`owner` must be a name")
    target, budget = number("target", is_rate), number("error_budget", is_rate)
    return Objective(
        indicator, days, target, budget, entry["owner"], choice("task_class", CLASSES), choice("risk", RISKS)
    )


def _mapping(
    tree: Tree, value: Any, keys: Keys, required: Sequence[str], optional: Sequence[str] = ()
) -> dict[str, Any]:
    if not isinstance(value, dict):
        _refuse(tree, keys, f"expected a mapping with {', '.join(required)}")
    refuse_unknown_keys(tree, keys, value, (*required, *optional))
    for key in required:
        if value.get(key) is None:
            _refuse(tree, keys, f"`{key}` is missing")
    return value


def _refuse(tree: Tree, keys: Keys, message: str) -> NoReturn:
    raise InputError(message, tree.locate(keys))
