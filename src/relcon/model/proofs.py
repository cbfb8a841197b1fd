"""What lets a graph prove itself once it has left its bundle or log. No rule reads any of it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from relcon.model.node import Node

LOG = "log"  # the name under which the lines of a log are kept

# The lines of a log, or the pieces of an envelope. None stands for one that is withheld, since it holds a secret.
Parts = Sequence[str | None]


class Proofs:
    """Observers leave functions here, so that only an export pays for the work."""

    def __init__(self) -> None:
        self.is_imported = False  # the facts came from RDF, and not from the bytes that they describe
        self.is_verifying = False
        self.content: str | None = None  # the digest of what an imported graph says that it describes
        self.trust: str | None = None  # the digest of the trust under which this run checked signatures
        self.trusted: Any = None  # that `Trust` itself
        self.public_keys: Callable[[], Mapping[str, str]] = dict  # in PEM form, by id
        self.signed: dict[str, Callable[[], Parts]] = {}  # by path in the bundle, or LOG
        self.parties: Callable[[], Mapping[Node, Collection[str]]] = dict  # for whom each approval counts
