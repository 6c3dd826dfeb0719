"""The probability that a tie comes first, in any of its orders.

`masses` has a row for each of the tie's choice sets, with that set's worth. Its other axes are any
ties or components. A small tie is summed over its states, and a large one is an integral.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from plident.model.ballots import Flags, Floats, Integers

_LARGEST_SUMMED = 4
_SLOWEST = 1e-15  # below this rate, a clock's chance is in proportion to it
_BATCH = 15_000  # terms of sums or integrals, to stay in the processor's cache


class TiedChoices(NamedTuple):
    """Distinct ties of one size."""

    items: Integers  # a row for each tie
    sets: Integers  # a row for each tie, with the choice sets that `subsets_of` gives

    def log_probabilities(self, logs: Floats, masses: Floats) -> Floats:
        """Of each tie in each component, from the log-worths and the masses of all choice sets."""
        parts = self._batches(masses)
        return np.vstack([ways.log_probability(logs[self.items[some].T]) for some, ways in parts])

    def add_tallies(self, uses: Floats, masses: Floats, wins: Floats, visits: Floats) -> None:
        """Add the expected wins and visits to sets, given how often each tie occurs."""
        for some, ways in self._batches(masses):
            np.add.at(visits, self.sets[some].T, uses[some] * ways.visits())
        np.add.at(wins, self.items, uses[:, None])

    def visits(self, masses: Floats) -> Floats:
        """The expected visits of each tie to each of its sets, by component."""
        parts = [ways.visits() for _, ways in self._batches(masses)]
        return np.concatenate(parts, axis=1).swapaxes(0, 1)

    def beaten(self) -> Integers:
        """For each tied alternative, a choice set with no other rival than those after the tie."""
        size = self.items.shape[1]
        return self.sets[:, 2 ** np.arange(size) - 1 if size <= _LARGEST_SUMMED else [-1] * size]

    def _batches(self, masses: Floats) -> Iterator[tuple[slice, "_Paths | _Clocks"]]:
        size = self.items.shape[1]
        for some in batches(len(self.items), size, masses.shape[1]):
            yield some, _ways(size, masses[self.sets[some].T])


def batches(count: int, size: int, k: int) -> Iterator[slice]:
    """How to split so many ties of one size."""
    terms = 2**size if size <= _LARGEST_SUMMED else size * len(_rule(size)[0])
    step = max(1, _BATCH // (k * terms))
    return (slice(start, start + step) for start in range(0, count, step))


def tie_scores(worths: Floats, size: int) -> tuple[Floats, Floats]:
    """The log-probability that the first `size` rows of worths lead, and its slope by each log."""
    holds = _sets(size)
    parts = np.concatenate([worths[:size], worths[size:].sum(axis=0, keepdims=True)])
    masses = np.tensordot(holds, parts, 1)
    ways = _ways(size, masses)
    exposure = np.tensordot(holds.T, ways.visits() / masses, 1)
    slopes = -worths * exposure[-1]
    slopes[:size] = 1 - worths[:size] * exposure[:-1]
    return ways.log_probability(np.log(worths[:size])), slopes


def subsets_of(items: Integers, left: Flags) -> Iterator[Flags]:
    """The choice sets of some ties, given what is left when the ties begin."""
    for held in _sets(items.shape[1]):
        sets = left & held[-1]
        np.put_along_axis(sets, items, held[:-1], axis=1)
        yield sets


@cache
def _sets(size: int) -> Flags:
    """Which tied alternatives each choice set holds, and last whether it holds all the rest."""
    if size <= _LARGEST_SUMMED:
        return np.pad(_holds(size), ((0, 0), (0, 1)), constant_values=True)
    return np.eye(size + 1, dtype=bool)


@cache
def _rule(size: int) -> tuple[Floats, Floats]:
    """The nodes and log-weights of the trapezoid rule for the integral of f(s) exp(-s).

    It runs over u, with s = exp(u - exp(-u - 3)). If all clocks are slow, the integrand is a gamma
    density that peaks at s = size, with a width in u of 1/√size. That sets the end and the step.
    """
    step = min(0.25, 0.7 / np.sqrt(size))
    u = np.arange(-6, np.log(size + 8 * np.sqrt(size) + 25), step)
    log_nodes = u - np.exp(-u - 3)
    nodes = np.exp(log_nodes)
    return nodes, np.log(step * (1 + np.exp(-u - 3))) + log_nodes - nodes


def _ways(size: int, masses: Floats) -> "_Paths | _Clocks":
    return _Paths.through(masses) if size <= _LARGEST_SUMMED else _Clocks.of(masses)


class _Clocks(NamedTuple):
    """Each alternative rings at an exponential time, at the rate of its worth.

    The tie leads if all its clocks ring before the first of the rest, at time s. With the rest's
    worth as the unit, that chance is the integral of exp(-s) times the product of 1 - exp(-rate s).
    """

    rates: Floats
    rung: Floats  # the chance that each clock has rung, with a last axis for the nodes
    terms: Floats  # of the integral, over the largest of them
    log_largest: Floats

    @classmethod
    def of(cls, masses: Floats) -> "_Clocks":
        rates = masses[:-1] / masses[-1]
        nodes, log_weights = _rule(len(rates))
        rung = -np.expm1(np.multiply.outer(rates.clip(_SLOWEST), -nodes).clip(-40))
        logs = np.log(rung).sum(axis=0) + log_weights
        largest = logs.max(axis=-1)
        return cls(rates, rung, np.exp(logs - largest[..., None]), largest)

    def log_probability(self, _log_worths: Floats) -> Floats:
        slower = np.log(self.rates.clip(max=_SLOWEST) / _SLOWEST).sum(axis=0)
        return np.asarray(np.log(self.terms.sum(axis=-1)) + self.log_largest + slower)

    def visits(self) -> Floats:
        """Each set's worth times the time that it is expected to wait, given that the tie leads."""
        nodes, _ = _rule(len(self.rates))
        times = self.terms * nodes / self.terms.sum(axis=-1, keepdims=True)
        odds = 1 / self.rung
        odds -= 1
        slopes = self.rates.clip(_SLOWEST) * np.einsum("i...n,...n->i...", odds, times)
        # A slow clock rings half way on average, and 1 - slope would lose that to rounding.
        own = np.where(self.rates < 1e-8, self.rates * times.sum(axis=-1) / 2, 1 - slopes)
        return np.concatenate([own, slopes.sum(axis=0, keepdims=True)])


