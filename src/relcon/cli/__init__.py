"""The `relcon` program: it sets up the process, runs one command, and turns any error into an exit status."""

from __future__ import annotations

import atexit
import gc
import os
import sys
import warnings
from contextlib import suppress

TYPE_CHECKING = False  # see the imports in `run`
if TYPE_CHECKING:
    from typing import NoReturn

# These keep their one graph until the process ends. `check` and `verify` do so only when given one path.
_HOLD_ONE_GRAPH = ("init", "approve", "freeze", "publish", "cut", "export")


def main() -> NoReturn:
    """The installed command. It ends as Python does, but frees no module, which is a tenth of a short run."""
    status = run()
    import threading

    if threading.active_count() == 1:
        atexit._run_exitfuncs()
        with suppress(OSError, ValueError):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status)
    sys.exit(status)


def run() -> int:
    """Runs the command in `sys.argv`, and gives its exit status."""
    # Almost all that a run allocates stays alive until its end, so collecting early only costs time.
    gc.set_threshold(200_000)
    if sys.argv[1:2] and sys.argv[1] in _HOLD_ONE_GRAPH:
        gc.disable()
    if not sys.warnoptions:
        warnings.simplefilter("ignore")  # what a library warns of in an input, relcon reports as a finding
    if sys.stdout is None or sys.stderr is None:  # closed by the caller, as with `>&-`
        nowhere = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
        sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    # Only now, or the collector would walk these modules as they load.
    import click

    from relcon.cli.commands import relcon
    from relcon.model.errors import RelconError
    from relcon.parallel import use_processes

    try:
        with use_processes():
            status = relcon.main(prog_name="relcon", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        status = 2
    except click.Abort:
        status = 130
    except Exception as error:
        from relcon.output.escaping import printable

        if os.environ.get("RELCON_DEBUG"):
            raise
        is_expected = isinstance(error, RelconError | OSError | MemoryError)
        text = str(error) or "out of memory" if is_expected else f"internal fault, nothing was judged: {error!r}"
        click.echo(f"error: {printable(text)}", err=True)
        status = 2
    finally:
        # Spares the interpreter a last walk over a large graph.
        gc.freeze()
    return status if isinstance(status, int) else 0
