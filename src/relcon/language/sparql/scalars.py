"""Comparisons and functions on terms, written so that rdflib and Oxigraph give the same answers."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import groupby

from relcon.language.ir import Order
from relcon.language.sparql.pattern import Pattern, is_variable
from relcon.language.sparql.text import UNBOUND, every, holds, string
from relcon.model.patterns import python_pattern
from relcon.model.schema import XSD

TEXT_TESTS = {"contains": "CONTAINS", "starts_with": "STRSTARTS", "ends_with": "STRENDS"}
_UNARY = {"abs": "ABS", "length": "STRLEN", "lower": "LCASE"}
_STEP, _STEPS_IN_ONE = "0.000000000001", "1000000000000"


def test(group: Pattern, written: str, *operands: str) -> str:
    if UNBOUND in operands:
        return "false"
    return written if all(map(group.is_present, operands)) else holds(written)


def compare(group: Pattern, operator: str, left: str, right: str, are_nodes: bool) -> str:
    if left == right:
        # Oxigraph takes `?x = ?x` for true even if ?x is unbound.
        return group.has(left) if operator in ("==", "<=", ">=") else "false"
    if not are_nodes:
        return test(group, f"({left} {'=' if operator == '==' else operator} {right})", left, right)
    same = f"sameTerm({left}, {right})"
    if operator == "==":
        return same if group.is_present(right) else every([same, group.has(left)])
    return every(["!" + same, group.has(left), group.has(right)])


def compare_in_order(order: Order, operator: str, left: str, right: str) -> str:
    low, high = (left, right) if "<" in operator else (right, left)
    pairs = order.below | {(member, member) for member in order.members if "=" in operator}
    above: dict[str, list[str]] = {}
    for lower, higher in sorted((string(lower), string(higher)) for lower, higher in pairs):
        if (is_variable(low) or low == lower) and (is_variable(high) or high == higher):
            above.setdefault(lower, []).append(higher)
    cases = [f"{low} = {lower} && {high} IN ({', '.join(higher)})" for lower, higher in above.items()]
    return holds(" || ".join(cases)) if cases else "false"


def choice(group: Pattern, cases: list[tuple[str, str]], otherwise: str, has_value: Callable[[str], bool]) -> str:
    """Nested IFs would overflow rdflib's parser, so cases whose terms surely have a value go in one COALESCE."""
    term = otherwise
    for sure, run in groupby(reversed(cases), key=lambda case: has_value(case[1]) and case[0] != "true"):
        kept = [case for case in run if case[0] != "false"]
        if sure and len(kept) > 1:
            tries = "".join(f"IF({test}, {chosen}, {UNBOUND}), " for test, chosen in reversed(kept))
            present = all(map(group.is_present, [term, *(chosen for _, chosen in kept)]))
            term = group.bind(f"COALESCE({tries}{term})", present)
            continue
        for test, chosen in kept:
            present = group.is_present(chosen) and group.is_present(term)
            term = chosen if test == "true" else group.bind(f"IF({test}, {chosen}, {term})", present)
    return term


def translate(group: Pattern, term: str, table: dict[str, str]) -> str:
    """Look a term up among constants."""
    cases = ", ".join(f"IF({term} = {key}, {value}, {UNBOUND})" for key, value in table.items())
    return group.bind(f"COALESCE({cases})")


def matches(group: Pattern, text: str, pattern: str) -> str:
    # Python's `$` also matches before a final newline. An engine that refuses the cure, a lookahead, needs none.
    spellings = dict.fromkeys(_ending_with(pattern, end) for end in (r"$(?!\n)", "(?-m:$)"))
    understood = ", ".join(f'IF(REGEX("", {string(spelling)}), 0, 0)' for spelling in spellings)
    group.draft.guard_exact("", f"COALESCE({understood})")
    return holds(", ".join(f"REGEX({text}, {string(spelling)})" for spelling in spellings))


def _ending_with(pattern: str, end: str) -> str:
    return re.sub(r"\\.", lambda escape: end if escape[0] == r"\Z" else escape[0], python_pattern(pattern))


def function(group: Pattern, name: str, *arguments: str) -> str:
    if UNBOUND in arguments:
        return UNBOUND
    present = all(map(group.is_present, arguments))
    if name in _UNARY:
        result = group.bind(f"{_UNARY[name]}({arguments[0]})", present and name != "abs")
        if name == "abs":
            group.doubt([_is_number(arguments[0])], result)
        return result
    left, right = arguments
    premises = list(map(_is_number, arguments))
    if name == "/":
        result = _quotient(group, left, right)
        premises.append(holds(f"{right} != 0"))
    else:
        # As decimals, which reach further than Oxigraph's integers.
        wide = f"({left} + 0.0)"
        result = group.bind(_product(wide, right) if name == "*" else f"{wide} {name} {right}")
    group.doubt(premises, result)
    return result


def _is_number(term: str) -> str:
    """A definition is also worked out for nodes of other classes, whose field of that name may hold text."""
    return holds(f"isNumeric({term})") if is_variable(term) else "true"


def _product(left: str, right: str) -> str:
    """Oxigraph fails to multiply zero by a fraction."""
    return f"IF({left} = 0 || {right} = 0, ({left} - {left}) + ({right} - {right}), {left} * {right})"


def _quotient(group: Pattern, left: str, right: str) -> str:
    """Rounded down at 12 decimals. The engine rounds first, at 18 or more, which matters only if it lands on a step."""
    near = group.bind(f"IF({right} = 0, {UNBOUND}, IF({left} = 0, 0.0, ({left} + 0.0) / {right}))")
    whole = group.bind(f"FLOOR({near})")
    steps = group.bind(f"FLOOR(({near} - {whole}) * {_STEPS_IN_ONE})")
    floored = group.bind(f"{whole} + IF({steps} = 0, 0.0, {steps} * {_STEP})")
    back = group.bind(f"IF({floored} = 0, 0.0, {floored} * {right})")
    too_high = f"IF({right} > 0, {back} > {left}, {back} < {left})"
    return group.bind(f"IF({near} != {floored}, {floored}, IF({too_high}, {floored} - {_STEP}, {floored}))")


def canonical(number: str) -> str:
    """One term for each number, since DISTINCT and joins tell 1 from 1.0."""
    trailing_zeros = string(r"(\.[0-9]*[1-9])0+$|\.0+$")
    return f'<{XSD}decimal>(REPLACE(STR({number} + 0.0), {trailing_zeros}, "$1"))'
