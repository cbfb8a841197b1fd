"""Find and mask credentials and personal data. No result holds the text that matched.

Matching is RE2's, whose time is linear in the text whatever pattern a policy supplies.
"""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import re2

from relcon.files.text import SourceText
from relcon.model.errors import InputError
from relcon.model.limits import MIB
from relcon.model.location import Location
from relcon.scanning.detectors import DETECTORS, Detector
from relcon.scanning.private_keys import KnownKeys, is_private_key
from relcon.scanning.views import is_text, views_of, wide_encoding

if TYPE_CHECKING:
    from relcon.documents.document import Document

# Markup can split or escape a secret, so these are scanned both as written and as displayed.
_MARKUP_FORMATS = ("markdown", "html", "svg", "latex", "notebook")
_CHUNK = 16 * MIB
_OVERLAP = 16 * 1024
_LOOKAHEAD = 256
_ENCODINGS_UNDONE = 3
_NAMES_AT_ONCE = 1_000


class Disclosure(NamedTuple):
    category: str  # credential, email, phone, ip, or the name of the caller's pattern
    kind: str  # for the message: "private key", "e-mail address"
    location: Location


class Stream(Protocol):
    def read(self, size: int, /) -> bytes: ...

    def readline(self, size: int, /) -> bytes: ...


class _Match(NamedTuple):
    start: int
    end: int
    detector: Detector


def _options(over_bytes: bool, has_groups: bool = True) -> Any:
    options = re2.Options()
    options.log_errors = False
    options.max_mem = 64 * MIB  # with the default, source code makes RE2 throw its automaton away again and again
    options.never_capture = not has_groups
    if over_bytes:
        options.encoding = re2.Options.Encoding.LATIN1
    return options


@cache
def _compiled(pattern: str, *, over_bytes: bool = True, has_groups: bool = True) -> Any:
    return re2.compile(pattern.encode(), _options(over_bytes, has_groups))


@cache
def _search_for(category: str) -> tuple[list[Detector], Any]:
    """One search for the whole category. It has no groups, so RE2 needs only its fastest engine."""
    detectors = [one for one in DETECTORS if one.category == category]
    return detectors, _compiled("|".join(detector.pattern for detector in detectors), has_groups=False).search


@cache
def _starting_together(category: str) -> Any:
    """Tells in one pass which of the category's patterns match at the start of a text."""
    patterns = re2.Set.MatchSet(_options(over_bytes=True))
    for detector in _search_for(category)[0]:
        patterns.Add(detector.pattern.encode())
    patterns.Compile()
    return patterns


def _confirmed(data: bytes, category: str, depth: int = 0) -> Iterator[_Match]:
    """`depth` is how many encodings were undone to get the data."""
    detectors, search = _search_for(category)
    position = decoded_to = 0
    while detectors and (candidate := search(data, position)):
        # Where one detector sees nothing, another may: at this place, or inside what the first one looked at.
        start = candidate.start()
        position = start + 1
        for index in sorted(_starting_together(category).Match(data[start : candidate.end() + _LOOKAHEAD]) or ()):
            detector = detectors[index]
            if match := _compiled(detector.pattern).match(data, start):
                group = match.span(1)
                if not detector.decode:
                    spans = detector.read(data, *group)
                elif group[0] < decoded_to or depth == _ENCODINGS_UNDONE:
                    continue
                else:
                    text, first, decoded_to = detector.decode(data, group[0])
                    if not (inner := next(_confirmed(text, category, depth + 1), None)):
                        continue
                    spans = [(first, decoded_to)]
                    detector = detector._replace(kind=f"{inner.detector.kind}, in {detector.kind}")
                yield from (_Match(first, last, detector) for first, last in spans)
                if spans and spans[0][0] <= group[0]:
                    position = max(position, spans[0][1])
                    break
                position = max(position, group[0] - 1 if category == "credential" else group[1])


