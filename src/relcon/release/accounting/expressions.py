"""The policy's values that are written as expressions, each recorded as one cell that holds its result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cache, partial
from graphlib import CycleError, TopologicalSorter

from relcon.documents.ledger.series import Series
from relcon.documents.lookup.cells import find_column
from relcon.facts.figure_rules import FigureRules
from relcon.facts.release import Artifact, Bound, Cell, Value, ValueInput
from relcon.figures.addresses import ALL, split, unescaped
from relcon.figures.arithmetic import addresses, evaluate
from relcon.figures.records import Call, Expression, Ref
from relcon.figures.sources import Sources
from relcon.model.errors import InputError, LimitError, did_you_mean
from relcon.release.accounting.data import data_files, result_of, shortened, source_of
from relcon.release.columns import record_first_total
from relcon.release.observation import Observation


def record_expressions(bundle: Observation) -> None:
    """All other values must be recorded. Any data file may be named: whether it is authoritative is for the rules."""
    bundle.graph.link()
    evaluator, expressions = _Evaluator(bundle), dict[Value, Expression]()
    for value in Value.all(bundle.graph):
        if value.expression is not None:
            try:
                expressions[value] = source_of(value.expression)
            except InputError as error:
                bundle.add_obstacle(value, error.message)
    needs = {value: list(filter(None, map(evaluator.value_at, addresses(one)))) for value, one in expressions.items()}
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        circle = " needs ".join(str(value.id) for value in reversed(error.args[1]))
        for value in expressions:
            bundle.add_obstacle(value, f"the expressions form a circle: {circle}")
        return
    for value in (value for value in order if value in expressions):
        try:
            evaluator.record(value, expressions[value])
        except (InputError, LimitError) as error:
            bundle.add_obstacle(value, str(error))
        bundle.graph.link()


def _added_up(expression: Expression) -> Iterator[str]:
    if isinstance(expression, Call):
        for operand in expression.operands:
            if isinstance(operand, Ref) and expression.function in ("sum", "mean"):
                yield operand.address
            yield from _added_up(operand)


class _Evaluator:
    def __init__(self, bundle: Observation) -> None:
        self._bundle = bundle
        self._rules = FigureRules(bundle.graph)
        self._sources = cache(lambda with_totals: Sources(data_files(bundle.reader, bundle.owners), (), with_totals))
        self._results: dict[Value, Decimal] = {}  # before they are shortened

    def value_at(self, address: str) -> Value | None:
        return Value.find(self._bundle.graph, unescaped(address[2:])) if address.startswith("#/") else None

    def record(self, value: Value, expression: Expression) -> None:
        graph, place = self._bundle.graph, (value._place, "expression")
        sources = self._sources(value.totals == "data")
        inputs: list[Artifact | None] = []
        for address in addresses(expression):
            other = self.value_at(address)
            inputs += self._rules.origins(other) if other else [self._bundle.owners.get(split(address)[0])]
        ValueInput.add(graph, place, value, value=value, reads=sorted(set(filter(None, inputs)), key=repr))
        self._results[value] = evaluate(expression, partial(self._values, sources))
        self._record_totals(value, expression)
        Cell.add(graph, place, value, value=value, number=shortened(self._results[value], self._results[value]))
        for address in dict.fromkeys(addresses(expression)):
            other = self.value_at(address)
            Bound.add(graph, other._place if other else sources.source(address).place, value, value=value)

    def _record_totals(self, value: Value, expression: Expression) -> None:
        for address in _added_up(expression):
            path, steps = split(address)
            if len(steps) == 2 and steps[0] == ALL:
                whole = self._bundle.reader.long_files.get(path)
                with suppress(InputError):  # an address also reaches what is no table
                    column = find_column(whole.beginning if whole else self._bundle.document(path), unescaped(steps[1]))
                    record_first_total(self._bundle, value, Series(column, whole))

    def _values(self, sources: Sources, address: str) -> Sequence[Decimal | None]:
        if not address.startswith("#/"):
            return sources.values(address)
        other = self.value_at(address)
        if other is None:
            names = [value.id for value in Value.all(self._bundle.graph) if value.id]
            raise InputError(f"the policy has no value `{address[2:]}`{did_you_mean(address[2:], names)}")
        if (result := self._results.get(other) or result_of(other, self._rules)) is None:
            raise InputError(f"{other.id} has no value")
        return [result]
