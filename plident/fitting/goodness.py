"""Does the model fit? A table of the ballots, against the same table from voters who follow it.

The statistic is Freeman and Tukey's, which bears small cells. The model is not fitted again to the
simulated voters, so the p-value is conservative.
"""

from collections.abc import Callable
from math import isqrt
from typing import Any, NamedTuple

import numpy as np

from plident.fitting.likelihood import Likelihood
from plident.fitting.result import Cell, Goodness
from plident.model.ballots import EMPTY, Ballots, Floats, Integers
from plident.model.point import Point, scaled

MAX_OFFER = 300  # alternatives on one ballot, in a table of who beat whom
_MOST_NAMED = 20  # alternatives with cells of their own. The others are one
_MOST_CELLS = 4_000
_WEIGHT_STEP = 1.2  # the ratio within which survey weights are simulated as equal
_DRAWS = 499
_FEWEST_DRAWS = 99
_MOST_ENTRIES = 200_000  # squared widths of the ballots that are simulated
_WORK = 20_000_000  # those entries, times the draws
_WORST = 10


class _Table(NamedTuple):
    observed: Floats
    expected: Floats
    simulated: Floats  # a row for each draw
    cell: Callable[[int], tuple[str | None, str | None, int | None]]  # first, second and length


def goodness_of(
    ballots: Ballots, likelihood: Likelihood, point: Point, seed: int
) -> Goodness | None:
    """None if the ballots are too long to simulate."""
    rng = np.random.default_rng([seed, point.k, 1])
    is_one_top = ballots.partial == "top" and ballots.most_answers == 1
    if is_one_top and ballots.strict_places.any():
        table = _first_choices(ballots, likelihood, point, rng)
        return Goodness(table="first_choices", ballots=ballots.n, **_compared(table))
    if (ballots.m if ballots.partial == "top" else ballots.orders.shape[1]) > MAX_OFFER:
        return None
    return _who_beat_whom(ballots, likelihood, point, rng)


def _compared(table: _Table) -> dict[str, Any]:
    observed, expected, simulated, cell = table
    tables = np.vstack([observed, simulated])
    residuals = np.sqrt(tables) - np.sqrt(expected)
    misplaced = np.abs(tables - expected).sum(axis=1) / (2 * observed.sum())
    surprise = np.where(expected > 0, np.abs(observed - expected) / np.sqrt(expected + 1), -1)
    worst = np.argsort(-surprise, kind="stable")[: min(_WORST, (expected > 0).sum())]
    return {
        "misplaced": round(float(misplaced[0]), 5),
        "by_chance": round(float(misplaced[1:].mean()), 5),
        "p_value": _p_value((residuals**2).sum(axis=1)),
        "worst": tuple(
            Cell(*cell(i), round(float(observed[i]), 1), round(float(expected[i]), 1))
            for i in worst.tolist()
        ),
    }


def _p_value(statistics: Floats) -> float:
    """The first is observed, and the others are simulated."""
    return round(float(np.mean(statistics >= statistics[0] * (1 - 1e-9))), 5)


