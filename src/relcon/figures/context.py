"""The words around a figure, each weighted by how near it stands."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import NamedTuple

from relcon.figures import words
from relcon.figures.find import Mention
from relcon.figures.grids import ShownTable
from relcon.figures.names import Vocabulary, Weights, merge_into, merged, spelt, tokens

_LABEL_TOKENS = 6
_CLAUSE, _SENTENCE, _LATER, _LEAD, _BACKGROUND = 0.7, 0.5, 0.4, 0.5, 0.3
_AFTER_ANOTHER, _BEFORE_ANOTHER = 0.85, 0.7  # for words between two figures, which may belong to either
_REACH = 400  # characters of a paragraph that count, on each side


class Label(NamedTuple):
    """The text that belongs to a figure, or to the pair that it is part of."""

    before: str
    after: str
    is_before_shared: bool  # whether `before` runs straight on from the previous figure
    is_after_shared: bool


@cache
def _phrase_end() -> re.Pattern[str]:
    return re.compile(rf"[,;:()\[\]，；、（）\n—]|\.(?:\s|$)|。|\b(?:{'|'.join(sorted(words.CONJUNCTIONS))})\b")


@cache
def _next_phrase() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(sorted(words.NEXT_PHRASE))})\b")


def pair_of(mention: Mention) -> tuple[Mention, Mention]:
    first = mention.previous if mention.joint and mention.previous else mention
    return first, mention.next if mention.next and mention.next.joint else mention


def label_of(mention: Mention, text: str) -> Label:
    first, last = pair_of(mention)
    start = max(first.previous.stop if first.previous else first.sentence[0], first.figure.start - _REACH)
    before = text[start : first.figure.start]
    is_shared = first.previous is not None
    if is_shared and (end := _phrase_end().search(before) or _next_phrase().search(before)):
        before, is_shared = before[end.end() :], False  # up to here it was about the previous figure
    after = text[last.end : min(last.next.figure.start if last.next else last.sentence[1], last.stop + _REACH)]
    end = _phrase_end().search(after) or (_next_phrase().search(after) if last.next else None)
    if end and end[0] in "(（" and (aside := re.compile(r"[^\d()（）]{1,30}[)）]").match(after, end.end())):
        return Label(before, after[: aside.end()], is_shared, False)  # 0.91 (test set)
    return Label(before, after[: end.start()] if end else after, is_shared, end is None and last.next is not None)


class Contexts:
    """Weights for the figures of one document."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text = text
        self._vocabulary = vocabulary
        self._heard: dict[tuple[str, float], Weights] = {}
        self._last_background: tuple[tuple[int, int], Weights] = (0, 0), {}

    def weights(self, text: str, weight: float = 1.0) -> Weights:
        if (text, weight) not in self._heard:
            self._heard[text, weight] = self._vocabulary.weights(text, weight)
        return self._heard[text, weight]

    def learn(self, label: str, meant: set[str]) -> None:
        self._vocabulary.learn(label, meant)
        self._heard.clear()
        self._last_background = (0, 0), {}

    def row(self, table: ShownTable, row: int) -> Weights:
        """Its labels, and the word that makes `3` the third run."""
        corner = self.weights(" ".join(table.headings[:3]), _BACKGROUND)
        runs = {word: weight for word, weight in corner.items() if word in spelt(words.REPEAT_COLUMNS)}
        return merged(runs, *map(self.weights, table.row_labels[row]))

    def column(self, table: ShownTable, column: int) -> Weights:
        return self.weights(table.headings[column])

    def of(self, mention: Mention) -> Weights:
        parts = [self.weights(re.sub(r"^\d+\.[\d.]* ", "", title), _BACKGROUND) for title in mention.passage.headings]
        if table := mention.table:
            parts += [self.weights(table.caption, _BACKGROUND), self.weights(table.headings[0], _BACKGROUND)]
            parts += [self.row(table, mention.at[0]), self.column(table, mention.at[1])]
        else:
            parts.append(self.weights(mention.passage.lead, _LEAD))
        heard = merged(*parts)
        self._add_sentence(mention, heard)
        if mention.joint == "±":
            heard = {word: weight for word, weight in heard.items() if word not in words.CENTRE}
            heard |= dict.fromkeys(sorted(spelt(words.SPREAD)), 1.0)
        elif mention.next and mention.next.joint == "±":
            heard = {word: weight for word, weight in heard.items() if word != "std"}
            heard.setdefault("mean", _SENTENCE)
        elif pair_of(mention)[1].joint == "range":
            heard = merged(heard, dict.fromkeys(("max", "upper") if mention.joint else ("min", "lower"), _BACKGROUND))
        if not mention.table and says(label_of(mention, self.text).before, words.EXTREMES):
            merge_into(heard, dict.fromkeys(("min", "max"), _SENTENCE))
        merge_into(heard, self.weights(words.MEASURED_IN.get(mention.unit.kind, ""), _CLAUSE))
        merge_into(heard, self.weights(words.CURRENCIES.get(mention.figure.number.unit or "", ""), _CLAUSE))
        if mention.unit.kind == "multiple":
            heard = merged(heard, self.weights("speedup", 1.0), self.weights("ratio relative factor", _CLAUSE))
        if mention.unit.kind in ("multiple", "percent") and near(mention, words.SPEED, 20):
            heard = merged(heard, dict.fromkeys(("time", "throughput"), _CLAUSE))
        return heard

    def _background(self, start: int, end: int) -> Weights:
        """The text before a sentence, which all its figures share."""
        if self._last_background[0] != (start, end):
            self._last_background = (start, end), self._vocabulary.weights(self.text[start:end], _BACKGROUND)
        return self._last_background[1]

    def _add_sentence(self, mention: Mention, heard: Weights) -> None:
        text, hear, start = self.text, self._vocabulary.hear, mention.figure.start
        first, last = mention.sentence
        if not mention.table:
            merge_into(heard, self._background(max(mention.passage.start, first - _REACH), first))
        earlier = text[max(first, start - _REACH) : start]
        clause = re.split(r"[;；]|\b(?:while|whereas|but|versus|vs|against|compared|während)\b", earlier)[-1]
        said = tokens(earlier)
        hear(said, _SENTENCE if clause == earlier else _LATER, heard)
        hear((said if clause == earlier else tokens(clause))[-3 * _LABEL_TOKENS :], _CLAUSE, heard)
        hear(tokens(text[mention.end : min(last, start + _REACH)]), _LATER, heard)
        label = label_of(mention, text)
        hear(tokens(label.before)[-_LABEL_TOKENS:], _AFTER_ANOTHER if label.is_before_shared else 1.0, heard)
        hear(tokens(label.after)[:_LABEL_TOKENS], _BEFORE_ANOTHER if label.is_after_shared else 1.0, heard)


@lru_cache(maxsize=2048)
def _lower_tokens(text: str) -> frozenset[str]:
    return frozenset(map(str.lower, tokens(text)))


def says(text: str, listed: frozenset[str]) -> bool:
    return not listed.isdisjoint(_lower_tokens(text))


def near(mention: Mention, listed: frozenset[str], reach: int = 60) -> bool:
    """Whether a listed word stands close to a figure, or heads its row or column."""
    around = f"{mention.figure.before[-reach:]} {mention.figure.after[:reach]}"
    return says(f"{around} {mention.heading} {mention.row_label}", listed)
