"""`plident fit`: from a ballot file to components, standard errors and a verdict."""

import json
import re
from typing import TYPE_CHECKING, Any

import click

from plident import progress
from plident.cli.common import (
    check_output_kinds,
    emit_json,
    json_option,
    near_rival_option,
    report_option,
    seed_option,
    status,
    time_limit_option,
    warn,
)
from plident.cli.reading import ballot_options, ballots_from
from plident.display import printable
from plident.files import ensure_writable, write_atomically

if TYPE_CHECKING:
    from plident.fitting.settings import Settings
    from plident.model.ballots import Ballots
    from plident.reporting.fit import Summary

_OUTPUTS = ("output", "certificate", "table", "memberships", "plot", "report")
_RANGE = re.compile(r"(\d{1,6})(?:(?:\.\.|-|:)(\d{1,6}))?", re.ASCII)


def _components(_context: click.Context, _option: click.Parameter, text: str) -> range:
    match = _RANGE.fullmatch(text.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise click.BadParameter("give a number of components such as 3, or a range such as 1..6.")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


class _Remembering(click.Command):
    """Keeps its arguments as they were typed, for the report."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = ["plident", "fit", *args]
        return super().parse_args(ctx, args)


@click.command("fit", cls=_Remembering)
@click.argument("file", metavar="BALLOTS")
@click.option(
    "-k",
    "sizes",
    required=True,
    metavar="K|A..B",
    callback=_components,
    help="The number of components, or a range to compare by BIC.",
)
@ballot_options
@click.option("--method", type=click.Choice(["emm", "gmm"]), help="[default: emm]")
@click.option(
    "--starts", "n_init", type=click.IntRange(1), metavar="N", help="Random starts.  [default: 20]"
)
@click.option(
    "--iterations",
    "max_iter",
    type=click.IntRange(1),
    metavar="N",
    help="The most iterations of one start.  [default: 5000]",
)
@click.option("--prior", type=float, metavar="C", help="EMM: a Gamma prior of shape 1 + C.")
@click.option("--plain", is_flag=True, help="EMM: exactly --iterations steps, not accelerated.")
@click.option(
    "--mm-steps", type=click.IntRange(1), metavar="N", help="Plain EMM: MM steps in each M step."
)
@click.option(
    "--moments", type=click.Choice(["auto", "paper-20", "paper-16"]), help="GMM: which moments."
)
@click.option("--two-step", is_flag=True, help="GMM: weigh moments by their inverse covariance.")
@click.option("--no-ridge", is_flag=True, help="GMM: no faint pull away from the boundary.")
@seed_option
@click.option(
    "--workers", "n_jobs", type=int, metavar="N", help="Processes for the starts. -1 is all cores."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run the starts on this Dask cluster.")
@near_rival_option
@time_limit_option
@json_option
@click.option("--output", metavar="F", help="Write the fit as a parameter file, in JSON.")
@click.option("--certificate", metavar="F", help="Write the verdict's certificate.")
@click.option("--plot", metavar="F.png|F.pdf|F.svg", help="Draw the components and the BIC curve.")
@click.option("--table", metavar="F.tex|F.csv", help="Write the estimates with their intervals.")
@click.option("--memberships", metavar="F.csv", help="Write each voter's chance of each bloc.")
@report_option
def command(file: str, sizes: range, time_limit: float, as_json: bool, **options: Any) -> None:
    """Fit a mixture to ballots, and say how far to trust it.

    BALLOTS is a PrefLib, CSV or xlsx file, or - for standard input.
    """
    from plident.reporting.fit import ballot_sentences, doubts_about, fit_document, show_fit

    outputs = {name: options.pop(name) for name in _OUTPUTS}
    _check_outputs(outputs, file)
    with status("Reading the ballots"):
        ballots = ballots_from(file, options)
    near_rival = options.pop("near_rival")
    settings = _settings(**options)
    doubts = doubts_about(ballots)
    for doubt in doubts:  # before the long work, which they may make pointless
        warn(doubt)
    summary = _summarise(ballots, sizes, settings, time_limit, near_rival)
    for warning in [*_write(summary, **outputs), *summary.warnings]:
        if warning not in doubts:
            warn(warning)
    if as_json:
        click.echo(printable(" ".join(ballot_sentences(summary.best))), err=True)
        emit_json(fit_document(summary))
    else:
        show_fit(summary)


def _settings(plain: bool, no_ridge: bool, **options: Any) -> "Settings":
    from plident.fitting.settings import Settings

    given = {name: value for name, value in options.items() if value is not None}
    return Settings(accelerate=not plain, ridge=not no_ridge, **given)


def _check_outputs(outputs: dict[str, str | None], file: str) -> None:
    from plident.reporting.exports import check_export_paths

    ensure_writable(outputs.values(), [file])
    check_export_paths(outputs["table"], outputs["memberships"])
    check_output_kinds(plot=outputs["plot"], report=outputs["report"])


def _summarise(
    ballots: "Ballots", sizes: range, settings: "Settings", limit: float, near_rival: bool
) -> "Summary":
    from plident.fitting.diagnosis import prepare
    from plident.fitting.fit import fit_range, lowest_bic
    from plident.reporting.fit import Summary

    with status("Counting the choices"):
        data = prepare(ballots, settings.prior)
    with status("Fitting") as update, progress.listening(update):
        fits = fit_range(data, sizes, settings)
    best = lowest_bic(fits)
    with status("Finding the standard errors and the verdict"):
        certificates = {
            each.k: each.judge(limit, is_chosen=each is best, near_rival=near_rival)
            for each in fits
        }
        return Summary(fits, best, best.precision, certificates)


def _write(
    summary: "Summary",
    output: str | None,
    certificate: str | None,
    table: str | None,
    memberships: str | None,
    plot: str | None,
    report: str | None,
) -> list[str]:
    """Write the files that were asked for. Returns warnings."""
    from plident.reporting.exports import write_memberships, write_table
    from plident.reporting.fit import fit_document

    warnings = []
    if output is not None:
        write_atomically(output, json.dumps(fit_document(summary), indent=2) + "\n")
    if certificate is not None:
        write_atomically(certificate, summary.certificate.to_json())
    if table is not None:
        write_table(table, summary.estimates)
    if memberships is not None:
        write_memberships(memberships, summary.best)
    if plot is not None:
        from plident.reporting.fit_plot import fit_figure, write_plot

        bics = {fit.k: fit.bic for fit in summary.fits}
        warnings += write_plot(plot, fit_figure(summary.estimates, bics))
    if report is not None:
        from plident.reporting.latex import write_report
        from plident.reporting.latex.fit import fit_report, shell_lines

        typed = shell_lines(click.get_current_context().meta["typed"])
        warnings += write_report(report, fit_report(summary, typed))
    return warnings
