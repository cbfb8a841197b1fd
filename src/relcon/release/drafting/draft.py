"""Writes the draft. A suggested binding is a comment: only the author knows which figures a policy should rest on."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from relcon.figures.sources import is_relcons_own
from relcon.files.flow import flow
from relcon.model.errors import InputError, LimitError, UsageError
from relcon.model.location import Location
from relcon.model.version import FORMAT_VERSION
from relcon.release.accounting.scope import FIGURES_FILE, holds_figures_file
from relcon.release.contents import Reader
from relcon.release.drafting.artifacts import PAGE_TYPES, Draft, draft_artifacts, numbered, slug, type_of
from relcon.release.drafting.lineage import described_by_crates, inputs_of
from relcon.release.drafting.traced import Traced, traced
from relcon.release.lifecycle.durable import create_new
from relcon.release.opening import MANIFEST_NAMES, open_bundle
from relcon.release.paths import Paths
from relcon.scanning.disclosure import Scanner, mask


class Drafted(NamedTuple):
    path: str
    artifacts: int
    suggestions: int


def draft_manifest(folder: str) -> Drafted:
    """Write `release.yaml` into a folder that has no manifest."""
    if not os.path.isdir(folder):
        raise UsageError("not a folder", Location(folder))
    path = os.path.join(folder, MANIFEST_NAMES[0])
    with open_bundle(folder) as opened:
        if opened.manifest_path is not None:
            raise UsageError(
                "already exists, and is left as it is", Location(os.path.join(folder, opened.manifest_path))
            )
        paths = Paths(opened.inventory)
        types = {file: type_of(file) for file in opened.inventory.files}
        if holds_figures_file(opened.inventory):
            del types[FIGURES_FILE]
        if not types:
            raise InputError("holds no regular files, so there is nothing to list", Location(folder))
        reader = Reader(paths, Scanner(), ())
        types |= {file: "asset" for file in types if _is_of_inner_release(reader, file)}
        found = traced(reader, types)
        types |= {file: "evidence" for files in found.sources.values() for file in files if types[file] == "asset"}
        crates = described_by_crates(paths)
        drafts = draft_artifacts(paths, types, apart=crates.files)
    traced_edges = ((document, source) for document, sources in found.sources.items() for source in sources)
    inputs = inputs_of(drafts, [*crates.edges, *traced_edges])
    create_new(path, "".join(f"{line}\n" for line in _lines(opened.name, drafts, inputs, found)).encode())
    return Drafted(path, len(drafts), sum(len(found.labels.get(draft.path, ())) for draft in drafts))


def _is_of_inner_release(reader: Reader, path: str) -> bool:
    tree = None
    if path.rpartition("/")[2] in (*MANIFEST_NAMES, FIGURES_FILE):
        with suppress(InputError, LimitError):
            tree = reader.document(path).tree
    return is_relcons_own(path, tree and tree.value)


def _lines(name: str, drafts: list[Draft], inputs: dict[str, list[str]], found: Traced) -> Iterator[str]:
    labels = {source: label for draft in drafts for label, source in found.labels.get(draft.path, {}).items()}
    values = dict(zip(labels, numbered(map(slug, labels.values())), strict=True))
    yield "## Drafted by `relcon init`. Check each type and each edge."
    if values:
        yield "## Lines with one `#` name figures for a policy to decide on. Figures are traced without them too."
    yield from (f"relcon: {FORMAT_VERSION}", f"id: {flow(name or 'release')}", "", "artifacts:")
    for draft in drafts:
        yield from (f"  - id: {flow(draft.id)}", f"    type: {draft.type}", f"    path: {flow(draft.path)}")
        if inputs.get(draft.id):
            yield f"    derived_from: {flow(inputs[draft.id])}"
        if shown := found.labels.get(draft.path):
            yield "    # shows:"
            yield from (f"    #   - {mask(flow({'value': values[shown[label]], 'label': label}))}" for label in shown)
        elif values and draft.type in PAGE_TYPES:
            yield "    # shows: none"
    if values:
        yield from ("", "# policy:", "#   values:")
        yield from (f"#     {flow(value)}: {mask(flow({'expression': source}))}" for source, value in values.items())
