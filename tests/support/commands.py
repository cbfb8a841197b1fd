"""Runs the command line in this process."""

from click.testing import CliRunner

from relcon.cli.commands import relcon


def run(*arguments):
    """The exit status, and all that it printed."""
    result = CliRunner().invoke(relcon, list(map(str, arguments)), standalone_mode=False, catch_exceptions=False)
    return result.return_value or 0, result.output
