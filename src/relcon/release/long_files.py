"""Hashes and scans a long CSV file in one reading, and leaves it cut into parts for whatever reads it next."""

from __future__ import annotations

from collections.abc import Iterator
from typing import IO, NamedTuple

from relcon.documents.ledger.long_csv import HEAD, LongCsv
from relcon.parallel import one_ahead
from relcon.release.hashing import open_regular
from relcon.scanning.columns import top_of
from relcon.scanning.disclosure import Disclosure, Scanner
from relcon.scanning.views import is_text
from relcon.scanning.weak import holds_weak_password


class Scanned(NamedTuple):
    whole: LongCsv
    disclosures: list[Disclosure]
    has_weak_password: bool


def scan_long_csv(file: IO[bytes], path: str, disk_path: str, scanner: Scanner) -> Scanned | None:
    """None for a file that is no text, or whose delimiter is outside ASCII. It is then read as any other."""
    file.seek(0)
    head = file.read(HEAD)
    whole = LongCsv(path, head, lambda: open_regular(disk_path, path))
    if not is_text(head) or not whole.delimiter.isascii():
        return None
    has_weak_password = False

    def pieces() -> Iterator[tuple[int, bytes]]:
        nonlocal has_weak_password
        file.seek(0)
        for line, text in whole.blocks.cut(file, whole.delimiter):
            has_weak_password = has_weak_password or holds_weak_password(text)
            yield line, text

    disclosures = list(scanner.scan_pieces(one_ahead(pieces()), path, top_of(whole.blocks.as_utf8(head))))
    return Scanned(whole, disclosures, has_weak_password and not disclosures)
