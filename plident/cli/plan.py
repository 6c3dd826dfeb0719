"""`plident plan`."""

from typing import Any

import click
import msgspec

from plident.api import plan
from plident.cli.common import emit_json, json_option, status, warn
from plident.cli.reading import parameter_options, parameters_from
from plident.reporting.plan import show_plan


@click.command("plan")
@click.argument("file", required=False)
@click.argument("weights", required=False)
@click.option("--m", type=click.IntRange(min=2), metavar="M", help="The number of alternatives.")
@click.option("--k", "-k", type=click.IntRange(min=1), metavar="K", help="The number of blocs.")
@parameter_options
@json_option
def command(
    file: str | None,
    weights: str | None,
    m: int | None,
    k: int | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Say which designs would identify K blocs on M alternatives, before any data exist.

    Give --m and --k, or a guess at the mixture: FILE and WEIGHTS as for `plident verify`. A guess
    adds the voters that each design needs.
    """
    guess = None if file is None else parameters_from(file, weights, options).mixture
    for note in () if guess is None else guess.notes:
        warn(note)
    with status("Planning") as describe:
        result = plan(guess, m=m, k=k, progress=describe)
    if as_json:
        emit_json(msgspec.to_builtins(result))
    else:
        show_plan(result)
