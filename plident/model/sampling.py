"""Mixtures in floating point, and random rankings drawn from them."""

from typing import NamedTuple

import numpy as np

from plident.errors import InputError
from plident.model.ballots import Floats, Integers
from plident.model.mixture import Mixture

MAX_ENTRIES = 200_000_000
_SMALLEST = 1e-300
_BATCH = 1_000_000


class Point(NamedTuple):
    """k weights and k rows of m worths. The weights, and each row, sum to 1."""

    weights: Floats
    worths: Floats

    @classmethod
    def of(cls, mixture: Mixture) -> "Point":
        """The nearest floats that are positive."""
        weights, worths = np.array(mixture.weights, float), np.array(mixture.components, float)
        return cls(np.maximum(weights, _SMALLEST), np.maximum(worths, _SMALLEST))

    @classmethod
    def random(cls, m: int, k: int, rng: np.random.Generator) -> "Point":
        """Weights and components that are uniform on their simplices."""
        return cls(rng.dirichlet(np.ones(k)), rng.dirichlet(np.ones(m), k))

    def exact(self, alternatives: tuple[str, ...]) -> Mixture:
        """The mixture that these floats spell."""
        return Mixture(self.weights.tolist(), self.worths.tolist(), alternatives)


def draw(
    point: Point, n: int, rng: np.random.Generator, top: int | None = None
) -> tuple[Integers, Integers]:
    """The first `top` places of n random rankings, best first, and the component behind each."""
    k, m = point.worths.shape
    width = m if top is None else min(top, m)
    if n * width > MAX_ENTRIES:
        raise InputError(
            f"{n:,} ballots of {width:,} places is past the limit of {MAX_ENTRIES:,} entries. "
            "Draw fewer."
        )
    labels = rng.choice(k, size=n, p=point.weights)
    orders = np.empty((n, width), np.int16)
    logs, step = np.log(point.worths), max(1, _BATCH // m)
    for start in range(0, n, step):
        batch = logs[labels[start : start + step]]
        # Sorting log-worths plus Gumbel noise gives exactly a Plackett-Luce ranking.
        orders[start : start + step] = np.argsort(-batch - rng.gumbel(size=batch.shape))[:, :width]
    return orders, labels
