"""A voter's covariates give the chance of each bloc, by a multinomial logit.

The block has a row of coefficients for each standardised regressor, of which the first is constant.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from plident.fitting.covariates import Regressors
from plident.fitting.terms.base import Factor, Tallies
from plident.model.ballots import Floats
from plident.model.point import Point


@dataclass(frozen=True)
class Logit:
    regressors: Regressors
    counts: Floats  # the voters with each row of them

    @property
    def rows(self) -> int:
        return len(self.regressors.root)

    @property
    def features(self) -> csr_array:
        return csr_array(self.regressors.standard)

    def free_parameters(self, k: int) -> int:
        return self.rows * (k - 1)

    def pack(self, point: Point) -> Floats:
        in_units = np.zeros((self.rows, point.k))
        if point.coefficients is not None:
            in_units += point.coefficients.T
        in_units[0] += np.log(point.weights)
        return np.asarray(self.regressors.root @ in_units)

    def unpack(self, block: Floats, point: Point) -> Point:
        """A bloc's weight is the mean of its chances."""
        weights = np.maximum(self.counts @ self.chances(block) / self.counts.sum(), 1e-100)
        coefficients = np.linalg.solve(self.regressors.root, block).T.astype(float)
        coefficients[:, 0] -= np.log(weights)
        return replace(point, weights=weights, coefficients=coefficients)

    def normalise(self, block: Floats) -> None:
        block -= block.mean(axis=-1, keepdims=True)

    def lifted(self, point: Point, voters: float) -> Point:
        """The nearest logit, by least squares, to chances that are not far below 1 / voters."""
        logs, x = self._logs(self.pack(point))[0].T, self.regressors.standard
        if logs.min() > -2 * np.log(max(voters, 100)):
            return point
        raised = np.maximum(logs, -np.log(max(voters, 100)))
        return self.unpack((x.T * self.counts) @ raised / self.counts.sum(), point)

    def at(self, block: Floats) -> Factor:
        """Its M step is a Newton step in each coefficient, damped where that would be long."""
        x, (logs, shift) = self.regressors.standard, self._logs(block)

        def tallies(observed: Floats, counts: Floats) -> Tallies:
            predicted = np.exp(logs) * counts.T
            gradient, curvature = observed - (predicted @ x).T, (predicted @ self._squares).T
            return curvature + gradient.clip(min=0), curvature - gradient.clip(max=0)

        return Factor(block, tallies, shift.T)

    def scores(self, block: Floats, posteriors: Floats) -> Floats:
        residuals = posteriors - self.chances(block)
        return np.asarray(self.regressors.standard[..., None] * residuals[:, None])

    def chances(self, block: Floats) -> Floats:
        return np.exp(self._logs(block)[0].T)

    def weight_slopes(self, block: Floats) -> Floats:
        chances, k = self.chances(block), block.shape[1]
        x = self.regressors.standard * (self.counts / self.counts.sum())[:, None]
        return np.array([(x.T * chances[:, r]) @ (np.eye(k)[r] - chances) for r in range(k)])

    @cached_property
    def _squares(self) -> Floats:
        return self.regressors.standard**2

    def _logs(self, block: Floats) -> tuple[Floats, Floats]:
        """The log-chances, and what was added to the logits to make them. Records come last."""
        logits = block.T @ self.regressors.standard.T
        highest = logits.max(axis=0)
        shift = -highest - np.log(np.exp(logits - highest).sum(axis=0))
        return logits + shift, shift
