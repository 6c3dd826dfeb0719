"""`plident explore hunt`."""

from typing import Any

import click

from plident.cli.common import emit_json, json_option, progress, seed_option
from plident.cli.explore.runs import (
    journal_option,
    journal_path,
    resumable,
    scheduler_option,
    top_option,
    workers_option,
)
from plident.exploration import hunt, run_hunt
from plident.reporting.explore import hunt_document, show_hunt


@click.command("hunt")
@click.option("--m", type=click.IntRange(2, hunt.MAX_M), required=True, help="Alternatives.")
@click.option("--k", type=click.IntRange(1, hunt.MAX_K), required=True, help="Components.")
@top_option
@click.option(
    "--rounds",
    type=click.IntRange(1, hunt.MAX_ROUNDS),
    default=20,
    show_default=True,
    metavar="N",
    help="Trials of each strategy.",
)
@seed_option
@json_option
@journal_option
@workers_option
@scheduler_option
def command(m: int, k: int, as_json: bool, journal: str | None, **options: Any) -> None:
    """Search for 2k components whose distributions are dependent.

    Tries small grids, lines, tie patterns, permuted vectors and a numerical descent. Every
    hit is confirmed exactly, and the hits are grouped into families.
    """
    name = f"hunt-m{m}-k{k}"
    path = journal_path(name, journal)
    trials = hunt.trials(m, k, options["top"], options["seed"], options["rounds"])
    with resumable(path, trials, keep=bool(journal)), progress(name, len(trials)) as advance:
        found = run_hunt(m, k, journal=path, progress=lambda _text: advance(), **options)
    if as_json:
        emit_json(hunt_document(found))
    else:
        show_hunt(found)
