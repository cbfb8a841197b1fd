"""What gets signed: seals, approvals, retractions and the verdicts of graphs, as in-toto statements in DSSE envelopes.

in-toto lets a reader ignore names and unknown fields. These predicates say `"closed": true` and allow neither.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from json.encoder import encode_basestring
from typing import Any, NamedTuple

from relcon.files.structured import parse_json
from relcon.model.errors import RelconError
from relcon.model.location import Location
from relcon.model.values import Instant
from relcon.model.version import FORMAT_VERSION, VERSION
from relcon.trust.dsse import Envelope, MalformedError

PAYLOAD_TYPE = "application/vnd.in-toto+json"
STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
SEAL_TYPE = "https://w3id.org/relcon/seal/v1"
APPROVAL_TYPE = "https://w3id.org/relcon/approval/v1"
RETRACTION_TYPE = "https://w3id.org/relcon/retraction/v1"
VERDICT_TYPE = "https://w3id.org/relcon/verdict/v1"

_CONVENTIONS = {"relcon": FORMAT_VERSION, "closed": True, "canonicalization": "RFC8785", "digest": "sha256"}


class Seal(NamedTuple):
    files: Mapping[str, str]  # SHA-256 by path, for every file of the bundle
    empty_folders: list[str]
    manifest: dict[str, Any]
    profile: dict[str, str]  # id, version and sha256
    policy_sha256: str
    frozen_at: str
    validator: str = f"relcon {VERSION}"
    figures: dict[str, int] | None = None  # how many have each status; relcon 0.1.0 did not trace them

    def envelope(self) -> Envelope:
        predicate = {name: value for name, value in self._asdict().items() if value is not None}
        return _envelope(SEAL_TYPE, predicate.pop("files"), predicate)

    @classmethod
    def read(cls, envelope: Envelope, expected: dict[str, str] | None = None) -> Seal:
        """If it lists just the `expected` files, as nearly every seal does, that long list need not be parsed."""
        if expected and envelope.payload.endswith(listed := _subjects(expected)):
            shortened = envelope._replace(payload=envelope.payload[: -len(listed)] + _subjects({"": ""}))
            return cls.read(shortened)._replace(files=expected)
        files, predicate = _statement(envelope, SEAL_TYPE)
        match predicate:
            case {
                "empty_folders": list(folders),
                "manifest": dict(),
                "profile": {"id": str(), "version": str(), "sha256": str()},
                "policy_sha256": str(),
                "frozen_at": str(),
                "validator": str(),
                **rest,
            } if (not rest or _holds_only_counts(rest)) and all(isinstance(folder, str) for folder in folders):
                return cls(files, **predicate)
        raise MalformedError("its fields are not those of a seal")


def _holds_only_counts(fields: dict[Any, Any]) -> bool:
    counts = fields.get("figures")
    return len(fields) == 1 and isinstance(counts, dict) and all(type(count) is int for count in counts.values())


class Approval(NamedTuple):
    sha256: str  # of the artifact, or of the whole content if there is none
    type: str
    role: str
    decision_scope: str
    release_scope: str
    policy_sha256: str
    issued_at: str
    release: str | None = None  # absent only for a folder with no manifest
    version: str | None = None
    artifact: str | None = None
    expires_at: str | None = None
    reason: str | None = None
    waived_rule: str | None = None
    waived_subject: str | None = None

    def envelope(self) -> Envelope:
        predicate = {name: value for name, value in self._asdict().items() if value is not None}
        return _envelope(APPROVAL_TYPE, {_subject_name(self.artifact): predicate.pop("sha256")}, predicate)

    @classmethod
    def read(cls, envelope: Envelope) -> Approval:
        subjects, predicate = _statement(envelope, APPROVAL_TYPE)
        fields = set(cls._fields[1:])
        is_complete = fields - set(cls._field_defaults) <= predicate.keys() <= fields
        if not is_complete or not all(isinstance(value, str) for value in predicate.values()):
            raise MalformedError("its fields are not those of an approval")
        if list(subjects) != [_subject_name(predicate.get("artifact"))]:
            raise MalformedError("its subject is not what it approves")
        if any(Instant.parse(predicate[name]) is None for name in ("issued_at", "expires_at") if name in predicate):
            raise MalformedError("one of its times is not a timestamp")
        return cls(*subjects.values(), **predicate)


class Retraction(NamedTuple):
    about: str  # content or approval
    sha256: str  # of the content, or of the approval's statement
    reason: str
    issued_at: str

    def envelope(self) -> Envelope:
        return _envelope(
            RETRACTION_TYPE, {self.about: self.sha256}, {"reason": self.reason, "issued_at": self.issued_at}
        )

    @classmethod
    def read(cls, envelope: Envelope) -> Retraction:
        subjects, predicate = _statement(envelope, RETRACTION_TYPE)
        match list(subjects.items()), predicate:
            case [("content" | "approval" as about, digest)], {"reason": str(reason), "issued_at": str(at), **rest}:
                if not rest and Instant.parse(at) is not None and re.fullmatch("[0-9a-f]{64}", digest):
                    return cls(about, digest, reason, at)
        raise MalformedError("its fields are not those of a retraction")


class Verdict(NamedTuple):
    graph: str
    sha256: str  # of the graph's triples
    about: str
    conforms: bool
    method: str
    judged_at: str
    trust_sha256: str | None = None

    def envelope(self) -> Envelope:
        predicate = {name: value for name, value in self._asdict().items() if value is not None}
        return _envelope(VERDICT_TYPE, {predicate.pop("graph"): predicate.pop("sha256")}, predicate)

    @classmethod
    def read(cls, envelope: Envelope) -> Verdict:
        subjects, predicate = _statement(envelope, VERDICT_TYPE)
        if len(subjects) != 1 or predicate.keys() | cls._field_defaults.keys() != set(cls._fields[2:]):
            raise MalformedError("its fields are not those of a verdict")
        return cls(*subjects.popitem(), **predicate)


def parse_envelope(data: bytes) -> Envelope:
    return Envelope.from_json(_parse(data))


def envelope_bytes(envelope: Envelope) -> bytes:
    """One line with no line ending, so that no checkout or editor setting has anything to convert."""
    return _canonical(envelope.to_json())


def _subject_name(artifact: str | None) -> str:
    return "content" if artifact is None else f"artifact:{artifact}"


def _envelope(predicate_type: str, subjects: Mapping[str, str], predicate: dict[str, Any]) -> Envelope:
    statement = {"_type": STATEMENT_TYPE, "predicateType": predicate_type, "predicate": _CONVENTIONS | predicate}
    return Envelope(PAYLOAD_TYPE, _canonical(statement).removesuffix(b"}") + _subjects(subjects))


def _subjects(digests: Mapping[str, str]) -> bytes:
    """How a statement ends in the form of RFC 8785, which sorts this key last."""
    listed = [
        f'{{"digest":{{"sha256":"{digests[name]}"}},"name":{encode_basestring(name)}}}' for name in sorted(digests)
    ]
    return f',"subject":[{",".join(listed)}]}}'.encode()


def _statement(envelope: Envelope, predicate_type: str) -> tuple[dict[str, str], dict[str, Any]]:
    """The digests by name, and the predicate without the conventions that every one of ours states."""
    if envelope.payload_type != PAYLOAD_TYPE:
        raise MalformedError("its payload type is not that of an in-toto statement")
    match _parse(envelope.payload):
        case {"_type": kind, "subject": list(subjects), "predicateType": stated, "predicate": dict(predicate), **rest}:
            if kind != STATEMENT_TYPE or stated != predicate_type or rest:
                raise MalformedError(f"it is not a statement of type {predicate_type}")
        case _:
            raise MalformedError("its payload is not an in-toto statement")
    if {name: predicate.pop(name, None) for name in _CONVENTIONS} != _CONVENTIONS:
        raise MalformedError("it is in a format that this version of relcon does not read")
    try:
        digests = {subject["name"]: subject["digest"]["sha256"] for subject in subjects}
    except (KeyError, TypeError):
        digests = {}
    if len(digests) != len(subjects) or {*map(type, digests), *map(type, digests.values())} != {str}:
        raise MalformedError("each subject needs a name of its own and a SHA-256")
    return digests, predicate


def _parse(data: bytes) -> Any:
    try:
        return parse_json(data, Location(""))
    except RelconError:
        raise MalformedError("it is not valid JSON") from None


def _canonical(value: Any) -> bytes:
    import rfc8785

    return rfc8785.dumps(value)