def _first_choices(
    ballots: Ballots, likelihood: Likelihood, point: Point, rng: np.random.Generator
) -> _Table:
    """Length × first choice × second choice. Each voter keeps their length and weight."""
    records, cast = likelihood.records, likelihood.records.cast.indices
    places, priors = ballots.strict_places[cast], likelihood.priors(point)
    lengths = np.unique(places[places > 0])
    named = min(point.m, _MOST_NAMED, max(3, isqrt(_MOST_CELLS // len(lengths))))
    group, names = _groups(point, ballots.alternatives, named)
    firsts, pairs = _chances(point.worths, group, named)

    shape = len(lengths), named, named + 1  # the last column is for no second choice
    observed, expected, simulated = np.zeros(shape), np.zeros(shape), np.zeros((_DRAWS, *shape))
    steps = np.floor(np.log(records.weights) / np.log(_WEIGHT_STEP))
    for row, length in enumerate(lengths.tolist()):
        own = np.flatnonzero(places == length)
        orders = ballots.orders[cast[own]]
        seconds = group[orders[:, 1]] if length > 1 else np.full(len(own), named)
        np.add.at(observed[row], (group[orders[:, 0]], seconds), records.counts[own])
        for step in np.unique(steps[own]):
            alike = own[steps[own] == step]
            counts, voters = records.counts[alike], round(records.voters[alike].sum())
            cells = np.tensordot(counts @ priors[alike], pairs if length > 1 else firsts, 1)
            expected[row] += cells
            drawn = rng.multinomial(voters, scaled(cells.ravel()), _DRAWS)
            simulated[:, row] += drawn.reshape(_DRAWS, *cells.shape) * (counts.sum() / voters)

    def cell(index: int) -> tuple[str | None, str | None, int]:
        row, first, second = np.unravel_index(index, shape)
        return names[first], names[second] if second < named else None, int(lengths[row])

    return _Table(observed.ravel(), expected.ravel(), simulated.reshape(_DRAWS, -1), cell)


def _groups(point: Point, names: tuple[str, ...], count: int) -> tuple[Integers, list[str | None]]:
    """Each alternative's group, and the groups' names. The least popular share one, with none."""
    order = np.argsort(-point.weights @ point.worths, kind="stable")
    named: list[str | None] = [names[i] for i in order[:count]]
    return np.argsort(order).clip(max=count - 1), named if count == point.m else [*named[:-1], None]


def _chances(worths: Floats, group: Integers, count: int) -> tuple[Floats, Floats]:
    """For each bloc, those of the cells of ballots with one place, and of longer ones."""
    holds = group[:, None] == np.arange(count)
    shape = len(worths), count, count + 1
    firsts, pairs = np.zeros(shape), np.zeros(shape)
    for r, row in enumerate(worths):
        parts = row[:, None] * holds
        firsts[r, :, count] = parts.sum(axis=0)
        # What is left after each first choice, summed so that a worth near 1 loses no digits.
        zeros = np.zeros((1, count))
        before, after = parts.cumsum(axis=0)[:-1], parts[::-1].cumsum(axis=0)[-2::-1]
        pairs[r, :, :count] = parts.T @ scaled(
            np.vstack([zeros, before]) + np.vstack([after, zeros])
        )
    return firsts, pairs


def _who_beat_whom(
    ballots: Ballots, likelihood: Likelihood, point: Point, rng: np.random.Generator
) -> Goodness:
    """Each voter keeps their questionnaire. If it is long, voters' spread is tested too."""
    records, m = likelihood.records, point.m
    of_voter, voters, items, places = _tasks(ballots, likelihood, rng)
    is_offered, weights = items != EMPTY, records.weights[of_voter]
    rows, better, worse = np.nonzero((places[:, :, None] < places[:, None]) & is_offered[:, None])
    codes, pair_of = np.unique(items[:, :, None] * (m + 1) + items[:, None], return_inverse=True)
    own, own_of = np.unique(voters[:, None] * (m + 1) + items + 1, return_inverse=True)
    pair_of, own_of = pair_of.reshape(*items.shape, -1), own_of.reshape(items.shape)

    of_comparison = weights[voters[rows]]

    def tables(order: Integers) -> tuple[Floats, Floats]:
        winners, losers = order[rows, better], order[rows, worse]
        beaten = np.bincount(pair_of[rows, winners, losers], of_comparison, len(codes))
        wins = np.bincount(own_of[rows, winners], minlength=len(own))
        return beaten.astype(np.float32), wins.astype(np.float32)

    def draw() -> Integers:
        blocs = (rng.random((len(of_voter), 1)) > bounds).sum(axis=1)[voters]
        clocks = rng.standard_exponential(items.shape) / point.worths[blocs[:, None], items]
        return np.argsort(np.where(is_offered, clocks, np.inf), axis=1)

    bounds = likelihood.priors(point)[of_voter].cumsum(axis=1)[:, :-1]
    draws = min(max(_WORK // pair_of.size, _FEWEST_DRAWS), _DRAWS)
    as_cast = np.indices(items.shape)[1]
    beaten, wins = map(
        np.array, zip(tables(as_cast), *(tables(draw()) for _ in range(draws)), strict=True)
    )

    def cell(index: int) -> tuple[str, str, None]:
        winner, loser = divmod(int(codes[index]), m + 1)
        return ballots.alternatives[winner], ballots.alternatives[loser], None

    # The observed table is in the mean too, so that all the tables are alike under the model.
    found = _compared(_Table(beaten[0], beaten.mean(axis=0), beaten[1:], cell))
    if ballots.most_answers > 1:
        spreads = (wins - wins.mean(axis=0)) ** 2 @ weights[own // (m + 1)]
        found["p_value"] = min(1.0, 2 * min(found["p_value"], _p_value(spreads)))
        found["spread"] = round(float(spreads[0] / (spreads[1:].mean() + 1e-12)), 3)
    return Goodness(table="who_beat_whom", ballots=len(items), **found)


def _tasks(
    ballots: Ballots, likelihood: Likelihood, rng: np.random.Generator
) -> tuple[Integers, Integers, Integers, Integers]:
    """Of all voters, or as many as there is work for, taken at random.

    Returns each voter's record and, for each of their ballots, its voter, all that it offered,
    and the place of each of those.
    """
    records = likelihood.records
    width = ballots.m if ballots.partial == "top" else ballots.orders.shape[1]
    most, counts = max(_MOST_ENTRIES // width**2, 20), records.voters.round().astype(np.int64)
    if counts.sum() > most:
        counts = np.bincount(
            counts.cumsum().searchsorted(rng.choice(counts.sum(), most, replace=False), "right")
        )
    of_voter = rng.permutation(np.repeat(np.arange(len(counts)), counts))
    of_voter = of_voter[: 1 + records.cast.sum(axis=1)[of_voter].cumsum().searchsorted(most)]
    cast = records.cast[of_voter].tocoo()
    voters, rows = (np.repeat(index, cast.data.astype(int))[:most] for index in cast.coords)
    items, places = ballots.orders[rows].astype(np.int64), ballots.places[rows]
    if ballots.partial == "top":  # what is not listed shares the last place
        of_item = np.full((len(rows), ballots.m + 1), ballots.m + 1)
        np.put_along_axis(of_item, items, places, axis=1)
        items, places = np.argsort(of_item[:, :-1], kind="stable"), np.sort(of_item[:, :-1])
    return of_voter, voters.astype(np.int64), items, places
