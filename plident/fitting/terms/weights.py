"""Every voter has the same chance of each bloc. The block is one row of log-weights."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from plident.fitting.terms.base import Factor, Tallies, normalise_logs
from plident.model.ballots import Floats
from plident.model.point import Point, narrowed


@dataclass(frozen=True)
class Weights:
    records: int
    rows = 1

    @property
    def features(self) -> csr_array:
        return csr_array(np.ones((self.records, 1)))

    def free_parameters(self, k: int) -> int:
        return k - 1

    def pack(self, point: Point) -> Floats:
        return np.log(point.weights[None])

    def unpack(self, block: Floats, point: Point) -> Point:
        return replace(point, weights=np.exp(block[0]))

    def normalise(self, block: Floats) -> None:
        normalise_logs(block, axis=-1)

    def lifted(self, point: Point, voters: float) -> Point:
        return replace(point, weights=narrowed(point.weights, max(voters, 100)))

    def at(self, block: Floats) -> Factor:
        def tallies(sizes: Floats, _counts: Floats) -> Tallies:
            return sizes, sizes.sum(axis=-1, keepdims=True) * np.exp(block)

        return Factor(block, tallies)

    def scores(self, block: Floats, posteriors: Floats) -> Floats:
        return np.asarray(posteriors[:, None] - np.exp(block))

    def weight_slopes(self, block: Floats) -> Floats:
        weights = np.exp(block[0])
        return np.asarray((np.diag(weights) - np.outer(weights, weights))[:, None])
