"""Makes a mission's folder from a team file: the keys, the trust file and the first receipts."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from tempfile import TemporaryDirectory

from relcon.files.writing import create_file, sync_folder
from relcon.gateway.folder import KEYS, LOG, TRUST
from relcon.gateway.team import TeamFile
from relcon.mission.recorder import Recorder
from relcon.mission.verdicts import Refused
from relcon.model.errors import InputError, OutputError, RelconError, UsageError
from relcon.model.location import Location
from relcon.model.options import Options
from relcon.model.values import Instant
from relcon.model.version import FORMAT_VERSION
from relcon.trust.keys import PrivateKey, generate_key, load_public_key


def open_folder(team: TeamFile, folder: str, clock: Instant | Callable[[], Instant] | None) -> None:
    """The folder appears whole, or not at all."""
    target = existing = os.path.realpath(folder)
    try:
        if os.path.exists(target) and (not os.path.isdir(target) or os.listdir(target)):
            raise UsageError(f"{folder} is in use; a mission needs a new or empty folder")
        while not os.path.isdir(existing := os.path.dirname(existing)):
            pass
        with TemporaryDirectory(prefix=".", dir=existing) as scratch:
            os.mkdir(made := os.path.join(scratch, "mission"))
            _record_steps(team, made, _write_keys(team, made), clock)
            os.makedirs(os.path.dirname(target), exist_ok=True)
            os.rename(made, target)
        sync_folder(os.path.dirname(target))
    except OSError as error:
        raise OutputError(f"cannot be written: {error.strerror}", Location(folder)) from None


def _write_keys(team: TeamFile, folder: str) -> PrivateKey:
    """And the trust file. Gives the root's key."""
    os.mkdir(os.path.join(folder, KEYS), 0o700)
    made, signers = {}, []
    for name in dict.fromkeys([team.root, team.owner, *team.actors]):
        file = f"{KEYS}/{name}.key"
        if (given := team.path_at("actors", name, "key")) is None:
            made[name] = generate_key()
            create_file(os.path.join(folder, file), [made[name].to_pem()], 0o600)
        try:
            public = made[name].public if given is None else load_public_key(given)
        except RelconError as error:
            raise team.error(("actors", name, "key"), str(error)) from None
        create_file(os.path.join(folder, f"{file}.pub"), [public.to_pem()])
        signers.append("  - " + json.dumps({"id": name, "key": f"{file}.pub"}, ensure_ascii=False))
    sync_folder(os.path.join(folder, KEYS))
    lines = [f"relcon: {FORMAT_VERSION}", "signers:", *signers, f'root_owners: ["{team.root}"]', ""]
    create_file(os.path.join(folder, TRUST), ["\n".join(lines).encode()])
    return made[team.root]


def _record_steps(team: TeamFile, folder: str, key: PrivateKey, clock: Instant | Callable[[], Instant] | None) -> None:
    steps = list(team.steps())
    options = Options(at=Instant.now(), profile=team.profile, trust=os.path.join(folder, TRUST))
    try:
        recorder = Recorder(os.path.join(folder, LOG), options, [key], clock)
    except RelconError as error:
        raise team.error(("profile",), str(error)) from None
    for receipt, origin in steps:
        try:
            recorder.record(receipt)
        except Refused as refused:
            cause = refused.findings[0].message
            key_of_field = [name for field, name in _FIELDS.items() if f"`{field}`" in cause]
            raise team.error((*origin, *key_of_field[:1]), cause) from None
        except InputError as error:
            raise team.error(origin, error.message) from None


# The fields of a receipt whose values only the shapes know, and their keys in a team file.
_FIELDS = {
    "relation": "relation",
    "allowed_acts": "acts",
    "mission_domain": "domain",
    "mission_id": "mission",
    "risk": "risk",
}
