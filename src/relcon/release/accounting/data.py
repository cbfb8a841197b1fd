"""A bundle's data files and its policy's numbers, as the tracer takes them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from decimal import ROUND_05UP, Context, Decimal
from functools import partial

from relcon.facts.figure_rules import FigureRules
from relcon.facts.release import Decision, Threshold, Value
from relcon.figures import notation
from relcon.figures.arithmetic import addresses
from relcon.figures.records import DataFile, Expression, NamedValue
from relcon.figures.sources import is_data
from relcon.model.errors import InputError
from relcon.release.accounting.account import Account
from relcon.release.contents import Reader

_DECIMALS_KEPT = 15  # SPARQL stores hold 18
_WIDE = Context(prec=40)


def data_files(reader: Reader, paths: Iterable[str]) -> list[DataFile]:
    disk_path, long_files = reader.paths.inventory.disk_path, reader.long_files
    return [
        DataFile(path, os.path.getsize(disk_path(path)), partial(reader.document, path), long_files.get(path))
        for path in filter(is_data, paths)
    ]


def source_of(text: str) -> Expression:
    """Raises InputError, with no location."""
    expression = notation.parse(text)
    if not addresses(expression):
        raise InputError(f"`{text}` names no data, and a number cannot be its own source")
    return expression


def threshold_name(decision: Decision) -> str:
    return f"{decision.id}.threshold"


def result_of(value: Value, rules: FigureRules) -> Decimal | None:
    """With far more digits than the rules' own division keeps."""
    numerator, denominator = rules.numerator(value), rules.denominator(value)
    if not rules.is_known(value) or numerator is None or denominator is None:
        return None
    return Context(prec=60).divide(Decimal(numerator), Decimal(denominator))


def named_values(account: Account) -> Iterator[NamedValue]:
    graph, rules = account.bundle.graph, account.rules
    for value in Value.all(graph):
        if value.id and (result := result_of(value, rules)) is not None:
            place = next((bound._place for bound in account.bounds.get(value, ())), value._place)
            yield NamedValue(value.id, result, place, tuple(rules.labels(value)))
    for threshold in Threshold.all(graph):
        if threshold.decision and threshold.limit is not None:
            yield NamedValue(threshold_name(threshold.decision), Decimal(threshold.limit), threshold._place)


def shortened(number: Decimal, step: Decimal = Decimal(1)) -> Decimal:
    """A quotient cut to a length that every store holds. It stays on its side of any shorter number."""
    number = _WIDE.plus(number)  # so that a third of three is one again
    exponent = min(-_DECIMALS_KEPT, step.adjusted() - 7)
    if int(number.as_tuple().exponent) >= exponent:
        return number
    return number.quantize(Decimal(1).scaleb(exponent), ROUND_05UP, _WIDE).normalize(_WIDE)
