"""Records what a reader sees at each bound place of a document."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from relcon.documents.document import Document, Reading
from relcon.documents.lookup.cells import at_pointer, find_cells
from relcon.documents.lookup.prose import numbers_after
from relcon.documents.lookup.statuses import Status, find_statuses, statuses_in
from relcon.documents.reader import format_of
from relcon.facts.release import Artifact, Binding, Decision, Search, ShownStatus, Threshold, Value, ValueInput
from relcon.model.errors import InputError
from relcon.model.node import present
from relcon.model.values import parse_number
from relcon.release.coverage import gap
from relcon.release.observation import Observation
from relcon.release.values import document_of, record_shown_number

_OPERATORS = {"≥": ">=", "≤": "<=", "≠": "!=", "=": "==", "=>": ">=", "=<": "<="}
_OPERATORS |= {operator: operator for operator in (*_OPERATORS.values(), "<", ">")}
_DEFAULT_LABELS = {
    "pass": "pass passed passes passing bestanden réussi aprobado aprovado superato пройдено 通过 通過 合格 达标 합격",
    "fail": "fail failed fails failing durchgefallen échoué échec reprobado reprovado fallito 失败 失敗 不合格 불합격",
}
# These mean nothing in a sentence, and everything as the whole of a field.
_FIELD_LABELS = {"true": "pass", "yes": "pass", "false": "fail", "no": "fail"}


def record_thresholds(bundle: Observation) -> None:
    for decision in Decision.all(bundle.graph):
        test = (decision.pass_if or "").strip()
        number = test.lstrip("<>=!≥≤≠")
        operator, place = _OPERATORS.get(test.removesuffix(number)), (decision._place, "pass_if")
        if operator and (limit := parse_number(number.lstrip())) is not None:
            Threshold.add(bundle.graph, place, decision, decision=decision, operator=operator, limit=limit)


def record_bindings(bundle: Observation) -> None:
    """The graph must be linked."""
    inputs = {one.value: one.reads for one in ValueInput.all(bundle.graph)}
    for binding in Binding.all(bundle.graph):
        page = present(binding.part_of)
        if not (binding.value or binding.decision or binding.table):
            continue
        Search.add(bundle.graph, None, binding, binding=binding, document=page, sources=_sources(binding, inputs))
        if page.digest is None:
            continue
        try:
            document = document_of(bundle, page)
            _record_binding(bundle, binding, document)
            if document.possible:
                # What cannot be looked up there is a fault only if it is so in the text that is certainly seen.
                with suppress(InputError):
                    _record_doubtful(bundle, binding, document, document.possible)
        except InputError as error:
            bundle.add_obstacle(binding, error.message, error.location)


def _sources(binding: Binding, inputs: Mapping[Value | None, Sequence[Artifact]]) -> list[Artifact]:
    decisions = [binding.decision] if binding.decision else []
    seen = set(decisions)
    for decision in decisions:
        decisions += (other for other in decision.requires if other not in seen)
        seen.update(decision.requires)
    values = filter(None, (binding.value, *(decision.value for decision in decisions)))
    read = (artifact for value in values for artifact in (value.from_, *inputs.get(value, ())))
    return list(dict.fromkeys(filter(None, (binding.table, *read))))


def _record_binding(bundle: Observation, binding: Binding, document: Document) -> None:
    if binding.table:
        if binding.table.digest is not None:
            from relcon.release.tables import record_table

            record_table(bundle, binding, document)
    elif binding.value:
        for reading in _numbers(binding, document):
            if reading.number or reading.missing:
                record_shown_number(bundle, binding, reading, binding.value.unit)
            else:
                bundle.add_obstacle(binding, f"`{reading.text}` is not a number", reading.place)
    else:
        statuses = list(_statuses(binding, document))
        if {status.presumed for status, outcome in statuses if outcome and not status.doubtful} == {True}:
            reason = "These documents state a status only within a sentence, whose other words were not understood."
            bundle.gaps += gap(reason, [document.path])
        if {"fail", None} <= {outcome for status, outcome in statuses if status.label is not None}:
            reason = "These documents state a failure and also deny one. The denial was not taken for a status."
            bundle.gaps += gap(reason, [document.path])
        for status, outcome in statuses:
            if status.label is None:
                problem = f"`{status.text}` is none of the labels of {present(binding.decision).id}"
                bundle.add_obstacle(binding, f"{problem}; add it under `labels`", status.place)
            elif outcome:
                _record_status(bundle, binding, status, outcome)


def _record_doubtful(bundle: Observation, binding: Binding, document: Document, possible: Document) -> None:
    """What else a reader finds at the bound place, if the text of doubtful visibility is shown."""
    if binding.table:
        if binding.table.digest is not None:
            from relcon.release.tables import record_doubtful_table

            record_doubtful_table(bundle, binding, possible)
    elif binding.value:
        certain = {reading.number for reading in _numbers(binding, document) if not reading.is_loose}
        for reading in _numbers(binding, possible):
            if reading.number and reading.number not in certain and not reading.is_loose:
                record_shown_number(bundle, binding, reading, binding.value.unit, may_be_hidden=True)
    else:
        stated = {outcome for _, outcome in _statuses(binding, document)}
        for status, outcome in _statuses(binding, possible):
            if outcome and outcome not in stated:
                _record_status(bundle, binding, status, outcome, may_be_hidden=True)


def _numbers(binding: Binding, document: Document) -> list[Reading]:
    readings = _addressed(binding, document)
    if binding.label:
        return numbers_after(document, binding.label, within=binding.within, excepting=binding.except_)
    return readings


def _addressed(binding: Binding, document: Document) -> list[Reading]:
    if binding.pointer is not None:
        return [at_pointer(document, binding.pointer)]
    if binding.row and binding.column is not None:
        column, *row = (_as_displayed(name, document) for name in (binding.column, *binding.row))
        return find_cells(document, row, column, within=binding.within)
    return []


def _as_displayed(name: str, document: Document) -> str:
    """A name copied from Markdown source keeps escapes that no reader sees."""
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", name) if format_of(document.path) == "markdown" else name


def _statuses(binding: Binding, document: Document) -> Iterator[tuple[Status, str | None]]:
    """Each status at the bound place, with the outcome that it states."""
    decision = present(binding.decision)
    own = decision.labels
    words = {"pass": own.pass_ if own else (), "fail": own.fail if own else ()}
    outcomes = {
        label: outcome for outcome, labels in words.items() for label in labels or _DEFAULT_LABELS[outcome].split()
    }
    statuses: list[Status] = []
    if readings := _addressed(binding, document):
        for reading in readings:
            if reading.text not in outcomes and (outcome := _FIELD_LABELS.get(reading.text.lower())):
                outcomes = {reading.text: outcome} | outcomes
            statuses += statuses_in(reading, outcomes)
    elif binding.label or all(words.values()):
        statuses = find_statuses(
            document, outcomes, after=binding.label, within=binding.within, excepting=binding.except_
        )
    for status in statuses:
        outcome = outcomes.get(status.label or "")
        if status.negated:  # "Not passed" states a failure. "Never failed" states nothing.
            outcome = "fail" if outcome == "pass" else None
        yield status, outcome


def _record_status(
    bundle: Observation, binding: Binding, status: Status, outcome: str, may_be_hidden: bool | None = None
) -> None:
    ShownStatus.add(
        bundle.graph,
        status.place,
        binding,
        binding=binding,
        text=bundle.sensitive.mask(status.text),
        outcome=outcome,
        is_doubtful=status.doubtful or (status.crossed and outcome == "pass"),
        may_be_hidden=may_be_hidden,
    )
