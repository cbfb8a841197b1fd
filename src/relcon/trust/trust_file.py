"""Read the verifier's trust file. Its fields are the shapes of the built-in `trust` profile."""

from __future__ import annotations

import os
from hashlib import sha256
from typing import Any

from relcon.facts.trust import TrustedSigner, TrustFile
from relcon.files.structured import Keys, Tree, load_tree
from relcon.files.text import read_file
from relcon.model.errors import InputError, UsageError, did_you_mean
from relcon.model.location import Location, Place, locate
from relcon.model.node import present
from relcon.model.options import Options
from relcon.profile.loading import load_profile
from relcon.trust.signers import RELEASER, ListedRetraction, PinnedApproval, PinnedCount, Signer, Threshold, Trust
from relcon.validation import judge


def trust_from(options: Options) -> Trust | None:
    """The trust that the caller named. Nothing else is ever consulted, and verifying needs some."""
    if options.trust is not None and options.key is not None:
        raise UsageError("give --trust or --key, not both; --key is short for a trust file with one releaser")
    if options.trust is not None:
        return load_trust(options.trust, options)
    if options.key is not None:
        from relcon.trust.keys import load_public_key

        key, place = load_public_key(options.key), Location(os.path.basename(options.key))
        return Trust((Signer(RELEASER, key, (RELEASER,), place=place),), files=(options.key,), digest=key.id)
    if options.verify:
        raise UsageError("nothing says whom to trust; give --trust FILE, or --key KEY.pub for one releaser")
    return None


def load_trust(path: str, options: Options) -> Trust:
    data = read_file(path, "the trust file")
    if data.lstrip().startswith((b"-----BEGIN", b"ssh-", b"ecdsa-")):
        raise InputError("this is a key, not a trust file; name a public key with --key", Location(path))
    # Findings and exports cite it by name alone, so that they are the same on every machine.
    tree, profile = load_tree(data, os.path.basename(path)), load_profile("trust")
    _refuse_blanks(tree, tree.value, ())
    graph = profile.new_graph(options.at)
    root = TrustFile.read(graph, tree.value, tree, _untyped=tree.untyped, _name="the trust file")
    for finding in judge(profile, graph, path).findings:
        raise InputError(finding.message, finding.location or Location(path))

    roles = {role for entry in root.signers for role in entry.roles}
    for entry in root.thresholds:
        if entry.role not in roles:  # a slip here would leave the real role at one signer
            message = f"there is a threshold for `{entry.role}`, but no signer has that role"
            raise InputError(message + did_you_mean(present(entry.role), roles), locate(entry._place))

    files = [path]
    signers = [_signer(entry, os.path.dirname(path), files) for entry in root.signers]
    retractions = tuple(
        _retraction(written, (root._place, "retractions", index), os.path.dirname(path), files)
        for index, written in enumerate(root.retractions)
    )
    revoked = {signer.key.id for signer in signers if signer.revoked}
    trust = Trust(
        tuple(signer._replace(revoked=signer.key.id in revoked) for signer in signers),
        tuple(Threshold(present(entry.role), int(present(entry.count)), entry._place) for entry in root.thresholds),
        root.root_owners,
        files=tuple(files),
        digest=sha256(data).hexdigest(),
        retractions=retractions,
        path=path,
    )
    if (pins := root.pins) is None:
        return trust
    approvals = (
        PinnedApproval(present(pin.type), present(pin.role), pin.artifact, pin.count, pin._place)
        for pin in pins.approvals
    )
    return trust._replace(
        policy=pins.policy and _digest(pins.policy),
        profiles=tuple(map(_digest, pins.profile)),
        approvals=tuple(approvals),
        figures=tuple(PinnedCount(present(pin.status), int(present(pin.count)), pin._place) for pin in pins.figures),
        pins_place=pins._place,
    )


def _refuse_blanks(tree: Tree, value: Any, keys: Keys) -> None:
    """A pin, threshold or expiry left blank, as an unset template variable leaves it, must not read as none."""
    if (value is None and keys) or (value == [] and keys == ("pins", "profile")):
        raise InputError(f"`{keys[-1]}` is blank; give it a value, or remove it", tree.locate(keys))
    for key, member in (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    ):
        _refuse_blanks(tree, member, (*keys, key))


def _signer(entry: TrustedSigner, folder: str, files: list[str]) -> Signer:
    from relcon.trust.keys import is_key_text, load_public_key, parse_public_key

    location, written = locate(entry._place, "key"), present(entry.key)
    if is_key_text(written.encode()):
        key = parse_public_key(written.encode(), location)
    else:
        files.append(os.path.join(folder, written))
        try:
            key = load_public_key(files[-1])
        except InputError as error:
            raise InputError(str(error), location) from None
    decision, release = (entry.scope.decision, entry.scope.release) if entry.scope is not None else (None, None)
    return Signer(
        present(entry.id), key, entry.roles, decision, release, entry.expires_at, bool(entry.revoked), entry._place
    )


def _retraction(written: str, place: Place, folder: str, files: list[str]) -> ListedRetraction:
    files.append(os.path.join(folder, written))
    try:
        return ListedRetraction(written, read_file(files[-1], "the retraction"), place)
    except InputError as error:
        raise InputError(str(error), locate(place)) from None


def _digest(written: str) -> str:
    return written.lower().removeprefix("sha256:")
