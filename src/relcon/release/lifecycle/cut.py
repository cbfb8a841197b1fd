"""Write the unblocked part of a bundle as a new bundle, and judge that."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from relcon.documents.reader import BINARY_FORMATS, format_of
from relcon.facts.release import Artifact, Disclosure, File
from relcon.model.errors import LimitError
from relcon.model.node import Node, present, subject_of
from relcon.model.options import Options
from relcon.model.report import Finding, Report
from relcon.release.accounting.account import Account
from relcon.release.accounting.scope import FIGURES_FILE
from relcon.release.check import Appraisal, appraise
from relcon.release.hashing import Progress
from relcon.release.inventory import Inventory
from relcon.release.lifecycle.durable import Staging, refuse_existing
from relcon.release.lifecycle.layout import demand_folder, empty_folders, refuse_inside
from relcon.release.lifecycle.partial_manifest import partial_manifest, partial_policy, serialized, with_digests
from relcon.release.lifecycle.removal import removals
from relcon.release.manifest import masked
from relcon.release.observation import Observation
from relcon.release.observe import observe_bundle
from relcon.scanning.views import is_text


def cut(folder: str, out: str, options: Options, *, mask: bool = False, progress: Progress | None = None) -> Report:
    """The report is on the new bundle. That is written even if it does not conform, so that it can be mended."""
    demand_folder(folder)
    refuse_existing(out)
    refuse_inside(folder, [out], "a cut leaves its source untouched, so write it somewhere else")
    with observe_bundle(folder, options, progress) as bundle:
        source = appraise(bundle, with_seal=False)
        masks = _masks(bundle) if mask else {}
        gone = removals(bundle.graph, _lasting_errors(source, masks))
        kept = [
            path
            for path in bundle.inventory.files
            if File.find(bundle.graph, path) not in gone and bundle.owners.get(path) not in gone
        ]
        if all(node in gone for node in (Artifact if bundle.manifest else File).all(bundle.graph)):
            return source.report(folder, "Everything is blocked, so nothing was written.")
        with Staging(out).opened() as staging:
            _write(bundle, staging, kept, masks | _figures_file(source.account, kept, masks, gone), gone)
            with observe_bundle(staging.root, options, progress) as written:
                part = appraise(written)
            remarks = staging.put_in_place()
    removed = _account(bundle, gone)
    changed = sorted(set(kept).intersection(masks))
    remarks += (f"Removed {one['kind']} {one['id']}: {one['why']}" for one in removed)
    remarks += (f"Masked {path}" for path in changed)
    remarks.append(f"Wrote {out}. It has no seal and no approvals of its own yet.")
    return part.report(out, *remarks, cut={"removed": removed, "masked": changed})


def _masks(bundle: Observation) -> dict[str, bytes]:
    """The masked bytes of each text file in which masking leaves nothing to find."""
    masks = {}
    for path in sorted({subject_of(found.file) for found in Disclosure.all(bundle.graph) if found.file}):
        try:
            data = bundle.inventory.read(path)
        except LimitError:
            continue
        if format_of(path) not in BINARY_FORMATS and is_text(data) and not bundle.sensitive.scan_name(path):
            data = bundle.sensitive.mask_bytes(data)
            if path in bundle.manifest_files or not bundle.sensitive.scan(data, path):
                masks[path] = data
    return masks


def _figures_file(
    account: Account, kept: list[str], masks: Mapping[str, bytes], gone: Mapping[Node, str]
) -> dict[str, bytes]:
    if not account.entries:
        return {}
    from relcon.release.accounting.cutting import partial_figures_file

    data = masks.get(FIGURES_FILE) or account.bundle.inventory.read(FIGURES_FILE)
    return {FIGURES_FILE: partial_figures_file(account, data, set(kept), gone)}


def _lasting_errors(source: Appraisal, masks: Mapping[str, bytes]) -> Iterator[Finding]:
    for finding in source.judgement.findings:
        is_in_masked_file = finding.location is not None and finding.location.path in masks
        is_mended = is_in_masked_file and finding.predicate in source.standing.about_disclosure
        if finding.severity == "error" and not is_mended:
            yield finding


def _write(
    bundle: Observation, staging: Staging, kept: list[str], masks: Mapping[str, bytes], gone: Mapping[Node, str]
) -> None:
    inventory, manifest, rewritten = bundle.inventory, bundle.manifest, bundle.manifest_files
    for path in kept:
        if path in masks and path not in rewritten:
            staging.add_bytes(path, masks[path])
        elif path not in rewritten:
            staging.add_copy(path, inventory.disk_path(path))
    for folder in empty_folders(inventory):
        staging.add_folder(folder)
    if manifest is None:
        return

    def cleaned(value: Any, path: str) -> Any:
        return masked(value, bundle.sensitive) if path in masks else value

    written = partial_manifest(bundle, manifest.tree.value, gone)
    if manifest.policy_path is not None:
        path, policy = manifest.policy_path, bundle.policy.authors
        partial = cleaned(partial_policy(bundle, policy.written, gone), path) if policy else None
        if policy and policy.tree and partial != policy.written:
            staging.add_bytes(path, serialized(partial, policy.tree))
        else:
            staging.add_bytes(path, masks.get(path) or inventory.read(path))
    elif isinstance(written.get("policy"), dict):
        written["policy"] = partial_policy(bundle, written["policy"], gone)
    written = with_digests(written, _new_digests(bundle, staging, gone))
    staging.add_bytes(manifest.path, serialized(cleaned(written, manifest.path), manifest.tree))


def _new_digests(bundle: Observation, staging: Staging, gone: Mapping[Node, str]) -> dict[str, str]:
    """For each remaining artifact, its digest in the new bundle by its digest in the old."""
    copy = Inventory(staging.root)
    copy.admit(copy.tool_folders)  # only content was copied
    copy.digest_all()
    digests = {}
    for artifact in Artifact.all(bundle.graph):
        path = bundle.paths.resolve(present(artifact.path)).path if artifact.digest else None
        if artifact not in gone and artifact.digest and path is not None:
            below = (file for file in bundle.paths.below(path) if file in copy.files)
            digests[artifact.digest] = copy.digests.get(path) or copy.listing_digest(below, path)
    return digests


def _account(bundle: Observation, gone: Mapping[Node, str]) -> list[dict[str, str]]:
    """What went and why. A file that went with its artifact is not listed again."""
    account = []
    for node, why in gone.items():
        kind = "artifact" if isinstance(node, Artifact) else node._kind.name.lower()
        if not isinstance(node, File) or (node.path not in bundle.owners and node.path not in bundle.manifest_files):
            account.append({"kind": kind, "id": subject_of(node), "why": why})
    for path, nature, detail in bundle.inventory.oddities:
        if nature != "collision":
            account.append({"kind": "entry", "id": path, "why": f"it is {detail or nature}"})
    return account
