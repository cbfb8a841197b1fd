"""A report's graph and verdict as RDF."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from relcon.api.arguments import Path
from relcon.model.errors import OutputError
from relcon.model.location import Location
from relcon.model.report import Report
from relcon.rdf import export
from relcon.rdf.terms import syntax_of
from relcon.validation import paused_gc

if TYPE_CHECKING:
    from rdflib import Dataset


def to_dataset(*reports: Report) -> Dataset:
    """An rdflib dataset with one named graph for each report."""
    with paused_gc():
        return export.dataset(*reports)


def write_export(report: Report, path: Path, syntax: str | None = None) -> None:
    """Write turtle, trig, nquads or jsonld; by default what the name's ending says."""
    path = os.fspath(path)
    with paused_gc():
        pieces = export.serialize(report, syntax or syntax_of(path))
        # Half of an export would still parse, so a file appears only when it is whole.
        is_device = os.path.exists(path) and not os.path.isfile(path)
        final = path if is_device else os.path.realpath(path)
        partial = final if is_device else f"{final}.{os.getpid()}.partial"
        try:
            with open(partial, "wb") as file:
                file.writelines(pieces)
            if partial != final:
                os.replace(partial, final)
        except OSError as error:
            raise OutputError(f"cannot be written: {error.strerror}", Location(path)) from None
        finally:
            if partial != final and os.path.exists(partial):
                os.remove(partial)
