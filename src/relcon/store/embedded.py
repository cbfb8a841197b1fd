"""A pyoxigraph store, in a folder or in memory."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

from pyoxigraph import NamedNode, RdfFormat, Store

from relcon.model.location import Location
from relcon.store.backend import QueryRefusedError, StoreError, Table, table_of
from relcon.store.guard import uses_keyword


class Embedded:
    is_atomic = True

    def __init__(self, store: Store, location: Location | None = None) -> None:
        self._store = store
        self._location = location
        self._is_changed = False

    def query(self, sparql: str, graph: str | None = None) -> Table:
        with _errors(self._location):
            if graph is not None:
                return table_of(self._store.query(sparql, default_graph=NamedNode(graph)))
            return table_of(self._store.query(sparql, use_default_graph_as_union=not uses_keyword(sparql, "from")))

    def can_run_rule(self, sparql: str) -> bool:
        return True

    def update(self, sparql: str) -> None:
        with _errors(self._location):
            self._store.update(sparql)
            self._is_changed = True

    def close(self) -> None:
        with _errors(self._location):
            if self._is_changed:
                self._store.flush()
        del self._store  # which releases its lock


def in_folder(folder: str, *, writable: bool) -> Embedded:
    location = Location(folder)
    with _errors(location):
        if not os.path.exists(os.path.join(folder, "CURRENT")):
            if not writable:
                raise StoreError("there is no store here; `relcon store load` makes one", location)
            os.makedirs(folder, exist_ok=True)
            if os.listdir(folder):
                raise StoreError("this folder holds other files; name an empty or a new one", location)
        return Embedded(Store(folder) if writable else Store.read_only(folder), location)


def in_memory(graph: str, ntriples: bytes) -> Embedded:
    store = Store()
    store.load(ntriples, RdfFormat.N_TRIPLES, to_graph=NamedNode(graph))
    return Embedded(store)


@contextmanager
def _errors(location: Location | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "another process is writing to this store" if "/LOCK" in str(error) else str(error)
        raise StoreError(cause, location) from None
    except (SyntaxError, RuntimeError) as error:
        raise QueryRefusedError(str(error), location) from None
