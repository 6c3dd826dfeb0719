"""The sparse selection model's ridge regressions: each item's column on those of its neighbours."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from plident.ratings.data import Floats, Ints

_HUB_ENTRIES = 2**23  # in each dense matrix with a column for each hub
_BATCH_ENTRIES = 2**20


def regress(
    table: sparse.csc_array, arcs: Ints, penalty: float, progress: Callable[[str], None]
) -> Floats:
    """The weight of each arc. The arcs are in the order of their heads."""
    height, count = table.shape
    degrees = np.bincount(arcs[1], minlength=count)
    width = int(degrees.max())
    is_arc = np.arange(width) < degrees[:, None]
    near = np.full(is_arc.shape, count)  # an empty column pads the short neighbourhoods
    near[is_arc] = arcs[0]
    members = np.column_stack([near, np.arange(count)])
    columns = sparse.csr_array(sparse.vstack([table.T, sparse.csr_array((1, height))]))
    grams = _gram_matrices(columns)
    weights, size = [], max(1, _BATCH_ENTRIES // max(height, width**2))
    for first in range(0, count, size):
        progress(f"Regressing: item {first + 1:,} of {count:,}")
        gram = grams(members[first : first + size])
        gram[:, range(width), range(width)] += penalty
        weights.append(np.linalg.solve(gram[:, :-1, :-1], gram[:, :-1, -1:])[..., 0])
    return np.asarray(np.vstack(weights)[is_arc])


def _gram_matrices(columns: sparse.csr_array) -> Callable[[Ints], Floats]:
    """A function from sets of columns, one set a row, to the Gram matrix of each.

    The longest columns, the hubs, are in many sets, so their products are taken just once.
    """
    hubs = np.argsort(-np.diff(columns.indptr))[: _HUB_ENTRIES // max(columns.shape)]
    with_hubs = columns @ columns[hubs].T.toarray()
    place = np.full(columns.shape[0], -1)
    place[hubs] = np.arange(len(hubs))
    others = sparse.csr_array(sparse.diags_array((place < 0).astype(float)) @ columns)

    def grams(members: Ints) -> Floats:
        gram = _block_grams(others, members)
        sets, at = np.nonzero(place[members] >= 0)
        gram[sets, at] = gram[sets, :, at] = with_hubs[
            members[sets], place[members[sets, at, None]]
        ]
        return gram

    return grams


def _block_grams(columns: sparse.csr_array, members: Ints) -> Floats:
    """In one sparse product: each set gets its own copy of the users, so no two sets meet."""
    (count, size), users = members.shape, columns.shape[1]
    stacked = columns[members.ravel()]
    shifts = np.repeat(np.arange(count) * users, np.diff(stacked.indptr[::size]))
    shape = count * size, count * users
    blocks = sparse.csr_array((stacked.data, stacked.indices + shifts, stacked.indptr), shape)
    product = blocks @ blocks.T
    entries = product.data, product.indices % size, product.indptr
    return sparse.csr_array(entries, (count * size, size)).toarray().reshape(count, size, size)
