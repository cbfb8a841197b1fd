"""Short ways to fill a store, ask it and check it."""

from support.examples import AT

from relcon.api.arguments import instant_of, options_of
from relcon.store.asking import ask
from relcon.store.checking import check_store
from relcon.store.graphs import parcel_of, put


def load(store, *paths, at=AT, **choices):
    return [put(store, parcel_of(str(path), options_of(at, **choices))) for path in paths]


def answers(store, query, columns, at=AT, **arguments):
    rows = ask(store, query, arguments, instant_of(at)).rows
    return [tuple(row[name].text if name in row else None for name in columns.split()) for row in rows]


def checked(store, profile=None, at=AT, on_skip=lambda stored: None):
    return list(check_store(store, options_of(at, profile), on_skip))
