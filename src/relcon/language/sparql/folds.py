"""Operations over many solutions, each as a table of aggregates.

Engines differ on an aggregate over an unbound value. Such a fold is missing anyway, which two counts show.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from relcon.language import ir
from relcon.language.scope import negated, set_type
from relcon.language.sparql import scalars
from relcon.language.sparql.blocks import Block, Scope, Vocabulary
from relcon.language.sparql.pattern import NoSolution
from relcon.language.sparql.text import UNBOUND, holds, string

# Added to a `seq` below 10^18 in size, this gives 19 digits, which sort as text as the numbers do.
_SEQ_OFFSET = str(2 * 10**18)


def _column(rows: Block, expression: str) -> str:
    variable = rows.draft.fresh()
    rows.assign(variable, expression)
    return variable


def is_any(block: Block, fill: Callable[[Block], object]) -> str:
    try:
        fill(rows := block.inner())
    except NoSolution:
        return "false"
    return f"BOUND({block.table(rows)[0]})"


def only_node(block: Block, expr: ir.The) -> str:
    rows, node = block.inner(), block.draft.fresh()
    try:
        rows.triple(node, "a", block.words.class_iri(expr.type.kind))
    except NoSolution:
        return UNBOUND
    # rdflib's MAX turns an IRI into text anyway.
    found, name = block.table(rows, "COUNT(*)", f"MAX(STR({node}))")
    return block.node(f"IF({found} = 1, IRI({name}), {UNBOUND})")


def fold(block: Block, expr: ir.Fold, scope: Scope) -> str:
    """A fold that gives one value."""
    try:
        return _aggregated(block, expr, scope)
    except NoSolution:
        return "0" if expr.operation in ("count", "sum") else UNBOUND


def _aggregated(block: Block, expr: ir.Fold, scope: Scope) -> str:
    rows = block.inner()
    inside = rows.loop(expr.sources, expr.conditions, scope)
    variables = [inside[source.variable.name].term for source in expr.sources]
    if expr.operation in ("latest", "first"):
        return _by_arrival(block, rows, expr, inside)
    if expr.element is None:
        return block.bind(f"COALESCE({block.table(rows, 'COUNT(*)', distinct=variables)[0]}, 0)", present=True)
    term, order = rows.value(expr.element, inside), expr.element.type.order
    if expr.operation == "sum":
        element = _column(rows, term)
        # As decimals, which reach further than Oxigraph's integers.
        aggregates = "COUNT(*)", f"COUNT({element})", f"SUM(COALESCE({element} + 0.0, 0.0))"
        found, valued, total = block.table(rows, *aggregates, distinct=[*variables, element])
        block.doubt([holds(f"{found} = {valued}")], total)
        return block.bind(f"IF(BOUND({found}), IF({found} = {valued}, {total}, {UNBOUND}), 0)")
    members = block.words.program.orders[order].members if order else ()
    ranks = {string(member): str(rank) for rank, member in enumerate(members)}
    element = _column(rows, scalars.translate(rows, term, ranks) if ranks else term)
    found, valued, extreme = block.table(rows, "COUNT(*)", f"COUNT({element})", f"{expr.operation.upper()}({element})")
    result = block.bind(f"IF({found} = {valued}, {extreme}, {UNBOUND})")
    return scalars.translate(block, result, {rank: member for member, rank in ranks.items()}) if ranks else result


def _by_arrival(block: Block, rows: Block, expr: ir.Fold, inside: Scope) -> str:
    """The extreme of each node's `seq` and IRI as one text, which spares a second join."""
    variable, words = expr.sources[0].variable, block.words
    kind = variable.type.kind
    block.draft.guard_exact(
        f"?node a {words.class_iri(kind)} ; {words.field_iri(kind, 'seq')} ?seq ", "(?seq + 0.0) * 100"
    )
    node = inside[variable.name].term
    place = f"CONCAT(STR({rows.field(node, words.field_iri(kind, 'seq'))} + {_SEQ_OFFSET}), STR({node}))"
    (best,) = block.table(rows, f"{'MAX' if expr.operation == 'latest' else 'MIN'}({place})")
    return block.node(f"IRI(SUBSTR({best}, {len(_SEQ_OFFSET) + 1}))")


def listed(block: Block, collection: ir.Expr, scope: Scope) -> str:
    """A set as one text: each member percent-encoded, between `=` and a space."""
    rows, member = block.inner(), block.draft.fresh()
    try:
        rows.members(collection, scope, member)
    except NoSolution:
        return UNBOUND
    written = _column(rows, f'CONCAT("=", ENCODE_FOR_URI(STR({member})))')
    return block.table(rows, f"GROUP_CONCAT({written})", distinct=[written])[0]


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
