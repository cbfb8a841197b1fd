"""Generates the Python source of a whole profile."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from relcon.language import ir
from relcon.language.python.loops import LoopCompiler
from relcon.language.python.plans import holds_closure, plan
from relcon.language.python.records import RecordCompiler
from relcon.language.python.writer import Writer, literal
from relcon.model.schema import Schema

_IMPORTS = """\
from decimal import Decimal
from itertools import islice
from operator import or_
from relcon.model.admission import Slot, admit, all_accepted, all_named, embed, refuse_repeat, refuse_unknown
from relcon.model.admission import hand_over
from relcon.model.indexes import EMPTY, Closure, Index, add, count_before, count_through, divide, duration, extreme
from relcon.model.classes import node_classes
from relcon.model.patterns import LazyPattern
from relcon.model.rules import CodeInfo, RequirementInfo, RowInfo, RuleInfo, Violation
from relcon.model.schema import RDF_JSON, Check, Field, Kind
from relcon.model.values import Duration, Foreign, Instant, is_writable
new = tuple.__new__"""


def generate(schema: Schema, program: ir.Program) -> tuple[str, str]:
    """The static program, and the one that binds to a global `graph`.

    The first defines SCHEMA, CLASSES, RULES, SHAPE_PREDICATES, CODES and TABLES. The second fills the graph's makers
    and linkers, and defines RUN (a function for each rule), FUNCTIONS, DECIDE and BLOCKS.
    """
    out = Writer()
    records = RecordCompiler(out, schema)
    out.static.append(_IMPORTS)
    out.static.append(f"SCHEMA = {records.schema_source()}")
    out.static += (
        "CLASSES = node_classes(SCHEMA)",
        f"RULES = {literal({name: rule.info for name, rule in program.rules.items()})}",
        f"SHAPE_PREDICATES = {_shape_predicates(schema)!r}",
        f"CODES = {literal(program.codes)}",
        f"TABLES = { {name: table.rows for name, table in program.tables.items()}!r}",
    )
    records.write()
    compiler = LoopCompiler(out, schema, program)
    functions = {name: compiler.definition(definition) for name, definition in program.definitions.items()}
    rules = {name: _rule(compiler, rule) for name, rule in program.rules.items()}
    tables = {name: _table(compiler, table) for name, table in program.tables.items()}
    blocks = [
        (edge.variable.type.kind, compiler.function_of([edge.variable], edge.collection)) for edge in program.blocks
    ]
    for target, entries in (("FUNCTIONS", functions), ("RUN", rules), ("DECIDE", tables)):
        _emit_table(out, target, entries)
    out.emit(f"BLOCKS = [{', '.join(f'({kind!r}, {function})' for kind, function in blocks)}]")
    return "\n".join(out.static), "\n".join(out.lines)


def generate_rules(schema: Schema, program: ir.Program) -> tuple[str, str]:
    """Likewise, but only RUN, for graphs that already exist. The static program needs their CLASSES."""
    out = Writer()
    out.static.append(_IMPORTS)
    compiler = LoopCompiler(out, schema, program)
    _emit_table(out, "RUN", {name: _rule(compiler, rule) for name, rule in program.rules.items()})
    return "\n".join(out.static), "\n".join(out.lines)


class OpenModule:
    """Code for one graph that already exists, compiled and run a piece at a time. `names` has CLASSES and `graph`."""

    def __init__(self, schema: Schema, program: ir.Program, names: dict[str, Any]) -> None:
        self._out = Writer()
        self._out.static.append(_IMPORTS)
        self._compiler = LoopCompiler(self._out, schema, program)
        self._names = names

    def rules(self) -> dict[str, Callable[..., int]]:
        rules = self._compiler.program.rules
        return {name: self._defined(_rule(self._compiler, rule)) for name, rule in rules.items()}

    def function(self, parameters: list[ir.Var], body: ir.Expr) -> Callable[..., Any]:
        return self._defined(self._compiler.function_of(parameters, body))

    def _defined(self, name: str) -> Callable[..., Any]:
        for lines in (self._out.static, self._out.lines):
            exec("\n".join(lines), self._names)
            lines.clear()
        function: Callable[..., Any] = self._names[name]
        return function


def _emit_table(out: Writer, target: str, entries: dict[str, str]) -> None:
    out.emit(f"{target} = {{{', '.join(f'{name!r}: {source}' for name, source in entries.items())}}}")


def _shape_predicates(schema: Schema) -> dict[tuple[str, str], str]:
    checks = ((check, kind) for kind in reversed(schema.values()) for f in kind.fields.values() for check in f.checks)
    closed = ((kind.closed, kind) for kind in reversed(schema.values()) if kind.closed)
    return {(check.predicate, check.code): kind.name for check, kind in (*closed, *checks)}


def _rule(compiler: LoopCompiler, rule: ir.Rule) -> str:
    """A function of the nodes to check and of where to put violations, which returns how many combinations it saw."""
    out = compiler.out

    def share(user: ir.Expr) -> None:
        parts = set(ir.walk(user)) if rule.shared else set()
        for expr in rule.shared:
            # A closure is better folded in one pass than held as a set.
            is_closure = expr.type.many and holds_closure(expr, compiler.program.definitions)
            if expr in parts and not is_closure:
                compiler.computed[expr] = compiler.variable(expr)

    def define(name: str) -> None:
        _, levels = plan(compiler.schema, rule.sources, rule.conditions, given_first=True)
        with compiler.function(name, [], "nodes", "found"):
            out.emit("checked = 0")
            with compiler.looping(levels, "nodes", before_test=share):
                out.emit("checked += 1")
                for index, requirement in enumerate(rule.requirements):
                    share(requirement.condition)
                    with out.block(f"if not {compiler.value(requirement.condition)}"):
                        _violation(compiler, rule, index)
            out.emit("return checked")

    return out.once(rule.info.name, "rule", define)


def _violation(compiler: LoopCompiler, rule: ir.Rule, index: int) -> None:
    requirement, name = rule.requirements[index], rule.info.name
    subject, at = compiler.variable(requirement.subject), compiler.value(requirement.at)
    values = "".join(f"{compiler.value(value)}, " for value in requirement.values)
    because = "".join(f"{compiler.value(nodes)}, " for nodes in requirement.because)
    first = rule.sources[0].variable.name
    compiler.out.emit(
        f"found(Violation({name!r}, {index}, {subject}, {first}, {at}, ({values}), ({because})))",
        f"if {subject} is not None: {compiler.failures(name)}.add({subject})",
    )


def _table(compiler: LoopCompiler, table: ir.Table) -> str:
    """The function that picks a row, and for each row the function that gives its witnesses."""
    *numbers, last = (ir.Const(ir.NUMBER, index) for index in range(len(table.rows)))
    row = ir.Choice(ir.NUMBER, tuple(zip(table.conditions, numbers, strict=True)), last)
    nothing = ir.Union(ir.Type("node", many=True), ())
    witnesses = [compiler.function_of(table.parameters, nodes or nothing) for nodes in table.because]
    return f"({compiler.function_of(table.parameters, row)}, [{', '.join(witnesses)}])"
