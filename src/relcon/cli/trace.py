"""`relcon trace`."""

from __future__ import annotations

import gc
from typing import Any

import click

from relcon.api.arguments import options_of
from relcon.api.judging import reading
from relcon.cli.common import format_option, judging_options
from relcon.release.accounting import command


@click.command()
@click.argument("path", metavar="DIR", default=".")
@click.option("--write", is_flag=True, help="Pin each trace in figures.yaml, and list each untraced figure there.")
@click.option("--accept", metavar="REASON", help="With --write: give this reason to each figure that lacks one.")
@click.option("--fix", is_flag=True, help="Rewrite stale pinned figures in text documents from the data.")
@format_option
@judging_options
def trace(path: str, write: bool, accept: str | None, fix: bool, format: str, **choices: Any) -> int:
    """List each figure with its status and source, faults first."""
    gc.disable()  # the graph lives until the process ends
    with reading(path):
        listing = command.trace(path, options := options_of(**choices), write, accept, fix)
    if format == "json":
        from relcon.output.json_report import json_text

        click.echo(json_text(listing.to_json(), 2), nl=False)
    else:
        from relcon.output.figures import listing_lines

        click.echo("\n".join(listing_lines(listing, path, options)))
    return int(not listing.conforms)
