"""Enforces the rules before the fact. It does no I/O, takes no lock, reads no clock and signs nothing.

`Recorder` does those around it. The kernel is given lines and the time, and keeps these invariants:

1. It holds exactly the lines that were taken in or committed, in that order, as `History` observes them for `check`.
2. `faults` are the errors that `check` finds in those lines. To stay flat it judges only the new facts, each as of the
   time when it arrived, unless the profile has a rule that lets a new fact bear on an old one.
3. A line is added only inside a `Transaction`, which commits only if the log with that line has no fault.
4. A transaction that is not committed leaves nothing behind, however it ends.
5. Nothing is adjudicated on a log that has a fault.
6. If taking in lines fails part way, the kernel is behind the log for good, and every later call raises.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from relcon.facts.mission import Receipt
from relcon.mission.history import Checkpoint, History
from relcon.mission.lookahead import Lookahead
from relcon.mission.verdicts import Refused
from relcon.model.errors import InputError, RelconError
from relcon.model.graph import Breach, Mark
from relcon.model.location import Location
from relcon.model.report import Finding
from relcon.model.rules import Violation
from relcon.model.values import Instant
from relcon.profile.findings import findings_of
from relcon.profile.native import run_native
from relcon.validation import run_compiled

NOT_RECORDED = "the receipt was refused, and is not in the log"
NOT_CONFORMING = "the log does not conform, so nothing can rest on it"


class Now(NamedTuple):
    at: Instant  # by the caller's clock
    real: Instant  # by the system's


class _Judged(NamedTuple):
    """What the rules said of the graph up to a mark."""

    mark: Mark | None = None
    # What still counts when the log has grown: a waiver may lift a later finding, or an earlier one.
    breaches: Sequence[Breach] = ()
    violations: Sequence[Violation] = ()


class Transaction:
    """One proposed line. Until it ends, the history holds its receipt."""

    def __init__(self, receipt: Receipt, faults: Sequence[Finding], earlier_faults: Sequence[Finding]) -> None:
        self.receipt = receipt
        self.faults = faults  # of the log with this line
        self.is_committed = False
        self._earlier_faults = earlier_faults

    @property
    def inherits_a_fault(self) -> bool:
        return not set(self._earlier_faults).isdisjoint(self.faults)

    def demand_conformance(self) -> None:
        if self.faults:
            reason = NOT_CONFORMING if self.inherits_a_fault else NOT_RECORDED
            raise Refused(reason, self.faults)

    def commit(self) -> None:
        self.demand_conformance()
        self.is_committed = True


class Kernel:
    def __init__(self, history: History) -> None:
        self.history = history
        self.faults: Sequence[Finding] = ()
        self.failure: RelconError | None = None
        self._lookahead = Lookahead(history.profile)
        self._judged = _Judged()

    def demand_conformance(self) -> None:
        if self.failure:
            raise self.failure
        if self.faults:
            raise Refused(NOT_CONFORMING, self.faults)

    def take_in(self, lines: Sequence[bytes], torn_bytes: int, now: Now, own_keys: Collection[str] = ()) -> None:
        """Lines that are in the log already, lawful or not, and the size of a torn one after them."""
        if self.failure:
            raise self.failure
        history = self.history
        self.failure = InputError("reading the log was interrupted; open it again", Location(history.source.path))
        try:
            history.observe_signatures(history.read(lines), own_keys)
            self.faults, self._judged = self._judge(torn_bytes, now)
        except RelconError as error:
            self.failure = error
            raise
        self.failure = None

    @contextmanager
    def propose(self, line: bytes, now: Now, as_if_signed: bool = False) -> Iterator[Transaction]:
        """Judge the log as it would be with one more line, which its writer has just made and, if at all, signed."""
        if self.failure:
            raise self.failure
        history = self.history
        checkpoint, transaction = history.checkpoint(), None
        try:
            (receipt,) = history.read([line])
            if not as_if_signed:
                history.observe_signatures([receipt], just_signed=True)
            faults, judged = self._judge(0, now)
            transaction = Transaction(receipt, faults, self.faults)
            yield transaction
        finally:
            if transaction is not None and transaction.is_committed:
                self.faults, self._judged = faults, judged
            else:
                self._undo(checkpoint)

    def _undo(self, checkpoint: Checkpoint) -> None:
        history = self.history
        has_changed_answers = self._lookahead.bears_on_the_past(history, checkpoint.mark)
        history.rollback(checkpoint)
        if has_changed_answers:
            history.forget_answers()
            run_native(history.profile, history.graph)

    def _judge(self, torn_bytes: int, now: Now) -> tuple[list[Finding], _Judged]:
        history, known = self.history, self._judged
        profile, graph = history.profile, history.graph
        graph.at = now.at
        without_end = history.checkpoint()
        log = history.observe_end(torn_bytes, now.real)
        if known.mark is not None and self._lookahead.bears_on_the_past(history, known.mark):
            history.forget_answers()
            known = _Judged()
        if profile.needs_shacl:
            # A constraint that only pySHACL enforces can be checked only on the whole graph.
            outcome = run_compiled(profile, graph)
        else:
            new = run_native(profile, graph, known.mark)
            breaches, violations = [*known.breaches, *new.breaches], [*known.violations, *new.violations]
            outcome = new._replace(breaches=breaches, violations=violations)
        faults: list[Finding] = []
        if outcome.breaches or outcome.violations or outcome.other_breaches:
            findings = findings_of(profile, outcome, graph)
            faults = history.with_excerpts([finding for finding in findings if finding.severity == "error"])
        history.rollback(without_end)
        return faults, _Judged(
            without_end.mark,
            [breach for breach in outcome.breaches if breach.node is not log],
            [violation for violation in outcome.violations if violation.first is not log and self._lasts(violation)],
        )

    def _lasts(self, violation: Violation) -> bool:
        rule = self.history.profile.rules[violation.rule]
        return rule.severity == "error" or rule.requirements[violation.requirement].waives
