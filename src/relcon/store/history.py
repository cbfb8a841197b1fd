"""The loads of a store. Each is a graph of its own, with the facts and the verdict of one run, and is never changed.

Several loads may describe one content. Its standing verdict is the latest of those that checked the most.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from relcon.model.errors import RelconError
from relcon.model.report import Report
from relcon.model.values import Instant
from relcon.rdf import terms
from relcon.rdf.verdict import report_iri
from relcon.store.backend import Backend
from relcon.store.reading import select

# relcon 0.1.0 recorded neither the trust file, nor how a verdict was made but for this note.
_UNRECORDED = "unrecorded"
_IMPORT_NOTE = "Only the facts recorded as RDF were judged"
RETRACTING_RULE = "release_is_not_retracted"


class Load(NamedTuple):
    graph: str
    subject: str
    profile: str
    digest: str | None  # of its triples; None if it did not finish
    content: str  # the digest of the release or log
    made: str  # check, verify or imported
    conforms: bool
    trust: str | None = None  # the digest of the trust file, if this very run checked signatures
    at: Instant | None = None
    number: int = 1  # its place among the loads of its content
    parcel: str | None = None  # the same for two loads that say the same
    version: str | None = None
    mission: str | None = None  # the one that a release's manifest names
    is_release: bool = False
    is_joined: bool = False  # a log that was judged beside releases
    nodes: int = 0
    finds_retraction: bool = False  # its verdict says that the release was retracted

    @property
    def rigour(self) -> tuple[bool, bool, bool]:
        return self.made != "imported", self.made == "verify", self.trust is not None

    @property
    def is_hearsay(self) -> bool:
        """Neither bytes nor signatures bore out its facts."""
        return not any(self.rigour)

    def unjudged(self, error: RelconError) -> Report:
        """Without the error's place, which is in a fetched copy and in no file."""
        return Report(self.subject, self.graph, type(error)(error.message))


class History:
    def __init__(self, store: Backend) -> None:
        self.unfinished: list[Load] = []
        self.by_graph: dict[str, Load] = {}
        self.by_content: dict[str, list[Load]] = {}  # each in the order of loading
        self._by_version: dict[tuple[str, str | None], set[str]] = {}
        for load in sorted(stored_graphs(store), key=lambda load: (load.number, load.at or 0)):
            self.add(load)

    def add(self, load: Load) -> None:
        if load.digest is None:
            self.unfinished.append(load)
            return
        self.by_graph[load.graph] = load
        self.by_content.setdefault(load.content, []).append(load)
        if load.is_release or load.version is not None:
            self._by_version.setdefault((load.subject, load.version), set()).add(load.content)

    def standing(self, content: str) -> Load:
        loads = self.by_content[content]
        most = max(load.rigour for load in loads)
        best = [load for load in loads if load.rigour == most]
        # A retraction voids the release however little else was checked, until a later trust file lacks it.
        trusted = [load for load in loads if load.trust and load.rigour[0] == most[0]]
        if trusted and trusted[-1].finds_retraction and best[-1].conforms:
            return trusted[-1]
        # A log alone cannot make up for a fault between it and its release.
        faulted = [load for load in best if load.is_joined][-1:]
        return faulted[0] if faulted and not faulted[0].conforms and best[-1].conforms else best[-1]

    def standing_loads(self) -> list[Load]:
        return sorted(map(self.standing, self.by_content), key=lambda load: (load.subject, load.content))

    def standing_among(self, graphs: Iterable[str]) -> list[Load]:
        loads = (self.by_graph[graph] for graph in sorted(graphs) if graph in self.by_graph)
        return [load for load in loads if self.standing(load.content) is load]

    def rivals(self, load: Load) -> list[str]:
        """The other contents that go by the same id and version, or by the same id and no version."""
        if not load.is_release and load.version is None:
            return []
        return sorted(self._by_version.get((load.subject, load.version), set()) - {load.content})

    def columns(self, load: Load) -> dict[str, Any]:
        """What any answer can say of the release or log that a row is about."""
        standing = self.standing(load.content)
        return {
            "release": load.subject,
            "mission": load.subject,
            "version": load.version,
            "release_version": load.version,
            "content": load.content,
            "conforms": standing.conforms,
            "made": standing.made,
            "graph": load.graph,
        }


def stored_graphs(store: Backend) -> list[Load]:
    def of_reports(predicate: str) -> dict[str, Any]:
        rows = select(store, f"SELECT ?graph ?s ?value {{ GRAPH ?graph {{ ?s {predicate} ?value }} }}")
        return {row["graph"]: row["value"] for row in rows if row["s"] == report_iri(row["graph"])}

    def of_nodes(pattern: str) -> dict[str, Any]:
        rows = select(store, f"SELECT DISTINCT ?graph ?value {{ GRAPH ?graph {{ {pattern} }} }}")
        return {row["graph"]: row.get("value") for row in rows}

    subjects, profiles, digests = map(of_reports, ("rc:reportSubject", "rc:profileId", "rc:storedDigest"))
    contents, methods, trusts = map(of_reports, ("rc:reportContent", "rc:reportMethod", "rc:reportTrust"))
    verdicts, times = map(of_reports, ("sh:conforms", "prov:generatedAtTime"))
    numbers, parcels = map(of_reports, ("rc:storedNumber", "rc:storedParcel"))
    versions, missions = (of_nodes(f"?s a rc:Release ; rc:{field} ?value") for field in ("version", "mission"))
    bundles, sizes = of_nodes("?s rc:has_manifest ?any ; rc:content_digest ?value"), of_nodes("?s rc:runNodes ?value")
    joined = of_nodes("?s rc:release_holds ?value")
    retracted = of_nodes(f'?report sh:result ?value . ?value rc:resultPredicate "{RETRACTING_RULE}"')

    if earlier := subjects.keys() - methods.keys():
        imported = of_nodes(f'?s rc:reportNote ?value FILTER (STRSTARTS(?value, "{_IMPORT_NOTE}"))')
        verifying = of_nodes("?s rc:is_verifying ?value") | of_nodes("?s rc:verifying ?value")
        trusting = of_nodes("?s rc:key_id ?any ; rc:revoked ?value") | of_nodes("?s rc:judging_profile ?value")
        for graph in earlier:
            methods[graph] = "imported" if graph in imported else "verify" if verifying.get(graph) is True else "check"
            trusts[graph] = _UNRECORDED if graph in trusting and graph not in imported else None

    def loads() -> Iterator[Load]:
        for graph in filter(terms.is_iri, subjects):
            yield Load(
                graph,
                str(subjects[graph]),
                str(profiles.get(graph)),
                digests.get(graph),
                str(contents.get(graph) or bundles.get(graph) or graph.removeprefix(terms.SCHEME)),
                str(methods[graph]),
                verdicts.get(graph) is True,
                trusts.get(graph),
                _if_a(Instant, times.get(graph)),
                _if_a(int, numbers.get(graph)) or 1,
                parcels.get(graph),
                _if_a(str, versions.get(graph)),
                _if_a(str, missions.get(graph)),
                graph in bundles,
                graph in joined,
                _if_a(int, sizes.get(graph)) or 0,
                graph in retracted,
            )

    return sorted(loads(), key=lambda load: (load.subject, load.graph))


def _if_a(kind: type, value: Any) -> Any:
    """Whoever can write to a store can put anything there."""
    return value if type(value) is kind else None
