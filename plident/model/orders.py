"""Distinct ballots with their counts: full rankings, top-t lists or subsets, with ties."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plident.certificate.limits import MAX_ALTERNATIVES
from plident.errors import InputError
from plident.model.numbers import counted, quoted
from plident.notes import Doubt

Floats = NDArray[np.float64]
Integers = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]

EMPTY = -1
PARTIAL = ("top", "subset")
MAX_BALLOTS = 10**12
_LAST = np.iinfo(np.int32).max


@dataclass(frozen=True, eq=False)
class Orders:
    """The distinct ballots, whoever cast them."""

    alternatives: tuple[str, ...]
    partial: str  # what is not listed is worse ("top"), or was not on offer ("subset")
    orders: Integers = field(repr=False)  # a row for each distinct ballot, best first
    tied: Flags = field(repr=False)  # whether an entry shares the place of the one before it
    counts: Integers = field(repr=False)

    @property
    def m(self) -> int:
        """The number of alternatives."""
        return len(self.alternatives)

    @property
    def n(self) -> int:
        """The number of ballots, with repeats."""
        return int(self.counts.sum())

    @property
    def places(self) -> Integers:
        """The place of each entry, from 1. Tied entries share one."""
        return np.cumsum(~self.tied, axis=1, dtype=np.int16)

    @cached_property
    def lengths(self) -> Integers:
        """The entries of each ballot. A top ballot never lists its last place."""
        return np.asarray((self.orders != EMPTY).sum(axis=1))

    @cached_property
    def has_tie(self) -> Flags:
        """Which ballots have a tie."""
        return np.asarray(self.tied.any(axis=1))

    @cached_property
    def strict_places(self) -> Integers:
        """The places of each ballot that come before its first tie."""
        return np.where(self.has_tie, self.tied.argmax(axis=1) - 1, self.lengths)

    @property
    def listed(self) -> tuple[str, ...]:
        """The alternatives that are on some ballot."""
        return tuple(self.alternatives[i] for i in np.unique(self.orders) if i != EMPTY)

    @property
    def is_complete(self) -> Flags:
        """Which ballots rank every alternative, with no tie."""
        return np.asarray(self.strict_places >= (self.m - 1 if self.partial == "top" else self.m))

    def __iter__(self) -> Iterator[tuple[tuple[tuple[str, ...], ...], int]]:
        """Each distinct ballot, as its places (tuples of tied names), with its count."""
        for order, tied, count in zip(self.orders, self.tied, self.counts, strict=True):
            names = [self.alternatives[item] for item in order.tolist() if item != EMPTY]
            places: list[tuple[str, ...]] = []
            for name, is_tied in zip(names, tied.tolist(), strict=False):
                places.append((*places.pop(), name) if is_tied else (name,))
            if self.partial == "top" and len(names) == self.m - 1:
                places.append(tuple(set(self.alternatives).difference(names)))
            yield tuple(places), int(count)


class Tally(NamedTuple):
    """Rows, counted by their distinct orders."""

    distinct: Orders
    origin: Integers  # each row's distinct order, or EMPTY
    notes: tuple[str, ...]


def tally(
    items: Integers, places: Integers | None, counts: Integers, names: tuple[str, ...], partial: str
) -> Tally:
    """Put each row best first, and count the equal ones together."""
    _check(names, counts, partial)
    orders, tied = _best_first(items, places)
    if partial == "top":
        _leave_out_last_place(orders, tied, len(names))
    groups = ((orders != EMPTY) & ~tied).sum(axis=1)
    is_silent = groups < (1 if partial == "top" else 2)
    kept = ~is_silent & (counts > 0)
    if not kept.any():
        raise InputError("No ballot puts one alternative above another. Check the rows.")
    silent = int(counts[is_silent].sum())
    note = Doubt(f"Dropped {counted(silent, 'ballot')} with no alternative above another.")

    width = int((orders[kept] != EMPTY).sum(axis=1).max())
    orders, tied = orders[kept, :width], tied[kept, :width]
    first, inverse = distinct_rows(2 * orders + tied)
    origin = np.full(len(items), EMPTY)
    origin[kept] = inverse
    totals = np.bincount(inverse, counts[kept]).astype(np.int64)
    distinct = Orders(names, partial, orders[first], tied[first], totals)
    return Tally(distinct, origin, (note,) if silent else ())


def distinct_rows(array: NDArray[Any]) -> tuple[Integers, Integers]:
    """Where each distinct row first stands, and which of them each row is."""
    raw = np.ascontiguousarray(array).view(np.uint8)
    if raw.shape[1] <= 8:  # whole numbers sort much faster than bytes
        keys = np.pad(raw, ((0, 0), (0, 8 - raw.shape[1]))).view(np.uint64)
    else:
        keys = raw.view(np.dtype((np.void, raw.shape[1])))
    _, first, inverse = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    return first, inverse


def check_alternatives(m: int) -> None:
    """Refuse a number of alternatives that cannot be fitted."""
    if m < 2:
        raise InputError(f"A ballot needs at least 2 alternatives, not {m}. Check the columns.")
    if m > MAX_ALTERNATIVES:
        raise InputError(
            f"{m:,} alternatives is past the limit of {MAX_ALTERNATIVES:,} for ballots. "
            "Keep the most important ones."
        )


def _check(names: tuple[str, ...], counts: Integers, partial: str) -> None:
    if partial not in PARTIAL:
        raise InputError(f"partial is {quoted(partial)}. Choose 'top' or 'subset'.")
    check_alternatives(len(names))
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise InputError(f"Two alternatives are named {quoted(name)}. Give each its own name.")
    if counts.sum(dtype=float) > MAX_BALLOTS:
        raise InputError(f"The counts add up to over {MAX_BALLOTS:,} ballots. Check them.")


def _best_first(items: Integers, places: Integers | None) -> tuple[Integers, Flags]:
    given = np.arange(items.shape[1]) if places is None else places
    keys = np.where(items == EMPTY, np.int64(_LAST), given.astype(np.int32))
    keys <<= 16  # one sort then goes by place, and within a tie by item
    keys += items + 1
    keys.sort(axis=1)
    orders = keys.astype(np.int16) - np.int16(1)
    keys >>= 16
    tied = np.zeros(orders.shape, bool)
    tied[:, 1:] = (keys[:, 1:] == keys[:, :-1]) & (orders[:, 1:] != EMPTY)
    return orders, tied


def _leave_out_last_place(orders: Integers, tied: Flags, m: int) -> None:
    if orders.shape[1] >= m:
        groups = np.cumsum(~tied, axis=1, dtype=np.int16)
        is_last = (groups == groups[:, [m - 1]]) & (orders[:, [m - 1]] != EMPTY)
        orders[is_last], tied[is_last] = EMPTY, False
