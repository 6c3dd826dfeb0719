"""A design's tasks as arrays, and random answers to them."""

from typing import NamedTuple

import numpy as np

from plident.certificate.design import Drawn, Listed, Task
from plident.model.ballots import EMPTY, Flags, Floats, Integers
from plident.model.design import Design


class Tasks(NamedTuple):
    """A row for each task, as wide as the largest of them."""

    offered: Integers  # padded with EMPTY
    recorded: Flags  # a column for each entry of a ranking, best first
    tied: Flags  # whether that entry shares the place of the one before it

    @classmethod
    def of(cls, design: Design, kinds: Integers, rng: np.random.Generator) -> "Tasks":
        """The tasks at these positions in `design.kinds`. Drawn ones each get a random set."""
        used, inverse = np.unique(kinds, return_inverse=True)
        asked = [design.kinds[kind] for kind in used.tolist()]
        shape = len(asked), max(len(each.offered) for each in asked)
        tables = np.full(shape, EMPTY), np.zeros(shape, bool), np.zeros(shape, bool)
        for each, *rows in zip(asked, *tables, strict=True):
            _fill(each, *rows)
        offered, recorded, tied = (table[inverse] for table in tables)
        if isinstance(design.stated, Drawn) and design.stated.offer < design.m:
            offered = _random_sets(design.m, design.stated.offer, len(kinds), rng)
        return cls(offered, recorded, tied)

    def rankings(self, worths: Floats, blocs: Integers, rng: np.random.Generator) -> Integers:
        """A random ranking of each set by its bloc, padded with EMPTY."""
        # The order of exponential times, with the worths as rates, is a Plackett-Luce ranking.
        rates = worths.take(self.offered + worths.shape[1] * blocs[:, None])
        times = -np.log(1 - rng.random(rates.shape)) / rates
        times[self.offered == EMPTY] = np.inf
        return np.take_along_axis(self.offered, np.argsort(times), axis=1)

    def written(self, rankings: Integers) -> Integers:
        """What the ballots show of these rankings, with a last place that is implied."""
        is_whole = self.recorded.sum(axis=1) == (self.offered != EMPTY).sum(axis=1) - 1
        orders = np.where(self.recorded | is_whole[:, None], rankings, EMPTY)
        rows = self.tied.any(axis=1)  # a tie must not give away its order
        by_place = np.lexsort((orders[rows], np.cumsum(~self.tied[rows], axis=1)))
        orders[rows] = np.take_along_axis(orders[rows], by_place, axis=1)
        return orders


class Questionnaires(NamedTuple):
    """A design's questionnaires, end to end. One stands for all that are drawn."""

    kinds: Integers  # positions in `design.kinds`
    lengths: Integers
    shares: Floats  # of the voters

    @classmethod
    def of(cls, design: Design) -> "Questionnaires":
        """Those that have voters."""
        stated = design.stated
        if not isinstance(stated, Listed):
            return cls(np.zeros(stated.repeats, int), np.array([stated.repeats]), np.ones(1))
        lists = [q for q, count in zip(stated.questionnaires, stated.voters, strict=True) if count]
        voters = np.array([count for count in stated.voters if count], float)
        kinds = np.array([kind for listed in lists for kind in listed])
        return cls(kinds, np.array([len(listed) for listed in lists]), voters / voters.sum())

    @property
    def starts(self) -> Integers:
        """Where each begins in `kinds`."""
        return np.asarray(self.lengths.cumsum() - self.lengths)

    @property
    def mean_length(self) -> float:
        """The tasks of an average voter."""
        return 1 + float(self.shares @ (self.lengths - 1))  # exactly 1 if nobody has more

    def hand_out(self, chosen: Integers) -> tuple[Integers, Integers | None]:
        """The tasks of these questionnaires and, if some may have several, the voter of each."""
        if self.lengths.max() == 1:
            return self.kinds[chosen], None
        lengths = self.lengths[chosen]
        voters = np.repeat(np.arange(len(chosen)), lengths)
        shifts = self.starts[chosen] - (lengths.cumsum() - lengths)
        return self.kinds[np.arange(len(voters)) + shifts[voters]], voters

    def shuffled(self, rng: np.random.Generator) -> "Questionnaires":
        """The same, each with its tasks in a random order."""
        owners = np.repeat(np.arange(len(self.lengths)), self.lengths)
        return self._replace(kinds=self.kinds[np.lexsort((rng.random(len(owners)), owners))])


def _random_sets(m: int, size: int, count: int, rng: np.random.Generator) -> Integers:
    """Small ones by Floyd's algorithm, which takes size² steps where a shuffle takes m."""
    if size**2 > 10 * m:
        return rng.permuted(np.tile(np.arange(m), (count, 1)), axis=1)[:, :size]
    sets = np.empty((size, count), int)
    for done, largest in enumerate(range(m - size, m)):
        drawn = rng.integers(largest + 1, size=count)
        sets[done] = np.where((sets[:done] == drawn).any(axis=0), largest, drawn)
    return sets.T


def _fill(asked: Task, offered: Integers, recorded: Flags, tied: Flags) -> None:
    offered[: len(asked.offered)] = asked.offered
    place = asked.top
    for size in asked.ties:
        tied[place + 1 : place + size] = True
        place += size
    recorded[:place] = True
