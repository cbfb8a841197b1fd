"""Whether the words of a figure name another value better than the one that it equals."""

from __future__ import annotations

from typing import NamedTuple

from relcon.figures.search import FULLY, OUTNAMED_BY_KIN, PARTLY, Candidate
from relcon.figures.surroundings import Surroundings

_OUTNAMED = 0.9  # by how much a rival of another field must score higher
# How near the words that tell a rival apart must stand: in the sentence, and nearer than the other leaf's.
SAID, _NEARER, _PLAINLY_NEARER, _IN_LABEL = 0.45, 0.2, 0.6, 0.85


class Rivalry(NamedTuple):
    lead: float = 0  # how much nearer the rival's words stand
    is_kin: bool = False  # it is the same quantity of another thing
    is_decisive: bool = False


def rivalry(setting: Surroundings, hit: Candidate) -> Rivalry:
    search, index = setting.search, setting.search.index
    own_field, own_group = index.fields[hit.leaf], index.groups[hit.leaf]
    better_said = max(FULLY, search.quantity(hit.leaf) + PARTLY)
    for rival in search.named:
        lead = rival.score - hit.score
        if lead <= OUTNAMED_BY_KIN / 2:
            break
        field = index.fields[rival.leaf]
        is_lesser = field.aggregate and not field.is_tabled and not own_field.aggregate
        if rival.fits or field.is_key or is_lesser:
            continue
        is_kin = index.are_kin(rival.leaf, hit.leaf)
        if not is_kin and lead <= OUTNAMED_BY_KIN:
            continue
        is_of_its_column = own_field.aggregate and own_field.steps == field.steps
        is_beside, is_like = index.groups[rival.leaf] is own_group, search.is_like_in_size(rival)
        is_near = is_beside or (is_like and lead > _OUTNAMED)
        if not (is_kin or is_of_its_column or (is_near and search.quantity(rival.leaf) >= better_said)):
            continue
        theirs, own = search.apart(rival.leaf, hit.leaf)
        if theirs < max(SAID, own + _NEARER) or setting.is_taken(rival.leaf):
            continue
        is_plain = theirs - own >= _PLAINLY_NEARER
        if is_kin:
            # In "A took 9 s and B took 5 s" with the times exchanged, each has the name of the other's label.
            is_anothers = theirs >= _IN_LABEL and setting.is_in_another_label(hit.leaf, rival.leaf)
            return Rivalry(theirs - own, True, is_anothers or is_plain)
        if is_of_its_column or is_like or own > 0:
            return Rivalry(theirs - own, False, is_like and is_plain)
    return Rivalry()
