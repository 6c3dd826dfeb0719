"""Terms on the edges of a graph: w_ij·g(r_i, r_j), where one user rated both i and j.

With `axis` ITEM the roles are turned: the edges join users who rated one item.
"""

from abc import abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from plident.errors import InputError
from plident.ratings.data import Floats, Ints, Ratings, on_grid
from plident.ratings.terms.base import Conditional, Term, Traced, add_columns, add_up

MAX_PAIRS = 300_000_000
_LOOKUP_SIZE = 2**19


class Pairs(NamedTuple):
    """Each of the `targets` cells with each rating that it neighbours."""

    targets: Ints
    target: Ints  # a column of `targets`
    other: Ints  # a rated cell
    arc: Ints  # twice the edge, plus one if the target is at the edge's higher end


class Pairwise(Term):
    """The join of cells along edges. A subclass gives the feature."""

    width = 1  # parameters an edge

    def __init__(self, data: Ratings, axis: int, edges: Ints, penalty: float) -> None:
        self.data, self.edges = data, edges
        self.axis: int = axis
        self.penalty = np.full(edges.shape[1] * self.width, penalty, dtype=float)
        # Arcs and cells are numbered from 1 inside sparse matrices, where 0 means none.
        arcs = np.arange(edges.size, dtype=np.int32).reshape(-1, 2).T + 1
        size = data.sides[1 - axis].size
        ends = edges[::-1].ravel(), edges.ravel()
        self._graph = sparse.csr_array((arcs.ravel(), ends), shape=(size, size))

    @abstractmethod
    def feature(self, pairs: Pairs, own: Ints, other: Ints) -> tuple[Ints, Floats]:
        """The parameter that these levels of each pair use, and the value that multiplies it."""

    def operator(self, pairs: Pairs, levels: Ints) -> Conditional:
        """The scores of the targets' levels, when the rated cells have these levels."""
        own, count = np.arange(self.data.k)[:, None], pairs.targets.shape[1]
        columns, values = self.feature(pairs, own, levels[pairs.other])
        rows, columns, values = np.broadcast_arrays(own * count + pairs.target, columns, values)
        shape = self.data.k * count, len(self.penalty)
        matrix = sparse.coo_array((values.ravel(), (rows.ravel(), columns.ravel())), shape=shape)
        return lambda weights: (
            _times(matrix, weights).reshape(self.data.k, count),
            lambda slopes: _times(matrix.T, slopes.ravel()),
        )

    def conditional(self, cells: Ints) -> Conditional:
        pairs = self.rated_pairs if cells is self.data.cells else self.pairs(cells)
        return self.operator(pairs, self.data.levels)

    def joint(self, parameters: Floats, states: Ints) -> Traced:
        pairs = self.rated_pairs
        features = self.feature(pairs, states[:, pairs.target], states[:, pairs.other])
        columns, halves = np.broadcast_arrays(features[0], features[1] / 2)  # a half at each end
        shares = add_columns(pairs.target, parameters[columns] * halves, len(self.data))
        return shares, lambda weights: add_up(
            columns, weights[:, pairs.target] * halves, len(parameters)
        )

    def pull(self, pairs: Pairs, parameters: Floats) -> Floats:
        """What adding 1 to the feature adds to all scores of each target alike."""
        return add_up(pairs.target, parameters[pairs.arc // 2], pairs.targets.shape[1])

    @cached_property
    def rated_pairs(self) -> Pairs:
        return self.pairs(self.data.cells)

    @cached_property
    def _numbered_ratings(self) -> sparse.csr_array:
        return self.data.matrix(np.arange(1.0, len(self.data) + 1), self.axis)

    def pairs(self, cells: Ints) -> Pairs:
        """Walk from each rating along its edges, and look up the cells that this reaches."""
        fields, rows = np.unique(cells[self.axis], return_inverse=True)
        nodes, columns = np.unique(cells[1 - self.axis], return_inverse=True)
        numbers = np.arange(1, len(rows) + 1, dtype=np.int32)
        wanted = sparse.csr_array((numbers, (rows, columns)), shape=(len(fields), len(nodes)))
        known = self._numbered_ratings[fields]
        graph = self._graph[:, nodes]
        found, step = [np.zeros((3, 0), dtype=np.int32)], 1 + _LOOKUP_SIZE // (len(nodes) + 1)
        for first in range(0, len(fields), step):
            ratings = known[first : first + step].tocoo()
            reached = graph[ratings.col].tocoo()
            lookup = wanted[first : first + step].toarray().ravel()
            target = lookup[(ratings.row * len(nodes))[reached.row] + reached.col]
            hits = np.flatnonzero(target)
            columns_found = target[hits], ratings.data[reached.row[hits]], reached.data[hits]
            found.append(np.array(columns_found, dtype=np.int32) - 1)
            if sum(piece.shape[1] for piece in found) * self.width**0.5 > MAX_PAIRS:
                raise InputError("The graph joins too many pairs of ratings. Use fewer neighbours.")
        return Pairs(cells, *(np.concatenate([piece[row] for piece in found]) for row in range(3)))


class Indicator(Pairwise):
    """A weight for each two levels."""

    def __init__(self, data: Ratings, axis: int, edges: Ints, penalty: float) -> None:
        self.width = data.k**2
        super().__init__(data, axis, edges, penalty)

    def feature(self, pairs: Pairs, own: Ints, other: Ints) -> tuple[Ints, Floats]:
        k = self.data.k
        place = np.where(pairs.arc % 2, other * k + own, own * k + other)
        return pairs.arc // 2 * self.width + place, np.ones(1)

    def pull(self, pairs: Pairs, parameters: Floats) -> Floats:
        """What adding 1 to every weight adds."""
        return super().pull(pairs, np.ones(self.edges.shape[1]))


class Bilinear(Pairwise):
    """(r_i − b_ui)(r_j − b_uj), where b is the baseline."""

    def feature(self, pairs: Pairs, own: Ints, other: Ints) -> tuple[Ints, Floats]:
        data = self.data
        mine = data.positions[own] - data.baseline(pairs.targets)[pairs.target]
        theirs = data.positions[other] - self._baseline[pairs.other]
        return pairs.arc // 2, mine * theirs

    def operator(self, pairs: Pairs, levels: Ints) -> Conditional:
        # The feature factorises, so one sum over the neighbours serves all levels.
        mine = self.data.positions[:, None] - self.data.baseline(pairs.targets)
        theirs = self.data.positions[levels[pairs.other]] - self._baseline[pairs.other]
        shape = mine.shape[1], len(self.penalty)
        matrix = sparse.coo_array((theirs, (pairs.target, pairs.arc // 2)), shape=shape)
        return lambda weights: (
            mine * _times(matrix, weights),
            lambda slopes: _times(matrix.T, (slopes * mine).sum(axis=0)),
        )

    @cached_property
    def _baseline(self) -> Floats:
        return self.data.baseline(self.data.cells)


class Distance(Pairwise):
    """−|r_i − r_j|^p."""

    def __init__(self, data: Ratings, axis: int, edges: Ints, penalty: float, power: float) -> None:
        super().__init__(data, axis, edges, penalty)
        self._table = -on_grid(np.abs(data.positions[:, None] - data.positions) ** power)

    def feature(self, pairs: Pairs, own: Ints, other: Ints) -> tuple[Ints, Floats]:
        return pairs.arc // 2, self._table[own, other]

    def operator(self, pairs: Pairs, levels: Ints) -> Conditional:
        # Sum the weights of the neighbours at each level, and only then apply the feature.
        k, count = self.data.k, pairs.targets.shape[1]
        rows = pairs.target * k + levels.astype(np.int32)[pairs.other]
        entries = np.ones(len(rows)), (rows, pairs.arc // 2)
        matrix = sparse.coo_array(entries, shape=(count * k, len(self.penalty)))
        return lambda weights: (
            self._table @ _times(matrix, weights).reshape(count, k).T,
            lambda slopes: _times(matrix.T, np.ravel(slopes.T @ self._table)),
        )


def _times(matrix: sparse.coo_array, vector: Floats) -> Floats:
    return np.atleast_1d(matrix @ vector)  # SciPy gives a scalar for a matrix of one row
