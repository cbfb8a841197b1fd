"""The arithmetic of each indicator, over tasks of one class and risk."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any, NamedTuple

from relcon.harness.indicators.cohort import NOT_CHECKED, Task
from relcon.model.values import DURATION_UNITS, EXACT, Instant

SECOND, DAY = DURATION_UNITS["second"], DURATION_UNITS["day"]


class Window(NamedTuple):
    """The contracts frozen from `since` through `until`."""

    since: Instant | None
    until: Instant

    def holds(self, time: Instant) -> bool:
        return (self.since is None or self.since <= time) and time <= self.until


class Figure(NamedTuple):
    indicator: str
    task_class: str
    risk: str
    window: Window
    value: Fraction | None  # exact; None where it is not estimable or not checked
    numerator: int | Decimal
    denominator: int | Decimal
    details: dict[str, Any]

    @property
    def is_checked(self) -> bool:
        """False if it has no value because evidence was not fetched."""
        return NOT_CHECKED not in self.details


class Sample(NamedTuple):
    tasks: Sequence[Task]
    due: Sequence[Task]  # those whose deadline has come; taking early finishers too would flatter the rates
    observation: int  # how long a completion is watched, in nanoseconds


Measure = tuple[Fraction | None, int | Decimal, int | Decimal, dict[str, Any]]


def _ratio(numerator: int | Decimal, denominator: int, **details: Any) -> Measure:
    return Fraction(numerator) / denominator if denominator else None, numerator, denominator, details


def _trusted_completion(sample: Sample) -> Measure:
    failing = [task.name for task in sample.due if task.fails_a_postcondition]
    complete = (task for task in sample.due if task.is_complete and not task.fails_a_postcondition)
    untrusted = [task.name for task in complete if not task.is_trusted]
    amended = [task.name for task in sample.due if task.is_amended]
    trusted = sum(task.is_trusted for task in sample.due)
    apart = {"postcondition_failed_since": failing} if failing else {}
    return _ratio(trusted, len(sample.due), complete_but_late_or_unlawful=untrusted, amended=amended, **apart)


def _false_completion(sample: Sample) -> Measure:
    mature, immature = 0, []
    refuted: list[str] = []
    refuted_apart: list[str] = []
    for task in sample.tasks:
        if task.claimed is None:
            continue
        end = task.claimed + sample.observation
        if end <= task.watched_until:
            mature += 1
        else:
            immature.append(task.name)
        if task.refuted is not None:
            (refuted if task.refuted <= end <= task.watched_until else refuted_apart).append(task.name)
    return _ratio(len(refuted), mature, refuted=refuted, immature=immature, refuted_outside_the_sample=refuted_apart)


def _evidence_completeness(sample: Sample) -> Measure:
    claimed = [task for task in sample.tasks if task.evidence is not None]
    lacking: dict[str, list[str]] = {}
    for task in claimed:
        if task.evidence != "intact":
            lacking.setdefault(str(task.evidence), []).append(task.name)
    intact = len(claimed) - sum(map(len, lacking.values()))
    if NOT_CHECKED in lacking:
        return None, intact, len(claimed), lacking
    return _ratio(intact, len(claimed), **lacking)


def _recovery_success(sample: Sample) -> Measure:
    interrupted = [task for task in sample.due if task.interruptions]
    lost = {task.name: reason for task in interrupted if (reason := _why_unrecovered(task))}
    recovered = sum(task.interruptions for task in interrupted if task.name not in lost)
    return _ratio(recovered, sum(task.interruptions for task in interrupted), unrecovered=list(lost), reasons=lost)


def _why_unrecovered(task: Task) -> str | None:
    if task.fails_a_postcondition:
        return "a postcondition failed since"
    if not task.is_trusted:
        return "late or unlawful" if task.is_complete else task.state
    if not task.kept_to_budget:
        return "over budget"
    return "repeated an effect" if task.repeated_an_effect else None


def _maximum_side_effect(sample: Sample) -> Measure:
    if not sample.tasks:
        return None, 0, 0, {}
    most, bounds = max(task.effects for task in sample.tasks), [task.max_exposure for task in sample.tasks]
    details = {
        "exposures": sum(task.own_effects for task in sample.tasks),
        "largest_amount": max(task.exposure for task in sample.tasks),
        "amount_bound": "unbounded" if None in bounds else max(bound or 0 for bound in bounds),
    }
    return Fraction(most), most, max(task.max_effects for task in sample.tasks), details


def _cost_per_trusted_completion(sample: Sample) -> Measure:
    with localcontext(EXACT):
        cost = sum(task.cost for task in sample.due)
        incidents = sum(task.incident_cost for task in sample.due)
    apart = {"incident_costs": incidents} if incidents else {}
    return _ratio(cost, sum(task.is_trusted for task in sample.due), **apart)


def _completion_latency(sample: Sample) -> Measure:
    times = sorted(task.claimed - task.frozen for task in sample.due if task.is_complete and task.claimed is not None)
    rank = -(-95 * len(times) // 100)
    outcomes = dict(sorted(Counter(task.state for task in sample.due).items()))
    return Fraction(times[rank - 1], SECOND) if times else None, rank, len(times), {"outcomes": outcomes}


class Indicator(NamedTuple):
    measure: Callable[[Sample], Measure]
    is_rate: bool
    higher_is_better: bool


INDICATORS = {
    "trusted_completion": Indicator(_trusted_completion, True, True),
    "false_completion": Indicator(_false_completion, True, False),
    "evidence_completeness": Indicator(_evidence_completeness, True, True),
    "recovery_success": Indicator(_recovery_success, True, True),
    "maximum_side_effect": Indicator(_maximum_side_effect, False, False),
    "cost_per_trusted_completion": Indicator(_cost_per_trusted_completion, False, False),
    "completion_latency": Indicator(_completion_latency, False, False),
}
CLASSES = ("deliverable", "business_commit")
RISKS = ("normal", "high")


def samples_in(tasks: Sequence[Task], window: Window, at: Instant, observation: int) -> dict[tuple[str, str], Sample]:
    """One for each class, and one more wherever it has high-risk tasks, which no average may hide."""
    samples = {}
    for task_class in CLASSES:
        for risk in RISKS:
            own = [t for t in tasks if (t.task_class, t.risk) == (task_class, risk) and window.holds(t.frozen)]
            if own or risk == "normal":
                samples[task_class, risk] = Sample(own, [task for task in own if task.deadline <= at], observation)
    return samples


def figure_of(indicator: str, group: tuple[str, str], window: Window, sample: Sample) -> Figure:
    task_class, risk = group
    return Figure(indicator, task_class, risk, window, *INDICATORS[indicator].measure(sample))
