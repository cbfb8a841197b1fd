"""Expressions as text: an address alone, or arithmetic over addresses in square brackets.

    results.json#/accuracy        100 * [results.json#/hits] / count([runs.csv#/*])

In brackets `]]` stands for `]`. A bare name such as `score` is the policy's value of that name, `[#/score]`.
"""

from __future__ import annotations

import ast
import re
from decimal import Decimal

from relcon.figures.arithmetic import AGGREGATES
from relcon.figures.records import Call, Expression, Ref
from relcon.model.errors import InputError, did_you_mean
from relcon.model.limits import LIMITS
from relcon.model.values import parse_number

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_STRENGTH = {"+": 1, "-": 1, "*": 2, "/": 2}
_OF_ONE_OPERAND = ("abs", "sqrt", "exp")
_OPERAND = (
    r"\[(?P<address>(?:[^\]]|\]\])*+)\]"
    r"|(?P<function>[^\W\d]\w*+)(?=\s*\()"
    r"|(?P<name>[^\W\d]\w*+)"
    r"|[\d.](?:[eE][-+]|[\w.])*+"
)


def _is_address(text: str) -> bool:
    path, mark, _ = text.partition("#")
    return bool(mark) and "[" not in path


def parse(text: str) -> Expression:
    """Raises InputError, with no location."""
    if _is_address(text):
        return Ref(text)
    operands: dict[str, Expression] = {}

    def stand_in(match: re.Match[str]) -> str:
        if match["function"]:
            return match[0]
        operands[name := f"_{len(operands)}"] = _operand(match)
        return f" {name} "

    # Python parses what is left, which is only names, signs and brackets. Nothing is ever evaluated by it.
    skeleton = " ".join(re.sub(_OPERAND, stand_in, text).split())
    try:
        if not re.fullmatch(r"[\w ()+*/,-]+", skeleton):
            raise SyntaxError
        return _expression(ast.parse(skeleton, mode="eval").body, operands, LIMITS.nesting_depth)
    except (SyntaxError, RecursionError, MemoryError):
        advice = "write an address such as `data.json#/mean`, or arithmetic such as `100 * [data.json#/mean]`"
        raise InputError(f"`{text[:200]}` is not an expression; {advice}") from None


def _operand(match: re.Match[str]) -> Expression:
    if match["address"] is not None:
        return Ref(match["address"].replace("]]", "]"))
    if match["name"]:
        return Ref(f"#/{match['name']}")
    if (number := parse_number(match[0])) is None:
        raise InputError(f"`{match[0][:200]}` is not a number")
    return Decimal(number)


def _expression(node: ast.expr, operands: dict[str, Expression], depth: int) -> Expression:
    def inner(*nodes: ast.expr) -> tuple[Expression, ...]:
        if not depth:
            raise InputError(f"an expression is nested more than {LIMITS.nesting_depth} levels deep; use `sum`")
        return tuple(_expression(each, operands, depth - 1) for each in nodes)

    match node:
        case ast.Name(name) if name in operands:
            return operands[name]
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            return Call(_SIGNS[type(sign)], inner(left, right))
        case ast.UnaryOp(ast.USub(), operand):
            (positive,) = inner(operand)
            return positive.copy_negate() if isinstance(positive, Decimal) else Call("*", (Decimal(-1), positive))
        case ast.Call(ast.Name(name), [_, *more] as arguments, []):
            if name not in AGGREGATES and name not in _OF_ONE_OPERAND:
                raise InputError(f"there is no function `{name}`{did_you_mean(name, [*AGGREGATES, *_OF_ONE_OPERAND])}")
            if more and name in _OF_ONE_OPERAND:
                raise InputError(f"`{name}` takes one operand")
            return Call(name, inner(*arguments))
    raise SyntaxError


def written(expression: Expression) -> str:
    """The text that `parse` reads as this expression."""
    return expression.address if isinstance(expression, Ref) and _is_address(expression.address) else _text(expression)


def _text(expression: Expression, least_strength: int = 0) -> str:
    if isinstance(expression, Decimal):
        return f"{expression:f}"
    if isinstance(expression, Ref):
        return f"[{expression.address.replace(']', ']]')}]"
    if (strength := _STRENGTH.get(expression.function)) is None:
        return f"{expression.function}({', '.join(map(_text, expression.operands))})"
    left, right = expression.operands
    text = f"{_text(left, strength)} {expression.function} {_text(right, strength + 1)}"
    return f"({text})" if strength < least_strength else text
