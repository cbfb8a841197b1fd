"""Reads from a store with queries so plain that every server answers them alike."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from relcon.model.schema import RC
from relcon.rdf import terms
from relcon.store.backend import Backend, Row, StoreError

PROLOGUE = "".join(f"PREFIX {prefix}: <{namespace}> " for prefix, namespace in terms.PREFIXES.items())

_TEXTS_PER_QUERY = 20

Answer = dict[str, Any]  # Python values, by column


def all_rows(store: Backend, select: str, graph: str | None = None) -> list[Row]:
    """The rows of a SELECT that has no LIMIT, page by page if the server has a limit of its own."""
    first = store.query(select, graph)
    if not first.is_cut:
        return first.rows
    if not first.rows:
        raise StoreError("the store gave up before it had a whole answer")
    # Unordered pages may overlap, and so lose rows.
    # Virtuoso sorts only short values, and more than 10,000 of them only in a subquery.
    prologue, keyword, rest = select.partition("SELECT")
    order = " ".join(f"(MD5(STR(?{column})))" for column in first.columns)
    ordered = f"{prologue}SELECT * {{ {{ SELECT * {{ {{ {keyword}{rest} }} }} ORDER BY {order} }} }}"
    size, rows = len(first.rows), list[Row]()
    while True:
        page = store.query(f"{ordered} LIMIT {size} OFFSET {len(rows)}", graph).rows
        rows += page
        if len(page) < size:
            return rows


def select(store: Backend, sparql: str) -> Iterator[Answer]:
    """Rows of Python values, in which an IRI is its text."""
    for row in all_rows(store, terms.encode(PROLOGUE + sparql).decode()):
        yield {name: terms.value_of(*value) if value.datatype else value.text for name, value in row.items()}


def bare(digest: str) -> str:
    return digest.lower().removeprefix("sha256:")


def graphs_with(store: Backend, texts: Collection[str]) -> set[str]:
    """The graphs in which anything has one of these texts. A store finds those in its index."""
    literals, found = sorted(map(terms.literal, texts)), set[str]()
    for start in range(0, len(literals), _TEXTS_PER_QUERY):
        patterns = (f"{{ GRAPH ?graph {{ ?s ?p {text} }} }}" for text in literals[start : start + _TEXTS_PER_QUERY])
        found.update(row["graph"] for row in select(store, f"SELECT DISTINCT ?graph {{ {' UNION '.join(patterns)} }}"))
    return found


class Facts:
    """Some `rc:` fields of all the nodes of one graph. A node is its IRI."""

    def __init__(self, store: Backend, graph: str, fields: Iterable[str]) -> None:
        self._values: dict[str, dict[str, list[Any]]] = {field: {} for field in fields}
        self._holders: dict[str, dict[Any, list[str]]] = {field: {} for field in self._values}
        named = ", ".join(f"rc:{field}" for field in self._values)
        for row in select(store, f"SELECT ?s ?p ?o {{ GRAPH <{graph}> {{ ?s ?p ?o }} FILTER (?p IN ({named})) }}"):
            field = row["p"].removeprefix(RC)
            self._values[field].setdefault(row["s"], []).append(row["o"])
            self._holders[field].setdefault(row["o"], []).append(row["s"])

    def nodes(self, field: str) -> list[str]:
        """Those that have this field."""
        return sorted(self._values[field])

    def all(self, node: str | None, field: str) -> list[Any]:
        return self._values[field].get(node or "", [])

    def one(self, node: str | None, field: str) -> Any:
        return min(self.all(node, field), key=str, default=None)

    def receipt_of(self, node: str) -> Any:
        """The node, or the receipt that it is a part of. It needs the fields `receipt_id` and `nodeOwner`."""
        return node if self.all(node, "receipt_id") else self.one(node, "nodeOwner")

    def holders(self, field: str, value: Any) -> list[str]:
        return self._holders[field].get(value, [])
