"""Distinct ballots with their counts: full rankings, top-t lists or subsets, with ties."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plident.errors import InputError
from plident.model.numbers import counted, quoted

Floats = NDArray[np.float64]
Integers = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]

EMPTY = -1
PARTIAL = ("top", "subset")
LARGEST_TIE = 8
MAX_ALTERNATIVES = 2_000
MAX_BALLOTS = 10**12
_LAST = np.iinfo(np.int32).max


@dataclass(frozen=True, eq=False)
class Ballots:
    """The ballots of one election or survey, as `read_ballots` returns them.

    The public parts are `alternatives`, `partial`, `notes`, `m`, `n`, `without` and iteration.
    """

    alternatives: tuple[str, ...]
    partial: str  # what is not listed is worse ("top"), or was not on offer ("subset")
    orders: Integers = field(repr=False)  # a row for each distinct ballot, best first
    tied: Flags = field(repr=False)  # whether an entry shares the place of the one before it
    counts: Integers = field(repr=False)
    origin: Integers = field(repr=False)  # each input row's distinct ballot, or EMPTY
    rows: str | None = None  # "ordering" or "ranking", if the input was numbers that allow both
    notes: tuple[str, ...] = ()
    was_cut: bool = field(default=False, repr=False)  # some showed more than is kept
    # After alternatives are struck from short ballots, the places that the longest all keep.
    sure_places: int | None = field(default=None, repr=False)

    @property
    def m(self) -> int:
        """The number of alternatives."""
        return len(self.alternatives)

    @property
    def n(self) -> int:
        """The number of ballots, with repeats."""
        return int(self.counts.sum())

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
            places: list[tuple[str, ...]] = []
            for item, is_tied in zip(order[order != EMPTY], tied, strict=False):
                places.append((*(places.pop() if is_tied else ()), self.alternatives[item]))
            if self.partial == "top" and np.count_nonzero(order != EMPTY) == self.m - 1:
                places.append((self.alternatives[np.setdiff1d(range(self.m), order)[0]],))
            yield tuple(places), int(count)

    def without(self, *names: str) -> "Ballots":
        """The same ballots with these alternatives struck out."""
        for name in names:
            if name not in self.alternatives:
                raise InputError(
                    f"No alternative is named {quoted(name)}. "
                    f"Choose from {listing(self.alternatives)}."
                )
        rest = self.over([name for name in self.alternatives if name not in names])
        if not names:
            return self
        rest = replace(rest, notes=(*rest.notes, f"Left out {listing(names)}."))
        return self._shortened(rest, names) if self.partial == "top" else rest

    def _shortened(self, rest: "Ballots", names: Sequence[str]) -> "Ballots":
        """Which ballots lose a place depends on their voters' tastes, so length now does too."""
        is_struck = np.isin(self.orders, [self.alternatives.index(name) for name in names])
        is_struck[self.is_complete] = False
        if not is_struck.any():
            return rest
        shortened = int(self.counts[is_struck.any(axis=1)].sum())
        note = (
            f"That shortened {counted(shortened, 'ballot')} of voters who "
            "liked what was left out, which biases a mixture's estimates."
        )
        sure = self.sure_places
        if sure is not None or not self.is_complete.any():
            longest = int(self.strict_places.max()) if sure is None else sure
            sure = max(0, longest - len(np.unique(self.orders[is_struck])))
        return replace(rest, notes=(*rest.notes, note), sure_places=sure)

    def over(self, alternatives: Sequence[str]) -> "Ballots":
        """The same ballots, numbered by another list of names, and without those not in it."""
        if tuple(alternatives) == self.alternatives:
            return self
        position = {name: i for i, name in enumerate(alternatives)}
        numbers = np.array([*(position.get(name, EMPTY) for name in self.alternatives), EMPTY])
        places = np.cumsum(~self.tied, axis=1, dtype=np.int16)
        items = numbers.astype(np.int16)[self.orders]
        ballots = collect(items, places, self.counts, alternatives, self.partial)
        origin = np.append(ballots.origin, EMPTY)[self.origin]
        return replace(
            ballots,
            origin=origin,
            rows=self.rows,
            notes=self.notes + ballots.notes,
            was_cut=self.was_cut,
            sure_places=self.sure_places,
        )


