"""Whether new data turns a figure against the words around it, so that new digits alone would make a false sentence."""

from __future__ import annotations

import re
from decimal import Decimal

from relcon.figures.records import Figure

_DIRECTED = (
    r"(?i)\b(?:up|down|r[io]se[ns]?|rising|f[ae]ll(?:s|en|ing)?|gr[eo]w[ns]?|shr[aiu]nk|(?:in|de)creas\w+|drop\w*"
    r"|declin\w+|reduc\w+|improv\w+|gain\w*|los[st]\w*|sav(?:ed|es|ings?)|cut|profits?|deficits?|surplus"
    r"|positive|negative|above|below|ahead|behind|than|more|less|fewer|(?:high|low|fast|slow)er|better|worse)\b"
)
_TIMES = r"(?:[x×]|\\times|times\b|-?fold\b)"
_COMPARATIVE = r"(?i)\W*(?:\w+er|more|less|worse|speed-?up|slow-?down|increase|decrease|reduction|improvement)\b"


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
