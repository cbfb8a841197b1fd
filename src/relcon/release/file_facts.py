"""Records what was read in each file, and the entries that are no ordinary files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from relcon.documents.document import Document
from relcon.documents.lookup.phrases import find_phrase
from relcon.facts.release import (
    Artifact,
    CarriedGlyph,
    Cell,
    Conversion,
    Disclosure,
    LostPath,
    Mention,
    Obstacle,
    Oddity,
    PolicyDocument,
    Unreadable,
)
from relcon.facts.release_rules import ReleaseRules
from relcon.model.location import Location, Place
from relcon.model.node import present
from relcon.release.contents import Contents, Symbol
from relcon.release.hashing import converted_endings
from relcon.release.manifest import PERSONAL_DATA
from relcon.release.observation import Observation
from relcon.scanning import disclosure

_POLICY_NAMES = {category: name for name, category in PERSONAL_DATA.items()}


def record_oddities(bundle: Observation) -> None:
    lost = {fact.target for fact in LostPath.all(bundle.graph) if fact.fault == "irregular"}
    for index, (path, nature, detail) in enumerate(sorted(bundle.inventory.oddities, key=lambda oddity: oddity[:2])):
        # An artifact with this very path has its own finding.
        if path not in lost:
            path, detail = disclosure.mask(path), detail and disclosure.mask(detail)
            Oddity.add(
                bundle.graph, Location(path), _name=path, _key=str(index), path=path, nature=nature, detail=detail
            )


def record_conversions(bundle: Observation) -> None:
    """For each file without the digest that its artifact states, whether only its line endings changed."""
    for artifact in Artifact.all(bundle.graph):
        if artifact.sha256 and artifact.file and (stated := artifact.sha256[-64:].lower()) != artifact.digest:
            path = present(artifact.file.path)
            if endings := converted_endings(bundle.inventory.disk_path(path), path, stated):
                Conversion.add(bundle.graph, None, artifact, artifact=artifact, line_endings=endings)


def drop_self_matches(bundle: Observation, found: dict[str, Contents]) -> None:
    """A policy that spells out a pattern has not thereby disclosed a match of it."""
    policy = bundle.policy.base or bundle.policy
    patterns = policy.patterns()
    start = policy.locate("disclosure", "patterns") if patterns else None
    if start is None or start.path not in found:
        return
    ends = filter(None, (policy.locate("disclosure", "patterns", name, "regex") for name in patterns))
    first, last = _position(start), max((end.line or 0, (end.column or 0) + (end.length or 0)) for end in ends)
    sought = bundle.policy.patterns()
    kept = [
        one
        for one in found[start.path].disclosures
        if one.category not in sought or not first <= _position(one.location) <= last
    ]
    found[start.path] = found[start.path]._replace(disclosures=kept)


def _position(location: Location) -> tuple[int, int]:
    return location.line or 0, location.column or 0


def record_contents(bundle: Observation, found: dict[str, Contents]) -> None:
    """The graph must be linked."""
    obstacles = Obstacle.all(bundle.graph)
    reported = {(obstacle.problem, obstacle._place) for obstacle in obstacles if isinstance(obstacle._place, Location)}
    _record_names(bundle)
    for path, contents in sorted(found.items()):
        _record_disclosures(bundle, path, contents.disclosures)
        if path not in bundle.manifest_files and not isinstance(bundle.owners.get(path), PolicyDocument):
            for term, location in contents.mentions:
                bundle.add_fact(Mention.add, path, location, term=term, vocabularies=bundle.vocabularies[term])
        if contents.problem and contents.problem not in reported:
            problem, location = contents.problem
            bundle.add_fact(Unreadable.add, path, location, problem=bundle.sensitive.mask(problem))
    if symbols := {path: contents.symbols for path, contents in found.items() if contents.symbols}:
        _record_glyphs(bundle, symbols)


def _record_names(bundle: Observation) -> None:
    in_names = list(bundle.inventory.secret_names)
    if bundle.sensitive.seeks_more_than_credentials:
        for path in bundle.sensitive.sensitive_names(list(bundle.inventory.files)):
            in_names += bundle.sensitive.scan_name(path)
    for one in in_names:
        _record_disclosures(bundle, one.location.path, [one._replace(kind=f"{one.kind}, in its name")])


def _record_disclosures(bundle: Observation, path: str, found: Sequence[disclosure.Disclosure]) -> None:
    for category, kind, place in found:
        bundle.add_fact(Disclosure.add, path, place, category=_POLICY_NAMES.get(category, category), detail=kind)


def _record_glyphs(bundle: Observation, symbols: dict[str, Sequence[Symbol]]) -> None:
    inputs = ReleaseRules(bundle.graph).inputs
    for artifact in Artifact.all(bundle.graph):
        sources = sorted({present(one.file.path) for one in inputs(artifact) if one.file})
        cells = [cell for source in sources for cell in symbols.get(source, ())]
        if cells and artifact.file and (document := bundle.readable(artifact.file.path)):
            for stored, displayed, location in cells:
                if displayed not in document.text and (place := next(_carried(document, stored), None)):
                    cell = Cell.add(bundle.graph, location, artifact, text=bundle.sensitive.mask(displayed))
                    bundle.add_fact(
                        CarriedGlyph.add, document.path, place, stored=bundle.sensitive.mask(stored), cell=cell
                    )


def _carried(document: Document, stored: str) -> Iterator[Place]:
    """Where the stored letters stand: as a whole cell, or as a word unless they are an English one."""
    for table in document.tables:
        for row, cells in enumerate(table.rows):
            yield from (table.place(row, column) for column, cell in enumerate(cells) if cell.strip() == stored)
    if stored not in ("a", "A", "I"):
        yield from (reading.place for reading in find_phrase(document, stored) if reading.text == stored)
