"""What the validators said of a graph. A command adds what only it knows, and so builds its one report."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from relcon.model.graph import Graph
from relcon.model.report import Coverage, Finding, Gap, Predicate, ProfileId, Report, holds


class Judgement(NamedTuple):
    subject: str
    profile: ProfileId
    graph: Graph
    findings: list[Finding]
    predicates: list[Predicate]
    blocked: list[str]
    gaps: tuple[Gap, ...]

    @property
    def conforms(self) -> bool:
        return holds(self.findings, self.predicates)

    def report(
        self,
        path: str = "",
        *,
        digest: str | None = None,
        state: str | None = None,
        publishable: bool = False,
        checked: Mapping[str, int] | None = None,
        remarks: Sequence[str] = (),
        details: Mapping[str, Any] | None = None,
        texts: object = None,
    ) -> Report:
        return Report(
            self.subject,
            path,
            profile=self.profile,
            at=self.graph.at,
            findings=self.findings,
            predicates=self.predicates,
            blocked=self.blocked,
            state=state,
            publishable=publishable,
            coverage=Coverage(checked or {}, self.gaps),
            remarks=remarks,
            details=details or {},
            graph=self.graph,
            digest=digest,
            texts=texts,
        )
