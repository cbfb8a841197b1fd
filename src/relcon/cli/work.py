"""`relcon work`: the steps of `relcon.Work`, for seats that are not Python programs."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import IO, Any

import click

from relcon.cli.common import all_of, format_option, say
from relcon.cli.gateway import mission_options
from relcon.cli.inbox import print_refusal
from relcon.cli.kept import given_time
from relcon.model.errors import InputError, UsageError
from relcon.model.location import Location

_FLAGS = ("close", "full_records", "reviewed")
_SHOWN = ("digest", "tree", "touches", "already_changed", "result", "revision")


@click.group()
def work() -> None:
    """Plan, dispatch, return, review and commit a change in a git repository."""


_step_options = all_of(
    mission_options,
    click.option("--actor", metavar="NAME", required=True, help="Whose step it is."),
    click.option("--repo", metavar="DIR", default=".", help="The working tree. Default: the current folder."),
    click.option("--unit", metavar="ID", help="The unit of work. Default: the mission's only one."),
    format_option,
)


def _step_with_fields(name: str, method: str, summary: str) -> None:
    @work.command(name, help=f"{summary}\n\nFIELDS is a file of YAML or JSON. Default: standard input.")
    @_step_options
    @click.argument("fields", type=click.File("rb"), default="-")
    def step(fields: IO[bytes], **choices: Any) -> int:
        return _take(method, _read_fields(fields), **choices)


_step_with_fields("plan", "plan", "Record what the Orchestrator has read, and its plan.")
_step_with_fields("pressure-test", "pressure_test", "Record what the Pressure-tester has read, and its verdict.")
_step_with_fields("dispatch", "dispatch", "Record the environment and the contract.")
_step_with_fields("return", "hand_back", "Return the working tree, with its changes as git sees them.")
_step_with_fields("review", "review", "Run the Reviewer's check, and record its verdict.")
_step_with_fields("done", "done", "Record the owner's check of the real thing, and that the unit is done.")
_step_with_fields("evidence", "evidence", "Record a file that was read, or run a check.")


@work.command()
@_step_options
@click.argument("plan_digest", metavar="DIGEST")
def go(plan_digest: str, **choices: Any) -> int:
    """Say GO to the plan with this digest."""
    return _take("go", {"plan_digest": plan_digest}, **choices)


@work.command()
@_step_options
@click.option("-m", "--message", metavar="TEXT", required=True, help="The commit's message.")
def commit(message: str, **choices: Any) -> int:
    """Commit the working tree, if it is what was accepted."""
    return _take("commit", {"message": message}, **choices)


@work.command()
@_step_options
@click.argument("stop", metavar="ID")
@click.option("--reason", metavar="TEXT", required=True, help="Why work may go on.")
def release(stop: str, reason: str, **choices: Any) -> int:
    """Lift the stop that this receipt raised."""
    return _take("release", {"stop": stop, "reason": reason}, **choices)


def _read_fields(file: IO[bytes]) -> dict[str, Any]:
    from relcon.files.structured import load_tree

    name = getattr(file, "name", "<stdin>")
    name = "standard input, as .yaml" if name == "<stdin>" else name  # the ending picks the parser
    tree = load_tree(file.read(), name)
    if not isinstance(fields := tree.value, dict):
        raise InputError("the fields are a mapping", Location(name))
    for flag in fields.keys() & _FLAGS:
        if (spelt := str(fields[flag]).lower()) not in ("true", "false"):
            raise InputError(f"`{flag}` must be true or false", tree.locate((flag,)))
        fields[flag] = spelt == "true"
    return fields


def _take(method: str, fields: dict[str, Any], log: str, format: str, **choices: Any) -> int:
    from relcon.api.work import Work
    from relcon.mission.lines import compact_json
    from relcon.mission.verdicts import Refused

    choices |= {"at": given_time(choices["at"]), "key": choices["key"] or None}
    opened = Work(log, **choices)
    step: Callable[..., dict[str, Any]] = getattr(opened, method)
    try:
        inspect.signature(getattr(Work, method)).bind(opened, **fields)
    except TypeError as error:
        raise UsageError(f"the fields do not fit this step: {error}") from None
    try:
        receipt = step(**fields)
    except Refused as refused:
        return print_refusal(f"{log} with this step", refused, format)
    if format == "json":
        click.echo(compact_json(receipt))
        return 0
    say(f"recorded {receipt['receipt_id']}  head {opened.mission.head}")
    for name in filter(receipt.__contains__, _SHOWN):
        say(f"  {name:<8} {', '.join(value) if isinstance(value := receipt[name], list) else value}")
    return 0