def collect(
    items: Integers,
    places: Integers | None,
    counts: Integers | None,
    alternatives: Iterable[str],
    partial: str = "top",
) -> Ballots:
    """Ballots from rows of distinct items (EMPTY for none) and the place given to each.

    A lower place is better, and equal places tie. With no places, a row is in its own order.
    """
    names = tuple(alternatives)
    counts = np.ones(len(items), np.int64) if counts is None else counts
    _check(names, counts, partial)
    orders, tied = _best_first(items, places)
    cut = _cut_at_large_ties(orders, tied, len(names), partial)
    if partial == "top":
        _leave_out_last_place(orders, tied, len(names))
    groups = ((orders != EMPTY) & ~tied).sum(axis=1)
    is_silent = groups < (1 if partial == "top" else 2)
    kept = ~is_silent & (counts > 0)
    if not kept.any():
        raise InputError("No ballot puts one alternative above another. Check the rows.")
    notes = _notes(cut=int(counts[cut].sum()), silent=int(counts[is_silent].sum()))

    width = int((orders[kept] != EMPTY).sum(axis=1).max())
    orders, tied = orders[kept, :width], tied[kept, :width]
    first, inverse = distinct_rows(2 * orders + tied)
    origin = np.full(len(items), EMPTY)
    origin[kept] = inverse
    totals = np.bincount(inverse, counts[kept]).astype(np.int64)
    orders, tied, was_cut = orders[first], tied[first], bool(cut.any())
    return Ballots(names, partial, orders, tied, totals, origin, notes=notes, was_cut=was_cut)


def distinct_rows(array: NDArray[Any]) -> tuple[Integers, Integers]:
    """Where each distinct row first stands, and which of them each row is."""
    raw = np.ascontiguousarray(array).view(np.uint8)
    if raw.shape[1] <= 8:  # whole numbers sort much faster than bytes
        keys = np.pad(raw, ((0, 0), (0, 8 - raw.shape[1]))).view(np.uint64)
    else:
        keys = raw.view(np.dtype((np.void, raw.shape[1])))
    _, first, inverse = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    return first, inverse


def listing(names: Sequence[str], most: int = 8) -> str:
    """Such as "A, B and C"."""
    shown = list(names) if len(names) <= most else [*names[:most], f"{len(names) - most} more"]
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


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
    items = items.astype(np.int16)
    given = np.arange(items.shape[1]) if places is None else places
    keys = np.where(items == EMPTY, _LAST, given.astype(np.int32))
    by_place = np.lexsort((items, keys))
    orders = np.take_along_axis(items, by_place, axis=1)
    keys = np.take_along_axis(keys, by_place, axis=1)
    tied = np.zeros(orders.shape, bool)
    tied[:, 1:] = (keys[:, 1:] == keys[:, :-1]) & (orders[:, 1:] != EMPTY)
    return orders, tied


def _cut_at_large_ties(orders: Integers, tied: Flags, m: int, partial: str) -> Flags:
    """End each ballot where a tie too large to sum over begins. Returns the ballots cut."""
    cut = np.zeros(len(orders), bool)
    for row in np.flatnonzero(tied.sum(axis=1) >= LARGEST_TIE):
        length = int((orders[row] != EMPTY).sum())
        starts = np.flatnonzero(~tied[row, :length])
        sizes = np.diff(starts, append=length)
        if partial == "subset" or length == m:
            sizes = sizes[:-1]  # a tie of all that are left has probability 1
        if (sizes > LARGEST_TIE).any():
            cut[row], start = True, starts[np.argmax(sizes > LARGEST_TIE)]
            if partial == "top":
                orders[row, start:], tied[row, start:] = EMPTY, False
            else:
                orders[row, start:length].sort()
                tied[row, start + 1 : length] = True
    return cut


def _leave_out_last_place(orders: Integers, tied: Flags, m: int) -> None:
    if orders.shape[1] >= m:
        groups = np.cumsum(~tied, axis=1, dtype=np.int16)
        is_last = (groups == groups[:, [m - 1]]) & (orders[:, [m - 1]] != EMPTY)
        orders[is_last], tied[is_last] = EMPTY, False


def _notes(cut: int, silent: int) -> tuple[str, ...]:
    notes = []
    if cut:
        notes.append(
            f"Cut off {counted(cut, 'ballot')} at a tie of over {LARGEST_TIE} alternatives."
        )
    if silent:
        notes.append(f"Dropped {counted(silent, 'ballot')} with no alternative above another.")
    return tuple(notes)
