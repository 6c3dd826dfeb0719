"""The generic rank of (a, b, W, H) ↦ (a_u + b_i + W_u·H_i) on a set of cells, with d factors.

A cell's gradient is (1, H_i) in its user's d + 1 columns and (1, W_u) in its item's, and any
d + 1 such vectors are generically independent. Three bounds follow.

- An id with at most d + 1 cells adds exactly one to the rank for each, and can be peeled off.
- Take the ids in any order. Each adds at least min(d + 1, its cells with earlier ids).
- A u × i table of this form has (u + i − d − 1)(d + 1) dimensions, when u, i ≥ d + 1.

Where the last two do not meet, a rank modulo a prime at a random point raises the lower one.
"""

import heapq
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from plident.algebra import modular
from plident.ratings.data import ITEM, USER, Ints

MAX_COLUMNS = 2_000  # of a matrix that is written out in full


class Rank(NamedTuple):
    """Proved bounds. The rank is known exactly where they meet."""

    lower: int
    upper: int


def exactly(rank: int) -> Rank:
    return Rank(rank, rank)


def factor_rank(cells: Ints, factors: int) -> Rank:
    """The rank on distinct cells. With no factors it is that of the graph's incidence matrix."""
    width = factors + 1
    core = _numbered(_core(cells, width))
    peeled = cells.shape[1] - core.shape[1]
    if not core.size:
        return exactly(peeled)
    count = int(core.max()) + 1
    arcs = np.ones(2 * core.shape[1]), (core.ravel(), core[::-1].ravel())
    graph = sparse.csr_array(arcs, shape=(count, count))
    if factors == 0:
        return exactly(peeled + count - connected_components(graph)[0])
    order, gains = _grow(graph, width)
    lower, upper = int(gains.sum()), _table_bound(core, width)
    if lower < upper:
        upper = min(upper, sum(_table_bound(block, width) for block in _blocks(core)))
    if lower < upper:
        first = MAX_COLUMNS // width
        seed = core[:, np.isin(core, order[:first]).all(axis=0)]
        lower = max(lower, _modular_rank(_numbered(seed), factors) + int(gains[first:].sum()))
    return Rank(peeled + lower, peeled + upper)


def _core(cells: Ints, width: int) -> Ints:
    while cells.size:
        crowded = np.all([np.bincount(ids)[ids] > width for ids in cells], axis=0)
        if crowded.all():
            break
        cells = cells[:, crowded]
    return cells


def _numbered(cells: Ints) -> Ints:
    """The cells with the users numbered from 0 and the items after them."""
    users, rows = np.unique(cells[USER], return_inverse=True)
    return np.array([rows, len(users) + np.unique(cells[ITEM], return_inverse=True)[1]])


def _grow(graph: sparse.csr_array, width: int) -> tuple[Ints, Ints]:
    """An order that always takes the id most tied to earlier ones, and what each id adds."""
    degrees = np.diff(graph.indptr).tolist()
    ties, gains = [0] * len(degrees), {}
    heap = [(0, -degree, node) for node, degree in enumerate(degrees)]
    heapq.heapify(heap)
    while heap:
        _, _, node = heapq.heappop(heap)
        if node in gains:
            continue
        gains[node] = ties[node]
        for other in graph.indices[graph.indptr[node] : graph.indptr[node + 1]].tolist():
            if other not in gains and ties[other] < width:
                ties[other] += 1
                heapq.heappush(heap, (-ties[other], -degrees[other], other))
    return np.array(list(gains)), np.array(list(gains.values()))


def _table_bound(cells: Ints, width: int) -> int:
    users, items = (len(np.unique(ids)) for ids in cells)
    count = int(cells.shape[1])
    return min(count, (users + items - width) * width) if min(users, items) > width else count


def _blocks(cells: Ints) -> list[Ints]:
    """The biconnected components. The rank of a union is at most the sum of the ranks."""
    graph: nx.Graph[int] = nx.Graph(cells.T.tolist())
    return [np.sort(np.array(edges).T, axis=0) for edges in nx.biconnected_component_edges(graph)]


def _modular_rank(cells: Ints, factors: int) -> int:
    rng, count = np.random.default_rng(0), int(cells.max(initial=0)) + 1
    vectors = rng.integers(modular.PRIME, size=(count, factors + 1))
    vectors[:, 0] = 1
    # Adding surplus rows to earlier ones keeps the matrix small, and cannot raise its rank.
    height = min(cells.shape[1], vectors.size + 50)
    rows = np.zeros((height, count, factors + 1), dtype=object)
    for number, (user, item) in enumerate(cells.T):
        for row in {number % height, *rng.integers(height, size=4 * (number >= height))}:
            multiplier = int(rng.integers(1, modular.PRIME))
            rows[row, user] += multiplier * vectors[item].astype(object)
            rows[row, item] += multiplier * vectors[user].astype(object)
    return modular.rank((rows.reshape(height, vectors.size) % modular.PRIME).tolist())
