"""`relcon init`."""

from __future__ import annotations

import shlex

import click

from relcon.api.arguments import options_of
from relcon.cli.common import at_option, say
from relcon.model.values import Instant
from relcon.output import wording
from relcon.release.accounting.command import trace
from relcon.release.drafting.draft import draft_manifest


@click.command()
@click.argument("folder", metavar="DIR", default=".")
@at_option
def init(folder: str, at: Instant) -> None:
    """Draft release.yaml from the files in DIR. An existing manifest is never overwritten."""
    path, artifacts, suggestions = draft_manifest(folder)
    say(f"wrote {path} with {wording.counted(artifacts, 'artifact')}")
    if suggestions:
        say(f"{wording.counted(suggestions, 'suggested binding')} in it, commented out")
    counts = trace(folder, options_of(at)).counts
    if any(counts.values()):
        say(f"{wording.figures(counts)}; `relcon trace {shlex.quote(folder)}` lists them")
    say(f"next: edit it, then run `relcon check {shlex.quote(folder)}`")
