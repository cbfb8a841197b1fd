"""The ties made so far, which every stage reads and adds to."""

from __future__ import annotations

from collections import Counter, defaultdict
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from math import isclose
from typing import NamedTuple

from relcon.figures import chance
from relcon.figures.arithmetic import addresses, evaluate
from relcon.figures.find import Mention
from relcon.figures.index import Field, Group, Index
from relcon.figures.names import Name
from relcon.figures.objections import Objections
from relcon.figures.records import Evidence, Expression, Figure, Tie
from relcon.figures.scales import scaled
from relcon.figures.search import Candidate
from relcon.figures.sources import Sources
from relcon.figures.wording import Footing, Wording
from relcon.model.errors import InputError

_QUOTED = 2  # so many results from one file show that a document reports on it


class Link(NamedTuple):
    """A certain tie, with its scale kept apart so that it can be an operand."""

    base: Expression
    factor: Fraction
    value: float  # on the figure's scale
    leaf: int | None
    fits: bool


def _blurred(figure: Figure) -> list[str]:
    """A figure of three digits or more, with each character in turn left open."""
    text = figure.text[:20] if chance.digits(figure) > 2 else ""
    return [f"{text[:at]}?{text[at + 1 :]}" for at in range(len(text))]


class Ledger:
    def __init__(self, index: Index, sources: Sources) -> None:
        self.index = index
        self._sources = sources
        self.ties: dict[Mention, Tie] = {}
        self.links: dict[Mention, Link] = {}
        self.wording = Wording(index, self.is_right)
        self.objections = Objections(index)
        self.shown: dict[int, list[Mention]] = {}  # the leaves that some figure states rightly
        self.records_shown: dict[Group, Mention] = {}  # the first such figure, which is a cell if there is one
        self.fields_shown: dict[Field, Mention] = {}
        self.drawn_on: set[tuple[tuple[str, ...], object]] = set()  # each section's leaves, records, fields and files
        self.spoken_of: set[Name] = set()  # the names of the rows and objects that sentences draw on
        self.worked_out: list[Mention] = []  # the figures that are right, and have more than a leaf for their source
        self.in_tables: set[tuple[object, int]] = set()  # those that a table's cells state, each with its table
        self.operands: dict[Mention, tuple[int | None, int | None]] = {}  # the leaves behind a comparison
        self._ordered: dict[tuple[Expression, ...], list[Decimal]] = {}
        self._by_digits: dict[str, list[int]] = {}
        self.sure_slips: set[Mention] = set()  # whose digits and surroundings leave hardly another explanation
        self.texts: Counter[tuple[str, str]] = Counter()  # how often each document's sentences show the same digits
        self.tied_in_prose: Counter[str] = Counter()
        self.in_prose: Counter[str] = Counter()
        self.quoted: dict[tuple[str, str], float] = defaultdict(float)  # the results that a document takes from a file

    def tie_leaf(self, mention: Mention, found: Candidate, *evidence: Evidence, certain: bool = True) -> None:
        self.tie(mention, self.index.expression(found.leaf), found.factor, evidence, certain, found.leaf)

    def tie(
        self,
        mention: Mention,
        base: Expression,
        factor: Fraction,
        evidence: tuple[Evidence, ...],
        certain: bool = True,
        leaf: int | None = None,
    ) -> None:
        figure = mention.figure
        try:
            tie = self._sources.tie(figure, scaled(base, factor), evidence, certain)
        except InputError:
            return  # such as the mean of a column that also holds words
        fits = figure.interval.holds(tie.expected)
        is_anothers = not fits and self._is_stated_beside(mention, float(tie.expected))
        if certain and (is_anothers or not self._is_borne_out(mention, base, leaf, fits, evidence)):
            tie = tie._replace(certain=False)
        self.ties[mention] = tie
        self.links.pop(mention, None)
        if not tie.certain or figure.is_doubtful:
            return
        self.links[mention] = Link(base, factor, float(tie.expected), leaf, fits)
        self.tied_in_prose[figure.path] += fits and not mention.table
        if fits and leaf is not None:
            self._show(mention, leaf)
        elif fits and None not in figure.interval:
            self.worked_out.append(mention)

    def _show(self, mention: Mention, leaf: int) -> None:
        figure, group, field = mention.figure, self.index.groups[leaf], self.index.fields[leaf]
        self.shown.setdefault(leaf, []).append(mention)
        self.records_shown.setdefault(group, mention)
        self.fields_shown.setdefault(field, mention)
        self.drawn_on.update((mention.passage.headings, one) for one in (leaf, group, field, group.path))
        self.wording.heed(mention)
        if mention.is_value_cell:
            self.in_tables.add((mention.table, leaf))
        else:
            self.spoken_of.update(name for one in group.lineage() for name in one.names)
        for form in _blurred(figure):
            self._by_digits.setdefault(form, []).append(leaf)
        if chance.digits(figure) > 2:
            self.quoted[figure.path, group.path] += chance.telling(self.index.values[leaf])

    def _is_stated_beside(self, mention: Mention, value: float) -> bool:
        """In "99.87%, up from 99.82%", the value that the first figure states is not what the second means."""
        right = filter(self.is_right, mention.beside())
        return not mention.table and any(isclose(self.links[one].value, value) for one in right)

    def _is_borne_out(
        self, mention: Mention, base: Expression, leaf: int | None, fits: bool, evidence: tuple[Evidence, ...]
    ) -> bool:
        """Whichever stage proposes a source, the figure's own words have the last say."""
        if fits:
            if leaf is not None:
                return not self.objections.speaks_against(mention, leaf)
            operands = [one for one in self.operands.get(mention, ()) if one is not None]
            return bool(mention.table) or not operands or not self.objections.names_a_counterpart(mention, operands)
        if mention.figure.number.alternative is not None and "aligned table" not in evidence:
            return False  # 1,234 may have been misread, unless its column reads so too
        # A paragraph that gives a value, and then another in other words, sets the two side by side.
        showing = self.shown.get(leaf, ()) if leaf is not None else ()
        is_known = "same record" in evidence or any(one.passage != mention.passage for one in showing)
        is_quoted = leaf is not None and self.quoted[mention.figure.path, self.index.groups[leaf].path] >= _QUOTED
        footing: Footing = "sure" if is_quoted and mention in self.sure_slips else "known" if is_known else "new"
        return "own arithmetic" in evidence or self.wording.may_blame(mention, base, leaf, footing)

    def doubt(self, mention: Mention) -> None:
        self.ties[mention] = self.ties[mention]._replace(certain=False)
        del self.links[mention]

    def gives(self, mention: Mention, found: Candidate) -> bool:
        """Whether a leaf that rounds to a figure also satisfies it exactly, as a bound demands."""
        try:
            value = evaluate(scaled(self.index.expression(found.leaf), found.factor), self._sources.values)
        except InputError:
            return False
        return mention.figure.interval.holds(value)

    def shown_nearly(self, figure: Figure) -> list[int]:
        """The leaves of traced figures that differ from this one in a single digit."""
        return [leaf for form in _blurred(figure) for leaf in self._by_digits.get(form, ())[:3]]

    def value(self, expression: Expression) -> float | None:
        try:
            return float(evaluate(expression, self._sources.values))
        except InputError:
            return None

    def members(self, address: str) -> list[float]:
        return [float(one) for one in self._sources.values(address) if one is not None]

    def ordered(self, operands: tuple[Expression, ...]) -> list[Decimal]:
        """The numbers at some addresses, least first."""
        if operands not in self._ordered:
            found = (value for one in operands for address in addresses(one) for value in self._sources.values(address))
            try:
                self._ordered[operands] = sorted(value for value in found if value is not None)
            except InputError:
                self._ordered[operands] = []
        return self._ordered[operands]

    def is_right(self, mention: Mention) -> bool:
        return mention in self.links and self.links[mention].fits

    def recent(self, count: int) -> list[int]:
        return list(islice(reversed(self.shown), count))

    def leaf(self, mention: Mention | None) -> int | None:
        link = self.links.get(mention) if mention else None
        return link.leaf if link else None
