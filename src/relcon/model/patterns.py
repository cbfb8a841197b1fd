"""Regular expressions as SHACL and SPARQL mean them, for Python's engine."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property

_FLAGS = {"i": re.IGNORECASE, "s": re.DOTALL, "m": re.MULTILINE, "x": re.VERBOSE}


def python_pattern(pattern: str, flags: str = "") -> str:
    """Python's `$` also matches before a final newline, which would let "abc\\n" pass for `^abc$`."""
    if "m" in flags:
        return pattern
    return re.sub(r"\\.|\[(?:\\.|[^\]\\])*\]|\$", lambda match: r"\Z" if match[0] == "$" else match[0], pattern)


def compile_pattern(pattern: str, flags: str = "") -> re.Pattern[str]:
    if unknown := set(flags) - set(_FLAGS):
        raise re.error(f"unknown flag {min(unknown)}")
    return re.compile(python_pattern(pattern, flags), sum(_FLAGS[flag] for flag in set(flags)))


class LazyPattern:
    """Compiled on first use, because most runs never reach most patterns of a profile."""

    def __init__(self, pattern: str, flags: str = "") -> None:
        self._written = pattern, flags

    @cached_property
    def search(self) -> Callable[[str], re.Match[str] | None]:
        return compile_pattern(*self._written).search
