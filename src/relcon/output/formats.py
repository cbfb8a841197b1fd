"""The formats of a report, and where each is sent."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from relcon.model.errors import OutputError, UsageError
from relcon.model.report import Report
from relcon.output import text
from relcon.output.entry import Entry
from relcon.output.escaping import printable
from relcon.output.streams import heard_or_not

# The module of each format, which has `render(entries, verbose)` and is imported only when it is used.
FORMATS = {
    "text": "text",
    "json": "json_report",
    "sarif": "sarif",
    "junit": "junit",
    "github": "github",
    "html": "page.html",
    "shacl": "shacl",
}
_ENDINGS = {
    ".sarif": "sarif",
    ".sarif.json": "sarif",
    ".json": "json",
    ".xml": "junit",
    ".html": "html",
    ".htm": "html",
    ".ttl": "shacl",
}


class Target(NamedTuple):
    format: str
    file: str | None = None  # None is standard output


def targets_of(choices: Sequence[tuple[str, str]]) -> list[Target]:
    """Pairs each ("format", name) and ("output", file), given in the order of the command line."""
    formats = [value for option, value in choices if option == "format"]
    files = [value for option, value in choices if option == "output"]
    if len(formats) == len(files):
        pairs: list[tuple[str, str]] = list(zip(formats, files, strict=True))
    else:
        pairs = []
        for (earlier, _), (option, value) in zip([("", ""), *choices], choices, strict=False):
            if option == "format":
                pairs.append((value, "-"))
            elif earlier == "format":
                pairs[-1] = (pairs[-1][0], value)
            else:
                pairs.append((next((_ENDINGS[end] for end in _ENDINGS if value.lower().endswith(end)), "text"), value))
    targets = [Target(format, None if file == "-" else file) for format, file in pairs]
    return targets if any(target.file is None for target in targets) else [*targets, Target("text")]


def refuse_shared_files(targets: Sequence[Target]) -> None:
    taken: dict[str | None, str] = {}
    for format, file in targets:
        place = file and os.path.realpath(file)
        if place in taken:
            cause = f"{taken[place]} and {format} would both go to {file or 'standard output'}"
            raise UsageError(f"{cause}; follow each --format with an --output of its own")
        taken[place] = format


def render(reports: Sequence[Report | Entry], format: str, verbose: bool = False) -> str:
    entries = [each if isinstance(each, Entry) else Entry(each) for each in reports]
    return str(import_module(f"relcon.output.{FORMATS[format]}").render(entries, verbose))


def deliver(entries: Sequence[Entry], targets: Sequence[Target], verbose: bool = False) -> int:
    """Write to every target, and give the exit status. Why a path could not be judged goes to standard error."""
    errors = text.error_lines(entries)
    status = max(entry.report.exit_status for entry in entries)
    # Files first: a reader that closes the pipe early must not cost them.
    for format, file in sorted(targets, key=lambda target: target.file is None):
        if file is None:
            with heard_or_not(BrokenPipeError):
                _print(entries, format, verbose)
            continue
        from relcon.files.writing import write_whole

        try:
            write_whole(file, [render(entries, format, verbose).encode()])
        except OutputError as error:
            errors.append(f"error: {printable(str(error))}")
            status = 2
    sys.stderr.writelines(f"{line}\n" for line in errors)
    return status


def _print(entries: Sequence[Entry], format: str, verbose: bool) -> None:
    if format == "text":
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        sys.stdout.write(text.render(entries, verbose, colour, with_errors=False))
    else:
        # These formats are UTF-8 whatever the terminal's encoding is.
        sys.stdout.flush()
        sys.stdout.buffer.write(render(entries, format, verbose).encode())
    sys.stdout.flush()
