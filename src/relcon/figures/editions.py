"""Which of several files with the same fields is the latest, by the dates and the words in their paths."""

from __future__ import annotations

import re

from relcon.figures import words
from relcon.figures.context import says
from relcon.figures.index import Index
from relcon.figures.names import spelt, words_of

_MOST_COMPARED = 500
_DAY = r"(?<!\d)(20\d\d)[-_]?([01]\d)[-_]?([0-3]\d)(?:[-_T]?(\d\d)[-_:]?(\d\d))?"


def _age(path: str) -> tuple[int, tuple[str, ...]] | None:
    """A key that sorts the latest last, if the path tells."""
    stage = says(path, words.LATEST) - says(path, words.EARLIER)
    day = re.search(_DAY, path)
    return (stage, day.groups("") if day else ()) if stage or day else None


class Editions:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._ages = {root.path: age for root in index.children[None] if (age := _age(root.path))}

    def is_another(self, label: str, leaf: int) -> bool:
        """Whether a label asks for the latest edition of a value and the leaf is an earlier one, or the reverse."""
        index = self._index
        path = index.groups[leaf].path
        if path not in self._ages or (is_latest := says(label, words.LATEST)) == says(label, words.EARLIER):
            return False
        stage = words.LATEST if is_latest else words.EARLIER
        if not spelt(stage).isdisjoint(index.words(leaf)):
            return False  # such as `final_loss`, which every run has
        others, own = self._others(leaf), self._ages[path]
        return bool(others) and (own < max(others) if is_latest else own > max(others))

    def is_superseded(self, leaf: int) -> bool:
        age = self._ages.get(self._index.groups[leaf].path)
        return age is not None and (age[0] < 0 or age < max(self._others(leaf), default=age))

    def _others(self, leaf: int) -> list[tuple[int, tuple[str, ...]]]:
        """The ages of the editions in which it has another value."""
        index, path = self._index, self._index.groups[leaf].path
        place, kind = index.groups[leaf].address.removeprefix(path), _kind(path)
        return [
            self._ages[group.path]
            for other in index.leaves_in[index.fields[leaf]][:_MOST_COMPARED]
            if (group := index.groups[other]).path in self._ages and index.values[other] != index.values[leaf]
            if _kind(group.path) == kind and group.address.removeprefix(group.path) == place
        ]


def _kind(path: str) -> set[str]:
    """The words of a path that are the same in every edition."""
    return {word for word in words_of(path) if word.isalpha()} - spelt(words.LATEST | words.EARLIER) - {"t"}
