"""The lines of values that a computed column or row may be worked out from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import islice, pairwise

from relcon.figures.arithmetic import addresses
from relcon.figures.find import Mention
from relcon.figures.formulas import Operand, shown_operand, stored_operand
from relcon.figures.index import Group
from relcon.figures.ledger import Ledger
from relcon.figures.records import Call
from relcon.figures.search import Hearing
from relcon.figures.totals import aggregate, is_total

Line = dict[int, Operand]  # a column's values by row, or a row's by column
Targets = dict[int, Mention]  # the cells to be explained, likewise

MOST_LINES, MOST_REFERENCES = 12, 30
_MOST_FIELDS, _MOST_CONSTANTS, _MOST_POOLED = 40, 12, 60


def shown_lines(others: Iterable[Targets], targets: Targets, ledger: Ledger) -> list[Line]:
    """The tied columns, nearest first."""
    first = next(iter(targets.values())).figure.start
    others = sorted(others, key=lambda line: abs(next(iter(line.values())).figure.start - first))[: 2 * MOST_LINES]
    lines = [
        {at: shown_operand(one, ledger) for at, one in line.items() if one in ledger.links and one.joint != "±"}
        for line in others
    ]
    return [line for line in lines if line][:MOST_LINES]


def _operands_in(group: Group, ledger: Ledger) -> Iterator[int]:
    fields = ledger.index.fields
    usual = (leaf for leaf in group.leaves[:_MOST_FIELDS] if fields[leaf].aggregate in ("", "mean", "median"))
    return (leaf for leaf in usual if not fields[leaf].is_member)


def hidden_lines(lines: list[Line], ledger: Ledger) -> list[Line]:
    """The fields of the same rows, and of the objects around them, that the table does not show."""
    index, shown = ledger.index, {operand.leaf for line in lines for operand in line.values()}
    hidden: dict[tuple[int, int, object], Line] = defaultdict(dict)
    anchors = sorted(lines, key=lambda line: -sum(one.leaf is not None for one in line.values()))[:2]
    for turn, line in enumerate(anchors):
        for at, anchor in line.items():
            groups = list(index.groups[anchor.leaf].lineage()) if anchor.leaf is not None else []
            # Of a second column only the other summaries count: its cells may show a median as well as a mean.
            for height, group in enumerate(groups[:1] if turn else groups):
                for leaf in _operands_in(group, ledger):
                    if leaf not in shown and (not turn or index.fields[leaf].aggregate):
                        hidden[height, turn, index.fields[leaf]][at] = stored_operand(leaf, ledger)
        shown |= {operand.leaf for found in hidden.values() for operand in found.values()}
    return [hidden[key] for key in sorted(hidden, key=lambda key: key[0])[:MOST_LINES]]


def named_lines(labels: dict[int, Hearing], heading: Hearing, ledger: Ledger) -> list[Line]:
    """The fields of what each row's label names, for a table that shows only what was worked out from them."""
    index = ledger.index
    lines: dict[object, dict[int, int]] = defaultdict(dict)
    for at, label in labels.items():
        best = max(map(label.group, label.best_groups), default=0)
        for group in label.best_groups:
            if label.group(group) > max(best - 0.5, 0):
                rest = tuple(name for one in group.lineage() for name in one.names if not name.heard(label.weights)[0])
                for leaf in _operands_in(group, ledger):
                    lines[index.fields[leaf], group.path if group.names else "", rest].setdefault(at, leaf)
    whole = [line for line in lines.values() if len(set(line.values())) * 2 > len(labels)]
    whole.sort(key=lambda line: -heading.score(next(iter(line.values()))))
    return [{at: stored_operand(leaf, ledger) for at, leaf in line.items()} for line in whole[:MOST_LINES]]


