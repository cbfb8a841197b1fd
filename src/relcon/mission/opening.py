"""Loads what a log is judged by: its profile, and the caller's trust file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from relcon.files.structured import parse_json
from relcon.mission.history import History
from relcon.mission.lines import BACKSLASH
from relcon.model.errors import InputError, RelconError, UsageError, did_you_mean
from relcon.model.location import Location
from relcon.model.options import Options
from relcon.model.values import Instant
from relcon.profile.compiled import Profile
from relcon.profile.files import built_in_profiles, digest_of, is_built_in, source_files
from relcon.profile.loading import load_profile

if TYPE_CHECKING:
    from relcon.trust.signers import Trust


def trust_of(options: Options) -> Trust | None:
    if options.trust is None:
        return None
    from relcon.trust.trust_file import load_trust

    return load_trust(options.trust, options)


def open_history(path: str, lines: Sequence[bytes], demanded: str | None, trust: Trust | None, at: Instant) -> History:
    """An empty history, under the profile that a log with these lines has."""
    profile = _choose_profile(path, lines, demanded)
    return History(path, profile, house_rules_of(profile), trust, at)


def house_rules_of(profile: Profile) -> list[str]:
    """Each without what it extends, so that a new version of relcon does not change them."""
    return [f"sha256:{digest_of([source_files(folder)])}" for folder in profile.folders if not is_built_in(folder)]


def moves_the_log(lines: Sequence[bytes]) -> bool:
    """Whether one of these lines is a governance change that names a profile."""
    return any(_moves("", lines))


class _Naming(NamedTuple):
    profile: str
    by: str
    location: Location

    def error(self, fault: str) -> InputError:
        return InputError(f"the {self.by} names the profile `{self.profile}`, {fault}", self.location)


def _choose_profile(path: str, lines: Sequence[bytes], demanded: str | None) -> Profile:
    """The stricter of the caller's profile and the last that the log names, which is never a folder."""
    chosen = load_profile(demanded) if demanded else None
    if chosen is not None and "mission" not in chosen.lineage:
        raise UsageError(f"the profile `{chosen.identity.id}` does not extend `mission`, so it cannot judge a log")
    *earlier, named = _opening(path, lines), *_moves(path, lines)
    profile, built_in = _stricter(named, chosen), built_in_profiles()
    # Leaving a built-in profile would lift its stops, and drop its findings on all that came before.
    lineage = load_profile(named.profile).lineage if named.profile in built_in else profile.lineage
    for former in earlier:
        if former.profile in built_in and former.profile not in lineage:
            raise named.error(f"which does not extend `{former.profile}`; to leave that, hand over to a new mission")
    return profile


def _stricter(named: _Naming, chosen: Profile | None) -> Profile:
    if chosen is not None and named.profile in chosen.lineage:
        return chosen
    if named.profile not in built_in_profiles():
        if chosen is not None and not is_built_in(chosen.folders[-1]):
            return chosen  # a finding, until the root moves the log to it
        hint = did_you_mean(named.profile, built_in_profiles()) or "; give the folder of your own with --profile"
        raise named.error(f"which is not built in{hint}")
    profile = load_profile(named.profile)
    if "mission" not in profile.lineage:
        raise named.error("which does not extend `mission`")
    if chosen is not None and chosen.folders[-1] not in profile.folders:
        raise named.error(f"and neither it nor `{chosen.identity.id}` extends the other")
    return profile


def _opening(path: str, lines: Sequence[bytes]) -> _Naming:
    for number, line in enumerate(lines, 1):
        if line.strip():
            match parse_json(line, Location(path, number)):
                case {"receipt_kind": "mission_intake", "profile": str(name)}:
                    return _Naming(name, "intake", Location(path, number))
            break
    return _Naming("mission", "intake", Location(path))


def _moves(path: str, lines: Sequence[bytes]) -> Iterator[_Naming]:
    for number, line in enumerate(lines, 1):
        if BACKSLASH in line or line.rfind(b"governance_change") >= 0:  # JSON may write any letter as an escape
            with suppress(RelconError):  # the history reports a line that does not parse
                match parse_json(line, Location(path, number)):
                    case {"receipt_kind": "governance_change", "profile": str(name)}:
                        yield _Naming(name, "governance change", Location(path, number))
