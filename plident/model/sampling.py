"""Random ballots from a mixture."""

from dataclasses import replace
from math import ceil
from typing import NamedTuple

import numpy as np

from plident.errors import InputError
from plident.model.ballots import EMPTY, Flags, Integers
from plident.model.design import Design
from plident.model.point import Point, class_of, scaled
from plident.model.tasks import Questionnaires, Tasks

MAX_ENTRIES = 200_000_000
_BATCH = 1_000_000


class Survey(NamedTuple):
    """A row for each ballot. Rows of alternatives are padded with EMPTY."""

    orders: Integers  # best first
    tied: Flags  # whether an entry shares the place of the one before it
    offered: Integers | None  # in increasing order. None if all were, on every ballot
    voters: Integers | None  # counted from 0. None if each ballot has its own
    blocs: Integers  # the component behind each ballot

    def with_offers(self, m: int) -> "Survey":
        """The same, with what was on offer spelled out even if it was everything."""
        if self.offered is not None:
            return self
        _check_entries(len(self.orders), self.orders.shape[1] + m)
        return self._replace(offered=np.broadcast_to(np.arange(m), (len(self.orders), m)))

    def specimens(self) -> "Survey":
        """A few ballots, on which each alternative is ranked, tied and offered if it ever is."""
        tables = [self.orders]
        if self.tied.any():
            tables.append(np.where(self.tied | np.roll(self.tied, -1, axis=1), self.orders, EMPTY))
        if self.offered is not None:
            tables.append(self.offered)
        chosen = np.concatenate([np.unique(t, return_index=True)[1] // t.shape[1] for t in tables])
        offered, voters = (None if x is None else x[chosen] for x in (self.offered, self.voters))
        return Survey(self.orders[chosen], self.tied[chosen], offered, voters, self.blocs[chosen])


def draw(
    point: Point, n: int, rng: np.random.Generator, top: int | None = None
) -> tuple[Integers, Integers]:
    """The first `top` places of n random rankings, best first, and the component behind each."""
    survey = draw_survey(replace(point, lengths=None), Design.drawn(point.m, top), n, rng, top)
    return survey.orders, survey.blocs


def draw_survey(
    point: Point, design: Design, n: int, rng: np.random.Generator, top: int | None = None
) -> Survey:
    """The ballots of n random voters. One that leaves a single alternative lists it too.

    That last place is implied, and `top` leaves it out if it would be past the first `top`.
    """
    lists = Questionnaires.of(design)
    in_use = [design.kinds[kind] for kind in np.unique(lists.kinds).tolist()]
    sizes = np.array([len(asked.offered) for asked in in_use])
    lengths = np.array([asked.top + sum(asked.ties) for asked in in_use])
    width = int(np.clip((lengths + (lengths == sizes - 1)).max(), 1, top))
    offer = 0 if (sizes == design.m).all() else int(sizes.max())
    _check_entries(n * ceil(lists.mean_length), width + offer)

    blocs = rng.choice(len(point.weights), size=n, p=point.weights)
    kinds, voters = lists.hand_out(_questionnaires(point, design, lists, blocs, rng))
    if voters is not None:
        blocs = blocs[voters]
    orders, offered = (np.full((len(kinds), size), EMPTY, np.int16) for size in (width, offer))
    tied, step = np.zeros(orders.shape, bool), _BATCH // sizes.max()
    for start in range(0, len(kinds), step):
        some = slice(start, start + step)
        tasks = Tasks.of(design, kinds[some], rng)
        rankings = tasks.rankings(point.worths, blocs[some], rng)
        own = some, slice(rankings.shape[1])  # this batch may lack the largest task
        orders[own], tied[own] = tasks.written(rankings)[:, :width], tasks.tied[:, :width]
        offered[own] = _increasing(rankings[:, :offer], design.m)
    return Survey(orders, tied, offered if offer else None, voters, blocs)


def _questionnaires(
    point: Point, design: Design, lists: Questionnaires, blocs: Integers, rng: np.random.Generator
) -> Integers:
    """One for each voter. With lengths, the bloc draws a class, and the design one within it."""
    if len(lists.shares) == 1:
        return np.zeros(len(blocs), int)
    if point.lengths is None:
        return rng.choice(len(lists.shares), size=len(blocs), p=lists.shares)
    classes = class_of(point.classes, [design.kinds[kind].top for kind in lists.kinds])
    within = lists.shares / np.bincount(classes, lists.shares)[classes]
    chosen = np.empty(len(blocs), int)
    for r, chances in enumerate(scaled(point.lengths[:, classes] * within)):
        chosen[blocs == r] = rng.choice(len(chances), size=np.count_nonzero(blocs == r), p=chances)
    return chosen


def _check_entries(ballots: int, width: int) -> None:
    """Refuse a sample that is too large to hold."""
    if ballots * width > MAX_ENTRIES:
        raise InputError(
            f"{ballots:,} ballots of {width:,} entries each is past the limit of {MAX_ENTRIES:,} "
            "entries. Draw fewer."
        )


def _increasing(rows: Integers, m: int) -> Integers:
    ordered = np.sort(np.where(rows == EMPTY, m, rows), axis=1)
    return np.where(ordered == m, EMPTY, ordered)