class _Paths(NamedTuple):
    """The ways from each state to the end: 2^g states in place of the g! orders.

    A state is the set of tied alternatives not yet chosen, as a bit mask. The choice sets are
    those of the states from 1 up.
    """

    masses: Floats
    alone: Floats  # the masses of the states with one tied alternative
    # The chance that a state's alternatives all lead, over the product of the chances that each
    # would lead alone. It lies between 1 and g!, so it needs no logarithms. Row 0 is the end.
    ratios: Floats

    @classmethod
    def through(cls, masses: Floats) -> "_Paths":
        size = len(masses).bit_length()
        alone = masses[2 ** np.arange(size) - 1]
        ratios = np.ones((2**size, *masses.shape[1:]))
        for states, left, _ in _levels(size):
            ways = sum(alone[chosen] * ratios[states ^ (1 << chosen)] for chosen in left)
            ratios[states] = ways / masses[states - 1]
        return cls(masses, alone, ratios)

    def log_probability(self, log_worths: Floats) -> Floats:
        return np.asarray((log_worths - np.log(self.alone)).sum(axis=0) + np.log(self.ratios[-1]))

    def visits(self) -> Floats:
        """The chance of passing through each state, given that the tie comes first."""
        leaving = np.empty_like(self.masses)  # that chance, over the state's ratio and mass
        leaving[-1] = 1 / (self.ratios[-1] * self.masses[-1])
        for states, _, gone in reversed(_levels(len(self.alone))[:-1]):
            ways = sum(self.alone[last] * leaving[(states | (1 << last)) - 1] for last in gone)
            leaving[states - 1] = ways / self.masses[states - 1]
        return np.asarray(leaving * self.masses * self.ratios[1:])


@cache
def _holds(size: int) -> Flags:
    """Which tied alternatives each state holds."""
    return np.asarray((np.arange(1, 2**size)[:, None] >> np.arange(size)) % 2 == 1)


@cache
def _levels(size: int) -> list[tuple[Integers, Integers, Integers]]:
    """The states with 1, 2, ... left. Each has a column of those left, and one of those gone."""
    holds, levels = _holds(size), []
    for count in range(1, size + 1):
        rows = np.flatnonzero(holds.sum(axis=1) == count)
        left_first = np.argsort(~holds[rows], axis=1, kind="stable").T
        levels.append((rows + 1, left_first[:count], left_first[count:]))
    return levels
