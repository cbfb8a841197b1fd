"""Account for the words that govern a figure, and see which of them its source leaves unexplained.

A forecast, a subgroup or another study lies close to the measured value by its nature, and no list can hold the
ways to say so. So it is the harmless words that must be known: a word is explained if it is one of the source's names,
if it says nothing of what was measured, or if the document also uses it for a figure that agrees with the data.
Any other word may set the figure apart from the source, unless its place in the clause shows that it does not.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from typing import Literal, NamedTuple

from relcon.figures import chance, words
from relcon.figures.arithmetic import addresses
from relcon.figures.clauses import FIGURE, Clause
from relcon.figures.context import pair_of, says
from relcon.figures.find import Mention
from relcon.figures.index import Index
from relcon.figures.names import spelt, tokens, word_of, words_of
from relcon.figures.records import Expression
from relcon.figures.scales import unit_of

# What sets a figure apart from a source: any unexplained word if the source is new to the document; only a condition
# if the document speaks of it or of its record; only a forecast or another study if the slip is all but sure.
Footing = Literal["new", "known", "sure"]

_MOST_VOUCHING = 400  # traced figures of one document whose words are looked at
_MOST_NAMESAKES = 20


class Account(NamedTuple):
    """The words of a figure's clause that its source does not explain."""

    loose: list[str]  # a verb, its object, or the noun that a name belongs to: small `payloads`
    qualifiers: list[str]  # any other
    conditions: list[str]  # those that narrow it for sure: in a phrase such as `on a phone`, or before a name
    modified: set[str]  # the words that a qualifier stands just before, as in `recycled purity`


@cache
def _idle() -> frozenset[str]:
    listed = words.LINKING | words.AUXILIARIES | words.DETERMINERS | words.PREPOSITIONS
    return spelt(listed) | {"", *words_of(" ".join(words.RELATIONS.values()))}


