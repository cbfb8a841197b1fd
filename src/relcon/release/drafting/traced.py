"""What the tracer says of a folder that is being drafted: the data behind each document, and labels to bind."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import NamedTuple

from relcon.documents.document import Document
from relcon.documents.lookup.prose import numbers_after
from relcon.documents.reader import extension_of
from relcon.figures import notation
from relcon.figures.engine import trace_figures
from relcon.figures.records import Figure
from relcon.figures.sources import Sources
from relcon.model.errors import InputError, LimitError
from relcon.model.values import Instant
from relcon.release.accounting.data import data_files
from relcon.release.accounting.entries import files_pinned_by, load_entries
from relcon.release.accounting.scope import holds_figures_file
from relcon.release.contents import Reader
from relcon.release.drafting.artifacts import PAGE_TYPES, SOURCE_TYPES
from relcon.release.inventory import Inventory

_LABELS_A_DOCUMENT = 12
_LABEL = r"([^\W\d_][\w -]{1,40}?) ?[:：]"


class Traced(NamedTuple):
    sources: dict[str, set[str]]  # for each document, the files that its figures come from
    labels: dict[str, dict[str, str]]  # and its labels, each with the source of the figure that follows it


def traced(reader: Reader, types: dict[str, str]) -> Traced:
    """What cannot be read suggests nothing; `check` names it."""
    inventory = reader.paths.inventory
    documents: dict[str, Document] = {}
    for path in (path for path, kind in types.items() if kind in PAGE_TYPES):
        try:
            documents[path] = reader.document(path)
        except (InputError, LimitError):
            continue
    data = (path for path, kind in types.items() if kind in SOURCE_TYPES or extension_of(path) in ("log", "out"))
    found = Traced(_pinned(inventory, types), {})
    for figure, tie in trace_figures(documents.values(), Sources(data_files(reader, data))).traces:
        if tie and tie.certain and tie.sources:
            # A file that another includes is an artifact too.
            for path in {figure.path, figure.location.path} if documents[figure.path].includes else [figure.path]:
                found.sources.setdefault(path, set()).update(source.path for source in tie.sources)
        # A value that merely fits is worth a suggestion, which the author confirms.
        if tie and tie.sources and (tie.certain or figure.interval.holds(tie.expected)):
            labels = found.labels.setdefault(figure.path, {})
            if len(labels) < _LABELS_A_DOCUMENT and (label := _label(figure, documents[figure.path])):
                labels[label] = notation.written(tie.expression)
    return found


def _pinned(inventory: Inventory, types: dict[str, str]) -> dict[str, set[str]]:
    """The sources that `figures.yaml` gives, which the search may not find, or may never read for their size."""
    sources: dict[str, set[str]] = {}
    with suppress(InputError, LimitError):
        for entry in load_entries(inventory, Instant.now()) if holds_figures_file(inventory) else ():
            with suppress(InputError):
                if entry.document in types:
                    sources.setdefault(entry.document, set()).update(files_pinned_by(entry) & types.keys())
    return sources


def _label(figure: Figure, document: Document) -> str | None:
    """The words of `Label: 60`, if they stand before no other number."""
    label = re.fullmatch(_LABEL, figure.before)
    if label is None or figure.cell or figure.relation != "=":
        return None
    readings = [reading for reading in numbers_after(document, label[1]) if not reading.is_loose]
    return label[1] if {reading.number for reading in readings} == {figure.number} else None
