"""Whether the words of a figure name another value better than the one that it equals."""

from __future__ import annotations

from typing import NamedTuple

from relcon.figures.search import FULLY, OUTNAMED_BY_KIN, PARTLY, Candidate
from relcon.figures.signs import Setting

_OUTNAMED = 0.9  # by how much a rival of another field must score higher
# How near the words that tell a rival apart must stand: in the sentence, and nearer than the other leaf's.
SAID, _NEARER, _PLAINLY_NEARER, _IN_LABEL = 0.45, 0.2, 0.6, 0.85


class Rivalry(NamedTuple):
    lead: float = 0  # how much nearer the rival's words stand
    is_kin: bool = False  # it is the same quantity of another thing
    is_decisive: bool = False


def rivalry(setting: Setting, hit: Candidate) -> Rivalry:
    search, index = setting.search, setting.search.index
    own_field = index.fields[hit.leaf]
    for rival in search.named:
        lead = rival.score - hit.score
        if lead <= OUTNAMED_BY_KIN / 2:
            break
        field = index.fields[rival.leaf]
        is_lesser = field.aggregate and not field.is_tabled and not own_field.aggregate
        if rival.fits or field.is_key or is_lesser or setting.is_taken(rival.leaf):
            continue
        theirs, own = search.apart(rival.leaf, hit.leaf)
        if theirs < max(SAID, own + _NEARER):
            continue
        if index.are_kin(rival.leaf, hit.leaf):
            # In "A took 9 s and B took 5 s" with the times exchanged, each has the name of the other's label.
            is_anothers = theirs >= _IN_LABEL and setting.is_in_another_label(hit.leaf, rival.leaf)
            return Rivalry(theirs - own, True, is_anothers or theirs - own >= _PLAINLY_NEARER)
        if lead <= OUTNAMED_BY_KIN:
            continue
        if own_field.aggregate and own_field.steps == field.steps:
            return Rivalry(theirs - own, False, theirs - own >= _PLAINLY_NEARER and search.is_like_in_size(rival))
        if search.quantity(rival.leaf) >= max(FULLY, search.quantity(hit.leaf) + PARTLY):
            is_beside, is_like = index.groups[rival.leaf] is index.groups[hit.leaf], search.is_like_in_size(rival)
            if (is_beside and (is_like or own > 0)) or (is_like and lead > _OUTNAMED):
                return Rivalry(theirs - own, False, is_like and theirs - own >= _PLAINLY_NEARER)
    return Rivalry()
