"""`plident ratings recommend` and `audience`: items for users, and users for items."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

import click

from plident.cli.common import emit_json, json_option, status, warn
from plident.cli.ratings.common import (
    item_features_option,
    load_model,
    mean_field_option,
    model_argument,
    read_and_warn,
    reading_options,
    user_features_option,
    warn_of_strangers,
)
from plident.errors import InputError
from plident.reporting.ratings import as_csv

if TYPE_CHECKING:
    from plident.ratings import Model
    from plident.ratings.ranking import Recommendation

by_option = click.option(
    "--by", type=click.Choice(["energy", "mean"]), default="energy", show_default=True
)


def way_options(command: Callable[..., None]) -> Callable[..., None]:
    threshold = click.option(
        "--threshold", type=float, metavar="X", help="Take all items that score X or more."
    )
    as_set = click.option(
        "--set", "as_set", is_flag=True, help="Choose the items jointly, more for a busier user."
    )
    return by_option(threshold(as_set(command)))


def way(by: str, threshold: float | None, as_set: bool) -> str:
    if as_set and (by != "energy" or threshold is not None):
        raise InputError("--set has its own order and size. Drop --threshold and --by.")
    return "set" if as_set else by


@click.command()
@model_argument
@click.argument("users", nargs=-1)
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Items a user (10).")
@way_options
@click.option("--newcomers", metavar="FILE", help="The ratings of users who came after the fit.")
@item_features_option
@user_features_option
@reading_options
@mean_field_option
@json_option
def recommend(
    model_file: str,
    users: Sequence[str],
    top: int | None,
    by: str,
    threshold: float | None,
    as_set: bool,
    newcomers: str | None,
    mean_field: bool,
    as_json: bool,
    **feature_files: str | None,
) -> None:
    """Print, as CSV, the best unrated items for USERS, or for every newcomer, or every user."""
    from plident import ratings

    model = load_model(model_file, feature_files)
    table = read_and_warn(newcomers, model.settings) if newcomers else None
    known = model.data.sides[0]
    users = users or (list(dict.fromkeys(table.users)) if table else known.rated)
    rows = _gather(
        ratings.recommend(
            model,
            users,
            top=top or (10 if threshold is None and not as_set else None),
            threshold=threshold,
            by=way(by, threshold, as_set),
            mean_field=mean_field,
            newcomers=table and table.columns,
        )
    )
    served, items = list(known.rated), set(model.data.sides[1].rated)
    if table:
        warn_of_strangers("items", table.items, list(items), "are left out")
        served += [
            user for user, item in zip(table.users, table.items, strict=True) if item in items
        ]
    if as_set or model.settings.model == "selection":
        warn_of_strangers("users", users, served, "get the most popular items")
    else:
        warn_of_strangers("users", users, [*served, *known.ids])
    if empty := sorted(set(users) - {row.user for row in rows}):
        cause = (
            "have rated every item" if threshold is None else "have no new item at the threshold"
        )
        warn(f"Users who {cause} get nothing: {len(empty):,} in all, such as {empty[0]}.")
    _show(model, rows, by, as_json)


@click.command()
@model_argument
@click.argument("items", nargs=-1, required=True)
@click.option("--top", type=click.IntRange(min=1), default=10, metavar="N", help="Users (10).")
@by_option
@item_features_option
@user_features_option
@reading_options
@json_option
def audience(
    model_file: str,
    items: tuple[str, ...],
    top: int,
    by: str,
    as_json: bool,
    **feature_files: str | None,
) -> None:
    """Print the best users for each of ITEMS.

    They are those who have not rated it. The output is CSV.
    """
    from plident import ratings

    model = load_model(model_file, feature_files)
    rows = _gather(ratings.audience(model, items, top=top, by=by))
    warn_of_strangers("items", items, model.data.sides[1].ids)
    if empty := sorted(set(items) - {row.item for row in rows}):
        warn(f"Items that everyone rated get nobody: {len(empty):,} in all, such as {empty[0]}.")
    _show(model, rows, by, as_json)


def _gather(found: Iterable["Recommendation"]) -> list["Recommendation"]:
    rows = []
    with status("Ranking") as progress:
        for row in found:
            rows.append(row)
            progress(f"Ranking: {len(rows):,} rows")
    return rows


def _show(model: "Model", rows: list["Recommendation"], by: str, as_json: bool) -> None:
    if as_json:
        emit_json({"format": 1, "by": by, "recommendations": [row._asdict() for row in rows]})
        return
    header = ["user", "item", "score"]
    if model.settings.model != "selection":
        header.append("mean")
    click.echo(as_csv(header, ([getattr(row, name) for name in header] for row in rows)), nl=False)
