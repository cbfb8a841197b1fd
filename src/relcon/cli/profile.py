"""`relcon profile`."""

from __future__ import annotations

import json
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from relcon.api.arguments import options_of
from relcon.api.comparing import Comparison, compare_paths
from relcon.cli.common import at_option, class_option, format_option, say, verify_option
from relcon.conformance.coverage import coverage_of, weaknesses
from relcon.conformance.drafting import new_plain_profile, new_profile
from relcon.conformance.suite import Suite, say_constraint_coverage
from relcon.conformance.vectors import vectors_folder
from relcon.files.writing import write_whole
from relcon.model.values import Instant
from relcon.profile.loading import load_profile


@click.group()
def profile() -> None:
    """Write your own profile."""


@profile.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--extends", metavar="NAME|DIR", help="The profile to build on. Default: release.")
@click.option("--from", "samples", metavar="SAMPLE", multiple=True, help="Draft shapes for plain data like this file.")
@click.option("--as", "kind", metavar="CLASS", help="What to call a record of the sample. Default: the file's name.")
@at_option
def new(folder: Path, extends: str | None, samples: tuple[str, ...], kind: str | None, at: Instant) -> None:
    """Start a profile with one rule and its two vectors or, with --from, with shapes that fit a sample."""
    if (samples and extends is not None) or (kind is not None and not samples):
        raise click.UsageError("--as goes with --from, and --extends does not")
    if samples:
        new_plain_profile(folder, list(map(Path, samples)), kind, options_of(at))
    else:
        new_profile(folder, "release" if extends is None else extends, options_of(at))
    say(f"wrote {folder}; try `relcon profile check {folder}`")


@profile.command()
@click.argument("name", metavar="DIR")
@at_option
def check(name: str, at: Instant) -> int:
    """Load a profile, run its vectors, and find rules that can never fire or that no vector tests."""
    loaded = load_profile(name)
    results = Suite(vectors_folder(loaded.folders[-1]), [loaded]).run(say)
    coverage = coverage_of(loaded, results.reports)
    problems = [f"{place}: {message}" for place, message in weaknesses(loaded, coverage)]
    for problem in problems:
        say(problem)
    say_constraint_coverage(say, loaded, results)
    if loaded.needs_shacl:
        say("note: some constraints are not compiled, so each check with this profile also runs pySHACL")
    total = len(problems) + results.failed
    say(f"{loaded.identity.id}: {len(coverage)} rule(s), {len(results.reports)} vector(s), {total} problem(s)")
    return 1 if total else 0


@profile.command()
@click.argument("old")
@click.argument("new")
@click.argument("paths", metavar="[PATH...]", nargs=-1)
@click.option("--store", "folder", metavar="DIR", help="Compare on every graph of this embedded store.")
@click.option("--endpoint", metavar="URL", help="Compare on every graph of this SPARQL server.")
@format_option
@click.option("--trust", metavar="FILE", help="The signers and pins that you trust.")
@click.option("--policy", metavar="FILE", help="Your policy, in place of each bundle's own.")
@verify_option
@class_option
@at_option
def diff(
    old: str, new: str, paths: tuple[str, ...], folder: str | None, endpoint: str | None, format: str, **choices: Any
) -> int:
    """List what newly fails, newly passes or cannot be judged when the profile NEW takes the place of OLD.

    Exits 1 if a verdict changes, and 2 if an input cannot be judged.
    """
    from relcon.output.comparisons import comparison_json, comparison_lines

    options = options_of(profile=new, **choices)
    for name in (old, new):
        load_profile(name)
    is_stored = folder is not None or endpoint is not None
    if bool(paths) == is_stored:
        raise click.UsageError("give either paths, or a store with --store or --endpoint")
    if is_stored and any(value for name, value in choices.items() if name != "at"):
        raise click.UsageError("a store holds recorded facts, which --trust, --policy, --verify and --as cannot change")
    comparisons = _in_store(old, new, folder, endpoint, options.at) if is_stored else compare_paths(old, paths, options)
    if format == "json":
        click.echo(comparison_json(comparisons).encode())
    else:
        for line in comparison_lines(comparisons, is_stored):
            say(line)
    changes = {comparison.change for comparison in comparisons}
    return 2 if "cannot be judged" in changes else int(not changes.isdisjoint(("newly fails", "newly passes")))


def _in_store(old: str, new: str, folder: str | None, endpoint: str | None, at: Instant) -> list[Comparison]:
    from relcon.cli.store import open_store, say_skipped
    from relcon.store.comparing import compare_store

    with closing(open_store(folder, endpoint)) as backend:
        return list(compare_store(backend, old, new, at, say_skipped))


@profile.command()
@click.argument("name", metavar="DIR")
@click.option("--check", "only_check", is_flag=True, help="Change nothing, and exit 1 if a file would change.")
@at_option
def fmt(name: str, only_check: bool, at: Instant) -> int:
    """Lay out the rule files of a profile. Comments are kept."""
    from relcon.profile.layout import format_profile

    changed = format_profile(name, write=not only_check)
    for path in changed:
        say(f"{'would format' if only_check else 'formatted'} {path}")
    return 1 if changed and only_check else 0


@profile.command()
@click.argument("name", metavar="DIR")
@click.option(
    "--format",
    type=click.Choice(["shacl", "json-schema"]),
    default="shacl",
    help="One standard SHACL file, or the JSON Schema of its manifest or receipts.",
)
@click.option("--output", metavar="FILE", help="Default: standard output.")
@at_option
def export(name: str, format: str, output: str | None, at: Instant) -> None:
    """Write a profile, with all that it extends, for other tools."""
    if format == "shacl":
        from relcon.rdf.shacl.export import profile_turtle

        text = profile_turtle(load_profile(name).source)
    else:
        from relcon.profile.json_schema import json_schema

        text = json.dumps(json_schema(load_profile(name).source), indent=2, ensure_ascii=False) + "\n"
    if output is None:
        click.echo(text.encode(), nl=False)
    else:
        write_whole(output, [text.encode()])
