"""Draws nodes and the arrows between them: each node of a small graph, and groups of like nodes in a large one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from relcon.model.node import Node
from relcon.model.report import Finding
from relcon.output.groups import SEVERITIES
from relcon.output.page.drawing import Arrow, Box, Network
from relcon.output.page.layout import lay_out
from relcon.output.wording import counted

_MOST_NODES = 40
_MOST_ARROWS = 300
_ARROW_MARKS = ("weak", "", "blocked", "error")  # a later one is drawn on top, and speaks for a bundle of arrows


class Label(NamedTuple):
    title: str
    subtitle: str
    sort: str  # what it has in common with the others of its group, such as `report`
    mark: str = ""
    is_struck: bool = False  # whether it is no longer in force, which a finding's mark must not hide


class Faults:
    """The findings of each node, by their index in the report, and the worst severity among them."""

    def __init__(self, findings: Sequence[Finding], node_of: Callable[[Node], Node] = lambda node: node) -> None:
        self.of: dict[Node, list[int]] = {}
        for index, finding in enumerate(findings):
            if finding.node is not None:
                self.of.setdefault(node_of(finding.node), []).append(index)
        self.marks = {
            node: min((findings[index].severity for index in indexes), key=SEVERITIES.index)
            for node, indexes in self.of.items()
        }


class Links:
    """Nodes, and labelled arrows from what is relied on to what relies on it."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self.before: dict[Node, dict[Node, str]] = {node: {} for node in nodes}
        self.after: dict[Node, dict[Node, str]] = {node: {} for node in self.before}

    def join(self, source: Node, target: Node, label: str) -> None:
        if source in self.after and target in self.before:
            self.before[target][source] = self.after[source].setdefault(target, label)

    @property
    def is_small(self) -> bool:
        return len(self.before) <= _MOST_NODES and sum(map(len, self.before.values())) <= _MOST_ARROWS


def network_of(
    title: str,
    caption: str,
    links: Links,
    labels: Mapping[Node, Label],
    faults: Faults,
    mark_of_arrow: Callable[[Node, Node], str],
) -> Network:
    is_small = links.is_small
    groups: dict[object, list[Node]] = {}
    for node, label in labels.items():
        groups.setdefault(node if is_small else (label.sort, label.mark), []).append(node)
    boxes: list[Box] = []
    key_of: dict[Node, str] = {}
    for members in sorted(groups.values(), key=lambda members: members[0] not in faults.of):
        key, label = f"n{len(boxes)}", labels[members[0]]
        key_of |= dict.fromkeys(members, key)
        said = (label.title, label.subtitle) if len(members) == 1 else (f"{len(members):,} × {label.sort}", "a group")
        findings = tuple(index for node in members for index in faults.of.get(node, ()))
        boxes.append(Box(key, *said, label.mark, findings, len(members), label.is_struck))

    bundles: dict[tuple[str, str], Counter[tuple[str, str]]] = {}
    for target, sources in links.before.items():
        for source, name in sources.items():
            if is_small or key_of[source] != key_of[target]:
                ends = key_of[source], key_of[target]
                bundles.setdefault(ends, Counter())[name, mark_of_arrow(source, target)] += 1
    arrows = sorted((_arrow(*ends, bundle) for ends, bundle in bundles.items()), key=lambda one: _rank(one.mark))
    if not is_small:
        caption += f" The {len(labels):,} parts are drawn in groups of one kind and one status."
    return lay_out(title, caption, boxes, arrows[-_MOST_ARROWS:])


def _rank(mark: str) -> int:
    return _ARROW_MARKS.index(mark)


def _arrow(source: str, target: str, bundle: Counter[tuple[str, str]]) -> Arrow:
    name, mark = max(bundle, key=lambda one: _rank(one[1]))
    return Arrow(source, target, name if bundle.total() == 1 else counted(bundle.total(), "arrow"), mark)
