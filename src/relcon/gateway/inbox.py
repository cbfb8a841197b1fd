"""What a person does to a mission besides ruling on a call, and how an agent waits for that ruling."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from relcon.facts.mission import Grant, Receipt
from relcon.gateway.desk import Desk
from relcon.mission.escalations import escalation_named
from relcon.model.errors import UsageError, did_you_mean
from relcon.model.node import present, seq_of, subject_of

_POLL_SECONDS = 0.05


def answer_to(desk: Desk, escalation: str) -> str | None:
    """The verdict that the escalated call would get now, or None while no one has answered."""
    recorder = desk.recorder
    with recorder.reading() as history:
        recorder.kernel.demand_conformance()
        rules, refusal, now = history.rules, escalation_named(recorder, escalation), recorder.time()
        if rules.is_pending(refusal, now, history.end):
            return None
        request = (rules.asker(refusal), refusal.act, refusal.capability, refusal, now, history.end)
        return desk.adjudicator.about(*request).verdict


def pauses(timeout: float | None) -> Iterator[float]:
    """How long to sleep before each further look at the log."""
    start = time.monotonic()
    while timeout is None or time.monotonic() - start < timeout:
        yield _POLL_SECONDS


def wait_for(desk: Desk, escalation: str, timeout: float | None) -> str | None:
    for pause in pauses(timeout):
        if answer_to(desk, escalation) is not None:
            break
        time.sleep(pause)
    return answer_to(desk, escalation)


def revoke(desk: Desk, bearer: str, actor: str | None, reason: str | None) -> list[Receipt]:
    """End every grant that the bearer holds, and with them all that it passed on."""
    recorder = desk.recorder
    with desk.writing() as history:
        live = [one for one in Grant.all(history.graph) if history.rules.is_live(one, recorder.time(), history.end)]
        held = [subject_of(grant) for grant in live if subject_of(present(grant.bearer)) == bearer]
        if not held:
            bearers = (subject_of(present(grant.bearer)) for grant in live)
            raise UsageError(f"`{bearer}` holds no grant in force{did_you_mean(bearer, bearers)}")
        revocation = {"receipt_kind": "authority_revocation", "actor": actor or history.root, "reason": reason}
        return [recorder.record(revocation | {"basis": [grant], "grant": grant}) for grant in held]


def end(desk: Desk, kind: str, actor: str | None, issues: Sequence[str], **fields: Any) -> Receipt:
    """The ending lists each open escalation, call and task and each unverified commit, and leaves them to the root."""
    recorder = desk.recorder
    with desk.writing() as history:
        rules, root = history.rules, history.root
        left = chain(rules.open_escalations(recorder.time(), history.end), desk.unfinished(), desk.left_by_tasks())
        unresolved = [*map(subject_of, sorted(left, key=seq_of)), *issues]
        ending = {
            "receipt_kind": kind,
            "actor": actor or root,
            "state_transition_policy": rules.policy_so_far(history.end),
            "unresolved_issues": unresolved,
            "next_responsibility": root if unresolved else None,
        }
        return recorder.record(ending | fields)
