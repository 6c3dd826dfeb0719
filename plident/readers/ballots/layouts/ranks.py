"""The sign of rankings: most rows are 1, 2, 3, … in some order. Here 0 stands for unranked."""

import numpy as np

from plident.model.orders import Flags, Floats, Integers

MOST = 0.75  # of the rows
_MOST_SET_ASIDE = 200  # columns


def is_strict(ranks: Floats) -> Flags:
    """Which rows are 1, 2, 3, … as far as they go."""
    return np.asarray(_run(ranks) == np.count_nonzero(ranks, axis=1))


def is_proper(ranks: Floats) -> Flags:
    """Which rows are ranks, with ties as in 1, 1, 3 or 1.5, 1.5, 3.

    A column that is no alternative breaks those rules. It would pass in a row such as 1, 1, 2.
    """
    ordered, slots = np.sort(np.where(ranks == 0, np.inf, ranks), axis=1), np.arange(ranks.shape[1])
    starts = np.where(ordered != np.roll(ordered, 1, axis=1), slots, 0)
    ends = np.where(ordered != np.roll(ordered, -1, axis=1), slots, slots[-1])
    first = np.maximum.accumulate(starts, axis=1) + 1
    last = np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1] + 1
    is_last = (ordered == last) & (last == len(slots))
    fits = (ordered == first) | (2 * ordered == first + last) | is_last | np.isinf(ordered)
    return np.asarray(fits.all(axis=1))


def has_tie(ranks: Floats) -> Flags:
    """Which rows give one rank twice."""
    ordered = np.sort(ranks, axis=1)
    return np.asarray(((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != 0)).any(axis=1))


def is_mostly(rows: Flags, ranks: Floats) -> bool:
    """Whether most of the rows that rank anything are among these, over two columns or more."""
    return bool(ranks.any(axis=0).sum() > 1 and rows[ranks.any(axis=1)].mean() >= MOST)


def are_ranks(ranks: Floats) -> bool:
    """Whether most rows are proper ranks, or at least distinct numbers within their range."""
    is_within = (ranks.min(axis=1) >= 0) & (ranks.max(axis=1) <= ranks.shape[1])
    return is_mostly(is_proper(ranks) | (is_within & ~has_tie(ranks)), ranks) and ranks.max() > 1


def lacks_one_of(ranks: Floats, columns: list[int], pool: list[int]) -> bool:
    """Whether another column of the pool would make more rows proper."""
    proper = is_proper(ranks[:, columns]).sum()
    return any(is_proper(ranks[:, [*columns, j]]).sum() > proper for j in set(pool) - set(columns))


def ranked_columns(ranks: Floats, pool: list[int]) -> list[int]:
    """The pool without the columns that keep its rows from being ranks. None, if nothing helps."""
    kept = list(pool)
    for _ in range(min(_MOST_SET_ASIDE, len(pool) - 1)):
        own = ranks[:, kept]
        clashes, needed = _clashes(own)
        spoilt, rested_on = clashes.sum(axis=0), needed.sum(axis=0)
        is_felt = (50 * spoilt >= len(own)) | (spoilt == clashes.any(axis=1).sum())
        is_spare = is_felt & (10 * rested_on < spoilt) & (len(own) > 2)
        if is_mostly(is_proper(own), own) and not is_spare.any():
            return kept
        del kept[(spoilt - rested_on).argmax()]
    return []


def _clashes(ranks: Floats) -> tuple[Flags, Flags]:
    """The cells that are no part of their row's 1, 2, 3, …, and those that later ones rest on."""
    whole, run = _whole(ranks), _run(ranks)[:, None]
    is_alone = np.take_along_axis(_times(whole), whole, axis=1) == 1
    in_run = (whole > 0) & (whole <= run) & is_alone
    return (ranks != 0) & ~in_run, in_run & (whole < run)


def _run(ranks: Floats) -> Integers:
    """For each row, how far 1, 2, 3, … goes without a gap."""
    return np.asarray((_times(_whole(ranks))[:, 1:] > 0).argmin(axis=1))


def _whole(ranks: Floats) -> Integers:
    is_rank = (ranks >= 1) & (ranks <= ranks.shape[1]) & (ranks == ranks.round())
    return np.where(is_rank, ranks, 0).astype(np.int64)


def _times(whole: Integers) -> Integers:
    """How often each row has each number, from 0 to one past the count of columns."""
    n, size = len(whole), whole.shape[1] + 2
    cells = whole + size * np.arange(n)[:, None]
    return np.bincount(cells.ravel(), minlength=n * size).reshape(n, size)
