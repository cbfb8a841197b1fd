"""Reads `ordered` declarations into partial orders."""

from __future__ import annotations

from graphlib import CycleError, TopologicalSorter
from itertools import combinations, pairwise

from lark import Token

from relcon.language.ir import Order
from relcon.language.syntax import RuleFile, Syntax, unquote, word

VERDICT = "Verdict"
VERDICTS = ("ALLOW", "HOLD", "ESCALATE", "DENY")


def read_orders(files: list[RuleFile]) -> dict[str, Order]:
    orders = {VERDICT: Order(VERDICTS, frozenset(combinations(VERDICTS, 2)))}
    for file in files:
        for declaration in file.tree.children:
            if declaration.data == "ordered":
                name = str(declaration.children[0])
                if name == VERDICT:
                    raise file.error(declaration, f"{VERDICT} is built in")
                orders[name] = _extend(orders.get(name, Order((), frozenset())), file, declaration)
    return orders


def _extend(earlier: Order, file: RuleFile, declaration: Syntax) -> Order:
    lower: dict[str, list[str]] = {member: [] for member in earlier.members}
    pairs = sorted(earlier.below)
    for chain in declaration.children[1:]:
        members = [unquote(member) if isinstance(member, Token) else word(member) for member in chain.children]
        lower |= {member: [] for member in members if member not in lower}
        pairs += pairwise(members)
    for low, high in pairs:
        lower[high].append(low)
    try:
        ascending = tuple(TopologicalSorter(lower).static_order())
    except CycleError as error:
        raise file.error(declaration, f"this order has a cycle: {' < '.join(error.args[1])}") from None
    beneath: dict[str, set[str]] = {}
    for member in ascending:
        beneath[member] = set(lower[member]).union(*(beneath[low] for low in lower[member]))
    below = frozenset((low, high) for high in ascending for low in beneath[high])
    for low, high in sorted(below - earlier.below):
        if low in earlier.members and high in earlier.members:
            raise file.error(declaration, f"this would put `{low}` below `{high}`, which were declared incomparable")
    return Order(ascending, below)
