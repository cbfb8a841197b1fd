"""What a report keeps of a bundle's documents, so that a page shows the very text that was judged."""

from collections.abc import Mapping
from typing import NamedTuple

from relcon.documents.document import Document
from relcon.scanning.disclosure import Scanner


class Texts(NamedTuple):
    documents: Mapping[str, Document]  # those in which figures were sought, by path
    scanner: Scanner  # finds what the policy calls sensitive, none of which may be shown
