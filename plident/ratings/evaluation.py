"""How well a model predicts and ranks held-out ratings."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from plident.ratings.data import ITEM, USER, Columns, distinct, nearest_levels
from plident.ratings.model import Model
from plident.ratings.ranking import held_out, mean_ndcg


@dataclass(frozen=True)
class Evaluation:
    """The measures, and counts of the ratings that a reader of them should know about."""

    rmse: float  # of the mean
    mae: float  # of the median
    log_loss: float  # in nats, of the nearest level
    ndcg: float | None  # None if no known user has a new item, or if it was not asked for
    ratings: int
    unseen: int  # by a user, or of an item, with no training rating
    in_training: int
    off_scale: int


def evaluate(
    model: Model,
    ratings: Columns,
    *,
    ranking: bool = True,
    mean_field: bool = False,
    progress: Callable[[str], None] = lambda _text: None,
) -> Evaluation:
    """Measure a model on the columns (users, items, ratings). `ranking` is the slow part."""
    data, table = model.data, distinct(ratings)
    users, items, values = table
    prediction = model.predict(users, items, mean_field=mean_field)
    cells, levels = data.locate(users, items), nearest_levels(data.scale, values)
    chances = prediction.probabilities[np.arange(len(values)), levels]
    known = data.counts(USER)[cells[USER]] * data.counts(ITEM)[cells[ITEM]] > 0
    return Evaluation(
        rmse=float(np.sqrt(np.mean((prediction.mean - values) ** 2))),
        mae=float(np.abs(prediction.median - values).mean()),
        log_loss=float(-np.log(np.maximum(chances, np.finfo(float).tiny)).mean()),
        ndcg=mean_ndcg(model, held_out(data, table), mean_field, progress) if ranking else None,
        ratings=len(values),
        unseen=int((~known).sum()),
        in_training=int((data.levels_at(cells) >= 0).sum()),
        off_scale=int((data.scale[levels] != values).sum()),
    )
