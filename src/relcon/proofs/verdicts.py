"""The signature on a graph's verdict. It covers every triple but the one that holds it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from relcon.facts.proof import CarriedVerdict
from relcon.model.errors import InputError
from relcon.proofs.vouching import record_signers
from relcon.rdf import terms
from relcon.rdf.canonical import digest_of
from relcon.rdf.proofs import VERDICT_ENVELOPE, VERDICT_KEY
from relcon.rdf.triples import Triple
from relcon.rdf.verdict import METHOD, SUBJECT, TRUST, report_iri
from relcon.release.lifecycle.statements import Verdict, envelope_bytes, parse_envelope
from relcon.trust.dsse import Envelope, MalformedError
from relcon.trust.keys import PrivateKey, parse_public_key
from relcon.trust.signers import ARCHIVIST, Trust

if TYPE_CHECKING:
    from relcon.proofs.comparison import Comparison
    from relcon.rdf.statements import Statements

DIGEST_FACT = "the graph's digest"

_KEY, _ENVELOPE = f"<{VERDICT_KEY}>", f"<{VERDICT_ENVELOPE}>"


def signature_triples(graph: str, triples: list[Triple], keys: Sequence[PrivateKey]) -> list[Triple]:
    """The keys are among what is signed, so a graph that has lost its envelope still says that it had one."""
    report = f"<{report_iri(graph)}>"
    named = sorted({(report, _KEY, terms.literal(key.public.to_pem().decode())) for key in keys})
    said = {predicate[1:-1]: terms.text_of(value) for subject, predicate, value in triples if subject == report}
    verdict = Verdict(
        graph,
        digest_of([*triples, *named]),
        said[SUBJECT],
        said[terms.SH + "conforms"] == "true",
        said[METHOD],
        said[terms.PROV + "generatedAtTime"],
        said.get(TRUST),
    )
    return [*named, (report, _ENVELOPE, terms.literal(envelope_bytes(verdict.envelope().signed_by(keys)).decode()))]


class VerdictSignature:
    """What a graph holds of a signature on its verdict."""

    def __init__(self, statements: Statements) -> None:
        self._statements = statements
        self.is_signed = bool(statements.values(VERDICT_KEY) or statements.values(VERDICT_ENVELOPE))
        self.is_imported = statements.values(METHOD) == ["imported"]
        self._envelope: Envelope | None = None
        self._verdict: Verdict | None = None
        with suppress(MalformedError, InputError):
            self._read()
        self._digest = self._digest_now()
        self.is_intact = not self.is_signed or (self._verdict is not None and self._verdict.sha256 == self._digest)

    def _read(self) -> None:
        """Only an envelope that is exactly what the graph's own keys would have written, so that no edit is spare."""
        held = list(self._statements.triples.column(_ENVELOPE))
        if len(held) != 1:
            return
        subject, (text, datatype) = held[0][0], terms.parts(held[0][1])
        envelope = parse_envelope(text.encode())
        verdict = Verdict.read(envelope)
        keys = [parse_public_key(pem.encode()) for pem in self._statements.values(VERDICT_KEY)]
        genuine = envelope.with_signatures_of(keys)
        is_exact = (datatype, envelope_bytes(genuine).decode()) == (terms.STRING, text)
        if is_exact and len(genuine.signatures) == len(keys) and subject == f"<{report_iri(verdict.graph)}>":
            self._envelope, self._verdict = envelope, verdict

    def _digest_now(self) -> str | None:
        if self._verdict is None:
            return None
        triples = self._statements.triples
        homes = {name for name, subjects in triples.graphs.items() if subjects}
        if homes not in (set(), {""}, {f"<{self._verdict.graph}>"}):
            return "triples in another graph"
        return digest_of(triple for triple in triples if triple[1] != _ENVELOPE)

    @property
    def covers_what_was_read(self) -> bool:
        return self.is_signed and self.is_intact and not self.is_imported

    def observe(self, comparison: Comparison, trust: Trust, subject: str, has_unsealed_policy: bool) -> list[str]:
        """Gives the ids under which the trust file lets it be signed."""
        if self.is_signed:
            recorded = self._digest or "a damaged or missing signature"
            comparison.add(DIGEST_FACT, "its signed verdict", recorded, self._verdict and self._verdict.sha256)
        made = self._envelope.signing_keys(trust.keys()) if self._envelope and self.is_intact else []
        signers = {one.id for one in record_signers(comparison.graph, trust, {key.id for key in made if key})}
        CarriedVerdict.add(
            comparison.graph,
            comparison.place,
            _name=subject,
            is_signed=self.is_signed,
            is_intact=self.is_intact,
            is_imported=self.is_imported,
            signers_needed=max((one.needed for one in trust.thresholds if one.role == ARCHIVIST), default=1),
            has_unsealed_policy=has_unsealed_policy,
        )
        if signers and self._verdict:
            said = "conforms" if self._verdict.conforms else "does not conform"
            how = f"{self._verdict.method}, {self._verdict.judged_at}"
            comparison.remarks.append(
                f"{', '.join(sorted(signers))} signed this graph with the verdict: {said} ({how})."
            )
        return sorted(signers)
