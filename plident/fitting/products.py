"""Quick products with a sparse matrix whose rows have much in common."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from plident.model.ballots import EMPTY, Floats, distinct_rows

_SMALL = 10_000  # cells of a matrix
_MOST_DENSE = 10_000_000
_MOST_ROWS = 200_000  # a larger one is used too few times to repay the search for pieces
_HEAD = 4  # entries of a row's first piece. Ballots differ more later on, so other pieces have 2
_WORTHWHILE = 0.75  # of the entries, at most, are left in the two factors

Matrix = Floats | csr_array | csc_array


class Product(NamedTuple):
    """A matrix, as its factors."""

    factors: tuple[Matrix, ...]

    @classmethod
    def of(cls, matrix: csr_array) -> "Product":
        """Rows are cut into pieces, and a piece that many of them share is summed once."""
        whole, sizes = quickest(matrix), np.diff(matrix.indptr)
        has_pieces = len(sizes) <= _MOST_ROWS and sizes.mean() > _HEAD and (matrix.data == 1).all()
        if whole is not matrix or not has_pieces:
            return cls((whole,))
        places = np.arange(matrix.nnz) - np.repeat(matrix.indptr[:-1], sizes)
        within = np.where(places < _HEAD, places, places % 2)
        begun = np.append(0, np.cumsum(within == 0))
        pieces = np.full((begun[-1], _HEAD), EMPTY, np.int32)
        pieces[begun[1:] - 1, within] = matrix.indices
        first, inverse = distinct_rows(pieces)
        rows, columns = np.nonzero(pieces[first] != EMPTY)
        if len(pieces) + len(rows) > _WORTHWHILE * matrix.nnz:
            return cls((matrix,))
        outer = csr_array((np.ones(len(pieces)), inverse, begun[matrix.indptr]))
        entries = np.ones(len(rows)), (rows, pieces[first[rows], columns])
        return cls((outer, csr_array(entries, shape=(len(first), matrix.shape[1]))))

    def transposed(self) -> "Product":
        return Product(tuple(factor.T for factor in reversed(self.factors)))

    def times(self, table: Floats) -> Floats:
        """The product along the table's first axis."""
        flat = table.reshape(len(table), -1)
        for factor in reversed(self.factors):
            flat = factor @ flat
        return flat.reshape(-1, *table.shape[1:])


def quickest(matrix: csr_array) -> Matrix:
    """A matrix that is small or mostly full multiplies faster as an array."""
    cells = matrix.shape[0] * matrix.shape[1]
    return matrix.toarray() if cells <= min(_SMALL + 4 * matrix.nnz, _MOST_DENSE) else matrix
