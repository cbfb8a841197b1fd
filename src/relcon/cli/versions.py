"""`relcon diff` and `retract`."""

from __future__ import annotations

from typing import Any

import click

from relcon.api import versions
from relcon.cli.common import at_option, format_option, profile_option, say
from relcon.cli.passphrase import passphrase_option
from relcon.output.streams import heard_or_not


@click.command()
@click.argument("old")
@click.argument("new")
@format_option
@profile_option
@at_option
def diff(format: str, **arguments: Any) -> int:
    """List what differs between two releases.

    Each is a bundle or its export. Exit status: 0 alike, 1 different, 2 could not compare.
    """
    from relcon.output.differences import difference_lines
    from relcon.output.json_report import json_text

    difference = versions.diff(**arguments)
    if format == "json":
        click.echo(json_text(difference.to_json(), 2), nl=False)
    else:
        for line in difference_lines(difference):
            say(line)
    return int(bool(difference.changes))


@click.command()
@click.argument("target", metavar="DIR|DIGEST|APPROVAL")
@click.option("--reason", required=True, help="Why. Every verifier is shown it.")
@click.option("--key", metavar="KEY", required=True, help="Your private key, or its signer URI.")
@passphrase_option
@click.option("--output", metavar="FILE", required=True, help="A new file, outside the bundle.")
@profile_option
@at_option
def retract(**arguments: Any) -> None:
    """Sign that a release, or one approval, no longer stands.

    It takes effect for each verifier whose trust file lists FILE under `retractions`.
    """
    digest = versions.retract(**arguments)
    with heard_or_not():
        say(f"Wrote {arguments['output']}, which retracts sha256:{digest}. List it in the trust file.")
