"""Asks the `proof` profile whose signatures on a verdict count."""

from __future__ import annotations

from collections.abc import Collection

from relcon.facts.proof import TrustedKey
from relcon.facts.proof_rules import ProofRules
from relcon.model.errors import UsageError
from relcon.model.graph import Graph
from relcon.model.values import Instant
from relcon.profile.loading import load_profile
from relcon.trust.signers import Signer, Trust


def record_signers(graph: Graph, trust: Trust, key_ids: Collection[str]) -> list[Signer]:
    """Add each entry of the trust file, and give those that vouch for a verdict which these keys signed."""
    parties = trust.parties()
    nodes = [
        TrustedKey.add(
            graph,
            signer.place,
            party=parties[signer.id],
            roles=signer.roles,
            expires_at=signer.expires_at,
            revoked=signer.revoked,
            has_signed=signer.key.id in key_ids,
        )
        for signer in trust.signers
    ]
    graph.link()
    rules = ProofRules(graph)
    return [signer for signer, node in zip(trust.signers, nodes, strict=True) if rules.vouches(node)]


def refuse_strangers(trust: Trust, key_ids: Collection[str], at: Instant) -> None:
    """Signed by another key, a verdict could never be verified with the trust file that it was judged under."""
    if trust.path is None:
        return
    graph = load_profile("proof").new_graph(at)
    if strangers := set(key_ids).difference(signer.key.id for signer in record_signers(graph, trust, key_ids)):
        role = " with the role `archivist`" * any(map(ProofRules(graph).is_archivist, TrustedKey.all(graph)))
        raise UsageError(
            f"{trust.path} does not trust the key {', '.join(sorted(strangers))} to sign a verdict; "
            f"give the --key of a signer{role} that is neither expired nor revoked"
        )
