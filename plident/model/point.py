"""A mixture in floating point."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from plident.model.ballots import Floats
from plident.model.mixture import Mixture

_SMALLEST = 1e-300


@dataclass(frozen=True, eq=False)
class Point:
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

    @property
    def k(self) -> int:
        return len(self.weights)

    @property
    def m(self) -> int:
        return len(self.worths[0])

    @property
    def flat(self) -> Floats:
        """The weights, and then each component's worths."""
        return np.concatenate([self.weights, self.worths.ravel()])

    def blocs(self, index: Any) -> "Point":
        """The blocs that a numpy index picks. Their weights are not rescaled."""
        return replace(self, weights=self.weights[index], worths=self.worths[index])

    def rescaled(self, weights: Floats | None = None, worths: Floats | None = None) -> "Point":
        """The same blocs with any new weights and worths, scaled to sum to 1."""
        weights = self.weights if weights is None else weights
        worths = self.worths if worths is None else worths
        return replace(self, weights=scaled(weights), worths=scaled(worths))

    def exact(self, alternatives: tuple[str, ...] | None) -> Mixture:
        """The mixture that these floats spell."""
        return Mixture(self.weights.tolist(), self.worths.tolist(), alternatives)


def scaled(rows: Floats) -> Floats:
    """Each row over its sum."""
    return np.asarray(rows / rows.sum(axis=-1, keepdims=True))


def narrowed(shares: Floats, widest: float) -> Floats:
    """The shares, with no ratio between neighbours in size above `widest`."""
    order = np.argsort(-shares)
    gaps = np.minimum(-np.diff(np.log(shares[order]), prepend=0), np.log(widest))
    return scaled(np.exp(-gaps.cumsum())[np.argsort(order)])
