"""The line that a finding points into, with nothing sensitive left in it."""

from __future__ import annotations

from collections import Counter
from functools import cache

from relcon.documents.disclosure import CATEGORIES
from relcon.documents.reader import BINARY_FORMATS, format_of
from relcon.documents.source import SourceText, decode
from relcon.model.errors import InputError, LimitError
from relcon.model.limits import LIMITS
from relcon.model.location import locate
from relcon.model.report import Finding
from relcon.release.observation import Observation


def with_excerpts(bundle: Observation, findings: list[Finding]) -> list[Finding]:
    """Only as many findings of each severity as are shown get one, since each may mean reading a file again."""
    places = filter(None, (locate(found._place) for found in bundle.graph.members["Disclosure"]))
    secrets = Counter((place.path, place.line) for place in places)

    @cache
    def source(path: str) -> SourceText | None:
        if bundle.policy.tree and path == bundle.policy.tree.source.path:
            return bundle.policy.tree.source
        if path not in bundle.inventory.files or format_of(path) in BINARY_FORMATS:
            return None
        try:
            return SourceText(decode(bundle.inventory.read(path), path), path)
        except (InputError, LimitError):
            return None

    @cache
    def excerpt(path: str, number: int) -> str | None:
        text = source(path)
        line = text.line(number) if text else None
        if line is None:
            return None
        masked = bundle.sensitive.mask(line)
        # Markup or a line break can hide a secret from a scan of its line alone. Then the line is withheld.
        placeholders = sum(masked.count(f"[{name}]") - line.count(f"[{name}]") for name in names)
        return masked if placeholders >= secrets[path, number] else None

    names = [name.upper() for name in (*CATEGORIES, *bundle.policy.patterns())]
    given: Counter[str] = Counter()
    result = []
    for finding in findings:
        given[finding.severity] += 1
        at = finding.location
        if at and at.line and given[finding.severity] <= LIMITS.findings_shown:
            finding = finding._replace(excerpt=excerpt(at.path, at.line))
        result.append(finding)
    return result
