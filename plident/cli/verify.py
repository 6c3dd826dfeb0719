"""`plident verify`."""

import sys
from typing import Any

import click

from plident.api import judge
from plident.certificate.format import Verdict
from plident.cli import common
from plident.cli.answers import (
    Remembering,
    answer_options,
    new_names,
    show_doubts,
    show_in_full,
    show_screen,
    typed_command,
)
from plident.cli.designs import design_from, design_options
from plident.cli.reading import parameter_options, parameters_from
from plident.files import ensure_writable, write_atomically
from plident.model.noise import with_noise
from plident.notes import Shrunk
from plident.reporting import verdict
from plident.reporting.kinds import check_ending
from plident.reporting.labels import checked_bloc_names, renamed

_STATUS = {
    Verdict.IDENTIFIABLE: 0,
    Verdict.NOT_IDENTIFIABLE: common.DISPROVED,
    Verdict.UNDECIDED: common.UNDECIDED,
}


@click.command("verify", cls=Remembering)
@click.argument("file")
@click.argument("weights", required=False)
@parameter_options
@click.option("--noise", is_flag=True, help="The component with equal worths is a noise bloc.")
@design_options
@click.option(
    "--sample-size",
    type=click.IntRange(1, 10**12),
    metavar="N",
    help="Also give the standard errors and the near rival that N voters would leave.",
)
@common.near_rival_option
@common.time_limit_option
@common.seed_option
@answer_options
@common.json_option
@click.option("--certificate", "certificate_path", metavar="F", help="Write the certificate.")
@common.report_option
def command(
    file: str,
    weights: str | None,
    noise: bool,
    sample_size: int | None,
    near_rival: bool,
    time_limit: float,
    seed: int,
    details: bool,
    rename: tuple[str, ...],
    bloc_names: list[str] | None,
    as_json: bool,
    certificate_path: str | None,
    report: str | None,
    **options: Any,
) -> None:
    """Decide whether the mixture in FILE is identifiable.

    FILE is JSON, a table or workbook with a `weight` row or column, or PLMIX's printed output;
    "-" is standard input. WEIGHTS is a second file, for a table that has none.

    Exit status: 0 identifiable, 3 not identifiable, 4 undecided, 2 bad input.
    """
    inputs = (file, weights, options["design"])
    ensure_writable((certificate_path, report), inputs)
    check_ending(report, "report")
    parameters = parameters_from(file, weights, options)
    mixture, design = parameters.mixture, design_from(parameters, options)
    mixture = (with_noise(mixture) if noise else mixture).under(design)
    if changes := new_names(rename, mixture.alternatives):
        mixture = mixture.replace(alternatives=renamed(mixture.alternatives, changes))
    titles = checked_bloc_names(bloc_names, mixture.k)
    doubts = [note for note in mixture.notes if as_json or not isinstance(note, Shrunk)]
    show_doubts(doubts, in_full=details or as_json)

    with common.status("Verifying"):
        certificate = judge(mixture, design, sample_size, near_rival, time_limit, seed)
    if certificate_path is not None:
        write_atomically(certificate_path, certificate.to_json(), inputs)
    if report is not None:
        from plident.reporting.latex import verdict_report

        source = verdict_report(
            certificate, typed_command(), given=design, rounding=mixture.rounding, bloc_names=titles
        )
        common.save_report(report, source, inputs)
    later = certificate.notes[len(mixture.notes) :]
    if as_json:
        show_in_full([], later, titles)
        click.echo(certificate.to_json(), nl=False)
    elif details:
        show_in_full(verdict.in_full(certificate, design, mixture.rounding), later, titles)
    else:
        show_screen(verdict.answer(certificate, design, mixture.rounding, titles, doubts))
    sys.exit(_STATUS[certificate.verdict])
