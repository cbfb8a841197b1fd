"""Type-checks the rule files of a profile, and of all that it extends, into one program."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from lark import Token

from relcon.language import ir
from relcon.language.calls import BUILT_IN, CallChecker
from relcon.language.expressions import as_set
from relcon.language.ir import Expr, Type
from relcon.language.names import Derivation, Fields, Namespace, class_named
from relcon.language.orders import VERDICT, VERDICTS
from relcon.language.rules import check_rule
from relcon.language.scope import FAILS, PASSES, Scope
from relcon.language.syntax import RuleFile, Syntax, settings_of, text_of, word
from relcon.language.templates import written_out
from relcon.model.errors import ProfileError, did_you_mean
from relcon.model.rules import CodeInfo, RowInfo
from relcon.model.schema import Schema

Declared = tuple[RuleFile, Syntax]


def check_program(files: list[RuleFile], schema: Schema, orders: dict[str, ir.Order], append_only: bool) -> ir.Program:
    """`files` come in order of inheritance, a parent's first."""
    return ProgramChecker(files, schema, orders, append_only).program()


class ProgramChecker:
    def __init__(self, files: list[RuleFile], schema: Schema, orders: dict[str, ir.Order], append_only: bool) -> None:
        self.schema = schema
        self.definitions: dict[str, ir.Definition] = {}
        self.expressions = CallChecker(schema, orders, self, append_only)
        self.tables: dict[str, ir.Table] = {}
        self.rules: dict[str, ir.Rule] = {}
        self._in_progress: list[str] = []
        written = [(file, tree) for file in files for each in file.tree.children for tree in written_out(file, each)]

        def declared(*keywords: str) -> list[Declared]:
            return [(file, tree) for file, tree in written if tree.data in keywords]

        self.functions = Namespace(declared("define", "decision"))
        self._rules, self._codes = Namespace(declared("rule")), Namespace(declared("code"))
        self._blocks = declared("blocks")
        self._tightened = {self._rule_key(word(t.children[0]), t, file) for file, t in declared("tighten")}
        self._more_rows: dict[str, list[Declared]] = {}
        for file, tree in declared("more_rows"):
            self._add_rows(file, tree)
        self.fields = Fields(schema, self.functions)
        for file, tree in sorted(declared("derive", "define", "decision"), key=lambda each: bool(each[0].house)):
            self._declare(file, tree)
        self._families = self.fields.families()

    def _add_rows(self, file: RuleFile, tree: Syntax) -> None:
        name, *rows = tree.children
        tables = [other for other, (_, one) in self.functions.written.items() if one.data == "decision"]
        if (key := self.functions.key(word(name), file) or "") not in tables:
            raise file.error(name, f"unknown decision table `{word(name)}`{did_you_mean(word(name), tables)}")
        if file.house and not self.functions.written[key][0].house:
            raise file.error(name, "built-in rules read this table, so it takes no rows; write a rule of your own")
        for row in rows:
            if row.children[0] == "ALLOW":
                raise file.error(row, "`tighten` cannot add an ALLOW")
            self._more_rows.setdefault(key, []).append((file, row))

    def _declare(self, file: RuleFile, tree: Syntax) -> None:
        if tree.data == "derive":
            for derived in tree.children[2:]:
                self._declare_field(file, tree, derived)
        elif word(tree.children[0]) in BUILT_IN:
            raise file.error(tree, f"`{word(tree.children[0])}` is a built-in function")
        elif tree.children[1].data == "about":
            self._declare_field(file, tree.children[1], tree)

    def _declare_field(self, file: RuleFile, about: Syntax, tree: Syntax) -> None:
        kind = self.expressions.kind_named(about.children[1], Scope(file, {}))
        self.fields.declare(kind, Derivation(file, about.children[0], tree))

    def program(self) -> ir.Program:
        for key, family in self._families.items():
            file, _, tree = next(iter(family.values()))
            self.definition(key, tree, Scope(file, {}))
        for key, (file, tree) in self.functions.written.items():
            self.definition(key, tree, Scope(file, {}))
        for file, tree in self._rules.written.values():
            self.rule(word(tree.children[0]), tree, Scope(file, {}))
        blocks = tuple(self._blocking(file, tree) for file, tree in self._blocks)
        return ir.Program(self.expressions.orders, self.definitions, self.tables, self.rules, self._meanings(), blocks)

    def _meanings(self) -> dict[str, CodeInfo]:
        """Findings carry a code as it is written, so one that two profiles describe has both descriptions."""
        codes: dict[str, CodeInfo] = {}
        for file, tree in sorted(self._codes.written.values(), key=lambda each: bool(each[0].house)):
            code, meaning = word(tree.children[0]), text_of(tree.children[1])
            examples = dict(settings_of(file, tree, {"bad": True, "good": True}))
            if code in codes:
                codes[code] = codes[code]._replace(meaning=f"{codes[code].meaning} In {file.profile}: {meaning}")
            else:
                codes[code] = CodeInfo(code, meaning, examples.get("bad"), examples.get("good"))
        return codes

    def _blocking(self, file: RuleFile, tree: Syntax) -> ir.Source:
        scope = Scope(file, {})
        kind = self.expressions.kind_named(tree.children[0], scope)
        faulty = self.expressions.fresh("faulty", Type("node", kind=kind))
        blocked = as_set(self.expressions.field_of(faulty, word(tree.children[1]), tree, scope))
        if blocked.type.base != "node":
            raise file.error(tree, "`blocks` follows a field of nodes")
        return ir.Source(faulty, blocked)

    @contextmanager
    def _checking(self, label: str, where: Syntax | Token, scope: Scope) -> Iterator[None]:
        if label in self._in_progress:
            loop = " → ".join([*self._in_progress[self._in_progress.index(label) :], label])
            raise scope.file.error(where, f"this refers to itself ({loop}); `reach` is the only recursion")
        self._in_progress.append(label)
        try:
            yield
        except RecursionError:
            raise scope.file.error(where, "this is nested too deeply") from None
        self._in_progress.pop()

    def definition(self, name: str, where: Syntax | Token, scope: Scope) -> ir.Definition:
        if name not in self.definitions:
            with self._checking(name, where, scope):
                self.definitions[name] = self._field(name) if "." in name else self._function(name)
        return self.definitions[name]

    def _finished(self, name: str, parameters: tuple[ir.Var, ...], body: Expr, scope: Scope) -> ir.Definition:
        # Callers read from the body's type whether the result may be missing.
        result = replace(body.type, optional=self.expressions.may_be_missing(body, scope))
        return ir.Definition(name, parameters, body if isinstance(body, ir.Var) else replace(body, type=result))

    def _field(self, key: str) -> ir.Definition:
        kind = next(iter(self._families[key]))
        node = self.expressions.fresh("node", Type("node", kind=kind))
        cases: list[tuple[Expr, Expr, Scope]] = []
        # Subclasses come first, so that the most specific override wins.
        for name, (file, variable, tree) in reversed(self._families[key].items()):
            sub = self.schema[name]
            if sub.name != kind and (sub.profile != file.profile or tree.data == "decision"):
                raise self._overriding(file, tree, kind)
            narrow = node if sub.name == kind else ir.Cast(Type("node", optional=True, kind=sub.name), node)
            applies = ir.Has(ir.BOOLEAN, narrow)
            scope = self.expressions.about(narrow, tree, Scope(file, {word(variable): narrow}).knowing(applies))
            cases.append((applies, self.expressions.value(tree.children[1], scope), scope))
        body = self.expressions.choice(cases, tree) if len(cases) > 1 else cases[0][1]
        return self._finished(key, (node,), body, scope)

    @staticmethod
    def _overriding(file: RuleFile, tree: Syntax, kind: str) -> ProfileError:
        name = word(tree.children[0])
        return file.error(tree, f"{kind} has `{name}`; only a derived field can be overridden, for a class of your own")

    def _function(self, name: str) -> ir.Definition:
        file, tree = self.functions.written[name]
        scope, signature = Scope(file, {}), tree.children[1]
        parameters = []
        for written in [signature] if signature.data == "about" else signature.children:
            variable, type_name, *optional = written.children
            if word(variable) in scope.variables:
                raise file.error(variable, f"`{word(variable)}` is already in use")
            type = replace(self._named_type(type_name, scope), optional=any(optional))
            parameters.append(self.expressions.fresh(word(variable), type))
            scope = scope.bind(word(variable), parameters[-1])
        if signature.data == "about":
            kind = parameters[0].type.kind or ""
            for other, derivation in self._families.get(name, {}).items():
                if other != kind:
                    raise self._overriding(derivation.file, derivation.tree, kind)
            return self._table(name, tuple(parameters), tree, self.expressions.about(parameters[0], tree, scope))
        position = self.expressions.fresh("position", ir.NUMBER)
        scope = scope.at(position)
        if tree.data == "decision":
            definition = self._table(name, tuple(parameters), tree, scope)
        else:
            definition = self._finished(name, tuple(parameters), self.expressions.value(tree.children[2], scope), scope)
        if not (scope.point and scope.point.is_used):
            return definition
        if name in self.tables:
            self.tables[name] = replace(self.tables[name], parameters=(*parameters, position))
        return replace(definition, parameters=(*parameters, position), looks_back=True)

    def _named_type(self, name: Token, scope: Scope) -> Type:
        types = {base: Type(base) for base in ("text", "number", "instant", "duration", "boolean")}
        types |= {order: self.expressions.order_type(order) for order in self.expressions.orders}
        types |= {kind: Type("node", kind=kind) for kind in self.schema}
        if name not in types:
            raise scope.file.error(name, f"unknown type `{name}`{did_you_mean(name, types)}")
        return types[class_named(name, self.schema, scope.file) or name]

    def _table(self, name: str, parameters: tuple[ir.Var, ...], tree: Syntax, scope: Scope) -> ir.Definition:
        *own, otherwise = tree.children[2:]
        written = [*((scope.file, row) for row in own), *self._more_rows.get(name, ())]
        for file, row in (*written, (scope.file, otherwise)):
            if (verdict := row.children[0]) not in VERDICTS:
                raise file.error(verdict, f"unknown verdict `{verdict}`{did_you_mean(verdict, VERDICTS)}")
        if otherwise.children[0] == "ALLOW":
            raise scope.file.error(otherwise, "`otherwise` cannot be ALLOW: what no row covers is not allowed")
        written.sort(key=lambda each: -VERDICTS.index(each[1].children[0]))
        rows, conditions, because = [], [], []
        for _, row in (*written, (scope.file, otherwise)):
            verdict, label = row.children[:2]
            unnamed = "otherwise" if row is otherwise else f"line {row.meta.line}"
            rows.append(RowInfo(str(verdict), unnamed if label is None else word(label)))
        for file, row in written:
            verdict, _, condition, witness = row.children
            scope = replace(scope, file=file)
            conditions.append(
                self.expressions.condition(condition, scope.under(FAILS if verdict == "ALLOW" else PASSES))
            )
            inside = scope.knowing(conditions[-1])
            nodes = None if witness is None else as_set(self.expressions.value(witness, inside))
            if nodes and nodes.type.base != "node":
                raise scope.file.error(witness, "`because` takes nodes")
            because.append(nodes)
        self.tables[name] = ir.Table(parameters, tuple(rows), tuple(conditions), (*because, None))
        verdict_type = self.expressions.order_type(VERDICT)
        *verdicts, fallback = (ir.Const(verdict_type, row.verdict) for row in rows)
        cases = tuple(zip(conditions, verdicts, strict=True))
        return ir.Definition(name, parameters, ir.Choice(verdict_type, cases, fallback))

    def _rule_key(self, name: str, where: Syntax | Token, file: RuleFile) -> str:
        if (key := self._rules.key(name, file)) is None:
            raise file.error(where, f"unknown rule `{name}`{did_you_mean(name, self._rules.meanings)}")
        return key

    def rule(self, name: str, where: Syntax | Token, scope: Scope) -> ir.Rule:
        name = self._rule_key(name, where, scope.file)
        if name not in self.rules:
            with self._checking(f"rule {name}", where, scope):
                rule = check_rule(self.expressions, *self._rules.written[name])
            # A rule that asks `fails` of another is as undefined as that one.
            parts = ir.walk_through_calls(ir.deciding_parts(rule), self.definitions)
            asked = sorted({part.rule for part in parts if isinstance(part, ir.Fails)})
            inherited = (earlier for other in asked for earlier in self.rules[other].info.given)
            info = rule.info._replace(name=name, given=tuple(dict.fromkeys([*rule.info.given, *inherited])))
            if name in self._tightened:
                info = info._replace(severity="error", relaxation="hard")
            self.rules[name] = replace(rule, info=info)
        return self.rules[name]
