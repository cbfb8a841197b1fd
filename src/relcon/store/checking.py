"""Runs a profile's SPARQL inside a store, on each graph that it holds.

Some servers answer standard SPARQL wrongly and report no error. So the native validator judges a copy of each graph,
and the store's answer is a second opinion. Where it has none, the report says that the rule ran on the copy alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from functools import cache, partial
from itertools import chain

from relcon.language.sparql.queries import RuleQueries, Select
from relcon.model.errors import InputError, LimitError, RelconError
from relcon.model.graph import Graph
from relcon.model.options import Options
from relcon.model.report import Gap, Report
from relcon.profile.compiled import Profile
from relcon.profile.files import built_in_profiles
from relcon.profile.loading import load_profile
from relcon.profile.native import run_native
from relcon.rdf.lift import Lift, lines
from relcon.store.backend import Backend, QueryRefusedError, StoreError
from relcon.store.copies import fetch
from relcon.store.embedded import in_memory
from relcon.store.history import History, Load
from relcon.store.reading import all_rows
from relcon.validation import judge
from relcon.validation.imported import NOT_REREAD, graph_of, lacking_in

_DIFFERS = "it finds other subjects, or others at fault, than the native validator"
ON_A_COPY = "Some values break their shapes and must be read as missing, so the SPARQL ran on a copy in memory."


def check_store(store: Backend, options: Options, on_skip: Callable[[Load], None]) -> Iterator[Report]:
    """A report on each standing load. With a chosen profile, the graphs of unrelated ones go to `on_skip`."""
    chosen = None if options.profile is None else load_profile(options.profile)
    judged = 0
    history = History(store)
    never_whole = [load for load in history.unfinished if load.content not in history.by_content]
    for stored in (*history.standing_loads(), *never_whole):
        is_unrelated = chosen is not None and stored.profile not in chosen.lineage
        if is_unrelated and stored.profile in built_in_profiles():
            on_skip(stored)
            continue
        try:
            profile, graph = graph_of(statements := fetch(store, stored), options.profile, options.at)
            report = _check_graph(store, stored, profile, graph, lacking_in(statements))
        except RelconError as error:
            if is_unrelated and isinstance(error, InputError):
                on_skip(stored)  # its classes are not this profile's
                continue
            report = stored.unjudged(error)
        judged += 1
        yield copy(report)  # without its graph, since an archive of graphs need not fit in memory
    if not judged:
        whose = f" of the profile `{chosen.identity.id}`" if chosen else ""
        raise StoreError(f"the store holds no graph{whose}, so nothing was judged")


def _check_graph(store: Backend, stored: Load, profile: Profile, graph: Graph, lacks: tuple[str, ...]) -> Report:
    judgement = judge(profile, graph, stored.subject, gaps=[NOT_REREAD._replace(lacks=lacks)])
    native, lift = run_native(profile, graph), Lift(graph)
    copy_in_memory = cache(lambda: in_memory(stored.graph, b"".join(lines(lift.descriptions(with_rejected=False)))))

    def select(backend: Backend, query: str) -> list[dict[str, str]]:
        if not backend.can_run_rule(query):
            raise QueryRefusedError("SPARQL of that form can crash this server, so it was not sent")
        return [{name: value.text for name, value in row.items()} for row in all_rows(backend, query, stored.graph)]

    faulty: dict[str, set[tuple[int, str]]] = {rule: set() for rule in native.checked}
    for violation in native.violations:
        faulty[violation.rule].add((violation.requirement, lift.iri(violation.subject or violation.first)))

    @cache
    def asking(backend: Backend) -> tuple[RuleQueries, Select]:
        remembering = cache(partial(select, backend))  # many rules share their guards
        return RuleQueries(profile.schema, profile.source.program, graph.at, remembering), remembering

    def why_unproven(backend: Backend, rule: str) -> str | None:
        try:
            return None if _agrees(*asking(backend), rule, native.checked[rule], faulty[rule]) else _DIFFERS
        except (QueryRefusedError, LimitError) as error:
            return error.message

    on_the_copy: dict[str, list[str]] = {}  # by cause
    disputed = []
    for rule in (rule for rule in native.checked if graph.members[profile.rules[rule].kind]):
        cause = why_unproven(copy_in_memory() if graph.rejected else store, rule)
        # Where the two differ, a third opinion tells a server's fault from one of relcon's.
        if cause == _DIFFERS and why_unproven(copy_in_memory(), rule) == _DIFFERS:
            disputed.append(rule)
        elif cause:
            on_the_copy.setdefault(cause, []).append(rule)

    gaps = [Gap("The two validators disagree on these rules.", tuple(disputed))] if disputed else []
    predicates = [
        predicate._replace(status="undefined", prevented_by=("the store",)) if predicate.name in disputed else predicate
        for predicate in judgement.predicates
    ]
    remarks = [ON_A_COPY] if graph.rejected else []
    remarks += (
        str(Gap(f"These rules ran on the fetched copy, and not in the store ({cause})", tuple(rules)))
        for cause, rules in on_the_copy.items()
    )
    return judgement._replace(predicates=predicates, gaps=(*judgement.gaps, *gaps)).report(
        stored.graph, remarks=remarks, details={"ran_on_copy": sorted(chain.from_iterable(on_the_copy.values()))}
    )


def _agrees(queries: RuleQueries, select: Select, rule: str, checked: int, faulty: set[tuple[int, str]]) -> bool:
    """Whether the store finds as many subjects as there are, and the same ones at fault under each `require`."""
    counts = [row.get("checked") for row in queries.checked(rule).rows(select)]
    if counts != [str(checked)] and (checked or counts):
        return False
    return faulty == {
        (index, row.get("value"))
        for index in range(len(queries.rules[rule].requirements) if checked else 0)
        for row in queries.constraint(rule, index, for_shacl=False).rows(select)
    }
