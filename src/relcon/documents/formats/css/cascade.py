"""The values that a property may have on an element, given every declaration that may apply to it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from relcon.documents.formats.css.properties import (
    INHERITED,
    INITIAL,
    NOT_UNDERSTOOD,
    Declaration,
    longhand,
    validity,
)
from relcon.documents.formats.css.selectors import Specificity
from relcon.documents.formats.css.sheets import BROWSER, Keyframes, Layer, Sheets
from relcon.documents.formats.css.syntax import Token, between_commas, number, tokens, word, written
from relcon.documents.formats.css.truth import (
    ALWAYS,
    NEVER,
    UNKNOWN,
    USUAL,
    Outcomes,
    Truth,
    combined,
    first_that_holds,
    only,
)

_UNDEFINED = "\0"  # no sheet can hold this character
_LONGEST_VALUE = 10_000  # variables can double a value at each step
_PATIENCE = 10  # seconds that a reader waits for an animation to end
_INITIAL = {name: only(value) for name, value in INITIAL.items()}


class Match(NamedTuple):
    """Declarations that may apply to an element."""

    declarations: tuple[Declaration, ...]
    truth: Truth
    layer: Layer
    specificity: Specificity = (0, 0, 0)
    order: int = 0
    is_inline: bool = False

    def rank(self, is_important: bool) -> tuple[object, ...]:
        if not is_important:
            return False, False, self.is_inline, self.layer, self.specificity, self.order
        inverted = tuple(-step for step in self.layer)
        return True, self.layer[0] == BROWSER[0], self.is_inline, inverted, self.specificity, self.order


class _Candidate(NamedTuple):
    declaration: Declaration
    match: Match


class Style:
    """Shared by all elements that have the same parent style and the same matches."""

    def __init__(self, sheets: Sheets, parent: Style | None, matches: Iterable[Match]) -> None:
        self._sheets, self._parent = sheets, parent
        self._candidates: dict[str, list[_Candidate]] = {}
        for match in matches:
            for declaration in match.declarations:
                self._candidates.setdefault(declaration.name, []).append(_Candidate(declaration, match))
        self._outcomes: dict[str, Outcomes[str]] = {}
        self._animations: list[tuple[str, Keyframes]] = []
        self.declared = set(self._candidates)
        # The nearest style that sets each inherited property.
        self._setters: dict[str, Style] = parent._setters if parent else {}
        self._note_setters()
        if "animation-name" in self.declared:
            names = {name for value in self["animation-name"].ever for name in re.findall(r"[\w-]+", value)}
            self._animations = [(name, one) for name in sorted(names) for one in sheets.keyframes.get(name, ())]
            self.declared.update(frame.name for _, one in self._animations for frame in one.frames)
            self._outcomes.clear()
            self._note_setters()

    def _note_setters(self) -> None:
        if inherited := [name for name in self.declared if name in INHERITED or name.startswith("--")]:
            self._setters = self._setters | dict.fromkeys(inherited, self)

    def __getitem__(self, name: str) -> Outcomes[str]:
        if name not in self.declared:
            return self._unset(name)
        if name not in self._outcomes:
            self._outcomes[name] = only(_UNDEFINED if name.startswith("--") else NOT_UNDERSTOOD)  # in a cycle
            outcomes = self._cascaded(name, self._candidates.get(name, []))
            self._outcomes[name] = self._animated(name, outcomes) if self._animations else outcomes
        return self._outcomes[name]

    def _unset(self, name: str) -> Outcomes[str]:
        if name == "font-size":
            return only("1em")
        setter = self._parent._setters.get(name) if self._parent else None
        if setter and self._sheets.registered.get(name, {}).get("inherits") != "false":
            return setter[name]
        return self._initial(name)

    def _initial(self, name: str) -> Outcomes[str]:
        return _INITIAL.get(name) or only(self._sheets.registered.get(name, {}).get("initial-value", _UNDEFINED))

    def _cascaded(self, name: str, candidates: list[_Candidate]) -> Outcomes[str]:
        if len(candidates) > 1:
            candidates = sorted(candidates, key=lambda one: one.match.rank(one.declaration.is_important))
        choices: list[tuple[Truth, int | None]] = []
        for index in reversed(range(len(candidates))):
            declaration, match = candidates[index]
            choices.append((min(match.truth, validity(name, declaration.written_as, declaration.value)), index))

        def value_of(index: int | None) -> Outcomes[str]:
            if index is None:
                return self._unset(name)
            declaration, match = candidates[index]
            keyword = declaration.value.lower()
            if keyword in ("revert", "revert-layer"):
                below = [one for one in candidates[:index] if one.match.layer != match.layer or match.is_inline]
                browsers = [one for one in below if one.match.layer[0] == BROWSER[0]]
                return self._cascaded(name, browsers if keyword == "revert" else below)
            return self._value(declaration)

        return first_that_holds([*choices, (ALWAYS, None)]).replaced(value_of)

    def _value(self, declaration: Declaration) -> Outcomes[str]:
        name = declaration.name

        def resolved(text: str) -> Outcomes[str]:
            if _UNDEFINED in text or validity(name, declaration.written_as, text) == NEVER:
                return only(_UNDEFINED) if name.startswith("--") else self._unset(name)
            value = longhand(name, declaration.written_as, text)
            if value == "inherit" and self._parent and name != "font-size":
                return self._parent[name]
            if value in ("unset", "inherit", "revert", "revert-layer") or not (value or name.startswith("--")):
                return self._unset(name)
            return self._initial(name) if value == "initial" else only(value)

        return self._substituted(declaration.value).replaced(resolved)

    def _substituted(self, value: str) -> Outcomes[str]:
        if "var(" not in value.lower():
            return only(value)

        def variable(name: str, fallback: str) -> Outcomes[str]:
            return self[name].replaced(lambda text: self._substituted(fallback) if text == _UNDEFINED else only(text))

        def joined(*pieces: str) -> str:
            return "".join(pieces).strip() if sum(map(len, pieces)) < _LONGEST_VALUE else NOT_UNDERSTOOD

        pieces = [only(piece) if isinstance(piece, str) else variable(*piece) for piece in _with_variables(value)]
        return combined(joined, *pieces, too_many=NOT_UNDERSTOOD)

    def _animated(self, name: str, still: Outcomes[str]) -> Outcomes[str]:
        """The usual reader sees how a short animation ends. Of any other they may see any frame."""
        frames = [frame for _, one in self._animations for frame in one.frames if frame.name == name]
        if not frames or name.startswith("animation"):
            return still
        passing = frozenset(value for frame in frames for value in self._value(frame).ever) | still.ever
        is_overruled = any(one.declaration.is_important for one in self._candidates.get(name, ()))
        resting: set[str] = set()
        for names in self["animation-name"].usual:
            values = still.usual
            for index, group in enumerate(between_commas(tokens(names))):
                words = {getattr(part, "value", None) for part in group}
                definitions = [one for known, one in self._animations if known in words and one.truth >= UNKNOWN]
                if not any(frame.name == name for one in definitions for frame in one.frames):
                    continue
                stays = self._stays(index)
                if stays not in (NEVER, ALWAYS) or definitions[-1].truth < USUAL or is_overruled:
                    values = passing
                elif stays == ALWAYS and (last := [frame for frame in definitions[-1].last if frame.name == name]):
                    values = self._value(last[-1]).usual
            resting |= values
        return Outcomes(frozenset(resting), passing)

    def _stays(self, index: int) -> Truth:
        """Whether an animation's last frame stays once it has ended. Unknown if it may not end soon, or not there."""

        def setting(name: str) -> Iterator[list[Token]]:
            for value in self[f"animation-{name}"].usual:
                groups = between_commas(tokens(value))
                yield groups[index % len(groups)]

        for name in ("duration", "delay", "iteration-count", "direction", "play-state"):
            for part in (part for group in setting(name) for part in group):
                is_unending = word(part) in ("infinite", "paused", "reverse", "alternate", "alternate-reverse")
                is_repeated = part.type == "number" and part.value not in (1, 2, 3)
                if is_unending or is_repeated or number(part) > _PATIENCE:
                    return UNKNOWN
        if any(
            part.type == "function" and part.lower_name in ("view", "scroll")
            for group in setting("timeline")
            for part in group
        ):
            return UNKNOWN
        fills = {bool({"forwards", "both"} & set(map(word, group))) for group in setting("fill-mode")}
        return UNKNOWN if len(fills) > 1 else ALWAYS if fills.pop() else NEVER


@lru_cache(maxsize=4096)
def _with_variables(value: str) -> tuple[str | tuple[str, str], ...]:
    """A value as pieces of text and of (variable, fallback)."""

    def pieces(parts: Iterable[Token]) -> Iterator[str | tuple[str, str]]:
        for part in parts:
            if part.type == "function" and part.lower_name == "var":
                name, *fallback = between_commas(part.arguments)
                yield written(name), ",".join(map(written, fallback)) if fallback else _UNDEFINED
                yield " "
            elif part.type in ("function", "() block"):
                yield getattr(part, "name", "") + "("
                yield from pieces(part.arguments if part.type == "function" else part.content)
                yield ")"
            else:
                yield part.serialize() + " "

    return tuple(pieces(tokens(value)))
