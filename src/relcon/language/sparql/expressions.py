"""Lowers expressions: single values to terms, conditions to tests, and sets to solutions."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from decimal import Decimal
from functools import partial

from relcon.language import ir
from relcon.language.ir import BOOLEAN, Expr
from relcon.language.scope import is_test, negated, without_marks
from relcon.language.sparql import folds, scalars, times
from relcon.language.sparql.blocks import Argument, Block, Closure, Scope, Variable, Vocabulary
from relcon.language.sparql.pattern import Draft, is_variable
from relcon.language.sparql.text import NO_NODE, UNBOUND, constant, either, every, negation, typed
from relcon.model.schema import RC
from relcon.model.values import Duration, Instant

# Values of these types are equal exactly when their terms are, so a triple pattern can compare them.
_MATCHED_BY_TERM = ("node", "text")


class Lowering(Block):
    def __init__(self, draft: Draft, words: Vocabulary) -> None:
        super().__init__(draft, words)
        self._lowered: dict[Hashable, tuple[str, bool, Expr]] = {}

    def _once(self, lower: Callable[[Expr, Scope], str], expr: Expr, scope: Scope) -> str:
        key = lower.__name__, id(expr), *(scope[name].term for name in self.words.free(expr))
        if key not in self._lowered:
            tables = self.tables_used
            self._lowered[key] = lower(expr, scope), self.tables_used > tables, expr
        text, is_costly, _ = self._lowered[key]
        self.tables_used += is_costly
        return text

    def value(self, expr: Expr, scope: Scope) -> str:
        if isinstance(expr, ir.Var | ir.Get | ir.Cast):
            term = self._value(expr, scope)  # not remembered, since it may since have been shown to be present
        else:
            term = self._once(self._value, expr, scope)
        return self.anchor(term) if expr.type.base == "node" else term

    def _value(self, expr: Expr, scope: Scope) -> str:
        if is_test(expr):
            test = self.condition(expr, scope)
            return test if test in ("true", "false") else self.bind(test, present=True)
        match expr:
            case ir.Const(value=Instant() as moment):
                return times.literal(self, moment)
            case ir.Const(value=Duration() as length):
                return self._value(ir.Const(ir.NUMBER, times.in_seconds(length)), scope)
            case ir.Const(value=value):
                if isinstance(value, int | Decimal) and len(constant(value)) > 18:
                    self.draft.guard_exact("", constant(value))
                return UNBOUND if value is None else constant(value)
            case ir.Var(name=name):
                meaning = scope[name]
                return self.state(meaning) if isinstance(meaning, Variable) else self.value(*meaning.value)
            case ir.Now():
                return self._now()
            case ir.Get(target=target):
                return self.optional(self.value(target, scope), self._property(expr))
            case ir.Cast(target=target):
                node = self.value(target, scope)
                fits = self.exists(node, "a", self.words.class_iri(expr.type.kind))
                return self._choose([(fits, node)], UNBOUND, expr)
            case ir.Call():
                body, inside, given = self._enter(expr, scope)
                return UNBOUND if given == "false" else self._choose([(given, self.value(body, inside))], UNBOUND, expr)
            case ir.Choice():
                *cases, (_, otherwise) = self._possible_cases(expr, scope)
                return self._choose(cases, otherwise, expr)
            case ir.Default(value=first, fallback=fallback):
                term, other = self.value(first, scope), self.value(fallback, scope)
                if expr.type.base == "node" or self.has(term) in ("true", "false"):
                    return self._choose([(self.has(term), term)], other, expr)
                return self.bind(f"COALESCE({term}, {other})", self.is_present(other))
            case ir.Function(name="+", arguments=parts) if expr.type.base == "text":
                terms = [self.value(part, scope) for part in parts]
                return self.bind(f"CONCAT({', '.join(terms)})", all(map(self.is_present, terms)))
            case ir.Function():
                amount = self._amount(expr, scope)
                return times.instant_at(self, amount) if expr.type.base == "instant" else amount
            case ir.The():
                return folds.only_node(self, expr)
        assert isinstance(expr, ir.Fold), expr
        return folds.fold(self, expr, scope)

    def _possible_cases(self, expr: ir.Choice, scope: Scope) -> Iterator[tuple[str, str]]:
        for condition, chosen in (*expr.cases, (None, expr.otherwise)):
            test = self.condition(condition, scope) if condition else "true"
            if test != "false":
                yield test, self.value(chosen, scope)
            if test == "true":
                return

    def _amount(self, expr: Expr, scope: Scope) -> str:
        """A value for arithmetic, in which an instant is a number of seconds."""
        match expr:
            case ir.Const(value=Instant() as moment):
                return constant(times.in_seconds(moment))
            case ir.Function(name=name, arguments=arguments) if not is_test(expr) and (name, expr.type.base) != (
                "+",
                "text",
            ):
                result = scalars.function(self, name, *(self._amount(argument, scope) for argument in arguments))
                is_scaled = expr.type.base == "duration" and name in "*/"
                return times.whole_nanoseconds(self, result) if is_scaled else result
        term = self.value(expr, scope)
        return times.seconds_at(self, term) if expr.type.base == "instant" else term

    def _now(self) -> str:
        if self.words.now is not None:
            return typed(str(self.words.now), "dateTime")
        now = self.draft.fresh()
        self.extend(f"OPTIONAL {{ {self.draft.fresh()} <{RC}runTime> {now} }}", now)
        return now

    def _property(self, expr: ir.Get) -> str:
        path = self.words.field_iri(expr.target.type.kind, expr.field)
        if expr.type.base == "number":
            self.draft.guard_exact(
                f"?node a {self.words.class_iri(expr.target.type.kind)} ; {path} ?number ", "?number"
            )
        return path

    def _choose(self, cases: list[tuple[str, str]], otherwise: str, expr: Expr) -> str:
        """The term of the first case whose condition holds."""
        if expr.type.base != "node":
            return scalars.choice(self, cases, otherwise, self.is_present)
        # A missing node is a term like any other.
        node = scalars.choice(self, [(test, self.anchor(term)) for test, term in cases], self.anchor(otherwise), bool)
        if is_variable(node):
            self.bound.add(node)
        return node

    def _enter(self, call: ir.Call, scope: Scope, required: bool = False) -> tuple[Expr, Scope, str]:
        """A definition's body and scope, and the condition that it was given all that it needs."""
        definition = self.words.program.definitions[call.definition]
        inside: Scope = {}
        given = []
        for parameter, argument in zip(definition.parameters, call.arguments, strict=True):
            tables, needed = self.tables_used, not parameter.type.optional
            if needed and required:
                term = self.required(argument, scope)
            else:
                given += [self._has(argument, scope)] if needed else []
                # The node itself, so that what is found about it serves each override that asks.
                argument = argument.target if needed and isinstance(argument, ir.Cast) else argument
                term = self.value(argument, scope)
            if isinstance(argument, ir.Var):
                inside[parameter.name] = scope[argument.name]
            elif argument.type.kind and is_variable(term) and (self.tables_used > tables or len(call.arguments) == 1):
                # As a key of its own, unless that would cut a cheap tie to the other arguments.
                inside[parameter.name] = Variable(term, argument.type.kind, optional=not needed)
            else:
                inside[parameter.name] = Argument(term, Closure(argument, scope))
        return definition.body, inside, every(given)

    def required(self, expr: Expr, scope: Scope) -> str:
        """A single value as a term. Solutions in which it is missing are dropped."""
        match expr:
            case ir.Var(name=name) if isinstance(meaning := scope[name], Argument):
                return self.required(*meaning.value)
            case ir.Get(target=target):
                return self.field(self.required(target, scope), self._property(expr))
            case ir.Cast(target=target):
                node = self.required(target, scope)
                self.triple(node, "a", self.words.class_iri(expr.type.kind))
                return node
            case ir.Call():
                body, inside, _ = self._enter(expr, scope, required=True)
                term = self.required(body, inside)
                return self.anchor(term) if expr.type.base == "node" else term
        return self.keep_present(self.value(expr, scope))

    def condition(self, expr: Expr, scope: Scope) -> str:
        return self._once(self._shallow_condition, expr, scope)

    def _shallow_condition(self, expr: Expr, scope: Scope) -> str:
        return self.shallow(self._condition(expr, scope))

    def _condition(self, expr: Expr, scope: Scope) -> str:
        match expr:
            case ir.Not(operand=operand):
                return negation(self.condition(operand, scope))
            case ir.And(operands=operands) | ir.Or(operands=operands):
                return (every if isinstance(expr, ir.And) else either)(self.condition(one, scope) for one in operands)
            case ir.Has(operand=operand):
                return self._has(operand, scope)
            case ir.Compare() if any(expr.optional):
                return self.condition(without_marks(expr), scope)
            case ir.Compare(operator=operator, left=left, right=right) if _has_computed_instant(expr):
                sides = self._amount(left, scope), self._amount(right, scope)
                return scalars.compare(self, operator, *sides, are_nodes=False)
            case ir.Compare(operator=operator, left=left, right=right, order=order):
                sides = self.value(left, scope), self.value(right, scope)
                if order is not None:
                    return scalars.compare_in_order(self.words.program.orders[order], operator, *sides)
                return scalars.compare(self, operator, *sides, are_nodes=left.type.base == "node")
            case ir.Member(item=item, collection=collection):
                return self._is_member(item, collection, scope)
            case ir.Fails(rule=rule, node=node):
                return self._is_member(node, folds.failures(self.words, rule), scope)
            case ir.Function(name="matches", arguments=(text, ir.Const(value=str(pattern)))):
                return scalars.matches(self, self.value(text, scope), pattern)
            case ir.Function(name=name, arguments=arguments):
                terms = [self.value(argument, scope) for argument in arguments]
                return scalars.test(self, f"{scalars.TEXT_TESTS[name]}({', '.join(terms)})", *terms)
            case ir.Fold(operation="any"):
                return folds.is_any(self, lambda rows: rows.loop(expr.sources, expr.conditions, scope))
            case ir.Call():
                body, inside, given = self._enter(expr, scope)
                return given if given == "false" else every([given, self.condition(body, inside)])
        term = self.value(expr, scope)
        return scalars.test(self, term, term)

    def _has(self, operand: Expr, scope: Scope) -> str:
        match operand:
            case ir.Cast(target=target):
                return self.exists(self.value(target, scope), "a", self.words.class_iri(operand.type.kind))
            case ir.Get(target=target) if operand.type.many:
                path = self.words.field_iri(target.type.kind, operand.field)
                return self.exists(self.value(target, scope), path, self.draft.fresh())
            case ir.Union(parts=parts):
                return either([self.shallow(self._has(part, scope)) for part in parts])
            case ir.Call() if operand.type.many:
                body, inside, given = self._enter(operand, scope)
                return given if given == "false" else every([given, self.shallow(self._has(body, inside))])
        if operand.type.many:
            return folds.is_any(self, lambda rows: rows.members(operand, scope, self.draft.fresh()))
        return self.has(self.value(operand, scope))

    def _is_member(self, item: Expr, collection: Expr, scope: Scope) -> str:
        match collection:
            case ir.Union(parts=parts):
                return either([self.shallow(self._is_member(item, part, scope)) for part in parts])
            case ir.Extent():
                return self._has(ir.Cast(collection.type, item), scope)
            case ir.Get(target=target) if collection.type.many and item.type.base in _MATCHED_BY_TERM:
                member = self.anchor(self.value(item, scope))
                return self.exists(self.value(target, scope), self._property(collection), member)
        if not collection.type.many:
            return self._condition(ir.Compare(BOOLEAN, "==", item, collection), scope)
        return folds.is_any(self, lambda rows: rows.demand(ir.Member(BOOLEAN, item, collection), scope))

    def demand(self, condition: Expr, scope: Scope) -> None:
        match condition:
            case ir.And(operands=operands):
                self.loop((), operands, scope)
            case ir.Not(operand=ir.Or(operands=operands)):
                self.loop((), [negated(operand) for operand in operands], scope)
            case ir.Not(operand=ir.Not(operand=operand)):
                self.demand(operand, scope)
            case ir.Has(operand=operand) if not operand.type.many:
                self.required(operand, scope)
            case ir.Call():
                body, inside, _ = self._enter(condition, scope, required=True)
                self.demand(body, inside)
            case ir.Member(collection=ir.Union(parts=parts)) if not any(part.type.many for part in parts):
                self.filter(self.condition(condition, scope))
            case ir.Member(item=item, collection=collection):
                self._demand_member(item, collection, scope)
            case ir.Compare() if any(condition.optional):
                self.demand(without_marks(condition), scope)
            case ir.Compare(operator="==", left=left, right=right) if left.type.base in _MATCHED_BY_TERM:
                self._demand_member(*((right, left) if isinstance(left, ir.Get) else (left, right)), scope)
            case ir.Compare(left=left, right=right) if not _has_computed_instant(condition):
                self.required(left, scope)
                self.required(right, scope)
                self.filter(self.condition(condition, scope))
            case _:
                self.filter(self.condition(condition, scope))

    def _demand_member(self, item: Expr, collection: Expr, scope: Scope) -> None:
        term = self.required(item, scope)
        if item.type.base in _MATCHED_BY_TERM:
            self.members(collection, scope, self.anchor(term))
        else:
            self.members(collection, scope, member := self.draft.fresh())
            self.filter(scalars.compare(self, "==", term, member, are_nodes=False))

    def members(self, expr: Expr, scope: Scope, into: str) -> None:
        match expr:
            case ir.Get(target=target) if expr.type.base != "number":
                add = self.triple if expr.type.many else self.field
                add(self.required(target, scope), self._property(expr), into)
            case ir.Get(target=target) if expr.type.many:
                self.triple(self.required(target, scope), self._property(expr), number := self.draft.fresh())
                self._become(number, into, expr)
            case ir.Call():
                body, inside, _ = self._enter(expr, scope, required=True)
                self.members(body, inside, into)
            case _ if not expr.type.many:
                self._become(self.required(expr, scope), into, expr)
            case ir.Extent():
                self.triple(into, "a", self.words.class_iri(expr.type.kind))
            case ir.Reach(start=start, routes=routes, on_cycle=on_cycle):
                node, path = self.required(start, scope), self._closure(routes)
                if on_cycle:
                    self.triple(node, path, node)
                    self.triple(node, path, into)
                self.triple(*((into, path, node) if on_cycle else (node, path, into)))
            case _ if not is_variable(into):
                self._become(into, variable := self.draft.fresh(), expr)
                self.members(expr, scope, variable)
            case ir.Fold(element=ir.Var(name=name)) if any(name == one.variable.name for one in expr.sources):
                self.loop(expr.sources, expr.conditions, scope, {name: into})
            case ir.Fold(element=ir.Expr() as element):
                self.members(element, self.loop(expr.sources, expr.conditions, scope), into)
            case ir.Union(parts=parts):
                self._union(parts, scope, into)
            case ir.Choice(cases=cases, otherwise=otherwise):
                ruled_out = [negated(condition) for condition, _ in cases]
                branches = [([*ruled_out[:index], test], chosen) for index, (test, chosen) in enumerate(cases)]
                self._branches([*branches, (ruled_out, otherwise)], scope, into)
            case _:
                raise AssertionError(expr)

    def _union(self, parts: tuple[Expr, ...], scope: Scope, into: str) -> None:
        fields = [part for part in parts if isinstance(part, ir.Get) and part.type.base in _MATCHED_BY_TERM]
        if len(parts) <= 1:
            self.members(parts[0] if parts else ir.Const(ir.TEXT, None), scope, into)
        elif len(fields) == len(parts) and all(field.target == fields[0].target for field in fields):
            self.triple(self.required(fields[0].target, scope), f"({'|'.join(map(self._property, fields))})", into)
        else:
            self._branches([([], part) for part in parts], scope, into)

    def _branches(self, branches: list[tuple[list[Expr], Expr]], scope: Scope, into: str) -> None:
        def fill(conditions: list[Expr], chosen: Expr, branch: Lowering) -> None:
            branch.members(chosen, branch.loop((), conditions, scope), into)

        self.alternatives((partial(fill, *branch) for branch in branches), into)

    def _become(self, term: str, into: str, expr: Expr) -> None:
        """Make `into` the same as a term that is present."""
        written = scalars.canonical(term) if expr.type.base in ("number", "duration") else term
        if not self.is_bound(into):
            self.assign(into, f"COALESCE({written}, {NO_NODE})")
            self.bound.add(into)
        elif written != into:
            self.filter(f"sameTerm({written}, {into})")
        self.present.add(into)

    def _closure(self, routes: tuple[tuple[ir.Step, ...], ...]) -> str:
        def step(step: ir.Step) -> str:
            return "^" * step.backwards + self.words.field_iri(step.kind, step.field)

        return f"({'|'.join('/'.join(map(step, route)) for route in routes)})+"


def _has_computed_instant(test: ir.Compare) -> bool:
    """Such a side is compared as a number, which spares the way back to a date."""
    return any(isinstance(side, ir.Function) and side.type.base == "instant" for side in (test.left, test.right))
