"""The commands of `relcon mission` with which a person rules on calls and ends things."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from relcon.cli.common import all_of, format_option, print_report, say
from relcon.cli.gateway import mission_options
from relcon.cli.kept import open_mission
from relcon.model.report import Report

if TYPE_CHECKING:
    from relcon.api.mission import Mission
    from relcon.mission.verdicts import Refused

reason_option = click.option("--reason", metavar="TEXT", help="Why, for the log.")
issue_option = click.option("--unresolved", metavar="TEXT", multiple=True, help="An issue that stays open.")
_person_options = all_of(
    mission_options, click.option("--actor", metavar="NAME", help="Who does it. Default: the root."), format_option
)


@click.command()
@mission_options
@format_option
def pending(log: str, format: str, **choices: Any) -> int:
    """List the calls that wait for a ruling, with their exact arguments."""
    from relcon.mission.lines import compact_json
    from relcon.mission.verdicts import Refused

    try:
        waiting = open_mission(log, **choices).pending()
    except Refused as refused:
        return print_refusal(log, refused, format)
    if format == "json":
        click.echo(compact_json([one | {"actor": one["bearer"], "tool": one["capability"]} for one in waiting]))
        return 0
    for one in waiting:
        arguments = (
            "(its arguments are not at hand)" if one["arguments"] is None else compact_json(one["arguments"]).decode()
        )
        surface = f" on {one['surface']}" if one["surface"] else ""
        say(f"{one['id']}  {one['bearer']} asks for {one['capability'] or one['act']}{surface} {arguments}")
    if not waiting:
        say("no call waits for a ruling")
    return 0


@click.command()
@_person_options
@click.argument("escalation", metavar="ID")
@reason_option
def approve(escalation: str, reason: str | None, **choices: Any) -> int:
    """Let that one call through once."""
    return _act(
        f"approved {escalation}", lambda it, actor: [it.approve(escalation, actor=actor, reason=reason)], **choices
    )


@click.command()
@_person_options
@click.argument("escalation", metavar="ID")
@reason_option
def deny(escalation: str, reason: str | None, **choices: Any) -> int:
    """Refuse that call, now and whenever it is made again."""
    return _act(f"denied {escalation}", lambda it, actor: [it.deny(escalation, actor=actor, reason=reason)], **choices)


@click.command()
@_person_options
@click.argument("bearer", metavar="ACTOR")
@reason_option
def revoke(bearer: str, reason: str | None, **choices: Any) -> int:
    """End every grant of an actor."""
    return _act(f"revoked {bearer}", lambda it, actor: it.revoke(bearer, actor=actor, reason=reason), **choices)


@click.command()
@_person_options
@issue_option
@click.option("--met", metavar="CONDITION", multiple=True, help="A closure condition of the intake that is met.")
def close(unresolved: tuple[str, ...], met: tuple[str, ...], **choices: Any) -> int:
    """End the mission as done. Open escalations and calls are listed as unresolved."""
    return _act("closed", lambda it, actor: [it.close(actor=actor, unresolved=unresolved, met=met)], **choices)


@click.command()
@_person_options
@issue_option
@reason_option
def stop(unresolved: tuple[str, ...], reason: str | None, **choices: Any) -> int:
    """End the mission as not done."""
    return _act("stopped", lambda it, actor: [it.stop(reason, actor=actor, unresolved=unresolved)], **choices)


def _act(
    done: str,
    action: Callable[[Mission, str | None], list[dict[str, Any]]],
    log: str,
    actor: str | None,
    format: str,
    **choices: Any,
) -> int:
    from relcon.gateway.folder import intake_of, log_of
    from relcon.mission.kernel import NOT_CONFORMING
    from relcon.mission.lines import compact_json
    from relcon.mission.verdicts import Refused

    signer = actor or (str(intake_of(log_of(log)).get("root_owner", "")) if os.path.isdir(log) else None)
    opened = open_mission(log, actor=signer or None, **choices)
    try:
        receipts = action(opened, actor)
    except Refused as refused:
        is_the_log = refused.reason == NOT_CONFORMING
        return print_refusal(log if is_the_log else f"{log} with this receipt", refused, format)
    names, left = [one["receipt_id"] for one in receipts], receipts[-1].get("unresolved_issues", [])
    if format == "json":
        click.echo(compact_json({"receipt_ids": names, "head": opened.head, "unresolved_issues": left}))
        return 0
    say(f"{done}  receipt {', '.join(names)}  head {opened.head}")
    for issue in left:
        say(f"  unresolved: {issue}")
    return 0


def print_refusal(subject: str, refused: Refused, format: str) -> int:
    remark = refused.reason + (f"; a refusal is recorded as {refused.refusal}" if refused.refusal else "")
    print_report(Report(subject, findings=refused.findings, remarks=[remark]), format)
    return 1


COMMANDS = (pending, approve, deny, revoke, close, stop)
