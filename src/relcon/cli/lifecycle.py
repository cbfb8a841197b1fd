"""`relcon keygen`, `approve`, `freeze`, `publish` and `cut`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

from relcon.api import lifecycle
from relcon.api.arguments import options_of
from relcon.cli.common import at_option, format_option, judging_options, print_report, profile_option, say
from relcon.cli.passphrase import passphrase_option
from relcon.model.errors import RelconError
from relcon.model.report import Report
from relcon.output.progress import progress_bar
from relcon.output.streams import heard_or_not


def _take(step: Callable[..., Report], folder: str, format: str, **arguments: Any) -> int:
    options = None
    try:
        options = options_of(policy=arguments["policy"], trust=arguments["trust"])  # to cite these files by path
        report = step(folder, progress=progress_bar(), **arguments)
    except RelconError as error:
        if format == "text":
            raise
        report = Report(folder, folder, error)
    with heard_or_not():  # the step is taken, and the status must say so
        print_report(report, format, options)
    return report.exit_status


@click.command()
@click.argument("path", metavar="KEY")
@click.option("--algorithm", type=click.Choice(["ed25519", "ecdsa-p256"]), default="ed25519", show_default=True)
@click.option("--encrypt", is_flag=True, help="Ask for a passphrase to protect the private key.")
@click.option("--from", "source", metavar="URI", help="Write only KEY.pub, of a key in an HSM or a key service.")
@passphrase_option
@at_option
def keygen(path: str, algorithm: str, encrypt: bool, source: str | None, passphrase: Any, at: object) -> None:
    """Write a new private key KEY, and KEY.pub."""
    if source is not None:
        key_id = lifecycle.keygen(path, passphrase=passphrase, source=source)
        with heard_or_not():
            say(f"Wrote {path}.pub; key id {key_id}")
        return
    if not isinstance(passphrase, bytes):
        passphrase = (
            click.prompt("Passphrase", hide_input=True, confirmation_prompt=True, err=True) if encrypt else None
        )
    elif not passphrase:
        raise click.UsageError("the first line of the passphrase file is empty")
    key_id = lifecycle.keygen(path, algorithm=algorithm, passphrase=passphrase)
    with heard_or_not():
        say(f"Wrote {path} (keep it private, and outside every bundle) and {path}.pub; key id {key_id}")


@click.command()
@click.argument("folder", metavar="DIR")
@click.option(
    "--type",
    required=True,
    help="fidelity_review, outbound_send_authorization, visible_ui_confirmation, receiver_acceptance, "
    "disclosure_review, scope_escalation or waiver.",
)
@click.option("--role", required=True, help="The role in which you approve, as the verifier's trust file names it.")
@click.option("--key", metavar="KEY", required=True, help="Your private key, or its signer URI.")
@passphrase_option
@click.option("--artifact", metavar="ID", help="Approve this artifact alone. Default: the whole content.")
@click.option("--scope", metavar="DECISION/RELEASE", help="How far it reaches. Default: the least that is needed.")
@click.option("--expires", metavar="TIME", help="The first moment at which it no longer counts.")
@click.option("--reason", help="Why. It is published with the release.")
@click.option("--rule", metavar="NAME|CODE", help="For a waiver: the soft rule.")
@click.option("--subject", metavar="ID", help="For a waiver: the subject of the finding, if it is no artifact.")
@profile_option
@click.option("--policy", metavar="FILE", help="The verifier's policy, in place of the bundle's own.")
@at_option
def approve(**arguments: Any) -> None:
    """Sign an approval of the bytes as they are now."""
    path = lifecycle.approve(progress=progress_bar(), **arguments)
    with heard_or_not():
        say(f"Wrote {path}")


@click.command()
@click.argument("folder", metavar="DIR")
@click.option(
    "--key",
    metavar="KEY",
    required=True,
    multiple=True,
    help="A releaser's private key or signer URI. May be repeated.",
)
@passphrase_option
@click.option("--cosign", is_flag=True, help="Add your signature to the present seal, in place of replacing it.")
@judging_options
@format_option
def freeze(**arguments: Any) -> int:
    """Check a bundle, then seal it.

    The seal goes in DIR/.relcon, and only if the bundle conforms. It needs a manifest, which `relcon init` drafts.
    """
    return _take(lifecycle.freeze, **arguments)


@click.command()
@click.argument("folder", metavar="DIR")
@click.argument("destination", metavar="DEST")
@click.option("--key", metavar="KEY.pub", help="Short for a trust file with this one releaser.")
@judging_options
@format_option
def publish(**arguments: Any) -> int:
    """Verify a copy of a frozen bundle, and put it at DEST in one step.

    DEST must not exist. Say whom you trust with --trust or --key.
    """
    return _take(lifecycle.publish, **arguments)


@click.command()
@click.argument("folder", metavar="DIR")
@click.argument("out", metavar="OUT")
@click.option("--mask", is_flag=True, help="Keep text files with sensitive text, with placeholders in its place.")
@judging_options
@format_option
def cut(**arguments: Any) -> int:
    """Write the unblocked part as a new bundle, and check it."""
    return _take(lifecycle.cut, **arguments)
