"""The options that say how to read a file, shared by the commands that take one."""

import csv
import re
from collections.abc import Callable, Reversible
from typing import TYPE_CHECKING, Any, TypeVar

import click

from plident.errors import InputError

if TYPE_CHECKING:
    from plident.model.ballots import Ballots
    from plident.readers.parameters.files import ParameterFile

Command = TypeVar("Command", bound=Callable[..., Any])
Options = dict[str, Any]  # a command's keywords, from which each reader takes its own


def _column(flag: str, text: str) -> Any:
    return click.option(flag, metavar="COLUMN", help=text)


_ENCODING = click.option("--encoding", metavar="NAME", help="Of text files, such as cp1251.")
_BALLOT_OPTIONS = {
    "rows": click.option(
        "--rows",
        type=click.Choice(["ordering", "ranking"]),
        help="Whether a row of numbers lists alternatives, best first, or gives each one's place.",
    ),
    "best": click.option(
        "--best",
        type=click.Choice(["first", "last"]),
        help="Whether rank 1 or the first place is best, or the largest number or the last place.",
    ),
    "partial": click.option(
        "--partial",
        type=click.Choice(["top", "subset"]),
        help="Whether what a ballot leaves out is worse, or was not on offer.  "
        "[default: top, unless the table says what was on offer]",
    ),
    "voter": _column("--voter", "Rows with one value here are one voter's."),
    "no_voter": click.option(
        "--no-voter", is_flag=True, help="Ids that repeat are not one voter's."
    ),
    "count": _column("--count", "How many voters cast each row."),
    "survey_weights": click.option(
        "--weights", "survey_weights", metavar="COLUMN", help="Survey weights, of any scale."
    ),
    "covariates": click.option(
        "--covariate",
        "covariates",
        multiple=True,
        metavar="COLUMN",
        help="What may predict a voter's bloc. May be repeated.",
    ),
    "task": click.option(
        "--task",
        multiple=True,
        metavar="COLUMN",
        help="In long form, what tells a voter's ballots apart. May be repeated.",
    ),
    "item": _column("--item", "In long form, the alternative of each row."),
    "rank": _column("--rank", "In long form, its rank or score."),
    "chosen": _column("--chosen", "What flags, names or points to the best of an offer."),
    "worst": _column("--worst", "Likewise, the worst."),
    "columns": click.option(
        "--columns",
        metavar="A,B,C",
        help="The columns that hold the ballots, with places best first.",
    ),
    "ignore": click.option(
        "--ignore", multiple=True, metavar="COLUMN", help="Leave this column out. May be repeated."
    ),
    "question": click.option(
        "--question", metavar="TEXT", help="The question to read, where the titles name several."
    ),
    "sheet": click.option("--sheet", metavar="NAME", help="The sheet of a workbook of ballots."),
    "alternatives": click.option(
        "--alternatives", metavar="M|A,B,C", help="How many there are, or their names."
    ),
    "pool": click.option(
        "--pool",
        type=click.IntRange(1),
        metavar="N",
        help="Count the names that are on fewer than N ballots as one alternative.",
    ),
    "drop": click.option(
        "--drop", multiple=True, metavar="A,B", help="Strike these alternatives out."
    ),
}
_PARAMETER_OPTIONS = {
    "log": click.option("--log", is_flag=True, help="The worths are logarithms."),
    "reference": click.option(
        "--reference", metavar="NAME", help="With --log, the alternative left out because it is 0."
    ),
    "no_reference": click.option("--no-reference", is_flag=True, help="None was left out."),
    "omit": click.option(
        "--omit", multiple=True, metavar="LABEL", help="Leave out this row or column of FILE."
    ),
    "keep": click.option(
        "--keep",
        multiple=True,
        metavar="LABEL",
        help="This row or column of FILE is an alternative or a component.",
    ),
    "weight_label": click.option(
        "--weight-label", metavar="LABEL", help="This row or column of FILE holds the weights."
    ),
    "parameter_sheet": click.option(
        "--parameter-sheet", metavar="NAME", help="The sheet, if FILE is a workbook."
    ),
}


def encoding_option(command: Command) -> Command:
    """Add --encoding, once: a command may read both parameters and ballots."""
    added = getattr(command, "__click_params__", ())
    return command if any(option.name == "encoding" for option in added) else _ENCODING(command)


def ballot_options(command: Command) -> Command:
    """Add the options that `ballots_from` takes."""
    return with_options(_BALLOT_OPTIONS.values(), encoding_option(command))


def parameter_options(command: Command) -> Command:
    """Add the options that `parameters_from` takes."""
    return with_options(_PARAMETER_OPTIONS.values(), encoding_option(command))


def ballots_from(file: str, options: Options, **more: Any) -> "Ballots":
    """Read ballots, and remove the options for that from `options`."""
    from plident.readers.ballots import read_ballots

    own = {name: options.pop(name) for name in _BALLOT_OPTIONS}
    alternatives, pool, drop = own.pop("alternatives"), own.pop("pool"), own.pop("drop")
    given: list[str] | int | None = None
    if alternatives is not None:
        is_count = re.fullmatch(r"[0-9]{1,9}", alternatives)
        given = int(alternatives) if is_count else listed_names(alternatives)
    if own["columns"] is not None:
        own["columns"] = listed_names(own["columns"])
    _apply_no(own, "voter")
    own["weights"], own["encoding"] = own.pop("survey_weights"), options.pop("encoding", None)
    ballots = read_ballots(file, alternatives=given, **own, **more)
    if pool is not None:
        ballots = ballots.pooled(pool)
    lists = ([text] if text in ballots.alternatives else listed_names(text) for text in drop)
    return ballots.without(*(name for names in lists for name in names))


def parameters_from(file: str, weights: str | None, options: Options) -> "ParameterFile":
    """Read a mixture, and remove the options for that from `options`."""
    from plident.readers.parameters import read_parameters

    own = {name: options.pop(name) for name in _PARAMETER_OPTIONS}
    if options.get("sheet") is not None and options.get("design") is None:
        raise click.UsageError("--sheet is for the ballots of --design. Give --parameter-sheet.")
    _apply_no(own, "reference")
    # The ballots of --design need the encoding too.
    own["encoding"] = options["encoding"] if options.get("design") else options.pop("encoding")
    return read_parameters(file, weights, sheet=own.pop("parameter_sheet"), **own)


def _apply_no(options: Options, name: str) -> None:
    """In Python, --no-voter is voter=False."""
    if options.pop(f"no_{name}"):
        if options[name] is not None:
            raise click.UsageError(f"Give --{name} or --no-{name}, and not both.")
        options[name] = False


def with_options(options: Reversible[Any], command: Command) -> Command:
    """The command with these options, which its help lists in this order."""
    for option in reversed(options):
        command = option(command)
    return command


def listed_names(text: str) -> list[str]:
    """The names in a list such as A,B,"C, Jr"."""
    try:
        return [name.strip() for name in next(csv.reader([text], skipinitialspace=True))]
    except csv.Error:
        raise InputError("A list of names must be one line. Separate them by commas.") from None
