"""Rows and columns of a table that add up or average the others."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from math import inf, isfinite, prod
from typing import NamedTuple

from relcon.figures import chance, formulas
from relcon.figures.find import Mention
from relcon.figures.formulas import Derivation, Operand, allow_rounding, shown_operand
from relcon.figures.lattice import Spot
from relcon.figures.ledger import Ledger
from relcon.figures.names import words_of
from relcon.figures.records import Call, Evidence, Expression
from relcon.figures.scales import scaled
from relcon.figures.summaries import summaries

_EVIDENCE: tuple[Evidence, ...] = ("aligned table", "own arithmetic")
_MOST_WEIGHTS = 4
_SIMPLE: dict[str, Callable[[list[float]], float]] = {"min": min, "max": max, "sum": sum}
_OF_ALL = frozenset(words_of("total mean geomean")) | {"all"}
_DISTINCT = frozenset(words_of("unique distinct"))  # one who is in two rows counts once in the total


class _Total(NamedTuple):
    mention: Mention
    function: str
    choices: list[list[Mention]]  # the cells that it may sum up


def aggregate(function: str, operands: list[Operand]) -> Operand:
    def worked(values: list[float]) -> float:
        if function == "geomean":
            return prod(abs(value) ** (1 / len(values)) for value in values)
        if function in _SIMPLE:
            return found if isfinite(found := _SIMPLE[function](values)) else inf
        return summaries(values).get(function, inf)

    first = operands[0]
    bases = (
        one.base if one.factor == first.factor else scaled(one.base, one.factor / first.factor) for one in operands
    )
    base = Call(function, tuple(bases))
    limits = tuple(worked([one.shown[end] for one in operands]) for end in (0, -1))
    return Operand(base, first.factor, worked([one.value for one in operands]), first.kind, limits)


def _total_function(label: str) -> str | None:
    said = words_of(label)
    functions = {"geomean": "geomean", "total": "sum", "mean": "mean"}
    return next((function for word, function in functions.items() if word in said and len(said) <= 3), None)


def is_total(mention: Mention) -> bool:
    return _total_function(mention.row_label) is not None


def derive_totals(cells: dict[Spot, Mention], ledger: Ledger) -> None:
    """A row or a column called total or average, from the cells before it: all of them, or those since the last."""
    for axis in (0, 1):
        lines: dict[Hashable, list[Mention]] = defaultdict(list)
        for spot, mention in cells.items():
            lines[spot[1 - axis], spot[2]].append(mention)
        summed = set() if axis else {row for line in lines.values() for row in _rows_of_sums(line, ledger)}
        totals = [total for line in lines.values() for total in _totals_in(line, axis, summed)]
        for total in totals:
            if not _is_settled(total.mention, ledger):
                _tie_total(total, ledger, is_row=not axis)
        rows: dict[int, list[_Total]] = defaultdict(list)
        for total in () if axis else totals:
            rows[total.mention.at[0]].append(total)
        for row in rows.values():
            for total in row:
                if not _is_settled(total.mention, ledger):
                    _tie_otherwise(total, row, ledger)


def _rows_of_sums(column: list[Mention], ledger: Ledger) -> Iterator[int]:
    """A row such as `Company` is a total whatever its name, if it shows a sum where the others show single values."""
    leaves = {one.at[0]: leaf for one in column if (leaf := ledger.leaf(one)) is not None}
    functions = {row: ledger.index.fields[leaf].aggregate for row, leaf in leaves.items()}
    if sum(not function for function in functions.values()) * 2 > len(functions):
        yield from (row for row, function in functions.items() if function == "sum")


def _totals_in(line: list[Mention], axis: int, summed: set[int]) -> Iterator[_Total]:
    parts: list[Mention] = []
    block = 0
    for mention in line:
        label = mention.heading if axis else mention.row_label
        if not (function := _total_function(label) or ("sum" if mention.at[0] in summed else None)):
            parts.append(mention)
            continue
        if mention.joint != "±":
            choices = [parts[block:], parts[:]] if block else [parts[:]]
            yield _Total(mention, function, [choice for choice in choices if len(choice) > 1])
        block = len(parts)


def _is_settled(mention: Mention, ledger: Ledger) -> bool:
    """Whether it agrees with its source, or the data has a total of its own to hold it to."""
    return mention in ledger.links and (ledger.links[mention].fits or _is_stored_total(mention, ledger))


def _is_blamed(mention: Mention, ledger: Ledger) -> bool:
    return mention in ledger.links and bool(ledger.ties[mention].sources)


def _tie_total(total: _Total, ledger: Ledger, *, is_row: bool) -> None:
    mention, function, choices = total
    totals = [
        (
            parts,
            Derivation(formulas.PER, aggregate(name, [shown_operand(one, ledger) for one in parts]), formulas.UNITY),
        )
        for name in dict.fromkeys((function, "mean", "sum"))
        for parts in choices
    ]
    closing = [(parts, one) for parts, one in totals if one.closes(mention)]
    # A total may cover rows that are not shown, and a mean may be weighted, so only a slip is blamed.
    may_blame = is_row and chance.digits(mention.figure) > 1 and not _is_blamed(mention, ledger)
    slips = [
        (parts, one) for parts, one in totals[: len(choices)] if chance.is_slip(mention.figure, one.value(mention))
    ]
    leaf = ledger.leaf(mention)
    if closing and leaf is not None and (field := ledger.index.fields[leaf]).aggregate == _function_of(closing[0][1]):
        summed = (ledger.leaf(part) for part in closing[0][0])
        if any(one is not None and ledger.index.fields[one].steps == field.steps for one in summed):
            return  # the rest of its row covers all the data, and so must it
    for parts, one in closing[:1] or (slips[:1] if may_blame else []):
        if not closing or all(part in ledger.links for part in parts):
            ledger.tie(mention, one.a.base, one.a.factor / mention.unit.sizes[0], _EVIDENCE)
            if closing:
                allow_rounding(mention, ledger)


def _is_stored_total(mention: Mention, ledger: Ledger) -> bool:
    leaf, index = ledger.leaf(mention), ledger.index
    if leaf is None or index.fields[leaf].aggregate:
        return False
    return any(not _OF_ALL.isdisjoint(name.words) for group in index.groups[leaf].lineage() for name in group.names)


def _function_of(total: Derivation) -> str:
    return total.a.base.function if isinstance(total.a.base, Call) else ""


def _tie_otherwise(total: _Total, row: list[_Total], ledger: Ledger) -> None:
    """In a total row, a rate or a mean is weighted by a column that adds up, and a peak is the greatest."""
    mention = total.mention
    for expression in _other_summaries(total, row, ledger):
        value = ledger.value(scaled(expression, 1 / mention.unit.sizes[0]))
        if value is not None and chance.span(mention.figure)[0] <= value <= chance.span(mention.figure)[1]:
            ledger.tie(mention, expression, 1 / mention.unit.sizes[0], _EVIDENCE)
            return
    if _is_blamed(mention, ledger) and _may_be_something_else(total, ledger):
        ledger.doubt(mention)


def _other_summaries(total: _Total, row: list[_Total], ledger: Ledger) -> Iterator[Expression]:
    def terms(parts: list[Mention]) -> tuple[Expression, ...]:
        operands = (shown_operand(part, ledger) for part in parts if part in ledger.links)
        return tuple(scaled(one.base, one.factor) for one in operands)

    heading = words_of(total.mention.heading)
    for parts in total.choices:
        if len(values := terms(parts)) < len(parts):
            continue
        yield from (Call(extreme, values) for extreme in ("min", "max") if extreme in heading)
        rows = [part.at[0] for part in parts]
        beside = (one for other in row if _adds_up(other, ledger) for one in other.choices)
        for weighing in islice((one for one in beside if [part.at[0] for part in one] == rows), _MOST_WEIGHTS):
            if len(weights := terms(weighing)) == len(values):
                products = tuple(Call("*", pair) for pair in zip(values, weights, strict=True))
                yield Call("/", (Call("sum", products), Call("sum", weights)))


def _adds_up(total: _Total, ledger: Ledger) -> bool:
    return _is_settled(total.mention, ledger) and not _lies_among_its_rows(total)


def _lies_among_its_rows(total: _Total) -> bool:
    """As a mean, a rate, a percentile or a balance does, and no sum of numbers with one sign."""
    for parts in total.choices:
        limits = [limit * float(part.unit.sizes[0]) for part in parts for limit in chance.span(part.figure)]
        shown = float(total.mention.figure.number.value) * float(total.mention.unit.sizes[0])
        if min(limits) <= shown <= max(limits):
            return True
    return False


def _may_be_something_else(total: _Total, ledger: Ledger) -> bool:
    """Whether the source that the table's other cells point to need not be what this cell means."""
    mention, leaf = total.mention, ledger.leaf(total.mention)
    if leaf is None or chance.is_slip(mention.figure, ledger.links[mention].value):
        return False
    function = ledger.index.fields[leaf].aggregate
    if not function:
        return any(ledger.leaf(part) == leaf for parts in total.choices for part in parts)  # as a closing balance is
    is_distinct = not _DISTINCT.isdisjoint(words_of(mention.heading))
    return function == "sum" and (is_distinct or _lies_among_its_rows(total))
