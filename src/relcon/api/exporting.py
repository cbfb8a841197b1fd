"""A report's graph and verdict as RDF."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from relcon.api.arguments import Path, paths_of
from relcon.files.writing import write_whole
from relcon.model.errors import UsageError
from relcon.model.report import Report
from relcon.rdf import export
from relcon.rdf.terms import SYNTAXES, syntax_of

if TYPE_CHECKING:
    from rdflib import Dataset

    from relcon.trust.keys import Passphrase, PrivateKey

# Other tools would take Turtle under such a name for something else.
_OTHER_SYNTAXES = (".nt", ".rdf", ".owl", ".xml", ".json", ".jsonl")


def to_dataset(*reports: Report) -> Dataset:
    """An rdflib dataset with one named graph for each report."""
    return export.dataset(*reports)


def write_export(
    report: Report,
    path: Path,
    syntax: str | None = None,
    *,
    key: Path | Sequence[Path] = (),
    passphrase: Passphrase = None,
) -> None:
    """Write turtle, trig, nquads or jsonld; by default what the name's ending says. Each `key` signs the verdict."""
    write_signed(report, path, syntax, signing_keys(key, passphrase, [report.path]))


def signing_keys(key: Path | Sequence[Path], passphrase: Passphrase, inputs: Sequence[str]) -> list[PrivateKey]:
    paths = paths_of(key)
    if not paths:
        return []
    from relcon.release.lifecycle.keyring import keys_outside

    return keys_outside(filter(os.path.isdir, inputs), paths, passphrase)


def serialized(report: Report, syntax: str, keys: Sequence[PrivateKey]) -> Iterator[bytes]:
    if not keys:
        return export.serialize(report, syntax)
    from relcon.proofs.verdicts import signature_triples
    from relcon.proofs.vouching import refuse_strangers

    if report.graph is not None and (trust := report.graph.proofs.trusted):
        refuse_strangers(trust, [key.public.id for key in keys], report.graph.at)
    return export.serialize(report, syntax, partial(signature_triples, keys=keys))


def write_signed(report: Report, path: Path, syntax: str | None, keys: Sequence[PrivateKey]) -> None:
    path = os.fspath(path)
    if syntax is None and path.lower().endswith(_OTHER_SYNTAXES):
        raise UsageError(f"the ending of {path} names a syntax that relcon does not write; use {', '.join(SYNTAXES)}")
    write_whole(path, serialized(report, syntax or syntax_of(path), keys))
