"""Every voter has the same chance of each bloc. The block is one row of log-weights."""

from dataclasses import replace

import numpy as np

from plident.fitting.terms.base import Factor, Tallies, normalise_logs
from plident.model.ballots import Floats
from plident.model.point import Point


class Weights:
    rows = 1

    def free_parameters(self, k: int) -> int:
        return k - 1

    def pack(self, point: Point) -> Floats:
        return np.log(point.weights[None])

    def unpack(self, block: Floats, point: Point) -> Point:
        return replace(point, weights=np.exp(block[0]))

    def normalise(self, block: Floats) -> None:
        normalise_logs(block, axis=-1)

    def at(self, block: Floats) -> Factor:
        def tallies(shares: Floats) -> Tallies:
            sizes = (np.ones(len(shares)) @ shares.reshape(len(shares), -1)).reshape(block.shape)
            return sizes, sizes.sum(axis=-1, keepdims=True) * np.exp(block)

        return Factor(block, tallies)

    def scores(self, block: Floats, posteriors: Floats) -> Floats:
        return np.asarray(posteriors[:, None] - np.exp(block))

    def weight_slopes(self, block: Floats) -> Floats:
        weights = np.exp(block[0])
        return np.asarray((np.diag(weights) - np.outer(weights, weights))[:, None])
