"""Type-checks calls and comprehensions: the built-in functions, and those that a profile defines."""

from __future__ import annotations

import re
from dataclasses import replace

from relcon.language import ir
from relcon.language.expressions import ExpressionChecker, as_set
from relcon.language.ir import BOOLEAN, NUMBER, TEXT, Expr, Type
from relcon.language.routes import routes_of
from relcon.language.scope import EITHER, Scope, conjuncts, describe, member_type, negated, set_type
from relcon.language.syntax import Syntax, word
from relcon.model.errors import did_you_mean
from relcon.model.patterns import compile_pattern

FOLDS = ("any", "all", "count", "sum", "min", "max", "latest", "first")
FUNCTIONS: dict[str, tuple[tuple[str, ...], Type]] = {
    "abs": (("number",), NUMBER),
    "length": (("text",), NUMBER),
    "lower": (("text",), TEXT),
    "contains": (("text", "text"), BOOLEAN),
    "starts_with": (("text", "text"), BOOLEAN),
    "ends_with": (("text", "text"), BOOLEAN),
    "matches": (("text", "text"), BOOLEAN),
}
BUILT_IN = (*FOLDS, *FUNCTIONS, "inverse", "reach", "cycle", "fails")


class CallChecker(ExpressionChecker):
    def sources(
        self, tree: Syntax, scope: Scope, opens_rule: bool = False
    ) -> tuple[list[ir.Source], list[Expr], Scope]:
        """A `for` list, as its sources, the conditions that it implies, and the scope inside it."""
        sources: list[ir.Source] = []
        conditions: list[Expr] = []
        for source in tree.children:
            name, written, bound = source.children
            if word(name) in scope.variables:
                raise scope.file.error(name, f"`{word(name)}` is already in use")
            is_first = opens_rule and not sources
            collection = self._collection(written, scope, bounded=is_first or bound is not None)
            if is_first and not isinstance(collection, ir.Extent):
                raise scope.file.error(written, "a rule's first `for` takes a class")
            variable = self.fresh(word(name), member_type(collection.type))
            if isinstance(collection, ir.Fold) and collection.sources[:1] == _plain_filter(collection):
                # One loop in place of two lets the conditions of both share an index.
                inner = collection.sources[0]
                conditions += (ir.substitute(part, {inner.variable.name: variable}) for part in collection.conditions)
                collection = inner.collection
            sources.append(ir.Source(variable, collection))
            if bound is not None:
                limit = self._position(self.single(bound.children[0], scope, "node", "number"), bound, scope)
                self.guard(scope, (bound, limit))
                operator = "<" if bound.data == "before" else "<="
                conditions.append(ir.Compare(BOOLEAN, operator, self._position(variable, written, scope, True), limit))
            scope = scope.bind(word(name), variable)
        return sources, conditions, scope

    def _collection(self, tree: Syntax, scope: Scope, bounded: bool) -> Expr:
        if tree.data == "variable" and word(tree.children[0]) not in scope.variables:
            return self.extent(self.kind_named(tree.children[0], scope), tree, scope, bounded)
        if tree.data == "call" and word(tree.children[0]) == "inverse":
            return self._inverse(tree, scope, bounded)
        collection = self.value(tree, scope)
        if collection.type.base == "nothing":
            raise scope.file.error(tree, "there is nothing to loop over")
        return as_set(collection)

    def _position(self, value: Expr, where: Syntax, scope: Scope, must_be_node: bool = False) -> Expr:
        if value.type.base == "number" and not must_be_node:
            return value
        if value.type.kind is None or not self.schema[value.type.kind].fills("seq"):
            raise scope.file.error(where, f"{describe(value.type)} has no `seq`, so it has no place in a log")
        return self.field_of(value, "seq", where, scope)

    def _loop(self, tree: Syntax, scope: Scope) -> tuple[tuple[ir.Source, ...], tuple[Expr, ...], Scope]:
        _, written, where = tree.children
        sources, conditions, scope = self.sources(written, scope)
        if where is not None:
            condition = self.condition(where.children[0], scope)
            conditions += conjuncts(condition)
            scope = scope.knowing(condition)
        return tuple(sources), tuple(conditions), scope

    def _collect(self, tree: Syntax, scope: Scope, comprehension: Syntax) -> Expr:
        sources, conditions, inside = self._loop(comprehension, scope.under(EITHER))
        element = self.value(comprehension.children[0], inside)
        return ir.Fold(set_type(element.type), "set", element, sources, conditions)

    def _call(self, tree: Syntax, scope: Scope, name_tree: Syntax, *arguments: Syntax) -> Expr:
        name = word(name_tree)
        known = [*BUILT_IN, *self.declared.function_names()]
        if name not in known:
            raise scope.file.error(tree, f"unknown function `{name}`{did_you_mean(name, known)}")
        if arguments[0].data == "comprehension":
            if name not in FOLDS:
                raise scope.file.error(tree, f"`{name}` takes no `for`")
            return self._fold(name, arguments[0], scope)
        if name in FOLDS:
            return self._fold_of_set(name, tree, scope)
        if name in FUNCTIONS:
            return self._function(name, tree, scope)
        if name == "inverse":
            return self._inverse(tree, scope, bounded=False)
        if name in ("reach", "cycle"):
            return self._reach(tree, scope, on_cycle=name == "cycle")
        if name == "fails":
            rule, node_tree = _arguments(tree, 2, scope)
            node = self.single(node_tree, scope, "node")
            self.guard(scope, (node_tree, node))
            return self._fails(self.declared.rule(_bare_name(rule, "a rule", scope), rule, scope), node, tree, scope)
        return self._defined(self.declared.definition(name, tree, scope), tree, scope)

    def _fails(self, rule: ir.Rule, node: Expr, tree: Syntax, scope: Scope) -> Expr:
        subjects = self.join([requirement.subject.type for requirement in rule.requirements], tree, scope)
        self.comparable(node, ir.Var(subjects, "subject"), tree, scope)
        return ir.Fails(BOOLEAN, rule.info.name, node)

    def _fold(self, name: str, tree: Syntax, scope: Scope) -> Expr:
        written = tree.children[0]
        polarity = {"any": scope.polarity, "all": -scope.polarity}.get(name, EITHER)
        sources, conditions, inside = self._loop(tree, scope.under(polarity))
        if name in ("any", "all"):
            body = self.condition(written, inside.under(scope.polarity))
            conditions += conjuncts(body if name == "any" else negated(body))
            found = ir.Fold(BOOLEAN, "any", None, sources, conditions)
            return found if name == "any" else ir.Not(BOOLEAN, found)
        element = self.single(written, inside)
        if name in ("count", "latest", "first"):
            variables = [source.variable for source in sources]
            if element not in variables or (name != "count" and len(variables) > 1):
                raise scope.file.error(
                    written, f"write `{name}(x for x in ... where ...)`, with the loop's own variable"
                )
            if name == "count":
                return ir.Fold(NUMBER, name, None, sources, conditions)
            self._position(element, written, scope, must_be_node=True)
            return ir.Fold(replace(element.type, optional=True), name, None, sources, conditions)
        if name == "sum":
            self.expect(element.type, written, scope, "number")
            total = Type("number", optional=self.may_be_missing(element, inside))
            return ir.Fold(total, name, element, sources, conditions)
        return ir.Fold(self._extreme(element.type, written, scope), name, element, sources, conditions)

    def _fold_of_set(self, name: str, tree: Syntax, scope: Scope) -> Expr:
        (written,) = _arguments(tree, 1, scope)
        collection = self.value(written, scope)
        if name not in ("count", "min", "max") or not collection.type.many:
            # A set has no repeats, so summing one would lose equal rows.
            raise scope.file.error(tree, f"write `{name}(... for x in ...)`")
        member = self.fresh("member", member_type(collection.type))
        sources = (ir.Source(member, collection),)
        if name == "count":
            return ir.Fold(NUMBER, name, None, sources, ())
        return ir.Fold(self._extreme(member.type, written, scope), name, member, sources, ())

    def _extreme(self, element: Type, where: Syntax, scope: Scope) -> Type:
        self.expect(element, where, scope, "number", "instant", "text")
        if element.order and not self.orders[element.order].is_total:
            raise scope.file.error(where, f"{element.order} has incomparable members, so it has no `min` or `max`")
        return replace(element, optional=True)

    def _function(self, name: str, tree: Syntax, scope: Scope) -> Expr:
        bases, result = FUNCTIONS[name]
        written = _arguments(tree, len(bases), scope)
        arguments = tuple(self.single(argument, scope, base) for argument, base in zip(written, bases, strict=True))
        if result == BOOLEAN:
            self.guard(scope, *zip(written, arguments, strict=True))
        if name == "matches":
            if not isinstance(arguments[1], ir.Const):
                raise scope.file.error(written[1], "the pattern of `matches` must be written out")
            try:
                compile_pattern(str(arguments[1].value))
            except (re.error, OverflowError) as error:
                raise scope.file.error(written[1], f"bad regular expression: {error}") from None
        return ir.Function(result, name, arguments)

    def _inverse(self, tree: Syntax, scope: Scope, bounded: bool) -> Expr:
        written, path = _arguments(tree, 2, scope)
        if path.data != "field" or path.children[0].data != "variable":
            raise scope.file.error(path, "write `inverse(x, Class.field)`")
        kind = self.kind_named(path.children[0].children[0], scope)
        holder = self.fresh("holder", Type("node", kind=kind))
        held = self.field_of(holder, path.children[1][1:], path.children[1], scope)
        if not isinstance(held, ir.Get):
            raise scope.file.error(path, "`inverse` needs a stored field; for a derived one, write a comprehension")
        target = self.value(written, scope)
        sources = [ir.Source(holder, self.extent(kind, tree, scope, bounded))]
        if target.type.many:
            sources.insert(0, ir.Source(self.fresh("member", member_type(target.type)), target))
            target = sources[0].variable
        self.comparable(target, held, tree, scope)
        holds = ir.Member(BOOLEAN, target, held) if held.type.many else ir.Compare(BOOLEAN, "==", held, target)
        return ir.Fold(set_type(holder.type), "set", holder, tuple(sources), (holds,))

    def _reach(self, tree: Syntax, scope: Scope, on_cycle: bool) -> Expr:
        written, field_tree = _arguments(tree, 2, scope)
        name = _bare_name(field_tree, "a field", scope)
        start = self.narrowed(self.single(written, scope, "node"), scope, lambda kind: self.has_field(kind, name))
        self.field_of(start, name, field_tree, scope)
        holder = [kind for kind in self.schema[start.type.kind or ""].ancestors if self.has_field(kind, name)][-1]
        here = self.fresh("here", Type("node", kind=holder))
        following = as_set(self.field_of(here, name, field_tree, scope))
        if following.type.kind is None or holder not in self.schema[following.type.kind].ancestors:
            raise scope.file.error(field_tree, f"`{name}` must lead from {holder} to {holder} to be followed again")
        routes = routes_of(following, here, self.schema, self.declared.definitions)
        if routes is None:
            message = f"`{name}` cannot be followed: derive it with only `.`, `|` and `inverse` of a field of one class"
            raise scope.file.error(field_tree, message)
        return ir.Reach(following.type, start, ir.Source(here, following), routes, on_cycle)

    def _defined(self, definition: ir.Definition, tree: Syntax, scope: Scope) -> Expr:
        written = _arguments(tree, len(definition.parameters), scope)
        arguments = tuple(
            self._argument(parameter.type, argument, scope)
            for parameter, argument in zip(definition.parameters, written, strict=True)
        )
        return ir.Call(definition.body.type, definition.name, arguments)

    def _argument(self, wanted: Type, tree: Syntax, scope: Scope) -> Expr:
        def suits(kind: str | None) -> bool:
            return wanted.kind is None or (kind is not None and wanted.kind in self.schema[kind].ancestors)

        argument = self.narrowed(self.single(tree, scope), scope, suits)
        found = argument.type
        if found.base == "nothing" and wanted.optional:
            return argument
        outside_order = wanted.values is not None and (found.values is None or not found.values <= wanted.values)
        self.check_literals(argument, wanted, tree, scope)
        if found.base != wanted.base or not suits(found.kind) or outside_order:
            raise scope.file.error(tree, f"expected {describe(wanted)}, found {describe(found)}")
        return argument


def _plain_filter(fold: ir.Fold) -> tuple[ir.Source, ...]:
    """The one source of `[x for x in s where c]`, or nothing for any other fold."""
    return fold.sources if len(fold.sources) == 1 and fold.element == fold.sources[0].variable else ()


def _arguments(call: Syntax, wanted: int, scope: Scope) -> list[Syntax]:
    name, *arguments = call.children
    if len(arguments) != wanted:
        raise scope.file.error(
            call, f"`{word(name)}` takes {wanted} argument{'s' * (wanted > 1)}, not {len(arguments)}"
        )
    return arguments


def _bare_name(tree: Syntax, what: str, scope: Scope) -> str:
    if tree.data != "variable":
        raise scope.file.error(tree, f"expected the name of {what}")
    return word(tree.children[0])
