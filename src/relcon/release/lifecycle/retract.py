"""Sign the statement that a release, or one approval, no longer stands."""

from __future__ import annotations

import os
import re

from relcon.files.text import read_file
from relcon.model.errors import InputError, UsageError
from relcon.model.location import Location
from relcon.model.options import Options
from relcon.release.inventory import CONTROL_FOLDER, digest_of_listing
from relcon.release.lifecycle.durable import create_new, refuse_existing
from relcon.release.lifecycle.keyring import keys_outside
from relcon.release.lifecycle.layout import SEAL, refuse_inside
from relcon.release.lifecycle.retractions import digest_of_statement
from relcon.release.lifecycle.statements import Approval, Retraction, Seal, envelope_bytes, parse_envelope
from relcon.release.observe import observe_bundle
from relcon.scanning.disclosure import mask
from relcon.trust.dsse import MalformedError
from relcon.trust.keys import Passphrase


def retract(target: str, output: str, reason: str, key: str, options: Options, passphrase: Passphrase) -> Retraction:
    """`target` is a bundle, a content digest, or the file of an approval."""
    if not reason.strip():
        raise UsageError("a retraction needs a reason")
    if mask(reason) != reason:
        raise UsageError("the reason holds sensitive text, and every verifier is shown it")
    refuse_existing(output)
    try:
        about, digest, folders = _subject(target, options)
    except MalformedError as error:
        raise InputError(f"this is no sealed release and no approval: {error}", Location(target)) from None
    for folder in folders:
        refuse_inside(folder, [output], "a retraction goes to the verifiers, so write it elsewhere")
    retraction = Retraction(about, digest, reason, str(options.at))
    signed = retraction.envelope().signed_by(keys_outside(folders, [key], passphrase))
    create_new(output, envelope_bytes(signed))
    return retraction


def _subject(target: str, options: Options) -> tuple[str, str, list[str]]:
    """What is retracted, its digest, and the bundle that it lies in, if any."""
    if not os.path.lexists(target):
        if found := re.fullmatch("(?:sha256:)?([0-9a-f]{64})", target.lower()):
            return "content", found[1], []
        raise InputError("there is no such file or folder, and it is no SHA-256 of 64 digits", Location(target))
    if os.path.isfile(target) and target.endswith(".json") and os.path.basename(target) != "release.json":
        envelope = parse_envelope(read_file(target, "the approval"))
        Approval.read(envelope)
        folder = os.path.abspath(target).rpartition(f"{os.sep}{CONTROL_FOLDER}{os.sep}")[0]
        return "approval", digest_of_statement(envelope), [folder] if folder else []
    with observe_bundle(target, options) as bundle:
        # Retracting bytes that were never released would succeed, and leave the release standing.
        if SEAL not in bundle.inventory.control:
            hint = f"to retract these bytes all the same, name sha256:{bundle.content_digest}"
            raise UsageError(f"has no seal, so it may not be what was released; {hint}", Location(target))
        files = Seal.read(parse_envelope(bundle.inventory.read(SEAL))).files
        sealed = digest_of_listing(sorted(files), files)
        if sealed != bundle.content_digest:
            hint = f"to retract what was sealed, name sha256:{sealed}"
            raise UsageError(f"has changed since it was frozen; {hint}", Location(target))
        return "content", sealed, [bundle.inventory.root]
