"""`relcon eval`."""

from __future__ import annotations

from typing import Any

import click

from relcon.api.arguments import options_of
from relcon.api.judging import judge_path
from relcon.api.questions import inspector_of
from relcon.cli.common import class_option, format_option, judging_options, say, warn
from relcon.model.admission import json_text
from relcon.model.node import Node, subject_of
from relcon.model.values import Duration, Foreign, Instant
from relcon.output.entry import Entry
from relcon.profile.findings import place_of
from relcon.profile.inspection import in_words
from relcon.profile.wording import show


@click.command("eval")
@click.argument("expression")
@click.argument("path", metavar="INPUT")
@format_option
@click.option("--verify", is_flag=True, help="Read the input as `verify` does.")
@class_option
@judging_options
def evaluate(expression: str, path: str, format: str, **choices: Any) -> None:
    """Print the value of an expression of the rule language. Exits 0 whatever the value.

    For example: relcon eval '[a.path for a in Artifact where not has a.version]' study
    """
    options = options_of(**choices)
    report = judge_path(path, options)
    value, entry = inspector_of(report, options).answer(expression), Entry(report, options)
    if report.graph is not None and report.graph.rejected:
        warn(f"note: {len(report.graph.rejected):,} value(s) break their shapes and read as missing; `check` has them")
    if format == "json":
        click.echo(json_text(_as_json(value, entry)).encode())
        return
    for member in value if isinstance(value, list) and value else [value]:
        place = place_of(member) if isinstance(member, Node) else None
        say(in_words(member) + (f"  {entry.place(place)}" if place else ""))


def _as_json(value: Any, entry: Entry) -> Any:
    if isinstance(value, list):
        return [_as_json(member, entry) for member in value]
    if isinstance(value, Node):
        place = place_of(value)
        return {
            "class": value._kind.name,
            "subject": subject_of(value),
            "location": place and entry.place(place).to_json(),
        }
    return show(value) if isinstance(value, Instant | Duration | Foreign) else value
