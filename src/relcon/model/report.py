"""The answer of a check: findings, and the status of every predicate."""

from typing import Any, NamedTuple

from relcon.model.errors import RelconError
from relcon.model.graph import Graph
from relcon.model.location import Location
from relcon.model.node import Node
from relcon.model.values import Instant
from relcon.model.version import FORMAT_VERSION


class Witness(NamedTuple):
    location: Location | None
    text: str

    def to_json(self) -> dict[str, Any]:
        return {"location": self.location and self.location.to_json(), "text": self.text}


class Finding(NamedTuple):
    code: str
    severity: str  # error, warning or waived
    predicate: str
    subject: str
    location: Location | None
    expected: str | None
    observed: str | None
    message: str
    remediation: str
    witness: tuple[Witness, ...] = ()
    excerpt: str | None = None  # the line that `location` points into, with credentials masked
    node: Node | None = None  # the subject in the report's graph

    def to_json(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "severity": self.severity,
            "predicate": self.predicate,
            "subject": self.subject,
            "location": self.location and self.location.to_json(),
            "expected": self.expected,
            "observed": self.observed,
            "message": self.message,
            "remediation": self.remediation,
            "witness": [witness.to_json() for witness in self.witness],
        }


class Predicate(NamedTuple):
    name: str
    code: str
    status: str  # passed, failed, not_applicable or undefined
    checked: int
    prevented_by: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"name": self.name, "code": self.code, "status": self.status, "checked": self.checked}
        return fields | {"prevented_by": list(self.prevented_by)} if self.prevented_by else fields


class ProfileId(NamedTuple):
    id: str
    version: str
    sha256: str


class Report:
    """The verdict on one release or mission. Ask `conforms`; a report has no truth value of its own."""

    def __init__(self, subject: str, path: str = "", error: RelconError | None = None) -> None:
        self.subject = subject
        self.path = path  # as the caller gave it; locations are relative to it when it is a folder
        self.error = error  # why it could not be judged
        self.profile: ProfileId | None = None
        self.at: Instant | None = None
        self.findings: list[Finding] = []
        self.predicates: list[Predicate] = []
        self.blocked: list[str] = []
        self.state: str | None = None
        self.publishable = False
        self.notes: list[str] = []  # what was not checked, in plain words
        self.details: dict[str, Any] = {}  # further JSON keys, such as whose policy was used
        self.graph: Graph | None = None
        self.digest: str | None = None  # SHA-256 in hex of what was judged, wherever it lies; exports are named by it

    @property
    def conforms(self) -> bool:
        return (
            self.error is None
            and not any(finding.severity == "error" for finding in self.findings)
            and not any(predicate.status == "undefined" for predicate in self.predicates)
        )

    @property
    def exit_status(self) -> int:
        return 2 if self.error else 0 if self.conforms else 1

    def __bool__(self) -> bool:
        # `if relcon.check(path):` would otherwise pass every bundle.
        raise TypeError("a Report has no truth value; use report.conforms")

    def __repr__(self) -> str:
        return f"<Report {self.subject!r} conforms={self.conforms} findings={len(self.findings)}>"

    def __getstate__(self) -> dict[str, Any]:
        """A report crosses between processes without its graph, whose classes are generated."""
        return self.__dict__ | {"graph": None, "findings": [finding._replace(node=None) for finding in self.findings]}

    def to_json(self) -> dict[str, Any]:
        document = {
            "relcon": FORMAT_VERSION,
            "subject": self.subject,
            "conforms": self.conforms,
            "publishable": self.publishable,
            "state": self.state,
            "profile": self.profile and self.profile._asdict(),
            **self.details,
            "findings": [finding.to_json() for finding in self.findings],
            "predicates": [predicate.to_json() for predicate in self.predicates],
            "blocked": self.blocked,
            "notes": self.notes,
        }
        if self.error:
            location = self.error.location and self.error.location.to_json()
            document["error"] = {"code": self.error.code, "message": self.error.message, "location": location}
        return document
