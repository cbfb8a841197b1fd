"""`relcon vectors`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from relcon.api.arguments import options_of
from relcon.cli.common import at_option, class_option, profile_option, say
from relcon.conformance.drafting import new_vector
from relcon.conformance.signing import Signing
from relcon.conformance.suite import Suite
from relcon.files.structured import parse_json
from relcon.model.errors import InputError
from relcon.model.location import Location
from relcon.model.values import Instant

_EXISTING = click.Path(exists=True, path_type=Path)


@click.group()
def vectors() -> None:
    """Write, run and evaluate conformance vectors."""


@vectors.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--from", "source", type=_EXISTING, help="Copy this bundle, log, RDF or data file.")
@click.option("--base", type=_EXISTING, metavar="VECTOR", help="Start from this vector's input.")
@click.option("--end-after", metavar="ID", help="Drop the receipts that follow this one.")
@click.option("--drop", multiple=True, metavar="ID", help="Drop a receipt.")
@click.option("--insert-before", nargs=2, multiple=True, metavar="ID JSON", help="Add a receipt before another.")
@click.option("--insert-after", nargs=2, multiple=True, metavar="ID JSON", help="Add a receipt after another.")
@click.option("--insert", multiple=True, metavar="JSON", help="Add a receipt at the end.")
@click.option("--set", nargs=3, multiple=True, metavar="ID FIELD VALUE", help="Set a field to JSON, or else to text.")
@click.option("--remove", nargs=2, multiple=True, metavar="ID FIELD", help="Remove a field of a receipt.")
@click.option("--replace", nargs=3, multiple=True, metavar="FILE OLD NEW", help="Change a text that occurs once.")
@click.option("--append", nargs=2, multiple=True, metavar="FILE LINE", help="Add a line.")
@click.option("--delete", multiple=True, metavar="FILE", help="Remove a file.")
@click.option("--description", default="", help="What the vector shows.")
@click.option("--policy", metavar="FILE", help="A verifier's policy to copy in.")
@click.option("--approve", nargs=3, multiple=True, metavar="SIGNER TYPE ROLE", help="Approve it with a test key.")
@click.option("--freeze", multiple=True, metavar="SIGNER", help="Seal it with a test key, and verify it.")
@click.option("--sign", is_flag=True, help="Sign each receipt with its actor's test key, and verify the log.")
@click.option("--revoke", multiple=True, metavar="SIGNER", help="Mark a signer as revoked in the trust file.")
@click.option("--trust", metavar="FILE", help="A trust file to copy in, with its keys.")
@click.option("--verify", is_flag=True, help="Judge it with `verify`.")
@class_option
@profile_option
@at_option
def new(folder: Path, source: Path | None, base: Path | None, description: str, **given: Any) -> None:
    """Write a vector in FOLDER that expects what its input gives now.

    Edits apply in the order in which their options are listed below. FIELD is a name, or a JSON Pointer such as
    /evidence/confidence. FILE is relative to the bundle, or is the vector's one file, such as log.jsonl or input.yaml.
    Signing comes after the edits. A vector in a profile's `vectors` folder uses that profile. One with a
    --base is judged at the base's time, unless you give --at.
    """
    edits = list(_take_edits(given))
    signing = Signing(*(given.pop(name) for name in ("approve", "freeze", "revoke", "sign")))
    read_as = given.pop("read_as")  # its profile may be the one that the vector lies in
    options = options_of(**given)._replace(read_as=read_as)
    is_timed = click.get_current_context().get_parameter_source("at") is not click.core.ParameterSource.DEFAULT
    report = new_vector(folder, options, source, base, edits, description, signing, is_timed)
    say(f"wrote {folder}; check that this is what you meant it to expect:")
    for finding in report.findings:
        say(f"  {finding.code} on {finding.subject}: {finding.message}")
    say(f"  it {'conforms' if report.conforms else 'does not conform'}")


def _take_edits(given: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if (last := given.pop("end_after")) is not None:
        yield {"end_after": last}
    yield from ({"drop": receipt} for receipt in given.pop("drop"))
    for side in ("before", "after"):
        yield from ({"insert": _json(text), side: other} for other, text in given.pop(f"insert_{side}"))
    yield from ({"insert": _json(text)} for text in given.pop("insert"))
    yield from ({"receipt": receipt, "set": {field: _value(text)}} for receipt, field, text in given.pop("set"))
    yield from ({"receipt": receipt, "remove": [field]} for receipt, field in given.pop("remove"))
    yield from ({"path": path, "replace": old, "with": new} for path, old, new in given.pop("replace"))
    yield from ({"path": path, "append": line + "\n"} for path, line in given.pop("append"))
    yield from ({"path": path, "delete": True} for path in given.pop("delete"))


def _json(text: str) -> Any:
    return parse_json(text.encode(), Location(text))


def _value(text: str) -> Any:
    try:
        return _json(text)
    except InputError:
        if text.startswith(("{", "[", '"')):  # JSON was meant
            raise
        return text


@vectors.command()
@click.argument("target", metavar="[PROFILE|FOLDER]", required=False)
@click.option("--validator", type=click.Choice(["native", "shacl", "both"]), default="native")
@click.option("--coverage", is_flag=True, help="List every rule and constraint, not only those that lack a vector.")
@click.option(
    "--mutate", is_flag=True, help="Change each rule and constraint in turn, and list what no vector notices."
)
@click.option("--rules-only", is_flag=True, help="With --mutate, leave the shapes alone.")
@click.option("--command", metavar="COMMAND", help="Run another validator that takes the arguments of `relcon`.")
@at_option
def run(
    target: str | None, validator: str, coverage: bool, mutate: bool, rules_only: bool, command: str | None, at: Instant
) -> int:
    """Run a folder of vectors, those of a profile, or all built-in ones. Each is judged at its own time."""
    if command is not None and (mutate or validator != "native"):
        raise click.UsageError("--command takes the place of our validators, so --mutate and --validator do not apply")
    suite = Suite.at(target)
    results = suite.run(say, validator, command)
    suite.say_coverage(say, results, coverage)
    survivors = suite.mutate(say, results, not rules_only) if mutate and not results.failed else 0
    if not results.reports:
        say(f"there is no vector in {suite.folder}")
    say(f"{len(results.reports) - results.failed} passed, {results.failed} failed")
    return 1 if results.failed or survivors or not results.reports else 0


@vectors.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path), required=False)
@click.option("--format", type=click.Choice(["text", "json"]), default="text", help="JSON names each escape.")
@profile_option
@at_option
def evaluate(folder: Path | None, format: str, profile: str | None, at: Instant) -> None:
    """Compare the release profile with baselines and ablations, on a folder of incidents or the built-in ones."""
    from relcon.conformance.evaluation import experiment, incidents

    found = incidents.find_incidents(folder or incidents.BUILT_IN_INCIDENTS)
    results = list(experiment.evaluate(found, options_of(at, profile)))
    if format == "json":
        click.echo(json.dumps([result.to_json() for result in results], indent=2))
    else:
        click.echo("\n".join(experiment.table(results)))
