"""Which files of a bundle show figures, and which hold their sources."""

from __future__ import annotations

import re
from collections.abc import Iterable

from relcon.documents.reader import PROSE_ENDINGS, extension_of, format_of
from relcon.facts.figure_rules import FigureRules
from relcon.facts.release import Artifact, Presentation
from relcon.release.inventory import Inventory
from relcon.release.observation import Observation

FIGURES_FILE = "figures.yaml"

_VERSION_KEY = rb"""(?m)(?:^|\A\xef\xbb\xbf|\A\s*\{|^\s+(?="))["']?relcon["']?\s*:"""
_NAMES_OF_PROSE = ("report", "readme", "summary", "报告")


def holds_figures_file(inventory: Inventory) -> bool:
    """A `figures.yaml` without the key `relcon` is the user's own data."""
    if FIGURES_FILE not in inventory.files:
        return False
    data = inventory.read(FIGURES_FILE)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode()
    return re.search(_VERSION_KEY, data) is not None


def has_figures_file(bundle: Observation) -> bool:
    return FIGURES_FILE not in bundle.manifest_files and holds_figures_file(bundle.inventory)


def own_files(bundle: Observation) -> set[str]:
    """Those that tell relcon about the others."""
    return bundle.manifest_files | {FIGURES_FILE} if has_figures_file(bundle) else bundle.manifest_files


def is_prose(path: str) -> bool:
    """Whether a file is written for readers, going by its name. Plain text is a log unless its name says otherwise."""
    lower = path.lower()
    if not lower.endswith(PROSE_ENDINGS):
        return path == "README" or path.endswith("/README")
    if lower.endswith((".txt", ".text")) and not any(map(lower.__contains__, _NAMES_OF_PROSE)):
        return False
    return not lower.endswith(".log") and not _is_licence(path)


def prose_in(inventory: Inventory) -> list[str]:
    return list(filter(is_prose, inventory.ending_in(*PROSE_ENDINGS, "readme")))


def is_taken_for_a_log(path: str) -> bool:
    """Whether only its name keeps a file from being prose."""
    return extension_of(path) in ("txt", "text") and not is_prose(path) and not _is_licence(path)


def _is_licence(path: str) -> bool:
    return path.rpartition("/")[2].lower().startswith(("license", "licence", "copying"))


def pages_of(bundle: Observation) -> list[str]:
    """The documents whose figures are traced."""
    if bundle.manifest is None:
        return prose_in(bundle.inventory)
    rules = FigureRules(bundle.graph)
    drawings = set(bundle.inventory.ending_in(".svg"))
    showing = {one for one in Artifact.all(bundle.graph) if one.shows or isinstance(one, Presentation)}

    def is_page(path: str, owner: Artifact) -> bool:
        if isinstance(owner, Presentation):
            return format_of(path) is not None or owner.file is not None
        return bool(rules.inputs(owner)) and not rules.is_authoritative(owner)

    owned = bundle.owners.items() if showing or drawings else ()
    pages = {path for path, owner in owned if (owner in showing or path in drawings) and is_page(path, owner)}
    # A file that is listed twice is a page if either entry says so.
    pages.update(filter(None, (page.file.path for page in Presentation.all(bundle.graph) if page.file)))
    return sorted(pages - own_files(bundle))


def sources_of(bundle: Observation, pages: Iterable[str]) -> list[str]:
    """The files that figures may come from, if they are data."""
    paths = list(bundle.inventory.files)
    if bundle.manifest is not None:
        is_authoritative = FigureRules(bundle.graph).is_authoritative
        paths = [path for path, owner in bundle.owners.items() if is_authoritative(owner)]
    return sorted(set(paths).difference(pages, own_files(bundle)))
