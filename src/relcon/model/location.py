"""Where in the input a fact was read."""

from typing import NamedTuple, Protocol, TypeAlias


class Location(NamedTuple):
    """A place in a file. Lines, columns, pages and slides count from 1; `length` is in characters."""

    path: str
    line: int | None = None
    column: int | None = None
    length: int | None = None
    end_line: int | None = None
    page: int | None = None
    sheet: str | None = None
    cell: str | None = None
    slide: int | None = None

    def __str__(self) -> str:
        if self.sheet is not None:
            return f"{self.path}:{self.sheet}" + (f"!{self.cell}" if self.cell else "")
        if self.page is not None:
            return f"{self.path}:page {self.page}"
        if self.slide is not None:
            return f"{self.path}:slide {self.slide}"
        if self.line is None:
            return self.path
        return f"{self.path}:{self.line}" + (f"-{self.end_line}" if self.end_line else "")

    def to_json(self) -> dict[str, str | int]:
        return {key: value for key, value in zip(self._fields, self, strict=True) if value is not None}


class Source(Protocol):
    """A parsed JSON or YAML file that can find a position on demand."""

    def locate(self, keys: tuple[str | int, ...]) -> Location:
        """The position of the value at `keys`, or of its nearest enclosing value if it is absent."""


# Positions are wanted only for findings, so a node keeps the way to its place: (enclosing place, key, ...).
Place: TypeAlias = "Location | Source | tuple[Place, *tuple[str | int, ...]] | None"


class PlainPlace:
    """The place of a mapping of plain data. `paths` has the keys that lead to each field, by its name."""

    def __init__(self, place: Place, paths: dict[str, tuple[str, ...]]) -> None:
        self.place = place
        self.paths = paths

    def keys_from(self, outer: "PlainPlace") -> list[str | int]:
        """Those that lead here from a mapping around this one."""
        place: Place = self.place
        keys: list[str | int] = []
        while place is not outer.place and isinstance(place, tuple) and not isinstance(place, Location):
            place, *outer_keys = place
            keys = [*outer_keys, *keys]
        return keys

    def locate(self, keys: tuple[str | int, ...]) -> Location:
        written = (*self.paths.get(str(keys[0]), keys[:1]), *keys[1:]) if keys else ()
        return locate(self.place, *written) or Location("")


def locate(place: Place, *keys: str | int) -> Location | None:
    """Resolve a place, or the place of `keys` inside it."""
    while isinstance(place, tuple) and not isinstance(place, Location):
        place, *outer = place
        keys = (*outer, *keys)
    if place is None or isinstance(place, Location):
        return place
    return place.locate(keys)
