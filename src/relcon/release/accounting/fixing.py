"""`--fix`: rewrites stale pinned figures from the data."""

from __future__ import annotations

from relcon.documents.reader import BINARY_FORMATS, format_of
from relcon.files.text import SourceText, decode
from relcon.model.location import Location
from relcon.release.accounting.account import Account
from relcon.release.accounting.patching import Edit, patched, replace_file
from relcon.release.accounting.restating import respelt, restated
from relcon.release.accounting.turning import reversals, turns


def fix_documents(account: Account) -> list[str]:
    """Says what it changed, and which stale figures it left. The graph must be judged."""
    bundle, rules = account.bundle, account.rules
    # One place may be shown many times, as a macro is. It is rewritten only if all of them then hold.
    wanted: dict[Location, set[tuple[str, str | None]]] = {}
    turned: dict[Location, str] = {}
    for path, items in account.items.items():
        values = [
            tie.expected if tie and "pinned" in tie.evidence and rules.is_off(node) else figure.number.value
            for node, figure, tie, _, _ in items
        ]
        reversed_pairs = reversals([item.figure for item in items], values)
        for index, (node, figure, tie, _, _) in enumerate(items):
            if tie and "pinned" in tie.evidence:
                text = restated(figure, tie.expected, bundle.document(path)) if rules.is_off(node) else figure.text
                wanted.setdefault(figure.location, set()).add((figure.text, text))
                if text and rules.is_off(node) and (turn := turns(figure, tie.expected) or reversed_pairs.get(index)):
                    turned[figure.location] = f"{turn}: its source now gives {text}. Reword it, and check its pin"

    said, sources, edits = [], dict[str, SourceText](), dict[str, list[Edit]]()
    for at, changes in wanted.items():
        stale = [change for change in changes if change[0] != change[1]]
        if not stale:
            continue
        old, new = min(stale, key=str)
        if format_of(at.path) in BINARY_FORMATS or not (at.line and at.column):
            said.append(f"{at}: left {old}, as only text documents are rewritten")
            continue
        if at.path not in sources:
            sources[at.path] = SourceText(decode(bundle.inventory.read(at.path), at.path), at.path)
        start = (sources[at.path].line_start(at.line) or 0) + at.column - 1
        text = sources[at.path].text
        source = old if text.startswith(old, start) else text[start : start + (at.length or 0)]
        if new is None:
            outcome = f"left {old}, as it is a bound or its form cannot be kept. Edit it to fit its source"
        elif at in turned:
            outcome = f"left {old}, as {turned[at]}"
        elif len(changes) > 1:
            outcome = f"left {old}, as it is shown in several places whose sources now differ"
        elif (spelt := respelt(old, new, source)) is None:
            outcome = f"left {old}, as markup divides it; it should read {new}"
        else:
            edits.setdefault(at.path, []).append(Edit(start, start + len(source), spelt))
            outcome = f"{old} -> {new}"
        said.append(f"{at}:{at.column}: {outcome}")
    for path, own in edits.items():
        replace_file(bundle.inventory, path, patched(bundle.inventory.read(path), own))
    said += (
        f"{figure.location}: left {figure.text}, as its source is not pinned. If that is the right source, "
        "run --write and then --fix"
        for items in account.items.values()
        for node, figure, tie, _, _ in items
        if tie and "pinned" not in tie.evidence and rules.is_off(node) and not rules.is_bound(node)
    )
    return said or ["No pinned figure is stale."]
