"""Names as bags of words, so that `auc_roc`, `AUC-ROC` and `ROC AUC` meet, and `RF` meets `Random Forest`."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from relcon.figures import words

Weights = dict[str, float]  # how near to a figure each word stands: 1 is its own label

_CLIPPED = 0.75  # what `temp` counts for `temperature`
_OF_A_TERM = 0.3
_SHORTEST_CLIP = 3
_SUFFIXES = ("ization", "ation", "izing", "ized", "ize", "ing", "ion", "al", "ies", "ed", "es", "ly", "s", "e", "y")


@cache
def _token() -> re.Pattern[str]:
    number = r"\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?"
    code = r"(?<![A-Za-z])[A-Za-z]{1,2}\d{1,3}(?![\d.]\d|\d)"  # F1, p95, CS2
    camel = r"[A-Z]+(?![a-zß-ÿ])|[A-ZÀ-Þ]?[a-zß-ÿ]+"
    return re.compile(rf"{code}|{number}|{camel}|[^\W\d_]")


def tokens(text: str) -> list[str]:
    """The pieces of a text as written. A script without spaces gives each pair of neighbouring characters."""
    if "\\" in text:
        text = re.sub(words.TEX_FILLER, " ", text)
    return list(chain.from_iterable(map(_known_pieces, text.split()))) if " " in text else _pieces(text)


def _pieces(text: str) -> list[str]:
    if "++" in text or "#" in text:
        text = re.sub(r"\b([CFcf])(?:(\+\+)|#)", lambda name: name[1] + ("pp" if name[2] else "sharp"), text)
    if text.isascii():
        return _token().findall(text.replace("^", ""))
    found: list[str] = []
    for piece in re.findall(r"[!-˿]+|[^\W\d_!-˿]+", unicodedata.normalize("NFKC", text.replace("^", ""))):
        if piece[0] < "\u0300":
            found += _token().findall(piece)
        elif piece[0] >= "\u3040" and len(piece) > 1:
            found += [piece[index : index + 2] for index in range(len(piece) - 1)]
        else:
            found.append(piece)
    return found


_known_pieces = lru_cache(maxsize=16384)(_pieces)  # a sentence's words are read again for every figure near them


def _stem(word: str) -> str:
    if word.endswith(("ss", "us")):
        return word
    word = word.removesuffix("s") if word.endswith(("ions", "ings", "als")) else word
    if not word.endswith(_SUFFIXES):
        return word
    suffix = next((one for one in _SUFFIXES if word.endswith(one) and len(word) - len(one) > 2 + len(one) // 3), "")
    return word.removesuffix(suffix)


@cache
def _synonyms() -> dict[str, str]:
    lines = map(str.split, words.SYNONYMS.strip().splitlines())
    return {form: line[0] for line in lines for word in line for form in (word, word + "s")}


@lru_cache(maxsize=65536)
def word_of(token: str) -> str:
    """The one spelling of a token, or nothing for a word that names nothing."""
    if token[0].isdigit():
        plain = token.replace(",", "")
        return (plain.rstrip("0").rstrip(".") if "." in plain else plain.lstrip("0")) or "0"
    lower = token.lower()
    if lower in words.FILLER and not token.isupper():
        return ""
    return _synonyms().get(lower) or _stem(lower)


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    return _words_in(tokens(text))


def _words_in(pieces: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(word_of, pieces))))


@cache
def spelt(listed: frozenset[str]) -> frozenset[str]:
    """A word list in the spelling of `word_of`."""
    return frozenset(map(word_of, listed))


class Name(NamedTuple):
    """A key, a heading or a label in the data."""

    words: tuple[str, ...]
    initials: str = ""  # `RF` for Random Forest

    def heard(self, weights: Weights) -> tuple[float, float]:
        """How strongly the words around a figure say this name, and the share of it that they leave unsaid."""
        if self.initials in weights:
            return weights[self.initials], 0.0
        if len(self.words) == 1:
            return (weights[self.words[0]], 0.0) if self.words[0] in weights else (0.0, 1.0)
        if weights.keys().isdisjoint(self.words):
            return 0.0, 1.0 if self.words else 0.0
        said = [weights[word] for word in self.words if word in weights]
        # Further words add less than the first, or a long name would beat a short one that is said in full.
        strongest = max(said)
        return strongest + (sum(said) - strongest) / 2, 1 - len(said) / len(self.words)


@lru_cache(maxsize=65536)
def name_of(text: str, without: frozenset[str] = frozenset()) -> Name:
    if len(text) == 3 and text[:2].isdecimal() and text[2] == "%":
        text = f"p{text[:2]}"  # a percentile
    pieces = tokens(text)
    kept = tuple(word for word in _words_in(pieces) or map(str.lower, pieces) if word not in without)
    if len(kept) > 1 and pieces[0].lower() in ("n", "num", "number"):
        kept = kept[1:]  # `n_samples` is said by "300 samples"
    elif len(kept) > 1 and kept[-1] in ("count", word_of("value")):
        kept = kept[:-1]
    is_phrase = 2 <= len(pieces) <= 4 and all(len(piece) > 2 and piece.isalpha() for piece in pieces)
    return Name(kept, "".join(piece[0] for piece in pieces).upper() if is_phrase else "")


class Vocabulary:
    """The words that the data uses, and which of them a report's words stand for."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = dict.fromkeys(known)  # in a fixed order, which decides ties
        self._longer: dict[str, list[str]] = defaultdict(list)
        for word in self._known:
            if len(word) > _SHORTEST_CLIP and word.isalpha():
                self._longer[word[:_SHORTEST_CLIP]].append(word)
        self._contracted: dict[str, list[tuple[str, str]]] = defaultdict(list)  # `fwd` and `ctl`, by first letter
        for word in self._known:
            if re.fullmatch("[a-z][b-df-hj-np-tv-z]{2,3}", word) and word not in _synonyms():
                self._contracted[word[0]].append((word, ".*".join(word)))
        self._meanings: dict[str, Weights] = {}
        self._learnt: dict[str, Weights] = {}
        self._said = lru_cache(maxsize=65536)(self._say)  # neighbouring figures hear the same words

    def _meaning(self, token: str) -> Weights:
        word = word_of(token)
        if not word:
            return {}
        meant = {word: 1.0}
        if word[0].isdigit():
            meant |= {f"{letter}{word:0>2}": 1.0 for letter in "pq"}  # the 95th percentile
        elif word.isalpha():
            if token.isupper() and len(token) > 1:
                meant[token] = 1.0
            # Where the data has `salary` itself, its `sal` is the stem of another word, such as Sales.
            shortest = _SHORTEST_CLIP + (word in self._known)
            clips = (token[:length].lower() for length in range(shortest, len(token)))
            meant = dict.fromkeys(clips, _CLIPPED) | meant
            if word not in self._known:
                longer = self._longer.get(word[:_SHORTEST_CLIP], ())[:50]
                meant |= {other: _CLIPPED for other in longer if other.startswith(word)}
                shorter = self._contracted.get(word[0], ())[:50] if len(token) > 4 else ()
                meant |= {other: _CLIPPED for other, letters in shorter if re.fullmatch(f"{letters}.?", word)}
            if token.istitle() and (month := words.MONTH_NUMBERS.get(token.lower())):
                meant[month] = 1.0
        return self._learnt.get(word, {}) | {word: weight for word, weight in meant.items() if word in self._known}

    def learn(self, label: str, meant: set[str]) -> None:
        """A table has shown that its label, such as `XGBoost`, stands for some words of the data, such as `xgb`."""
        unsaid = meant - self.weights(label).keys()
        for word in words_of(label):
            if len(word) > 1 and word.isalpha() and word not in self._known:
                # A word that several labels have stands only for what they have in common.
                self._learnt[word] = {one: 1.0 for one in sorted(self._learnt.get(word, unsaid)) if one in meant}
        self._meanings.clear()
        self._said.cache_clear()

    def hear(self, pieces: Sequence[str], weight: float, into: Weights) -> None:
        """Add the data's words that a run of tokens says: plainly, clipped, run together or by initials."""
        for meant in filter(None, map(self._said, pieces, [*pieces[1:], ""], [*pieces[2:], "", ""])):
            for word, closeness in meant:
                if into.get(word, 0) < weight * closeness:
                    into[word] = weight * closeness

    def _say(self, token: str, second: str, third: str) -> list[tuple[str, float]]:
        """What a token says by itself, and together with the two after it."""
        if (meant := self._meanings.get(token)) is None:
            meant = self._meanings[token] = self._meaning(token)
        compounds = [(word, 1.0) for word in _compounds(token, second, third) if word in self._known] if second else []
        if compounds and "mean" in meant:
            return [("mean", _OF_A_TERM), *compounds]  # "average precision" is `ap`, and asks for no average
        return [*meant.items(), *compounds]

    def saying(self, pieces: Sequence[str], meant: set[str]) -> set[int]:
        """The positions of the tokens that say any of some words, alone or together with the next."""
        found = {at for at, token in enumerate(pieces) if not meant.isdisjoint(self._meaning(token))}
        for at, (first, second) in enumerate(pairwise(pieces)):
            found.update(() if meant.isdisjoint(_compounds(first, second, "")) else (at, at + 1))
        return found

    def weights(self, text: str, weight: float = 1.0) -> Weights:
        heard: Weights = {}
        self.hear(tokens(text), weight, heard)
        return heard


def _compounds(first: str, second: str, third: str) -> Iterator[str]:
    if not first[0].isdigit():
        yield word_of(first.lower() + second.lower())
        if _is_weighty(first) and _is_weighty(second):
            yield (first[0] + second[0]).lower()
    else:
        power = "kmg".find(second[0].lower()) + 1  # a size such as 10k or 4 KiB
        if power and first.isdecimal() and len(first) < 5 and second[1:] in ("", "B", "i", "b"):
            yield from (str(int(first) * base**power) for base in (1000, 1024))
    if _is_weighty(second) and _is_weighty(third) and not second[0].isdigit():
        yield (first[0] + second[0] + third[0]).lower()


def _is_weighty(token: str) -> bool:
    return len(token) > 3 and word_of(token) != ""


def merged(*parts: Weights) -> Weights:
    """Each word with its greatest weight."""
    whole: Weights = {}
    for part in parts:
        merge_into(whole, part)
    return whole


def merge_into(whole: Weights, part: Weights) -> None:
    for word, weight in part.items():
        if whole.get(word, 0) < weight:
            whole[word] = weight
