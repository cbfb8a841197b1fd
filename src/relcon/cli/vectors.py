"""`relcon vectors`."""

from __future__ import annotations

from pathlib import Path

import click

from relcon.conformance.vectors import BUILT_IN_VECTORS, differences, find_vectors, run_vector


@click.group()
def vectors() -> None:
    """Write and run conformance vectors."""


@vectors.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path), default=BUILT_IN_VECTORS)
@click.option("--validator", type=click.Choice(["native", "shacl", "both"]), default="native")
def run(folder: Path, validator: str) -> int:
    """Run a folder of vectors."""
    found, failed = find_vectors(folder), 0
    for vector in found:
        if lines := differences(vector, run_vector(vector, validator).to_json()):
            failed += 1
            click.echo("\n  ".join([vector.name, *lines]))
    click.echo(f"{len(found) - failed} passed, {failed} failed")
    return 1 if failed or not found else 0