class Wording:
    def __init__(self, index: Index, agrees: Callable[[Mention], bool]) -> None:
        self._index = index
        self._agrees = agrees
        self._vouched: dict[str, Counter[str]] = defaultdict(Counter)  # by document
        self._unread: dict[str, list[Mention]] = defaultdict(list)

    def heed(self, mention: Mention) -> None:
        """Note a figure that agrees with the data: the words around it are shown to set nothing apart."""
        if len(unread := self._unread[mention.figure.path]) < _MOST_VOUCHING:
            unread.append(mention)

    def _vouched_in(self, path: str) -> Counter[str]:
        unread = self._unread.pop(path, ())
        labels = {text for one in unread for text in (one.heading, one.row_label, one.passage.lead)}
        titles = {text for one in unread for text in (*one.passage.headings, one.table.caption if one.table else "")}
        self._vouched[path].update(word for text in labels | titles for word in words_of(text))
        for one in unread:
            self._vouched[path].update(() if one.is_value_cell else set(map(word_of, self._clause(one).said)))
        return self._vouched[path]

    def _clause(self, mention: Mention) -> Clause:
        """What stands before an earlier result that is traced has been accounted for with that."""
        first, last = pair_of(mention)
        other = first.previous
        while other and not (self._agrees(other) and (other.unit == mention.unit or chance.digits(other.figure) > 2)):
            other = other.previous
        return Clause(first.figure.before, last.figure.after, other.figure.text if other else "")

    def _names(self, base: Expression, leaf: int | None) -> set[str]:
        named = {word for address in addresses(base) for word in words_of(address)}
        if leaf is None:
            return named | spelt(words.COMPARING | words.SPEED | words.ADDING | words.PARTS)
        index = self._index
        names = (index.fields[leaf].name, *(name for one in index.groups[leaf].lineage() for name in one.names))
        return named | index.words(leaf) | {name.initials for name in names if name.initials}

    def account(self, mention: Mention, base: Expression, leaf: int | None) -> Account:
        clause, named = self._clause(mention), self._names(base, leaf)
        naming = self._index.vocabulary.saying(clause.said, named)
        known = _idle() | named | set(words_of(" ".join(mention.passage.headings[:1])))  # the title is about it all
        if named.isdisjoint(spelt(words.OTHER_SPLITS)):
            known |= spelt(words.AS_EVALUATED)
        if named.isdisjoint(spelt(words.STATISTICS) - {"mean", "total"}):
            known |= {"mean", "total"}
        if not named.isdisjoint(spelt(words.PREDICTED)):
            known |= spelt(words.UNREALISED)  # data of plans may be spoken of in any such word
        known |= spelt(words.KINDS.get(mention.unit.kind, frozenset()))
        beside = (one for one in (mention.previous, mention.next) if one and self._agrees(one))
        known |= {word for one in beside for word in words_of(one.figure.text)}
        vouched, by_itself = self._vouched_in(mention.figure.path), self._agrees(mention)

        def is_explained(token: str) -> bool:
            word = word_of(token) if token not in (FIGURE, ",") else ""
            if token.lower() in words.ELSEWHERE:
                return word in known - _idle()
            is_idle = (
                word in known
                or token.lower() in words.PRAISE
                or unit_of(token)
                or token.endswith("ly")
                or (len(token) == 1 and token.isalpha())
            )
            return bool(is_idle) or (vouched[word] > by_itself and not self._tells_apart(word, leaf))

        explained = [at in naming or is_explained(token) for at, token in enumerate(clause.said)]
        found = Account([], [], [], set())
        for at in clause.governing(explained):
            token = clause.said[at]
            if token.lower() not in words.ELSEWHERE and clause.is_loose(at, explained, naming):
                found.loose.append(token)
            else:
                found.qualifiers.append(token)
                if token.lower() in words.ELSEWHERE or clause.is_condition(at) or at + 1 in naming:
                    found.conditions.append(token)
                found.modified.update(words_of(clause.said[at + 1]) if at + 1 in naming and token.isalpha() else ())
        return found

    def modifies(self, mention: Mention, leaf: int) -> bool:
        """Whether a word that nothing explains stands before the name of what a leaf measures."""
        modified = self.account(mention, self._index.expression(leaf), leaf).modified
        return not modified.isdisjoint(self._index.fields[leaf].name.words)

    def _tells_apart(self, word: str, leaf: int | None) -> bool:
        """Whether a word names another row of the leaf's file, or another field that shares a word with its own."""
        if leaf is None:
            return False
        index = self._index
        path, own = index.groups[leaf].path, set(index.fields[leaf].name.words)
        rows = index.groups_called.get(word, ())[:_MOST_NAMESAKES]
        fields = index.fields_called.get(word, ())[:_MOST_NAMESAKES]
        return any(row.path == path and any(word in name.words for name in row.names) for row in rows) or any(
            word in field.name.words and not own.isdisjoint(field.name.words) for field in fields
        )

    def may_blame(self, mention: Mention, base: Expression, leaf: int | None, footing: Footing) -> bool:
        """Whether a figure that differs from a source can be about nothing else."""
        named = self._names(base, leaf)
        # A title that speaks of plans may well stand over results too, so only a section's heading counts.
        over_it = " ".join([*mention.passage.headings[1:][-1:], mention.passage.lead, mention.heading])
        labels = (over_it, words.PLANS), (mention.row_label, words.PLANS | words.CITED)
        if named.isdisjoint(spelt(words.PREDICTED)) and any(_adds(text, listed, named) for text, listed in labels):
            return False
        if mention.is_value_cell or (mention.joint == "±" and mention.previous and self._agrees(mention.previous)):
            return True
        found = self.account(mention, base, leaf)
        if footing == "sure":
            return words.ELSEWHERE.isdisjoint(map(str.lower, found.conditions))
        return not (found.conditions if footing == "known" else found.qualifiers)


def _adds(text: str, listed: frozenset[str], named: set[str]) -> bool:
    return says(text, listed) and any(one.lower() in listed and word_of(one) not in named for one in tokens(text))
