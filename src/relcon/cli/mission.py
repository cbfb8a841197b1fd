"""`relcon mission`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from relcon.cli import gateway, inbox
from relcon.cli.common import at_option, format_option, profile_option, warn
from relcon.cli.inbox import print_refusal
from relcon.cli.kept import KeptMission, open_mission, replay_option
from relcon.cli.passphrase import passphrase_option
from relcon.model.errors import UsageError
from relcon.model.location import Location
from relcon.output.escaping import printable

if TYPE_CHECKING:
    from relcon.api.mission import Mission
    from relcon.mission.verdicts import Refused

_FEW = 20  # a keeper hashes the log before each receipt, so for more of them one replay is quicker

trust_option = click.option("--trust", metavar="FILE", help="Demand that every receipt is signed by its actor.")
existing_log = click.argument("log", type=click.Path(exists=True))


@click.group(commands=[*gateway.COMMANDS, *inbox.COMMANDS])
def mission() -> None:
    """Govern an agent's tool calls, record receipts, and ask who may do what."""


@mission.command()
@click.argument("log", type=click.Path(dir_okay=False))
@click.option("--key", metavar="KEY", multiple=True, required=True, help="The actor's private key. May be repeated.")
@click.option("--trust", metavar="FILE", required=True, help="Says whose key is whose, and who may be Root Owner.")
@click.option("--log-refusal", is_flag=True, help="If a receipt is refused, record a refusal in its place.")
@passphrase_option
@profile_option
@at_option
@format_option
@replay_option
def record(log: str, log_refusal: bool, replay: bool, format: str, **choices: Any) -> int:
    """Judge a receipt from standard input, sign it and append it.

    Several receipts, one a line, are recorded in turn until one is refused.
    """
    from relcon.mission.lines import json_values
    from relcon.mission.verdicts import Refused

    receipts = json_values(sys.stdin.buffer.read(), "standard input")
    with KeptMission(replay or len(receipts) > _FEW, log=log, **choices) as kept:
        for receipt in receipts:
            recorded, head, moved = kept.run(_record, receipt, log_refusal)
            if moved:
                warn(_recovery(log, moved))
            if isinstance(recorded, Refused):
                return print_refusal(f"{log} with this receipt", recorded, format)
            _print(format, {"receipt_id": recorded, "head": head}, f"recorded {recorded}  head {head}")
    return 0


def _record(opened: Mission, receipt: Any, log_refusal: bool) -> tuple[str | Refused, str, int]:
    """The receipt's id or why it has none, the head, and the size of a torn line that was moved out of the way."""
    from relcon.mission.verdicts import Refused

    before = opened.recovered_bytes
    try:
        recorded = opened.record(receipt, log_refusal=log_refusal)["receipt_id"]
    except Refused as refused:
        recorded = refused
    return recorded, opened.head, opened.recovered_bytes - before


@mission.command()
@existing_log
@click.option("--actor", metavar="NAME", required=True, help="Who would act.")
@click.option("--act", metavar="ACT", required=True, help="What they would do, such as report, assign or decide.")
@click.option("--capability", metavar="NAME", help="The tool that they would use, if any.")
@click.option("--arguments", metavar="JSON", help="The arguments of the call, as one object.")
@trust_option
@profile_option
@at_option
@format_option
def decide(
    log: str, actor: str, act: str, capability: str | None, arguments: str | None, format: str, **choices: Any
) -> int:
    """Print the adjudicator's verdict and why. Exits 0 only on ALLOW."""
    from relcon.files.structured import parse_json
    from relcon.mission.verdicts import Refused

    given = None if arguments is None else parse_json(os.fsencode(arguments), Location("--arguments"))
    if arguments is not None and not isinstance(given, dict):
        raise UsageError('--arguments takes a JSON object, such as {"amount": 40}')
    opened = open_mission(log, **choices)
    try:
        decision = opened.decide(actor, act, capability, arguments=given)
    except Refused as refused:
        return print_refusal(log, refused, format)
    lines = [str(decision)]
    if decision.rule == "otherwise":
        request = f"`{act}` with {capability}" if capability else f"`{act}`"
        lines.append(f"no grant in force at {choices['at']} gives {actor} {request}")
    elif not decision and format == "text":
        grants = (grant for grant in opened.show()["grants"] if grant["bearer"] == actor)
        terms = (one for grant in grants for one in grant["tools"] if one["capability"] == capability)
        lines += dict.fromkeys(map(_terms_line, terms))
    _print(format, decision.to_json(), *lines)
    return 0 if decision else 1


@mission.command()
@existing_log
@trust_option
@profile_option
@at_option
@format_option
def show(log: str, format: str, **choices: Any) -> int:
    """Print who holds what, and what stands before closure."""
    standing = open_mission(log, **choices).show()
    _print(format, standing, *_standing_lines(standing))
    return 1 if standing["findings"] else 0


@mission.command()
@existing_log
@profile_option
@at_option
def recover(log: str, **choices: Any) -> int:
    """Move a torn last line to LOG.torn."""
    moved = open_mission(log, **choices).recover()
    _print("text", {}, _recovery(log, moved) if moved else "the last line is whole")
    return 0


