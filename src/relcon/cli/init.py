"""`relcon init`."""

from __future__ import annotations

import shlex

import click

from relcon.cli.common import at_option, say
from relcon.model.values import Instant
from relcon.release.drafting.draft import draft_manifest


@click.command()
@click.argument("folder", metavar="DIR", default=".")
@at_option
def init(folder: str, at: Instant) -> None:
    """Draft release.yaml from the files in DIR. An existing manifest is never overwritten."""
    path, artifacts, suggestions = draft_manifest(folder)
    say(f"wrote {path} with {artifacts} artifact{'s' * (artifacts != 1)}")
    if suggestions:
        say(f"{suggestions} suggested binding{'s' * (suggestions > 1)} in it, commented out")
    else:
        say("no number of a report was found in the data; bind one with `values` and `shows`")
    say(f"next: edit it, then run `relcon check {shlex.quote(folder)}`")
