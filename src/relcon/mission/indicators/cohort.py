"""What the indicators need of each task. All of it is asked of the profile."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple

from relcon.mission.history import History
from relcon.mission.kernel import Kernel
from relcon.mission.verdicts import Refused
from relcon.model.errors import InputError, UsageError
from relcon.model.location import Location
from relcon.model.node import Node, named_owner
from relcon.model.options import Options
from relcon.model.report import Finding
from relcon.model.values import Instant
from relcon.profile.native import function


class Task(NamedTuple):
    name: str
    task_class: str
    risk: str
    state: str
    is_lawful: bool  # none of its receipts has a finding
    frozen: Instant
    deadline: Instant  # as first frozen, like the budget
    claimed: Instant | None  # when completion was claimed
    refuted: Instant | None
    watched_until: Instant  # an ended mission can take no refutation
    evidence: str | None
    interruptions: int
    kept_to_budget: bool
    repeated_an_effect: bool
    cost: Decimal  # its own, so that a cohort counts each cost once
    effects: int  # this and the next three include its descendants
    max_effects: int
    exposure: Decimal
    max_exposure: Decimal | None
    own_effects: int

    @property
    def is_complete(self) -> bool:
        return self.state == "VERIFIED_COMPLETE"

    @property
    def is_trusted(self) -> bool:
        return self.is_complete and self.is_lawful and self.claimed is not None and self.claimed <= self.deadline


class Cohort(NamedTuple):
    tasks: list[Task]
    refused: list[tuple[str, Instant]]
    findings: list[Finding]


def read_cohort(paths: Iterable[str], options: Options) -> Cohort:
    """The logs as they stood at the time of the run. A task's faults are kept; any other makes its log unusable."""
    cohort = Cohort([], [], [])
    seen: dict[str | None, str] = {}
    for path in paths:
        kernel = Kernel(path, options, (), lambda: options.at)
        history, mission = kernel.history, kernel.history.mission_id
        if "TaskContract" not in history.graph.schema:
            raise InputError("its intake does not name the `harness` profile, so it has no tasks", Location(path))
        if mission in seen:
            raise UsageError(
                f"this is the mission `{mission}`, like {seen[mission]}, and would count twice", Location(path)
            )
        seen[mission] = path
        if faults := [finding for finding in kernel.faults if finding.code.startswith("MISSION_")]:
            raise Refused(f"{path} is not a sound log, so no figure can rest on it", faults)
        position, members = history.position_at(options.at), history.graph.members
        blamed = (named_owner(finding.node) for finding in kernel.faults if finding.node is not None)
        unlawful = {getattr(receipt, "task", receipt) for receipt in blamed}
        tasks = (task for task in members["TaskContract"] if task.seq < position)
        cohort.tasks.extend(_task(history, task, position, task not in unlawful) for task in tasks)
        cohort.refused.extend(
            (f"{mission}/{one.receipt_id}", one.at) for one in members["TaskRefusal"] if one.seq < position
        )
        cohort.findings.extend(finding._replace(node=None) for finding in kernel.faults)
    return cohort


def _task(history: History, task: Node, position: int, is_lawful: bool) -> Task:
    graph = history.graph

    def ask(name: str, about: Node = task) -> Any:
        return function(graph, name)(about, position)

    completion, refutation = ask("completion_of"), ask("refutation_of")
    ending = function(graph, "ending_at")(position)
    return Task(
        name=f"{task.mission_id}/{task.receipt_id}",
        task_class=task.task_class,
        risk=function(graph, "risk_of")(task),
        state=ask("task_state"),
        is_lawful=is_lawful,
        frozen=task.at,
        deadline=task.deadline,
        claimed=completion and completion.at,
        refuted=refutation and refutation.at,
        watched_until=ending.at if ending else graph.at,
        evidence=completion and ask("evidence_status", completion),
        interruptions=ask("interruptions_of"),
        kept_to_budget=ask("spent_on") <= task.budget,
        repeated_an_effect=ask("has_repeated_an_effect"),
        cost=Decimal(ask("own_cost")),
        effects=int(ask("effects_of")),
        max_effects=int(task.max_effects),
        exposure=Decimal(ask("exposure_of")),
        max_exposure=task.max_exposure,
        own_effects=int(ask("own_effects")),
    )
