"""`plident ratings`: Markov random fields for tables of user, item and rating."""

from dataclasses import asdict

import click

from plident.cli.common import emit_json, json_option, status
from plident.cli.ratings.common import (
    how_to_read,
    item_features_option,
    load_model,
    mean_field_option,
    model_argument,
    read_and_warn,
    reading_options,
    user_features_option,
    warn_of_held_out,
    warn_of_strangers,
)
from plident.cli.ratings.fit import fit_command
from plident.cli.ratings.recommend import audience, recommend, way, way_options
from plident.errors import InputError
from plident.readers.ratings import read_pairs
from plident.reporting.ratings import as_csv, show_evaluation, show_identification


@click.group("ratings", commands=[fit_command, recommend, audience])
def command() -> None:
    """Fit Markov random fields to ratings, and say what they identify."""


@command.command()
@model_argument
@click.argument("pairs")
@item_features_option
@user_features_option
@reading_options
@mean_field_option
@json_option
def predict(
    model_file: str, pairs: str, mean_field: bool, as_json: bool, **feature_files: str | None
) -> None:
    """Print, as CSV, the distribution of the rating for each user and item in PAIRS.

    An unseen user or item gets the baseline, and what its features add.
    """
    model, (users, items) = load_model(model_file, feature_files), read_pairs(pairs, *how_to_read())
    with status("Predicting"):
        result = model.predict(users, items, mean_field=mean_field)
    for noun, side, ids in zip(("users", "items"), model.data.sides, (users, items), strict=True):
        warn_of_strangers(noun, ids, side.ids)
    header = ["user", "item", "mean", "median", "mode"]
    columns = users, items, result.mean.tolist(), result.median.tolist(), result.mode.tolist()
    rows = zip(*columns, result.probabilities.tolist(), strict=True)
    if as_json:
        records = [dict(zip([*header, "probabilities"], row, strict=True)) for row in rows]
        emit_json({"format": 1, "scale": result.scale.tolist(), "predictions": records})
    else:
        header += [f"p({value:g})" for value in result.scale]
        click.echo(as_csv(header, ([*row[:-1], *row[-1]] for row in rows)), nl=False)


@command.command()
@model_argument
@click.argument("test")
@click.option("--ranking/--no-ranking", default=True, help="Judge the lists: the slow part.")
@way_options
@item_features_option
@user_features_option
@reading_options
@mean_field_option
@json_option
def evaluate(
    model_file: str,
    test: str,
    ranking: bool,
    by: str,
    threshold: float | None,
    as_set: bool,
    mean_field: bool,
    as_json: bool,
    **feature_files: str | None,
) -> None:
    """Measure predictions and lists against TEST.

    The lists are those that recommend gives with the same options.
    """
    from plident import ratings

    model = load_model(model_file, feature_files)
    table = read_and_warn(test, model.settings)
    with status("Evaluating") as progress:
        result = ratings.evaluate(
            model,
            table.columns,
            ranking=ranking,
            by=way(by, threshold, as_set),
            threshold=threshold,
            mean_field=mean_field,
            progress=progress,
        )
    if result.rmse is None and result.ranking is None:
        raise InputError(
            f"{test} has no rating to predict, and no list was judged. Give new items of users "
            "whom the model knows, without --no-ranking."
        )
    warn_of_held_out(result)
    (emit_json if as_json else show_evaluation)({"format": 1, **asdict(result)})


@command.command()
@model_argument
@click.option(
    "--cell",
    "cells",
    nargs=2,
    multiple=True,
    metavar="USER ITEM",
    help="Ask whether the data determine this prediction. May be repeated.",
)
@json_option
def identify(model_file: str, cells: tuple[tuple[str, str], ...], as_json: bool) -> None:
    """Say which of a model's numbers the data determine, and which only the prior does."""
    from plident import ratings
    from plident.ratings.identification import ASSUMPTION

    model = ratings.load(model_file)
    with status("Computing ranks") as progress:
        report = ratings.identify(model, cells, progress=progress)
    for axis, noun in enumerate(("users", "items")):
        warn_of_strangers(noun, [cell[axis] for cell in cells], model.data.sides[axis].ids)
    document = {"format": 1, "exact": report.exact, **asdict(report), "assumption": ASSUMPTION}
    document["predictions"] = [cell._asdict() for cell in report.predictions]
    (emit_json if as_json else show_identification)(document)
