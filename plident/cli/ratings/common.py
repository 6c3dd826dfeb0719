"""The options, reading and warnings that the rating commands share."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

from plident.cli.common import warn
from plident.cli.reading import Command, listed_names
from plident.errors import InputError
from plident.readers.ratings import RatingTable, read_features, read_ratings

if TYPE_CHECKING:
    from plident.ratings import Model, Settings
    from plident.ratings.evaluation import Evaluation

model_argument = click.argument("model_file", metavar="MODEL")
mean_field_option = click.option(
    "--mean-field", is_flag=True, help="Replace hidden units by their means, which is faster."
)
item_features_option = click.option(
    "--item-features", metavar="FILE", help="An item and its content in each row."
)
user_features_option = click.option(
    "--user-features", metavar="FILE", help="A user and a profile in each row."
)


def reading_options(command: Command) -> Command:
    """Add the options that `how_to_read` gives back. They apply to every table of the command."""

    def remember(context: click.Context, option: click.Parameter, value: str | None) -> None:
        context.meta[f"plident.{option.name}"] = value

    for flag, metavar, text in (
        ("--encoding", "NAME", "Of text files, such as cp1251."),
        ("--columns", "USER,ITEM,RATING", "Those columns, by their titles or numbers."),
    ):
        option = click.option(
            flag, metavar=metavar, help=text, expose_value=False, callback=remember
        )
        command = option(command)
    return command


def how_to_read() -> tuple[list[str], str | None]:
    """The columns and the encoding that the user named."""
    meta = click.get_current_context().meta
    return listed_names(meta["plident.columns"] or ""), meta["plident.encoding"]


def load_model(path: str, feature_files: dict[str, str | None]) -> "Model":
    from plident import ratings

    model, features = ratings.load(path), descriptions(**feature_files)
    described = model.describe(**features) if features else model
    for name, side in zip(("profiles", "contents"), model.data.sides, strict=True):
        if name in features and not side.features.shape[1]:
            raise InputError(f"{path} was fitted without these features. Give them to `fit` too.")
    return described


def read_and_warn(path: str, settings: "Settings") -> RatingTable:
    table = read_ratings(path, *how_to_read(), needed=settings.model != "selection")
    for warning in table.warnings:
        warn(warning)
    return table


def descriptions(user_features: str | None, item_features: str | None) -> dict[str, Any]:
    paths = {"profiles": user_features, "contents": item_features}
    return {name: read_features(path, how_to_read()[1]) for name, path in paths.items() if path}


def warn_of_held_out(result: "Evaluation") -> None:
    if result.in_training:
        warn(f"{result.in_training:,} of these pairs were in training, which flatters the model.")
    if result.off_scale:
        warn(f"{result.off_scale:,} ratings are off the scale. Log loss takes the nearest level.")
    if 2 * result.unseen > result.ratings:
        warn("Most ratings have an unseen user or item. Check that the ids are spelled alike.")


def warn_of_strangers(
    noun: str, ids: Iterable[str], known: Sequence[str], fate: str = "get the baseline"
) -> None:
    if strangers := sorted(set(ids) - set(known)):
        warn(f"Unseen {noun} {fate}: {len(strangers):,} in all, such as {strangers[0]}.")
