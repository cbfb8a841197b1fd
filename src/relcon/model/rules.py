"""What a profile says about its rules and codes, and what a validator finds when it runs them."""

from typing import Any, NamedTuple

from relcon.model.graph import Breach
from relcon.model.location import Location
from relcon.model.node import Node
from relcon.model.report import Finding

# Literal text, and indexes into a violation's values.
Template = tuple[str | int, ...]


class RequirementInfo(NamedTuple):
    message: Template
    fix: Template
    observed: int | None  # an index into the values
    expected: int | None
    at_field: str | None
    because: tuple[Template, ...]
    waives: bool  # then `expected` is the rule or code to lift, and `observed` the subject


class RuleInfo(NamedTuple):
    name: str
    code: str
    severity: str  # error or warning
    relaxation: str  # hard, expression_soft or procedure_adaptive
    reason: str
    kind: str  # the class of its first variable
    given: tuple[str, ...]
    requirements: tuple[RequirementInfo, ...]
    profile: str
    module: str  # its file's name, without the extension
    line: int


class CodeInfo(NamedTuple):
    code: str
    meaning: str
    bad: str | None
    good: str | None


class RowInfo(NamedTuple):
    """A row of a decision table."""

    verdict: str
    name: str


class Violation(NamedTuple):
    """One combination that failed one `require`."""

    rule: str
    requirement: int
    subject: Node | None  # a rule's `subject` may itself be missing; reports then fall back on `first`
    first: Node  # the value of the rule's first variable
    at: Node | None
    values: tuple[Any, ...]  # scalars, nodes, None, or collections of them
    because: tuple[Any, ...] = ()  # for each witness: a node, None, or a collection of nodes


class OtherBreach(NamedTuple):
    """A result of a SHACL constraint that is not one of a field's compiled checks."""

    predicate: str
    code: str
    severity: str
    subject: Node | str
    message: str
    observed: str | None = None
    location: Location | None = None


class Outcome(NamedTuple):
    """All that a validator decided."""

    breaches: list[Breach]
    violations: list[Violation]
    checked: dict[str, int]  # combinations by rule; a rule that `given` stopped is absent
    other_breaches: list[OtherBreach | Finding]
    other_checked: dict[tuple[str, str], int]  # focus nodes by (predicate, code)
