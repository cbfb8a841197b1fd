"""`relcon.indicators`: the seven indicators over mission logs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from relcon.api.arguments import Path, Time, instant_of, options_of, paths_of
from relcon.harness.indicators.cohort import read_cohort
from relcon.harness.indicators.figures import DAY, INDICATORS, Figure, Window, figure_of, samples_in
from relcon.harness.indicators.objectives import LONGEST_DAYS, Assessment, assess, read_objectives
from relcon.harness.indicators.versions import figures_by_version
from relcon.model.errors import InputError, UsageError
from relcon.model.location import Location
from relcon.model.report import Finding
from relcon.model.values import Instant


class Indicators(NamedTuple):
    at: Instant
    observation_days: int
    figures: list[Figure]
    objectives: list[Assessment]
    not_yet_due: list[str]
    refused_intakes: list[str]
    findings: list[Finding]  # breaches of the harness rules in the logs
    versions: Mapping[str | None, list[Figure]] = {}  # the same figures for each version that the tasks name

    @property
    def holds(self) -> bool:
        """No objective is missed or unchecked, and no log breaks a rule."""
        return not self.findings and all(one.status not in ("missed", "not_checked") for one in self.objectives)

    def figure(self, indicator: str, task_class: str, risk: str = "normal", version: str | None = None) -> Figure:
        for figure in self.figures if version is None else self.versions.get(version, ()):
            if figure[:3] == (indicator, task_class, risk):
                return figure
        which = "" if version is None else f" and the version `{version}`"
        raise UsageError(f"there is no figure of `{indicator}` for `{task_class}` tasks of {risk} risk{which}")


def indicators(
    logs: Path | Iterable[Path],
    *,
    objectives: Path | None = None,
    evidence: Path | None = None,
    since: Time = None,
    until: Time = None,
    observation_days: int = 30,
    trust: Path | None = None,
    profile: Path | None = None,
    at: Time = None,
) -> Indicators:
    """Measure the tasks frozen from `since` through `until`, as the logs stood at `at`.

    `evidence` is the folder from which their locations start. Without it, evidence completeness is not checked.
    Raises Refused for a log that breaks a rule of the `mission` profile.
    """
    options = options_of(at, profile, trust=trust, evidence=evidence)
    window = Window(None if since is None else instant_of(since), options.at if until is None else instant_of(until))
    if window.since is not None and window.since > window.until:
        raise UsageError(f"the window starts at {window.since}, after its end at {window.until}")
    if not 0 <= observation_days <= LONGEST_DAYS:
        raise UsageError(f"the observation period is from 0 to {LONGEST_DAYS} days")
    paths = paths_of(logs)
    if not paths:
        raise UsageError("no log was given")
    for path in paths:
        if not os.path.exists(path):
            raise InputError("there is no such file", Location(path))
    wanted = [] if objectives is None else read_objectives(os.fspath(objectives))
    cohort, observation = read_cohort(paths, options), observation_days * DAY
    tasks = sorted(cohort.tasks, key=lambda task: task.name)
    samples = samples_in(tasks, window, options.at, observation)
    return Indicators(
        options.at,
        observation_days,
        [figure_of(name, group, window, sample) for group, sample in samples.items() for name in INDICATORS],
        [one for objective in wanted for one in assess(objective, tasks, options.at, observation)],
        [task.name for task in tasks if window.holds(task.frozen) and task.deadline > options.at],
        sorted(name for name, time in cohort.refused if window.holds(time)),
        cohort.findings,
        figures_by_version(tasks, window, options.at, observation),
    )
