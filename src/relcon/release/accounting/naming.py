"""Whether the sentence of a figure still speaks of what its pin reads, going by the names in the data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from relcon.figures.addresses import ALL, split, unescaped
from relcon.figures.arithmetic import addresses
from relcon.figures.clauses import closing_phrase, own_phrase
from relcon.figures.names import words_of
from relcon.figures.records import Expression, Figure, Tie
from relcon.figures.sources import Sources


class _Choice(NamedTuple):
    """A place where an address picks one name among others: a key, or the text of a `field` in a row."""

    path: str
    steps: tuple[str, ...]  # those that lead to it
    field: str | None
    name: str
    is_last: bool


def _choices(expression: Expression) -> Iterator[_Choice]:
    for path, steps in map(split, dict.fromkeys(addresses(expression))):
        for at, step in enumerate(steps):
            for condition in step.split("&") if step != ALL else ():
                field, selects, name = map(unescaped, condition.rpartition("="))
                yield _Choice(path, tuple(steps[:at]), field if selects else None, name, at == len(steps) - 1)


class Names:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._by_word: dict[tuple[str, tuple[str, ...], str | None], dict[str, list[str]]] = {}

    def _others(self, choice: _Choice, said: set[str]) -> list[str]:
        """The names that might have been picked there, and of which a word is said."""
        if (key := (choice.path, choice.steps, choice.field)) not in self._by_word:
            index = self._by_word[key] = {}
            for name in self._sources.names_at(*key):
                # A word that all share, as in `run 1` to `run 9999`, would make each lookup a pass over them.
                if words := words_of(name):
                    index.setdefault(min(words, key=lambda word: len(index.get(word, ()))), []).append(name)
        return sorted(name for word in said for name in self._by_word[key].get(word, ()))

    def _rivals(self, figure: Figure, source: Expression, proposed: Tie | None) -> Iterator[tuple[str, str]]:
        """Each name that the figure is given in place of one of its source's, and that one."""
        choices = list(_choices(source))
        used = {choice.name for choice in choices}
        closing = closing_phrase(figure.after)
        phrase, leading, sentence = (
            set(words_of(f"{before} ; {after}"))
            for before, after in (
                (own_phrase(figure.before), closing),
                (figure.before, closing),
                (figure.before, figure.after),
            )
        )
        seen = list(_choices(proposed.expression)) if proposed else []
        for choice in choices:
            own = set(words_of(choice.name))
            backed = [one.name for one in seen if (one.field, one.is_last) == (choice.field, choice.is_last)]
            # The name of a quantity, or a number, stands in a sentence for many reasons. That of a row does not.
            others = [] if choice.is_last else self._others(choice, leading)
            plain = [one for one in others if leading.issuperset(words_of(one)) and any(map(str.isalpha, one))]
            for name in (name for name in (*backed, *plain) if name not in used):
                theirs = set(words_of(name))
                is_replaced = (theirs - own) & leading and not (own - theirs) & sentence
                # The source's name may still be there, but in the phrase of another figure.
                is_displaced = (theirs - own) & phrase and not (own - theirs) & phrase
                if is_replaced or (is_displaced and proposed and proposed.certain and name in backed):
                    yield name, choice.name

    def mismatch(self, figure: Figure, source: Expression, proposed: Tie | None, quoted: str) -> str | None:
        """What the figure is said of instead. A name that the entry itself has `quoted` is the author's word."""
        if figure.cell or (proposed and proposed.certain and proposed.expression == source):
            return None
        said, known = set(words_of(f"{figure.before} ; {figure.after}")), set(words_of(quoted))
        for name, own in self._rivals(figure, source, proposed):
            if not known >= said.intersection(words_of(name)).difference(words_of(own)):
                return f"is said of `{name}`, and the source is that of `{own}`"
        return None

    def telling(self, figure: Figure, source: Expression) -> set[str]:
        """The words that a new entry quotes if the sentence has them, so that it notices when they change."""
        names = [choice.name for choice in _choices(source)] + [name for name, _ in self._rivals(figure, source, None)]
        return {word for name in names for word in words_of(name)}
