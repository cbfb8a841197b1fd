"""A report's graph and verdict as RDF."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from relcon.api.arguments import Path
from relcon.api.destinations import write_whole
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
        write_whole(path, export.serialize(report, syntax or syntax_of(path)))
