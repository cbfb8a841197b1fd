"""`relcon trace`: list the figures of a bundle, after mending its documents or its `figures.yaml` if asked to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from relcon.model.errors import UsageError
from relcon.model.judgement import Judgement
from relcon.model.location import Location
from relcon.model.options import Options
from relcon.release.accounting.account import Account
from relcon.release.accounting.listing import Listing, listing_of
from relcon.release.accounting.observe import record_figures
from relcon.release.observe import observe_bundle, record_terms
from relcon.validation import judge


def trace(path: str, options: Options, write: bool = False, accept: str | None = None, fix: bool = False) -> Listing:
    """The listing is of the bundle as it is afterwards. A run that may change files also holds them to any seal."""
    if accept is not None and not (write and accept.strip()):
        raise UsageError("--accept takes a reason, and goes with --write")
    steps: list[Callable[[Account], list[str]]] = []
    if fix:
        from relcon.release.accounting.fixing import fix_documents

        steps.append(fix_documents)
    if write:
        from relcon.release.accounting.writing import write_entries

        steps.append(lambda account: write_entries(account, accept))
    changes: list[str] = []
    for step in steps:
        with _judged(path, options) as (account, _):
            if account.bundle.is_archive:
                raise UsageError("an archive cannot be changed; unpack it first", Location(path))
            changes += step(account)
    with _judged(path, options, with_seal=bool(steps)) as (account, judgement):
        return listing_of(account.bundle, judgement)._replace(changes=tuple(changes))


@contextmanager
def _judged(path: str, options: Options, with_seal: bool = False) -> Iterator[tuple[Account, Judgement]]:
    with observe_bundle(path, options) as bundle:
        record_terms(bundle, is_verifying=False)
        if options.trust:
            from relcon.release.lifecycle.verifier import observe_trust

            observe_trust(bundle)  # for its pins on figures
        if with_seal and bundle.inventory.control:
            from relcon.release.lifecycle.seal_differences import observe_seal_alone

            observe_seal_alone(bundle)
        account = record_figures(bundle, at_any_cost=True)
        yield account, judge(bundle.profile, bundle.graph, bundle.subject, options.validator, account.gaps)
