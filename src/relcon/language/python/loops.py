"""Compiles folds and closures to loops and index look-ups."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from relcon.language import ir
from relcon.language.ir import BOOLEAN, Expr, free_variables
from relcon.language.python.buckets import Bucket
from relcon.language.python.expressions import ExpressionCompiler
from relcon.language.python.fading import fading_test
from relcon.language.python.plans import Level, fused, holds_closure, opened, plan

_IDEMPOTENT = ("any", "min", "max")
_SHORT_SCAN = 8  # nodes, which cost less to test again than to keep track of
_START = {"any": "False", "count": "0", "sum": "0", "min": "EMPTY", "max": "EMPTY", "set": "set()"}


class LoopCompiler(ExpressionCompiler):
    def _has(self, expr: ir.Has) -> str:
        operand = opened(expr.operand, self.program.definitions)
        if isinstance(operand, ir.Fold) and operand.operation == "set" and operand not in self.computed:
            present = (
                ()
                if operand.element == operand.sources[-1].variable
                else (ir.Has(BOOLEAN, operand.element or operand),)
            )
            return self.value(ir.Fold(BOOLEAN, "any", None, operand.sources, operand.conditions + present))
        if isinstance(operand, ir.Reach) and not operand.on_cycle:
            step = self.function_of([operand.edge.variable], operand.edge.collection)
            return self.when_present([operand.start], expr, lambda start: f"not not {step}({start})")
        return super()._has(expr)

    def _member(self, expr: ir.Member) -> str:
        collection = opened(expr.collection, self.program.definitions)
        if isinstance(collection, ir.Reach) and collection.start == expr.item:
            return self.value(ir.Has(BOOLEAN, replace(collection, on_cycle=True)))
        is_built = isinstance(collection, ir.Fold) or holds_closure(collection, self.program.definitions)
        if is_built and collection not in self.computed:
            member = ir.Var(replace(collection.type, many=False), self.out.name("member"))
            same = ir.Compare(BOOLEAN, "==", member, expr.item)
            return self.value(ir.Fold(BOOLEAN, "any", None, (ir.Source(member, collection),), (same,)))
        return super()._member(expr)

    def _closure(self, reach: ir.Reach) -> str:
        kind = reach.edge.variable.type.kind

        def define(name: str) -> None:
            step = self.function_of([reach.edge.variable], reach.edge.collection)
            self.out.emit(f"{name} = Closure(graph, {kind!r}, {step})")

        return self.out.once((kind, reach.routes), "closure", define)

    def _reach(self, expr: ir.Reach) -> str:
        method = f"{self._closure(expr)}.{'cycle' if expr.on_cycle else 'reach'}"
        return self.when_present([expr.start], expr, lambda start: f"{method}({start})")

    def _fold(self, expr: ir.Fold) -> str:
        result = self._partial_result(expr)
        if expr.operation in ("min", "max"):
            self.out.emit(f"if {result} is EMPTY: {result} = None")
        elif expr.operation == "sum" and expr.type.base == "duration":
            self.out.emit(f"{result} = duration({result})")
        return result

    def _partial_result(self, expr: ir.Fold) -> str:
        fold, result = fused(expr, self.program.definitions, self.out.name), self.out.name()
        self.out.emit(f"{result} = {_START.get(fold.operation)}")
        if self._part_by_part(fold, result):
            return result
        outside, levels = plan(self.schema, fold.sources, fold.conditions)
        with ExitStack() as guarded:
            if outside:
                guarded.enter_context(self.out.block(f"if {self.value(ir.And(BOOLEAN, tuple(outside)))}"))
            inside = replace(fold, conditions=tuple(part for part in fold.conditions if part not in outside))
            if not self._in_one_pass(inside, result) and not self._from_index(fold, levels, result):
                self._by_looping(fold, levels, result)
        return result

    def _part_by_part(self, fold: ir.Fold, result: str) -> bool:
        """Fold `x | reach(x, edge)` as its parts, so that the closure is never held as a set."""
        first, *later = fold.sources
        union = first.collection
        if not isinstance(union, ir.Union) or fold.operation not in _IDEMPOTENT:
            return False
        if not holds_closure(union, self.program.definitions):
            return False
        for part in union.parts:
            source = ir.Source(first.variable, part if part.type.many else replace(union, parts=(part,)))
            with self.out.block(f"if not {result}" if fold.operation == "any" else "if True"):
                found = self._partial_result(replace(fold, sources=(source, *later)))
                self.out.emit(
                    f"{result} = {found if fold.operation == 'any' else f'{self._combiner(fold)}({result}, {found})'}"
                )
        return True

    def _combiner(self, fold: ir.Fold) -> str:
        if fold.operation in ("any", "sum"):
            return "or_" if fold.operation == "any" else "add"
        order = fold.element and fold.element.type.order
        rank = order and {member: index for index, member in enumerate(self.program.orders[order].members)}
        return self.out.constant(f"extreme({fold.operation}, {rank!r})")

    def _in_one_pass(self, fold: ir.Fold, result: str) -> bool:
        """Fold over a closure from what its members have already folded.

        That takes a body which speaks only of the member, or also of values that tend to recur.
        """
        first, *later = fold.sources
        reach = first.collection
        if not isinstance(reach, ir.Reach) or fold.operation not in _IDEMPOTENT:
            return False
        if self._by_earliest(fold, reach, result):
            return True
        alone = replace(fold, sources=(ir.Source(first.variable, ir.Union(reach.type, ())), *later))
        free = free_variables(alone)
        outer = list({v.name: v for v in ir.walk(alone) if isinstance(v, ir.Var) and v.name in free}.values())
        if outer and (reach.on_cycle or any(variable.type.base in ir.ON_A_SCALE for variable in outer)):
            return False

        def define(name: str) -> None:
            with self.function(f"{name}local", [*outer, first.variable]):
                _, levels = plan(self.schema, fold.sources, fold.conditions, given_first=True)
                self.out.emit(f"result = {_START[fold.operation]}")
                self._by_looping(fold, levels, "result", first=f"({first.variable.name},)")
                self.out.emit("return result")
            method = "over_cycle" if reach.on_cycle else "over_reach_given" if outer else "over_reach"
            arguments = f"{name}local, {self._combiner(fold)}, {_START[fold.operation]}"
            self.out.emit(f"{name} = {self._closure(reach)}.{method}({arguments})")

        folded = self.out.once((alone, reach.routes, reach.on_cycle), "fold", define)
        start = self.variable(reach.start)
        given = f", ({''.join(f'{variable.name}, ' for variable in outer)})" if outer else ""
        self.out.emit(f"if {start} is not None: {result} = {folded}({start}{given})")
        return True

    def _by_earliest(self, fold: ir.Fold, reach: ir.Reach, result: str) -> bool:
        """Whether some node before a place in the log names a member of the closure. The earliest such node tells."""
        _, (member, *later) = plan(self.schema, fold.sources, fold.conditions, given_first=True)
        if fold.operation != "any" or reach.on_cycle or member.rest or len(later) != 1:
            return False
        naming = later[0]
        if naming.rest or naming.member or not naming.limit or [key for _, key in naming.keys] != [member.variable]:
            return False
        operator, bound = naming.limit
        if member.variable.name in free_variables(bound):
            return False
        earliest = self.out.assigned(f"{self._closure(reach)}.earliest_in({self._index(naming)})")
        start, limit = self.variable(reach.start), self.variable(bound)
        self.out.emit(
            f"if {start} is not None and {limit} is not None: {result} = {earliest}({start}) {operator} {limit}"
        )
        return True

    def _index(self, level: Level) -> str:
        node = ir.Var(level.variable.type, "node")

        def renamed(parts: Sequence[Expr]) -> tuple[Expr, ...]:
            return tuple(ir.substitute(part, {level.variable.name: node}) for part in parts)

        own, keys = renamed(level.own), renamed([key for key, _ in level.keys])
        held = renamed(level.member[:1] if level.member else [])

        def define(name: str) -> None:
            with self.function(f"{name}keys", [node]):
                for condition in own:
                    self.out.emit(f"if not {self.value(condition)}: return ()")
                parts = []
                for key in keys:
                    parts.append(self.variable(key))
                    self.out.emit(f"if {parts[-1]} is None: return ()")
                if not held:
                    self.out.emit(f"return ({_key(parts)},)")
                elif not parts:
                    self.out.emit(f"return {self.value(held[0])}")
                else:
                    self.out.emit(f"return [{_key([*parts, 'each'])} for each in {self.variable(held[0])}]")
            self.out.emit(f"{name} = Index(graph, {node.type.kind!r}, {name}keys)", f"{name}get = {name}.buckets.get")

        return self.out.once((node, own, keys, held), "index", define)

    def _bucket(self, level: Level, always_indexed: bool = False) -> Bucket:
        members, key = self.out.members(level.variable.type.kind or ""), "()"
        nodes = members
        if always_indexed or level.own or level.keys or level.member:
            index, nodes, key = self._index(level), self.out.name(), self.out.name()
            wanted = [self.value(outer) for _, outer in [*level.keys, *([level.member] if level.member else [])]]
            self.out.emit(f"if {index}.seen < len({members}): {index}.grow()")
            self.out.emit(f"{nodes} = {index}get({key} := {_key(wanted)}, ())")
        if level.limit is None:
            return Bucket(nodes, key)
        operator, bound = level.limit
        limit = self.variable(bound)
        if not self.is_sure(bound):
            matching, nodes = nodes, self.out.name()
            self.out.emit(f"{nodes} = () if {limit} is None else {matching}")
        return Bucket(nodes, key, operator, limit)

    def _from_index(self, fold: ir.Fold, levels: list[Level], result: str) -> bool:
        """Answer with no loop, where an index has done all the selecting."""
        level, operation = levels[0], fold.operation
        if len(levels) > 1 or level.rest or operation == "set":
            return False
        if not level.scans_class:
            if operation == "count":
                self.out.emit(f"{result} = len({self.value(level.collection)})")
            return operation == "count"
        if fold.element is None:
            bucket = self._bucket(level)
            answers = {"any": bucket.any, "count": bucket.count, "first": bucket.first, "latest": bucket.latest}
            self.out.emit(f"{result} = {answers[operation]()}")
            return True
        if not free_variables(fold.element) <= {level.variable.name}:
            return False
        bucket = self._bucket(level, always_indexed=True)
        value_of = self.function_of([level.variable], fold.element)
        prefixes = f"{self._index(level)}.prefixes({value_of}, {self._combiner(fold)}, {_START[operation]})"
        self.out.emit(f"{result} = {self.out.assigned(prefixes)}({bucket.key}, {bucket.count()})")
        return True

    def _by_looping(self, fold: ir.Fold, levels: list[Level], result: str, first: str | None = None) -> None:
        operation, emit = fold.operation, self.out.emit
        leave = f"if {result}: break" if operation == "any" else None
        breaks = operation in ("any", "first", "latest")
        with self.looping(levels, first, backwards=operation == "latest", after_inner=leave, breaks=breaks):
            element = fold.element
            if operation == "any":
                emit(f"{result} = True", "break")
            elif operation == "count":
                emit(f"{result} += 1")
            elif element is None:
                node, better = levels[0].variable.name, ">" if operation == "latest" else "<"
                if levels[0].scans_class:
                    emit(f"{result} = {node}", "break")
                else:
                    emit(f"if {result} is None or {node}.seq {better} {result}.seq: {result} = {node}")
            elif operation == "sum" and self.is_sure(element):
                emit(f"{result} += {self.value(element)}")
            elif operation == "sum":
                emit(f"{result} = {self._combiner(fold)}({result}, {self.value(element)})")
            elif operation != "set":
                value = self.variable(element)
                emit(f"{result} = {value} if {result} is EMPTY else {self._combiner(fold)}({result}, {value})")
            elif element.type.many:
                emit(f"{result}.update({self.value(element)})")
            else:
                value = self.variable(element)
                emit(f"{'' if self.is_sure(element) else f'if {value} is not None: '}{result}.add({value})")

    @contextmanager
    def looping(
        self,
        levels: list[Level],
        first: str | None = None,
        backwards: bool = False,
        after_inner: str | None = None,
        before_test: Callable[[Expr], None] | None = None,
        breaks: bool = False,
    ) -> Iterator[None]:
        """Open the loops, with their conditions. `first` is the source of the outermost one, if the caller has it.

        `breaks` says that the body leaves the innermost loop, which must then be one.
        """
        if not levels:
            yield
            return
        level, *inner = levels
        single = None if first or breaks or level.rest else _single(level.collection)
        if single is None:
            header = self._loop_header(level, first, backwards)
        else:
            self.out.emit(f"{level.variable.name} = {self.value(single)}")
            header = f"if {level.variable.name} is not None"
        with self.out.block(header), self._learning():
            for condition in level.rest:
                if before_test:
                    before_test(condition)
                self.out.emit(f"if not {self._step(condition, is_and=True)}: continue")
            with self.looping(inner, after_inner=after_inner, before_test=before_test, breaks=breaks):
                yield
            if inner and after_inner:
                self.out.emit(after_inner)

    def _loop_header(self, level: Level, source: str | None, backwards: bool) -> str:
        if source is None and level.scans_class:
            bucket = self._bucket(level)
            source = self._without_the_faded(level, bucket, backwards)
        return f"for {level.variable.name} in {source or self.value(level.collection)}"

    def _without_the_faded(self, level: Level, bucket: Bucket, backwards: bool) -> str:
        every = bucket.backwards() if backwards else bucket.forwards()
        test = level.limit and fading_test(level.variable, level.rest, self.program.definitions, self.schema)
        if not test:
            return every
        function, name = self.definition(self.program.definitions[test.definition]), self.out.name("scan")
        scan = self.out.imported("relcon.model.skipping", "SkippingScan")
        self.out.once(name, "S", lambda _: self.out.emit(f"{name} = {scan}(graph, {function}, {backwards}).among"))
        clocks = "".join(f"{self.value(clock)}, " for clock in test.arguments[1:])
        left = f"{name}({bucket.nodes}, {bucket.key}, {bucket.count()}, ({clocks}))"
        return f"({every} if len({bucket.nodes}) <= {_SHORT_SCAN} else {left})"


def _single(collection: Expr) -> Expr | None:
    """The value of a set that has at most one, which needs no loop."""
    match collection:
        case ir.Union(parts=(part,)) if not part.type.many:
            return part
    return None


def _key(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else "(" + "".join(f"{part}, " for part in parts) + ")"
