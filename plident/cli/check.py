"""`plident check`."""

import click

from plident.api import checked_file
from plident.cli.common import status
from plident.reporting.text import say
from plident.reporting.verdict import summary


@click.command("check")
@click.argument("certificate")
def command(certificate: str) -> None:
    """Re-prove a CERTIFICATE, with no search. "-" is standard input.

    Exit status: 0 valid, 2 malformed, 3 false.
    """
    with status("Checking"):
        claim = checked_file(certificate)
    say(claim if isinstance(claim, str) else summary(claim), lead="Valid.")
