"""`relcon store load`, `query`, `check` and `verify`."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any

import click

from relcon.api.arguments import options_of
from relcon.cli.common import (
    all_of,
    at_option,
    judging_options,
    profile_option,
    say,
    scheduler_option,
    verify_option,
    warn,
)
from relcon.cli.passphrase import passphrase_option
from relcon.model.errors import UsageError
from relcon.model.values import Instant
from relcon.output.escaping import printable

if TYPE_CHECKING:
    from relcon.store.backend import Backend, Table
    from relcon.store.history import Load


@click.group()
def store() -> None:
    """Keep releases and missions in a triple store.

    A server's credentials come from RELCON_STORE_USER and RELCON_STORE_PASSWORD, RELCON_STORE_TOKEN, or the URL.
    """


_store_options = all_of(
    click.option("--store", "folder", metavar="DIR", help="The folder of an embedded store."),
    click.option("--endpoint", metavar="URL", help="A SPARQL 1.1 server."),
)


def open_store(
    folder: str | None, endpoint: str | None, updates: str | None = None, *, writable: bool = False
) -> Backend:
    if folder and not endpoint and not updates:
        from relcon.store.embedded import in_folder

        return in_folder(folder, writable=writable)
    if endpoint and not folder:
        from relcon.store.endpoint import Endpoint

        credentials = {part: os.environ.get(f"RELCON_STORE_{part.upper()}") for part in ("user", "password", "token")}
        return Endpoint(endpoint, updates, **credentials)
    raise UsageError("give either --store DIR or --endpoint URL")


def say_skipped(stored: Load) -> None:
    warn(f"skipped {stored.subject}, which is of the profile `{stored.profile}`")


@store.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@_store_options
@click.option("--update-endpoint", "updates", metavar="URL", help="Where the server takes updates, if elsewhere.")
@verify_option
@scheduler_option
@click.option("--key", "keys", metavar="KEY", multiple=True, help="A private key with which to sign each verdict.")
@passphrase_option
@judging_options
def load(
    paths: tuple[str, ...],
    folder: str | None,
    endpoint: str | None,
    updates: str | None,
    scheduler: str | None,
    keys: tuple[str, ...],
    passphrase: Any,
    **choices: Any,
) -> int:
    """Judge each input, and add its graph and verdict. Exits 0 whatever the verdicts, and 2 if one did not load."""
    from relcon.api.exporting import signing_keys
    from relcon.output.progress import with_progress
    from relcon.store.copies import CHANGED
    from relcon.store.loading import load_paths

    options = options_of(**choices)
    if folder:
        from relcon.api.destinations import refuse_inputs

        refuse_inputs(os.path.join(folder, "CURRENT"), paths, options)
    signers = signing_keys(keys, passphrase, paths)
    if signers and options.trust:  # the inputs are judged in other processes, and the store is not yet made
        from relcon.proofs.vouching import refuse_strangers
        from relcon.trust.trust_file import load_trust

        refuse_strangers(load_trust(options.trust, options), [key.public.id for key in signers], options.at)
    counts = dict.fromkeys(("loaded", "unchanged", "failed"), 0)
    with closing(open_store(folder, endpoint, updates, writable=True)) as backend:
        results = list(with_progress(load_paths(backend, paths, options, scheduler, signers), len(paths)))
    for path, outcome, added, error, rivals, standing in results:
        if outcome == "altered":
            warn(f"warning: {path}: {CHANGED}, so `relcon store check` will refuse it")
            outcome = "loaded"
        counts[outcome] += 1
        if added is None:
            warn(f"error: {path} was not loaded: {str(error).removeprefix(f'{path}: ')}")
            continue
        verdict = "conforms" if added.conforms else "does not conform"
        say(f"{outcome} {added.subject} ({verdict}) as {added.graph}, from {path}")
        if standing and standing.conforms != added.conforms:
            earlier = "conforms" if standing.conforms else "does not conform"
            warn(f"note: load {standing.number} of {added.subject} checked more, and its verdict stands: {earlier}")
        if rivals:
            version = added.version or "with no version"
            warn(f"warning: the store holds other content as {added.subject} {version}: {', '.join(rivals)}")
    if len(paths) > 1:
        say(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
    return 2 if counts["failed"] else 0


class _QueryCommand(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from relcon.store.questions import questions

        with formatter.section("Questions"):
            formatter.write_dl(
                [
                    (
                        " ".join([name, *(f"{p}=" if p in each.needs else f"[{p}=]" for p in each.parameters)]),
                        each.summary,
                    )
                    for name, each in questions().items()
                ]
            )


@store.command(cls=_QueryCommand)
@click.argument("query")
@click.argument("pairs", metavar="[NAME=VALUE]...", nargs=-1)
@_store_options
@click.option("--format", type=click.Choice(["text", "json", "csv"]), default="text")
@at_option
def query(
    query: str, pairs: tuple[str, ...], folder: str | None, endpoint: str | None, format: str, at: Instant
) -> int:
    """Answer a named question, or SPARQL.

    Give SPARQL as text, as a .rq or .sparql file, or as - for standard input.
    """
    from relcon.store import tables
    from relcon.store.asking import ask, questions

    for pair in pairs:
        if "=" not in pair:
            raise UsageError(f"write a parameter as NAME=VALUE, not `{pair}`; `--help` lists each question's names")
    arguments = {name: value for name, _, value in (pair.partition("=") for pair in pairs)}
    if len(arguments) != len(pairs):
        raise UsageError("a parameter is given twice")
    if query == "-" or query.endswith((".rq", ".sparql")):
        from relcon.files.text import decode

        with click.open_file(query, "rb") as file:
            query = decode(file.read(), query)
    with closing(open_store(folder, endpoint)) as backend:
        table = ask(backend, query, arguments, at, lambda caveat: warn(f"note: {caveat}"))
    if format == "text":
        cells = tables.cells(_short_columns_first(table) if query in questions() else table)
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        click.echo("".join(_fitted(cells, width)), nl=False)
    else:
        click.echo((tables.as_json if format == "json" else tables.as_csv)(table).encode(), nl=False)
    return 0


def _short_columns_first(table: Table) -> Table:
    """Names of graphs and digests are wide, and would push what a reader looks for off the screen."""
    wide = ("graph", "digest", "content", "through", "trust")
    return table._replace(columns=sorted(table.columns, key=lambda column: column.endswith(wide)))


def _fitted(cells: list[list[str]], width: int | None) -> list[str]:
    """A table that the terminal would wrap becomes a block for each row, with a line for each filled cell."""
    lines, (columns, *rows) = list(_aligned(cells)), cells
    if width is None or not rows or all(len(line.rstrip()) <= width for line in lines):
        return lines
    blocks = ([[name, cell] for name, cell in zip(columns, row, strict=True) if cell] for row in rows)
    return [line for block in blocks for line in (*_aligned(block), "\n")][:-1]


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip() + "\n"


@store.command()
@_store_options
@profile_option
@click.option("--format", type=click.Choice(["text", "json", "junit"]), default="text")
@at_option
def check(folder: str | None, endpoint: str | None, format: str, **choices: Any) -> int:
    """Run a profile's rules on every stored release and log.

    By default that is the profile that each was loaded under.
    """
    from relcon.output.entry import Entry
    from relcon.output.formats import Target, deliver
    from relcon.store.checking import check_store

    with closing(open_store(folder, endpoint)) as backend:
        entries = [Entry(report) for report in check_store(backend, options_of(**choices), say_skipped)]
    return deliver(entries, [Target(format)])


@store.command()
@_store_options
@click.option("--trust", metavar="FILE", required=True, help="The signers and pins that you trust.")
@profile_option
@click.option("--format", type=click.Choice(["text", "json", "junit"]), default="text")
@at_option
def verify(folder: str | None, endpoint: str | None, format: str, **choices: Any) -> int:
    """Verify every stored release and log by the signatures that it carries, and that no load was edited."""
    from relcon.output.entry import Entry
    from relcon.output.formats import Target, deliver
    from relcon.store.verifying import verify_store

    options = options_of(verify=True, **choices)
    with closing(open_store(folder, endpoint)) as backend:
        entries = [Entry(report, options) for report in verify_store(backend, options, warn)]
    return deliver(entries, [Target(format)])
