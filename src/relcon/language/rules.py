"""Type-checks one rule: its loops, its requirements, and the texts of their findings."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import PurePath

from relcon.language import ir
from relcon.language.calls import CallChecker
from relcon.language.ir import Expr
from relcon.language.scope import FAILS, PASSES, Scope, conjuncts, describe
from relcon.language.syntax import RuleFile, Syntax, parse, text_of, word
from relcon.language.templates import written_out
from relcon.model.errors import ProfileError, did_you_mean
from relcon.model.rules import RequirementInfo, RuleInfo, Template

SOFT = ("expression_soft", "procedure_adaptive")
_MARKS = ("error", "warning", *SOFT)
DETAILS = ("subject", "at", "observed", "expected", "message", "fix", "because")


def check_rule(checker: CallChecker, file: RuleFile, tree: Syntax) -> ir.Rule:
    name, code, marks, reason, *clauses = tree.children
    for mark in marks.children:
        if mark not in _MARKS:
            raise file.error(mark, f"unknown mark `{mark}`{did_you_mean(mark, _MARKS)}")
        if mark == "error" and "warning" in marks.children:
            raise file.error(mark, "a rule is an `error` or a `warning`, not both")
    scope = Scope(file, {})
    given: list[str] = []
    sources: list[ir.Source] = []
    conditions: list[Expr] = []
    shared: list[Expr] = []
    common: list[Syntax] = []
    demands: list[tuple[Syntax, list[Syntax]]] = []
    for clause in clauses:
        if clause.data == "given":
            given += (_prerequisite(checker, earlier, scope) for earlier in clause.children)
        elif clause.data != "sources" and not sources:
            raise file.error(clause, "a rule starts with `for x in Class`")
        elif clause.data in DETAILS:
            (demands[-1][1] if demands else common).append(clause)
        elif clause.data in ("require", "waive"):
            demands.append((clause, []))
        elif clause.data == "let":
            if word(clause.children[0]) in scope.variables:
                raise file.error(clause, f"`{word(clause.children[0])}` is already in use")
            shared.append(checker.value(clause.children[1], scope))
            scope = scope.bind(word(clause.children[0]), shared[-1])
        elif demands:
            raise file.error(clause, "`for` and `where` come before the first `require`")
        elif clause.data == "where":
            condition = checker.condition(clause.children[0], scope.under(PASSES))
            conditions += conjuncts(condition)
            scope = scope.knowing(condition)
        else:
            more, implied, scope = checker.sources(clause, scope.under(PASSES), opens_rule=not sources)
            sources += more
            conditions += implied
    if not demands:
        raise file.error(tree, f"rule `{word(name)}` has no `require`, so it could never fail")
    why = text_of(reason) if reason is not None else word(name).replace("_", " ")
    said = None if reason is None else why
    built = [_Demand(checker, scope, sources[0].variable, common, own).build(demand, said) for demand, own in demands]
    info = RuleInfo(
        name=word(name),
        code=str(code),
        severity="warning" if "warning" in marks.children else "error",
        relaxation=next((str(mark) for mark in marks.children if mark in SOFT), "hard"),
        reason=why,
        kind=sources[0].variable.type.kind or "",
        given=tuple(given),
        requirements=tuple(texts for _, texts in built),
        profile=file.profile,
        module=PurePath(file.path).stem,
        line=tree.meta.line,
    )
    return ir.Rule(info, tuple(sources), tuple(conditions), tuple(checked for checked, _ in built), tuple(shared))


def _prerequisite(checker: CallChecker, name: Syntax, scope: Scope) -> str:
    info = checker.declared.rule(word(name), name, scope).info
    if info.severity != "error" or info.relaxation != "hard":
        raise scope.file.error(name, f"`given` needs a hard error, and a report may conform though `{info.name}` fails")
    return info.name


class _Demand:
    """One `require` or `waive`, with the clauses that describe its finding."""

    def __init__(self, checker: CallChecker, scope: Scope, first: ir.Var, common: list[Syntax], own: list[Syntax]):
        self.checker = checker
        self.scope = scope
        self.first = first
        self.values: list[Expr] = []
        self.because = [clause for clause in common + own if clause.data == "because"]
        self.details = self._by_keyword(common) | self._by_keyword(own)
        self.sides: dict[str, Expr | None] = {}

    def _by_keyword(self, clauses: list[Syntax]) -> dict[str, Syntax]:
        found: dict[str, Syntax] = {}
        for clause in clauses:
            if clause.data in found and clause.data != "because":
                raise self.scope.file.error(clause, f"`{clause.data}` is given twice for one `require`")
            found[clause.data] = clause.children[0]
        return found

    def build(self, demand: Syntax, why: str | None) -> tuple[ir.Requirement, RequirementInfo]:
        checker, scope, waives = self.checker, self.scope, demand.data == "waive"
        if waives:
            condition: Expr = ir.Const(ir.BOOLEAN, False)
            expected, observed = (checker.single(side, scope, "text") for side in demand.children)
            self.sides = {"observed": observed, "expected": expected}
        else:
            condition = checker.condition(demand.children[0], scope.under(FAILS))
            # A finding exists only where the condition is false, so its texts may rely on that.
            self.scope = scope = scope.knowing(condition, holds=False)
            self.sides = dict(zip(("observed", "expected"), _compared(demand.children[0], condition), strict=True))
            self.sides |= {
                side: checker.value(self.details[side], scope) for side in self.sides if side in self.details
            }
        subject = checker.single(self.details["subject"], scope, "node") if "subject" in self.details else self.first
        at, at_field = self._place(subject)
        witnesses = tuple(checker.value(clause.children[0], scope) for clause in self.because)
        for clause, witness in zip(self.because, witnesses, strict=True):
            if witness.type.base != "node":
                raise scope.file.error(clause, f"`because` takes nodes, not {describe(witness.type)}")
        indexes = {side: None if value is None else self._index(value) for side, value in self.sides.items()}
        if "message" in self.details:
            message = self._template(self.details["message"])
        elif why is None:
            message = (self._index(subject), f" {'meets' if waives else 'fails'} `{scope.file.written(demand)}`")
        else:
            message = (why,)
        texts = RequirementInfo(
            message=message,
            fix=self._template(self.details["fix"]) if "fix" in self.details else (),
            observed=indexes["observed"],
            expected=indexes["expected"],
            at_field=at_field,
            because=tuple(self._template(clause.children[1]) for clause in self.because),
            waives=waives,
        )
        return ir.Requirement(condition, subject, at, tuple(self.values), witnesses), texts

    def _place(self, subject: Expr) -> tuple[Expr, str | None]:
        """`at x.field` points at where the field was written, unless it holds one node with a place of its own."""
        if "at" not in self.details:
            return subject, None
        place = self.checker.value(self.details["at"], self.scope)
        kind = self.checker.schema.get(place.type.kind or "")
        if isinstance(place, ir.Get) and (kind is None or kind.implicit or place.type.many):
            return place.target, self.checker.schema[place.target.type.kind or ""].fields[place.field].written_name
        self.checker.expect(place.type, self.details["at"], self.scope, "node")
        return place, None

    def _index(self, value: Expr) -> int:
        if value not in self.values:
            self.values.append(value)
        return self.values.index(value)

    def _template(self, text: Syntax) -> Template:
        parts: list[str | int] = []
        for piece in filter(None, re.split(r"(\{\{|\}\}|\{[^{}]*\}|[{}])", text_of(text))):
            if piece in ("{", "}"):
                raise self.scope.file.error(text, f"unmatched `{piece}`; write `{piece * 2}` for a brace")
            if piece in ("{{", "}}") or piece[0] != "{":
                parts.append(piece[0] if piece in ("{{", "}}") else piece)
            else:
                parts.append(self._index(self._placeholder(piece, text)))
        return tuple(parts)

    def _placeholder(self, piece: str, text: Syntax) -> Expr:
        written = piece[1:-1].strip()
        if written in self.sides:
            if (side := self.sides[written]) is not None:
                return side
            at = self.details.get("at") if written == "observed" else None
            if at is not None and isinstance(field := self.checker.value(at, self.scope), ir.Get):
                return field
            raise self.scope.file.error(text, f"{piece} needs a comparison in `require`, or an `{written}` clause")
        try:
            file = self.scope.file._replace(text=written)
            (expression,) = written_out(file, parse(written, "", start="placeholder").children[0])
            return self.checker.value(expression, replace(self.scope, file=file))
        except ProfileError as error:
            raise self.scope.file.error(text, f"in {piece}: {error.message}") from None


def _compared(tree: Syntax, condition: Expr) -> tuple[Expr | None, Expr | None]:
    """The two sides of a required comparison, also after `implies`."""
    while tree.data == "implies" and isinstance(condition, ir.Or):
        tree, condition = tree.children[1], condition.operands[1]
    if isinstance(condition, ir.Compare):
        return condition.left, condition.right
    if isinstance(condition, ir.Member):
        return condition.item, condition.collection
    if isinstance(condition, ir.Function):
        return condition.arguments[0], condition.arguments[1]
    if isinstance(condition, ir.Not) and isinstance(condition.operand, ir.Member):
        return condition.operand.item, None
    return None, None
