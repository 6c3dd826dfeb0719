"""Rare names, such as write-ins, as one alternative.

In a Plackett-Luce model the best of a group is ranked like one alternative with the group's worth.
"""

import numpy as np

from plident.errors import InputError
from plident.model.numbers import counted, listing
from plident.model.orders import EMPTY, Floats, Integers, Orders
from plident.notes import Doubt


def mentions(ballots: Orders) -> Floats:
    """How many ballots put each alternative above another, if what is left out is worse."""
    rows, places = np.nonzero(ballots.orders != EMPTY)
    return np.bincount(ballots.orders[rows, places], ballots.counts[rows], ballots.m).astype(float)


def pool(ballots: Orders, least: int) -> tuple[Integers, tuple[str, ...], list[str]]:
    """The entries and the names once those on fewer than `least` ballots are one, with notes."""
    if ballots.partial != "top":
        raise InputError(
            "Only ballots with every alternative on offer can be pooled. Drop rare ones instead."
        )
    is_rare, names = mentions(ballots) < least, np.array(ballots.alternatives, object)
    if is_rare.all():
        raise InputError(f"No alternative is on {counted(least, 'ballot')}. Pool at fewer.")
    if is_rare.sum() < 2:
        note = f"Nothing was pooled: no two alternatives are on under {counted(least, 'ballot')}."
        return ballots.orders, ballots.alternatives, [note]

    kept, name = names[~is_rare].tolist(), f"{is_rare.sum():,} rare names"
    items = np.append(np.where(is_rare, len(kept), np.cumsum(~is_rare) - 1), EMPTY)[ballots.orders]
    is_repeat = (items == len(kept)) & (np.cumsum(items == len(kept), axis=1) > 1)
    notes = [
        f'"{name}" pools those on under {counted(least, "ballot")}: '
        f"{listing(names[is_rare].tolist())}."
    ]
    if shortened := int(ballots.counts[is_repeat.any(axis=1) & ~ballots.is_complete].sum()):
        notes.append(
            Doubt(
                f"Pooling shortened {counted(shortened, 'ballot')} with several rare names. "
                "The fit and the verdict assume that a ballot's length is unrelated to its ranking."
            )
        )
    return np.where(is_repeat, EMPTY, items), (*kept, name), notes
