"""Reads a team file, and gives the ordinary receipts that it stands for."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from relcon import work
from relcon.files.keys import refuse_unknown_keys
from relcon.files.structured import Keys, load_tree
from relcon.files.text import read_file
from relcon.harness import is_harness
from relcon.mission.arguments import matcher
from relcon.mission.lines import digest_of_bytes
from relcon.mission.payloads import local_path
from relcon.model.errors import InputError, RelconError, did_you_mean
from relcon.model.values import Instant, parse_number
from relcon.model.version import FORMAT_VERSION
from relcon.profile.loading import load_profile

_TEAM = ("relcon", "mission", "objective", "root", "owner", "actors", "profile", "domain", "tools")
_DEMANDS = ("risk", "evidence_gaps", "route")
_USUAL_ROUTE = "bounded_mandate_route"
_ACTOR = ("relation", "tools", "acts", "expires_at", "key", "seat")
_TOOL = ("limits", "calls", "approval")
_EFFECTS = ("read", "workspace", "write")
_NUMBERS = ("min", "max", "total")
_LIMIT = (*_NUMBERS, "in", "matches", "under")
_OWNER_ACTS = ["observe", "request", "route", "assign", "report", "decide"]
_FURTHER_ACTS = {"audit": ["audit_flag"], "closure_authority": ["close"]}
_JSON_NUMBER = r"-?(0|[1-9][0-9]*)(\.[0-9]+)?"


class Step(NamedTuple):
    receipt: dict[str, Any]
    origin: Keys  # the part of the file to blame if the kernel refuses it


class TeamFile:
    """Each value is read by its keys, so that an error has its line. What is lawful is left to the kernel."""

    def __init__(self, path: str) -> None:
        data = read_file(path, "the team file")
        self._tree, self._digest = load_tree(data, path), digest_of_bytes(data)
        self._workdir = os.path.realpath(os.path.dirname(path))
        self._mapping((), (*_TEAM, *_DEMANDS))
        if self._number(("relcon",)) != FORMAT_VERSION:
            raise self.error(("relcon",), f"this version of relcon reads `relcon: {FORMAT_VERSION}`")
        self.root, self.owner = (self._name((role,), self._text((role,))) for role in ("root", "owner"))
        self.actors = [self._name(("actors", name), name) for name in self._mapping(("actors",))]
        if not self.actors:
            raise self.error(("actors",), "`actors` must name at least one actor")
        if self.root in self.actors:
            raise self.error(("actors", self.root), "no limit binds the root, so give the agent a name of its own")
        for name in self.actors:
            self._mapping(("actors", name), _ACTOR)
        self.folders: list[str] = []  # the real path of each entry of `under` that has been read

    def error(self, keys: Keys, message: str) -> InputError:
        return InputError(message, self._tree.locate(keys))

    def path_at(self, *keys: str) -> str | None:
        return None if self._at(keys) is None else os.path.join(self._workdir, self._text(keys))

    @property
    def profile(self) -> str | None:
        """A name, or a folder beside the team file. Seats imply the profile that has them."""
        named = self._optional(("profile",), work.PROFILE if self._seated() else "")
        return self.path_at("profile") if "/" in named else named or None

    def steps(self) -> Iterator[Step]:
        root, owner = self.root, self.owner
        others = [name for name in self.actors if name != owner]

        def step(origin: Keys, name: str, kind: str, actor: str, *basis: str, **fields: Any) -> Step:
            return Step({"receipt_id": name, "receipt_kind": kind, "actor": actor, "basis": basis, **fields}, origin)

        intake = {
            "mission_id": self._text(("mission",)),
            "objective": self._text(("objective",)),
            "mission_domain": self._optional(("domain",), "implementation"),
            "risk": self._optional(("risk",), "") or None,
            "evidence_gaps": list(map(self._text, self._members(("evidence_gaps",)))) or None,
            "raw_request": {"team_file": self._digest, "workdir": self._workdir},
        }
        yield step((), "intake", "mission_intake", root, requester=root, root_owner=root, current_owner=owner, **intake)
        yield step((), "truth", "cr_current_truth_check", root, "intake", result="pass")
        if self._has_tasks():
            yield step(("tools",), "registry", "capability_registry", root, "truth", **self._registry())
        elif self._at(("tools",)) is not None:
            raise self.error(("tools",), "a registry of `tools` needs `profile: harness`")
        for name in others if owner == root else [owner, *others]:
            yield step(("actors", name), f"grant-{name}", "authority_grant", root, "truth", **self._grant(name))
        yield step((), "allow", "authority_decision", root, "truth", bearer=owner, act="decide", verdict="ALLOW")
        # The root signs all of them, so that every other key may stay on another machine.
        route = self._optional(("route",), _USUAL_ROUTE)
        yield step(("route",), "route", "route_mode_decision", root, "allow", route_mode=route)
        if others:
            yield step(("actors",), "routing", "routing", root, "route", to=others)
        for name in others:
            binding = {"participant": name, "grant": f"grant-{name}"}
            yield step(("actors", name), f"bind-{name}", "participant_binding", root, "routing", **binding)
        for name in self._seated():
            seat = {"holder": name, "seat": self._text(("actors", name, "seat"))}
            yield step(("actors", name, "seat"), f"seat-{name}", "seat_assignment", root, **seat)

    def _seated(self) -> list[str]:
        return [name for name in self.actors if self._at(("actors", name, "seat")) is not None]

    def _has_tasks(self) -> bool:
        try:
            return self.profile is not None and is_harness(load_profile(self.profile))
        except RelconError as error:
            raise self.error(("profile",), str(error)) from None

    def _registry(self) -> dict[str, list[str]]:
        """Every tool of every actor must be in it, since nothing else can tell whether a tool writes."""
        effects = {tool: self._text(("tools", tool)) for tool in self._mapping(("tools",))}
        choice = "read, workspace or write"
        for tool, effect in effects.items():
            if effect not in _EFFECTS:
                raise self.error(("tools", tool), f"`{effect}` is not {choice}{did_you_mean(effect, _EFFECTS)}")
        for tool, keys in (granted for name in self.actors for granted in self._tools_of(name).items()):
            if tool not in effects:
                raise self.error(keys, f"say what `{tool}` changes, in `tools` at the top of the file: {choice}")
            if effects[tool] == "write" and isinstance(terms := self._at(keys), dict) and terms:
                raise self.error(keys, f"`{tool}` runs only as a commit, which its task bounds; give it no terms here")
        return {f"{kind}_tools": [tool for tool in effects if effects[tool] == kind] for kind in _EFFECTS}

    def _tools_of(self, name: str) -> dict[str, Keys]:
        """An actor's tools, each with its place in the file."""
        at: Keys = ("actors", name, "tools")
        if isinstance(self._at(at), list):
            tools = {self._text(keys): keys for keys in self._members(at)}
        else:
            tools = {tool: (*at, tool) for tool in self._mapping(at)}
        for tool, keys in tools.items():
            if "*" in tool:
                raise self.error(keys, f"`{tool}` is not read as a pattern; name each tool")
        return tools

    def _grant(self, name: str) -> dict[str, Any]:
        keys: Keys = ("actors", name)
        relation = self._optional((*keys, "relation"), "owner" if name == self.owner else "execution")
        if (relation == "owner") != (name == self.owner):
            raise self.error((*keys, "relation"), f"the relation `owner` is that of {self.owner}, and of no one else")
        acts = _OWNER_ACTS if relation == "owner" else ["observe", "report", *_FURTHER_ACTS.get(relation, ())]
        if (expiry := self._optional((*keys, "expires_at"), "")) and Instant.parse(expiry) is None:
            raise self.error((*keys, "expires_at"), "`expires_at` must be a time, such as 2026-07-01T09:00:00Z")
        at, tools = (*keys, "tools"), list(self._tools_of(name))
        described = [] if isinstance(self._at(at), list) else tools
        terms = {tool: found for tool in described if (found := self._terms((*at, tool)))}
        return {
            "bearer": name,
            "relation": relation,
            "allowed_acts": list(dict.fromkeys([*acts, *map(self._text, self._members((*keys, "acts")))])),
            "capabilities": tools,
            "approval_required": [tool for tool in described if self._flag((*at, tool, "approval"))] or None,
            "tools": terms or None,
            "expires_at": expiry or None,
        }

    def _terms(self, keys: Keys) -> dict[str, Any]:
        given, terms = self._mapping(keys, _TOOL), dict[str, Any]()
        if limits := self._mapping((*keys, "limits")):
            terms["limits"] = {argument: self._limit((*keys, "limits", argument)) for argument in limits}
        if "calls" in given:
            calls = terms["calls"] = self._number((*keys, "calls"))
            if not isinstance(calls, int) or calls < 0:
                raise self.error((*keys, "calls"), "`calls` must be a whole number from 0 up")
        return terms

    def _limit(self, keys: Keys) -> dict[str, Any]:
        given = self._mapping(keys, _LIMIT)
        if not given:
            raise self.error(keys, f"`{keys[-1]}` has no limit, so any value would pass; give one or leave it out")
        limit: dict[str, Any] = {name: self._number((*keys, name)) for name in _NUMBERS if name in given}
        if "min" in limit and "max" in limit and limit["min"] > limit["max"]:
            raise self.error((*keys, "min"), "`min` is above `max`, so no call could pass")
        if limit.get("total", 0) < 0:
            raise self.error((*keys, "total"), "`total` must be a number from 0 up")
        if "in" in given:
            limit["in"] = list(map(self._scalar, self._members((*keys, "in"))))
        if "under" in given:
            limit["under"] = list(map(self._folder, self._members((*keys, "under"))))
        if "matches" in given:
            limit["matches"] = self._pattern((*keys, "matches"))
        return limit

    def _pattern(self, keys: Keys) -> str:
        try:
            matcher(self._text(keys))
        except ValueError as error:
            raise self.error(keys, f"not a valid RE2 pattern: {error}") from None
        return self._text(keys)

    def _folder(self, keys: Keys) -> str:
        """Calls are judged by their real paths, so a folder is named by its own."""
        written = local_path(self._text(keys)) or self._text(keys)
        real = os.path.realpath(os.path.join(self._workdir, os.path.expanduser(written)))
        self.folders.append(real)
        return written if "://" in written or real == os.path.join(self._workdir, written.removesuffix("/")) else real

    def _at(self, keys: Keys) -> Any:
        value = self._tree.value
        for key in keys:
            value = value[key] if isinstance(key, int) else value.get(key) if isinstance(value, dict) else None
        return value

    def _mapping(self, keys: Keys, known: Collection[str] | None = None) -> dict[str, Any]:
        """One that is left out or empty has no entries."""
        value = self._at(keys)
        if not isinstance(value, dict | None):
            raise self.error(keys, f"{f'`{keys[-1]}`' if keys else 'a team file'} must be a mapping")
        if value and known is not None:
            refuse_unknown_keys(self._tree, keys, value, known)
            for name, member in value.items():
                if member is None:  # a limit that was left blank must not pass for no limit
                    raise self.error((*keys, name), f"`{name}` has no value")
        return value or {}

    def _members(self, keys: Keys) -> list[Keys]:
        """One value counts as a list of one."""
        value = self._at(keys)
        if isinstance(value, list):
            return [(*keys, index) for index in range(len(value))]
        return [] if value is None else [keys]

    def _text(self, keys: Keys) -> str:
        value = self._at(keys)
        if not isinstance(value, str) or not value or "\0" in value:
            name = next(key for key in reversed(keys) if isinstance(key, str))
            raise self.error(keys, f"`{name}` is missing" if value is None else f"`{name}` must be text")
        return value

    def _optional(self, keys: Keys, default: str) -> str:
        return default if self._at(keys) is None else self._text(keys)

    def _name(self, keys: Keys, name: str) -> str:
        if not re.fullmatch(r"\w[\w.@-]{0,99}", name):
            raise self.error(keys, f"`{name}` also names a key file, so it takes only letters, digits and . _ @ -")
        return name

    def _number(self, keys: Keys) -> int | Decimal:
        value = self._at(keys)
        if (number := parse_number(str(value))) is None:
            raise self.error(keys, f"`{keys[-1]}` {'is missing' if value is None else 'must be a number'}")
        return int(number) if number == number.to_integral_value() else number

    def _flag(self, keys: Keys) -> bool:
        spelt = str(self._at(keys)).lower()
        if self._at(keys) is not None and spelt not in ("true", "false"):
            raise self.error(keys, f"`{keys[-1]}` must be true or false")
        return spelt == "true"

    def _scalar(self, keys: Keys) -> Any:
        """Nothing says which type an argument has, so in YAML the quotes decide: `5` is a number and `"5"` is text."""
        value, source = self._at(keys), self._tree.source
        if isinstance(value, dict | list | None):
            raise self.error(keys, "`in` lists texts, numbers and booleans")
        if not self._tree.untyped or source.text[source.offset(self._tree.locate(keys))] in "\"'":
            return value
        if re.fullmatch(_JSON_NUMBER, value):
            return self._number(keys)
        return {"true": True, "false": False}.get(value, value)
