"""The likelihood of a mixture: a product of terms for each record and bloc, summed over the blocs.

Optimisers, resampling and the near rival see only this. Its parameters are one array, `logs`, with
a column for each bloc and a block of rows for each term.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from plident.fitting.records import Records
from plident.fitting.terms.answers import Answers
from plident.fitting.terms.base import Factor, Membership, Tallies, Term
from plident.fitting.terms.weights import Weights
from plident.model.ballots import Floats
from plident.model.point import Point

TINY = 1e-100  # the smallest worth, so that no product or quotient leaves the floats
LOG_TINY = float(np.log(TINY))
_UNDERFLOW = 1e-180  # a record's probability below this is found again, rescaled
_OVERHEAD = 25_000  # of one evaluation and its step, in table entries
_BATCH = 200_000  # table entries of one evaluation, to stay in the processor's cache
_MOST_SCORES = 2_000_000  # entries that are held at once


class Posterior(NamedTuple):
    """The E step."""

    logs: Floats  # each record's log-probability
    joint: Floats  # in proportion to each record's chance of each bloc
    totals: Floats  # of each row of `joint`
    factors: list[Factor]

    def shares(self, counts: Floats | float = 1.0) -> Floats:
        """Each record's count, split among the blocs."""
        return np.asarray(self.joint * (counts / self.totals)[..., None])

    def objective(self, counts: Floats) -> Floats:
        """The log-likelihood plus the log of the prior."""
        log_prior = sum(factor.log_prior for factor in self.factors)
        return np.asarray(np.add.reduce(counts * self.logs) + log_prior)

    def tallies(self, counts: Floats) -> Tallies:
        """Those of every term, shaped like the parameters."""
        shares = self.shares(counts)
        observed, expected = zip(*(factor.tallies(shares) for factor in self.factors), strict=True)
        return np.concatenate(observed), np.concatenate(expected)

    def gradient(self, counts: Floats) -> Floats:
        """Of the objective."""
        return np.asarray(np.subtract(*self.tallies(counts)))


@dataclass(frozen=True)
class Likelihood:
    records: Records
    prior: float = 0.0

    @cached_property
    def membership(self) -> Membership:
        return Weights()

    @cached_property
    def blocks(self) -> list[tuple[Term, slice]]:
        """Each term with its rows. The answers come first, and membership second."""
        terms: list[Term] = [Answers(self.records.choices, self.prior), self.membership]
        ends = accumulate((term.rows for term in terms), initial=0)
        return [(term, slice(*rows)) for term, rows in zip(terms, pairwise(ends), strict=True)]

    @property
    def m(self) -> int:
        return self.records.choices.m

    def free_parameters(self, k: int) -> int:
        return sum(term.free_parameters(k) for term, _ in self.blocks)

    def pack(self, point: Point) -> Floats:
        return np.ascontiguousarray(np.vstack([term.pack(point) for term, _ in self.blocks]))

    def unpack(self, logs: Floats) -> Point:
        point = Point(np.empty(0), np.empty((0, 0)))
        for term, rows in self.blocks:
            point = term.unpack(logs[rows], point)
        return point

    def normalised(self, logs: Floats, floor: Floats | float = LOG_TINY) -> Floats:
        """The same model, with its scales fixed and nothing below the floor. Overwrites `logs`."""
        for term, rows in self.blocks:
            term.normalise(logs[rows])
        return np.asarray(np.maximum(logs, floor))

    def at(self, logs: Floats) -> Posterior:
        factors = [term.at(logs[rows]) for term, rows in self.blocks]
        table = factors[0].logs  # passes over it are most of the work, so it is not copied
        for factor in factors[1:]:
            table += factor.logs
        joint, k = np.exp(table), logs.shape[-1]
        totals = (joint.reshape(-1, k) @ np.ones(k)).reshape(table.shape[:-1])
        if totals.min() >= _UNDERFLOW:
            return Posterior(np.log(totals), joint, totals, factors)
        is_low, shifts = totals < _UNDERFLOW, np.zeros(totals.shape)
        shifts[is_low] = table[is_low].max(axis=-1)
        joint[is_low] = np.exp(table[is_low] - shifts[is_low][:, None])
        totals[is_low] = joint[is_low].sum(axis=-1)
        return Posterior(np.log(totals) + shifts, joint, totals, factors)

    def posterior(self, point: Point) -> Posterior:
        return self.at(self.pack(point))

    def log_likelihood(self, point: Point) -> float:
        """In natural logs, with no multinomial constant and no prior."""
        return float((self.records.counts * self.posterior(point).logs).sum())

    def scores(self, logs: Floats) -> Floats:
        """A row for each record: the gradient of its log-probability by the flattened `logs`."""
        posteriors = self.at(logs).shares()
        parts = [term.scores(logs[rows], posteriors) for term, rows in self.blocks]
        return np.concatenate(parts, axis=1).reshape(len(posteriors), -1)

    def information(self, logs: Floats) -> Floats:
        """The sum over the voters of each score times its transpose."""
        records, total = self.records, np.zeros((logs.size, logs.size))
        parts = 1 + len(records) * logs.size // _MOST_SCORES
        for kept in np.array_split(np.arange(len(records)), parts):
            some = records.among(kept, records.counts[kept]) if parts > 1 else records
            scores = self.on(some).scores(logs) * np.sqrt(some.counts)[:, None]
            total += scores.T @ scores
        return total

    def slopes_of(self, directions: Floats, logs: Floats) -> Floats:
        """For each row d of `directions`, the gradient of d · `Point.flat` by flattened `logs`."""
        k, (_, answers), (_, membership) = logs.shape[1], *self.blocks[:2]
        worths, slopes = np.exp(logs[answers]), np.zeros((len(directions), *logs.shape))
        pulls = directions[:, k:].reshape(-1, k, self.m).transpose(0, 2, 1) * worths
        slopes[:, answers] = pulls - worths * pulls.sum(axis=1, keepdims=True)
        of_weights = self.membership.weight_slopes(logs[membership])
        slopes[:, membership] = np.tensordot(directions[:, :k], of_weights, 1)
        return slopes.reshape(len(directions), -1)

    def on(self, records: Records) -> "Likelihood":
        """The same model, for other records."""
        return replace(self, records=records)

    def counting(self, counts: Floats) -> "Likelihood":
        """The same, with other numbers of voters behind the records."""
        return self.on(replace(self.records, counts=counts))

    def cost(self, k: int) -> int:
        """The work of one evaluation."""
        return _OVERHEAD + (k + 1) * self.records.choices.cost

    def batch_size(self, k: int) -> int:
        """How many sets of parameters to evaluate at once."""
        return max(1, _BATCH // (k * self.records.choices.size))
