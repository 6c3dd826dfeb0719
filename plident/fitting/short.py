"""The Fisher information of short ballots on many alternatives, in time that hardly grows with m.

A ballot's score is sparse, but for a multiple of each bloc's worths. The ballots are simulated from
each bloc, most with one place filled uniformly, so that every rare name occurs among common ones.
"""

from itertools import product
from math import ceil

import numpy as np
from scipy.linalg import block_diag
from scipy.sparse import csr_array
from scipy.special import logsumexp

from plident.model.ballots import Floats, Integers
from plident.model.design import Design
from plident.model.point import Point
from plident.model.tasks import Questionnaires

_ALTERNATIVES_PER_PLACE = 30
_LEAST_LEFT = 1e-3  # of a bloc's worth at any place, as sums are found by subtracting


def is_short(point: Point, design: Design) -> bool:
    """Whether each voter gives a few first places of all alternatives, with no tie."""
    if design.repeats > 1 or any(len(t.offered) < design.m or t.ties for t in design.kinds):
        return False
    top = max(asked.top for asked in design.kinds)
    if design.m < _ALTERNATIVES_PER_PLACE * top:
        return False
    left = np.sort(point.worths, axis=1)[:, : design.m - top + 1].sum(axis=1)
    return bool(left.min() >= _LEAST_LEFT)


def short_information(point: Point, design: Design, draws: int) -> Floats:
    """An unbiased estimate of one voter's information, from `draws` ballots of each length."""
    (k, m), rng, lists = point.worths.shape, np.random.default_rng(0), Questionnaires.of(design)
    tops = np.array([asked.top for asked in design.kinds])[lists.kinds]
    squares = np.zeros((k * (m + 2), k * (m + 2)))
    for top in np.unique(tops[tops > 0]).tolist():
        each = ceil(draws / (k * (top + 1)))
        strata = product(point.worths, range(top + 1))
        orders = np.vstack([_drawn(worths, top, free, each, rng) for worths, free in strata])
        scores = _weighted_scores(point, orders)
        squares += lists.shares[tops == top].sum() * (scores.T @ scores).toarray()
    # The last k columns stand for minus each bloc's worths.
    size, worths = k * (m + 1), csr_array(block_diag(np.zeros((0, k)), *point.worths))
    halfway = squares[:, :size] - squares[:, size:] @ worths
    return np.asarray(halfway[:size] - worths.T @ halfway[size:])


def _drawn(worths: Floats, top: int, free: int, count: int, rng: np.random.Generator) -> Integers:
    """Ballots of one bloc, but for the place `free`, where all that are left are alike."""
    orders = np.empty((count, top), int)
    for place in range(top):
        widths = np.ones(len(worths)) if place == free else worths
        ends, taken = widths.cumsum(), np.sort(orders[:, :place], axis=1)
        evenly = (rng.permutation(count) + rng.random(count)) / count
        marks = evenly * (ends[-1] - widths[taken].sum(axis=1))
        for item in taken.T:  # step over what is taken
            marks += widths[item] * (marks >= ends[item] - widths[item])
        orders[:, place] = ends[:-1].searchsorted(marks, side="right")
    return orders


def _weighted_scores(point: Point, orders: Integers) -> csr_array:
    """A row for each ballot: the weights' scores, the sparse parts, and the worths' multiples."""
    (k, m), (count, top) = point.worths.shape, orders.shape
    listed = point.worths.T[orders]  # ballot × place × bloc
    masses = 1 - (listed.cumsum(axis=1) - listed)
    logs = np.log(listed / masses)
    in_bloc = logs.sum(axis=1)
    with_free_place = in_bloc[:, None] - logs - np.log(m - np.arange(top))[:, None]
    sources = np.hstack([in_bloc, with_free_place.reshape(count, -1)])
    joint = in_bloc + np.log(point.weights)
    total = logsumexp(joint, axis=1)
    shares = np.exp(joint - total[:, None])
    importance = np.exp(total - logsumexp(sources, axis=1)) * sources.shape[1] / count

    exposure = (1 / masses).cumsum(axis=1)
    sparse = shares[:, None] * (1 + listed * (exposure[:, -1:] - exposure))
    values = np.hstack(
        [shares - point.weights, sparse.reshape(count, -1), shares * exposure[:, -1]]
    )
    values *= np.sqrt(importance)[:, None]
    blocs = np.tile(np.arange(k), (count, 1))
    by_worth = (k + orders[..., None] + m * np.arange(k)).reshape(count, -1)
    columns = np.hstack([blocs, by_worth, k * (m + 1) + blocs])
    ends = np.arange(count + 1) * values.shape[1]
    return csr_array((values.ravel(), columns.ravel(), ends), shape=(count, k * (m + 2)))
