"""Reports as one HTML page that needs no network and runs no script."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from relcon.model.version import VERSION
from relcon.output import wording
from relcon.output.entry import Entry
from relcon.output.escaping import printable
from relcon.output.excerpt import excerpt_of
from relcon.output.groups import IN_FULL, grouped
from relcon.output.page.drawing import clipped
from relcon.output.page.layout import BOX_HEIGHT, BOX_WIDTH
from relcon.output.page.pictures import draw

_MOST_SECTIONS = 50


def render(entries: Sequence[Entry], verbose: bool = False) -> str:
    """In a long run, only the first paths with something to report get a section. All get a row in the overview."""
    worst_first = sorted(entries, key=lambda entry: (-entry.report.exit_status, not entry.report.findings))
    is_short = len(entries) <= _MOST_SECTIONS
    told = [entry for entry in worst_first if is_short or entry.report.findings or not entry.report.conforms]
    del told[_MOST_SECTIONS:]
    return (
        _environment()
        .get_template("page.html")
        .render(
            entries=worst_first,
            reports=[entry.report for entry in entries],
            sections=[(entry, entry.drawing or draw(entry.report)) for entry in told],
            status=worst_first[0].report.exit_status,
            lists_every_rule=verbose or len(entries) <= IN_FULL,
        )
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(os.path.join(os.path.dirname(__file__), "templates")),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(clipped=clipped, thousands="{:,}".format)
    environment.globals.update(
        wording=wording,
        grouped=grouped,
        excerpt_of=excerpt_of,
        IN_FULL=IN_FULL,
        BOX_WIDTH=BOX_WIDTH,
        BOX_HEIGHT=BOX_HEIGHT,
        VERSION=VERSION,
    )
    return environment


def _visible(value: Any) -> Any:
    """Markup that a macro made is a subclass of str, and keeps its line breaks."""
    return value if hasattr(value, "__html__") else printable(str(value))
