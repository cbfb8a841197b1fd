"""Records what each local link leads to, and names the links that cannot be followed."""

from __future__ import annotations

import posixpath
import re

from relcon.documents.document import Document
from relcon.documents.reader import extension_of, format_of
from relcon.facts.release import HollowFile, Link
from relcon.model.errors import InputError, LimitError
from relcon.model.location import Place
from relcon.release.contents import MEDIA, Contents, FoundLink
from relcon.release.coverage import gap
from relcon.release.observation import Observation

_ANCHORS_COMPARED = 200
_FORMATS_WITH_ANCHORS = ("markdown", "html", "svg", "pdf")
# What a web server, a site generator or a code host shows for a folder.
_INDEX_PAGES = ("index.html", "index.htm", "index.md", "_index.md", "README.md", "Readme.md", "readme.md")


def record_links(bundle: Observation, found: dict[str, Contents]) -> None:
    hollow: dict[str | None, HollowFile] = {
        path: bundle.add_fact(HollowFile.add, path, None, nature=found[path].hollow)
        for path in sorted(path for path, contents in found.items() if contents.hollow)
    }
    unchecked = []
    for path in sorted(path for path, contents in found.items() if contents.links):
        places = _first_places(bundle, path) if any(link.leads_to in hollow for link in found[path].links) else {}
        for link in found[path].links:
            target = None if link.fault else hollow.get(link.leads_to)
            place = places.get(link.target) if target else link.location
            names_a_part = bool(link.fragment) and not link.fault and not target
            pages = _pages(bundle, link.leads_to or "") if names_a_part else None
            _record_link(bundle, path, link, place, target, pages)
            if names_a_part and pages is None and extension_of(link.leads_to or "") not in MEDIA:
                unchecked.append(f"{path} ({bundle.sensitive.mask(_legible(link.target))})")
    bundle.gaps += gap("These links lead to a file, but the place that they name in it was not checked.", unchecked)
    _name_remote_links(bundle, {target for contents in found.values() for target in contents.remote_links})


def _name_remote_links(bundle: Observation, targets: set[str]) -> None:
    """Without their queries and logins, which can hold a secret of no known form."""
    if targets:
        addresses = set()
        for target in bundle.sensitive.mask("\n".join(targets)).split("\n"):
            scheme, _, rest = target.partition("?")[0].partition("#")[0].partition("//")
            host, slash, path = rest.partition("/")
            addresses.add(f"{scheme}//{host.rpartition('@')[2]}{slash}{path}")
        amount = "1 web link was" if len(targets) == 1 else f"{len(targets):,} web links were"
        bundle.gaps += gap(f"{amount} not followed, since relcon stays offline.", addresses)


def _first_places(bundle: Observation, path: str) -> dict[str, Place]:
    """A link that seemed sound when its document was read was given no position."""
    return {link.target: link.place for link in reversed(bundle.document(path).links)}


def _record_link(
    bundle: Observation,
    path: str,
    link: FoundLink,
    place: Place,
    hollow: HollowFile | None,
    pages: list[Document] | None,
) -> None:
    mask = bundle.sensitive.mask
    suggestion = anchor = has_anchor = None
    if link.fault:
        if link.leads_to:
            from urllib.parse import quote

            meant = posixpath.relpath("/" + link.leads_to, "/" + posixpath.dirname(path))
            suggestion = "".join(quote(one) if one in " %#?()" else one for one in meant)
    elif pages is not None and (name := pages[0].anchor_in(link.fragment) if pages else link.fragment):
        anchor = mask(name)
        has_anchor = any(one in (page.anchors or ()) for page in pages for one in (name, name.lower()))
        if not has_anchor and sum(len(page.anchors or ()) for page in pages) <= _ANCHORS_COMPARED:
            from difflib import get_close_matches

            # The page with the most similar number is no better a guess than any other.
            names = sorted(one for page in pages for one in page.anchors or () if not one.startswith("page="))
            for nearest in get_close_matches(name.lower(), names, n=1):
                suggestion = mask(f"{link.target.partition('#')[0]}#{nearest}")
    bundle.add_fact(
        Link.add,
        path,
        place,
        target=mask(_legible(link.target)),
        fault=link.fault,
        suggestion=suggestion,
        anchor=anchor,
        has_anchor=has_anchor,
        hollow_target=hollow,
    )


def _pages(bundle: Observation, target: str) -> list[Document] | None:
    """The file, or a folder's index pages. None unless all their anchors are known."""
    paths = [target]
    if target in bundle.inventory.folders:
        paths = [page for name in _INDEX_PAGES if (page := posixpath.join(target, name)) in bundle.inventory.files]
    if not all(format_of(path) in _FORMATS_WITH_ANCHORS for path in paths):
        return None
    try:
        pages = list(map(bundle.document, paths))
        # A page with no text is the shell of an application, whose scripts make its anchors.
        is_known = all(page.anchors is not None and (format_of(page.path) != "html" or page.text) for page in pages)
    except (InputError, LimitError):
        return None
    return pages if is_known else None


def _legible(target: str) -> str:
    """Rendering Markdown escapes backslashes and all that is not ASCII, which its author wrote plainly."""
    if "%" not in target:
        return target
    from urllib.parse import unquote

    return re.sub(r"(?:%5C|%[89A-F][0-9A-F])+", lambda escapes: unquote(escapes[0]), target)
