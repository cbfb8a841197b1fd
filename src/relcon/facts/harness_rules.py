"""What Python may ask of the `harness` profile, beyond what it asks of `mission`."""

from __future__ import annotations

from collections.abc import Callable, Collection

from relcon.facts.harness import (
    EvidencePackage,
    HarnessReceipt,
    PostconditionResult,
    TaskApproval,
    TaskCandidate,
    TaskCompletion,
    TaskContract,
    TaskLease,
    TaskReceipt,
    ToolTry,
)
from relcon.facts.interface import Number
from relcon.facts.mission_rules import MissionRules
from relcon.model.values import Instant


class HarnessRules(MissionRules):
    # Where a task stands
    task_state: Callable[[TaskContract, Number], str | None]
    candidate_of: Callable[[TaskContract, Number], TaskCandidate | None]
    standing_commit: Callable[[TaskContract, Number], ToolTry | None]
    is_confirmed: Callable[[ToolTry, Number], bool | None]
    commit_to_check: Callable[[TaskContract, Number], ToolTry | None]
    awaits_completion: Callable[[TaskContract, Number], bool | None]
    is_complete: Callable[[TaskContract, Number], bool | None]
    package_links: Callable[[TaskContract, Number], Collection[HarnessReceipt]]
    package_of: Callable[[TaskContract, Number], EvidencePackage | None]
    approval_of: Callable[[TaskContract, Number], TaskApproval | None]
    is_reported: Callable[[ToolTry, Number], bool | None]

    # Whether a lease holds
    is_in_force: Callable[[TaskLease, Instant, Number], bool | None]
    is_revoked: Callable[[TaskLease, Number], bool | None]

    # What the gateway lets through, and what an ending lists
    try_stands: Callable[[ToolTry, Instant, Number], bool | None]
    is_left_open: Callable[[TaskContract, Number], bool | None]
    is_left_unknown: Callable[[ToolTry, Number], bool | None]

    # What the indicators count
    spoils_the_figures: Callable[[str], bool | None]
    risk_of: Callable[[TaskContract], str | None]
    completion_of: Callable[[TaskContract, Number], TaskCompletion | None]
    failed_rechecks: Callable[[TaskContract, Number], Collection[PostconditionResult]]
    disproof_of: Callable[[TaskContract, Number], TaskReceipt | None]
    evidence_status: Callable[[TaskCompletion, Number], str | None]
    interruptions_of: Callable[[TaskContract, Number], Number | None]
    kept_to_first_budget: Callable[[TaskContract, Number], bool | None]
    has_repeated_an_effect: Callable[[TaskContract, Number], bool | None]
    own_cost: Callable[[TaskContract, Number], Number | None]
    incident_cost: Callable[[TaskContract, Number], Number | None]
    is_amended: Callable[[TaskContract, Number], bool | None]
    effects_of: Callable[[TaskContract, Number], Number | None]
    own_effects: Callable[[TaskContract, Number], Number | None]
    exposure_of: Callable[[TaskContract, Number], Number | None]
