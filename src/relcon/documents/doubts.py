"""Text that a reader may or may not see.

A format's reader writes all of it once, with signs around each doubtful part. Without those parts it is what a reader
certainly sees, which alone can satisfy a binding. With them it is what a reader may see, which can contradict one.
"""

from __future__ import annotations

import re
from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate

from relcon.documents import marks
from relcon.documents.document import Document, Table
from relcon.model.errors import InputError
from relcon.model.location import Location

Span = tuple[int, int]

_ENDS = {marks.DOUBT_END: marks.DOUBT, marks.GENERATED_END: marks.GENERATED}


def doubted(text: str) -> str:
    return marks.DOUBT + text + marks.DOUBT_END if text else ""


def with_doubts(text: str, spans: Iterable[Span]) -> str:
    """The text with signs around the spans, which may lie inside each other."""
    pieces, position = [], 0
    for start, end in sorted(spans):
        if end > position:
            start = max(start, position)
            pieces.append(text[position:start] + doubted(text[start:end]))
            position = end
    return "".join(pieces) + text[position:]


class Sight:
    """A text with signs, taken apart. `doubtful` and `generated` are spans of `whole`."""

    def __init__(self, signed: str) -> None:
        has_signs = marks.DOUBT in signed or marks.GENERATED in signed
        parts = re.split(f"([{marks.SIGNS}])", signed) if has_signs else [signed]
        self.whole = "".join(parts[::2])
        self.doubtful = _spans(parts, marks.DOUBT)
        self.generated = _spans(parts, marks.GENERATED)
        self._whole_starts = [0, *(end for _, end in self.doubtful)]
        ends = [*(start for start, _ in self.doubtful), len(self.whole)]
        pieces = [self.whole[start:end] for start, end in zip(self._whole_starts, ends, strict=True)]
        self._certain_starts = list(accumulate(map(len, pieces[:-1]), initial=0))
        self.certain = "".join(pieces)

    def in_whole(self, start: int, end: int) -> Span:
        """Where a span of `certain` is."""
        return self._offset(start), self._offset(max(end - 1, start)) + (end > start)

    def _offset(self, offset: int) -> int:
        index = bisect_right(self._certain_starts, offset) - 1
        return self._whole_starts[index] + offset - self._certain_starts[index]

    def in_certain(self, offset: int) -> int:
        """Where an offset of `whole` is, or where its doubtful text was taken out."""
        index = bisect_right(self._whole_starts, offset) - 1
        end = self.doubtful[index][0] if index < len(self.doubtful) else offset
        return self._certain_starts[index] + min(offset, end) - self._whole_starts[index]

    @property
    def written(self) -> str:
        """`whole` with spaces for what has no characters in the file."""
        pieces: list[str] = []
        position = 0
        for start, end in self.generated:
            pieces += self.whole[position:start], " " * (end - start)
            position = end
        return "".join(pieces) + self.whole[position:]


def _spans(parts: list[str], sign: str) -> list[Span]:
    """The outermost spans between a sign and its end. One that never ends runs to the end of the text."""
    spans: list[Span] = []
    depth, start, offset = 0, 0, len(parts[0])
    for found, text in zip(parts[1::2], parts[2::2], strict=True):
        if found == sign:
            start, depth = start if depth else offset, depth + 1
        elif depth and _ENDS.get(found) == sign:
            depth -= 1
            if not depth and offset > start:
                start = spans.pop()[0] if spans and spans[-1][1] == start else start
                spans.append((start, offset))
        offset += len(text)
    return [*spans, (start, offset)] if depth else spans


class Possible(Document):
    """All that a reader may see of a file."""

    def __init__(
        self, path: str, sight: Sight, location: Callable[[int, int], Location], code: Callable[[], list[Span]] = list
    ) -> None:
        super().__init__(path)
        self.text = sight.whole
        self._doubtful = sight.doubtful
        self._location = location
        self._code = code

    @cached_property
    def code(self) -> list[Span]:
        return self._code()

    def is_doubtful(self, start: int, end: int, *, wholly: bool = False) -> bool:
        index = bisect_right(self._doubtful, (start if wholly else end - 1, len(self.text))) - 1
        return index >= 0 and self._doubtful[index][1] >= (end if wholly else start + 1)

    def location(self, start: int, end: int) -> Location:
        return self._location(start, end)


class SignedDocument(Document):
    """A format in which text can be of doubtful visibility."""

    @cached_property
    def sight(self) -> Sight:
        return Sight(self.signed_text())

    @abstractmethod
    def signed_text(self) -> str: ...

    @abstractmethod
    def _whole_location(self, start: int, end: int) -> Location: ...

    def _whole_code(self) -> list[Span]:
        return []

    @cached_property
    def text(self) -> str:
        return self.sight.certain

    @cached_property
    def code(self) -> list[Span]:
        spans = ((self.sight.in_certain(start), self.sight.in_certain(end)) for start, end in self._whole_code())
        return [(start, end) for start, end in spans if start < end]

    @cached_property
    def possible(self) -> Document | None:
        sight = self.sight
        if all(sight.whole[start:end].isspace() for start, end in sight.doubtful):
            return None
        return Possible(self.path, sight, self._whole_location, self._whole_code)

    @cached_property
    def tables(self) -> list[Table]:
        """A sum must not leave out a row unnoticed."""
        tables, sight = super().tables, self.sight
        starts = [sight.in_whole(table.start(), table.start())[0] for table in tables] if sight.doubtful else []
        hidden_rows: dict[int, list[Location]] = {}
        for start, end in sight.doubtful:
            text = sight.whole[start:end]
            if marks.ROW in text and marks.TABLE not in text:
                location = self._whole_location(*marks.trimmed(sight.whole, start, end))
                hidden_rows.setdefault(bisect_right(starts, start) - 1, []).append(location)
        return [table._replace(hidden_rows=hidden_rows.get(index, ())) for index, table in enumerate(tables)]

    def location(self, start: int, end: int) -> Location:
        return self._whole_location(*self.sight.in_whole(start, end))


class PagedDocument(SignedDocument):
    """A binary format, whose reader writes the text piece by piece and says where each piece is."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._pieces: list[str] = []
        self._starts = [0]
        self._locations = [Location(path)]
        self.length = 0  # of all that may be seen
        self.unreadable: str | None = None  # why there is no visible text; links and hidden text can still be read

    def move_to(self, location: Location) -> None:
        self._starts.append(self.length)
        self._locations.append(location)

    def write(self, text: str) -> None:
        self._pieces.append(text)
        self.length += len(text) if text.isascii() else len(text) - sum(map(text.count, marks.SIGNS))

    def signed_text(self) -> str:
        if self.unreadable:
            raise InputError(self.unreadable, Location(self.path))
        return "".join(self._pieces)

    def _whole_location(self, start: int, end: int) -> Location:
        return self._locations[bisect_right(self._starts, start) - 1]
