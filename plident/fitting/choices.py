"""Ballots as sparse matrices over their distinct choices and distinct choice sets.

A ballot is a chain of events: an alternative, or a tie, comes first in what is left.
The chains of one voter's ballots stand end to end, in one record.
Worths have a row for each alternative and a column for each component throughout.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from plident.errors import InputError
from plident.fitting.products import Matrix, quickest
from plident.fitting.ties import TiedChoices, subsets_of
from plident.model.ballots import EMPTY, Ballots, Flags, Floats, Integers, distinct_rows

MAX_CELLS = 500_000_000  # distinct top ballots times alternatives
MAX_MEMBERS = 100_000_000  # of all distinct choice sets together


@dataclass(frozen=True)
class Choices:
    """The sufficient statistics of some ballots."""

    events: csr_array  # records × events; single choices come first, and then each size of tie
    winner: Integers  # of each single choice
    offered: Integers  # the choice set of each single choice
    ties: tuple[TiedChoices, ...]
    members: csr_array  # choice sets × alternatives

    @classmethod
    def of(cls, ballots: Ballots) -> "Choices":
        """A record for each distinct ballot. It walks through them all, a place at a time."""
        if ballots.partial == "top" and len(ballots.counts) * ballots.m > MAX_CELLS:
            raise _too_large(f"{MAX_CELLS:,} distinct ballots times alternatives")
        builder = _Builder(ballots)
        for place, size, rows, left in _steps(ballots):
            builder.add(place, size, rows, left)
        return builder.finish()

    @property
    def m(self) -> int:
        return self.members.shape[1]

    @property
    def size(self) -> int:
        """The rows of the longest table that an evaluation makes."""
        return max(*self.events.shape, *self.members.shape)

    @property
    def cost(self) -> int:
        """The work of an evaluation for one component, in table entries."""
        tied = sum(ties.sets.size * ties.items.shape[1] for ties in self.ties)
        return int(sum(self.events.shape) + (self.events.nnz + self.members.nnz) // 8 + tied)

    def among(self, records: Integers) -> "Choices":
        """Only these records, and only the events and sets that they need."""
        events = self.events[records]
        is_used = np.bincount(events.indices, minlength=events.shape[1]) > 0
        ends = np.cumsum([len(self.winner), *(len(ties.items) for ties in self.ties)])
        singles, *in_ties = np.split(is_used, ends[:-1])
        pairs = zip(self.ties, in_ties, strict=True)
        ties = [TiedChoices(t.items[kept], t.sets[kept]) for t, kept in pairs if kept.any()]
        offered = self.offered[singles]
        sets = np.unique(np.concatenate([offered, *(t.sets.ravel() for t in ties)]))
        return Choices(
            csr_array(events[:, np.flatnonzero(is_used)]),
            self.winner[singles],
            sets.searchsorted(offered),
            tuple(t._replace(sets=sets.searchsorted(t.sets)) for t in ties),
            csr_array(self.members[sets]),
        )

    def masses(self, worths: Floats) -> Floats:
        """The worth of each choice set, by component."""
        return np.asarray(self._members @ worths)

    def log_probabilities(self, logs: Floats, masses: Floats) -> Floats:
        """Of each event in each component, from the log-worths."""
        events = logs.take(self.winner, axis=0) - np.log(masses).take(self.offered, axis=0)
        if self.ties:
            events = np.vstack([events, *(t.log_probabilities(logs, masses) for t in self.ties)])
        return events

    def tallies(self, uses: Floats, masses: Floats) -> tuple[Floats, Floats]:
        """Each alternative's wins, and its expected wins divided by its worth, by component.

        `uses` has how often each event occurs in each component.
        """
        start, (wins, visits) = len(self.winner), self.totals(uses)
        for ties in self.ties:
            ties.add_tallies(uses[start : start + len(ties.items)], masses, wins, visits)
            start += len(ties.items)
        return wins, self.exposure(visits / masses)

    def totals(self, uses: Floats) -> tuple[Floats, Floats]:
        """Of the single choices: each alternative's wins, and the visits to each choice set."""
        singles = uses[: len(self.winner)]
        return np.asarray(self._by_winner @ singles), np.asarray(self._by_set @ singles)

    def exposure(self, of_sets: Floats) -> Floats:
        """For each alternative, the sum over the choice sets that hold it."""
        return np.asarray(self._by_member @ of_sets)

    def slopes(self, worths: Floats) -> Floats:
        """Of each record's log-probability in each component: records × log-worths × components."""
        masses, k = self.masses(worths), worths.shape[1]
        singles = (self.winner[:, None], self.offered[:, None], np.ones((len(self.winner), 1, k)))
        tied = ((ties.items, ties.sets, ties.visits(masses)) for ties in self.ties)
        items, sets, visits = zip(singles, *tied, strict=True)
        wins = (self.events @ _listing(items, self.m)).toarray()
        slopes = np.empty((*wins.shape, k))
        for r in range(k):
            rates = [v[..., r] / masses[s, r] for v, s in zip(visits, sets, strict=True)]
            exposure = self.events @ (_listing(sets, len(masses), rates) @ self._members)
            slopes[..., r] = wins - exposure * worths[:, r]
        return slopes

    def victories(self) -> Flags:
        """Whether some ballot puts the row's alternative above the column's."""
        winners, sets = [self.winner], [self.offered]
        for ties in self.ties:
            winners.append(ties.items.ravel())
            sets.append(ties.beaten().ravel())
        rows, columns = np.concatenate(winners), np.concatenate(sets)
        won = csr_array((np.ones(len(rows)), (rows, columns)), shape=self._by_member.shape)
        return np.asarray(((won @ self.members) > 0).toarray() & ~np.eye(self.m, dtype=bool))

    @cached_property
    def _members(self) -> Matrix:
        return quickest(self.members)

    @cached_property
    def _by_member(self) -> Matrix:
        return self._members.T

    @cached_property
    def _by_winner(self) -> Matrix:
        return quickest(_listing([self.winner[:, None]], self.m)).T

    @cached_property
    def _by_set(self) -> Matrix:
        return quickest(_listing([self.offered[:, None]], self.members.shape[0])).T


