"""Whether a comparison's words agree with the data: "A is 2× faster than B" needs B, and A must be the faster."""

from __future__ import annotations

import re
from itertools import permutations

from relcon.figures import words
from relcon.figures.clauses import last_word, own_phrase
from relcon.figures.find import Mention
from relcon.figures.index import Index
from relcon.figures.names import spelt, words_of
from relcon.figures.search import Search

_AGAINST = r"than|over|vs\.?|versus|against|above|below|as|(?:relative|compared) (?:to|with)"
_OTHER = rf"[^\d,;:()]{{0,40}}?\b(?:{_AGAINST}) (?!\w+ as )([^,;:()]{{1,40}})"
_WAY_AFTER = (
    r"\W*(?:[x×%]|times\b|(?:percentage )?points?\b)?\s*(?:as )?"
    r"(?P<way>[a-z-]+)\b ?(?P<what>(?:[\w-]+ ){0,3}?)(?:than|over|as|vs|$|\W|[a-z])"
)
_WAY_BEFORE = r"\b(?P<way>faster|slower)(?P<what>) than (?P<other>[^,;:()]{1,40}) by\D{0,15}$"
_TIMES_THE = r"\W*(?:[x×]|times)\s+the (?P<what>(?:[\w-]+ ){1,3}?)of (?P<other>[^,;:()]{1,40})"
_VERBS = "|".join(sorted(words.BEATING | words.TRAILING))
_BEATS = rf"\b(?P<way>{_VERBS})(?P<what>) (?P<other>[^,;:()]{{1,60}}) by\D{{0,15}}$"
_MOVES = r"\b(?P<way>(?:reduce|lower|increase|raise)s) (?P<what>(?:[\w-]+ ){1,3})by\D{0,15}$"
_MOST_TIMES = 24
_SAME_RATIO = 1.05


def compared_with(mention: Mention, index: Index) -> set[str]:
    """The data's words for the B of "2× faster than B"."""
    earlier = _said_before(mention) or re.match(_TIMES_THE, mention.figure.after)
    said = earlier["other"] if earlier else (found := re.match(_OTHER, mention.figure.after)) and found[1]
    return set(index.vocabulary.weights(re.split(r" (?:and|but|at|on|for|in|with) ", said)[0])) if said else set()


def _said_before(mention: Mention) -> re.Match[str] | None:
    before = mention.figure.before
    return (re.search(_WAY_BEFORE, before) or re.search(_BEATS, before)) if " by" in before[-18:] else None


def _subject(mention: Mention, index: Index) -> set[str]:
    before, said = mention.figure.before, _said_before(mention)
    return set(index.vocabulary.weights(own_phrase(before[: said.start()] if said else before)))


def _way(mention: Mention) -> tuple[str, str]:
    """The comparative, and what it is said of: `less` and `memory`."""
    if multiple := re.match(_TIMES_THE, mention.figure.after):
        return "more" if mention.figure.number.value > 1 else "less", multiple["what"]
    if moved := re.search(_MOVES, mention.figure.before) if " by" in mention.figure.before[-18:] else None:
        return "more" if moved["way"] in words.RISING else "less", moved["what"]
    said = _said_before(mention) or re.match(_WAY_AFTER, mention.figure.after)
    return (said["way"], said["what"]) if said else ("", "")


def way_of_change(mention: Mention) -> int:
    """1 for a rise and -1 for a fall, by its sign or its verb. 0 if neither tells."""
    sign, verb = mention.figure.text[0], last_word(mention.figure.before)
    return -1 if sign in "-−" or verb in words.FALLING else int(sign == "+" or verb in words.RISING)


def belies(mention: Mention, leaves: tuple[int | None, int | None] | None, index: Index) -> bool:
    """Whether a comparison of two leaves is said of other things, or the wrong way round."""
    (way, what), (a, b) = _way(mention), leaves or (None, None)
    is_said = way in words.FASTER | words.SLOWER | words.MORE | words.LESS | words.BEATING | words.TRAILING
    if not is_said or a is None or b is None or min(index.values[a], index.values[b]) < 0:
        return False
    other, first, second = compared_with(mention, index), index.words(a), index.words(b)
    lead = len(other & (first - second)) - len(other & (second - first))
    if not lead and not other & (first | second) and any(one.isalpha() and one in index.groups_called for one in other):
        return True
    if not lead and other:
        subject = _subject(mention, index)
        lead = len(subject & (second - first)) - len(subject & (first - second))
    own, theirs = (b, a) if lead > 0 else (a, b)
    is_more = _says_more(way, what, index.fields[own].unit.kind, first & second) if lead else None
    return is_more is not None and is_more != (index.size(own) > index.size(theirs))


def _says_more(way: str, what: str, kind: str, named: set[str]) -> bool | None:
    """Whether the subject is said to have the larger value. None if the words may be about another quantity."""
    if way in words.FASTER | words.SLOWER:
        is_rate = (
            kind == "rate" or kind.endswith("/s") or (not kind and not named.isdisjoint(("throughput", "speedup")))
        )
        is_time = kind == "time" or (not kind and not spelt(words.DURATIONS | words.SLOWER).isdisjoint(named))
        return (way in words.FASTER) == is_rate if is_rate != is_time else None
    if way in words.BEATING | words.TRAILING:
        return way in words.BEATING if not spelt(words.MERITS).isdisjoint(named) else None
    return way in words.MORE if not what or not named.isdisjoint(words_of(what)) else None


def belies_ratio(search: Search, leaf: int) -> bool:
    """Whether a stored speed-up is said the wrong way round, going by the times behind it or else by its names."""
    mention, index = search.mention, search.index
    way, named = _way(mention)[0], index.words(leaf)
    if way not in words.FASTER | words.SLOWER or named.isdisjoint(spelt(words.RATIOS | words.SLOWER)):
        return False
    other, subject = compared_with(mention, index), _subject(mention, index)
    times = [one for one in search.leaves if index.values[one] > 0 and index.words(one) & (other ^ subject)]
    for a, b in permutations(sorted(times, key=search.score, reverse=True)[:_MOST_TIMES], 2):
        ratio = index.size(a) / index.size(b) / (index.values[leaf] or 1)
        is_told = bool((index.words(a) ^ index.words(b)) & other)
        is_speed = _says_more(way, "", index.fields[a].unit.kind, index.words(a) & index.words(b)) is not None
        if is_told and is_speed and 1 / _SAME_RATIO < ratio < _SAME_RATIO:
            return belies(mention, (a, b), index)
    # A speed-up belongs to its row, or to what its key names before `vs`.
    key, _, base = re.sub(r"(?i)[_ /-](?:vs|versus|over|against|than)[_ .-]", "|", index.fields[leaf].steps).partition(
        "|"
    )
    rows = (name for group in index.groups[leaf].lineage() for name in group.names)
    owner = {*words_of(key), *(word for name in rows for word in name.words)} - spelt(words.RATIOS | words.SLOWER)
    against = set(words_of(base))
    lead = len(subject & owner) + len(other & against) - len(other & owner) - len(subject & against)
    stores_gain, stores_loss = (not named.isdisjoint(spelt(one)) for one in (words.FASTER, words.SLOWER))
    return stores_gain != stores_loss and (way in words.FASTER) != (stores_gain == (lead >= 0))
