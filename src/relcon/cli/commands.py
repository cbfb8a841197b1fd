"""The group of all commands. Each is imported only when it is used."""

from __future__ import annotations

from importlib import import_module

import click

from relcon.model.version import VERSION

# The module of each command, in the order of `--help`.
_COMMANDS = {
    "check": "check",
    "trace": "trace",
    "init": "init",
    "keygen": "lifecycle",
    "approve": "lifecycle",
    "freeze": "lifecycle",
    "verify": "check",
    "publish": "lifecycle",
    "cut": "lifecycle",
    "diff": "versions",
    "retract": "versions",
    "export": "export",
    "store": "store",
    "mission": "mission",
    "work": "work",
    "profile": "profile",
    "vectors": "vectors",
    "eval": "eval",
    "explain": "explain",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        found = vars(import_module(f"relcon.cli.{_COMMANDS[cmd_name]}")).values()
        return next(each for each in found if isinstance(each, click.Command) and each.name == cmd_name)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(VERSION, prog_name="relcon")
def relcon() -> None:
    """Check that the parts of a release, or the receipts of a mission, agree with each other.

    Exit status: 0 conforms, 1 findings, 2 could not judge.
    """
