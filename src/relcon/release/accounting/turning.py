"""Whether new data turns a figure against the words around it, so that new digits alone would make a false sentence."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal

from relcon.figures import words
from relcon.figures.records import Figure
from relcon.release.accounting.anchors import currencies

_DIRECTED = (
    r"(?i)\b(?:up|down|r[io]se[ns]?|rising|f[ae]ll(?:s|en|ing)?|gr[eo]w[ns]?|shr[aiu]nk|(?:in|de)creas\w+|drop\w*"
    r"|declin\w+|reduc\w+|improv\w+|gain\w*|los[st]\w*|sav(?:ed|es|ings?)|cut|profits?|deficits?|surplus"
    r"|positive|negative|above|below|ahead|behind|than|more|less|fewer|(?:high|low|fast|slow)er|better|worse)\b"
)
_TIMES = r"(?:[x×]|\\times|times\b|-?fold\b)"
_COMPARATIVE = r"(?i)\W*(?:\w+er|more|less|worse|speed-?up|slow-?down|increase|decrease|reduction|improvement)\b"
_WAY = rf"(?i)\b(?:(?P<up>{'|'.join(words.RISING)})|{'|'.join(words.FALLING)})\b"
_SETS_AGAINST = r"(?i)\b(?:to|from|vs|versus|against|than|compared|over|above|below)\b|→|->"
_RANKS = r"(?i)\b(?:beats?|outperform\w*|exceed\w*|trail\w*|worsen\w*)\b"
_NEIGHBOURS = 2  # "$9 million, up 7% from $8 million" has one figure between the two


def turns(figure: Figure, value: Decimal) -> str | None:
    """What has turned, if anything. In prose with no sign the words may hold it, in any language."""
    old = figure.number.value
    if (value < 0) != (old < 0) and abs(value) >= figure.number.step / 2:
        labels = (figure.cell.row, figure.cell.column) if figure.cell else ()
        shows_sign = figure.cell is not None or old < 0 or figure.text.startswith("+")
        if not shows_sign or re.search(_DIRECTED, " ".join((figure.before, figure.after, *labels))):
            return "its sign has changed"
    times = re.match(_TIMES, figure.after)
    if times and (old - 1) * (value - 1) < 0 and re.match(_COMPARATIVE, figure.after[times.end() :]):
        return "the comparison has turned round"
    return None


def reversals(figures: Sequence[Figure], values: Sequence[Decimal]) -> dict[int, str]:
    """The figures that a sentence sets against each other, and whose new `values` are in the wrong order for it."""
    found: dict[int, str] = {}
    for first, one in enumerate(figures):
        for second, other in enumerate(figures[first + 1 : first + 1 + _NEIGHBOURS], first + 1):
            is_stale = (values[first], values[second]) != (one.number.value, other.number.value)
            if is_stale and _is_reversed(one, other, values[second].compare(values[first])):
                why = f"the new values reverse what the sentence says of {one.text} and {other.text}"
                found |= {first: why, second: why}
    return found


def _is_reversed(one: Figure, other: Figure, order: Decimal) -> bool:
    """`order` is 1 if the later figure is now the greater."""
    between = re.match(rf"(.*?){re.escape(other.text)} ?{re.escape(other.after.lstrip()[:10])}", one.after)
    if not between or one.text not in other.before or _unit(one) != _unit(other):
        return False
    if not re.search(_SETS_AGAINST, between[1]) or re.search(r"(?i)\bby\W*$", one.before):
        return False
    starts, ends = (re.search(r"(?i)\bfrom\b[^\d,;]{0,25}$", figure.before) for figure in (one, other))
    ways = list(re.finditer(_WAY, one.before if starts else other.before))
    if ways and bool(starts) != bool(ends):
        # The word decides, so that a sentence can be reworded first and mended then.
        return order != (1 if bool(ways[-1]["up"]) == bool(starts) else -1)
    is_directed = re.search(_DIRECTED, sentence := f"{one.before} {one.after}") or re.search(_RANKS, sentence)
    return bool(is_directed) and not (starts and ends) and order != other.number.value.compare(one.number.value)


def _unit(figure: Figure) -> tuple[set[str], bool]:
    return currencies(figure.before, figure.after), figure.after.lstrip(" \\").startswith("%")
