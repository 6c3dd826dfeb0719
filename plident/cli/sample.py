"""`plident sample`: random ballots from a mixture."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from plident.cli.common import seed_option, status, warn
from plident.cli.designs import design_from, design_options
from plident.cli.reading import parameter_options, parameters_from
from plident.errors import InputError
from plident.files import ensure_writable, write_atomically
from plident.readers.parameters.files import ParameterFile

if TYPE_CHECKING:
    from plident.model.sampling import Survey

_WORKBOOKS = (".xlsx", ".xls", ".ods")
_OTHER_FORMATS = (".json", ".blt")
_SEPARATORS = {".csv": ",", ".tsv": "\t"}


@click.command("sample")
@click.argument("file")
@click.argument("weights", required=False)
@click.option("-n", type=click.IntRange(min=1), required=True, metavar="N", help="How many voters.")
@parameter_options
@design_options
@seed_option
@click.option(
    "--output",
    metavar="F.csv|F.tsv|F.soc|F.soi",
    help="Write a table or PrefLib here, and print nothing.",
)
def command(
    file: str, weights: str | None, n: int, seed: int, output: str | None, **options: Any
) -> None:
    """Draw ballots from the mixture in FILE, as CSV that `plident fit` reads.

    FILE and WEIGHTS are as for `plident verify`. If voters answer several tasks, the CSV has a
    column for `plident fit --voter voter`.
    """
    import numpy as np

    from plident.model.point import Point
    from plident.model.sampling import draw_survey
    from plident.reporting.preflib import PREFLIB_ENDINGS

    ensure_writable([output], [file, weights, options["design"]])
    ending = Path(output or "").suffix.lower()
    if ending in _WORKBOOKS:
        raise InputError(f"{output} names a workbook. End it in .csv, which spreadsheets open.")
    if ending in _OTHER_FORMATS:
        raise InputError(f"Ballots are not written as {ending}. End {output} in .csv.")
    parameters, top = parameters_from(file, weights, options), options["top"]
    mixture = parameters.mixture
    # Of the design that FILE names, only each bloc's own lengths are part of the model.
    design = design_from(parameters if mixture.lengths else ParameterFile(mixture), options)
    mixture = mixture.under(design)
    for note in mixture.notes:
        warn(note)
    with status("Drawing ballots"):
        survey = draw_survey(Point.of(mixture), design, n, np.random.default_rng(seed), top)
        write = _preflib if ending in PREFLIB_ENDINGS else _csv
        parts = write(survey, mixture.alternatives, Path(output or ""))
        if output is not None:
            write_atomically(output, parts)
            return
    for part in parts:
        click.echo(part.encode(), nl=False)


def _preflib(survey: "Survey", names: tuple[str, ...], output: Path) -> Iterable[str]:
    from plident.reporting.preflib import Orders, as_preflib

    if lost := _lost_in_preflib(survey):
        raise InputError(f"PrefLib's format cannot say {lost}. End the output in .csv.")
    return [as_preflib(Orders.drawn(survey, names), output.name, "synthetic")]


def _csv(survey: "Survey", names: tuple[str, ...], output: Path) -> Iterable[str]:
    """CSV that reads back with the same names. Failing that, PrefLib, if the ending allows it."""
    from plident.reporting.ballots import as_csv
    from plident.reporting.preflib import Orders, as_preflib

    separator = _SEPARATORS.get(output.suffix.lower(), ",")
    if _survives_csv(survey, names, separator):
        return as_csv(survey, names, separator)
    problem = "CSV would lose or misread some alternatives"
    if _lost_in_preflib(survey):
        survey = survey.with_offers(len(names))  # these columns name even those never ranked
        if _survives_csv(survey, names, separator):
            return as_csv(survey, names, separator)
        raise InputError(f"{problem}. Give them plain, distinct names in the parameter file.")
    orders = Orders.drawn(survey, names)
    if output.suffix.lower() in _SEPARATORS:
        raise InputError(
            f"{problem}: one that was never drawn, or one with a name such as 200 or NA. "
            f"End the output in .{orders.data_type}, for PrefLib's format."
        )
    warn(f"{problem}, so the ballots are in PrefLib's format.")
    return [as_preflib(orders, output.name, "synthetic")]


def _lost_in_preflib(survey: "Survey") -> str | None:
    if survey.voters is not None:
        return "which ballots are one voter's"
    return None if survey.offered is None else "what was on offer"


def _survives_csv(survey: "Survey", names: tuple[str, ...], separator: str) -> bool:
    """Whether ballots that show every drawn alternative read back with all that were on offer."""
    import numpy as np

    from plident.model.ballots import EMPTY
    from plident.readers.ballots import ReadOptions, ballots_in
    from plident.readers.source import Source
    from plident.reporting.ballots import as_csv

    probe = survey.specimens()
    if probe.offered is not None:
        expected = {names[i] for i in np.unique(probe.offered) if i != EMPTY}
    else:
        expected = set(names)
    source = Source("the sample", "".join(as_csv(probe, names, separator)).encode())
    try:
        ballots = ballots_in(source, ReadOptions(partial="top", no_voter=True))
    except InputError:
        return False
    return set(ballots.alternatives) == expected
