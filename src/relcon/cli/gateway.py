"""The commands of `relcon mission` that put it around an agent: `open`, `proxy` and `hook`."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any

import click

from relcon.cli.common import all_of, at_option, profile_option, say
from relcon.cli.kept import KeptMission, given_time, open_mission, replay_option
from relcon.cli.passphrase import passphrase_option
from relcon.model.errors import UsageError
from relcon.model.limits import LIMITS
from relcon.model.values import Instant

if TYPE_CHECKING:
    from relcon.api.mission import Mission
    from relcon.gateway.gate import Gate, Lease
    from relcon.gateway.hook import Answer
    from relcon.gateway.upstream import Upstream


# A mission's folder, or its log with the other parts one by one.
mission_options = all_of(
    click.argument("log", metavar="DIR|LOG", type=click.Path(exists=True)),
    click.option("--key", metavar="KEY", multiple=True, help="The private key, if it is not in DIR."),
    click.option("--trust", metavar="FILE", help="The trust file, if it is not in DIR."),
    passphrase_option,
    profile_option,
    at_option,
)
_gate_options = all_of(
    mission_options,
    click.option("--actor", metavar="NAME", required=True, help="Who the agent is in the mission."),
    click.option(
        "--wait", metavar="SECONDS", type=click.FloatRange(0, 1e9), default=0, help="Hold a call for a ruling."
    ),
    click.option("--workdir", metavar="DIR", help="Where a relative `under` starts. Default: at the team file."),
    click.option("--task", metavar="ID", help="Under `harness`: the task that the calls are actions of."),
    click.option("--lease", metavar="ID", help="Under `harness`: the actor's lease."),
    click.option("--resource", metavar="TEXT", help="Under `harness`: what a call touches, such as orders/{order}."),
    click.option("--exposure", metavar="NUMBER", help="Under `harness`: what a call puts at stake, or {amount}."),
)


def _gate(mission: Mission, actor: str, wait: float, lease: Lease | None) -> Gate:
    from relcon.gateway.gate import Gate

    return Gate(mission._calls, actor, wait, lease)


def _take_lease(choices: dict[str, Any]) -> Lease | None:
    from relcon.gateway.gate import Lease

    lease = Lease(*map(choices.pop, Lease._fields))
    if any(lease) and not (lease.task and lease.lease and lease.resource):
        raise UsageError("give --task, --lease and --resource together")
    return lease if lease.task else None


@click.command("open")
@click.argument("team", metavar="TEAM_FILE")
@click.argument("folder", metavar="DIR")
@at_option
def open_(team: str, folder: str, at: Instant) -> int:
    """Make a mission's keys, trust file and log from a team file."""
    from relcon.gateway.folder import KEYS, LOG
    from relcon.gateway.founding import open_folder
    from relcon.gateway.team import TeamFile

    read = TeamFile(team)
    open_folder(read, folder, given_time(at))
    say(f"opened {os.path.join(folder, LOG)} for {', '.join(read.actors)}")
    say(f"whoever can read {os.path.join(folder, KEYS, read.root)}.key can approve calls")
    real = os.path.realpath(folder)
    if any(os.path.commonpath([real, granted]) == granted for granted in read.folders):
        say("a granted folder holds the mission: a path into it is refused, but a tool that walks folders can reach it")
    return 0


@click.command()
@_gate_options
@click.argument("command", metavar="[-- COMMAND...]", nargs=-1)
@click.option("--url", metavar="URL", help="A Streamable HTTP server, in place of COMMAND.")
@click.option("--header", metavar="'NAME: VALUE'", multiple=True, help="For --url. $NAME is read from the environment.")
@click.option("--cwd", metavar="DIR", help="The one folder from which the server resolves a relative path.")
def proxy(command: tuple[str, ...], url: str | None, header: tuple[str, ...], cwd: str | None, **choices: Any) -> int:
    """Be an MCP server on standard input and output, in front of another."""
    import signal

    from relcon.gateway.proxy import Proxy
    from relcon.gateway.upstream import ServerProcess

    if bool(command) == bool(url):
        raise UsageError("give either the server's command after `--`, or --url")
    wait, lease = choices.pop("wait"), _take_lease(choices)
    gate = _gate(open_mission(**choices), choices["actor"], wait, lease)
    # A file server resolves a relative path from a folder that it was given, and not from the current one.
    named = (os.path.expanduser(word.rpartition("=")[2]) for word in command[1:])
    folders = [cwd] if cwd else [os.curdir, *filter(os.path.isdir, named)]
    server = _http_server(url, header) if url else ServerProcess(command)
    # The interpreter cannot shut down while a thread is reading `sys.stdin`, so the proxy gets files of its own.
    source, output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    running = Proxy(gate, server, output, list(dict.fromkeys(map(os.path.realpath, folders))), follows_roots=not cwd)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if not running.run(source):
        raise UsageError("the server ended")
    return 0


def _http_server(url: str, headers: tuple[str, ...]) -> Upstream:
    if not url.lower().startswith(("http://", "https://")):
        raise UsageError("--url takes an address that starts with http:// or https://")
    if not all(":" in header for header in headers):
        raise UsageError("--header takes a name and a value, such as 'Authorization: Bearer $TOKEN'")
    try:
        from relcon.gateway.streamable import HttpServer
    except ImportError:
        raise UsageError("--url needs the MCP SDK: pip install 'relcon[mcp]'") from None
    pairs = (header.split(":", 1) for header in headers)
    return HttpServer(url, {name.strip(): os.path.expandvars(value).strip() for name, value in pairs})


@click.command()
@_gate_options
@replay_option
def hook(wait: float, **choices: Any) -> int:
    """Answer a tool event of Claude Code or Gemini CLI, from standard input.

    Whatever cannot be judged exits 2, which blocks the tool.
    """
    from relcon.gateway.messages import encoded

    event = sys.stdin.buffer.read(LIMITS.message_bytes + 1)
    question = (choices["actor"], _take_lease(choices), event, os.getcwd())
    with KeptMission(**choices) as kept:
        answer = kept.run(_answer, *question, 0)
        if answer.is_escalated and wait:  # a keeper serves other calls, and must not be held up
            answer = _answer(kept.here(), *question, wait)
        click.echo(encoded(answer.reply))
    return 0


def _answer(mission: Mission, actor: str, lease: Lease | None, event: bytes, cwd: str, wait: float) -> Answer:
    from relcon.gateway.hook import answer

    return answer(_gate(mission, actor, wait, lease), event, cwd)


COMMANDS = (open_, proxy, hook)