def pooled_lines(labels: dict[int, Hearing], heading: Hearing, ledger: Ledger) -> list[Line]:
    """A summary of all that each row's label names, as a method's mean over data sets that the table does not show."""
    index = ledger.index
    pools: dict[object, dict[int, list[int]]] = defaultdict(dict)
    for at, label in labels.items():
        leaves = [leaf for group in _named_groups(label) for leaf in _operands_in(group, ledger)]
        for leaf in (one for one in leaves if not index.fields[one].aggregate and not index.fields[one].is_key):
            field, group = index.fields[leaf], index.groups[leaf]
            pools[field, group.shape].setdefault(at, []).append(leaf)
            pools[group.path if group.names else "", group.shape].setdefault(at, []).append(leaf)
    whole = {
        tuple(map(tuple, pool.values())): pool
        for pool in pools.values()
        if len(pool) * 2 > len(labels) and all(1 < len(leaves) <= _MOST_POOLED for leaves in pool.values())
    }
    ranked = sorted(whole.values(), key=lambda pool: -heading.score(next(iter(pool.values()))[0]))
    functions = ("mean", "geomean", "sum", "median")
    return [
        {at: aggregate(function, [stored_operand(leaf, ledger) for leaf in leaves]) for at, leaves in pool.items()}
        for pool in ranked[: MOST_LINES // len(functions)]
        for function in functions
    ]


def _named_groups(label: Hearing) -> list[Group]:
    """Those that a label names best by their own names, with the objects inside them."""
    index = label.index
    called = (group for word in label.weights for group in index.groups_called.get(word, ())[: _MOST_POOLED + 1])
    scores = {
        group: max(strength - unsaid for strength, unsaid in (name.heard(label.weights) for name in names))
        for group in called
        if not group.is_set and (names := group.names or group.asides)
    }
    best = max(scores.values(), default=0)
    found = [group for group, score in scores.items() if score == best > 0]
    for group in islice(found, 2 * _MOST_POOLED):  # which grows
        found += (child for child in index.children.get(group, ())[: _MOST_POOLED + 1] if not child.is_set)
    return list(dict.fromkeys(found))[: 4 * _MOST_POOLED]


def constant(number: Decimal) -> Operand:
    return Operand(number, Fraction(1), float(number), "", (float(number),))


def label_lines(targets: Targets, axis: int) -> list[Line]:
    """The rows' names, if they are numbers such as a count of threads."""
    table = next(iter(targets.values())).table
    names = (
        {at: table.rows[at][0].replace(",", "") for at in targets}
        if table and not axis and 0 in table.label_columns
        else {}
    )
    if not names or not all(name.isdecimal() and len(name) < 15 for name in names.values()):
        return []
    return [{at: constant(Decimal(name)) for at, name in names.items()}]


def references(line: Line, targets: Targets) -> Iterator[Line]:
    """What each row may be compared with: one row, the row above, or the baseline of its own block."""
    for operand in list(line.values())[:MOST_REFERENCES]:
        yield dict.fromkeys(line, operand)
    rows = list(line)
    yield {row: line[above] for above, row in pairwise(rows)}
    bases = [row for row in rows if row not in targets or targets[row].figure.number.value in (0, 1, 100)]
    if len(bases) > 1 and (table := next(iter(targets.values())).table) and max(rows) < len(table.rows):
        for position in (0, 1):
            labels = {row: tuple(table.row_labels[row][position : position + 1]) for row in rows}
            base_of = {labels[row]: line[row] for row in bases}
            yield {row: base_of[labels[row]] for row in rows if labels[row] in base_of}


def totals_of(line: Line, targets: Targets) -> list[Line]:
    """The sum of the line's own values."""
    parts = [one for at, one in line.items() if at not in targets or not is_total(targets[at])]
    return [dict.fromkeys(line, aggregate("sum", parts))] if 1 < len(parts) <= MOST_REFERENCES else []


def wholes(line: Line, ledger: Ledger) -> list[Line]:
    """The sum or the count of each set of rows that the line's values may be parts of."""
    index, leaf = ledger.index, list(line.values())[len(line) // 2].leaf
    if leaf is None:
        return []
    own, field = index.groups[leaf], index.fields[leaf]
    conditions = set(own.step.split("&"))
    found = (
        whole
        for group in index.sets_in[own.parent]
        if not group.names or conditions.issuperset(group.step.split("&"))
        for whole in group.leaves
        if (index.fields[whole].steps, index.fields[whole].aggregate) in ((field.steps, "sum"), ("", "count"))
    )
    return [dict.fromkeys(line, stored_operand(whole, ledger)) for whole in islice(found, _MOST_CONSTANTS)]


def extremes(lines: Sequence[Line]) -> Iterator[tuple[Line, Line]]:
    """Each line beside the least and the greatest of those like it: with it, as in `× the fastest`, and without."""
    sorts, fields = list(map(_sort, lines)), list(map(_field, lines))

    @cache
    def extreme(function: str, rivals: tuple[int, ...], at: int) -> Operand:
        return aggregate(function, [lines[other][at] for other in rivals])

    for own, line in enumerate(lines):
        alike = [other for other, sort in enumerate(sorts) if sort == sorts[own]]
        same = [other for other in alike if fields[other] == fields[own]]
        alike = same if len(same) > 1 else alike
        for rivals in (tuple(alike), tuple(other for other in alike if other != own)):
            rows = [at for at in line if all(at in lines[other] for other in rivals)]
            for function in ("min", "max") if len(rivals) > 1 and rows else ():
                yield line, {at: extreme(function, rivals, at) for at in rows}


def _sort(line: Line) -> tuple[str, object]:
    first = next(iter(line.values()))
    return first.kind, first.base.function if isinstance(first.base, Call) else ""


def _field(line: Line) -> list[str]:
    return [address.rpartition("/")[2] for address in addresses(next(iter(line.values())).base)]
