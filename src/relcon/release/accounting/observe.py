"""Records every figure of a bundle. The tracer is imported only for a document with a number that no binding reads."""

from __future__ import annotations

from relcon.documents.document import Document
from relcon.documents.lookup.in_words import quantities_in_words
from relcon.facts.release import Action, Claim, EntryResult, FigureDemand, FigurePage, ShownNumber, TableExcerpt
from relcon.model.errors import InputError, LimitError
from relcon.model.limits import LIMITS
from relcon.model.location import Location, locate
from relcon.model.report import Gap
from relcon.release.accounting.account import Account
from relcon.release.accounting.bound import BoundNumbers, shown_numbers
from relcon.release.accounting.scope import FIGURES_FILE, has_figures_file, pages_of, prose_in
from relcon.release.coverage import gap
from relcon.release.observation import Observation


def record_figures(bundle: Observation, *, at_any_cost: bool = False) -> Account:
    """Values, bindings and disclosures must be recorded and linked.

    A document with a vast count of numbers is traced only `at_any_cost`, or where a seal or `figures.yaml` is at stake.
    """
    account, pages, bound = Account(bundle), set(pages_of(bundle)), shown_numbers(bundle)
    if has_figures_file(bundle):
        from relcon.release.accounting.entries import load_entries

        account.entries = load_entries(bundle.inventory, bundle.options.at)
    is_gated = bundle.options.verify or bundle.inventory.control or FigureDemand.all(bundle.graph)
    at_any_cost = at_any_cost or bool(is_gated) or has_figures_file(bundle)
    with_entries = {entry.document for entry in account.entries if entry.quote is None}
    to_trace: list[tuple[Document, BoundNumbers]] = []
    unread, in_words = [], []
    for path in sorted({*pages, *bound}):
        try:
            numbers = BoundNumbers(document := bundle.document(path), bound.get(path, []))
            account.documents[path] = document
            if path in pages and _has_unbound_words(document, bound.get(path, [])):
                in_words.append(path)
            if path in pages and not at_any_cost and numbers.leave_more_than(LIMITS.numbers_checked):
                account.page(path, limit_passed=LIMITS.numbers_checked)
            elif path in pages and (path in with_entries or not numbers.are_all()):
                to_trace.append((document, numbers))
                continue
        except (InputError, LimitError):
            unread.append(path)
            continue
        for readings in numbers.at.values():
            account.add_bound(path, readings)
    account.unread.update(unread)
    if to_trace:
        from relcon.release.accounting.tracing import record_traces

        record_traces(account, to_trace, pages)
    if any(one.appears_in for one in Claim.all(bundle.graph)) or any(
        one.appears_in for one in Action.all(bundle.graph)
    ):
        from relcon.release.accounting.words import record_lost_words

        record_lost_words(account)
    if has_figures_file(bundle):
        _record_entries(account)
    bundle.graph.link()
    account.gaps += _gaps(bundle, pages, unread)
    account.gaps += gap("Any numbers that these documents write in words were not traced.", in_words)
    return account


def _has_unbound_words(document: Document, bound: list[ShownNumber]) -> bool:
    read: set[int] = set()
    for start in quantities_in_words(document.text, document.folded):
        for shown in () if read else bound:
            match shown._place:
                case (Document(), int(first), int(end)):
                    read.update(range(first, end))
        if start not in read:
            return True
    return False


def _record_entries(account: Account) -> None:
    graph, hide = account.bundle.graph, account.bundle.sensitive.mask
    file = FigureDemand.add(graph, Location(FIGURES_FILE), _name=FIGURES_FILE, cause=FIGURES_FILE)
    quoted = {miss.entry for miss in account.misses}
    for entry in account.entries:
        if entry.quote is not None and entry not in quoted:
            account.idle[entry] = f"{entry.document} has the words again, or no longer has what stood `instead`"
        elif entry.quote is None and entry.document not in account.items:
            account.idle[entry] = f"`{entry.document}` is not a document whose figures are traced"
        problem = account.idle.get(entry)
        EntryResult.add(graph, entry._place, file, problem=problem and hide(problem))


def _gaps(bundle: Observation, pages: set[str], unread: list[str]) -> list[Gap]:
    gaps = gap("No figures were read in these documents.", unread, "ShownFigure", FigurePage)
    if vast := tuple(str(page.file.path) for page in FigurePage.all(bundle.graph) if page.limit_passed and page.file):
        gaps.append(Gap("Only the bound figures of these very long documents were checked.", vast, ("ShownFigure",)))
    if others := tuple(path for path in prose_in(bundle.inventory) if path in bundle.owners and path not in pages):
        gaps.append(Gap("Figures were not sought in documents that are no report, certificate or view.", others))
    if excerpts := [table for table in TableExcerpt.all(bundle.graph) if table.rows_left_out]:
        counts = tuple(f"{table.rows_left_out:,} at {locate(table._place)}" for table in excerpts)
        gaps.append(Gap("Tables leave out rows of their data.", counts))
    return gaps
