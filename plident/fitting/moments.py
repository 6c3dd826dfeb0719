"""The moments that GMM matches: how often a ranking starts with a given prefix."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from math import perm

import numpy as np
from scipy.sparse import csr_array

from plident.errors import InputError
from plident.model.ballots import EMPTY, Ballots, Floats, Integers, distinct_rows
from plident.model.dense import Dense
from plident.model.point import Point
from plident.model.probability import Outcome

MOMENT_SETS = ("auto", "paper-20", "paper-16")
MAX_MOMENTS = 20_000
MAX_JACOBIAN = 5_000_000  # moments times parameters

_CYCLES = [tuple((first + j) % 4 for j in range(4)) for first in range(4)]


@dataclass(frozen=True)
class Moments:
    """Events, and how often each happened among the ballots long enough to show it."""

    m: int
    events: list[Outcome]
    shown: csr_array  # distinct ballots × events
    places: Integers  # of each distinct ballot, before any tie
    counts: Floats

    @classmethod
    def of(cls, ballots: Ballots, k: int, name: str = "auto") -> "Moments":
        """The named set of moments for a mixture of k components."""
        m, places = ballots.m, np.minimum(ballots.strict_places, ballots.m - 1)
        if ballots.most_answers > 1:
            raise InputError(
                "GMM takes ballots to be independent, and one voter's are not. "
                "Fit voters with several ballots by EMM."
            )
        if ballots.partial == "subset" and not ballots.is_complete.all():
            raise InputError("GMM needs full or top-t ballots. Fit subset ballots with EMM.")
        events = _events(m, k, int(places.max()), name)
        shown, column = [], {event: i for i, event in enumerate(events)}
        for length in {len(event) for event in events}:
            rows = np.flatnonzero(places >= length)
            first, inverse = distinct_rows(ballots.orders[rows, :length])
            prefixes = map(tuple, ballots.orders[rows[first], :length].tolist())
            columns = np.array([column.get(prefix, EMPTY) for prefix in prefixes])[inverse]
            shown.append(np.array([rows, columns])[:, columns != EMPTY])
        rows, columns = np.hstack(shown)
        table = csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(places), len(events)))
        return cls(m, events, table, places, ballots.counts.astype(float))

    def counting(self, counts: Floats) -> "Moments":
        """The same events, with other counts of the distinct ballots."""
        return replace(self, counts=counts)

    @cached_property
    def sizes(self) -> Floats:
        """The ballots behind each frequency."""
        at_least = np.bincount(self.places, self.counts)[::-1].cumsum()[::-1]
        return at_least[[len(event) for event in self.events]].astype(float)

    @cached_property
    def frequencies(self) -> Floats:
        return np.asarray(self.counts @ self.shown / self.sizes)

    @property
    def depth(self) -> int:
        """The length of the longest prefix."""
        return len(self.events[-1])

    def predict(self, point: Point) -> tuple[Floats, Floats]:
        """The events' probabilities, and their Jacobian by the log-parameters."""
        logs, scores = self._prefixes.scores(point)
        probabilities = np.exp(logs)
        return probabilities, probabilities[:, None] * scores

    def covariance_times(self, point: Point, matrix: Floats) -> Floats:
        """The covariance of the frequencies under `point`, times a matrix.

        Two events have covariance (P(both) − P(one)·P(other)) / n, where n is the larger of
        their sizes, and both can happen only if one is a prefix of the other.
        """
        p = self.predict(point)[0]
        index = {event: i for i, event in enumerate(self.events)}
        pairs = [
            (index[event[:length]], i)
            for i, event in enumerate(self.events)
            for length in range(1, len(event))
            if event[:length] in index
        ]
        short, long = np.array(pairs, int).reshape(-1, 2).T
        nested = csr_array((p[long] / self.sizes[short], (short, long)), shape=(len(p), len(p)))
        both = nested @ matrix + nested.T @ matrix + (p / self.sizes)[:, None] * matrix
        sizes = np.unique(self.sizes)
        by_size = p[:, None] * (self.sizes[:, None] == sizes)
        apart = by_size @ (1 / np.maximum.outer(sizes, sizes)) @ (by_size.T @ matrix)
        return np.asarray(both - apart)

    def doubt(self, k: int) -> str | None:
        """Why these moments may fail to identify k components, if they may."""
        generic = Point.random(self.m, k, np.random.default_rng(0))
        rank, free = np.linalg.matrix_rank(self.predict(generic)[1]), k * self.m - 1
        if rank < free:
            return (
                f"The {len(self.events):,} moments cannot identify {k} components: they fix only "
                f"{rank} of the {free} free parameters. Use fewer components, or EMM."
            )
        if self.m < 2 * k or self.depth < 2 * k - 1:
            return (
                f"The moments may not identify {k} components. That is proved for {2 * k} "
                f"alternatives and the top {2 * k - 1} places, and here there are {self.m} and "
                f"the top {self.depth}."
            )
        return None

    @cached_property
    def _prefixes(self) -> Dense:
        padded = [(*event, *[EMPTY] * (self.depth - len(event))) for event in self.events]
        return Dense.of(np.array(padded), self.m)


def _events(m: int, k: int, places: int, name: str) -> list[Outcome]:
    if (m, k) == (4, 2) and places == 3:
        return _paper_events(name == "paper-16")
    if name != "auto":
        raise InputError(
            f"The moments {name} need 4 alternatives, 2 components and some full rankings. "
            "Use the moments auto."
        )
    if places == 0:
        raise InputError("Every ballot starts with a tie, and GMM cannot use ties. Use EMM.")
    size = k * (m + 1)
    most = min(MAX_MOMENTS, MAX_JACOBIAN // size - size)
    events: list[Outcome] = []
    for length in range(1, min(2 * k - 1, places) + 1):
        if len(events) + perm(m, length) > most:
            break
        events += permutations(range(m), length)
    if not events:
        raise InputError(f"GMM cannot take {k} components of {m:,} alternatives. Use EMM.")
    return events


def _paper_events(minimal: bool) -> list[Outcome]:
    """The moments of Zhao, Piech and Xia (2016): first places, top pairs and cyclic rankings."""
    # The three pairs that start with i add up to the first place of i, so one is redundant.
    pairs = [(i, j) for i, j in permutations(range(4), 2) if not (minimal and j == (i - 1) % 4)]
    return [*((i,) for i in range(4)), *pairs, *(cycle[:3] for cycle in _CYCLES)]
