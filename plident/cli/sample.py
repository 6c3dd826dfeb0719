"""`plident sample`: random ballots from a mixture."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from plident.cli.common import seed_option, status, warn
from plident.errors import InputError
from plident.files import ensure_writable, write_atomically

if TYPE_CHECKING:
    from plident.model.ballots import Integers

_PREFLIB = (".soc", ".soi", ".toc", ".toi")


@click.command("sample")
@click.argument("file")
@click.argument("weights", required=False)
@click.option(
    "-n", type=click.IntRange(min=1), required=True, metavar="N", help="How many ballots."
)
@click.option(
    "--top", type=click.IntRange(min=1), metavar="T", help="Keep only the first T places."
)
@click.option("--log", is_flag=True, help="The worths are logarithms.")
@seed_option
@click.option(
    "--output", metavar="F.csv|F.soc|F.soi", help="Write CSV or PrefLib here, and print nothing."
)
def command(
    file: str,
    weights: str | None,
    n: int,
    top: int | None,
    log: bool,
    seed: int,
    output: str | None,
) -> None:
    """Draw ballots from the mixture in FILE, as CSV that `plident fit` reads.

    FILE and WEIGHTS are as for `plident verify`.
    """
    import numpy as np

    from plident.model.sampling import Point, draw
    from plident.readers.parameters import read_parameters

    ensure_writable([output], [file, weights])
    suffix = Path(output or "").suffix.lower()
    if suffix in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{output} names a workbook. End it in .csv, which spreadsheets open.")
    mixture = read_parameters(file, weights, log=log)[0]
    for note in mixture.notes:
        warn(note)
    with status("Drawing ballots"):
        orders = draw(Point.of(mixture), n, np.random.default_rng(seed), top)[0]
        text = _text(orders, mixture.alternatives, wants_preflib=suffix in _PREFLIB)
    if output is None:
        click.echo(text.encode(), nl=False)
    else:
        write_atomically(output, text)


def _text(orders: "Integers", names: tuple[str, ...], wants_preflib: bool) -> str:
    from plident.reporting.ballots import as_csv, as_preflib

    if wants_preflib:
        return as_preflib(orders, names)
    if _survive_csv(orders, names):
        return as_csv(orders, names)
    warn("CSV would lose or misread some alternatives, so the ballots are in PrefLib's format.")
    return as_preflib(orders, names)


def _survive_csv(orders: "Integers", names: tuple[str, ...]) -> bool:
    """Whether ballots that show every drawn alternative read back with all the names."""
    import numpy as np

    from plident.readers.ballots import parse_ballots
    from plident.readers.source import Source
    from plident.reporting.ballots import as_csv

    rows = np.unique(orders, return_index=True)[1] // orders.shape[1]
    probe = Source("the sample", as_csv(orders[rows], names).encode())
    try:
        return set(parse_ballots(probe, None, "top", None).alternatives) == set(names)
    except InputError:
        return False
