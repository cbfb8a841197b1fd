"""Draws who got authority from whom in a mission, and who did what when."""

from __future__ import annotations

from collections import Counter

from relcon.model.graph import Graph
from relcon.model.node import Node, subject_of
from relcon.model.report import Report
from relcon.output.page.drawing import Box, Drawing, Network, Step, Timeline
from relcon.output.page.layout import lay_out
from relcon.output.page.surroundings import Faults, Links
from relcon.output.wording import counted

_WHOLE_RECEIPTS = 150
_AT_EACH_END = 8
_CONTEXT = 2
_MOST_LANES = 7
# The fields that say most about a receipt, if its kind has them.
_TELLING = ("bearer", "relation", "participant", "to", "act", "capability", "verdict", "result", "route_mode")
_TELLING_TOO = ("surface", "grant", "state_transition_policy", "objective")


def draw_mission(graph: Graph, report: Report) -> Drawing:
    faults = Faults(report.findings, _receipt_for)
    timeline, key_of = _timeline(graph.members["Receipt"], faults)
    return Drawing(_authority_tree(graph, faults), timeline if timeline.steps else None, faults.keys(key_of))


def _receipt_for(node: Node) -> Node:
    """What is said of the whole log is shown at its last receipt."""
    return getattr(node, "last_receipt", None) or node


def _authority_tree(graph: Graph, faults: Faults) -> Network | None:
    grants = graph.members["Grant"]
    roots = [intake.root_owner for intake in graph.members["Intake"][:1] if intake.root_owner]
    givers = dict.fromkeys([*roots, *(grant.actor for grant in grants if grant.actor and not grant.granted_by)])
    links = Links((*givers, *grants))
    for grant in grants:
        links.join(grant.granted_by or grant.actor, grant, ", ".join(grant.allowed_acts))
    marks = {revocation.grant: "ended" for revocation in graph.members["Revocation"]} | faults.marks
    actors = {getattr(node, "actor", None) for node in faults.seeds}
    involved = [grant for grant in grants if grant in faults.first or grant.bearer in actors][: len(faults.seeds)]
    boxes = {}
    for number, node in enumerate(links.around([*roots, *involved], marks)):
        if node in givers:
            title, subtitle = subject_of(node), "root owner" if node in roots else "cites no grant"
        else:
            title = subject_of(node.bearer) if node.bearer else "no bearer"
            subtitle = f"{node.relation or 'grant'} · {subject_of(node)}"
        boxes[node] = Box(f"n{number}", title, subtitle, marks.get(node, ""), faults.first.get(node))
    if not boxes:
        return None
    caption = "Each box is a grant and its bearer. An arrow runs from the authority that gave it."
    if len(boxes) < len(links.before):
        caption += f" Drawn: {len(boxes.keys() - givers.keys()):,} of {counted(len(grants), 'grant')}."
    picture = links.picture(boxes, lambda _source, grant, _label: "error" if marks.get(grant) == "error" else "")
    return lay_out("Authority", caption, *picture)


def _timeline(receipts: list[Node], faults: Faults) -> tuple[Timeline, dict[Node, str]]:
    positions = _positions_shown(receipts, faults)
    actors = Counter(receipts[position].actor for position in positions)
    busiest = {actor for actor, _ in actors.most_common(_MOST_LANES - (len(actors) > _MOST_LANES))}
    lanes = {actor: lane for lane, actor in enumerate(actor for actor in actors if actor in busiest)}
    steps: list[Step] = []
    rows: dict[Node, int] = {}
    for previous, position in zip([-1, *positions], positions, strict=False):
        if position > previous + 1:
            steps.append(Step("", f"{counted(position - previous - 1, 'receipt')} left out"))
        receipt = receipts[position]
        rows[receipt] = len(steps)
        time = str(receipt.at)[:19].replace("T", " ") if receipt.at is not None else ""
        said = subject_of(receipt), time, receipt.receipt_kind or "", _detail(receipt, receipt.actor not in lanes)
        lane = lanes.get(receipt.actor, len(lanes))
        steps.append(Step(f"s{position}", *said, lane, faults.marks.get(receipt, ""), faults.first.get(receipt)))
    names = [subject_of(actor) if actor else "no actor" for actor in lanes] + ["others"] * (len(actors) > len(lanes))
    links = [(rows[basis], row) for receipt, row in rows.items() for basis in receipt.basis if basis in rows]
    caption = "One receipt a row, in the lane of its actor, with a line from each receipt that it cites. Times are UTC."
    return Timeline(caption, names, steps, links), {receipt: steps[row].key for receipt, row in rows.items()}


def _positions_shown(receipts: list[Node], faults: Faults) -> list[int]:
    count = len(receipts)
    if count <= _WHOLE_RECEIPTS:
        return list(range(count))
    position_of = {receipt: position for position, receipt in enumerate(receipts)}
    shown = {*range(_AT_EACH_END), *range(count - _AT_EACH_END, count)}
    for receipt in filter(position_of.__contains__, faults.seeds):
        shown.update(range(max(position_of[receipt] - _CONTEXT, 0), min(position_of[receipt] + _CONTEXT + 1, count)))
        shown.update(position_of[basis] for basis in receipt.basis[:_CONTEXT])
    return sorted(shown)


def _detail(receipt: Node, with_actor: bool) -> str:
    values: list[object] = []
    for name in ("actor",) * with_actor + _TELLING + _TELLING_TOO:
        value = getattr(receipt, name, None)
        values += [] if value is None else value[:3] if isinstance(value, tuple) else [value]
    return ", ".join(subject_of(value) if isinstance(value, Node) else str(value) for value in values)
