"""Figures that follow from other figures of their sentence or paragraph."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import permutations

from relcon.figures import chance, formulas, words
from relcon.figures.context import near, pair_of, says
from relcon.figures.direction import belies
from relcon.figures.find import Mention
from relcon.figures.formulas import Derivation, Formula, Operand, shown_operand
from relcon.figures.index import Index
from relcon.figures.ledger import Ledger
from relcon.figures.names import words_of
from relcon.figures.scales import MULTIPLE, PERCENT
from relcon.figures.search import Search

_BY = r"\bby(?: only| just| about| roughly| nearly| a further)? ?[$€£~]?$"
_AFTER_A_PART = r"\d(?: [^\W\d]+)? ?\($"
_RISK_OWN = 0.25  # the chance of a coincidence that is accepted within a sentence
_LARGEST_SCORE = 1  # larger values with no unit may be amounts, such as a cost and a revenue
_NEAR_MISS = 1.25  # a figure within this factor of its sentence's arithmetic was meant to be that


def compares(mention: Mention) -> bool:
    is_signed = mention.figure.text[:1] in "+-−" and mention.unit == PERCENT
    is_in_points = mention.unit == PERCENT and not mention.figure.number.percent
    if mention.unit == MULTIPLE or is_signed or is_in_points:
        return True
    if re.search(_BY, mention.figure.before[-20:]):
        return True
    if mention.table or mention.unit == PERCENT:
        return near(mention, words.COMPARING, 40)
    before, after = mention.figure.before[-40:], mention.figure.after[:40]
    return says(f"{before.rpartition(', ')[2]} {after.partition(', ')[0]}", words.COMPARING)


def formulas_allowed(mention: Mention, kind: str) -> list[Formula]:
    found = list(formulas.comparisons(mention.unit, kind)) if compares(mention) else []
    if mention.unit == PERCENT and kind != "percent":
        found.append(formulas.SHARE)
    if mention.unit.kind == kind and near(mention, words.ADDING, 40):
        found.append(formulas.SUM)
    return found


def deriver(mention: Mention) -> Callable[[Operand, Operand], Iterator[Derivation]]:
    """What a figure's wording allows to be done with two values."""
    is_comparison = compares(mention)
    formulas_for = cache(lambda kind: formulas_allowed(mention, kind))

    def derivations(a: Operand, b: Operand) -> Iterator[Derivation]:
        for formula in formulas_for(a.kind or b.kind):
            if formula is not formulas.SHARE or is_comparison or abs(a.value) <= abs(b.value):
                yield Derivation(formula, a, b)
        if is_comparison and mention.unit == PERCENT and not a.kind and 0 <= b.value < a.value <= 1:
            yield Derivation(formulas.DIFFERENCE, a, b, Fraction(100))  # percentage points between two shares

    return derivations


def coincidences(mention: Mention, others: Sequence[Derivation]) -> int:
    """How many different results of like size the derivations have, the figure's own included."""
    low, high = chance.neighbourhood(mention.figure)
    values = {
        f"{value:.4g}" for one in others if low <= abs(value := one.value(mention)) <= high and not one.fits(mention)
    }
    return 1 + len(values)


def _fraction_beside(mention: Mention) -> tuple[Mention, Mention] | None:
    """The two numbers of `7/12 (58%)` or of `58% (7 of 12)`."""
    for other, start, end in (
        (mention.previous, mention.figure.before, r"\d(?: [^\W\d]+){0,2} ?[(（=,，] ?(?:or )?$"),
        (mention.next, mention.figure.after, r"^ ?% ?[(（]\d"),
    ):
        if other and mention.unit == PERCENT and re.search(end, start):
            part, whole = pair_of(other)
            if (
                whole.joint == "/"
                and whole.unit != PERCENT
                and 0 <= part.figure.number.value <= whole.figure.number.value
            ):
                return part, whole
    return None


def names_a_stored_value(search: Search) -> bool:
    """Whether a figure's own label is the name of a field, so that no arithmetic from elsewhere can stand in for it."""
    fields = search.index.fields
    stored = (one for one in search.named if not fields[one.leaf].aggregate and not fields[one.leaf].is_key)
    is_named = any(search.quantity(one.leaf) == 1 and search.is_like_in_size(one) for one in stored)
    return is_named and not compares(search.mention)


def is_of_another_row(mention: Mention, one: Derivation, index: Index) -> bool:
    """Whether a cell is worked out within what another row shows, and its label names neither that nor a change."""
    a, b, table = one.a.leaf, one.b.leaf, mention.table
    if not table or a is None or b is None or index.groups[a] is not index.groups[b]:
        return False
    names = {name.words for name in index.groups[a].names if name.words}
    own = mention.row_label
    heard = index.vocabulary.weights(own)
    if any(word in heard for name in names for word in name) or says(own, words.COMPARING - {"margin"}):
        return False
    return any(words_of(" ".join(labels)) in names for labels in table.row_labels)


def is_of_another_part(mention: Mention, one: Derivation, ledger: Ledger) -> bool:
    """In `120 crates (8%)`, the share is that of the 120."""
    if one.formula is not formulas.SHARE or not mention.previous or not re.search(_AFTER_A_PART, mention.figure.before):
        return False
    part = ledger.links.get(pair_of(mention.previous)[0])
    return not part or part.base != one.a.base


