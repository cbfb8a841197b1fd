"""The one observer of logs. `check`, `show` and the kernel all judge the graph that it builds."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from relcon.facts.mission import (
    Actor,
    ArgumentValue,
    Execution,
    Grant,
    GrantedDelegation,
    Invocation,
    MissionLog,
    Receipt,
    Refusal,
)
from relcon.facts.mission_rules import MissionRules
from relcon.files.structured import parse_json
from relcon.mission.arguments import Watchlist
from relcon.mission.credentials import are_all_clean, redact
from relcon.mission.lines import BACKSLASH, FIRST_LINK, LineSource, digest_of_bytes
from relcon.mission.payloads import canonical_arguments
from relcon.model.errors import RelconError
from relcon.model.graph import Mark
from relcon.model.location import Location, Place
from relcon.model.node import name_of, present
from relcon.model.report import Finding
from relcon.model.values import Instant
from relcon.profile.compiled import Profile

if TYPE_CHECKING:
    from relcon.trust.signers import Trust


class Checkpoint(NamedTuple):
    mark: Mark
    lines: int
    delegations: int


class History:
    """The receipts of one log so far. It is given lines, and opens no file."""

    def __init__(
        self, path: str, profile: Profile, house_rules: Sequence[str], trust: Trust | None, at: Instant
    ) -> None:
        self.source = LineSource(path)
        self.profile = profile
        self.house_rules = house_rules
        self.graph = profile.new_graph(at)
        self.rules = MissionRules(self.graph)
        self.receipts = Receipt.all(self.graph)
        self.delegations = GrantedDelegation.all(self.graph)
        self.watchlist = Watchlist(self.graph)
        self._grants = Grant.all(self.graph)
        self._masked_lines: set[str] = set()  # by digest
        self._seals = None
        if trust is not None:
            from relcon.mission.seals import Seals

            self._seals = Seals(self.graph, profile.identity, trust)

    def read(self, lines: Sequence[bytes]) -> list[Receipt]:
        """Each receipt is linked before the next is read, so that it can name only what came before."""
        source, graph, known = self.source, self.graph, self.source.lines
        anywhere, receipts, grants = Location(source.path), len(self.receipts), len(self._grants)
        are_clean = are_all_clean(lines)
        for line in lines:
            known.append(line)
            if not line or line.isspace():
                continue
            try:
                written = parse_json(line, anywhere)
            except RelconError as error:
                # Making a location for every line would cost as much as parsing it.
                error.location = (error.location or anywhere)._replace(line=len(known))
                raise
            written, credentials = (written, 0) if are_clean and BACKSLASH not in line else redact(line, written)
            digest, place = digest_of_bytes(line), (source, len(known))
            if credentials:
                self._masked_lines.add(digest)
            if type(written) is dict and ("arguments" in written or "arguments_digest" in written):
                self._observe_call(written, credentials, digest, place)
            else:
                Receipt.read_with(graph, written, place, line_digest=digest, credentials_found=credentials)
            graph.link()
        self.watchlist.update()
        self._observe_delegations(self._grants[grants:])
        return self.receipts[receipts:]

    def _observe_call(self, written: dict[str, Any], credentials: int, digest: str, place: Place) -> None:
        graph = self.graph
        self.watchlist.update()
        arguments, key = written.get("arguments"), written.get("arguments_digest")
        if not isinstance(key, str):
            key = digest_of_bytes(canonical_arguments(arguments)) if arguments else None
        values: list[ArgumentValue] = []  # they come after their receipt, and are in place before it is linked
        call = Invocation.read_with(
            graph,
            written,
            place,
            line_digest=digest,
            credentials_found=credentials,
            call_key=key,
            argument_values=values,
        )
        if isinstance(call, Execution | Refusal) and isinstance(arguments, dict):
            paths = paths if isinstance(paths := written.get("real_paths"), dict) else {}
            observed = self.watchlist.values(call.capability, arguments, paths, call.workdir)
            values += (value.add_to(graph, call) for value in observed)

    def observe_signatures(
        self, receipts: Sequence[Receipt], own_keys: Collection[str] = (), just_signed: bool = False
    ) -> None:
        """Only with a trust file. See `Seals.observe`."""
        if self._seals is not None:
            self._seals.observe(receipts, list(map(self.line_of, receipts)), own_keys, just_signed)

    def observe_end(
        self, torn_bytes: int, real_time: Instant, verifying: bool = False, expected_head: str | None = None
    ) -> MissionLog:
        """The facts about the file as a whole, which hold only until it grows.

        A run as of a past time finds receipts after that time, and those are not from the future. Only for such a log
        does `real_time` make a difference.
        """
        last_time = self.receipts[-1].at if self.receipts else None
        last_line = (self.source, max(len(self.source.lines) + bool(torn_bytes), 1))
        log = MissionLog.add(
            self.graph,
            last_line,
            _name=self.mission_id or "the log",
            last_receipt=self.last,
            torn_bytes=torn_bytes,
            known_time=max(self.graph.at, min(real_time, last_time or self.graph.at)),
            house_rules=self.house_rules,
            profiles=self.profile.lineage,
            verifying=verifying,
            expected_head=expected_head,
        )
        self.graph.link()
        return log

    def _observe_delegations(self, grants: Sequence[Grant]) -> None:
        """PROV hangs a delegation on the agent who receives it. These are the only facts that change a known node."""
        received: dict[Actor, list[GrantedDelegation]] = {}
        for grant in grants:
            if grant.bearer is not None and grant.actor is not None:
                delegation = GrantedDelegation.add(self.graph, None, grant, agent=grant.actor, hadActivity=grant)
                received.setdefault(grant.bearer, []).append(delegation)
        self.graph.link()
        for bearer, more in received.items():
            _set_delegations(bearer, (*bearer.qualifiedDelegation, *more))

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.graph.mark(), len(self.source.lines), len(self.delegations))

    def rollback(self, checkpoint: Checkpoint) -> None:
        """Forget all that was observed since."""
        for delegation in self.delegations[checkpoint.delegations :]:
            bearer = present(present(delegation.hadActivity).bearer)
            _set_delegations(bearer, tuple(other for other in bearer.qualifiedDelegation if other is not delegation))
        self.graph.rollback(checkpoint.mark)
        self.watchlist.update()
        del self.source.lines[checkpoint.lines :]

    def forget_answers(self) -> None:
        """Drop all that the rules have derived and indexed so far."""
        self.profile.bind(self.graph)
        self.rules = MissionRules(self.graph)

    def line_of(self, receipt: Receipt) -> bytes:
        place: Any = receipt._place
        number: int = place[1]
        return self.source.lines[number - 1]

    def written(self, receipt: Receipt) -> dict[str, Any]:
        """A receipt as its line has it, but for credentials."""
        line = self.line_of(receipt)
        value = parse_json(line, Location(self.source.path))
        return dict(redact(line, value)[0] if receipt.line_digest in self._masked_lines else value)

    def with_excerpts(self, findings: list[Finding]) -> list[Finding]:
        """Add to each finding the line that it points into, unless that holds a credential."""

        def excerpt(place: Location | None) -> str | None:
            lines = self.source.lines
            if place is None or place.path != self.source.path or not place.line or place.line > len(lines):
                return None
            line = lines[place.line - 1]
            return line.decode() if line.strip() and digest_of_bytes(line) not in self._masked_lines else None

        return [finding._replace(excerpt=excerpt(finding.location)) for finding in findings]

    @property
    def end(self) -> int:
        """The position that follows every receipt, for questions to the rules."""
        return self.graph.next_seq

    def position_at(self, time: Instant) -> int:
        """The position that follows every receipt up to that time."""
        count = bisect_right(self.receipts, time, key=lambda receipt: receipt.at or Instant(0))
        return present(self.receipts[count].seq) if count < len(self.receipts) else self.end

    @property
    def last(self) -> Receipt | None:
        return self.receipts[-1] if self.receipts else None

    @property
    def head(self) -> str:
        return present(self.receipts[-1].line_digest) if self.receipts else FIRST_LINK

    @property
    def mission_id(self) -> str | None:
        intake = self.rules.intake_at(self.end)
        return None if intake is None else intake.mission_id

    @property
    def root(self) -> str | None:
        intake = self.rules.intake_at(self.end)
        return name_of(intake and intake.root_owner)

    @property
    def state(self) -> str:
        return present(self.rules.mission_state(self.end))

    def stages(self) -> dict[str, str]:
        """Whether each stage is `present`, `missing` before closure, or `not_required`, in the order of a mission."""
        rules = self.rules
        kinds = sorted(rules.reported_kinds(self.end), key=lambda kind: (rules.stage_number(kind), kind))
        return {kind: present(rules.stage_status(kind, self.end)) for kind in kinds}


def _set_delegations(bearer: Actor, delegations: tuple[GrantedDelegation, ...]) -> None:
    issuers = dict.fromkeys(present(delegation.agent) for delegation in delegations)
    bearer.qualifiedDelegation = delegations  # type: ignore[misc]
    bearer.actedOnBehalfOf = tuple(issuers)  # type: ignore[misc]
