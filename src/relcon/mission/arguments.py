"""Observes the arguments of a call: the type of each value, the patterns that it matches and where it leads."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

import re2

from relcon.facts.mission import ArgumentLimit, ArgumentValue, Invocation
from relcon.model.errors import InputError
from relcon.model.graph import Graph
from relcon.model.location import locate
from relcon.model.values import is_writable


@dataclass(slots=True)
class Value:
    """All that the adjudicator reads of an `ArgumentValue`, so that a question needs no node."""

    argument: str
    text: str | None = None
    number: int | Decimal | None = None
    flag: bool | None = None
    is_empty_list: bool = False
    matched: tuple[str, ...] = ()
    locations: tuple[str, ...] = ()

    def add_to(self, graph: Graph, call: Invocation) -> ArgumentValue:
        return ArgumentValue.add(
            graph,
            None,
            call,
            argument=self.argument,
            text=self.text,
            number=self.number,
            flag=self.flag,
            is_empty_list=self.is_empty_list,
            matched=self.matched,
            locations=self.locations,
        )


class Watch:
    """What any grant so far asks of one argument of one tool."""

    def __init__(self) -> None:
        self.patterns: dict[str, Callable[[bytes], Any]] = {}
        self.is_path = False


_UNWATCHED = Watch()


class Watchlist:
    """The arguments that grants limit, by tool. It says what to observe and record, and decides nothing."""

    def __init__(self, graph: Graph) -> None:
        self.by_tool: dict[str | None, dict[str, Watch]] = {}
        self._limits, self._seen = ArgumentLimit.all(graph), 0

    def update(self) -> None:
        """After the graph has been linked or rolled back."""
        if len(self._limits) == self._seen:
            return
        if len(self._limits) < self._seen:
            self.by_tool, self._seen = {}, 0
        new, self._seen = self._limits[self._seen :], len(self._limits)
        for limit in new:
            if limit.part_of is None or limit.part_of.capability is None or limit.argument is None:
                continue
            watch = self.by_tool.setdefault(limit.part_of.capability, {}).setdefault(limit.argument, Watch())
            watch.is_path |= bool(limit.under)
            if limit.matches is not None:
                try:
                    watch.patterns[limit.matches] = matcher(limit.matches)
                except ValueError as error:
                    cause = str(error).partition(":")[0]
                    message = f"the pattern for `{limit.argument}` is not valid ({cause}); RE2 has no lookaround"
                    raise InputError(message, locate(limit._place)) from None

    def values(
        self, tool: str | None, arguments: Mapping[str, Any], real_paths: Mapping[str, Any], workdir: str | None
    ) -> list[Value]:
        """`arguments` are JSON."""
        watches, values = self.by_tool.get(tool, {}), []
        for name, given in arguments.items():
            if given == []:
                values.append(Value(name, is_empty_list=True))
            for member in members_of(given):
                kind = type(member)
                if kind is str:
                    watch = watches.get(name, _UNWATCHED)
                    matched = _matched(member, watch) if watch.patterns else ()
                    if not watch.is_path:
                        values.append(Value(name, member, None, None, False, matched))
                        continue
                    # A path that can be read in two ways is two values, and a limit holds for each.
                    for real_path in members_of(real_paths.get(member) or None):
                        locations = _locations(member, real_path, workdir)
                        values.append(Value(name, member, None, None, False, matched, locations))
                elif kind is int or (kind is Decimal and is_writable(member)):
                    values.append(Value(name, None, member))
                else:
                    values.append(Value(name, flag=member if kind is bool else None))
        return values


def members_of(given: Any) -> Iterable[Any]:
    return given if type(given) is list else (given,)


@lru_cache(maxsize=1024)
def matcher(pattern: str) -> Callable[[bytes], Any]:
    """RE2 takes time linear in the text, whatever pattern a grant has. Raises ValueError for a bad one."""
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    try:
        matches: Callable[[bytes], Any] = re2.compile(pattern.encode(), options).fullmatch
    except re2.error as error:
        raise ValueError(error.args[0].decode(errors="replace")) from None
    return matches


def _matched(text: str, watch: Watch) -> tuple[str, ...]:
    data = text.encode(errors="surrogatepass")
    return tuple(pattern for pattern, matches in watch.patterns.items() if matches(data))


def _as_address(path: str) -> str:
    from urllib.parse import quote

    return f"file://{quote(os.fsencode(path))}"


def _locations(text: str, real_path: Any, workdir: str | None) -> tuple[str, ...]:
    if not isinstance(real_path, str):
        return (text,)
    spellings = (real_path, _as_address(real_path)) if text.startswith("file://") else (real_path,)
    if workdir and real_path.startswith(inside := workdir.removesuffix("/") + "/"):
        return *spellings, real_path.removeprefix(inside)
    return spellings
