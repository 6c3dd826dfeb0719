"""A mixture in floating point."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from plident.model.ballots import Floats, Integers
from plident.model.mixture import Mixture

_SMALLEST = 1e-300
_BY_BLOC = ("weights", "worths", "lengths", "coefficients")

Classes = tuple[tuple[int, int], ...]  # the least and the greatest length of each, in order


@dataclass(frozen=True, eq=False)
class Point:
    """k weights and k rows of m worths. The weights, and each row, sum to 1."""

    weights: Floats
    worths: Floats
    # If each bloc has its own ballot lengths: a row for each, with its chance of each class.
    lengths: Floats | None = None
    classes: Classes = ()
    # If covariates x predict the bloc: a row for each. Its chance is in proportion to its weight
    # times exp(coefficients · x), where x starts with a 1.
    coefficients: Floats | None = None
    noise: int | None = None  # the bloc that ranks at random. In a search it is the last, -1

    @classmethod
    def of(cls, mixture: Mixture) -> "Point":
        """The nearest floats that are positive."""
        weights, worths = np.array(mixture.weights, float), np.array(mixture.components, float)
        point = cls(weights.clip(_SMALLEST), worths.clip(_SMALLEST), noise=mixture.noise)
        if mixture.lengths is None:
            return point
        classes, rows = mixture.lengths
        return replace(point, lengths=np.array(rows, float).clip(_SMALLEST), classes=classes)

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
        rows = {name: getattr(self, name) for name in _BY_BLOC}
        return replace(self, **{name: x[index] for name, x in rows.items() if x is not None})

    def beside(self, other: "Point") -> "Point":
        """An even mixture of the two."""
        pairs = {name: (getattr(self, name), getattr(other, name)) for name in _BY_BLOC}
        rows: Any = {name: np.concatenate(x) for name, x in pairs.items() if x[0] is not None}
        return replace(self, **rows).rescaled()

    def reweighted(self, weights: Floats) -> "Point":
        """With other overall weights, but the same chance of each bloc at any covariates."""
        if self.coefficients is None:
            return self.rescaled(weights)
        coefficients = self.coefficients.copy()
        coefficients[:, 0] += np.log(self.weights / weights)
        return replace(self.rescaled(weights), coefficients=coefficients)

    def chances(self, x: Floats) -> Floats:
        """For each row of covariates, that of each bloc."""
        assert self.coefficients is not None
        logits = np.log(self.weights) + x @ self.coefficients.T
        return scaled(np.exp(logits - logits.max(axis=1, keepdims=True)))

    def rescaled(self, weights: Floats | None = None, worths: Floats | None = None) -> "Point":
        """The same blocs with any new weights and worths, scaled to sum to 1."""
        weights = self.weights if weights is None else weights
        worths = self.worths if worths is None else worths
        return replace(self, weights=scaled(weights), worths=scaled(worths))

    def exact(
        self, alternatives: tuple[str, ...] | None, covariates: Sequence[str] = ()
    ) -> Mixture:
        """The mixture that these floats spell."""
        return Mixture(
            self.weights.tolist(),
            self.worths.tolist(),
            alternatives,
            lengths=None if self.lengths is None else (self.classes, self.lengths.tolist()),
            covariates=covariates,
            noise=None if self.noise is None else self.noise % self.k,
        )


def class_of(classes: Classes, lengths: Any) -> Integers:
    """A length that no class holds goes with the next longer one, or else with the longest."""
    return np.asarray(np.searchsorted([greatest for _, greatest in classes[:-1]], lengths))


def scaled(rows: Floats) -> Floats:
    """Each row over its sum."""
    return np.asarray(rows / rows.sum(axis=-1, keepdims=True))


def narrowed(shares: Floats, widest: float) -> Floats:
    """The shares, with no ratio between neighbours in size above `widest`."""
    order = np.argsort(-shares)
    gaps = np.minimum(-np.diff(np.log(shares[order]), prepend=0), np.log(widest))
    return scaled(np.exp(-gaps.cumsum())[np.argsort(order)])
