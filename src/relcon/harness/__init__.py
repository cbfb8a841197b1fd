"""What only the `harness` profile needs: tasks, commits, evidence, traces and indicators."""

from __future__ import annotations

from typing import TYPE_CHECKING

from relcon.model.report import Gap

if TYPE_CHECKING:
    from relcon.mission.check import Beside
    from relcon.mission.history import History
    from relcon.profile.compiled import Profile


def is_harness(profile: Profile) -> bool:
    return "harness" in profile.lineage


def compare_with_evidence(folder: str | None, history: History) -> Beside:
    """A batch may hold logs of other profiles, which name nothing to fetch."""
    from relcon.mission.check import Beside

    if is_harness(history.profile):
        from relcon.harness.coverage import beside_the_tasks

        return beside_the_tasks(folder, history)
    unused = Gap("no evidence was fetched, since only a log of the `harness` profile names any")
    return Beside(gaps=[] if folder is None else [unused])
