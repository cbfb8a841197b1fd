"""Each figure of a judged bundle with its status and source, as `relcon trace` gives them."""

from __future__ import annotations

from typing import Any, NamedTuple

from relcon.facts.figure_rules import FigureRules, figure_counts
from relcon.facts.release import ShownFigure
from relcon.model.judgement import Judgement
from relcon.model.location import Location, locate
from relcon.model.report import Finding
from relcon.model.version import FORMAT_VERSION
from relcon.profile.wording import show
from relcon.release.observation import Observation

_FAULTS_FIRST = ("contradicted", "imprecise", "untraced", "stated", "traced")
_LISTED_AS_FIGURES = ("figure_agrees_with_its_source", "figure_is_rounded_once")


class ListedFigure(NamedTuple):
    text: str
    location: Location
    status: str
    expected: str | None = None
    sources: tuple[Location, ...] = ()
    source: str | None = None  # an address, an expression, or what a binding names
    reason: str | None = None
    resembles: str | None = None  # a source that is not certain

    def to_json(self) -> dict[str, Any]:
        places = {"location": self.location.to_json(), "sources": [place.to_json() for place in self.sources]}
        fields = self._asdict() | places
        return {key: value for key, value in fields.items() if value is not None or key == "expected"}


class Listing(NamedTuple):
    subject: str
    figures: list[ListedFigure]
    counts: dict[str, int]
    findings: list[Finding]  # about figures, but not about a single one; and about a seal that was broken
    notes: list[str]
    changes: tuple[str, ...] = ()  # what `--write` and `--fix` did

    @property
    def conforms(self) -> bool:
        return not self.counts["contradicted"] and all(finding.severity != "error" for finding in self.findings)

    def to_json(self) -> dict[str, Any]:
        errors = [finding.to_json() for finding in self.findings if finding.severity == "error"]
        more = {"findings": errors, "notes": self.notes, "changes": list(self.changes)}
        figures = [figure.to_json() for figure in self.figures]
        return {"relcon": FORMAT_VERSION, "figures": figures} | {key: value for key, value in more.items() if value}


def listing_of(bundle: Observation, judgement: Judgement) -> Listing:
    rules = FigureRules(bundle.graph)
    figures = [listed_figure(figure, rules) for figure in ShownFigure.all(bundle.graph)]
    figures.sort(key=lambda figure: (_FAULTS_FIRST.index(figure.status), figure.location.path))
    own = {name for name, rule in bundle.profile.rules.items() if (rule.profile, rule.module) == ("release", "figures")}
    own.add("seal_is_up_to_date")
    findings = [one for one in judgement.findings if one.predicate in own and one.predicate not in _LISTED_AS_FIGURES]
    return Listing(bundle.subject, figures, figure_counts(bundle.graph), findings, list(map(str, judgement.gaps)))


def listed_figure(figure: ShownFigure, rules: FigureRules) -> ListedFigure:
    status, tie = rules.status(figure), figure.tie
    listed = ListedFigure(figure.text or "", locate(figure._place) or Location(""), status or "untraced")
    if status in ("stated", "untraced"):
        return listed._replace(reason=figure.reason, resembles=f"{tie.source} = {tie.text}" if tie else None)
    listed = listed._replace(sources=tuple(filter(None, (locate(cell._place) for cell in figure.read_from))))
    if tie and not rules.is_bound(figure):
        return listed._replace(expected=tie.text, source=tie.source)
    shown = figure.shown[0]
    if value := shown.binding and shown.binding.value:
        return listed._replace(expected=show(rules.result(value)), source=f"the value {value.id}")
    return listed._replace(expected=show(shown.cell and shown.cell.number), source="a bound table")
