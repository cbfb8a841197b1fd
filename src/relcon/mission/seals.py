"""Observes what a trust file says, and which of its keys signed each receipt. The rules judge both."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from relcon.facts.mission import ActorKey, MissionTrust, Receipt, ReceiptSeal
from relcon.mission.lines import signed_parts
from relcon.model.graph import Graph
from relcon.model.report import ProfileId
from relcon.parallel import on_threads
from relcon.trust.signers import Trust

# The key that a line names if the trust file knows it, and whether that key signed the line.
Signature = tuple[str, bool] | None

_BATCH = 500


class Seals:
    def __init__(self, graph: Graph, profile: ProfileId, trust: Trust) -> None:
        self._graph = graph
        self._keys = trust.keys()
        self._verifiers: dict[str, Callable[[bytes, bytes], bool]] = {key.id: key.verify for key in self._keys}
        self._entries: dict[str, list[ActorKey]] = {}
        MissionTrust.add(
            graph,
            trust.pins_place,
            _name="the trust file",
            root_owners=trust.root_owners,
            pinned_profile=trust.profiles,
            judging_profile=profile.sha256,
        )
        for one in trust.signers:
            entry = ActorKey.add(graph, one.place, holder=one.id, expires_at=one.expires_at, revoked=one.revoked)
            self._entries.setdefault(one.key.id, []).append(entry)
        graph.link()

    def observe(
        self, receipts: Sequence[Receipt], lines: list[bytes], own_keys: Collection[str], just_signed: bool
    ) -> None:
        """Record a seal for each receipt.

        A recorder passes its `own_keys`. It checked every signature before the last line that it signed, and the links
        show that those lines are unchanged, so they are not checked again. Nor is one that it has `just_signed`.
        """
        vouched = len(lines) if just_signed else self._vouched_for(lines, own_keys) if own_keys else 0
        signatures = [self._signature(line, vouched=True) for line in lines[:vouched]]
        signatures += self._signatures(lines[vouched:])
        graph, entries = self._graph, self._entries
        for receipt, signature in zip(receipts, signatures, strict=True):
            if signature is None:
                ReceiptSeal.add(graph, None, receipt)
            else:
                ReceiptSeal.add(graph, None, receipt, key_entries=entries[signature[0]], signature_holds=signature[1])
        graph.link()

    def _vouched_for(self, lines: list[bytes], own_keys: Collection[str]) -> int:
        for index in reversed(range(len(lines))):
            if (signed := signed_parts(lines[index])) and (keyid := signed[0]) in own_keys:
                return index + 1 if self._signature(lines[index]) == (keyid, True) else 0
        return 0

    def _signature(self, line: bytes, vouched: bool = False) -> Signature:
        if (signed := signed_parts(line)) is None:
            return None
        keyid, signature, message = signed
        verify = self._verifiers.get(keyid)
        return None if verify is None else (keyid, vouched or verify(signature, message))

    def _signatures(self, lines: list[bytes]) -> list[Signature]:
        if len(lines) <= _BATCH:
            return list(map(self._signature, lines))
        self._verifiers = {key.id: key.bulk_verifier() for key in self._keys}
        # Verifying releases the interpreter's lock, so threads use every core.
        batches = [lines[start : start + _BATCH] for start in range(0, len(lines), _BATCH)]
        return [one for batch in on_threads(self._signatures, batches) for one in batch]
