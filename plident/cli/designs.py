"""The options that say what voters were asked, shared by `verify`, `plan` and `sample`."""

import click

from plident.cli.common import warn
from plident.cli.reading import Command, Options, ballot_options, ballots_from, with_options
from plident.errors import InputError
from plident.model.design import Design
from plident.notes import Doubt
from plident.readers.designs import asked_design
from plident.readers.parameters.files import ParameterFile

_DRAWN = ("top", "offer", "repeats", "best_worst")


def design_options(command: Command) -> Command:
    """Add the options that `design_from` takes."""
    whole = click.IntRange(min=1)
    options = [
        click.option("--top", type=whole, metavar="T", help="Ballots show only T places."),
        click.option(
            "--offer",
            type=click.IntRange(min=2),
            metavar="S",
            help="Each task offers S alternatives, and every such set occurs. 2 is pairs.",
        ),
        click.option(
            "--repeats",
            type=whole,
            metavar="R",
            help="Each voter answers R tasks, drawn with replacement.",
        ),
        click.option(
            "--design",
            metavar="BALLOTS",
            help="The questionnaires in this file of ballots, or of sets on offer. "
            "The next options say how to read it.",
        ),
        click.option(
            "--best-worst",
            is_flag=True,
            help="Voters pick the best and the worst of each set on a --design with no answers.",
        ),
    ]
    return with_options(options, ballot_options(command))


def design_from(parameters: ParameterFile, options: Options) -> Design:
    """The design that the options ask for, or else the one that the parameter file names.

    Only the options of `design_options` may be left in `options`.
    """
    file = options.pop("design")
    drawn = {name: options.pop(name) for name in _DRAWN}
    for name, value in options.items():
        if value and file is None:
            flag = next(
                p.opts[0] for p in click.get_current_context().command.params if p.name == name
            )
            raise InputError(f"{flag} says how to read --design BALLOTS. Give that file too.")
    ballots = None if file is None else ballots_from(file, options, _is_design=True)
    for note in () if ballots is None else ballots.notes:
        if isinstance(note, Doubt):
            warn(note)
    if ballots is None and not any(drawn.values()):
        return parameters.design()
    return asked_design(parameters.mixture.alternatives, ballots, **drawn)
