"""Check a bundle, then seal the bytes that were checked."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence

from relcon.facts.release import FigureDemand
from relcon.model.errors import InputError, LimitError, UsageError
from relcon.model.location import Location
from relcon.model.options import Options
from relcon.model.report import Report
from relcon.release.accounting.account import is_pin
from relcon.release.accounting.scope import FIGURES_FILE, has_figures_file
from relcon.release.check import Appraisal, appraise
from relcon.release.hashing import Progress, read_regular
from relcon.release.lifecycle.durable import replace_file
from relcon.release.lifecycle.frozen_manifest import frozen_manifest
from relcon.release.lifecycle.keyring import keys_for
from relcon.release.lifecycle.layout import SEAL, empty_folders
from relcon.release.lifecycle.statements import Seal, envelope_bytes, parse_envelope
from relcon.release.observe import observe_bundle
from relcon.trust.dsse import Envelope, MalformedError
from relcon.trust.keys import Passphrase, PrivateKey


def freeze(
    folder: str,
    key_paths: Sequence[str],
    options: Options,
    *,
    passphrase: Passphrase = None,
    cosign: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Nothing is written unless the report conforms. With `cosign`, the keys join those on the present seal."""
    keys = keys_for(folder, key_paths, passphrase)
    with observe_bundle(folder, options, progress, [secret for key in keys if (secret := key.secret())]) as bundle:
        if bundle.manifest is None:
            raise InputError(
                "has no release.yaml, so there is nothing to freeze; `relcon init` drafts one", Location(folder)
            )
        inventory = bundle.inventory
        if not cosign:  # a co-signer adds to a statement that is already made
            FigureDemand.add(bundle.graph, cause="freezing")
        appraisal = appraise(bundle, with_seal=False)
        if not appraisal.judgement.conforms:
            return appraisal.report(folder, _refusal(folder, options, appraisal))
        seal = Seal(
            inventory.digests,
            empty_folders(inventory),
            frozen_manifest(bundle.graph),
            bundle.profile.identity._asdict(),
            bundle.policy.digest,
            str(options.at),
            figures=appraisal.details["figures"],
        )
    if cosign and SEAL not in inventory.control:
        raise _nothing_to_cosign(folder)

    remarks: list[str] = []

    def signed() -> bytes:
        envelope = _envelope_stating(seal, folder) if cosign else _envelope_replacing(seal, folder, keys, remarks)
        return envelope_bytes(envelope.signed_by(keys))

    replace_file(folder, SEAL, signed)
    sealed = f"Sealed {len(seal.files):,} files; the content digest is sha256:{appraisal.digest}."
    return appraisal.report(folder, sealed, *remarks, state="frozen")


def _refusal(folder: str, options: Options, appraisal: Appraisal) -> str:
    """`--accept` is offered only where the figures may truly have no source."""
    account = appraisal.account
    if not appraisal.details["figures"]["untraced"]:
        return "Nothing was sealed."
    if account.unread:
        return "Nothing was sealed. First mend the files that could not be read: they may hold the sources."
    if any(map(is_pin, account.idle)):
        return f"Nothing was sealed. First correct the entries of {FIGURES_FILE} that no longer apply."
    if FIGURES_FILE in account.bundle.inventory.files and not has_figures_file(account.bundle):
        return f"Nothing was sealed. Rename your own {FIGURES_FILE}: relcon records untraced figures under that name."
    command = ["relcon", "trace", folder, "--write", "--accept", "no source in this bundle"]
    for flag, value in (("--profile", options.profile), ("--policy", options.policy)):
        command += [flag, value] if value else []
    condition = "the untraced figures are right"
    if any(account.rules.is_untraced(miss.node) for miss in account.misses):
        condition = "each document still means what its claims say, and any untraced figures are right"
    return f"Nothing was sealed. If {condition}, `{shlex.join(command)}` records that."


def _nothing_to_cosign(folder: str) -> UsageError:
    return UsageError("has no readable seal to co-sign; freeze it without --cosign", Location(folder))


def _envelope_stating(seal: Seal, folder: str) -> Envelope:
    """A co-signer signs someone else's statement, so all of it but its time must be what they checked themselves."""
    # Read only now, with the signatures that others have added meanwhile.
    data = read_regular(os.path.join(folder, SEAL), SEAL)
    try:
        envelope = parse_envelope(data)
        stated = Seal.read(envelope)
    except MalformedError:
        raise _nothing_to_cosign(folder) from None
    if stated.figures is None:
        # It was sealed before figures were traced, so under an earlier digest of the profile.
        seal = seal._replace(figures=None, profile=seal.profile | {"sha256": stated.profile["sha256"]})
    if differing := _differences(stated, seal):
        raise UsageError(
            f"its seal differs from what was just checked ({differing}); freeze it afresh", Location(folder)
        )
    return envelope


def _envelope_replacing(seal: Seal, folder: str, keys: Sequence[PrivateKey], remarks: list[str]) -> Envelope:
    """No other key's signature is lost unless what it vouched for has changed, and then `remarks` says so."""
    try:
        envelope = parse_envelope(read_regular(os.path.join(folder, SEAL), SEAL))
        stated = Seal.read(envelope)
    except (InputError, LimitError, MalformedError):
        return seal.envelope()  # there is none, or none that counts
    makers = envelope.signing_keys(key.public for key in keys)
    own = {key.public.id for key in keys}
    others = {one.keyid for one, maker in zip(envelope.signatures, makers, strict=True) if maker is None} - own
    if not others:
        return seal.envelope()
    whose = "1 other key" if len(others) == 1 else f"{len(others):,} other keys"
    if differing := _differences(stated, seal):
        remarks.append(
            f"The earlier seal differed ({differing}), so what {whose} had signed is gone; "
            "`relcon freeze --cosign` signs the new one."
        )
        return seal.envelope()
    # Its time is someone else's word, unless one of these keys has signed that very statement.
    if not any(makers):
        message = f"is already sealed as it is, by {whose}; add yours with --cosign, or remove {SEAL} to start afresh"
        raise UsageError(message, Location(folder))
    remarks.append(f"Nothing has changed, so the seal keeps its time and what {whose} signed.")
    return envelope


def _differences(stated: Seal, checked: Seal) -> str:
    compared = ("files", "empty_folders", "manifest", "profile", "policy_sha256", "figures")
    return ", ".join(name for name in compared if getattr(stated, name) != getattr(checked, name))
