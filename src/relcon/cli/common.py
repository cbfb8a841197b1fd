"""Options and printing that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import click

from relcon.api.arguments import instant_of
from relcon.model.options import Options
from relcon.model.report import Report
from relcon.output.escaping import printable

Command = TypeVar("Command", bound=Callable[..., Any])


def all_of(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """One decorator for several options, which `--help` lists in this order."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


at_option = click.option(
    "--at",
    metavar="TIME",
    callback=lambda _context, _option, text: instant_of(text),
    help="The time of the run, such as 2026-07-01T09:00:00Z. Default: now.",
)
profile_option = click.option("--profile", metavar="NAME|DIR", help="A built-in profile, or the folder of your own.")
class_option = click.option("--as", "read_as", metavar="CLASS", help="Read plain data as records of this class.")
format_option = click.option("--format", type=click.Choice(["text", "json"]), default="text")
verify_option = click.option("--verify", is_flag=True, help="Judge as `verify` does.")
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")

# `options_of` takes each of these by name.
judging_options = all_of(
    profile_option,
    click.option("--policy", metavar="FILE", help="Your policy, in place of the bundle's own."),
    click.option("--trust", metavar="FILE", help="The signers and pins that you trust."),
    click.option(
        "--validator",
        type=click.Choice(["native", "shacl", "both"]),
        default="native",
        help="With `both`, a disagreement is exit 2.",
    ),
    at_option,
)


def say(line: str) -> None:
    """Print one line that may hold users' text."""
    click.echo(printable(line))


def warn(line: str) -> None:
    """As `say`, on standard error."""
    click.echo(printable(line), err=True)


def print_report(report: Report, format: str = "text", options: Options | None = None) -> None:
    from relcon.output.entry import Entry
    from relcon.output.formats import Target, deliver

    deliver([Entry(report, options)], [Target(format)])
