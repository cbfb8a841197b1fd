"""Draws what rests on what in a release. It follows the vocabulary, so it also draws the classes of any profile."""

from __future__ import annotations

import posixpath
from collections.abc import Container, Iterator

from relcon.facts.release import (
    Action,
    Artifact,
    Claim,
    Escalation,
    Extension,
    Pattern,
    Policy,
    Release,
    Tool,
    Vocabulary,
    Withdrawal,
)
from relcon.model.graph import Graph
from relcon.model.location import locate
from relcon.model.node import Node, subject_of
from relcon.model.report import Report
from relcon.output.page.drawing import Network
from relcon.output.page.network import Faults, Label, Links, network_of
from relcon.profile.predicates import blocked_nodes
from relcon.rdf.triples import reachable

# Containers and settings, which are drawn only when a finding is about them.
_BACKGROUND = (Release, Policy, Tool, Extension, Vocabulary, Pattern, Withdrawal)


def is_release(graph: Graph) -> bool:
    """A profile for plain data may have classes of the same names."""
    return Release.__name__ in graph.schema and Release.kind_in(graph).profile == "release"


def draw_release(graph: Graph, report: Report) -> Network | None:
    """None if nothing rests on anything, as in a folder with no manifest."""
    faults, typed = Faults(report.findings), is_release(graph)
    nodes = [node for node in graph if node._name is not None and not node._kind.observed]
    nodes = [node for node in nodes if not (typed and isinstance(node, _BACKGROUND))]
    links = Links((*nodes, *faults.of))
    weak: set[tuple[Node, Node]] = set()
    for node in nodes:
        downstream, loose = _exceptions(node) if typed else ((), ())
        for label, other in _references(node):
            ends = (node, other) if other in downstream else (other, node)
            links.join(*ends, label)
            weak.update([ends] * (other in loose))
    if not any(links.before.values()):
        return None

    blocked = blocked_nodes(graph, report.findings)
    cited, faulty_path = _faulty_paths(report, links, typed) if links.is_small else (set(), set())
    marks = dict.fromkeys(cited, "cited") | dict.fromkeys(blocked, "blocked") | faults.marks

    def mark_of(source: Node, target: Node) -> str:
        if (source, target) in faulty_path:
            return "error"
        return "weak" if (source, target) in weak else "blocked" if source in blocked and target in blocked else ""

    labels = {}
    for node in links.before:
        sort, path = node._kind.tag or node._kind.name.lower(), path_of(node) if typed else None
        title = posixpath.basename(path.rstrip("/")) + "/" * path.endswith("/") if path else subject_of(node)
        labels[node] = Label(title, sort, sort, marks.get(node, ""))
    caption = "An arrow runs from a source to what relies on it."
    return network_of("What rests on what", caption, links, labels, faults, mark_of)


def path_of(node: Node | None) -> str | None:
    """The file or folder of a release's artifact."""
    if not isinstance(node, Artifact):
        return None
    return node.file.path if node.file else node.path


def _exceptions(node: Node) -> tuple[Container[Node | None], Container[Node | None]]:
    """Most fields name what their node relies on. These give what relies on it, and the ties that block nothing."""
    match node:
        case Artifact():
            downstream = {*node.supports, *node.published_as, *node.accepted_by}
            return downstream, {*node.references, *node.corroborates, *node.accepted_by}
        case Claim() | Action():
            return node.appears_in, node.appears_in
        case Escalation():
            return [node.output], ()
    return (), ()


def _references(node: Node, label: str | None = None) -> Iterator[tuple[str, Node]]:
    """The named nodes that an author's fields point at, also from within unnamed parts such as a binding."""
    for field in node._kind.fields.values():
        if field.type == "node" and not field.observed and (value := getattr(node, field.attribute)):
            for other in value if field.many else (value,):
                if other._name is not None:
                    yield label or field.name, other
                elif field.embedded and label is None:
                    yield from _references(other, field.name)


def _faulty_paths(report: Report, links: Links, typed: bool) -> tuple[set[Node], set[tuple[Node, Node]]]:
    """The nodes that errors cite as their reason, and the arrows that lead from those to the errors."""
    reasons: dict[Node, set[object]] = {}  # places and paths
    for finding in report.findings:
        if finding.severity == "error" and finding.node is not None:
            places = [witness.location for witness in finding.witness if witness.location]
            reasons.setdefault(finding.node, set()).update(places, (place.path for place in places))
    cited: set[Node] = set()
    arrows: set[tuple[Node, Node]] = set()
    for faulty, named in reasons.items():
        upstream = set(reachable([faulty], links.before.__getitem__) if named else ())
        sources = [
            one for one in upstream - {faulty} if locate(one._place) in named or (typed and path_of(one) in named)
        ]
        between = upstream.intersection(reachable(sources, links.after.__getitem__))
        cited.update(sources)
        arrows.update((source, target) for target in between for source in between & links.before[target].keys())
    return cited, arrows
