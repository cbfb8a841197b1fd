"""Weigh the explanations of a figure against each other.

A figure may state a value, be a slip of the pen away from one, be a stale version of one, or come from somewhere else.
Each such explanation has signs for and against it, whose weights add up to the logarithm of its odds. A tie is made
only if one kind of explanation outweighs all the others together.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import repeat
from math import exp, log
from operator import attrgetter, mul
from typing import Literal, NamedTuple

from relcon.figures import chance
from relcon.figures.arithmetic import slack
from relcon.figures.records import Evidence, Figure
from relcon.figures.weights import WEIGHTS

Signs = dict[str, float]
Kind = Literal["states", "slip", "stale"]

SURE_TO_TRACE, SURE_AT_FIRST, WORTH_A_HINT = 0.77, 0.9, 0.2
SURE_TO_BLAME, SURE_OF_A_SLIP = 0.55, 0.8
_TELLING_OF_A_SLIP = ("shown", "pair", "quantity said", "record in sentence", "names")
_TELLING_IF_SHORT = ("quantity said", "summary", "row unsaid", "values in field", "outnamed", "pair", "pair: outnamed")
_RARE = 6  # the rarity of a figure of three digits
_MOST_TRIED, _FAR_WORSE = 4, 5
_STALE = 1.5  # a result that was measured again stays within this factor


class Explanation:
    __slots__ = ("kind", "odds", "signs", "tie", "value")

    def __init__(self, kind: Kind, value: float, signs: Signs, tie: Callable[[bool], None]) -> None:
        self.kind, self.value, self.signs = kind, value, signs
        self.tie = tie  # makes the tie, certain or not
        self.odds = exp(min(weight_of(signs), 50))


def weight_of(signs: Signs) -> float:
    return float(sum(map(mul, map(WEIGHTS.get, signs, repeat(0.0)), signs.values())))


def evidence_for(kind: Kind, reason: Evidence) -> tuple[Evidence, ...]:
    return (reason,) if kind == "states" else (reason, "nearly the same digits")


class Judge:
    """Tells how a value could explain one figure."""

    def __init__(self, figure: Figure) -> None:
        self._figure, self._shown = figure, float(figure.number.value)
        self._low, self._high = chance.span(figure)
        self.step = float(figure.number.step)
        self._is_slip = chance.slip_test(figure)
        self._is_rough = figure.relation != "="
        self._rarity, self._digits = min(-log(min(chance.odds(figure), 1)), 12), chance.digits(figure)

    def kind(self, value: float) -> Kind | None:
        if self._low <= value <= self._high:
            return "states"
        if self._is_slip(value):
            return "slip"
        return "stale" if self._shown and 1 / _STALE < value / self._shown < _STALE else None

    def signed(self, kind: Kind, value: float, signs: Signs) -> Signs:
        """Add to the signs for a source what the digits say."""
        if kind == "stale":
            signs["stale"] = 1
            return signs
        signs |= {kind: 1, f"{kind}: rarity": self._rarity, f"{kind}: one digit": self._digits < 2}
        if kind == "states":
            signs |= {"states: exactly": value == self._shown, "states: rough": self._is_rough}
            # The fewer digits a figure has, the more its names must speak for a source.
            if (shortness := (_RARE - self._rarity) / 2) > 0:
                signs |= {f"short: {name}": signs[name] * shortness for name in _TELLING_IF_SHORT if name in signs}
            return signs
        steps = abs(value - self._shown) / self.step
        # Like results lie close together, so a last digit that differs is the weakest sign of a slip.
        signs |= {"slip: last digit": steps < 10, "slip: next value": steps < 1.5 and not self._is_cut_off(value)}
        signs |= {f"slip: {name}": signs[name] for name in _TELLING_OF_A_SLIP if name in signs}
        return signs

    def _is_cut_off(self, value: float) -> bool:
        return slack(self._figure).holds(Decimal(value))


class Verdict(NamedTuple):
    alike: list[Explanation]  # the best of a kind, and those that come to the same
    share: float  # of all the odds

    def tie(self, is_done: Callable[[], bool]) -> None:
        """One of them may be unfit to be a source, as a single run is beside the mean of all."""
        for one in self.alike[:_MOST_TRIED]:
            if not is_done() and one.odds >= self.alike[0].odds / _FAR_WORSE:
                one.tie(True)


UNSUPPORTED = Verdict([], 0.0)


def may_reach(share: float, explanations: Sequence[Explanation], elsewhere: Signs) -> bool:
    """Whether some explanations have a share of the odds while nothing rivals them. Rivals can only lower it."""
    odds = sum(one.odds for one in explanations)
    return odds / (odds + exp(weight_of(elsewhere))) >= share


def weighed(explanations: Sequence[Explanation], elsewhere: Signs, step: float) -> tuple[Verdict, Verdict]:
    """The sources that the figure states, and the best that it is a slip away from. `step` is its last digit's."""
    ranked = sorted(explanations, key=attrgetter("odds"), reverse=True)
    total = exp(weight_of(elsewhere)) + sum(one.odds for one in ranked)

    def best_of(kind: Kind) -> Verdict:
        alike = [one for one in ranked if one.kind == kind]
        alike = [one for one in alike if kind == "states" or abs(one.value - alike[0].value) <= step / 2]
        return Verdict(alike, sum(one.odds for one in alike) / total)

    return best_of("states"), best_of("slip")
