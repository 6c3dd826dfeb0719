"""`plident plan`."""

from typing import Any

import click
import msgspec
from msgspec.structs import replace

from plident.api import plan
from plident.cli.common import emit_json, json_option, status, warn
from plident.cli.designs import design_from, design_options
from plident.cli.reading import parameter_options, parameters_from
from plident.errors import InputError
from plident.fitting.planning import MARGIN
from plident.reporting.page import show
from plident.reporting.plan import blocks


@click.command("plan")
@click.argument("file", required=False)
@click.argument("weights", required=False)
@click.option("--m", type=click.IntRange(min=2), metavar="M", help="The number of alternatives.")
@click.option("--k", "-k", type=click.IntRange(min=1), metavar="K", help="The number of blocs.")
@parameter_options
@design_options
@click.option(
    "--margin",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=MARGIN,
    show_default=True,
    metavar="E",
    help="How closely to know each weight and worth.",
)
@json_option
def command(
    file: str | None,
    weights: str | None,
    m: int | None,
    k: int | None,
    margin: float,
    as_json: bool,
    **options: Any,
) -> None:
    """Say which designs would identify K blocs on M alternatives, before any data exist.

    Give --m and --k, or a guess at the mixture: FILE and WEIGHTS as for `plident verify`. A guess
    adds the voters that each design needs. With --design, or --top, --offer and --repeats, it
    judges that design alone.
    """
    guess, asked = None, None
    is_asked = any(options[name] for name in ("design", "top", "offer", "repeats", "best_worst"))
    if file is not None:
        parameters = parameters_from(file, weights, options)
        guess = parameters.mixture
        asked = design_from(parameters, options) if is_asked or guess.lengths else None
        for note in guess.notes if asked is None else guess.under(asked).notes:
            warn(note)
    elif is_asked:
        raise InputError("Judging one design needs a guess at the mixture. Give its file first.")
    with status("Planning"):  # a fit with lengths of its own gets its ballots, and then the usual
        result = plan(guess, m=m, k=k, design=asked, margin=margin)
        if asked is not None and not is_asked:
            usual = plan(guess, margin=margin)
            result = replace(usual, designs=(*result.designs, *usual.designs))
    if as_json:
        emit_json(msgspec.to_builtins(result))
    else:
        show(blocks(result))
