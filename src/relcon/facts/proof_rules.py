"""What Python may ask of the `proof` profile."""

from __future__ import annotations

from collections.abc import Callable

from relcon.facts.interface import Interface
from relcon.facts.proof import TrustedKey


class ProofRules(Interface):
    is_archivist: Callable[[TrustedKey], bool | None]
    vouches: Callable[[TrustedKey], bool | None]