def _are_comparable(a: Operand, b: Operand, index: Index) -> bool:
    """Values with no unit must be counts, or be called alike: a precision is not divided by a recall."""
    if a.kind != b.kind or a.kind or a.leaf is None or b.leaf is None:
        return a.kind == b.kind
    first, second = (index.fields[leaf].name.words for leaf in (a.leaf, b.leaf))
    are_counts = a.value.is_integer() and b.value.is_integer()
    are_named_apart = index.fields[a.leaf].name != index.fields[b.leaf].name and set(first).isdisjoint(second)
    return are_counts or not are_named_apart or max(abs(a.value), abs(b.value)) > _LARGEST_SCORE


def from_own_figures(search: Search, neighbours: Sequence[Mention], ledger: Ledger) -> None:
    """Tie a figure that follows from two traced figures of its sentence, or else of its paragraph."""
    mention = search.mention
    others = [one for one in neighbours if one is not mention and one.joint != "±" and one in ledger.links]
    derivations = deriver(mention)
    is_derivable = mention.unit == PERCENT or formulas_allowed(mention, mention.unit.kind)
    for is_sentence in (True, False) if is_derivable and len(others) > 1 else ():
        same = (
            one
            for one in others
            if one.sentence == mention.sentence or (not is_sentence and one.passage == mention.passage)
        )
        operands = [shown_operand(one, ledger) for one in same]
        pairs = [(a, b) for a, b in permutations(operands, 2) if _are_comparable(a, b, ledger.index)]
        found = [one for a, b in pairs for one in derivations(a, b)]
        fitting = [one for one in found if one.fits(mention) and not belies(mention, one.leaves, ledger.index)]
        fitting = [one for one in fitting if not is_of_another_part(mention, one, ledger)]
        if fitting and not is_sentence and names_a_stored_value(search):
            break
        if fitting and chance.odds(mention.figure) * coincidences(mention, found) <= _RISK_OWN / (
            1 if is_sentence else 3
        ):
            fitting[0].tie(mention, ledger, "own arithmetic")
            return
    if (restated := _restated(mention, ledger)) and restated.fits(mention):
        _tie_restated(mention, restated, ledger)


def _restated(mention: Mention, ledger: Ledger) -> Derivation | None:
    """The figure before, if this one has another unit of the same kind: `304.6 kPa (0.305 MPa)`."""
    previous = mention.previous
    if (
        previous
        and previous in ledger.links
        and previous.unit.kind == mention.unit.kind
        and previous.unit != mention.unit
    ):
        return Derivation(formulas.PER, shown_operand(previous, ledger), formulas.UNITY)
    return None


def _tie_restated(mention: Mention, restated: Derivation, ledger: Ledger) -> None:
    factor = restated.a.factor / mention.unit.sizes[0]
    ledger.tie(mention, restated.a.base, factor, ("own arithmetic",), leaf=restated.a.leaf)


def against_own_figures(mention: Mention, neighbours: Sequence[Mention], ledger: Ledger) -> bool:
    """Tie a figure to its sentence's arithmetic although it does not close. Says whether nothing else can be meant."""
    if fraction := _fraction_beside(mention):
        part, whole = (shown_operand(one, ledger) for one in fraction)
        exact = Derivation(formulas.SHARE, part._replace(shown=(part.value,)), whole._replace(shown=(whole.value,)))
        if whole.value and (not exact.fits(mention) or all(one in ledger.links for one in fraction)):
            exact.tie(mention, ledger, "own arithmetic")
        return True
    restated = _restated(mention, ledger) if mention.figure.before.endswith(("(", "equivalent to", " or")) else None
    if restated and chance.is_slip(mention.figure, restated.value(mention)):
        _tie_restated(mention, restated, ledger)
        return True
    others = [one for one in neighbours if one is not mention and one.sentence == mention.sentence and one.joint != "±"]
    pairs = [(a, b) for a, b in permutations(others, 2) if a.unit.kind == b.unit.kind != "multiple"]
    tied = [(a, b) for a, b in pairs if a in ledger.links and b in ledger.links]
    if not tied or near(mention, words.DOUBT - {"previous", "last", "prior", "earlier", "vorjahr", "去年", "上年"}):
        return False
    operands = ((shown_operand(a, ledger), shown_operand(b, ledger)) for a, b in tied)
    found = [one for a, b in operands if _are_comparable(a, b, ledger.index) for one in deriver(mention)(a, b)]
    shown = float(mention.figure.number.value)
    close = [one for one in found if shown and 1 / _NEAR_MISS < one.value(mention) / shown < _NEAR_MISS]
    slips = [one for one in found if chance.is_slip(mention.figure, one.value(mention))]
    is_only_pair = len(pairs) == 2 and compares(mention) and mention.figure.relation == "="
    rounded = [one for one in close if one.closes(mention)]
    if chance.digits(mention.figure) > 1:
        suspects = rounded or (slips if is_only_pair or chance.digits(mention.figure) > 2 else [])
        suspects = suspects or (close if is_only_pair and len(close) == 1 else [])
        if suspects and not any(one.fits(mention) for one in found) and _is_about(mention, suspects[0], ledger):
            suspects[0].tie(mention, ledger, "own arithmetic")
    return mention in ledger.ties


def _is_about(mention: Mention, one: Derivation, ledger: Ledger) -> bool:
    """In "A fell from 93 to 68, and B by 77%", the change is not that of A."""
    return not ledger.wording.account(mention, one.formula.write(one.a, one.b)[0], None).qualifiers
