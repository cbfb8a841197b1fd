"""What a figure's own words say against a source that gives its digits, whichever stage proposed that."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isclose

from relcon.figures import words
from relcon.figures.clauses import closing_phrase, last_word, own_phrase
from relcon.figures.context import pair_of, says
from relcon.figures.editions import Editions
from relcon.figures.find import Mention
from relcon.figures.index import Field, Index
from relcon.figures.names import spelt, tokens, word_of, words_of

_CODE = r"[pq]\d\d?"  # a percentile or a quarter
_MOST_COUNTERPARTS = 40


class Objections:
    def __init__(self, index: Index) -> None:
        self._index = index
        self.editions = Editions(index)

    def speaks_against(self, mention: Mention, leaf: int) -> bool:
        """Whether a figure that equals a leaf is plainly called something else."""
        labels = (mention.heading, mention.row_label) if mention.is_value_cell else (own_phrase(mention.figure.before),)
        if any(self.editions.is_another(label, leaf) or self._is_variant(label, leaf) for label in labels):
            return True
        if self._is_in_another_currency(mention, leaf) or self._goes_the_other_way(mention, labels[0], leaf):
            return True
        if self.names_a_counterpart(mention, [leaf]):
            return True
        if mention.is_value_cell:
            return False
        tests = self._is_aim, self._is_only_aimed_at, self._names_another_field
        return any(test(mention, labels[0], leaf) for test in tests)

    def _is_in_another_currency(self, mention: Mention, leaf: int) -> bool:
        shown = words.CURRENCIES.get(mention.figure.number.unit or "")
        stored = shown and self._index.words(leaf).intersection(words.CURRENCIES.values())
        return bool(stored) and shown not in (stored or ())

    def _goes_the_other_way(self, mention: Mention, phrase: str, leaf: int) -> bool:
        """A growth of 7% is not stated by "fell 7%", nor a profit of 60 by "a loss of $60" or by `(60)`."""
        if self._index.values[leaf] <= 0 or spelt(words.CHANGES).isdisjoint(self._index.fields[leaf].name.words):
            return False
        if mention.figure.number.is_bracketed:
            return (
                mention.is_value_cell
                and not mention.previous
                and spelt(words.SPREAD).isdisjoint(self._index.words(leaf))
            )
        return mention.figure.text[0].isdigit() and last_word(phrase) in words.FALLING | words.LOSSES

    def _is_only_aimed_at(self, mention: Mention, phrase: str, leaf: int) -> bool:
        """Where the data has `accuracy` and `accuracy_target`, a figure that is called no target is the first."""
        index = self._index
        name = index.fields[leaf].name.words
        plain = tuple(word for word in name if word not in spelt(words.AIMS))
        around = " ".join(
            (mention.figure.before, mention.figure.after, mention.passage.lead, *mention.passage.headings)
        )
        if plain in (name, ()) or says(around, words.AIMS | words.UNREALISED | words.LIMITING | words.DOUBT):
            return False
        return plain[-1] in index.vocabulary.weights(phrase) and any(
            field.name.words == plain for field in index.fields_called[plain[-1]]
        )

    def _names_another_field(self, mention: Mention, phrase: str, leaf: int) -> bool:
        """Whether "X was 12" has a source that its sentence never names, although the data holds an X."""
        index = self._index
        if not phrase.endswith((" is", " was", " are", " were")) or not (said := words_of(phrase)):
            return False
        fields = (one for one in index.fields_called.get(said[-1], ()) if not one.aggregate and not one.is_key)
        if not any(one.name.words[:1] == said[-1:] and not one.is_nameless for one in fields):
            return False
        heard = index.vocabulary.weights(f"{mention.figure.before} {mention.figure.after}")
        return index.words(leaf).isdisjoint(heard) and index.fields[leaf].name.initials not in heard

    def _is_variant(self, label: str, leaf: int) -> bool:
        """A `trimmed mean` is no mean. A stored value may be one without saying so, unless the data has the word."""
        index = self._index
        return says(label, words.VARIANTS) and any(
            word.lower() in words.VARIANTS
            and word_of(then) in index.words(leaf)
            and index.words(leaf).isdisjoint(heard := {word_of(word), *index.vocabulary.weights(word)})
            and (index.fields[leaf].aggregate != "" or not heard.isdisjoint(index.fields_called))
            for word, then in pairwise(tokens(label))
        )

    def _is_aim(self, mention: Mention, phrase: str, leaf: int) -> bool:
        """A result that meets its target is not where the target comes from. A policy's value may be."""
        after = mention.figure.after[:30]
        if not says(phrase, words.AIMS) and not says(after, words.AIMS):
            return False
        index, aim = self._index, "|".join(sorted(words.AIMS))
        named = index.words(leaf) | set(words_of(index.groups[leaf].address))
        if not index.groups[leaf].path or not named.isdisjoint(spelt(words.AIMS | words.PREDICTED | words.LIMITING)):
            return False
        if called := re.search(rf"(?i)\b(?:{aim})\b(?!-)([^\d]*)$", phrase):
            return named.issuperset(word for word in words_of(called[1]) if word.isalpha())
        return re.match(rf"(?i)(?:%|[^\W\d]+(?:/\w+)?)? ?(?:{aim})\b(?!-)", after) is not None

    def names_a_counterpart(self, mention: Mention, leaves: Sequence[int]) -> bool:
        """Whether a figure says `test` and not `train`, its source has `train`, and the data has both."""
        index, (first, last) = self._index, pair_of(mention)
        phrase = mention.heading or f"{own_phrase(first.figure.before)} {closing_phrase(last.figure.after)}"
        if mention.joint == "±" or "respectively" in mention.figure.after:
            return False
        own = set[str]().union(*map(index.words, leaves))
        if not (foreign := {word for word in words_of(phrase) if len(word) > 1 and not word[0].isdigit()} - own):
            return False
        unsaid = own - index.vocabulary.weights(phrase).keys()
        codes = [{word[0] for word in some if re.fullmatch(_CODE, word)} for some in (foreign, unsaid, own - unsaid)]
        if codes[0] & codes[1] - codes[2]:
            return True
        return any(
            (theirs := index.words(other) - index.words(leaf))
            and theirs <= foreign
            and (mine := index.words(leaf) - index.words(other))
            and mine <= unsaid
            for leaf in leaves
            for other in self._counterparts(leaf, foreign, with_rows=not mention.table)
        )

    def _counterparts(self, leaf: int, said: set[str], with_rows: bool) -> Iterator[int]:
        """The leaves with another value, in its record or of its field, that one of some words names."""
        index = self._index
        group, field = index.groups[leaf], index.fields[leaf]
        for word in said:
            fields = (one for one in index.fields_called.get(word, ())[:_MOST_COUNTERPARTS] if _are_twins(one, field))
            rows = (one for one in index.groups_called.get(word, ())[:_MOST_COUNTERPARTS] if one.shape == group.shape)
            beside = [index.leaf_of(group, one) for one in fields]
            beside += [index.leaf_of(one, field) for one in rows if with_rows and one.parent is group.parent]
            yield from (one for one in beside if one is not None and not isclose(index.size(one), index.size(leaf)))


def _are_twins(one: Field, other: Field) -> bool:
    """Such as `train_examples` and `test_examples`."""
    is_alike = one.aggregate == other.aggregate and one.unit.kind == other.unit.kind
    return is_alike and not set(one.name.words).isdisjoint(other.name.words)
