"""Whether rows of numbers are ranks. Here 0 stands for unranked."""

import numpy as np

from plident.model.orders import Flags, Floats

MOST = 0.75  # of the rows
_MOST_NARROWED = 60  # columns


def is_proper(ranks: Floats) -> Flags:
    """Which rows are 1, 2, 3, … in some order, with any ties as in 1, 1, 3 or 1.5, 1.5, 3.

    A column that is no alternative breaks those rules. It would pass in a row such as 1, 1, 2.
    """
    ordered, slots = _ordered(ranks), np.arange(ranks.shape[1])
    starts = np.where(ordered != np.roll(ordered, 1, axis=1), slots, 0)
    ends = np.where(ordered != np.roll(ordered, -1, axis=1), slots, len(slots) - 1)
    first = np.maximum.accumulate(starts, axis=1) + 1
    last = np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1] + 1
    is_last = (ordered == last) & (last == len(slots)) & (first > 1)
    fits = (ordered == first) | (2 * ordered == first + last) | is_last | np.isinf(ordered)
    return np.asarray(fits.all(axis=1))


def are_proper(ranks: Floats) -> bool:
    """Whether most of the rows that rank anything are proper, over two columns or more."""
    return bool(ranks.any(axis=0).sum() > 1 and is_proper(ranks)[ranks.any(axis=1)].mean() >= MOST)


def has_tie(ranks: Floats) -> Flags:
    """Which rows give one rank twice."""
    ordered = np.sort(ranks, axis=1)
    return np.asarray(((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != 0)).any(axis=1))


def narrowed(
    ranks: Floats, columns: list[int], optional: list[int], *, must_gain: bool = False
) -> list[int]:
    """The columns without the optional ones that the ranks do not need, the worst first."""
    while len(columns) > 1 and 0 < len(optional) <= _MOST_NARROWED:
        rests = {j: [i for i in columns if i != j] for j in optional}
        worst = min(optional, key=lambda j: _misfit(ranks[:, rests[j]]))
        before, after = ranks[:, columns], ranks[:, rests[worst]]
        is_needed = is_proper(after).sum() < is_proper(before).sum()
        if is_needed or _misfit(after) > _misfit(before) - must_gain:
            break
        columns, optional = rests[worst], [j for j in optional if j != worst]
    return columns


def _ordered(ranks: Floats) -> Floats:
    return np.sort(np.where(ranks == 0, np.inf, ranks), axis=1)


def _misfit(ranks: Floats) -> float:
    """How far the sorted rows are from 1, 2, 3, …"""
    gaps = np.abs(_ordered(ranks) - np.arange(1, ranks.shape[1] + 1))
    return float(gaps[np.isfinite(gaps)].sum())
