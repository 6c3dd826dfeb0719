"""Probabilities and scores of ballots without ties, each in time linear in m.

Derivatives are by log-parameters: the k log-weights, then each component's m log-worths.
"""

from typing import NamedTuple

import numpy as np

from plident.model.ballots import EMPTY, Flags, Floats, Integers
from plident.model.sampling import Point


class Prefixes(NamedTuple):
    """Ballots, each filled up to all m alternatives."""

    items: Integers  # in the order of the ballot, and then the others
    places: Integers  # where each alternative stands in `items`
    listed: Flags
    offered: Flags

    @classmethod
    def of(cls, orders: Integers, m: int, partial: str = "top") -> "Prefixes":
        """From rows of alternatives, best first and padded with EMPTY."""
        keys = np.full((len(orders), m + 1), m, np.int16)  # EMPTY is the last column
        np.put_along_axis(keys, orders, np.arange(orders.shape[1]), axis=1)
        items = np.argsort(keys[:, :m], axis=1, kind="stable")
        listed = np.arange(m) < (orders != EMPTY).sum(axis=1, keepdims=True)
        return cls(items, np.argsort(items, axis=1), listed, listed | (partial == "top"))

    def scores(self, point: Point) -> tuple[Floats, Floats]:
        """Each ballot's log-probability, and a row with its gradient."""
        worths = point.worths[:, self.items] * self.offered
        masses = np.where(self.listed, worths[..., ::-1].cumsum(axis=2)[..., ::-1], 1.0)
        logs = np.log(np.where(self.listed, worths / masses, 1.0)).sum(axis=2)
        slopes = self.listed - worths * (self.listed / masses).cumsum(axis=2)
        rows = np.arange(len(self.items))[:, None]
        return mix(point.weights, logs.T, slopes[:, rows, self.places].transpose(1, 0, 2))


def mix(weights: Floats, logs: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    """The mixture's log-probabilities and scores, from those of the ballots in each component."""
    joint = logs + np.log(weights)
    total = np.logaddexp.reduce(joint, axis=1)
    shares = np.exp(joint - total[:, None])
    by_worth = (shares[:, :, None] * slopes).reshape(len(shares), -1)
    return total, np.concatenate([shares - weights, by_worth], axis=1)
