"""Put a verified copy of a frozen bundle in a new place, whole or not at all."""

from __future__ import annotations

from relcon.facts.release import Approval
from relcon.facts.release_rules import ReleaseRules
from relcon.model.errors import InputError
from relcon.model.location import Location
from relcon.model.node import present
from relcon.model.options import Options
from relcon.model.report import Report
from relcon.release.check import appraise
from relcon.release.hashing import Progress
from relcon.release.lifecycle.durable import Staging, refuse_existing
from relcon.release.lifecycle.layout import SEAL, demand_folder, refuse_inside
from relcon.release.lifecycle.statements import Seal, envelope_bytes, parse_envelope
from relcon.release.observation import Observation
from relcon.release.observe import observe_bundle
from relcon.trust.trust_file import trust_from


def publish(folder: str, destination: str, options: Options, *, progress: Progress | None = None) -> Report:
    """The report is on the copy if one was published, and otherwise says why not."""
    demand_folder(folder)
    refuse_existing(destination)
    refuse_inside(folder, [destination], "publish somewhere else")
    with observe_bundle(folder, options, progress) as bundle:
        source = appraise(bundle)
        if not source.publishable:
            return source.report(folder, "Nothing was published.")
        with Staging(destination).opened() as staging:
            left_out = _copy(bundle, staging)
            # The source may have changed since it was read. Only this verdict, on the copy itself, lets it out.
            with observe_bundle(staging.root, options, progress) as copied:
                copied.subject = bundle.subject
                copied.policy = copied.policy._replace(is_in_bundle=bundle.policy.is_in_bundle)
                copy = appraise(copied)
            if not copy.publishable:
                return copy.report(folder, "Nothing was published: the bundle changed while it was being copied.")
            if copy.digest != source.digest:
                raise InputError("changed while it was being published", Location(folder))
            remarks = left_out + staging.put_in_place()
    remarks.append(f"Published to {destination}; the content digest is sha256:{copy.digest}.")
    return copy.report(destination, *remarks, state="published")


def _copy(bundle: Observation, staging: Staging) -> list[str]:
    """Copy what the seal names, and the signatures and approvals that count. Returns notes on all else."""
    inventory, graph = bundle.inventory, bundle.graph
    for path in inventory.files:
        staging.add_copy(path, inventory.disk_path(path))
    parties = ReleaseRules(graph).parties
    signed = [SEAL, *(present(approval.path) for approval in Approval.all(graph) if parties(approval))]
    left_out = sorted({*inventory.control, *(oddity.path for oddity in inventory.oddities)}.difference(signed))
    trust = trust_from(bundle.options)
    for path in signed:
        # An envelope is written anew, since its spare fields and signatures could carry anything.
        envelope = parse_envelope(inventory.read(path))
        genuine = envelope.with_signatures_of(trust.keys() if trust else ())
        staging.add_bytes(path, envelope_bytes(genuine))
        if len(genuine.signatures) < len(envelope.signatures):
            left_out.append(f"some signatures of {path}")
        if path == SEAL:
            for folder in sorted(inventory.folders.intersection(Seal.read(envelope).empty_folders)):
                staging.add_folder(folder)
    return [f"Left out, as no trusted signer vouches for it: {what}" for what in left_out]
