"""`plident ballots`: how a file of ballots is read."""

from pathlib import Path
from typing import Any

import click

from plident.cli.common import emit_json, json_option, status, warn
from plident.cli.reading import ballot_options, ballots_from
from plident.errors import InputError
from plident.files import ensure_writable, write_atomically


@click.command("ballots")
@click.argument("file")
@ballot_options
@json_option
@click.option("--output", metavar="F.soc|F.soi|F.toc|F.toi", help="Convert the ballots to PrefLib.")
def command(file: str, as_json: bool, output: str | None, **options: Any) -> None:
    """Show how the ballots in FILE are read, before you fit them.

    FILE is a table, a workbook, or in the format of PrefLib, BLT or ABIF. "-" is standard input.
    """
    from plident.reporting.preflib import PREFLIB_ENDINGS, Orders, as_preflib
    from plident.reporting.reading import reading_document, show_reading

    ensure_writable([output], [file])
    path = Path(output or "")
    if path.suffix.lower() not in ("", *PREFLIB_ENDINGS):
        raise InputError(
            f"{output} will be in PrefLib's format. End it in .soc, .soi, .toc or .toi."
        )
    with status("Reading ballots"):
        ballots = ballots_from(file, options)
        document = reading_document(ballots)
    if output is not None:
        orders, origin = Orders.read(ballots), "original"
        if (path.suffix.lower(), ballots.partial, orders.data_type[-1]) == (".toc", "top", "i"):
            orders, origin = orders.completed(), "imbued"
        write_atomically(output, as_preflib(orders, path.name, origin))
        if path.suffix.lower() != f".{orders.data_type}":
            document["warnings"].append(f"PrefLib would end this file in .{orders.data_type}.")
        if ballots.weights is not None or ballots.covariates:
            document["warnings"].append(f"{output} cannot hold survey weights or covariates.")
        if ballots.most_answers > 1:
            document["warnings"].append(f"{output} cannot say which ballots are one voter's.")
    if as_json:
        emit_json(document)
    else:
        show_reading(document)
    for warning in document["warnings"]:
        warn(warning)
