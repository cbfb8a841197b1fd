"""Records the files that could not be read or scanned whole."""

from __future__ import annotations

import re
from collections.abc import Container

from relcon.documents.document import LAYOUT
from relcon.documents.reader import (
    BINARY_FORMATS,
    EXTENSIONS_WITH_UNREAD_LINKS,
    FORMATS_WITH_LINKS,
    UNREAD_EXTENSIONS,
    format_of,
)
from relcon.facts.release import Disclosure, Echo, Link, Mention, Unscanned, Withdrawal
from relcon.model.classes import Record
from relcon.release.accounting.scope import is_taken_for_a_log
from relcon.release.contents import MEDIA, Contents
from relcon.release.coverage import gap
from relcon.release.observation import Observation

_MARKUP = FORMATS_WITH_LINKS - BINARY_FORMATS  # scanned as plain text even if it cannot be parsed
_STORES_OF_SECRETS = (".env", "key", "secret", "credential", "passw", "token")


def _is_named_for_secrets(path: str) -> bool:
    """Not source code about them, such as `tokens.py`, nor a template such as `.env.example`."""
    word = r"(?:secrets?|credentials?|passw(?:or)?ds?|token|api_?keys?|key)"
    store = rf"(?:.*[._-])?{word}(?:\.(?:txt|json|ya?ml|toml|ini|cfg|conf|csv|properties))?"
    settings = r".*\.env(?:\.(?!example|sample|template|dist)\w+)?"
    return re.fullmatch(f"{store}|{settings}", path.rpartition("/")[2].lower()) is not None


def record_unread(bundle: Observation, found: dict[str, Contents], inspected: Container[str]) -> None:
    """The files that were not `inspected` are binary."""
    unreadable = [path for path, contents in found.items() if contents.problem]
    unfound: list[type[Record]] = [Link]
    unfound += [Mention] if bundle.vocabularies else []
    unfound += [Echo] if Withdrawal.all(bundle.graph) else []
    bundle.gaps += gap("The text and links of these files could not be read.", unreadable, *unfound)
    others = set(bundle.inventory.ending_in(*UNREAD_EXTENSIONS, *EXTENSIONS_WITH_UNREAD_LINKS))
    as_text = {path for path in others if format_of(path) or (path in bundle.inventory.kept and path not in found)}
    bundle.gaps += gap("The figures and links of documents in these formats are not read.", others - as_text, Link)
    bundle.gaps += gap("These documents were read as plain text, so their links were not checked.", as_text, Link)
    if bundle.manifest is None:
        logs = (path for path, contents in found.items() if contents.has_sentences and is_taken_for_a_log(path))
        bundle.gaps += gap("Figures were not sought in these texts, whose names do not say `report`.", logs)
    for kind in sorted({kind for contents in found.values() for kind in contents.unread} - {LAYOUT}):
        paths = [path for path, contents in found.items() if kind in contents.unread]
        bundle.gaps += gap(f"What a reader sees through {kind} was not read.", paths)
    # Hidden text does harm only where it can satisfy something, and those documents are the ones that are kept.
    overlaid = (path for path in bundle.inventory.kept if path in found and LAYOUT in found[path].unread)
    reason = "Text in these documents was taken as shown, but may be covered, cut off or lost in its background."
    bundle.gaps += gap(reason, overlaid)
    packed = (f"{path} ({part})" for path, contents in found.items() for part in contents.releases)
    bundle.gaps += gap("These releases inside archives were not judged; check each archive itself.", packed)
    weak = (path for path, contents in found.items() if contents.has_weak_password)
    bundle.gaps += gap("A guessable password in these files was taken for a dummy.", weak)
    names = "\n".join(bundle.inventory.files).lower()
    if any(hint in names for hint in _STORES_OF_SECRETS):
        stores = (path for path in bundle.inventory.files if _is_named_for_secrets(path))
        reason = "The names of these files suggest secrets. One with no known form and no telling name is not found."
        bundle.gaps += gap(reason, (path for path in stores if not (path in found and found[path].disclosures)))
    _record_unscanned(bundle, found, inspected)


def _record_unscanned(bundle: Observation, found: dict[str, Contents], inspected: Container[str]) -> None:
    inventory = bundle.inventory
    media = {path for path in inventory.ending_in(*(f".{extension}" for extension in MEDIA)) if path not in inspected}
    unscanned = [path for path in inventory.files if path not in inspected and path not in media]
    unscanned += (path for path, contents in found.items() if contents.problem and format_of(path) not in _MARKUP)
    names = unscanned.copy()
    for path, contents in found.items():
        for part in contents.binaries:
            name = f"{path} ({part})" if part else path
            # Any other binary file may well hold text that is packed or encoded.
            if (part or path).rpartition(".")[2].lower() in MEDIA:
                media.add(name)
            else:
                unscanned.append(path)
                names.append(name)
    bundle.gaps += gap("These files were not scanned for credentials or personal data.", names, Disclosure)
    bundle.gaps += gap("What pictures, recordings and fonts show was not scanned.", media)
    # A review is of an artifact, so one fact stands for all its files, of which there may be very many.
    unscanned.sort(reverse=True)
    for path in dict(zip(map(bundle.owners.get, unscanned), unscanned, strict=True)).values():
        bundle.add_fact(Unscanned.add, path, None)
