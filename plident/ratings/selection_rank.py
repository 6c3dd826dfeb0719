"""The rank of the selection model: of the map from its weights to the users' fitted values.

That map is linear, with one block for each item: the columns on which the item is regressed.
A rank modulo a prime bounds a block's below, and a largest matching of its nonzero entries above.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import structural_rank

from plident.algebra import modular
from plident.ratings.data import GRID, USER
from plident.ratings.rigidity import MAX_COLUMNS, Rank
from plident.ratings.selection import Selection


def selection_rank(model: Selection, progress: Callable[[str], None]) -> tuple[int, Rank]:
    """The number of weights, and the rank. Features act as a prior, so they count for nothing."""
    table = sparse.csc_array((model.entries[:-1] * GRID).astype(np.int64))
    count = table.shape[1]
    if not model.is_dense:
        ranks = []
        tails, heads = model.edges[USER]  # in the order of their heads
        for done, near in enumerate(np.split(tails, np.searchsorted(heads, range(1, count))), 1):
            progress(f"Computing ranks: item {done:,} of {count:,}")
            ranks.append(_rank(table[:, near]))
        return len(model.parameters), Rank(*map(sum, zip(*ranks, strict=True)))
    # Leaving a column out costs one exactly if every basis needs it. At most a basis's worth do,
    # and among them is any column that holds the only entry of a row.
    lower, upper = _rank(table)
    rows = table.tocsr()
    needed = len(np.unique(rows[np.diff(rows.indptr) == 1].indices))
    # Each half of the columns is among the predictors of the other half.
    even, odd = table[:, ::2], table[:, 1::2]
    by_halves = even.shape[1] * _rank(odd).lower + odd.shape[1] * _rank(even).lower
    most = count * (count - 1)
    return most, Rank(max((count - 1) * lower, by_halves), min(count * upper - needed, most))


def _rank(table: sparse.csc_array) -> Rank:
    if not table.nnz:
        return Rank(0, 0)
    wide = sparse.csr_array(table if table.shape[0] < table.shape[1] else table.T)
    some = wide[:MAX_COLUMNS]
    return Rank(modular.rank((some @ some.T).toarray().tolist()), int(structural_rank(wide)))