def _steps(ballots: Ballots) -> Iterator[tuple[int, int, Integers, Flags]]:
    """The ballots with an event of each size at each place, and what is left to them there.

    That has a column for each alternative or, on subsets, for each of the ballot's own entries.
    """
    orders, (count, width) = ballots.orders, ballots.orders.shape
    is_top, columns = ballots.partial == "top", _columns(ballots)
    everyone = np.arange(count)
    left = np.full((count, (ballots.m if is_top else width) + 1), is_top)  # the last is for EMPTY
    left[everyone[:, None], columns] = True
    sizes = np.ones(orders.shape, np.int16)
    for place in reversed(range(width - 1)):
        sizes[:, place] += sizes[:, place + 1] * ballots.tied[:, place + 1]
    for place in range(width):
        begins = (orders[:, place] != EMPTY) & ~ballots.tied[:, place]
        if not is_top:  # its last place is certain
            begins &= place + sizes[:, place] < ballots.lengths
        for size in np.flatnonzero(np.bincount(sizes[begins, place])):
            rows = np.flatnonzero(begins & (sizes[:, place] == size))
            yield place, int(size), rows, left[rows, :-1]
        left[everyone, columns[:, place]] = False


def _columns(ballots: Ballots) -> Integers:
    """Where each entry of the ballots stands in a table of what is left."""
    orders = ballots.orders
    if ballots.partial == "top":
        return orders
    return np.where(orders == EMPTY, EMPTY, np.arange(orders.shape[1], dtype=np.int16))


class _Builder:
    """Numbers the distinct events and choice sets as the steps come."""

    def __init__(self, ballots: Ballots) -> None:
        self.ballots, self.columns = ballots, _columns(ballots)
        self.sets: list[csr_array[np.bool_]] = []
        self.set_count = self.member_count = 0
        self.found: defaultdict[int, list[_Found]] = defaultdict(list)

    def add(self, place: int, size: int, rows: Integers, left: Flags) -> None:
        orders, event = self.ballots.orders, slice(place, place + size)
        is_top, items = self.ballots.partial == "top", orders[rows, event]
        on_offer = np.packbits(left, axis=1) if is_top else np.sort(orders[rows, place:], axis=1)
        first_set, set_of_row = distinct_rows(on_offer)
        keys = np.hstack([set_of_row.astype(np.int32)[:, None].view(np.int16), items])
        first, event_of_row = distinct_rows(keys)
        if size == 1:
            sets = self._number(rows[first_set], left[first_set])[set_of_row[first], None]
        else:
            subsets = subsets_of(self.columns[rows[first], event], left[first])
            sets = np.column_stack([self._number(rows[first], each) for each in subsets])
        found = _Found(rows.astype(np.int32), event_of_row.astype(np.int32), items[first], sets)
        self.found[size].append(found)

    def finish(self) -> Choices:
        sizes = sorted(self.found)
        parts = [part for size in sizes for part in self.found[size]]
        offsets = np.cumsum([0, *(len(part.items) for part in parts)]).tolist()
        rows = np.concatenate([part.rows for part in parts])
        columns = np.concatenate([p.events + at for p, at in zip(parts, offsets, strict=False)])
        shape = (len(self.ballots.counts), offsets[-1])
        events = csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
        winner, offered = self._stacked(1) if 1 in self.found else np.empty((2, 0, 1), int)
        ties = tuple(TiedChoices(*self._stacked(size)) for size in sizes if size > 1)
        members = vstack(self.sets, format="csr", dtype=np.float64)
        return Choices(events, winner.ravel(), offered.ravel(), ties, members)

    def _number(self, rows: Integers, sets: Flags) -> Integers:
        """Store a set from what is left to each of these ballots."""
        self.member_count += int(np.count_nonzero(sets))
        if self.member_count > MAX_MEMBERS:
            raise _too_large(f"{MAX_MEMBERS:,} members of distinct choice sets")
        members = csr_array(sets)
        if self.ballots.partial == "subset":
            entries = members.data, self.ballots.orders[rows][sets], members.indptr
            members = csr_array(entries, shape=(len(sets), self.ballots.m))
        self.sets.append(members)
        self.set_count += len(sets)
        return np.arange(self.set_count - len(sets), self.set_count)

    def _stacked(self, size: int) -> tuple[Integers, Integers]:
        parts = self.found[size]
        return np.vstack([p.items for p in parts]).astype(int), np.vstack([p.sets for p in parts])


class _Found(NamedTuple):
    """The events of one size at one place."""

    rows: Integers
    events: Integers  # of each row
    items: Integers  # of each event
    sets: Integers  # of each event


def _listing(
    parts: Sequence[Integers], width: int, values: Sequence[Floats] | None = None
) -> csr_array:
    """A row for each row of the parts, with ones or the values in the columns that it lists."""
    columns = np.concatenate([part.ravel() for part in parts])
    entries = np.ones(len(columns)) if values is None else np.concatenate(values, axis=None)
    sizes = np.concatenate([np.full(len(part), part.shape[1]) for part in parts])
    return csr_array((entries, columns, np.append(0, sizes.cumsum())), shape=(len(sizes), width))


def _too_large(limit: str) -> InputError:
    return InputError(
        f"These ballots are past the limit of {limit}. "
        "Fit a random sample of them, or only their first places."
    )
