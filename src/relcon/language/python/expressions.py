"""Compiles expressions. A missing value is None, and a set is any collection without repeats."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import partial

from relcon.language import ir
from relcon.language.ir import Expr
from relcon.language.python.writer import Writer
from relcon.language.scope import is_test
from relcon.model.schema import Schema
from relcon.model.values import Duration, Instant

_FUNCTIONS = {
    "+": "{} + {}",
    "-": "{} - {}",
    "*": "{} * {}",
    "/": "divide({}, {})",
    "abs": "abs({})",
    "length": "len({})",
    "lower": "{}.lower()",
    "contains": "{1} in {0}",
    "starts_with": "{}.startswith({})",
    "ends_with": "{}.endswith({})",
}
# Arithmetic on these gives a bare number, which would print as one.
_TYPED = {"instant": "Instant({})", "duration": "duration({})"}
_INLINED_UP_TO = 12


class ExpressionCompiler:
    """Each method emits any statements that it needs, and returns a Python expression. Loops are in `LoopCompiler`."""

    def __init__(self, out: Writer, schema: Schema, program: ir.Program) -> None:
        self.out = out
        self.schema = schema
        self.program = program
        self.computed: dict[Expr, str] = {}
        self._present: dict[Expr, str] = {}  # what an earlier `has` of the same `and` or `or` found, by its name

    def is_sure(self, expr: Expr) -> bool:
        """Whether it has a value at this point of the code."""
        return never_missing(expr) or expr in self._present or self._is_position(expr)

    def _is_position(self, expr: Expr) -> bool:
        """The `seq` of a variable. A graph in which a node lacks one cannot be linked."""
        match expr:
            case ir.Get(target=ir.Var(type=ir.Type(optional=False, kind=str(kind))), field="seq"):
                return self.schema[kind].fills("seq")
        return False

    def value(self, expr: Expr) -> str:
        if self.computed and expr in self.computed:
            return self.computed[expr]
        if self._present and expr in self._present:
            return self._present[expr]
        source: str = getattr(self, f"_{type(expr).__name__.lower()}")(expr)
        return source

    def variable(self, expr: Expr) -> str:
        """The value under a name, so that it can be used more than once."""
        source = self.value(expr)
        if source.isidentifier():
            return source
        name = self.out.name()
        self.out.emit(f"{name} = {source}")
        return name

    def when_present(self, operands: Sequence[Expr], result: Expr, build: Callable[..., str]) -> str:
        """Build an expression from operands that are not missing; if one is, `result` is missing, empty or false."""
        return self._unless_lacking([(operand, False) for operand in operands], result, build)

    def _unless_lacking(self, operands: Sequence[tuple[Expr, bool]], result: Expr, build: Callable[..., str]) -> str:
        """The same, where each operand comes with whether it may be missing."""
        tests, sources = [], []
        for operand, optional in operands:
            if optional or self.is_sure(operand):
                source = self.value(operand)
            else:
                test, source = self._is_present(operand)
                tests.append(test)
            sources.append(source)
        built = build(*sources)
        if not tests:
            return f"({built})"
        if is_test(result):
            return f"({' and '.join(tests)} and {built})"
        return f"({built} if {' and '.join(tests)} else {'()' if result.type.many else None})"

    def _is_present(self, expr: Expr) -> tuple[str, str]:
        """The test, and the name that holds the value after it. Python would warn of a bare `1 is not None`."""
        source = self.value(expr)
        name = source if source.isidentifier() else self.out.name()
        return f"{name if name == source else f'({name} := {source})'} is not None", name

    @contextmanager
    def function(self, name: str, parameters: Sequence[ir.Var], *more: str) -> Iterator[None]:
        outer = self.computed, self._present
        self.computed, self._present = {}, {}
        with self.out.block(f"def {name}({', '.join([*(parameter.name for parameter in parameters), *more])})"):
            yield
        self.computed, self._present = outer

    def function_of(self, parameters: Sequence[ir.Var], body: Expr) -> str:
        def define(name: str) -> None:
            with self.function(name, parameters):
                self._return(body)

        return self.out.once((tuple(parameters), body), "F", define)

    def _return(self, expr: Expr) -> None:
        """Leave the function as soon as its result is known."""
        if isinstance(expr, ir.Choice):
            for condition, value in expr.cases:
                with self.out.block(f"if {self.value(condition)}"):
                    self._return(value)
            self._return(expr.otherwise)
        elif isinstance(expr, ir.And | ir.Or):
            is_and = isinstance(expr, ir.And)
            with self._learning():
                for operand in expr.operands[:-1]:
                    self.out.emit(f"if {'not ' * is_and}{self._step(operand, is_and)}: return {not is_and}")
                last = expr.operands[-1]
                if is_test(last):
                    self._return(last)
                else:
                    self.out.emit(f"return {self.truth(last)}")
        else:
            self.out.emit(f"return {self.value(expr)}")

    def definition(self, definition: ir.Definition) -> str:
        if not self._is_remembered(definition):
            return self.function_of(definition.parameters, definition.body)

        def define(name: str) -> None:
            node = definition.parameters[0].name
            self.out.emit(f"{name}memo = {{}}")
            with self.function(name, definition.parameters):
                self.out.emit(f"if {node} in {name}memo: return {name}memo[{node}]")
                self.out.emit(f"known = {name}memo[{node}] = {self.value(definition.body)}", "return known")

        return self.out.once(definition.name, "D", define)

    def _is_remembered(self, definition: ir.Definition) -> bool:
        """A derived field that loops or is long is computed once a node."""
        return [parameter.type.base for parameter in definition.parameters] == ["node"] and not self._is_cheap(
            definition
        )

    @staticmethod
    def _is_cheap(definition: ir.Definition) -> bool:
        parts = list(ir.walk(definition.body))
        loops = (part for part in parts if isinstance(part, ir.Fold | ir.Reach | ir.Union) and not _is_literal(part))
        return len(parts) <= _INLINED_UP_TO and not any(loops)

    def failures(self, rule: str) -> str:
        return self.out.once(rule, "failed", lambda name: self.out.emit(f"{name} = set()"))

    def _const(self, expr: ir.Const) -> str:
        source = repr(expr.value)
        return self.out.constant(source) if isinstance(expr.value, Decimal | Instant | Duration) else source

    def _var(self, expr: ir.Var) -> str:
        return expr.name

    def _now(self, expr: ir.Now) -> str:
        return "graph.at"

    def _extent(self, expr: ir.Extent) -> str:
        return self.out.members(expr.type.kind or "")

    def _the(self, expr: ir.The) -> str:
        members = self.out.members(expr.type.kind or "")
        return f"({members}[0] if len({members}) == 1 else None)"

    def _get(self, expr: ir.Get) -> str:
        attribute = self.schema[expr.target.type.kind or ""].fields[expr.field].attribute
        if isinstance(expr.target, ir.Cast) and isinstance(node := expr.target.target, ir.Var):
            is_one = self._is_of(expr.target.type, node.name)
            return f"({node.name}.{attribute} if {is_one} else {'()' if expr.type.many else None})"
        return self.when_present([expr.target], expr, lambda node: f"{node}.{attribute}")

    def _cast(self, expr: ir.Cast) -> str:
        name = self.out.name()
        return f"({name} if {self._is_of(expr.type, f'{name} := {self.value(expr.target)}')} else None)"

    def _is_of(self, wanted: ir.Type, node: str) -> str:
        """`isinstance` takes several times as long to say no, which is the usual answer."""
        classes = [f"CLASSES[{name!r}]" for name, kind in self.schema.items() if wanted.kind in kind.ancestors]
        if len(classes) == 1:
            return f"(type({node}) is {self.out.constant(classes[0])})"
        return f"(type({node}) in {self.out.constant('{' + ', '.join(classes) + '}')})"

    def _call(self, expr: ir.Call) -> str:
        definition = self.program.definitions[expr.definition]
        pairs = list(zip(definition.parameters, expr.arguments, strict=True))
        if self._is_cheap(definition) and all(isinstance(given, ir.Var) and never_missing(given) for _, given in pairs):
            return self.value(ir.substitute(definition.body, {parameter.name: given for parameter, given in pairs}))
        function = self.definition(definition)
        operands = [(given, wanted.type.optional) for wanted, given in pairs]

        def call(*arguments: str) -> str:
            source = f"{function}({', '.join(arguments)})"
            if self._is_remembered(definition) and (node := arguments[0].strip("()")).isidentifier():
                return f"({function}memo[{node}] if {node} in {function}memo else {source})"  # a hit needs no call
            return source

        return self._unless_lacking(operands, expr, call)

    def _has(self, expr: ir.Has) -> str:
        operand = expr.operand
        if isinstance(operand, ir.Cast):
            return self._is_of(operand.type, self.value(operand.target))
        if self.is_sure(operand) and not operand.type.many:
            return "True"
        return f"(not not {self.value(operand)})" if operand.type.many else f"({self._is_present(operand)[0]})"

    def _not(self, expr: ir.Not) -> str:
        return f"(not {self.value(expr.operand)})"

    def truth(self, expr: Expr) -> str:
        """True or False, and never None."""
        return self.value(expr) if is_test(expr) else f"(not not {self.value(expr)})"

    def _and(self, expr: ir.And) -> str:
        return self._until(expr.operands, is_and=True)

    def _or(self, expr: ir.Or) -> str:
        return self._until(expr.operands, is_and=False)

    def _default(self, expr: ir.Default) -> str:
        if self.is_sure(expr.value):
            return self.value(expr.value)
        first, name = self.value(expr.value), self.out.name()
        statements, fallback = self.out.capture(partial(self.value, expr.fallback))
        if not statements:
            return f"({name} if ({name} := {first}) is not None else {fallback})"
        with self.out.block(f"if ({name} := {first}) is None"):
            self.out.emit(*statements, f"{name} = {fallback}")
        return name

    def _until(self, operands: Sequence[Expr], is_and: bool) -> str:
        """Evaluate operands in turn, and only as far as needed."""
        joiner = " and " if is_and else " or "
        with self._learning():
            name, inline = self.out.name(), [self._step(operands[0], is_and)]
            for operand in operands[1:]:
                statements, source = self.out.capture(partial(self._step, operand, is_and))
                if statements:
                    with self.out.block(f"if {'' if is_and else 'not '}({name} := ({joiner.join(inline)}))"):
                        self.out.emit(*statements, f"{name} = {source}")
                    inline = [name]
                else:
                    inline.append(source)
        return f"({joiner.join(inline)})"

    @contextmanager
    def _learning(self) -> Iterator[None]:
        outer, self._present = self._present, dict(self._present)
        yield
        self._present = outer

    def _step(self, operand: Expr, is_and: bool) -> str:
        """An operand's truth. What follows `has x and` or `not has x or` reads the `x` that was found."""
        asked = operand if is_and else operand.operand if isinstance(operand, ir.Not) else None
        if not isinstance(asked, ir.Has) or not isinstance(asked.operand, ir.Get | ir.Call):
            return self.truth(operand)
        if self.is_sure(asked.operand):
            return self.truth(operand)
        test, self._present[asked.operand] = self._is_present(asked.operand)
        return f"({test})" if is_and else f"(not {test})"

    def _choice(self, expr: ir.Choice) -> str:
        def held_back(part: Expr) -> tuple[list[str], str]:
            return self.out.capture(partial(self.value, part))

        cases = [(held_back(condition), held_back(value)) for condition, value in expr.cases]
        otherwise = held_back(expr.otherwise)
        if not otherwise[0] and not any(condition[0] or value[0] for condition, value in cases):
            return (
                "(" + "".join(f"{value[1]} if {condition[1]} else " for condition, value in cases) + otherwise[1] + ")"
            )
        name = self.out.name()
        self.out.emit(f"{name} = EMPTY")
        for condition, value in [*cases, (([], "True"), otherwise)]:
            with self.out.block(f"if {name} is EMPTY"):
                self.out.emit(*condition[0])
                with self.out.block(f"if {condition[1]}"):
                    self.out.emit(*value[0], f"{name} = {value[1]}")
        return name

    def _compare(self, expr: ir.Compare) -> str:
        left, right = expr.left, expr.right
        if expr.order is not None:
            order = self.program.orders[expr.order]
            pairs = set(order.below) | {(member, member) for member in order.members if "=" in expr.operator}
            above = {low: {high for lower, high in pairs if lower == low} for low in order.members}
            table = self.out.constant(
                "{" + ", ".join(f"{k!r}: frozenset({sorted(v)!r})" for k, v in above.items()) + "}"
            )
            low, high = (left, right) if "<" in expr.operator else (right, left)
            return f"({self.value(high)} in {table}.get({self.value(low)}, ()))"
        if expr.operator == "==" and (self.is_sure(left) or self.is_sure(right)):
            return f"({self.value(left)} == {self.value(right)})"
        sides = list(zip((left, right), expr.optional, strict=True))
        if expr.operator == "==" and not any(expr.optional):
            sides[1] = right, True  # nothing that is present equals a missing value
        return self._unless_lacking(sides, expr, lambda one, other: f"{one} {expr.operator} {other}")

    def _member(self, expr: ir.Member) -> str:
        if isinstance(expr.collection, ir.Extent):
            return self.value(ir.Has(ir.BOOLEAN, ir.Cast(expr.collection.type, expr.item)))
        return f"({self.value(expr.item)} in {self.value(expr.collection)})"

    def _function(self, expr: ir.Function) -> str:
        if expr.name == "matches":
            pattern = self.out.constant(f"LazyPattern({self.value(expr.arguments[1])})")
            return self.when_present(expr.arguments[:1], expr, lambda text: f"{pattern}.search({text}) is not None")
        template = _TYPED.get(expr.type.base, "{}").format(_FUNCTIONS[expr.name])
        return self.when_present(expr.arguments, expr, template.format)

    def _union(self, expr: ir.Union) -> str:
        if _is_literal(expr):
            return self.out.constant(f"frozenset([{', '.join(map(self.value, expr.parts))}])")
        sets = [
            self.value(part) if part.type.many else self.when_present([part], expr, lambda one: f"({one},)")
            for part in expr.parts
        ]
        if len(sets) == 1:
            return sets[0]
        # Most unions have one part that is not empty, which then serves as it is.
        name, part = self.out.name(), self.out.name()
        self.out.emit(f"{name} = {sets[0]}")
        self.out.emit(
            *(f"if {part} := {more}: {name} = {{*{name}, *{part}}} if {name} else {part}" for more in sets[1:])
        )
        return name

    def _fails(self, expr: ir.Fails) -> str:
        return f"({self.value(expr.node)} in {self.failures(expr.rule)})"


def never_missing(expr: Expr) -> bool:
    match expr:
        case ir.Const(value=value):
            return value is not None
        case ir.Var():
            return not expr.type.optional
        case ir.Default(value=first, fallback=fallback):
            return never_missing(first) or never_missing(fallback)
        case ir.Now() | ir.Fold(operation="count"):
            return True
    return expr.type.many or is_test(expr)


def _is_literal(expr: Expr) -> bool:
    return isinstance(expr, ir.Union) and all(isinstance(p, ir.Const) and p.value is not None for p in expr.parts)