class Scanner:
    """Looks for the given categories, and for `patterns`, a mapping of names to regular expressions.
    `signing_keys` are the secret bytes of keys, which are then found in any encoding.

    Raises InputError, with no location, for a pattern that does not compile or that matches empty text.
    """

    def __init__(
        self,
        categories: Iterable[str] = ("credential",),
        patterns: Mapping[str, str] = {},
        signing_keys: Sequence[bytes] = (),
    ) -> None:
        self.signing_keys = KnownKeys(signing_keys) if signing_keys else None
        self._categories = sorted(set(categories))
        self._own = [Detector(name, f"match of `{name}`", pattern) for name, pattern in patterns.items()]
        self.seeks_more_than_credentials = bool(self._own) or self._categories != ["credential"]
        for own in self._own:
            try:
                if _compiled(own.pattern, over_bytes=False).search(b""):
                    raise InputError(f"the pattern `{own.category}` matches empty text")
            except re2.error as error:
                cause = error.args[0].decode(errors="replace").partition(":")[0]
                message = f"the pattern `{own.category}` is not valid ({cause}); RE2 has no lookaround or backreference"
                raise InputError(message) from None

    def _matches(self, data: bytes) -> list[_Match]:
        """Byte spans in order. An e-mail address that overlaps a credential, as in `user:secret@host.org`, is none."""
        found = [match for category in self._categories for match in _confirmed(data, category)]
        for own in self._own:
            spans = (match.span() for match in _compiled(own.pattern, over_bytes=False).finditer(data))
            found += [_Match(start, end, own) for start, end in spans if end > start]
        if len(found) < 2:
            return found
        found.sort(key=lambda match: (match.start, match.detector.category == "email"))
        kept, covered = [], 0
        for match in found:
            category = match.detector.category
            is_repeated = match.end <= covered if category == "credential" else match.start < covered
            if not is_repeated or category not in ("credential", "email"):
                kept.append(match)
            if category == "credential":
                covered = max(covered, match.end)
        return kept

    def _in_text(self, data: bytes, path: str) -> Iterator[tuple[bytes, Detector, SourceText, int, int]]:
        """Each match with its span in characters. The text is decoded only if there is one."""
        if matches := self._matches(data):
            # Bytes that are not UTF-8 count as one character each.
            source = SourceText(data.decode(errors="surrogateescape").encode(errors="replace").decode(), path)
            for start, end, detector in matches:
                yield data[start:end], detector, source, source.offset_of_byte(start), source.offset_of_byte(end)

    def scan(self, data: bytes, path: str, document: "Document | None" = None) -> list[Disclosure]:
        """Scan a file's visible and hidden text. Pass `document` if it is read already. A binary can only be a key.

        Raises InputError only for a PDF or Office file that cannot be read, which has then not been scanned.
        """
        import relcon.documents.reader as reader  # a log's check needs none, and `from` is slower for each file

        name = reader.format_of(path)
        found: list[Disclosure] = []
        seen: set[bytes] = set()
        if name not in reader.BINARY_FORMATS:
            if name is None and not is_text(data):
                return self._in_binary(data, path)
            found = self._as_written(data, path, seen)
            if name not in _MARKUP_FORMATS or (name == "markdown" and _is_bare(data)):
                return found
        try:
            document = document or reader.read_document(data, path)
            shown = document.text.encode(errors="replace")
        except InputError:
            if name not in reader.BINARY_FORMATS:
                return found
            # A scan has no visible text, but its recognised text layer can hold a secret.
            if document is None or not (found := self._in_hidden(document)):
                raise
            return found
        kinds_seen = {(one.kind, one.location.line) for one in found}
        written = frozenset(seen)
        for secret, detector, _, start, end in self._in_text(shown, path):
            if secret not in written and (detector.kind, (at := document.location(start, end)).line) not in kinds_seen:
                found.append(Disclosure(detector.category, detector.kind, at))
                seen.add(secret)
        if self.signing_keys and not found:
            hidden = "".join(text for text, _ in document.hidden).encode(errors="replace")
            found += self._signing_key_in(shown + hidden, path, is_text=True)
        return list(dict.fromkeys(found + self._in_hidden(document, seen)))

    def _as_written(self, data: bytes, path: str, seen: set[bytes]) -> list[Disclosure]:
        """What it finds, it adds to `seen`."""
        found: list[Disclosure] = []
        for view in views_of(data):
            if not self.seeks_more_than_credentials and not _search_for("credential")[1](view):
                continue  # as for nearly every file
            in_another_view = frozenset(seen)
            for secret, detector, source, start, end in self._in_text(view, path):
                if secret not in in_another_view:
                    seen.add(secret)
                    found.append(Disclosure(detector.category, detector.kind, source.location(start, end)))
        if not found and is_private_key(data) and not data.startswith(b"-"):
            return self._in_binary(data, path)  # a short key need not hold a NUL
        return found + self._signing_key_in(data, path, is_text=True) if self.signing_keys else found

    def _in_binary(self, data: bytes, path: str) -> list[Disclosure]:
        if "credential" in self._categories and is_private_key(data):
            return [Disclosure("credential", "private key", Location(path))]
        return self._signing_key_in(data, path, is_text=False)

    def _signing_key_in(self, data: bytes, path: str, is_text: bool) -> list[Disclosure]:
        is_there = self.signing_keys and self.signing_keys.are_in(data, is_text)
        return [Disclosure("credential", "the signing key", Location(path))] if is_there else []

    def scan_name(self, path: str) -> list[Disclosure]:
        matches = self._matches(path.encode(errors="replace"))
        return [Disclosure(detector.category, detector.kind, Location(path)) for _, _, detector in matches]

    def sensitive_names(self, paths: Sequence[str]) -> list[str]:
        """Those of very many paths in which `scan_name` finds something."""
        batches = (paths[start : start + _NAMES_AT_ONCE] for start in range(0, len(paths), _NAMES_AT_ONCE))
        # A policy's pattern may be anchored, and would then miss a name among others.
        suspect = (batch for batch in batches if self._own or self.scan_name("\n".join(batch)))
        return [path for batch in suspect for path in batch if self.scan_name(path)]

    def _in_hidden(self, document: "Document", seen: Container[bytes] = ()) -> list[Disclosure]:
        return [
            Disclosure(detector.category, detector.kind, location)
            for text, location in document.hidden
            for data in [text.encode(errors="replace")]
            for start, end, detector in self._matches(data)
            if data[start:end] not in seen
        ]

    def scan_stream(self, file: Stream, path: str, head: bytes = b"") -> Iterator[Disclosure]:
        """Scan a file of any size as written, a few whole lines at a time. `head` is what was already read of it."""
        head = head or file.read(_OVERLAP)
        if not is_text(head):
            while not (found := self._in_binary(head, path)) and self.signing_keys and (more := file.read(_CHUNK)):
                head = head[-_OVERLAP:] + more
            yield from found
            return
        yield from self.scan_pieces(_whole_lines(file, head), path)

    def scan_pieces(self, pieces: Iterable[tuple[int, bytes]], path: str, top: bytes = b"") -> Iterator[Disclosure]:
        """Scan a text that comes in pieces, each with the number of its first line.

        `top` is the lines that head a table, below which each later piece is then read.
        """
        reported, again, above = set(), b"", b""
        for first_line, piece in pieces:
            lines_above, shift = above.count(b"\n"), first_line - 1 - (above + again).count(b"\n")
            for one in self._as_written(b"".join((above, again, piece)), path, set()):
                line = one.location.line
                at = one.location._replace(line=line and line + shift)
                if (line is None or line > lines_above) and (one.kind, at.line, at.column) not in reported:
                    reported.add((one.kind, at.line, at.column))
                    yield one._replace(location=at)
            # The last lines are scanned again, since a key may go on in the next ones.
            again, above = piece[-_OVERLAP:].partition(b"\n")[2] or piece[-_OVERLAP:], top

    def spans(self, text: str) -> list[tuple[int, int, Detector]]:
        """Where the matches start and end in a text, in order. They may overlap."""
        return [(start, end, one) for _, one, _, start, end in self._in_text(text.encode(errors="replace"), "")]

    def mask(self, text: str) -> str:
        """The text with a placeholder such as `[CREDENTIAL]` or `[EMAIL]` in place of each match."""
        return self.mask_bytes(text.encode(errors="surrogatepass")).decode(errors="surrogatepass")

    def mask_bytes(self, data: bytes) -> bytes:
        """`mask` for a whole text file. Every other byte, its encoding and line endings included, stays as it is."""
        encoding = wide_encoding(data) if data.startswith((b"\xff\xfe", b"\xfe\xff")) else None
        if encoding:
            return self.mask(data.decode(encoding, errors="replace")).encode(encoding)
        pieces, position = [], 0
        for start, end, detector in self._matches(data):
            if start >= position:
                pieces += [data[position:start], f"[{detector.category.upper()}]".encode()]
            position = max(position, end)
        return b"".join([*pieces, data[position:]])


def _whole_lines(file: Stream, head: bytes) -> Iterator[tuple[int, bytes]]:
    line, piece = 1, head + file.read(_CHUNK)
    while piece := piece + file.readline(_CHUNK):
        yield line, piece
        line, piece = line + piece.count(b"\n"), file.read(_CHUNK)


def _is_bare(markdown: bytes) -> bool:
    """Whether Markdown has no inline markup, so that it displays just what is written."""
    return markdown.isascii() and len(markdown.translate(None, b"*_~`\\<&[|")) == len(markdown)


def mask(text: str) -> str:
    """Mask credentials. Use a Scanner to mask what a policy names as well."""
    return Scanner().mask(text)
