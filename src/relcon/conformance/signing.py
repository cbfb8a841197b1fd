"""Signs a vector's input, and writes the trust file with which it is verified.

Each key follows from its signer's name, so a vector holds no secret, and one that builds on it can sign again.
"""

from __future__ import annotations

import json
import shutil
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from relcon.api import kinds
from relcon.conformance.vectors import Vector, laid_out
from relcon.files.structured import load_tree
from relcon.files.writing import create_file
from relcon.mission.lines import FIRST_LINK, SEAL_KEYS, digest_of_bytes, json_values, sealed_line
from relcon.model.errors import InputError, UsageError
from relcon.model.location import Location
from relcon.model.options import Options
from relcon.trust.keys import PrivateKey, is_key_text

TRUST = "trust.yaml"
_CONTROL = ".relcon"


class Signing(NamedTuple):
    approvals: tuple[tuple[str, str, str], ...] = ()  # signer, type and role
    releasers: tuple[str, ...] = ()
    revoked: tuple[str, ...] = ()
    signs_log: bool = False


def key_of(signer: str) -> PrivateKey:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    return PrivateKey(Ed25519PrivateKey.from_private_bytes(sha256(f"relcon vector key {signer}".encode()).digest()))


def self_contained_trust(path: str | None) -> dict[str, Any]:
    """A trust file with each key written in it, since a vector's folder must hold all that it needs."""
    if path is None:
        return {"relcon": 1, "signers": []}
    from relcon.api.arguments import options_of
    from relcon.trust.trust_file import load_trust

    signers = load_trust(path, options_of()).signers
    tree = load_tree(Path(path).read_bytes(), path)
    trust: dict[str, Any] = tree.value
    trust["signers"] = trust["signers"] if isinstance(trust["signers"], list) else [trust["signers"]]
    for entry, signer in zip(trust["signers"], signers, strict=True):
        if not is_key_text(entry["key"].encode()):
            entry["key"] = signer.key.to_pem().decode()
    return trust


def write_trust(folder: Path, trust: dict[str, Any]) -> None:
    # JSON is also YAML, where a field decides its type; values read from YAML are all text.
    (folder / TRUST).write_text(json.dumps(trust, indent=2, ensure_ascii=False) + "\n", "utf-8", newline="\n")


def sign(vector: Vector, signing: Signing) -> None:
    """Write the signed files and the trust file into the vector's folder."""
    with laid_out(vector) as (path, options):
        trust = self_contained_trust(options.trust)
        options = options._replace(trust=None, key=None, verify=False)
        is_log = kinds.kind_of(path, kinds.settled(options)) is kinds.LOG
        if signing.signs_log:
            if not is_log:
                raise UsageError("--sign is for a mission log; a bundle takes --approve and --freeze")
            (vector.folder / vector.input_name).write_bytes(_signed_log(path, trust))
        if signing.approvals or signing.releasers:
            _sign_bundle(path, options, signing, trust)
            shutil.copytree(Path(path, _CONTROL), vector.folder / vector.input_name / _CONTROL, dirs_exist_ok=True)
    for signer in signing.revoked:
        entries = [entry for entry in trust["signers"] if entry["id"] == signer]
        if not entries:
            raise UsageError(f"there is no signer `{signer}` to revoke")
        for entry in entries:
            entry["revoked"] = True
    write_trust(vector.folder, trust)


def _enrol(trust: dict[str, Any], signer: str, role: str | None = None) -> PrivateKey:
    key = key_of(signer)
    written: dict[str, Any] = {"id": signer, "key": key.public.to_pem().decode()}
    entry = next((one for one in trust["signers"] if written.items() <= one.items()), None)
    if entry is None:
        trust["signers"].append(entry := written)
    if role is not None and role not in (roles := entry.get("roles", [])):
        entry["roles"] = [*(roles if isinstance(roles, list) else [roles]), role]
    return key


def _sign_bundle(path: str, options: Options, signing: Signing, trust: dict[str, Any]) -> None:
    from relcon.release.lifecycle.approve import Request, approve
    from relcon.release.lifecycle.freeze import freeze
    from relcon.release.lifecycle.layout import SEAL

    def key_file(signer: str, role: str) -> str:
        key = _enrol(trust, signer, role)
        file = Path(path).parent / f"{sha256(signer.encode()).hexdigest()}.key"
        if not file.exists():
            create_file(str(file), [key.to_pem(None)], 0o600)
        return str(file)

    if signing.releasers:
        Path(path, SEAL).unlink(missing_ok=True)  # a base's seal gives way to the new one
    for signer, type, role in signing.approvals:
        approve(path, Request(type, role), key_file(signer, role), options)
    if signing.releasers:
        keys = [key_file(signer, "releaser") for signer in signing.releasers]
        write_trust(Path(path).parent, trust)
        report = freeze(path, keys, options._replace(trust=str(Path(path).parent / TRUST)))
        for finding in (one for one in report.findings if one.severity == "error"):
            cause = f"{finding.code} on {finding.subject}"
            raise UsageError(f"only a bundle that conforms can be frozen ({cause}); break a signed --base instead")


def _signed_log(path: str, trust: dict[str, Any]) -> bytes:
    """Each receipt is linked anew and signed by its actor, whether or not the rules allow it."""
    previous, lines = FIRST_LINK, list[bytes]()
    for receipt in json_values(Path(path).read_bytes(), path):
        if not isinstance(receipt, dict) or not isinstance(receipt.get("actor"), str):
            raise InputError("only a receipt with an `actor` can be signed", Location(Path(path).name, len(lines) + 1))
        if not lines:
            trust.setdefault("root_owners", [receipt["actor"]])
        bare = {name: value for name, value in receipt.items() if name not in SEAL_KEYS}
        lines.append(sealed_line(bare, previous, _enrol(trust, receipt["actor"])))
        previous = digest_of_bytes(lines[-1])
    return b"".join(line + b"\n" for line in lines)
