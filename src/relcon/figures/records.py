"""What the tracer observes. These are facts, and rules turn them into a status:

    tie.certain and figure.interval holds tie.expected    traced
    tie.certain and tie.slack holds tie.expected          imprecise
    tie.certain                                           contradicted
    no tie, or one that is not certain                    untraced

An address names values in a data file, as `path#/step/step`. The part after `#` is a JSON Pointer, in which a table
is a list of rows, and a step into a list may also be `name=text&name=text` (the members that say so) or `*` (all):

    results.json#/Attack/mean/f1        runs.json#/results/command=grep -r/times/*
    kilns.csv#/kiln=North/yield         kilns.csv#/*/yield

Inside a step `~0`, `~1`, `~2` and `~3` stand for `~`, `/`, `&` and `=`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from relcon.model.location import Location, Place, locate

if TYPE_CHECKING:
    from relcon.documents.document import Document
    from relcon.documents.ledger.long_csv import LongCsv
    from relcon.documents.numbers import Number

Relation = Literal["=", "<", "<=", ">", ">=", "about"]
Evidence = Literal[
    "aligned table",  # the other cells of its row and column lead to this source
    "names agree",  # the words around the figure name the source, and no other as well
    "too precise for chance",
    "same record",  # its neighbours come from the same row or object
    "nearly the same digits",  # one digit is changed, or two have changed places
    "repeats a figure",
    "own arithmetic",  # it follows from other figures of its sentence or table
    "derived from named sources",
    "value matches",  # and nothing more, so the tie is not certain
    "pinned",
]


class Interval(NamedTuple):
    """Both ends belong to it. None is no limit."""

    low: Decimal | None
    high: Decimal | None

    def holds(self, value: Decimal) -> bool:
        return (self.low is None or self.low <= value) and (self.high is None or value <= self.high)


class Cell(NamedTuple):
    """Where in a table a figure stands. Within one table no two figures have the same row, column and part."""

    table: int  # among the document's tables, from 0
    row: str  # the row's label; a repeated label gets ` (2)`, ` (3)` and so on
    column: str  # the column's heading, made unique likewise
    part: int  # among the cell's figures, from 0: in `5.1 ± 0.2`, 0.2 is part 1


class Figure(NamedTuple):
    """A number that a reader sees."""

    path: str
    text: str  # sign, digits, exponent and magnitude as shown, without currency, percent sign or unit
    start: int  # offset of `text` in the document's visible text
    place: Place
    number: Number  # `60%` has the value 60, and `3.7 million` the value 3700000
    relation: Relation
    interval: Interval  # the values that it states rightly: those that round to it, or that a bound admits
    before: str  # its sentence or cell up to it, at most 200 characters, with white space squeezed
    after: str  # and the rest
    cell: Cell | None = None
    is_doubtful: bool = False  # a reader may or may not see it, so it vouches for no other figure

    @property
    def location(self) -> Location:
        """Line, column and length of `text` in the file. The first one asked for costs a pass over the document."""
        return locate(self.place) or Location(self.path)


class Ref(NamedTuple):
    """The value at an address. As the operand of an aggregate, all the values at it."""

    address: str


class Call(NamedTuple):
    """`+ - * /` take two operands, and `abs`, `sqrt` and `exp` one.

    Those of `arithmetic.AGGREGATES` take any number. `count` counts rows as well as numbers. True is 1 and false is 0.
    """

    function: str
    operands: tuple[Expression, ...]


Expression: TypeAlias = Decimal | Ref | Call


class Source(NamedTuple):
    """One cell or member of a data file, or a whole column or list, which has no `value`."""

    path: str
    address: str
    value: Decimal | None
    place: Place

    @property
    def location(self) -> Location:
        return locate(self.place) or Location(self.path)


class Tie(NamedTuple):
    """A proposal of where a figure comes from."""

    expression: Expression  # any change of unit is part of it, as in `Ref(...) * 1000`
    expected: Decimal  # its value, to be compared with `figure.number.value`
    sources: tuple[Source, ...]  # empty when a sentence's own numbers do not add up, wherever they come from
    slack: Interval  # `figure.interval`, widened for truncation, double rounding and rounded operands
    evidence: tuple[Evidence, ...]
    certain: bool  # if not, it is only a hint to show beside an untraced figure


class Trace(NamedTuple):
    figure: Figure
    tie: Tie | None


class Layout(NamedTuple):
    """The ties of a whole table in short, which `layouts.expression_at` applies again.

    A column has an expression for each part of its cells, whose addresses hold `{0}`, `{1}` and so on. A row has the
    text for each of those. A cell that this does not describe, such as a total, needs an entry of its own.
    """

    columns: Mapping[str, tuple[Expression | None, ...]]
    rows: Mapping[str, tuple[str, ...]]


class AlignedTable(NamedTuple):
    path: str
    table: int  # as in `Cell.table`
    place: Place
    layout: Layout
    rows_left_out: int  # rows of the data, beside those shown, that the table does not show


class DataFile(NamedTuple):
    """A file that figures may come from. It is read only if there is a figure to trace."""

    path: str
    size: int  # in bytes
    read: Callable[[], Document]  # may raise InputError or LimitError
    in_parts: LongCsv | None = None


class NamedValue(NamedTuple):
    """A value from outside the data files, such as a policy's. Its address is `#/name`."""

    name: str
    value: Decimal
    place: Place = None
    labels: tuple[str, ...] = ()  # other words that a report may call it by


class Unread(NamedTuple):
    """A file that was not searched, for figures or for sources."""

    path: str
    reason: str


class Tracing(NamedTuple):
    traces: list[Trace]  # every figure, by document and then in reading order
    tables: list[AlignedTable]
    unread: list[Unread]
