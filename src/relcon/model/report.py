"""The answer of a check: findings, the status of every predicate, and what was left unchecked."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any, Final, NamedTuple

from relcon.model.errors import RelconError, listed
from relcon.model.frozen import FrozenDict, FrozenList, frozen, refuse_change, thawed
from relcon.model.graph import Graph
from relcon.model.location import Location
from relcon.model.node import Node
from relcon.model.values import Instant
from relcon.model.version import FORMAT_VERSION

FIGURE_STATUSES = ("traced", "imprecise", "contradicted", "stated", "untraced")

_SUBJECTS_NAMED = 10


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
    shacl: tuple[tuple[str, str], ...] = ()  # its `sh:ValidationResult`: names in `sh:`, with values in Turtle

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
    status: str  # passed, failed, incomplete, not_applicable or undefined
    checked: int
    prevented_by: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"name": self.name, "code": self.code, "status": self.status, "checked": self.checked}
        return fields | {"prevented_by": list(self.prevented_by)} if self.prevented_by else fields


class ProfileId(NamedTuple):
    id: str
    version: str
    sha256: str


class Gap(NamedTuple):
    """Something that was not checked."""

    reason: str  # a sentence that says what, and why
    subjects: tuple[str, ...] = ()  # the files or nodes concerned
    lacks: tuple[str, ...] = ()  # each `Class` or `Class.field` of which facts may be missing for that reason
    proviso: str = ""  # a few words for the verdict's own line, if the verdict would mislead without them

    def __str__(self) -> str:
        if not self.subjects:
            return self.reason
        return f"{self.reason.removesuffix('.')}: {listed(self.subjects, _SUBJECTS_NAMED)}"


class Coverage(NamedTuple):
    checked: Mapping[str, int] = FrozenDict()  # how many of each sort of thing, such as files or receipts
    gaps: tuple[Gap, ...] = ()

    def to_json(self) -> dict[str, Any]:
        unchecked = [{"reason": gap.reason, "subjects": list(gap.subjects)} for gap in self.gaps]
        return {"checked": dict(self.checked), "unchecked": unchecked}


_NO_COVERAGE = Coverage()


def unjudged_finding(error: RelconError, subject: str) -> Finding:
    """For the formats that have no place for an error but among the findings."""
    message = f"could not be judged: {error.message}"
    return Finding(error.code, "error", "", subject, error.location, None, None, message, "")


def holds(findings: Sequence[Finding], predicates: Sequence[Predicate]) -> bool:
    return not any(finding.severity == "error" for finding in findings) and not any(
        predicate.status == "undefined" for predicate in predicates
    )


class Report:
    """The verdict on one release or mission. Ask `conforms`; a report has no truth value of its own.

    It is built once, when all is known, and neither it nor any of its parts can be changed.
    """

    # Not a dataclass, since importing and applying `dataclass` is a fiftieth of a short run.
    def __init__(
        self,
        subject: str,
        path: str = "",
        error: RelconError | None = None,
        *,
        profile: ProfileId | None = None,
        at: Instant | None = None,
        findings: Sequence[Finding] = (),
        predicates: Sequence[Predicate] = (),
        blocked: Sequence[str] = (),
        state: str | None = None,
        publishable: bool = False,
        coverage: Coverage = _NO_COVERAGE,
        remarks: Sequence[str] = (),
        details: Mapping[str, Any] = {},
        graph: Graph | None = None,
        digest: str | None = None,
        texts: object = None,
    ) -> None:
        self.subject: Final = subject
        self.path: Final = path  # as the caller gave it; locations are relative to it when it is a folder
        self.error: Final = error  # why it could not be judged
        self.profile: Final = profile
        self.at: Final = at
        self.findings: Final[Sequence[Finding]] = FrozenList(findings)
        self.predicates: Final[Sequence[Predicate]] = FrozenList(predicates)
        self.blocked: Final[Sequence[str]] = FrozenList(blocked)
        self.state: Final = state
        self.publishable: Final = publishable
        self.coverage: Final = Coverage(FrozenDict(coverage.checked), tuple(coverage.gaps))
        self.remarks: Final[Sequence[str]] = FrozenList(remarks)  # such as what a command wrote
        self.details: Final[Mapping[str, Any]] = frozen(details)  # further JSON keys, such as whose policy was used
        self.graph: Final = graph
        self.digest: Final = digest  # SHA-256 in hex of what was judged, wherever it lies; exports are named by it
        self.texts: Final = texts  # a bundle's `release.texts.Texts`, for a page to quote
        self._is_built = True

    def __setattr__(self, name: str, value: object) -> None:
        if "_is_built" in vars(self):
            refuse_change()
        super().__setattr__(name, value)

    __delattr__ = refuse_change

    def with_parts(self, **changed: Any) -> "Report":
        """Another report, which has these parts in place of its own."""
        parts = {name: part for name, part in vars(self).items() if name not in ("_is_built", "conforms")}
        return Report(**parts | changed)

    @cached_property
    def conforms(self) -> bool:
        return self.error is None and holds(self.findings, self.predicates)

    @property
    def notes(self) -> list[str]:
        """What was not checked, then the remarks, in plain words."""
        return FrozenList([*map(str, self.coverage.gaps), *self.remarks])

    @property
    def exit_status(self) -> int:
        return 2 if self.error else 0 if self.conforms else 1

    def __bool__(self) -> bool:
        # `if relcon.check(path):` would otherwise pass every bundle.
        raise TypeError("a Report has no truth value; use report.conforms")

    def __repr__(self) -> str:
        return f"<Report {self.subject!r} conforms={self.conforms} findings={len(self.findings)}>"

    def __getstate__(self) -> dict[str, Any]:
        """A report is copied, as between processes, without its texts or its graph, whose classes are generated."""
        findings = FrozenList(finding._replace(node=None) for finding in self.findings)
        # Plain tuples cross several times faster, and a report has hundreds of predicates.
        predicates = list(map(tuple, self.predicates))
        return vars(self) | {"graph": None, "texts": None, "findings": findings, "predicates": predicates}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, predicates=FrozenList(map(partial(tuple.__new__, Predicate), state["predicates"])))

    def to_json(self) -> dict[str, Any]:
        document = {
            "relcon": FORMAT_VERSION,
            "subject": self.subject,
            "conforms": self.conforms,
            "publishable": self.publishable,
            "state": self.state,
            "profile": self.profile and self.profile._asdict(),
            **thawed(self.details),
            "findings": [finding.to_json() for finding in self.findings],
            "predicates": [predicate.to_json() for predicate in self.predicates],
            "blocked": list(self.blocked),
            "coverage": self.coverage.to_json(),
            "notes": list(self.notes),
        }
        if self.error:
            location = self.error.location and self.error.location.to_json()
            document["error"] = {"code": self.error.code, "message": self.error.message, "location": location}
        return document
