"""`relcon export`."""

from __future__ import annotations

import sys
from typing import Any

import click

from relcon.api.arguments import options_of
from relcon.cli.common import class_option, judging_options, verify_option
from relcon.cli.passphrase import passphrase_option
from relcon.rdf.terms import SYNTAXES


@click.command()
@click.argument("path")
@click.option(
    "--format",
    "syntax",
    type=click.Choice(list(SYNTAXES.values())),
    help="Default: what the ending of --output says, or else turtle.",
)
@click.option("--output", metavar="FILE", help="Default: standard output.")
@verify_option
@class_option
@click.option("--key", "keys", metavar="KEY", multiple=True, help="A private key with which to sign the verdict.")
@passphrase_option
@judging_options
def export(
    path: str, syntax: str | None, output: str | None, keys: tuple[str, ...], passphrase: Any, **choices: Any
) -> int:
    """Write a release or mission, with its verdict, as RDF. Exits 0 whatever the verdict."""
    from relcon.api.destinations import refuse_inputs
    from relcon.api.exporting import serialized, signing_keys, write_signed
    from relcon.api.judging import judge_path

    options = options_of(**choices)
    signers = signing_keys(keys, passphrase, [path])
    if output is None or output == "-":
        sys.stdout.buffer.writelines(serialized(judge_path(path, options), syntax or "turtle", signers))
    else:
        refuse_inputs(output, [path, *keys], options)
        write_signed(judge_path(path, options), output, syntax, signers)
    return 0
