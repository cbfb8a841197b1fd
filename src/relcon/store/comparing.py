"""Judges each standing load of a store under two profiles."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from copy import copy

from relcon.api.comparing import Comparison, compare
from relcon.model.errors import RelconError
from relcon.model.report import Report
from relcon.model.schema import Schema
from relcon.model.values import Instant
from relcon.profile.compiled import Profile
from relcon.profile.files import built_in_profiles
from relcon.profile.loading import load_profile
from relcon.rdf.triples import reachable
from relcon.store.backend import Backend, StoreError
from relcon.store.copies import fetch
from relcon.store.history import History, Load
from relcon.validation import judge
from relcon.validation.imported import graph_of


def compare_store(
    store: Backend, old: str, new: str, at: Instant, on_skip: Callable[[Load], None]
) -> Iterator[Comparison]:
    """The graphs of a built-in profile that neither of the two extends go to `on_skip`."""
    profiles, compared = (load_profile(old), load_profile(new)), 0
    for stored in History(store).standing_loads():
        is_built_in = stored.profile in built_in_profiles()
        if is_built_in and not any(stored.profile in profile.lineage for profile in profiles):
            on_skip(stored)
            continue
        before, after = (_report(store, stored, name, at) for name in (old, new))
        recorded_under = load_profile(stored.profile) if is_built_in else profiles[0]
        comparison = compare(before, after, _blind_rules(after, profiles[1], recorded_under.schema))
        compared += 1
        yield comparison._replace(report=copy(after))  # without its graph
    if not compared:
        raise StoreError("the store holds no graph of these profiles, so nothing was compared")


def _report(store: Backend, stored: Load, name: str, at: Instant) -> Report:
    try:
        return judge(*graph_of(fetch(store, stored), name, at), stored.subject).report(stored.graph)
    except RelconError as error:
        return stored.unjudged(error)


def _blind_rules(report: Report, profile: Profile, recorded: Schema) -> list[str]:
    """The rules and shapes that ask for what the earlier profile did not read, where some node could have had it.

    A manifest or a receipt could not hold a key that its profile lacked. Plain data could, and it was ignored.
    """
    graph = report.graph
    if graph is None:
        return []
    unread: dict[str, list[str]] = {}
    for kind in profile.schema.values():
        known = recorded.get(kind.name)
        is_plain = kind.profile not in built_in_profiles() and profile.schema[kind.root].profile == kind.profile
        for field in kind.fields.values() if graph.members[kind.name] else ():
            earlier = known.fields.get(field.name) if known else None
            is_new = earlier is None or earlier.key != field.key
            if is_new and (field.observed or is_plain):
                unread[f"{field.owner}.{field.name}"] = [check.predicate for check in field.checks]
                unread |= {target: [] for target in _classes_under(field.target, profile.schema)}
        if kind.closed and is_plain and graph.members[kind.name] and not (known and known.closed):
            unread[f"{kind.name}.*"] = [kind.closed.predicate]
        # Nodes were recorded under a parent class, with none of this one's fields.
        if known is None and is_plain and kind.tag is not None and graph.members[kind.root]:
            unread |= {name: [] for name in _classes_under(kind.name, profile.schema)}
    failed = {predicate.name for predicate in report.predicates if predicate.status == "failed"}
    breached = {
        breach.check.predicate for breach in graph.breaches if f"{breach.field.owner}.{breach.field.name}" in unread
    }
    shapes = {name for names in unread.values() for name in names if name not in failed or name in breached}
    rules = (name for name, reads in profile.compiled.reads.items() if not unread.keys().isdisjoint(reads.split()))
    return sorted({*rules, *shapes})


def _classes_under(name: str | None, schema: Schema) -> Iterable[str]:
    def held_by(kind: str) -> list[str]:
        return [field.target for field in schema[kind].fields.values() if field.target and not field.observed]

    return reachable([name] if name else [], held_by)
