"""The likelihood of a mixture: a product of terms for each record and bloc, summed over the blocs.

Optimisers, resampling and the near rival see only this. Its parameters are one array, `logs`, with
a column for each bloc and a block of rows for each term.
"""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import hstack

from plident.fitting.products import Product
from plident.fitting.records import Records
from plident.fitting.terms.answers import Answers
from plident.fitting.terms.base import Factor, Membership, Tallies, Term
from plident.fitting.terms.lengths import Lengths
from plident.fitting.terms.logit import Logit
from plident.fitting.terms.weights import Weights
from plident.model.ballots import Floats
from plident.model.point import Classes, Point, class_of, scaled

TINY = 1e-100  # the smallest worth, so that no product or quotient leaves the floats
LOG_TINY = float(np.log(TINY))
_SAFE_LOG = -650.0  # of a probability that needs no rescaling
_OVERHEAD = 25_000  # of one evaluation and its step, in table entries
_BATCH = 60_000  # table entries of one evaluation, to stay in the processor's cache
_MOST_SCORES = 2_000_000  # entries that are held at once


class Posterior(NamedTuple):
    """The E step."""

    logs: Floats  # each record's log-probability
    joint: Floats  # in proportion to each record's chance of each bloc
    totals: Floats  # of each row of `joint`
    factors: list[Factor]
    by_feature: Product  # features × records

    def shares(self, counts: Floats | float = 1.0) -> Floats:
        """Each record's count, split among the blocs."""
        return np.asarray(self.joint * (counts / self.totals)[..., None])

    def objective(self, counts: Floats) -> Floats:
        """The log-likelihood plus the log of the prior."""
        log_prior = sum(factor.log_prior for factor in self.factors)
        return np.asarray(np.add.reduce(counts * self.logs) + log_prior)

    def tallies(self, counts: Floats) -> Tallies:
        """Those of every term, shaped like the parameters."""
        uses, parts = self.by_feature.times(self.shares(counts)), []
        for factor in self.factors:
            parts.append(factor.tallies(uses[-len(factor.logs) :], counts))
            uses = uses[: -len(factor.logs)]
        observed, expected = zip(*parts, strict=True)
        return np.concatenate(observed), np.concatenate(expected)

    def gradient(self, counts: Floats) -> Floats:
        """Of the objective."""
        return np.asarray(np.subtract(*self.tallies(counts)))


@dataclass(frozen=True)
class Likelihood:
    records: Records
    prior: float = 0.0
    classes: Classes = ()  # of length, if each bloc has its own
    noise: int | None = None

    @classmethod
    def of(cls, records: Records, point: Point) -> "Likelihood":
        """With the terms that this point has, as far as these records can show them."""
        return cls(records, 0, () if records.lengths is None else point.classes, point.noise)

    @cached_property
    def membership(self) -> Membership:
        regressors = self.records.regressors
        counts = self.records.counts
        return Weights(len(counts)) if regressors is None else Logit(regressors, counts)

    @cached_property
    def blocks(self) -> list[tuple[Term, slice]]:
        """Each term with its rows. The answers come first, and membership second."""
        answers = Answers(self.records.choices, self.prior, self.noise)
        terms: list[Term] = [answers, self.membership]
        if self.classes:
            terms.append(Lengths(self.records, self.classes))
        ends = accumulate((term.rows for term in terms), initial=0)
        return [(term, slice(*rows)) for term, rows in zip(terms, pairwise(ends), strict=True)]

    @cached_property
    def _features(self) -> tuple[Product, Product]:
        """Those of all terms side by side, so that one product each way serves them all.

        The terms stand in reverse, since a row should begin with what most records share.
        """
        matrix = Product.of(hstack([term.features for term, _ in self.blocks[::-1]], format="csr"))
        return matrix, matrix.transposed()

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

    def lifted(self, point: Point, crossings: float) -> Point:
        """Off the boundary, where logarithms feel no pull, so that so many voters cross it."""
        for term, _ in reversed(self.blocks):
            point = term.lifted(point, self.records.n / crossings)
        return point

    def at(self, logs: Floats) -> Posterior:
        factors = [term.at(logs[rows]) for term, rows in self.blocks]
        features, by_feature = self._features
        table = features.times(np.concatenate([factor.logs for factor in factors[::-1]]))
        shifts = [factor.shift for factor in factors if factor.shift is not None]
        if shifts or table.min() < _SAFE_LOG:
            # numpy is slow along a short last axis.
            shifts.append(reduce(np.maximum, table.T).T.copy())
            table -= shifts[-1][..., None]
        joint, k = np.exp(table, out=table), logs.shape[-1]
        totals = (joint.reshape(-1, k) @ np.ones(k)).reshape(table.shape[:-1])
        return Posterior(sum(shifts, np.log(totals)), joint, totals, factors, by_feature)

    def posterior(self, point: Point) -> Posterior:
        return self.at(self.pack(point))

    def log_likelihood(self, point: Point) -> float:
        """In natural logs, with no multinomial constant and no prior."""
        return float((self.records.counts * self.log_probabilities(point)).sum())

    def log_probabilities(self, point: Point) -> Floats:
        """Of each record given its length, so that they compare with those of shared lengths."""
        logs = self.posterior(point).logs
        if point.lengths is None or not self.classes:
            return logs
        shares = point.weights @ point.lengths
        return np.asarray(logs - np.log(shares)[class_of(self.classes, self.records.lengths)])

    def priors(self, point: Point) -> Floats:
        """Each record's chance of each bloc, given all but its answers."""
        logs, total = self.pack(point), np.zeros((len(self.records), point.k))
        for term, rows in self.blocks[1:]:
            total += term.features @ term.at(logs[rows]).logs
        return scaled(np.exp(total - total.max(axis=1, keepdims=True)))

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
