"""Collects generated source. Text from a profile enters it only through `repr`, or as a checked identifier."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count


def literal(value: object) -> str:
    """As `repr`, but a named tuple is made from a plain one, which Python keeps as one constant and loads sooner."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, tuple):
        members = "(" + "".join(f"{literal(member)}, " for member in value) + ")"
        return members if type(value) is tuple else f"new({type(value).__name__}, {members})"
    return repr(value)


class Writer:
    """Two programs: `static` runs once for a profile, and `lines` once for each graph, in a copy of its globals."""

    def __init__(self) -> None:
        self.static: list[str] = []
        self.lines: list[str] = []
        self._module = self.lines
        self._open_block: int | None = None  # where the top-level block that is being written starts
        self._indent = ""
        self._serial = count(1)
        self._named: dict[object, str] = {}

    def name(self, prefix: str = "t") -> str:
        # Variables of rules end in `_` and a number, so these cannot clash with them.
        return f"{prefix}{next(self._serial)}"

    def emit(self, *lines: str) -> None:
        self.lines += (self._indent + line for line in lines)

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        if self.lines is self._module and not self._indent:
            self._open_block = len(self.lines)
        self.emit(header + ":")
        outer, self._indent = self._indent, self._indent + " "
        yield
        self._indent = outer
        if self.lines is self._module and not outer:
            self._open_block = None

    def capture(self, generate: Callable[[], str]) -> tuple[list[str], str]:
        """Generate an expression, and hold back the statements that it needs so that they can be made conditional."""
        saved = self.lines, self._indent
        self.lines, self._indent = [], ""
        expression, statements = generate(), self.lines
        self.lines, self._indent = saved
        return statements, expression

    def constant(self, source: str) -> str:
        """A name for a value that all graphs share."""
        if source not in self._named:
            self._named[source] = self.name("C")
            self.static.append(f"{self._named[source]} = {source}")
        return self._named[source]

    def imported(self, module: str, name: str) -> str:
        """For what most profiles have no use, and need not load."""
        if (module, name) not in self._named:
            self._named[module, name] = name
            self.static.append(f"from {module} import {name}")
        return name

    def once(self, key: object, prefix: str, define: Callable[[str], object]) -> str:
        """The name of something at the top of the per-graph program, which `define` writes on first use."""
        if (prefix, key) not in self._named:
            name = self._named[prefix, key] = self.name(prefix)

            def generate() -> str:
                define(name)
                return name

            statements, _ = self.capture(generate)
            if self._open_block is None:
                self._module += statements
            else:
                self._module[self._open_block : self._open_block] = statements
                self._open_block += len(statements)
        return self._named[prefix, key]

    def assigned(self, source: str) -> str:
        """A name for a value that belongs to one graph."""
        return self.once(source, "G", lambda name: self.emit(f"{name} = {source}"))

    def node_class(self, kind: str) -> str:
        return self.constant(f"CLASSES[{kind!r}]")

    def members(self, kind: str) -> str:
        return self.assigned(f"graph.members[{kind!r}]")
