"""What Python may ask of the `mission` profile. A last `Number` is the position in the log as of which it is asked."""

from __future__ import annotations

from collections.abc import Callable, Collection

from relcon.facts.interface import Interface, Number, Table
from relcon.facts.mission import (
    Actor,
    ArgumentLimit,
    Audit,
    AuthorityDecision,
    Ending,
    Execution,
    ExecutionResult,
    Grant,
    Intake,
    Invocation,
    LinkedRelease,
    MissionLog,
    Receipt,
    Refusal,
    ToolTerms,
)
from relcon.model.values import Instant


class MissionRules(Interface):
    # Who may do what
    adjudicate_call: Table[[Actor, str, str | None, Invocation | None, Instant, Number]]
    adjudicate_tool: Table[[str, Number]]
    needs: Callable[[Receipt], str | None]
    uses: Callable[[Receipt], str | None]
    is_live: Callable[[Grant, Instant, Number], bool | None]
    is_sound: Callable[[Grant], bool | None]
    expiry: Callable[[Grant], Instant | None]
    gated: Callable[[Grant], Collection[str]]
    gates_on: Callable[[Actor, str, Instant, Number], Collection[Grant]]
    chain: Callable[[Grant], Collection[Grant]]
    may_ask_for: Callable[[Actor, str, str, Instant, Number], bool | None]
    is_scoped: Callable[[Grant], bool | None]
    is_ahead_of: Callable[[Instant, Instant], bool | None]

    # Limits
    terms_on: Callable[[Actor, str, Instant, Number], Collection[ToolTerms]]
    calls_under: Callable[[ToolTerms, Number], Number | None]
    spent_under: Callable[[ArgumentLimit, Number], Number | None]

    # Calls and escalations
    still_stands: Callable[[Execution, Instant, Number], bool | None]
    result_of: Callable[[Execution, Number], ExecutionResult | None]
    unfinished_calls: Callable[[Number], Collection[Execution]]
    open_escalations: Callable[[Instant, Number], Collection[Refusal]]
    is_escalation: Callable[[Refusal], bool | None]
    asker: Callable[[Refusal], Actor | None]
    escalation_like: Callable[[Receipt], Refusal | None]
    is_pending: Callable[[Refusal, Instant, Number], bool | None]
    is_ruling: Callable[[AuthorityDecision], bool | None]
    answers: Callable[[AuthorityDecision], Collection[Refusal]]

    # Where the mission stands
    intake_at: Callable[[Number], Intake | None]
    ending_at: Callable[[Number], Ending | None]
    is_open: Callable[[Number], bool | None]
    mission_state: Callable[[Number], str | None]
    owner_at: Callable[[Number], Actor | None]
    objective_at: Callable[[Number], str | None]
    mode_at: Callable[[Number], str | None]
    profile_at: Callable[[Number], str | None]
    profile_digest_at: Callable[[Number], str | None]
    open_gaps: Callable[[Number], Collection[str]]
    reported_kinds: Callable[[Number], Collection[str]]
    stage_number: Callable[[str], Number | None]
    stage_status: Callable[[str, Number], str | None]
    known_surfaces: Callable[[Number], Collection[str]]
    state_at: Callable[[str, Number], str | None]
    policy_so_far: Callable[[Number], str | None]
    is_unresolved: Callable[[Audit, Number], bool | None]
    closing_grants: Callable[[Number], Collection[Grant]]

    # Releases
    cited_releases: Callable[[Number], Collection[str]]
    is_cited: Callable[[LinkedRelease], bool | None]

    # The answers of `verify`, given the code of an error or none
    is_intact_despite: Callable[[MissionLog, str | None], bool | None]
    is_complete_despite: Callable[[str | None], bool | None]
    is_trusted_despite: Callable[[str | None], bool | None]
    is_authorized_despite: Callable[[str | None], bool | None]
