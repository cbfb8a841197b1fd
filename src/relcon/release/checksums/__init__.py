"""Observes the checksums that a bundle already carries. A format's reader is imported only if a file hints at it."""

from __future__ import annotations

from relcon.release.observation import Observation


def record_checksums(bundle: Observation, lists: set[str]) -> None:
    """`lists` are the files that start as a list of checksums does."""
    names = "\n".join(bundle.inventory.files).lower() + "\n"
    if "bagit.txt\n" in names or "manifest-" in names:
        from relcon.release.checksums.bagit import record_bags

        record_bags(bundle)
    if "ro-crate-metadata." in names:
        from relcon.release.checksums.crates import record_crates

        record_crates(bundle)
    if lists or any(hint in names for hint in ("sum\n", "sums", "sum.", "sha", "md5", "checksum")):
        from relcon.release.checksums.sums import record_sums

        record_sums(bundle, lists)
