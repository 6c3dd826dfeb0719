"""`plident fit`: from a ballot file to blocs, their intervals and a verdict."""

import re
from typing import TYPE_CHECKING, Any

import click
import msgspec

from plident.cli import answers, common
from plident.cli.reading import ballot_options, ballots_from
from plident.display import printable
from plident.errors import InputError
from plident.files import ensure_writable, write_atomically
from plident.reporting.kinds import FIGURES, check_ending
from plident.reporting.labels import checked_bloc_names, renamed

if TYPE_CHECKING:
    from plident.estimator import PlackettLuceMixture
    from plident.fitting.result import Result

_OUTPUTS = ("output", "certificate", "table", "memberships", "report")
_RANGE = re.compile(r"(\d{1,6})(?:(?:\.\.|-|:)(\d{1,6}))?", re.ASCII)


def _components(_context: click.Context, _option: click.Parameter, text: str) -> range | str:
    if text.strip() == "auto":
        return "auto"
    match = _RANGE.fullmatch(text.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise click.BadParameter("give a number of components such as 3, or a range such as 1..6.")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


@click.command("fit", cls=answers.Remembering)
@click.argument("file", metavar="BALLOTS")
@click.option(
    "-k",
    "sizes",
    default="auto",
    metavar="K|A..B",
    callback=_components,
    help="The number of blocs, or a range to choose from.  [default: 1, 2, ... until two in a "
    "row are no better]",
)
@click.option(
    "--criterion", type=click.Choice(["bic", "icl", "aic"]), help="What chooses k.  [default: bic]"
)
@click.option(
    "--lengths",
    type=click.Choice(["auto", "shared", "bloc"]),
    help="Whether each bloc has its own ballot lengths.  [default: auto, by BIC]",
)
@click.option("--noise", is_flag=True, help="One of the blocs ranks at random.")
@click.option(
    "--resamples",
    "n_resamples",
    type=click.IntRange(0),
    metavar="N",
    help="Resamples of the voters. With 0, the intervals assume the model.  [default: 200]",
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
@common.seed_option
@click.option(
    "--workers", "n_jobs", type=int, metavar="N", help="Processes to work in. -1 is all cores."
)
@click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
@common.near_rival_option
@common.time_limit_option
@answers.answer_options
@common.json_option
@click.option("--output", metavar="F", help="Write the fit as a parameter file, in JSON.")
@click.option("--certificate", metavar="F", help="Write the verdict's certificate.")
@click.option("--plot", metavar="F.png|F.pdf|F.svg", help="Draw the blocs.")
@click.option(
    "--figure",
    "figures",
    type=(click.Choice(FIGURES), str),
    multiple=True,
    metavar="KIND F",
    help=f"Draw another figure: {', '.join(FIGURES[1:])}. May be repeated.",
)
@click.option("--table", metavar="F.tex|F.csv", help="Write the estimates with their intervals.")
@click.option("--memberships", metavar="F.csv", help="Write each voter's chance of each bloc.")
@common.report_option
def command(file: str, sizes: range | str, details: bool, as_json: bool, **options: Any) -> None:
    """Fit a mixture to ballots, and say how far to trust it.

    BALLOTS is a file such as CSV, xlsx, PrefLib or BLT, or - for standard input.
    """
    from plident.fitting.remarks import doubts_about
    from plident.reporting import fit as words

    outputs, plot = {name: options.pop(name) for name in _OUTPUTS}, options.pop("plot")
    figures = [*[("blocs", plot)] * (plot is not None), *options.pop("figures")]
    _check_outputs(outputs, figures, file)
    rename, bloc_names = options.pop("rename"), options.pop("bloc_names")
    if bloc_names and isinstance(sizes, range) and len(sizes) == 1:
        checked_bloc_names(bloc_names, sizes[0])
    with common.status("Reading the ballots"):
        ballots = ballots_from(file, options)
    names = renamed(ballots.alternatives, answers.new_names(rename, ballots.alternatives))
    ballots = ballots.renamed(names)
    answers.show_doubts(doubts_about(ballots), in_full=details or as_json)

    limits = {name: options.pop(name) for name in ("time_limit", "near_rival")}
    with common.status("Fitting"):
        model = _estimator(sizes, **options).fit(ballots)
        model.verify(**limits)
    result = _with_bloc_names(model.result_, bloc_names)
    problems = [*_write(model, result, **outputs), *_draw(result, figures)]
    result = msgspec.structs.replace(result, warnings=(*problems, *result.warnings))
    later = [warning for warning in result.warnings if warning not in result.doubts]
    if as_json:
        answers.show_in_full([], later, result.bloc_names)
        click.echo(printable(" ".join([words.size_sentence(result), *result.reading])), err=True)
        click.echo(words.fit_file(result), nl=False)
    elif details:
        answers.show_in_full(words.in_full(result), later, result.bloc_names)
    else:
        answers.show_screen(words.answer(result))


def _estimator(
    sizes: range | str, plain: bool, no_ridge: bool, seed: int, **options: Any
) -> "PlackettLuceMixture":
    from plident.estimator import PlackettLuceMixture

    given = {name: value for name, value in options.items() if value is not None}
    given |= {"accelerate": not plain, "ridge": not no_ridge, "random_state": seed}
    return PlackettLuceMixture(sizes, **given)


def _check_outputs(outputs: dict[str, Any], figures: list[tuple[str, str]], file: str) -> None:
    ensure_writable([*outputs.values(), *(path for _, path in figures)], [file])
    for kind in ("table", "memberships", "report"):
        check_ending(outputs[kind], kind)
    for _, path in figures:
        check_ending(path, "plot")


def _with_bloc_names(result: "Result", names: list[str] | None) -> "Result":
    """If the fit has another number of blocs than there are names, it is not thrown away."""
    try:
        return msgspec.structs.replace(result, bloc_names=checked_bloc_names(names, result.k))
    except InputError as error:
        warning = f"The blocs keep their numbers. {error}"
        return msgspec.structs.replace(result, warnings=(warning, *result.warnings))


def _write(
    model: "PlackettLuceMixture",
    result: "Result",
    output: str | None,
    certificate: str | None,
    table: str | None,
    memberships: str | None,
    report: str | None,
) -> list[str]:
    """Write the files that were asked for. Returns warnings."""
    from plident.estimator import membership_columns
    from plident.reporting.estimates import Estimates
    from plident.reporting.exports import write_memberships, write_table
    from plident.reporting.fit import fit_file

    if output is not None:
        write_atomically(output, fit_file(result))
    if certificate is not None:
        write_atomically(certificate, result.proof.to_json())
    if table is not None:
        write_table(table, Estimates.of_result(result))
    if memberships is not None:
        write_memberships(memberships, membership_columns(model, None, result.bloc_names))
    if report is None:
        return []
    from plident.reporting.latex import write_report
    from plident.reporting.latex.fit import fit_report

    return write_report(report, fit_report(result, answers.typed_command()))


def _draw(result: "Result", figures: list[tuple[str, str]]) -> list[str]:
    """Returns warnings. Whether a fit has lengths of its own is known only now."""
    warnings = []
    for kind, path in figures:
        from plident.reporting.figures import figure_of, write_plot  # matplotlib is slow to import

        try:
            figure = figure_of(result, kind)
        except InputError as error:
            warnings.append(f"{path} was not written. {error}")
        else:
            warnings += write_plot(path, figure)
    return warnings
