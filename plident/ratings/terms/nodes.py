"""Terms that score each rating alone: a table of levels, and a term that is held fixed."""

import numpy as np
from scipy import sparse

from plident.ratings.data import USER, Floats, Ints, Ratings, on_grid
from plident.ratings.terms.base import Conditional, NodeTerm, Traced, add_columns

FEATURE_PENALTY = 4  # a feature's weight, against an id's own


class Frozen(NodeTerm):
    """A fitted term whose parameters no longer move."""

    def __init__(self, term: NodeTerm, parameters: Floats) -> None:
        self.data, self.penalty = term.data, np.zeros(0)
        self._term, self._parameters = term, parameters

    def conditional(self, cells: Ints) -> Conditional:
        scores, _ = self._term.conditional(cells)(self._parameters)
        return lambda _: (scores, lambda _: np.zeros(0))


class Levels(NodeTerm):
    """A score for each level, for each user or item (`owner`), or one for all (`None`).

    The level indicators are coded as orthogonal polynomials, so that the prior can let a mean
    move more freely than a spread, and a spread more freely than a liking for whole stars.
    """

    def __init__(self, data: Ratings, owner: int | None, penalties: tuple[float, ...]) -> None:
        self.data, self.owner = data, owner
        self._basis = on_grid(_contrasts(data.k))
        degrees = np.minimum(np.arange(data.k - 1), len(penalties) - 1)
        if owner is None:
            self._design: sparse.csr_array = sparse.csr_array(np.ones((1, 1)))
            weights = np.ones(1)
        else:
            self._design, weights = data.sides[owner].design, prior_weights(data, owner)
        self.penalty = np.outer(weights, np.array(penalties)[degrees]).ravel()

    def start(self, rng: np.random.Generator) -> Floats:
        if self.owner is not None:
            return super().start(rng)
        logarithms = np.log(np.bincount(self.data.levels, minlength=self.data.k) + 1)
        return np.asarray(logarithms @ self._basis / self.data.k)

    def conditional(self, cells: Ints) -> Conditional:
        owners = np.zeros_like(cells[USER]) if self.owner is None else cells[self.owner]

        def gradient(slopes: Floats) -> Floats:
            totals = add_columns(owners, slopes, self._design.shape[0])
            return np.ravel(self._design.T @ (totals.T @ self._basis))

        def scores(parameters: Floats) -> Traced:
            table = self._design @ parameters.reshape(-1, self.data.k - 1)
            return np.take(self._basis @ table.T, owners, axis=1), gradient

        return scores


def prior_weights(data: Ratings, axis: int) -> Floats:
    """A multiplier of the penalty for each column of a side's design."""
    side = data.sides[axis]
    return np.repeat([1.0, FEATURE_PENALTY], [len(side.rated), side.features.shape[1]])


def _contrasts(k: int) -> Floats:
    """The orthogonal polynomials of degrees 1 to k − 1 on k points, each of mean square 1."""
    q, r = np.linalg.qr(np.polynomial.legendre.legvander(np.linspace(-1, 1, k), k - 1))
    return np.asarray(q * np.sign(np.diag(r)) * np.sqrt(k))[:, 1:]
