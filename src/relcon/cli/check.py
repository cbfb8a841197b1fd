"""`relcon check` and `relcon verify`."""

from __future__ import annotations

import gc
from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import Any

import click

from relcon.api.arguments import options_of
from relcon.api.judging import refuse_stray_companions, unjudged
from relcon.api.kinds import files_of, settled
from relcon.api.many import Keep, judge_many
from relcon.cli.common import all_of, class_option, judging_options, scheduler_option
from relcon.model.errors import RelconError, UsageError
from relcon.model.options import Options
from relcon.model.report import Report
from relcon.output.entry import Entry
from relcon.output.formats import FORMATS, Target, deliver, refuse_shared_files, targets_of
from relcon.output.progress import progress_bar, with_progress


class _ReportingCommand(click.Command):
    """Answers in the formats that were asked for, even when the rest of the call is wrong."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # Click's values do not say which --output followed which --format, but its parser's order does.
        lenient = click.Context(self, ctx.parent, resilient_parsing=True, ignore_unknown_options=True)
        given, _, order = self.make_parser(lenient).parse_args(list(args))
        values = {name: iter(given.get(name, ())) for name in ("format", "output")}
        choices = [(option.name, next(values[option.name], "")) for option in order if option.name in values]
        ctx.meta.update(given=given, targets=targets_of(choices))
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            if ctx.meta["targets"] == [Target("text")]:
                raise
            ctx.exit(_refuse(ctx, UsageError(error.format_message())))
        except RelconError as error:
            ctx.exit(_refuse(ctx, error))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RelconError as error:
            return _refuse(ctx, error)


def _refuse(ctx: click.Context, error: RelconError) -> int:
    """Report that nothing was judged, in every file too, so that none is left with the pass of an earlier run."""
    given = ctx.meta["given"]
    paths = given["paths"] if isinstance(given.get("paths"), tuple) else ()
    files: dict[str, Any] = {
        name: given[name] or None for name in ("profile", "policy", "trust", "key", "trace") if name in given
    }
    files["shapes"] = list(filter(None, given["shapes"])) if isinstance(given.get("shapes"), list) else None
    targets: dict[str | None, Target] = {}
    for target in ctx.meta["targets"]:
        try:
            _refuse_inputs([target], paths, options_of(**files))
        except UsageError:
            continue
        # With no PATH, what stands after --output may well be the input.
        if target.format in FORMATS and (paths or target.file is None):
            targets.setdefault(target.file, target)
    # An unknown option, and any value of it, were read as paths.
    certain = takewhile(lambda path: not path.startswith("-"), paths)
    reports = [unjudged(path, error) for path in certain]
    return deliver([Entry(report) for report in reports or [Report("", "", error)]], list(targets.values()))


def _refuse_inputs(targets: Sequence[Target], paths: Sequence[str], options: Options) -> None:
    for target in targets:
        if target.file is not None:
            from relcon.api.destinations import refuse_inputs

            refuse_inputs(target.file, paths, options)


def _judge(paths: Sequence[str], scheduler: str | None, verbose: bool, **choices: Any) -> int:
    options, targets = settled(options_of(**choices)), click.get_current_context().meta["targets"]
    refuse_stray_companions(paths, options)
    refuse_shared_files(targets)
    _refuse_inputs(targets, paths, options)
    paths = files_of(paths, options)
    if len(paths) == 1:
        gc.disable()  # the one graph lives until the process ends
    keep: Keep | None = None
    if any(target.format == "html" for target in targets):
        from relcon.output.page.contents import gather

        keep = partial(gather, paths=len(paths))
    results = with_progress(judge_many(paths, options, scheduler, keep, progress_bar()), len(paths))
    entries = {report.path: Entry(report, options, contents) for report, contents, _ in results}
    return deliver([entries[path] for path in paths], targets, verbose)


_reporting_options = all_of(
    click.option(
        "--format",
        type=click.Choice(list(FORMATS)),
        multiple=True,
        expose_value=False,
        help="May be repeated. Default: text, or what the ending of --output says.",
    ),
    click.option(
        "--output",
        metavar="FILE",
        multiple=True,
        expose_value=False,
        help="Where the --format before it goes. Default: standard output.",
    ),
    click.option("-v", "--verbose", is_flag=True, help="Also list every rule, with how many subjects it saw."),
    click.option("--repo", metavar="DIR", help="A git repository, to compare with a log of governed work."),
    click.option("--evidence", metavar="DIR", help="Fetch the evidence of a harness log from here, and check it."),
    click.option("--trace", metavar="FILE", help="OTLP JSON. Each of its tool calls needs a receipt in the log."),
    click.option("--why", metavar="RULE", multiple=True, help="Show the values behind its verdict on each subject."),
    scheduler_option,
)


@click.command(cls=_ReportingCommand)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@judging_options
@class_option
@click.option("--shapes", metavar="FILE", multiple=True, help="Validate any RDF with plain SHACL. May be repeated.")
@click.option("--allow-warnings", is_flag=True, help="With --shapes, let results of sh:Warning and sh:Info pass.")
@_reporting_options
def check(**arguments: Any) -> int:
    """Judge folders, archives, mission logs, RDF or plain data.

    Plain data is JSON, YAML, TOML or CSV, under a --profile of your own.
    """
    return _judge(**arguments)


@click.command(cls=_ReportingCommand)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@judging_options
@click.option("--key", metavar="KEY.pub", help="Short for a trust file with this one releaser.")
@click.option("--head", metavar="DIGEST", help="The last link that a log must end with.")
@_reporting_options
def verify(**arguments: Any) -> int:
    """Check, and also demand signatures, frozen bytes and approvals."""
    return _judge(verify=True, **arguments)
