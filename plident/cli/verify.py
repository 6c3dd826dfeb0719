"""`plident verify`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from plident.api import judge
from plident.certificate.format import Certificate, Verdict
from plident.cli import common
from plident.cli.designs import design_from, design_options
from plident.cli.reading import parameter_options, parameters_from
from plident.files import ensure_writable, write_atomically
from plident.model.mixture import Mixture
from plident.model.noise import with_noise
from plident.notes import Shrunk
from plident.reporting.verdict import show_verdict

if TYPE_CHECKING:
    from plident.fitting.precision import Precision

_STATUS = {
    Verdict.IDENTIFIABLE: 0,
    Verdict.NOT_IDENTIFIABLE: common.DISPROVED,
    Verdict.UNDECIDED: common.UNDECIDED,
}


@click.command("verify")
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
    common.check_output_kinds(report=report)
    parameters = parameters_from(file, weights, options)
    mixture, design = parameters.mixture, design_from(parameters, options)
    mixture = (with_noise(mixture) if noise else mixture).under(design)
    for note in mixture.notes:
        if as_json or not isinstance(note, Shrunk):  # that one opens the answer
            common.warn(note)

    with common.status("Verifying") as describe:
        certificate, precision = judge(
            mixture, design, sample_size, near_rival, time_limit, seed, describe
        )
    if certificate_path is not None:
        write_atomically(certificate_path, certificate.to_json(), inputs)
    if report is not None:
        from plident.reporting.latex import verdict_report

        source = verdict_report(certificate, given=design, rounding=mixture.rounding)
        common.save_report(report, source, inputs)
    for note in certificate.notes[len(mixture.notes) :]:
        common.warn(note)
    if as_json:
        click.echo(certificate.to_json(), nl=False)
    else:
        show_verdict(certificate, design, mixture.rounding)
        _show_precision(certificate, mixture, precision)
    sys.exit(_STATUS[certificate.verdict])


def _show_precision(
    certificate: Certificate, mixture: Mixture, precision: "Precision | None"
) -> None:
    if precision is not None:
        from plident.reporting.estimates import Estimates
        from plident.reporting.precision import show_estimates

        show_estimates(Estimates.of_mixture(mixture, precision, certificate.near_rival))