@mission.command()
@click.argument("logs", metavar="LOG...", nargs=-1, required=True)
@click.option("--objectives", metavar="FILE", help="Targets, in YAML or JSON. Exit 1 if one is missed.")
@click.option("--evidence", metavar="DIR", help="Fetch the evidence from here. Without it, evidence is not checked.")
@click.option("--since", metavar="TIME", help="Leave out the tasks frozen before this.")
@click.option("--until", metavar="TIME", help="Leave out the tasks frozen after this.")
@click.option("--observation-days", type=int, default=30, show_default=True, help="How long a completion is watched.")
@trust_option
@profile_option
@at_option
@click.option("--format", type=click.Choice(["text", "json", "csv"]), default="text")
def indicators(logs: tuple[str, ...], format: str, **choices: Any) -> int:
    """Measure the tasks of logs that use the harness profile."""
    from relcon.api.indicators import indicators as measure
    from relcon.mission.verdicts import Refused
    from relcon.output.indicators import as_csv, as_json, as_text

    try:
        result = measure(logs, **choices)
    except Refused as refused:
        if format != "csv":
            return print_refusal("the logs", refused, format)
        warn(str(refused))
        return 1
    written = {"text": as_text, "json": as_json, "csv": as_csv}[format](result)
    click.echo(written if format == "text" else written.encode(), nl=False)
    return 0 if result.holds else 1


def _recovery(log: str, size: int) -> str:
    return f"moved a torn last line of {size} bytes to {log}.torn"


def _print(format: str, document: dict[str, Any], *lines: str) -> None:
    from relcon.mission.lines import compact_json

    click.echo(compact_json(document) if format == "json" else "\n".join(map(printable, lines)))


def _standing_lines(standing: dict[str, Any]) -> Iterator[str]:
    yield f"{standing['mission_id'] or 'no mission'} is {standing['state']}, with {standing['receipts']} receipts"
    for key in ("objective", "root_owner", "current_owner", "route_mode", "profile", "head"):
        yield f"  {key.replace('_', ' '):<14} {standing[key] or '-'}"
    sections = {
        "grants in force": [line for grant in standing["grants"] for line in _grant_lines(grant)],
        "evidence lacking on": standing["evidence_gaps"],
        "current state": [f"{surface}  {digest}" for surface, digest in standing["current_state"].items()],
        "stages": [f"{kind:<23} {status}" for kind, status in standing["stages"].items()],
        "escalations": [
            _call_line(one, f"{one['bearer']} asks for", "(its arguments are not at hand)")
            for one in standing["escalations"]
        ],
        "unfinished calls": [_call_line(one, f"{one['actor']} started", "") for one in standing["unfinished_calls"]],
        "before closure": [f"{one['code']}  {one['message']}" for one in standing["before_closure"]],
        "the log does not conform": [f"{one['code']}  {one['message']}" for one in standing["findings"]],
        "torn last line": [f"{size} bytes; see `relcon mission recover`" for size in [standing["torn_bytes"]] if size],
    }
    if standing["state"] == "open" and standing["receipts"] and not standing["findings"]:
        sections["before closure"] = sections["before closure"] or ["nothing; the mission can be closed"]
    for title, lines in sections.items():
        if lines:
            yield from ("", title, *(f"  {line}" for line in lines))


def _call_line(call: dict[str, Any], who: str, unknown: str) -> str:
    arguments = unknown if call["arguments"] is None else _shown(call["arguments"]) if call["arguments"] else ""
    parts = [who, call["act"], call["capability"], call["surface"] and f"on {call['surface']}", arguments]
    return f"{call['id']}  {' '.join(filter(None, parts))}"


def _shown(value: Any) -> str:
    from relcon.mission.lines import compact_json

    return compact_json(value).decode()


def _terms_line(terms: dict[str, Any]) -> str:
    parts = [
        f"{name} {', '.join(f'{key} {_shown(value)}' for key, value in limit.items()) or 'must be given'}"
        for name, limit in terms["limits"].items()
    ]
    parts += [f"{terms['calls_left']} of {terms['calls']} calls left"] if "calls" in terms else []
    return f"{terms['capability']}, by {terms['grant']}: {'; '.join(parts) or 'no limit'}"


def _grant_lines(grant: dict[str, Any]) -> Iterator[str]:
    labels = {
        "allowed_acts": "may",
        "denied_acts": "never",
        "capabilities": "with",
        "approval_required": "approval for",
    }
    terms = [f"{label} {', '.join(grant[key])}" for key, label in labels.items() if grant[key]]
    terms += [] if grant["scope"] is None else [f"on {', '.join(grant['scope']) or 'no surface'}"]
    terms += [f"until {grant['expires_at']}"] if grant["expires_at"] else []
    yield f"{grant['grant']}  {grant['bearer']} ({grant['relation']}, from {grant['from']}) {'; '.join(terms)}"
    yield from (f"  {_terms_line(one)}" for one in grant["tools"])
