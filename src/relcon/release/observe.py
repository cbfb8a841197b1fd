"""Turns a bundle into a graph of facts. Whether any of them is a fault is for the rules to say."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from relcon.facts.release import Artifact, Binding, Bundle, Decision, Value
from relcon.model.errors import RelconError, UsageError
from relcon.model.options import Options
from relcon.profile.compiled import Profile
from relcon.profile.loading import load_profile
from relcon.release.checksums import record_checksums
from relcon.release.contents import Contents
from relcon.release.declarations import Declarations
from relcon.release.file_facts import drop_self_matches, record_contents, record_conversions, record_oddities
from relcon.release.hashing import Progress
from relcon.release.links import record_links
from relcon.release.observation import Observation
from relcon.release.opening import open_bundle
from relcon.release.unread import record_unread
from relcon.scanning.disclosure import mask


@contextmanager
def observe_bundle(
    path: str, options: Options, progress: Progress | None = None, signing_keys: Sequence[bytes] = ()
) -> Iterator[Observation]:
    """The bundle with its linked graph. Its files stay readable until the block ends."""
    profile = load_profile(options.profile or "release")
    if "release" not in profile.lineage:
        raise UsageError(f"the profile `{profile.identity.id}` cannot judge a bundle: it does not extend `release`")
    with open_bundle(path) as opened:
        hide = mask
        try:
            bundle = Observation(path, opened, profile, options, signing_keys)
            hide = bundle.sensitive.mask
            _observe(bundle, progress)
        except RelconError as error:
            # A message may quote the input.
            raise type(error)(hide(error.message), error.location) from None
        yield bundle


def _observe(bundle: Observation, progress: Progress | None) -> None:
    declarations = Declarations(bundle)
    inspected = _read_files(bundle, declarations, progress)
    found = {path: contents for path, contents in inspected.items() if contents}
    drop_self_matches(bundle, found)
    sensitive_files = {path for path, contents in found.items() if contents.disclosures}
    declarations.record(sensitive_files)
    if _reads_content(bundle.profile):
        from relcon.release.artifact_content import record_content

        record_content(bundle, declarations, sensitive_files)
    bundle.content_digest = bundle.inventory.listing_digest(bundle.inventory.files)
    record_oddities(bundle)
    bundle.graph.link()
    record_conversions(bundle)
    if any(kind.all(bundle.graph) for kind in (Value, Decision, Binding)):
        from relcon.release.bindings import record_bindings, record_thresholds
        from relcon.release.values import record_values

        record_thresholds(bundle)
        record_values(bundle)
        record_bindings(bundle)
    if bundle.manifest and any(artifact.schema for artifact in Artifact.all(bundle.graph)):
        from relcon.release.schemas import record_schemas

        record_schemas(bundle, bundle.manifest)
    bundle.graph.link()
    record_contents(bundle, found)
    if bundle.policy.written.get("live_words"):
        from relcon.release.liveness import record_live_words

        record_live_words(bundle)
    record_links(bundle, found)
    record_checksums(bundle, {path for path, contents in found.items() if contents.lists_checksums})
    record_unread(bundle, found, inspected)
    bundle.graph.link()


@lru_cache(maxsize=8)
def _reads_content(profile: Profile) -> bool:
    return any(field.is_content for kind in profile.schema.values() for field in kind.fields.values())


def _read_files(
    bundle: Observation, declarations: Declarations, progress: Progress | None
) -> dict[str, Contents | None]:
    """Read each file once. Those that are needed again stay in memory. A plain binary file is only hashed."""
    wanted = list(declarations.bound_files())
    if _reads_content(bundle.profile):
        from relcon.release.artifact_content import content_files

        wanted += content_files(bundle, declarations)
    for path in wanted:
        bundle.inventory.read(path)
    found = bundle.inventory.digest_all(bundle.reader, progress)
    for path, data in list(bundle.inventory.kept.items()):
        found[path] = bundle.reader.inspect(path, data)
    return found


def record_terms(bundle: Observation, is_verifying: bool) -> None:
    bundle.node = Bundle.add(
        bundle.graph,
        _name=bundle.subject,
        has_manifest=bundle.manifest is not None,
        is_verifying=is_verifying,
        content_digest=bundle.content_digest,
        policy_digest=bundle.policy.digest,
        policy_file_digest=bundle.policy.file_digest,
        extended_policy_digest=bundle.policy.base.digest if bundle.policy.base else None,
        is_archive=bundle.is_archive,
        policy_owner="author" if bundle.policy.is_in_bundle else bundle.policy.owner,
        profiles=list(bundle.profile.lineage),
    )
