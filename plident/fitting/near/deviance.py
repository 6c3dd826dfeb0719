"""How much worse than the best a mixture fits some ballots, or those that a design would bring."""

from dataclasses import dataclass
from math import ceil, log
from typing import NamedTuple, Self

import numpy as np

from plident.certificate.near import MOST_VOTERS
from plident.fitting.expected import Expected
from plident.fitting.likelihood import Likelihood
from plident.model.ballots import Floats
from plident.model.point import Point

_LARGEST_LOG = 600.0
_OVERLAP = 0.19  # if ρ^(2n) is above this, the error rates of any test sum to over 10%


class Slope(NamedTuple):
    value: float
    gradient: Floats


@dataclass(frozen=True)
class Deviance:
    """2·(ℓ̂ − ℓ) on the ballots that were cast."""

    likelihood: Likelihood  # with no prior
    reference: Floats  # each record's log-probability, at the point where the deviance is 0

    @classmethod
    def around(cls, likelihood: Likelihood, best: Point) -> Self:
        return cls(likelihood, likelihood.posterior(best).logs)

    def __call__(self, point: Point) -> float:
        return self._terms(self.likelihood.posterior(point).logs - self.reference)[0]

    def slope(self, logs: Floats) -> Slope:
        """With its gradient by the flattened parameters."""
        posterior = self.likelihood.at(logs)
        value, pulls = self._terms(posterior.logs - self.reference)
        return Slope(value, posterior.gradient(pulls).ravel())

    def _terms(self, log_ratios: Floats) -> tuple[float, Floats]:
        """The deviance, and its slope by each record's log-probability."""
        pulls = -2 * self.likelihood.records.counts
        return float((pulls * log_ratios).sum()), pulls


class ExpectedDeviance(Deviance):
    """2·n·KL from the reference, for records whose counts are those that it expects.

    With r = q/p, the mean of r − 1 is 0. Adding it makes every term −log r positive, so that
    neither rounding nor simulation can move the minimum.
    """

    def _terms(self, log_ratios: Floats) -> tuple[float, Floats]:
        excess, counts = np.expm1(log_ratios.clip(max=_LARGEST_LOG)), self.likelihood.records.counts
        return 2 * float((counts * (excess - log_ratios)).sum()), 2 * counts * excess


def voters_needed(expected: Expected, given: Point, rival: Point) -> int:
    """Le Cam's bound on the voters that tell the rival apart, with both errors below 5%."""
    likelihood, groups = expected
    roots = (likelihood.posterior(rival).logs - likelihood.posterior(given).logs) / 2
    sizes = np.bincount(groups, likelihood.records.counts)
    apart = np.bincount(groups, likelihood.records.counts * np.expm1(roots.clip(max=300)) ** 2 / 2)
    apart = (apart[sizes > 0] / sizes[sizes > 0]).clip(max=1 - 1e-9)
    log_affinity = float(np.average(np.log1p(-apart), weights=sizes[sizes > 0]))
    return ceil(log(_OVERLAP) / min(2 * log_affinity, log(_OVERLAP) / MOST_VOTERS))
