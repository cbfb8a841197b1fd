"""`relcon check` and `relcon verify`."""

from __future__ import annotations

from typing import Any

import click

from relcon.api.judging import report_on
from relcon.cli.common import judging_options, options_from, print_report


def _judge(paths: tuple[str, ...], format: str, **choices: Any) -> int:
    options = options_from(**choices)
    reports = [report_on(path, options) for path in paths]
    for report in reports:
        print_report(report, format)
    return max(report.exit_status for report in reports)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@judging_options
@click.option("--format", type=click.Choice(["text", "json"]), default="text")
def check(**arguments: Any) -> int:
    """Judge folders, archives, mission logs or RDF files."""
    return _judge(**arguments)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@judging_options
@click.option("--key", metavar="KEY.pub", help="Short for a trust file with this one releaser.")
@click.option("--head", metavar="DIGEST", help="The last link that a log must end with.")
@click.option("--format", type=click.Choice(["text", "json"]), default="text")
def verify(**arguments: Any) -> int:
    """Check, and also demand signatures, frozen bytes and approvals."""
    return _judge(verify=True, **arguments)
