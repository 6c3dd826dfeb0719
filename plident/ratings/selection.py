"""A Gaussian field on who rated what, fitted by pseudo-likelihood (Steck 2019).

The pseudo-likelihood is one ridge regression of each item's column on the other columns of a
table A. With P = (AᵀA + λI)⁻¹ the weight of item j for item i is −P_ji/P_ii. Where A has fewer rows
than columns, λP = I − AᵀKA with K = (AAᵀ + λI)⁻¹. The sparse form regresses on neighbours only.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import matmul
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from scipy import linalg, sparse

from plident.errors import InputError
from plident.ratings.data import ITEM, USER, Floats, Ints, Ratings, on_grid
from plident.ratings.graphs import cosine_arcs, to_networkx
from plident.ratings.model import MAX_PARAMETERS, Model
from plident.ratings.regressions import regress
from plident.ratings.settings import Settings

if TYPE_CHECKING:
    import networkx as nx

MAX_DENSE = 4_000  # the side of the matrix that the dense form inverts
NEIGHBOURS = 100
MAX_NEIGHBOURS = 500  # the work grows as its cube

# Validation chose these.
PENALTY = 400
TILT = 0.1  # what one star above the mean adds to an entry
ACTIVITY_POWER = -0.3  # of a user's count of ratings, on the user's row
POPULARITY_POWER = -0.1  # of an item's count of ratings, on its score


@dataclass(frozen=True)
class Selection(Model):
    """The sparse form has arcs in `edges`, and their weights. The dense form has P or K."""

    @property
    def is_dense(self) -> bool:
        return not self.edges

    @cached_property
    def entries(self) -> sparse.csr_array:
        """A row for each user and a column for each rated item: 1, tilted by the rating, or 0."""
        values = np.ones(len(self.data))
        if self.data.k > 1:
            positions = self.data.positions[self.data.levels]
            values += on_grid(TILT * (positions - positions[self.data.is_fitted].mean()))
        return self.data.matrix(values)[:, :-1]

    @cached_property
    def table(self) -> sparse.csc_array:
        """A: the users' rows, of which the busiest count less, and a row for each item feature."""
        counts = self.data.counts(USER)[: self.data.sides[USER].fitted]
        weights = counts**ACTIVITY_POWER
        weights /= np.sqrt(np.average(weights**2, weights=counts))
        rows = self.entries[: len(counts)] * weights[:, None]
        return sparse.csc_array(sparse.vstack([rows, self.data.sides[ITEM].features[:-1].T]))

    def strengths(self, users: Ints, items: Ints) -> Floats:
        """Each unrated entry's mean given the user's others, with popular items held back."""
        factors, divisors = self._weights
        if len(users) <= len(items):
            sums = reduce(matmul, factors, self.entries[users].toarray())[:, items]
        else:  # multiply from the narrow end
            columns = np.equal.outer(np.arange(len(divisors)), items)
            for factor in reversed(factors):
                columns = factor @ columns
            sums = self.entries[users] @ columns
        return np.asarray(sums / divisors[items] * self.data.popularity[items] ** POPULARITY_POWER)

    def predict(self, *_cells: object, **_options: object) -> NoReturn:
        raise InputError(
            "The selection model says what a user will choose, and predicts no rating. "
            "Use recommend, or fit the hybrid."
        )

    def describe(self, **_features: object) -> NoReturn:
        raise InputError("The selection model takes features only when it is fitted. Drop them.")

    def graph(self, nodes: str = "item") -> "nx.Graph[str]":
        if self.is_dense or nodes != "item":
            raise InputError("Only a sparse selection model has a graph, of items. Set neighbours.")
        ids = self.data.sides[ITEM].rated
        return to_networkx(self.edges[USER], self.parameters, ids, directed=True)

    @cached_property
    def _weights(self) -> tuple[list[Any], Floats]:
        """Matrices whose product, with a divisor for each column, is the weights of other items."""
        table, count = self.table, self.table.shape[1]
        if not self.is_dense:
            arcs = self.parameters, tuple(self.edges[USER])
            return [sparse.csc_array(arcs, shape=(count, count))], np.ones(count)
        inverse = self.parameters.reshape(min(table.shape), -1)
        if _is_tall(table):
            return [inverse], -inverse.diagonal()
        pieces = (table[:, first : first + 1000].T for first in range(0, count, 1000))
        leverages = np.concatenate([(piece * (piece @ inverse)).sum(axis=1) for piece in pieces])
        return [table.T, inverse, table], 1 - leverages


def fit_selection(data: Ratings, settings: Settings, progress: Callable[[str], None]) -> Selection:
    model = Selection(settings, data, {}, np.zeros(0))
    table, penalty = model.table, PENALTY * settings.penalty
    if settings.neighbours is None and min(table.shape) <= MAX_DENSE:
        gram = (table.T @ table if _is_tall(table) else table @ table.T).toarray()
        gram[np.diag_indices_from(gram)] += penalty
        return replace(model, parameters=np.ravel(linalg.inv(gram)))
    count, neighbours = table.shape[1], settings.neighbours or NEIGHBOURS
    most = min(MAX_NEIGHBOURS, MAX_PARAMETERS // count)
    if min(count - 1, neighbours) > most:
        raise InputError(f"With {count:,} items the limit is {most:,} neighbours. Use fewer.")
    progress("Finding neighbours")
    arcs = cosine_arcs(data.raters[:-1], neighbours)
    return replace(model, edges={USER: arcs}, parameters=regress(table, arcs, penalty, progress))


def _is_tall(table: sparse.csc_array) -> bool:
    return table.shape[0] >= table.shape[1]
