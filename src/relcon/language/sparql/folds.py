"""Operations over many solutions, each as a table of aggregates.

Engines differ on an aggregate over an unbound value, and every group has a row with none, so all but COUNT are given a
neutral value in its place.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from relcon.language import ir
from relcon.language.scope import negated, set_type
from relcon.language.sparql import scalars
from relcon.language.sparql.blocks import Scope, Vocabulary
from relcon.language.sparql.pattern import NUMBER_LIMIT
from relcon.language.sparql.text import UNBOUND, string, typed

if TYPE_CHECKING:
    from relcon.language.sparql.expressions import Lowering

_NEUTRAL = {
    ("MIN", "number"): NUMBER_LIMIT,
    ("MAX", "number"): typed("-" + NUMBER_LIMIT, "decimal"),
    ("MIN", "instant"): typed("9999-12-31T23:59:59.999999999Z", "dateTime"),
    ("MAX", "instant"): typed("0001-01-01T00:00:00Z", "dateTime"),
}


def _column(rows: Lowering, expression: str) -> str:
    """A variable that is not a key, and so is unbound in the row that every group has."""
    variable = rows.draft.fresh()
    rows.assign(variable, expression)
    return variable


def is_any(block: Lowering, fill: Callable[[Lowering], object]) -> str:
    rows = block.inner()
    fill(rows)
    (found,) = block.aggregate(rows, f"COUNT({_column(rows, '1')})")
    return f"({found} > 0)"


def only_node(block: Lowering, expr: ir.The) -> str:
    rows, node = block.inner(), block.draft.fresh()
    rows.triple(node, "a", block.words.class_iri(expr.type.kind))
    # rdflib's MAX turns an IRI into text anyway.
    found, name = block.aggregate(rows, f"COUNT({node})", f'MAX(COALESCE(STR({node}), ""))')
    return block.bind(f"IF({found} = 1, IRI({name}), {UNBOUND})")


def fold(block: Lowering, expr: ir.Fold, scope: Scope) -> str:
    """A fold that gives a number, a text, an instant or a node."""
    rows = block.inner()
    inside = rows.loop(expr.sources, expr.conditions, scope)
    variables = [inside[source.variable.name].term for source in expr.sources]
    if expr.operation in ("latest", "first"):
        return _by_arrival(block, rows, expr, inside)
    row = _column(rows, "1")
    if expr.element is None:
        return block.aggregate(rows, f"COUNT({row})", distinct=[*variables, row])[0]
    term, order = rows.value(expr.element, inside), expr.element.type.order
    function, base = expr.operation.upper(), expr.element.type.base
    ranks = {string(member): str(rank) for rank, member in enumerate(block.words.program.orders[order].members)} if order else {}
    if ranks:
        term, base = scalars.translate(rows, term, ranks), "number"
    element = _column(rows, term)
    counts = f"COUNT({row})", f"COUNT({element})"
    if function == "SUM":
        total = f"SUM(COALESCE({element} + 0.0, 0.0))"
        found, valued, result = block.aggregate(rows, *counts, total, distinct=[*variables, row, element])
        block.doubt([f"COALESCE({found} = {valued}, false)"], result)
        return block.bind(f"IF({found} = {valued}, {result}, {UNBOUND})")
    if base == "text":
        # No text comes after all others, so a first letter ranks the real ones.
        extreme = f'SUBSTR({function}(COALESCE(CONCAT("b", {element}), "{"c" if function == "MIN" else "a"}")), 2)'
    else:
        extreme = f"{function}(COALESCE({element}, {_NEUTRAL[function, base]}))"
    found, valued, result = block.aggregate(rows, *counts, extreme)
    result = block.bind(f"IF({found} = {valued} && {found} > 0, {result}, {UNBOUND})")
    return scalars.translate(block, result, {rank: member for member, rank in ranks.items()}) if ranks else result


def _by_arrival(block: Lowering, rows: Lowering, expr: ir.Fold, inside: Scope) -> str:
    """Find the extreme `seq`, and then its node: no two nodes of a class share one."""
    variable, function = expr.sources[0].variable, "MAX" if expr.operation == "latest" else "MIN"
    place = _column(rows, rows.required(ir.Get(ir.NUMBER, variable, "seq"), inside))
    neutral = _NEUTRAL[function, "number"]
    # The outer COALESCE tells a planner that the value is bound, so that it looks the node up by it.
    (best,) = block.aggregate(rows, f"COALESCE({function}(COALESCE({place}, {neutral})), {neutral})")
    node, kind = block.draft.fresh(), variable.type.kind
    seq, of_class = block.words.field_iri(kind, "seq"), block.exists(node, "a", block.words.class_iri(kind))
    block.extend(f"OPTIONAL {{ {node} {seq} {best} FILTER {of_class} }}", node)
    return node


def listed(block: Lowering, collection: ir.Expr, scope: Scope) -> str:
    """A set as one text: each member percent-encoded, between `=` and a space."""
    rows, member = block.inner(), block.draft.fresh()
    rows.members(collection, scope, member)
    written = _column(rows, f'CONCAT("=", ENCODE_FOR_URI(STR({member})))')
    return block.aggregate(rows, f'GROUP_CONCAT(COALESCE({written}, ""))', distinct=[written])[0]


def failures(words: Vocabulary, name: str) -> ir.Expr:
    """The subjects of a rule's findings, as a set. A rule that `given` stops has none."""
    if name not in words.failures:
        rule = words.program.rules[name]
        by_subject: dict[ir.Expr, list[ir.Requirement]] = {}
        for requirement in rule.requirements:
            by_subject.setdefault(requirement.subject, []).append(requirement)
        runs = [
            negated(ir.Fold(ir.BOOLEAN, "any", None, earlier.sources, _broken(earlier, earlier.requirements)))
            for earlier in _prerequisites(words.program, rule).values()
        ]
        parts = tuple(
            ir.Fold(set_type(subject.type), "set", subject, rule.sources, (*_broken(rule, requirements), *runs))
            for subject, requirements in by_subject.items()
        )
        words.failures[name] = ir.Union(parts[0].type, parts)
    return words.failures[name]


def _broken(rule: ir.Rule, requirements: Sequence[ir.Requirement]) -> tuple[ir.Expr, ...]:
    required = tuple(requirement.condition for requirement in requirements)
    return *rule.conditions, negated(required[0] if len(required) == 1 else ir.And(ir.BOOLEAN, required))


def _prerequisites(program: ir.Program, rule: ir.Rule) -> dict[str, ir.Rule]:
    found: dict[str, ir.Rule] = {}
    for name in rule.info.given:
        found |= {name: program.rules[name]} | _prerequisites(program, program.rules[name])
    return found
