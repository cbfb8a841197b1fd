"""How surely something holds for the readers of a page.

The usual reader has a desktop screen in light colours, and has not clicked or pointed at anything. Others print the
page, open it on a phone, or use its controls.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from enum import IntEnum
from itertools import product
from math import prod
from typing import Any, Generic, NamedTuple, TypeVar

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)


class Truth(IntEnum):
    """`min` is "and", and `max` is "or"."""

    NEVER = 0
    SELDOM = 1  # not for the usual reader
    UNKNOWN = 2
    USUAL = 3  # for the usual reader, and perhaps not for others
    ALWAYS = 4

    @property
    def opposite(self) -> Truth:
        return Truth(ALWAYS - self)


NEVER, SELDOM, UNKNOWN, USUAL, ALWAYS = Truth


def surely(holds: object) -> Truth:
    return ALWAYS if holds else NEVER


class Outcomes(NamedTuple, Generic[T]):
    """The values that something may have for the usual reader, and for any."""

    usual: frozenset[T]
    ever: frozenset[T]

    def truth(self, test: Callable[[T], Truth]) -> Truth:
        if len(self.ever) == 1:
            return test(next(iter(self.ever)))
        usual, ever = [test(value) for value in self.usual], [test(value) for value in self.ever]
        if min(ever) == ALWAYS or max(ever) == NEVER:
            return ever[0]
        return USUAL if min(usual) >= USUAL else UNKNOWN if max(usual) >= UNKNOWN else SELDOM

    def among(self, *values: T) -> Truth:
        return self.truth(lambda value: surely(value in values))

    def replaced(self, options: Callable[[T], Outcomes[U]]) -> Outcomes[U]:
        """With each value exchanged for those that it stands for."""
        if len(self.ever) == 1:
            return options(next(iter(self.ever)))
        found = {value: options(value) for value in self.ever}
        usual = frozenset(one for value in self.usual for one in found[value].usual)
        return Outcomes(usual, frozenset(one for outcomes in found.values() for one in outcomes.ever))


def only(value: T) -> Outcomes[T]:
    values = frozenset((value,))
    return Outcomes(values, values)


def combined(function: Callable[..., U], *arguments: Outcomes[Any], too_many: U) -> Outcomes[U]:
    """A function of several outcomes. `too_many` stands for more combinations than any real page has."""

    def results(choices: list[frozenset[Any]]) -> frozenset[U]:
        count = prod(map(len, choices))
        return frozenset([too_many] if count > 64 else (function(*chosen) for chosen in product(*choices)))

    usual = results([one.usual for one in arguments])
    is_settled = all(len(one.ever) == len(one.usual) for one in arguments)
    return Outcomes(usual, usual if is_settled else usual | results([one.ever for one in arguments]))


def first_that_holds(choices: Iterable[tuple[Truth, T]]) -> Outcomes[T]:
    """The last of the choices must always hold."""
    usual: list[T] = []
    ever: list[T] = []
    is_open = True
    for truth, value in choices:
        ever += [value] * (truth > NEVER)
        usual += [value] * (is_open and truth >= UNKNOWN)
        is_open = is_open and truth < USUAL
        if truth == ALWAYS:
            break
    return Outcomes(frozenset(usual), frozenset(ever))
