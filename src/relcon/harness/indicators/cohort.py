"""What the indicators need of each task. All of it is asked of the profile."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from relcon.facts.harness import TaskContract, TaskReceipt, TaskRefusal
from relcon.facts.harness_rules import HarnessRules
from relcon.harness import is_harness
from relcon.harness.evidence import observe_evidence
from relcon.mission.kernel import Now
from relcon.mission.recorder import Recorder
from relcon.mission.verdicts import Refused
from relcon.model.errors import InputError, UsageError
from relcon.model.location import Location
from relcon.model.node import named_owner, present
from relcon.model.options import Options
from relcon.model.report import Finding
from relcon.model.values import Instant

NOT_CHECKED = "not_checked"


class Task(NamedTuple):
    name: str
    task_class: str
    risk: str
    version: str | None
    state: str
    is_complete: bool
    is_lawful: bool  # none of its receipts has a finding
    frozen: Instant
    deadline: Instant  # as first frozen, like the budget
    claimed: Instant | None  # when completion was claimed
    refuted: Instant | None
    fails_a_postcondition: bool  # since its completion
    watched_until: Instant  # an ended mission can take no refutation
    evidence: str | None
    interruptions: int
    kept_to_budget: bool
    repeated_an_effect: bool
    cost: Decimal  # its own, so that a cohort counts each cost once
    incident_cost: Decimal
    is_amended: bool
    effects: int  # this and the next three include its descendants
    max_effects: int
    exposure: Decimal
    max_exposure: Decimal | None
    own_effects: int

    @property
    def is_trusted(self) -> bool:
        is_in_time = self.claimed is not None and self.claimed <= self.deadline
        return self.is_complete and self.is_lawful and is_in_time and not self.fails_a_postcondition


class Cohort(NamedTuple):
    tasks: list[Task]
    refused: list[tuple[str, Instant]]
    findings: list[Finding]


def read_cohort(paths: Iterable[str], options: Options) -> Cohort:
    """The logs as they stood at the time of the run. A task's faults are kept; any other makes its log unusable."""
    cohort = Cohort([], [], [])
    seen: dict[str | None, str] = {}
    for path in paths:
        recorder = Recorder(path, options, (), options.at)
        history, faults, mission = recorder.history, recorder.kernel.faults, recorder.history.mission_id
        if not is_harness(history.profile):
            raise InputError("its intake does not name the `harness` profile, so it has no tasks", Location(path))
        if mission in seen:
            raise UsageError(
                f"this is the mission `{mission}`, like {seen[mission]}, and would count twice", Location(path)
            )
        seen[mission] = path
        graph, rules, position = history.graph, HarnessRules(history.graph), history.position_at(options.at)
        if fatal := [finding for finding in faults if rules.spoils_the_figures(finding.code)]:
            raise Refused(f"{path} is not a sound log, so no figure can rest on it", fatal)
        blamed = (named_owner(finding.node) for finding in faults if finding.node is not None)
        unlawful = {receipt.task if isinstance(receipt, TaskReceipt) else receipt for receipt in blamed}
        # Judged after the rest, so that evidence which has been lost since moves only its own figure.
        unfetched = (one.receipt for one in observe_evidence(options.evidence, history, position))
        unchecked = {receipt.task for receipt in unfetched if isinstance(receipt, TaskReceipt)}
        recorder.kernel.take_in([], recorder.file.torn, Now(options.at, Instant.now()))
        for task in (task for task in TaskContract.all(graph) if present(task.seq) < position):
            measured = _task(rules, task, position, options.at, task not in unlawful)
            is_unchecked = measured.evidence == "intact" and task in unchecked
            cohort.tasks.append(measured._replace(evidence=NOT_CHECKED) if is_unchecked else measured)
        refusals = (refusal for refusal in TaskRefusal.all(graph) if present(refusal.seq) < position)
        cohort.refused.extend((f"{mission}/{refusal.receipt_id}", present(refusal.at)) for refusal in refusals)
        cohort.findings.extend(finding._replace(node=None) for finding in recorder.kernel.faults)
    return cohort


def _task(rules: HarnessRules, task: TaskContract, position: int, now: Instant, is_lawful: bool) -> Task:
    completion, refutation = rules.completion_of(task, position), rules.disproof_of(task, position)
    ending = rules.ending_at(position)
    return Task(
        name=f"{task.mission_id}/{task.receipt_id}",
        task_class=present(task.task_class),
        risk=present(rules.risk_of(task)),
        version=task.version,
        state=present(rules.task_state(task, position)),
        is_complete=bool(rules.is_complete(task, position)),
        is_lawful=is_lawful,
        frozen=present(task.at),
        deadline=present(task.deadline),
        claimed=None if completion is None else completion.at,
        refuted=None if refutation is None else refutation.at,
        fails_a_postcondition=bool(rules.failed_rechecks(task, position)),
        watched_until=now if ending is None else present(ending.at),
        evidence=None if completion is None else rules.evidence_status(completion, position),
        interruptions=int(present(rules.interruptions_of(task, position))),
        kept_to_budget=bool(rules.kept_to_first_budget(task, position)),
        repeated_an_effect=bool(rules.has_repeated_an_effect(task, position)),
        cost=Decimal(present(rules.own_cost(task, position))),
        incident_cost=Decimal(present(rules.incident_cost(task, position))),
        is_amended=bool(rules.is_amended(task, position)),
        effects=int(present(rules.effects_of(task, position))),
        max_effects=present(task.max_effects),
        exposure=Decimal(present(rules.exposure_of(task, position))),
        max_exposure=None if task.max_exposure is None else Decimal(task.max_exposure),
        own_effects=int(present(rules.own_effects(task, position))),
    )
