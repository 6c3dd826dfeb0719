"""`plident check`."""

from typing import Any

import click

from plident.certificate.format import Certificate
from plident.certificate.limits import MAX_BYTES
from plident.certificate.parsing import convert, parse_document
from plident.checker.core import check_certificate
from plident.cli.common import status
from plident.errors import MalformedCertificate
from plident.readers.source import read_source
from plident.reporting.text import say
from plident.reporting.verdict import summary


@click.command("check")
@click.argument("certificate")
def command(certificate: str) -> None:
    """Re-prove a CERTIFICATE, with no search. "-" is standard input.

    Exit status: 0 valid, 2 malformed, 3 false.
    """
    source = read_source(certificate, MAX_BYTES)
    try:
        with status("Checking"):
            claim = _check(parse_document(source.text))
    except MalformedCertificate as error:
        raise MalformedCertificate(f"{source.name}: {error}") from None
    say(claim, lead="Valid.")


def _check(document: dict[str, Any]) -> str:
    """Check any of the three kinds of stored proof, and say what it claims."""
    match document.get("kind"):
        case "cell":
            from plident.checker.cell import check_cell

            return check_cell(document)
        case "proof":
            from plident.theorems.records import recheck

            return recheck(document)
    certificate = convert(document, Certificate)
    check_certificate(certificate)
    return summary(certificate)
