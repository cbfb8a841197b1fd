"""Open escalations with their exact arguments, and the rulings on them.

The log holds only the limited arguments of a call. All of them are kept for the approver in LOG.arguments/, under the
digest that the escalation names, and are shown only if they still have that digest.
"""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Any

from relcon.facts.mission import Receipt, Refusal
from relcon.files.structured import parse_json
from relcon.files.text import read_file
from relcon.files.writing import replace_whole
from relcon.mission.lines import digest_of_bytes
from relcon.mission.payloads import canonical_arguments
from relcon.mission.recorder import Recorder
from relcon.model.errors import OutputError, RelconError, UsageError, did_you_mean
from relcon.model.location import Location
from relcon.model.node import name_of, present, seq_of, subject_of
from relcon.model.values import Instant


def _file_for(log: str, digest: str) -> str:
    return os.path.join(f"{log}.arguments", digest.removeprefix("sha256:") + ".json")


def keep_arguments(log: str, canonical: bytes) -> str:
    return keep_beside(log, _file_for(log, digest_of_bytes(canonical)), canonical)


def keep_beside(log: str, path: str, content: bytes) -> str:
    """Whoever may read the log may read this. Gives its file, from the log's folder."""
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        replace_whole(path, [content], mode=os.stat(log).st_mode & 0o666)
    except OSError as error:
        raise OutputError(f"cannot be written: {error.strerror}", Location(path)) from None
    return os.path.relpath(path, os.path.dirname(log))


def open_escalations(recorder: Recorder, time: Instant) -> list[dict[str, Any]]:
    """The caller is `reading`."""
    history, rules = recorder.history, recorder.history.rules
    return [
        {
            "id": subject_of(refusal),
            "refusal": subject_of(refusal),
            "at": refusal.at and str(refusal.at),
            "bearer": subject_of(present(rules.asker(refusal))),
            "act": refusal.act,
            "capability": refusal.capability,
            "surface": refusal.surface,
            "arguments": _exact_arguments(recorder, refusal),
            "arguments_digest": refusal.call_key,
        }
        for refusal in sorted(rules.open_escalations(time, history.end), key=seq_of)
    ]


def _exact_arguments(recorder: Recorder, refusal: Refusal) -> Any:
    """None if they are not at hand. A part of them, or a file that was changed, must not pass for the call."""
    if refusal.call_key is None:
        return {}
    recorded = recorder.history.written(refusal).get("arguments")
    if digest_of_bytes(canonical_arguments(recorded)) == refusal.call_key:
        return recorded
    if refusal.arguments_digest is not None:
        path = _file_for(recorder.file.absolute, refusal.arguments_digest)
        with suppress(RelconError):
            if digest_of_bytes(data := read_file(path, "the arguments")) == refusal.call_key:
                return parse_json(data, Location(path))
    return None


def escalation_named(recorder: Recorder, name: str) -> Refusal:
    """The caller is `reading`."""
    history = recorder.history
    if (refusal := Refusal.find(history.graph, name)) is None or not history.rules.is_escalation(refusal):
        known = map(subject_of, history.rules.open_escalations(recorder.time(), history.end))
        raise UsageError(f"the log has no escalation `{name}`{did_you_mean(name, known)}")
    return refusal


def rule_on(recorder: Recorder, escalation: str, verdict: str, actor: str | None, reason: str | None) -> Receipt:
    """The ruling is the root's, unless `actor` names someone else."""
    with recorder.writing() as history:
        refusal = escalation_named(recorder, escalation)
        ruling = {
            "receipt_kind": "authority_decision",
            "actor": actor or history.root,
            "basis": [escalation],
            "bearer": name_of(history.rules.asker(refusal)),
            "act": refusal.act,
            "capability": refusal.capability,
            "verdict": verdict,
            "reason": reason,
        }
        return recorder.record(ruling)
