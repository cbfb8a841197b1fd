"""What relcon needs of a triple store: SPARQL queries and updates."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple, Protocol

from relcon.model.errors import RelconError
from relcon.model.schema import XSD
from relcon.model.values import Foreign
from relcon.rdf.terms import INTEGER, lexical

Row = dict[str, Foreign]  # by variable; an unbound one is absent


class StoreError(RelconError):
    """A store cannot be reached, or refused a request."""

    code = "STORE_FAILED"


class QueryRefusedError(StoreError):
    """The store is there, but could not evaluate this request."""


class Table(NamedTuple):
    """An answer. A graph has the columns subject, predicate and object, and a yes or no the one column `answer`."""

    columns: list[str]
    rows: list[Row]
    is_cut: bool = False  # the server stopped at its own limit
    is_yes_or_no: bool = False


class Backend(Hashable, Protocol):
    is_atomic: bool  # whether an update of any size is known to happen wholly or not at all

    def query(self, sparql: str, graph: str | None = None) -> Table:
        """With `graph` as the default graph; or else all graphs together, unless the query has its own FROM."""

    def can_run_rule(self, sparql: str) -> bool:
        """Whether a query generated from a rule is safe to send."""

    def update(self, sparql: str) -> None: ...

    def close(self) -> None: ...


def table_of(answer: Any) -> Table:
    """Read pyoxigraph's solutions, triples or boolean."""
    from pyoxigraph import QueryBoolean, QuerySolutions

    if isinstance(answer, QueryBoolean):
        return yes_or_no(bool(answer))
    is_table = isinstance(answer, QuerySolutions)
    columns = [variable.value for variable in answer.variables] if is_table else ["subject", "predicate", "object"]
    rows = [
        {column: _value(term) for column, term in zip(columns, row, strict=False) if term is not None} for row in answer
    ]
    return Table(columns, rows)


def yes_or_no(answer: bool) -> Table:
    return Table(["answer"], [{"answer": lexical(answer)}], is_yes_or_no=True)


def _value(term: Any) -> Foreign:
    if hasattr(term, "datatype"):
        if term.datatype.value == XSD + "int":  # as QLever gives back every xsd:integer
            return Foreign(term.value, INTEGER)
        return Foreign(term.value, f"@{term.language}" if term.language else term.datatype.value)
    return Foreign(str(term).removeprefix("<").removesuffix(">"), "")
