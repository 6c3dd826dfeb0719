"""`plident ratings fit`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from plident.cli.common import emit_json, json_option, seed_option, status, warn
from plident.cli.ratings.common import (
    descriptions,
    item_features_option,
    read_and_warn,
    reading_options,
    user_features_option,
    warn_of_held_out,
)
from plident.files import ensure_writable
from plident.readers.ratings import RatingTable
from plident.reporting.ratings import show_fit, show_selection

if TYPE_CHECKING:
    from plident.ratings import Model


# Settings holds the defaults and checks the choices, so that --help need not import SciPy.
@click.command("fit")
@click.argument("train")
@click.option("--output", "-o", required=True, metavar="MODEL", help="The model file to write.")
@click.option(
    "--model",
    metavar="NAME",
    help="To predict ratings: hybrid (default), factorisation, asymmetric, user-mrf, item-mrf, "
    "joint-mrf, rbm, semi-rbm, joint-bm. To recommend, also from clicks or purchases: selection.",
)
@click.option("--valid", metavar="FILE", help="Held-out ratings, to tune the ranking and report.")
@item_features_option
@user_features_option
@reading_options
@click.option("--feature", metavar="NAME", help="Of an edge: bilinear, distance or indicator.")
@click.option("--power", type=float, metavar="P", help="The p of the distance |Δ|^p (1).")
@click.option("--structure", metavar="NAME", help="knn (default), or l1 to select edges.")
@click.option("--similarity", metavar="NAME", help="pearson (default), cosine or content.")
@click.option("--neighbours", type=int, metavar="K", help="Neighbours that each node chooses.")
@click.option("--l1", type=float, metavar="X", help="The L1 penalty, in standard errors (1).")
@click.option("--factors", type=int, metavar="D", help="Factors of the factorisation (50).")
@click.option("--link", metavar="NAME", help="logit (default) or probit.")
@click.option("--thresholds", metavar="NAME", help="user (default), item, both or shared.")
@click.option("--hidden", type=int, metavar="H", help="Hidden units of a Boltzmann machine (16).")
@click.option(
    "--coding", metavar="NAME", help="For them: gaussian (default), ordinal, categorical."
)
@click.option("--user-terms/--no-user-terms", default=True, help="Level scores for each user.")
@click.option("--trainer", metavar="NAME", help="pseudo (default), blocks, cd, pcd or exact.")
@click.option("--block", type=int, metavar="N", help="Ratings in each of those blocks (2).")
@click.option("--penalty", type=float, metavar="X", help="Multiplies every Gaussian penalty (1).")
@click.option("--iterations", type=int, metavar="N", help="Iterations of each stage of training.")
@click.option("--sweeps", type=int, metavar="N", help="Gibbs sweeps an iteration of cd or pcd (1).")
@seed_option
@json_option
def fit_command(
    train: str,
    output: str,
    valid: str | None,
    item_features: str | None,
    user_features: str | None,
    as_json: bool,
    **choices: Any,
) -> None:
    """Fit a model to TRAIN, a table of user, item and rating.

    If a user rates an item twice, the later row counts. The selection model needs no rating.
    """
    from plident import ratings

    given = {name: value for name, value in choices.items() if value is not None}
    settings = ratings.Settings(**given)
    for name in given:
        if not settings.uses(name):
            warn(f"--{name} has no effect on the {settings.model} with these options.")
    ensure_writable([output], [train, valid, item_features, user_features])
    table = read_and_warn(train, settings)
    held = read_and_warn(valid, settings).columns if valid else None
    features = descriptions(user_features, item_features)
    with status("Fitting") as progress:
        model = ratings.fit(table.columns, settings, valid=held, progress=progress, **features)
    ratings.save(model, output)
    is_selection = settings.model == "selection"
    if not is_selection:  # whose summary says what it uses
        _warn_of_inputs(model, table, [user_features, item_features])
    with status("Evaluating") as progress:
        result = held and ratings.evaluate(model, held, ranking=is_selection, progress=progress)
    if result:
        warn_of_held_out(result)
    summary = {**_summary(model), "valid": asdict(result) if result else None, "output": output}
    (emit_json if as_json else show_selection if is_selection else show_fit)(summary)


def _warn_of_inputs(model: "Model", table: RatingTable, feature_paths: list[str | None]) -> None:
    scale = model.data.scale
    if (values := len(set(table.values))) > len(scale):
        warn(
            f"The ratings take {values:,} values, from {scale[0]:g} to {scale[-1]:g}. "
            f"They were rounded to {len(scale)} levels."
        )
    for side, path in zip(model.data.sides, feature_paths, strict=True):
        if path and not side.features.shape[1]:
            warn(f"{path}: no two rated ids share a feature, so it has no effect. Check the ids.")


def _summary(model: "Model") -> dict[str, object]:
    users, items = model.data.sides
    return {
        "format": 1,
        "model": model.settings.model,
        "ratings": len(model.data),
        "levels": model.data.k,
        "users": len(users.rated),
        "items": len(items.rated),
        "item_features": items.features.shape[1],
        "parameters": len(model.parameters),
        "edges": sum(edges.shape[1] for edges in model.edges.values()),
        "offset": model.offset,
        "threshold": model.threshold,
    }
