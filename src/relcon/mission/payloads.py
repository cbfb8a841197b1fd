"""What goes into and comes out of a tool, in the form in which a log names it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from typing import Any
from unicodedata import normalize

from relcon.mission.credentials import fingerprinted
from relcon.mission.lines import compact_json, digest_of_bytes
from relcon.mission.opaque import identity_of, repr_of
from relcon.model.admission import json_text
from relcon.model.errors import InputError
from relcon.model.values import is_writable

_AS_THEY_ARE = (str, int, bool, type(None))
# The methods by which models, tables, arrays and dates give their content.
_CONVERTERS = ("model_dump", "tolist", "to_dict", "isoformat")
_OBJECTS_DEEP = 4


def digest_of(result: Any) -> str:
    """The digest of bytes, of text in UTF-8, of other values as compact JSON, or else of their `repr`."""
    if isinstance(result, bytes | bytearray | memoryview):
        return digest_of_bytes(bytes(result))
    if not isinstance(result, str):
        with suppress(TypeError, ValueError, RecursionError):
            return digest_of_bytes(compact_json(result))
        result = repr_of(result)
    return digest_of_bytes(result.encode(errors="surrogatepass"))


def as_json(value: Any) -> Any:
    """An argument as JSON that shows its content, so that two arguments which differ have different digests."""
    if type(value) in _AS_THEY_ARE:
        return value
    try:
        return _plain(value, _OBJECTS_DEEP)
    except RecursionError:
        raise InputError("an argument contains itself, or is nested too deeply to record") from None


def _plain(value: Any, depth: int) -> Any:
    match value:
        case _ if type(value) in _AS_THEY_ARE:
            return value
        case Enum():
            return _plain(value.value, depth)
        case float() | Decimal():
            number = value if isinstance(value, Decimal) else Decimal(float.__repr__(value))
            return number if is_writable(number) else {"number": str(number)}
        case str():
            return str.__str__(value)
        case int():
            return int(value)
        case bytes() | bytearray() | memoryview():
            return {"bytes": digest_of(value)}
        case os.PathLike():
            return os.fsdecode(value)
        case Mapping():
            return {key if type(key) is str else repr(key): _plain(item, depth) for key, item in value.items()}
        case list() | tuple():
            return [_plain(member, depth) for member in value]
        case set() | frozenset():
            return sorted((_plain(member, depth) for member in value), key=json_text)
    if hasattr(type(value), "get_secret_value"):  # its maker has said that it must not be shown
        return {"class": type(value).__qualname__, "hidden": digest_of(value.get_secret_value())}
    return _content_of(value, depth - 1) if depth and not callable(value) else identity_of(value)


def _content_of(value: Any, depth: int) -> Any:
    """A default `repr` holds only an address, which the next object may well get."""
    for name in _CONVERTERS:
        if callable(convert := getattr(value, name, None)):
            return _plain(convert(), depth)
    with suppress(TypeError):  # as from a file or a socket
        if (state := value.__getstate__()) is not None:
            return {"class": type(value).__qualname__, "state": _plain(state, depth)}
        if isinstance(value, Iterator):  # what it has yet to give, without taking any of it
            return {"class": type(value).__qualname__, "state": _plain(value.__reduce__()[1:], depth)}
    return identity_of(value)


def canonical_arguments(arguments: Any) -> bytes:
    """The bytes that `arguments_digest` is taken over: JSON with sorted keys, exact numbers and no credential."""
    data = json_text(arguments).encode(errors="backslashreplace")
    safe = fingerprinted(data, arguments)
    return data if safe is arguments else json_text(safe).encode(errors="backslashreplace")


def call_key(arguments: Any) -> str:
    """The `arguments_digest` of a call, by which a ruling or a result finds it."""
    return digest_of_bytes(canonical_arguments(as_json(arguments)))


def named_texts(name: str, value: Any) -> Iterator[tuple[str, str]]:
    """Each text in a JSON value, with the nearest key above it."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from named_texts(key, member)
    elif isinstance(value, list):
        for member in value:
            yield from named_texts(name, member)
    elif isinstance(value, str):
        yield name, value


def real_paths(texts: Iterable[Any], cwd: str | None) -> dict[str, str | list[str]]:
    """Where each path leads from `cwd`, or from the current folder: a list, if tools differ on that.

    An address other than a local file's, and a path that a tool might or might not expand, is left out, and so is
    judged as it is written.
    """
    paths = {text: local_path(text) for text in texts if type(text) is str}
    readings = {text: readings_of(path, cwd) for text, path in paths.items() if path is not None}
    return {text: found if len(found) > 1 else found[0] for text, found in readings.items()}


def local_path(text: str) -> str | None:
    if re.fullmatch(r"file:///[^?#]*", text):
        from urllib.parse import unquote

        text = unquote(text.removeprefix("file://"))
    return None if "\0" in text or re.match(r"~|[A-Za-z][A-Za-z0-9+.-]*://", text) else text


def readings_of(text: str, cwd: str | None) -> list[str]:
    """The system follows a link before the `..` after it. Many tools drop `..` first, or match accents loosely."""
    path = os.path.join(cwd or "", text)
    spellings = [path, os.path.abspath(path)] if ".." in path else [path]
    if not text.isascii():
        spellings.append(_as_on_disk(os.path.abspath(path)))
    return list(dict.fromkeys(map(os.path.realpath, spellings)))


def _as_on_disk(path: str) -> str:
    found = os.sep
    for name in path.split(os.sep):
        if not name.isascii() and not os.path.lexists(os.path.join(found, name)):
            with suppress(OSError):
                alike = (one for one in os.listdir(found) if normalize("NFC", one) == normalize("NFC", name))
                name = next(alike, name)
        found = os.path.join(found, name)
    return found
