"""Changes the entries of `figures.yaml` in its text, so that the author's layout and comments stay."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import yaml

from relcon.files.flow import flow
from relcon.files.structured import load_tree
from relcon.model.errors import InputError
from relcon.model.version import FORMAT_VERSION
from relcon.release.accounting.patching import Edit, patched
from relcon.release.accounting.scope import FIGURES_FILE
from relcon.release.manifest import as_list

Written = dict[str, Any]

_HEAD = f"relcon: {FORMAT_VERSION}\n"
_ADVICE = "# Each entry gives a figure's `source`, or the `reason` why it has none. An empty reason does not count.\n"


class Changes(NamedTuple):
    dropped: Collection[int] = ()  # entries by their place in the file
    reasons: Mapping[int, str] = {}
    added: Sequence[Written] = ()


def new_file(entries: Sequence[Written], comments: str = _ADVICE) -> bytes:
    return f"{_HEAD}{comments}figures:{' []' * (not entries)}\n{_lines(entries, '  ')}".encode()


def edited(data: bytes, changes: Changes, keep_comments: bool = True) -> bytes:
    """Without `keep_comments`, those inside a dropped entry go with it."""
    tree = load_tree(data, FIGURES_FILE)
    entries = [
        entry | {"reason": changes.reasons[index]} if index in changes.reasons else entry
        for index, entry in enumerate(as_list(tree.value.get("figures")))
        if index not in changes.dropped
    ] + list(changes.added)
    text = tree.source.text
    root: Any = yaml.compose(text, yaml.CSafeLoader)
    listed = next((value for key, value in root.value if key.value == "figures"), None)
    if isinstance(listed, yaml.SequenceNode) and not listed.flow_style:
        with suppress(InputError):
            result = patched(data, _edits(text, listed.value, changes, keep_comments))
            if as_list(load_tree(result, FIGURES_FILE).value["figures"]) == entries:
                return result
    # A list in brackets, or one whose entries share parts through aliases, is laid out afresh.
    return patched(data, [Edit(0, len(text), new_file(entries, _comments(text, 0, len(text), root, "")).decode())])


def _edits(text: str, nodes: list[Any], changes: Changes, keep_comments: bool) -> Iterator[Edit]:
    spans = [(text.rfind("\n", 0, text.rfind("-", 0, node.start_mark.index)) + 1, _end(text, node)) for node in nodes]
    indent = text[spans[0][0] : text.index("-", spans[0][0])]
    for index in changes.dropped:
        yield Edit(*spans[index], _comments(text, *spans[index], nodes[index], indent) * keep_comments)
    for index, reason in changes.reasons.items():
        yield _with_reason(nodes[index], flow(reason))
    if changes.added:
        end = spans[-1][1]
        yield Edit(end, end, "\n" * (not text.endswith("\n", 0, end)) + _lines(changes.added, indent))


def _with_reason(node: Any, reason: str) -> Edit:
    for key, value in node.value:
        if key.value == "reason":
            start, end = value.start_mark.index, value.end_mark.index
            return Edit(start, end, reason if end > start else f" {reason}")
    first = node.value[0][0].start_mark
    return Edit(
        first.index, first.index, f"reason: {reason}" + (", " if node.flow_style else "\n" + " " * first.column)
    )


def _end(text: str, node: Any) -> int:
    """Where the last line of a node ends. A block's own end mark lies past any comments that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return text.find("\n", node.end_mark.index - 1) + 1 or len(text)


def _scalars(node: Any) -> Iterator[Any]:
    if isinstance(node, yaml.ScalarNode):
        yield node
    else:
        for member in node.value:
            for part in member if isinstance(member, tuple) else [member]:
                yield from _scalars(part)


def _comments(text: str, start: int, end: int, node: Any, indent: str) -> str:
    """The comments between the scalars of a node, each on a line of its own."""
    between = []
    for low, high in sorted({(one.start_mark.index, one.end_mark.index) for one in _scalars(node)} | {(end, end)}):
        between.append(text[start:low])
        start = max(start, high)
    return "".join(f"{indent}{comment}\n" for gap in between for comment in re.findall("#.*", gap))


def _lines(entries: Sequence[Written], indent: str) -> str:
    lines = []
    for entry in entries:
        for number, (key, value) in enumerate(entry.items()):
            lead = f"{indent}{'  ' if number else '- '}{key}:"
            if isinstance(value, dict):
                lines += [lead, *(f"{indent}    {flow(name)}: {flow(member)}" for name, member in value.items())]
            else:
                lines.append(f"{lead} {value if key == 'part' else flow(value)}")
    return "".join(f"{line}\n" for line in lines)
