"""Ranking unrated items by the energy that they are expected to take away."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from plident.errors import InputError
from plident.ratings.data import ITEM, USER, Columns, Floats, Ints, Ratings, distinct
from plident.ratings.model import BATCH, Model

CUTOFF = 10
OFFSETS = (0.0, 1.0, 2.0, 4.5, 10.0, 20.0, 50.0, 100.0)
TUNING_USERS = 1_000


class Recommendation(NamedTuple):
    user: str
    item: str
    score: float
    mean: float


class HeldOut(NamedTuple):
    """The users with ratings that training did not see, and their items."""

    users: Ints
    relevant: sparse.csr_array  # strangers among the items add up in the last column


class _Row(NamedTuple):
    """All items, for one user. Those that the user rated have a `gain` of −∞."""

    gain: Floats
    pull: Floats
    mean: Floats


def recommend(
    model: Model,
    users: Iterable[object],
    *,
    top: int | None = CUTOFF,
    threshold: float | None = None,
    by: str = "energy",
    mean_field: bool = False,
) -> Iterator[Recommendation]:
    """Each user's best unrated items by "energy" or "mean": at most `top`, from `threshold` up.

    A user with no ratings has no field whose energy could fall, and is served by the mean.
    """
    if by not in ("energy", "mean") or (top is not None and top < 1):
        raise InputError('Rank by "energy" or "mean", and ask for at least one item.')
    if threshold is not None and np.isnan(threshold):
        raise InputError("The threshold is not a number. Give the lowest score to recommend.")
    names, items = [str(user) for user in users], model.data.sides[ITEM].ids
    places = model.data.sides[USER].locate(names)
    counts = model.data.counts(USER)
    for name, place, row in zip(names, places, _rows(model, places, mean_field), strict=True):
        scores = row.gain + model.offset * row.pull
        if by == "mean" or not counts[place]:
            scores = np.where(np.isfinite(scores), row.mean, -np.inf)
        scores[_validated(model, place)] = -np.inf
        for item in best(scores, top or len(items)):
            if threshold is None or scores[item] >= threshold:
                yield Recommendation(name, items[item], float(scores[item]), float(row.mean[item]))


def held_out(data: Ratings, table: Columns) -> HeldOut:
    users, items, _ = distinct(table)
    cells = data.locate(users, items)
    is_new = data.levels_at(cells) < 0
    cells = cells[:, is_new & (cells[USER] < len(data.sides[USER].rated))]
    shape = data.sides[USER].size, data.sides[ITEM].size
    relevant = sparse.csr_array((np.ones(cells.shape[1]), tuple(cells)), shape=shape)
    return HeldOut(np.unique(cells[USER]), relevant)


def mean_ndcg(
    model: Model, held: HeldOut, mean_field: bool, progress: Callable[[str], None]
) -> float | None:
    """NDCG@10 over all unrated items, where every held-out item is relevant."""
    gains = [
        ndcg(best(row.gain + model.offset * row.pull, CUTOFF), relevant)
        for row, relevant in _judged_rows(model, held, mean_field, progress)
    ]
    return float(np.mean(gains)) if gains else None


def tune_ranking(model: Model, held: HeldOut, progress: Callable[[str], None]) -> Model:
    """The model with the offset of the best NDCG, and then the threshold of the best F1."""
    if not len(held.users):
        raise InputError(
            "The validation ratings hold no new pair of a user in the training ratings. "
            "Give ratings that were held out from the same users."
        )
    held = held._replace(users=held.users[:: 1 + len(held.users) // TUNING_USERS])
    totals, total_relevant = np.zeros(len(OFFSETS)), 0.0
    lists: list[list[Floats]] = [[] for _ in OFFSETS]
    for row, relevant in _judged_rows(model, held, False, progress):
        total_relevant += relevant.sum()
        for index, offset in enumerate(OFFSETS):
            scores = row.gain + offset * row.pull
            items = best(scores, 200)
            totals[index] += ndcg(items[:CUTOFF], relevant)
            lists[index].append(np.array([scores[items], relevant[items]]))
    winner = int(totals.argmax())
    threshold = _best_threshold(np.hstack(lists[winner]), total_relevant)
    validated = np.array(held.relevant[:, :-1].nonzero(), dtype=np.intp)
    return replace(model, offset=OFFSETS[winner], threshold=threshold, validated=validated)


def _best_threshold(judged: Floats, total_relevant: float) -> float | None:
    scores, hits = judged[:, np.argsort(-judged[0], kind="stable")]
    f1 = 2 * hits.cumsum() / (np.arange(1, len(hits) + 1) + total_relevant)
    return float(scores[f1.argmax()]) if len(scores) else None


def best(scores: Floats, count: int) -> Ints:
    """The places of the highest finite scores, best first. A tie goes to the earlier place."""
    lowest = np.partition(scores, -count)[-count] if count < len(scores) else -np.inf
    places = np.flatnonzero((scores >= lowest) & np.isfinite(scores))
    return places[np.argsort(-scores[places], kind="stable")[:count]]


def ndcg(items: Ints, relevant: Floats) -> float:
    discounts = 1 / np.log2(np.arange(CUTOFF) + 2)
    return float(relevant[items] @ discounts[: len(items)] / discounts[: int(relevant.sum())].sum())


def _judged_rows(
    model: Model, held: HeldOut, mean_field: bool, progress: Callable[[str], None]
) -> Iterator[tuple[_Row, Floats]]:
    rows = _rows(model, held.users, mean_field)
    for done, (user, row) in enumerate(zip(held.users, rows, strict=True), 1):
        progress(f"Ranking: user {done:,} of {len(held.users):,}")
        relevant, known = held.relevant[[user]].toarray()[0], _validated(model, user)
        row.gain[known[relevant[known] == 0]] = -np.inf
        yield row, relevant


def _validated(model: Model, user: int) -> Ints:
    first, last = np.searchsorted(model.validated[USER], [user, user + 1])
    return model.validated[ITEM, first:last]


def _rows(model: Model, users: Ints, mean_field: bool) -> Iterator[_Row]:
    data, count = model.data, len(model.data.sides[ITEM].ids)
    step = 1 + BATCH // count
    for first in range(0, len(users), step):
        batch, places = np.unique(users[first : first + step], return_inverse=True)
        cells = np.array([batch.repeat(count), np.tile(np.arange(count), len(batch))])
        scores, pull = model.scores(cells, mean_field)
        chances = special.softmax(scores, axis=0)
        gain = np.where(data.levels_at(cells) < 0, (chances * scores).sum(axis=0), -np.inf)
        table = np.array([gain, pull, data.scale @ chances]).reshape(3, len(batch), count)
        yield from (_Row(*table[:, place]) for place in places)
