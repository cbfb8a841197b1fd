"""Adds the graph and verdict of each input to a store. Nothing that is there is changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import chain
from secrets import token_hex
from typing import TYPE_CHECKING, NamedTuple

from relcon.api.many import judge_many
from relcon.model.errors import RelconError
from relcon.model.node import present
from relcon.model.options import Options
from relcon.model.report import Report
from relcon.model.schema import RC
from relcon.rdf import terms
from relcon.rdf.canonical import digest_of, triples_in
from relcon.rdf.export import facts, lift_report
from relcon.rdf.lift import lines
from relcon.rdf.proofs import proofs
from relcon.rdf.triples import Triple
from relcon.rdf.verdict import content_in, method_of, report_iri, verdict
from relcon.store.backend import Backend, QueryRefusedError, StoreError
from relcon.store.copies import STORED_DIGEST, exact_copies, fetch, restored, triples_of
from relcon.store.history import RETRACTING_RULE, History, Load

if TYPE_CHECKING:
    from relcon.trust.keys import PrivateKey

_CLAIMS, _CLAIMED_BY = terms.SCHEME + "loading", f"<{RC}storedClaim>"
# Virtuoso compiles an update into one SQL statement of limited length.
_TRIPLES_PER_REQUEST, _CHARACTERS_PER_REQUEST = 500, 500_000


class Parcel(NamedTuple):
    """One input, judged and ready to load. Unlike a report's graph, it can cross between processes."""

    load: Load
    ntriples: bytes


class Loaded(NamedTuple):
    path: str
    outcome: str  # loaded, unchanged, altered by the store, or failed
    load: Load | None = None
    error: RelconError | None = None
    rivals: Sequence[str] = ()  # other contents under its id and version
    standing: Load | None = None


def load_paths(
    store: Backend,
    paths: Sequence[str],
    options: Options,
    scheduler: str | None = None,
    keys: Sequence[PrivateKey] = (),
) -> Iterator[Loaded]:
    """The inputs are judged together, as by `check`. One bad input does not stop the rest; a dead store does."""
    history = History(store)
    for report, parcel, _ in judge_many(paths, options, scheduler, parcel_of):
        if report.error is not None:
            yield Loaded(report.path, "failed", error=report.error)
            continue
        try:
            outcome, load = put(store, history, parcel, keys)
        except QueryRefusedError as error:
            yield Loaded(report.path, "failed", error=error)
        else:
            yield Loaded(
                report.path, outcome, load, rivals=history.rivals(load), standing=history.standing(load.content)
            )


def parcel_of(report: Report) -> Parcel | None:
    if report.error is not None:
        return None
    lift = lift_report(report)
    graph = lift.graph
    versions = (getattr(release, "version", None) for release in graph.members.get("Release", ()))
    load = Load(
        lift.name,
        report.subject,
        present(report.profile).id,
        None,
        content_in(report),
        method_of(graph.proofs),
        report.conforms,
        graph.proofs.trust,
        graph.at,
        version=next(versions, None),
        is_release=bool(graph.members.get("Bundle")),
        is_joined=bool(graph.members.get("LinkedRelease")),
        finds_retraction=any(finding.predicate == RETRACTING_RULE for finding in report.findings),
    )
    # A relative IRI in an imported file could be that of the verdict, and would then speak for it.
    reserved, moved = (f"<{name}".encode() for name in (report_iri(lift.name), report_iri(f"{lift.name}/imported")))
    found = b"".join(lines(facts(lift, report))).replace(reserved, moved)
    return Parcel(load, found + b"".join(lines(chain(verdict(lift, report), proofs(lift)))))


def put(store: Backend, history: History, parcel: Parcel, keys: Sequence[PrivateKey] = ()) -> tuple[str, Load]:
    signers = " ".join(sorted({key.public.id for key in keys}))
    identity = sha256(parcel.ntriples + signers.encode()).hexdigest()
    earlier = history.by_content.get(parcel.load.content, [])
    # Only a repeat of the last load says nothing new: after any other, it would change which verdict is the latest.
    if earlier and earlier[-1].parcel == identity:
        with suppress(StoreError):
            fetch(store, earlier[-1])
            return "unchanged", earlier[-1]

    load = parcel.load._replace(number=earlier[-1].number + 1 if earlier else 1, parcel=identity)
    with _own_name(store, load) as name:
        load = load._replace(graph=name)
        triples = _triples(parcel, load, keys)
        load = load._replace(digest=digest_of(triples))
        mark = (f"<{report_iri(name)}>", STORED_DIGEST, terms.literal(present(load.digest)))
        is_exact = True
        if store.is_atomic:
            store.update(_insert(name, [*triples, mark]))
        else:
            is_exact = _send(store, load, triples)
            store.update(_insert(name, [mark]))
    history.add(load)
    return "loaded" if is_exact else "altered", load


