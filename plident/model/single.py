"""A rough fit of one bloc, to tell top ballots from ballots on subsets."""

import numpy as np

from plident.model.orders import EMPTY, Floats, Integers, tally
from plident.model.pooling import mentions

_MOST_ENTRIES = 50_000
_FEWEST_BALLOTS = 30
_ITERATIONS = 50
_TELLING = 4  # times the spread of log-worths that chance gives


def agreement(items: Integers, places: Integers | None, counts: Integers | None, m: int) -> float:
    """The correlation of the log-worths under the two meanings of what a ballot leaves out.

    It is 1 where the ballots are too few, or the worths too alike, to tell.
    """
    size = min(len(items), max(_FEWEST_BALLOTS, _MOST_ENTRIES // items.shape[1]))
    rows = np.random.default_rng(0).choice(len(items), size, replace=False)
    times = np.ones(size, np.int64) if counts is None else counts[rows]
    ranks = np.broadcast_to(np.arange(items.shape[1]) if places is None else places, items.shape)
    listed = np.where(items[rows] == EMPTY, np.nan, ranks[rows])
    compares = np.fmax.reduce(listed, axis=1) > np.fmin.reduce(listed, axis=1)
    if m < 4 or times[compares].sum() < _FEWEST_BALLOTS:
        return 1
    fits = []
    for partial in ("top", "subset"):
        names = tuple(map(str, range(m)))
        ballots = tally(items[rows], ranks[rows], times, names, partial).distinct
        fits.append(_log_worths(ballots.orders, ballots.counts, m, partial))
    listings = mentions(ballots)
    spread = np.cov(fits, aweights=listings, ddof=0)
    if spread.diagonal().min() * listings.sum() < _TELLING * m:
        return 1
    return float(np.ravel(np.corrcoef(np.array(fits)[:, listings > 0]))[1])


def _log_worths(orders: Integers, counts: Integers, m: int, partial: str) -> Floats:
    """By Hunter's MM algorithm, with a weak prior. A tie counts in the order of its entries."""
    is_listed = orders != EMPTY
    wins = is_listed * counts[:, None].astype(float)
    if partial == "subset":
        wins[np.arange(len(orders)), is_listed.sum(axis=1) - 1] = 0
    worths, entries = np.ones(m), orders[is_listed]
    won = np.bincount(entries, wins[is_listed], m)
    for _ in range(_ITERATIONS):
        own = worths[orders] * is_listed
        offer = worths.sum() if partial == "top" else own.sum(axis=1, keepdims=True)
        exposure = (wins / (offer - own.cumsum(axis=1) + own).clip(1e-12)).cumsum(axis=1)
        unlisted = exposure[:, -1:] * (partial == "top")
        met = np.bincount(entries, (exposure - unlisted)[is_listed], m) + unlisted.sum()
        worths = (won + 0.5) / (met + 0.5)
    return np.log(worths)
