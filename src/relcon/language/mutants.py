"""Makes small wrong versions of a profile's rules, to see which of them its vectors notice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from relcon.language import ir
from relcon.language.ir import Expr
from relcon.language.scope import conjuncts

# Each comparison is turned around, and an ordering also has its boundary moved.
_FLIPS = {"==": ["!="], "!=": ["=="], "<": [">", "<="], "<=": [">=", "<"], ">": ["<", ">="], ">=": ["<=", ">"]}
# `exactly_one` is loosened to at least one, and to at most one.
_LOOSENED = [">=", "<="]
_TRUE = ir.Const(ir.BOOLEAN, True)


class Mutant(NamedTuple):
    name: str  # stays the same when lines move
    program: ir.Program  # only the rules that the change can affect, and those that they ask


def mutants_of(program: ir.Program, profile: str) -> Iterator[Mutant]:
    """Mutants of what `profile` itself declares."""
    used = {name: _used_by(rule, program) for name, rule in program.rules.items()}
    seen: Counter[str] = Counter()
    for owner, change, changed in _changes(program, profile):
        affected = {owner} & set(program.rules) | {name for name in program.rules if owner in used[name]}
        for name in program.rules:
            if used[name] & affected:
                affected.add(name)
        for name in reversed(program.rules):
            if name in affected:
                affected |= used[name] & set(program.rules)
        name = f"{owner.removeprefix('=')}: {change}"
        seen[name] += 1
        rules = {name: rule for name, rule in changed.rules.items() if name in affected}
        yield Mutant(name if seen[name] == 1 else f"{name} ({seen[name]})", replace(changed, rules=rules))


def _used_by(rule: ir.Rule, program: ir.Program) -> set[str]:
    """The rules that it asks and, after `=`, the definitions that it calls, for its verdict or for its two sides."""
    sides = [
        demand.values[side]
        for demand, texts in zip(rule.requirements, rule.info.requirements, strict=True)
        for side in (texts.observed, texts.expected)
        if side is not None
    ]
    parts = list(ir.walk_through_calls(ir.deciding_parts(rule) + sides, program.definitions))
    called = {f"={part.definition}" for part in parts if isinstance(part, ir.Call)}
    return called | {part.rule for part in parts if isinstance(part, ir.Fails)} | set(rule.info.given)


def _changes(program: ir.Program, profile: str) -> Iterator[tuple[str, str, ir.Program]]:
    for name, rule in program.rules.items():
        if rule.info.profile == profile:
            for change, changed in _rule_changes(rule):
                yield name, change, replace(program, rules=program.rules | {name: changed})
    deciding = ir.walk_through_calls(
        (p for rule in program.rules.values() for p in ir.deciding_parts(rule)), program.definitions
    )
    called = {part.definition for part in deciding if isinstance(part, ir.Call)}
    for name, definition in program.definitions.items():
        for change, rewrite in _flips([definition.body], profile) if name in called else ():
            definitions = program.definitions | {name: replace(definition, body=rewrite(definition.body))}
            yield f"={name}", change, replace(program, definitions=definitions)


def _rule_changes(rule: ir.Rule) -> Iterator[tuple[str, ir.Rule]]:
    def demanding(index: int, condition: Expr) -> ir.Rule:
        demands = list(rule.requirements)
        demands[index] = replace(demands[index], condition=condition)
        return replace(rule, requirements=tuple(demands))

    for index, demand in enumerate(rule.requirements):
        yield f"drop require {index + 1}", demanding(index, _TRUE)
        parts = conjuncts(demand.condition)
        for dropped in range(len(parts)) if len(parts) > 1 else ():
            # A `has` is there to make the next test safe, which fails without the value anyway.
            if not isinstance(parts[dropped], ir.Has) or dropped == len(parts) - 1:
                rest = ir.And(ir.BOOLEAN, parts[:dropped] + parts[dropped + 1 :])
                yield f"drop part {dropped + 1} of require {index + 1}", demanding(index, rest)
    for change, rewrite in _flips(ir.deciding_parts(rule), rule.info.profile):
        sources = tuple(ir.Source(source.variable, rewrite(source.collection)) for source in rule.sources)
        demands = tuple(
            replace(d, condition=rewrite(d.condition), subject=rewrite(d.subject)) for d in rule.requirements
        )
        conditions, shared = tuple(map(rewrite, rule.conditions)), tuple(map(rewrite, rule.shared))
        yield change, ir.Rule(rule.info, sources, conditions, demands, shared)


def _flips(roots: list[Expr], profile: str) -> Iterator[tuple[str, Callable[[Expr], Expr]]]:
    comparisons = (part for root in roots for part in ir.walk(root) if isinstance(part, ir.Compare))
    for origin, operator in {part.origin: part.operator for part in comparisons}.items():
        if origin is not None and origin.profile == profile:
            for flipped in _LOOSENED if origin.is_exactly_one else _FLIPS[operator]:
                yield f"`{origin.text}` with {flipped}", _flipper(origin, flipped)


def _flipper(origin: ir.Origin, operator: str) -> Callable[[Expr], Expr]:
    def rewrite(expr: Expr) -> Expr:
        if isinstance(expr, ir.Compare) and expr.origin == origin:
            return replace(expr, operator=operator)
        return ir.map_children(expr, rewrite)

    return rewrite