@contextmanager
def _own_name(store: Backend, load: Load) -> Iterator[str]:
    """A graph that no one else has used, or is about to. The first load of a content has the name of its export."""
    token = token_hex(6)

    def is_empty() -> bool:
        return not store.query(f"SELECT ?s WHERE {{ GRAPH <{load.graph}> {{ ?s ?p ?o }} }} LIMIT 1").rows

    if store.is_atomic:  # it takes one writer at a time
        yield load.graph if is_empty() else f"{load.graph}:{load.number}-{present(load.parcel)[:12]}"
        return
    # Of two writers who claim a name at once, at least one sees the other's claim.
    claim = f'GRAPH <{_CLAIMS}> {{ <{load.graph}> {_CLAIMED_BY} "{token}" }}'
    store.update(f"INSERT DATA {{ {claim} }}")
    try:
        claims = store.query(f"SELECT ?token WHERE {{ GRAPH <{_CLAIMS}> {{ <{load.graph}> {_CLAIMED_BY} ?token }} }}")
        yield load.graph if len(claims.rows) == 1 and is_empty() else f"{load.graph}:{load.number}-{token}"
    finally:
        with suppress(StoreError):
            store.update(f"DELETE DATA {{ {claim} }}")


def _triples(parcel: Parcel, load: Load, keys: Sequence[PrivateKey]) -> list[Triple]:
    """Every node is named under its own load, so that no two loads can speak of the same one."""
    given, own = f"<{parcel.load.graph}", f"<{load.graph}"

    def renamed(term: str) -> str:
        if not term.startswith(f"<{terms.SCHEME}") or terms.written_name(term[1:-1]) != term[1:-1]:
            return term
        if term.startswith((given + "/", given + ">")):
            return own + term.removeprefix(given)
        return f"{own}/imported/{term.removeprefix(f'<{terms.SCHEME}')}"

    report = f"<{report_iri(load.graph)}>"
    triples = [
        (renamed(subject), predicate, renamed(value)) for subject, predicate, value in triples_in([parcel.ntriples])
    ]
    triples.append((report, f"<{RC}storedNumber>", terms.value_term(load.number)))
    triples.append((report, f"<{RC}storedParcel>", terms.value_term(load.parcel)))
    if keys:
        from relcon.proofs.verdicts import signature_triples

        triples += signature_triples(load.graph, triples, keys)
    return triples


def _send(store: Backend, load: Load, triples: list[Triple]) -> bool:
    """Write a graph to a server piece by piece, and tell whether all of it can be had back."""
    try:
        _insert_in_pieces(store, load.graph, triples)
        arrived = triples_of(store, load.graph)
        copies = exact_copies(triples, arrived, load.graph)
        is_exact = digest_of(restored(arrived.union(copies), load.graph)) == load.digest
        if not is_exact and len(arrived) != len(set(triples)):
            raise QueryRefusedError(f"the store kept {len(arrived)} of {len(set(triples))} triples")
        _insert_in_pieces(store, load.graph, copies)
    except BaseException:
        with suppress(StoreError):
            store.update(f"DROP SILENT GRAPH <{load.graph}>")
        raise
    return is_exact


def _insert_in_pieces(store: Backend, graph: str, triples: list[Triple]) -> None:
    piece: list[Triple] = []
    size = 0
    for count, triple in enumerate(triples, 1):
        piece.append(triple)
        size += len(triple[2])
        if len(piece) == _TRIPLES_PER_REQUEST or size > _CHARACTERS_PER_REQUEST or count == len(triples):
            store.update(_insert(graph, piece))
            piece, size = [], 0


def _insert(graph: str, triples: list[Triple]) -> str:
    return "\n".join([f"INSERT DATA {{ GRAPH <{graph}> {{", *(f"{' '.join(triple)} ." for triple in triples), "} }"])
