# Generated from the shapes by `python tests/support/generated_facts.py`.
# ruff: noqa
# fmt: off
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Final, Self, TypedDict, Unpack

from relcon.model.classes import Record
from relcon.model.graph import Graph
from relcon.model.location import Place
from relcon.model.node import Node
from relcon.model.values import Foreign, Instant


class _CoveredFact(TypedDict, total=False):
    covered_by: str | None
    recorded: str | None
    signed: str | None
class CoveredFact(Record):
    covered_by: Final[str | None]
    recorded: Final[str | None]
    signed: Final[str | None]
    @classmethod
    def add(cls, graph: Graph, place: Place = ..., owner: Node | None = ..., /, *, _key: str | None = ..., _name: str | None = ..., **fields: Unpack[_CoveredFact]) -> Self: ...

class _SignedText(TypedDict, total=False):
    is_carried: bool | None
class SignedText(Record):
    is_carried: Final[bool | None]
    @classmethod
    def add(cls, graph: Graph, place: Place = ..., owner: Node | None = ..., /, *, _key: str | None = ..., _name: str | None = ..., **fields: Unpack[_SignedText]) -> Self: ...

class _CarriedVerdict(TypedDict, total=False):
    is_signed: bool | None
    is_intact: bool | None
    is_imported: bool | None
    signers_needed: int | None
    has_unsealed_policy: bool | None
class CarriedVerdict(Record):
    is_signed: Final[bool | None]
    is_intact: Final[bool | None]
    is_imported: Final[bool | None]
    signers_needed: Final[int | None]
    has_unsealed_policy: Final[bool | None]
    @classmethod
    def add(cls, graph: Graph, place: Place = ..., owner: Node | None = ..., /, *, _key: str | None = ..., _name: str | None = ..., **fields: Unpack[_CarriedVerdict]) -> Self: ...

class _TrustedKey(TypedDict, total=False):
    party: str | None
    roles: Sequence[str] | None
    expires_at: Instant | None
    revoked: bool | None
    has_signed: bool | None
class TrustedKey(Record):
    party: Final[str | None]
    roles: Final[tuple[str, ...]]
    expires_at: Final[Instant | None]
    revoked: Final[bool | None]
    has_signed: Final[bool | None]
    @classmethod
    def add(cls, graph: Graph, place: Place = ..., owner: Node | None = ..., /, *, _key: str | None = ..., _name: str | None = ..., **fields: Unpack[_TrustedKey]) -> Self: ...
