"""Whom a verifier trusts, and for what. These are plain facts; each profile's rules judge them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from relcon.model.graph import Graph
from relcon.model.location import Place
from relcon.model.values import Instant

if TYPE_CHECKING:
    from relcon.trust.keys import PublicKey

RELEASER, ARCHIVIST = "releaser", "archivist"


class Signer(NamedTuple):
    """One entry of `signers`. An id may have several keys, and a key several ids."""

    id: str
    key: PublicKey
    roles: tuple[str, ...] = ()
    decision_scope: str | None = None
    release_scope: str | None = None
    expires_at: Instant | None = None  # the first moment at which the entry no longer counts
    revoked: bool = False  # true on every entry of a key that any entry revokes
    place: Place = None


class Threshold(NamedTuple):
    role: str
    needed: int
    place: Place = None


class PinnedApproval(NamedTuple):
    type: str
    role: str
    artifact: str | None
    needed: int | None
    place: Place = None


class PinnedCount(NamedTuple):
    status: str
    most: int
    place: Place = None


class ListedRetraction(NamedTuple):
    path: str  # as the trust file writes it
    data: bytes
    place: Place = None


class Trust(NamedTuple):
    signers: tuple[Signer, ...]
    thresholds: tuple[Threshold, ...] = ()
    root_owners: tuple[str, ...] = ()
    policy: str | None = None  # pinned digests, in lower-case hex
    profiles: tuple[str, ...] = ()
    approvals: tuple[PinnedApproval, ...] = ()
    figures: tuple[PinnedCount, ...] = ()
    pins_place: Place = None
    files: tuple[str, ...] = ()  # the trust file and every file that was read for it
    digest: str = ""  # the SHA-256 of the trust file, or the id of the one key that stands for it
    retractions: tuple[ListedRetraction, ...] = ()
    path: str | None = None  # of the trust file, if there is one

    def keys(self) -> list[PublicKey]:
        """Each key once, expired and revoked ones included, so that a report can name them."""
        return list({signer.key.id: signer.key for signer in self.signers}.values())

    def record_in(self, graph: Graph) -> None:
        """Note that its signatures are checked under this trust."""
        proofs = graph.proofs
        proofs.trusted = self
        proofs.trust = self.digest
        proofs.public_keys = lambda: {key.id: key.to_pem().decode() for key in self.keys()}

    def parties(self) -> dict[str, str]:
        """For each id, one id that stands for all that are linked to it by a shared key.

        A threshold counts these, so that neither one key under two ids nor one id with two keys counts twice.
        """
        leaders = {signer.id: signer.id for signer in self.signers}

        def leader(name: str) -> str:
            while leaders[name] != name:
                name = leaders[name]
            return name

        first_holder: dict[str, str] = {}
        for signer in self.signers:
            leaders[leader(signer.id)] = leader(first_holder.setdefault(signer.key.id, signer.id))
        return {name: leader(name) for name in leaders}
